"""What the public may see of the current results. Holds and retractions apply here, at once."""

from datetime import date

from django.db.models import Q, QuerySet

from surveillance.models import Estimate, Hold, Note, Region, Retraction, Series, Site
from surveillance.queries.sharing import shared


@shared
def is_simulated() -> bool:
    return Site.is_simulated()


@shared
def holds() -> dict[int, Hold]:
    """By the id of their regions, oldest first."""
    return {hold.region_id: hold for hold in Hold.objects.order_by("pk")}


@shared
def hidden_series() -> QuerySet[Series]:
    """Those of a held region, and those of its wholes that are computed from their parts."""
    held = list(holds())
    if not held:
        return Series.objects.none()
    computed = Series.objects.unreported().filter(region__in=Region.objects.around(held))
    return computed | Series.objects.filter(region__in=held)


@shared
def hidden_series_ids() -> frozenset[int]:
    return frozenset(hidden_series().values_list("pk", flat=True))


def hold_on(series: Series) -> Hold | None:
    """The hold that hides it: its region's own, or else that of a part."""
    held = holds()
    if series.region_id in held:
        return held[series.region_id]
    if not held or Series.objects.reported().filter(pk=series.pk).exists():
        return None
    parts = Region.objects.within([series.region_id])
    return next((hold for region, hold in held.items() if region in parts), None)


@shared
def _retractions() -> list[Retraction]:
    return list(Retraction.objects.all())


def retractions_of(series: Series) -> list[Retraction]:
    """Lifted ones too."""
    return [retraction for retraction in _retractions() if retraction.applies_to(series)]


class Retracted:
    """The days that standing retractions hide."""

    def __init__(self) -> None:
        self.standing = [retraction for retraction in _retractions() if retraction.lifted_at is None]

    def covers(self, series: Series, day: date) -> bool:
        return any(
            retraction.applies_to(series) and retraction.first_day <= day <= retraction.last_day
            for retraction in self.standing
        )


@shared
def unretracted_estimates() -> QuerySet[Estimate]:
    standing = Retracted().standing
    if not standing:
        return Estimate.objects.all()
    candidates = Series.objects.modelled().filter(region__in={one.region_id for one in standing})
    retracted = Q()
    for retraction in standing:
        series = [one for one in candidates if retraction.applies_to(one)]
        retracted |= Q(series__in=series, day__range=(retraction.first_day, retraction.last_day))
    return Estimate.objects.exclude(retracted)


@shared
def public_estimates() -> QuerySet[Estimate]:
    return unretracted_estimates().exclude(series__in=hidden_series())


@shared
def public_notes() -> list[Note]:
    return list(Note.objects.exclude(region__in=list(holds())).select_related("region"))


def notes_on(region: Region) -> list[Note]:
    """Its own, and those of the regions that it is part of."""
    notes = public_notes()
    around = Region.objects.around([region.pk]) if notes else set()
    return [note for note in notes if note.region_id in around]
