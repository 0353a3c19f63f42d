import logging
import signal
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from surveillance import tasks
from surveillance.actions.collecting import collect, named_collectors
from surveillance.actions.posts.erasing import expire_collected_text
from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand
from surveillance.models import Collector

POLL_SECONDS = 10


class Command(SiteCommand):
    help = "Brings the live sources up to date: all that are switched on, those of a service, or one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", metavar="SOURCE", help="such as bluesky, or bluesky-fr")
        parser.add_argument("--follow", action="store_true", help="keep them up to date until interrupted")

    def handle(self, *, name: str | None, follow: bool, **_: Any) -> None:
        collectors = named_collectors(name)
        if follow:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                self.follow(name)
            return
        if not collectors:
            raise Refusal(
                "No live source is switched on. Add one in the admin, or run `fludetector quickstart`."
            )
        failed = [collector.source.name for collector in collectors if not self.catch_up(collector)]
        expire_collected_text()
        if failed:
            raise Refusal(
                f"Not up to date: {', '.join(failed)}. What was read is kept, and the next run goes on."
            )

    def follow(self, name: str | None) -> None:
        while True:
            try:
                for collector in named_collectors(name):
                    if collector.next_at <= timezone.now():
                        with suppress(Refusal):  # It is kept on the collector, and analysts are told.
                            tasks.collect(collector.pk)
            except Exception:
                logging.getLogger(__name__).exception("Collecting failed, and will be tried again.")
            connection.close()
            (settings.HOME / "collector-alive").touch()  # For a health check.
            time.sleep(POLL_SECONDS)

    def catch_up(self, collector: Collector) -> bool:
        self.progress(f"Collecting {collector.source}")
        try:
            run = collect(collector)
        except Refusal as refusal:
            self.say(f"{collector.source}: {collector.problem or refusal}")
            return False
        if run:
            lines = [*run.notes, f"{run.counts_text or 'nothing new'} today."]
        else:
            lines = ["another process is collecting it."]
        for line in lines:
            self.say(f"{collector.source}: {line}")
        return True
