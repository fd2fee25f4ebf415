"""Fitted models: plain values with a decision function."""

from dataclasses import dataclass

import numpy as np

from svmlib.arrays import Array, Rows, centred, is_sparse
from svmlib.gram import centre_of, expansion
from svmlib.kernels import RBF, Kernel


def _width(w_squared: float) -> float:
    return 2 / w_squared**0.5 if w_squared > 0 else np.inf


@dataclass(frozen=True)
class LinearModel:
    """The score f(x) = w·x + b, made by ``LinearModel(w, b)``.

    Training stores the score at the data's centre instead of at the origin, where a large
    offset would cancel its digits.
    """

    w: Array
    score_at_centre: float
    centre: Array | None = None

    @property
    def b(self) -> float:
        """The intercept: the score at the origin."""
        return float(self.score_at_centre - (0.0 if self.centre is None else self.centre @ self.w))

    @property
    def width(self) -> float:
        """The width 2/‖w‖ of the margin."""
        return _width(float(self.w @ self.w))

    def decision_function(self, X: Rows) -> Array:
        """Return f(x) for each row of X."""
        if self.centre is None or np.abs(self.centre) @ np.abs(self.w) < 1e3 * abs(
            self.score_at_centre
        ):
            return X @ self.w + self.b
        return centred(X, self.centre) @ self.w + self.score_at_centre

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """Return f at (x, y) for two features, with one row for each y."""
        return self.w[0] * xs + (self.w[1] * ys + self.b)[:, None]


@dataclass(frozen=True)
class KernelModel:
    """The score f(x) = Σ cᵢ k(vectorᵢ, x) + b."""

    kernel: Kernel
    vectors: Rows
    c: Array
    b: float
    w_squared: float = np.nan
    """‖w‖² in feature space."""

    @property
    def width(self) -> float:
        """The width 2/‖w‖ of the margin in feature space."""
        return _width(self.w_squared)

    def decision_function(self, X: Rows) -> Array:
        """Return f(x) for each row of X."""
        return kernel_scores(self.kernel, self.vectors, self.c, X) + self.b

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """Return f at (x, y) for two features, with one row for each y."""
        if isinstance(self.kernel, RBF):
            # A Gaussian bump is a bump along x times a bump along y.
            along_x = np.exp(-self.kernel.gamma * (xs - self.vectors[:, :1]) ** 2)
            along_y = np.exp(-self.kernel.gamma * (ys - self.vectors[:, 1:]) ** 2)
            return (along_y.T * self.c) @ along_x + self.b
        points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        return self.decision_function(points).reshape(len(ys), len(xs))


@dataclass(frozen=True)
class Precomputed:
    """Stands for a kernel whose values are given: a row of X holds k(x, xⱼ) for each training xⱼ.

    A model's vectors are then the numbers of its training rows.
    """

    def __call__(self, X: Array, vectors: Rows) -> Array:
        return X[:, vectors]


Model = LinearModel | KernelModel


def kernel_scores(kernel: Kernel, vectors: Rows, c: Array, X: Rows) -> Array:
    """Return Σ cᵢ k(vectorᵢ, x) for each row x of X, centring where that is free to do."""
    if isinstance(kernel, Precomputed):
        if 4 * len(vectors) < X.shape[1]:
            return X.take(vectors, axis=1) @ c
        spread = np.zeros((X.shape[1], *c.shape[1:]))
        spread[vectors] = c
        return X @ spread
    if isinstance(kernel, RBF) and not is_sparse(X):
        centre = centre_of(kernel, vectors)
        if centre is not None and kernel.gamma * centre @ centre > 10:
            vectors, X = vectors - centre, X - centre
    return expansion(kernel, vectors, c, X)
