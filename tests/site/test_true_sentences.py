"""What is said of a region must follow from the numbers beside it, and be the same everywhere."""

import json
import re
from datetime import date

import feedparser
import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from surveillance.models import Hold
from surveillance.queries.concerns import concerns
from tests.site.results import part, rows, store, text_of, weeks_to

PAGE, API = "/regions/england/", "/api/v1/regions/england"
DECEMBER = weeks_to("2022-12-04", 6.0, 8.0, 9.4)
OUTLOOK = {
    "season": 2022,
    "week_end": "2022-12-04",
    "onset": "2022-11-27",
    "rank": {"higher_than": 7, "of": 9},
    "peak_passed": 0.31,
    "peak_week": ["2022-12-18", "2023-01-01", "2023-01-22"],
    "peak_height": [22.0, 31.0, 48.0],
    "reach": {"low": 1.0, "medium": 0.9, "high": 0.2, "very high": 0.03},
    "scores": {
        name: {"proven": name != "peak_height"}
        for name in ("peak_passed", "peak_week", "peak_height", "reach")
    },
}


@pytest.fixture
def on(db, time_machine):
    return lambda day: time_machine.move_to(f"{day}T09:00Z")


def feed(client):
    parsed = feedparser.parse(client.get("/feed.atom").content)
    assert (parsed.version, parsed.bozo) == ("atom10", False)
    return parsed.entries


def test_the_level_is_that_of_the_number_quoted_on_every_surface(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-07": 12.0, "2022-12-11": 15.0, "2022-12-14": 20.9})
    sentence = (
        "Flu-like illness is medium and probably rising: an estimated 20.9 per 100,000 people "
        "(likely 16.7 to 25.1) in the 7 days to 14 December 2022, 10 days ahead of the last official report."
    )
    for address in ("/", PAGE, f"{PAGE}embed/", "/briefing/", "/find/?q=Bath"):
        assert sentence in text_of(client.get(address).text)
    assert f'og:description" content="{sentence}' in client.get(PAGE).text
    (entry,) = feed(client)
    assert (entry.title, entry.summary) == ("England: the level is medium", sentence)
    assert entry.updated_parsed[:3] == (2022, 12, 15) and entry.link.endswith(PAGE)
    (row,) = client.get("/api/v1/regions").json()["regions"]
    assert (row["estimate"], row["level"], row["direction"], row["summary"]) == (
        20.9,
        "medium",
        "rising",
        sentence,
    )


def test_the_official_rate_leads_once_it_is_out_and_the_feed_calls_that_a_revision(client, on):
    limits, estimate = (2.0, 4.0, 7.0, 9.0), {"2022-12-11": 7.34}
    on("2022-12-12")
    store("england", weeks_to("2022-12-04", 4.5, 5.0), estimate, limits=limits)
    store("england", weeks_to("2022-12-11", 4.5, 5.0, 6.0), estimate, limits=limits)
    assert part(client, PAGE, "headline") == (
        "Flu-like illness is medium and rising: officially 6.00 per 100,000 people "
        "in the week to 11 December 2022."
    )
    assert "Without that report, the estimate was 7.34." in part(client, PAGE, "background")
    news = "England: revised to medium by the official rate, from high"
    assert [entry.title for entry in feed(client)] == [news, "England: the level is high"]
    (alert,) = [concern.message for concern in concerns() if concern.key.startswith("level")]
    assert alert == f"{news}. {part(client, PAGE, 'headline')}"


@pytest.mark.parametrize(
    ("rates", "yesterday", "today", "news"),
    [
        (DECEMBER, 18.0, 20.0, "the level has risen from low to medium"),
        (
            DECEMBER,
            18.0,
            12.0,
            "the level is now estimated as baseline, rather than low",
        ),  # Still above last week.
        (
            weeks_to("2022-12-11", 6.0, 8.0, 9.4, 22.0),
            23.0,
            24.0,
            "revised to medium after a new official report, from low",
        ),
    ],
)
def test_the_feed_says_that_a_level_has_moved_only_when_illness_has(
    client, on, rates, yesterday, today, news
):
    on("2022-12-14")
    store("england", DECEMBER, {"2022-12-13": 18.0})
    on("2022-12-15")
    store("england", rates, {"2022-12-07": 10.0, "2022-12-13": yesterday, "2022-12-14": today})
    assert feed(client)[0].title == f"England: {news}"


def test_another_model_has_its_own_level_and_its_name_on_every_download(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-14": 20.9})
    store("england", DECEMBER, {"2022-12-14": 5.98}, model="paper")
    page = client.get(f"{PAGE}?model=paper").text
    assert "is at its baseline: an estimated 5.98" in text_of(page)
    assert "Medium" not in re.search("<h1>.*?</h1>", page, re.DOTALL)[0]
    assert (
        "<title>England (2010 method)" in page and 'data-title="2010 method, not the best estimate.' in page
    )
    for address, column, name in ((PAGE, "Model", "2010 method"), (f"{API}/", "model", "paper")):
        address += "estimates.csv?model=paper"
        assert 'filename="england-estimates-paper.csv"' in client.get(address)["Content-Disposition"]
        assert {row[column] for row in rows(client, address)} == {name}


@pytest.mark.parametrize(
    ("official", "chance", "trend"),
    [
        (64.5, 0.87, "▲ Probably rising"),
        (80.5, 0.87, "Not clearly changing"),
        (80.5, 0.1, "▼ Probably falling"),
        (137, 0.87, "▼ Probably falling"),
    ],
)
def test_a_briefings_arrow_follows_from_its_row_and_matches_the_home_page(
    client, on, official, chance, trend
):
    on("2026-01-05")
    store("be", weeks_to("2025-12-28", 130, official), {"2025-12-28": 99, "2026-01-04": 74.1}, rising=chance)
    for address in ("/briefing/", "/briefing/2026-01-05/"):
        row = f"74.1 (59.3 to 88.9) {trend} {official} 4 Jan {official}, to 28 Dec"
        assert row in text_of(client.get(address).text)
    assert trend in text_of(client.get("/").text)
    assert "include Christmas and New Year" in part(client, "/briefing/", "warnings")


def test_a_late_report_is_flagged_everywhere_and_no_trend_is_drawn_from_it(client, on):
    on("2023-01-02")
    store("england", DECEMBER, {"2022-12-25": 15.0, "2023-01-01": 20.9})
    warning = "Official data is late: the last report is for the week to 4 December 2022."
    for address in ("/", PAGE, f"{PAGE}embed/", "/briefing/", "/feed.atom", "/api/v1/regions"):
        said = text_of(client.get(address).text)
        assert warning in said and "rising" not in said.lower()


def test_the_shading_is_the_training_of_the_model_shown(run, client, on):
    on("2022-12-15")
    run.load(
        "import_reports",
        ["region,week_start,rate,unit", "england,2022-11-21,8,per_100k", "england,2022-11-28,9,per_100k"],
    )
    for model in ("default", "paper"):
        series = store("england", DECEMBER, {"2022-11-06": 5.0, "2022-12-14": 20.9}, model=model)
    period = {"first_day": "2022-11-07", "last_day": "2022-11-13"}
    series.fits.create(model="paper", source="web", intercept=0, terms=[], current=True, **period)

    def shaded(model):
        figure = json.loads(
            re.search('application/json">(.*?)</script>', client.get(f"{PAGE}?model={model}").text)[1]
        )
        return [
            (shape["x0"], shape["x1"])
            for shape in figure["layout"]["shapes"]
            if "raining" in shape.get("name", "")
        ]

    assert shaded("default") == [("2022-11-21", "2022-12-05")]
    assert shaded("paper") == [("2022-11-07", "2022-11-14")]


def test_a_past_days_forecast_is_that_days_and_an_unknown_parameter_is_refused(client, on):
    on("2022-12-08")
    store("england", DECEMBER, {"2022-12-07": 12.0})
    on("2022-12-15")
    store("england", DECEMBER, {"2022-11-27": 7.0, "2022-12-07": 13.0, "2022-12-14": 20.0})

    def forecast(query):
        return {
            (row["date"], row["forecast"], row["kind"])
            for row in rows(client, f"{API}/forecasts.csv?{query}")
        }

    assert forecast("") == {("2022-12-14", "20", "published")}
    assert forecast("as_of=2022-12-09") == {("2022-12-07", "12", "published")}
    assert forecast("as_of=2022-11-28") == {("2022-11-27", "7", "backfilled")}
    assert forecast("as_of=2022-11-01") == set()
    for address in (f"{API}/forecasts", f"{API}/scores.csv", "/api/v1/regions", "/api/v1/rates"):
        reply = client.get(f"{address}?asof=2022-12-09")
        assert (reply.status_code, reply.json()["errors"][0]["field"]) == (400, "asof")


def test_forecasts_run_without_a_hole_from_the_week_after_the_last_report(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-14": 20.0}, proven=(1, 3))
    weeks = client.get(f"{API}/forecasts").json()["forecasts"]
    assert [(week["week_end"], week["proven"]) for week in weeks] == [
        ("2022-12-11", True),
        ("2022-12-18", True),
        ("2022-12-25", True),
        ("2023-01-01", False),
        ("2023-01-08", True),
    ]
    assert "25 December 2022 20.0 10.5 to 29.5 1 January 2023* 20.0" in part(client, PAGE, "forecasts")
    quantiles = client.get(f"{API}/quantiles").json()["quantiles"]
    assert len(quantiles) == 5 * 23 and (quantiles[0]["quantile"], quantiles[0]["value"]) == (0.01, 10.2)


def test_the_outlook_gives_only_its_proven_parts(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-14": 20.0}, outlook=OUTLOOK)
    sentences = (
        "The season began in the week to 27 November. "
        "The week to 4 December was above the same week in 7 of 9 earlier seasons. "
        "The chance that the peak has passed is about 31%. "
        "The likely peak is the week to 1 January (80% sure to be from 18 December to 22 January). "
        "The chance of reaching each level: medium, about 90%; high, about 20%; very high, under 5%."
    )
    for address in (PAGE, "/briefing/"):
        assert sentences in part(client, address, "outlook")
    (row,) = client.get(f"{API}/outlook").json()["outlook"]
    assert (row["summary"], row["peak_height"], row["reach_high"]) == (sentences, None, 0.2)


def test_the_page_says_what_has_moved_the_estimate_since_a_week_ago(client, on):
    on("2022-12-08")
    store("england", weeks_to("2022-11-27", 6.0, 7.0), {"2022-12-07": 12.0})
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-14": 15.0}, model="history")
    series = store("england", DECEMBER, {"2022-12-14": 20.9})
    series.estimates.filter(model="default").update(signal_share=0.4)
    assert part(client, PAGE, "why") == (
        "Why did it change? A week ago this page gave 12.0, for the 7 days to 7 December. It now gives 20.9. "
        "Since then: A new report gives 9.40 for the week to 4 December, where 12.0 was expected. "
        "The week to 27 November was revised from 7.00 to 8.00. "
        "Web signals lift the estimate: official rates alone suggest 15.0, rather than 20.9."
    )


def test_the_api_has_thresholds_levels_and_all_regions_at_once(client, on):
    on("2022-12-15")
    store("england", weeks_to("2022-12-04", 12.7, 19.5), {"2022-12-14": 45.0})
    store("wales", DECEMBER, {"2022-12-14": 11.0}, limits=(11.0,))
    assert [
        (row["week_end"], row["level"], row["official"]) for row in rows(client, f"{API}/levels.csv")
    ] == [
        ("2022-11-27", "baseline", "True"),
        ("2022-12-04", "medium", "True"),
        ("2022-12-14", "high", "False"),
    ]
    everywhere = {
        name: rows(client, f"/api/v1/{name}.csv") for name in ("thresholds", "estimates", "changes")
    }
    assert [(row["region"], row["epidemic"], row["high"]) for row in everywhere["thresholds"]] == [
        ("england", "12.7", "41"),
        ("wales", "11", ""),
    ]
    assert [(row["region"], row["estimate"]) for row in everywhere["estimates"]] == [
        ("england", "45"),
        ("wales", "11"),
    ]
    assert [row["level"] for row in everywhere["changes"]] == ["high", "baseline"]


def test_the_home_page_switches_indicator_sorts_by_level_and_gives_counts_per_head(client, on):
    on("2022-12-15")
    for code, value in (("us-al", 5.0), ("us-tx", 45.0), ("us-wy", 20.0)):
        store(code, weeks_to("2022-12-03", 9.0), {"2022-12-14": value})
    texas = store(
        "us-tx", weeks_to("2022-12-03", 90), {"2022-12-14": 1500}, indicator="flu-admissions", unit="count"
    )
    assert re.findall(r'<li> <a href="/regions/([\w-]+)/', client.get("/").text) == [
        "us-tx",
        "us-wy",
        "us-al",
    ]
    page = client.get("/?indicator=flu-admissions").text
    assert '<a href="/regions/us-tx/?indicator=flu-admissions" class="very-high">' in page
    assert "The last official count is 90, for" in part(client, texas.get_absolute_url(), "background")
    assert f"{1500 / texas.region.population * 100_000:.2f} per 100,000 people" in text_of(page)


def test_compare_names_what_it_leaves_out_and_draws_one_period(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-10-02": 5.0, "2022-12-11": 20.0})
    store("us", weeks_to("2022-12-03", 3.0), {"2022-11-26": 3.0}, unit="percent")
    store("fr", weeks_to("2019-01-06", 90.0), {"2019-01-13": 95.0})
    page = client.get("/compare/?region=england&region=us&region=fr&region=wales").text
    assert [text_of(notice) for notice in re.findall('left-out">(.*?)</p>', page)] == [
        "Left out, as there is no estimate of flu-like illness: Wales.",
        "Left out, as there is no estimate in this period: France.",
    ]
    figures = map(json.loads, re.findall('application/json">(.*?)</script>', page))
    assert [figure["layout"]["xaxis"]["range"] for figure in figures] == [["2022-10-02", "2022-12-11"]] * 2


def test_an_end_before_the_start_keeps_the_visitor_on_the_page(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-11-06": 5.0, "2022-12-14": 20.0})
    query = "?start=2022-11-30&end=2022-11-01"
    assert "swapped" in part(client, PAGE + query, "swapped")
    assert [row["7 days to"] for row in rows(client, f"{PAGE}estimates.csv{query}")] == ["2022-11-06"]
    assert client.get(f"{API}/estimates{query}").json()["errors"][0]["field"] == "end"


def test_beyond_twelve_weeks_the_chart_is_weekly_but_keeps_the_latest_day(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {str(date(2022, 12, day)): 10.0 + day for day in range(5, 15)})

    def days(query):
        return [
            row["7 days to"][-2:] for row in rows(client, f"{PAGE}estimates.csv?{query}") if row["Estimate"]
        ]

    assert (days(""), len(days("period=12w")), len(days("step=daily"))) == (["11", "14"], 10, 10)


def test_stemming_is_explained_only_with_posts_and_posts_show_without_rates(run, client, on):
    on("2022-12-15")
    table = {"name": "web", "kind": "count table", "terms": 3, "days": 9, "last_day": "2022-12-14"}
    drivers = [{"source": "web", "share": 0.5, "terms": [["flu", 0.1]]}]
    store("england", DECEMBER, {"2022-12-14": 20.0}, sources=[table], drivers=drivers)
    assert "terms behind" in part(client, PAGE, "drivers") and "stems" not in client.get(PAGE).text
    post = {"text": "I am in bed with the flu", "lat": 55.95, "lon": -3.19}
    posts = [
        json.dumps({"id": str(n), "created_at": f"2022-12-{5 + n % 7:02}T12:00:00Z", **post})
        for n in range(21)
    ]
    run.load("import_posts", posts)
    run("refresh", "--region", "scotland")
    assert "Edinburgh 21" in part(client, "/regions/scotland/", "locations")
    assert 'id="worry-chart"' in client.get("/regions/scotland/").text


def test_alerts_do_not_flicker_at_a_threshold_while_each_level_is_that_of_its_number(client, on):
    levels = []
    for day, value in enumerate([18.0, 19.5, 18.5, 19.4, 18.6, 19.2, 18.8, 18.7, 18.6], start=6):
        on(f"2022-12-{day:02}")
        store("england", DECEMBER, {f"2022-12-{day - 1:02}": value})
        levels.append(client.get("/api/v1/regions").json()["regions"][0]["level"])
    assert levels == ["low", "medium"] * 3 + ["low"] * 3
    announced = [
        (entry.updated_parsed.tm_mday, entry.summary.split()[3].rstrip(":")) for entry in feed(client)
    ]
    assert announced == [(14, "low"), (7, "medium"), (6, "low")]


def test_a_fall_that_an_official_rate_brings_is_announced_at_once(client, on):
    for day, rates, value in (
        (10, DECEMBER, 18.0),
        (11, DECEMBER, 19.5),
        (12, weeks_to("2022-12-11", 9.4, 15.0), 19.5),
    ):
        on(f"2022-12-{day}")
        store("england", rates, {f"2022-12-{day - 1:02}": value})
    assert feed(client)[0].title == "England: revised to low by the official rate, from medium"


def test_a_wild_report_that_the_model_passes_over_gives_a_warning_and_no_trend_or_outlook(client, on):
    on("2022-12-12")
    store(
        "england",
        weeks_to("2022-12-04", 20.0, 24.0, 279.0),
        {"2022-12-11": 18.0},
        rising=0.1,
        outlook=OUTLOOK,
    )
    for address in ("/", PAGE, f"{PAGE}embed/", "/briefing/"):
        page = text_of(client.get(address).text)
        assert "279 for the week to 4 December 2022, is far above those before it" in page
        assert "falling" not in page and "peak has passed" not in page
    store("england", weeks_to("2022-12-04", 20.0, 24.0, 279.0), {"2022-12-11": 300.0})
    assert "far above" not in client.get(PAGE).text


def test_counts_have_no_fractions_and_only_symptoms_are_put_down_to_other_viruses(client, on):
    on("2022-12-15")
    outlook = OUTLOOK | {"peak_height": [62.4, 70.2, 88.8], "scores": {"peak_height": {"proven": True}}}
    series = store(
        "england",
        weeks_to("2022-12-04", 40, 55),
        {"2022-12-14": 62.6},
        indicator="flu-admissions",
        unit="count",
        limits=(12.7, 19.5, 41.5, 60.5),
        outlook=outlook,
    )
    card = series.scorecards.get()
    card.scores["mae"] = 62.6
    card.save()
    address = series.get_absolute_url()
    for section in ("headline", "background", "forecasts", "outlook", "levels", "mae"):
        assert not re.search(r"\d\.\d+(?!\d| per 100,000)", part(client, address, section)), section
    assert "off by 63 admissions" in part(client, address, "accuracy")
    assert rows(client, f"{PAGE}estimates.csv?indicator=flu-admissions")[0]["Estimate"] == "63"
    assert "also by COVID-19" not in client.get(address).text
    assert "also by COVID-19" in client.get(f"{PAGE}?indicator=ili").text


def test_a_row_of_the_home_page_says_how_it_differs_from_the_rest(client, on):
    on("2022-12-26")
    for code in ("be", "fr"):
        store(code, weeks_to("2022-12-18", 9.0), {"2022-12-25": 20.0})
    store("mt", weeks_to("2022-12-25", 4.0), {"2022-12-25": 5.0}, unit="percent")
    page = text_of(client.get("/").text)
    assert (
        "Flu-like illness, per 100,000 people, estimated for the 7 days to 25 December 2022 Belgium" in page
    )
    assert "4.00% Trend not known % of consultations, official, for the week to 25 December 2022" in page
    assert "include Christmas" in part(client, "/", "holiday")


def test_the_api_gives_for_all_regions_what_it_gives_for_each(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-14": 20.0}, outlook=OUTLOOK)
    store("us", weeks_to("2022-12-03", 3.0), {"2022-12-14": 4.0}, unit="percent")
    for table in ("forecasts", "quantiles", "outlook", "levels", "estimates"):
        each = [
            {"region": code, **row}
            for code in ("england", "us")
            for row in rows(client, f"/api/v1/regions/{code}/{table}.csv")
        ]
        assert each and rows(client, f"/api/v1/{table}.csv") == each


def test_pages_share_what_they_read_only_until_the_data_changes(client, on, settings, workers):
    settings.PAGE_CACHE_SECONDS = 300
    on("2022-12-15")
    series = store("england", DECEMBER, {"2022-12-14": 20.9})
    assert "20.9" in client.get("/").text
    with CaptureQueriesContext(connection) as made:
        assert "20.9" in client.get("/find/?q=Bath").text
    assert not any("surveillance_estimate" in query["sql"] for query in made)
    with workers():
        Hold.objects.create(region=series.region, reason="Wait.", made_by=User.objects.create())
    for address in ("/", "/api/v1/regions.csv", "/find/?q=Bath", "/briefing/", PAGE):
        assert "20.9" not in client.get(address, follow=True).text


def test_a_held_region_is_said_to_be_held_wherever_it_goes_missing(admin_client, on):
    on("2022-12-15")
    for code in ("england", "wales", "scotland"):
        series = store(code, DECEMBER, {"2022-12-14": 20.0})
    admin_client.force_login(User.objects.get())
    Hold.objects.create(region=series.region, reason="A doubt.", made_by=User.objects.get())
    held = "The figures for Scotland are being held back"
    assert part(admin_client, "/regions/scotland/embed/", "headline") == f"{held}."
    assert part(admin_client, "/regions/scotland/embed/", "credit") == "Flu Detector says why."
    assert part(admin_client, "/briefing/", "warnings") == f"{held}, and are left out."
    assert part(admin_client, "/briefing/?region=wales", "warnings") is None
    assert "being held back: Scotland." in admin_client.get("/compare/?region=wales&region=scotland").text
    assert "Scotland has been held back since 15 December 2022" in part(admin_client, "/admin/", "attention")


@pytest.mark.parametrize(("french", "axis"), [(90.0, None), (300.0, "log")])
def test_compare_keeps_the_shape_of_a_far_lower_line(client, on, french, axis):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-04": 0.0, "2022-12-11": 10.0})
    store("fr", DECEMBER, {"2022-12-11": french})
    page = client.get("/compare/?region=england&region=fr").text
    figure = json.loads(re.search('application/json">(.*?)</script>', page)[1])
    assert figure["layout"]["yaxis"].get("type") == axis


def test_the_seasons_that_levels_leave_out_are_named_where_there_are_rates_of_them(client, on, run):
    on("2022-12-15")
    for code, first_week in {"england": "2022-01-03", "wales": "2022-11-28"}.items():
        run.load("import_reports", f"region,week_start,rate,unit\n{code},{first_week},9,per_100k")
        store(code, DECEMBER, {"2022-12-14": 20.0}, limits=None)
    assert part(client, PAGE, "excluded") == "Left out as unusual: 2021/22."
    assert part(client, "/regions/wales/", "excluded") is None


def test_a_briefing_tells_when_its_own_region_has_changed_level(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-07": 12.0, "2022-12-14": 20.9})
    store("wales", DECEMBER, {"2022-12-07": 13.0, "2022-12-14": 15.0})
    assert "the level went up from baseline to medium." in part(client, "/briefing/?region=england", "points")
    assert "the level went" not in part(client, "/briefing/?region=wales", "points")


def test_a_country_that_heads_the_sites_briefing_carries_its_warning(client, on):
    on("2022-12-15")
    store("uk", weeks_to("2022-11-20", 9.0), {"2022-12-14": 20.0})
    for code in ("england", "wales", "scotland", "fr", "be", "ie"):
        store(code, DECEMBER, {"2022-12-14": 20.0})
    points = part(client, "/briefing/", "points")
    assert "United Kingdom: Flu-like illness is medium" in points
    assert "All 6 regions that have a level are above baseline: 6 medium." in points
    assert "late for United Kingdom" in part(client, "/briefing/", "warnings")


def test_an_old_trend_does_not_pass_for_todays_on_the_home_page(client, on):
    on("2022-12-15")
    store("england", DECEMBER, {"2022-12-07": 20.0, "2022-12-14": 10.0}, rising=0.1)
    store("wales", weeks_to("2022-01-09", 9.0), {"2022-01-16": 20.0})
    page = client.get("/").text
    assert "Probably falling" in page and "Probably rising" not in page


@pytest.mark.parametrize(
    ("code", "indicator", "leaves_out"),
    [("us-ny", "ili", True), ("us-ny", "flu-admissions", False), ("us-tx", "ili", False)],
)
def test_new_yorks_illness_says_that_it_leaves_out_the_city(client, on, code, indicator, leaves_out):
    on("2022-12-15")
    unit = "percent" if indicator == "ili" else "count"
    store(code, weeks_to("2022-12-03", 6.0, 8.0), {"2022-12-14": 9.0}, indicator=indicator, unit=unit)
    background = part(client, f"/regions/{code}/?indicator={indicator}", "background")
    assert ("leave out New York City," in background) == leaves_out
