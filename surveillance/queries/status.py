"""How fresh each region's and source's data is."""

from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.utils import timezone

from surveillance.models.counts import DailyCount, SignalRow
from surveillance.models.jobs import Pulse
from surveillance.models.rates import OfficialRate
from surveillance.models.regions import Location, Region
from surveillance.models.reports import Report
from surveillance.models.runs import Run
from surveillance.models.sources import Source
from surveillance.queries.evidence import regions_to_refresh
from surveillance.queries.overview import Entry, overview
from surveillance.situation.facts import REPORT_DUE_DAYS
from surveillance.weeks import week_end

REPORT_DUE = timedelta(REPORT_DUE_DAYS)
SIGNAL_DUE = timedelta(days=3)
WEEKLY_SIGNAL_DUE = timedelta(days=10)
REFRESH_DUE = timedelta(hours=36)
SCHEDULER_DUE = timedelta(hours=1)


class Freshness(NamedTuple):
    region: Region
    report: date | None  # The last day of the latest official week.
    signal: date | None
    estimate: date | None
    refreshed_at: datetime | None
    problems: list[str]


class RefitProgress(NamedTuple):
    total: int
    waiting: list[Region]
    failed: list[tuple[Region, str]]

    @property
    def done(self) -> int:
        return self.total - len(self.waiting) - len(self.failed)


def refresh_errors() -> dict[Region, str]:
    """Of each region whose latest refresh failed."""
    ended = Run.objects.filter(kind=Run.Kind.REFRESH, region=OuterRef("pk")).exclude(finished_at=None)
    latest = ended.values("error")[:1]
    waiting = Region.objects.annotate(error=Subquery(latest)).filter(error__gt="")
    return {region: region.error for region in waiting}


def refit_progress(report: Report) -> RefitProgress:
    """Since it was stored or undone."""
    regions = list(report.regions.all())
    errors = refresh_errors()
    refreshes = Run.objects.filter(
        kind=Run.Kind.REFRESH, started_at__gte=report.undone_at or report.stored_at or report.uploaded_at
    )
    done = refreshes.filter(error="", finished_at__isnull=False, region__isnull=False).values("region")
    pending = list(regions_to_refresh().filter(pk__in=[region.pk for region in regions]).exclude(pk__in=done))
    failed = [(region, errors[region]) for region in pending if region in errors]
    return RefitProgress(len(regions), [region for region in pending if region not in errors], failed)


def _last_day(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by("-day").values("day")[:1])


def source_ends() -> dict[Source, date | None]:
    """The last day that each source has data for."""
    sources = Source.objects.select_related("collector").annotate(
        counted=_last_day(DailyCount.objects.filter(source=OuterRef("pk"))),
        listed=_last_day(SignalRow.objects.filter(source=OuterRef("pk"))),
    )
    ends = {source: max(filter(None, (source.counted, source.listed)), default=None) for source in sources}
    return {source: week_end(day) if day and source.weekly else day for source, day in ends.items()}


def _latest_signals() -> dict[int, tuple[date, timedelta]]:
    """Each region's last day with a signal, and how old that may get."""
    latest: dict[int, tuple[date, timedelta]] = {}

    def note(region: int, day: date, due: timedelta) -> None:
        if region not in latest or day >= latest[region][0]:
            latest[region] = day, due

    for region, weekly, day in SignalRow.objects.values_list("region", "source__weekly").annotate(Max("day")):
        if weekly:
            note(region, week_end(day), WEEKLY_SIGNAL_DUE)
        else:
            note(region, day, SIGNAL_DUE)
    counted = Location.objects.annotate(last=_last_day(DailyCount.objects.filter(location=OuterRef("pk"))))
    last_days = dict(counted.exclude(last=None).values_list("pk", "last"))
    for day in set(last_days.values()):
        for region in Location.objects.regions_of(place for place, last in last_days.items() if last == day):
            note(region, day, SIGNAL_DUE)
    return latest


def freshness(entries: list[Entry] | None = None) -> list[Freshness]:
    """Regions with a problem come first. `entries` is the overview, for a caller that has it already."""
    weeks = dict(OfficialRate.objects.values_list("series").annotate(Max("week_start")))
    signals = _latest_signals()
    errors = refresh_errors()
    now = timezone.now()
    refreshed = set(regions_to_refresh().values_list("pk", flat=True))
    rows = []
    for entry in overview() if entries is None else entries:
        region = entry.region
        summary = entry.summary
        latest = entry.latest
        report = week_end(weeks[entry.series.pk]) if entry.series.pk in weeks else None
        is_behind = now - summary.refreshed_at > REFRESH_DUE if summary else region.pk in refreshed
        signal, due = signals.get(region.pk, (None, SIGNAL_DUE))
        problems = {
            "report overdue": report and now.date() - report > REPORT_DUE,
            "signal overdue": signal and now.date() - signal > due,
            "refresh overdue": is_behind,
            "refresh failed": region in errors,
            "held back": entry.held,
        }
        rows.append(
            Freshness(
                region=region,
                report=report,
                signal=signal,
                estimate=latest.day if latest else None,
                refreshed_at=summary.refreshed_at if summary else None,
                problems=[name for name, found in problems.items() if found],
            )
        )
    return sorted(rows, key=lambda row: not row.problems)


def scheduler_is_alive() -> bool:
    """Whether a task has lately made the whole way from beat, through the broker, to a worker."""
    last = Pulse.last("tend")
    return last is not None and timezone.now() - last < SCHEDULER_DUE
