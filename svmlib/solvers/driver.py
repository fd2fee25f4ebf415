"""The one loop that owns tolerance and budget: solve, certify, and go on if short."""

import numpy as np

from svmlib.arrays import Array, Rows
from svmlib.certificate import intercept_range
from svmlib.gram import Gram
from svmlib.lazy_gram import LazyGram
from svmlib.problems import DualProblem
from svmlib.solvers.budget import EXACT_ROWS, Settings, smo_budget
from svmlib.solvers.spaces import MOST_COLUMNS, suits_coordinates, suits_primal
from svmlib.solvers.state import FitState, Solution

_ATTEMPTS = 7


def solve(
    problem: DualProblem,
    gram: Gram,
    settings: Settings,
    start: Array | None = None,
    X: Rows | None = None,
    convex: bool = True,
    rough: Gram | None = None,
) -> Solution:
    """Solve the problem, or come back with a warning.

    Pass X if the kernel is linear. `rough` is K in float32, for SMO to use while it is accurate.
    """
    fit = FitState(problem, gram, settings, start, X, rough)
    tolerance = fit.tol * fit.problem.scale
    if not convex:
        return _solve_locally(fit, tolerance)
    primal = X is not None and suits_primal(X)
    if primal:
        # Among very many rows, w is accurate long before those beside the margin are sorted.
        tolerance *= min(max(len(problem.p) / 5000, 1), 10)
    if suits_coordinates(X) and not settings.exact and (found := fit.try_coordinates(tolerance)):
        return found
    target, best = tolerance, None
    for attempt in range(_ATTEMPTS):
        _improve(fit, primal, target, attempt)
        solution = fit.certify()
        within_tol = solution.error <= fit.tol
        stalled = best is not None and solution.error > 0.8 * best.error and not settings.exact
        if solution.certificate.dual > problem.ceiling:
            return fit.conclude(solution, False)
        if best is None or within_tol or solution.error < best.error:
            best = solution
        allowed = 3 * fit.allowance + (0.0 if settings.exact and attempt < 2 else tolerance)
        if within_tol and solution.certificate.kkt_violation <= allowed:
            break
        if not fit.meter.left or (attempt >= 2 and (stalled or fit.noise() > tolerance)):
            break
        target *= 0.5 if within_tol else max(0.5 * fit.tol / solution.error, 0.01)
        if fit.rough is not None:
            fit.adopt(fit.c)
    assert best is not None
    return fit.conclude(best, best.error <= fit.tol)


def _improve(fit: FitState, primal: bool, target: float, attempt: int) -> None:
    """Aim for a KKT violation by Newton's method on w, or else by SMO and perhaps the finish."""
    exact = fit.settings.exact
    if primal:
        # An early stop can leave c too rough to prove anything, so a retry goes all the way.
        retry = attempt > 0 and fit.X.shape[1] <= MOST_COLUMNS
        return fit.run_newton(0.0 if exact or retry else target)
    reached = _run_smo_while_cheaper(fit, target, attempt)
    if exact or not reached or attempt >= 2:
        fit.run_finish(reached, weights_first=attempt > 0)


def _run_smo_while_cheaper(fit: FitState, target: float, attempt: int) -> bool:
    """Run SMO until it reaches the target, or has taken as long as Newton's method would."""
    problem, meter, n = fit.problem, fit.meter, len(fit.c)
    first, gap = meter.steps if attempt else 0, float("inf") if fit.settings.exact else fit.tol
    began, rows, least = meter.steps, len(fit.gram.diagonal), 0
    if rows > EXACT_ROWS and not isinstance(fit.gram, LazyGram):
        # Stopping to look would cost the rows of K that are cached, so SMO gets a long first run.
        least = int(5 * fit.settings.patience * min(rows / 400, 12) * n)
    while True:
        # Newton's method has an equation for each free variable, or for each feature.
        free = int(np.count_nonzero((problem.lower < fit.c) & (fit.c < problem.upper)))
        equations = free if fit.X is None else min(free, fit.X.shape[1])
        budget = smo_budget(fit.settings, n, equations)
        low, high = intercept_range(problem, fit.c, fit.g)
        if low - high < 0.03 * problem.scale and (fit.X is None or equations > 60):
            # This far along SMO is unlikely to crawl, unless K has the low rank of a few columns.
            budget *= 3
        left = 2**attempt * max(budget, least) - (meter.steps - first)
        if left < n / 4 or not meter.left:
            # The start may be there already.
            return meter.steps == began and fit.run_smo(target, 1, gap)
        if fit.run_smo(target, left, gap):
            return True


def _solve_locally(fit: FitState, tolerance: float) -> Solution:
    """Find a point where no pair helps. With an invalid kernel, nothing more can be certified."""
    was_rough, budget = fit.rough is not None, max(100 * len(fit.c), 10_000)
    reached = fit.run_smo(tolerance, budget, float("inf"))
    if was_rough and fit.rough is None:
        reached = fit.run_smo(tolerance, budget, float("inf"))
    return fit.conclude(fit.certify(), reached)
