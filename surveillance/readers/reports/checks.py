"""Turns readers' entries into rates that are safe to store, or refuses the file."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

from surveillance.ages import series_label
from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, CONVERSIONS, DEFAULT_INDICATOR, INDICATORS, LARGEST, Unit
from surveillance.readers.reports.entries import Context, Entry, Reading, SeriesKey, Terms
from surveillance.readers.reports.plausibility import year_breaks
from surveillance.readers.reports.regions import KnownRegion
from surveillance.readers.reports.week_columns import week_start
from surveillance.weeks import week_end

MAX_SCHEME = 40
FAULTS_NAMED = 8
MAX_NAMED = 12
# For a region whose population is not known. No country has had as many admissions in a week.
MAX_COUNT = 10_000_000


class NoRates(Refusal):
    pass


class Rate(NamedTuple):
    series: SeriesKey
    week_start: date
    rate: float
    unit: Unit
    scheme: str
    published: date | None


class Fault(NamedTuple):
    """An impossible rate that was passed over."""

    place: str  # In the file.
    subject: str
    cause: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.cause}"


@dataclass
class Checked:
    rates: list[Rate]
    regions: dict[str, KnownRegion]
    other_schemes: list[str]  # A note on each series that was left out for that.
    faults: list[Fault]
    doubtful_years: list[str]

    def notes(self) -> list[str]:
        left_out = [f"{fault.place} is left out. {fault}" for fault in self.faults[:FAULTS_NAMED]]
        if more := self.faults[FAULTS_NAMED:]:
            subjects = "; ".join(dict.fromkeys(fault.subject for fault in more))
            left_out.append(f"So are {len(more):,} more lines, of {subjects[:300]}.")
        return left_out + self.other_schemes + self.doubtful_years


def checked_rates(readings: list[Reading], context: Context, *, unattended: bool = False) -> Checked:
    """A fault refuses the whole file, unless the file is pooled, or nobody is there to mend it."""
    if not any(reading.entries for reading in readings):
        raise NoRates(f"The file has the layout of a report ({readings[0].layout}), but holds no rates.")
    checker = Checker(context)
    for reading in readings:
        place = f"{reading.sheet}, line" if len(readings) > 1 else "Line"
        checker.take(reading, place, forgiving=unattended or reading.pooled)
    checked = checker.result()
    if not checked.rates:
        raise Refusal(checked.notes()[0])
    _check_choices(checker, context)
    return checked


def _check_choices(checker: "Checker", context: Context) -> None:
    """A choice supplies what a file lacks. One that applies to none of it is a mistake, or the file is."""
    options = context.options
    series = checker.terms
    for what, chosen, held in (
        ("region", options.region, set(checker.regions)),
        ("unit", options.unit, checker.given_units),
        ("indicator", options.indicator, {key.indicator for key in series}),
        ("age", options.age, {key.age for key in series}),
    ):
        if chosen and chosen not in held:
            named = ", ".join(sorted(held)) if len(held) <= MAX_NAMED else f"{len(held)} others"
            raise Refusal(f"The {what} {chosen} was given, but the file holds {named}.")


class Checker:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.regions: dict[str, KnownRegion] = {}
        self.terms: dict[SeriesKey, Terms] = {}
        self.seen: dict[tuple[SeriesKey, date, date | None], tuple[int, Rate]] = {}
        self.other_schemes: dict[tuple[str, str], str] = {}
        self.faults: list[Fault] = []
        self.given_units: set[str] = set()

    def result(self) -> Checked:
        rows = defaultdict(list)
        for (series, week, published), (line, _) in self.seen.items():
            rows[series, published].append((line, week))
        doubtful_years = (note for weeks in rows.values() for note in year_breaks(weeks))
        return Checked(
            rates=[rate for _, rate in self.seen.values()],
            regions=self.regions,
            other_schemes=list(self.other_schemes.values()),
            faults=self.faults,
            doubtful_years=list(dict.fromkeys(doubtful_years)),
        )

    def take(self, reading: Reading, place: str, *, forgiving: bool) -> None:
        series_of = cache(lambda label, indicator, age: self._series(reading, label, indicator, age))
        for entry in reading.entries:
            try:
                series = series_of(entry.region, entry.indicator, entry.age)
                if self._follows_scheme(series, entry.scheme):
                    self._keep(entry.line, self._rate(entry, series))
            except Refusal as refusal:
                if not forgiving:
                    raise Refusal(f"{place} {entry.line}: {refusal}") from None
                subject = series_label(entry.region, entry.indicator, entry.age)
                self.faults.append(Fault(f"{place} {entry.line}", subject, str(refusal)))

    def _series(self, reading: Reading, label: str, indicator: str, age: str) -> SeriesKey:
        options = self.context.options
        if not label and not options.region:
            raise Refusal("The file does not say which region this rate is for. Give the region (--region).")
        if not label and any(entry.region for entry in reading.entries) and not reading.country:
            raise Refusal("This rate has no region, though others in the file have one.")
        region = self.context.catalogue.find(label or options.region, reading.country)
        self.regions[region.code] = region
        return SeriesKey(
            region=region.code,
            indicator=indicator or options.indicator or DEFAULT_INDICATOR.code,
            age=age or options.age or ALL_AGES,
        )

    def _follows_scheme(self, series: SeriesKey, scheme: str) -> bool:
        stored = self.context.stored.get(series)
        if not scheme or not stored or stored.scheme.casefold() in ("", scheme[:MAX_SCHEME].casefold()):
            return True
        self.other_schemes[series.region, series.indicator] = (
            f"{self.regions[series.region].name} follows {stored.scheme} for "
            f"{INDICATORS[series.indicator].name}, so its {scheme} rates are left out."
        )
        return False

    def _rate(self, entry: Entry, series: SeriesKey) -> Rate:
        options = self.context.options
        today = self.context.today
        given_unit = self._given_unit(entry, series)
        unit, factor = CONVERSIONS[given_unit]
        if entry.has_percent_sign:
            if unit is not Unit.PERCENT:
                raise Refusal(f"{entry.rate:g}% is a percentage, but its unit is given as {given_unit}.")
            factor = 1  # A spreadsheet saves the proportion 0.003 as it shows it, which may be 0.3%.
        # Rounded, as 0.0929 times 100 is not quite 9.29 in binary.
        value = entry.rate if factor == 1 else round(entry.rate * factor, 12)
        region = self.regions[series.region]
        start = week_start(region.weeks, entry.when)
        check_possible(value, unit, start)
        if unit is Unit.COUNT:
            _check_count(value, region, start)
        if week_end(start) > today:
            raise Refusal(f"The week of {start} has not ended yet.")
        published = entry.published or options.published
        if published and not week_end(start) <= published <= today:
            raise Refusal(f"The rate for the week of {start} cannot have been published on {published}.")
        return Rate(series, start, value, unit, entry.scheme[:MAX_SCHEME], published)

    def _given_unit(self, entry: Entry, series: SeriesKey) -> str:
        indicator = INDICATORS[series.indicator]
        stored = self.context.stored.get(series)
        given = entry.unit or self.context.options.unit
        if not given or CONVERSIONS[given].unit not in indicator.units:
            units = " or ".join(name for name, to in CONVERSIONS.items() if to.unit in indicator.units)
            if given:
                raise Refusal(f"This rate is {given}, but {indicator.name} is measured as {units}.")
            raise Refusal(f"The file does not say whether this rate is {units}. Give the unit (--unit).")
        if stored and stored.unit not in ("", CONVERSIONS[given].unit):
            raise Refusal(
                f"This rate is {given}, but the rates of {self.regions[series.region].name} "
                f"are {stored.unit} for {indicator.name}."
            )
        self.given_units.add(given)
        return given

    def _keep(self, line: int, rate: Rate) -> None:
        terms = (rate.unit, rate.scheme)
        if rate.series not in self.terms:
            self.terms[rate.series] = Terms(*terms)
        elif self.terms[rate.series] != terms:
            raise Refusal(f"{rate.series.region} has rates in more than one unit or scheme.")
        first_line, first = self.seen.setdefault((rate.series, rate.week_start, rate.published), (line, rate))
        if first.rate != rate.rate:
            raise Refusal(
                f"{rate.series.region} has two rates for the week of {rate.week_start}: "
                f"{rate.rate:g} here and {first.rate:g} on line {first_line}. "
                "If they are of different things, say which rows to take (--where HEADING=VALUE)."
            )


def check_possible(value: float, unit: Unit, start: date) -> None:
    if math.isnan(value):
        raise Refusal(f"The rate for the week of {start} is not a number.")
    if not 0 <= value <= LARGEST[unit]:
        fault = "negative" if value < 0 else f"too high for {unit}"
        raise Refusal(f"{value:g} is {fault}, in the week of {start}.")


def _check_count(count: float, region: KnownRegion, start: date) -> None:
    if region.population and count > region.population:
        raise Refusal(
            f"{count:g} is more than the {region.population:,} people of {region.name}, "
            f"in the week of {start}."
        )
    if count > MAX_COUNT:
        raise Refusal(f"{count:g} is too high for a count, in the week of {start}.")
