from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.db import transaction

from surveillance.actions.reports.uploads import import_file
from surveillance.ages import age_named
from surveillance.indicators import CONVERSIONS, INDICATORS
from surveillance.management.base import SiteCommand, iso_date, naming, read_limited
from surveillance.management.mapping_options import add_mapping_options, mapping_from
from surveillance.models import Region
from surveillance.readers.reports.entries import Options
from surveillance.readers.reports.typed import COLUMNS


class Command(SiteCommand):
    help = "Stores the official rates in report files. Options supply only what a file lacks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--region", default="", metavar="CODE")
        parser.add_argument("--unit", type=str.lower, choices=CONVERSIONS)
        parser.add_argument("--indicator", type=str.lower, choices=INDICATORS, help="(default: ili)")
        parser.add_argument("--age", metavar="BAND", help="such as 0-4 or 65+ (default: all)")
        parser.add_argument("--season", type=int, metavar="YEAR", help="the year in which the season starts")
        parser.add_argument("--published", type=iso_date, metavar="DATE")
        add_mapping_options(parser, COLUMNS)
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and store nothing")

    def handle(self, *, files: list[Path], dry_run: bool, **given: Any) -> None:
        self.progress("Reading the reports")
        region = Region.objects.catalogue().find(given["region"]).code if given["region"] else ""
        options = Options(
            region=region,
            unit=given["unit"],
            season=given["season"],
            published=given["published"],
            indicator=given["indicator"] or "",
            age=age_named(given["age"]) if given["age"] else "",
            mapping=mapping_from(given["column"], given["where"]),
        )
        messages = []
        # One file has its own transaction, and is read before that keeps other writers waiting.
        with transaction.atomic() if dry_run or len(files) > 1 else nullcontext():
            for path in files:
                with naming(path, "Nothing was stored."):
                    preview = import_file(name=path.name, content=read_limited(path), options=options)
                messages += [f"{path.name}: {line}" for line in (*preview.warnings, preview)]
            if dry_run:
                transaction.set_rollback(True)
                messages.append("This was a dry run. Nothing was stored.")
        self.say("\n".join(messages))
