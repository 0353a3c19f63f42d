import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from surveillance.nowcast import Bolasso, selection
from surveillance.nowcast.lasso import bootstrap_paths


@parametrize_with_checks([Bolasso(n_bootstraps=8, n_alphas=6)])
def test_it_keeps_the_estimator_contract(estimator, check):
    check(estimator)


@pytest.fixture
def problem():
    random = np.random.default_rng(0)
    X = random.normal(size=(120, 300))
    return X, 3 * X[:, 0] - 2 * X[:, 1] + X[:, 2] + random.normal(0, 0.3, 120)


def test_it_selects_the_true_columns_then_fits_least_squares(problem):
    X, y = problem
    model = Bolasso(random_state=0).fit(X, y)
    assert model.support_[:3].all()
    assert model.support_.sum() < 20
    assert (model.support_ == (model.selection_frequency_ >= 0.7)).all()
    kept = X[:, model.support_]
    assert model.predict(X) == pytest.approx(LinearRegression().fit(kept, y).predict(kept))


def test_the_solver_agrees_with_scikit_learn(problem):
    X, y = problem
    weights = np.random.default_rng(1).multinomial(120, np.full(120, 1 / 120), 3) / 120
    alphas = np.geomspace(2, 0.05, 8)
    for alpha, coefficients in zip(alphas, bootstrap_paths(X, y, weights, alphas), strict=True):
        for sample, found in zip(weights, coefficients, strict=True):
            expected = Lasso(alpha, tol=1e-9, max_iter=50_000).fit(X, y, sample_weight=sample).coef_
            assert found == pytest.approx(expected, abs=0.01)


def test_without_variation_it_predicts_the_mean():
    assert Bolasso().fit(np.ones((4, 2)), [1, 2, 3, 6]).predict([[5, 5]]) == pytest.approx([3])


def test_it_needs_no_django():
    script = "import sys; from surveillance.nowcast import Bolasso; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_lone_column_is_selected_as_the_solver_would():
    random = np.random.default_rng(0)
    Z, samples = random.normal(size=(40, 1)), random.multinomial(40, np.full(40, 1 / 40), 64) / 40
    y, alphas = 0.3 * Z[:, 0] + random.normal(size=40), np.array([0.5, 0.3, 0.1])
    solved = [(path != 0).mean(0) for path in bootstrap_paths(Z, y, samples, alphas)]
    assert 0 < solved[1] < 1
    assert selection._frequencies(Z, y, samples, alphas) == pytest.approx(np.array(solved))
