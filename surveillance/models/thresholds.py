from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from surveillance.models.regions import Region


class Threshold(models.Model):
    """The rates at which a region's level changes, fixed for one season."""

    region = models.ForeignKey(Region, models.CASCADE, related_name="thresholds")
    season = models.PositiveSmallIntegerField(
        help_text="The year in which it starts.",
        validators=[MinValueValidator(1950), MaxValueValidator(2200)],
    )
    epidemic = models.FloatField(
        help_text="Up to this, the level is baseline.", validators=[MinValueValidator(0)]
    )
    medium = models.FloatField(help_text="Above this it is medium. In between it is low.")
    high = models.FloatField()
    very_high = models.FloatField()
    official = models.BooleanField(default=True, editable=False, help_text="Entered, rather than computed.")
    seasons_used = models.JSONField(default=list, editable=False)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["region", "-season"]
        constraints = [models.UniqueConstraint(fields=["region", "season"], name="thresholds_once")]

    def __str__(self) -> str:
        return f"{self.region}, season of {self.season}"

    @property
    def limits(self) -> tuple[float, float, float, float]:
        return self.epidemic, self.medium, self.high, self.very_high

    def clean(self) -> None:
        if None not in self.limits and sorted(self.limits) != list(self.limits):
            raise ValidationError("The thresholds must rise from epidemic to very high.")
