"""What a reader of a table of results could not tell from the table."""

from collections.abc import Iterable, Iterator

from surveillance.models import Region, Source
from surveillance.nowcast.signals import Signal


def caveats(region: Region, signals: Iterable[Signal], *, classes: bool) -> Iterator[str]:
    signals = list(signals)
    if not signals:
        yield f"{region} has no posts or count table."
    of_posts = set(Source.objects.exclude(kind=Source.Kind.TABLE).values_list("name", flat=True))
    for signal in (signal for signal in signals if signal.name in of_posts):
        if signal.totals is None:
            yield f"{signal.name} has no totals, so its raw counts are used. import_signals adds them."
        if classes and signal.classes is None:
            yield (
                f"{signal.name} has no trends of infection and awareness, as there is no classifier for "
                f"{region.language!r}. train_classifier starts one."
            )
