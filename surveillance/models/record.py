"""What the site said, and when. It only grows: an entry can be withdrawn, but never changed or deleted."""

from django.db import models
from django.utils import timezone

from surveillance.figures import day
from surveillance.models.corrections import Retraction
from surveillance.models.results import Figures
from surveillance.models.series import Series
from surveillance.models.situation_json import situation_json
from surveillance.models.text import PublicTextField
from surveillance.nowcast.seasons import severity
from surveillance.situation.changes import Cause, level_news
from surveillance.situation.facts import Situation


class RecordEntry(models.Model):
    made_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_because = models.TextField(blank=True)

    class Meta:
        abstract = True


class PublishedEstimate(Figures, RecordEntry):
    """One version of an estimate that was public before its official rate was.

    One that is withdrawn rested on data that was undone, and is not scored. One that is retracted still is.
    """

    series = models.ForeignKey(Series, models.CASCADE, related_name="published", db_index=False)
    unit = models.CharField(max_length=10, blank=True)
    level = models.CharField(max_length=10, blank=True, help_text="Of this value, by the thresholds then.")
    retraction = models.ForeignKey(Retraction, models.PROTECT, null=True, related_name="estimates")

    class Meta:
        indexes = [models.Index(fields=["series", "model", "day"], name="published_by_day")]

    def __str__(self) -> str:
        return f"{self.series}, {self.day}"


class Statement(RecordEntry):
    """All that the pages said of a series on a day. A later version of that day is a new row."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="statements")
    estimate_day = models.DateField()
    content = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["made_at"], name="statements_by_time")]

    def __str__(self) -> str:
        return f"{self.series}, {self.made_at:%Y-%m-%d}"

    @classmethod
    def of(cls, series: Series, situation: Situation) -> "Statement":
        content = situation_json().dump_python(situation, mode="json", exclude_defaults=True)
        return cls(series=series, estimate_day=situation.estimate.day, content=content)

    @property
    def situation(self) -> Situation:
        return situation_json().validate_python(self.content)


class LevelChange(RecordEntry):
    """A series' level as it was announced, whenever it was not the one announced before."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="level_changes")
    week_end = models.DateField(help_text="The last of the 7 days that the level is for.")
    previous = models.CharField(max_length=10, blank=True)
    level = models.CharField(max_length=10)
    cause = models.CharField(max_length=20, default=Cause.ILLNESS.value)
    headline = PublicTextField(blank=True, help_text="The sentence that the pages then led with.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        if self.withdrawn_at:
            return f"Correction for {self.series}: the level {self.level} is withdrawn"
        return f"{self.series}: {level_news(self.previous, self.level, self.cause)}"

    @property
    def is_rise(self) -> bool:
        return bool(self.previous) and severity(self.level) > severity(self.previous)

    @property
    def account(self) -> str:
        """What the feed and the alerts go on to say."""
        if self.headline and not self.withdrawn_at:
            return self.headline
        return f"It was for the 7 days to {day(self.week_end)}. {self.withdrawn_because}".strip()
