"""What a region's page says beside its chart."""

from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db.models import Sum
from django.utils import timezone

from surveillance.actions.estimating import Results
from surveillance.models import DailyCount, Estimate, Location, Region, Source, Summary
from surveillance.models.basis import Basis
from surveillance.models.results import ModelName
from surveillance.nowcast.scores import accuracy
from surveillance.nowcast.signals import Signal

# Volumes are given for the two years up to a source's latest day.
VOLUME_DAYS = 728


def summarise(region: Region, basis: Basis, results: Results) -> Summary:
    """Call it once the new estimates are stored."""
    signals = results.evidence.own_signals
    return Summary(
        region=region,
        refreshed_at=timezone.now(),
        unit=basis.unit,
        lacks=results.lacks,
        basis=basis.explanation,
        borrowed=basis.borrowed,
        scores={} if basis.borrowed else _scores(region, basis),
        sources=[_source(signal) for signal in signals],
        locations=_locations(region, signals),
    )


def _scores(region: Region, basis: Basis) -> dict[str, Any]:
    unseen = region.estimates.filter(model=ModelName.PAPER).exclude(kind=Estimate.Kind.FITTED)
    rows = list(unseen.order_by("day").values_list("day", "value"))
    days = np.array([day.toordinal() for day, _ in rows], np.int64)
    official = basis.editions.known().at(days)
    reported = ~np.isnan(official)
    if not reported.any():
        return {}
    return {ModelName.PAPER: accuracy(np.array([value for _, value in rows])[reported], official[reported])}


def _source(signal: Signal) -> dict[str, Any]:
    return {
        "name": signal.name,
        "kind": Source.objects.get(name=signal.name).get_kind_display(),
        "last_day": date.fromordinal(signal.days[-1]).isoformat(),
    }


def _locations(region: Region, signals: tuple[Signal, ...]) -> list[dict[str, Any]]:
    if not signals:
        return []
    last_day = date.fromordinal(max(signal.days[-1] for signal in signals))
    cells = DailyCount.objects.filter(
        location__in=Location.objects.pooled_by([region]),
        source__name__in=[signal.name for signal in signals],
        day__gt=last_day - timedelta(VOLUME_DAYS),
    )
    volumes = cells.values_list("location__name", "location__latitude").annotate(total=Sum("posts"))
    return [
        {"name": name, "centre": latitude is not None, "posts": posts}
        for name, latitude, posts in volumes.order_by("-total", "location__name")
    ]
