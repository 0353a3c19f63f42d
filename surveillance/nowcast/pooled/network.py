"""A few small neural networks that learn what the ridge leaves, by the quantile loss.

For each horizon a network gives a median, and a width below it and one above. Each quantile lies so many
widths from the median as Student's t says. The networks train side by side, along the first axis.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from surveillance.arrays import Floats

Singles = NDArray[np.float32]

NETWORKS, HIDDEN, BATCH = 3, 48, 256
LEARNING_RATE, WARM_UP_STEPS, WEIGHT_DECAY = 6e-3, 20, 0.1
MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99
# Fewer rows get fewer steps, or they would be learned by heart.
MAX_STEPS, ROWS_FOR_MAX_STEPS = 400, 8000
LEAST_BATCH, ROWS_PER_DRAW = 16, 4
# Thousands of rows come from only a few winters. Noise on the standardised inputs hides which one it is.
INPUT_NOISE = 0.38
NOISE_ROWS = 4096
DEGREES_OF_FREEDOM = 6
TRAINED_LEVELS = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])


def widths_from_median(levels: Floats) -> Floats:
    widths: Floats = stdtrit(DEGREES_OF_FREEDOM, levels)
    return widths


LEVELS = TRAINED_LEVELS.astype(np.float32)[:, None, None, None]
DISTANCES = widths_from_median(TRAINED_LEVELS).astype(np.float32).reshape(LEVELS.shape)
BELOW = int((TRAINED_LEVELS < 0.5).sum())


class Layers(NamedTuple):
    """Weights are [networks, inputs, outputs], and biases [networks, 1, outputs]."""

    first: Singles
    first_bias: Singles
    second: Singles
    second_bias: Singles
    last: Singles
    last_bias: Singles


def untrained(inputs: int, horizons: int, random: np.random.Generator) -> Layers:
    """They begin by saying: no change, and a width of 1."""

    def drawn(rows: int, size: float) -> Singles:
        return random.normal(0, size / np.sqrt(rows), (NETWORKS, rows, HIDDEN)).astype(np.float32)

    def zeros(rows: int, columns: int) -> Singles:
        return np.zeros((NETWORKS, rows, columns), np.float32)

    return Layers(
        first=drawn(inputs, 0.7),
        first_bias=zeros(1, HIDDEN),
        second=drawn(HIDDEN, 1),
        second_bias=zeros(1, HIDDEN),
        last=zeros(HIDDEN, 3 * horizons),
        last_bias=zeros(1, 3 * horizons),
    )


def _forward(layers: Layers, X: Singles | Floats) -> tuple[Singles, Singles, Singles]:
    first = np.maximum(X @ layers.first + layers.first_bias, 0)
    second = np.maximum(first @ layers.second + layers.second_bias, 0)
    return first, second, second @ layers.last + layers.last_bias


def predict(layers: Layers, X: Floats) -> tuple[Floats, Floats, Floats]:
    """The median, and the widths below and above it, each [rows, horizons]."""
    median, log_below, log_above = np.split(_forward(layers, X)[-1].mean(0, dtype=float), 3, axis=1)
    return median, np.exp(log_below), np.exp(log_above)


def gradients(layers: Layers, X: Singles, y: Singles, weights: Singles) -> Layers:
    """Of the weighted quantile loss, summed over levels and horizons and averaged over the rows."""
    first, second, outputs = _forward(layers, X)
    median, log_below, log_above = np.split(outputs, 3, axis=2)
    offsets = np.concatenate([DISTANCES[:BELOW] * np.exp(log_below), DISTANCES[BELOW:] * np.exp(log_above)])
    slopes = ((offsets > y - median) - LEVELS) * (weights / X.shape[1])
    by_log_width = slopes * offsets
    by_output = np.concatenate([slopes.sum(0), by_log_width[:BELOW].sum(0), by_log_width[BELOW:].sum(0)], 2)
    by_second = by_output @ layers.last.mT * (second > 0)
    by_first = by_second @ layers.second.mT * (first > 0)
    ones = np.ones((1, X.shape[1]), np.float32)
    return Layers(
        first=X.mT @ by_first,
        first_bias=ones @ by_first,
        second=first.mT @ by_second,
        second_bias=ones @ by_second,
        last=second.mT @ by_output,
        last_bias=ones @ by_output,
    )


def train(X: Floats, y: Floats, weights: Floats, chances: Floats) -> Layers:
    """By AdamW (Loshchilov and Hutter 2019), on rows drawn with these `chances`.

    `y` and its `weights` are [rows, horizons].
    """
    random = np.random.default_rng(0)
    layers = untrained(X.shape[1], y.shape[1], random)
    steps = int(MAX_STEPS * min(np.sqrt(len(X) / ROWS_FOR_MAX_STEPS), 1))
    batch = int(np.clip(len(X) // ROWS_PER_DRAW, LEAST_BATCH, BATCH))
    inputs, targets, target_weights = (values.astype(np.float32) for values in (X, y, weights))
    drawn = random.choice(len(X), (steps, NETWORKS, batch), p=chances / chances.sum())
    # Drawing new noise at each step would take longer than the step.
    noise = INPUT_NOISE * random.standard_normal((min(NOISE_ROWS, 4 * len(X)), X.shape[1]), np.float32)
    noise_rows = random.integers(len(noise), size=drawn.shape)
    means = [np.zeros_like(values) for values in layers]
    squares = [np.zeros_like(values) for values in layers]
    for step, rows in enumerate(drawn, start=1):
        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1) * (1 - (step - 1) / steps)
        slopes = gradients(
            layers, inputs[rows] + noise[noise_rows[step - 1]], targets[rows], target_weights[rows]
        )
        for values, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += (1 - MEAN_DECAY) * (slope - mean)
            square += (1 - SQUARE_DECAY) * (slope * slope - square)
            values *= 1 - rate * WEIGHT_DECAY
            # Both averages started at zero, and so are too small at first.
            size = np.sqrt(square / (1 - SQUARE_DECAY**step)) + 1e-7
            values -= rate / (1 - MEAN_DECAY**step) * mean / size
    return layers
