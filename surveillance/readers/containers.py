"""Workbooks and zip archives."""

import io
import re
import unicodedata
import zipfile
import zlib
from datetime import datetime

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from surveillance.errors import Refusal
from surveillance.readers.extent import TOO_MANY_CELLS, check_extent
from surveillance.readers.table import Row, Sheet

# Of a workbook, whose XML is about ten times as long as its cells.
MAX_UNPACKED = 500 * 1024**2
MAX_MEMBERS = 2000
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
FORMAT_PARTS = ("xl/styles.xml", "content.xml")
# Excel's two built-in formats, one of the user's own, and OpenDocument's type of cell.
PERCENT_FORMAT = re.compile(rb'numFmtId="(9|10)"|formatCode="[^"]*%|value-type="percentage"')
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
DAMAGED = "The file is damaged or protected by a password, and cannot be opened. Download it again."


def zipped_tables(content: bytes, max_bytes: int) -> dict[str, bytes] | None:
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
                return None
            if any(name.endswith(".iwa") for name in names):
                raise Refusal("This is an Apple Numbers document. In Numbers, export it as CSV.")
            wanted = [
                name for name in names if name.lower().endswith(TABLES) and not name.startswith("__MACOSX")
            ]
            if not wanted:
                raise Refusal("This zip archive or document holds no CSV file or workbook.")
            if sum(archive.getinfo(name).file_size for name in wanted) > max_bytes:
                raise Refusal(
                    f"The tables in this archive come to over {max_bytes // 1024**2} MB. "
                    "Unpack it, and take them one at a time."
                )
            return {name: archive.read(name) for name in wanted}
    except UNREADABLE:
        raise Refusal(DAMAGED) from None


def workbook_sheets(content: bytes) -> list[Sheet]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        may_hide_percent = _may_hide_percent(content)
        return [
            _sheet(
                workbook.get_sheet_by_name(name, load_merged_cells=False), may_hide_percent=may_hide_percent
            )
            for name in workbook.sheet_names
        ]
    except CalamineError as error:
        raise Refusal(TOO_MANY_CELLS if "Cell limit" in str(error) else DAMAGED) from None


def _may_hide_percent(content: bytes) -> bool:
    """Calamine gives 0.023 for a cell that shows 2.3%, and no formats. Binary formats cannot be searched."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
            parts = [archive.read(name) for name in FORMAT_PARTS if name in names]
    except UNREADABLE:
        return True
    return "xl/styles.bin" in names or any(map(PERCENT_FORMAT.search, parts))


def _sheet(sheet: CalamineSheet, *, may_hide_percent: bool) -> Sheet:
    last_row, last_column = sheet.end or (0, 0)
    check_extent(lines=last_row + 1, columns=last_column + 1)
    rows = [
        Row(line, list(map(cell_text, cells)))
        for line, cells in enumerate(sheet.to_python(skip_empty_area=False), 1)
        if cells.count("") < len(cells)
    ]
    return Sheet(sheet.name, rows, in_workbook=True, may_hide_percent=may_hide_percent)


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = f"{cell:.15g}"
        # One more digit, so that a stored 1.234 is never taken for a thousand and more.
        has_three_decimals = text[-4:-3] == "." and "e" not in text
        return f"{text}0" if has_three_decimals else text
    if isinstance(cell, datetime):
        return cell.isoformat()
    return unicodedata.normalize("NFKC", str(cell)).strip()
