from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surveillance.errors import Refusal
from surveillance.readers.dates import is_day_first, parse_date, parse_time
from surveillance.readers.labels import read_labels
from surveillance.readers.numbers import decimal_mark, parse_number
from surveillance.readers.reports.week_columns import year_and_week


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["12,5", "1,234"], [12.5, 1.234]),
        (["12.5", "1,234"], [12.5, 1234]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1 234", "2.5%", "1e-3", "X", "n/a"], [1234, 2.5, 0.001, None, None]),
    ],
)
def test_the_other_numbers_settle_the_decimal_mark(cells, numbers):
    assert [parse_number(cell, decimal_mark(cells)) for cell in cells] == numbers


@pytest.mark.parametrize("cell", ["1,234", "inf", "1e999", "about 3", "#DIV/0!", "1.2.3", "e5"])
def test_a_doubtful_number_is_refused(cell):
    with pytest.raises(Refusal):
        parse_number(cell, None)


@given(
    st.dates(date(1990, 1, 1), date(2040, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]),
)
def test_unambiguous_spellings_give_the_same_date(day, spelling):
    assert parse_date(day.strftime(spelling), None) == day


@pytest.mark.parametrize(
    "cell",
    [
        "Fri Jan 05 2024 11:00:00 GMT+0100 (Central European Standard Time)",
        "2024-01-05 12:00:00 GMT+2",
        "2024-01-05 05:00:00 UTC-05:00",
        "5 Jan 2024 3:30 PM GMT+05:30",
        "Fri, 05 Jan 2024 10:00:00 GMT",
    ],
)
def test_an_offset_after_gmt_keeps_its_sign(cell):
    assert parse_time(cell, None) == datetime(2024, 1, 5, 10, tzinfo=UTC)


def test_a_column_settles_the_order_of_day_and_month():
    assert parse_date("01/02/2024", is_day_first(["01/02/2024", "15/02/2024"])) == date(2024, 2, 1)
    assert parse_date("01/02/2024", is_day_first(["01/02/2024", "1/16/2024"])) == date(2024, 1, 2)
    assert parse_date("45292", None) == date(2024, 1, 1)


@pytest.mark.parametrize(
    ("cell", "day_first"), [("01/02/2024", None), ("02/15/2024", True), ("March 2024", None), ("40", None)]
)
def test_a_doubtful_date_is_refused(cell, day_first):
    with pytest.raises(Refusal):
        parse_date(cell, day_first)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-W05",
        "2024w5",
        "202405",
        "202405.0",
        "2024 week 5",
        "W05 2024",
        "Week 5, 2024",
        "2024-05*",
    ],
)
def test_spellings_of_a_week_give_the_same_week(cell):
    assert year_and_week(cell) == (2024, 5)


@pytest.mark.parametrize("cell", ["45292", "45292.0", "2024", "20240105", "5.5", "05/01/2024", "05/2024"])
def test_a_date_or_a_year_is_no_week(cell):
    with pytest.raises(Refusal, match="is not a week"):
        year_and_week(cell)


def test_the_nan_that_python_writes_is_an_unknown_label():
    line = b'{"text": "flu", "related": 1.0, "infection": 0.0, "self": NaN}'
    assert read_labels(line) == {"flu": (True, False, None)}
