"""Cuts files into parts of whole records, which can be read in any order and by any process."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import orjson

from surveillance.errors import Refusal
from surveillance.readers.dates import YEAR_LAST, is_day_first
from surveillance.readers.mapping import NO_MAPPING, ColumnMap
from surveillance.readers.posts import csv_rows
from surveillance.readers.posts.lines import MAX_LINE, TOO_LONG, blocks, decoded, lines_in
from surveillance.readers.posts.twin_files import rejoined
from surveillance.readers.posts.unpacking import Broken, File, unpack_all

PART_BYTES = 12 * 1024**2
TIME_KEYS = rb"created.?at|date|datetime"
NUMERIC_DATE = rb'(?i)"(?:%b)"\s*:\s*"(\d\d?[/.-][^"]{3,12})'
# The dates at the start of a part show whether they are written like 01/02/2024.
SEARCHED_FOR_DATES = 10_000
# A file's format is told by this many lines.
TOP_LINES = 3
JSON_STARTS = (b"{", b"[{", b"[]", TOO_LONG.strip().encode())


class Part(NamedTuple):
    file: str
    file_number: int
    first_line: int
    is_json: bool  # JSON Lines as the file has them. Otherwise lines of `[line number, cells or cause]`.
    day_first: bool | None
    content: bytes


class Problem(NamedTuple):
    file: str
    cause: str
    lost_posts: bool  # Otherwise the file just holds none, like a README beside an archive.


class Piece(NamedTuple):
    last_line: int
    first_line: int
    is_json: bool
    day_first: bool | None
    in_doubt: bool  # It has dates like 01/02/2024, and nothing so far has shown their order.
    content: bytes


def cut(
    files: Iterable[File], report: Callable[[Problem], None], records: int, mapping: ColumnMap = NO_MAPPING
) -> Iterator[Part]:
    """Parts of about `records` each. A file that cannot be read whole is reported, and the rest go on."""
    broken = None
    for number, (file, chunks) in enumerate(rejoined(unpack_all(files))):
        line = 0
        try:
            for piece in _settled(_pieces(blocks(chunks), records, mapping)):
                line = piece.last_line
                yield Part(
                    file=file,
                    file_number=number,
                    first_line=piece.first_line,
                    is_json=piece.is_json,
                    day_first=piece.day_first,
                    content=piece.content,
                )
            broken = None
        except Refusal as refusal:
            # An archive that is cut off fails once in its last member, and again as a whole.
            if not (broken and f"{broken}/".startswith(f"{file}/")):
                kept = f" Lines 1 to {line:,} were read and are kept." if line else ""
                report(Problem(file, f"{refusal}{kept}", lost_posts=isinstance(refusal, Broken)))
            broken = file if isinstance(refusal, Broken) else None


def _settled(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Holds pieces back on disk until a later one shows the order of day and month, or none is left."""
    held: list[tuple[Piece, int]] = []
    with SpooledTemporaryFile(PART_BYTES) as spool:

        def release(day_first: bool | None) -> Iterator[Piece]:
            spool.seek(0)
            yield from (piece._replace(day_first=day_first, content=spool.read(size)) for piece, size in held)
            held.clear()

        try:
            for piece in pieces:
                if piece.in_doubt:
                    held.append((piece._replace(content=b""), spool.write(piece.content)))
                else:
                    yield from release(piece.day_first)
                    yield piece
        except Broken:
            yield from release(None)
            raise
        yield from release(None)


def _pieces(source: Iterator[bytes], records: int, mapping: ColumnMap) -> Iterator[Piece]:
    is_json, source = recognised(source)
    return (_json_pieces if is_json else _row_pieces)(source, records, mapping)


def recognised(source: Iterator[bytes]) -> tuple[bool, Iterator[bytes]]:
    """Whether the file is JSON, and its blocks of lines."""
    head = b""
    while not head.strip() and len(head) < MAX_LINE and (block := next(source, None)) is not None:
        head += block
    top = [line.strip() for line in head.lstrip().split(b"\n", TOP_LINES)[:TOP_LINES]]
    first = top[0]
    if not first:
        raise Refusal("The file is empty.")
    source = chain([head], source)
    has_whole_objects = any(line.startswith(b'{"') and line.endswith(b"}") for line in top)
    goes_on = first.startswith((b"[", b"{")) and first.endswith((b"[", b"{", b","))
    # An object that goes on above whole ones is a damaged first line.
    if goes_on and not (first.startswith(b"{") and has_whole_objects):
        return True, _one_document(source)
    return has_whole_objects or first.startswith(JSON_STARTS), source


def _one_document(source: Iterator[bytes]) -> Iterator[bytes]:
    """JSON that is spread over many lines, as a single line."""
    content = bytearray()
    for block in source:
        content += block
        if len(content) > MAX_LINE:
            raise Refusal(
                f"JSON that is spread over many lines can be {MAX_LINE // 1024**2} MB at most. "
                "Write one post per line (JSON Lines)."
            )
    yield bytes(content).replace(b"\n", b" ") + b"\n"


def _gathered(lines: Iterator[bytes], wanted: int) -> Iterator[tuple[int, bytes]]:
    """Parts, each with its number of lines. What was read before a break still comes out."""
    gathered: list[bytes] = []
    records = size = 0
    try:
        for block in lines:
            gathered.append(block)
            records += block.count(b"\n")
            size += len(block)
            if records >= wanted or size >= PART_BYTES:
                yield records, b"".join(gathered)
                gathered = []
                records = size = 0
    except Broken:
        if size:
            yield records, b"".join(gathered)
        raise
    if size:
        yield records, b"".join(gathered)


def _json_pieces(source: Iterator[bytes], records: int, mapping: ColumnMap) -> Iterator[Piece]:
    time_key = mapping.columns.get("created_at", "").rpartition(".")[2]
    numeric_date = re.compile(NUMERIC_DATE % (re.escape(time_key.encode()) or TIME_KEYS))
    done = 0
    day_first = None
    numeric = False
    for lines, content in _gathered(source, records):
        numeric = numeric or numeric_date.search(content, 0, SEARCHED_FOR_DATES) is not None
        if numeric and day_first is None:
            day_first = is_day_first(map(decoded, numeric_date.findall(content)))
        yield Piece(
            first_line=done + 1,
            last_line=done + lines,
            is_json=True,
            day_first=day_first,
            in_doubt=numeric and day_first is None,
            content=content,
        )
        done += lines


def _row_pieces(source: Iterator[bytes], records: int, mapping: ColumnMap) -> Iterator[Piece]:
    """Where a row ends is known only by reading all before it, so rows are taken apart here."""
    last_line = 0
    day_first = None
    numeric = False

    def rows() -> Iterator[bytes]:
        nonlocal last_line, day_first, numeric
        for last_line, row in csv_rows.read(lines_in(source), mapping):
            if day_first is None and not isinstance(row, str):
                time = str(row.created_at).strip()
                if YEAR_LAST.match(time):
                    numeric = True
                    day_first = is_day_first([time])
            cells = row if isinstance(row, str) else tuple(row)
            yield orjson.dumps((last_line, cells), option=orjson.OPT_APPEND_NEWLINE)

    for _, content in _gathered(rows(), records):
        yield Piece(
            first_line=0,  # Each row carries its own number.
            last_line=last_line,
            is_json=False,
            day_first=day_first,
            in_doubt=numeric and day_first is None,
            content=content,
        )
