"""The parts that weigh sources and calibrate bounds, each on a case small enough to work out by hand."""

import numpy as np
import pytest

from surveillance.nowcast.ensemble import running
from surveillance.nowcast.ensemble.gauge import Gauge, Gauged, filtered_changes
from surveillance.nowcast.ensemble.regression import Regression
from surveillance.nowcast.ensemble.track import Track, rates_after
from surveillance.nowcast.ensemble.weighing import Judge
from surveillance.nowcast.rates import Cutoff, Editions

NAN = np.nan


def test_a_running_sum_fades_and_waits_for_its_delay():
    assert running.running_sum(np.array([4, NAN, 2, 9]), half_life=1, delay=1).tolist() == [0, 4, 2, 3]


def test_a_first_release_gives_way_to_the_settled_rate():
    first, settled = np.array([8.0, 0, 0, 0]), np.array([16.0, 0, 0, 0])
    assert running.revised_sum(first, settled, half_life=1, delay=0).tolist() == [8, 4, 4, 2]


def test_a_recent_mean_starts_at_its_prior_and_forgets_all_beyond_its_record():
    values = np.r_[3.0, np.full(running.RECORD_WEEKS + 1, NAN)]
    means = running.recent_mean(values, half_life=1e12, delay=1, prior=1, doubt=1)
    assert means[[0, 1, -2, -1]] == pytest.approx([1, 2, 2, 1])


def test_what_is_usual_comes_from_the_same_date_in_earlier_years():
    values = np.where(np.arange(60) == 3, 5.0, NAN)
    usual = running.usual(values, width=4, doubt=1e-3)
    assert usual[[3, 4, 55, 59]] == pytest.approx([0, 0, 5, 0], abs=0.01)


def test_a_window_in_mid_week_takes_from_both_its_weeks():
    np.testing.assert_allclose(rates_after(np.array([0.0, 7, 21]), 10), [13, NAN, NAN])


def test_a_term_that_goes_against_the_rate_gets_no_weight():
    y = np.array([[1.0, -2, 3, -1]])
    fit = Regression.fit(np.dstack([y / 2, -y]), y, row_weights=np.ones((1, 4)), penalty=1e-9)
    assert fit.weights[0] == pytest.approx([2, 0], abs=1e-6)


def judged(needed):
    truth = 1 + np.array(needed, float)[:, None]
    return Judge(np.ones(truth.shape), first=truth, settled=truth, delay=1)


def test_a_source_is_followed_as_far_as_the_errors_that_it_saved_prove_it():
    needed = np.resize([0.1, -0.1], 10)
    # It saves a quarter of the usual error each week, so it has three quarters after three.
    trust = judged(needed).trust(needed[:, None] / 4)
    assert trust[:4].tolist() == [0, 0, 0, 0]
    assert trust[[4, 6]] == pytest.approx([0.23, 0.69], abs=0.01)
    assert trust[8:].tolist() == [1, 1]


def test_a_source_that_only_adds_noise_is_never_followed():
    assert not judged(np.resize([0.1, 0.1, -0.1, -0.1], 200)).trust(np.resize([-0.2, 0.2], (200, 1))).any()


def test_a_source_with_a_long_good_record_is_dropped_within_months_of_going_wrong():
    needed = np.resize([0.1, -0.1], 200)
    trust = judged(needed).trust(np.r_[needed[:160], -needed[160:]][:, None])
    assert trust[160] == 1
    assert not trust[178:].any()


def test_a_gauge_finds_the_line_between_its_term_and_the_rate():
    y = np.array([[30.0, -10, -20]])  # They vary so much that the usual slope counts for nothing.
    X, same = np.dstack([2 * y, -y]), np.ones((1, 3))
    found = Gauge.fit(X, np.array([[5.0, 5]]), y, same, age=0 * same, correlation=np.array([[1.0, 0]]))
    gauged = found.read(np.array([[[5 + 2 * 34.0, 99]]]))
    assert gauged.rises[0] / gauged.slope[0] == pytest.approx([4, 4], abs=0.02)


@pytest.mark.parametrize(
    ("rise", "doubt", "followed"),
    [(0.2, 0.2, 1 / 2), (0.2, 0.4, 4 / 5), (0.2, 0, 0), (4, 0.2, 0.024)],
    ids=["as sure as history", "history is unsure", "history is sure", "a scare"],
)
def test_a_gauge_is_followed_by_its_share_of_the_precision(rise, doubt, followed):
    one = np.ones(1)
    track = Track(ends=np.array([7]), rates=one, settled=one, typical=one, foreseen=one, power=0)
    gauged = Gauged(rises=np.array([[rise]]), slope=np.ones((1, 1)))
    change = filtered_changes(gauged, track, foreseen=0 * one, doubt=doubt * one, days=7)
    assert change.item() / rise == pytest.approx(followed, abs=1e-3)


def test_the_member_that_was_right_gets_the_weight_and_a_silent_one_none():
    members = np.tile([1.2, 1.0, NAN], (9, 1, 1))
    weights = judged([0.2] * 9).member_weights(members, standing=np.array([1, 3, 1]))[:, 0]
    assert weights[0].tolist() == [0.25, 0.75, 0]
    assert weights[-1] == pytest.approx([1, 0, 0], abs=1e-5)


def test_a_week_that_came_out_after_a_later_one_is_no_first_release():
    editions = Editions(np.array([7, 7, 14, 21]), np.array([1.0, 2, 3, 4]), np.array([9.0, 30, 30, 23]))
    assert editions.first_releases().values.tolist() == [1, 4]


def test_a_past_day_knows_neither_a_later_archive_nor_an_undated_revision():
    editions = Editions(np.array([7, 14, 14, 21]), np.array([1.0, 2, 3, 4]), np.array([99, 16, NAN, NAN]))
    assert editions.published_by(26).known(Cutoff(99)).values.tolist() == [2]
    assert editions.published_by(27).known(Cutoff(99)).values.tolist() == [2, 4]
