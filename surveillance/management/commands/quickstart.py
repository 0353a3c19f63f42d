import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command

from surveillance import tasks
from surveillance.actions.collecting import add_collector, collect
from surveillance.actions.reports.feeds import fetch_feed
from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand
from surveillance.models import Collector, Feed, OfficialRate, Region, Run, Site
from surveillance.sources.feeds import FEEDS


class Area(NamedTuple):
    first_region: str  # It is fitted at once. The others follow while the site runs.
    page: str
    reads_wikipedia: bool  # Page views are by language, so they speak for the country with most readers.
    advice: str


AREAS = {
    "us": Area("us", "/regions/us/", reads_wikipedia=True, advice="the states and regions are filled in"),
    "europe": Area("de", "/", reads_wikipedia=False, advice="the other countries are filled in"),
    "england": Area(
        "england",
        "/regions/england/",
        reads_wikipedia=False,
        advice="England leads with hospital admissions until you upload a UKHSA workbook for its GP rate",
    ),
}


class Command(SiteCommand):
    help = "Sets up a real site with its history, from public feeds. It needs no key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "area", nargs="?", type=str.lower, choices=AREAS, default="us", help="(default: us)"
        )
        parser.add_argument(
            "--contact",
            default="",
            metavar="ADDRESS",
            help="your e-mail or web address, which Wikimedia expects unless FLUDETECTOR_URL is set",
        )

    def handle(self, *, area: str, contact: str, **_: Any) -> None:
        call_command("migrate", verbosity=0)
        if Site.is_simulated():
            raise Refusal("This site holds simulated data. Use another FLUDETECTOR_HOME.")
        chosen = AREAS[area]
        region = Region.objects.named(chosen.first_region)
        collector = self.wikipedia(region, contact) if chosen.reads_wikipedia else None
        names = [name for name, feed in FEEDS.items() if feed.area == area]
        Feed.objects.filter(name__in=names).update(enabled=True)
        leading, *others = (Feed.objects.get(name=name) for name in names)
        self.step(str(leading), lambda: self.rates(leading, needed=True))
        if collector:
            self.step("Wikipedia’s page views", lambda: self.page_views(collector))
        for feed in others:
            self.step(str(feed), partial(self.rates, feed, needed=False))
        self.progress("")
        self.say("Fitting, and estimating each day of that history. This takes a few minutes...")
        call_command("refresh", "--region", region.code, stderr=self.stderr)
        tasks.catch_up.later()
        self.say(
            f"Done. Run `fludetector serve`, and open {chosen.page}. While it runs, all is kept fresh, and "
            f"{chosen.advice}. `fludetector createsuperuser` makes an admin account."
        )

    def wikipedia(self, region: Region, contact: str) -> Collector:
        fields = {"service": "wikipedia", "region": region}
        collector = Collector.objects.filter(**fields).first() or Collector(**fields)
        collector.enabled = True
        collector.contact = contact or collector.contact
        try:
            collector.clean_fields(exclude=["source"])
        except ValidationError as error:
            raise Refusal(f"--contact: {error.messages[0]}") from None
        if collector.pk:
            collector.save(update_fields=["enabled", "contact"])
        else:
            add_collector(collector)
        if not (collector.contact or settings.SITE_URL):
            self.say(
                "Wikimedia expects a contact from those who use its API, and is twenty times slower without "
                "one. Give --contact with your e-mail address, or set FLUDETECTOR_URL."
            )
        return collector

    def rates(self, feed: Feed, *, needed: bool) -> Run:
        """The site can start on part of a feed that is `needed`, and without any other."""
        try:
            run = fetch_feed(feed)
        except Refusal as refusal:
            if needed and not OfficialRate.objects.filter(report__feed=feed.name).exists():
                raise
            self.say(f"{refusal} The site can start, and the rest can wait for the nightly fetch.")
            run = Run.objects.filter(kind=Run.Kind.FETCH)[0]
        for fault in feed.passed_over:
            self.say(f"Left out: {fault}")
        return run

    def page_views(self, collector: Collector) -> Run:
        """A running site may be fetching them already, and the fit must not start without them."""
        while (run := collect(collector)) is None:
            time.sleep(2)
        return run

    def step(self, what: str, fetch: Callable[[], Run]) -> None:
        self.say(f"Fetching {what}...")
        self.progress(
            "Waiting. Requests keep to the service’s rate limit, and one that fails is tried five times"
        )
        try:
            run = fetch()
        except Refusal as refusal:
            raise Refusal(
                f"{refusal} Run quickstart again when that has passed. What was fetched is kept."
            ) from None
        self.say(f"{what}: {run.counts_text or 'up to date'}.")
