from datetime import date

import numpy as np
from django.conf import settings
from django.db import models

from surveillance.models.regions import Region
from surveillance.nowcast.rates import Editions


class Report(models.Model):
    """A file of official rates, kept as it was given."""

    name = models.CharField(max_length=255)
    layout = models.CharField(max_length=60)
    content = models.BinaryField()
    checksum = models.CharField("SHA-256", max_length=64)
    # Covers the rates as they were understood, so the same file under another --region is another report.
    digest = models.CharField(max_length=64, db_index=True, editable=False)
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    uploaded_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class OfficialRateQuerySet(models.QuerySet["OfficialRate"]):
    def by_precedence(self) -> "OfficialRateQuerySet":
        """Within a week, the last row wins: the latest published, and on a tie the later upload."""
        return self.order_by("week_start", "published", "report_id")

    def current(self, as_of: date | None = None) -> dict[tuple[str, date], float]:
        """The winning rate by region code and week."""
        rows = self if as_of is None else self.filter(published__lte=as_of)
        found = rows.by_precedence().values_list("region__code", "week_start", "rate")
        return {(code, week): rate for code, week, rate in found}

    def editions(self) -> Editions:
        """The rows of one region, as the models read them."""
        rows = list(self.by_precedence().values_list("week_start", "rate", "published", "published_guessed"))
        return Editions(
            ends=np.array([week.toordinal() + 6 for week, *_ in rows], np.int64),
            values=np.array([rate for _, rate, *_ in rows], float),
            published=np.array([np.nan if guessed else day.toordinal() for *_, day, guessed in rows], float),
        )


class OfficialRate(models.Model):
    """One edition of one week's rate. A revision is a new row."""

    region = models.ForeignKey(Region, models.PROTECT, related_name="rates", db_index=False)
    week_start = models.DateField()
    rate = models.FloatField()
    scheme = models.CharField(max_length=40, blank=True)
    published = models.DateField()
    published_guessed = models.BooleanField("publication date is a guess")
    report = models.ForeignKey(Report, models.PROTECT, related_name="rates")

    objects = OfficialRateQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["region", "week_start"])]
        constraints = [models.CheckConstraint(condition=models.Q(rate__gte=0), name="rate_not_negative")]

    def __str__(self) -> str:
        return f"{self.region}, week of {self.week_start}"
