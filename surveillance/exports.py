"""Tables that leave the site as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from surveillance.models import OfficialRate, Series, Site
from surveillance.models.site import SIMULATED_LABEL
from surveillance.weeks import week_end

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Rows = Iterable[Sequence[object]]


def csv_text(header: Sequence[str], rows: Rows) -> str:
    """On a simulated site, every row says so."""
    if Site.is_simulated():
        header = [*header, "note"]
        rows = ([*row, SIMULATED_LABEL] for row in rows)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def csv_response(name: str, header: Sequence[str], rows: Rows) -> HttpResponse:
    return csv_file(name, csv_text(header, rows))


def csv_file(name: str, text: str) -> HttpResponse:
    file = f"{name}{'-simulated' if Site.is_simulated() else ''}.csv"
    return HttpResponse(
        text,
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename=file)},
    )


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.15g}"
    # A spreadsheet would run it as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def rate_rows(series: QuerySet[Series], as_of: date | None) -> Iterator[Sequence[object]]:
    """region, week_start, week_end, rate, unit. The series must share their indicator and age."""
    rates = OfficialRate.objects.filter(series__in=series)
    units = dict(series.values_list("region__code", "unit"))
    for (code, week), rate in sorted(rates.current(as_of).items()):
        yield code, week, week_end(week), rate, units[code]
