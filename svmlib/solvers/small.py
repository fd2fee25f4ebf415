"""A small classifier in one compiled call: SMO, the Newton finish and the certificate.

One-vs-one and the search solve hundreds of these, each in less time than NumPy would need to
start its operations. What this leaves unproved goes on to the driver.
"""

from svmlib.arrays import Array, Indices
from svmlib.gram import product
from svmlib.lazy_gram import LazyGram, lazy_subset
from svmlib.problems import classification, make_feasible
from svmlib.solvers import newton, smo
from svmlib.solvers.rounding import WORST_CASE, Assessment, assess, kernel_noise, snap, widening
from svmlib.solvers.spaces import kernel_space

# With this few free variables, the finish costs less than closing the gap by SMO.
_QUICK_FINISH = 100
# By this KKT violation SMO has mostly found the free variables, in half of its steps.
_EARLY_TOL = 0.03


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
        most_free = len(c) if exact and target == tol else _QUICK_FINISH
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
