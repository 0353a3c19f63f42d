from argparse import ArgumentParser
from datetime import date
from typing import Any

from surveillance.exports import rate_rows
from surveillance.management.base import SiteCommand, iso_date
from surveillance.models import Region


class Command(SiteCommand):
    help = "Writes the official rates as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", metavar="CODE")
        parser.add_argument("--as-of", type=iso_date, metavar="DATE", help="only what was published by then")

    def handle(self, *, region: str | None, as_of: date | None, **_: Any) -> None:
        rows = rate_rows(None if region is None else Region.objects.named(region), as_of)
        self.write_csv(["region", "week_start", "week_end", "rate", "unit"], rows)
