"""What the official rates alone say about the change to come."""

from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble.calendar import holiday_shares, usual
from surveillance.nowcast.ensemble.running import earlier, running_mean, zeroed
from surveillance.nowcast.ensemble.track import OFFSET, Track, weeks_until_known

Features = dict[str, Floats]

# The mean of these over related regions is a feature too.
SHARED = ("last change", "change before", "dated", "seasonal", "excess", "reversion", "momentum")
# Days either side: near enough to catch a holiday, and wide enough to follow a season.
NARROW, WIDE = 4, 18
# One wild week in an earlier year must not become the usual change.
MAX_LOG_CHANGE = 0.7


def history_features(track: Track, days: int) -> Features:
    """For the change over `days` days. The small factors make the one penalty shrink some features more."""
    level, stretch, weeks = track.level, track.stretch, weeks_until_known(days)
    before = [track.scaled(earlier(track.rates, lag)) for lag in range(8)]
    offset = OFFSET * track.typical
    log_rate, log_relative = np.log(track.rates + offset), np.log(track.relative)
    limit = MAX_LOG_CHANGE * np.sqrt(days / 7)
    log_change = (np.log(track.after(days) + offset) - log_rate).clip(-limit, limit)
    seasonal = usual(log_change, WIDE, weeks)
    features = {
        "last change": level - before[1],
        "change before": before[1] - before[2],
        "momentum": (level - before[1]) * log_relative.clip(-1, 1.5),
        "reversion": track.scaled(running_mean(track.rates, 3)) - level,
        "level": level - running_mean(level, 104),
        "past the peak": 0.5 * (level - np.fmax.reduce(before)),
        "spent": 0.5
        * (track.scaled(running_mean(track.rates, 10)) - track.scaled(track.typical))
        * log_relative.clip(0, 2),
        "seasonal": seasonal * stretch,
        "dated": (usual(log_change, NARROW, weeks) - seasonal) * stretch,
        "excess": _excess(track) * stretch,
    }
    then, now, last_week = (holiday_shares(track.ends[0] + shift, len(level)) for shift in (days, 0, -7))
    for span in range(len(now)):
        features[f"into holiday {span}"] = 0.5 * (then[span] - now[span]) * stretch
        features[f"was in holiday {span}"] = 0.3 * (now[span] - last_week[span]) * stretch
    return {name: zeroed(values) for name, values in features.items()}


@cached(LRUCache(512), key=lambda track: track.digest, lock=Lock())
def _excess(track: Track) -> Floats:
    """Over the usual level at this time of year. It is the same for every distance ahead."""
    log_rate = np.log(track.rates + OFFSET * track.typical)
    excess = log_rate - usual(log_rate, 14, doubt=1e-9)
    return np.where(usual(0 * log_rate + 1, 14) > 0.2, excess, 0).clip(-1.5, 1.5)
