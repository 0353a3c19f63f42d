"""Finds the region that a report names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pycountry

from surveillance.errors import Refusal
from surveillance.readers.table import simplify
from surveillance.weeks import NORTHERN_SEASON_WEEK, WeekSystem


class KnownRegion(NamedTuple):
    code: str
    name: str
    aliases: list[str]
    country: str
    weeks: WeekSystem
    season_week: int = NORTHERN_SEASON_WEEK
    population: int = 0  # 0 where it is not known.
    is_new: bool = False  # A division of a country, which the site gains when its first rate is stored.


class Catalogue:
    def __init__(self, regions: Iterable[KnownRegion]) -> None:
        self._by_code: dict[str, KnownRegion] = {}
        self._by_name: defaultdict[str, dict[str, KnownRegion]] = defaultdict(dict)
        for region in regions:
            self._by_code[region.code] = region
            for name in (region.code, region.name, *region.aliases):
                self._by_name[simplify(name.replace("&", "and"))][region.code] = region

    def matches(self, label: str, country: str = "") -> list[KnownRegion]:
        if label.lower() in self._by_code:
            found = [self._by_code[label.lower()]]
        else:
            found = list(self._by_name.get(simplify(label.replace("&", "and")), {}).values())
        return [region for region in found if country in ("", region.country)]

    def mentioned_in(self, title: str) -> str:
        """The code of the one region that a title names in full, or nothing."""
        title = re.sub(r"Public Health \w+", "", title)
        named = [
            region
            for region in self._by_code.values()
            if region.name in title and re.search(rf"\b{re.escape(region.name)}\b", title)
        ]
        names = {region.name for region in named}
        # "South England" names England too.
        longest = [
            region for region in named if not any(region.name in name for name in names - {region.name})
        ]
        return longest[0].code if len(longest) == 1 else ""

    def find(self, label: str, country: str = "") -> KnownRegion:
        found = self.matches(label, country) or self._new_divisions(label, country)
        if not found:
            where = f" in {country.upper()}" if country else ""
            raise Refusal(f"There is no region {label[:60]!r}{where}. See, or add, regions in the admin.")
        if len(found) > 1:
            raise Refusal(f"{label!r} could be {' or '.join(region.code for region in found)}. Use its code.")
        return found[0]

    def _new_divisions(self, code: str, country: str) -> list[KnownRegion]:
        """The first-level division with this ISO 3166-2 code, if its country is a region."""
        whole = self._by_code.get(code.lower().partition("-")[0])
        if whole is None or country not in ("", whole.country):
            return []
        division = pycountry.subdivisions.get(code=code)
        if division is None or division.parent_code:
            return []
        return [
            KnownRegion(
                code=code.lower(),
                name=division.name,
                aliases=[],
                country=whole.country,
                weeks=whole.weeks,
                season_week=whole.season_week,
                is_new=True,
            )
        ]
