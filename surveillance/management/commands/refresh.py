import traceback
from argparse import ArgumentParser
from typing import Any

from surveillance.actions.refresh import refresh_region
from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand
from surveillance.models import Region, Summary
from surveillance.models.evidence import regions_to_refresh


class Command(SiteCommand):
    help = "Runs the nightly job now: selects markers, fits, estimates, and backfills what is missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", action="append", dest="codes", metavar="CODE")

    def handle(self, *, codes: list[str] | None, **_: Any) -> None:
        regions = [Region.objects.named(code) for code in codes] if codes else list(regions_to_refresh())
        if not regions:
            self.say("No region has data yet.")
        failed = []
        for region in regions:
            try:
                run = refresh_region(region)
            except Exception:  # One region's fault must not hold up the others.
                self.say(traceback.format_exc())
                failed.append(region.code)
                continue
            summary = Summary.objects.filter(region=region).first()
            if summary or codes:
                lacks = summary.lacks if summary else "It has no data."
                self.say(f"{region.code}: no estimate. {lacks}" if lacks else f"{region.code}: {run.tally}.")
        if failed:
            raise Refusal(f"The refresh failed for {', '.join(failed)}. Their earlier results stay in place.")
