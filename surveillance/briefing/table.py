"""A briefing's full table, for the page and as CSV."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from surveillance.briefing.contents import Contents, Line, Origin
from surveillance.exports import csv_text
from surveillance.figures import figure
from surveillance.situation.facts import Reading, Situation


class Row(NamedTuple):
    """Worded here, as a template takes several times as long over a hundred rows."""

    address: str
    name: str
    situation: Situation
    latest: str
    standing: str  # Its range, or that it is official.
    week_earlier: str
    last_day: str
    last_report: str


class CsvRow(NamedTuple):
    region: str
    week_end: date
    level: str
    direction: str | None
    estimate: float
    lower95: float | None
    upper95: float | None
    kind: str
    week_before: float | None
    official: float | None
    unit: str
    official_week_end: date | None
    report_is_late: bool
    indicator: str


def tables_of(contents: Contents) -> dict[str, list[Row]]:
    """One for each measure and unit, by its title."""
    tables = defaultdict(list)
    for line in contents.lines:
        tables[f"{line.situation.measure.title}, {line.situation.unit_label}"].append(_row(line))
    return dict(tables)


def csv_of(contents: Contents) -> str:
    kind_of_estimate = "backfilled" if contents.origin is Origin.BACKFILL else "published"
    return csv_text(CsvRow._fields, [_csv_row(line, kind_of_estimate) for line in contents.lines])


def _row(line: Line) -> Row:
    situation = line.situation
    report = situation.last_report
    return Row(
        address=line.series.get_absolute_url(),
        name=line.region.name,
        situation=situation,
        latest=figure(situation.now.value),
        standing=_standing(situation.now),
        week_earlier=figure(situation.before.value if situation.before else None),
        last_day=_short_date(situation.now.day),
        last_report=f"{figure(report.value)}, to {_short_date(report.day)}" if report else figure(None),
    )


def _standing(reading: Reading) -> str:
    if reading.official:
        return "(official)"
    return "" if reading.upper95 is None else f"({figure(reading.lower95)} to {figure(reading.upper95)})"


def _short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def _csv_row(line: Line, kind_of_estimate: str) -> CsvRow:
    situation = line.situation
    now = situation.now
    report = situation.last_report
    return CsvRow(
        region=line.region.code,
        week_end=now.day,
        level=situation.level,
        direction=situation.direction,
        estimate=now.value,
        lower95=now.lower95,
        upper95=now.upper95,
        kind="official" if now.official else kind_of_estimate,
        week_before=situation.before.value if situation.before else None,
        official=report.value if report else None,
        unit=situation.unit,
        official_week_end=report.day if report else None,
        report_is_late=situation.report_is_late,
        indicator=line.series.indicator,
    )
