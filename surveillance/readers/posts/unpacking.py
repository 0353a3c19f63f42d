"""Folders and compressed files, as streams of the files inside them. Nothing here seeks."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

from stream_unzip import PasswordError, UnzipError, stream_unzip

from surveillance.errors import Refusal, printable
from surveillance.readers.sheets import ZIP
from surveillance.zstandard import zstd

CHUNK = 256 * 1024
MAX_NESTING = 3
# Posts shrink about tenfold. Past FREE_BYTES, a far higher ratio is no archive of posts.
FREE_BYTES = 1024**3
MAX_RATIO = 200
# Dumps that were packed with `zstd --long=31` need the widest window.
ZSTD_OPTIONS = {zstd.DecompressionParameter.window_log_max: 31}
OPENERS: dict[tuple[bytes, ...], Callable[[IO[bytes]], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\0",): lzma.open,
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): partial(zstd.open, options=ZSTD_OPTIONS),
}
DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    tarfile.TarError,
    UnzipError,
)
TAR_MARK_AT = 257
WORKBOOK_PARTS = ("[Content_Types].xml", "mimetype", "xl/", "docProps/", "_rels/")

Chunks = Iterator[bytes]
File = tuple[str, Chunks]


class Broken(Refusal):
    """The rest of an archive cannot be read. What came before is good."""


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size] = rest[:size]
        self._rest = rest[size:]
        return size


def chunks_of(stream: Any) -> Chunks:
    # read() would lose what it had gathered when it meets a cut.
    return iter(partial(stream.read1, CHUNK), b"")


def files_at(path: Path) -> Iterator[File]:
    """The file itself, or those in a folder and below it, in order of name."""
    if not path.is_dir():
        for file in _halves(path) or [path]:
            yield printable(file.name), _read(file)
        return
    for file in sorted(path.rglob("*"), key=_with_its_twin):
        if file.is_file() and not _is_hidden(name := file.relative_to(path).as_posix()):
            yield printable(name), _read(file)


def _with_its_twin(file: Path) -> tuple[Path, Path]:
    """Sorts academictwitteR's two halves of a reply together, so that neither has long to wait on disk."""
    return file.with_name(file.name.replace("users_", "data_")), file


def _halves(path: Path) -> list[Path]:
    """Both of academictwitteR's files, if this is one, as neither is whole without the other."""
    half = re.fullmatch(r"(?:data|users)(_\d+\.json)", path.name)
    both = [path.with_name(kind + half[1]) for kind in ("data", "users")] if half else []
    return both if all(file.is_file() for file in both) else []


def _read(path: Path) -> Chunks:
    with path.open("rb") as stream:
        yield from chunks_of(stream)


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)


def unpack_all(files: Iterable[File]) -> Iterator[File]:
    """Each file must be read before the next is asked for. Reading it may raise a Refusal."""
    for name, chunks in files:
        yield from _unpack_within_limit(name, chunks)


def _unpack_within_limit(name: str, chunks: Chunks) -> Iterator[File]:
    packed = unpacked = 0

    def is_too_large() -> bool:
        return unpacked > FREE_BYTES + MAX_RATIO * packed

    def count_packed() -> Chunks:
        nonlocal packed
        for chunk in chunks:
            packed += len(chunk)
            yield chunk

    def limited(inner: Chunks) -> Chunks:
        nonlocal unpacked
        for chunk in inner:
            unpacked += len(chunk)
            if is_too_large():
                raise Broken(f"It unpacks to over {MAX_RATIO} times its size, which is the limit.")
            yield chunk

    for file in _contained(name, count_packed(), limited, depth=0):
        yield file
        if is_too_large():
            return


def _contained(name: str, chunks: Chunks, limited: Callable[[Chunks], Chunks], depth: int) -> Iterator[File]:
    """A member that cannot be opened comes out as a file that cannot be read, and spares its neighbours."""
    try:
        yield from _guarded(_unpack(name, chunks, limited, depth))
    except Refusal as refusal:
        yield name, failing(refusal)


def failing(refusal: Refusal) -> Chunks:
    yield b""
    raise refusal


def _guarded(items: Iterator[Any]) -> Iterator[Any]:
    try:
        yield from items
    except PasswordError:
        raise Broken("It is protected by a password.") from None
    except (*DAMAGE, OSError) as error:
        if getattr(error, "errno", None):  # The disk has failed, not the archive. bz2 raises a bare OSError.
            raise
        raise Broken("It is cut off or damaged.") from None


def _unpack(name: str, chunks: Chunks, limited: Callable[[Chunks], Chunks], depth: int) -> Iterator[File]:
    head = b""
    while len(head) < tarfile.BLOCKSIZE and (chunk := next(chunks, None)) is not None:
        head += chunk
    chunks = chain([head], chunks)
    members: Iterator[File]
    if opener := next((opener for magic, opener in OPENERS.items() if head.startswith(magic)), None):
        members = iter([(name, chunks_of(opener(io.BufferedReader(_Stream(chunks)))))])
    elif head.startswith(ZIP):
        members = _zip_members(name, chunks)
    elif head.startswith(b"ustar", TAR_MARK_AT) and b"\0" in head[:TAR_MARK_AT]:
        members = _tar_members(name, chunks)
    else:
        yield name, chunks
        return
    if depth == MAX_NESTING:
        raise Broken(f"It has archives nested over {MAX_NESTING} deep. Unpack it first.")
    for member, content in members:
        yield from _contained(member, limited(_guarded(content)), limited, depth + 1)


def _zip_members(name: str, chunks: Chunks) -> Iterator[File]:
    for path, _, content in stream_unzip(chunks):
        member = path.decode(errors="replace")
        if member.startswith(WORKBOOK_PARTS):
            raise Refusal("It is a workbook or a document. Save the posts as CSV in UTF-8.")
        if not (member.endswith("/") or _is_hidden(member)):
            # Not the generator itself, which a reader that gives up would close.
            yield f"{name}/{member}", chain(content)
        for _ in content:
            pass


def _tar_members(name: str, chunks: Chunks) -> Iterator[File]:
    with tarfile.open(fileobj=io.BufferedReader(_Stream(chunks)), mode="r|", errors="replace") as archive:
        for member in archive:
            if member.isfile() and not _is_hidden(member.name):
                yield f"{name}/{member.name}", chunks_of(archive.extractfile(member))
