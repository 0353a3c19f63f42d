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
from surveillance.models.results import Summary
from surveillance.models.runs import Run
from surveillance.models.series import Series
from surveillance.models.sources import Source
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.queries.evidence import regions_to_refresh
from surveillance.queries.overview import leading
from surveillance.queries.public import hidden_series_ids, holds, public_estimates
from surveillance.situation.facts import REPORT_DUE_DAYS
from surveillance.weeks import week_end

REPORT_DUE = timedelta(REPORT_DUE_DAYS)
SIGNAL_DUE = timedelta(days=3)
WEEKLY_SIGNAL_DUE = timedelta(days=10)
REFRESH_DUE = timedelta(hours=36)
SCHEDULER_DUE = timedelta(hours=1)


class Freshness(NamedTuple):
    series: Series
    report: date | None  # The last day of the latest official week.
    signal: date | None
    estimate: date | None
    refreshed_at: datetime | None
    problems: list[str]

    @property
    def region(self) -> Region:
        return self.series.region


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


def _last_reports() -> dict[int, date]:
    """By series, the last day of the latest official week."""
    weeks = OfficialRate.objects.filter(series=OuterRef("pk")).order_by("-week_start").values("week_start")
    latest = Series.objects.modelled().values_list("pk", Subquery(weeks[:1]))
    return {series: week_end(week) for series, week in latest if week}


def _last_results() -> dict[int, tuple[datetime, date | None]]:
    """By series, the time of its last refresh and the day of its latest public estimate."""
    estimates = public_estimates().filter(series=OuterRef("series"), model=DEFAULT.name)
    rows = Summary.objects.values_list("series", "refreshed_at", _last_day(estimates))
    return {series: (refreshed_at, day) for series, refreshed_at, day in rows}


def freshness() -> list[Freshness]:
    """Of the series that each region leads with. Regions with a problem come first."""
    reports = _last_reports()
    results = _last_results()
    signals = _latest_signals()
    errors = refresh_errors()
    hidden = hidden_series_ids()
    held = holds()
    due_a_refresh = set(regions_to_refresh().values_list("pk", flat=True))
    now = timezone.now()
    rows = []
    for series in leading():
        region = series.region
        report = reports.get(series.pk)
        refreshed_at, estimate = results.get(series.pk, (None, None))
        is_behind = now - refreshed_at > REFRESH_DUE if refreshed_at else region.pk in due_a_refresh
        signal, due = signals.get(region.pk, (None, SIGNAL_DUE))
        problems = {
            "report overdue": report and now.date() - report > REPORT_DUE,
            "signal overdue": signal and now.date() - signal > due,
            "refresh overdue": is_behind,
            "refresh failed": region in errors,
            "held back": series.pk in hidden or region.pk in held,
        }
        rows.append(
            Freshness(
                series=series,
                report=report,
                signal=signal,
                estimate=estimate,
                refreshed_at=refreshed_at,
                problems=[name for name, found in problems.items() if found],
            )
        )
    return sorted(rows, key=lambda row: not row.problems)


def scheduler_is_alive() -> bool:
    """Whether a task has lately made the whole way from beat, through the broker, to a worker."""
    last = Pulse.last("tend")
    return last is not None and timezone.now() - last < SCHEDULER_DUE
