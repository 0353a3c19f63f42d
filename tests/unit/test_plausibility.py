"""Rates that are possible, but look like a mistake."""

from datetime import date, timedelta

import pytest

from surveillance.readers.reports.entries import SeriesKey
from surveillance.readers.reports.plausibility import doubts, year_breaks

ILI = SeriesKey("wales", "ili", "all")
STEADY = [10, 10, 10, 10, 10]


def weekly(rates, first=0):
    return {date(2024, 1, 1) + timedelta(weeks=week): rate for week, rate in enumerate(rates, first)}


@pytest.mark.parametrize(
    ("given", "doubt"),
    [
        (weekly([12, 14], first=5), None),
        (weekly([100] * 5), "the rates are about 10 times the stored ones. Check the unit."),
        (weekly([10, 80], first=4), "80 in the week of 2024-02-05 jumps from 10 in the week of 2024-01-29."),
        # A whole file that comes again, with its first week mistyped.
        (
            weekly([90, 10, 10, 10, 10]),
            "90 in the week of 2024-01-01 jumps from 10 in the week of 2024-01-08.",
        ),
    ],
)
def test_a_slip_is_pointed_out_once(given, doubt):
    assert list(doubts(weekly(STEADY), given, ILI)) == ([doubt] if doubt else [])


@pytest.mark.parametrize(
    ("rate", "doubt"),
    [(55, None), (3800, "the rates are about 100 times the stored ones. Check the unit.")],
)
def test_a_new_week_is_held_against_the_weeks_before_it_and_not_against_summers(rate, doubt):
    stored = weekly([2] * 40 + [10, 19, 38])
    assert list(doubts(stored, weekly([rate], first=43), ILI)) == ([doubt] if doubt else [])


def test_a_jump_that_is_stored_already_or_in_an_age_band_passes():
    jumping = weekly([10, 10, 90, 10, 10])
    assert list(doubts(jumping, jumping, ILI)) == []
    assert list(doubts({}, jumping, ILI._replace(age="0-4"))) == []


@pytest.mark.parametrize(
    ("weeks", "doubted"),
    [([0, 1, 2, 55, 4, 5], ["Line 3"]), ([5, 4, 55, 2], ["Line 2"]), ([9, 62, 20, 80, 3, 40, 30, 7], [])],
)
def test_a_slip_of_a_year_is_doubted_only_among_weeks_in_order(weeks, doubted):
    rows = [(line, date(2024, 1, 1) + timedelta(weeks=week)) for line, week in enumerate(weeks)]
    assert [note[:6] for note in year_breaks(rows)] == doubted
