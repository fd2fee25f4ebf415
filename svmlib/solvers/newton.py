"""The Newton finish: from near the optimum to the optimum itself.

SMO soon learns which variables are free, but can take very long to settle their values. Those
solve a linear system, so `finish` solves it. Where SMO stalled too early for that, as on unscaled
data or with a huge C, `minimise` gets there from any start.
"""

import numpy as np

from svmlib.arrays import Array, Indices, clip, largest, where
from svmlib.certificate import duality_gap, intercept, kkt_violation
from svmlib.compiler import fast
from svmlib.problems import DualProblem
from svmlib.solvers.budget import Meter
from svmlib.solvers.spaces import MOST_COMPILED, KernelSpace, Move, Space, kernel_move

MOST_STEPS = 600


def finish(problem: DualProblem, space: KernelSpace, g: Array, tol: float) -> tuple[Array, bool]:
    """Guess at the exact optimum near the space's c. Return the last guess, and if it is right."""
    c, lower, upper = space.w, problem.lower, problem.upper
    residual = g - intercept(problem, c, g)
    # A spring this weak changes nothing, except that repeated rows leave the system solvable.
    sigma = space.most_sigma
    free, held = (lower < c) & (c < upper), c.copy()
    for _ in range(6):
        if np.count_nonzero(free) > space.most_free:
            break
        # Put the free points exactly on their margins, holding the others on their bounds.
        move = kernel_move(space, free.nonzero()[0], where(free, c + sigma * residual, held), sigma)
        c += move.w
        residual -= move.scores + move.b
        # Check the guess: free variables must stay in bounds, and held ones want to stay held.
        held = where(free, clip(c, lower, upper), held)
        released = ((held < upper) & (residual > tol)) | ((held > lower) & (residual < -tol))
        wrong = (free & (held != c)) | (~free & released)
        if not np.count_nonzero(wrong):
            return held, True
        free ^= wrong
    return held, False


def minimise(
    problem: DualProblem, space: Space, c: Array, tol: float, gap: float, meter: Meter
) -> Array:
    """Move the space's w to the optimum, and return the coefficients that go with it.

    This is the method of multipliers. Each round rounds the hinge's corner off over a width C/σ
    around the current c, and minimises that smooth objective by Newton's method. Its slopes are
    the next c. As σ grows, the rounds converge ever faster. It stops once the KKT violation is
    within `tol`, and the points' slack within the share `gap` of the objective, unless that is 0.
    """
    lower, upper, small = problem.lower, problem.upper, len(c) <= MOST_COMPILED
    g = problem.p - space.scores(space.w)
    residual = g - intercept(problem, c, g)
    violation = kkt_violation(problem, c, residual)
    sigma = _first_sigma(problem, space, c, violation)
    last_step = meter.steps + min(meter.left, MOST_STEPS)
    least_slack, idle_rounds = np.inf, 0.0
    while meter.steps < last_step and idle_rounds < 4:
        # Each variable reaches out from c by σ times its residual, as far as its bounds allow.
        reach, first_step = c + sigma * residual, meter.steps
        wanted = clip(reach, lower, upper)
        free = (wanted == reach).nonzero()[0]
        while meter.steps < last_step:
            if len(free) > space.most_free:
                if sigma == space.most_sigma:
                    return c
                # A sharper corner holds fewer variables, and only those enter the linear system.
                sigma = min(4 * sigma, space.most_sigma)
                reach = c + sigma * residual
                wanted = clip(reach, lower, upper)
                free = (wanted == reach).nonzero()[0]
                continue
            move = space.move(free, wanted, sigma)
            t, wanted, free, settled, solved, rough = fast(advance, small)(
                problem, move, c, wanted, reach, residual, sigma, tol, gap
            )
            space.w[:] += t * move.w
            meter.count(1, violation)
            if solved or (rough and sigma < space.most_sigma):
                break
        c = wanted
        if isinstance(space, KernelSpace) and settled:
            # The two agree but for rounding, and only w is sure to match the residual.
            c[free] = clip(space.w, lower, upper)[free]
        violation, slack = fast(measure, small)(problem, c, residual)
        allowed = gap * abs(problem.p @ c)
        if solved and not violation > tol and not (gap and slack > allowed):
            if not gap or isinstance(space, KernelSpace) or space.drift(c) <= 5 * allowed:
                break
            # w still lags behind c. A sharper corner would magnify that, so σ stays for a while.
            idle_rounds += 1 / 8
            continue
        idle_rounds += sigma == space.most_sigma and not slack < 0.7 * least_slack
        least_slack = min(least_slack, slack)
        # A sharper corner takes more steps, so sharpen it only as fast as the steps allow.
        steps = meter.steps - first_step
        growth = 20 if settled and steps == 1 else {1: 3, 2: 3, 3: 2}.get(steps, 1)
        sigma = min(sigma * growth, space.most_sigma)
    return c


def advance(
    problem: DualProblem,
    move: Move,
    c: Array,
    wanted: Array,
    reach: Array,
    residual: Array,
    sigma: float,
    tol: float,
    gap: float,
) -> tuple[float, Array, Indices, bool, bool, bool]:
    """Go the best share t of the move, updating `reach` and `residual` in place.

    Return t, the coefficients now wanted, the free ones, and whether the round's minimum is
    reached: exactly, within the tolerances, and roughly.
    """
    lower, upper, change = problem.lower, problem.upper, move.scores + move.b
    # As in `smo.py`, this lets the compiler use vector instructions.
    assert len(c) == len(wanted) == len(reach) == len(residual) == len(change) > 1
    descent = float(wanted @ change) - move.along - move.b * problem.total
    # If the whole move leaves every variable on its side, it ends on the minimum.
    assert len(lower) == len(upper) == len(c)
    end = reach - sigma * change
    crossed = ((reach > upper) != (end > upper)) | ((reach < lower) != (end < lower))
    settled = not np.count_nonzero(crossed) and np.count_nonzero(wanted == reach) > 0
    t = 1.0 if settled else line_search(problem, move, change, reach, sigma, descent)
    residual -= t * change
    reach -= t * sigma * change
    wanted = clip(reach, lower, upper)
    assert len(wanted) == len(c)
    stuck = t * largest(np.abs(change)) <= 1e-3 * tol
    solved = settled or stuck or descent <= 1e-3 * gap * abs(problem.p @ wanted)
    # Early rounds need be no more accurate than the change that they make to c.
    so_far = wanted - c
    rough = t >= 0.8 and sigma * descent <= 2 * (so_far @ so_far)
    return t, wanted, (wanted == reach).nonzero()[0], bool(settled), bool(solved), bool(rough)


def measure(problem: DualProblem, c: Array, residual: Array) -> tuple[float, float]:
    """Return the KKT violation and the duality gap."""
    return kkt_violation(problem, c, residual), duality_gap(problem, c, residual)


def _first_sigma(problem: DualProblem, space: Space, c: Array, violation: float) -> float:
    """Return a σ at which the first round moves c by about a tenth of its size."""
    warm = 0.1 * largest(np.abs(c)) / max(violation, 1e-6 * problem.scale)
    cold = min(1e3 * space.natural_sigma, largest(problem.upper) / problem.scale)
    return min(max(warm, cold), space.most_sigma)


def line_search(
    problem: DualProblem, move: Move, change: Array, reach: Array, sigma: float, descent: float
) -> float:
    """Return the t that minimises the smooth objective along the move.

    The objective's slope is increasing and piecewise linear in t, so a few steps of Newton's
    method, kept inside a bracket, find its zero.
    """
    assert len(change) == len(reach) > 1
    lower, upper, squares = problem.lower, problem.upper, change * change
    constant = move.along + move.b * problem.total
    low, high, t = 0.0, np.inf, 1.0
    for _ in range(60):
        moved = reach - t * sigma * change
        c = clip(moved, lower, upper)
        assert len(c) == len(moved)
        slope = constant + t * move.squared - c @ change
        if abs(slope) <= 1e-2 * abs(descent) or high - low <= 1e-6 * t:
            return t
        low, high = (t, high) if slope < 0 else (low, t)
        curvature = move.squared + sigma * (squares @ ((c == moved) * 1.0))
        t = t - slope / curvature if curvature > 0 else np.inf
        if not low < t < high:
            t = 4 * low if high == np.inf else (low * high) ** 0.5 if low else high / 16
    return low
