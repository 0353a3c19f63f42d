import logging
from argparse import ArgumentParser
from typing import Any, NamedTuple

from surveillance.actions.operations.parallel import in_parallel
from surveillance.actions.posts.recount import recount
from surveillance.actions.refresh.freshness import most_awaited_first, refresh_those_up_to_date
from surveillance.actions.refresh.refreshing import refresh_region
from surveillance.errors import Refusal, describe
from surveillance.management.base import SiteCommand, add_processes_option
from surveillance.models import Location, Region, Summary
from surveillance.queries.evidence import regions_to_refresh

# Roughly. It decides whether starting more processes pays.
SECONDS_A_REGION = 0.8


class Outcome(NamedTuple):
    counts: str = ""
    error: str = ""


def _attempt(region: Region) -> Outcome:
    try:
        return Outcome(counts=refresh_region(region).counts_text)
    except Exception as error:  # One region's fault must not hold up the others.
        logging.getLogger(__name__).exception("The refresh of %s failed.", region.code)
        return Outcome(error=describe(error))


class Command(SiteCommand):
    help = "Runs the nightly job now: selects markers, fits, estimates, and backfills what is missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", action="append", dest="codes", metavar="CODE")
        add_processes_option(parser)

    def handle(self, *, codes: list[str] | None, processes: int, **_: Any) -> None:
        regions = [Region.objects.named(code) for code in codes] if codes else list(regions_to_refresh())
        if not regions:
            self.say("No region has data yet.")
        recount(Location.objects.pooled_by(regions), processes, self.recounting)

        up_to_date = refresh_those_up_to_date(regions)
        for region, run in up_to_date.items():
            self._report(region, run.counts_text, asked_for=bool(codes))

        stale = most_awaited_first(region for region in regions if region not in up_to_date)
        self.progress(f"Refreshed 0 of {len(stale)} regions. A first backfill can take minutes")
        outcomes = in_parallel(_attempt, stale, processes, weight=lambda _: SECONDS_A_REGION)
        failed = []
        for number, (region, outcome) in enumerate(zip(stale, outcomes, strict=True), 1):
            self.progress(f"Refreshed {number} of {len(stale)} regions")
            if outcome.error:
                self.say(f"{region.code}: {outcome.error}")
                failed.append(region.code)
            else:
                self._report(region, outcome.counts, asked_for=bool(codes))
        if failed:
            raise Refusal(f"The refresh failed for {', '.join(failed)}. Their earlier results stay in place.")

    def _report(self, region: Region, counts: str, *, asked_for: bool) -> None:
        lacks = list(Summary.objects.filter(series__region=region).values_list("lacks", flat=True))
        if "" in lacks:
            self.say(f"{region.code}: {counts}.")
        elif lacks:
            self.say(f"{region.code}: no estimate. {min(lacks)}")
        elif asked_for:
            self.say(f"{region.code}: no estimate. It has no data that is modelled.")
