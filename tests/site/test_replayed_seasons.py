"""Real seasons, replayed day by day with the reports as they came out. No sentence may be untrue.

A seeded stretch of each is replayed. REPLAY_DAYS=150 replays most of each season.
"""

import csv
import gzip
import os
import random
import re
from datetime import date, timedelta

import feedparser
import pytest

from surveillance.models import Series, Threshold
from tests.site.results import part, rows, text_of

DAYS = int(os.environ.get("REPLAY_DAYS", "8"))
SEASON_DAYS = 150
# Enough for trends to be proven, and quick to fit.
HISTORY = timedelta(weeks=60)
LEVELS = ["baseline", "low", "medium", "high", "very high"]
SENTENCE = re.compile(
    r"is (?:at its )?(?P<level>baseline|low|medium|high|very high)(?: and (?P<trend>[a-z ]+))?: "
    r"(?:an estimated|officially) (?P<value>[\d,.]*\d)"
)


def number(text):
    return float(text.replace(",", ""))


def editions(real_data, hub, code, first_day):
    with gzip.open(real_data / "hubs" / hub / "editions.csv.gz", "rt") as file:
        wanted = (row for row in csv.DictReader(file) if row["region"] == code)
        return [row for row in wanted if row["week_start"] >= str(first_day - HISTORY)]


def limits_to_cross(rows, first_day):
    """Thresholds that are spread over the stretch's own rates."""
    span = str(first_day - timedelta(weeks=3)), str(first_day + timedelta(DAYS))
    rates = [float(row["rate"]) for row in rows if span[0] <= row["week_start"] <= span[1]]
    lowest = min(rate for rate in rates if rate > 0)
    highest = max(rates)
    shares = {"epidemic": 0.2, "medium": 0.45, "high": 0.7, "very_high": 0.9}
    return {name: lowest * (highest / lowest) ** share for name, share in shares.items()}


def check_the_page(client, page):
    """Its words against its own numbers. Returns the sentence and its parts."""
    sentence = part(client, page, "headline")
    said = SENTENCE.search(sentence)
    value = number(said["value"])
    table = re.findall(r"(?:Low|Medium|High|Very high) ?([\d,.]*\d)", part(client, page, "levels"))
    edges = [0, *map(number, table), float("inf")]
    rank = LEVELS.index(said["level"])
    assert len(table) == 4 and edges[rank] <= value <= edges[rank + 1]
    if (trend := said["trend"] or "").endswith(("rising", "falling")):
        background = part(client, page, "background")
        before = number(re.search(r"A week earlier it was \D+([\d,.]*\d)", background)[1])
        assert value > before if trend.endswith("rising") else value < before
        if chance := re.search(r"rose over the week is \w+ (\d+)%", background):
            assert int(chance[1]) >= 70 if trend.endswith("rising") else int(chance[1]) <= 30
        elif trend.startswith("probably"):
            lower, upper = map(number, re.search(r"likely (\S+) to ([\d,.]*\d)", sentence).groups())
            assert not lower < before < upper
    return sentence, said


@pytest.mark.parametrize(
    ("hub", "code", "season_start", "indicator"),
    [
        ("us-ili", "hhs-6", date(2017, 11, 1), "ili"),
        ("europe-ili", "be", date(2024, 11, 1), "ili"),
        ("us-admissions", "us-tx", date(2024, 11, 25), "flu-admissions"),
    ],
)
def test_every_surface_tells_the_truth_on_every_day(
    run, client, real_data, time_machine, hub, code, season_start, indicator
):
    first = season_start + timedelta(random.Random(hub).randrange(max(SEASON_DAYS - DAYS, 1)))
    waiting = editions(real_data, hub, code, first)
    limits = limits_to_cross(waiting, first)
    page = f"/regions/{code}/"
    for today in (first + timedelta(n) for n in range(DAYS)):
        time_machine.move_to(f"{today}T15:00Z")
        if out := [row for row in waiting if row["published"] <= str(today)]:
            waiting = [row for row in waiting if row["published"] > str(today)]
            lines = [",".join(out[0]), *(",".join(row.values()) for row in out)]
            run.load("import_reports", lines, "--indicator", indicator)
        if today == first:
            Threshold.objects.create(series=Series.objects.get(), season=season_start.year, **limits)
        run("refresh", "--region", code)

        sentence, said = check_the_page(client, page)
        for address in ("/", f"{page}embed/", "/briefing/"):
            assert sentence in text_of(client.get(address).text)
        (row,) = client.get(f"/api/v1/regions?indicator={indicator}").json()["regions"]
        (line,) = rows(client, "/briefing.csv")
        assert row["summary"].startswith(sentence) and row["level"] == line["level"] == said["level"]
        assert (row["direction"] or "") == line["direction"]
        assert (row["direction"] or "").replace("no clear change", "not clearly changing") == (
            said["trend"] or ""
        ).removeprefix("probably ")

        news = feedparser.parse(client.get("/feed.atom").content).entries[0]
        announced = SENTENCE.search(news.summary)["level"]
        announced_on = date(*news.updated_parsed[:3])
        if announced != said["level"]:
            # Only a fall may wait, and only in the week after a rise.
            assert LEVELS.index(said["level"]) < LEVELS.index(announced)
            assert today - announced_on < timedelta(weeks=1)
        if announced_on == today:
            assert news.summary.startswith(sentence)
            if moved := re.search("has (risen|fallen)", news.title):
                assert (row["estimate"] > row["week_before"]) == (moved[1] == "risen")
