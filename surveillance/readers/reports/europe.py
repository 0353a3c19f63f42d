"""ECDC's ERVISS, and the RespiCast hub's files of ERVISS and WHO FluID rates."""

from surveillance.ages import band_spelt
from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, Unit
from surveillance.readers.reports.entries import Context, Entry, NotRead, Reading, not_read, numbers_or_nan
from surveillance.readers.reports.week_columns import When, year_and_week
from surveillance.readers.table import Sheet, Table, simplify

CONSULTATION_RATES = {"iliconsultationrate": "ili", "ariconsultationrate": "ari"}
POSITIVITY = {"influenza": "flu-positivity", "sarscov2": "covid-positivity", "rsv": "rsv-positivity"}
RESPICAST_TARGETS = {"iliincidence": "ili", "ariincidence": "ari"}
# These count per consultation, not per person. ERVISS has each in its own multiple of 100 consultations.
HUNDREDS = {"cyprus": 1, "luxembourg": 1, "malta": 1, "finland": 1000}
# RespiCast has them all per 100,000 consultations.
RESPICAST_HUNDREDS = dict.fromkeys(("cy", "lu", "mt", "fi"), 1000)
ALL_COUNTRIES = "eueea"


def _consultation_rate(value: float, country: str, hundreds: dict[str, int]) -> tuple[float, Unit]:
    if divisor := hundreds.get(simplify(country)):
        return round(value / divisor, 12), Unit.PERCENT
    return value, Unit.PER_100K


def read_erviss(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("countryname", "yearweek", "indicator", "value")
    if table is None:
        return None
    of_tests = table.find("pathogen") is not None
    if of_tests:
        table = _sentinel_positivity(table)
        indicators = [POSITIVITY[simplify(name)] for name in table.texts("pathogen")]
    else:
        table = table.where("indicator", *CONSULTATION_RATES)
        indicators = [CONSULTATION_RATES[simplify(name)] for name in table.texts("indicator")]
    if not table.rows:
        raise NotRead(
            "This ERVISS file has neither consultation rates nor positivity in primary care. "
            "Use ILIARIRates.csv or sentinelTestsDetectionsPositivity.csv."
        )
    entries = []
    unknown_ages = set()
    for line, value, country, (year, week), indicator, spelt in zip(
        table.lines,
        numbers_or_nan(table, "value"),
        table.texts("countryname"),
        table.parsed("yearweek", year_and_week),
        indicators,
        table.texts("age"),
        strict=True,
    ):
        if not (age := band_spelt(spelt or ALL_AGES)):
            unknown_ages.add(spelt)
        elif value is not None and simplify(country) != ALL_COUNTRIES:
            rate, unit = (value, Unit.PERCENT) if of_tests else _consultation_rate(value, country, HUNDREDS)
            entries.append(
                Entry(
                    line=line,
                    rate=rate,
                    region=country,
                    unit=unit,
                    when=When(year=year, week=week),
                    scheme="ERVISS",
                    indicator=indicator,
                    age=age,
                )
            )
    column = "positivity in sentinel practices" if of_tests else "ILI and ARI consultation rates"
    notes = not_read("ages", unknown_ages)
    return Reading("ECDC ERVISS", sheet.name, column, entries, notes=notes, pooled=True)


def _sentinel_positivity(table: Table) -> Table:
    """Hospitals' tests come in the same layout, and so do the figures for each type of a virus."""
    table = table.where("indicator", "positivity").where("survtype", "primarycaresentinel", "")
    table = table.where("pathogen", *POSITIVITY).where("pathogentype", *POSITIVITY, "total", "")
    return table.where("pathogensubtype", *POSITIVITY, "total", "na", "")


def read_respicast(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("location", "truthdate", "value")
    if table is None:
        return None
    table = table.where("target", *RESPICAST_TARGETS, "")
    if not table.rows:
        raise NotRead("This RespiCast file is not of ILI or ARI incidence. Use latest-ILI_incidence.csv.")
    indicators = [
        RESPICAST_TARGETS.get(simplify(name)) or _unstated_target(context) for name in table.texts("target")
    ]
    entries = []
    for line, value, place, end, (year, week), source, indicator in zip(
        table.lines,
        table.numbers("value"),
        table.texts("location"),
        table.dates("truthdate"),
        table.parsed("yearweek", year_and_week),
        table.texts("datasource"),
        indicators,
        strict=True,
    ):
        if value is not None:
            scheme = source or ("FluID" if place.upper().startswith(("GB", "CH")) else "ERVISS")
            rate, unit = _consultation_rate(value, place, RESPICAST_HUNDREDS)
            entries.append(
                Entry(
                    line=line,
                    rate=rate,
                    region=place,
                    unit=unit,
                    when=When(end=end, year=year, week=week),
                    scheme=scheme,
                    indicator=indicator,
                    age=ALL_AGES,
                )
            )
    return Reading("RespiCast", sheet.name, "value", entries, pooled=True)


def _unstated_target(context: Context) -> str:
    """The hub's first files have their target only in their name."""
    for target, indicator in RESPICAST_TARGETS.items():
        if target in simplify(context.file_name):
            return indicator
    if context.options.indicator not in RESPICAST_TARGETS.values():
        raise Refusal("This RespiCast file names no target. Give the indicator, ili or ari (--indicator).")
    return context.options.indicator
