"""Flu tests in the laboratories that report to CDC, as FluView Interactive exports them."""

from surveillance.indicators import ALL_AGES, Unit
from surveillance.readers.reports.entries import Context, Entry, NotRead, Reading
from surveillance.readers.reports.ilinet import fluview_region
from surveillance.readers.reports.week_columns import When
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
    entries = [
        Entry(
            line=line,
            rate=rate,
            region=fluview_region(kind, name),
            unit=Unit.PERCENT,
            when=When(year=year, week=week),
            scheme=SCHEME,
            indicator="flu-positivity",
            age=ALL_AGES,
        )
        for line, kind, name, year, week, specimens, rate in zip(
            table.lines,
            table.texts("regiontype"),
            table.texts("region"),
            table.numbers("year"),
            table.numbers("week"),
            table.numbers("totalspecimens"),
            table.numbers("percentpositive"),
            strict=True,
        )
        # A week without tests is written as zeros.
        if rate is not None and specimens != 0
    ]
    return Reading("CDC clinical laboratories", sheet.name, "PERCENT POSITIVE", entries, country="us")
