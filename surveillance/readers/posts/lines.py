"""A stream of bytes as whole lines, none of them held if it is too long."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import IO

from surveillance.readers.posts.unpacking import chunks_of

MAX_LINE = 16 * 1024**2
# Stands in for a line that was skipped. No text file holds it.
TOO_LONG = "\0too long\n"
# Python's csv module doubles the CR on Windows, unless it is told not to.
CRLF = re.compile(rb"\r\r?\n")
LINE_END = re.compile(rb"\r{0,2}\n|\r")


def _with_line_feeds(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A bare CR ends lines only if it ends the first. Otherwise it is in a text that was left unquoted."""
    bare_return = None
    for chunk in _never_within_a_line_end(chunks):
        if bare_return is None and (first := LINE_END.search(chunk)):
            bare_return = b"\n" if first[0] == b"\r" else b" "
        if bare_return and b"\r" in chunk:
            chunk = CRLF.sub(b"\n", chunk).replace(b"\r", bare_return)
        yield chunk


def _never_within_a_line_end(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        joined = held + chunk
        whole = joined.removesuffix(b"\r").removesuffix(b"\r")
        held = joined[len(whole) :]
        yield whole
    yield held


def blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Runs of whole lines, each ending in LF but the file's last. A line that a fault cuts short is lost."""
    line = bytearray()  # The one that has not ended yet.
    skipping = False
    for chunk in _with_line_feeds(chunks):
        first_end = chunk.find(b"\n")
        after_last_end = chunk.rfind(b"\n") + 1
        rest_of_line = first_end if after_last_end else len(chunk)
        if not skipping and len(line) + rest_of_line > MAX_LINE:
            line.clear()
            skipping = True
            yield TOO_LONG.encode()
        if after_last_end:
            start = first_end + 1 if skipping else 0
            yield (bytes(line) + chunk[start:after_last_end]).removeprefix(codecs.BOM_UTF8)
            line.clear()
            skipping = False
        if not skipping:
            line += chunk[after_last_end:]
    if line:
        yield bytes(line).removeprefix(codecs.BOM_UTF8)


def decoded(content: bytes) -> str:
    """Bytes that are not UTF-8 become surrogates, which mark their record as bad and spare the rest."""
    return content.decode(errors="surrogateescape")


def lines_in(source: Iterable[bytes]) -> Iterator[str]:
    return (decoded(line) for block in source for line in block.splitlines(keepends=True))


def text_lines(stream: IO[bytes]) -> Iterator[str]:
    return lines_in(blocks(chunks_of(stream)))


def fault(text: str) -> str:
    """Why a record's text cannot be used, or nothing."""
    if TOO_LONG[:-1] in text:
        return f"The line is over {MAX_LINE // 1024**2} MB."
    try:
        text.encode()
    except UnicodeEncodeError:
        return "The line is not UTF-8. Save the file as UTF-8."
    return ""
