from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import numpy as np
from django.db import models
from django.db.models import Case, When
from django.db.models.functions import Cast

from surveillance.arrays import Floats
from surveillance.models.bulk import insert_rows
from surveillance.models.reports import Report
from surveillance.models.series import Series
from surveillance.nowcast.rates import Editions
from surveillance.weeks import UNIX_DAY_ZERO


class NewEdition(NamedTuple):
    """An official rate as the database takes it, with ISO dates."""

    week_start: str
    rate: float
    scheme: str
    published: str
    published_guessed: bool


class OfficialRateQuerySet(models.QuerySet["OfficialRate"]):
    def by_precedence(self) -> "OfficialRateQuerySet":
        """Within a week, the last row wins: the latest published, and on a tie the later upload."""
        return self.order_by("week_start", "published", "pk")

    def insert(self, report: Report, series: Series, editions: Iterable[NewEdition]) -> None:
        """Building a model for each would take most of a large report's time."""
        ids = report.pk, series.pk
        rows = [ids + edition for edition in editions]
        insert_rows(self.model._meta.db_table, ("report_id", "series_id", *NewEdition._fields), rows)

    def current(self, as_of: date | None = None) -> dict[tuple[str, date], float]:
        """The winning rate by region code and week, among rows of one indicator and age."""
        rows = self if as_of is None else self.filter(published__lte=as_of)
        found = rows.by_precedence().values_list("series__region__code", "week_start", "rate")
        return {(code, week): rate for code, week, rate in found}

    def editions(self) -> Editions:
        """The rows of one series, as the models read them."""
        # Dates come as text, which NumPy reads several times as fast as Django makes them into objects.
        week_start = Cast("week_start", models.TextField())
        published = Case(When(published_guessed=False, then=Cast("published", models.TextField())))
        rows = list(self.by_precedence().values_list(week_start, "rate", published))
        return Editions(
            ends=_day_numbers([row[0] for row in rows]).astype(np.int64) + 6,
            values=np.array([row[1] for row in rows], float),
            published=_day_numbers([row[2] for row in rows]),
        )


def _day_numbers(dates: list[str | None]) -> Floats:
    """As `date.toordinal()` gives them, or NaN."""
    since_1970 = np.array(dates, "datetime64[D]") - np.datetime64(0, "D")
    numbers: Floats = since_1970 / np.timedelta64(1, "D") + UNIX_DAY_ZERO
    return numbers


class OfficialRate(models.Model):
    """One edition of one week's rate. A revision is a new row."""

    series = models.ForeignKey(Series, models.PROTECT, related_name="rates", db_index=False)
    week_start = models.DateField()
    rate = models.FloatField()
    scheme = models.CharField(max_length=40, blank=True)
    published = models.DateField()
    published_guessed = models.BooleanField("publication date is a guess")
    report = models.ForeignKey(Report, models.PROTECT, related_name="rates")

    objects = OfficialRateQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["series", "week_start"], name="rates_by_week")]
        constraints = [models.CheckConstraint(condition=models.Q(rate__gte=0), name="rate_not_negative")]

    def __str__(self) -> str:
        return f"{self.series}, week of {self.week_start}"
