from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surveillance.errors import Refusal
from surveillance.readers.dates import is_day_first, parse_date
from surveillance.readers.numbers import decimal_mark, parse_number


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
