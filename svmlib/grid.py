"""The search over C and γ, by cross-validation.

>>> from svmlib import datasets, selection
>>> X, y = datasets.moons()
>>> search(X, y, Cs=[0.01, 10], gammas=[0.01, 1], splits=selection.folds(y)).best
(10, 1)
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from svmlib.arrays import Array, Rows, centred, squared_norms
from svmlib.distances import squared_distances
from svmlib.exponentials import in_place
from svmlib.gram import centre_of
from svmlib.kernels import RBF, Kernel, Linear
from svmlib.models import Precomputed
from svmlib.multiclass import classify_pairs
from svmlib.selection import Split, Standardiser
from svmlib.solvers.budget import Settings
from svmlib.threads import parallel_map, workers
from svmlib.training_set import TrainingSet


@dataclass(frozen=True)
class SearchResult:
    """Held-out accuracy over a grid."""

    Cs: Sequence[float]
    gammas: Sequence[float]
    scores: Array
    """Shape (C, γ, fold)."""
    warnings: Sequence[Warning]

    @property
    def best(self) -> tuple[float, float]:
        """The (C, γ) of highest mean accuracy. A tie goes to the first C, then the first γ."""
        i, j = divmod(int(self.scores.mean(axis=2).argmax()), len(self.gammas))
        return self.Cs[i], self.gammas[j]


def search(
    X: Rows,
    y: Array,
    Cs: Sequence[float],
    gammas: Sequence[float],
    splits: Sequence[Split],
    standardise: bool = False,
    kernel: Callable[[float], Kernel] = RBF,
    **settings: Any,
) -> SearchResult:
    """Cross-validate a classifier at every C and γ, standardising inside each fold if asked.

    A fold's distances serve every γ, a kernel matrix serves every C, and each fit starts from
    the one at the next smaller C.
    """
    options = Settings(**{"exact": False, "many": True, **settings})
    scores = np.empty((len(Cs), len(gammas), len(splits)))
    tasks = list(product(range(len(splits)), range(len(gammas))))

    @lru_cache(maxsize=1 + workers(len(tasks)) // len(gammas))
    def fold(number: int) -> _Fold:
        return _Fold(X, y, splits[number], standardise, options)

    def score_each_C(task: tuple[int, int]) -> list[Warning]:
        number, j = task
        scores[:, j, number], warnings = fold(number).accuracies(kernel(gammas[j]), Cs)
        return warnings

    found = parallel_map(score_each_C, tasks)
    return SearchResult(Cs, gammas, scores, [warning for some in found for warning in some])


class _Fold:
    """The rows that one fold trains on, and those that it holds out."""

    def __init__(
        self, X: Rows, y: Array, split: Split, standardise: bool, settings: Settings
    ) -> None:
        seen, unseen = split
        # With each class's rows together, a pair's part of K is quick to copy.
        seen = np.arange(len(y))[seen][np.argsort(y[seen], kind="stable")]
        self.seen, self.unseen = X[seen], X[unseen]
        self.answers, self.settings = y[unseen], settings
        if standardise:
            scale = Standardiser.fit(self.seen)
            self.seen, self.unseen = scale(self.seen), scale(self.unseen)
        self.classes, self.labels = np.unique(y[seen], return_inverse=True)
        self.distances: list[Array] = []

    def _matrices(self, kernel: Kernel) -> list[Array]:
        """Return the kernel of the seen rows, and of the unseen ones, with the seen rows."""
        centre = centre_of(kernel, self.seen)
        Z, unseen = centred(self.seen, centre), centred(self.unseen, centre)
        # Beyond this size the kernel has to repair its own distances.
        if isinstance(kernel, RBF) and kernel.gamma * squared_norms(Z).max() < 1e5:
            self.distances = self.distances or [squared_distances(A, Z) for A in (Z, unseen)]
            return [in_place(np.exp, -kernel.gamma * D) for D in self.distances]
        return [kernel(A, Z) for A in (Z, unseen)]

    def accuracies(self, kernel: Kernel, Cs: Sequence[float]) -> tuple[Array, list[Warning]]:
        """Return the held-out accuracy at each C, and the fits' warnings."""
        n, K, K_unseen = len(self.labels), None, None
        # The distances and the kernel matrices must both fit.
        fits = 16 * n * (n + len(self.answers)) <= self.settings.cache_bytes
        if fits and not isinstance(kernel, Linear):
            with np.errstate(over="ignore", invalid="ignore"):
                K, K_unseen = self._matrices(kernel)
        data = TrainingSet(self.seen, kernel, None, self.settings, K=K)
        accuracy, warnings = np.empty(len(Cs)), []
        start, last = None, 0
        for i in np.argsort(Cs):
            if start is not None and np.abs(start).max() < Cs[last] and not warnings:
                # No coefficient reached the smaller C, so a larger one changes nothing.
                accuracy[i] = accuracy[last]
                continue
            if start is not None and np.isfinite(Cs[i]):
                # Scaling keeps c feasible, and keeps on their bounds those that were there.
                start = start / Cs[last] * Cs[i]
            model = classify_pairs(data, self.labels, Cs[i], start)
            if K_unseen is None:
                guesses = model.predict(self.unseen)
            else:
                by_number = replace(model, kernel=Precomputed(), vectors=model.support)
                guesses = by_number.predict(K_unseen)
            accuracy[i] = np.count_nonzero(self.classes[guesses] == self.answers) / len(guesses)
            warnings += [fit.warning for fit in model.fits if fit.warning]
            start, last = model.c, i
        return accuracy, warnings
