"""The forecasts that a night would have made, from only what had been published by the end of its date."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from surveillance.models import Series
from surveillance.nowcast.catalogue import DEFAULT, ModelKind
from surveillance.nowcast.evidence import Evidence, Outlook, Pool, Question
from surveillance.nowcast.rates import Cutoff
from surveillance.queries.evidence import load_evidence
from surveillance.queries.pool import load_pool, pool_published_by
from surveillance.queries.reference_rates import ReferenceRates, reference_rates


class Replayed(NamedTuple):
    day: date
    series: Series
    unit: str
    weeks: list[Outlook]  # From the week after the last report to the fourth after that of the day before.


def replay(wanted: Iterable[Series], days: Iterable[date], kind: ModelKind = DEFAULT) -> Iterator[Replayed]:
    """A series is left out on a day on which it had too few rates, or none that was recent."""
    references = [(series, reference_rates(series)) for series in wanted]
    whole_pool = load_pool()
    loaded = [
        (series, reference, load_evidence(series, reference, whole_pool))
        for series, reference in references
        if len(reference.official)
    ]
    for day in days:
        pool = pool_published_by(day.toordinal())
        for series, reference, evidence in loaded:
            # Today's site holds all that it was given, whatever dates the reports bear.
            is_past = day < series.region.today()
            held = _published_by(day, evidence, reference, pool) if is_past else evidence
            if weeks := _forecast(kind, held, day):
                yield Replayed(day, series, reference.unit, weeks)


def _published_by(day: date, evidence: Evidence, reference: ReferenceRates, pool: Pool) -> Evidence:
    related = tuple(
        replace(other, editions=pool.series[other.profile])
        for other in evidence.related
        if other.profile in pool.series
    )
    return replace(evidence, editions=reference.published_by(day.toordinal()), related=related, pool=pool)


def _forecast(kind: ModelKind, evidence: Evidence, day: date) -> list[Outlook]:
    if not len(evidence.editions.ends):
        return []
    last_report = int(evidence.editions.ends[-1])
    # A night estimates the last complete day.
    estimated = max(day.toordinal() - 1, last_report + 1)
    answers = kind.make(evidence).answers(
        [Question(estimated, Cutoff(last_report), live=True, forecast=True)]
    )
    return [week for answer in answers for week in answer.outlook]
