"""Zip archives and workbooks. Elsewhere they are opened in a process of their own, out of sight."""

from datetime import datetime

import pytest

from surveillance.errors import Refusal
from surveillance.readers.containers import cell_text, workbook_sheets, zipped_tables
from tests.archives import zipped
from tests.site.test_report_layouts import workbook


def test_an_archive_gives_only_its_tables_and_a_workbook_none():
    members = {"a.CSV": "1", "__MACOSX/a.csv": "2", "notes.pdf": "3"}
    assert zipped_tables(zipped(members), max_bytes=10) == {"a.CSV": b"1"}
    assert zipped_tables(workbook([["a"]]), max_bytes=10) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.csv": "1" * 6, "b.csv": "1" * 5}), "one at a time"),
        (zipped({"notes.pdf": "3"}), "no CSV file or workbook"),
        (zipped({"a.csv": "1"})[:-5], "damaged"),
    ],
    ids=["too large", "no table", "cut off"],
)
def test_an_archive_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(Refusal, match=cause):
        zipped_tables(content, max_bytes=10)


def test_a_sheet_keeps_its_line_numbers_past_an_empty_row():
    (sheet,) = workbook_sheets(workbook([["week", "rate"], ["", ""], [52, 7.5]]))
    assert sheet.rows == [(1, ["week", "rate"]), (3, ["52", "7.5"])]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (1.234, "1.2340"),
        (1234.0, "1234"),
        (0.1 + 0.2, "0.3"),
        (datetime.fromisoformat("2024-01-31"), "2024-01-31T00:00:00"),
    ],
)
def test_a_cell_is_written_so_that_it_can_be_read_in_one_way(cell, text):
    assert cell_text(cell) == text
