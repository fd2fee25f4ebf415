"""Shrinking: run SMO on the variables that may still move, and look at the rest now and then."""

from collections.abc import Callable

import numpy as np

from svmlib.arrays import Array, Indices, largest, where
from svmlib.compiler import fast
from svmlib.lazy_gram import LazyGram, filled
from svmlib.solvers import smo


def needs(g: Array, c: Array, lower: Array, upper: Array) -> tuple[Array, Array]:
    """Return how much each variable gains by rising, and by falling, or −∞ if it cannot."""
    return fast(where)(c < upper, g, -np.inf), fast(where)(c > lower, -g, -np.inf)


def unsettled(rise: Array, fall: Array, reach: float) -> Indices:
    """Return the variables for which some partner gives a slope above −`reach`."""
    return ((rise >= -largest(fall) - reach) | (fall >= -largest(rise) - reach)).nonzero()[0]


def first_burst(n: int) -> int:
    """Return the steps on n variables that are over too soon for shrinking to pay."""
    return max(n // 2, 100_000 // n)


def run(
    K: Array | LazyGram, g: Array, c: Array, lower: Array, upper: Array, tol: float, budget: int
) -> int:
    """Do the work of `smo.run`. Uncompiled, a shorter step is no quicker, so it just does that."""
    run_smo: Callable[..., int] = fast(smo.run)
    if not isinstance(K, LazyGram):
        return run_smo(K, g, c, lower, upper, tol, budget)
    steps, active = 0, np.arange(len(c))
    while steps < budget:
        if len(active) > 0.6 * len(c):
            burst = min(budget - steps, first_burst(len(c)))
            steps += (taken := run_smo(K, g, c, lower, upper, tol, burst))
            if taken < burst:
                break
        else:
            part, burst = c[active], min(budget - steps, 2 * len(active) + 150)
            box = lower[active], upper[active]
            # Copying values is quicker than computing them again.
            mostly_held = 4 * np.count_nonzero(K.slot[active] < 0) < len(active)
            block = filled(K.block(active), K.diagonal[active]) if mostly_held else K.subset(active)
            steps += run_smo(block, g[active], part, *box, tol, burst)
            moved = (part != c[active]).nonzero()[0]
            g -= K.times(active[moved], (part - c[active])[moved])
            c[active] = part
        rise, fall = needs(g, c, lower, upper)
        slope = largest(rise) + largest(fall)
        if not slope > tol:
            break
        # Variables in only mildly violating pairs can wait for the next look.
        active = unsettled(rise, fall, -0.3 * slope)
    return steps
