"""A table that an API gave as JSON: a list of objects, alone or in an envelope, or an object on each line."""

import codecs
import re
from typing import Any

import orjson

from surveillance.errors import Refusal
from surveillance.readers.containers import cell_text
from surveillance.readers.extent import check_extent
from surveillance.readers.table import Row, Sheet

START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')


def is_json(content: bytes) -> bool:
    return START.match(content) is not None


def json_sheet(content: bytes) -> Sheet:
    """Its header is line 0, so that a record's line is its number."""
    records = _records(_document(content.removeprefix(codecs.BOM_UTF8)))
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_extent(lines=len(records), columns=len(keys))
    rows = [Row(n, [_text(record.get(key)) for key in keys]) for n, record in enumerate(records, 1)]
    in_doubt = any("," in cell for row in rows for cell in row.cells if cell[:1].isdigit())
    filled = [row for row in rows if any(row.cells)]
    return Sheet("", [Row(0, keys), *filled], usual_mark=None if in_doubt else ".")


def _document(content: bytes) -> Any:
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError as whole:
        try:
            return [orjson.loads(line) for line in content.splitlines() if line.strip()]
        except orjson.JSONDecodeError:
            raise Refusal(f"The file is not valid JSON, or is cut off: {whole}.") from None


def _records(document: Any) -> list[dict[str, Any]]:
    """The longest list of objects. An object without one is a file of a single line."""
    lists = [document] if isinstance(document, list) else document.values()
    tables = [items for items in lists if isinstance(items, list) and items and isinstance(items[0], dict)]
    if not tables and _is_flat(document):
        return [document]
    records = max(tables, key=len, default=[])
    if not any(records):
        raise Refusal("This JSON file holds no list of records.")
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise Refusal(f"Record {number} is not a JSON object.")
    return records


def _is_flat(document: Any) -> bool:
    return isinstance(document, dict) and not any(isinstance(value, list) for value in document.values())


def _text(value: Any) -> str:
    """R writes {} for a missing value."""
    return "" if value in (None, {}, []) else cell_text(value).replace("\0", " ")
