"""Sites of simulated data to time things on."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from surveillance.classify.keywords import has_keyword
from surveillance.places.regions import data_rows, uk_and_us_regions
from surveillance.simulation import phrases
from surveillance.text.language import built_in_stems, dropped_words
from surveillance.weeks import WeekSystem
from tests import made_up
from tests.processes.servers import Postgres
from tests.processes.sites import Site

POSTS_A_DAY, BATCH = 200_000, 250_000
YEARS = 20
REGIONS = [code for code in uk_and_us_regions() if code not in ("uk", "england-wales")][:80]
DATABASES = [name for name in ("sqlite", "postgresql") if name in sys.argv[1:]] or ["sqlite", "postgresql"]


@contextmanager
def empty_site(database: str) -> Iterator[Site]:
    with ExitStack() as stack:
        url = ""
        if database == "postgresql":
            server = Postgres(Path(stack.enter_context(TemporaryDirectory())))
            stack.callback(server.crash)
            url = server.new_database()
        site = Site(Path(stack.enter_context(TemporaryDirectory())), url)
        del site.env["FLUDETECTOR_LEASE_SECONDS"]
        stack.callback(site.kill)
        site.run("migrate")
        yield site


def write_posts(path: Path, count: int) -> None:
    """The paper's 200,000 a day, up to yesterday. One in 200 is about flu. Half have only a town."""
    random, centres = np.random.default_rng(0), data_rows("centres.csv")
    rare = ["".join(random.choice(list("abcdeghiklmnoprstw"), random.integers(4, 9))) for _ in range(50_000)]
    common = [*sorted(dropped_words("en")), *built_in_stems("en")]
    words = pl.Series([*random.permutation(common), *rare])
    words = words.filter(~has_keyword(words, "en"))
    shares = 1 / np.arange(3, len(words) + 3)
    ill = pl.Series(phrases.OWN_ILLNESS[1].split("|"))
    ill = ill.filter(has_keyword(ill, "en"))
    start = datetime.now(UTC).timestamp() // 86_400 * 86_400 - count * 86_400 / POSTS_A_DAY
    with path.open("wb") as file:
        for first in range(0, count, BATCH):
            numbers = np.arange(first, min(first + BATCH, count))
            picks = random.choice(len(words), (14, len(numbers)), p=shares / shares.sum())
            where = pl.DataFrame(centres)[random.integers(len(centres), size=len(numbers))]
            text, pointed = (
                pl.concat_str([words[row].alias(f"word {n}") for n, row in enumerate(picks)], separator=" "),
                pl.Series(numbers % 2 == 0),
            )
            where.select(
                id=pl.Series(10**17 + 7 * numbers).cast(pl.String),
                created_at=pl.from_epoch(
                    pl.Series(start + numbers * 86_400 / POSTS_A_DAY).cast(pl.Int64)
                ).dt.to_string("%FT%TZ"),
                text=pl.when(pl.Series(numbers % 200 == 0))
                .then(text + ". " + ill[picks[0] % len(ill)])
                .otherwise(text),
                lat=pl.when(pointed).then(pl.col("latitude").cast(pl.Float64)),
                lon=pl.when(pointed).then(pl.col("longitude").cast(pl.Float64)),
                user_location=pl.col("name") + ", UK",
            ).write_ndjson(file)


def add_rates(site: Site, codes: list[str], years: int) -> None:
    """Up to the week before last."""
    rows = ["region,week_start,rate,unit"]
    for seed, code in enumerate(codes):
        weeks = uk_and_us_regions()[code].weeks
        first = weeks.start_of(datetime.now(UTC).date()) - timedelta(weeks=52 * years + 1)
        rows += made_up.rates_csv(made_up.illness(364 * years, seed), code, first).split("\n")[1:]
    (site.home / "rates.csv").write_text("\n".join(rows))
    site.run("import_reports", "rates.csv")


def add_signal(site: Site, code: str, years: int) -> None:
    first = WeekSystem.ISO.start_of(datetime.now(UTC).date()) - timedelta(weeks=52 * YEARS + 1)
    daily = made_up.illness(364 * YEARS + 14, REGIONS.index(code))[: (datetime.now(UTC).date() - first).days]
    header, *rows = made_up.signals_csv(daily, first).split("\n")
    (site.home / "signals.csv").write_text("\n".join([header, *rows[-364 * years :]]))
    site.run("import_signals", "signals.csv", "--region", code, "--source", "web")


def fill_80_regions(site: Site) -> None:
    """England is refreshed. Copies of its results stand in for the other regions, and for earlier years."""
    add_rates(site, REGIONS, YEARS)
    add_signal(site, "england", years=2)
    site.run("refresh", "--region", "england")
    site.run(
        "shell",
        "--command",
        "from benchmarks.copies import copy_england; copy_england()",
        env=site.env | {"PYTHONPATH": str(Path(__file__).parents[1])},
    )
