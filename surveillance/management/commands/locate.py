import sys
from typing import Any

import numpy as np

from surveillance.actions.posts.places import open_locator
from surveillance.management.base import SiteCommand
from surveillance.models import Location, Region
from surveillance.places.locator import NOWHERE
from surveillance.readers.sheets import decode


class Command(SiteCommand):
    help = "For each line of standard input, writes where a post with that profile location would count."

    def handle(self, **_: Any) -> None:
        texts = decode(sys.stdin.buffer.read()).replace("\r\n", "\n").removesuffix("\n").split("\n")
        no_points = np.full(len(texts), np.nan)
        no_tags = [""] * len(texts)
        ids, _zones = open_locator().locate(
            latitudes=no_points, longitudes=no_points, tags=no_tags, countries=no_tags, profiles=texts
        )
        found = ids.tolist()
        codes = dict(Region.objects.values_list("pk", "code"))
        answers = {NOWHERE: ("", "")}
        for location in Location.objects.filter(pk__in=set(found)):
            regions = sorted(codes[pk] for pk in Location.objects.regions_of([location.pk]))
            answers[location.pk] = location.name, " ".join(regions)
        self.write_csv(
            ["text", "place", "regions"],
            ([text, *answers[pk]] for text, pk in zip(texts, found, strict=True)),
        )
