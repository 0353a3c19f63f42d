"""Flu tests in the laboratories that report to CDC, as FluView Interactive exports them."""

from surveillance.readers.reports import fluview
from surveillance.readers.reports.entries import Context, NotRead, Reading
from surveillance.readers.table import Sheet

SCHEME = "NREVSS clinical laboratories"
USE_CLINICAL = "Use the clinical laboratories’ file."


def read(sheet: Sheet, context: Context) -> Reading | None:
    table = sheet.table("totalspecimens", "week|seasondescription")
    if table is None:
        return None
    if table.find("percentpositive") is None:
        raise NotRead(
            "This table counts subtypes. A public-health laboratory is mostly sent samples that "
            f"have tested positive already, so it says nothing of positivity. {USE_CLINICAL}"
        )
    if table.find("ah3|a2009h1n1") is not None:
        raise NotRead(
            "This table pools clinical with public-health laboratories, as CDC did until 2015, so its "
            f"positivity cannot be compared with today’s. {USE_CLINICAL}"
        )
    # A week without tests is written as zeros.
    rates = [
        None if specimens == 0 else rate
        for specimens, rate in zip(
            table.numbers("totalspecimens"), table.numbers("percentpositive"), strict=True
        )
    ]
    entries = fluview.entries(table, rates, indicator="flu-positivity", scheme=SCHEME)
    return Reading("CDC clinical laboratories", sheet.name, "PERCENT POSITIVE", entries, country="us")
