"""CDC ILINet, as FluView Interactive and the cdcfluview package export it."""

from collections.abc import Iterator

from surveillance.errors import Refusal
from surveillance.readers.reports import fluview
from surveillance.readers.reports.entries import Context, Reading
from surveillance.readers.table import Sheet, Table

SCHEME = "ILINet"


def read(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("year", "week", "weightedili|unweightedili")
    if table is None:
        return None
    entries = fluview.entries(table, list(_rates(table)), indicator="ili", scheme=SCHEME)
    return Reading(
        "CDC ILINet", sheet.name, "% weighted ILI, or unweighted where there is none", entries, country="us"
    )


def _rates(table: Table) -> Iterator[float | None]:
    for line, weighted, unweighted, patients in zip(
        table.lines,
        table.numbers("weightedili"),
        table.numbers("unweightedili"),
        table.numbers("totalpatients"),
        strict=True,
    ):
        # States have no weighted figure. Weeks in which nothing was collected are written as zeros.
        rate = unweighted if weighted is None else weighted
        if rate == 0 and patients is None:
            raise Refusal(f"Line {line} has a rate of 0 but no TOTAL PATIENTS, so it may be an empty week.")
        yield None if rate == 0 and patients == 0 else rate
