"""A simulated year of nights, with late, revised and missing reports and a week's outage."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import numpy as np
import psutil
import time_machine

from benchmarks.measuring import print_table
from benchmarks.sites import empty_site
from tests import made_up

FIRST_NIGHT = datetime.combine(made_up.MONDAY, datetime.min.time(), UTC) + timedelta(hours=2)
RATES_HEADER = "region,week_start,rate,unit,published"
RECORDED = ("pk", "model", "day", "value", "lower95", "upper95", "made_at")
OUTAGE = range(30, 37)
SIGNAL_DOWN = range(50, 53)
# From the first quarter to the last. Less than this is noise.
MOST_SLOWING = 1.25
MOST_GROWTH = 1.1


@dataclass
class Nights:
    seconds: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    days_without_estimate: list[date] = field(default_factory=list)
    published_changed: list[int] = field(default_factory=list)
    published: int = 0


def reports_by_day(daily: np.ndarray, first_night: int) -> dict[int, list[str]]:
    """Each is due five days after its week. Some come a fortnight late, some never, and most are revised."""
    random = np.random.default_rng(0)
    reports = defaultdict(list)
    for week, rate in enumerate(made_up.editions(daily).values):
        start = made_up.MONDAY + timedelta(weeks=week)
        due = 7 * week + 11
        if week % 8 == 3 and due > first_night:
            continue
        first_out = due + 14 if week % 5 == 0 else due
        for day, value in ((first_out, rate * random.uniform(0.9, 1.1)), (due + 21, rate)):
            reports[day].append(f"fr,{start},{value:.2f},per_100k,{made_up.MONDAY + timedelta(day)}")
    return reports


def live_through(nights: int, years_stored: int) -> Nights:
    # Imported here, as `main` runs without Django.
    from surveillance.actions.refresh.refreshing import refresh_region
    from surveillance.actions.reports.uploads import import_file
    from surveillance.models import Estimate, PublishedEstimate, Region
    from surveillance.readers.reports.entries import Options

    first_night = 364 * years_stored
    daily = made_up.illness(first_night + nights)
    reports = reports_by_day(daily, first_night)
    header, *lines = made_up.signals_csv(daily).split("\n")
    signals = {day: line for day, line in enumerate(lines) if day - first_night not in SIGNAL_DOWN}
    region = Region.objects.named("fr")

    def deliver(days: range) -> None:
        rates = [line for day in days for line in reports.get(day, [])]
        counts = [signals[day] for day in days if day in signals]
        for source, top, rows in (("", RATES_HEADER, rates), ("web", header, counts)):
            if rows:
                content = "\n".join([top, *rows]).encode()
                import_file(name="night", content=content, options=Options("fr"), source_name=source)

    outcome = Nights()
    record = set()
    delivered = 0
    for night in (first_night + n for n in range(nights) if n not in OUTAGE):
        with time_machine.travel(FIRST_NIGHT + timedelta(night)):
            deliver(range(delivered, night))
            delivered = night
            started = time.process_time()
            refresh_region(region)
            outcome.seconds.append(time.process_time() - started)
        outcome.megabytes.append(psutil.Process().memory_info().rss / 1024**2)

        earlier, record = record, set(PublishedEstimate.objects.values_list(*RECORDED))
        outcome.published_changed += [pk for pk, *_ in earlier - record]
        estimated = set(Estimate.objects.filter(model="default").values_list("day", flat=True))
        days = (made_up.MONDAY + timedelta(day) for day in range(first_night - 1, night) if day in signals)
        outcome.days_without_estimate += [day for day in days if day not in estimated]
    outcome.published = len({day for _, model, day, *_ in record if model == "default"})
    return outcome


def main() -> None:
    with empty_site() as site:
        env = site.env | {"PYTHONPATH": str(Path(__file__).parents[1])}
        script = "from benchmarks.year_of_nights import judge; judge(nights=365, years_stored=12)"
        print(site.run("shell", "--verbosity=0", "--command", script, env=env).stdout)


def judge(nights: int, years_stored: int) -> None:
    """In the site's own process. It fails if a night misses a day, changes the record or grows dearer."""
    outcome = live_through(nights, years_stored)
    backfill, *later = outcome.seconds
    seconds = [np.median(quarter) for quarter in np.array_split(later, 4)]
    megabytes = [max(quarter) for quarter in np.array_split(outcome.megabytes[1:], 4)]
    print(f"The backfill of {years_stored} years took {backfill:.0f} CPU seconds.\n")
    rows = [
        ["CPU seconds", *(f"{value:.2f}" for value in seconds)],
        ["MiB", *(f"{value:.0f}" for value in megabytes)],
    ]
    print_table(["A night", "First quarter", "Second", "Third", "Fourth"], rows)
    assert not outcome.published_changed, "The record changed."
    assert not outcome.days_without_estimate, "A day with data got no estimate."
    assert seconds[-1] <= MOST_SLOWING * seconds[0], f"The nights grew slower: {seconds}"
    assert megabytes[-1] <= MOST_GROWTH * megabytes[0], f"The nights took more memory: {megabytes}"
