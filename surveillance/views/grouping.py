"""How the home page and the comparison's form group their regions."""

from collections import defaultdict
from collections.abc import Collection

from surveillance.models import Region
from surveillance.queries.geography import Geography, is_european

EUROPE = "Europe"
ELSEWHERE = "Elsewhere"
# Kinds that repeat the states, with the titles that they are set apart under.
FOLDED = {"hhs": "HHS regions", "census": "Census divisions"}


def by_section(regions: list[Region], geography: Geography) -> dict[Region | str, list[Region]]:
    """A country with several regions has a section, as has a site's only country. The fullest comes first."""
    by_country = defaultdict(list)
    for region in regions:
        by_country[region.country].append(region)
    sections: dict[Region | str, list[Region]] = defaultdict(list)
    for code, members in by_country.items():
        if code in geography.countries and (len(members) > 1 or len(by_country) == 1):
            sections[geography.countries[code]] = members
        else:
            sections[EUROPE if is_european(members[0]) else ELSEWHERE] += members
    order = sorted(sections, key=lambda place: (place == ELSEWHERE, -len(sections[place])))
    return {place: sections[place] for place in order}


def fold_of(region: Region, kinds_listed: Collection[str]) -> str:
    """The title that it is set apart under, if any."""
    return FOLDED.get(region.kind, "") if "state" in kinds_listed else ""
