"""Each season's thresholds, unless an analyst has entered them, from the rates of the seasons before it."""

import hashlib
from collections.abc import Iterator
from datetime import date
from itertools import accumulate

from surveillance.arrays import Floats
from surveillance.models import Series, Threshold
from surveillance.nowcast.fingerprints import code_version
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.seasons import MAX_SEASONS, MIN_SEASONS

BySeason = dict[int, Threshold]


def season_thresholds(series: Series, rates: Rates, last_day: date | None) -> BySeason:
    """The entered ones, and computed ones up to the season of `last_day`. New ones are not saved yet."""
    stored = list(series.thresholds.all())
    entered = {threshold.season: threshold for threshold in stored if threshold.official}
    if last_day is None or not len(rates):
        return entered
    computed = {threshold.fingerprint: threshold for threshold in stored if not threshold.official}
    found = {}
    for season, earlier in _earlier_seasons(series, rates, last_day):
        if season not in entered and len(earlier) >= MIN_SEASONS:
            fingerprint = _fingerprint(season, earlier)
            if threshold := computed.get(fingerprint) or _compute(series, season, earlier, fingerprint):
                found[season] = threshold
    return found | entered


def _earlier_seasons(series: Series, rates: Rates, last_day: date) -> Iterator[tuple[int, dict[int, Floats]]]:
    """Each season, with the rates of those that its thresholds are drawn from."""
    seasons = series.region.seasons
    first = seasons.of(date.fromordinal(rates.ends[0]))
    last = seasons.of(last_day)
    usable = seasons.before(last, rates, series.region.excluded_years)
    for season in range(first, last + 1):
        years = [year for year in usable if year < season][-MAX_SEASONS:]
        yield season, {year: usable[year] for year in years}


def _compute(series: Series, season: int, earlier: dict[int, Floats], fingerprint: str) -> Threshold | None:
    # Imported here, so that a refresh with nothing to do never loads SciPy.
    from surveillance.nowcast.mem import mem_thresholds

    found = mem_thresholds(list(earlier.values()))
    if found is None:
        return None
    # The method does not promise that they rise.
    limits = found.epidemic, found.medium, found.high, found.very_high
    epidemic, medium, high, very_high = accumulate(limits, max)
    return Threshold(
        series=series,
        season=season,
        epidemic=epidemic,
        medium=medium,
        high=high,
        very_high=very_high,
        official=False,
        seasons_used=list(earlier),
        fingerprint=fingerprint,
    )


def _fingerprint(season: int, earlier: dict[int, Floats]) -> str:
    digest = hashlib.sha256(f"{code_version()} {season} {list(earlier)}".encode())
    for weeks in earlier.values():
        digest.update(weeks.tobytes())
    return digest.hexdigest()
