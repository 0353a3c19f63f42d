"""X: each finished day is searched around each urban centre, as in 2010.

Its terms forbid keeping inferences about a person's health, and search tells of no deletions. So posts are
classified in memory, and only their counts and hashes are stored.
"""

from collections import Counter
from datetime import date, timedelta

import polars as pl
from django.conf import settings
from django.utils import timezone

from surveillance.actions.collecting.cursor import advancing
from surveillance.actions.posts.storing import Prepared
from surveillance.errors import Refusal
from surveillance.models import Collector, Gap, Location, Run, SignalRow
from surveillance.models.collectors import MILLS_A_DOLLAR, spending_month
from surveillance.readers.posts.batch import check
from surveillance.sources import x
from surveillance.text.language import seed_words

DAY = timedelta(1)
# X refuses a period that ends in the last seconds, or starts over seven days ago.
MARGIN = timedelta(minutes=10)
NO_MORE_PAGES = ""


def collect(collector: Collector, run: Run) -> None:
    """The cursor has the day, the totals of the centres that are done, and the page reached in the next."""
    client = _client()
    centres = collector.centres()
    while (day := _next_day(collector, run)) < collector.day_of(timezone.now() - MARGIN):
        for centre in centres:
            if str(centre.pk) not in collector.cursor["totals"]:
                _search(collector, run, client, centre, day)
        _close_day(collector, run, day)


def sample(collector: Collector) -> str:
    """The smallest page of yesterday's posts at one centre. It costs up to five cents."""
    client = _client()
    centre = collector.centres()[0]
    _left(collector, x.MIN_PAGE * x.POST_PRICE)
    circle = _circle(collector, centre, collector.day_of(timezone.now() - MARGIN) - DAY)
    page = client.search(circle, seed_words(collector.region.language), x.MIN_PAGE, next_token="")
    batch = check((0, post) for post in page.posts)
    if batch.bad:
        raise Refusal(f"X sent posts that cannot be read, so its format may have changed: {batch.bad[0][1]}")
    return f"It found {len(batch.posts)} of yesterday’s flu posts around {centre}."


def _client() -> x.Client:
    if not settings.X_TOKEN:
        raise Refusal("X stays off until an operator sets X_BEARER_TOKEN.")
    return x.Client(settings.X_URL, settings.X_TOKEN, settings.X_VOCABULARY)


def _circle(collector: Collector, centre: Location, day: date) -> x.Circle:
    return x.Circle(
        latitude=centre.latitude or 0,
        longitude=centre.longitude or 0,
        radius_km=centre.radius_km,
        start=collector.start_of(day),
        end=collector.start_of(day + DAY),
    )


def _next_day(collector: Collector, run: Run) -> date:
    oldest = collector.day_of(timezone.now() - timedelta(x.HISTORY_DAYS) + MARGIN) + DAY
    day = date.fromisoformat(collector.cursor["day"]) if collector.cursor else None
    if day and day >= oldest:
        return day
    with advancing(collector, run):
        if day:
            start = collector.reached or collector.start_of(day)
            Gap.objects.update_or_create(
                collector=collector, start=start, defaults={"end": collector.start_of(oldest)}
            )
        collector.cursor = {"day": oldest.isoformat(), "totals": {}}
    return oldest


def _search(collector: Collector, run: Run, client: x.Client, centre: Location, day: date) -> None:
    circle = _circle(collector, centre, day)
    while collector.cursor.get("page") != NO_MORE_PAGES:
        size = min(_left(collector, x.MIN_PAGE * x.POST_PRICE) // x.POST_PRICE, x.MAX_PAGE)
        # Charged in full beforehand, so that a crash cannot take spending past the cap.
        _charge(collector, size * x.POST_PRICE)
        returned = 0
        try:
            page = client.search(
                circle, seed_words(collector.region.language), size, collector.cursor.get("page", "")
            )
            returned = len(page.posts)
        finally:
            _charge(collector, (returned - size) * x.POST_PRICE)
        posts = check((0, post) for post in page.posts).frame()
        posts = posts.with_columns(
            # Where circles overlap, a post is in the total of each, and so must count in each.
            identity=pl.col("identity") + f" {centre.pk}",
            seconds=circle.start.timestamp(),  # Its own time might single it out.
            location_id=pl.lit(centre.pk, pl.Int64),
            day=day,
            listed=True,
            keeps_text=False,
        )
        prepared = Prepared(posts, collector.source, run)
        with advancing(collector, run):
            run.add_counts({"counted": prepared.store()})
            collector.cursor = {**collector.cursor, "page": page.next_token}
    _left(collector, x.COUNT_PRICE)
    total = client.count(circle)
    _charge(collector, x.COUNT_PRICE)
    with advancing(collector, run):
        collector.cursor = {
            "day": day.isoformat(),
            "totals": {**collector.cursor["totals"], str(centre.pk): total},
        }


def _close_day(collector: Collector, run: Run, day: date) -> None:
    """With its totals, the day becomes one that the models can use."""
    by_centre = {int(pk): total for pk, total in collector.cursor["totals"].items()}
    totals = Counter[int]()
    for centre, total in by_centre.items():
        totals.update(dict.fromkeys(Location.objects.regions_of([centre]), total))
    with advancing(collector, run):
        SignalRow.objects.filter(source=collector.source, day=day).delete()
        SignalRow.objects.bulk_create(
            SignalRow(source=collector.source, region_id=region, day=day, total=total, values=b"")
            for region, total in totals.items()
        )
        run.cover(file=day.toordinal(), first_day=day, last_day=day, locations=by_centre)
        run.add_counts({"days": 1})
        collector.cursor = {"day": (day + DAY).isoformat(), "totals": {}}
        collector.started = collector.started or collector.start_of(day)
        collector.reached = collector.start_of(day + DAY)


def _left(collector: Collector, needed: int) -> int:
    """What this month's cap still allows, unless that is less than is `needed`."""
    left = int(collector.monthly_cap * MILLS_A_DOLLAR) - collector.spent_this_month
    if left < needed:
        raise Refusal(
            f"The spending cap of ${collector.monthly_cap} is reached. Raise it, or wait for next month."
        )
    return left


def _charge(collector: Collector, amount: int) -> None:
    collector.spent[spending_month()] = max(collector.spent_this_month + amount, 0)
    collector.save(update_fields=["spent"])
