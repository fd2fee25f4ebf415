"""A fit in progress, and what the driver can ask of it: run a solver, or certify."""

from copy import copy
from typing import NamedTuple

import numpy as np

from svmlib.arrays import EPSILON, Array, Rows, largest
from svmlib.certificate import Certificate
from svmlib.errors import ConvergenceWarning
from svmlib.gram import Gram, product, stored
from svmlib.problems import DualProblem, make_feasible
from svmlib.rough import measure_error
from svmlib.solvers import coordinate, decomposition, newton
from svmlib.solvers.budget import EXACT_ROWS, Meter, Settings
from svmlib.solvers.rounding import WORST_CASE, assess, kernel_noise, snap, widening
from svmlib.solvers.spaces import MOST_COLUMNS, KernelSpace, WeightSpace, kernel_space, suits_primal


class Solution(NamedTuple):
    """Coefficients for each variable, with the intercept and the evidence for them."""

    c: Array
    b: float
    w: Array | None
    """The weights, for a linear kernel."""
    w_squared: float
    certificate: Certificate
    error: float
    """The relative gap, plus what rounding could hide in it."""
    steps: int = 0
    warning: Warning | None = None


class FitState:
    """Feasible coefficients c, g = p − Kc and, if kept apart, w."""

    def __init__(
        self,
        problem: DualProblem,
        gram: Gram,
        settings: Settings,
        start: Array | None,
        X: Rows,
        rough: Gram | None,
    ) -> None:
        self.problem, self.gram, self.settings, self.X = problem, gram, settings, X
        self.meter, self.tol = Meter(settings), settings.reachable_tol
        self.largest = largest(np.abs(gram.diagonal))
        self.allowance = self.rough_error = 0.0
        self.rough = rough
        self.shift = np.zeros(len(problem.p))
        self.c = problem.start.copy() if start is None else make_feasible(problem, start)
        self.w: Array | None = None
        self.g = problem.p.copy()
        if np.count_nonzero(self.c):
            self.g -= product(rough or gram, problem.by_row(self.c))[problem.rows]
        if problem.total:
            # One-class scores have no unit of their own; take their spread at the start.
            spread = min(1.0, float(np.ptp(self.g)) or 1.0, problem.total * self.largest)
            self.problem = problem._replace(scale=spread or 1.0)

    def adopt(self, c: Array, w: Array | None = None) -> None:
        """Take c as the current point, and compute g afresh."""
        self.c, self.w = make_feasible(self.problem, c), w
        self.rough, self.rough_error = None, 0.0
        scores = self.X @ w if w is not None else product(self.gram, self.problem.by_row(self.c))
        self.g = self.problem.p - scores[self.problem.rows]

    def noise(self) -> float:
        """Return the typical rounding error of a score."""
        if self.w is None:
            return kernel_noise(self.problem, self.gram.diagonal, self.c) + self.rough_error
        sample = self.X[:: 1 + self.X.shape[0] // 1000]
        return 2 * EPSILON * (largest(abs(sample) @ np.abs(self.w)) + self.problem.scale)

    def noises(self) -> tuple[float, float]:
        """Return that, and an error that hardly any score exceeds."""
        noise = self.noise()
        return noise, noise * (1 if self.rough_error else 2 if self.w is not None else WORST_CASE)

    def run_smo(self, target: float, budget: int, gap: float) -> bool:
        """Run SMO to a KKT violation and a relative gap, and return whether it got there."""
        if self.w is not None or len(self.c) < 2:
            return True
        target, budget = max(target, self.noise()), min(budget, self.meter.left)
        first = self.meter.steps
        run = decomposition.Run(self.meter, first + budget, target, gap)
        reached = run.minimise(self.problem, self.rough or self.gram, self.c, self.g)
        if self.rough is not None:
            self.rough_error = measure_error(self.problem, self.gram, self.c, self.g)
            trusted = self.rough_error <= 0.5 * self.tol * self.problem.scale
        else:
            # Each step adds its own rounding to g.
            trusted = self.noise() * (self.meter.steps - first) <= 1e-3 * target
        if not trusted:
            self.adopt(self.c)
        return reached

    def tightened(self) -> DualProblem:
        """Return the problem with each margin wider by a little more than rounding."""
        self.allowance, self.shift = widening(self.problem, self.noises()[1])
        return self.problem._replace(p=self.problem.p + self.shift)

    def kernel_space(self, problem: DualProblem) -> KernelSpace:
        # The system, its copy and its factors must fit in the cache's memory.
        most_free = max(int((self.settings.cache_bytes / 32) ** 0.5), EXACT_ROWS)
        return kernel_space(problem, self.gram, self.c, most_free)

    def run_finish(self, near: bool, weights_first: bool) -> None:
        """Go to the exact optimum, by the short way if SMO came near it."""
        if self.rough is not None:
            self.adopt(self.c)
        if not self.meter.left or len(self.c) < 2:
            return
        if near and not (weights_first and self.X is not None):
            problem = self.tightened()
            g = self.g + self.shift
            c, found = newton.finish(problem, self.kernel_space(problem), g, self.allowance / 3)
            if found:
                return self.adopt(snap(problem, c))
        self.run_newton(0.0)

    def try_coordinates(self, target: float) -> Solution | None:
        """Return what coordinate descent reaches, if that is within the tolerances.

        If it is not, the state stays as it was: a stalled descent is a poor start for the others.
        """
        c, w, reached = coordinate.minimise(
            self.problem, self.X, self.gram.diagonal, self.c, target / 2, self.tol / 2, self.meter
        )
        if reached or not self.meter.left:
            trial = copy(self)
            trial.adopt(c, w)
            solution = trial.certify()
            if solution.error <= self.tol or not self.meter.left:
                return trial.conclude(solution, solution.error <= self.tol)
        # On a moderate number of wide rows SMO goes on, and is quickest with the whole of K.
        if not suits_primal(self.X) and 8 * self.X.shape[0] ** 2 <= self.settings.cache_bytes:
            self.gram = stored(self.gram.block())
        return None

    def run_newton(self, target: float) -> None:
        """Run Newton's method until the KKT violation is within the target, or rounding."""
        problem = self.tightened()
        tol, gap = max(target, self.allowance / 10), self.tol / 20 if target else 0.0
        if self.X is not None and (self.X.shape[1] <= MOST_COLUMNS or suits_primal(self.X)):
            w = problem.by_row(self.c) @ self.X if self.w is None else self.w.copy()
            space = WeightSpace(problem, self.X, w, self.gram)
            c = newton.minimise(problem, space, self.c, tol, gap, self.meter)
            self.adopt(snap(problem, c), space.w)
        else:
            c = newton.minimise(problem, self.kernel_space(problem), self.c, tol, gap, self.meter)
            self.adopt(snap(problem, c))

    def certify(self) -> Solution:
        """Return the current point with its certificate."""
        problem, c, g, w = self.problem, self.c, self.g, self.w
        if not largest(np.abs(g)) < np.inf:
            raise ValueError("The kernel overflowed or gave NaN. Rescale X, or lower C or gamma.")
        norms = (float(c @ (problem.p - g)),) * 2
        if self.X is not None:
            implied = problem.by_row(c) @ self.X
            if w is None:
                w, g = implied, problem.p - (self.X @ implied)[problem.rows]
            norms = float(w @ w), float(implied @ implied)
        # A one-class optimum can be zero, and then only rounding sets a scale for the gap.
        least_size = 1e-6 * problem.total**2 * self.largest
        b, fields, error = assess(problem, c, g, self.shift, norms, self.noises(), least_size)
        return Solution(c.copy(), b, w, norms[0], Certificate(*fields), error)

    def conclude(self, solution: Solution, converged: bool) -> Solution:
        """Attach the step count and, if the fit fell short, a warning that says why."""
        warning = None
        if not converged:
            if not self.meter.left:
                cause = "it used up max_iter. Raise max_iter"
            elif self.noise() < 1e-9 * self.tol * self.problem.scale:
                cause = "the problem is badly conditioned. Standardise the features, or lower C"
            else:
                cause = (
                    f"kernel values up to {self.largest:.1e} times coefficients up to "
                    f"{np.abs(solution.c).max():.1e} leave float64 too few digits. "
                    "Standardise the features, or lower C"
                )
            warning = ConvergenceWarning(
                f"The fit stopped with a relative duality gap of {solution.error:.1e}, "
                f"above tol={self.settings.tol:g}. The likely cause: {cause}."
            )
        return solution._replace(steps=self.meter.steps, warning=warning)
