"""Official reports. Each reader recognises one kind of layout in a sheet, or returns None."""

from dataclasses import replace

from surveillance.errors import Refusal
from surveillance.readers.reports import delphi, europe, hubverse, ilinet, rcgp, typed, ukhsa
from surveillance.readers.reports.entries import Context, Reading
from surveillance.readers.sheets import load_sheets
from surveillance.readers.table import Sheet

# The most particular come first.
READERS = (
    ilinet.read,
    delphi.read_v5,
    delphi.read_fluview,
    hubverse.read,
    europe.read_erviss,
    europe.read_respicast,
    rcgp.read,
    ukhsa.read,
    typed.read,
)
EXPECTED = (
    "Use CDC's ILINet.csv, a UKHSA data workbook, ECDC's ILIARIRates.csv, "
    "or a table with the columns region, week_start, rate, unit."
)


def read_report(content: bytes, context: Context) -> Reading:
    sheets = load_sheets(content)
    from_agency = ukhsa.is_agency_workbook(sheets)
    for read in (ukhsa.read,) if from_agency else READERS:
        if readings := [reading for sheet in sheets if (reading := read(sheet, context))]:
            return _combined(readings)
    if from_agency:
        raise Refusal(
            "This is a PHE or UKHSA workbook without the RCGP consultation rate for flu-like illness, "
            "as summer editions are. Use an edition from the flu season."
        )
    raise Refusal(f"{_what_it_seems(sheets)} {EXPECTED}")


def _combined(readings: list[Reading]) -> Reading:
    """Sheets of one kind make one report. Where they disagree on a week, the checks refuse it."""
    return replace(
        readings[0],
        sheet=", ".join(reading.sheet for reading in readings),
        entries=[entry for reading in readings for entry in reading.entries],
        notes=tuple(note for reading in readings for note in reading.notes),
    )


def _what_it_seems(sheets: list[Sheet]) -> str:
    for sheet in sheets:
        if sheet.header_row("totalspecimens|percentpositive") is not None:
            return "This is a table of laboratory tests, not of flu-like illness."
        if (table := sheet.table("metric", "metricvalue")) and table.rows:
            return f"This is a UKHSA dashboard download of {table.texts('metric')[0]!r}, not an ILI rate."
    return "No table of weekly rates of flu-like illness was found."
