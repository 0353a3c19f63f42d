"""What an upload would do, or has done."""

from dataclasses import dataclass, field, replace
from datetime import date
from heapq import nlargest
from itertools import groupby
from typing import NamedTuple

from surveillance.ages import series_label
from surveillance.indicators import ALL_AGES, INDICATORS
from surveillance.readers.reports.entries import SeriesKey

ValuesByDay = dict[date, float]
REGIONS_NAMED = 5
VALUES_SHOWN = 12


@dataclass
class SeriesChange:
    """What a report holds of one series, in weeks."""

    key: SeriesKey
    region_name: str
    unit_label: str
    scheme: str
    first_day: date
    last_day: date
    new: int = 0
    revised: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        return series_label(self.region_name, self.key.indicator, self.key.age)


class Kind(NamedTuple):
    """The series of one indicator and age, in each region."""

    series: list[SeriesChange]

    @property
    def title(self) -> str:
        return INDICATORS[self.series[0].key.indicator].title

    @property
    def total(self) -> SeriesChange:
        return replace(
            self.series[0],
            unit_label=", ".join(sorted({change.unit_label for change in self.series})),
            scheme=", ".join(sorted({change.scheme for change in self.series} - {""})),
            first_day=min(change.first_day for change in self.series),
            last_day=max(change.last_day for change in self.series),
            new=sum(change.new for change in self.series),
            revised=sum(change.revised for change in self.series),
            unchanged=sum(change.unchanged for change in self.series),
        )


class Kept(NamedTuple):
    """A stored rate that stays in use, because its edition is newer than the file's."""

    series: SeriesChange
    week_start: date
    stored: float
    published: date
    offered: float


class NewValue(NamedTuple):
    """A value of the file that is not the one in use."""

    series: str
    day: date  # For a week, its first.
    stored: float | None
    offered: float


@dataclass
class Preview:
    layout: str
    sheet: str
    column: str
    units: list[str]
    regions: list[str]
    first_day: date
    last_day: date
    counts: dict[str, int]  # New, revised and unchanged.
    # By series or, in a count table, by term: what is in use now, and what the file holds.
    series: dict[str, tuple[ValuesByDay, ValuesByDay]]
    changes: list[SeriesChange] = field(default_factory=list)  # A count table has none.
    kept: list[Kept] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    repeated: bool = False  # Just this is stored already.

    def __str__(self) -> str:
        regions = (
            ", ".join(self.regions) if len(self.regions) <= REGIONS_NAMED else f"{len(self.regions)} regions"
        )
        counts = ", ".join(f"{count:,} {name}" for name, count in self.counts.items())
        kept = f", {len(self.kept):,} kept from a newer edition" if self.kept else ""
        return (
            f"{self.layout} for {regions}, {self.first_day} to {self.last_day}: {counts}{kept}.{self._held()}"
        )

    def by_kind(self) -> list[Kind]:
        return [Kind(list(series)) for _, series in groupby(self.changes, lambda change: change.key.kind)]

    def latest_differences(self) -> list[NewValue]:
        """A chart of many years cannot show one mistyped week."""
        differences = (
            NewValue(name, day, stored.get(day), value)
            for name, (stored, given) in self.series.items()
            for day, value in given.items()
            if value != stored.get(day)
        )
        return nlargest(VALUES_SHOWN, differences, key=lambda difference: difference.day)

    def _held(self) -> str:
        if not self.changes:
            return ""
        indicators = dict.fromkeys(change.key.indicator for change in self.changes)
        by_age = ", with age bands" if any(change.key.age != ALL_AGES for change in self.changes) else ""
        return f" It holds {', '.join(indicators)}{by_age}."
