import io

import pytest
from django.core.management import CommandError

from surveillance.models import DailyCount, Location, Marker, Post, Region
from tests.made_up import LEEDS, LONDON, post


def column(run, region, name="total", *options):
    return {row["date"]: row[name] for row in run("export_counts", "--region", region, *options)}


def test_49_centres_of_10_km_make_up_the_uk(db):
    centres = Location.objects.exclude(latitude=None)
    assert list(centres.values_list("radius_km", "region__country")) == [(10, "uk")] * 49


def test_a_post_counts_once_for_each_region_around_it(run):
    between_leeds_and_bradford, cardiff = {"lat": 53.795, "lon": -1.65}, {"lat": 51.48, "lon": -3.18}
    run.load(
        "import_posts",
        [
            post(1, **between_leeds_and_bradford),
            post(2, **LONDON),
            post(3, **cardiff),
            post(4, place="Glasgow"),
        ],
    )
    expected = {
        "north-england": "1",
        "central-england-wales": "1",
        "wales": "1",
        "england": "2",
        "england-wales": "3",
        "uk": "4",
    }
    assert {code: column(run, code)["2020-01-06"] for code in expected} == expected


def test_a_centre_reaches_10_km_and_the_rest_counts_for_the_nation(run):
    run.load("import_posts", [post(1, lat=52.628 + 0.088, lon=1.298), post(2, lat=52.628 + 0.092, lon=1.298)])
    assert sorted(Post.objects.values_list("location__name", flat=True)) == ["England", "Norwich"]


def test_the_point_comes_before_the_tag_and_the_tag_before_the_profile(run):
    run.load(
        "import_posts",
        [
            post(1, **LEEDS, place="Bristol"),
            post(2, place="Bristol", user_location="York"),
            post(3, user_location="York"),
        ],
    )
    assert sorted(Post.objects.values_list("location__name", flat=True)) == ["Bristol", "Leeds", "York"]


def test_region_places_only_posts_that_are_not_known_to_be_elsewhere(run):
    run.load("import_posts", [post(1), post(2, place="Lyon"), post(3, place="Berlin")], "--region", "fr")
    assert "2 stored, 0 duplicate, 0 repost, 1 unlocated" in run.said


def test_a_posts_day_is_the_local_day(run):
    lines = [
        post(1, at="2020-06-30T23:30:00Z", **LONDON),
        post(2, at="2020-07-01T03:00:00Z", place="Austin, TX"),
        post(3, at="2020-07-04", place="Austin, TX"),
    ]
    run.load("import_posts", lines)
    assert list(column(run, "uk")) == ["2020-07-01"]
    assert list(column(run, "us")) == ["2020-06-30", "2020-07-04"]


def test_bad_lines_are_reported_by_number_and_the_rest_go_in(run):
    lines = [
        post(1, **LEEDS),
        "{broken",
        "",
        post(2, at="soon", **LEEDS),
        post(3, None),
        post(4, lat=99, lon=0),
        post(5, "RT @a: flu", **LEEDS),
        post(6, "flu\0", **LEEDS),
    ]
    run.load("import_posts", "\n".join(lines).encode() + b'\n{"text": "\xff"}')
    for message in (
        "line 2: The line is not valid JSON",
        "line 4: 'soon'",
        "line 5: There is no text",
        "line 6: lat 99",
        "line 9: The line is not UTF-8",
    ):
        assert message in run.said
    assert "2 stored, 0 duplicate, 1 repost, 0 unlocated, 5 bad" in run.said


def test_overlapping_and_repeated_files_count_each_post_once(run):
    for numbers in ([1, 1, 2], [2, 3, 4], [2, 3, 4]):
        run.load("import_posts", [post(n, "flu, flu", **LEEDS) for n in numbers])
    assert column(run, "uk") == column(run, "uk", "flu") == {"2020-01-06": "4"}


def test_csv_gives_the_same_counts_however_it_was_saved(run):
    text = "Export\n\nID;Created at;Text;Lat;Lon\n"
    text += '1,2E+18;13/01/2020 09:00;"flu;\nugh";53,8;-1,55\n1,2E+18;01/02/2020 09:00;flu;53,8;-1,55\n'
    run.load("import_posts", text.encode("utf-8-sig"))
    assert column(run, "north-england", "flu") == {"2020-01-13": "1", "2020-02-01": "1"}


def test_nothing_that_names_a_person_is_stored(run):
    run.load("import_posts", [post(12345, "@ann has flu", **LEEDS)])
    assert Post.objects.get().text == "@user has flu"
    assert Post.objects.get().key != 12345


def test_a_source_of_the_other_kind_is_refused(run):
    run.load("import_posts", [post(1, **LEEDS)], "--source", "x")
    with pytest.raises(CommandError, match="holds a sample of all posts"):
        run.load("import_posts", [post(2, **LEEDS)], "--source", "x", "--filtered")


def test_a_file_without_locations_asks_for_the_region(run):
    with pytest.raises(CommandError, match="--region"):
        run.load("import_posts", [post(1)])


def test_a_filtered_day_is_zero_only_inside_the_covered_period(run):
    run.load(
        "import_posts",
        [post(1, "grippe"), post(2, "grippe", "2020-01-08T12:00:00Z")],
        "--region",
        "fr",
        "--filtered",
    )
    assert set(column(run, "fr").values()) == {""}  # Never its own size.
    totals = ["date,total", *(f"2020-01-0{day},50" for day in range(5, 10))]
    run.load("import_signals", totals, "--region", "fr", "--source", "filtered-posts")
    assert column(run, "fr", "gripp") == {"2020-01-06": "1", "2020-01-07": "0", "2020-01-08": "1"}
    assert set(column(run, "fr").values()) == {"50"}


def test_a_new_marker_is_recounted_only_where_every_text_is_stored(run):
    run.load("import_posts", [post(n, "Zebras!", f"2020-01-0{n}T12:00:00Z", **LEEDS) for n in (1, 2)])
    DailyCount.objects.filter(day="2020-01-01").update(with_text=0)
    run.load("import_markers", "The zebra and Sarah")
    assert "1 new markers" in run.said
    assert column(run, "uk", "zebra") == {"2020-01-01": "", "2020-01-02": "1"}


def test_french_markers_are_found_without_a_list(run):
    run.load(
        "import_posts",
        [post(n, f"{n} jours de grippe et de courbatures") for n in range(6)],
        "--region",
        "fr",
        "--filtered",
    )
    assert Marker.objects.get(stem="courbatur", language="fr").origin == "found"
    assert column(run, "fr", "courbatur") == {"2020-01-06": "6"}


def test_locate_shows_where_a_profile_would_count(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Cardiff\nBrooklyn, NY\nEarth\n")))
    assert [(row["place"], row["regions"]) for row in run("locate")] == [
        ("Cardiff", "central-england-wales england-wales uk wales"),
        ("New York City", "census-mid-atlantic hhs-2 us us-ny us-nyc"),
        ("", ""),
    ]


def test_a_city_of_ones_own_takes_only_its_posts_and_leaves_them_to_its_country(run, admin_client):
    cork = Region.objects.create(code="cork", name="Cork", country="ie", population=1)
    centre = {"name": "Cork", "region": cork.pk, "latitude": 51.9, "longitude": -8.47, "radius_km": 10}
    admin_client.post("/admin/surveillance/location/add/", centre)
    posts = [post(1, user_location="Cork, Ireland"), post(2, user_location="Dublin, Ireland")]
    run.load("import_posts", posts, "--region", "cork")
    assert "1 stored, 0 duplicate, 0 repost, 1 unlocated" in run.said
    run.load("import_posts", posts, "--region", "ie")
    assert (column(run, "cork"), column(run, "ie")) == ({"2020-01-06": "1"}, {"2020-01-06": "2"})


def test_an_import_to_the_wrong_region_can_be_undone_by_command(run):
    for region in ("fr", "ie"):
        run.load("import_posts", [post(1)], "--region", region)
    assert "undo_import" in run.said
    run("undo_import", run("undo_import")[-1]["number"])
    run.load("import_posts", [post(1)], "--region", "ie")
    assert (column(run, "fr"), column(run, "ie")) == ({}, {"2020-01-06": "1"})
