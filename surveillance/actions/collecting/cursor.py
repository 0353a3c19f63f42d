from collections.abc import Iterator
from contextlib import contextmanager

from surveillance.errors import Refusal
from surveillance.models import Collector, Run
from surveillance.models.site import sole_writer


@contextmanager
def advancing(collector: Collector, run: Run) -> Iterator[None]:
    """A transaction that saves the collector's progress with what is stored inside it."""
    with sole_writer():
        # A process that stalled may have lost its lease, and must not count the same posts again.
        if Collector.objects.get(pk=collector.pk).cursor != collector.cursor:
            raise Refusal("Another process has taken over this source.")
        yield
        collector.save(update_fields=["cursor", "started", "reached"])
        run.save()
