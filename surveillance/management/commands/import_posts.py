from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from surveillance.actions.posts import import_posts
from surveillance.management.base import SiteCommand, naming, open_input
from surveillance.models import Region, Run
from surveillance.readers.posts import Batch

# More would bury the summary.
BAD_LINES_SHOWN = 100


class Command(SiteCommand):
    help = "Stores and counts posts, from JSON Lines or CSV with id, created_at, text and any location."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="or - for standard input")
        parser.add_argument("--source", default="", metavar="NAME")
        parser.add_argument("--region", metavar="CODE", help="the region of posts that have no location")
        parser.add_argument("--filtered", action="store_true", help="the posts were found by keyword")

    def handle(self, *, files: list[Path], source: str, region: str | None, filtered: bool, **_: Any) -> None:
        default_region = None if region is None else Region.objects.named(region)
        for path in files:
            with open_input(path) as stream, naming(path):
                run = import_posts(
                    name=path.name,
                    stream=stream,
                    source_name=source,
                    region=default_region,
                    filtered=filtered,
                    progress=self.show,
                )
            self.say(f"{path.name}: {run.tally}.")

    def show(self, run: Run, batch: Batch) -> None:
        shown = run.counts["bad"] - len(batch.bad)
        for line, cause in batch.bad[: max(BAD_LINES_SHOWN - shown, 0)]:
            self.say(f"{run.subject}, line {line}: {cause}")
        if self.stderr.isatty():
            self.stderr.write(f"{sum(run.counts.values()):,} read", style_func=str, ending="\r")
