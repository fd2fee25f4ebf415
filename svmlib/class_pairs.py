"""One-vs-one's problems: where each pair of classes gets its kernel matrix, and who solves it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from svmlib.arrays import Array, Indices
from svmlib.certificate import Certificate
from svmlib.compiler import fast
from svmlib.gram import ComputedGram, Gram, in_memory, lazy, stored
from svmlib.lazy_gram import MOST_WHOLE, LazyGram
from svmlib.solvers import shrinking
from svmlib.solvers.budget import EXACT_ROWS, Meter, smo_budget
from svmlib.solvers.small import solve_small
from svmlib.solvers.spaces import suits_primal
from svmlib.solvers.state import Solution
from svmlib.threads import parallel_map, workers
from svmlib.training import classify, require_positive
from svmlib.training_set import TrainingSet


class PairBlocks:
    """The kernel matrices of each two groups of rows, with each value of K computed once."""

    def __init__(self, gram: ComputedGram, groups: Sequence[Indices]) -> None:
        self.parts = [gram.subset(group) for group in groups]
        self.own = parallel_map(ComputedGram.block, self.parts)

    def of(self, i: int, j: int) -> Gram:
        """Return the kernel matrix of group i followed by group j."""
        first, second = self.parts[i], self.parts[j]
        m, n = len(self.own[i]), len(self.own[i]) + len(self.own[j])
        K = np.empty((n, n), self.own[i].dtype)
        K[:m, :m], K[m:, m:] = self.own[i], self.own[j]
        K[:m, m:] = cross = first.kernel(first.X, second.X)
        K[m:, :m] = cross.T
        return stored(K)


class PairSolver:
    """Solves for any two of the groups, which list positions among the data's kept rows."""

    def __init__(self, data: TrainingSet, groups: Sequence[Indices], C: float) -> None:
        require_positive("C", C)
        self.data, self.groups, self.C, self.costs = data, groups, C, C * data.weights
        settings, k, sizes = data.settings, len(groups), sorted(map(len, groups))
        if not sizes[0]:
            raise ValueError("Each class from 0 to k - 1 needs a row with some weight.")
        most = sizes[-1] + sizes[-2]
        primal = data.linear is not None and suits_primal(data.linear, most)
        self.source = _lazy_source(data, k) if most <= MOST_WHOLE and not primal else None
        self.quick = data.convex and np.isfinite(C) and (k > 2 or settings.many)
        self.blocks = self.rough = None
        if k == 2:
            return
        # Pairs that run side by side share the cache.
        room = settings.cache_bytes / workers(k * (k - 1) // 2)
        self.settings = replace(settings, cache_bytes=room)
        if self.source is None:
            # float32 repays its check only where the kernel values are much of the work.
            if sizes[-1] * (data.X.shape[1] + 64) > 30_000:
                self.rough = data.rough_for(self.costs.max(), 1.0)
            # A group's own block of K recurs in all its pairs, so keep those blocks if they fit.
            values = sum(size**2 for size in sizes) + 2 * most**2 * settings.cache_bytes / room
            fits = (
                most <= (2500 if data.X.shape[1] > 20 else MOST_WHOLE)
                and 8 * values <= settings.cache_bytes
            )
            if fits and not primal and isinstance(gram := self.rough or data.gram, ComputedGram):
                self.blocks = PairBlocks(gram, groups)

    def positions(self, i: int, j: int) -> Indices:
        """Return the pair's rows, in the order of its variables."""
        if len(self.groups) == 2:
            return np.arange(len(self.costs))
        return np.concatenate([self.groups[i], self.groups[j]])

    def solve(self, i: int, j: int, positions: Indices, y: Array, start: Array | None) -> Solution:
        """Solve the pair, given its `positions` with a label and perhaps a start for each."""
        source, rows, part = self.source, positions, None
        # Only a tiny pair goes without rows of its own, whose K the driver could go on with.
        if source is None or not self.quick or len(y) > 300:
            part = self._rows(i, j, positions)
            if not (self.quick and (source or self.blocks) and isinstance(part.gram, LazyGram)):
                return classify(part, y, self.C, start)
            source, rows = part.gram, np.arange(len(y))
        settings, X, n = self.data.settings, self.data.linear, len(y)
        # A longer run gains by shrinking, which `solve_small` leaves to the driver.
        budget = min(smo_budget(settings, n, 0), 3 * shrinking.first_burst(n))
        meter = Meter(settings)
        start = np.zeros(n) if start is None else start
        limits = settings.reachable_tol, min(budget, meter.left), bool(settings.exact)
        c, steps, w_squared, (b, fields, error), done = fast(solve_small)(
            source, rows, y, self.costs[positions], start, *limits
        )
        certificate = Certificate(*fields)
        meter.count(steps, certificate.kkt_violation)
        if done:
            w = None if X is None else c @ X[positions]
            return Solution(c, b, w, w_squared, certificate, error, steps)
        part = copy(part or self._rows(i, j, positions))
        part.settings = replace(part.settings, steps_taken=steps)
        return classify(part, y, self.C, c)

    def _rows(self, i: int, j: int, positions: Indices) -> TrainingSet:
        if len(self.groups) == 2:
            return self.data
        source = self.source or self.rough or self.data.gram
        matrix = self.blocks.of(i, j) if self.blocks else source.subset(positions)
        if len(positions) <= EXACT_ROWS and not self.blocks:
            matrix = in_memory(matrix)
        part = self.data.subset(positions, None if self.rough else matrix)
        part.rough, part.settings = matrix if self.rough else None, self.settings
        return part


def _lazy_source(data: TrainingSet, k: int) -> LazyGram | None:
    """Return a gram from which compiled code can take each pair's own."""
    if not isinstance(data.gram, LazyGram):
        return lazy(data.gram) if k > 2 else None
    # Between them the pairs read most rows of a small K, several times each.
    shared = k > 2 and data.gram.left.size and len(data.kept) <= EXACT_ROWS
    whole = stored(data.computed.block()) if shared else data.gram
    assert isinstance(whole, LazyGram)
    return whole
