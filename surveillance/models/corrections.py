from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from surveillance.models.regions import Region


class Hold(models.Model):
    """While a region has one, its results are kept from the public."""

    region = models.OneToOneField(Region, models.CASCADE)
    reason = models.TextField(help_text="Shown on the region’s page.")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, editable=False)
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Hold on {self.region}"


class Retraction(models.Model):
    """Withdraws what was published for some days. The estimates stay on record, and in the scores."""

    region = models.ForeignKey(Region, models.CASCADE, related_name="retractions")
    first_day = models.DateField()
    last_day = models.DateField()
    reason = models.TextField(help_text="Shown on the region’s page, as a correction.")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, editable=False, null=True)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-made_at"]

    def __str__(self) -> str:
        return f"{self.region}, {self.first_day} to {self.last_day}"

    def clean(self) -> None:
        if self.region_id and self.first_day and self.last_day:
            published = self.region.estimates.filter(kind="published", retraction=None)
            if not published.filter(day__range=(self.first_day, self.last_day)).exists():
                raise ValidationError("The region has no published estimate left in that period.")


class Note(models.Model):
    """An analyst's word on an odd date, shown on the charts of a region and of its parts."""

    region = models.ForeignKey(Region, models.CASCADE, help_text="The charts of its parts show it too.")
    day = models.DateField()
    text = models.CharField(max_length=300, help_text="Anyone can read this.")

    class Meta:
        ordering = ["day"]

    def __str__(self) -> str:
        return f"{self.region}, {self.day}"
