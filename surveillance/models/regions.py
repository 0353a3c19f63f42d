from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from surveillance.errors import Refusal
from surveillance.models.text import PublicCharField
from surveillance.nowcast.seasons import Seasons
from surveillance.readers.reports.regions import Catalogue, KnownRegion
from surveillance.weeks import NORTHERN_SEASON_WEEK, WeekSystem

INHERITED = ("country", "language", "time_zone", "weeks", "season_week", "excluded_seasons")
validate_language = RegexValidator(r"^[a-z]{2,3}\Z", "Use a lower-case ISO 639 code, such as en or fr.")


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError("Use an IANA name, such as Europe/London.")


class RegionManager(models.Manager["Region"]):
    def named(self, label: str) -> "Region":
        """The region with this code or name, or a refusal."""
        if not label.strip():
            raise Refusal("The region's code is empty.")
        if region := self.filter(code=label.lower()).first():
            return region
        if (known := self.catalogue().find(label)).is_new:
            raise Refusal(f"{known.name} ({known.code}) has no data yet. It appears with its first report.")
        return self.get(code=known.code)

    def catalogue(self) -> Catalogue:
        return Catalogue(
            KnownRegion(
                code=region.code,
                name=region.name,
                aliases=region.alias_list,
                country=region.country,
                weeks=region.week_system,
                season_week=region.season_week,
                population=region.population,
            )
            for region in self.all()
        )

    def made_from(self, known: KnownRegion) -> "Region":
        """A division that is new takes after its country."""
        if not known.is_new:
            return self.get(code=known.code)
        country = self.get(code=known.code.partition("-")[0])
        division = country.taken_after(code=known.code, name=known.name, kind="division")
        division.save()
        country.parts.add(division)
        return division

    def within(self, ids: Iterable[int]) -> set[int]:
        """These regions, their parts, their parts' parts, and so on."""
        return reachable(ids, self.model.parts.through.objects.values_list("from_region", "to_region"))

    def around(self, ids: Iterable[int]) -> set[int]:
        """These regions, and all that they are part of."""
        return reachable(ids, self.model.parts.through.objects.values_list("to_region", "from_region"))


def reachable(start: Iterable[int], links: Iterable[tuple[int, int]]) -> set[int]:
    following = defaultdict(set)
    for origin, target in links:
        following[origin].add(target)
    found = frontier = set(start)
    while frontier := {target for origin in frontier for target in following[origin]} - found:
        found = found | frontier
    return found


@cache
def _zone(name: str) -> ZoneInfo:
    """ZoneInfo itself keeps only eight, and would read the others from the disk each time."""
    return ZoneInfo(name)


@lru_cache(maxsize=2000)
def _page_address(code: str) -> str:
    """The home page asks for hundreds."""
    return reverse("region", args=[code])


class Region(models.Model):
    code = models.CharField(
        max_length=40,
        unique=True,
        validators=[RegexValidator(r"^[a-z0-9-]+\Z", "Use lower-case letters, digits and hyphens.")],
    )
    name = PublicCharField(max_length=100)
    aliases = models.CharField(
        max_length=200, blank=True, help_text="Other names in reports, comma-separated."
    )
    country = models.CharField(max_length=2, help_text="The code of the country that it is in: uk, us, fr.")
    kind = models.CharField(
        max_length=20, blank=True, help_text="Regions of one kind, such as state or nation, never overlap."
    )
    parts = models.ManyToManyField("self", symmetrical=False, related_name="wholes", blank=True)
    population = models.PositiveIntegerField(help_text="Weights its rates in a merged region.")
    language = models.CharField(max_length=3, default="en", validators=[validate_language])
    time_zone = models.CharField(max_length=50, default="Europe/London", validators=[validate_time_zone])
    weeks = models.CharField(
        max_length=4, choices=[(system.value, system.description) for system in WeekSystem], default="iso"
    )
    season_week = models.PositiveSmallIntegerField(
        "first week of the season",
        default=NORTHERN_SEASON_WEEK,
        validators=[MinValueValidator(1), MaxValueValidator(52)],
    )
    # The pandemic restrictions all but removed flu from these two.
    excluded_seasons = models.CharField(
        max_length=200,
        default="2020, 2021",
        blank=True,
        validators=[
            RegexValidator(r"^\d{4}([ ,]+\d{4})*\Z", "Give the years in which they start: 2020, 2021.")
        ],
        help_text="Left out of its thresholds, by the year in which they start.",
    )

    objects = RegionManager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return _page_address(self.code)

    @property
    def alias_list(self) -> list[str]:
        return [alias.strip() for alias in self.aliases.split(",") if alias.strip()]

    @property
    def week_system(self) -> WeekSystem:
        return WeekSystem(self.weeks)

    @property
    def seasons(self) -> Seasons:
        return Seasons(self.week_system, self.season_week)

    @property
    def excluded_years(self) -> set[int]:
        return {int(year) for year in self.excluded_seasons.replace(",", " ").split()}

    def taken_after(self, **fields: str) -> "Region":
        """A new region, unsaved, with this one's conventions. Its population is not known yet."""
        return Region(population=0, **{name: getattr(self, name) for name in INHERITED}, **fields)

    def today(self) -> date:
        return timezone.localdate(timezone=_zone(self.time_zone))


class LocationManager(models.Manager["Location"]):
    def pooled_by(self, regions: Iterable[Region]) -> list[int]:
        """The locations whose posts count for any of the regions, each once."""
        inside = Region.objects.within(region.pk for region in regions)
        found = self.filter(models.Q(region__in=inside) | models.Q(also_in__in=inside))
        return list(found.order_by().values_list("pk", flat=True).distinct())

    def regions_of(self, locations: Iterable[int]) -> set[int]:
        """Every region for which posts at these locations count."""
        pairs = self.filter(pk__in=list(locations)).values_list("region", "also_in")
        return Region.objects.around(region for pair in pairs for region in pair if region)


class Location(models.Model):
    """An urban centre or, without coordinates, the rest of a region."""

    name = PublicCharField(max_length=120)
    region = models.ForeignKey(Region, models.PROTECT, related_name="locations")
    also_in = models.ManyToManyField(
        Region, related_name="+", blank=True, help_text="Further regions, which its own is not part of."
    )
    latitude = models.FloatField(null=True, validators=[MinValueValidator(-90), MaxValueValidator(90)])
    longitude = models.FloatField(null=True, validators=[MinValueValidator(-180), MaxValueValidator(180)])
    radius_km = models.FloatField(default=10, validators=[MinValueValidator(0.1), MaxValueValidator(200)])

    objects = LocationManager()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["region"], condition=models.Q(latitude=None), name="one_remainder_per_region"
            ),
            models.CheckConstraint(
                condition=models.Q(latitude=None, longitude=None)
                | models.Q(latitude__isnull=False, longitude__isnull=False),
                name="both_coordinates_or_neither",
            ),
        ]

    def __str__(self) -> str:
        return self.name
