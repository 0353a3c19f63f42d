from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from surveillance.indicators import INDICATORS, MODELLED
from surveillance.models.regions import Region
from surveillance.models.series import Series
from surveillance.models.text import PublicCharField, PublicTextField


def modelled_titles() -> dict[str, str]:
    return {code: INDICATORS[code].title for code in MODELLED}


class Hold(models.Model):
    """While a region has one, all of it is kept from the public, and from other regions' models."""

    region = models.OneToOneField(Region, models.CASCADE)
    reason = PublicTextField(help_text="Shown on the region’s page.")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", editable=False)
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Hold on {self.region}"


class Retraction(models.Model):
    """Hides the estimates of some days. Those that were published stay on record, and in the scores."""

    region = models.ForeignKey(Region, models.CASCADE, related_name="retractions")
    indicator = models.CharField(
        max_length=30, choices=modelled_titles, blank=True, help_text="Leave it empty for all of them."
    )
    first_day = models.DateField()
    last_day = models.DateField()
    reason = PublicTextField(help_text="Shown on the region’s page, as a correction.")
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", editable=False, null=True
    )
    made_at = models.DateTimeField(auto_now_add=True)
    lifted_at = models.DateTimeField(null=True, editable=False, help_text="Current estimates show again.")

    class Meta:
        ordering = ["-made_at"]

    def __str__(self) -> str:
        return f"{self.region}, {self.first_day} to {self.last_day}"

    def applies_to(self, series: Series) -> bool:
        return series.region_id == self.region_id and self.indicator in ("", series.indicator)

    def series(self) -> list[Series]:
        return [
            one for one in Series.objects.modelled().filter(region=self.region_id) if self.applies_to(one)
        ]

    def clean(self) -> None:
        if self.first_day and self.last_day and self.first_day > self.last_day:
            raise ValidationError("The period must not end before it starts.")


class Note(models.Model):
    """An analyst's word on an odd date, shown on the charts of a region and of its parts."""

    region = models.ForeignKey(Region, models.CASCADE, help_text="The charts of its parts show it too.")
    day = models.DateField()
    text = PublicCharField(max_length=300, help_text="Anyone can read this.")

    class Meta:
        ordering = ["day"]

    def __str__(self) -> str:
        return f"{self.region}, {self.day}"
