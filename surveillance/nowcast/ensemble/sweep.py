"""One pass over a stretch of weeks: what history and the sources together said of a later window."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.ensemble.members import Members, source_members
from surveillance.nowcast.ensemble.record import ReleaseRecord
from surveillance.nowcast.ensemble.running import ratio
from surveillance.nowcast.ensemble.source import SourceModel
from surveillance.nowcast.ensemble.term_models import SourceReading
from surveillance.nowcast.ensemble.track import Track, rates_after, weeks_until_known
from surveillance.nowcast.ensemble.weighing import Judge
from surveillance.nowcast.evidence import Evidence
from surveillance.nowcast.pooled.forecaster import Forecaster
from surveillance.nowcast.pooled.gaps import zeroed

# Sources are read on a logarithmic and on a square-root scale.
POWERS = (0, 0.5)
# No source moves an estimate beyond these quantiles of history's. That contains a scare in a calm week.
POSSIBLE = np.array([0.005, 0.995])
# One standard deviation either side of the median.
LIKELY = np.array([0.16, 0.84])


class Target(NamedTuple):
    """The 7 days that end `days` after an official week."""

    days: int
    source_ages: tuple[tuple[str, int], ...]  # The days by which each source in use runs ahead of that week.

    def at(self, days: int) -> "Target":
        """Another window, seen from the same day. A source is read no further than the window's end."""
        return Target(days, tuple((name, min(age, days)) for name, age in self.source_ages))


class Blend(NamedTuple):
    rates: Floats
    factors: Floats  # [weeks, regions]: the square root of each region's rate over history's.
    shares: Floats  # [weeks, sources]. The rest is history's.


class Sweep:
    def __init__(self, evidence: Evidence, forecaster: Forecaster, ends: Ints) -> None:
        self._evidence, self._forecaster = evidence, forecaster
        self.record = ReleaseRecord(evidence, forecaster, ends)
        self._blends: dict[Target, Blend] = {}

    @cached_property
    def _records(self) -> list[ReleaseRecord]:
        related = (
            ReleaseRecord(other, self._forecaster, self.record.ends) for other in self._evidence.related
        )
        return [self.record, *related]

    @cached_property
    def _tracks(self) -> list[list[Track]]:
        """Of each region, on each scale."""
        return [[record.track(power, seen_from=self.record) for power in POWERS] for record in self._records]

    @cached_property
    def _sources(self) -> list[dict[str, SourceModel]]:
        """Of each region, by name."""
        return [
            {signal.name: SourceModel(signal, tracks, record.forecasts) for signal in record.evidence.signals}
            for record, tracks in zip(self._records, self._tracks, strict=True)
        ]

    @cached_property
    def _typical(self) -> Floats:
        return np.stack([record.typical for record in self._records], 1)

    def own_source(self, name: str) -> SourceModel:
        return self._sources[0][name]

    def blend(self, target: Target) -> Blend:
        if target not in self._blends:
            self._blends[target] = self._blend(target)
        return self._blends[target]

    def _blend(self, target: Target) -> Blend:
        weeks = len(self.record.ends)
        if not target.source_ages:
            return Blend(
                self.record.forecasts.after(target.days).rates, np.ones((weeks, 1)), np.zeros((weeks, 0))
            )
        history = np.stack([record.forecasts.after(target.days).rates for record in self._records], 1)
        first = np.stack([rates_after(tracks[0].rates, target.days) for tracks in self._tracks], 1)
        settled = np.stack([rates_after(tracks[0].settled, target.days) for tracks in self._tracks], 1)
        roots = self._roots(history)
        judge = Judge(roots, self._roots(first), self._roots(settled), weeks_until_known(target.days))
        newest = max(age for _, age in target.source_ages)
        if newest < target.days:
            # Beyond the sources' last day, the factor by which they moved that day is carried on.
            base = self.blend(target.at(newest))
            proposed, shares = roots * (base.factors - 1), base.shares
        else:
            proposed, shares = self._proposal(target, history, judge)
        trusted = judge.trust(proposed)[:, None]
        moved = (roots + trusted * proposed).clip(0)
        shares = shares * trusted
        rates = np.where(shares.any(1), moved[:, 0] ** 2 * self.record.typical, history[:, 0])
        return Blend(rates, np.nan_to_num(ratio(moved, roots), nan=1), shares)

    def _proposal(self, target: Target, history: Floats, judge: Judge) -> tuple[Floats, Floats]:
        """How far the members would move history in each region, and each source's share in the first."""
        likely = self._quantiles(target.days, LIKELY)
        by_source = [
            self._members(name, age, history, likely, target.days) for name, age in target.source_ages
        ]
        members, possible = Members.together(by_source), self._quantiles(target.days, POSSIBLE)
        roots = np.sqrt(
            members.rates.clip(possible[:, :, :1], possible[:, :, 1:]) / self._typical[:, :, None]
        )
        weights = judge.member_weights(roots, members.standing)
        shares = zeroed(weights[:, 0]).reshape(len(history), len(by_source), -1).sum(2)
        return (zeroed(roots) * weights).sum(2) - self._roots(history), shares

    def _quantiles(self, days: int, levels: Floats) -> Floats:
        """Of history [weeks, regions, levels]."""
        return np.stack([record.forecasts.after(days).quantiles(levels) for record in self._records], 1)

    def _roots(self, rates: Floats) -> Floats:
        """The scale on which the errors of all regions and levels are compared."""
        return np.sqrt(rates / self._typical)

    def _members(self, name: str, age: int, history: Floats, likely: Floats, days: int) -> Members:
        silent = SourceReading.silent(len(history))
        members = []
        for scale in range(len(POWERS)):
            readings = [own[name].readings(age)[scale] if name in own else silent for own in self._sources]
            members.append(
                source_members([tracks[scale] for tracks in self._tracks], readings, history, likely, days)
            )
        return Members.together(members)
