"""Array types, and the few operations that differ between dense and sparse rows."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
# A NumPy array or a SciPy CSR array. The browser has no SciPy, so the type cannot be named.
Rows: TypeAlias = Any

EPSILON = float(np.finfo(np.float64).eps)
# A tile of this many values stays in the processor's cache between the passes over it.
TILE = 2**16


# The compiler has its own versions of the next nine, in `solvers/loops.py`.


def where(condition: Mask, values: Array, otherwise: Array | float) -> Array:
    """Return `np.where` of the same arguments."""
    return np.where(condition, values, otherwise)


def clip(values: Array, lower: Array, upper: Array) -> Array:
    """Return `np.clip` of the same arguments, without the time that it takes to check them."""
    return np.minimum(np.maximum(values, lower), upper)


def argmax(values: Array) -> int:
    """Return where the largest value first stands."""
    return int(values.argmax())


def largest(values: Array) -> float:
    """Return a vector's maximum. On short vectors this takes a fifth of the time of `max`."""
    return float(values[values.argmax()])


def combine_rows(K: Array, rows: Indices, c: Array) -> Array:
    """Return Σᵢ cᵢ K[rowsᵢ], copying only a tile of K at a time."""
    c = c.astype(K.dtype, copy=False)
    if len(rows) * K.shape[1] <= TILE:
        return np.asarray(c @ K.take(rows, axis=0), dtype=float)
    total = np.zeros(K.shape[1])
    for run in slices(len(rows), max(TILE // K.shape[1], 8)):
        total += c[run] @ K.take(rows[run], axis=0)
    return total


def gather(K: Array, rows: Indices, columns: Indices) -> Array:
    """Return the entries of K in these rows and columns."""
    if 6 * len(columns) > K.shape[1]:
        return K.take(rows, axis=0).take(columns, axis=1)
    return K.take(rows[:, None] * K.shape[1] + columns)


def sum_by(groups: Indices, values: Array) -> Array:
    """Return the sum of the values in each of the groups 0, 1, 2, ..."""
    return np.asarray(np.bincount(groups, values), dtype=float)


def bordered(block: Array, edge: float) -> Array:
    """Return a square matrix with one more row and column, which hold `edge`."""
    matrix = np.empty((len(block) + 1, len(block) + 1))
    matrix[:-1, :-1], matrix[-1], matrix[:, -1] = block, edge, edge
    return matrix


def solve_symmetric(system: Array, target: Array) -> Array:
    """Return v such that system @ v = target. Both arguments may be overwritten."""
    return np.linalg.solve(system, target)  # type: ignore[return-value]


def is_sparse(X: Rows) -> bool:
    """Return whether X is one of SciPy's sparse arrays."""
    return hasattr(X, "toarray")


def dense(X: Rows) -> Array:
    """Return X as a NumPy array."""
    return X.toarray() if is_sparse(X) else X


def centred(X: Rows, centre: Array | None) -> Rows:
    """Return X − centre. Sparse rows stay sparse wherever the centre is zero."""
    if centre is None:
        return X
    if is_sparse(X):
        return X - type(X)(np.ones((X.shape[0], 1))) @ type(X)(centre[None])
    return X - centre


def squared_norms(X: Rows) -> Array:
    """Return ‖x‖² for each row x of X."""
    return (X * X).sum(axis=1) if is_sparse(X) else np.einsum("ij,ij->i", X, X)


def inner_products(X: Rows, Z: Rows) -> Array:
    """Return the matrix of x·z for each row x of X and z of Z."""
    # Rows that are a tenth full multiply faster as dense ones. Callers pass tiles, not all rows.
    X, Z = (dense(A) if 10 * A.size >= A.shape[0] * A.shape[1] else A for A in (X, Z))
    return dense(X @ Z.T)


def slices(n: int, size: int) -> list[slice]:
    """Cut range(n) into near-equal runs of at most `size`."""
    count = -(-n // max(size, 1))
    return [slice(n * k // count, n * (k + 1) // count) for k in range(count)]


def column_variances(X: Rows, weights: Array | None = None) -> Array:
    """Return each column's weighted variance, from deviations so that an offset cannot cancel."""
    n, d = X.shape
    share = np.full(n, 1 / n) if weights is None else weights / weights.sum()
    if is_sparse(X):
        mean = share @ X
        stored = np.repeat(share, np.diff(X.indptr))
        zeros = 1 - np.bincount(X.indices, stored, d)
        zeros[np.bincount(X.indices, minlength=d) == n] = 0
        deviations = X.data - mean[X.indices]
        return np.bincount(X.indices, stored * deviations**2, d) + zeros * mean**2
    # Measured from a row, a constant column has a variance of exactly zero.
    origin = X[share.argmax()]
    sums, squares = np.zeros(d), np.zeros(d)
    for run in slices(n, 2**16 // d):
        deviations = X[run] - origin
        sums += share[run] @ deviations
        squares += share[run] @ np.square(deviations, out=deviations)
    return np.maximum(squares - sums**2, 0)
