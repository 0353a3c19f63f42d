"""The parts of the pooled forecast, each on a case small enough to work out by hand."""

import weakref
from datetime import date
from functools import partial

import numpy as np
import pytest

from surveillance.nowcast.evidence import Pool, Profile
from surveillance.nowcast.pooled import calendar, curriculum, feedback, forecaster, network
from surveillance.nowcast.pooled.archive import Archive, Moments
from surveillance.nowcast.pooled.features import HORIZONS, own_features
from surveillance.nowcast.pooled.forecasts import Forecasts
from surveillance.nowcast.pooled.gaps import bridged, shrunk_mean
from surveillance.nowcast.pooled.peers import Offered, peer_features
from surveillance.nowcast.pooled.ridge import huber_ridge
from surveillance.nowcast.pooled.scale import Scale, without_wild_values
from surveillance.nowcast.rates import Editions
from tests import made_up

NAN = np.nan
SUNDAY = date(2020, 1, 5).toordinal()


def editions(*rows):
    """From each edition's week number, rate, and days from that week's end to its publication."""
    weeks, values, delays = np.array(rows, float).T
    ends = SUNDAY + 7 * weeks.astype(np.int64)
    return Editions(ends, values, ends + delays)


def moment(week, delay):
    return Moments(np.array([SUNDAY + 7 * week]), np.array([SUNDAY + 7 * week + delay]))


def test_an_archive_gives_each_rate_as_it_stood_and_as_it_first_came_out():
    archive = Archive([editions((0, 1, 5), (0, 2, 12), (0, 3, 40), (1, 7, 5)), editions((1, 9, 8))])
    np.testing.assert_equal(archive.windows(moment(1, 5), 3), [[[7, 2, NAN], [NAN, NAN, NAN]]])
    np.testing.assert_equal(archive.windows(moment(1, 99), 3), [[[7, 3, NAN], [9, NAN, NAN]]])
    np.testing.assert_equal(archive.first_releases(moment(1, 5), 2), [[[7, 1], [NAN, NAN]]])


def test_gaps_are_bridged_by_straight_lines():
    assert bridged(np.array([NAN, 1, NAN, NAN, 4, NAN])).tolist() == [1, 1, 2, 3, 4, 4]


def test_a_mean_passes_over_gaps_and_shrinks_by_its_doubt():
    assert shrunk_mean(np.array([4, NAN, 1]), np.array([1, 5, 2]), doubt=1) == 1.5


def test_the_scale_puts_a_high_rate_at_one_in_any_unit_and_can_be_undone():
    rates = np.arange(21.0)
    scale = Scale.of(rates)
    assert scale.high == 19
    assert scale.levels(rates)[19] == pytest.approx(1)
    assert Scale.of(1000 * rates).levels(1000 * rates) == pytest.approx(scale.levels(rates))
    assert scale.rates(scale.levels(rates)) == pytest.approx(rates)


@pytest.mark.parametrize(
    ("newest_first", "kept"),
    [([100_000, 9, 8], False), ([0, 9, 8], False), ([0, 1, 8], True), ([200, 60, 20], True)],
)
def test_a_slip_of_the_pen_becomes_a_gap_and_a_steep_rise_does_not(newest_first, kept):
    cleaned = without_wild_values(np.array(newest_first, float), high=np.array([10.0]))
    assert np.isfinite(cleaned).tolist() == [kept, True, True]


def test_a_season_is_counted_from_august_in_the_north_and_february_in_the_south():
    days = np.array([date(2020, 8, 1).toordinal(), date(2021, 1, 31).toordinal()])
    assert calendar.days_from_new_year(days).tolist() == [-153, 30]
    assert calendar.days_into_season(days, season_week=40).tolist() == [0, 183]
    assert calendar.days_into_season(days, season_week=14).tolist() == [182, 0]


def test_earlier_years_are_read_on_the_same_date():
    weeks_ago = np.arange(300.0)
    assert calendar.earlier_years(weeks_ago, np.array([2]))[0, :2] == pytest.approx([50.18, 102.36], abs=0.01)


def test_a_series_that_is_revised_upwards_says_so_until_its_origin_has_been_too():
    rows = [row for week in range(30) for row in ((week, 9.9, 5), (week, 10, 12))]
    archive = Archive([editions(*rows)])
    fresh, revised = (own_features(archive, moment(29, delay), 40) for delay in (5, 12))
    assert fresh.moves["last revision"] == pytest.approx(-fresh.moves["change 0"])
    assert 0 < fresh.moves["usual revision"] < fresh.moves["last revision"]
    assert revised.moves["usual revision"] == 0


def test_peers_count_by_their_likeness_and_only_if_they_have_reported():
    family = Offered(
        present=np.array([[True, True, True, False]]),
        course=np.array([[[1, 0], [0.6, 0.8], [0.3, 0.95], [1, 0]]]),
        features=np.array([0.0, 1, 2, 99])[None, :, None].repeat(12, axis=2),
        ahead=np.zeros((1, 4, 2)),
    )
    peers = peer_features(family, family, ~np.eye(4, dtype=bool))
    assert peers.features["change 0"][0, 0] == pytest.approx(0.6 * 1 + 0.3 * 2)
    assert peers.trust[0, 0] == pytest.approx(0.9)


def test_the_ridge_shrinks_by_its_penalty_and_shrugs_off_an_outlier():
    X, ones = np.ones((9, 1)), np.ones(9)
    assert huber_ridge(X, 2 * ones, ones, unit=99 * ones, penalty=9)[0] == pytest.approx([1])
    outlier = np.r_[np.ones(8), 1000]
    assert huber_ridge(X, outlier, ones, unit=ones, penalty=0)[0] == pytest.approx([1.12], abs=0.01)


def test_the_networks_gradients_are_those_of_the_quantile_loss():
    random = np.random.default_rng(0)
    layers = network.Layers(*(random.normal(0, 0.2, part.shape) for part in network.untrained(3, 2, random)))
    X, y = random.normal(size=(network.NETWORKS, 5, 3)), random.normal(size=(network.NETWORKS, 5, 2))
    widths = network.widths_from_median(network.TRAINED_LEVELS)

    def loss_of_the_first(layers):
        alone = network.Layers(*(part[:1] for part in layers))
        median, below, above = (values[..., None] for values in network.predict(alone, X[0]))
        miss = y[0, ..., None] - median - widths * np.where(widths < 0, below, above)
        return (miss * (network.TRAINED_LEVELS - (miss < 0))).sum() / 5

    slopes = network.gradients(layers, X, y, np.ones(y.shape))
    for name, part in layers._asdict().items():
        nudge = 1e-7 * random.normal(size=part.shape)
        change = loss_of_the_first(layers._replace(**{name: part + nudge})) - loss_of_the_first(layers)
        assert change == pytest.approx((getattr(slopes, name) * nudge)[0].sum(), rel=1e-3), name


def test_the_networks_learn_skewed_bounds():
    random = np.random.default_rng(0)
    X, y = np.zeros((4000, 1)), random.exponential(size=(4000, 1))
    median, below, above = network.predict(network.train(X, y, np.ones(y.shape), np.ones(4000)), X[:1])
    assert median == pytest.approx(np.log(2), abs=0.1)
    assert above > 2 * below


def test_a_window_between_two_horizons_mixes_them():
    weeks = HORIZONS[None].astype(float)
    one = np.ones((1, 1))
    forecasts = Forecasts(high=one, swing=one, level=0 * one, median=weeks, below=weeks, above=2 * weeks)
    assert [forecasts.after(days).median.item() for days in (3, 14, 49)] == pytest.approx([3 / 7, 2, 7])
    assert forecasts.after(14).above.item() == 4


def flat_forecasts(rows):
    """No change from a rate of 1, with widths of 0.1."""
    one, each = np.ones((rows, 1)), np.ones((rows, len(HORIZONS)))
    return Forecasts(high=one, swing=one, level=one, median=each, below=each / 10, above=each / 10)


def test_a_surprise_needs_both_its_weeks_and_goes_by_the_rate_as_it_stood():
    one_width_up = Scale(np.ones(1), np.ones(1)).rates(np.array([1.1])).item()
    revised = editions((0, 1, 5), (1, 1, 5), (1, one_width_up, 12), (2, 1, 5))
    with_gap = editions((0, 1, 5), (2, 1, 5))
    surprises = feedback.RecentSurprises(Archive([revised, with_gap]))
    at = partial(surprises.at, forecast=lambda rows: flat_forecasts(len(rows)))
    np.testing.assert_allclose(at(moment(1, 5))[0, :, :2], [[0, NAN], [NAN, NAN]], atol=1e-9)
    np.testing.assert_allclose(at(moment(2, 5))[0, :, :3], [[0, 1, NAN], [NAN] * 3], atol=1e-9)


def test_a_forecaster_is_freed_without_waiting_for_the_garbage_collector():
    rates = editions((0, 1, 5), (1, 2, 5), (2, 3, 5))
    used = forecaster.Forecaster(Pool({Profile(): rates}))
    used.forecasts(Profile(), rates, moment(2, 5))
    alive = weakref.ref(used)
    del used
    assert alive() is None


def test_a_familys_surprise_moves_and_widens_the_near_weeks_most():
    surprises = np.full((2, 3, feedback.WEEKS), NAN)
    surprises[1, :, 0] = 2.3, 2.3, 2.3
    unaided, surprised = np.transpose(feedback.corrected(flat_forecasts(2), surprises)[3:], (1, 0, 2))
    median, below, _ = unaided
    assert [median[0], below[0]] == pytest.approx([1, 0.12])
    median, below, _ = surprised
    # Three series count for 3/4 of a week, and were 2.5 times as far out as they should be.
    assert median[0] == pytest.approx(1 + 0.1 * 0.75 * 2.3 * 0.1)
    assert below[0] == pytest.approx(0.1 * (0.75 * 2.5 + 1.5 * 1.2) / (0.75 + 1.5))
    assert (surprised / unaided)[1, -1] < 1.06


def test_no_width_runs_away():
    forecasts = flat_forecasts(1)
    wild = feedback.corrected(
        forecasts._replace(above=50 * forecasts.above), np.full((1, 1, feedback.WEEKS), NAN)
    )
    assert wild.above[0, [0, 3]] == pytest.approx([0.2, 0.303], abs=1e-3)


def test_a_young_site_refits_as_its_weeks_double_and_then_each_september():
    released = SUNDAY + 7 * np.arange(150)
    days = [date.fromordinal(day).isoformat() for day in curriculum.fit_days(released)]
    doubling = ["2020-02-09", "2020-03-22", "2020-06-14"]
    assert days == [*doubling, "2020-09-01", "2021-05-02", "2021-09-01", "2022-09-01", "2023-09-01"]


class Store(dict):
    __hash__ = object.__hash__

    def load(self, day, fingerprint):
        return self.get((day, fingerprint))

    def keep(self, day, fingerprint, arrays):
        self[day, fingerprint] = arrays


def forecast(series, week, store=None):
    forecaster._FITS.clear()
    own = series[Profile("a")]
    moments = Moments(own.ends[[week]], own.ends[[week]] + 6)
    return np.hstack(forecaster.Forecaster(Pool(series, store)).forecasts(Profile("a"), own, moments))


def series(weeks, seed=0, first=made_up.MONDAY):
    return made_up.editions(made_up.illness(7 * weeks, seed), first).as_they_stood()


def test_a_stored_fit_is_used_again_and_gives_the_same_forecast(monkeypatch):
    store, alone = Store(), {Profile("a"): series(60)}
    first = forecast(alone, 59, store)
    monkeypatch.delattr(forecaster.SharedFit, "learn")
    np.testing.assert_array_equal(forecast(alone, 59, store), first)


def test_another_series_teaches_but_not_before_it_exists_and_in_any_order():
    own, other = series(60), series(60, seed=1)
    alone = forecast({Profile("a"): own}, 50)
    later = series(20, seed=1, first=date(2016, 1, 4))
    assert forecast({Profile("a"): own, Profile("0"): later}, 50) == pytest.approx(alone, rel=1e-12)
    both = forecast({Profile("a"): own, Profile("b", "flu-admissions"): other}, 50)
    assert both != pytest.approx(alone, rel=1e-3)
    np.testing.assert_array_equal(
        forecast({Profile("b", "flu-admissions"): other, Profile("a"): own}, 50), both
    )
