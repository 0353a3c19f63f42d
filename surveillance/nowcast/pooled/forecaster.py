"""Remakes the shared fit on fixed dates from what had been published by then, and forecasts with it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import lru_cache, partial
from threading import RLock

import numpy as np
from cachetools import LRUCache

from surveillance.arrays import Ints
from surveillance.nowcast.evidence import Evidence, Pool, Profile
from surveillance.nowcast.fingerprints import fit_fingerprint
from surveillance.nowcast.pooled.archive import Moments
from surveillance.nowcast.pooled.columns import joined, take
from surveillance.nowcast.pooled.design import Design, rounded
from surveillance.nowcast.pooled.family import Family
from surveillance.nowcast.pooled.features import HORIZONS
from surveillance.nowcast.pooled.feedback import RecentSurprises, corrected
from surveillance.nowcast.pooled.forecasts import Forecasts
from surveillance.nowcast.pooled.shared_fit import Examples, SharedFit
from surveillance.nowcast.rates import NEVER, Editions

# Between the northern seasons. Monthly fits were no more accurate.
FIT_MONTH = 9
# A young site cannot wait for that. It refits once it has this many weeks, and whenever they have doubled.
FIRST_FIT_WEEKS, GROWTH = 6, 2
TRAINING_DAYS = 15 * 365
HALF_LIFE_DAYS = 20 * 365
# Errors matter in the rate's own unit, so training leans towards high weeks: by this power of the rate.
HIGH_WEEK_POWER = 0.3
# A family's weight grows with this power of its rows, so that a new indicator is heard beside an old one.
FAMILY_POWER = 0.7
# A series has little of a scale in its first weeks, so they count for less.
SETTLING_WEEKS = 20
MAX_CHANGE = 1.5

_FITS = LRUCache[str, SharedFit](64)
_LOCK = RLock()


def fit_days(released: Ints) -> Ints:
    """From the days on which each week of each series first came out. Later ones change no earlier day."""
    released = np.sort(released[released < NEVER])
    years = range(date.fromordinal(released[0]).year, date.fromordinal(released[-1]).year + 2)
    fixed = {date(year, FIT_MONTH, 1).toordinal() for year in years}
    candidates = sorted(fixed.union(released.tolist()))
    days, fitted_on = [], 0
    for day, weeks in zip(candidates, np.searchsorted(released, candidates, "right").tolist(), strict=True):
        if weeks >= FIRST_FIT_WEEKS and (weeks >= GROWTH * fitted_on or (day in fixed and weeks > fitted_on)):
            days.append(day)
            fitted_on = weeks
    return np.array(days, np.int64)


class Forecaster:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        # Both models ask the same, and so do the regions that share a source.
        self._answered = LRUCache[tuple[object, ...], Forecasts](64)
        members: defaultdict[tuple[object, ...], dict[Profile, Editions]] = defaultdict(dict)
        for profile in sorted(pool.series):
            members[_family_of(profile, pool.series[profile])][profile] = pool.series[profile]
        self._families = {key: Family(series) for key, series in members.items()}
        self._surprises = {key: self._surprises_of(family) for key, family in self._families.items()}
        released = [family.archive.releases.days for family in self._families.values()]
        self._fit_days = fit_days(np.concatenate(released)) if released else np.empty(0, np.int64)

    def forecasts(self, profile: Profile, editions: Editions, moments: Moments) -> Forecasts:
        """Each by the last fit that was made before its origin's week ended, and so knew nothing later."""
        distinct, places = moments.distinct()
        key = profile, *(values.tobytes() for values in (*distinct, *vars(editions).values()))
        with _LOCK:
            if key not in self._answered:
                self._answered[key] = self._forecasts(profile, editions, distinct)
            return take(self._answered[key], places)

    def _forecasts(self, profile: Profile, editions: Editions, moments: Moments) -> Forecasts:
        key = _family_of(profile, editions)
        if key in self._families:
            family, surprises = self._families[key], self._surprises[key]
        else:
            family = Family({profile: editions})
            surprises = self._surprises_of(family)
        # First, because it works out the peers' features along the way.
        recent = surprises.at(moments)
        design = family.design_of(profile, editions, moments)
        return corrected(self._by_fits(design, profile, moments.origins), recent)

    def _surprises_of(self, family: Family) -> RecentSurprises:
        return RecentSurprises(family.archive, partial(self._at_release, family))

    def _at_release(self, family: Family, rows: Ints) -> Forecasts:
        """Of these of the family's releases, which are in order."""
        design, origins = family.at_release(rows), family.archive.releases.origins[rows]
        return joined(
            [
                self._by_fits(take(design, own), family.profiles[owner], origins[own])
                for owner, own in _runs(family.archive.released_by[rows])
            ]
        )

    def _by_fits(self, design: Design, profile: Profile, origins: Ints) -> Forecasts:
        """The origins are in order."""
        parts = []
        for number, rows in _runs(np.searchsorted(self._fit_days, origins, "right") - 1):
            if number < 0:
                parts.append(Forecasts.unchanged(take(design, rows)))
            else:
                parts.append(self._fit(int(self._fit_days[number])).forecast(take(design, rows), profile))
        return joined(parts)

    def _fit(self, day: int) -> SharedFit:
        fingerprint = fit_fingerprint(self._pool, day)
        if fingerprint not in _FITS:
            _FITS[fingerprint] = self._stored_or_learned(day, fingerprint)
        return _FITS[fingerprint]

    def _stored_or_learned(self, day: int, fingerprint: str) -> SharedFit:
        store = self._pool.store
        if store is not None and (arrays := store.load(day, fingerprint)):
            return SharedFit.from_bytes(arrays)
        fit = SharedFit.learn([rows for family in self._families.values() for rows in examples(family, day)])
        if store is not None:
            store.keep(day, fingerprint, fit.to_bytes())
        return fit


def forecaster_for(evidence: Evidence) -> Forecaster:
    """Its editions must be as they stood."""
    return _forecaster_of(evidence.pool or Pool({evidence.profile: evidence.editions}))


@lru_cache(maxsize=2)
def _forecaster_of(pool: Pool) -> Forecaster:
    """It keeps the features that it has worked out, for the next region."""
    return Forecaster(pool)


def _family_of(profile: Profile, editions: Editions) -> tuple[object, ...]:
    return profile.area, profile.indicator, profile.season_week, int(editions.ends[0]) % 7


def _runs(ascending: Ints) -> Iterator[tuple[int, slice]]:
    """Each value, and the rows that have it."""
    values, firsts, counts = np.unique(ascending, return_index=True, return_counts=True)
    for value, first, count in zip(values.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        yield value, slice(first, first + count)


def examples(family: Family, day: int) -> Iterator[Examples]:
    """Each origin as it looked when it came out, and the changes that followed as they stood on `day`."""
    archive = family.archive
    origins, released = archive.releases
    rows = np.flatnonzero((released <= day) & (origins > day - TRAINING_DAYS))
    if not len(rows):
        return
    design, owners = family.at_release(rows), archive.released_by[rows]
    later = archive.standing(owners[:, None], origins[rows, None] + 7 * HORIZONS, day)
    changes = rounded((design.scale.levels(later) - design.level).clip(-MAX_CHANGE, MAX_CHANGE))
    height = (design.scale.rates(design.level) / design.high)[:, 0].clip(0, 1.5) + 0.04
    recency = 0.5 ** ((day - origins[rows]) / HALF_LIFE_DAYS)
    weights = height**HIGH_WEEK_POWER * recency * len(rows) ** (FAMILY_POWER - 1)
    for owner, own in _runs(owners):
        settled = np.minimum(np.arange(1, len(weights[own]) + 1) / SETTLING_WEEKS, 1)
        yield Examples(family.profiles[owner], take(design, own), changes[own], weights[own] * settled)
