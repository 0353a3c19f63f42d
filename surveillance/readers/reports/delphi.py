"""CDC's figures as Delphi's Epidata serves them: version 5, and the older fluview endpoint."""

from datetime import date
from typing import NamedTuple

from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, Unit
from surveillance.readers.reports import cdc_labs, ilinet
from surveillance.readers.reports.entries import Context, Entry, Reading, numbers_or_nan
from surveillance.readers.reports.week_columns import When, read_weeks
from surveillance.readers.table import Sheet


class Measured(NamedTuple):
    indicator: str
    unit: Unit
    scheme: str


class Observation(NamedTuple):
    line: int
    signal: str
    place: str
    end: date | None
    published: date | None
    value: float | None
    reported_at: str


NREVSS = "NREVSS"
NREVSS_SMOOTHED = "NREVSS, 3-week average"
SIGNALS = {
    "wili": Measured("ili", Unit.PERCENT, ilinet.SCHEME),
    "ili": Measured("ili", Unit.PERCENT, ilinet.SCHEME),
    "pct_positive": Measured("flu-positivity", Unit.PERCENT, cdc_labs.SCHEME),
    "covid_pct_positive": Measured("covid-positivity", Unit.PERCENT, NREVSS),
    "rsv_pct_positive": Measured("rsv-positivity", Unit.PERCENT, NREVSS),
    # For states, CDC publishes nothing finer.
    "covid_pct_positive_3wav": Measured("covid-positivity", Unit.PERCENT, NREVSS_SMOOTHED),
    "rsv_pct_positive_3wav": Measured("rsv-positivity", Unit.PERCENT, NREVSS_SMOOTHED),
    "confirmed_admissions_flu_ew": Measured("flu-admissions", Unit.COUNT, "NHSN"),
    "confirmed_admissions_covid_ew": Measured("covid-admissions", Unit.COUNT, "NHSN"),
    "confirmed_admissions_rsv_ew": Measured("rsv-admissions", Unit.COUNT, "NHSN"),
    "pct_ed_visits_influenza": Measured("flu-ed-visits", Unit.PERCENT, "NSSP"),
    "pct_ed_visits_covid": Measured("covid-ed-visits", Unit.PERCENT, "NSSP"),
    "pct_ed_visits_rsv": Measured("rsv-ed-visits", Unit.PERCENT, "NSSP"),
}
PREFIXES = {"nation": "", "hhs": "hhs", "census_division": "cen", "state": ""}
NEW_YORK = {"ny_minus_nyc": "us-ny", "ny_minus_jfk": "us-ny", "nyc": "us-nyc", "jfk": "us-nyc"}
# FluView has the state and the city apart. Delphi adds the two together, which no region here is.
POOLED = "ny"
FLUVIEW_SCHEMES = (ilinet.SCHEME, cdc_labs.SCHEME)
# Other methods make up a value for the parts that did not report.
AS_REPORTED = ("source", "")


def _region(name: str) -> str:
    return NEW_YORK.get(name) or (f"us-{name}" if len(name) == 2 and name != "us" else name)


def read_v5(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("signal", "geotype", "geovalue", "referencetime", "value")
    if table is None:
        return None
    table = table.where("agegroup", "all", "").where("fillmethod", *AS_REPORTED)
    kinds = table.texts("geotype")
    names = table.texts("geovalue")
    places = [
        PREFIXES.get(kind.lower(), kind) + name.lower() for kind, name in zip(kinds, names, strict=True)
    ]
    rows = list(
        map(
            Observation,
            table.lines,
            table.texts("signal"),
            places,
            table.dates("referencetime"),
            table.dates("reporttime"),
            numbers_or_nan(table, "value"),
            table.texts("reporttime"),
        )
    )
    signals = sorted({row.signal for row in rows} & SIGNALS.keys())
    if rows and not signals:
        raise Refusal(f"This Delphi file is of {rows[0].signal!r}. Use one of {', '.join(SIGNALS)}.")
    return Reading("Delphi Epidata", sheet.name, ", ".join(signals), _entries(rows), country="us")


def _entries(rows: list[Observation]) -> list[Entry]:
    weighted = {(row.place, row.end) for row in rows if row.signal == "wili" and row.value}
    with_patients = {(row.place, row.end) for row in rows if row.signal == "num_patients" and row.value}
    # Of two reports on one day, the later stands.
    entries = {}
    for line, name, place, end, published, value, _ in sorted(rows, key=lambda row: row.reported_at):
        if name not in SIGNALS or value is None or (name == "ili" and (place, end) in weighted):
            continue
        indicator, unit, scheme = SIGNALS[name]
        if place == POOLED and scheme in FLUVIEW_SCHEMES:
            continue
        # Weeks without patients are served as zeros.
        if scheme == ilinet.SCHEME and value == 0 and (place, end) not in with_patients:
            continue
        entries[indicator, place, end, published] = Entry(
            line=line,
            rate=value,
            region=_region(place),
            unit=unit,
            when=When(end=end),
            published=published,
            scheme=scheme,
            indicator=indicator,
            age=ALL_AGES,
        )
    return list(entries.values())


def read_fluview(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("region", "epiweek", "wili|ili", "issue|releasedate|numpatients")
    if table is None:
        return None
    entries = []
    for line, name, when, published, weighted, unweighted, patients in zip(
        table.lines,
        map(str.lower, table.texts("region")),
        read_weeks(table),
        table.dates("releasedate"),
        table.numbers("wili"),
        table.numbers("ili"),
        table.numbers("numpatients"),
        strict=True,
    ):
        rate = unweighted if weighted is None else weighted
        if name != POOLED and rate is not None and (rate or patients):
            entries.append(
                Entry(
                    line=line,
                    rate=rate,
                    region=_region(name),
                    unit=Unit.PERCENT,
                    when=when,
                    published=published,
                    scheme=ilinet.SCHEME,
                    indicator="ili",
                    age=ALL_AGES,
                )
            )
    return Reading("Delphi fluview", sheet.name, "wili, or ili where there is none", entries, country="us")
