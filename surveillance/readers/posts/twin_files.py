"""academictwitteR saves each reply as two files: data_N.json, and its authors and places in users_N.json."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile

import orjson

from surveillance.errors import Refusal
from surveillance.readers.posts.json_lines import loads
from surveillance.readers.posts.lines import MAX_LINE
from surveillance.readers.posts.unpacking import Chunks, File, failing

HALF = re.compile(r"(.*/|)(data|users)_(\d+)\.json(?:\.\w+)?")
# A reply has 500 tweets at most. A larger file only happens to have such a name.
MAX_HALF = MAX_LINE // 2


def rejoined(files: Iterable[File]) -> Iterator[File]:
    """Archives cannot seek, so the half that comes first waits on disk. Other files pass through."""
    waiting: dict[tuple[str, str], tuple[str, int, int]] = {}  # Its name, start and size.
    with TemporaryFile() as spool:

        def kept(start: int, size: int) -> bytes:
            spool.seek(start)
            return spool.read(size)

        for name, chunks in files:
            if not (half := HALF.fullmatch(name)):
                yield name, chunks
                continue
            content, rest = _up_to(MAX_HALF, chunks)
            reply = half[1], half[3]
            if rest is not None:
                yield name, chain([content], rest)
            elif reply in waiting:
                other, start, size = waiting.pop(reply)
                yield from _joined(*sorted([(name, content), (other, kept(start, size))]))
            else:
                waiting[reply] = name, spool.seek(0, os.SEEK_END), spool.write(content)
        for name, start, size in waiting.values():
            yield name, iter([kept(start, size)])


def _up_to(limit: int, chunks: Chunks) -> tuple[bytes, Chunks | None]:
    """The file's start and, unless that is all of it, its rest, which may be a fault."""
    content = bytearray()
    try:
        for chunk in chunks:
            content += chunk
            if len(content) > limit:
                return bytes(content), chunks
    except Refusal as refusal:
        return bytes(content), failing(refusal)
    return bytes(content), None


def _joined(data: tuple[str, bytes], users: tuple[str, bytes]) -> list[File]:
    """As the API's own reply, unless they are something else after all."""
    try:
        tweets, includes = loads(data[1]), loads(users[1])
    except Refusal:
        tweets = includes = None
    if isinstance(tweets, list) and isinstance(includes, dict):
        return [(data[0], iter([orjson.dumps({"data": tweets, "includes": includes}) + b"\n"]))]
    return [(name, iter([content])) for name, content in (data, users)]
