"""Folds, standardising and ROC curves, for use where scikit-learn is not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from svmlib.arrays import Array, Indices, column_variances
from svmlib.training_set import Fit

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
