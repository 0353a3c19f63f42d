"""The ensemble: members from history and from each source, weighted by their recent errors."""

from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from surveillance.arrays import Floats
from surveillance.nowcast.ensemble import history_features, signal_features
from surveillance.nowcast.ensemble.history_features import Features
from surveillance.nowcast.ensemble.panel import Panel
from surveillance.nowcast.ensemble.running import ratio, running_sum, zeroed
from surveillance.nowcast.ensemble.track import Track, weeks_until_known

POWERS = (0, 0.5)
ERROR_HALF_LIFE = 26
# A member with 9% more error than another gets half its weight.
SHARPNESS = 8
# With equal records, history gets this much weight for each 1 of a source.
HISTORY_PRIOR = 1 / 4
# The default model works out all that the history model, which runs next, will ask for.
_HISTORIES, _LOCK = LRUCache[object, Floats](2048), Lock()


class Blend(NamedTuple):
    rates: Floats
    shares: Floats  # [weeks, sources]. The rest is history's.


def scale_members(
    tracks: Sequence[Track], sources: Sequence[Sequence[Features]], days: int
) -> tuple[Floats, list[list[Floats]]]:
    """On one scale, the first region's rate by history, and by each source's members.

    `sources` holds, for each source, the features of each region.
    """
    key = tuple(track.digest for track in tracks), days
    with _LOCK:
        if not sources and key in _HISTORIES:
            return _HISTORIES[key], []
    panel = Panel(tracks, days)
    past = panel.design(
        [history_features.history_features(track, days) for track in tracks], history_features.SHARED
    )
    history = panel.predict(past)
    members = []
    for features in sources:
        design = panel.limited(np.concatenate([past, panel.design(features, signal_features.SHARED)], 2))
        alone = design[:, :, past.shape[2] + list(features[0]).index("consensus")]
        changes = *(panel.predict(design, prior) for prior in (0, history, alone)), alone
        members.append([tracks[0].rate_from(change[:, 0]) for change in changes])
    with _LOCK:
        rates = _HISTORIES[key] = tracks[0].rate_from(history[:, 0])
    return rates, members


def blend(track: Track, days: int, histories: list[Floats], sources: list[list[Floats]]) -> Blend:
    truth, delay = track.after(days), weeks_until_known(days)
    history = np.stack(histories, 1)
    history_rate = (history * _weights(history, history[:, 0], truth, delay, np.ones(len(histories)))).sum(1)
    members = np.stack([history_rate, *(member for source in sources for member in source)], 1)
    priors = np.array([HISTORY_PRIOR, *(1 / len(source) for source in sources for _ in source)])
    weights = _weights(members, history_rate, truth, delay, priors)
    rates = (zeroed(members) * weights).sum(1)
    owner = np.array([-1, *(n for n, source in enumerate(sources) for _ in source)])
    shares = weights @ (owner[:, None] == np.arange(len(sources)))
    return Blend(rates, shares)


def _weights(members: Floats, reference: Floats, truth: Floats, delay: int, priors: Floats) -> Floats:
    """Each member is compared with the reference on just the weeks in which it spoke."""
    errors = np.abs(np.sqrt(members) - np.sqrt(truth)[:, None])
    rival = np.abs(np.sqrt(reference) - np.sqrt(truth))[:, None] + 0 * errors
    own, rival = (running_sum(values, ERROR_HALF_LIFE, delay) for values in (errors, rival))
    # A record of one or two weeks says little.
    doubt = (
        running_sum(np.abs(np.sqrt(reference) - np.sqrt(truth)), ERROR_HALF_LIFE, delay)[:, None] / 10 + 1e-9
    )
    weights = priors * ((rival + doubt) / (own + doubt)) ** SHARPNESS * np.isfinite(members)
    return ratio(weights, weights.sum(1, keepdims=True))
