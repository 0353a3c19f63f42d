"""A post as a file states it, and the checks that make it fit to store."""

import math
import re
from datetime import datetime
from typing import Any, NamedTuple

from surveillance.errors import Refusal
from surveillance.readers.dates import FIRST_YEAR, parse_time
from surveillance.weeks import SECONDS_A_DAY

MAX_TEXT = 100_000
# 1E+18, 1.23E18, and 1,234,567,890,123,450,000. But 1e18 may be hexadecimal.
ROUNDED = re.compile(r"\d+[.,]\d+[eE]\+?\d+|\d+[eE]\+\d+|\d{1,3}([,. ]\d{3}){5,}([.,]0+)?|\d{16,}[.,]0+")
# Bluesky and Mastodon name a post by its address, which must stay as it is to be found again.
ADDRESSES = ("at://", "http")
# Spreadsheets keep this many digits of a number.
EXACT_DIGITS = 15
YES = ("true", "t", "yes", "y", "1", "1.0")
# As R, pandas and databases write it.
NO_VALUE = ("", "na", "n/a", "nan", "null", "none")
NO = ("false", "f", "no", "n", "0", "0.0", *NO_VALUE)
# R writes {} or [] for a missing value.
NO_DEGREES = (*NO_VALUE, "{}", "[]")
# A smaller number is no Unix time, and one that is a thousand times as large is in finer units.
SECONDS_IN_1973 = 1e8
UNIX_TIME = re.compile(r"\d{9,19}(\.\d+)?")
# 202401311230, with or without seconds. As milliseconds it would be a day in 1976.
COMPACT_TIME = re.compile(r"(20\d\d[01]\d[0-3]\d)([0-2]\d[0-5]\d(?:[0-5]\d)?)")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
TWITTER_TIME = re.compile(rf"\w{{3}} ({'|'.join(MONTHS)}) (\d\d) ([\d:]{{8}}) \+0000 (\d{{4}})")
ISO_WITHOUT_OFFSET = len("2024-01-31T12:30:00")


class Raw(NamedTuple):
    """Values of whatever type the file gave."""

    id: Any
    created_at: Any
    text: Any
    lat: Any = None
    lon: Any = None
    place: Any = None
    user_location: Any = None
    retweet: Any = None
    country: Any = None  # Of the place tag, as an ISO code.
    community: Any = None  # On Reddit.


# In place of a post or a fault, for a row that the analyst does not want or whose text was removed.
LEFT_OUT = ""


# Identity, seconds since 1970, whether only a day was given, text, latitude, longitude, place, profile,
# the place's country, and community.
Clean = tuple[str, float, bool, str, float, float, str, str, str, str]


def is_repost(raw: Raw) -> bool:
    flag = raw.retweet
    if flag and not isinstance(flag, bool):
        if str(flag).strip().lower() not in YES + NO:
            raise Refusal(f"retweet is {str(flag)[:40]!r}, not true or false.")
        flag = str(flag).strip().lower() in YES
    return bool(flag) or (isinstance(raw.text, str) and raw.text.startswith("RT @"))


def clean(raw: Raw, day_first: bool | None, latest: float) -> Clean:
    post_id, created_at, text, lat, lon, place, profile, _, country, community = raw
    if not isinstance(text, str):
        raise Refusal("There is no text.")
    if len(text) > MAX_TEXT:
        raise Refusal(f"The text is over {MAX_TEXT:,} characters.")
    seconds, day_only = _time(created_at, day_first)
    if seconds > latest:
        raise Refusal(f"{created_at} is in the future.")
    return (
        _identity(post_id, seconds, text),
        seconds,
        day_only,
        text,
        *_point(lat, lon),
        place if isinstance(place, str) else "",
        profile if isinstance(profile, str) else "",
        country if isinstance(country, str) else "",
        community_name(community) if isinstance(community, str) else "",
    )


def community_name(written: str) -> str:
    """Leeds, r/Leeds and its address are all "leeds"."""
    return written.strip().lower().rstrip("/").rpartition("/")[2]


def _identity(post_id: Any, seconds: float, text: str) -> str:
    name = str(post_id).strip() if isinstance(post_id, (str, int, float)) else ""
    if name.endswith(".0") and not name.startswith(ADDRESSES):  # It was taken for a number.
        name = name.removesuffix(".0")
    if name.isdigit():
        rounded = len(name) > EXACT_DIGITS and not name[EXACT_DIGITS:].strip("0")
    elif name.lower() not in NO_VALUE:
        rounded = ROUNDED.fullmatch(name) is not None
    else:
        raise Refusal("There is no id.")
    # Different posts may share an id that a spreadsheet has rounded.
    return f"{name} {seconds} {text}" if rounded else name


def _time(value: Any, day_first: bool | None) -> tuple[float, bool]:
    """Seconds since 1970, and whether only a day was given."""
    if isinstance(value, str) and len(value) > ISO_WITHOUT_OFFSET and value[4] == "-":
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            pass
        else:
            if moment.tzinfo and moment.year >= FIRST_YEAR:  # Nearly every post, so it comes first.
                return moment.timestamp(), False
    if isinstance(value, int) and SECONDS_IN_1973 <= value < 1000 * SECONDS_IN_1973:
        return value, False
    text = "" if value is None else str(value).strip()
    if not text:
        raise Refusal("There is no created_at.")
    if compact := COMPACT_TIME.fullmatch(text):
        return parse_time("T".join(compact.groups()), day_first).timestamp(), False
    if UNIX_TIME.fullmatch(text) and (seconds := float(text)) >= SECONDS_IN_1973:
        while seconds >= 1000 * SECONDS_IN_1973:  # Milliseconds, or finer.
            seconds /= 1000
        return seconds, False
    if ROUNDED.fullmatch(text):
        raise Refusal(f"The time {text!r} has been rounded by a spreadsheet.")
    if tweeted := TWITTER_TIME.fullmatch(text):  # The general parser would take most of an import's time.
        month, day, clock, year = tweeted.groups()
        text = f"{year}-{MONTHS.index(month) + 1:02}-{day}T{clock}"
    seconds = parse_time(text, day_first).timestamp()
    return seconds, ":" not in text and seconds % SECONDS_A_DAY == 0


def _point(lat: Any, lon: Any) -> tuple[float, float]:
    if not (isinstance(lat, float) and isinstance(lon, float)):
        lat, lon = _degrees(lat), _degrees(lon)
    if -90 <= lat <= 90 and -180 <= lon <= 180:
        # Some tools write 0, 0 for "unknown".
        return (lat, lon) if lat or lon else (math.nan, math.nan)
    if math.isnan(lat) and math.isnan(lon):
        return lat, lon
    if math.isnan(lat) or math.isnan(lon):
        raise Refusal("Only one of lat and lon is a number.")
    raise Refusal(f"lat {lat} and lon {lon} are not a point on the globe.")


def _degrees(value: Any) -> float:
    if value is None or (text := str(value).strip()).lower() in NO_DEGREES:
        return math.nan
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise Refusal(f"{text[:40]!r} is not a latitude or longitude.") from None
