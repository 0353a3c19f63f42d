"""The one loader of uploaded tables: bytes to rows of text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import charset_normalizer

from surveillance.errors import Refusal
from surveillance.readers.containers import workbook_sheets, zipped_tables
from surveillance.readers.extent import check_extent
from surveillance.readers.isolation import isolated
from surveillance.readers.json_tables import is_json, json_sheet
from surveillance.readers.parquet import PARQUET, parquet_sheet
from surveillance.readers.table import HEADER_ROWS, Row, Sheet
from surveillance.readers.wide_rows import joined, wide_rows

MAX_BYTES = 50 * 1024**2
# How each kind of file starts.
ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
PDF = b"%PDF"
# Of a line, this many characters are enough to find its separator.
SNIFFED = 100_000
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
COMMA_IN_NUMBER = re.compile(r"\0\d[^\0,]*,")  # In cells that are joined by NUL, which no text file has.


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"The file is over the limit of {MAX_BYTES // 1024**2} MB.")


def load_sheets(content: bytes) -> list[Sheet]:
    """A text file is one sheet. A workbook has several, and a zip archive those of all its tables."""
    check_size(len(content))
    if content.startswith((ZIP, OLD_EXCEL)):
        return isolated(_packed_sheets, content)
    return [parquet_sheet(content)] if content.startswith(PARQUET) else _sheets(content)


def _packed_sheets(content: bytes) -> list[Sheet]:
    if content.startswith(ZIP) and (members := zipped_tables(content, MAX_BYTES)):
        return [
            sheet
            for name, member in members.items()
            if member.strip()
            for sheet in _member_sheets(name, member)
        ]
    return _sheets(content)


def _member_sheets(name: str, content: bytes) -> list[Sheet]:
    if content.startswith(ZIP) and zipped_tables(content, MAX_BYTES):
        raise Refusal(f"{name} is an archive inside an archive. Unpack it first.")
    return [replace(sheet, name=f"{name} {sheet.name}".strip()) for sheet in _sheets(content)]


def _sheets(content: bytes) -> list[Sheet]:
    if content.startswith(PDF):
        raise Refusal(
            "This is a PDF. Upload the data workbook that is published beside it, or type its rates in."
        )
    if content.startswith((ZIP, OLD_EXCEL)):
        return workbook_sheets(content)
    return [json_sheet(content) if is_json(content) else _text_sheet(content)]


def decode(content: bytes) -> str:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise Refusal("This is not a text file, or it is damaged.")
    return unicodedata.normalize("NFKC", text).lstrip("\ufeff")


def _text_sheet(content: bytes) -> Sheet:
    text = decode(content)
    check_extent(lines=max(text.count("\n"), text.count("\r")))
    lines = io.StringIO(text, newline=None).readlines()
    separator = find_separator(filter(str.strip, lines))
    rows = _rows(lines, separator)
    if not rows:
        raise Refusal("The file is empty.")
    # Where commas separate the cells, a point is the decimal mark, and a comma in a number is in doubt.
    body = ("\0" + joined(row.cells, "\0") for row in rows[1:])
    certain = separator != ";" and not any("," in cells and COMMA_IN_NUMBER.search(cells) for cells in body)
    return Sheet("", rows, usual_mark="." if certain else None)


def _rows(lines: list[str], separator: str) -> list[Row]:
    """Those that are not empty."""
    # Equal cells then share one string, which is most of a table's memory.
    stripped = lru_cache(maxsize=2**16)(str.strip)
    rows = []
    wide = wide_rows(lines, separator)
    others = ("" if number in wide else line for number, line in enumerate(lines, 1))
    reader = csv.reader(others, delimiter=separator, skipinitialspace=True)
    try:
        for split in reader:
            if reader.line_num in wide or any(split):
                check_extent(columns=len(wide.get(reader.line_num, split)))
                cells = wide.get(reader.line_num) or list(map(stripped, split))
                if any(cells) and not cells[0].startswith("```"):
                    rows.append(Row(reader.line_num, cells))
    except csv.Error as error:
        raise Refusal(f"Line {reader.line_num} is damaged: {error}.") from None
    return rows


def find_separator(lines: Iterable[str]) -> str:
    """The separator that gives the most rows of one width. Titles above the table do not mislead it."""
    top = [line[:SNIFFED] for line in islice(lines, 2 * HEADER_ROWS)]

    def regularity(separator: str) -> tuple[int, int]:
        try:
            widths = Counter(len(cells) for cells in csv.reader(top, delimiter=separator) if len(cells) > 1)
        except csv.Error:
            return 0, 0
        return max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    return max(SEPARATORS, key=regularity)
