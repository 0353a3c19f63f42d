"""The shapes in which counts arrive."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surveillance.errors import Refusal
from surveillance.readers.mapping import NO_MAPPING, ColumnMap, UnknownLayout
from surveillance.readers.numbers import UNREAD, parse_number, parse_plain
from surveillance.readers.signals import read_count_table
from surveillance.readers.trends import scales
from surveillance.readers.wide_rows import MIN_CELLS
from tests.resaving import RESAVINGS, resaved

TODAY = date(2022, 2, 9)
DAYS = [date(2022, 1, 16), date(2022, 1, 23), date(2022, 1, 30)]
ROWS = "2022-01-16,40,<1\n2022-01-23,100,3\n2022-01-30,70,9\n2022-02-06,20,1\n"
VALUES = [[40, 0.5], [100, 3], [70, 9]]
GOOGLE = {
    "English": "Category: All categories\n\nWeek,flu: (Wales),cough: (Wales)\n" + ROWS,
    "French": "Catégorie\xa0: Toutes catégories\n\nSemaine,flu: (Galles),cough: (Galles)\n"
    + ROWS.replace("<1", "<\xa01"),
    "Japanese": "カテゴリ: すべて\n\n週,flu: (日本),cough: (日本)\n" + ROWS.replace("<1", "1 未満"),
    "newer": "Time,flu,cough\n" + ROWS,
    "newer, in German": "Zeit,flu,cough\n" + ROWS,
    "pytrends": "date,flu,cough,isPartial\n2022-01-16,40,0.5,False\n2022-01-23,100,3,False\n"
    "2022-01-30,70,9,False\n2022-02-06,20,1,True\n",
    "gtrendsR": ",date,hits,keyword,geo,time,category\n"
    + "".join(
        f"1,{day},{hits[n]},{term},GB-WLS,today 12-m,0\n"
        for n, term in enumerate(["flu", "cough"])
        for day, *hits in (row.split(",") for row in ROWS.split())
    ),
}
OTHERS = {
    "dates across": (
        "Language,Title,2022-01-16,2022-01-23,2022-01-30\nen,Flu,40,100,70\nen,Cough,0.5,3,9\n",
        NO_MAPPING,
    ),
    "a start and an end": (
        "from,to,flu,cough\n2022-01-16,2022-01-23,40,0.5\n2022-01-23,2022-01-30,100,3\n2022-01-30,2022-02-06,70,9\n",
        ColumnMap({"date": "from"}),
    ),
    "dates without a heading": (
        ",flu,cough\n2022-01-16,40,0.5\n2022-01-23,100,3\n2022-01-30,70,9\n",
        NO_MAPPING,
    ),
    "row numbers": (
        "X,Unnamed: 0.1,date,flu,cough\n1,0,2022-01-16,40,0.5\n2,1,2022-01-23,100,3\n3,2,2022-01-30,70,9\n",
        NO_MAPPING,
    ),
    "named terms": (
        "dag,fylke,a,b,c\n2022-01-16,3,40,0.5,7\n2022-01-16,46,1,1,1\n2022-01-23,3,100,3,7\n2022-01-30,3,70,9,7\n",
        ColumnMap({"date": "dag", "flu": "a", "cough": "b"}, {"fylke": ["3"]}),
    ),
    "a row for each term": (
        "dag,ord,antall\n2022-01-30,flu,70\n2022-01-30,cough,9\n2022-01-16,cough,0.5\n2022-01-16,flu,40\n"
        "2022-01-23,flu,100\n2022-01-23,cough,3\n",
        ColumnMap({"date": "dag", "term": "ord", "count": "antall"}),
    ),
}


def read(text, mapping=NO_MAPPING, today=TODAY):
    return read_count_table(text if isinstance(text, bytes) else text.encode(), today, mapping)


@pytest.mark.parametrize("how", RESAVINGS)
@pytest.mark.parametrize("layout", [*GOOGLE, *OTHERS])
def test_each_layout_gives_the_same_counts_however_it_was_saved(layout, how):
    text, mapping = OTHERS.get(layout) or (GOOGLE[layout], NO_MAPPING)
    table = read(resaved(text, how), mapping)
    assert (table.days, table.terms, table.values.tolist()) == (DAYS, ["flu", "cough"], VALUES)
    assert table.weekly
    assert table.relative == (layout in GOOGLE)


def test_a_week_that_pytrends_calls_partial_is_dropped_however_old_the_file():
    assert read(GOOGLE["pytrends"], today=date(2024, 1, 1)).days == DAYS


def test_our_own_form_is_not_taken_for_google_when_it_peaks_at_100():
    assert not read("date,flu\n2022-01-16,40\n2022-01-23,100").relative


def test_a_monthly_download_is_refused_in_any_language():
    with pytest.raises(Refusal, match="monthly"):
        read("Monat,grippe: (Schweiz)\n2021-01,40\n2021-02,100")


def test_numbered_weeks_are_dated():
    table = read("aar,uke,flu\n2020,53,1\n2021,1,2", ColumnMap({"year": "aar", "week": "uke"}))
    assert (table.days, table.terms) == ([date(2020, 12, 28), date(2021, 1, 4)], ["flu"])


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        (NO_MAPPING, r"Its columns are 'dag', 'sted', 'n', 'n'. .*--column date=HEADING"),
        (ColumnMap({"date": "dato"}), "no column 'dato'"),
        (ColumnMap({"date": "dag", "flu": "n"}), "Call it #3 or #4"),
        (ColumnMap({"date": "dag"}, {"sted": ["Bodø"]}), "No row has 'Bodø' under 'sted'. It has 'oslo'"),
    ],
)
def test_a_refusal_says_what_the_file_offers(mapping, cause):
    with pytest.raises(UnknownLayout, match=cause):
        read("dag,sted,n,n\n2022-01-16,Oslo,1,2", mapping)


def test_rows_are_not_chosen_by_a_value_that_is_written_only_once():
    with pytest.raises(Refusal, match="Fill it in on every row"):
        read(
            "date,sted,n\n2022-01-16,Oslo,1\n2022-01-17,,1\n2022-01-18,,1",
            ColumnMap(where={"sted": ["Oslo"]}),
        )


def test_a_rare_or_new_term_takes_the_scale_of_the_others():
    stored = np.array([[75, 0.5, np.nan], [100, 0.5, np.nan]])
    assert scales(stored, np.array([[30, 0.5, 8], [40, 0.5, 9]])).tolist() == [2.5, 2.5, 2.5]
    assert scales(stored, np.zeros((2, 3))) is None


@given(st.lists(st.text("0123456789.,-e nafx", max_size=6), min_size=1), st.sampled_from([".", ",", None]))
def test_the_quick_way_reads_a_number_as_the_careful_way_does(cells, mark):
    cells = ["1.234", "1,234", "inf", "NA", *map(str.strip, cells)]
    for cell, number in zip(cells, parse_plain([cells], len(cells), mark)[0], strict=True):
        if number != UNREAD:
            assert parse_number(cell, mark) == (None if np.isnan(number) else number)


@pytest.mark.parametrize("wrap", ["[{},{}]", '{{"result": 1, "items": [{},{}]}}', "{}\n{}\n"])
def test_a_json_list_of_records_is_a_table(wrap):
    table = read(wrap.format('{"date": "2022-01-16", "flu": 1.234}', '{"flu": {}, "date": "2022-01-23"}'))
    assert (table.days, table.values[0, 0], np.isnan(table.values[1, 0])) == (DAYS[:2], 1.234, True)


@pytest.mark.parametrize("how", RESAVINGS)
def test_a_very_wide_table_is_read_like_a_narrow_one(how):
    terms = [f"term{n}" for n in range(MIN_CELLS + 50)]
    values = np.arange(3.0 * len(terms)).reshape(3, -1) / 4
    values[1, 100] = np.nan
    rows = [",".join([str(day), *map(str, row), "900"]) for day, row in zip(DAYS, values, strict=True)]
    text = "\n".join([",".join(["date", *terms, "total"]), *rows])
    table = read(resaved(text, how))
    assert (table.days, table.terms, table.totals.tolist()) == (DAYS, terms, [900] * 3)
    assert np.array_equal(table.values, values, equal_nan=True)
    with pytest.raises(Refusal, match=r"(?i)Line \d, column 'term100': '1\?' is not a number"):
        read(resaved(text.replace("nan", "1?"), how))


@pytest.mark.parametrize("heading", ["dag", ""])
def test_a_row_of_units_is_not_taken_for_the_header(heading):
    with pytest.raises(UnknownLayout, match="needs a column named 'date'"):
        read(f"{heading},flu\n,posts\n2022-01-16,1\n2022-01-17,2")


def test_a_term_may_be_called_x():
    assert read("date,x\n2022-01-16,1\n2022-01-17,2").terms == ["x"]


def test_a_header_alone_is_refused_as_such():
    with pytest.raises(Refusal, match="no rows below it"):
        read("date,flu\n")


def test_a_table_without_any_count_is_refused():
    with pytest.raises(Refusal, match="all of its counts are empty"):
        read("date,flu,total\n2022-01-16,,\n2022-01-17,NA,\n")
    assert read("date,flu,total\n2022-01-16,,9\n2022-01-17,,8\n").totals.tolist() == [9, 8]
