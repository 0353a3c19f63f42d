"""What the tables of CDC's FluView Interactive share: a percentage for each region and week."""

from surveillance.indicators import ALL_AGES, Unit
from surveillance.readers.reports.entries import Entry
from surveillance.readers.reports.week_columns import When
from surveillance.readers.table import Table, simplify


def entries(table: Table, rates: list[float | None], *, indicator: str, scheme: str) -> list[Entry]:
    """`rates` has each row's percentage, or None where it has none."""
    return [
        Entry(
            line=line,
            rate=rate,
            region=_region(kind, name),
            unit=Unit.PERCENT,
            when=When(year=year, week=week),
            scheme=scheme,
            indicator=indicator,
            age=ALL_AGES,
        )
        for line, kind, name, year, week, rate in zip(
            table.lines,
            table.texts("regiontype"),
            table.texts("region"),
            table.numbers("year"),
            table.numbers("week"),
            rates,
            strict=True,
        )
        if rate is not None
    ]


def _region(kind: str, name: str) -> str:
    """FluView writes X for the nation's name, and for any cell that it has nothing for."""
    if "national" in (simplify(kind), simplify(name)):
        return "us"
    return "" if name == "X" else name
