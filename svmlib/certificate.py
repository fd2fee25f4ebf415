"""How far a solution is from the optimum, judged without trusting the solver that found it.

Throughout, g = p − Kc. Variable i lies exactly on its margin when the intercept b equals gᵢ.
"""

from dataclasses import dataclass

import numpy as np

from svmlib.arrays import Array, Indices, Rows, dense, largest, where
from svmlib.losses import multiclass_objective
from svmlib.problems import DualProblem, classification, make_feasible


@dataclass(frozen=True)
class Certificate:
    """Bounds on the optimum: ``dual <= optimum <= primal``, if the kernel is a valid one."""

    primal: float
    """The objective of the model."""
    dual: float
    """The dual objective of feasible multipliers."""
    kkt_violation: float
    """The most by which a point's score lies on the wrong side for its multiplier."""

    @property
    def gap(self) -> float:
        """The most by which the model's objective can exceed the optimum."""
        return self.primal - self.dual

    @property
    def relative_gap(self) -> float:
        """The gap as a share of the objective."""
        if self.gap == 0 or np.isinf(self.gap):
            return self.gap
        return self.gap / max(abs(self.primal), abs(self.dual))

    def __repr__(self) -> str:
        return (
            f"Certificate(primal={self.primal:.7g}, dual={self.dual:.7g}, "
            f"gap={self.gap:.2g}, kkt_violation={self.kkt_violation:.2g})"
        )


def intercept_range(problem: DualProblem, c: Array, g: Array) -> tuple[float, float]:
    """Return the least and the greatest b that the KKT conditions allow.

    c is optimal exactly when the first does not exceed the second.
    """
    least = largest(where(c < problem.upper, g, -np.inf))
    greatest = -largest(where(c > problem.lower, -g, -np.inf))
    return least, greatest


def intercept(problem: DualProblem, c: Array, g: Array) -> float:
    """Return b: what the free variables ask for, or else the middle of its range."""
    asked = g[(problem.lower < c) & (c < problem.upper)]
    if len(asked):
        return float(asked.sum()) / len(asked)
    least, greatest = intercept_range(problem, c, g)
    if least == -np.inf:
        return greatest
    return least if greatest == np.inf else (least + greatest) / 2


def kkt_violation(problem: DualProblem, c: Array, residual: Array) -> float:
    """Return the worst breach of the KKT conditions, for residual = p − f."""
    least, greatest = intercept_range(problem, c, residual)
    return max(least, -greatest, 0.0)


def duality_gap(problem: DualProblem, c: Array, residual: Array) -> float:
    """Return primal − dual as a sum over the variables, if c gives w and the bounds are finite."""
    return float((where(residual > 0, problem.upper, problem.lower) - c) @ residual)


def certify_dual(
    problem: DualProblem, c: Array, g: Array, b: float, norms: tuple[float, float] | None = None
) -> Certificate:
    """Certify feasible coefficients c with the intercept b.

    A linear model that keeps its own w passes g = p − Xw and norms = (‖w‖², ‖Xᵀc‖²).
    """
    return Certificate(*bounds(problem, c, g, b, norms or (float(c @ (problem.p - g)),) * 2))


def bounds(
    problem: DualProblem, c: Array, g: Array, b: float, norms: tuple[float, float]
) -> tuple[float, float, float]:
    """Return the primal, the dual and the KKT violation."""
    w_squared, c_squared = norms
    residual = g - b
    cost = where(residual > 0, problem.upper, problem.lower)
    if largest(problem.upper) == np.inf:
        # A hard margin has no price for slack: stretch (w, b) until every margin reaches 1.
        least_margin = 1 - largest(problem.p * residual)
        primal = 0.5 * w_squared / least_margin**2 if least_margin > 0 else np.inf
    else:
        primal = 0.5 * w_squared + float(cost @ residual) + b * problem.total
    dual = problem.p @ c - 0.5 * c_squared
    return float(primal), float(dual), kkt_violation(problem, c, residual)


def certify_linear(problem: DualProblem, X: Rows, w: Array, b: float, c: Array) -> Certificate:
    """Certify the linear model (w, b) by feasible coefficients c, which need not produce w."""
    implied = problem.by_row(c) @ X
    g = problem.p - (X @ w)[problem.rows]
    return certify_dual(problem, c, g, b, (float(w @ w), float(implied @ implied)))


def certify_primal(w: Array, b: float, X: Rows, y: Array, C: float | Array) -> Certificate:
    """Certify a linear classifier that came without multipliers, by guessing them from margins.

    Any feasible guess gives a true lower bound. A poor one only overstates the gap.
    """
    problem = classification(y, C)
    distance = y * (X @ w + b) - 1
    certificates = [
        certify_linear(problem, X, w, b, _guess(problem, X, w, distance, band))
        for band in np.geomspace(1e-8, 1, 17)
    ]
    return max(certificates, key=lambda certificate: certificate.dual)


def _guess(problem: DualProblem, X: Rows, w: Array, distance: Array, band: float) -> Array:
    """Give α = C inside the margin and 0 outside; within `band` of it, fit Σcx = w and Σc = 0."""
    cost = problem.lower + problem.upper
    c = np.where((distance < -band) & np.isfinite(cost), cost, 0.0)
    near = np.flatnonzero(np.abs(distance) <= band)
    while 0 < len(near) * len(w) <= 2**20:
        equations = np.vstack([dense(X[near]).T, np.ones(len(near))])
        c[near] = 0
        wanted = np.linalg.lstsq(equations, np.append(w - c @ X, -c.sum()))[0]
        c[near] = np.clip(wanted, problem.lower[near], problem.upper[near])
        if np.array_equal(c[near], wanted):
            break
        near = near[c[near] == wanted]
    c = make_feasible(problem, c)
    # Shrinking c keeps it feasible, and can only help the bound if the best factor is taken.
    curvature = np.sum((c @ X) ** 2)
    return c * min(1.0, problem.p @ c / curvature) if curvature > 0 else c


def certify_joint(
    W: Array, b: Array, X: Rows, labels: Indices, C: float | Array, alpha: Array
) -> Certificate:
    """Certify a multiclass-hinge model by multipliers α, one for each row and wrong class."""
    n, k = alpha.shape
    own, costs = np.eye(k)[labels], np.reshape(C, (-1, 1))
    alpha = np.clip(alpha, 0, costs) * (1 - own)
    # A free b demands that each class pushes as much as it is pushed. Scale each class's α so.
    flow = own.T @ alpha
    balance = np.abs(np.linalg.svd(flow.T - np.diag(flow.sum(axis=1)))[2][-1])
    alpha = alpha * (balance / balance.max())[labels, None]
    curvature = np.sum((X.T @ (own * alpha.sum(axis=1, keepdims=True) - alpha)) ** 2)
    factor = min(1.0, alpha.sum() / curvature) if curvature > 0 else 1.0
    dual = factor * alpha.sum() - 0.5 * factor**2 * curvature
    scores = X @ W + b
    short = (1 - scores[np.arange(n), labels][:, None] + scores) * (1 - own)
    violation = np.maximum(short * (alpha < costs), -short * (alpha > 0)).max()
    return Certificate(multiclass_objective(W, b, X, labels, C), float(dual), float(violation))
