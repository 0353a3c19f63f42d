"""Made-up files, of the size and shape of real ones. They measure speed, and say nothing about accuracy."""

import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from surveillance.classify.keywords import has_keyword
from surveillance.places.regions import data_rows
from surveillance.simulation import phrases
from surveillance.text.language import built_in_stems, dropped_words
from surveillance.weeks import WeekSystem
from tests import made_up

RATES_HEADER = "region,indicator,age,week_start,rate,unit"
LONGEST_YEARS = 15
# Brings a made-up rate, which runs from about 10 to 100, into the range of a percentage.
SCALES = {"per_100k": 1, "percent": 0.05}
WORDS_A_POST = 14
POSTS_AT_ONCE = 250_000
DAY_SECONDS = 86_400


class Rates(NamedTuple):
    """A series that ends the week before last."""

    region: str
    indicator: str = "ili"
    years: int = 6
    unit: str = "per_100k"
    age: str = "all"

    @property
    def last_week(self) -> date:
        """The first day of the last complete week."""
        weeks = WeekSystem.MMWR if self.region.startswith(("us", "hhs", "census")) else WeekSystem.ISO
        return weeks.start_of(datetime.now(UTC).date() - timedelta(1)) - timedelta(weeks=1)

    def daily(self) -> np.ndarray:
        """Up to the end of last week."""
        seed = zlib.crc32(f"{self.region} {self.indicator} {self.age}".encode())
        return made_up.illness(364 * LONGEST_YEARS, seed)[-364 * self.years :] * SCALES[self.unit]

    def lines(self, weeks: slice = slice(-1), revised_by: float = 1) -> Iterator[str]:
        values = self.daily().reshape(-1, 7).mean(1) * revised_by
        for number in range(len(values))[weeks]:
            start = self.last_week - timedelta(weeks=len(values) - 1 - number)
            yield f"{self.region},{self.indicator},{self.age},{start},{values[number]:.3f},{self.unit}"


def report(series: Iterable[Rates]) -> str:
    return "\n".join([RATES_HEADER, *(line for rates in series for line in rates.lines())])


def weekly_report(series: Iterable[Rates]) -> str:
    """Last week's rates, and revisions of the three weeks before."""
    lines = (line for rates in series for line in rates.lines(slice(-4, None), revised_by=1.02))
    return "\n".join([RATES_HEADER, *lines])


def count_table(rates: Rates, *, terms: int, years: int) -> str:
    """Daily counts, of which three terms in ten follow the illness. Each drifts, as search terms do."""
    random = np.random.default_rng(0)
    daily = rates.daily()[-364 * years :]
    about_flu = random.uniform(0.3, 1, terms) * (np.arange(terms) < 0.3 * terms)
    interest = 1 - about_flu + about_flu * (daily / daily.mean())[:, None]
    drift = np.exp(random.normal(0, 0.01, interest.shape).cumsum(0))
    counts = random.poisson(random.lognormal(3, 1, terms) * interest * drift)
    last_day = rates.last_week + timedelta(6)
    days = pl.date_range(last_day - timedelta(len(daily) - 1), last_day, eager=True).alias("date")
    table = pl.DataFrame(counts, [f"term{number}" for number in range(terms)], orient="row")
    return table.insert_column(0, days).write_csv()


def write_posts(
    path: Path, count: int, *, days: float, one_flu_post_in: int = 200, first_id: int = 0
) -> None:
    """From the UK, in order of time up to yesterday. Half have coordinates, and half only a town's name."""
    random = np.random.default_rng(first_id)
    centres = pl.DataFrame(data_rows("centres.csv"))
    words = _vocabulary()
    zipf = 1 / np.arange(3, len(words) + 3)
    complaints = pl.Series(phrases.OWN_ILLNESS[1].split("|"))
    complaints = complaints.filter(has_keyword(complaints, "en"))
    midnight = datetime.now(UTC).timestamp() // DAY_SECONDS * DAY_SECONDS
    with path.open("wb") as file:
        for first in range(0, count, POSTS_AT_ONCE):
            numbers = np.arange(first, min(first + POSTS_AT_ONCE, count))
            picks = random.choice(len(words), (WORDS_A_POST, len(numbers)), p=zipf / zipf.sum())
            text = pl.concat_str([words[row].alias(str(n)) for n, row in enumerate(picks)], separator=" ")
            complaint = complaints[random.integers(len(complaints), size=len(numbers))]
            is_about_flu = pl.Series(numbers % one_flu_post_in == 0)
            has_point = pl.Series(numbers % 2 == 0)
            seconds = midnight - days * DAY_SECONDS * (1 - numbers / count)
            centres[random.integers(len(centres), size=len(numbers))].select(
                id=pl.Series(10**17 + first_id + numbers).cast(pl.String),
                created_at=pl.from_epoch(pl.Series(seconds).cast(pl.Int64)).dt.to_string("%FT%TZ"),
                text=pl.when(is_about_flu).then(text + ". " + complaint).otherwise(text),
                lat=pl.when(has_point).then(pl.col("latitude").cast(pl.Float64)),
                lon=pl.when(has_point).then(pl.col("longitude").cast(pl.Float64)),
                user_location=pl.col("name") + ", UK",
            ).write_ndjson(file)


def _vocabulary() -> pl.Series:
    """The commonest first: real words, and then 50,000 made-up ones. None is a flu keyword."""
    random = np.random.default_rng(0)
    letters = list("abcdeghiklmnoprstw")
    rare = ["".join(random.choice(letters, random.integers(4, 9))) for _ in range(50_000)]
    common = [*sorted(dropped_words("en")), *built_in_stems("en")]
    words = pl.Series([*random.permutation(common), *rare])
    return words.filter(~has_keyword(words, "en"))
