"""The public curves of infection and awareness."""

from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from surveillance.arrays import Floats, Ints, Mask
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.scores import correlation
from surveillance.nowcast.signals import Signal
from surveillance.nowcast.trends import MIN_WEEKS, Trend
from surveillance.nowcast.worry import class_counts
from surveillance.post_classes import MIN_POSTS
from surveillance.weeks import WeekSystem

WEEKS_SHOWN = 104


def weekly_class_curves(signals: tuple[Signal, ...], rates: Rates, weeks: WeekSystem) -> dict[str, Any]:
    """From the source with the most flu posts. Empty where no posts are classified."""
    signal = max(signals, key=_classified_posts, default=None)
    if signal is None or not _classified_posts(signal):
        return {}
    ends = _whole_weeks(signal, weeks)
    is_public = _public_weeks(signal, ends)
    official = rates.at(ends)
    series = []
    correlations = []
    for name, daily in _daily_curves(signal).items():
        curve = _of_one_class(signal, daily)
        values = Trend("", curve).weekly(ends)
        if signal.totals is not None:
            values = 100 * values
        shown = np.where(is_public[name], _blurred(values, _weekly_posts(curve, ends)), np.nan)
        series.append([name, [float(f"{value:.3g}") if np.isfinite(value) else None for value in shown]])
        comparable = np.isfinite(values) & np.isfinite(official)
        if comparable.sum() >= MIN_WEEKS:
            correlations.append([name, correlation(values[comparable], official[comparable])])
    return {
        "unit": "posts a day" if signal.totals is None else "% of posts",
        "weeks": [date.fromordinal(end).isoformat() for end in ends],
        "series": series,
        "correlations": correlations,
    }


def _classified_posts(signal: Signal) -> float:
    return 0 if signal.classes is None else float(np.nansum(signal.classes))


def _whole_weeks(signal: Signal, weeks: WeekSystem) -> Ints:
    """The last day of each week that is shown."""
    day_after = date.fromordinal(signal.days[-1] + 1)
    last = weeks.start_of(day_after).toordinal() - 1
    ends = np.arange(last - 7 * (WEEKS_SHOWN - 1), last + 1, 7)
    covered: Ints = ends[ends >= signal.days[0]]
    return covered


def _public_weeks(signal: Signal, ends: Ints) -> dict[str, Mask]:
    """For each curve, those with enough posts that the classifier itself put in that class."""
    uncorrected = replace(signal, classes=signal.verdicts)
    enough = {
        name: _weekly_posts(_of_one_class(signal, daily), ends) >= MIN_POSTS
        for name, daily in _daily_curves(uncorrected).items()
    }
    # Beside their sum, either part would give the other away.
    in_both = enough["infection by self"] & enough["infection by others"]
    return enough | {"infection by self": in_both, "infection by others": in_both}


def _blurred(values: Floats, posts: Floats) -> Floats:
    """As if the posts were a multiple of MIN_POSTS, so that one region less another gives no small count."""
    rounded_posts = MIN_POSTS * np.round(posts / MIN_POSTS)
    blurred: Floats = values * rounded_posts / posts.clip(1)
    return blurred


def _daily_curves(signal: Signal) -> dict[str, Floats]:
    counts = {name: class_counts(signal, name) for name in ("infection", "awareness", "infection by self")}
    return counts | {"infection by others": counts["infection"] - counts["infection by self"]}


def _of_one_class(signal: Signal, daily: Floats) -> Signal:
    single = Signal(signal.name, ("",), signal.days, daily[:, None], signal.totals)
    return single.only(np.isfinite(daily))


def _weekly_posts(curve: Signal, ends: Ints) -> Floats:
    first, after = curve.windows(ends)
    running_total = np.append(0, np.cumsum(curve.counts[:, 0]))
    posts: Floats = running_total[after] - running_total[first]
    return posts
