from argparse import ArgumentParser
from datetime import date
from typing import Any

from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand
from surveillance.models import Region
from surveillance.queries.counts import load_counts, sources_of


class Command(SiteCommand):
    help = "Writes a region's daily counts as CSV: date, total, then the posts that hold each marker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", required=True, metavar="CODE")
        parser.add_argument("--source", metavar="NAME", help="needed when the region has several")

    def handle(self, *, region: str, source: str | None, **_: Any) -> None:
        self.progress("Reading the counts")
        area = Region.objects.named(region)
        sources = sources_of([area])
        chosen = list(sources if source is None else sources.filter(name__iexact=source))
        if len(chosen) > 1 or (source is not None and not chosen):
            names = ", ".join(option.name for option in sources) or "none"
            raise Refusal(f"Choose one of the sources of {area} with --source. It has: {names}.")
        if not chosen:
            self.write_csv(["date", "total"], [])
            return
        signal = load_counts([area], chosen[0])
        days = [date.fromordinal(day) for day in signal.days]
        if signal.weekly:
            days = [area.week_system.start_of(day) for day in days]
        totals = [None] * len(days) if signal.totals is None else signal.totals.tolist()
        # The stems of "dates" and "totally" must not take the names of the first two columns.
        terms = [f"{term} (marker)" if term in ("date", "total") else term for term in signal.terms]
        rows = (
            [day, total, *counts.tolist()]
            for day, total, counts in zip(days, totals, signal.counts, strict=True)
        )
        self.write_csv(["date", "total", *terms], rows)
