"""What rounding does to a fit, and how the solvers allow for it."""

from typing import TypeAlias

import numpy as np

from svmlib.arrays import EPSILON, Array, largest, where
from svmlib.certificate import bounds, intercept, intercept_range
from svmlib.problems import DualProblem

# Hardly any kernel score errs by this many times the typical error, even a polynomial's.
WORST_CASE = 8.0

Assessment: TypeAlias = tuple[float, tuple[float, float, float], float]


def kernel_noise(problem: DualProblem, diagonal: Array, c: Array) -> float:
    """Return the typical rounding error of a score Σ cᵢ k(xᵢ, x)."""
    sizes = np.abs(diagonal)
    terms = float(largest(sizes) * ((c * c) @ sizes[problem.rows])) ** 0.5
    return 2 * EPSILON * (terms + problem.scale)


def widening(problem: DualProblem, worst_noise: float) -> tuple[float, Array]:
    """Return a little more than rounding, and the change of p that widens each margin by that.

    Points on the margin then stay outside it however their scores are rounded. Otherwise a
    huge C would multiply the rounding, and a one-class boundary point could be an outlier.
    """
    allowance = min(2 * worst_noise + 1e-11 * problem.scale, 3e-4 * problem.scale)
    return allowance, min(allowance, problem.room) * np.sign(problem.upper + problem.lower)


def snap(problem: DualProblem, c: Array) -> Array:
    """Put on its bound any variable that only rounding keeps off it, and that would pin b."""
    lower, upper, rounding = problem.lower, problem.upper, 1e-14 * largest(np.abs(c))
    return where(c - lower <= rounding, lower, where(upper - c <= rounding, upper, c))


def assess(
    problem: DualProblem,
    c: Array,
    g: Array,
    shift: Array,
    norms: tuple[float, float],
    noises: tuple[float, float],
    least_size: float,
) -> Assessment:
    """Return b, the certificate's fields, and the relative gap plus what rounding could hide.

    `shift` is the `widening` that c was solved with, `norms` is as for `certify_dual`, and
    `noises` holds the typical and the worst error of a score.
    """
    noise, worst_noise = noises
    b = intercept(problem, c, g + shift)
    if problem.total:
        # Only points on their bound may be outliers, or more than the share ν could be.
        b = max(b, intercept_range(problem, c, g)[0] + noise)
    primal, dual, violation = bounds(problem, c, g, b, norms)
    # Rounding blurs ‖w‖², and may push points that touch their margin across it.
    at_risk = (problem.upper + problem.lower) * np.maximum(worst_noise - np.abs(g - b), 0.0)
    doubt = noise * (c @ c) ** 0.5 + max((at_risk @ at_risk) ** 0.5, at_risk.sum() / 4)
    size = max(abs(primal), abs(dual), least_size)
    error = (abs(primal - dual) + doubt) / size if size else 0.0
    return b, (primal, dual, violation), float(error)
