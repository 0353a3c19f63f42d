from datetime import timedelta

from django.db import models
from django.utils import timezone

# Both publish weekly, and ECDC pauses over Christmas.
MAX_QUIET = timedelta(days=21)


class Feed(models.Model):
    """Official rates that beat fetches, once an operator switches them on."""

    class Name(models.TextChoices):
        DELPHI = "delphi", "CDC ILINet, from Delphi"
        ERVISS = "erviss", "ECDC ERVISS"

    name = models.CharField(max_length=10, choices=Name, primary_key=True)
    enabled = models.BooleanField(default=False)
    fetched_at = models.DateTimeField("last successful fetch", null=True)
    news_at = models.DateTimeField("last new rate", null=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.get_name_display()

    @property
    def problem(self) -> str:
        quiet = self.news_at and timezone.now() - self.news_at > MAX_QUIET
        silence = f"It has brought no new week since {self.news_at:%d %B %Y}." if quiet else ""
        return (self.error or silence) if self.enabled else ""
