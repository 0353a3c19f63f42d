"""How fresh each region's data is, for the admin."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Max, OuterRef, Subquery
from django.utils import timezone

from surveillance.models.corrections import Hold
from surveillance.models.counts import DailyCount, SignalRow
from surveillance.models.overview import overview
from surveillance.models.rates import OfficialRate
from surveillance.models.regions import Location, Region
from surveillance.models.reports import Report
from surveillance.models.results import PendingChange
from surveillance.models.runs import Run
from surveillance.weeks import week_end

# A weekly report is due six days after its week, and so is 13 days old before the next. This allows two more.
REPORT_DUE, SIGNAL_DUE, WEEKLY_SIGNAL_DUE = timedelta(15), timedelta(3), timedelta(10)
REFRESH_DUE = timedelta(hours=36)


class Freshness(NamedTuple):
    region: Region
    report: date | None  # The last day of the latest official week.
    signal: date | None
    refreshed_at: datetime | None
    problems: list[str]


class Progress(NamedTuple):
    total: int
    waiting: list[Region]
    failed: list[tuple[Region, str]]

    @property
    def done(self) -> int:
        return self.total - len(self.waiting) - len(self.failed)


def _refresh_errors() -> dict[int, str]:
    """Of each region whose latest refresh failed."""
    latest = Run.objects.filter(kind=Run.Kind.REFRESH, region=OuterRef("pk")).values("error")[:1]
    waiting = Region.objects.annotate(error=Subquery(latest)).filter(error__gt="")
    return dict(waiting.values_list("pk", "error"))


def refit_progress(report: Report) -> Progress:
    regions, errors = list(report.regions.all()), _refresh_errors()
    pending = set(PendingChange.objects.values_list("region", flat=True))
    waiting = [region for region in regions if region.pk in pending]
    failed = [(region, errors[region.pk]) for region in waiting if region.pk in errors]
    return Progress(len(regions), [region for region in waiting if region.pk not in errors], failed)


def _latest_signals() -> dict[int, tuple[date, timedelta]]:
    """Each region's last day with a signal, and how old that may get."""
    found: list[tuple[date, timedelta, set[int]]] = [
        (week_end(day), WEEKLY_SIGNAL_DUE, {region}) if weekly else (day, SIGNAL_DUE, {region})
        for region, weekly, day in SignalRow.objects.values_list("region", "source__weekly").annotate(
            Max("day")
        )
    ]
    last_days = dict(DailyCount.objects.values_list("location").annotate(Max("day")))
    for day in set(last_days.values()):
        found.append(
            (
                day,
                SIGNAL_DUE,
                Location.objects.regions_of(place for place, last in last_days.items() if last == day),
            )
        )
    return {
        region: (day, due)
        for day, due, regions in sorted(found, key=lambda row: row[0])
        for region in regions
    }


def freshness() -> list[Freshness]:
    """Regions with a problem come first."""
    weeks = dict(OfficialRate.objects.values_list("region").annotate(Max("week_start")))
    signals, errors, now = _latest_signals(), _refresh_errors(), timezone.now()
    held, rows = set(Hold.objects.values_list("region", flat=True)), []
    for region, summary, *_ in overview():
        report = week_end(weeks[region.pk]) if region.pk in weeks else None
        signal, due = signals.get(region.pk, (None, SIGNAL_DUE))
        problems = {
            "report overdue": report and now.date() - report > REPORT_DUE,
            "signal overdue": signal and now.date() - signal > due,
            "refresh overdue": not summary or now - summary.refreshed_at > REFRESH_DUE,
            "refresh failed": region.pk in errors,
            "held back": region.pk in held,
        }
        refreshed_at = summary.refreshed_at if summary else None
        rows.append(
            Freshness(
                region, report, signal, refreshed_at, [name for name, found in problems.items() if found]
            )
        )
    return sorted(rows, key=lambda row: not row.problems)
