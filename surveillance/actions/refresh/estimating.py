"""Runs the models for the days whose evidence has changed. Nothing here writes to the database."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np

from surveillance.actions.refresh.estimate_rows import CurrentEstimate, EstimateRow, current_estimates
from surveillance.models import Estimate, Fit, Series
from surveillance.models.forecasts import pack_forecasts
from surveillance.nowcast.catalogue import DEFAULT, MODELS, ModelKind, WeightedModel
from surveillance.nowcast.evidence import Answer, Evidence, Pool, Question, Use
from surveillance.nowcast.fingerprints import fingerprints, hash_text
from surveillance.nowcast.needs import what_is_lacking
from surveillance.nowcast.rates import NEVER, Editions
from surveillance.nowcast.schedule import daily_questions, days_to_estimate
from surveillance.queries.evidence import load_evidence
from surveillance.queries.public import Retracted
from surveillance.queries.reference_rates import ReferenceRates


@dataclass
class NewResults:
    series: Series
    reference: ReferenceRates
    evidence: Evidence
    lacks: str
    # The stored ones that still hold, and the new ones. All others go.
    estimates: list[CurrentEstimate] = field(default_factory=list)
    new_fits: list[Fit] = field(default_factory=list)
    current_fits: list[str] = field(default_factory=list)  # Fingerprints.
    drivers: tuple[Use, ...] = ()  # Behind the latest estimate that the public sees.

    @property
    def new_estimates(self) -> list[CurrentEstimate]:
        return [estimate for estimate in self.estimates if estimate.pk is None]

    @cached_property
    def last_days(self) -> dict[str, date]:
        """Of each model that has an estimate. Ask only once all of them have answered."""
        in_order = sorted((estimate.row.day, estimate.row.model) for estimate in self.estimates)
        return {model: day for day, model in in_order}


def estimate_series(series: Series, reference: ReferenceRates, pool: Pool) -> NewResults:
    evidence = load_evidence(series, reference, pool).as_it_stood()
    results = NewResults(series, reference, evidence, lacks=what_is_lacking(evidence))
    if results.lacks:
        return results
    today = series.region.today().toordinal()
    days = days_to_estimate(evidence.own_signals, evidence.editions.known(), today)
    questions = daily_questions(days, evidence.editions, today)
    signalled = {day for signal in evidence.own_signals for day in signal.days.tolist()}
    with_signal = [question for question in questions if question.day in signalled]
    for kind in MODELS.values():
        # A region that borrows its weights has no history of its own, and nothing to say without posts.
        if reference.borrowed and not kind.uses_signals:
            continue
        needs_signal = kind.needs_signal or reference.borrowed
        if asked := with_signal if needs_signal else questions:
            _ModelRun(results, kind).answer(asked)
    return results


class _ModelRun:
    """Adds one model's part to the results."""

    def __init__(self, results: NewResults, kind: ModelKind) -> None:
        self._results = results
        self._kind = kind
        self._setting = f"{kind.name} {results.reference.unit}"
        series = results.series
        stored = current_estimates(series.estimates.filter(model=kind.name))
        self._stored = {estimate.fingerprint: estimate for estimate in stored}
        self._stored_fits = {fit.fingerprint: fit.weights() for fit in series.fits.filter(model=kind.name)}
        self._model = kind.make(results.evidence, self._stored_fits.values())

    def answer(self, questions: list[Question]) -> None:
        results = self._results
        wanted = fingerprints(self._kind.visible(results.evidence), questions, self._setting)
        answered: dict[Question, Answer | None] = {}  # None for one whose estimate is stored already.
        open_questions: dict[int, tuple[Question, int]] = {}
        for question, fingerprint in zip(questions, wanted, strict=True):
            if fingerprint in self._stored:
                results.estimates.append(self._stored[fingerprint])
                answered[question] = None
            else:
                open_questions[question.day] = question, fingerprint

        asked = [question for question, _ in open_questions.values()]
        last_rates = _last_rates(results.evidence.editions, asked)
        for answer in self._model.answers(asked):
            question, fingerprint = open_questions.pop(answer.day)
            row = self._row(answer, last_rate=last_rates[answer.day])
            made_as = Estimate.Kind.PUBLISHED if question.live else Estimate.Kind.BACKFILLED
            results.estimates.append(CurrentEstimate(row, made_as.value, fingerprint))
            answered[question] = answer

        if isinstance(self._model, WeightedModel):
            self._add_fitted(self._model, days=list(open_questions))
            self._add_fits(self._model)
        if self._kind is DEFAULT and results.evidence.signals:
            results.drivers = self._drivers(answered)

    def _add_fitted(self, model: WeightedModel, days: list[int]) -> None:
        """In-sample values, for the days that are too early for an estimate."""
        for answer in filter(None, map(model.fitted, days)):
            # It rests on later days too, so it is always worked out, and known again by its own value.
            # The shift makes the hash fit a signed column.
            fingerprint = hash_text(f"{self._setting} {answer}") >> 1
            new = CurrentEstimate(self._row(answer), Estimate.Kind.FITTED.value, fingerprint)
            self._results.estimates.append(self._stored.get(fingerprint, new))

    def _add_fits(self, model: WeightedModel) -> None:
        results = self._results
        results.current_fits += [weights.fingerprint for weights in model.current_weights()]
        results.new_fits += [
            Fit.of(results.series, self._kind.name, weights)
            for fingerprint, weights in model.fits.items()
            if fingerprint not in self._stored_fits
        ]

    def _drivers(self, answered: dict[Question, Answer | None]) -> tuple[Use, ...]:
        retracted = Retracted()
        for question in sorted(answered, key=lambda question: question.day, reverse=True):
            if not retracted.covers(self._results.series, date.fromordinal(question.day)):
                answer = answered[question] or self._model.answers([question])[0]
                return answer.uses
        return ()

    def _row(self, answer: Answer, last_rate: float | None = None) -> EstimateRow:
        rising, naive_rising = answer.rising or (None, None)
        return EstimateRow(
            day=date.fromordinal(answer.day),
            model=self._kind.name,
            value=answer.value,
            signal_share=1 if self._kind.needs_signal else sum(use.share for use in answer.uses),
            packed_forecasts=pack_forecasts(answer.outlook),
            last_rate=last_rate,
            rising=rising,
            naive_rising=naive_rising,
            **(answer.bounds._asdict() if answer.bounds else {}),
        )


def _last_rates(editions: Editions, questions: list[Question]) -> dict[int, float]:
    """By day, the latest official rate that each question knows."""
    weeks = np.array([question.cutoff.last_day for question in questions], np.int64)
    as_of = np.array([question.cutoff.as_of or NEVER for question in questions], float)
    rates = editions.standing(weeks, as_of).tolist()
    return {question.day: rate for question, rate in zip(questions, rates, strict=True)}
