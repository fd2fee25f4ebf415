"""On well-scaled data LIBSVM is right, so svmlib must agree with it, attribute by attribute."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import svm
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

import svmlib
from benchmarks.cases import clusters, friedman
from svmlib import certify, datasets

KERNELS = [{"kernel": "linear"}, {"kernel": "rbf"}, {"kernel": "poly", "coef0": 1}]


def both(name, **parameters):
    return getattr(svmlib, name)(**parameters), getattr(svm, name)(**parameters, tol=1e-8)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("load", [datasets.breast_cancer, datasets.wine, datasets.penguins])
def test_classifier(load, kernel):
    X, y = load()
    X = scale(X)
    ours, theirs = (model.fit(X, y) for model in both("SVC", **kernel, class_weight="balanced"))
    for name in ("classes_", "class_weight_", "support_", "n_support_", "support_vectors_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), err_msg=name)
    for name in ("dual_coef_", "intercept_", "coef_")[: 2 + (kernel["kernel"] == "linear")]:
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-3, err_msg=name)
    for shape in ("ovr", "ovo"):
        ours.decision_function_shape = theirs.decision_function_shape = shape
        assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-3)
    assert np.array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("rows", [200, 900])
def test_regression_and_one_class(kernel, rows):
    X, y = friedman(rows, 5, seed=1)
    ours, theirs = (model.fit(X, y) for model in both("SVR", **kernel, gamma=0.1))
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-2)
    X = X + 1
    ours, theirs = (model.fit(X) for model in both("OneClassSVM", **kernel, gamma=0.1, nu=0.2))
    assert_allclose(ours.score_samples(X), theirs.score_samples(X), rtol=1e-3, atol=2e-2)
    assert certify(ours, X).relative_gap < 1e-3
    assert np.mean(ours.predict(X) < 0) <= 0.2


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("classes", "C"), [(2, 1), (2, 30), (4, 1)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_large_fits(kernel, classes, C, form):
    X, y = clusters(2400, 12, seed=3, classes=classes)
    ours = svmlib.SVC(**kernel, C=C, decision_function_shape="ovo").fit(form(X), y)
    found = certify(ours, form(X), y)
    assert all(c.relative_gap < 1e-3 for c in (found.values() if classes > 2 else [found]))
    if C == 1:
        theirs = svm.SVC(**kernel, tol=1e-5, decision_function_shape="ovo").fit(X, y)
        assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=3e-2)


def test_one_vs_rest():
    X, y = datasets.wine()
    X = scale(X)
    theirs = OneVsRestClassifier(svm.SVC(kernel="linear", tol=1e-8)).fit(X, y)
    ours = svmlib.LinearSVC().fit(X, y)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("load", [datasets.moons, datasets.iris_full])
def test_search(load, standardise):
    X, y = load()
    Cs, gammas = [100, 0.1, 1], [0.03, 0.3, 3]
    ours = svmlib.SVCSearch(Cs, gammas, standardise=standardise).fit(X, y)
    pipeline = make_pipeline(StandardScaler() if standardise else None, svm.SVC(break_ties=True))
    theirs = GridSearchCV(pipeline, {"svc__C": Cs, "svc__gamma": gammas}).fit(X, y)
    expected = theirs.cv_results_["mean_test_score"].reshape(3, 3)
    assert_allclose(ours.scores_.mean(axis=2), expected, atol=0.007)
    assert list(ours.best_params_.values()) == list(theirs.best_params_.values())
    assert np.array_equal(ours.predict(X), theirs.predict(X))


def test_the_search_scores_many_classes_as_separate_fits_do():
    X, y = datasets.wine()
    X, Cs, gammas = StandardScaler().fit_transform(X), [1e4, 0.3, 30, np.inf], [0.003, 0.3]
    ours = svmlib.SVCSearch(Cs, gammas).fit(X, y)
    finite = {"C": np.minimum(Cs, 1e9), "gamma": gammas}
    theirs = GridSearchCV(svm.SVC(tol=1e-7, break_ties=True), finite).fit(X, y)
    assert_allclose(ours.scores_.mean(axis=2).ravel(), theirs.cv_results_["mean_test_score"])


def test_certify_exposes_a_poor_fit_and_passes_a_good_one():
    X, y = datasets.breast_cancer()
    poor = certify(svm.SVC(kernel="linear").fit(X, y), X, y)
    assert poor.dual <= 48.87573 < 49 < poor.primal
    weights = np.arange(len(y)) % 3.0
    good = make_pipeline(StandardScaler(), svm.SVC(tol=1e-8)).fit(X, y, svc__sample_weight=weights)
    assert abs(certify(good, X, y, weights).relative_gap) < 1e-6


def test_certify_refuses_other_data_and_other_problems():
    X, y = datasets.iris()
    model = svmlib.SVC().fit(X, y)
    for other in [(X[1:], y[1:]), (X + 1, y), (X, y + 1)]:
        with pytest.raises(ValueError, match="fitted on"):
            certify(model, *other)
    for model in (svm.LinearSVC(), svm.NuSVC()):
        with pytest.raises(TypeError, match="another problem"):
            certify(model.fit(X, y), X, y)
