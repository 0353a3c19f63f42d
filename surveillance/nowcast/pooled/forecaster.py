"""Forecasts any series at any moment, by the shared fit that stood then."""

from collections import defaultdict
from functools import lru_cache, partial
from threading import RLock

import numpy as np
from cachetools import LRUCache

from surveillance.arrays import Ints
from surveillance.nowcast.evidence import Evidence, Pool, Profile
from surveillance.nowcast.fingerprints import fit_fingerprint
from surveillance.nowcast.pooled.archive import Moments
from surveillance.nowcast.pooled.columns import joined, runs, take
from surveillance.nowcast.pooled.curriculum import examples, fit_days
from surveillance.nowcast.pooled.design import Design
from surveillance.nowcast.pooled.family import Family
from surveillance.nowcast.pooled.feedback import RecentSurprises, corrected
from surveillance.nowcast.pooled.forecasts import Forecasts
from surveillance.nowcast.pooled.shared_fit import SharedFit
from surveillance.nowcast.rates import Editions

_FITS = LRUCache[str, SharedFit](64)
_LOCK = RLock()


class Forecaster:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        # Both models ask the same, and so do the regions that share a source.
        self._answered = LRUCache[tuple[object, ...], Forecasts](64)
        members: defaultdict[tuple[object, ...], dict[Profile, Editions]] = defaultdict(dict)
        for profile in sorted(pool.series):
            members[_family_of(profile, pool.series[profile])][profile] = pool.series[profile]
        self._families = {key: Family(series) for key, series in members.items()}
        self._surprises = {key: RecentSurprises(family.archive) for key, family in self._families.items()}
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
            surprises = RecentSurprises(family.archive)
        # First, because it works out the peers' features along the way.
        recent = surprises.at(moments, partial(self._at_release, family))
        design = family.design_of(profile, editions, moments)
        return corrected(self._by_fits(design, profile, moments.origins), recent)

    def _at_release(self, family: Family, rows: Ints) -> Forecasts:
        """Of these of the family's releases, which are in order."""
        design, origins = family.at_release(rows), family.archive.releases.origins[rows]
        return joined(
            [
                self._by_fits(take(design, own), family.profiles[owner], origins[own])
                for owner, own in runs(family.archive.released_by[rows])
            ]
        )

    def _by_fits(self, design: Design, profile: Profile, origins: Ints) -> Forecasts:
        """The origins are in order."""
        parts = []
        for number, rows in runs(np.searchsorted(self._fit_days, origins, "right") - 1):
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
