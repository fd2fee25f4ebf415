"""SMO for problems whose kernel matrix is too large to hold: run it on one block at a time."""

from dataclasses import dataclass

import numpy as np

from svmlib.arrays import Array, Indices, Rows, combine_rows, largest
from svmlib.certificate import duality_gap, intercept, intercept_range
from svmlib.compiler import fast
from svmlib.gram import ComputedGram, Gram, stored
from svmlib.kernels import Linear
from svmlib.lazy_gram import MOST_WHOLE, LazyGram
from svmlib.problems import DualProblem
from svmlib.solvers import shrinking, smo
from svmlib.solvers.budget import Meter

# Up to this many variables, SMO takes the whole problem as one block, or twice as many if K
# is at hand.
WHOLE = 700
# Steps between chances for progress to show and for Ctrl-C to be heard.
_BURST = 20_000


class RowCache:
    """Keeps the first rows of K that fit. Shrinking then makes room for those that matter."""

    def __init__(self, gram: Gram, memory: Array) -> None:
        n, self.gram, self.memory = len(gram.diagonal), gram, memory
        self.rows: Rows = np.empty((0, n))
        if isinstance(gram, ComputedGram) and not isinstance(gram.kernel, Linear):
            values = memory.view(np.float32) if gram.X.dtype == np.float32 else memory
            self.rows = values[: len(values) // n * n].reshape(-1, n)
        self.slot = np.full(n, -1)
        self.used = 0
        # Storing a row takes longer than computing a narrow one, so such a row must recur first.
        self.seen = np.full(n, _width(gram) > 30)

    def lend(self) -> Array:
        """Return the unused memory, after forgetting rows so that it is at least half."""
        if isinstance(self.gram, ComputedGram):
            self.used = min(self.used, len(self.rows) // 2)
            self.slot[self.slot >= self.used] = -1
        return self.memory[(self.rows[: self.used].nbytes + 7) // 8 :]

    def keep(self, rows: Indices) -> None:
        """Store those of these rows that are missing and fit."""
        new = rows[(self.slot[rows] < 0) & self.seen[rows]][: len(self.rows) - self.used]
        self.seen[rows] = True
        if len(new) and isinstance(self.gram, ComputedGram):
            self.gram.fill(new, self.rows[self.used : self.used + len(new)])
            self.slot[new] = np.arange(self.used, self.used + len(new))
            self.used += len(new)

    def store_all(self) -> Gram:
        """Hold the whole of K if it fits, and return the gram to use from now on."""
        if isinstance(self.gram, ComputedGram) and len(self.rows) >= len(self.slot):
            self.gram = self.gram.store(self.rows[: len(self.slot)])
            self.used, self.slot[:] = len(self.slot), np.arange(len(self.slot))
        return self.gram

    def times(self, c: Array) -> Array:
        """Return Kc."""
        rows = (c != 0).nonzero()[0]
        held = self.slot[rows] >= 0
        hits, misses = rows[held], rows[~held]
        total = self.gram.times(misses, c[misses])
        if len(hits):
            total += fast(combine_rows)(self.rows, self.slot[hits], c[hits])
        return total


@dataclass
class Run:
    """SMO on blocks, until the KKT violation is within `tol` and the relative gap within `gap`."""

    meter: Meter
    last_step: int
    tol: float
    gap: float

    def __post_init__(self) -> None:
        self.memory: Array | None = None
        # Below this violation, a gap that is still open is left to Newton's method.
        self.least_tol = 1e-3 * self.tol

    def minimise(
        self, problem: DualProblem, gram: Gram, c: Array, g: Array, objective: float | None = None
    ) -> bool:
        """Improve c and g = p − Kc in place. Return whether the steps allowed were enough.

        If the problem is part of a larger one, `objective` is the size of that one's objective.
        """
        lower, upper, rows = problem.lower, problem.upper, problem.rows
        n, one_each = len(c), len(c) == len(gram.diagonal)
        if (K := _whole(problem, gram)) is not None:
            return self._minimise_whole(problem, K, c, g, objective)
        if self.memory is None:
            # A float32 copy of wide rows is paid for in part out of the cache.
            room = self.meter.settings.cache_bytes
            if isinstance(gram, ComputedGram) and gram.X.dtype == np.float32:
                room -= min(gram.X.size * 4, room) / 2
            self.memory = np.empty(min(int(room / 8), n * n))
        cache = RowCache(gram, self.memory)
        free, rounds = rows[:0], 0
        while True:
            rise, fall = shrinking.needs(g, c, lower, upper)
            violation = largest(rise) + largest(fall)
            if not violation > self.tol and self._gap_is_closed(problem, c, g, objective):
                return True
            if self.meter.steps >= self.last_step:
                return False
            rounds += 1
            if rounds == 3 and _needs_most_rows(problem, gram, c, g):
                gram = cache.store_all()
            before = c.copy()
            # A variable that is far from any violating pair now is unlikely to move again.
            active = shrinking.unsettled(rise, fall, 0.1 * violation)
            if rounds > 2 and 4 * len(active) < n:
                self.memory = cache.lend()
                part_c, size = c[active], objective or _objective(problem, c, g)
                self.minimise(*_restrict(problem, gram, active), part_c, g[active], size)
                c[active] = part_c
            else:
                block = _choose_block(rise, fall, free)
                part_c, tol = c[block], max(self.tol, 0.1 * violation)
                budget = min(self.last_step - self.meter.steps, 10 * len(block))
                steps = fast(smo.run)(
                    gram.block(rows[block]),
                    g[block],
                    part_c,
                    lower[block],
                    upper[block],
                    tol,
                    budget,
                )
                self.meter.count(max(steps, 1), violation)
                c[block] = part_c
                # A variable that went to a bound mostly stays there, so its row is not kept.
                free = block[(lower[block] < part_c) & (part_c < upper[block])]
                cache.keep(rows[free] if one_each else np.unique(rows[free]))
            g -= cache.times(problem.by_row(c - before))[rows]

    def _minimise_whole(
        self, problem: DualProblem, K: Array | LazyGram, c: Array, g: Array, objective: float | None
    ) -> bool:
        while (budget := min(self.last_step - self.meter.steps, _BURST)) > 0:
            steps = shrinking.run(K, g, c, problem.lower, problem.upper, self.tol, budget)
            least, greatest = intercept_range(problem, c, g)
            self.meter.count(steps, max(least - greatest, 0.0))
            if steps < budget and self._gap_is_closed(problem, c, g, objective):
                return True
        return False

    def _gap_is_closed(
        self, problem: DualProblem, c: Array, g: Array, objective: float | None
    ) -> bool:
        """Return whether to stop. If not, lower tol by as much as the gap calls for."""
        if self.gap == np.inf or self.tol <= self.least_tol:
            return True
        gap = duality_gap(problem, c, g - intercept(problem, c, g))
        allowed = 0.6 * self.gap * (objective or _objective(problem, c, g))
        if not gap > allowed:
            return True
        self.tol *= min(max(0.7 * allowed / gap, 0.03), 0.7)
        return False


def _whole(problem: DualProblem, gram: Gram) -> Array | LazyGram | None:
    """Return K with a row for each variable, if the problem is small enough to be one block."""
    n, rows = len(problem.p), problem.rows
    most = WHOLE if isinstance(gram, ComputedGram) else MOST_WHOLE
    # Regression has two variables a row, and only a small K is worth tiling.
    if n >= 2 * len(gram.diagonal) and not isinstance(gram, LazyGram):
        most = 256
    if n > most:
        return None
    one_each = np.array_equal(rows, np.arange(len(gram.diagonal)))
    if isinstance(gram, LazyGram):
        return gram if one_each else gram.subset(rows)
    K = gram.block(None if one_each else rows)
    return whole if isinstance(whole := stored(K), LazyGram) else K


def _width(gram: Gram) -> float:
    """Return the multiplications that a value of K takes."""
    return gram.X.size / gram.X.shape[0] if isinstance(gram, ComputedGram) else 0


def _needs_most_rows(problem: DualProblem, gram: Gram, c: Array, g: Array) -> bool:
    """Guess whether the whole of K, at half price by symmetry, costs less than the rows to come."""
    if _width(gram) < max(40, len(gram.diagonal) / 60):
        return False
    residual = g - intercept(problem, c, g)
    pressed = np.where(residual > 0, problem.upper, problem.lower) != 0
    return bool(np.count_nonzero(pressed | (c != 0)) > 0.6 * len(gram.diagonal))


def _objective(problem: DualProblem, c: Array, g: Array) -> float:
    return abs(float(c @ (problem.p + g))) / 2


def _choose_block(rise: Array, fall: Array, free: Indices) -> Indices:
    """Return bad violators of each direction, with some free variables of the last block."""
    n = len(rise)
    half = min(max(n // 16, 32), 128)
    chosen = np.zeros(n, dtype=bool)
    for need in (-rise, -fall):
        # The very worst tend to be neighbours, of which few can move, so spread the choice.
        worst = np.argpartition(need, 4 * half)[: 4 * half]
        worst = worst[need[worst].argsort()]
        chosen[worst[: half // 2]] = chosen[worst[half // 2 :: 7]] = True
    chosen[free[:: 1 + len(free) // (2 * half)]] = True
    return chosen.nonzero()[0]


def _restrict(problem: DualProblem, gram: Gram, active: Indices) -> tuple[DualProblem, Gram]:
    """Return the problem of the active variables, the others being held where they are."""
    rows, position = np.unique(problem.rows[active], return_inverse=True)
    fields = (problem.p, problem.lower, problem.upper, problem.start)
    p, lower, upper, start = (field[active] for field in fields)
    return DualProblem(p, lower, upper, start, position), gram.subset(rows)
