"""What SVC, SVR and OneClassSVM share: kernels by name, and scikit-learn's fitted attributes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlib.arrays import Array, Indices, Rows, is_sparse
from svmlib.estimators.inputs import UserKernel, read_rows, read_weights
from svmlib.estimators.parameters import check_parameters
from svmlib.estimators.running import all_cores
from svmlib.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid, scale_gamma
from svmlib.models import Precomputed


def make_kernel(estimator: Any, gamma: float) -> Kernel:
    """Return the kernel that an estimator's parameters name."""
    match estimator.kernel:
        case "linear":
            return Linear()
        case "poly":
            return Polynomial(int(estimator.degree), gamma, float(estimator.coef0))
        case "rbf":
            return RBF(gamma)
        case "sigmoid":
            return Sigmoid(gamma, float(estimator.coef0))
        case "precomputed":
            return Precomputed()
    return UserKernel(estimator.kernel)


def finite_scores(score: Callable[[Rows], Array], X: Rows) -> Array:
    """Return score(X), unless it overflows."""
    with np.errstate(over="ignore", invalid="ignore"):
        scores = score(X)
    if not np.isfinite(scores).all():
        raise ValueError("The kernel overflows on these rows: their values are too large.")
    return scores


class KernelEstimator(BaseEstimator):
    """The parts of fitting and scoring that do not depend on the task."""

    kernel: Any
    gamma: Any
    _model: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _prepare(self, X: Any, sample_weight: Any) -> tuple[Rows, Array | None, Kernel]:
        """Check the parameters and the rows, and settle γ."""
        check_parameters(self)
        # A fit that fails must not leave the last model beside the new attributes.
        self.__dict__.pop("_model", None)
        X = read_rows(self, X, fitting=True)
        weights = read_weights(sample_weight, X.shape[0])
        if self.kernel == "precomputed" and X.shape[0] != X.shape[1]:
            raise ValueError(f"A precomputed kernel must be a square matrix, not {X.shape}.")
        if self.kernel not in ("poly", "rbf", "sigmoid"):
            self._gamma = 0.0
        elif self.gamma == "scale":
            # BLAS's threads, once woken, would compete with the fit's for a while.
            with np.errstate(over="ignore", invalid="ignore"), self._cores(X):
                self._gamma = scale_gamma(X, weights)
        else:
            self._gamma = 1 / X.shape[1] if self.gamma == "auto" else float(self.gamma)
        return X, weights, make_kernel(self, self._gamma)

    def _cores(self, X: Rows) -> Any:
        # A user's kernel may not be safe to call from several threads.
        return all_cores(self.kernel in ("poly", "rbf", "sigmoid") and X.shape[0] >= 2000)

    def _record(self, X: Rows, support: Indices, c: Array, b: Array, fits: Sequence[Any]) -> None:
        """Set the attributes that scikit-learn's kernel machines have."""
        self.gamma_ = self._gamma
        self.shape_fit_ = X.shape
        self.support_ = support.astype(np.int32)
        self.support_vectors_ = (
            np.empty((0, 0)) if self.kernel == "precomputed" else _like(X, X[support])
        )
        self.dual_coef_ = _like(X, c)
        self.intercept_ = b
        self.fit_status_ = int(any(fit.warning for fit in fits))

    def _weights(self) -> Array:
        raise NotImplementedError

    @property
    def coef_(self) -> Array:
        """The weights w, for the linear kernel."""
        if self.kernel != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        check_is_fitted(self)
        return _like(self.support_vectors_, self._weights())

    def _score(self, X: Any, method: str = "decision_function") -> Array:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        X = read_rows(self, X)
        with self._cores(X):
            return finite_scores(getattr(self._model, method), X)


def _like(X: Rows, values: Rows) -> Rows:
    """Return values as scikit-learn would after training on X: sparse if X is."""
    if not is_sparse(X):
        return values
    as_array = get_config()["sparse_interface"] == "sparray"
    return sparse.csr_array(values) if as_array else sparse.csr_matrix(values)
