"""A stream of bytes as numbered lines of text, none of them held whole if it is too long."""

import io
from collections.abc import Iterator
from typing import IO

MAX_LINE = 16 * 1024**2
# Stands in for a line that was skipped. No text file holds it.
TOO_LONG = "\0too long\n"


def text_lines(stream: IO[bytes]) -> Iterator[str]:
    """Bytes that are not UTF-8 become surrogates, which mark their record as bad and spare the rest."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    while line := text.readline(MAX_LINE):
        if len(line) == MAX_LINE and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE // 16)
            line = TOO_LONG
        yield line


def fault(text: str) -> str:
    """Why a record's text cannot be used, or nothing."""
    if TOO_LONG[:-1] in text:
        return f"The line is over {MAX_LINE // 1024**2} MB."
    try:
        text.encode()
    except UnicodeEncodeError:
        return "The line is not UTF-8. Save the file as UTF-8."
    return ""
