from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from surveillance.actions.signals import import_signals
from surveillance.management.base import SiteCommand, read_limited
from surveillance.models import Region


class Command(SiteCommand):
    help = (
        "Stores a count table: date, a column per term, and optionally total. Daily, or weekly by first day."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--region", required=True, metavar="CODE")
        parser.add_argument("--source", required=True, metavar="NAME")

    def handle(self, *, file: Path, region: str, source: str, **_: Any) -> None:
        run = import_signals(
            name=file.name,
            content=read_limited(file),
            region=Region.objects.named(region),
            source_name=source,
        )
        self.say(f"{file.name}: {run.tally} rows.")
