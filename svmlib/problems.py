"""Classification, regression and one-class learning, each as data for one dual problem:

    minimise ½ cᵀKc − pᵀc   subject to   lower ≤ c ≤ upper  and  Σc = total.

The fitted score is f(x) = Σ cᵢ k(xᵢ, x) + b. In classification cᵢ = yᵢαᵢ.
"""

from typing import NamedTuple

import numpy as np

from svmlib.arrays import Array, Indices, clip, sum_by, where


class DualProblem(NamedTuple):
    """The data of the dual problem, with one entry for each variable."""

    p: Array
    lower: Array
    upper: Array
    start: Array
    """A feasible c."""
    rows: Indices
    """The row of the data that each variable belongs to."""
    total: float = 0.0
    scale: float = 1.0
    """The natural size of a score. Tolerances are relative to it."""
    room: float = np.inf
    """How far the margin's constraints can be tightened before they cross."""
    ceiling: float = np.inf
    """A dual value above this settles the caller's question, and the solver may stop."""

    def by_row(self, c: Array) -> Array:
        """Add up the variables of each row."""
        return sum_by(self.rows, c)


def make_feasible(problem: DualProblem, c: Array) -> Array:
    """Return a feasible point near c, leaving variables on their bounds if possible."""
    c = clip(c, problem.lower, problem.upper)
    for movable in ((problem.lower < c) & (c < problem.upper), c != 0, problem.lower <= c):
        excess = c.sum() - problem.total
        if abs(excess) <= 1e-15 * np.abs(c).sum():
            break
        limit = problem.lower if excess > 0 else problem.upper
        room = np.minimum(np.abs(limit - c), abs(excess)) * movable
        if room.sum() > abs(excess):
            return c - excess * room / room.sum()
        c = where(room == np.abs(limit - c), limit, c - np.sign(excess) * room)
    return c


def classification(y: Array, C: float | Array) -> DualProblem:
    """Return the soft-margin dual: 0 ≤ α ≤ C and Σyα = 0, for labels y in {−1, +1}."""
    zero = np.zeros(len(y))
    lower, upper = where(y < 0, zero - C, 0.0), where(y > 0, zero + C, 0.0)
    return DualProblem(y, lower, upper, zero, np.arange(len(y)), 0.0, 1.0, np.inf, np.inf)


def regression(y: Array, C: float | Array, epsilon: float) -> DualProblem:
    """Return the SVR dual. Each row has one variable that pulls f up and one that pulls it down."""
    n = len(y)
    zero, cost = np.zeros(n), np.full(n, C, dtype=float)
    return DualProblem(
        p=np.concatenate([y - epsilon, y + epsilon]),
        lower=np.concatenate([zero, -cost]),
        upper=np.concatenate([cost, zero]),
        start=np.zeros(2 * n),
        rows=np.tile(np.arange(n), 2),
        scale=float(np.abs(y - np.median(y)).mean()) or 1.0,
        room=float(epsilon),
    )


def regression_variables(c: Array) -> Array:
    """Split each row's coefficient into its two variables, in the order of `regression`."""
    return np.concatenate([np.maximum(c, 0), np.minimum(c, 0)])


def one_class(weights: Array, nu: float) -> DualProblem:
    """Return the one-class dual: 0 ≤ c ≤ 1 and Σc = νn, for n rows of weight 1."""
    n, total = len(weights), nu * weights.sum()
    return DualProblem(
        p=np.zeros(n),
        lower=np.zeros(n),
        upper=weights,
        # Fill the first rows to their bound until the total is reached.
        start=np.clip(total - (np.cumsum(weights) - weights), 0, weights),
        rows=np.arange(n),
        total=float(total),
    )
