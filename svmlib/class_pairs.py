"""One-vs-one's problems: where each pair of classes gets its kernel matrix, and who solves it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from svmlib.arrays import Array, Indices, slices
from svmlib.gram import ComputedGram, Gram, in_memory, lazy, stored
from svmlib.lazy_gram import MOST_WHOLE, LazyGram
from svmlib.solvers.budget import EXACT_ROWS
from svmlib.solvers.small import attempt
from svmlib.solvers.spaces import suits_primal
from svmlib.solvers.state import Solution
from svmlib.threads import parallel_map, workers
from svmlib.training import classify, require_positive
from svmlib.training_set import TrainingSet

Pair: TypeAlias = tuple[int, int]

# Tiny pairs are solved this many to a call, which is still soon enough to hear Ctrl-C.
_BATCH = 64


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
    """Solves for each two of the groups, which list positions among the data's kept rows."""

    def __init__(self, data: TrainingSet, groups: Sequence[Indices], C: float) -> None:
        require_positive("C", C)
        self.data, self.groups, self.C, self.costs = data, groups, C, C * data.weights
        settings, k, sizes = data.settings, len(groups), sorted(map(len, groups))
        if not sizes[0]:
            raise ValueError("Each class from 0 to k - 1 needs a row with some weight.")
        most = sizes[-1] + sizes[-2]
        primal = data.linear is not None and suits_primal(data.linear, most)
        # Most pairs of many classes are far apart, and SMO is then done before Newton's method.
        primal = primal and (k == 2 or most > EXACT_ROWS)
        self.source = _lazy_source(data, k) if most <= MOST_WHOLE and not primal else None
        self.quick = data.convex and np.isfinite(C) and (k > 2 or settings.many)
        # A larger pair gets rows of its own, so that the driver can go on with their K.
        self.tiny = self.quick and self.source is not None and most <= 300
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

    def solve(self, pairs: Sequence[Pair], c: Array, start: Array | None) -> list[Solution]:
        """Solve the pairs. `c` receives their coefficients, laid out as in `OneVsOne.c`."""
        size = min(_BATCH, -(-len(pairs) // workers(len(pairs)))) if self.tiny else 1
        batches = [pairs[run] for run in slices(len(pairs), size)]

        def solve_batch(batch: Sequence[Pair]) -> list[Solution]:
            positions, y, ends, rivals = self._variables(batch)
            places = rivals, self.data.kept[positions]
            warm = np.zeros(len(y)) if start is None else start[places]
            solutions = self._solve_batch(batch, positions, y, ends, warm)
            c[places] = np.concatenate([solution.c for solution in solutions])
            return solutions

        return [solution for some in parallel_map(solve_batch, batches) for solution in some]

    def _variables(self, batch: Sequence[Pair]) -> tuple[Indices, Array, Indices, Indices]:
        """Return the pairs' rows end to end, their labels, where each pair ends, and rows of c."""
        if len(self.groups) == 2:
            n = len(self.costs)
            y = np.ones(n)
            y[self.groups[1]] = -1
            return np.arange(n), y, np.array([0, n]), np.zeros(n, np.intp)
        runs = [self.groups[group] for pair in batch for group in pair]
        sizes = np.array([0, *map(len, runs)])
        y = np.array([1.0, -1.0] * len(batch)).repeat(sizes[1:])
        rivals = np.array([row for i, j in batch for row in (j - 1, i)]).repeat(sizes[1:])
        return np.concatenate(runs), y, sizes.cumsum()[::2].copy(), rivals

    def _solve_batch(
        self, batch: Sequence[Pair], positions: Indices, y: Array, ends: Indices, c: Array
    ) -> list[Solution]:
        source, rows, part = self.source, positions, None
        if source is None or not self.tiny:
            part = self._rows(*batch[0], positions)
            if not (self.quick and (source or self.blocks) and isinstance(part.gram, LazyGram)):
                return [classify(part, y, self.C, c)]
            source, rows = part.gram, np.arange(len(y))
        solutions = []
        attempts = attempt(source, rows, y, self.costs[positions], c, ends, self.data.settings)
        for pair, (first, last), (solution, done) in zip(
            batch, pairwise(ends), attempts, strict=True
        ):
            if not done:
                data = copy(part or self._rows(*pair, positions[first:last]))
                data.settings = replace(data.settings, steps_taken=solution.steps)
                solution = classify(data, y[first:last], self.C, solution.c)
            elif (X := self.data.linear) is not None:
                solution = solution._replace(w=solution.c @ X[positions[first:last]])
            solutions.append(solution)
        return solutions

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
