"""One source in one region: its terms by week, cleared of changes of scale, and the models that read them."""

import time
from hashlib import sha256
from threading import Lock

from cachetools import TTLCache, cached

from surveillance.arrays import Floats, Mask
from surveillance.nowcast.ensemble.rescaling import Rescaling
from surveillance.nowcast.ensemble.term_models import SourceReading, TermModels
from surveillance.nowcast.ensemble.track import Track
from surveillance.nowcast.ensemble.windows import window_means
from surveillance.nowcast.pooled.forecasts import Forecasts
from surveillance.nowcast.pooled.gaps import zeroed
from surveillance.nowcast.signals import Signal

TERMS_SHOWN = 12
# A model takes a megabyte or more, and is of no use once its data has changed.
MODELS_KEPT = 48
KEPT_SECONDS = 3600


class SourceModel:
    def __init__(self, signal: Signal, tracks: list[Track], history: Forecasts) -> None:
        """`tracks` are the region's rates on each scale. The first is the logarithmic one."""
        self._signal, self._ends = signal, tracks[0].ends
        self._history = history
        known = signal.known_from <= self._ends[:, None]
        self._rescaling = Rescaling(tracks[0].rates, known, window_means(signal, self._ends))
        self._models = [_term_models(track, self._rescaling.now, known) for track in tracks]
        self._readings: dict[int, list[SourceReading]] = {}

    def readings(self, age: int) -> list[SourceReading]:
        """On each scale, of the 7 days that end `age` days after each official week."""
        if age not in self._readings:
            later = window_means(self._signal, self._ends + age)
            later /= self._rescaling.divisor(later)
            self._readings[age] = [
                model.read(later, self._history.after(age).rates) for model in self._models
            ]
        return self._readings[age]

    def transfer(self, elsewhere: Signal, age: int) -> Floats:
        """How much higher the log rate is by another region's terms, where the models are borrowed."""
        divisor = self._rescaling.divisor(window_means(self._signal, self._ends + age))
        later = window_means(elsewhere, self._ends + age) / divisor
        theirs = self._models[0].read(later, self._history.after(age).rates)
        return zeroed(theirs.changes["gap"] - self.readings(age)[0].changes["gap"])

    def heaviest_terms(self, week: int) -> list[tuple[str, float]]:
        heaviest = self._models[0].heaviest(week, TERMS_SHOWN)
        return [(self._signal.terms[column], weight) for column, weight in heaviest]


def _digest(track: Track, terms: Floats, known: Mask) -> tuple[bytes, float]:
    digest = sha256()
    for values in (track.rates, track.typical, track.foreseen, terms, known):
        digest.update(values.tobytes())
    return digest.digest(), track.power


# Regions that are refreshed or backtested together have most of their related regions in common.
@cached(TTLCache(MODELS_KEPT, KEPT_SECONDS, timer=time.time), key=_digest, lock=Lock())
def _term_models(track: Track, terms: Floats, known: Mask) -> TermModels:
    return TermModels(track, terms, known)
