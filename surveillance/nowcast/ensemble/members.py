"""A source's members: regressions that join what it reads with what history foresaw."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.ensemble.gauge import filtered_changes
from surveillance.nowcast.ensemble.panel import Panel
from surveillance.nowcast.ensemble.running import LONG_HALF_LIFE, earlier, running_mean, usual
from surveillance.nowcast.ensemble.term_models import SourceReading
from surveillance.nowcast.ensemble.track import Track, weeks_until_known
from surveillance.nowcast.pooled.calendar import days_from_new_year
from surveillance.nowcast.pooled.features import Features
from surveillance.nowcast.pooled.gaps import zeroed

CONSENSUS = ("corrected gap", "surprising change", "surprising departure")
# The mean of these over the related regions is a feature too.
SHARED = ("consensus", "history")
# Days either side: near enough to catch a holiday, and wide enough to follow October's talk of vaccines.
NARROW, WIDE = 4, 18
# One wild week in an earlier year must not become what is usual.
MAX_ERROR, MAX_CHANGE = 0.6, 0.7
# Smaller features are shrunk harder by the one penalty.
HALF_SIZE, LEVEL_SIZE = 0.5, 0.3
REVERSION_HALF_LIFE = 3
# Days from New Year's Day: Christmas itself, the holiday week, and the return to work and school.
HOLIDAY_SPANS = ((-8, -5), (-4, 1), (2, 10))
# The regressions have much to learn. After this many weeks, each has a quarter of a gauge's standing.
LEARNING_WEEKS = 20


class Members(NamedTuple):
    rates: Floats  # [weeks, regions, members]
    standing: Floats  # [weeks, 1, members]: the weight of each before its errors are counted.

    @classmethod
    def together(cls, groups: Sequence[Self]) -> Self:
        return cls(*(np.concatenate(arrays, axis=2) for arrays in zip(*groups, strict=True)))


def source_members(
    tracks: Sequence[Track], readings: Sequence[SourceReading], history: Floats, likely: Floats, days: int
) -> Members:
    """On one scale. `history` [weeks, regions] has its rates, and `likely` a standard deviation either side.

    Three regressions start from history, from the source, and from no change. Then come the source unaided,
    and the source as a gauge.
    """
    panel = Panel(tracks, days)
    holidays = _holidays(tracks[0].ends, days)
    foreseen = np.stack([track.scaled(history[:, n]) - track.level for n, track in enumerate(tracks)], 1)
    features = [
        _source_features(track, readings[n].changes, days)
        | _rate_features(track, foreseen[:, n], holidays, days)
        for n, track in enumerate(tracks)
    ]
    design = panel.limited(panel.design(features, SHARED))
    alone = design[:, :, list(features[0]).index("consensus")]
    learned = panel.predict(design, priors=np.dstack([foreseen, alone, np.zeros(alone.shape)]))
    regressed = np.dstack([learned, alone])
    filtered = []
    for n, track in enumerate(tracks):
        low, high = track.scaled(likely[:, n].T)
        filtered.append(filtered_changes(readings[n].gauged, track, foreseen[:, n], (high - low) / 2, days))
    changes = np.dstack([regressed, np.stack(filtered, 1)])
    rates = np.stack([track.rate_from(changes[:, n].T).T for n, track in enumerate(tracks)], 1)

    weeks_read = np.cumsum(np.isfinite(alone).any(1))
    standing = np.ones((len(rates), 1, rates.shape[2]))
    standing[:, 0, : regressed.shape[2]] = ((weeks_read / (weeks_read + LEARNING_WEEKS)) ** 2)[:, None]
    return Members(rates, standing)


def _source_features(track: Track, reading: Features, days: int) -> Features:
    """Adds the regressions' consensus, and how that has erred lately and at this time of year."""
    consensus = np.mean([reading[name] for name in CONSENSUS], axis=0)
    errors = ((track.change(days) - consensus) / track.stretch).clip(-MAX_ERROR, MAX_ERROR)
    return reading | {
        "consensus": consensus,
        "consensus upwards": np.maximum(consensus, 0),
        "consensus when high": consensus * track.height,
        "dated error": usual(errors, NARROW, doubt=1) * track.stretch,
        "seasonal error": usual(errors, WIDE, doubt=1) * track.stretch,
        "last error": HALF_SIZE * zeroed(earlier(errors, weeks_until_known(days))) * track.stretch,
    }


def _rate_features(track: Track, foreseen: Floats, holidays: list[Floats], days: int) -> Features:
    """A good source replaces history's trend, but not its holidays, so the parts are given apart."""
    one_before, two_before = (track.scaled(earlier(track.rates, weeks)) for weeks in (1, 2))
    changes = (track.change(days) / track.stretch).clip(-MAX_CHANGE, MAX_CHANGE)
    seasonal = usual(changes, WIDE, doubt=0.5)
    return {
        "history": foreseen,
        "history when high": foreseen * track.height,
        "last change": zeroed(track.level - one_before),
        "change before": zeroed(one_before - two_before),
        "reversion": zeroed(track.scaled(running_mean(track.rates, REVERSION_HALF_LIFE)) - track.level),
        "level": LEVEL_SIZE * zeroed(track.level - running_mean(track.level, LONG_HALF_LIFE)),
        "seasonal": seasonal * track.stretch,
        "dated": (usual(changes, NARROW, doubt=0.5) - seasonal) * track.stretch,
        **{f"holiday {span}": HALF_SIZE * shares * track.stretch for span, shares in enumerate(holidays)},
    }


def _holidays(ends: Ints, days: int) -> list[Floats]:
    """For each span, how much more of the later window falls in it than of the official week."""
    offsets = days_from_new_year(np.stack([ends + days, ends])[:, :, None] - np.arange(7))
    shares = [((offsets >= first) & (offsets <= last)).mean(2) for first, last in HOLIDAY_SPANS]
    return [later - now for later, now in shares]
