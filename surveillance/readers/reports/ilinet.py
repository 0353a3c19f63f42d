"""CDC ILINet, as FluView Interactive and the cdcfluview package export it."""

from surveillance.errors import Refusal
from surveillance.indicators import ALL_AGES, Unit
from surveillance.readers.reports.entries import Context, Entry, Reading
from surveillance.readers.reports.week_columns import When
from surveillance.readers.table import Sheet, simplify

SCHEME = "ILINet"


def fluview_region(kind: str, name: str) -> str:
    """FluView writes X for the nation's name, and for any cell that it has nothing for."""
    if "national" in (simplify(kind), simplify(name)):
        return "us"
    return "" if name == "X" else name


def read(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("year", "week", "weightedili|unweightedili")
    if table is None:
        return None
    entries = []
    for line, kind, name, year, week, weighted, unweighted, patients in zip(
        table.lines,
        table.texts("regiontype"),
        table.texts("region"),
        table.numbers("year"),
        table.numbers("week"),
        table.numbers("weightedili"),
        table.numbers("unweightedili"),
        table.numbers("totalpatients"),
        strict=True,
    ):
        # States have no weighted figure. Weeks in which nothing was collected are written as zeros.
        rate = unweighted if weighted is None else weighted
        if rate is None or (rate == 0 and patients == 0):
            continue
        if rate == 0 and patients is None:
            raise Refusal(f"Line {line} has a rate of 0 but no TOTAL PATIENTS, so it may be an empty week.")
        entries.append(
            Entry(
                line=line,
                rate=rate,
                region=fluview_region(kind, name),
                unit=Unit.PERCENT,
                when=When(year=year, week=week),
                scheme=SCHEME,
                indicator="ili",
                age=ALL_AGES,
            )
        )
    return Reading(
        "CDC ILINet", sheet.name, "% weighted ILI, or unweighted where there is none", entries, country="us"
    )
