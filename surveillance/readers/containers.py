"""Workbooks and zip archives."""

import io
import re
import unicodedata
import zipfile
import zlib
from datetime import datetime
from functools import reduce

from python_calamine import CalamineError, CalamineWorkbook

from surveillance.errors import Refusal
from surveillance.readers.table import Row, Sheet

MAX_UNPACKED = 500 * 1024**2
MAX_MEMBERS = 2000
MAX_CELLS = 20_000_000
# Of a cell with content. One that is only formatted closes its own tag.
CELL_ADDRESS = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
DAMAGED = "The file is damaged or protected by a password, and cannot be opened. Download it again."


def zipped_tables(content: bytes) -> dict[str, bytes] | None:
    """The tables in a zip archive by name, or None if the archive is itself a workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED or len(members) > MAX_MEMBERS:
                raise Refusal(
                    f"The file unpacks to over {MAX_UNPACKED // 1024**2} MB or {MAX_MEMBERS:,} files."
                )
            names = archive.namelist()
            if WORKBOOK_PARTS.intersection(names):
                for name in names:
                    if name.startswith("xl/worksheets/"):
                        _check_extent(archive.read(name))
                return None
            if any(name.endswith(".iwa") for name in names):
                raise Refusal("This is an Apple Numbers document. In Numbers, export it as CSV.")
            wanted = [
                name for name in names if name.lower().endswith(TABLES) and not name.startswith("__MACOSX")
            ]
            if not wanted:
                raise Refusal("This zip archive or document holds no CSV file or workbook.")
            return {name: archive.read(name) for name in wanted}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise Refusal(DAMAGED) from None


def _check_extent(sheet: bytes) -> None:
    """A sheet is held as a full grid, so one stray cell in its far corner would exhaust memory."""
    columns, height = set(), 0
    for match in CELL_ADDRESS.finditer(sheet):
        columns.add(match[1])
        height = max(height, int(match[2]))
    if max(map(_column_number, columns), default=0) * height > MAX_CELLS:
        raise Refusal(f"A sheet spans over {MAX_CELLS:,} cells. Delete what lies far outside its table.")


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def workbook_sheets(content: bytes) -> list[Sheet]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        }
    except CalamineError:
        raise Refusal(DAMAGED) from None
    return [
        Sheet(
            name,
            [
                Row(line, list(map(_text, cells)))
                for line, cells in enumerate(grid, 1)
                if any(cell != "" for cell in cells)
            ],
            in_workbook=True,
        )
        for name, grid in grids.items()
    ]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = f"{cell:.15g}"
        # One more digit, so that a stored 1.234 is never taken for a thousand and more.
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, datetime):
        return cell.isoformat()
    return unicodedata.normalize("NFKC", str(cell)).strip()
