"""A Reddit community's name, such as SanDiego or SeattleWA, to the place that it is named for."""

from collections import defaultdict
from functools import cache

from surveillance.places.gazetteer import geocode, known_names
from surveillance.places.regions import COVERED_COUNTRIES, data_rows
from surveillance.places.towns import Place

# Alone, a smaller town's name is too often a game, a brand or an ordinary word.
LEAST_POPULATION = 100_000
# A name means its largest town only if that is this many times the size of any namesake elsewhere.
DOMINANCE = 3
# Most of Reddit is there, so St. Louis is not the one in Senegal.
ENGLISH_SPEAKING = ("us", "uk", "ca", "au", "nz", "ie")


def _joined(name: str) -> str:
    return name.replace(" ", "")


@cache
def _places() -> dict[str, Place | None]:
    """Later entries win: a state over a town, and the list of exceptions over all."""
    names = known_names()
    namesakes: dict[str, list[Place]] = defaultdict(list)
    for name, towns in names.towns.items():
        for spelling in {name, name.replace("saint ", "st ")}:
            namesakes[_joined(spelling)] += towns
    places: dict[str, Place | None] = {}
    for name, towns in namesakes.items():
        # With its state or "uk" behind it. The largest comes last, and wins.
        for town in reversed(towns):
            if town.country in COVERED_COUNTRIES:
                qualifier = "uk" if town.country == "uk" else town.region.removeprefix("us-")
                places[name + qualifier] = town
    for name, all_towns in namesakes.items():
        likely = [town for town in all_towns if town.country in ENGLISH_SPEAKING]
        towns = likely if any(town.population >= LEAST_POPULATION for town in likely) else all_towns
        largest = max(towns, key=lambda town: town.population)
        rival = max((town.population for town in towns if town.region != largest.region), default=0)
        if largest.population >= max(LEAST_POPULATION, DOMINANCE * rival):
            places[name] = largest
    places |= {_joined(name): place for name, place in (names.areas | names.aliases).items()}
    for row in data_rows("communities.csv"):
        places |= dict.fromkeys(row["communities"].split("|"), geocode(row["place"]))
    return places


def place_of(community: str) -> Place | None:
    return _places().get(community.lower().replace("_", ""))
