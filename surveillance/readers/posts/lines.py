"""A stream of bytes as whole lines, none of them held if it is too long."""

import codecs
from collections.abc import Iterable, Iterator
from typing import IO

from surveillance.readers.posts.unpacking import chunks_of

MAX_LINE = 16 * 1024**2
# Stands in for a line that was skipped. No text file holds it.
TOO_LONG = "\0too long\n"


def blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Runs of whole lines, each ending in LF but the file's last. A line that a fault cuts short is lost."""
    line, skipping, after_cr = bytearray(), False, False
    for chunk in filter(None, chunks):
        after_cr, chunk = chunk.endswith(b"\r"), chunk.removeprefix(b"\n") if after_cr else chunk
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        first, last = chunk.find(b"\n"), chunk.rfind(b"\n")
        if not skipping and len(line) + (len(chunk) if first < 0 else first) > MAX_LINE:
            line, skipping = bytearray(), True
            yield TOO_LONG.encode()
        if first >= 0:
            yield (chunk[first + 1 : last + 1] if skipping else bytes(line) + chunk[: last + 1]).removeprefix(
                codecs.BOM_UTF8
            )
            line, skipping = bytearray(), False
        if not skipping:
            line += chunk[last + 1 :]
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
