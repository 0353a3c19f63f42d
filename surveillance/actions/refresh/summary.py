"""What a region's page says beside its chart."""

from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from django.db.models import Sum

from surveillance.actions.refresh.class_curves import weekly_class_curves
from surveillance.actions.refresh.estimating import NewResults
from surveillance.actions.refresh.thresholds import BySeason
from surveillance.models import Collector, DailyCount, Region, Source, Summary
from surveillance.models.packed_rates import pack_editions
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.nowcast.signals import Signal
from surveillance.queries.counts import pooled_locations

# Volumes are given for the two years up to a source's latest day.
VOLUME_DAYS = 728
GAPS_SHOWN = 5
NO_OVERLAP = "Its official rates and its web signals are from different times."


def summarise(results: NewResults, thresholds: BySeason) -> Summary:
    series = results.series
    region = series.region
    reference = results.reference
    signals = results.evidence.own_signals
    lacks = results.lacks or ("" if DEFAULT.name in results.last_days else NO_OVERLAP)
    return Summary(
        series=series,
        unit=reference.unit,
        lacks=lacks,
        rates_origin=reference.explanation,
        borrowed=reference.borrowed,
        scheme=reference.scheme,
        packed_rates=b"" if reference.borrowed else pack_editions(reference.editions),
        drivers=[use._asdict() for use in results.drivers],
        class_curves=weekly_class_curves(signals, reference.official, region.week_system),
        sources=[_source(region, signal) for signal in signals],
        locations=_locations(region, signals),
        outlook=None if lacks or reference.borrowed else _season_outlook(results, thresholds),
    )


def _season_outlook(results: NewResults, thresholds: BySeason) -> dict[str, Any] | None:
    # Imported here, so that a refresh with nothing to do never loads the libraries that fit.
    from surveillance.nowcast.season_outlook.outlook import SeasonOutlook

    region = results.series.region
    limits = {season: threshold.limits for season, threshold in thresholds.items()}
    last = Summary.objects.filter(series=results.series).values_list("outlook", flat=True).first()
    return SeasonOutlook(results.evidence, region.seasons, region.excluded_years, limits).now(last)


def _source(region: Region, signal: Signal) -> dict[str, Any]:
    source = Source.objects.get(name=signal.name)
    live = Collector.objects.filter(source=source).first()
    step = 7 if signal.weekly else 1
    days = signal.days[signal.days > signal.days[-1] - VOLUME_DAYS]
    gaps = [(before + 1, after - step) for before, after in pairwise(days) if after - before > step]
    cells = DailyCount.objects.filter(
        source=source, location__in=pooled_locations([region]), day__gte=date.fromordinal(days[0])
    )
    return {
        "days": len(days) * step,
        "terms": len(signal.terms) if source.kind == Source.Kind.TABLE else None,
        "posts": cells.aggregate(posts=Sum("posts"))["posts"],
        "name": signal.name,
        "kind": source.get_kind_display(),
        "last_day": date.fromordinal(signal.days[-1]).isoformat(),
        "by_language": live is not None and live.traits.by_language,
        "gaps": [[date.fromordinal(day).isoformat() for day in gap] for gap in gaps[-GAPS_SHOWN:]],
    }


def _locations(region: Region, signals: tuple[Signal, ...]) -> list[dict[str, Any]]:
    if not signals:
        return []
    last_day = date.fromordinal(max(signal.days[-1] for signal in signals))
    cells = DailyCount.objects.filter(
        location__in=pooled_locations([region]),
        source__name__in=[signal.name for signal in signals],
        day__gt=last_day - timedelta(VOLUME_DAYS),
    )
    volumes = cells.values_list("location__name", "location__latitude").annotate(total=Sum("posts"))
    return [
        {"name": name, "centre": latitude is not None, "posts": posts}
        for name, latitude, posts in volumes.order_by("-total", "location__name")
    ]
