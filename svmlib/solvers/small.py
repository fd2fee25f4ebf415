"""Small classifiers in one compiled call: SMO, the Newton finish and the certificate.

One-vs-one and the search solve hundreds of these, each in less time than NumPy would need to
start its operations. What this leaves unproved goes on to the driver.
"""

from itertools import pairwise

import numpy as np

from svmlib.arrays import Array, Indices
from svmlib.certificate import Certificate
from svmlib.compiler import fast
from svmlib.gram import product
from svmlib.lazy_gram import LazyGram, lazy_subset
from svmlib.problems import classification, make_feasible
from svmlib.solvers import newton, shrinking, smo
from svmlib.solvers.budget import Meter, Settings, smo_budget
from svmlib.solvers.rounding import WORST_CASE, Assessment, assess, kernel_noise, snap, widening
from svmlib.solvers.spaces import kernel_space
from svmlib.solvers.state import Solution

# With this few free variables, the finish costs less than closing the gap by SMO.
_QUICK_FINISH = 100
# By this KKT violation SMO has mostly found the free variables, in half of its steps.
_EARLY_TOL = 0.03


def attempt(
    source: LazyGram,
    rows: Indices,
    y: Array,
    costs: Array,
    c: Array,
    ends: Indices,
    settings: Settings,
) -> list[tuple[Solution, bool]]:
    """Fit each run of rows between two `ends`, from c. Say of each whether it is finished."""
    runs, meter = list(pairwise(ends.tolist())), Meter(settings)
    n = max(last - first for first, last in runs)
    # A longer run gains by shrinking, which is left to the driver.
    budget = min(smo_budget(settings, n, 0), 3 * shrinking.first_burst(n), meter.left)
    limits = settings.reachable_tol, budget, bool(settings.exact)
    table = fast(solve_each)(source, rows, y, costs, c, ends, *limits).tolist()
    meter.count(int(sum(row[0] for row in table)), max(row[-1] for row in table))
    return [
        (
            Solution(c[first:last], b, None, w_squared, Certificate(*fields), error, int(steps)),
            done > 0,
        )
        for (first, last), (steps, done, w_squared, b, error, *fields) in zip(
            runs, table, strict=True
        )
    ]


def solve_each(
    source: LazyGram,
    rows: Indices,
    y: Array,
    costs: Array,
    c: Array,
    ends: Indices,
    tol: float,
    budget: int,
    exact: bool,
) -> Array:
    """Overwrite c by `solve_small` on each run, and return its other results as a table's row."""
    table = np.empty((len(ends) - 1, 8))
    for k in range(len(table)):
        first, last = ends[k], ends[k + 1]
        solved, steps, w_squared, (b, (primal, dual, violation), error), done = solve_small(
            source,
            rows[first:last],
            y[first:last],
            costs[first:last],
            c[first:last],
            tol,
            budget,
            exact,
        )
        for i, value in enumerate(solved):
            c[first + i] = value
        results = float(steps), 1.0 * done, w_squared, b, error, primal, dual, violation
        for i, value in enumerate(results):
            table[k, i] = value
    return table


def solve_small(
    source: LazyGram,
    rows: Indices,
    y: Array,
    costs: Array,
    start: Array,
    tol: float,
    budget: int,
    exact: bool,
) -> tuple[Array, int, float, Assessment, bool]:
    """Fit these rows. Return c, the steps, ‖w‖², its assessment, and whether that ends the fit."""
    gram = source if len(rows) == source.shape[0] else lazy_subset(source, rows)
    problem = classification(y, costs)
    c = make_feasible(problem, start)
    g = y - product(gram, c)
    steps, lower, upper = 0, problem.lower, problem.upper
    for target in (max(_EARLY_TOL, tol), tol):
        steps += smo.run(gram, g, c, lower, upper, target, budget - steps)  # type: ignore[arg-type]
        allowance, shift = widening(problem, WORST_CASE * kernel_noise(problem, gram.diagonal, c))
        if steps == budget:
            break
        most_free = _QUICK_FINISH if target > tol else len(c) if exact else 2 * _QUICK_FINISH
        space = kernel_space(problem, gram, c, most_free)
        finished, found = newton.finish(problem, space, g + shift, allowance / 3)
        if found:
            c = make_feasible(problem, snap(problem, finished))
            break
    # Each step adds its own rounding to g, so the certificate gets a new one.
    scores = product(gram, c)
    w_squared, noise = float(c @ scores), kernel_noise(problem, gram.diagonal, c)
    noises = noise, WORST_CASE * noise
    assessment = assess(problem, c, y - scores, shift, (w_squared, w_squared), noises, 0.0)
    _, (_, _, violation), error = assessment
    done = error <= tol and violation <= (3 * allowance if exact else tol)
    return c, steps, w_squared, assessment, done
