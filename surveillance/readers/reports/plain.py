"""The plain form, `region,week_start,rate,unit`, which `export_rates` also writes."""

from surveillance.errors import Refusal
from surveillance.readers.reports.entries import Entry, Reading, Unit
from surveillance.readers.table import Sheet, simplify

UNITS = {
    "percent": Unit.PERCENT,
    "percentage": Unit.PERCENT,
    "per100k": Unit.PER_100K,
    "per100000": Unit.PER_100K,
}


def read(sheet: Sheet) -> Reading | None:
    table = sheet.table("weekstart|weekend", "rate")
    if table is None:
        return None
    entries = [
        Entry(line, rate, region, unit, start, end, published=published, scheme=scheme)
        for line, rate, region, unit, start, end, published, scheme in zip(
            table.lines,
            table.numbers("rate"),
            table.texts("region"),
            table.parsed("unit", parse_unit),
            table.dates("weekstart"),
            table.dates("weekend"),
            table.dates("published"),
            table.texts("scheme"),
            strict=True,
        )
        if rate is not None
    ]
    return Reading("Plain table", "rate", entries)


def parse_unit(cell: str) -> Unit | None:
    name = simplify(cell.replace("%", "percent"))
    if name and name not in UNITS:
        raise Refusal(f"{cell[:40]!r} is not a unit. Use percent or per_100k.")
    return UNITS.get(name)
