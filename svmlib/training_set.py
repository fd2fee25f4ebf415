"""Training rows made ready for the solvers, and the way back from a solution to a model."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmlib.arrays import Array, Indices, Rows, centred, dense, largest, squared_norms
from svmlib.certificate import Certificate
from svmlib.errors import IndefiniteKernelWarning
from svmlib.gram import ComputedGram, Gram, centre_of, is_indefinite, lazy, stored
from svmlib.kernels import RBF, InnerProductKernel, Kernel, Linear, is_known_valid
from svmlib.lazy_gram import MOST_WHOLE
from svmlib.models import KernelModel, LinearModel, Model, Precomputed
from svmlib.problems import DualProblem
from svmlib.rough import is_accurate_enough, rough_gram
from svmlib.solvers.budget import EXACT_ROWS, Settings
from svmlib.solvers.driver import solve
from svmlib.solvers.spaces import suits_coordinates, suits_primal
from svmlib.solvers.state import Solution


@dataclass(frozen=True)
class Fit:
    """A model, with its coefficients and the evidence that it is the optimum."""

    model: Any
    """A `LinearModel` for the linear kernel, and otherwise a `KernelModel`."""
    c: Array
    """The coefficient of each training row: yα in classification."""
    certificate: Certificate
    steps: int
    warning: Warning | None
    """Why the model may not be the optimum. The caller shows it."""

    @property
    def alpha(self) -> Array:
        """The multipliers α: the sizes of the coefficients."""
        return np.abs(self.c)

    @property
    def support(self) -> Indices:
        """The row numbers of the support vectors."""
        return self.c.nonzero()[0]


def _surrounds_origin(X: Rows, centre: Array) -> bool:
    """Return whether no column's mean is large beside its spread, judging by a sample of rows."""
    moved = centre.nonzero()[0]
    sample = dense(X[:: max(X.shape[0] // 100, 1)][:, moved])
    return bool(np.all(np.abs(centre[moved]) <= 3 * np.ptp(sample, axis=0)))


class TrainingSet:
    """The rows that carry weight, centred if the kernel allows, with their kernel matrix."""

    def __init__(
        self,
        X: Rows,
        kernel: Kernel,
        weights: Array | None,
        settings: Settings,
        centre: bool = True,
        K: Array | None = None,
    ) -> None:
        """Pass K if the kernel matrix of the rows that carry weight is at hand."""
        self.X, self.kernel, self.settings = X, kernel, settings
        n = X.shape[0]
        if X.ndim != 2 or n == 0:
            raise ValueError(f"X must be a table with at least one row, not of shape {X.shape}.")
        self.kept = np.arange(n)
        self.weights = np.ones(n) if weights is None else self.column(weights, "weights")
        if weights is not None:
            if self.weights.min() < 0 or self.weights.max() == 0:
                raise ValueError("The weights must not be negative, nor all zero.")
            self.kept = self.weights.nonzero()[0]
            self.weights = self.weights[self.kept]
        if settings.exact is None:
            self.settings = replace(settings, exact=len(self.kept) <= EXACT_ROWS)
        self.centre: Array | None = None
        self.linear: Rows | None = None
        self.rough: Gram | None = None
        self.gram: Gram
        if isinstance(kernel, Precomputed):
            whole = stored(np.ascontiguousarray(X, dtype=float))
            self.gram = whole.subset(self.kept) if len(self.kept) < n else whole
        else:
            self.gram = self._compute(X if len(self.kept) == n else X[self.kept], centre, K)
        self.convex = is_known_valid(kernel) or not is_indefinite(
            self.gram, 256 if isinstance(kernel, InnerProductKernel) else 1000
        )

    def _compute(self, X: Rows, centre: bool, K: Array | None) -> Gram:
        if isinstance(self.kernel, InnerProductKernel | RBF):
            X = X.astype(float, copy=False)
        with np.errstate(over="ignore", invalid="ignore"):
            self.centre = centre_of(self.kernel, X) if centre else None
            # Large data that already surrounds the origin is spared the copy.
            if self.centre is not None and X.size > 10**5 and _surrounds_origin(X, self.centre):
                self.centre = None
            X = centred(X, self.centre)
            gram = self.computed = ComputedGram(self.kernel, X)
            sizes = squared_norms(X) if isinstance(self.kernel, RBF) else gram.diagonal
            if not np.abs(sizes).max() < 1e150:
                raise ValueError(
                    "The kernel overflows on this data, or the data holds NaN or infinity. "
                    "Standardise the features, or lower gamma or the degree."
                )
        if K is not None:
            return stored(K)
        if isinstance(self.kernel, Linear):
            self.linear = X
        if self.linear is not None and (suits_primal(X) or suits_coordinates(X)):
            return gram
        # For wide rows, one symmetric product costs less than the many blocks that SMO would ask.
        n, d = X.shape
        if self.linear is not None and d >= n and 8 * n * n <= self.settings.cache_bytes:
            return stored(gram.block())
        room = max(min(MOST_WHOLE, (self.settings.cache_bytes / 8) ** 0.5), EXACT_ROWS)
        if n <= room and (on_demand := lazy(gram)):
            return on_demand
        if n <= EXACT_ROWS:
            return stored(gram.block())
        if self.linear is None and not self.settings.exact:
            self.rough = rough_gram(gram, sizes)
        return gram

    def subset(self, positions: Indices, gram: Gram | None = None) -> "TrainingSet":
        """Return some of the kept rows, by position. Pass their kernel matrix if it is at hand."""
        part = copy(self)
        part.kept, part.weights = self.kept[positions], self.weights[positions]
        part.linear = None if self.linear is None else self.linear[positions]
        part.gram, part.rough = gram or self.gram.subset(positions), None
        return part

    def rough_for(self, cost: float, scale: float) -> Gram | None:
        """Return K in float32, if that is likely to do for coefficients up to `cost`."""
        tol = self.settings.tol * scale
        return self.rough if self.rough and is_accurate_enough(self.rough, cost, tol) else None

    def column(self, values: Array | Indices, name: str) -> Array:
        """Return one finite number for each row that is kept."""
        column = np.asarray(values, dtype=float)
        if column.shape != self.X.shape[:1]:
            raise ValueError(f"X has {self.X.shape[0]} rows, but {name} has shape {column.shape}.")
        if not np.isfinite(column).all():
            raise ValueError(f"{name} holds NaN or infinity.")
        return column[self.kept]

    def warm(self, start: Array | None) -> Array | None:
        """Return the start's coefficients for the kept rows, if it has one for each row."""
        return None if start is None or len(start) != self.X.shape[0] else start[self.kept]

    def solve(self, problem: DualProblem, start: Array | None) -> Solution:
        """Solve a problem on the kept rows."""
        rough = self.rough and self.rough_for(largest(problem.upper - problem.lower), problem.scale)
        solution = solve(problem, self.gram, self.settings, start, self.linear, self.convex, rough)
        if self.convex:
            return solution
        warning = IndefiniteKernelWarning(
            "The kernel matrix is not positive semi-definite on this data, so the problem is "
            "not convex and the fit may not be the best one. Prefer a valid kernel, such as "
            "RBF." + ("" if solution.warning is None else " SMO also stopped before reaching tol.")
        )
        return solution._replace(warning=warning)

    def to_fit(self, solution: Solution, level: float = 0.0) -> Fit:
        """Build the solution's model, whose scores are raised by `level`."""
        c = np.zeros(self.X.shape[0])
        # Regression has two variables for each row.
        c[self.kept] = solution.c.reshape(-1, len(self.kept)).sum(axis=0)
        support, b = (c != 0).nonzero()[0], solution.b + level
        model: Model
        if solution.w is not None:
            model = LinearModel(solution.w, b, self.centre)
        else:
            vectors = support if isinstance(self.kernel, Precomputed) else self.X[support]
            model = KernelModel(self.kernel, vectors, c[support], b, solution.w_squared)
        return Fit(model, c, solution.certificate, solution.steps, solution.warning)
