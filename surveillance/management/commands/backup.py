import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from surveillance.actions.operations.backup import is_backup, write_backup
from surveillance.errors import Refusal
from surveillance.management.base import PIPE, SiteCommand


class Command(SiteCommand):
    help = "Writes the whole site to one file, while it runs. The file holds posts and password hashes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="or - for standard output")

    def handle(self, *, file: Path, **_: Any) -> None:
        rows = write_backup(sys.stdout.buffer, self.progress) if file == PIPE else self.write(file)
        self.say(f"{rows:,} rows are backed up.")

    def write(self, path: Path) -> int:
        """An earlier backup there is replaced only once the new one is whole."""
        if path.exists() and not _may_be_replaced(path):
            raise Refusal(f"{path} exists, and is not a backup.")
        if not path.parent.is_dir():
            raise Refusal(f"There is no folder {path.parent}.")
        with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with draft.open("wb") as file:
                rows = write_backup(file, self.progress)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        return rows


def _may_be_replaced(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as earlier:
        return path.stat().st_size == 0 or is_backup(earlier)
