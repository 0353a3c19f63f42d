"""The public curves of infection and awareness."""

from datetime import date
from typing import Any

import numpy as np

from surveillance.nowcast.rates import Rates
from surveillance.nowcast.scores import correlation
from surveillance.nowcast.signals import Signal
from surveillance.nowcast.trends import MIN_WEEKS, trends
from surveillance.weeks import WeekSystem

SHOWN = ("infection", "awareness")
WEEKS = 104
# Fewer might point to a person.
MIN_POSTS = 5


def weekly_talk(signals: tuple[Signal, ...], rates: Rates, weeks: WeekSystem) -> dict[str, Any]:
    """From the source with the most flu posts. Empty where no posts are classified."""
    classified = [signal for signal in signals if signal.classes is not None and np.nansum(signal.classes)]
    if not classified:
        return {}
    signal = max(classified, key=lambda signal: 0 if signal.classes is None else np.nansum(signal.classes))
    last = weeks.start_of(date.fromordinal(signal.days[-1] + 1)).toordinal() - 1
    ends = np.arange(last - 7 * (WEEKS - 1), last + 1, 7)
    ends = ends[ends >= signal.days[0]]
    talk: dict[str, Any] = {
        "unit": "posts a day" if signal.totals is None else "% of posts",
        "series": [],
        "correlations": [],
    }
    talk["weeks"] = [date.fromordinal(end).isoformat() for end in ends]
    for trend in (trend for trend in trends(signal) if trend.name in SHOWN):
        values, official = trend.weekly(ends) * (1 if signal.totals is None else 100), rates.at(ends)
        first, after = trend.signal.windows(ends)
        running = np.r_[0, np.cumsum(trend.signal.counts[:, 0])]
        public = (running[after] - running[first] >= MIN_POSTS) & np.isfinite(values)
        talk["series"].append(
            [
                trend.name,
                [float(f"{v:.3g}") if shown else None for v, shown in zip(values, public, strict=True)],
            ]
        )
        if (both := np.isfinite(values + official)).sum() >= MIN_WEEKS:
            talk["correlations"].append([trend.name, correlation(values[both], official[both])])
    return talk
