"""The `paper` model: the 2010 flu-score, walked forward in time."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

from surveillance.arrays import Floats
from surveillance.nowcast.bounds import ERROR_WEEKS, error_offsets
from surveillance.nowcast.evidence import Answer, Bounds, Evidence, Question
from surveillance.nowcast.flu_score import Weights
from surveillance.nowcast.rates import Cutoff, Rates
from surveillance.nowcast.signals import Signal
from surveillance.nowcast.training import MAX_WEEKS, MIN_WEEKS, Training

# Past estimates refit every four weeks of the calendar, so they do not depend on where a run starts.
REFIT_DAYS = 28
# 104 training weeks span four years where only winters are reported.
TRAINING_SPAN = 4 * 365


class PaperModel:
    """Each source has weights of its own, and the estimate is the mean of their scores."""

    def __init__(self, evidence: Evidence, stored: Iterable[Weights] = ()) -> None:
        self.evidence = evidence
        self.fits = {weights.fingerprint: weights for weights in stored}
        self._by_cutoff: dict[tuple[str, int, int | None, bool], Weights | None] = {}
        self._by_rates: dict[tuple[str, bytes, bytes], Weights | None] = {}
        self._record: dict[tuple[int, int, bool], float] = {}
        self._offsets: dict[tuple[int, bool, bytes, bytes], Floats | None] = {}

    def answers(self, questions: Iterable[Question]) -> list[Answer]:
        return [answer for question in questions if (answer := self.answer(question))]

    def answer(self, question: Question) -> Answer | None:
        value = self._score(question, self.evidence.own_signals)
        if np.isnan(value):
            return None
        offsets = self._error_offsets(question)
        if offsets is None:
            return Answer(question.day, value, None)
        bounds = np.minimum((np.sqrt(value) + offsets).clip(0) ** 2, self.evidence.profile.largest)
        return Answer(question.day, value, Bounds(*bounds.tolist()))

    def _error_offsets(self, question: Question) -> Floats | None:
        rates = self.evidence.editions.known(question.cutoff)
        recent = rates[rates.ends > rates.ends[-1] - 7 * ERROR_WEEKS]
        lag = 7 * max((question.day - question.cutoff.last_day) // 7, 1)
        as_published = question.cutoff.as_of is not None
        key = lag, as_published, recent.ends.tobytes(), recent.values.tobytes()
        if key not in self._offsets:
            estimates = [self._past(end, lag, as_published=as_published) for end in recent.ends.tolist()]
            self._offsets[key] = error_offsets(np.array(estimates), recent.values)
        return self._offsets[key]

    def fitted(self, day: int) -> Answer | None:
        """The in-sample score of a day in the first training period, which no earlier fit could estimate."""
        ends = self.evidence.editions.known().ends
        for learned_on, signal in zip(self.evidence.signals, self.evidence.own_signals, strict=True):
            first_weeks = ends[learned_on.covers(ends)][:MIN_WEEKS]
            if len(first_weeks) and first_weeks[0] - 6 <= day <= first_weeks[-1]:
                weights = self.weights(learned_on, Cutoff(int(first_weeks[-1])))
                if weights and not np.isnan(value := weights.score(signal, np.array([day]))[0]):
                    return Answer(day, min(float(value), self.evidence.profile.largest), None)
        return None

    def current_weights(self) -> list[Weights]:
        """Of each source, from the very latest rates."""
        everything = Cutoff(int(self.evidence.editions.ends[-1]))
        found = (self.weights(signal, everything, refit=True) for signal in self.evidence.signals)
        return [weights for weights in found if weights]

    def weights(self, signal: Signal, cutoff: Cutoff, *, refit: bool = False) -> Weights | None:
        """`refit` learns from the very latest rates, rather than those at the last four-weekly fit."""
        editions = self.evidence.editions
        # Most days of a week see the same editions, and so the same weights.
        seen = None if cutoff.as_of is None else int(np.count_nonzero(editions.published <= cutoff.as_of))
        key = signal.name, cutoff.last_day, seen, refit
        if key not in self._by_cutoff:
            self._by_cutoff[key] = self._weights(signal, cutoff, refit=refit)
        return self._by_cutoff[key]

    def _weights(self, signal: Signal, cutoff: Cutoff, *, refit: bool) -> Weights | None:
        rates = self.evidence.editions.known(cutoff)
        paired = rates[signal.covers(rates.ends)]
        if len(paired) < MIN_WEEKS:
            return None
        if not refit:
            scheduled = np.count_nonzero(paired.ends <= cutoff.last_day - cutoff.last_day % REFIT_DAYS)
            paired = self._as_at_refit(paired[: max(scheduled, MIN_WEEKS)], cutoff)
        paired = paired[paired.ends > paired.ends[-1] - TRAINING_SPAN][-MAX_WEEKS:]
        key = signal.name, paired.ends.tobytes(), paired.values.tobytes()
        if key not in self._by_rates:
            self._by_rates[key] = self._learn(signal, paired) if len(paired) >= MIN_WEEKS else None
        return self._by_rates[key]

    def _as_at_refit(self, rates: Rates, cutoff: Cutoff) -> Rates:
        """As they stood when the last of them came out. Otherwise each week's revisions would cause a fit."""
        if cutoff.as_of is None:
            return rates
        editions = self.evidence.editions
        weeks, firsts = np.unique(editions.ends, return_index=True)
        out_on = Rates(weeks, np.fmin.reduceat(editions.published, firsts)).at(rates.ends).max()
        return Rates(rates.ends, editions.known(Cutoff(cutoff.last_day, int(out_on))).at(rates.ends))

    def _learn(self, signal: Signal, rates: Rates) -> Weights | None:
        training = Training(signal, rates, signal.candidates(int(rates.ends[-1]) + 1))
        if not training.terms:
            return None
        if training.fingerprint not in self.fits:
            self.fits[training.fingerprint] = training.learn()
        return self.fits[training.fingerprint]

    def _score(self, question: Question, applied_to: tuple[Signal, ...]) -> float:
        day, scores = np.array([question.day]), []
        for learned_on, signal in zip(self.evidence.signals, applied_to, strict=True):
            if signal.covers(day)[0] and (
                weights := self.weights(learned_on, question.cutoff, refit=question.live)
            ):
                scores.append(float(weights.score(signal, day)[0]))
        known = [score for score in scores if not np.isnan(score)]
        return min(fmean(known), self.evidence.profile.largest) if known else np.nan

    def _past(self, end: int, lag: int, *, as_published: bool) -> float:
        """The estimate that a week had before its rate was known."""
        key = end, lag, as_published
        if key not in self._record:
            question = Question(end, Cutoff(end - lag, end if as_published else None))
            self._record[key] = self._score(question, self.evidence.signals)
        return self._record[key]
