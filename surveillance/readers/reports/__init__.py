"""Official reports. Each reader recognises one kind of layout in a sheet, or returns None."""

from surveillance.errors import Refusal
from surveillance.readers.reports import ilinet, plain, rcgp
from surveillance.readers.reports.entries import Reading
from surveillance.readers.sheets import load_sheets

READERS = (ilinet.read, rcgp.read, plain.read)
EXPECTED = (
    "Use CDC's ILINet.csv, an RCGP extract, or a table with the columns region, week_start, rate, unit."
)


def read_report(content: bytes) -> Reading:
    sheets = load_sheets(content)
    for sheet in sheets:
        for read in READERS:
            if reading := read(sheet):
                return reading
    if any(sheet.table("totalspecimens") for sheet in sheets):
        raise Refusal(f"This is a table of laboratory tests, not of flu-like illness. {EXPECTED}")
    raise Refusal(f"No table of weekly rates of flu-like illness was found. {EXPECTED}")
