"""The home page's sections: a country, Europe, or the rest. Each has a headline, a map and a list."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from surveillance.briefing.contents import Contents, Line, Origin, worst_first
from surveillance.briefing.messages import level_counts, trend_counts
from surveillance.drawing.maps import Map, map_of_europe, map_of_parts
from surveillance.models import Region
from surveillance.models.briefings import briefing_address
from surveillance.queries.geography import Geography, is_european, site_geography
from surveillance.views.grouping import EUROPE, by_section, fold_of
from surveillance.views.home.rows import Basis, Row, row_of, usual_basis
from surveillance.views.home.sparklines import sparklines

LEAST_FOR_A_MAP_OF_EUROPE = 3


class Section(NamedTuple):
    title: str
    briefing: str  # Its address.
    map: Map | None
    lead: Line | None
    summary: str
    basis: Basis  # Of most of its rows.
    groups: dict[str, list[Row]]  # By the title of their fold. The first has none.


def sections(lines: list[Line], as_of: date | None) -> list[Section]:
    """With `as_of`, maps and lists are as they stood on that day. A headline keeps its past tense."""
    geography = site_geography()
    paths = sparklines(lines)
    today = {line.region: line for line in sorted(lines, key=worst_first)}
    then = today
    if as_of:
        then = {
            region: Line(line.series, replace(line.situation, today=as_of)) for region, line in today.items()
        }
    found = []
    for place, regions in by_section(list(today), geography).items():
        country = place if isinstance(place, Region) else None
        members = [then[region] for region in regions]
        contents = Contents(
            region=country,
            day=members[0].situation.today,
            origin=Origin.TODAY,
            everywhere=members,
            withdrawn=[],
            geography=geography,
        )
        is_alone = len(members) == 1
        lead = members[0] if is_alone else contents.lead
        basis = usual_basis(members)
        found.append(
            Section(
                title=regions[0].name if is_alone else str(place),
                briefing=briefing_address(regions[0] if is_alone else country),
                map=_map(place, members, list(then.values()), geography),
                lead=today[lead.region] if lead else None,
                summary="" if as_of else _summary(contents.parts),
                basis=basis,
                groups=_groups(members, lead, basis, paths),
            )
        )
    return found


def _map(
    place: Region | str, members: list[Line], everywhere: list[Line], geography: Geography
) -> Map | None:
    if isinstance(place, Region):
        return map_of_parts(place, dict(members), geography)
    if place == EUROPE and len(members) >= LEAST_FOR_A_MAP_OF_EUROPE:
        return map_of_europe(dict(line for line in everywhere if is_european(line.region)), geography)
    return None


def _summary(parts: list[Line]) -> str:
    return f"{level_counts(parts)} {trend_counts(parts)}".strip() if len(parts) > 1 else ""


def _groups(
    members: list[Line], lead: Line | None, basis: Basis, paths: dict[int, str]
) -> dict[str, list[Row]]:
    """The lead comes first, and those that are not current last."""
    kinds = {line.region.kind for line in members}
    groups: dict[str, list[Row]] = defaultdict(list, {"": []})
    for line in sorted(members, key=lambda line: (line is not lead, line.situation.is_stale)):
        groups[fold_of(line.region, kinds)].append(row_of(line, basis, paths[line.series.pk]))
    return dict(groups)
