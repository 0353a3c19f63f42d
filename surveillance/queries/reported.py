"""The recent official figures of each series of a region, as the public may see them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from django.db.models import Max, Q, Sum
from django.utils.text import get_text_list

from surveillance.indicators import ALL_AGES, DEFAULT_INDICATOR, Indicator, Unit, Virus
from surveillance.models import OfficialRate, Region, Series
from surveillance.models.rates import OfficialRateQuerySet
from surveillance.queries.public import hold_on, holds
from surveillance.queries.reference_rates import WHOLE, reference_rates
from surveillance.situation.facts import in_unit
from surveillance.weeks import week_end

# How far each is read back from its own last week: two winters for a chart, and a season for age bands.
SPAN = timedelta(weeks=104)
BAND_SPAN = timedelta(weeks=32)
# A weekly figure that is older than this no longer says how things are.
OUT_OF_DATE_DAYS = 28
# CDC counts a state's admissions whole, though its ILI rates, and so its population here, leave out its city.
COUNTED_WITH = {"us-ny": "us-nyc"}
CREDITS = {
    "DataMart": "UKHSA’s Respiratory DataMart",
    "ERVISS": "ECDC’s ERVISS",
    "FluID": "WHO’s FluID",
    "GrippeWeb": "the Robert Koch Institute’s GrippeWeb",
    "ILINet": "CDC’s ILINet",
    "NHSN": "CDC’s National Healthcare Safety Network",
    "NREVSS": "CDC’s NREVSS laboratories",
    "NREVSS clinical laboratories": "CDC’s clinical laboratories",
    "NREVSS, 3-week average": "CDC’s NREVSS laboratories, as a 3-week average",
    "NSSP": "CDC’s National Syndromic Surveillance Program",
    "RKI": "the Robert Koch Institute",
    "SARI Watch": "UKHSA’s SARI Watch",
    "SARI Watch, with intensive care": "UKHSA’s SARI Watch, with intensive care",
    "simulated": "a simulation",
    "": "a table that an analyst uploaded",
}


@dataclass(frozen=True)
class Weekly:
    indicator: Indicator
    age: str
    unit: str
    scheme: str
    values: dict[date, float]  # By the last day of the week, oldest first.
    people: int = 0  # Among whom a count was made, where that is known.
    of_parts: bool = False

    @property
    def last_week(self) -> date:
        return next(reversed(self.values))

    @property
    def unit_label(self) -> str:
        return self.indicator.units[self.unit]

    @property
    def source(self) -> str:
        source = CREDITS.get(self.scheme, self.scheme)
        return f"{source}, merged from the region’s parts" if self.of_parts else source

    @cached_property
    def per_person(self) -> "Weekly":
        """A count as a rate per 100,000 people, if that can be had. Any other series as it is."""
        if self.unit != Unit.COUNT or not self.people:
            return self
        rates = {week: count * 100_000 / self.people for week, count in self.values.items()}
        return replace(self, unit=Unit.PER_100K.value, values=rates)


def credit(series: Mapping[Virus, Weekly] | Mapping[str, Weekly]) -> str:
    """Whose figures they are. Where those differ, each source is given with the names of its series."""
    by_source = defaultdict(list)
    for name, one in series.items():
        by_source[one.source].append(name)
    credits = [f"{source} for {get_text_list(names, 'and')}" for source, names in by_source.items()]
    return "; ".join(credits if len(by_source) > 1 else by_source)


class Reported:
    """From all the stored editions, or from those among `rates`. A held region has nothing.

    No rate is read until a series is asked for that the region has.
    """

    def __init__(self, region: Region, rates: OfficialRateQuerySet | None = None) -> None:
        self.region = region
        self._rates = OfficialRate.objects.all() if rates is None else rates
        self._is_held = region.pk in holds()
        self._series = {} if self._is_held else Series.objects.filter(region=region).in_bulk()
        self._merged_by_indicator: dict[str, Weekly | None] = {}

    def of(self, indicator: Indicator) -> Weekly | None:
        """For all ages."""
        own = self._own(one for one in self._series_of(indicator) if one.age == ALL_AGES)
        return own[0] if own else self._of_parts(indicator.code)

    def bands(self, indicator: Indicator) -> list[Weekly]:
        return self._own(one for one in self._series_of(indicator) if one.age != ALL_AGES)

    def _series_of(self, indicator: Indicator) -> list[Series]:
        return [one for one in self._series.values() if one.indicator == indicator.code]

    def _own(self, series: Iterable[Series]) -> list[Weekly]:
        return [self._weekly[one.pk] for one in series if one.pk in self._weekly]

    @cached_property
    def _weekly(self) -> dict[int, Weekly]:
        """By the id of each series that has rates."""
        rates = self._rates
        series = self._series
        recent = Q(pk__in=[])
        for pk, last in rates.filter(series__in=series).values_list("series").annotate(Max("week_start")):
            recent |= Q(series=pk, week_start__gt=last - (SPAN if series[pk].age == ALL_AGES else BAND_SPAN))
        values: defaultdict[int, dict[date, float]] = defaultdict(dict)
        for pk, start, rate in (
            rates.filter(recent).by_precedence().values_list("series", "week_start", "rate")
        ):
            values[pk][week_end(start)] = in_unit(rate, series[pk].unit)
        return {
            pk: Weekly(one.measure, one.age, one.unit, one.scheme, values[pk], self._people(one.unit))
            for pk, one in series.items()
            if pk in values
        }

    def _of_parts(self, indicator: str) -> Weekly | None:
        if indicator not in self._reported_by_parts:
            return None
        if indicator not in self._merged_by_indicator:
            self._merged_by_indicator[indicator] = self._merged(indicator)
        return self._merged_by_indicator[indicator]

    @cached_property
    def _reported_by_parts(self) -> set[str]:
        """The indicators whose parts may make up the whole. Merging is slow, so no others are tried."""
        parts = Region.objects.within([self.region.pk]) - {self.region.pk}
        if self._is_held or not parts:
            return set()
        of_parts = Series.objects.filter(region__in=parts, age=ALL_AGES).exclude(unit="")
        covered = of_parts.values_list("indicator").annotate(people=Sum("region__population"))
        return {code for code, people in covered if people >= WHOLE * self.region.population}

    def _merged(self, indicator: str) -> Weekly | None:
        series = Series.objects.of(self.region, indicator)
        reference = reference_rates(series, self._rates)
        rates = reference.official
        if not len(rates) or hold_on(series):
            return None
        rates = rates[rates.ends > rates.ends[-1] - SPAN.days]
        weeks = zip(rates.ends.tolist(), rates.values.tolist(), strict=True)
        return Weekly(
            indicator=series.measure,
            age=ALL_AGES,
            unit=reference.unit,
            scheme=reference.scheme,
            values={date.fromordinal(end): in_unit(rate, reference.unit) for end, rate in weeks},
            people=self._people(reference.unit),
            of_parts=True,
        )

    def _people(self, unit: str) -> int:
        return people_counted(self.region) if unit == Unit.COUNT else 0


def people_counted(region: Region) -> int:
    """The population behind a count, or 0 if nobody has entered it."""
    if region.code not in COUNTED_WITH:
        return region.population
    codes = region.code, COUNTED_WITH[region.code]
    return sum(Region.objects.filter(code__in=codes).values_list("population", flat=True))


def per_100k(region: Region, unit: str, value: float) -> float | None:
    """For a count, where the population is known."""
    people = people_counted(region) if unit == Unit.COUNT else 0
    return value * 100_000 / people if people else None


def part_left_out(series: Series) -> Region | None:
    """The city that lies in its region, but that its rates do not cover."""
    if series.measure is not DEFAULT_INDICATOR or series.region.code not in COUNTED_WITH:
        return None
    return Region.objects.filter(code=COUNTED_WITH[series.region.code]).first()
