import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from surveillance.actions.posts.archives import keep_archive
from surveillance.actions.posts.importing import begin_import, import_posts
from surveillance.actions.posts.interruptions import attending
from surveillance.actions.posts.previews import settle_layout
from surveillance.actions.posts.recount import recount
from surveillance.errors import Refusal, printable
from surveillance.management.base import PIPE, SiteCommand, add_processes_option
from surveillance.management.mapping_options import add_mapping_options, mapping_from
from surveillance.models import Region, Run
from surveillance.queries.imports import imports_holding, posts_by_region
from surveillance.readers.posts.mapped import COLUMNS
from surveillance.readers.posts.unpacking import chunks_of, files_at

REGIONS_NAMED = 8


class Command(SiteCommand):
    help = "Stores and counts posts, from archives of Twitter, Bluesky or Mastodon, or from plain files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="FILE", help="or a folder, or - for standard input"
        )
        parser.add_argument("--source", default="", metavar="NAME")
        parser.add_argument("--region", metavar="CODE", help="the region of posts that have no location")
        parser.add_argument("--filtered", action="store_true", help="the posts were found by keyword")
        parser.add_argument("--background", action="store_true", help="leave the work to the Celery workers")
        add_mapping_options(parser, COLUMNS)
        add_processes_option(parser)

    def handle(
        self, *, paths: list[Path], region: str | None, background: bool, processes: int, **options: Any
    ) -> None:
        area = None if region is None else Region.objects.named(region)
        mapping = mapping_from(options["column"], options["where"])
        mapping.check_names(COLUMNS)
        for path in paths:
            if path != PIPE:
                path.stat()  # A misspelt name is refused before the hours that the others may take.
        errors = []
        for path in paths:
            name = "standard input" if path == PIPE else printable(path.resolve().name)
            files = [(name, chunks_of(sys.stdin.buffer))] if path == PIPE else files_at(path)
            run = begin_import(name, source_name=options["source"], region=area, filtered=options["filtered"])
            self.progress(f"Reading {name}")
            with attending(run):
                # A pipe can be read only once, so its header is not remembered.
                is_rereadable = path != PIPE and (path.is_file() or path.is_dir())
                if settle_layout(run, files_at(path) if is_rereadable else [], mapping):
                    self.say(f"{name}: read as an earlier file with this header was: {run.mapping}.")
                if background:
                    from surveillance import tasks  # Only here, as it loads the models' libraries.

                    keep_archive(run, files)
                    tasks.cut_archive.later(run.pk)
                    self.say(f"{name}: handed to the workers. The admin shows its progress.")
                    continue
                run = import_posts(run, files, processes, self.show)
            self.summarise(name, run)
            if run.error:
                errors.append(run.error)
        if not background:  # For the markers that were found in them.
            recount(None, processes, self.recounting)
        if errors:
            raise Refusal("\n".join(errors))

    def summarise(self, name: str, run: Run) -> None:
        self.progress("")
        for note in run.notes:
            if not run.error.startswith(note):
                self.say(note)
        self.say(f"{name}: {run.counts_text}.")
        if regions := posts_by_region(run):
            named = ", ".join(f"{region.code} ({posts:,})" for region, posts in regions[:REGIONS_NAMED])
            more = f" and {len(regions) - REGIONS_NAMED} more" if len(regions) > REGIONS_NAMED else ""
            self.say(f"They are in {named}{more}.")
        for other in imports_holding(run) if run.region else ():
            if other.region != run.region:
                self.say(
                    f"Duplicates stay in the region that they were first given, by {other.subject}. "
                    f"To move them, run undo_import {other.pk} and import the file again."
                )

    def show(self, run: Run) -> None:
        self.progress(f"{run.subject}: {sum(run.counts.values()):,} records read")
