"""Data in, model out: check the input, centre it, state the dual problem and solve it.

>>> from svmlib import datasets
>>> fit = train_classifier(*datasets.iris(), C=10)
>>> fit.model.w.round(6), round(fit.model.b, 6), round(fit.certificate.primal, 6)
(array([ 4., -4.]), -9.0, 28.0)
"""

from typing import Any

import numpy as np

from svmlib import problems
from svmlib.arrays import Array, Rows, column_variances, is_sparse
from svmlib.errors import NotSeparableError
from svmlib.gram import stored
from svmlib.kernels import Kernel, Linear
from svmlib.solvers.budget import EXACT_ROWS, Settings
from svmlib.solvers.state import Solution
from svmlib.training_set import Fit, TrainingSet

LINEAR = Linear()


def train_classifier(
    X: Rows,
    y: Array,
    C: float = 1.0,
    kernel: Kernel = LINEAR,
    weights: Array | None = None,
    start: Array | None = None,
    **settings: Any,
) -> Fit:
    """Fit a classifier to labels y in {−1, +1}. ``C=np.inf`` asks for the hard margin.

    `start` is the ``c`` of an earlier fit; a stale one costs only time. `settings` are the
    fields of `svmlib.solvers.budget.Settings`, such as ``tol`` and ``progress``.
    """
    data = TrainingSet(X, kernel, weights, Settings(**settings))
    y = data.column(y, "y")
    if np.any(np.abs(y) != 1):
        raise ValueError("The labels y must be -1 and +1.")
    return data.to_fit(classify(data, y, C, data.warm(start)))


def classify(data: TrainingSet, y: Array, C: float, start: Array | None = None) -> Solution:
    """Solve for a classifier on prepared rows. y and `start` have an entry for each kept row."""
    require_positive("C", C)
    if abs(y.sum()) == len(y):
        raise ValueError("A classifier needs two classes, but the data has only one class.")
    if np.isinf(C):
        return _train_hard_margin(data, y, start)
    return data.solve(problems.classification(y, C * data.weights), start)


def train_regressor(
    X: Rows,
    y: Array,
    C: float = 1.0,
    epsilon: float = 0.1,
    kernel: Kernel = LINEAR,
    weights: Array | None = None,
    start: Array | None = None,
    **settings: Any,
) -> Fit:
    """Fit a function that pays C for each unit by which it misses y by more than ε."""
    require_positive("C", C)
    if np.isinf(C) or not 0 <= epsilon < np.inf:
        raise ValueError(f"Regression needs a finite C and epsilon >= 0, not {C} and {epsilon}.")
    data = TrainingSet(X, kernel, weights, Settings(**settings))
    y = data.column(y, "y")
    level = float(y.mean())
    start = data.warm(start)
    if start is not None:
        start = problems.regression_variables(start)
    problem = problems.regression(y - level, C * data.weights, epsilon)
    return data.to_fit(data.solve(problem, start), level)


def train_one_class(
    X: Rows,
    nu: float = 0.5,
    kernel: Kernel = LINEAR,
    weights: Array | None = None,
    start: Array | None = None,
    **settings: Any,
) -> Fit:
    """Fit a region, f(x) ≥ 0, that leaves out at most the share ν of the rows."""
    if not 0 < nu <= 1:
        raise ValueError(f"nu must lie in (0, 1], not {nu}.")
    # This model separates the rows from the origin, so a linear kernel may not move it.
    data = TrainingSet(
        X, kernel, weights, Settings(**settings), centre=not isinstance(kernel, Linear)
    )
    return data.to_fit(data.solve(problems.one_class(data.weights, nu), data.warm(start)))


def require_positive(name: str, value: float) -> None:
    """Raise a ValueError unless the value is positive."""
    if not value > 0:
        raise ValueError(f"{name} must be positive, not {value}.")


def _train_hard_margin(data: TrainingSet, y: Array, start: Array | None) -> Solution:
    """Solve with a C so large that only a margin too thin for float64 would reach it."""
    if not data.convex:
        raise ValueError("A hard margin needs a valid kernel; this is not positive semi-definite.")
    if data.linear is None:
        unit = 1 / (data.gram.diagonal.max() or 1.0)
        if len(y) > EXACT_ROWS:
            # If any rows are inseparable, all are. A soft fit points to the likeliest few.
            crowded = data.solve(problems.classification(y, 10 * unit), None).c.nonzero()[0]
            few = crowded[:: 1 + len(crowded) // EXACT_ROWS]
            if abs(y[few].sum()) < len(few):
                gram = stored(data.gram.block(few))
                _train_capped(data.subset(few, gram), y[few], None, 1e11 * unit)
        return _train_capped(data, y, start, 1e11 * unit)
    variances = column_variances(data.linear)
    fit = _train_capped(data, y, start, 1e16 / variances[variances > 0].min(initial=np.inf) or 1.0)
    if fit.warning is not None:
        # Rounding may have hidden the proof, so look for it among the rows that pushed hardest.
        hardest = np.argsort(-np.abs(fit.c))
        for few in (hardest[:size] for size in (2, 32, EXACT_ROWS) if size < len(y)):
            if abs(y[few].sum()) < len(few):
                train_classifier(data.linear[few], y[few], np.inf)
        # Whether a plane separates does not depend on the units, so ask again in kinder ones.
        unit_free = data.linear * np.where(variances > 0, variances, 1.0) ** -0.5
        rows = unit_free.tocsr() if is_sparse(unit_free) else unit_free
        _train_capped(TrainingSet(rows, LINEAR, None, data.settings), y, None, 1e16)
    return fit


def _train_capped(data: TrainingSet, y: Array, start: Array | None, cap: float) -> Solution:
    problem = problems.classification(y, cap)._replace(ceiling=cap / 4)
    fit = data.solve(problem, start)
    # Weak duality: ½‖w‖² of any separating w is at least this dual value.
    if fit.certificate.dual > problem.ceiling:
        raise NotSeparableError(
            "The classes are not separable with this kernel (or only by a margin too thin to "
            "compute), so there is no hard margin. Use a finite C."
        )
    return fit
