"""Search, maps, and regions with outlines of their own."""

import json
import re

import pytest
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from surveillance.drawing.layout import lay_out
from surveillance.models import Outline, Post, Region
from tests import made_up
from tests.site.results import part, store, text_of, weeks_to

HARROGATE, BATH = {"lat": 53.99, "lon": -1.54}, {"lat": 51.38, "lon": -2.36}


def box(west, south, east, north, **properties):
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


YORKSHIRE = box(-2.0, 53.6, -0.8, 54.3, code="Yorkshire", name="Yorkshire")


@pytest.fixture
def rated(db, time_machine):
    time_machine.move_to("2022-12-15T12:00Z")

    def rate(*codes):
        for code in codes:
            store(code, weeks_to("2022-12-04", 9.0), {"2022-12-14": 20.0})

    return rate


def found(client, text):
    """The first region that each match leads to."""
    matches = client.get("/find/", {"q": text, "part": ""}).text.split("<li>")[1:]
    return [link[1] if (link := re.search(r'href="/regions/([\w-]+)/', match)) else None for match in matches]


def mapped(client):
    """Each region on the home page's maps, and whether it has a tile."""
    areas = re.findall(r'<a href="/regions/([\w-]+)/" class.*?<path d="([^"]*)', client.get("/").text)
    return {code: "h" in path for code, path in areas}


def test_any_town_abbreviation_or_country_leads_to_the_smallest_region_with_data(client, rated):
    rated("uk", "england", "north-england", "south-england", "us", "us-tx", "us-il", "hhs-5", "be")
    expected = {
        "Scotland": "uk",
        "UK": "uk",
        "bath": "south-england",
        "Leeds": "north-england",
        "Lincoln, UK": "england",
        "Chicago": "us-il",
        "TX": "us-tx",
        "Detroit": "hhs-5",
        "Seattle, WA": "us",
        "usa": "us",
        "Belgium": "be",
        "Dinant": "be",
        "liege": "be",
        "Illin": "us-il",
        "France": None,
        "Lyon": None,
    }
    assert {text: found(client, text)[0] for text in expected} == expected
    assert found(client, "Birmingham")[:2] == ["england", "us"]
    assert client.get("/find/?q=Manchester").text.count("an estimated") < len(found(client, "Manchester"))
    assert found(client, "Paris")[0] == "us-tx"
    assert "no figures for Paris (France)" in text_of(client.get("/find/?q=Paris").text)
    assert client.get("/find/?q=tx").url == "/regions/us-tx/"
    leeds = text_of(client.get("/find/?q=Leeds").text)
    assert (
        "Leeds (England) is in North England" in leeds and "Larger regions: England; United Kingdom" in leeds
    )
    page = client.get("/find/", {"q": "<b>\x00xyzzy"}).text
    assert "No place called" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Manchestr", "Manchester"),
        ("Pensylvania", "Pennsylvania"),
        ("lodnon, UK", "London"),
        ("Los Angelas", "Los Angeles"),
        ("Philad", "Philadelphia"),
    ],
)
def test_a_misspelt_or_unfinished_name_gets_suggestions(client, rated, text, meant):
    rated("england", "us-pa")
    assert part(client, f"/find/?q={text}", "suggestions").startswith(f"Did you mean: {meant}")


def test_a_search_tells_an_unknown_name_from_a_place_without_figures(client, rated):
    rated("england")
    # Nothing is suggested for a true name, nor from a country without figures.
    for text, reason in {
        "LS1 4AP": "No place called “LS1 4AP” is known here",
        "Marseile": "No place called “Marseile” is known here",
        "Glasgow": "no figures for Glasgow (Scotland)",
        "Leeds&indicator=ari": "no estimate of acute respiratory illness for Leeds (England)",
    }.items():
        page = text_of(client.get(f"/find/?q={text}").text)
        assert reason in page and "Did you mean" not in page
    assert 'href="/find/?q=Leeds&amp;indicator=ili"' in client.get("/find/?q=Leedz&indicator=ili&part").text


def test_maps_take_the_finest_regions_and_give_small_or_far_ones_a_tile(run, client, rated):
    run.load(
        "import_reports",
        ["region,week_start,rate,unit", *(f"de-{code},2022-11-28,9,per_100k" for code in ("by", "hb"))],
    )
    rated("de", "de-by", "de-hb", "us", "hhs-9", "us-ca", "us-dc", "us-hi", "us-nyc")
    assert mapped(client) == {
        "de-by": False,
        "de-hb": True,
        "us-ca": False,
        "us-dc": True,
        "us-hi": True,
        "us-nyc": True,
        "hhs-9": False,
    }


def test_an_imported_region_is_mapped_found_and_takes_later_posts(run, client, rated):
    for _ in range(2):
        run.load("import_regions", collection(YORKSHIRE))
        assert run.said == "Yorkshire (yorkshire): part of England.\n"
    run.load(
        "import_posts", [made_up.post(n, **place) for n, place in enumerate((HARROGATE, made_up.LEEDS, BATH))]
    )
    assert sorted(Post.objects.values_list("location__name", flat=True)) == ["England", "Leeds", "Yorkshire"]
    totals = {code: run("export_counts", "--region", code)[0]["total"] for code in ("yorkshire", "england")}
    assert totals == {"yorkshire": "2", "england": "3"}
    rated("yorkshire", "england")
    assert mapped(client) == {"england": False, "yorkshire": False}
    assert found(client, "Harrogate") == ["yorkshire"]


def test_outlines_nest_and_one_that_crosses_a_border_says_so(run):
    run.load(
        "import_regions",
        collection(
            box(-1.7, 53.9, -1.4, 54.1, code="harrogate", name="Harrogate", population=160000),
            YORKSHIRE,
            box(-94.9, 38.8, -94.2, 39.4, code="kc", name="Kansas City"),
            box(2.1, 48.7, 2.6, 49.0, code="paris", name="Paris"),
        ),
    )
    assert "Harrogate (harrogate): part of Yorkshire." in run.said
    assert "Kansas City (kc): part of Missouri; it reaches into Kansas" in run.said
    paris = Region.objects.get(code="paris")
    assert (paris.country, paris.language, paris.time_zone) == ("fr", "fr", "Europe/Paris")
    run.load("import_posts", [made_up.post(1, **HARROGATE), made_up.post(2, lat=48.85, lon=2.35)])
    assert sorted(Post.objects.values_list("location__name", flat=True)) == ["Harrogate", "Paris"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("code,name\na,b", "not GeoJSON"),
        ("[" * 100_000, "not GeoJSON"),
        (collection(), "at least one feature"),
        (collection(YORKSHIRE, box(0, 52, 1, 53, NAME="Fens")), "Feature 2: It has no property 'code'"),
        (collection(box(430000, 430000, 440000, 440000, code="a", name="A")), "WGS 84"),
        (collection(YORKSHIRE, box(53.6, -2, 53.7, -1.9, code="a", name="A")), "longitude before latitude"),
        (
            collection(YORKSHIRE, box(0, 52, 1, 53, code="yorkshire", name="Fens")),
            "already that of Yorkshire",
        ),
        (collection(YORKSHIRE, box(0, 52, 0.5, 52.5, code="fr", name="Fens")), "that is France"),
        (collection(box(0, 52, 1, 53, code="a b", name="A")), "letters, digits and hyphens"),
        (collection({**YORKSHIRE, "geometry": {"type": "Point", "coordinates": [0, 52]}}), "Polygon"),
        (collection({**YORKSHIRE, "geometry": {"type": "Polygon", "coordinates": [[[0, "x"]]]}}), "polygon"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_stored(run, content, cause):
    with pytest.raises(CommandError, match=cause):
        run.load("import_regions", content)
    assert not Outline.objects.exists() and not Region.objects.filter(code="yorkshire").exists()


def test_an_outline_can_be_given_in_the_admin(admin_client):
    form = {"code": "dales", "name": "Dales", "country": "uk", "population": 1000, "language": "en"}
    form |= {"time_zone": "Europe/London", "weeks": "iso", "season_week": 40}
    address = "/admin/surveillance/region/add/"
    assert (
        "not GeoJSON"
        in admin_client.post(address, {**form, "outline_file": SimpleUploadedFile("a", b"x")}).text
    )
    file = SimpleUploadedFile("a.geojson", json.dumps(YORKSHIRE["geometry"]).encode())
    assert (
        "Dales is part of England"
        in admin_client.post(address, {**form, "outline_file": file}, follow=True).text
    )
    assert Outline.objects.get().shape.bounds == (-2.0, 53.6, -0.8, 54.3)


def test_a_maps_legend_names_the_grey_of_land_without_data_only_where_there_is_some(client, rated):
    rated("england", "wales")
    assert "No data" in client.get("/").text
    rated("scotland", "northern-ireland")
    assert "No data" not in client.get("/").text


def test_land_that_is_drawn_twice_runs_the_same_way_round_and_so_stays_filled():
    country = shapely.box(0, 50, 4, 54)
    division = shapely.box(1, 51, 2, 52)
    grounds = {lay_out((), (country, land), country).ground for land in (division, division.reverse())}
    assert len(grounds) == 1
