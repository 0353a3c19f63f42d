"""Flu beside COVID-19 and RSV, by one measure: which leads, and which is growing."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.utils.text import capfirst, get_text_list

from surveillance.figures import day, figure, rate
from surveillance.indicators import DEFAULT_INDICATOR, Measure, Unit, Virus, by_virus
from surveillance.queries.reported import Reported, Weekly

WEEK, FORTNIGHT = timedelta(weeks=1), timedelta(weeks=2)
GROWING, FALLING, STEADY = "growing", "falling", "no clear change"
# A change over two weeks is called only if it is by a fifth, and by more than these. They are about
# the steps in which agencies round, or by which a summer's few cases move.
GROWTH = 1.2
LEAST_CHANGE = {
    Measure.POSITIVITY: 1.0,
    Measure.ADMISSIONS: 0.2,
    Measure.EMERGENCY_VISITS: 0.1,
}
LEAST_COUNT = 10
# One virus may be reported a week or two behind another. Further behind, it is out of the comparison.
MAX_LAG = FORTNIGHT
WORDS = {Measure.POSITIVITY: "% of tests positive", Measure.ADMISSIONS: "admissions per 100,000 people"}


class Standing(NamedTuple):
    """One virus in the week that is compared."""

    virus: Virus
    value: float
    number: float | None  # Where the value is a count per 100,000 people.
    before: float | None  # Two weeks earlier.
    direction: str  # Empty without a figure for two weeks earlier.


@dataclass(frozen=True)
class Comparison:
    measure: Measure
    series: dict[Virus, Weekly]  # All in one unit.
    week_end: date
    standings: list[Standing]  # Highest first.

    @property
    def unit(self) -> str:
        return next(iter(self.series.values())).unit

    @property
    def unit_label(self) -> str:
        if self.unit == Unit.COUNT or self.measure not in WORDS:
            return next(iter(self.series.values())).unit_label
        return WORDS[self.measure]

    @property
    def leader(self) -> Virus | None:
        """None for a virus that is alone, or level with the next as the figures are shown."""
        first, *others = self.standings
        return first.virus if others and figure(first.value) != figure(others[0].value) else None

    def moving(self, direction: str) -> list[Standing]:
        return [standing for standing in self.standings if standing.direction == direction]

    @property
    def sentence(self) -> str:
        return " ".join(filter(None, (self._standing_words(), self._movement_words(), self._missing_words())))

    def _standing_words(self) -> str:
        first, *others = self.standings
        quoted = rate(first.value, self.unit_label)
        if first.number is not None:
            quoted += f" ({first.number:,.0f} in all)"
        week = f"In the week to {day(self.week_end)},"
        if not others:
            return f"{week} {first.virus} stood at {quoted}."
        rest = get_text_list([f"{self._brief(other.value)} for {other.virus}" for other in others], "and")
        if self.leader:
            return f"{week} {first.virus} led with {quoted}, against {rest}."
        return f"{week} no virus led: {quoted} for {first.virus}, {rest}."

    def _movement_words(self) -> str:
        judged = [standing for standing in self.standings if standing.direction]
        if not judged:
            return ""
        said = [self._moved(direction) for direction in (GROWING, FALLING) if self.moving(direction)]
        if not self.moving(GROWING) and (steady := self.moving(STEADY)):
            names = get_text_list([standing.virus.value for standing in steady], "and")
            said.append(f"{capfirst(names)} showed no clear change over two weeks.")
        return " ".join(said)

    def _moved(self, direction: str) -> str:
        moving = self.moving(direction)
        names = get_text_list([standing.virus.value for standing in moving], "and")
        earlier = get_text_list([self._brief(standing.before) for standing in moving], "and")
        verb = "was" if len(moving) == 1 else "were"
        return f"{capfirst(names)} {verb} {direction}, from {earlier} two weeks before."

    def _brief(self, value: float | None) -> str:
        return f"{figure(value)}%" if self.unit == Unit.PERCENT else figure(value)

    def _missing_words(self) -> str:
        compared = {standing.virus for standing in self.standings}
        missing = [virus for virus in Virus if virus not in compared]
        if not missing:
            return ""
        said = [f"That week has no figure for {get_text_list([virus.value for virus in missing], 'or')}."]
        for virus, one in self.series.items():
            if virus in missing:
                last = self._brief(one.values[one.last_week])
                said.append(f"The last for {virus} is {last}, in the week to {day(one.last_week)}.")
        return " ".join(said)


def compare_viruses(reported: Reported, measure: Measure) -> Comparison | None:
    found = {virus: one for virus, indicator in by_virus(measure).items() if (one := reported.of(indicator))}
    if not found:
        return None
    unit = next(iter(found.values())).per_person.unit
    series = {virus: one.per_person for virus, one in found.items() if one.per_person.unit == unit}
    week = _week_in_common(list(series.values()))
    standings = []
    for virus, one in series.items():
        if week in one.values:
            counts = found[virus].values if found[virus].unit == Unit.COUNT else None
            standings.append(
                Standing(
                    virus=virus,
                    value=one.values[week],
                    number=counts[week] if counts and unit != Unit.COUNT else None,
                    before=one.values.get(week - FORTNIGHT),
                    direction=direction(
                        found[virus].values, week, LEAST_COUNT if counts else LEAST_CHANGE[measure]
                    ),
                )
            )
    return Comparison(measure, series, week, sorted(standings, key=lambda standing: -standing.value))


def _week_in_common(series: list[Weekly]) -> date:
    """Of the newest three weeks, the latest in which as many viruses as possible have a figure."""
    newest = max(one.last_week for one in series)
    weeks = [newest - WEEK * back for back in range(MAX_LAG // WEEK + 1)]
    return max(weeks, key=lambda week: sum(week in one.values for one in series))


def direction(values: dict[date, float], week: date, least_change: float) -> str:
    """Over two weeks, as one is mostly noise. The last week must not have gone the other way."""
    now, before = values[week], values.get(week - FORTNIGHT)
    if before is None:
        return ""
    previous = values.get(week - WEEK, before)
    if abs(now - before) < least_change:
        return STEADY
    if now >= before * GROWTH and now >= previous:
        return GROWING
    return FALLING if now * GROWTH <= before and now <= previous else STEADY


@dataclass(frozen=True)
class Proxy:
    """Flu-like illness times the share of tests that find flu, in the weeks that have both."""

    illness: Weekly
    positivity: Weekly
    values: dict[date, float]

    @property
    def week_end(self) -> date:
        return max(self.values)

    @property
    def sentence(self) -> str:
        week, unit = self.week_end, self.illness.unit_label
        return (
            f"In the week to {day(week)}, the proxy for flu itself was {rate(self.values[week], unit)}: "
            f"flu-like illness of {rate(self.illness.values[week], unit)}, "
            f"times the {figure(self.positivity.values[week])}% of tests that found flu."
        )


def flu_proxy(reported: Reported) -> Proxy | None:
    positivity = reported.of(by_virus(Measure.POSITIVITY)[Virus.FLU])
    if positivity is None or (illness := reported.of(DEFAULT_INDICATOR)) is None:
        return None
    shares = positivity.values
    values = {week: value * shares[week] / 100 for week, value in illness.values.items() if week in shares}
    return Proxy(illness, positivity, values) if values else None
