"""What a series' own rates say about the weeks to come.

Arrays are [moments, series], or have weeks as a third axis, which runs from the origin backwards.
"""

from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.pooled import calendar
from surveillance.nowcast.pooled.archive import Archive, Moments
from surveillance.nowcast.pooled.gaps import bridged, fading, shrunk_mean, zeroed
from surveillance.nowcast.pooled.scale import Scale, without_wild_values

Features = dict[str, Floats]

# Weeks ahead. The far ones bridge a summer without reports, and those between them are interpolated.
HORIZONS = np.array([1, 2, 3, 4, 5, 6, 9, 14, 22, 38])
NEAR = 6
WINDOW_WEEKS = 53 * calendar.YEARS + 3
RECENT_WEEKS = 60
NOISE_WEEKS = 104
REVISION_WEEKS = 27
# One odd year or week must not become what is usual.
MAX_USUAL_CHANGE, MAX_BUMP, MAX_REVISION = 0.6, 0.25, 0.3
MAX_EXCESS = 1.5
LEAST_NOISE = 0.01
RECENT_HALF_LIFE, LASTING_HALF_LIFE, REVISION_HALF_LIFE = 5, 40, 10
# Weeks that some features look back on.
YEAR_WEEKS, TROUGH_WEEKS, MONTH_WEEKS = 52, 16, 4
# In a season's first weeks, its peak so far is looked for in this many.
LEAST_SEASON_WEEKS = 8
# On the common scale.
SUMMER_LEVEL, MIDDLE_LEVEL = 0.15, 0.5
# These put features near 1, as they share one penalty: a usual wave's weeks at its peak, and its fall.
WAVE_WEEKS, FALL_WEEKS = 10, 12
# Second differences over first ones: from a smooth wave's to white noise's, and what is usual.
ROUGHNESS_RANGE, USUAL_ROUGHNESS = (0.5, 2), 1.3


class Own(NamedTuple):
    scale: Scale
    levels: Floats  # With gaps.
    recent: Floats  # The latest RECENT_WEEKS, without gaps.
    step: Floats  # The size of a usual weekly change.
    moves: Features
    positions: Features
    context: Features
    usual_changes: Floats  # [moments, series, HORIZONS]
    bumps: Floats  # The same for how far a week usually stands out from its neighbours, as holidays do.


def own_features(archive: Archive, moments: Moments, season_week: int) -> Own:
    rates = archive.windows(moments, WINDOW_WEEKS)
    scale = Scale.of(rates)
    levels = scale.levels(without_wild_values(rates, scale.high))
    recent = zeroed(bridged(levels[..., :RECENT_WEEKS]))
    first_releases = scale.levels(archive.first_releases(moments, REVISION_WEEKS))
    season_weeks = calendar.days_into_season(moments.origins, season_week) / 7

    years = EarlierYears(levels)
    noise = _noise(levels)
    revisions = _revisions(levels, first_releases)
    moves = _changes(recent) | years.recent_changes()
    moves |= {"usual revision": revisions["usual"], "last revision": revisions["last"]}
    positions = _position(recent, season_weeks, scale) | {"excess": years.excess(recent[..., 0])}
    context = {
        "recent noise": np.log(noise["recent"]),
        "lasting noise": np.log(noise["lasting"]),
        "roughness": (noise["lasting"] / noise["change"]).clip(*ROUGHNESS_RANGE) - USUAL_ROUGHNESS,
        "unsettled": np.minimum(revisions["size"] / noise["change"], 1.5),
        "revision size": revisions["size"],
        "years": years.count / calendar.YEARS,
        "weeks": np.isfinite(levels[..., : 3 * YEAR_WEEKS]).mean(-1),
        "gaps": np.isnan(levels[..., :MONTH_WEEKS]).mean(-1),
        "zeros": (rates[..., : 2 * MONTH_WEEKS] == 0).mean(-1),
        "swing": zeroed(scale.swing[..., 0]),
    }
    step = (noise["recent"] + noise["lasting"]) / 2 + noise["change"]
    return Own(scale, levels, recent, step, moves, positions, context, years.changes(), years.bumps())


def _changes(recent: Floats) -> Features:
    spans = ((0, 1), (1, 2), (2, 3), (3, 4))
    return {f"change {newer}": recent[..., newer] - recent[..., older] for newer, older in spans}


def _position(recent: Floats, season_weeks: Floats, scale: Scale) -> Features:
    """Where the series stands in its wave."""
    now = recent[..., 0]
    this_season = np.arange(RECENT_WEEKS) <= season_weeks.clip(LEAST_SEASON_WEEKS)[:, None, None]
    smooth = (recent + np.concatenate([recent[..., :1], recent[..., :-1]], axis=-1)) / 2
    so_far = np.where(this_season, smooth, -np.inf)
    # A stand-in for those who have been ill, and so are immune: the sum of the rates above summer's.
    summer = scale.rates(np.full(1, SUMMER_LEVEL))
    epidemic = zeroed((scale.rates(recent) - summer) / scale.high).clip(0, 3)
    return {
        "level": now - MIDDLE_LEVEL,
        "month before": recent[..., 4] - recent[..., 7],
        "two months before": recent[..., 7] - recent[..., 12],
        "below peak": now - so_far.max(-1),
        "since peak": np.minimum(so_far.argmax(-1) / FALL_WEEKS, 1),
        "above trough": now - smooth[..., :TROUGH_WEEKS].min(-1),
        "above median": now - np.median(recent[..., :YEAR_WEEKS], axis=-1),
        "spent": np.sqrt((epidemic * this_season).sum(-1) / WAVE_WEEKS),
        "spent last season": np.sqrt((epidemic * ~this_season).sum(-1) / WAVE_WEEKS),
    }


def _noise(levels: Floats) -> Features:
    changes = np.diff(levels[..., :NOISE_WEEKS])
    kinks = np.diff(changes)

    def size(values: Floats, half_life: float) -> Floats:
        weights = fading(values.shape[-1], half_life)
        return shrunk_mean(np.abs(values).clip(max=1), weights, doubt=1e-3) + LEAST_NOISE

    return {
        "recent": size(kinks, RECENT_HALF_LIFE),
        "lasting": size(kinks, LASTING_HALF_LIFE),
        "change": size(changes, LASTING_HALF_LIFE),
    }


def _revisions(levels: Floats, first_releases: Floats) -> Features:
    """How the weeks before the origin have been revised. It says nothing once the origin has been too."""
    revised = (levels[..., :REVISION_WEEKS] - first_releases).clip(-MAX_REVISION, MAX_REVISION)
    untouched = revised[..., 0] == 0
    earlier, weights = revised[..., 1:], fading(REVISION_WEEKS - 1, REVISION_HALF_LIFE)
    return {
        "usual": untouched * shrunk_mean(earlier, weights, doubt=1.5),
        "last": untouched * zeroed(earlier[..., 0]),
        "size": untouched * shrunk_mean(np.abs(earlier), weights, doubt=0.5),
    }


class EarlierYears:
    """What happened around the origin's date in earlier years."""

    def __init__(self, levels: Floats) -> None:
        around = np.r_[np.arange(-5, NEAR + 3), (HORIZONS[NEAR:, None] + [-1, 0, 1]).ravel()]
        self._weeks = np.unique(around)
        self._levels = calendar.earlier_years(levels, self._weeks)
        self._now = self._smooth(np.array([0]))
        self.count: Floats = np.isfinite(self._now[..., 0, :]) @ calendar.YEAR_WEIGHTS

    def _at(self, weeks: Ints) -> Floats:
        return self._levels[..., np.searchsorted(self._weeks, weeks), :]

    def _smooth(self, weeks: Ints) -> Floats:
        return (self._at(weeks - 1) + self._at(weeks) + self._at(weeks + 1)) / 3

    def _bumps(self, weeks: Ints) -> Floats:
        neighbours = sum(self._at(weeks + distance) for distance in (-2, -1, 1, 2)) / 4
        return calendar.usual(self._at(weeks) - neighbours, MAX_BUMP)

    def changes(self) -> Floats:
        return calendar.usual(self._smooth(HORIZONS) - self._now, MAX_USUAL_CHANGE)

    def bumps(self) -> Floats:
        near = self._bumps(HORIZONS[:NEAR])
        return np.concatenate([near, np.zeros((*near.shape[:-1], len(HORIZONS) - NEAR))], axis=-1)

    def recent_changes(self) -> Features:
        weeks = np.array([0, -1])
        changes = calendar.usual(self._at(weeks) - self._at(weeks - 1), MAX_USUAL_CHANGE)
        month = calendar.usual(self._now - self._smooth(np.array([-4])), MAX_USUAL_CHANGE)
        bumps = self._bumps(weeks)
        return {
            "usual change 0": changes[..., 0],
            "usual change 1": changes[..., 1],
            "usual month": month[..., 0],
            "bump 0": bumps[..., 0],
            "bump 1": bumps[..., 1],
        }

    def excess(self, now: Floats) -> Floats:
        return calendar.usual(now[..., None] - self._now[..., 0, :], MAX_EXCESS)
