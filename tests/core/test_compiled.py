"""Compiled code, and the shortcuts that only it takes, against NumPy, cvxopt and LIBSVM."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import svm

from benchmarks.cases import clusters, documents
from benchmarks.hard_problems import draw
from benchmarks.reference import bounds
from svmlib import SVC, SVR, LinearSVC, NotSeparableError, OneClassSVM, arrays, certify
from svmlib.estimators import svc
from svmlib.gram import ComputedGram, lazy
from svmlib.kernels import RBF, Linear, Polynomial
from svmlib.solvers import compiled, coordinate, loops


@pytest.fixture(autouse=True)
def compiler():
    compiled.load()


def arguments_for(function, n, rng):
    v, K, rows = rng.normal(size=n).round(1), rng.normal(size=(n, n)), rng.integers(n, size=n)
    return {
        arrays.argmax: (np.where(v > 1, -np.inf, v),),
        arrays.bordered: (K, 2.5),
        arrays.clip: (v, -rng.random(n), rng.random(n)),
        arrays.combine_rows: (K, rows, v),
        arrays.gather: (K, rows, rows[: n // 2 + 1]),
        arrays.largest: (v - 10,),
        arrays.solve_symmetric: (K + K.T, v),
        arrays.sum_by: (rows, v),
    }[function]


@pytest.mark.parametrize("function", loops.TWINS, ids=lambda function: function.__name__)
def test_each_twin_agrees_with_numpy(function):
    twin, rng = numba.njit(loops.TWINS[function]), np.random.default_rng(0)
    for n in (*range(1, 20), 67, 130):
        arguments = arguments_for(function, n, rng)
        expected = function(*arguments)
        assert_allclose(twin(*arguments), expected, atol=1e-10)


@pytest.mark.parametrize(
    ("kernel", "formula"),
    [
        (Linear(), lambda X: X @ X.T),
        (Polynomial(1, 0.3, 2.0), lambda X: 0.3 * X @ X.T + 2),
        (Polynomial(4, 0.3, -1.0), lambda X: (0.3 * X @ X.T - 1) ** 4),
        (RBF(0.7), lambda X: np.exp(-0.7 * cdist(X, X, "sqeuclidean"))),
    ],
)
def test_rows_on_demand_are_the_kernels(kernel, formula):
    rng = np.random.default_rng(1)
    X, rows, c = rng.normal(size=(40, 5)), np.array([7, 3, 7, 39]), rng.normal(size=4)
    K, gram = formula(X), lazy(ComputedGram(kernel, X))
    assert_allclose(gram.times(rows, c), c @ K[rows], atol=1e-11)
    assert gram.slot[-1] == 3
    assert_allclose(gram.subset(rows).block(), K[rows][:, rows], atol=1e-11)
    assert_allclose(gram.block(), K, atol=1e-11)


@pytest.mark.filterwarnings("error")
def test_the_one_call_solver_is_right_or_warns_on_hard_problems(monkeypatch):
    usual, right = svc.solver_settings, 0
    monkeypatch.setattr(svc, "solver_settings", lambda *given: usual(*given) | {"many": True})
    for task in (task for task in map(draw, range(400, 600)) if not task.is_regression):
        try:
            model = SVC(**task.parameters).fit(task.X, task.y)
        except UserWarning:
            continue
        lower, upper = bounds(task)
        assert lower * (1 - 1e-3) <= task.objective(model) <= upper * (1 + 1e-3)
        right += 1
    assert right > 120


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(("rows", "columns"), [(90, 5), (900, 5), (900, 80), (1600, 8)])
def test_each_pair_of_classes_reaches_its_own_optimum(kernel, rows, columns):
    X, y = clusters(rows, columns, seed=3, classes=4)
    weights = np.random.default_rng(0).integers(3, size=rows)
    model = SVC(kernel=kernel, C=5).fit(X, y, weights)
    gaps = [found.relative_gap for found in certify(model, X, y, weights).values()]
    assert len(gaps) == 6 and max(np.abs(gaps)) < (
        1e-8 if weights.astype(bool).sum() <= 600 else 1e-3
    )


@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_coordinate_descent_alone_reaches_the_optimum(monkeypatch, C):
    real, outcomes = coordinate.minimise, []

    def watched(*arguments):
        outcomes.append(real(*arguments))
        return outcomes[-1]

    monkeypatch.setattr(coordinate, "minimise", watched)
    X, y = documents(700, 5000, seed=1)
    y = np.where(y & (np.arange(700) % 3 > 0), 1.0, -1.0)
    model = LinearSVC(C=C).fit(X, y)
    assert [reached for _, _, reached in outcomes] == [True]
    w = model.coef_[0]
    objective = w @ w / 2 + C * np.maximum(1 - y * model.decision_function(X), 0).sum()
    K = (X @ X.T).toarray()
    peer = svm.SVC(kernel="precomputed", C=C, tol=1e-7).fit(K, y)
    c, support = peer.dual_coef_[0], peer.support_
    assert objective == pytest.approx(
        np.abs(c).sum() - c @ K[support][:, support] @ c / 2, rel=1e-4
    )


@pytest.mark.parametrize("n", [900, 3000])
def test_sparse_rows_that_do_not_suit_coordinate_descent(n):
    X, y = documents(n, 5000, seed=2)
    rng = np.random.default_rng(0)
    lopsided = sparse.hstack([X, 300 * rng.normal(size=(n, 2))], format="csr")
    for model, target in (
        (LinearSVC(), y),
        (SVR(kernel="linear"), y + rng.normal(size=n)),
        (OneClassSVM(kernel="linear"), None),
    ):
        for rows in (X, lopsided):
            assert certify(model.fit(rows, target), rows, target).relative_gap < 1e-3
    with pytest.raises(NotSeparableError):
        LinearSVC(C=np.inf).fit(sparse.vstack([X, X[:1]]), np.append(y, ~y[0]))


@pytest.mark.parametrize("switch", [{"SVMLIB_COMPILE": "0"}, {"NUMBA_DISABLE_JIT": "1"}])
def test_fits_are_the_same_without_the_compiler(switch):
    script = """
from benchmarks.cases import clusters
from svmlib import SVC, compiler
X, y = clusters(500, 6, seed=0, classes=3)
SVC().fit(X, y)
print(*SVC().fit(X, y).decision_function(X).ravel())
assert not compiler.is_loaded()
"""
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | switch)
    X, y = clusters(500, 6, seed=0, classes=3)
    scores = SVC().fit(X, y).decision_function(X)
    assert_allclose(np.array(printed.split(), dtype=float), scores.ravel(), atol=1e-8)


def test_read_only_and_column_major_input_gives_the_same_fit():
    X, y = clusters(400, 6, seed=0, classes=3)
    for kernel, rows in (("linear", X), ("rbf", X), ("precomputed", X @ X.T)):
        expected = SVC(kernel=kernel).fit(rows, y).predict(rows)
        for other in (rows.copy(), np.asfortranarray(rows)):
            other.flags.writeable = False
            assert_array_equal(SVC(kernel=kernel).fit(other, y).predict(other), expected)
