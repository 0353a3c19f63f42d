"""Sorts questions into groups that share their work, and answers them all from one sweep."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from surveillance.arrays import Ints
from surveillance.nowcast.ensemble.group import Group
from surveillance.nowcast.ensemble.running import RECORD_WEEKS, SETTLING_WEEKS
from surveillance.nowcast.ensemble.sweep import Sweep, Target
from surveillance.nowcast.evidence import (
    Answer,
    Evidence,
    Question,
)
from surveillance.nowcast.flu_score import Weights
from surveillance.nowcast.needs import NEEDED_WEEKS
from surveillance.nowcast.pooled.archive import Moments
from surveillance.nowcast.pooled.columns import take
from surveillance.nowcast.pooled.features import HORIZONS
from surveillance.nowcast.pooled.forecaster import forecaster_for
from surveillance.nowcast.rates import NEVER
from surveillance.nowcast.signals import Signal
from surveillance.nowcast.worry import with_class_signals

# Long enough for a summer without reports.
MAX_REPORT_AGE = 32 * 7
# Once the last report is this old, estimates move by the week.
MAX_DAILY_AGE = 21


class EnsembleModel:
    def __init__(self, evidence: Evidence, stored: Iterable[Weights] = ()) -> None:
        self.evidence = with_class_signals(evidence.as_it_stood())

    def answers(self, questions: Iterable[Question]) -> list[Answer]:
        asked, moments = self._answerable(list(questions))
        if not asked:
            return []
        evidence = self.evidence
        forecaster = forecaster_for(evidence)
        sweep = Sweep(evidence, forecaster, self._weeks(moments.origins))
        history = forecaster.forecasts(evidence.profile, evidence.editions, moments)
        groups: defaultdict[Target, list[int]] = defaultdict(list)
        for row, target in enumerate(self._targets(asked, moments.origins)):
            groups[target].append(row)
        found: list[Answer] = []
        for target, rows in groups.items():
            group = Group(evidence, sweep, target, moments.origins[rows], take(history, rows))
            found += group.answers([asked[row] for row in rows])
        return sorted(found, key=lambda answer: answer.day)

    def _answerable(self, questions: list[Question]) -> tuple[list[Question], Moments]:
        """Those that may know enough weeks, the last of them recent enough."""
        editions = self.evidence.editions
        is_first = np.diff(editions.ends, prepend=-1) != 0
        ends, released = editions.ends[is_first], editions.published[is_first]
        asked, origins, days = [], [], []
        for question in questions:
            as_of = question.cutoff.as_of or NEVER
            known = ends[(ends <= question.cutoff.last_day) & (released <= as_of)]
            if len(known) >= NEEDED_WEEKS and question.day - known[-1] <= MAX_REPORT_AGE:
                asked.append(question)
                origins.append(known[-1])
                days.append(as_of)
        return asked, Moments(np.array(origins, np.int64), np.array(days, np.int64))

    def _weeks(self, origins: Ints) -> Ints:
        """The record that the bounds need. Sources learn from every rate, whichever days are asked for."""
        regions = (self.evidence, *self.evidence.related)
        first = min(int(region.editions.ends[0]) for region in regions)
        if not self.evidence.signals:
            first = max(first, int(origins.min()) - 7 * (RECORD_WEEKS + SETTLING_WEEKS + int(HORIZONS[-1])))
        return np.arange(origins.max(), first - 1, -7)[::-1]

    def _targets(self, questions: list[Question], origins: Ints) -> Iterator[Target]:
        ages = np.array([question.day for question in questions]) - origins
        ages = np.where(ages <= MAX_DAILY_AGE, ages, ages - ages % 7)
        source_ages = {
            signal.name: _source_ages(signal, origins, origins + ages).tolist()
            for signal in self.evidence.signals
        }
        for row, age in enumerate(ages.tolist()):
            yield Target(age, tuple((name, own[row]) for name, own in source_ages.items() if own[row] > 0))


def _source_ages(signal: Signal, origins: Ints, days: Ints) -> Ints:
    """By how many days the source runs ahead of each origin. Zero or less where it is of no use."""
    newest = np.append(0, signal.days)[np.searchsorted(signal.days, days, "right")]
    # A weekly source speaks of the last week that has ended, and a late one of its last day.
    latest = newest if signal.weekly else np.where(signal.covers(days), days, newest)
    return np.where(signal.covers(origins) & signal.covers(latest), latest - origins, 0)
