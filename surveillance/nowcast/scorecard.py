"""How right a model has been, on estimates that were made without their official rate."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, Self

import numpy as np

from surveillance.arrays import Floats, Ints, Mask
from surveillance.nowcast.evidence import BOUND_LEVELS, QUANTILE_LEVELS
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.scores import correlation, weighted_interval_score

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# Beating the naive rule over fewer weeks than this could well be luck.
MIN_PROOF = 20
# A season is scored for timing when this many of its weeks have an estimate and a rate.
MIN_SEASON_WEEKS = 20
# The weeks over which a drift from the error of history is looked for.
LATELY = 12

Scores = dict[str, Any]


@dataclass(frozen=True)
class Record:
    """A model's estimates by day. What an estimate lacks is NaN."""

    days: Ints
    values: Floats
    bounds: Floats  # [days, 4], at BOUND_LEVELS.
    last_rates: Floats  # The latest official rate that each estimate knew.
    rising: Floats  # [days, 2]: the model's chance, and the naive one.

    def __getitem__(self, rows: Mask) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def at(self, days: Ints) -> Floats:
        return Rates(self.days, self.values).at(days)


def _mae(estimates: Floats, official: Floats) -> float:
    return float(np.abs(estimates - official).mean())


def _against(estimates: Floats, rival: Floats, official: Floats) -> Scores | None:
    both = ~np.isnan(rival + official)
    if not both.any():
        return None
    own, theirs = _mae(estimates[both], official[both]), _mae(rival[both], official[both])
    return {
        "weeks": int(both.sum()),
        "mae": own,
        "rival_mae": theirs,
        "relative": own / theirs if theirs else None,
    }


def weekly_scores(record: Record, history: Record, rates: Rates) -> Scores:
    """Of the estimates for whole official weeks."""
    record = record[~np.isnan(rates.at(record.days))]
    if not len(record.days):
        return {}
    official = rates.at(record.days)
    scores: Scores = {
        "weeks": len(official),
        "first_week": date.fromordinal(record.days[0]).isoformat(),
        "last_week": date.fromordinal(record.days[-1]).isoformat(),
        "mae": _mae(record.values, official),
        "correlation": correlation(record.values, official),
        "last_report": _against(record.values, record.last_rates, official),
        "history": _against(record.values, history.at(record.days), official),
        "lately": _against(record.values[-LATELY:], history.at(record.days)[-LATELY:], official[-LATELY:]),
    }
    return scores | _bound_scores(record, official)


def _bound_scores(record: Record, official: Floats) -> Scores:
    bounded = ~np.isnan(record.bounds[:, 0])
    if not bounded.any():
        return {}
    bounds, truth = record.bounds[bounded], official[bounded]
    lower95, lower50, upper50, upper95 = bounds.T
    quantiles = np.insert(bounds, 2, record.values[bounded], 1)
    return {
        "coverage95": _coverage(lower95, upper95, truth),
        "coverage50": _coverage(lower50, upper50, truth),
        "wis": weighted_interval_score(quantiles, np.insert(BOUND_LEVELS, 2, 0.5), truth),
    }


def _coverage(lower: Floats, upper: Floats, truth: Floats) -> float:
    return float(np.mean((lower <= truth) & (truth <= upper)))


def epidemic_weeks(rates: Rates, thresholds: Mapping[tuple[int, int], float]) -> Rates:
    """Those above the epidemic threshold. Each threshold holds from its first day to before its second."""
    limits = np.full(len(rates), np.inf)
    for (first, after), threshold in thresholds.items():
        limits[(first <= rates.ends) & (rates.ends < after)] = threshold
    return rates[rates.values > limits]


def weekday_scores(record: Record, rates: Rates) -> list[Scores]:
    """Mid-week, the truth is drawn from the two official weeks that the 7 days straddle."""
    found = []
    for number, name in enumerate(WEEKDAYS):
        days = record[(record.days - 1) % 7 == number]
        if scores := _against(days.values, days.last_rates, rates.rolling(days.days)):
            found.append({"weekday": name, **scores})
    return found


def rising_scores(record: Record, rates: Rates) -> Scores | None:
    change = rates.rolling(record.days) - rates.rolling(record.days - 7)
    known = ~np.isnan(change + record.rising[:, 0])
    if not known.any():
        return None
    brier, naive = ((record.rising[known] - (change[known] > 0)[:, None]) ** 2).mean(0).tolist()
    weeks = len(np.unique(record.days[known] // 7))
    return {
        "weeks": weeks,
        "brier": brier,
        "naive_brier": naive,
        "proven": weeks >= MIN_PROOF and brier < naive,
    }


def forecast_scores(
    horizons: Ints, ends: Ints, quantiles: Floats, last_rates: Floats, rates: Rates
) -> list[Scores]:
    official, found = rates.at(ends), []
    for horizon in np.unique(horizons[~np.isnan(official)]).tolist():
        rows = (horizons == horizon) & ~np.isnan(official)
        truth = official[rows]
        at = dict(zip(QUANTILE_LEVELS.round(3).tolist(), quantiles[rows].T, strict=True))
        scores = _against(at[0.5], last_rates[rows], truth) or {}
        weeks = len(np.unique(ends[rows]))
        scores |= {
            "horizon": horizon,
            "weeks": weeks,
            "wis": weighted_interval_score(quantiles[rows], QUANTILE_LEVELS, truth),
            "coverage95": _coverage(at[0.025], at[0.975], truth),
            "coverage50": _coverage(at[0.25], at[0.75], truth),
            "proven": weeks >= MIN_PROOF and scores["mae"] < scores["rival_mae"],
        }
        found.append(scores)
    return found


def timing_scores(
    record: Record, rates: Rates, seasons: Mapping[int, tuple[Ints, float | None]]
) -> list[Scores]:
    """By how many weeks the estimates were late with each season's onset and peak.

    `seasons` gives each one's weeks and epidemic threshold. An onset is None unless both series cross it.
    """
    found = []
    for season, (ends, threshold) in seasons.items():
        estimates, official = record.at(ends), rates.at(ends)
        weeks = np.flatnonzero(np.isfinite(estimates + official))
        if len(weeks) < MIN_SEASON_WEEKS:
            continue
        estimates, official = estimates[weeks], official[weeks]
        onset = None
        if threshold is not None and min(estimates.max(), official.max()) > threshold:
            onset = int(weeks[estimates > threshold][0] - weeks[official > threshold][0])
        peak = int(weeks[estimates.argmax()] - weeks[official.argmax()])
        found.append({"season": season, "onset": onset, "peak": peak})
    return found
