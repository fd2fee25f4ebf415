"""One coefficient at a time, for the linear kernel on wide sparse rows such as documents.

Holding w = Σ cᵢxᵢ, a step costs only one row's entries, where SMO's costs a pass over all rows.
SMO moves pairs to keep Σc. Here b keeps it instead: it rises while Σc is too large, which pushes
every coefficient down. The loops need the compiler.
"""

import numpy as np

from svmlib.arrays import Array, Indices, Rows
from svmlib.certificate import duality_gap, kkt_violation
from svmlib.compiler import fast
from svmlib.problems import DualProblem
from svmlib.solvers.budget import Meter

_SWEEPS_A_ROUND = 3


def sweep(
    problem: DualProblem,
    X: tuple[Array, Indices, Indices],
    curvature: Array,
    order: Indices,
    c: Array,
    w: Array,
    b: float,
    spring: float,
) -> float:
    """Move each variable of `order` to its best value, with w. Return the new b.

    X is in CSR form. A change of Σc moves b by `spring` times as much.
    """
    values, columns, starts = X
    for i in order:
        row, score = problem.rows[i], b
        for k in range(starts[row], starts[row + 1]):
            score += values[np.uintp(k)] * w[np.uintp(columns[np.uintp(k)])]
        best = c[i] + (problem.p[i] - score) / (curvature[row] + spring)
        best = min(max(best, problem.lower[i]), problem.upper[i])
        change = best - c[i]
        if change:
            c[i], b = best, b + spring * change
            for k in range(starts[row], starts[row + 1]):
                w[np.uintp(columns[np.uintp(k)])] += change * values[np.uintp(k)]
    return b


def minimise(
    problem: DualProblem, X: Rows, diagonal: Array, c: Array, tol: float, gap: float, meter: Meter
) -> tuple[Array, Array, bool]:
    """Return c, w, and whether the violation and the relative gap fell to `tol` and `gap`.

    It gives up when progress is slow, as it is on correlated or unscaled columns.
    """
    c, w, b = c.copy(), problem.by_row(c) @ X, 0.0
    parts, spring = (X.data, X.indices, X.indptr), 0.03 * float(diagonal.mean()) or 1.0
    # A fixed order makes the steps zigzag. The seed keeps fits repeatable.
    shuffle, active, gaps = np.random.default_rng(0).permutation, np.arange(len(c)), []
    while meter.left:
        for _ in range(_SWEEPS_A_ROUND):
            b = fast(sweep)(problem, parts, diagonal, shuffle(active), c, w, b, spring)
            b += spring * (c.sum() - problem.total)
        residual = problem.p - (X @ w)[problem.rows] - b
        violation = kkt_violation(problem, c, residual)
        meter.count(1, violation)
        gaps.append(duality_gap(problem, c, residual))
        if violation <= tol and gaps[-1] <= gap * abs(problem.p @ c - w @ w / 2):
            return c, w, True
        if len(gaps) > 10 and not gaps[-1] < 0.5 * gaps[-11]:
            break
        # Variables that lean firmly on a bound sit the next round out.
        reach = 0.2 * violation
        rise, fall = (
            (c < problem.upper) & (residual > -reach),
            (c > problem.lower) & (residual < reach),
        )
        active = (rise | fall).nonzero()[0]
    return c, w, False
