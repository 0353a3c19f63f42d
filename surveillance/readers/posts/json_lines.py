"""Posts as one JSON object per line."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from surveillance.readers.posts.lines import fault
from surveillance.readers.posts.records import Raw
from surveillance.readers.table import simplify

FIELDS = [simplify(name) for name in Raw._fields]


def read(lines: Iterable[str]) -> Iterator[tuple[int, Raw | str]]:
    """Each line's number, with its post or what is wrong with it."""
    for number, line in enumerate(lines, 1):
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            if line.strip():
                yield number, fault(line) or "The line is not valid JSON."
            continue
        yield number, _plain(record) if isinstance(record, dict) else "The line is not a JSON object."


def _plain(record: dict[str, Any]) -> Raw:
    if "created_at" in record and "id" in record and "text" in record:
        return Raw._make(map(record.get, Raw._fields))
    return Raw._make(map({simplify(key): value for key, value in record.items()}.get, FIELDS))
