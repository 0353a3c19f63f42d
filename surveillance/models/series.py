from django.apps import apps
from django.db import models
from django.db.models import Exists, OuterRef

from surveillance.indicators import ALL_AGES, DEFAULT_INDICATOR, INDICATORS, MODELLED, Indicator
from surveillance.models.regions import Region
from surveillance.readers.reports.entries import SeriesKey, Terms


def indicator_titles() -> dict[str, str]:
    return {code: indicator.title for code, indicator in INDICATORS.items()}


def has_own_rates() -> Exists:
    """A condition on series."""
    rates = apps.get_model("surveillance", "OfficialRate")  # Its module imports this one.
    return Exists(rates.objects.filter(series=OuterRef("pk")))


class SeriesQuerySet(models.QuerySet["Series"]):
    def of(self, region: Region, indicator: str = DEFAULT_INDICATOR.code, age: str = ALL_AGES) -> "Series":
        """Unsaved if it is new, so look its rows up by its `pk`."""
        series = self.filter(region=region, indicator=indicator, age=age).first()
        if series is None:
            return Series(region=region, indicator=indicator, age=age)
        series.region = region
        return series

    def modelled(self) -> "SeriesQuerySet":
        return self.filter(indicator__in=MODELLED, age=ALL_AGES)

    def reported(self) -> "SeriesQuerySet":
        """Those that have rates of their own."""
        return self.filter(has_own_rates())

    def unreported(self) -> "SeriesQuerySet":
        return self.exclude(has_own_rates())

    def by_key(self) -> dict[SeriesKey, "Series"]:
        return {
            SeriesKey(series.region.code, series.indicator, series.age): series
            for series in self.select_related("region")
        }

    def terms(self) -> dict[SeriesKey, Terms]:
        rows = self.values_list("region__code", "indicator", "age", "unit", "scheme")
        return {SeriesKey(*row[:3]): Terms(*row[3:]) for row in rows}


class Series(models.Model):
    """One measure of one age group in one region. Rates, thresholds and results hang on it."""

    region = models.ForeignKey(Region, models.CASCADE, related_name="series", db_index=False)
    indicator = models.CharField(max_length=30, choices=indicator_titles, default=DEFAULT_INDICATOR.code)
    age = models.CharField(max_length=10, default=ALL_AGES)
    unit = models.CharField(max_length=10, blank=True, help_text="Set by its first report.")
    scheme = models.CharField(max_length=40, blank=True, help_text="Whose rates it follows: ILINet, RCGP.")

    objects = SeriesQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "series"
        constraints = [models.UniqueConstraint(fields=["region", "indicator", "age"], name="series_once")]

    def __str__(self) -> str:
        """The usual series of a region goes by the region's name alone."""
        details = []
        if self.indicator != DEFAULT_INDICATOR.code:
            details.append(self.measure.name)
        if self.age != ALL_AGES:
            details.append(f"ages {self.age}")
        return f"{self.region} ({', '.join(details)})" if details else str(self.region)

    def get_absolute_url(self) -> str:
        page = self.region.get_absolute_url()
        return page if self.indicator == DEFAULT_INDICATOR.code else f"{page}?indicator={self.indicator}"

    @property
    def measure(self) -> Indicator:
        return INDICATORS[self.indicator]
