import csv
import io
import json
import re
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from html import unescape
from xml.etree import ElementTree

import plotly.graph_objects as go
import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from surveillance.actions.refresh.corrections import lift, retract
from surveillance.actions.refresh.refreshing import refresh_region
from surveillance.actions.reports.uploads import undo
from surveillance.api.routes import TABLES
from surveillance.models import (
    Estimate,
    Hold,
    Note,
    Region,
    Report,
    Retraction,
    Scorecard,
    Series,
    Summary,
    Threshold,
)
from surveillance.queries.situations import situation_of
from tests import made_up

WEEKS = 60
NOW = datetime.combine(made_up.MONDAY + timedelta(weeks=WEEKS, days=3), datetime.min.time(), UTC) + timedelta(
    hours=12
)
YESTERDAY = NOW.date() - timedelta(1)
DAILY = made_up.illness(7 * WEEKS + 3)
PAGE, API = "/regions/england/", "/api/v1/regions/england"
MARKUP = '=<a href="//x">&'


@pytest.fixture
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.fixture
def england(run, clock):
    run.load("import_reports", made_up.rates_csv(DAILY[: 7 * (WEEKS - 1)]))
    run.load(
        "import_signals",
        made_up.signals_csv(DAILY[-150:], YESTERDAY - timedelta(149)),
        "--region",
        "england",
        "--source",
        MARKUP,
    )
    series = Series.objects.get(region__code="england")
    Threshold.objects.create(series=series, season=2015, epidemic=1, medium=500, high=600, very_high=700)
    run("refresh", "--region", "england")
    return series


def copy_results(source, codes, unit):
    for region in Region.objects.filter(code__in=codes):
        series = Series.objects.create(region=region)
        for model in (Summary, Scorecard, Estimate, Threshold):
            rows = list(model.objects.filter(series=source).values())
            for row in rows:
                row.pop("id", None)
                row.update(series_id=series.pk, **{"unit": unit} if model is Summary else {})
            model.objects.bulk_create(model(**row) for row in rows)


def states(count):
    return list(Region.objects.filter(kind="state").values_list("code", flat=True)[:count])


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())


def table(client, address):
    return list(csv.reader(io.StringIO(client.get(address).text)))


def charts(client, address):
    """Each chart's figure, table and CSV."""
    for html in re.findall(r'<figure class="chart".*?</figure>', client.get(address).text, re.DOTALL):
        figure = json.loads(re.search(r'application/json">(.*?)</script>', html)[1])
        rows = [
            row.split("<td>")
            for row in re.search("<tbody>(.*)</tbody>", html)[1].split('<tr><th scope="row">')[1:]
        ]
        yield figure, rows[::-1], table(client, unescape(re.search('"downloads"> <a href="([^"]*)', html)[1]))


def test_one_sentence_gives_level_estimate_range_and_lead(client, england):
    latest = england.estimates.get(model="default", day=YESTERDAY)
    sentence = text_of(re.search('id="headline">(.*?)</p>', client.get(PAGE).text)[1])
    assert sentence.startswith("Flu-like illness is low")
    assert sentence.endswith(
        f"an estimated {latest.value:.1f} per 100,000 people "
        f"(likely {latest.lower95:.1f} to {latest.upper95:.1f}) "
        "in the 7 days to 2 March 2016, 10 days ahead of the last official report."
    )


@pytest.mark.parametrize(
    "address", [f"{PAGE}?period=all&step=daily&detail=full", f"{PAGE}?detail=full&model=paper", "/compare/"]
)
def test_a_chart_its_table_and_its_csv_have_the_same_numbers(client, england, address):
    found = list(charts(client, address))
    assert len(found) == (1 if address == "/compare/" else 2)
    for figure, rows, (header, *download) in found:
        go.Figure(figure)  # Plotly's own check of every attribute.
        assert rows == [row[: header.index("Unit")] for row in download]
        drawn = {
            (x, y)
            for trace in figure["data"]
            for x, y in zip(trace["x"], trace["y"], strict=True)
            if y is not None
        }
        listed = {
            (row[0], float(cell)) for row in rows for cell in row[1:] if re.fullmatch(r"[\d.e-]+", cell)
        }
        assert drawn <= listed
        assert {value for _, value in listed - drawn} <= {1, 500}  # The thresholds are bands.


def test_units_never_share_an_axis_and_text_stays_text(client, england):
    copy_results(england, ["us-tx"], "percent")
    Region.objects.filter(code="us-tx").update(name=MARKUP)
    Note.objects.create(region=Region.objects.get(code="uk"), day=YESTERDAY, text=MARKUP)
    (_, _, first), (figure, _, second) = charts(client, "/compare/?region=england&region=us-tx")
    assert sorted([first[0], second[0]]) == [
        ["Week to", f"'{MARKUP}", "Unit"],
        ["Week to", "England", "Unit"],
    ]
    assert {first[1][-1], second[1][-1]} == {"% of consultations", "per 100,000 people"}
    for address in ("/", PAGE, "/regions/us-tx/", "/compare/?region=us-tx", "/briefing/2016-02-29/"):
        assert '<a href="//x' not in client.get(address).text
    figure = next(charts(client, PAGE))[0]
    assert figure["layout"]["annotations"][-1]["hovertext"] == '=&lt;a href="//x"&gt;&amp;'
    assert next(charts(client, "/compare/?region=us-tx"))[0]["data"][0]["name"].startswith("=&lt;a")
    assert table(client, f"{API}/markers.csv")[1][1] == f"'{MARKUP}"


@pytest.mark.parametrize(("days", "notice"), [(20, "This is not current"), (4000, "This is a past record")])
def test_old_results_are_announced_at_the_top_and_told_in_the_past(client, england, clock, days, notice):
    assert 'id="stale"' not in client.get(PAGE).text
    clock.shift(timedelta(days))
    for address in ("/", PAGE, f"{PAGE}embed/"):
        page = client.get(address).text
        assert page.index(notice) < page.index("<h1>")
        assert "Flu-like illness was" in page
    assert len(next(charts(client, f"{PAGE}?step=daily"))[1]) > 150
    assert client.get("/api/v1/regions").json()["regions"][0]["stale"]


def test_the_map_colours_only_what_is_current(client, england):
    copy_results(england, ["us-tx", "us-ca"], "percent")
    Estimate.objects.filter(series__region__code="us-ca", day__gt=YESTERDAY - timedelta(30)).delete()
    Summary.objects.filter(series__region__code="us-ca").update(packed_rates=b"", situation="")
    shades = dict(re.findall(r'<a href="/regions/([\w-]+)/" class="([\w-]+)"> <title>', client.get("/").text))
    assert shades == {"us-tx": "low", "us-ca": "none"}


def test_the_stored_situation_is_the_one_that_would_be_built(england):
    assert england.summary.situation
    stored = situation_of(england)
    Summary.objects.update(situation="")
    assert situation_of(england) == stored
    assert stored.ahead and stored.level == "low"


def test_a_new_day_threshold_or_retraction_shows_before_the_next_refresh(england, clock):
    before = situation_of(england)
    clock.shift(timedelta(1))
    england.thresholds.update(medium=2)
    assert situation_of(england) == replace(
        before, today=before.today + timedelta(1), limits=(1, 2, 600, 700)
    )

    day = before.estimate.day
    retract(Retraction(region=england.region, first_day=day, last_day=day + timedelta(1)))
    assert situation_of(england).estimate.day == day - timedelta(1)
    refresh_region(england.region)
    lift(Retraction.objects.all())
    assert situation_of(england).estimate.day == day + timedelta(1)


@pytest.mark.parametrize("name", ["estimates", "forecasts", "quantiles", "rates", "thresholds", "levels"])
def test_the_table_of_all_regions_has_each_regions_own_rows(client, england, name):
    copy_results(england, ["wales"], "per_100k")
    Threshold.objects.filter(series__region__code="wales").update(medium=2)
    own = [
        [code, *row]
        for code in ("england", "wales")
        for row in table(client, f"/api/v1/regions/{code}/{name}.csv")[1:]
    ]
    assert table(client, f"/api/v1/{name}.csv")[1:] == own != []


def test_queries_do_not_grow_with_regions_and_the_home_page_stays_light(client, england):
    def queries():
        for address in (
            "/",
            PAGE,
            "/api/v1/regions",
            f"{API}/estimates",
            "/briefing/2016-02-29/",
            "/compare/?region=england",
            *(f"/api/v1/{name}" for name in ("forecasts", "outlook", "thresholds", "levels", "changes")),
        ):
            with CaptureQueriesContext(connection) as made:
                assert client.get(address).status_code == 200
            yield len(made)

    copy_results(england, ["wales", "us-tx", "us-ca"], "percent")
    few = list(queries())
    others = Region.objects.exclude(country__in=["uk", "us"]).values_list("code", flat=True)[:22]
    copy_results(england, {*states(57), *others} - {"us-tx", "us-ca"}, "percent")
    assert list(queries()) == few
    home = client.get("/")
    assert len(home.content) < 100_000
    assert "plotly" not in home.text
    assert home.text.count('class="trend"') == 81


def test_a_cached_page_takes_one_query_and_goes_as_soon_as_anything_changes(
    run, client, england, settings, workers
):
    settings.PAGE_CACHE_SECONDS = 300
    first = client.get(PAGE)
    with CaptureQueriesContext(connection) as made:
        assert client.get(PAGE, headers={"If-None-Match": first["ETag"]}).status_code == 304
    assert len(made) == 1
    changes = [
        lambda: run.load("import_reports", made_up.rates_csv(DAILY)),
        lambda: run("refresh", "--region", "england"),
        lambda: Note.objects.create(region=england.region, day=YESTERDAY, text="A holiday."),
        lambda: Hold.objects.create(region=england.region, reason="Wait.", made_by=User.objects.create()),
        lambda: Hold.objects.all().delete(),
    ]
    for change in changes:
        before = client.get(PAGE)["ETag"]
        with workers():
            change()
        assert client.get(PAGE)["ETag"] != before


def test_a_held_region_gives_no_result_anywhere(client, england):
    Hold.objects.create(region=england.region, reason="Wait.", made_by=User.objects.create())
    for name in ("estimates?as_of=2030-01-01", *(table.name for table in TABLES)):
        assert client.get(f"{API}/{name}").json()[name.partition("?")[0]] == []
    assert client.get(f"{PAGE}estimates.csv").status_code == 404
    assert client.get("/api/v1/regions").json()["regions"][0]["level"] is None
    assert "england" not in client.get("/api/v1/estimates.csv").text
    assert "<entry>" not in client.get("/feed.atom").text
    assert "an estimated" not in client.get(f"{PAGE}embed/").text


def test_estimates_can_be_had_as_they_were_published(client, england, clock):
    def dates(query):
        return [row["date"] for row in client.get(f"{API}/estimates?{query}").json()["estimates"]]

    clock.shift(timedelta(2))
    retract(
        Retraction(
            region=england.region, first_day=YESTERDAY, last_day=YESTERDAY, made_by=User.objects.create()
        )
    )
    assert dates("as_of=2016-03-02") == []
    assert dates("as_of=2016-03-03") == [str(YESTERDAY - timedelta(n)) for n in range(9, -1, -1)]
    assert (
        dates("as_of=2016-03-05&start=2016-03-01")
        == dates("start=2016-03-01&end=9999-12-31")
        == ["2016-03-01"]
    )


def test_json_and_csv_agree_and_any_site_may_read_them(client, england):
    for name in (route.name for route in TABLES):
        reply = client.get(f"{API}/{name}")
        header, *rows = table(client, f"{API}/{name}.csv")
        assert len(rows) == len(reply.json()[name])
        facts = [fact for fact in ("unit", "model") if fact in reply.json()]
        assert all([*row, *facts] == header for row in reply.json()[name])
        assert reply["Access-Control-Allow-Origin"] == "*"
        assert client.get(f"{API}/{name}", headers={"If-None-Match": reply["ETag"]}).status_code == 304
        assert client.post(f"{API}/{name}").status_code == 405


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("model=best", "model"),
        ("start=1/2/2020", "start"),
        ("end=2020-02-30", "end"),
    ],
)
def test_a_bad_parameter_is_named(client, db, query, field):
    reply = client.get(f"{API}/estimates.csv?{query}")
    assert (reply.status_code, [error["field"] for error in reply.json()["errors"]]) == (400, [field])
    page = client.get(f"{PAGE}?{query}")
    assert (page.status_code, f"{field}: " in page.text) == (400, True)


def test_no_text_and_no_count_under_five_is_public(run, client, clock):
    run.load("import_reports", made_up.rates_csv(DAILY[: 7 * (WEEKS - 1)]))
    own, other = "I am in bed with the flu zebra", "My poor son has the flu"
    weeks = [[own] * 4, [own] * 8 + [other] * 3, [own] * 7 + [other] * 6]
    posts = [
        made_up.post(
            f"{week} {n}",
            text,
            f"{date(2016, 2, 8) + timedelta(7 * week + n % 7)}T12:00:00Z",
            **made_up.LEEDS,
        )
        for week, texts in enumerate(weeks)
        for n, text in enumerate(texts)
    ]
    run.load(
        "import_posts", [*posts, made_up.post(1, own, "2016-02-28T12:00:00Z", **made_up.LONDON)], "--filtered"
    )
    run("refresh", "--region", "england")
    posts_a_week = {}
    for row in client.get(f"{API}/trends").json()["trends"]:
        posts_a_week.setdefault(row["trend"], []).append(row["value"] and round(row["value"] * 7))
    assert posts_a_week["infection"] == [None, 10, 15]
    assert posts_a_week["infection by self"] == [None, None, 10]
    page = text_of(client.get(PAGE).text)
    assert "London under 5" in page
    assert "zebra" not in page


def test_the_feed_tells_of_each_change_of_level_once(run, client, england):
    for epidemic in (1, 400, 400):
        Threshold.objects.update(epidemic=epidemic)
        run("refresh", "--region", "england")
    titles = ElementTree.fromstring(client.get(f"{PAGE}feed.atom").content).findall("{*}entry/{*}title")
    assert [title.text for title in titles] == [
        "England: revised to baseline by new thresholds, from low",
        "England: the level is low",
    ]


def test_links_have_a_preview_and_only_the_embed_may_be_framed(client, england):
    page, embed = client.get(PAGE), client.get(f"{PAGE}embed/")
    assert 'og:description" content="Flu-like illness is low' in page.text
    picture = client.get(re.search('og:image" content="([^"]*)', page.text)[1])
    assert Image.open(io.BytesIO(picture.content)).size == (1200, 630)
    assert (page["X-Frame-Options"], embed.get("X-Frame-Options")) == ("DENY", None)
    assert "frame-ancestors *" in embed["Content-Security-Policy"]


def test_figures_in_a_wrong_unit_are_withdrawn_when_the_right_one_comes(run, client, england):
    undo(Report.objects.get(source_name=""), user=User.objects.create())
    run("refresh", "--region", "england")
    run.load(
        "import_reports", made_up.rates_csv(DAILY[: 7 * (WEEKS - 1)] / 50).replace("per_100k", "percent")
    )
    run("refresh", "--region", "england")
    assert max(row["estimate"] for row in client.get(f"{API}/estimates").json()["estimates"]) < 5
    assert england.scorecards.get(model="default", of="all").scores["mae"] < 0.2
    assert (
        max(row["estimate"] for row in client.get(f"{API}/estimates?as_of=2030-01-01").json()["estimates"])
        < 5
    )


def test_a_level_goes_with_the_estimate_that_it_rested_on(client, england):
    retract(
        Retraction(
            region=england.region,
            first_day=YESTERDAY,
            last_day=YESTERDAY,
            made_by=User.objects.create(),
        )
    )
    titles = ElementTree.fromstring(client.get("/feed.atom").content).findall("{*}entry/{*}title")
    assert [title.text for title in titles] == ["Correction for England: the level low is withdrawn"]
    assert client.get("/api/v1/regions").json()["regions"][0]["date"] == str(YESTERDAY - timedelta(1))
