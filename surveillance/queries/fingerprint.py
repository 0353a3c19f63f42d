"""One fingerprint of all the site's data. While it stays the same, a refresh has nothing to look at."""

import hashlib
from typing import Any

from django.db.models import QuerySet

from surveillance.models import Gap, Hold, Location, Region, Retraction, Series, Site, Threshold
from surveillance.nowcast.fingerprints import code_version


def _small_tables() -> list[QuerySet[Any]]:
    """Those that the admin edits directly. The large ones are written by the sole writer."""
    return [
        Site.objects.all(),
        Region.objects.all(),
        Region.parts.through.objects.all(),
        Location.objects.all(),
        Location.also_in.through.objects.all(),
        Series.objects.exclude(unit=""),
        Threshold.objects.filter(official=True),
        Hold.objects.all(),
        Retraction.objects.all(),
        Gap.objects.all(),
    ]


def data_fingerprint() -> str:
    digest = hashlib.sha256(code_version().encode())
    for table in _small_tables():
        digest.update(repr(list(table.order_by("pk").values_list())).encode())
    return digest.hexdigest()
