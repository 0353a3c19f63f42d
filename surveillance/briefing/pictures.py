"""A briefing's chart and maps."""

from collections import defaultdict

import numpy as np

from surveillance.briefing.contents import Contents, Line
from surveillance.drawing.maps import Map, map_of_europe, map_of_parts
from surveillance.drawing.season_plot import SeasonPlot, season_plot
from surveillance.nowcast.rates import Cutoff, Rates
from surveillance.queries.geography import is_european
from surveillance.queries.reference_rates import reference_rates

MOST_MAPS = 2


def plot_of(contents: Contents) -> SeasonPlot | None:
    lead = contents.lead
    if lead is None or not lead.situation.reports:
        return None
    # The latest weeks are the situation's own, so that the picture agrees with the words.
    reports = lead.situation.reports
    editions = reference_rates(lead.series, contents.official_rates()).editions
    older = editions.known(Cutoff(reports[0].day.toordinal() - 1))
    rates = Rates(
        ends=np.append(older.ends, [report.day.toordinal() for report in reports]),
        values=np.append(older.values, [report.value for report in reports]),
    )
    return season_plot(lead.situation, rates, lead.region.seasons)


def maps_of(contents: Contents) -> dict[str, Map]:
    """Of the region's parts or, where it has none, of its neighbours. By their titles."""
    region = contents.region
    geography = contents.geography
    by_country: dict[str, list[Line]] = defaultdict(list)
    for line in contents.everywhere:
        by_country[line.region.country].append(line)
    european = [line for line in contents.everywhere if is_european(line.region)]
    spans_europe = len({line.region.country for line in european}) > 1

    drawn: dict[str, Map | None] = {}
    if region is None:
        if spans_europe:
            drawn["Europe"] = map_of_europe(dict(european), geography)
        divided = [
            code for code, lines in by_country.items() if len(lines) > 1 and code in geography.countries
        ]
        fullest_first = sorted(divided, key=lambda code: -len(by_country[code]))
        for code in fullest_first[: MOST_MAPS - len(drawn)]:
            country = geography.countries[code]
            drawn[country.name] = map_of_parts(country, dict(by_country[code]), geography)
    elif contents.parts:
        drawn[region.name] = map_of_parts(region, dict(contents.lines), geography)
    elif spans_europe and is_european(region):
        drawn["Europe"] = map_of_europe(dict(european), geography)
    else:
        country = geography.countries.get(region.country, region)
        drawn[country.name] = map_of_parts(country, dict(by_country[region.country]), geography)
    return {title: one for title, one in drawn.items() if one}
