"""Is it flu, who has it, and is it reaching hospitals: the words, on the page and in the API."""

from datetime import date, timedelta

import pytest
import time_machine
from django.contrib.auth.models import User

from surveillance.indicators import INDICATORS, Measure
from surveillance.models import Hold, OfficialRate, Region, Series
from surveillance.queries.age_bands import age_bands
from surveillance.queries.findings import findings
from surveillance.queries.reported import Reported
from surveillance.queries.viruses import compare_viruses, direction, flu_proxy

LAST_WEEK = 10  # Of 2024. In Europe it ends on 10 March.
TODAY = date(2024, 3, 20)


def load(run, region, unit, series, *, last_week=LAST_WEEK):
    """Each series is named by its indicator and perhaps its ages, and its figures end in the last week."""
    rows = []
    for name, values in series.items():
        indicator, _, age = name.partition(" ")
        for back, value in enumerate(reversed(values)):
            rows.append(f"{region},2024-W{last_week - back},{value},{unit},{indicator},{age or 'all'}")
    run.load("import_reports", ["region,week,rate,unit,indicator,age", *rows])


def reported(code):
    return Reported(Region.objects.get(code=code))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((10, 11, 12), "growing"),
        ((12, 11, 10), "falling"),
        ((10, 11, 11.9), "no clear change"),
        ((10, 20, 15), "no clear change"),
        ((0.1, 0.4, 0.9), "no clear change"),
        ((None, 5, 20), ""),
    ],
)
def test_a_change_is_called_only_if_it_is_large_and_has_not_turned(values, expected):
    weeks = {TODAY + timedelta(weeks=n - 2): value for n, value in enumerate(values) if value is not None}
    assert direction(weeks, TODAY, least_change=1) == expected


@pytest.mark.parametrize(
    ("flu", "covid", "rsv", "expected"),
    [
        (
            (30, 25, 20),
            (12, 12, 12),
            (11, 13, 16),
            "flu led with 20.0% of tests positive, against 16.0% for RSV and 12.0% for COVID-19. "
            "RSV was growing, from 11.0% two weeks before. Flu was falling, from 30.0% two weeks before.",
        ),
        ((0,), (0,), (0,), "no virus led: 0% of tests positive for flu, 0% for COVID-19 and 0% for RSV."),
        (
            (20, 20, 21),
            (),
            (),
            "flu stood at 21.0% of tests positive. Flu showed no clear change over two weeks. "
            "That week has no figure for COVID-19 or RSV.",
        ),
    ],
)
def test_the_sentence_says_which_virus_leads_and_which_grows(run, flu, covid, rsv, expected):
    load(run, "ie", "percent", {"flu-positivity": flu, "covid-positivity": covid, "rsv-positivity": rsv})
    sentence = compare_viruses(reported("ie"), Measure.POSITIVITY).sentence
    assert sentence == f"In the week to 10 March 2024, {expected}"


def test_viruses_are_compared_in_one_week_and_an_old_figure_is_not(run):
    load(run, "ie", "percent", {"flu-positivity": (10, 50)})
    load(run, "ie", "percent", {"rsv-positivity": (20,)}, last_week=9)
    load(run, "ie", "percent", {"covid-positivity": (90,)}, last_week=2)
    sentence = compare_viruses(reported("ie"), Measure.POSITIVITY).sentence
    assert sentence.startswith(
        "In the week to 3 March 2024, RSV led with 20.0% of tests positive, against 10.0%"
    )
    assert sentence.endswith("The last for COVID-19 is 90.0%, in the week to 14 January 2024.")


def test_a_count_is_given_per_100000_of_those_among_whom_it_was_made(run):
    Region.objects.filter(code__in=["us-ny", "us-nyc"]).update(population=5_000_000)
    load(run, "us-ny", "count", {"flu-admissions": (1200,)})
    load(run, "de-by", "count", {"flu-admissions": (1200,)})
    assert (
        "12.0 admissions per 100,000 people (1,200 in all)"
        in compare_viruses(reported("us-ny"), Measure.ADMISSIONS).sentence
    )
    assert "flu stood at 1,200 admissions." in compare_viruses(reported("de-by"), Measure.ADMISSIONS).sentence


def test_the_proxy_needs_both_figures_in_the_same_week(run):
    load(run, "ie", "per_100k", {"ili": (40, 50, 60)})
    assert flu_proxy(reported("ie")) is None
    load(run, "ie", "percent", {"flu-positivity": (25,)}, last_week=9)
    assert flu_proxy(reported("ie")).values == {date(2024, 3, 3): 12.5}


def test_only_the_bands_in_use_are_shown(run):
    load(run, "ie", "per_100k", {"ili 65+": (99,), "ili 15-64": (1,)}, last_week=8)
    load(run, "ie", "per_100k", {"ili 0-4": (30,), "ili 65-79": (10,), "ili 80+": (30,), "ili 0-14": (70,)})
    load(run, "ie", "per_100k", {"ili 5-14": (20,)})
    ages = age_bands(reported("ie"), INDICATORS["ili"])
    assert [band.age for band in ages.bands] == ["0-4", "5-14", "15-64", "65-79", "80+"]
    assert "highest at ages 0 to 4 and 80 and over, with 30.0 per 100,000 people" in ages.sentence
    assert "lowest at ages 65 to 79" in ages.sentence


def test_a_whole_takes_its_parts_figures_unless_one_is_held(run):
    for nation in ("england", "wales"):
        load(run, nation, "count", {"rsv-admissions": (100,)})
    admissions = INDICATORS["rsv-admissions"]
    assert reported("england-wales").of(admissions).values == {date(2024, 3, 10): pytest.approx(200)}
    assert reported("uk").of(admissions) is None
    Hold.objects.create(region=Region.objects.get(code="wales"), made_by=User.objects.create_user("analyst"))
    assert reported("wales").of(admissions) is None
    assert reported("england-wales").of(admissions) is None


def test_a_report_quotes_only_what_is_current_and_was_published(run):
    load(run, "ie", "percent", {"flu-positivity": (20,), "flu-positivity 0-4": (30,)})
    ireland, rates = Region.objects.get(code="ie"), OfficialRate.objects.all()
    assert [finding.heading for finding in findings(ireland, TODAY, rates)] == ["Is it flu?", "Who?"]
    assert findings(ireland, TODAY + timedelta(30), rates) == []
    assert findings(ireland, TODAY, rates.filter(published__lt="2024-03-11")) == []


@time_machine.travel(TODAY)
def test_a_section_appears_only_with_its_data_and_says_how_old_that_is(run, client):
    def sections():
        page = client.get("/regions/ie/").text
        return [name for name in ("viruses", "ages", "hospitals") if f'<section id="{name}"' in page]

    load(run, "ie", "per_100k", {"ili": (40, 50)})
    assert sections() == []
    load(run, "ie", "per_100k", {"ili 65+": (70,), "covid-admissions": (3,)})
    assert sections() == ["ages", "hospitals"]
    load(run, "ie", "percent", {"flu-positivity": (20,)})
    page = client.get("/regions/ie/").text
    assert "the proxy for flu itself was 10.0 per 100,000 people" in page
    assert "From a table that an analyst uploaded" in page and "ended 10 days ago" in page
    assert "does not say how things are now" not in page
    assert (
        client.get("/regions/ie/positivity.csv").text.splitlines()[1] == "2024-03-10,20,% of tests positive"
    )

    Hold.objects.create(region=Region.objects.get(code="ie"), made_by=User.objects.create_user("analyst"))
    assert sections() == []
    assert client.get("/regions/ie/positivity.csv").status_code == 404
    for table in ("series", "viruses", "proxy", "ages"):
        assert client.get(f"/api/v1/regions/ie/{table}").json()[table] == []


def test_the_api_has_the_same_figures(run, client):
    load(run, "ie", "per_100k", {"ili": (50,), "ili 65+": (70,)})
    load(run, "ie", "percent", {"flu-positivity": (10, 15, 20), "rsv-positivity": (5,)})

    def get(table, query=""):
        return client.get(f"/api/v1/regions/ie/{table}?{query}").json()[table]

    assert [(row["indicator"], row["age"]) for row in get("series")][:2] == [("ili", "all"), ("ili", "65+")]
    assert [(row["indicator"], row["value"], row["direction"], row["leads"]) for row in get("viruses")] == [
        ("flu-positivity", 20, "growing", True),
        ("rsv-positivity", 5, None, False),
    ]
    assert get("viruses", "as_of=2024-03-01") == []
    assert get("proxy") == [{"week_end": "2024-03-10", "proxy": 10, "ili": 50, "flu_positivity": 20}]
    assert get("ages") == [{"week_end": "2024-03-10", "age": "65+", "rate": 70}]
    assert get("rates", "age=65+")[0]["rate"] == get("rates", "age=65%2B")[0]["rate"] == 70


def test_with_few_seasons_a_week_is_ranked_and_the_epidemic_threshold_is_enough(
    run, client, analyst, workers
):
    first = date(2022, 10, 3)
    rows = [
        f"wales,{first + timedelta(weeks=n)},{10 + n % 52 + n // 52 / 2},per_100k" for n in range(52 + 20)
    ]
    run.load("import_reports", ["region,week_start,rate,unit", *rows])
    run("refresh")
    page = client.get("/regions/wales/").text
    assert "There is no level" in page
    assert "higher than in 20 of the 33 weeks of the one earlier flu season" in page

    entered = {"series": Series.objects.get(region__code="wales").pk, "season": 2023, "epidemic": 12}
    address = "/admin/surveillance/threshold/add/"
    assert "or the epidemic one alone" in analyst.post(address, entered | {"high": 30}).text
    with workers():
        analyst.post(address, entered)
    assert "Elevated" in client.get("/regions/wales/").text
    levels = {row["code"]: row["level"] for row in client.get("/api/v1/regions").json()["regions"]}
    assert levels["wales"] == "elevated"
