"""Squared distances between rows: one matrix product, and right far from the origin too."""

import numpy as np

from svmlib.arrays import EPSILON, Array, Rows, inner_products, is_sparse, slices, squared_norms

# The expansion below errs by about EPSILON times this, which no fit notices.
SAFE_SIZE = 1e3
# exp(−50) is far below rounding, so an RBF kernel cannot tell larger values apart.
_FAR = 50.0


def squared_distances(X: Rows, Z: Rows, times: float = 1.0) -> Array:
    """Return `times` · ‖x − z‖² for each row x of X and z of Z."""
    x_terms, z_terms = times * squared_norms(X), times * squared_norms(Z)
    if is_sparse(X) or is_sparse(Z) or X.shape[1] > 64:
        D = inner_products(X, Z)
        D *= -2 * times
        D += x_terms[:, None]
        D += z_terms
    else:
        # Two more columns let the product add the norms too, and spare three passes over D.
        D = widen(X * (-2 * times), x_terms, 1.0) @ widen(Z, 1.0, z_terms).T
    size = np.abs(x_terms).max(initial=0) + np.abs(z_terms).max(initial=0)
    if size > SAFE_SIZE:
        # ‖x‖² + ‖z‖² − 2x·z cancels for near pairs, so take those from their differences.
        i, j = np.nonzero(np.abs(D) < _FAR + EPSILON * X.shape[1] * size)
        for run in slices(len(i), 2**18 // (1 + X.size // X.shape[0] + Z.size // Z.shape[0])):
            D[i[run], j[run]] = times * squared_norms(X[i[run]] - Z[j[run]])
    return D


def widen(X: Array, first: Array | float, second: Array | float, dtype: type = float) -> Array:
    """Return X with two more columns."""
    wide: Array = np.empty((X.shape[0], X.shape[1] + 2), dtype)
    wide[:, :-2], wide[:, -2], wide[:, -1] = X, first, second
    return wide
