"""Official reports. Each reader recognises one kind of layout in a sheet, or returns None."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from surveillance.readers.mapping import UnknownLayout, likely_header
from surveillance.readers.reports import (
    cdc_labs,
    delphi,
    europe,
    hubverse,
    ilinet,
    rcgp,
    rki,
    sentinelles,
    typed,
    ukhsa,
    ukhsa_dashboard,
)
from surveillance.readers.reports.entries import Context, NotRead, Reading
from surveillance.readers.sheets import load_sheets
from surveillance.readers.table import Sheet

Reader = Callable[[Sheet, Context], Reading | None]

# The most particular come first.
READERS: tuple[Reader, ...] = (
    ilinet.read,
    cdc_labs.read,
    delphi.read_v5,
    delphi.read_fluview,
    hubverse.read,
    europe.read_erviss,
    europe.read_respicast,
    rcgp.read,
    rki.read_consultations,
    rki.read_grippeweb,
    sentinelles.read,
    ukhsa_dashboard.read,
    ukhsa.read,
)


def read_report(content: bytes, context: Context) -> list[Reading]:
    """A reading of each sheet that holds rates. Where two disagree on a week, the checks refuse it."""
    mapping = context.options.mapping
    mapping.check_names(typed.COLUMNS)
    sheets = mapping.applied_to(load_sheets(content))
    if mapping.columns:
        readings = _read_sheets(sheets, [typed.read], context)
    elif ukhsa.is_agency_workbook(sheets):
        return ukhsa.read_workbook(sheets, context)
    else:
        # Beside an agency's own table, any other is the analyst's working.
        readings = _read_sheets(sheets, READERS, context) or _read_sheets(sheets, [typed.read], context)
    if not readings:
        header = max(map(likely_header, sheets), key=len, default=[])
        raise UnknownLayout.of("No table of weekly rates was found.", header, ["week", "rate"])
    return readings


def _read_sheets(sheets: list[Sheet], readers: Sequence[Reader], context: Context) -> list[Reading]:
    readings = []
    reasons = {}
    for sheet in sheets:
        try:
            if reading := next(filter(None, (read(sheet, context) for read in readers)), None):
                readings.append(replace(reading, notes=(*sheet.notes, *reading.notes)))
        except NotRead as reason:
            reasons[sheet.name] = reason
    if not reasons:
        return readings
    if not readings:
        raise next(iter(reasons.values()))
    notes = [f"{name} is left out. {reason}" for name, reason in reasons.items()]
    return [replace(readings[0], notes=(*readings[0].notes, *notes)), *readings[1:]]
