"""The Robert Koch Institute's open data: consultations for ARI by Land, and the GrippeWeb survey."""

from surveillance.ages import age_named
from surveillance.errors import Refusal
from surveillance.indicators import Unit
from surveillance.readers.numbers import parse_whole
from surveillance.readers.reports.entries import Context, Entry, NotRead, Reading
from surveillance.readers.reports.week_columns import When, year_and_week
from surveillance.readers.table import Sheet, Table

# In the order of their official numbers, after 0 for the whole country.
LAENDER = "SH HH NI HB NW HE RP BW BY SL BE BB MV SN ST TH"
REGIONS = dict(enumerate(["de", *(f"de-{code.lower()}" for code in LAENDER.split())]))


def read_consultations(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("kalenderwoche", "bundeslandid", "altersgruppe", "arekonsultationsinzidenz")
    if table is None:
        return None
    regions = table.parsed("bundeslandid", _land)
    entries = _entries(table, "arekonsultationsinzidenz", regions, indicator="ari", scheme="RKI")
    return Reading(
        "RKI consultation incidence", sheet.name, "ARE_Konsultationsinzidenz", entries, country="de"
    )


def read_grippeweb(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("kalenderwoche", "erkrankung", "altersgruppe", "region", "inzidenz")
    if table is None:
        return None
    table = table.where("erkrankung", "ili").where("region", "bundesweit")
    if not table.rows:
        raise NotRead("This GrippeWeb file has no ILI for the whole of Germany.")
    regions = [REGIONS[0]] * len(table.rows)
    entries = _entries(table, "inzidenz", regions, indicator="ili-survey", scheme="GrippeWeb")
    return Reading("RKI GrippeWeb", sheet.name, "Inzidenz of ILI, Bundesweit", entries, country="de")


def _land(cell: str) -> str:
    number = parse_whole(cell)
    if number is None or number not in REGIONS:
        raise Refusal(f"{cell[:40]!r} is not the number of a Land.")
    return REGIONS[int(number)]


def _entries(table: Table, column: str, regions: list[str], *, indicator: str, scheme: str) -> list[Entry]:
    return [
        Entry(
            line=line,
            rate=rate,
            region=region,
            unit=Unit.PER_100K,
            when=When(year=year, week=week),
            scheme=scheme,
            indicator=indicator,
            age=age,
        )
        for line, rate, region, (year, week), age in zip(
            table.lines,
            table.parsed(column, parse_whole),
            regions,
            table.parsed("kalenderwoche", year_and_week),
            table.parsed("altersgruppe", age_named),
            strict=True,
        )
        if rate is not None
    ]
