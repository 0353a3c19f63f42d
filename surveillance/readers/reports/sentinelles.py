"""Consultations in France, from the Sentinelles network of INSERM and Sorbonne Université."""

from surveillance.indicators import ALL_AGES, Unit
from surveillance.readers.numbers import parse_whole
from surveillance.readers.reports.entries import Context, Entry, NotRead, Reading
from surveillance.readers.reports.week_columns import When, year_and_week
from surveillance.readers.table import Sheet, simplify

INDICATORS = {"3": "ili", "25": "ari"}
# By INSEE's numbers for the regions that France has had since 2016.
REGIONS = {
    "FR": "fr",
    "11": "fr-idf",
    "24": "fr-cvl",
    "27": "fr-bfc",
    "28": "fr-nor",
    "32": "fr-hdf",
    "44": "fr-ges",
    "52": "fr-pdl",
    "53": "fr-bre",
    "75": "fr-naq",
    "76": "fr-occ",
    "84": "fr-ara",
    "93": "fr-pac",
    "94": "fr-20r",
}


def read(sheet: Sheet, context: Context) -> Reading | None:
    whole = sheet.table("week", "indicator", "inc100", "geoinsee")
    if whole is None:
        return None
    table = whole.where("indicator", *INDICATORS)
    if whole.rows and not table.rows:
        raise NotRead(
            f"This Sentinelles file is of indicator {whole.texts('indicator')[0][:40]}. "
            "Use 3, which is flu-like illness, or 25, which is acute respiratory illness."
        )
    # The former regions and the departments share some of these numbers.
    if unknown := {place.upper() for place in table.codes("geoinsee")} - REGIONS.keys():
        raise NotRead(
            f"This Sentinelles file has the place {min(unknown)[:40]!r}. "
            "Use the file for the country (PAY), or for today’s regions (RDD)."
        )
    entries = [
        Entry(
            line=line,
            rate=rate,
            region=REGIONS[place.upper()],
            unit=Unit.PER_100K,
            when=When(year=year, week=week),
            scheme="Sentinelles",
            indicator=INDICATORS[number],
            age=ALL_AGES,
        )
        for line, rate, place, (year, week), number in zip(
            table.lines,
            table.parsed("inc100", parse_whole),
            table.codes("geoinsee"),
            table.parsed("week", year_and_week),
            map(simplify, table.codes("indicator")),
            strict=True,
        )
        if rate is not None
    ]
    return Reading("Sentinelles", sheet.name, "inc100", entries, country="fr")
