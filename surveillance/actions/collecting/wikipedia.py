"""Page views of a language's flu articles, stored as a count table with all views as its total.

Wikimedia counts views by title, so an article that is renamed would seem to lose its readers. Each title's
views are therefore kept, and an article's whole series is added up from them again at every run.
"""

from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

import numpy as np
from django.conf import settings
from django.utils import timezone
from django.utils.encoding import iri_to_uri

from surveillance.actions.collecting.cursor import advancing
from surveillance.actions.reports.signal_rows import RowChanges
from surveillance.errors import Refusal
from surveillance.models import Collector, Gap, Run, TitleViews
from surveillance.models.page_views import ALL_PAGES
from surveillance.readers.signals import CountTable
from surveillance.sources import article_views, http
from surveillance.sources.wikipedia import FIRST_DAY, Client

DAY = timedelta(1)
# These last days are asked for again, as Wikimedia loads some late.
OVERLAP = timedelta(7)
# It also reclassifies months of past views as bots', so each title's whole history is read this often.
REREAD_AFTER = timedelta(30)
LOOKUP_SECONDS = 30

# By listed article, its title today and then its redirects.
Titles = dict[str, list[str]]


def collect(collector: Collector, run: Run) -> None:
    """The cursor has the articles' titles, and the last day that is stored."""
    views = _Views(collector)
    titles: Titles = collector.cursor.get("titles", {})
    same_articles = titles.keys() == set(collector.titles())
    stored_up_to = date.fromisoformat(collector.cursor["day"]) if same_articles else FIRST_DAY - DAY
    if stored_up_to < views.yesterday:
        views.read(ALL_PAGES, views.yesterday)
    newest = views.last_day([ALL_PAGES])
    if newest is None:
        raise Refusal(f"Wikimedia has no page views for the language {collector.region.language!r}.")
    if stored_up_to < newest:
        titles, run.notes = _look_up(collector, views.client)
        counted = (title for each in titles.values() for title in views.counted(each, newest))
        for title in dict.fromkeys(counted):
            views.read(title, newest)
    elif not views.unread(titles):
        return
    # A minute's worth at each run, so that a new source need not wait for hundreds of redirects.
    for title in views.unread(titles)[: views.client.per_minute]:
        views.read(title, newest)
    _store(collector, run, views, titles)


def sample(collector: Collector) -> str:
    client = _client(collector)
    article = collector.titles()[0]
    title, *redirects = client.titles_of([article])[article]
    today = timezone.now().date()
    views = client.views(title, today - OVERLAP, today - DAY)
    if not views:
        raise Refusal(f"Wikimedia has no views of {title!r} in the last week.")
    return f"{title!r} has {len(redirects)} redirects, and had {views[max(views)]:,} views on {max(views)}."


def _client(collector: Collector) -> Client:
    return Client(
        views_url=settings.WIKIMEDIA_URL,
        wiki_url=settings.WIKIPEDIA_URL,
        language=collector.region.language,
        contacts=[contact for contact in (iri_to_uri(settings.SITE_URL), collector.contact) if contact],
    )


class _Views:
    """A collector's titles. Each is saved as it is read, so that an interruption loses nothing."""

    def __init__(self, collector: Collector) -> None:
        self.collector = collector
        self.client = _client(collector)
        self.yesterday = timezone.now().date() - DAY
        self._rows = {row.title: row for row in collector.title_views.all()}

    def __getitem__(self, title: str) -> TitleViews:
        if title not in self._rows:
            self._rows[title] = TitleViews(collector=self.collector, title=title, first_day=FIRST_DAY)
        return self._rows[title]

    def read(self, title: str, last_day: date) -> None:
        row = self[title]
        first_day = FIRST_DAY
        if row.asked_up_to and row.views and not self._is_due(title):
            first_day = min(row.asked_up_to, last_day) - OVERLAP
        else:
            row.read_whole_on = self.yesterday
        if title == ALL_PAGES:
            row.merge(self.client.all_views(first_day, last_day), last_day)
        else:
            row.merge(self.client.views(title, first_day, last_day), last_day)
        row.save()

    def _is_due(self, title: str) -> bool:
        last_time = self[title].read_whole_on
        return last_time is None or self.yesterday - last_time >= REREAD_AFTER

    def unread(self, titles: Titles) -> list[str]:
        """Those whose history was never read, or not lately."""
        every = dict.fromkeys(title for each in titles.values() for title in each)
        return [title for title in every if self._is_due(title)]

    def counted(self, titles: list[str], last_day: date) -> list[str]:
        """Of one article's titles, the present one and the redirects that matter."""
        title, *redirects = titles
        own = self[title].up_to(last_day)
        return [title, *(one for one in redirects if article_views.matters(self[one].up_to(last_day), own))]

    def last_day(self, titles: list[str]) -> date | None:
        viewed = np.sum([self[title].up_to(self.yesterday) for title in titles], axis=0).nonzero()[0]
        return FIRST_DAY + int(viewed[-1]) * DAY if len(viewed) else None


def _look_up(collector: Collector, client: Client) -> tuple[Titles, list[str]]:
    """With remarks for the administrator. If Wikipedia itself is down, the last titles serve."""
    articles = collector.titles()
    try:
        with http.single_attempt(LOOKUP_SECONDS):
            titles = client.titles_of(articles)
    except http.Busy:
        raise
    except Refusal as refusal:
        known = collector.cursor.get("titles", {})
        remark = f"Redirects could not be looked up, so a renamed article would lose its views. {refusal}"
        return {article: known.get(article, [article]) for article in articles}, [remark]
    renamed = [article for article in articles if titles[article][0] != article]
    return titles, [f"{article!r} now leads to {titles[article][0]!r}." for article in renamed]


def _store(collector: Collector, run: Run, views: _Views, titles: Titles) -> None:
    # The totals of a day may be loaded before its articles are.
    last_day = views.last_day([each[0] for each in titles.values()])
    if last_day is None:
        raise Refusal("Wikimedia has no views of any of the articles. Check their titles.")
    columns = {}
    for article in collector.titles():
        title, *redirects = (views[one].up_to(last_day) for one in views.counted(titles[article], last_day))
        if title.any():
            columns[article.casefold()] = article_views.added_up(title, redirects)
        elif (remark := f"Wikipedia has no views of {article!r}. Check the title.") not in run.notes:
            run.add_notes([remark])
    totals = views[ALL_PAGES].up_to(last_day)
    loaded = totals.nonzero()[0]
    days = [FIRST_DAY + number * DAY for number in loaded.tolist()]
    table = CountTable(
        days=days,
        terms=list(columns),
        values=np.column_stack(list(columns.values()))[loaded],
        totals=totals[loaded].astype(float),
        weekly=False,
        relative=False,
        notes=[],
    )
    with advancing(collector, run):
        changes = RowChanges.to_stored(table, collector.region, collector.source.name)
        changes.store()
        run.add_counts({"new": changes.counts["new"], "revised": changes.counts["revised"]})
        collector.gaps.all().delete()
        Gap.objects.bulk_create(
            Gap(collector=collector, start=_start(before + DAY), end=_start(after))
            for before, after in pairwise(days)
            if after - before > DAY
        )
        collector.cursor = {"titles": titles, "day": last_day.isoformat()}
        collector.started = _start(days[0])
        collector.reached = _start(last_day + DAY)


def _start(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
