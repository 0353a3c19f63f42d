"""An archive that the workers import: kept in the database, cut into parts, and deleted as it is read."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from django.db import transaction
from django.db.models import F

from surveillance.actions.posts.importing import ending_on_failure, import_part, parts_of
from surveillance.errors import Refusal
from surveillance.models import Archive, ArchivePart, ArchivePiece, Run
from surveillance.readers.posts.parts import Part
from surveillance.readers.posts.unpacking import CHUNK, Chunks, File

MAX_ARCHIVE = 2 * 1024**3
PIECE_CHUNKS = 4 * 1024**2 // CHUNK


def check_archive_size(size: int) -> None:
    if size > MAX_ARCHIVE:
        raise Refusal(
            f"The workers take {MAX_ARCHIVE // 1024**3} GB at a time. Compress it, or use import_posts."
        )


def keep_archive(run: Run, files: Iterable[File]) -> None:
    """A piece at a time, so that other writers get their turn."""
    archive = Archive.objects.create(run=run)
    size = 0
    with ending_on_failure(run):
        for name, chunks in files:
            while content := b"".join(islice(chunks, PIECE_CHUNKS)):
                size += len(content)
                check_archive_size(size)
                ArchivePiece.objects.create(archive=archive, file=name, content=content)


def cut_archive(run_id: int) -> Iterator[int]:
    """The ids of the parts that are waiting. If it is interrupted, it can be run again."""
    archives = Archive.objects.filter(pk=run_id)
    yield from list(ArchivePart.objects.filter(archive=run_id).values_list("pk", flat=True))
    made = archives.values_list("parts_made", flat=True).first() or 0
    _, parts = parts_of(run_id, kept_files(run_id))
    for number, part in islice(enumerate(parts), made, None):
        content = zlib.compress(part.content, level=zlib.Z_BEST_SPEED)
        with transaction.atomic():
            if not archives.filter(parts_made=number).update(parts_made=F("parts_made") + 1):
                return  # It was undone, or another worker is at it.
            stored = ArchivePart.objects.create(archive_id=run_id, heading=part[:-1], content=content)
        yield stored.pk
    ArchivePiece.objects.filter(archive=run_id).delete()


def kept_files(run_id: int) -> Iterator[File]:
    pieces = ArchivePiece.objects.filter(archive=run_id).order_by("pk").values_list("file", "pk")
    for name, rows in groupby(list(pieces), lambda row: row[0]):
        yield name, _contents([pk for _, pk in rows])


def _contents(pieces: list[int]) -> Chunks:
    for pk in pieces:
        for content in ArchivePiece.objects.filter(pk=pk).values_list("content", flat=True):
            yield from (bytes(content[start : start + CHUNK]) for start in range(0, len(content), CHUNK))


def import_waiting_part(part_id: int) -> None:
    waiting = ArchivePart.objects.filter(pk=part_id)
    if stored := waiting.first():
        part = Part._make([*stored.heading, zlib.decompress(stored.content)])
        import_part(stored.archive_id, part, claim=lambda: waiting.delete()[0] > 0)


def is_read(run_id: int) -> bool:
    return Archive.objects.filter(pk=run_id, pieces=None, parts=None).exists()
