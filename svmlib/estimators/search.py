"""A search over C and γ with scikit-learn's interface."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import check_cv
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from svmlib.arrays import Array, is_sparse
from svmlib.estimators.inputs import read_classes, read_rows, read_targets
from svmlib.estimators.parameters import check_parameters
from svmlib.estimators.running import all_cores, report, solver_settings
from svmlib.estimators.svc import SVC
from svmlib.grid import search

# Each thread has a cache of its own, so this bounds the memory.
_MOST_THREADS = 8


class SVCSearch(ClassifierMixin, BaseEstimator):
    """An RBF ``SVC`` whose C and γ are chosen by cross-validated accuracy.

    It does the work of ``GridSearchCV`` in less time, by sharing distances and warm starts.

    Parameters
    ----------
    Cs, gammas
        The numbers to try.
    cv
        A number of stratified folds, or any scikit-learn splitter.
    standardise
        Standardise the features, inside each fold so that nothing leaks.
    tol, cache_size, verbose
        As for ``SVC``. Up to eight fits run side by side, each with a cache of its own.

    Attributes
    ----------
    best_params_, best_score_, best_estimator_
        The winner, its mean held-out accuracy, and its refit on all rows.
    scores_
        Held-out accuracy, indexed by C, γ and fold.

    Examples
    --------
    >>> from svmlib import SVCSearch, datasets
    >>> SVCSearch(Cs=[0.01, 10], gammas=[0.01, 1]).fit(*datasets.moons()).best_params_
    {'C': 10, 'gamma': 1}
    """

    def __init__(
        self,
        Cs: Sequence[float] = (0.01, 0.1, 1, 10, 100, 1000, 10_000),
        gammas: Sequence[float] = (1e-4, 1e-3, 0.01, 0.1, 1, 10, 100),
        *,
        cv: Any = 5,
        standardise: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool = False,
    ) -> None:
        self.Cs = Cs
        self.gammas = gammas
        self.cv = cv
        self.standardise = standardise
        self.tol = tol
        self.cache_size = cache_size
        self.verbose = verbose

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Try every pair of C and γ, then refit the best on all rows."""
        check_parameters(self)
        for name, given in (("Cs", self.Cs), ("gammas", self.gammas)):
            values = np.asarray(given)
            if (
                values.ndim != 1
                or not len(values)
                or values.dtype.kind not in "iuf"
                or not np.all(values > 0)
            ):
                raise ValueError(f"{name} must be a list of positive numbers, not {given!r}.")
        X = read_rows(self, X, fitting=True)
        if self.standardise and is_sparse(X):
            raise ValueError("standardise=True would centre sparse rows, and so make them dense.")
        y = read_targets(self, X, y)
        self.classes_ = read_classes(y, None, None).names
        splits = list(check_cv(self.cv, y, classifier=True).split(X, y, groups))
        settings = solver_settings(self, X.shape[0] * len(self.Cs) * len(self.gammas))
        with all_cores(True, most=_MOST_THREADS):
            result = search(
                X, y, list(self.Cs), list(self.gammas), splits, self.standardise, **settings
            )
        report(result.warnings)
        C, gamma = result.best
        self.scores_, self.best_params_ = result.scores, {"C": C, "gamma": gamma}
        self.best_score_ = float(result.scores.mean(axis=2).max())
        best = SVC(C=C, gamma=gamma, tol=self.tol, cache_size=self.cache_size)
        self.best_estimator_ = make_pipeline(StandardScaler(), best) if self.standardise else best
        self.best_estimator_.fit(X, y)
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the best model's scores."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.decision_function(read_rows(self, X))

    def predict(self, X: Any) -> Any:
        """Return the best model's classes."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict(read_rows(self, X))
