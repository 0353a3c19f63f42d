"""The season's peak, from trajectories."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from surveillance.nowcast.evidence import Evidence
from surveillance.nowcast.pooled.features import HORIZONS
from surveillance.nowcast.pooled.forecasts import Forecasts
from surveillance.nowcast.season_outlook.outlook import SeasonOutlook
from surveillance.nowcast.season_outlook.peaks import Peaks, ranked_probability_score
from surveillance.nowcast.season_outlook.trajectories import trajectories
from surveillance.nowcast.seasons import Seasons
from surveillance.weeks import WeekSystem
from tests import made_up

EDITIONS = made_up.editions(made_up.illness(7 * 340))


def outlook_on(day, limits, last=None, editions=EDITIONS):
    evidence = Evidence(editions.published_by(day.toordinal()), ()).as_it_stood()
    return SeasonOutlook(evidence, Seasons(WeekSystem.ISO), excluded=(), limits=limits).now(last)


def test_each_trajectory_peaks_in_the_weeks_that_are_out_or_in_its_own():
    peaks = Peaks.of(np.array([1, 5, np.nan]), np.array([[4.0, 2], [6, 9], [7, 3], [5, 1]]))
    assert (peaks.weeks.tolist(), peaks.heights.tolist()) == ([1, 4, 3, 1], [5, 9, 7, 5])
    assert peaks.chance_passed(2) == 0.5
    assert peaks.chances_above([2, 5, 8, 10]).tolist() == [1, 0.5, 0.25, 0]
    losses = peaks.losses(Peaks(np.array([1]), np.array([5.0])), week=2, limits=[5])
    assert (losses["peak_passed"], losses["reach"]) == (0.25, 0.25)


def test_the_ranked_probability_score_is_the_error_of_one_sample_and_rewards_honest_spread():
    assert ranked_probability_score(np.array([3.0]), 5) == 2
    assert ranked_probability_score(np.array([4.0, 0]), 2) == 1


def test_trajectories_follow_the_forecast_and_hang_together():
    one, each = np.ones((1, 1)), np.ones((1, len(HORIZONS)))
    forecasts = Forecasts(high=one, swing=one, level=one, median=each, below=each / 50, above=each / 10)
    (paths,) = trajectories(forecasts)
    expected = forecasts.after(21).quantiles(np.array([0.25, 0.5, 0.75]))[0]
    assert np.quantile(paths[:, 2], [0.25, 0.5, 0.75]) == pytest.approx(expected, rel=0.08)
    assert np.corrcoef(paths[:, 2], paths[:, 3])[0, 1] > 0.6


def test_late_in_a_season_the_peak_is_the_one_that_was_reported():
    rates = EDITIONS.known()
    season = rates[rates.ends > date(2020, 10, 1).toordinal()][:30]
    peak = season.values.max()
    outlook = outlook_on(date(2021, 5, 1), {2020: (peak - 1e-6, 10 * peak, 11 * peak, 12 * peak)})
    peak_week = date.fromordinal(season.ends[season.values.argmax()]).isoformat()
    assert outlook["peak_passed"] > 0.95
    assert (outlook["peak_week"], outlook["onset"]) == ([peak_week] * 3, peak_week)
    assert outlook["peak_height"] == pytest.approx([peak] * 3)
    assert outlook["reach"] == {"low": 1, "medium": 0, "high": 0, "very high": 0}
    assert outlook["rank"]["of"] == 5
    assert outlook["scores"]["peak_week"]["seasons"] == 3
    assert not outlook["scores"]["reach"]["proven"]  # No earlier season has thresholds.


def test_a_first_season_proves_nothing_and_summer_has_no_outlook():
    outlook = outlook_on(date(2015, 11, 1), {})
    assert (outlook["onset"], outlook["reach"]) == (None, {})
    assert not any(score["proven"] for score in outlook["scores"].values())
    assert outlook_on(date(2015, 7, 1), {}) is None


def test_scores_are_used_again_until_an_earlier_season_changes():
    day, week_later = date(made_up.MONDAY.year + 4, 1, 10), date(made_up.MONDAY.year + 4, 1, 17)
    last = outlook_on(day, limits={})
    assert last["scores"]["peak_week"]["seasons"] > 0
    assert outlook_on(week_later, {}, last)["scores"] is last["scores"]
    assert outlook_on(week_later, {})["scores"] == last["scores"]
    corrected = replace(EDITIONS, values=np.r_[2 * EDITIONS.values[0], EDITIONS.values[1:]])
    assert outlook_on(week_later, {}, last, corrected)["scores"] != last["scores"]
    assert outlook_on(week_later, {last["season"] - 1: [5]}, last)["scores"]["reach"]["seasons"] == 1
