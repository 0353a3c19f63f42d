"""Kinks and products of features. The networks find such things themselves, but a linear member cannot."""

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.pooled.features import Features

# The pull of the level may change at these heights above the middle of the scale. A kink near the top would
# say that no season passes the earlier ones.
KINKS = (0, 0.3)
# Smaller features are shrunk harder by the ridge's one penalty.
POSITION_SIZE, HARMONIC_SIZE = 0.3, 0.5


def bends(own: Features, peers: Features, roughness: Floats, season: list[Floats]) -> list[Floats]:
    """`season` has the sine and cosine of the year, and then those of the half year."""
    columns = []
    phases = [own["level"], own["below peak"], own["since peak"] - 0.5, *season[:2]]
    phases += [HARMONIC_SIZE * wave for wave in season[2:]]
    for features in (own, peers):
        change = features["change 0"]
        columns += [POSITION_SIZE * np.maximum(features["level"] - kink, 0) for kink in KINKS]
        # How much of the last change goes on depends on its direction, and on the phase of the wave.
        columns += [np.maximum(change, 0), np.abs(change) / 2]
        columns += [change * phase for phase in phases]
    # A rough series that stands apart from its peers is drawn back to them.
    apart = [POSITION_SIZE * (own[name] - peers[name]) for name in ("level", "below peak", "excess")]
    return columns + [roughness * feature for feature in (own["change 2"], *apart)]
