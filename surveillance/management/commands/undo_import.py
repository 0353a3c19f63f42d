from argparse import ArgumentParser
from typing import Any

from surveillance.actions.posts.recount import recount
from surveillance.actions.posts.removal import begin_undo, carry_out_removal, imports_relying_on
from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand, positive
from surveillance.models import Run
from surveillance.queries.imports import imports_holding


class Command(SiteCommand):
    help = "Removes an import of posts, with its counts. Without a number, it lists the imports."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", nargs="?", type=positive)

    def handle(self, *, number: int | None, **_: Any) -> None:
        imports = (
            Run.objects.filter(kind=Run.Kind.POSTS).exclude(status="").select_related("source", "region")
        )
        if number is None:
            self.write_csv(["number", "file", "source", "region", "status", "records"], map(_listed, imports))
            return
        if not (run := imports.filter(pk=number).first()):
            raise Refusal(f"There is no import {number}.")
        others = list(imports_relying_on(run))
        if run.status != Run.Status.UNDOING:  # Otherwise this was interrupted, and goes on.
            begin_undo(run)
        self.progress(f"Removing the posts of {run.subject}")
        carry_out_removal(run.pk)
        recount(progress=self.recounting)
        self.say(f"The import of {run.subject} is undone.")
        for holder in imports_holding(Run.objects.get(pk=number)):
            self.say(f"Posts that it skipped as duplicates stay, with import {holder.pk} ({holder.subject}).")
        for other in others:
            self.say(f"Import {other.subject} again, as it may have shared posts with that.")


def _listed(run: Run) -> list[object]:
    source = run.source.name if run.source else ""
    region = run.region.code if run.region else ""
    return [run.pk, run.subject, source, region, run.status, run.counts_text]
