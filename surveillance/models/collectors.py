from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone

from surveillance.models.jobs import next_try
from surveillance.models.regions import Location, Region
from surveillance.models.sources import Source
from surveillance.sources.articles import MAX_ARTICLES, curated_articles
from surveillance.sources.services import Service, service_labels, service_named

MAX_QUIET = timedelta(days=3)
MILLS_A_DOLLAR = 1000  # Spending is kept in these.


def spending_month() -> str:
    """This month's key in `Collector.spent`."""
    return f"{timezone.now():%Y-%m}"


class Collector(models.Model):
    """A live source, and how far it has been read."""

    service = models.CharField(max_length=10, choices=service_labels)
    region = models.ForeignKey(
        Region,
        models.PROTECT,
        help_text="X searches around its urban centres. Bluesky and Wikipedia know no places, so they take "
        "a whole country, and count everything in its language for it.",
    )
    enabled = models.BooleanField(default=True)
    keep_text_days = models.PositiveSmallIntegerField(
        "days to keep text", default=90, help_text="Bluesky. The counts stay. From X no text is kept."
    )
    contact = models.CharField(
        max_length=200,
        blank=True,
        validators=[RegexValidator(r"^[!-'*-~]+\Z", "Give one e-mail or web address.")],
        help_text="Wikipedia, which expects an e-mail or web address. The site’s own is sent too.",
    )
    articles = models.TextField(
        blank=True, help_text="Wikipedia. One title on each line. Leave it empty for the built-in list."
    )
    monthly_cap = models.DecimalField(
        "monthly cap in US dollars",
        max_digits=8,
        decimal_places=2,
        default=25,
        validators=[MinValueValidator(0), MaxValueValidator(100_000)],
        help_text="X, which needs X_BEARER_TOKEN. Collecting stops before a month would cost more.",
    )
    source = models.OneToOneField(Source, models.PROTECT, editable=False)
    cursor = models.JSONField(default=dict, editable=False)
    added_at = models.DateTimeField(default=timezone.now, editable=False)
    started = models.DateTimeField("collected from", null=True, editable=False)
    reached = models.DateTimeField("collected up to", null=True, editable=False)
    spent = models.JSONField(default=dict, editable=False, help_text="Thousandths of a dollar, by month.")
    next_at = models.DateTimeField(default=timezone.now, editable=False)
    barred_until = models.DateTimeField(null=True, editable=False, help_text="By the service’s rate limit.")
    error = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name = "live source"
        constraints = [models.UniqueConstraint(fields=["service", "region"], name="collector_once")]

    def __str__(self) -> str:
        return f"{self.service}-{self.region.code}"

    def clean(self) -> None:
        if not (self.region_id and self.service):
            return
        traits = self.traits
        if traits.by_language and self.region.code != self.region.country:
            raise ValidationError(f"A language cannot tell {self.region} from the rest of its country.")
        if not traits.by_language and not self.centres():
            raise ValidationError(f"{self.region} has no urban centre to search around. Add locations.")
        if self.enabled and traits.token_setting and not getattr(settings, traits.token_setting):
            raise ValidationError(f"{traits.label} stays off until an operator sets {traits.token_variable}.")
        if "articles" in traits.settings and not 0 < len(self.titles()) <= MAX_ARTICLES:
            raise ValidationError(
                f"List 1 to {MAX_ARTICLES} articles of the Wikipedia in {self.region.language!r}."
            )

    @property
    def traits(self) -> Service:
        return service_named(self.service)

    @property
    def spent_this_month(self) -> int:
        return int(self.spent.get(spending_month(), 0))

    def centres(self) -> list[Location]:
        inside = Location.objects.filter(pk__in=Location.objects.pooled_by([self.region]))
        return list(inside.exclude(latitude=None).order_by("pk"))

    def titles(self) -> list[str]:
        typed = (" ".join(line.replace("_", " ").split()) for line in self.articles.splitlines())
        listed = {title.casefold(): title[0].upper() + title[1:] for title in typed if title}
        return list(listed.values()) or curated_articles(self.region.language)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.region.time_zone)).date()

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(), ZoneInfo(self.region.time_zone))

    @property
    def is_barred(self) -> bool:
        return self.barred_until is not None and self.barred_until > timezone.now()

    @property
    def problem(self) -> str:
        if not self.enabled:
            return ""
        if self.error:
            return f"{self.error} {next_try(self.next_at)}"
        if timezone.now() - (self.reached or self.added_at) <= MAX_QUIET:
            return ""
        if self.reached:
            return f"It has brought nothing since {self.reached:%d %B %Y}."
        return f"It has brought nothing since it was added on {self.added_at:%d %B %Y}."


class Gap(models.Model):
    """An outage that the service could not make up for."""

    collector = models.ForeignKey(Collector, models.CASCADE, related_name="gaps")
    start = models.DateTimeField()
    end = models.DateTimeField()

    class Meta:
        ordering = ["-start"]

    def __str__(self) -> str:
        return f"{self.start:%d %b %Y %H:%M} to {self.end:%d %b %Y %H:%M}"
