"""What one source's terms say about the change since the latest official week.

Each week, ridge regressions are fitted on the source's best terms: of the rate's level, of its weekly
change, and of its departure from the past few weeks. The last two are also fitted to just the part that
history did not foresee. They then read any later window of the terms.
"""

from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats, Mask
from surveillance.nowcast.ensemble.chosen_terms import choose_terms
from surveillance.nowcast.ensemble.gauge import DRIFT_HALF_LIVES, Gauge, Gauged
from surveillance.nowcast.ensemble.regression import Regression
from surveillance.nowcast.ensemble.running import ratio, running_mean
from surveillance.nowcast.ensemble.track import OFFSET, Track, transform
from surveillance.nowcast.pooled.columns import joined, take
from surveillance.nowcast.pooled.features import Features
from surveillance.nowcast.pooled.gaps import zeroed

TRAINING_WEEKS = 156
MIN_WEEKS = 5
WEEKS_AT_ONCE = 16
WEIGHT_DECIMALS = 6
# In weeks. A source's level drifts, while the link between its changes and the rate's lasts.
LEVEL_HALF_LIFE, CHANGE_HALF_LIFE = 52, 200
# Of the weeks that a departure is measured from, and of the errors by which the level is corrected.
RECENT_HALF_LIFE, ERROR_HALF_LIFE = 1.5, 2
# The less signal there is beside the noise, the harder a regression is shrunk.
LEVEL_PENALTY, STEP_PENALTY, SURPRISE_PENALTY = 1, 6, 15


class Line(NamedTuple):
    """For each week, a reading is `start + weights @ (terms - base) + lean * history's change`."""

    weights: Floats
    base: Floats
    start: Floats
    lean: Floats

    @classmethod
    def of(
        cls, weights: Floats, *, base: Floats, start: Floats | float = 0, lean: Floats | float = 0
    ) -> Self:
        each_week = np.zeros(len(weights))
        return cls(weights, base, each_week + start, each_week + lean)


class Fitted(NamedTuple):
    lines: Line  # [weeks, READINGS, ...]
    gauge: Gauge
    importance: Floats  # [weeks, terms]: the weights in the level, per standard deviation.


READINGS = (
    "gap",
    "corrected gap",
    "level change",
    "composite level change",
    "change",
    "composite change",
    "surprising change",
    "departure",
    "composite departure",
    "surprising departure",
)


class SourceReading(NamedTuple):
    changes: Features  # By each of the READINGS.
    gauged: Gauged

    @classmethod
    def silent(cls, weeks: int) -> Self:
        nothing = np.full((weeks, len(DRIFT_HALF_LIVES)), np.nan)
        return cls(dict.fromkeys(READINGS, nothing[:, 0]), Gauged(rises=nothing, slope=nothing[:, :1]))


class TermModels:
    def __init__(self, track: Track, terms: Floats, known: Mask) -> None:
        """`terms` [weeks, terms] are those of each official week, and `known` says which may be used."""
        self._track, self._terms = track, terms
        is_paired = np.isfinite(track.rates) & np.isfinite(terms).any(1)
        self._paired = np.flatnonzero(is_paired)
        self._weeks = self._paired[MIN_WEEKS - 1 :]
        self._chosen = choose_terms(track, terms, known, self._weeks)
        self._recent_terms = running_mean(np.where(is_paired[:, None], terms, np.nan), RECENT_HALF_LIFE)
        self._recent_rates = running_mean(np.where(is_paired, track.rates, np.nan), RECENT_HALF_LIFE)
        firsts = range(0, max(len(self._weeks), 1), WEEKS_AT_ONCE)
        parts = [self._fit(slice(first, first + WEEKS_AT_ONCE)) for first in firsts]
        self._lines = joined([part.lines for part in parts])
        self._gauge = joined([part.gauge for part in parts])
        self._importance = np.concatenate([part.importance for part in parts])

    def read(self, later: Floats, foreseen: Floats) -> SourceReading:
        """The change from each official week to a later window. NaN where the source has nothing to say."""
        terms = self._chosen.scaled(later, self._weeks[:, None], self._track.power)
        lines = self._lines
        by_history = (self._track.scaled(foreseen) - self._track.level)[self._weeks, None]
        changes = lines.start + (zeroed(terms - lines.base) * lines.weights).sum(2) + lines.lean * by_history
        changes = self._on_all_weeks(np.where(np.isfinite(terms).any(2), changes, np.nan))
        gauged = Gauged(*map(self._on_all_weeks, self._gauge.read(terms)))
        return SourceReading(dict(zip(READINGS, changes.T, strict=True)), gauged)

    def _on_all_weeks(self, values: Floats) -> Floats:
        found = np.full((len(self._terms), values.shape[1]), np.nan)
        found[self._weeks] = values
        return found

    def heaviest(self, week: int, most: int) -> list[tuple[int, float]]:
        """The columns that weigh most in that week's level, with their weights."""
        row = np.searchsorted(self._weeks, week)
        # Rounded, so that the last bits of a sum do not decide between terms that weigh the same.
        weights = self._importance[row].round(WEIGHT_DECIMALS)
        order = np.argsort(-np.abs(weights), kind="stable")[:most]
        pairs = zip(self._chosen.columns[row, order].tolist(), weights[order].tolist(), strict=True)
        return [(column, weight) for column, weight in pairs if weight]

    def _fit(self, some: slice) -> Fitted:
        track, weeks = self._track, self._weeks[some]
        chosen = take(self._chosen, some)
        # Each week's training rows run from itself backwards. Those before the first have no weight.
        latest = np.searchsorted(self._paired, weeks)
        places = latest[:, None] - np.arange(min(TRAINING_WEEKS, latest.max(initial=1)) + 1)
        rows = self._paired[places.clip(0)]
        age = weeks[:, None] - rows
        row_weights = track.weights[rows] * (places >= 0)

        def scaled_rates(rates: Floats) -> Floats:
            return transform(rates[rows] / track.typical[weeks, None] + OFFSET, track.power)

        X, y = chosen.scaled(self._terms, rows, track.power), scaled_rates(track.rates)
        recent_X = chosen.scaled(self._recent_terms, rows, track.power)
        recent_y = scaled_rates(self._recent_rates)

        level_weights = row_weights * 0.5 ** (age / LEVEL_HALF_LIFE)
        centre, mean = _means(X, y, level_weights)
        centred_X, centred_y = zeroed(X - centre[:, None]), y - mean[:, None]
        level = Regression.fit(centred_X, centred_y, level_weights, LEVEL_PENALTY)
        gauge = Gauge.fit(centred_X, centre, centred_y, level_weights, age, level.correlation)
        errors = (centred_X @ level.weights[:, :, None])[:, :, 0] - centred_y
        lately = 0.5 ** (age / ERROR_HALF_LIFE) * (places >= 0)
        usual_error = (errors * lately).sum(1) / lately.sum(1)

        follows = rows[:, :-1] - rows[:, 1:] == 1
        step_weights = (row_weights * 0.5 ** (age / CHANGE_HALF_LIFE))[:, 1:] * follows
        step_weights *= follows.sum(1, keepdims=True) >= MIN_WEEKS - 1
        foreseen = scaled_rates(track.foreseen)
        change = _fit_step(X, y, X, y, foreseen, step_weights)
        departure = _fit_step(X, y, recent_X, recent_y, foreseen, step_weights)

        to_mean = mean - y[:, 0]
        lines = (  # In the order of READINGS.
            Line.of(level.weights, base=centre, start=to_mean),
            Line.of(level.weights, base=centre, start=to_mean - usual_error),
            Line.of(level.weights, base=X[:, 0]),
            Line.of(level.composite, base=X[:, 0]),
            *change,
            *departure,
        )
        stacked = Line(*(np.stack(parts, axis=1) for parts in zip(*lines, strict=True)))
        return Fitted(stacked, gauge, importance=level.weights * level.spread)


def _fit_step(
    X: Floats, y: Floats, from_X: Floats, from_y: Floats, foreseen: Floats, row_weights: Floats
) -> list[Line]:
    """Of the step from a point in one week to the next week: in whole, and beyond what history foresaw."""
    steps_X, steps_y = zeroed(X[:, :-1] - from_X[:, 1:]), y[:, :-1] - from_y[:, 1:]
    whole = Regression.fit(steps_X, steps_y, row_weights, STEP_PENALTY)
    start, base = from_y[:, 0] - y[:, 0], from_X[:, 0]

    expected = zeroed(foreseen - from_y)
    weighted = (expected[:, 1:] * row_weights)[:, None]
    slopes = (weighted @ steps_X) / (weighted @ expected[:, 1:, None] + 1e-9)
    surprises_X = steps_X - expected[:, 1:, None] * slopes
    beyond = Regression.fit(surprises_X, steps_y - expected[:, 1:], row_weights, SURPRISE_PENALTY)
    # The terms say this much of what history expects, and history keeps the rest.
    shared = (beyond.weights * slopes[:, 0]).sum(1)
    return [
        Line.of(whole.weights, base=base, start=start),
        Line.of(whole.composite, base=base, start=start),
        Line.of(beyond.weights, base=base, start=shared * start, lean=1 - shared),
    ]


def _means(X: Floats, y: Floats, row_weights: Floats) -> tuple[Floats, Floats]:
    counted = row_weights[:, None]
    centre = ratio(counted @ zeroed(X), counted @ np.isfinite(X))
    return centre[:, 0], (y * row_weights).sum(1) / row_weights.sum(1)
