"""What the site has said."""

from datetime import date, datetime, time, timedelta

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from surveillance.models import LevelChange, PublishedEstimate, Series
from surveillance.models.record import Statement
from surveillance.queries.public import hidden_series, hidden_series_ids

DAY = timedelta(1)


def last_versions(entries: QuerySet[PublishedEstimate]) -> QuerySet[PublishedEstimate]:
    """Of each day, in order of day."""
    last = entries.order_by().values("series", "model", "day").annotate(last=Max("pk")).values("last")
    return PublishedEstimate.objects.filter(pk__in=last).order_by("day")


def scored_entries(series: Series, unit: str) -> QuerySet[PublishedEstimate]:
    """Every version that has not been withdrawn. What an analyst retracted still counts."""
    return PublishedEstimate.objects.filter(series=series.pk, unit=unit, withdrawn_at=None)


def public_entries(series: Series, model: str, as_of: date = date.max) -> QuerySet[PublishedEstimate]:
    """Every version that had been published by the end of a day, and then still stood."""
    entries = PublishedEstimate.objects.filter(series=series.pk, model=model)
    if series.pk in hidden_series_ids():
        return entries.none()
    if as_of > series.region.today() + DAY:  # No time zone is there yet.
        return entries.filter(withdrawn_at=None, retraction=None)
    return entries.filter(
        Q(withdrawn_at=None) | Q(withdrawn_at__date__gt=as_of),
        Q(retraction=None) | Q(retraction__made_at__date__gt=as_of),
        made_at__date__lte=as_of,
    )


def statements_on(day: date) -> QuerySet[Statement]:
    """The last that had been said of each series by the end of a day, in the week up to it.

    Those that have been withdrawn since are among them.
    """
    last = _said_in_week_to(day).values("series").annotate(last=Max("pk")).values("last")
    return Statement.objects.filter(pk__in=last).exclude(series__in=hidden_series())


def statement_on(day: date, series: Series) -> Statement | None:
    """The same for one series, which must not be held."""
    return _said_in_week_to(day).filter(series=series).order_by("pk").last()


def _said_in_week_to(day: date) -> QuerySet[Statement]:
    end = datetime.combine(day + DAY, time.min, timezone.get_current_timezone())
    return Statement.objects.filter(made_at__gte=end - 7 * DAY, made_at__lt=end).exclude(withdrawn_at__lt=end)


def public_level_changes() -> QuerySet[LevelChange]:
    """Withdrawn ones too, as they call for a correction."""
    return LevelChange.objects.exclude(series__in=hidden_series()).select_related("series__region")
