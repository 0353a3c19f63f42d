"""Tables that people type: the plain form, other long tables, and wide ones by region, season or age."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from surveillance.ages import band_in, band_spelt, not_age_bands, span
from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, DEFAULT_INDICATOR, INDICATORS, Indicator, Unit
from surveillance.readers.mapping import UNUSED
from surveillance.readers.reports import typed_subjects as subjects
from surveillance.readers.reports import week_columns
from surveillance.readers.reports.entries import Context, Entry, Reading, check_no_gaps, not_read
from surveillance.readers.reports.week_columns import SeriesSeason, When, in_seasons, season_of
from surveillance.readers.table import Sheet, Table, simplify

# What a mapping can say of a column.
COLUMNS = {
    "rate": "Rate",
    "week": "Week number",
    "year": "Year",
    "season": "Season",
    "week_start": "First day of the week",
    "week_end": "Last day of the week",
    "date": "First or last day",
    "region": "Region",
    "age": "Age band",
    "indicator": "Indicator",
    "unit": "Unit",
    "published": "Date of publication",
    "scheme": "Scheme",
}
YEAR = re.compile(r"(19|20)\d\d")
REGION = "region|area|location|country|nation|state"
AGE = "age|agegroup|ageband"
# Columns that say, in any words, what a row is of.
ABOUT = ("metric", "measure", "target", "pathogen", "virus", "disease")
OTHER_KNOWN = "year|isoyear|season|unit|units|published|scheme|indicator|"
# A column's name once its unit and its indicator's name are taken out.
RATE = re.compile(r"(weekly|gp|rcgp)*(consultation)?(rates?)?(allages)?|value")
# "95% of practices" is no unit.
STATED_SHARE = re.compile(r"\d ?(%|per ?cent)", re.IGNORECASE)
# Above this age, "17-18" is a season.
OLDEST_IN_TWO_YEAR_BAND = 4


class Column(NamedTuple):
    position: int
    region: str = ""
    season: int | None = None
    age: str = ""
    year: int | None = None


def read(sheet: Sheet, context: Context) -> Reading | None:
    for candidate in (sheet, sheet.transposed()):
        if (table := candidate.table(week_columns.ANY)) and (columns := _rate_columns(table, context)):
            return _read(table, columns, candidate.title_above(week_columns.ANY), context)
    table = sheet.table(week_columns.ANY)
    if table is None or context.options.indicator:
        return None
    if words := subjects.other_subject(" ".join(table.headings)):
        raise subjects.ask_for_indicator(words)
    return None


def _without_unit(heading: str) -> str:
    for unit in subjects.UNITS.values():
        heading = unit.sub("", heading)
    return heading


def _bare(heading: str) -> str:
    """Without its unit, or a remark in brackets."""
    return re.sub(r"\(.*?\)", "", _without_unit(heading)).strip()


def _age_in(heading: str) -> tuple[str, str]:
    """The band that a heading names, if it does, and its other words."""
    age, rest = band_in(_without_unit(heading))
    first, last = span(age or ALL_AGES)
    if first > OLDEST_IN_TWO_YEAR_BAND and last == first + 1:
        return "", _bare(heading)
    return age, _bare(rest)


def _is_region(name: str, context: Context) -> bool:
    """A column named id or no is not Indonesia or Norway."""
    return (len(name) > 2 or name.upper() in ("UK", "US", "NI")) and bool(context.catalogue.matches(name))


def _named_column(table: Table, position: int, context: Context) -> Column:
    """The one that the analyst calls the rate. Its heading may still say what it is of."""
    heading = table.headings[position]
    if season := season_of(_bare(heading)):
        return Column(position, season=season)
    if YEAR.fullmatch(_bare(heading)):
        return Column(position, year=int(_bare(heading)))
    age, name = _age_in(heading)
    is_region = table.find(REGION) is None and _is_region(name, context)
    return Column(position, region=name if is_region else "", age=age)


def _rate_columns(table: Table, context: Context) -> list[Column]:
    if "rate" in context.options.mapping.columns:
        position = table.find("rate")
        return [] if position is None else [_named_column(table, position, context)]
    known = f"{week_columns.ANY}|{REGION}|{AGE}|{UNUSED}".split("|")
    headings = {n: heading for n, heading in enumerate(table.headings) if table.names[n] not in known}
    names = {n: _bare(heading) for n, heading in headings.items()}
    if seasons := [Column(n, season=season) for n, name in names.items() if (season := season_of(name))]:
        return seasons
    split = {n: _age_in(heading) for n, heading in headings.items()}
    regions = [
        Column(n, region=name, age=age) for n, (age, name) in split.items() if _is_region(name, context)
    ]
    if regions and table.find(REGION) is None:
        return regions
    indicator = INDICATORS.get(context.options.indicator, DEFAULT_INDICATOR)
    rates = [
        Column(n, age=age) for n, (age, name) in split.items() if (age or name) and _is_rate(name, indicator)
    ]
    if not rates:
        return [Column(n, year=int(name)) for n, name in names.items() if YEAR.fullmatch(name)]
    overall = [column for column in rates if not column.age]
    if len(overall) > 1:
        found = " and ".join(repr(table.headings[column.position]) for column in overall)
        raise Refusal(f"The rate could be in {found}. Say which (--column rate=HEADING).")
    if overall and "allages" not in table.names[overall[0].position]:
        # Beside a column that is called the rate, one that is only called "0-4" may hold numbers of patients.
        return [column for column in rates if not column.age or split[column.position][1]]
    if len(rates) == 1:
        return rates
    return [column._replace(age=column.age or ALL_AGES) for column in rates]


def _is_rate(name: str, indicator: Indicator) -> bool:
    rest = simplify(subjects.without_name_of(indicator, name))
    # Without spaces, as in "ILIrate", the name is no word of its own.
    rest = rest.replace("ili", "") if indicator is DEFAULT_INDICATOR else rest
    is_named = rest != simplify(name) or not name
    return bool(RATE.fullmatch(rest)) and (is_named or bool(re.search("rate|allages|value", rest)))


def _read(table: Table, columns: list[Column], title: str, context: Context) -> Reading:
    headings = [table.headings[column.position] for column in columns]
    has_ages = table.find(AGE) is not None or any(column.age for column in columns)
    subjects.check_unit_and_age(title, headings, context.options, has_ages=has_ages)
    indicators = table.parsed("indicator", subjects.stated_indicator)
    if not any(indicators):
        about = {cell for name in ABOUT for cell in table.texts(name)}
        subjects.check_indicator(" ".join([title, *headings, *sorted(about)]), context.options.indicator)
    unknown_ages = not_age_bands(table.texts(AGE))
    weeks = week_columns.stated_weeks(table)
    seasons = week_columns.stated_seasons(table)
    season = _title_season(title) or context.options.season
    title_region = _title_region(table, columns, title, context)
    shared = (
        table.texts(REGION),
        table.parsed("unit|units", subjects.stated_unit),
        table.dates("published"),
        table.texts("scheme"),
        indicators,
        table.texts(AGE),
    )
    entries = []
    for column in columns:
        if column.year:
            dated = _in_year(weeks, column.year)
        else:
            regions = [column.region or region or title_region for region in table.texts(REGION)]
            row_seasons = [own or column.season or season or 0 for own in seasons]
            dated = in_seasons(weeks, _series_seasons(table, regions, row_seasons, context))
        column_unit = _unit_of(table, column, title)
        entries += [
            Entry(
                line=line,
                rate=rate,
                region=column.region or region or title_region,
                unit=unit or column_unit,
                when=when,
                published=published,
                scheme=scheme,
                indicator=indicator,
                age=column.age or band_spelt(age),
                has_percent_sign="%" in cell,
            )
            for line, cell, rate, when, region, unit, published, scheme, indicator, age in zip(
                table.lines,
                table.texts(column.position),
                table.numbers(column.position),
                dated,
                *shared,
                strict=True,
            )
            if rate is not None and age not in unknown_ages
        ]
    check_no_gaps(table, entries, context.options, indicators=indicators, ages=table.texts(AGE))
    if table.sheet.may_hide_percent:
        _refuse_fractions(entries, context)
    ignored = _other_columns(table, used=[*headings, *context.options.mapping.where])
    notes = not_read("columns", ignored) + not_read("ages", unknown_ages)
    return Reading("Typed table", table.sheet.name, ", ".join(headings), entries, notes=notes)


def _refuse_fractions(entries: list[Entry], context: Context) -> None:
    """Percentages of one indicator that are all at most 1 may be a hundred times too small."""
    by_indicator = defaultdict(list)
    for entry in entries:
        if (entry.unit or context.options.unit) == Unit.PERCENT and not entry.has_percent_sign:
            by_indicator[entry.indicator].append(entry)
    for percentages in by_indicator.values():
        highest = max(percentages, key=lambda entry: entry.rate)
        if 0 < highest.rate <= 1:
            raise Refusal(
                f"Line {highest.line} could be {highest.rate:g}% or {100 * highest.rate:g}%, as a workbook "
                "stores a cell with a percent sign as a fraction. Save the sheet as CSV, and use that."
            )


def _title_season(title: str) -> int | None:
    """Only if it names just one."""
    seasons = {season_of(match[0]) for match in week_columns.SEASON.finditer(title)} - {None}
    return seasons.pop() if len(seasons) == 1 else None


def _unit_of(table: Table, column: Column, title: str) -> str | None:
    """By its heading, or else its cells, or else the title."""
    return (
        subjects.unit_in(table.headings[column.position])
        or subjects.unit_in(" ".join(table.texts(column.position)))
        or subjects.unit_in(STATED_SHARE.sub("", title))
    )


def _other_columns(table: Table, *, used: list[str]) -> list[str]:
    known = f"{week_columns.ANY}|{REGION}|{AGE}|{OTHER_KNOWN}".split("|")
    return [
        heading
        for heading, name in zip(table.headings, table.names, strict=True)
        if name not in known and heading not in used
    ]


def _series_seasons(
    table: Table, regions: list[str], seasons: list[int], context: Context
) -> list[SeriesSeason]:
    @cache
    def first_week(label: str) -> int:
        try:
            return week_columns.earliest_week(
                context.catalogue.find(label or context.options.region).season_week
            )
        except Refusal:  # The checks will say so, with its line.
            return week_columns.FIRST_SEASON_WEEK

    series = zip(regions, table.texts(AGE), table.texts("indicator"), table.texts("published"), strict=True)
    return [
        SeriesSeason(season, first_week(key[0]), key) for season, key in zip(seasons, series, strict=True)
    ]


def _in_year(weeks: list[When], year: int) -> list[When]:
    numbers = [when.week for when in weeks if when.week]
    if numbers and min(numbers) < numbers[0] and numbers != sorted(numbers, reverse=True):
        raise Refusal(
            f"The weeks run into a second year, so {year} could be either. "
            f"Write seasons like {year}/{year + 1}."
        )
    if any(when.year not in (None, year) or when.start or when.end or when.day for when in weeks):
        raise Refusal(f"The column {year} is of one year, but its rows have years or dates of their own.")
    return [when._replace(year=year) for when in weeks]


def _title_region(table: Table, columns: list[Column], title: str, context: Context) -> str:
    if table.find(REGION) is not None or columns[0].region:
        return ""
    named = context.catalogue.mentioned_in(title)
    given = context.options.region
    if named and given not in ("", named):
        raise Refusal(f"The title names the region {named}, but {given} was given. Correct one of them.")
    return named
