"""Which of a source's terms each week uses."""

from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats, Ints, Mask
from surveillance.nowcast.ensemble.running import LONG_HALF_LIFE, ratio, running_correlation, running_mean
from surveillance.nowcast.ensemble.track import Track, transform
from surveillance.nowcast.pooled.gaps import zeroed

MOST_TERMS = 100
# Added to a term, as a share of its mean, to quieten terms that are often zero.
TERM_OFFSET = 0.5


class Chosen(NamedTuple):
    """The terms [weeks, terms] that each week uses, and the scale on which it reads them."""

    columns: Ints
    floor: Floats  # z-scores go below zero, and a logarithm must not.
    size: Floats  # NaN for a term that only fills the row.

    def scaled(self, terms: Floats, rows: Ints, power: float) -> Floats:
        """[weeks, rows, terms]"""
        values = terms[rows[:, :, None], self.columns[:, None]]
        return transform((values - self.floor[:, None]).clip(0) / self.size[:, None] + TERM_OFFSET, power)


def choose_terms(track: Track, terms: Floats, known: Mask, weeks: Ints) -> Chosen:
    """Those that have gone most closely with the rate."""
    floor = np.minimum(np.fmin.accumulate(terms), 0)
    size = running_mean(terms, LONG_HALF_LIFE) - floor
    relative = ratio(terms - floor, size)
    merit = zeroed(running_correlation(np.log(relative + TERM_OFFSET), np.log(track.relative)[:, None]))
    usable = np.isfinite(relative) & known
    # Rounded, so that terms which are equally good keep their order by name.
    ranks = np.where(usable, -merit.round(9), np.inf)[weeks]
    columns = np.argsort(ranks, axis=1, kind="stable")[:, :MOST_TERMS]
    picked = weeks[:, None], columns
    return Chosen(columns, floor[picked], np.where(usable[picked], size[picked], np.nan))
