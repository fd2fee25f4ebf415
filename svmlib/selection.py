"""Folds, standardising, ROC curves and the search over C and γ, for use where scikit-learn is not.

>>> from svmlib import datasets
>>> X, y = datasets.moons()
>>> result = search(X, y, Cs=[0.01, 10], gammas=[0.01, 1], splits=folds(y))
>>> result.best
(10, 1)
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from svmlib.arrays import Array, Indices, Rows, centred, column_variances, squared_norms
from svmlib.distances import squared_distances
from svmlib.exponentials import in_place
from svmlib.gram import ComputedGram, stored
from svmlib.kernels import RBF, Kernel
from svmlib.models import Precomputed
from svmlib.multiclass import classify_pairs
from svmlib.solvers.budget import Settings
from svmlib.training_set import Fit, TrainingSet

Split: TypeAlias = tuple[Indices, Indices]


def folds(y: Array, k: int = 5, seed: int = 0, stratify: bool = True) -> list[Split]:
    """Return k pairs (training rows, held-out rows), sharing out each class."""
    if not 2 <= k <= len(y):
        raise ValueError(f"{len(y)} rows cannot make {k} folds.")
    order = np.random.default_rng(seed).permutation(len(y))
    if stratify:
        order = order[np.argsort(y[order], kind="stable")]
    fold = np.empty(len(y), dtype=int)
    fold[order] = np.arange(len(y)) % k
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(k)]


@dataclass(frozen=True)
class Standardiser:
    """Subtracts each column's mean and divides by its standard deviation, when called."""

    mean: Array
    scale: Array

    @classmethod
    def fit(cls, X: Array) -> "Standardiser":
        """Measure the training rows. A constant column keeps its scale."""
        scale = np.sqrt(column_variances(X))
        return cls(X.mean(axis=0), np.where(scale > 0, scale, 1.0))

    def __call__(self, X: Array) -> Array:
        return (X - self.mean) / self.scale


def held_out_scores(
    train: Callable[[Array, Array], Fit], X: Array, y: Array, splits: Sequence[Split]
) -> Array:
    """Return each row's score from the fit, ``train(X, y)``, that did not see it."""
    scores = np.full(len(y), np.nan)
    for seen, unseen in splits:
        model = train(X[seen], y[seen]).model
        scores[unseen] = model.decision_function(X[unseen])
    return scores


def roc_curve(scores: Array, y: Array) -> tuple[Array, Array, Array]:
    """Return the false positive rates, true positive rates and thresholds."""
    if not (np.any(y > 0) and np.any(y <= 0)):
        raise ValueError("An ROC curve needs rows of both classes.")
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    false_rate, true_rate = (
        1 - np.searchsorted(np.sort(group), thresholds) / len(group)
        for group in (scores[y <= 0], scores[y > 0])
    )
    return false_rate, true_rate, thresholds


def auc(scores: Array, y: Array) -> float:
    """Return the area under the ROC curve."""
    false_rate, true_rate, _ = roc_curve(scores, y)
    return float(np.trapezoid(true_rate, false_rate))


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
    scores, warnings = np.empty((len(Cs), len(gammas), len(splits))), []
    for fold, (seen, unseen) in enumerate(splits):
        X_seen, X_unseen = X[seen], X[unseen]
        if standardise:
            scale = Standardiser.fit(X_seen)
            X_seen, X_unseen = scale(X_seen), scale(X_unseen)
        classes, labels = np.unique(y[seen], return_inverse=True)
        for j, data in enumerate(_training_sets(X_seen, [*map(kernel, gammas)], options)):
            start, last_C, K_unseen = None, np.inf, None
            if not isinstance(data.gram, ComputedGram) and data.linear is None:
                K_unseen = data.kernel(X_unseen, X_seen)
            for i in np.argsort(Cs):
                if start is not None and np.isfinite(Cs[i]) and np.abs(start).max() >= last_C:
                    # Scaling keeps c feasible, and keeps on their bounds those that were there.
                    start = start / last_C * Cs[i]
                model = classify_pairs(data, labels, Cs[i], start)
                if K_unseen is None:
                    guesses = model.predict(X_unseen)
                else:
                    by_number = replace(model, kernel=Precomputed(), vectors=model.support)
                    guesses = by_number.predict(K_unseen)
                scores[i, j, fold] = np.mean(classes[guesses] == y[unseen])
                warnings += [fit.warning for fit in model.fits if fit.warning]
                start, last_C = model.c, Cs[i]
    return SearchResult(Cs, gammas, scores, warnings)


def _training_sets(X: Rows, kernels: Sequence[Kernel], settings: Settings) -> Iterator[TrainingSet]:
    """Yield X prepared for each kernel, with the whole kernel matrix if the cache can hold it."""
    distances = None
    for kernel in kernels:
        data = TrainingSet(X, kernel, None, settings)
        if 16 * X.shape[0] ** 2 <= settings.cache_bytes:
            Z = centred(X, data.centre)
            # Beyond this size the kernel has to repair its own distances.
            if isinstance(kernel, RBF) and kernel.gamma * squared_norms(Z).max() < 1e5:
                distances = squared_distances(Z, Z) if distances is None else distances
                data.gram = stored(in_place(np.exp, -kernel.gamma * distances))
            else:
                data.gram = stored(data.computed.block())
            data.rough = None
        yield data
