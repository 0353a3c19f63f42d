import json

import pytest

from tests.archives import BRISTOL, NOON, NOON_SECONDS, Reading, lines, skeet, table, v1, v2

LEEDS = {"lat": 53.8, "lon": -1.55}
USER = "{'description': 'a', 'location': \"St John's\", 'id': 5}"
SNSCRAPE = {"_type": "Tweet", "date": "2020-01-06 12:00:00+00:00", "id": 7, "retweetedTweet": None}
TWINT = {"id": "7", "date": "2020-01-06", "time": "04:00:00", "tweet": "got flu"}
RTWEET = {"user_id": "x1", "status_id": "x7", "created_at": "2020-01-06 12:00:00", "text": "got flu"}
FORMATS = {
    "v1.1 point": (lines(v1(7, coordinates={"coordinates": [-1.55, 53.8]})), LEEDS),
    "v1.1 old point": (lines(v1(7, geo={"coordinates": [53.8, -1.55]}, coordinates=None)), LEEDS),
    "v1.1 long": (lines(v1(7, "got…", extended_tweet={"full_text": "got flu"})), {}),
    "v1.1 search": (lines({"statuses": [v1(7, user={"location": "York"})]}), {"profile": "York"}),
    "v1.1 venue": (
        lines(
            v1(7, place={"place_type": "poi", "bounding_box": {"coordinates": [[[-2, 53], [-2.2, 53.2]]]}})
        ),
        {"place": "53.1000, -2.1000"},
    ),
    "v2 stream": (lines({"data": v2(7, "got…", note_tweet={"text": "got flu"})}), {}),
    "v2 author": (
        lines({"data": [v2(7, author_id="u")], "includes": {"users": [{"id": "u", "location": "York"}]}}),
        {"profile": "York"},
    ),
    "twarc2 flat": (
        lines(
            v2(7, geo={**BRISTOL, "coordinates": {"coordinates": [-1.55, 53.8]}}, author={"location": "York"})
        ),
        {**LEEDS, "place": "Bristol, England", "country": "GB", "profile": "York"},
    ),
    "twarc2 csv": (
        table(
            v2(7, "got\\nflu", **{"geo.coordinates.coordinates": "[-1.55, 53.8]", "author.location": "York"})
        ),
        {**LEEDS, "profile": "York", "text": "got\nflu"},
    ),
    "twarc csv": (table(v2(7, tweet_type="original", coordinates="-1.550000 53.800000")), LEEDS),
    "rtweet": (
        table({**RTWEET, "is_retweet": "FALSE", "geo_coords": "53.8 -1.55", "country_code": "NA"}),
        {**LEEDS, "country": ""},
    ),
    "rtweet without a point": (
        table({**RTWEET, "is_retweet": "FALSE", "geo_coords": "NA|NA", "location": "York"}),
        {"lat": None, "profile": "York"},
    ),
    "snscrape csv": (
        table(
            {
                **SNSCRAPE,
                "content": "got flu",
                "user": USER,
                "coordinates": "{'longitude': -1.55, 'latitude': 53.8}",
            }
        ),
        {**LEEDS, "profile": "St John's"},
    ),
    "snscrape corner of a place": (
        lines(
            {
                **SNSCRAPE,
                "rawContent": "got flu",
                "coordinates": {"longitude": -10.0, "latitude": 49.0},
                "place": {"fullName": "England, United Kingdom", "type": "admin", "countryCode": "GB"},
            }
        ),
        {"lat": None, "place": "England, United Kingdom"},
    ),
    "snscrape four columns": (
        table({"Datetime": NOON, "Tweet Id": 7, "Text": "got flu", "Username": "a"}),
        {},
    ),
    "twint": (table({**TWINT, "created_at": "2020-01-06 04:00:00 PST", "timezone": "-0800"}), {}),
    "twint re-saved": (table({**TWINT, "created_at": "2020-01-06 04:00:00 PST", "timezone": "-800"}), {}),
    "old twint": (table({**TWINT, "created_at": NOON_SECONDS * 1000, "timezone": "PST"}), {}),
    "jetstream": (
        lines(skeet("k", NOON_SECONDS * 10**6)),
        {"identity": "at://did:plc:a/app.bsky.feed.post/k"},
    ),
    "mastodon": (
        lines(
            [{"id": "1", "uri": "u", "created_at": NOON, "content": "<p>I&#39;ve<br />#<span>flu</span></p>"}]
        ),
        {"identity": "u", "text": "I've #flu"},
    ),
    "plain with more keys": (lines(v2(7, author_id="u", user={"a": 1}, **LEEDS)), LEEDS),
    "plain as pandas writes it": (lines(v2(7, lat=float("nan"), lon=float("nan"))), {"lat": None}),
    "indented": (json.dumps([v2(7, Latitude=53.8, Longitude=-1.55)], indent=2).encode(), LEEDS),
    "date and time apart": (table({"id": 7, "date": "2020-01-06", "time": "12:00", "text": "got flu"}), {}),
    "time without separators": (table(v2(7, created_at="202001061200")), {}),
    "time without separators, to the second": (lines(v2(7, created_at=20200106120000)), {}),
    "id that was taken for a number": (table(v2("7.0")), {}),
    "address that ends like a number": (
        lines(skeet("k.0", NOON_SECONDS * 10**6)),
        {"identity": "at://did:plc:a/app.bsky.feed.post/k.0"},
    ),
    "escaped": (lines(v1(7, "flu &amp; \ud83d")), {"text": "flu & ?"}),
}


@pytest.mark.parametrize(("content", "expected"), FORMATS.values(), ids=FORMATS)
def test_each_format_gives_its_post(content, expected):
    reading = Reading(content)
    expected = {"identity": "7", "seconds": NOON_SECONDS, "text": "got flu", **expected}
    assert (reading.bad, reading.problems) == ([], [])
    assert [{name: post[name] for name in expected} for post in reading.posts] == [expected]


@pytest.mark.parametrize(
    "content",
    [
        lines(v1(2, "RT @a: day three in bed with…", retweeted_status=v1(1, "day three in bed with flu"))),
        lines({"data": [v2(2, referenced_tweets=[{"type": "retweeted", "id": "1"}])]}),
        lines(v2(2, referenced_posts=[{"type": "retweeted", "id": "1"}])),
        table(v2(2, **{"referenced_tweets.retweeted.id": "1"})),
        table(v2(2, tweet_type="retweet")),
        table({**RTWEET, "is_retweet": "TRUE"}),
        lines({**SNSCRAPE, "content": "flu", "retweetedTweet": {"id": 1}}),
        lines({"uri": "u", "content": "", "reblog": {"content": "flu"}}),
    ],
)
def test_a_repost_is_skipped_so_its_shortened_text_never_counts(content):
    reading = Reading(content)
    assert (reading.reposts, reading.posts, reading.bad) == (1, [], [])


def test_a_post_that_others_embed_is_one_post():
    replies = [v2(n, referenced_tweets=[{"type": "replied_to", **v2(1)}]) for n in (2, 3)]
    pages = [{"data": [post], "includes": {"tweets": [v2(1)]}} for post in (v2(1), *replies)]
    assert Reading(lines(*pages)).column("identity") == ["1", "2", "3"]
    assert Reading(lines(v1(1), v1(2, quoted_status=v1(1)))).column("identity") == ["1", "2"]


def test_notices_and_likes_are_neither_posts_nor_bad():
    like = skeet("k", 1)
    like["commit"]["collection"] = "app.bsky.feed.like"
    notices = {"delete": {"status": {}}}, {"limit": {}}, {"meta": {}}, like, skeet("k", 1, operation="delete")
    reading = Reading(lines(*notices, v1(1)))
    assert (len(reading.posts), reading.bad) == (1, [])


@pytest.mark.parametrize(
    "rounded",
    ["1.23457E+18", "1,23457E+18", "1.23457E18", "1234567890123450000", "1,234,567,890,123,450,000"],
)
def test_rounded_ids_do_not_merge_posts(rounded):
    reading = Reading(table(v2(rounded, "one"), v2(rounded, "two"), v2(rounded, "one")))
    assert len(set(reading.column("identity"))) == 2


def test_a_stray_quote_spoils_only_its_own_row():
    rows = [
        "id,created_at,text",
        f'1,{NOON},"never closed',
        f"2,{NOON},two",
        f'3,{NOON},"a\nb"',
        f'4,{NOON},"Flu" ok',
    ]
    reading = Reading("\n".join(rows).encode())
    assert reading.column("text") == ["two", "a\nb", "Flu ok"]
    assert reading.bad == [(2, "A quote is not closed.")]


@pytest.mark.parametrize("write", [table, lines])
def test_the_order_of_day_and_month_holds_for_earlier_and_later_parts(write):
    days = ["02/01/2020"] * 9000 + ["13/01/2020"] + ["01/02/2020"] * 9000
    rows = [v2(n, created_at=f"{day} 09:00") for n, day in enumerate(days)]
    assert Reading(write(*rows)).column("seconds") == [1577955600] * 9000 + [1578906000] + [1580547600] * 9000
    assert "day or the month first" in Reading(write(*rows[:9000])).bad[8999][1]


def test_every_sample_is_read_without_a_bad_record(real_data):
    readings = {path.name: Reading(path.read_bytes()) for path in (real_data / "posts/formats").iterdir()}
    assert all(reading.posts and not reading.bad and not reading.problems for reading in readings.values())
    pages, rows = readings["twarc2_pages.jsonl"], readings["twarc_csv.csv"]
    assert (pages.posts, pages.reposts) == (rows.posts, rows.reposts)


def test_an_old_post_that_reaches_bluesky_today_is_a_repost():
    now = 1_732_363_200_000_000
    ages = {"wrong clock": -9 * 3600, "late": 23 * 3600, "resent": 25 * 3600, "imported": 3e8}
    frames = [skeet(n, now, text, age=age) for n, (text, age) in enumerate(ages.items())]
    reading = Reading("\n".join(map(json.dumps, frames)).encode())
    assert (reading.column("text"), reading.reposts) == (["wrong clock", "late"], 2)
