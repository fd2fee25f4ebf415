"""The kernel matrix of a training set, stored or computed a tile at a time."""

from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from svmlib.arrays import (
    TILE,
    Array,
    Indices,
    Rows,
    combine_rows,
    gather,
    is_sparse,
    slices,
    squared_norms,
)
from svmlib.compiler import fast, is_loaded
from svmlib.distances import SAFE_SIZE, widen
from svmlib.kernels import RBF, Kernel, Linear, Polynomial, self_similarities
from svmlib.lazy_gram import EXPONENTIAL, MOST_WHOLE, LazyGram, filled, unfilled
from svmlib.threads import parallel_map, workers

# Past this many columns, matrix products give the whole of K sooner than its rows one by one.
_MOST_LAZY_COLUMNS = 64
# Multiplications that take about a tenth of a millisecond.
_WORK_FOR_A_THREAD = 4_000_000


def centre_of(kernel: Kernel, X: Rows) -> Array | None:
    """Return a point to measure X from, if the kernel's fits do not depend on the origin."""
    n = X.shape[0]
    if not n or not isinstance(kernel, Linear if is_sparse(X) else Linear | RBF):
        return None
    mean = np.full(n, 1 / n) @ X
    if not is_sparse(X):
        return mean
    # Only a column with no zeros can sit far from the origin, and moving it fills in nothing.
    full = np.bincount(X.indices, minlength=len(mean)) == n
    return mean * full if full.any() else None


def _tiles(Z: Rows, m: int) -> tuple[list[slice], list[slice]]:
    """Cut the kernel values of m vectors with the rows of Z: return runs of each."""
    n, width = Z.shape[0], max(Z.size // Z.shape[0], 1)
    # Sparse and wide rows pay more to set up a product, so they take larger tiles.
    size = 32 * TILE if is_sparse(Z) else TILE * min(max(width // 32, 1), 8) * 8 // Z.itemsize
    height = min(m, int(size**0.5))
    count = -(-n // max(min(size // height, 32 * size // width), 1))
    # Each thread gets as many runs as any other, if there is enough work to repay waking it.
    threads = workers(n * (m + 8) * (width + 40) // _WORK_FOR_A_THREAD)
    count = -(-count // threads) * threads
    return slices(m, height), slices(n, -(-n // count))


def expansion(kernel: Kernel, vectors: Rows, c: Array, X: Rows) -> Array:
    """Return Σᵢ cᵢ k(vectorᵢ, x) for each row x of X. Each column of c gives its own sum."""
    scores = np.zeros((X.shape[0], *c.shape[1:]))
    if len(c) == 0 or X.shape[0] == 0:
        return scores
    vector_runs, runs = _tiles(X, len(c))
    bands = [(vectors[band], c[band]) for band in vector_runs]

    def fill(run: slice) -> None:
        part = X[run]
        for some_vectors, some_c in bands:
            K = kernel(part, some_vectors)
            scores[run] += K @ some_c.astype(K.dtype, copy=False)

    parallel_map(fill, runs)
    return scores


class StoredGram(NamedTuple):
    """A kernel matrix that is held in memory, or its rows and columns `chosen`. See `stored`."""

    K: Array
    chosen: Indices | None
    diagonal: Array

    def block(self, rows: Indices | None = None) -> Array:
        """Return the square matrix of these rows, or of all rows."""
        rows = self._in_K(rows)
        return self.K if rows is None else fast(gather)(self.K, rows, rows)

    def times(self, rows: Indices, c: Array) -> Array:
        """Return Σᵢ cᵢ K[rowsᵢ]."""
        total = fast(combine_rows)(self.K, self._in_K(rows), c)
        return total if self.chosen is None else total[self.chosen]

    def subset(self, rows: Indices) -> "StoredGram":
        """Return the kernel matrix of these rows alone."""
        return StoredGram(self.K, self._in_K(rows), self.diagonal[rows])

    def _in_K(self, rows: Any) -> Any:
        if self.chosen is None:
            return rows
        return self.chosen if rows is None else self.chosen[rows]


def stored(K: Array) -> StoredGram | LazyGram:
    """Return the whole of the matrix K as a gram."""
    gram = StoredGram(K, None, K.diagonal().astype(float))
    return (lazy(gram) if len(K) <= MOST_WHOLE else None) or gram


class ComputedGram:
    """A kernel matrix that is never held whole. Its methods match those of `StoredGram`."""

    def __init__(self, kernel: Kernel, X: Rows, diagonal: Array | None = None) -> None:
        self.kernel, self.X = kernel, X
        self.diagonal = self_similarities(kernel, X) if diagonal is None else diagonal

    def block(self, rows: Indices | None = None) -> Array:
        part = self.X if rows is None else self.X[rows]
        return np.ascontiguousarray(self.kernel(part, part))

    def times(self, rows: Indices, c: Array) -> Array:
        if isinstance(self.kernel, Linear):
            return self.X @ (c @ self.X[rows])
        return expansion(self.kernel, self.X[rows], c, self.X)

    def subset(self, rows: Indices) -> "ComputedGram":
        return ComputedGram(self.kernel, self.X[rows], self.diagonal[rows])

    def scores_at(self, rows: Indices, c: Array) -> Array:
        """Return these entries of Kc."""
        support = c.nonzero()[0]
        runs = (support[run] for run in slices(len(support), 1024))
        return sum(
            (c[run] @ self.kernel(self.X[run], self.X[rows]) for run in runs), np.zeros(len(rows))
        )

    def store(self, K: Array) -> StoredGram:
        """Compute the whole of K in the given array, each value once for both its places."""

        def fill_tile(runs: tuple[slice, slice]) -> None:
            rows, columns = runs
            K[rows, columns] = tile = self.kernel(self.X[rows], self.X[columns])
            K[columns, rows] = tile.T

        parallel_map(fill_tile, list(combinations_with_replacement(slices(len(K), 512), 2)))
        return StoredGram(K, None, self.diagonal)

    def fill(self, rows: Indices, out: Array) -> None:
        """Write these rows of K into `out`."""
        vectors = self.X[rows]

        def fill_run(run: slice) -> None:
            out[:, run] = self.kernel(vectors, self.X[run])

        parallel_map(fill_run, _tiles(self.X, len(rows))[1])


Gram = StoredGram | ComputedGram | LazyGram


def lazy(gram: Gram) -> LazyGram | None:
    """Return the matrix as a `LazyGram`, if its kernel and its rows suit one."""
    if isinstance(gram, LazyGram):
        return gram
    if not is_loaded():
        return None
    if isinstance(gram, StoredGram):
        usable = gram.chosen is None and gram.K.flags.writeable and gram.K.dtype == float
        return filled(gram.K, gram.diagonal) if usable else None
    kernel, X = gram.kernel, gram.X
    if is_sparse(X) or X.dtype != float or X.shape[1] > _MOST_LAZY_COLUMNS:
        return None
    if isinstance(kernel, RBF) and (terms := kernel.gamma * squared_norms(X)).max() < SAFE_SIZE / 2:
        left, right = widen(2 * kernel.gamma * X, -terms, 1), widen(X, 1, -terms)
        degree = EXPONENTIAL
    elif isinstance(kernel, Polynomial) and kernel.degree > 0:
        left, right = widen(kernel.gamma * X, kernel.coef0, 0), widen(X, 1, 0)
        degree = int(kernel.degree)
    elif isinstance(kernel, Linear):
        left, right, degree = np.array(X, order="C"), X, 1
    else:
        return None
    return unfilled(left, np.array(right.T, order="C"), degree, gram.diagonal)


def in_memory(gram: Gram) -> StoredGram | LazyGram:
    """Return a small gram in a form that computes no value twice."""
    return lazy(gram) or stored(gram.block())


# Code that is also compiled can call no method, so it calls these two.


def block(gram: Gram, rows: Indices) -> Array:
    return gram.block(rows)


def times(gram: Gram, rows: Indices, c: Array) -> Array:
    return gram.times(rows, c)


def product(gram: Gram, c: Array) -> Array:
    """Return Kc, reading only the rows of K that c needs."""
    rows = c.nonzero()[0]
    return times(gram, rows, c[rows])


def is_indefinite(gram: Gram, most_rows: int) -> bool:
    """Return whether some evenly spaced rows show K not to be positive semi-definite."""
    n = len(gram.diagonal)
    # Most invalid kernels give themselves away on the first, small sample.
    for size in sorted({min(n, 48), min(n, most_rows)}):
        K = gram.block(np.arange(size) * n // size)
        # The allowance covers a valid matrix that was rounded to float32.
        allowance = 3e-7 * size**0.5 * np.abs(K).max() or 1.0
        if not np.isfinite(allowance):
            raise ValueError("The kernel gave NaN or infinity.")
        if np.abs(K - K.T).max() > allowance:
            raise ValueError("The kernel matrix is not symmetric: k(x, z) must equal k(z, x).")
        try:
            np.linalg.cholesky(K + allowance * np.eye(size))
        except np.linalg.LinAlgError:
            return True
    return False
