"""Fetches official rates, and stores what is new in them as an upload in the plain form.

A service sends years of unchanged weeks each night. Keeping its files whole would add a gigabyte a year.
"""

import csv
import io
from collections import defaultdict
from datetime import date, timedelta

from django.conf import settings
from django.utils import timezone

from surveillance.actions.reports.parsing import site_context
from surveillance.actions.reports.uploads import import_fetched
from surveillance.errors import Refusal, describe
from surveillance.models import Feed, OfficialRate, Run, Series
from surveillance.models.runs import recorded
from surveillance.readers.mapping import UnknownLayout
from surveillance.readers.reports import read_report
from surveillance.readers.reports.checks import Checked, NoRates, Rate, checked_rates
from surveillance.readers.reports.entries import Options, SeriesKey
from surveillance.sources import failures
from surveillance.sources.downloads import Download, Request
from surveillance.sources.http import Unavailable

# A service is asked again for this long a past. All report weekly, so a reply with nothing in it is a fault.
OVERLAP = timedelta(days=28)
RATES_PER_UPLOAD = 100_000
MAX_PASSED_OVER = 20
REFUSALS_NAMED = 3
PLAIN_FORM = ("region", "indicator", "age", "week_start", "rate", "unit", "scheme", "published")


def fetch_feed(feed: Feed) -> Run:
    """A failure is kept on the feed, to be shown, and raised. What had arrived by then is stored."""
    started = timezone.now()
    with recorded(Run.Kind.FETCH, str(feed), counts={"new": 0, "revised": 0}) as run:
        fetch = Fetch(feed, run)
        feed.retry_at = None
        try:
            fetch.read_all()
            feed.fetched_at = started
            feed.error = ""
        except Exception as error:
            feed.error = describe(error)
            if isinstance(error, Unavailable):
                feed.retry_at = timezone.now() + timedelta(seconds=error.seconds)
            raise
        finally:
            if run.counts["new"] or (feed.news_at is None and feed.fetched_at):
                feed.news_at = started
            feed.passed_over = list(dict.fromkeys(fetch.passed_over))[-MAX_PASSED_OVER:]
            feed.save(update_fields=["fetched_at", "news_at", "error", "retry_at", "passed_over"])
    return run


def fetch_feeds(feeds: list[Feed]) -> None:
    """In turn, so that they keep within their service's rate limit. A failure stops only its own."""
    refusals = []
    for feed in feeds:
        try:
            fetch_feed(feed)
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]


def sample_feed(feed: Feed) -> str:
    """Reads the first of its files for the last weeks, and says what that holds. Nothing is stored."""
    request = request_for(feed)._replace(since=timezone.localdate() - OVERLAP)
    download = next(feed.traits.downloads(request))
    try:
        rates = _rates_in(download, request).rates
    except NoRates:
        raise Refusal(f"The reply was empty for {download.name}.") from None
    return f"{download.name} has rates up to the week of {max(rate.week_start for rate in rates)}."


def _rates_in(download: Download, request: Request) -> Checked:
    if not download.content.strip():
        raise NoRates
    context = site_context(Options(published=download.published), download.name)
    try:
        readings = read_report(download.content, context)
    except Refusal as refusal:
        reply = failures.unreadable(failures.service_of(request.url), "weekly rates", download.content)
        # The advice on an unknown layout is for someone who has uploaded a file.
        raise Refusal(reply if isinstance(refusal, UnknownLayout) else f"{reply} {refusal}") from None
    return checked_rates(readings, context, unattended=True)


def request_for(feed: Feed) -> Request:
    service = feed.traits.service
    return Request(
        url=getattr(settings, f"{service}_URL"),
        token=getattr(settings, f"{service}_TOKEN", ""),
        since=(feed.fetched_at - OVERLAP).date() if feed.fetched_at else None,
        today=timezone.localdate(),
    )


class Fetch:
    def __init__(self, feed: Feed, run: Run) -> None:
        self.feed = feed
        self.run = run
        self.request = request_for(feed)
        self.brought = Brought(feed)
        self.news: list[Rate] = []
        self.passed_over: list[str] = []

    def read_all(self) -> None:
        """One file that cannot be used does not cost the others."""
        empty = []
        refused = []
        try:
            for download in self.feed.traits.downloads(self.request):
                try:
                    self._read(download)
                except NoRates:
                    empty.append(download.name)
                except Refusal as refusal:
                    refused.append(f"{download.name}: {refusal}")
        finally:
            self._store()
        if empty:
            refused.insert(0, f"The reply was empty for {', '.join(empty)}.")
        if refused:
            raise Refusal(" ".join(refused[:REFUSALS_NAMED]))

    def _read(self, download: Download) -> None:
        try:
            checked = _rates_in(download, self.request)
        except Refusal as refusal:
            if download.published is None:
                raise
            # An earlier edition will never be mended, so it must not fail every night.
            self.passed_over.append(f"{download.name}: {refusal}")
            return
        self.passed_over += [str(fault) for fault in checked.faults]
        self.news += self.brought.news_among(checked.rates, self.request.today)
        if len(self.news) >= RATES_PER_UPLOAD:
            self._store()

    def _store(self) -> None:
        while rates := self.news[:RATES_PER_UPLOAD]:
            del self.news[:RATES_PER_UPLOAD]
            name = f"{self.feed.name}-{timezone.localdate()}.csv"
            counts = import_fetched(name=name, content=_plain_form(rates), feed=self.feed).counts
            self.run.counts = {kind: count + counts[kind] for kind, count in self.run.counts.items()}


class Brought:
    """The editions that one feed has brought so far. What analysts upload has no bearing on what is news."""

    def __init__(self, feed: Feed) -> None:
        self._rows = OfficialRate.objects.filter(report__feed=feed.name)
        self._stored = Series.objects.by_key()
        self._editions: dict[SeriesKey, defaultdict[date, list[tuple[date, float]]]] = {}

    def news_among(self, rates: list[Rate], today: date) -> list[Rate]:
        news = []
        for rate in sorted(rates, key=lambda rate: rate.published or today):
            day = rate.published or today
            editions = self._of(rate.series)[rate.week_start]
            earlier = [value for published, value in editions if published <= day]
            if earlier and earlier[-1] == rate.rate:
                continue
            editions.insert(len(earlier), (day, rate.rate))
            # Today is the day on which a revision without a date became known.
            news.append(rate._replace(published=day) if earlier else rate)
        return news

    def _of(self, key: SeriesKey) -> defaultdict[date, list[tuple[date, float]]]:
        if key not in self._editions:
            weeks = self._editions[key] = defaultdict(list)
            if series := self._stored.get(key):
                rows = self._rows.filter(series=series).by_precedence()
                for week, published, value in rows.values_list("week_start", "published", "rate"):
                    weeks[week].append((published, value))
        return self._editions[key]


def _plain_form(rates: list[Rate]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(PLAIN_FORM)
    writer.writerows((*r.series, r.week_start, r.rate, r.unit, r.scheme, r.published) for r in rates)
    return text.getvalue().encode()
