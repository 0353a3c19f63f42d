"""Runs the models for a refresh. Nothing here writes to the database."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from surveillance.models import Estimate, Fit, Region
from surveillance.models.basis import Basis
from surveillance.models.evidence import load_evidence
from surveillance.models.results import ModelName
from surveillance.nowcast.evidence import Answer, Evidence, Question
from surveillance.nowcast.needs import what_is_lacking
from surveillance.nowcast.paper import MEMORY_DAYS, PaperModel
from surveillance.nowcast.rates import Cutoff
from surveillance.nowcast.schedule import daily_questions


@dataclass
class Results:
    evidence: Evidence
    lacks: str
    estimates: list[Estimate] = field(default_factory=list)
    new_fits: list[Fit] = field(default_factory=list)
    current_fits: list[str] = field(default_factory=list)  # Fingerprints.


def estimate_region(region: Region, basis: Basis, start: date) -> Results:
    """Estimates for the complete days from `start` on that have a signal and no published estimate."""
    since = date.fromordinal(max(start.toordinal() - MEMORY_DAYS, 1))
    evidence = load_evidence(region, basis, since)
    results = Results(evidence, what_is_lacking(evidence))
    if results.lacks:
        return results
    today, rates = region.today().toordinal(), evidence.editions.known()
    published = region.estimates.filter(kind=Estimate.Kind.PUBLISHED, day__gte=start).values_list(
        "day", flat=True
    )
    days = np.unique(np.concatenate([signal.days for signal in evidence.own_signals]))
    days = np.setdiff1d(
        days[(days >= start.toordinal()) & (days < today)], [day.toordinal() for day in published]
    )

    stored = {
        fit.fingerprint: fit.weights() for fit in Fit.objects.filter(region=region, last_day__gte=since)
    }
    model = PaperModel(evidence, stored.values())
    for question in daily_questions(days.tolist(), rates, today):
        if estimate := _estimate(region, model, question):
            results.estimates.append(estimate)
    current = [model.weights(signal, Cutoff(int(rates.ends[-1])), refit=True) for signal in evidence.signals]
    results.current_fits = [weights.fingerprint for weights in current if weights]
    results.new_fits = [
        Fit.of(region, ModelName.PAPER, fit) for key, fit in model.fits.items() if key not in stored
    ]
    if not results.current_fits:
        results.lacks = "None of its markers varies over the weeks that have official rates."
    return results


def _estimate(region: Region, model: PaperModel, question: Question) -> Estimate | None:
    if answer := model.answer(question):
        return _row(region, answer, Estimate.Kind.PUBLISHED if question.live else Estimate.Kind.BACKFILLED)
    if answer := model.fitted(question.day):
        return _row(region, answer, Estimate.Kind.FITTED)
    return None


def _row(region: Region, answer: Answer, kind: Estimate.Kind) -> Estimate:
    bounds = answer.bounds._asdict() if answer.bounds else {}
    day = date.fromordinal(answer.day)
    return Estimate(region=region, model=ModelName.PAPER, day=day, value=answer.value, kind=kind, **bounds)
