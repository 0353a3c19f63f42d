import csv

import numpy as np
import pytest

from surveillance.nowcast.mem import mem_thresholds
from surveillance.nowcast.seasons import level

# Outputs of the R package mem 2.19 on its Castilla y León series, by the number of seasons.
REFERENCE = {
    8: (53.3364493501, 60.4864309717, 249.9234334643, 441.8986300204, 568.4895963501),
    7: (50.414951, 62.591657, 251.492236, 459.944457, 600.602480),
    6: (47.064638, 61.734189, 236.035627, 449.802923, 598.135669),
    5: (47.257231, 61.252608, 205.367606, 420.214659, 576.638665),
    4: (46.032466, 58.035508, 167.914889, 422.087304, 634.362257),
    3: (41.357175, 38.949667, 129.464256, 330.956518, 501.113439),
    2: (39.340112, 32.077252, 103.655767, 329.060456, 548.295975),
}


@pytest.fixture
def flucyl(real_data):
    """Week numbers, and the rates [seasons, weeks]."""
    table = np.array(list(csv.reader((real_data / "mem-flucyl.csv").read_text().splitlines()))[1:], float).T
    return table[0].tolist(), table[1:]


@pytest.mark.parametrize("count", REFERENCE)
def test_it_matches_the_r_package(flucyl, count):
    assert mem_thresholds(flucyl[1][:count]) == pytest.approx(
        REFERENCE[count], abs=1e-9 if count == 8 else 1e-6
    )


def test_it_matches_the_r_package_with_gaps(flucyl):
    weeks, seasons = flucyl
    for season, week in ((1, 3), (1, 4), (4, 2), (6, 5), (6, 6)):
        seasons[season, weeks.index(week)] = np.nan
    assert mem_thresholds(seasons) == pytest.approx(
        (53.569135, 60.486431, 249.256678, 442.621543, 570.504362), abs=1e-4
    )


def test_thresholds_scale_with_the_rates_and_ignore_empty_seasons():
    seasons = [2 + height * np.exp(-(((np.arange(33) - 15.3) / 4) ** 2)) for height in (50, 80, 120)]
    found = mem_thresholds(seasons)
    assert 2 < found.epidemic < found.medium < found.high < found.very_high
    assert mem_thresholds([np.zeros(33), *(10 * season for season in seasons)]) == pytest.approx(
        [10 * n for n in found]
    )
    assert mem_thresholds(seasons[:1]) is None


def test_a_rate_on_a_threshold_takes_the_lower_level():
    assert [level(rate, (10, 20, 30, 40)) for rate in (10, 11, 30, 41)] == [
        "baseline",
        "low",
        "medium",
        "very high",
    ]
