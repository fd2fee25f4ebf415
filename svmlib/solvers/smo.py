"""Sequential minimal optimisation: improve two coefficients at a time.

    minimise ½ cᵀKc − pᵀc   subject to   lower ≤ c ≤ upper  and  Σc fixed.

The vector g = p − Kc points downhill. Raising cᵢ and lowering cⱼ by the same t keeps Σc, and
improves the objective by t (gᵢ − gⱼ) − ½ t² η, where η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ.

These very functions run in the browser as they stand, and on the desktop compiled by numba.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmlib.arrays import Array, argmax, largest, where
from svmlib.problems import DualProblem


def choose_pair(
    K: Array, diagonal: Array, g: Array, c: Array, lower: Array, upper: Array
) -> tuple[int, int, float, float]:
    """Return i to raise, j to lower, their curvature η, and the steepest slope."""
    # Knowing that nothing is broadcast lets the compiler use vector instructions.
    assert len(g) == len(c) == len(lower) == len(upper) == len(diagonal) == K.shape[1] > 1
    can_rise = where(c < upper, g, -np.inf)
    i = argmax(can_rise)
    slope = np.maximum(can_rise[i] - g, 0.0) * (c > lower)
    # Coincident points have η = 0. A tiny floor sends their step to a bound.
    floor = 1e-15 * abs(diagonal[i]) + 1e-100
    eta = np.maximum(diagonal[i] + diagonal - 2 * K[i], floor)
    # An unclipped step gains slope² / 2η, so take the partner that promises most.
    j = argmax(slope * slope / eta)
    return i, j, eta[j], largest(slope)


def take_step(
    K: Array, g: Array, c: Array, lower: Array, upper: Array, i: int, j: int, eta: float
) -> None:
    """Raise cᵢ and lower cⱼ by the best t that their bounds allow, and update g."""
    assert len(g) == K.shape[1] > 1
    room_i, room_j = upper[i] - c[i], c[j] - lower[j]
    t = min((g[i] - g[j]) / eta, room_i, room_j)
    # Land on a bound exactly, or rounding would leave the variable looking free.
    c[i] = upper[i] if t == room_i else c[i] + t
    c[j] = lower[j] if t == room_j else c[j] - t
    g -= t * (K[i] - K[j])


def run(
    K: Array,
    g: Array,
    c: Array,
    lower: Array,
    upper: Array,
    tol: float,
    budget: int,
) -> int:
    """Step c and g in place until no slope exceeds tol. Return the number of steps."""
    diagonal = np.diag(K).astype(np.float64)
    for steps in range(budget):
        i, j, eta, worst_slope = choose_pair(K, diagonal, g, c, lower, upper)
        if worst_slope <= tol:
            return steps
        take_step(K, g, c, lower, upper, i, j, eta)
    return budget


class Step(NamedTuple):
    """One step of SMO: the pair, the worst slope before it, and c and g after it."""

    i: int
    j: int
    eta: float
    worst_slope: float
    c: Array
    g: Array


def steps(problem: DualProblem, K: Array, tol: float = 1e-3) -> Iterator[Step]:
    """Yield the steps that `run` takes, one by one. K has a row for each variable."""
    c, diagonal = problem.start.copy(), np.diag(K)
    g = problem.p - K @ c
    while True:
        i, j, eta, worst_slope = choose_pair(K, diagonal, g, c, problem.lower, problem.upper)
        if worst_slope <= tol:
            return
        take_step(K, g, c, problem.lower, problem.upper, i, j, eta)
        yield Step(i, j, float(eta), float(worst_slope), c.copy(), g.copy())
