"""An analyst's say over what the public sees."""

from django.db import transaction

from surveillance.models import Estimate, PendingChange, Retraction


def retract(retraction: Retraction) -> None:
    """Covers what has been published so far for its days, in every model."""
    with transaction.atomic():
        retraction.save()
        published = retraction.region.estimates.filter(kind=Estimate.Kind.PUBLISHED, retraction=None)
        published.filter(day__range=(retraction.first_day, retraction.last_day)).update(retraction=retraction)
        PendingChange.objects.note_without_backfill([retraction.region_id])  # Its level may rest on them.
