"""Every command, task, page and API route, on the demo and on 80 regions, 20 years and 10 million posts.

python -m benchmarks.everything
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterator

import requests

from benchmarks.sites import empty_site, fill_80_regions, write_posts
from tests import made_up
from tests.processes.sites import Site

PASSWORD = "for this benchmark only"
TABLES = "estimates", "forecasts", "rates", "trends", "markers", "scores"
TASKS = "tend", "watch", "tidy", "catch_up"


def commands(code: str, source: str) -> list[str]:
    region = f"--region {code}"
    return [
        "migrate",
        "locate",
        "classify post",
        f"export_rates {region}",
        "export_rates",
        f"export_counts {region} --source {source}",
        f"export_trends {region}",
        "export_forecasts",
        f"compare_trends {region}",
        f"evaluate {region}",
        f"backtest {region} --from {time.strftime('%Y-%m-%d', time.gmtime(time.time() - 90 * 86_400))}",
        "import_reports rate",
        "import_signals counts --region jp --source web",
        "import_posts post --region jp",
        "import_markers word",
        f"refresh {region}",
        "backup copy",
    ]


def time_commands(site: Site, code: str, source: str) -> Iterator[tuple[str, float]]:
    files = {"post": made_up.post(1), "word": "zebra", "rate": made_up.rates_csv(made_up.illness(140), "jp")}
    for name, text in {**files, "counts": made_up.signals_csv(made_up.illness(140))}.items():
        (site.home / name).write_text(text)
    for command in commands(code, source):
        started = time.perf_counter()
        site.run(*[word.replace("+", " ") for word in command.split()], input="Leeds")
        yield (
            re.sub(r" (--(region|source|from) \S+|post|rate|counts|word|copy)\b", "", command)
            + " (all regions)" * (command == "export_rates"),
            time.perf_counter() - started,
        )
    for task in TASKS:
        script = f"import timeit, surveillance.tasks as t; print(timeit.timeit(t.{task}, number=1))"
        yield f"task {task}", float(site.run("shell", "--verbosity=0", "--command", script).stdout)
    with empty_site("sqlite") as other:
        started = time.perf_counter()
        other.run("restore", site.home / "copy")
        yield "restore", time.perf_counter() - started


def time_pages(site: Site, code: str) -> Iterator[tuple[str, float]]:
    """Each for the first time, so none is in the cache."""
    account = "--no-input", "--username=timer", "--email=timer@example.org"
    site.run("createsuperuser", *account, env=site.env | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD})
    address, session = site.web(), requests.Session()
    session.get(f"{address}/admin/login/")
    form = {
        "username": "timer",
        "password": PASSWORD,
        "csrfmiddlewaretoken": session.cookies["csrftoken"],
        "next": "/admin/",
    }
    admin = set(
        re.findall(
            r'href="(/admin/(?:surveillance|auth|axes)/[\w/]+)"',
            session.post(f"{address}/admin/login/", form).text,
        )
    )
    region = [
        f"/regions/{code}/{rest}"
        for rest in ("", "?period=all", "embed/", "estimates.csv?period=all", "preview.png")
    ]
    api = [f"/api/v1/regions/{code}/{table}{form}" for table in TABLES for form in ("", ".csv")]
    others = [
        "/compare/",
        "/compare/?period=all",
        "/briefing/",
        "/method/",
        "/feed.atom",
        "/status/",
        "/metrics",
        "/healthz",
    ]
    for path in ["/", *region, *others, "/api/v1/docs", "/api/v1/regions", *api, "/admin/", *sorted(admin)]:
        started = time.perf_counter()
        session.get(address + path).raise_for_status()
        yield path.replace(code, "CODE"), time.perf_counter() - started
    site.kill()


def fill_large(site: Site) -> None:
    write_posts(site.home / "posts", 10_000_000)
    site.run("import_posts", "posts")
    (site.home / "posts").unlink()
    fill_80_regions(site)


def main() -> None:
    times = defaultdict(list)
    for code, source, fill in (
        ("south-england", "simulated+posts", lambda site: site.run("simulate")),
        ("england", "posts", fill_large),
    ):
        with empty_site("sqlite") as site:
            fill(site)
            for name, seconds in (*time_pages(site, code), *time_commands(site, code, source)):
                times[name].append(f"{seconds:.2f}")
    print("| Seconds | Demo | Large |\n| --- | ---: | ---: |")
    for name, seconds in times.items():
        print(f"| `{name}` | {' | '.join(seconds)} |")


if __name__ == "__main__":
    main()
