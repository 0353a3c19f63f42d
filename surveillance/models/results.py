"""Current results: a function of the stored data and today's date, and of nothing else."""

from datetime import date

from django.db import models
from django.utils import timezone

from surveillance.models.forecasts import Forecast, unpack_forecasts
from surveillance.models.packed_rates import unpack_editions
from surveillance.models.series import Series
from surveillance.nowcast.catalogue import model_labels
from surveillance.nowcast.flu_score import WeightedTerm, Weights
from surveillance.nowcast.rates import Editions
from surveillance.nowcast.schedule import MAX_LIVE_AGE

NUMBERS = (
    "value",
    "lower95",
    "lower50",
    "upper50",
    "upper95",
    "last_rate",
    "signal_share",
    "rising",
    "naive_rising",
)


class Fit(models.Model):
    """What a model learned from one source over one training period."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="fits")
    model = models.CharField(max_length=10, choices=model_labels)
    source = models.CharField(max_length=100)
    first_day = models.DateField()
    last_day = models.DateField()
    intercept = models.FloatField()
    terms = models.JSONField(help_text="Each marker with its weight and selection frequency.")
    fingerprint = models.CharField(max_length=64, help_text="Of the training data.")
    current = models.BooleanField(default=False)

    class Meta:
        ordering = ["-last_day"]
        constraints = [models.UniqueConstraint(fields=["series", "model", "fingerprint"], name="fit_once")]

    def __str__(self) -> str:
        return f"{self.series}, {self.first_day} to {self.last_day}"

    @classmethod
    def of(cls, series: Series, model: str, weights: Weights) -> "Fit":
        return cls(
            series=series,
            model=model,
            source=weights.source,
            first_day=date.fromordinal(weights.first_day),
            last_day=date.fromordinal(weights.last_day),
            intercept=weights.intercept,
            terms=[term._asdict() for term in weights.terms],
            fingerprint=weights.fingerprint,
        )

    def weights(self) -> Weights:
        return Weights(
            source=self.source,
            first_day=self.first_day.toordinal(),
            last_day=self.last_day.toordinal(),
            fingerprint=self.fingerprint,
            intercept=self.intercept,
            terms=tuple(WeightedTerm(**term) for term in self.terms),
        )


class Figures(models.Model):
    """The estimated rate over the 7 days up to `day`. A current estimate shares these with the record."""

    model = models.CharField(max_length=10, choices=model_labels)
    day = models.DateField()
    value = models.FloatField()
    lower95 = models.FloatField(null=True)
    lower50 = models.FloatField(null=True)
    upper50 = models.FloatField(null=True)
    upper95 = models.FloatField(null=True)
    last_rate = models.FloatField(null=True, help_text="The latest official rate that it knew.")
    signal_share = models.FloatField(
        help_text="The weight of web signals in it. At 0 it rests on history alone."
    )
    rising = models.FloatField(null=True, help_text="The chance that these 7 days are above the 7 before.")
    naive_rising = models.FloatField(null=True, help_text="The same, from the last report's direction alone.")
    packed_forecasts = models.BinaryField(default=b"")

    class Meta:
        abstract = True

    @property
    def is_stale(self) -> bool:
        return (timezone.localdate() - self.day).days > MAX_LIVE_AGE

    @property
    def forecasts(self) -> list[Forecast]:
        return [
            Forecast(
                horizon=int(week["horizon"]),
                week_end=date.fromordinal(week["week_end"]),
                quantiles=[float(f"{value:.5g}") for value in week["quantiles"].tolist()],
            )
            for week in unpack_forecasts(self.packed_forecasts)
        ]


class Estimate(Figures):
    """What the stored data says now of one day."""

    class Kind(models.TextChoices):
        PUBLISHED = "published"  # Of a recent day that has no official rate yet. It goes into the record too.
        BACKFILLED = "backfilled"  # From only what was known on its day.
        FITTED = "fitted"  # Within the first training period, so never scored.

    series = models.ForeignKey(Series, models.CASCADE, related_name="estimates", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    fingerprint = models.BigIntegerField(null=True, help_text="Of all that it was made from.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series", "model", "day"], name="estimate_once")]

    def __str__(self) -> str:
        return f"{self.series}, {self.day}"


class Scorecard(models.Model):
    """A model's out-of-sample errors on a series. docs/accuracy.md explains each score."""

    class Of(models.TextChoices):
        ALL = "all"  # Every week, from the current results.
        PUBLISHED = "published"  # From the record.

    series = models.ForeignKey(Series, models.CASCADE, related_name="scorecards")
    model = models.CharField(max_length=10, choices=model_labels)
    of = models.CharField("estimates", max_length=10, choices=Of)
    scores = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series", "model", "of"], name="scorecard_once")]

    def __str__(self) -> str:
        return f"{self.series}, {self.model}, {self.of}"


class Summary(models.Model):
    """What a series' last refresh found, stored with its estimates so that pages only have to read."""

    series = models.OneToOneField(Series, models.CASCADE, primary_key=True)
    refreshed_at = models.DateTimeField()
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of the site’s data, and the day.")
    unit = models.CharField(max_length=10, blank=True)
    lacks = models.TextField(blank=True, help_text="Why there is no estimate.")
    rates_origin = models.TextField(
        blank=True, help_text="Where its rates come from, if not from its own reports."
    )
    borrowed = models.BooleanField(default=False)
    scheme = models.CharField(max_length=40, blank=True)
    packed_rates = models.BinaryField(default=b"", help_text="The official rates that it is measured by.")
    situation = models.TextField(blank=True, help_text="The default model’s, as JSON. It is only a cache.")
    outlook = models.JSONField(null=True, help_text="For the season, with the scores of each part.")
    drivers = models.JSONField(
        default=list, help_text="Each source's share and terms in the latest estimate."
    )
    class_curves = models.JSONField(default=dict, help_text="Weekly curves of infection and awareness.")
    sources = models.JSONField(default=list)
    locations = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "summaries"

    def __str__(self) -> str:
        return str(self.series)

    @property
    def editions(self) -> Editions:
        return unpack_editions(self.packed_rates)
