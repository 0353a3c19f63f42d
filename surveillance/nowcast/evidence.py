"""What goes into a model, and what comes out."""

from dataclasses import dataclass
from typing import NamedTuple

from surveillance.nowcast.rates import Cutoff, Editions
from surveillance.nowcast.signals import Signal


@dataclass(frozen=True)
class Evidence:
    editions: Editions
    signals: tuple[Signal, ...]
    # A region without rates learns from its parts' `editions` and `signals`, and applies that to these.
    applied_to: tuple[Signal, ...] | None = None

    @property
    def own_signals(self) -> tuple[Signal, ...]:
        return self.signals if self.applied_to is None else self.applied_to


class Question(NamedTuple):
    """The rate over the 7 days up to `day`, given signals up to that day and the rates within `cutoff`."""

    day: int
    cutoff: Cutoff
    live: bool = False  # To be published, rather than to fill in the past.


class Bounds(NamedTuple):
    lower95: float
    lower50: float
    upper50: float
    upper95: float


class Answer(NamedTuple):
    day: int
    value: float
    bounds: Bounds | None  # None until the model has a record of errors.
