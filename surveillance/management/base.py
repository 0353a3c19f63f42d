"""What all of this site's commands share."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, OutputWrapper
from django.db import DatabaseError, OperationalError

from surveillance.actions.operations.parallel import DEFAULT_PROCESSES
from surveillance.errors import Refusal, describe
from surveillance.exports import Rows, csv_text
from surveillance.indicators import DEFAULT_INDICATOR, INDICATORS, MODELLED
from surveillance.management.progress import ProgressLine
from surveillance.queries.schema import NOT_MIGRATED, is_migrated
from surveillance.readers.sheets import MAX_BYTES, check_size

# In place of a file, it means standard input or output.
PIPE = Path("-")


class SiteCommand(BaseCommand):
    """Data goes to standard output and messages to standard error. A refusal has no traceback."""

    requires_system_checks: list[str] = []  # They load every view, which slows each start.

    def execute(self, *args: Any, **options: Any) -> str | None:
        self._progress = ProgressLine(OutputWrapper(options.get("stderr") or sys.stderr))
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        except BrokenPipeError:
            return None  # The reader, such as `head`, has all that it wants.
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else error) from error
        except DatabaseError as error:
            raise CommandError(_database_problem(error)) from error
        finally:
            self._progress.end()

    def say(self, message: str) -> None:
        self._progress.clear()
        self.stderr.write(message, style_func=str)

    def progress(self, status: str) -> None:
        self._progress.status = status

    def recounting(self, done: int, total: int) -> None:
        self.progress(f"Recounting stored posts: {done:,} of {total:,}")

    def write_csv(self, header: Sequence[str], rows: Rows) -> None:
        text = csv_text(header, rows)
        self._progress.end()
        self.stdout.write(text, ending="")


def _database_problem(error: DatabaseError) -> str:
    try:
        migrated = is_migrated()
    except OperationalError:
        return f"The database cannot be opened: {error}"
    if not migrated:
        return NOT_MIGRATED
    return f"The database failed: {describe(error)}"


@contextmanager
def naming(path: Path, consequence: str = "") -> Iterator[None]:
    """Says which file a refusal is about."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal} {consequence}".strip()) from None


def open_input(path: Path) -> IO[bytes]:
    return sys.stdin.buffer if path == PIPE else path.open("rb")


def read_limited(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    check_size(len(content))
    return content


def add_processes_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--processes",
        type=positive,
        default=DEFAULT_PROCESSES,
        metavar="N",
        help=f"cores to use on a large job (default: {DEFAULT_PROCESSES})",
    )


def add_indicator_option(parser: argparse.ArgumentParser, *, modelled: bool = False) -> None:
    parser.add_argument(
        "--indicator",
        type=str.lower,
        choices=MODELLED if modelled else list(INDICATORS),
        default=DEFAULT_INDICATOR.code,
        help=f"(default: {DEFAULT_INDICATOR.code})",
    )


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2024-01-31") from None


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
