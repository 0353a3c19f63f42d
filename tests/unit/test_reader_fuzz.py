"""Whatever is done to a file, a reader ends in rows or in a refusal.

A reader that refused everything would meet that too. So each sample must be read while it is whole, and a
good share of the damaged ones must still give rows.
"""

from contextlib import suppress
from datetime import date
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surveillance.errors import Refusal
from surveillance.readers.reports import read_report
from surveillance.readers.reports.checks import checked_rates
from surveillance.readers.reports.entries import Context, Options
from surveillance.readers.reports.regions import Catalogue, KnownRegion
from surveillance.readers.signals import read_count_table
from surveillance.weeks import WeekSystem
from tests.archives import Reading
from tests.site.test_report_layouts import DATED, ILINET, TITLE, workbook
from tests.unit.test_post_formats import FORMATS
from tests.unit.test_unpacking import PACKERS

# Of the damaged files, at least this share must be read, and as many refused.
LEAST_SHARE = 0.05
TODAY = date(2025, 1, 1)
REGIONS = [
    KnownRegion(code, code.title(), [], country, weeks)
    for code, country, weeks in (("england", "uk", WeekSystem.ISO), ("us", "us", WeekSystem.MMWR))
]
CONTEXT = Context(Options(season=2019), Catalogue(REGIONS), TODAY)
REPORTS = [
    ILINET + "National,X,2020,1,2,3,9",
    "ILI per 100,000, 2019/20\nyear,week,date,England\n2020,3,13/01/2020,1\n,4,20/01/2020,2",
    "Per 100k\nRegion,2020-W01,2020-W02\nEngland,1,2",
    "location,target_end_date,target,observation,as_of\nUS,2015-10-24,ili perc,1.3,2015-10-24",
    "signal,report_time,geo_type,geo_value,reference_time,value\nwili,2024-01-12,nation,us,2024-01-06,3",
    "RCGP ILI England\n12 January 2023 - Week 2 report\nWeek number,ILI rate\n52,1\n1,2",
    "SARI Watch admission rates by age in season 2019-20\nWeek no,(a) RSV,\n,0 to 4,85+\n52,1,2\n1,2,3",
    "region,week,rate,unit,indicator,age\nengland,2020-W01,5,percent,rsv-positivity,0-4",
    "geography,metric,age,date,metric_value\nEngland,RSV_testing_positivityByWeek,05-14,2024-01-01,9",
]
PIECES = [
    b"",
    b",",
    b"\n",
    b'"',
    b";",
    b"0",
    b"99",
    b"-",
    b"e9",
    b"W",
    b"\xff",
    b"\0",
    b" ",
    b"/",
    b"{",
    b"\\ud800",
]


def as_bytes(sample):
    return sample if isinstance(sample, bytes) else sample.encode()


@st.composite
def damaged(draw, samples):
    content = as_bytes(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        content = content[:start] + draw(st.sampled_from(PIECES)) + content[start + draw(st.integers(0, 6)) :]
    return content


def rates_in(content):
    rates = checked_rates(read_report(content, CONTEXT), CONTEXT).rates
    assert all(rate.rate >= 0 and rate.week_start.weekday() in (0, 6) for rate in rates)
    return len(rates)


def days_in(content):
    table = read_count_table(content, TODAY)
    assert table.values.shape == (len(set(table.days)), len(table.terms))
    return len(table.days)


def posts_in(content):
    reading = Reading(content)
    assert all(post["identity"] and post["seconds"] > -1e9 for post in reading.posts)
    assert all(cause for _, cause in reading.bad)
    return len(reading.posts)


WORKBOOK = workbook([TITLE, DATED, ["Week number", "ILI rate"], [52, 1]])
TABLES = ["date,flu,total\n2020-01-06,1,9\n2020-01-07,2,9", "Week,flu: (UK)\n2020-01-05,<1\n2020-01-12,3"]
POSTS = [content for content, _ in FORMATS.values()]
ARCHIVES = [*POSTS, *(pack(POSTS[0]) for pack in PACKERS.values())]


def rows_of_damaged(count_rows, samples, examples):
    """How many rows each damaged file gave. A refused one gave none."""
    found = []

    @settings(max_examples=examples)
    @given(damaged(samples))
    def read_or_refuse(content):
        found.append(0)
        with suppress(Refusal):
            found[-1] = count_rows(content)

    read_or_refuse()
    return found


@pytest.mark.parametrize(
    ("count_rows", "samples", "rows", "examples"),
    [
        (rates_in, REPORTS, [1, 2, 2, 1, 1, 2, 4, 1, 1], 750),
        (days_in, TABLES, [2, 2], 300),
        (posts_in, ARCHIVES, [1] * len(ARCHIVES), 1500),
    ],
    ids=["reports", "count tables", "posts"],
)
def test_damage_is_read_past_or_refused(count_rows, samples, rows, examples):
    assert [count_rows(as_bytes(sample)) for sample in samples] == rows
    found = rows_of_damaged(count_rows, samples, examples)
    assert LEAST_SHARE < fmean(map(bool, found)) < 1 - LEAST_SHARE


def test_a_damaged_workbook_is_read_or_refused():
    """Its checksums catch nearly any damage. There are few examples, as each starts a process."""
    assert rates_in(WORKBOOK) == 1
    assert set(rows_of_damaged(rates_in, [WORKBOOK], examples=10)) <= {0, 1}
