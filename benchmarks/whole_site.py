"""A site with every indicator for the US, Europe and England, and then that site at ten times the size."""

import re
import time
from collections.abc import Iterator
from itertools import chain

import requests

from benchmarks import copies
from benchmarks.interfaces import time_commands, time_pages_and_tasks, time_shared_fits
from benchmarks.made_up_files import Rates, count_table, report, weekly_report, write_posts
from benchmarks.measuring import cpu_seconds, cpu_so_far, print_table
from benchmarks.sites import empty_site, write
from surveillance.hubs import NOT_IN_FLUSIGHT, RESPICAST_COUNTRIES
from surveillance.places.regions import uk_and_us_regions
from tests.processes.running import wait_for
from tests.processes.sites import Site

STATES = [code for code in uk_and_us_regions() if re.fullmatch("us-..", code) and code not in NOT_IN_FLUSIGHT]
US = ["us", *(f"hhs-{number}" for number in range(1, 11)), *STATES]
EUROPE = RESPICAST_COUNTRIES.split()[:20]
AGES = ("0-4", "5-14", "15-64", "65+")
VIRUSES = ("flu", "covid", "rsv")
ENGLAND = Rates("england", years=10)
US_ILI = [Rates(code, years=10, unit="percent") for code in US]
POSTS = 100_000
POST_DAYS = 100
TIMES = 10
PASSWORD = "for this benchmark only"
WAITING_IN_THE_US = """SELECT count(*) FROM $summary
    JOIN $series ON $series.id = series_id JOIN $region ON $region.id = region_id
    WHERE country = 'us' AND refreshed_at < (SELECT max(stored_at) FROM $report)"""


def all_series() -> Iterator[Rates]:
    """About what the feeds bring."""
    yield from US_ILI
    yield ENGLAND
    for virus in VIRUSES:
        for code in ("us", "england", *STATES):
            yield Rates(code, f"{virus}-admissions", years=4)
        for code in ("us", *STATES):
            yield Rates(code, f"{virus}-ed-visits", years=3, unit="percent")
        for code in ("england", *US, *EUROPE):
            yield Rates(code, f"{virus}-positivity", years=4, unit="percent")
    for code in EUROPE:
        for indicator in ("ili", "ari"):
            yield from (Rates(code, indicator, years=4, age=age) for age in ("all", *AGES))
    yield from (Rates("england", years=4, age=age) for age in AGES)
    yield Rates("england", "ili-survey", years=4, unit="percent")


def add_posts(site: Site, count: int, first_id: int) -> None:
    write_posts(site.home / "posts", count, days=POST_DAYS, one_flu_post_in=50, first_id=first_id)
    site.run("import_posts", "posts")


def fill(site: Site) -> None:
    site.run("import_reports", write(site, "rates", report(all_series())))
    table = write(site, "table", count_table(ENGLAND, terms=8, years=3))
    site.run("import_signals", table, "--region", "england", "--source", "web")
    add_posts(site, POSTS, first_id=0)


def describe(site: Site) -> str:
    counts = {
        "regions": "SELECT count(DISTINCT region_id) FROM $series",
        "series": "SELECT count(*) FROM $series",
        "modelled series": "SELECT count(*) FROM $summary",
        "rates": "SELECT count(*) FROM $officialrate",
        "estimates": "SELECT count(*) FROM $estimate",
        "posts": "SELECT count(*) FROM $post",
    }
    return ", ".join(f"{site.value(query):,} {name}" for name, query in counts.items())


def time_refreshes(site: Site) -> Iterator[list[str]]:
    for name in ("The first refresh", "A refresh with nothing new"):
        started = time.perf_counter()
        cpu = cpu_seconds(site, "refresh")
        yield [name, f"{time.perf_counter() - started:.1f}", f"{cpu:.1f}"]
    seconds, cpu = time_weekly_report(site, weekly_report(US_ILI))
    yield ["From confirming a weekly report to all US pages", f"{seconds:.1f}", f"{cpu:.1f}"]


def time_weekly_report(site: Site, content: str) -> tuple[float, float]:
    """Through the admin of a site that `serve` has just started. Seconds on the clock, and of the CPU."""
    account = "--no-input", "--username=analyst", "--email=analyst@example.org"
    site.run("createsuperuser", *account, env=site.env | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD})
    address = site.serve()
    server = site.processes[-1].pid
    browser = requests.Session()

    def post(url: str, fields: dict[str, str], **options: object) -> requests.Response:
        reply = browser.post(url, {**fields, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}, **options)
        reply.raise_for_status()
        return reply

    browser.get(f"{address}/admin/login/")
    post(f"{address}/admin/login/", {"username": "analyst", "password": PASSWORD, "next": "/admin/"})
    preview = post(f"{address}/admin/surveillance/report/add/", {}, files={"file": ("week.csv", content)})
    wait_for(lambda: site.rows("SELECT 1 FROM $pulse") and not site.rows("SELECT 1 FROM $job"), 600)

    started = time.perf_counter()
    cpu_before = cpu_so_far(server)
    post(preview.url, {"confirm": "1"})
    assert site.value(WAITING_IN_THE_US), "The report was not stored."
    wait_for(lambda: not site.value(WAITING_IN_THE_US), 600, pause=0.2)
    requests.get(f"{address}/").raise_for_status()
    measured = time.perf_counter() - started, cpu_so_far(server) - cpu_before
    site.kill()
    return measured


def time_interfaces(site: Site, new_region: str, new_word: str) -> dict[str, float]:
    commands = time_commands(site, new_region, new_word)
    return dict(chain(time_pages_and_tasks(site), time_shared_fits(site), commands))


def main() -> None:
    with empty_site() as site:
        fill(site)
        print_table(["Seconds", "On the clock", "CPU"], time_refreshes(site))
        print(f"\nThe whole site: {describe(site)}.", flush=True)
        usual = time_interfaces(site, new_region="jp", new_word="zebra")
        copies.multiply(site, TIMES)
        add_posts(site, (TIMES - 1) * POSTS, first_id=POSTS)
        print(f"Ten times its size: {describe(site)}.\n", flush=True)
        large = time_interfaces(site, new_region="kr", new_word="giraffe")
    rows = ([name, _rounded(seconds), _rounded(large[name])] for name, seconds in usual.items())
    print_table(["CPU seconds", "The whole site", "Ten times its size"], rows)


def _rounded(seconds: float) -> str:
    return f"{seconds:.2g}" if seconds < 10 else f"{seconds:.0f}"
