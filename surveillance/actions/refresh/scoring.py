"""A series' scorecards: of every week from the current results, and of what was published from the record.

What a refresh adds to the record has no official rate yet, so the record can be scored before it is added to.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from operator import attrgetter

import numpy as np

from surveillance.actions.refresh.estimate_rows import EstimateRow, rows_of
from surveillance.actions.refresh.estimating import NewResults
from surveillance.actions.refresh.thresholds import BySeason
from surveillance.models import Estimate, Scorecard
from surveillance.models.forecasts import PACKED_FORECAST, unpack_forecasts
from surveillance.nowcast import scorecard
from surveillance.nowcast.catalogue import HISTORY
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.schedule import SCORED_DAYS
from surveillance.nowcast.seasons import Seasons
from surveillance.queries.record import last_versions, scored_entries


def scorecards(results: NewResults, thresholds: BySeason) -> Iterator[Scorecard]:
    series, rates = results.series, results.reference.official
    if not len(rates):
        return
    scorer = _Scorer(rates, series.region.seasons, thresholds)
    current = [estimate.row for estimate in results.estimates if estimate.kind != Estimate.Kind.FITTED]
    published = scored_entries(series, results.reference.unit)
    # A day loses its forecast once it is no longer the latest, so that may be in an earlier version.
    published_forecasts = published.exclude(packed_forecasts=b"")
    tables = {
        Scorecard.Of.ALL: (current, current),
        Scorecard.Of.PUBLISHED: (
            rows_of(last_versions(published)),
            rows_of(last_versions(published_forecasts)),
        ),
    }
    for of, (estimates, forecasts) in tables.items():
        history = _record(_chosen(estimates, HISTORY.name, after=date.min))
        for model, last_day in results.last_days.items():
            after = last_day - timedelta(SCORED_DAYS)
            record = _record(_chosen(estimates, model, after))
            if scores := scorer.scores(record, history, _chosen(forecasts, model, after)):
                yield Scorecard(series=series, model=model, of=of, scores=scores)


def _chosen(rows: list[EstimateRow], model: str, after: date) -> list[EstimateRow]:
    return sorted((row for row in rows if row.model == model and row.day > after), key=attrgetter("day"))


def _record(rows: list[EstimateRow]) -> scorecard.Record:
    bounds = [(row.lower95, row.lower50, row.upper50, row.upper95) for row in rows]
    chances = [(row.rising, row.naive_rising) for row in rows]
    return scorecard.Record(
        days=np.array([row.day.toordinal() for row in rows], np.int64),
        values=np.array([row.value for row in rows], float),
        bounds=np.array(bounds, float).reshape(-1, 4),
        last_rates=np.array([row.last_rate for row in rows], float),
        rising=np.array(chances, float).reshape(-1, 2),
    )


class _Scorer:
    def __init__(self, rates: Rates, seasons: Seasons, thresholds: BySeason) -> None:
        self._rates = rates
        self._seasons = seasons
        self._epidemic_above = {season: threshold.epidemic for season, threshold in thresholds.items()}
        by_period = {
            (int(seasons.ends(season)[0]), int(seasons.ends(season + 1)[0])): epidemic
            for season, epidemic in self._epidemic_above.items()
        }
        self._epidemic_rates = scorecard.epidemic_weeks(rates, by_period)

    def scores(
        self, record: scorecard.Record, history: scorecard.Record, forecasts: list[EstimateRow]
    ) -> scorecard.Scores:
        """Empty if no estimate has an official rate."""
        weekly = scorecard.weekly_scores(record, history, self._rates)
        if not weekly:
            return {}
        return weekly | {
            "epidemic": scorecard.weekly_scores(record, history, self._epidemic_rates),
            "weekdays": scorecard.weekday_scores(record, self._rates),
            "rising": scorecard.rising_scores(record, self._rates),
            "forecasts": self._forecast_scores(forecasts),
            "timing": self._timing_scores(record),
        }

    def _forecast_scores(self, rows: list[EstimateRow]) -> list[scorecard.Scores]:
        weeks = unpack_forecasts(b"".join(row.packed_forecasts for row in rows))
        weeks_each = (
            np.array([len(row.packed_forecasts) for row in rows], np.int64) // PACKED_FORECAST.itemsize
        )
        last_rates = np.repeat(np.array([row.last_rate for row in rows], float), weeks_each)
        is_ahead = weeks["horizon"] > 0
        ahead = weeks[is_ahead]

        def scores_on(rates: Rates) -> list[scorecard.Scores]:
            return scorecard.forecast_scores(
                horizons=ahead["horizon"].astype(np.int64),
                ends=ahead["week_end"].astype(np.int64),
                quantiles=ahead["quantiles"].astype(float),
                last_rates=last_rates[is_ahead],
                rates=rates,
            )

        in_epidemics = {scores["horizon"]: scores for scores in scores_on(self._epidemic_rates)}
        return [
            {**scores, "epidemic": in_epidemics.get(scores["horizon"])} for scores in scores_on(self._rates)
        ]

    def _timing_scores(self, record: scorecard.Record) -> list[scorecard.Scores]:
        first = self._seasons.of(date.fromordinal(record.days[0]))
        last = self._seasons.of(date.fromordinal(record.days[-1]))
        scored = {
            season: (self._seasons.ends(season), self._epidemic_above.get(season))
            for season in range(first, last + 1)
        }
        return scorecard.timing_scores(record, self._rates, scored)
