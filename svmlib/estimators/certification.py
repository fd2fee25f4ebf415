"""Certify a fitted estimator, ours or scikit-learn's, from its public attributes."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from svmlib import problems
from svmlib.arrays import Array, Rows, centred, dense
from svmlib.certificate import Certificate, certify_dual, certify_joint, certify_primal
from svmlib.estimators.base import make_kernel
from svmlib.estimators.inputs import Classes, read_classes, read_rows, read_targets, read_weights
from svmlib.estimators.linear import LinearSVC, signs_against_rest
from svmlib.gram import centre_of
from svmlib.kernels import Linear
from svmlib.models import Precomputed, kernel_scores
from svmlib.multiclass import pairs
from svmlib.problems import DualProblem, make_feasible

_OTHER_DATA = "certify needs the very X, y and sample_weight that the model was fitted on"


def certify(model: Any, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
    """Return a ``Certificate``: the primal, the dual, their gap and the worst KKT violation.

    Everything is recomputed from the model and the data, so a small gap proves that the model
    is near the optimum, whoever fitted it. The proof needs a positive semi-definite kernel.

    Parameters
    ----------
    model
        A fitted ``SVC``, ``SVR`` or ``OneClassSVM``, svmlib's or scikit-learn's, or svmlib's
        ``LinearSVC``. It may be the last step of a pipeline.
    X, y, sample_weight
        What the model was fitted on.

    Returns
    -------
    certificate
        With more than two classes, a dict of certificates: by pair of classes for ``SVC``, and
        by class for one-vs-rest.

    Examples
    --------
    >>> from svmlib import SVC, certify, datasets
    >>> X, y = datasets.iris()
    >>> certificate = certify(SVC(kernel="linear", C=10).fit(X, y), X, y)
    >>> round(certificate.primal, 6), round(certificate.dual, 6)
    (28.0, 28.0)
    """
    if isinstance(model, Pipeline):
        return certify(
            model[-1], model[:-1].transform(X) if len(model) > 1 else X, y, sample_weight
        )
    check_is_fitted(model)
    has_dual = hasattr(model, "dual_coef_") and hasattr(model, "support_")
    if not (isinstance(model, LinearSVC) or has_dual) or type(model).__name__.startswith("Nu"):
        raise TypeError(
            f"certify takes an SVC, SVR or OneClassSVM, or svmlib's LinearSVC, but not a "
            f"{type(model).__module__}.{type(model).__name__}, which solves another problem."
        )
    rows = read_rows(model, X)
    n = rows.shape[0]
    weights = read_weights(sample_weight, n)
    if not is_classifier(model):
        weights = np.ones(n) if weights is None else weights
        c = _coefficients(model, rows, weights)[0]
        w = dense(model.coef_)[0] if model.kernel == "linear" else None
        if is_regressor(model):
            y = read_targets(model, rows, y, np.float64)
            problem = problems.regression(y - y.mean(), model.C * weights, model.epsilon)
            c = problems.regression_variables(c)
            return _certify(model, problem, rows, c, model.predict(X) - y.mean(), w)
        return _certify(
            model, problems.one_class(weights, model.nu), rows, c, model.decision_function(X), w
        )
    classes = read_classes(read_targets(model, rows, y), weights, model.class_weight)
    if not np.array_equal(classes.names, model.classes_):
        raise ValueError(f"{_OTHER_DATA}: its classes are {model.classes_}, not {classes.names}.")
    if isinstance(model, LinearSVC):
        found = _certify_linear(model, rows, classes)
    else:
        by_pair = copy(model)
        by_pair.decision_function_shape = "ovo"
        scores = by_pair.decision_function(X).reshape(n, -1)
        found = _certify_pairs(model, rows, classes, _coefficients(model, rows, weights), scores)
    return found if len(found) > 1 else found.popitem()[1]


def _coefficients(model: Any, X: Rows, weights: Array | None) -> Array:
    """Return dual_coef_ with a column for every training row."""
    if model.shape_fit_[0] != X.shape[0]:
        raise ValueError(f"{_OTHER_DATA}: it saw {model.shape_fit_[0]} rows, not {X.shape[0]}.")
    support = model.support_
    if weights is not None and not hasattr(model, "gamma_"):
        # scikit-learn numbers its support vectors after dropping the rows of no weight.
        support = weights.nonzero()[0][support]
    vectors = model.support_vectors_
    if vectors.size and (vectors != X[support]).sum():
        raise ValueError(f"{_OTHER_DATA}: its support vectors are not those rows of X.")
    c = np.zeros((model.dual_coef_.shape[0], X.shape[0]))
    c[:, support] = dense(model.dual_coef_)
    return c


def _costs(model: Any, classes: Classes, member: Any = True) -> Array:
    """Return each row's C, which is zero for rows that take no part."""
    weights = (
        np.ones(len(classes.labels)) if classes.weights is None else classes.weights
    ) * member
    return np.multiply(model.C, weights, out=np.zeros(len(weights)), where=weights > 0)


def _certify_pairs(
    model: Any, X: Rows, classes: Classes, c: Array, scores: Array
) -> dict[Any, Certificate]:
    names, found = classes.names.tolist(), {}
    W = dense(model.coef_) if model.kernel == "linear" else None
    for column, (i, j) in enumerate(pairs(len(names))):
        first, second = classes.labels == i, classes.labels == j
        y = np.where(second if len(names) == 2 else first, 1.0, -1.0)
        problem = problems.classification(y, _costs(model, classes, first | second))
        w = None if W is None else W[column]
        pair_c = c[j - 1] * first + c[i] * second
        found[names[i], names[j]] = _certify(model, problem, X, pair_c, scores[:, column], w)
    return found


def _certify_linear(model: LinearSVC, X: Rows, classes: Classes) -> dict[Any, Certificate]:
    costs, centre = _costs(model, classes), centre_of(Linear(), X)
    Z = centred(X, centre)
    at = np.zeros((1, X.shape[1])) if centre is None else centre[None]
    b = np.array([part.decision_function(at)[0] for part in model._models])
    if model.multi_class == "joint":
        W = model.coef_.T
        if len(b) == 1:
            W, b = W * [-0.5, 0.5], b * [-0.5, 0.5]
        return {None: certify_joint(W, b, Z, classes.labels, costs, model._multipliers)}
    found = {}
    for i, y in enumerate(signs_against_rest(classes)):
        w, name = model.coef_[i], classes.names.tolist()[i]
        if model._multipliers is None or len(model._multipliers[i]) != len(y):
            found[name] = certify_primal(w, b[i], Z, y, costs)
        else:
            problem = problems.classification(y, costs)
            found[name] = _certify(model, problem, X, model._multipliers[i], Z @ w + b[i], w)
    return found


def _certify(
    model: Any, problem: DualProblem, X: Rows, c: Array, scores: Array, w: Array | None
) -> Certificate:
    """Bound the optimum from above by the model's scores, and from below by c made feasible."""
    kernel = Linear() if w is not None else make_kernel(model, model._gamma)
    centre = None if problem.total else centre_of(kernel, X)

    def squared_norm(coefficients: Array) -> float:
        by_row = problem.by_row(coefficients)
        rows = by_row.nonzero()[0]
        part = centred(X[rows], centre)
        if w is not None:
            return float(np.sum((by_row[rows] @ part) ** 2))
        vectors = rows if isinstance(kernel, Precomputed) else part
        return float(by_row[rows] @ kernel_scores(kernel, vectors, by_row[rows], part))

    feasible = make_feasible(problem, c)
    norms = squared_norm(c) if w is None else float(w @ w), squared_norm(feasible)
    # Only the one-class objective holds b apart from the scores.
    b = float(model.intercept_[0]) if problem.total else 0.0
    return certify_dual(problem, feasible, problem.p - scores[problem.rows] + b, b, norms)
