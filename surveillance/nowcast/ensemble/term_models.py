"""What one source's terms say about the change since the latest official week.

Each week, ridge regressions are fitted on the source's best terms: of the rate's level, of its weekly
change, and of its departure from the past few weeks. The last two are also fitted to just the part that
history did not foresee. They then read any later window of the terms.
"""

from typing import NamedTuple, Self

import numpy as np

from surveillance.arrays import Floats, Ints, Mask
from surveillance.nowcast.ensemble.gauge import DRIFT_HALF_LIVES, Gauge, Gauged
from surveillance.nowcast.ensemble.running import ratio, running_correlation, running_mean
from surveillance.nowcast.ensemble.track import OFFSET, Track, transform
from surveillance.nowcast.pooled.columns import joined, take
from surveillance.nowcast.pooled.features import Features
from surveillance.nowcast.pooled.gaps import zeroed

TRAINING_WEEKS = 156
MIN_WEEKS = 5
MOST_TERMS = 100
WEEKS_AT_ONCE = 16
# Added to a term, as a share of its mean, to quieten terms that are often zero.
TERM_OFFSET = 0.5
LEVEL_HALF_LIFE, CHANGE_HALF_LIFE, RECENT_HALF_LIFE, ERROR_HALF_LIFE = 52, 200, 1.5, 2
LEVEL_PENALTY, STEP_PENALTY, SURPRISE_PENALTY = 1, 6, 15


class Regression(NamedTuple):
    """One ridge regression per week, with each column scaled by its squared correlation."""

    weights: Floats  # [weeks, terms]
    composite: Floats  # The plain alternative: each column's own slope, averaged by the same measure.
    spread: Floats
    correlation: Floats

    @classmethod
    def fit(cls, X: Floats, y: Floats, row_weights: Floats, penalty: float) -> Self:
        """X is [weeks, training rows, terms]. There is no intercept."""
        share = row_weights / row_weights.sum(1, keepdims=True).clip(1e-12)
        weighted = (X * share[:, :, None]).mT
        gram, moment = weighted @ X, (weighted @ y[:, :, None])[:, :, 0]
        spread = np.sqrt(np.einsum("wtt->wt", gram) + 1e-9)
        correlation = (moment / spread / np.sqrt((share * y**2).sum(1, keepdims=True) + 1e-9)).clip(0, 1)
        scale = correlation**2 / spread / np.sqrt((correlation**4).sum(1, keepdims=True) + 1e-12)
        ridge = penalty / (row_weights > 0).sum(1).clip(1)[:, None, None] * np.eye(X.shape[2])
        scaled_gram = gram * scale[:, :, None] * scale[:, None]
        solved = np.linalg.solve(scaled_gram + ridge, (moment * scale)[:, :, None])[:, :, 0]
        merit = correlation**4 / (1.02 - correlation**2)
        composite = moment / spread**2 * merit / (merit.sum(1, keepdims=True) + 1e-12)
        return cls(solved * scale, composite, spread, correlation)


class Chosen(NamedTuple):
    """The terms [weeks, terms] that each week uses, and the scale on which it reads them."""

    columns: Ints
    floor: Floats  # z-scores go below zero, and a logarithm must not.
    size: Floats  # NaN for a term that only fills the row.

    def scaled(self, terms: Floats, rows: Ints, power: float) -> Floats:
        """[weeks, rows, terms]"""
        values = terms[rows[:, :, None], self.columns[:, None]]
        return transform((values - self.floor[:, None]).clip(0) / self.size[:, None] + TERM_OFFSET, power)


class Fitted(NamedTuple):
    """Each of the READINGS [weeks, readings, ...] is `start + weights @ (terms - base) + lean * history`."""

    start: Floats
    lean: Floats
    weights: Floats
    base: Floats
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


class Reading(NamedTuple):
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
        self._chosen = _choose(track, terms, known, self._weeks)
        self._recent_terms = running_mean(np.where(is_paired[:, None], terms, np.nan), RECENT_HALF_LIFE)
        self._recent_rates = running_mean(np.where(is_paired, track.rates, np.nan), RECENT_HALF_LIFE)
        firsts = range(0, max(len(self._weeks), 1), WEEKS_AT_ONCE)
        fitted, gauges = zip(
            *(self._fit(slice(first, first + WEEKS_AT_ONCE)) for first in firsts), strict=True
        )
        self._fitted, self._gauge = joined(fitted), joined(gauges)

    def read(self, later: Floats, foreseen: Floats) -> Reading:
        """The change from each official week to a later window. NaN where the source has nothing to say."""
        terms = self._chosen.scaled(later, self._weeks[:, None], self._track.power)
        changes = self._fitted.start + (zeroed(terms - self._fitted.base) * self._fitted.weights).sum(2)
        changes += self._fitted.lean * (self._track.scaled(foreseen) - self._track.level)[self._weeks, None]
        changes = self._on_all_weeks(np.where(np.isfinite(terms).any(2), changes, np.nan))
        gauged = Gauged(*map(self._on_all_weeks, self._gauge.read(terms)))
        return Reading(dict(zip(READINGS, changes.T, strict=True)), gauged)

    def _on_all_weeks(self, values: Floats) -> Floats:
        found = np.full((len(self._terms), values.shape[1]), np.nan)
        found[self._weeks] = values
        return found

    def heaviest(self, week: int, most: int) -> list[tuple[int, float]]:
        """The columns that weigh most in that week's level, with their weights."""
        row = np.searchsorted(self._weeks, week)
        weights = self._fitted.importance[row]
        order = np.argsort(-np.abs(weights), kind="stable")[:most]
        pairs = zip(self._chosen.columns[row, order].tolist(), weights[order].tolist(), strict=True)
        return [(column, weight) for column, weight in pairs if weight]

    def _fit(self, some: slice) -> tuple[Fitted, Gauge]:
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
        recent_X, recent_y = (
            chosen.scaled(self._recent_terms, rows, track.power),
            scaled_rates(self._recent_rates),
        )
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

        to_mean, none = mean - y[:, 0], np.zeros(len(weeks))
        readings = (  # In the order of READINGS.
            (to_mean, none, level.weights, centre),
            (to_mean - usual_error, none, level.weights, centre),
            (none, none, level.weights, X[:, 0]),
            (none, none, level.composite, X[:, 0]),
            *change,
            *departure,
        )
        start, lean, weights, base = (np.stack(parts, axis=1) for parts in zip(*readings, strict=True))
        return Fitted(start, lean, weights, base, importance=level.weights * level.spread), gauge


def _fit_step(
    X: Floats, y: Floats, from_X: Floats, from_y: Floats, foreseen: Floats, row_weights: Floats
) -> list[tuple[Floats, Floats, Floats, Floats]]:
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
    none = np.zeros(len(start))
    return [
        (start, none, whole.weights, base),
        (start, none, whole.composite, base),
        (shared * start, 1 - shared, beyond.weights, base),
    ]


def _choose(track: Track, terms: Floats, known: Mask, weeks: Ints) -> Chosen:
    """Those that have gone most closely with the rate."""
    floor = np.minimum(np.fmin.accumulate(terms), 0)
    size = running_mean(terms, 104) - floor
    relative = ratio(terms - floor, size)
    merit = zeroed(running_correlation(np.log(relative + TERM_OFFSET), np.log(track.relative)[:, None]))
    usable = np.isfinite(relative) & known
    # Rounded, so that terms which are equally good keep their order by name.
    ranks = np.where(usable, -merit.round(9), np.inf)[weeks]
    columns = np.argsort(ranks, axis=1, kind="stable")[:, :MOST_TERMS]
    picked = weeks[:, None], columns
    return Chosen(columns, floor[picked], np.where(usable[picked], size[picked], np.nan))


def _means(X: Floats, y: Floats, row_weights: Floats) -> tuple[Floats, Floats]:
    counted = row_weights[:, None]
    centre = ratio(counted @ zeroed(X), counted @ np.isfinite(X))
    return centre[:, 0], (y * row_weights).sum(1) / row_weights.sum(1)
