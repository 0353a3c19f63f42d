"""Records that are odd, files that come in pairs, and layouts that an analyst explains."""

import json

import pytest

from surveillance.readers.mapping import ColumnMap
from tests.archives import BRISTOL, NOON, NOON_SECONDS, Reading, lines, tarred, v2, zipped
from tests.resaving import RESAVINGS, resaved

WRAPPERS = {
    "array": lambda records: records,
    "v2 page": lambda records: {"data": records, "includes": {"users": [{}, 3], "places": {}}},
    "v1 page": lambda records: {"statuses": records},
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
@pytest.mark.parametrize("odd", [{}, None, [], "text", v2(9, geo={"coordinates": {"coordinates": [1]}})])
def test_an_odd_record_costs_only_itself(wrap, odd):
    reading = Reading(lines(wrap([v2(1), odd, v2(2)])))
    assert reading.column("identity") == ["1", "2"]
    assert len(reading.bad) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"geo": {"coordinates": {"coordinates": {}}}},
        {"referenced_tweets": [{}]},
        {"lat": {}, "lon": {}, "retweet": {}, "user_location": {}},
    ],
)
def test_an_empty_object_is_a_missing_value(fields):
    reading = Reading(lines([v2(1, **fields)]))
    assert (reading.column("lat"), reading.bad) == ([None], [])


@pytest.mark.parametrize("missing", ["NA", "nan", "NULL"])
def test_posts_without_an_id_are_not_taken_for_copies_of_each_other(missing):
    reading = Reading(
        f"id,created_at,text\n{missing},{NOON},flu\n{missing},{NOON},cough\n1,{NOON},tea\n".encode()
    )
    assert (reading.column("identity"), len(reading.bad)) == (["1"], 2)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_academictwitter_files_are_joined_with_their_users_and_places(pack):
    members = {
        "data_1.json": [v2(1, author_id="u"), v2(2, geo={"place_id": "p1"})],
        "data_3.json": [v2(3, author_id="u")],
        "users_1.json": {"users": [{"id": "u", "location": "Leeds"}], "places": [BRISTOL]},
    }
    reading = Reading(pack({name: json.dumps(value, indent=1).encode() for name, value in members.items()}))
    assert reading.column("profile") == ["Leeds", "", ""]
    assert reading.column("place") == ["", "Bristol, England", ""]
    assert (reading.bad, reading.problems) == ([], [])


def test_a_damaged_file_of_users_does_not_cost_the_tweets():
    reading = Reading(zipped({"data_1.json": lines([v2(1)]), "users_1.json": b'{"users": [{'}))
    assert reading.column("identity") == ["1"]


@pytest.mark.parametrize("how", RESAVINGS)
def test_named_columns_win_over_usual_names(how):
    text = f"tid,text,melding,sted,sprak\n{NOON},a title,got flu,Leeds,en\n{NOON},a title,syk,Oslo,no\n"
    mapping = ColumnMap({"created_at": "tid", "text": "melding", "user_location": "sted"}, {"sprak": ["en"]})
    reading = Reading(resaved(text, how), mapping=mapping)
    (post,) = reading.posts
    assert (post["seconds"], post["text"].lower(), post["profile"].lower()) == (
        NOON_SECONDS,
        "got flu",
        "leeds",
    )
    assert reading.bad == []


def test_nested_keys_are_named_by_their_path():
    records = [{"nr": n, "at": f"{12 + n}/01/2020", "says": {"body": "flu"}} for n in range(2)]
    mapping = ColumnMap({"id": "nr", "created_at": "at", "text": "says.body"})
    reading = Reading(lines(*records), mapping=mapping)
    assert (reading.column("identity"), reading.column("text")) == (["0", "1"], ["flu", "flu"])
