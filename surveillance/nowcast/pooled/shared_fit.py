"""The ridge, and the networks that learn what it leaves, fitted once for all of a site's series."""

import io
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from surveillance.arrays import Floats
from surveillance.nowcast.evidence import Profile
from surveillance.nowcast.pooled import network
from surveillance.nowcast.pooled.columns import joined
from surveillance.nowcast.pooled.design import Design, rounded
from surveillance.nowcast.pooled.features import NEAR
from surveillance.nowcast.pooled.forecasts import Forecasts
from surveillance.nowcast.pooled.gaps import zeroed
from surveillance.nowcast.pooled.ridge import fit_ridge, ridge_changes

# The networks have seen few winters, so only this much of their correction is taken.
NETWORK_SHARE = 0.3
# Where they would correct much, the future is less sure. This much of the correction is added to the widths.
DISAGREEMENT = 0.7
# The networks should spend themselves on the weeks that people look at.
HORIZON_WEIGHTS = np.array([1, 1, 1, 1, 0.5, 0.3, 0.1, 0.05, 0.05, 0.05])
# In standard deviations. An input that hardly varied in training must not explode later.
MAX_INPUT, LEAST_SPREAD = 4, 0.02
THREADS = ThreadpoolController()


class Examples(NamedTuple):
    """The training rows of one series."""

    profile: Profile
    design: Design
    changes: Floats  # [rows, HORIZONS], NaN where the week was not out yet.
    weights: Floats


@dataclass(frozen=True)
class SharedFit:
    areas: NDArray[np.str_]
    traits: NDArray[np.str_]  # Those of the series that it has seen. The networks have an input for each.
    coefficients: Floats
    centre: Floats
    spread: Floats
    layers: network.Layers

    @classmethod
    def learn(cls, series: list[Examples]) -> Self:
        areas = np.unique([examples.profile.area for examples in series])
        traits = np.unique([examples.profile.traits for examples in series])
        design = joined([examples.design for examples in series])
        changes = np.concatenate([examples.changes for examples in series])
        weights = np.concatenate([examples.weights for examples in series])
        weights = rounded(weights / weights.mean())
        area_numbers = np.searchsorted(areas, [examples.profile.area for examples in series])
        row_areas = np.repeat(area_numbers, [len(examples.weights) for examples in series])
        inputs = np.vstack([_inputs(examples.design, examples.profile, traits) for examples in series])
        centre, spread = inputs.mean(0), inputs.std(0) + LEAST_SPREAD
        units = design.error_unit
        # A noisy series has larger errors at every level. It counts for more, but not in proportion.
        importance = HORIZON_WEIGHTS * np.isfinite(changes) * np.sqrt(units[:, :1] / units[:, 0].mean())
        # The products are small, and their last digits must not depend on the number of cores.
        with THREADS.limit(limits=1):
            coefficients = fit_ridge(design, changes, weights, row_areas)
            linear = [
                ridge_changes(coefficients[area], examples.design)
                for examples, area in zip(series, area_numbers, strict=True)
            ]
            left = zeroed(rounded(changes - np.concatenate(linear)))
            standardised = ((inputs - centre) / spread).clip(-MAX_INPUT, MAX_INPUT)
            layers = network.train(standardised, left / units, importance, weights)
        return cls(areas, traits, coefficients, centre, spread, layers)

    def forecast(self, design: Design, profile: Profile) -> Forecasts:
        area = self.areas.tolist().index(profile.area) if profile.area in self.areas else -1
        linear = ridge_changes(self.coefficients[area], design)
        inputs = (_inputs(design, profile, self.traits) - self.centre) / self.spread
        outputs = network.predict(self.layers, inputs.clip(-MAX_INPUT, MAX_INPUT))
        correction, below, above = (design.error_unit * values for values in outputs)
        median = design.level + linear + NETWORK_SHARE * correction
        doubt = DISAGREEMENT * correction
        return Forecasts(
            design.high, design.swing, design.level, median, np.hypot(below, doubt), np.hypot(above, doubt)
        )

    def to_bytes(self) -> bytes:
        """Plain arrays, never a pickle."""
        arrays = {name: values for name, values in vars(self).items() if name != "layers"}
        file = io.BytesIO()
        np.savez(file, **arrays, **self.layers._asdict())
        return file.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))
        layers = network.Layers(*(arrays.pop(name) for name in network.Layers._fields))
        return cls(layers=layers, **arrays)


def _inputs(design: Design, profile: Profile, traits: NDArray[np.str_]) -> Floats:
    rows = len(design.level)
    has_trait = np.broadcast_to(np.isin(traits, profile.traits), (rows, len(traits)))
    near = design.ahead[:, : NEAR - 2].reshape(rows, -1)
    far = design.ahead[:, NEAR - 1 :, 0]
    return np.hstack(
        [design.moves, design.positions, design.holidays, design.season, design.context, near, far, has_trait]
    )
