from collections.abc import Iterable
from datetime import date

from django.db import models
from django.utils import timezone

from surveillance.models.regions import UNIT_LABELS, Region
from surveillance.nowcast.flu_score import WeightedTerm, Weights
from surveillance.nowcast.schedule import MAX_LIVE_AGE


class ModelName(models.TextChoices):
    PAPER = "paper", "2010 method"


class Fit(models.Model):
    """What a model learned from one source over one training period."""

    region = models.ForeignKey(Region, models.CASCADE)
    model = models.CharField(max_length=10, choices=ModelName)
    source = models.CharField(max_length=100)
    first_day = models.DateField()
    last_day = models.DateField()
    intercept = models.FloatField()
    terms = models.JSONField(help_text="Each marker with its weight and selection frequency.")
    fingerprint = models.CharField(max_length=64, help_text="Of the training data.")
    current = models.BooleanField(default=False)

    class Meta:
        ordering = ["-last_day"]
        constraints = [models.UniqueConstraint(fields=["region", "model", "fingerprint"], name="fit_once")]

    def __str__(self) -> str:
        return f"{self.region}, {self.first_day} to {self.last_day}"

    @classmethod
    def of(cls, region: Region, model: str, weights: Weights) -> "Fit":
        return cls(
            region=region,
            model=model,
            source=weights.source,
            first_day=date.fromordinal(weights.first_day),
            last_day=date.fromordinal(weights.last_day),
            intercept=weights.intercept,
            terms=[term._asdict() for term in weights.terms],
            fingerprint=weights.fingerprint,
        )

    def weights(self) -> Weights:
        period = self.first_day.toordinal(), self.last_day.toordinal()
        terms = tuple(WeightedTerm(**term) for term in self.terms)
        return Weights(self.source, *period, self.fingerprint, self.intercept, terms)


class Estimate(models.Model):
    """The estimated rate over the 7 days up to `day`."""

    class Kind(models.TextChoices):
        PUBLISHED = "published"  # Made before the official rate was known. Never changed.
        BACKFILLED = "backfilled"  # Made later, from only what would have been known.
        FITTED = "fitted"  # Within the first training period, so never scored.

    region = models.ForeignKey(Region, models.CASCADE, related_name="estimates", db_index=False)
    model = models.CharField(max_length=10, choices=ModelName)
    day = models.DateField()
    value = models.FloatField()
    lower95 = models.FloatField(null=True)
    lower50 = models.FloatField(null=True)
    upper50 = models.FloatField(null=True)
    upper95 = models.FloatField(null=True)
    kind = models.CharField(max_length=10, choices=Kind)
    made_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["region", "model", "day"], name="estimate_once")]

    def __str__(self) -> str:
        return f"{self.region}, {self.day}"

    @property
    def is_stale(self) -> bool:
        return (timezone.localdate() - self.day).days > MAX_LIVE_AGE


class Summary(models.Model):
    """What a region's last refresh found, stored with its estimates so that pages only have to read."""

    region = models.OneToOneField(Region, models.CASCADE, primary_key=True)
    refreshed_at = models.DateTimeField()
    unit = models.CharField(max_length=10, choices=UNIT_LABELS, blank=True)
    lacks = models.TextField(blank=True, help_text="Why there is no estimate.")
    basis = models.TextField(blank=True, help_text="Where its rates come from, if not from its own reports.")
    borrowed = models.BooleanField(default=False)
    scores = models.JSONField(default=dict)
    sources = models.JSONField(default=list)
    locations = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "summaries"

    def __str__(self) -> str:
        return str(self.region)


class PendingChangeManager(models.Manager["PendingChange"]):
    def note(self, regions: Iterable[int], first_day: date = date.min) -> None:
        """Call it in the transaction that changes the data."""
        self.bulk_create(PendingChange(region_id=region, first_day=first_day) for region in regions)


class PendingChange(models.Model):
    """A region's data has changed from this day on. Its next refresh redoes the backfill from there."""

    region = models.ForeignKey(Region, models.CASCADE)
    first_day = models.DateField()

    objects = PendingChangeManager()

    def __str__(self) -> str:
        return f"{self.region} from {self.first_day}"
