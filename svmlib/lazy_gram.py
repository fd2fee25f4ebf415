"""A small kernel matrix whose rows are computed when the compiled solvers first read them.

SMO reads only the rows of points that it moves, so an easy fit needs a small part of K.
Uncompiled, one product for the whole matrix is quicker, so the browser never comes here.
"""

from typing import NamedTuple

import numpy as np

from svmlib.arrays import Array, Indices, combine_rows, gather
from svmlib.compiler import fast
from svmlib.exponentials import exp_loop

# Stands for exp where a degree is expected.
EXPONENTIAL = -1
# Up to this many rows, SMO takes a matrix that is in memory as one block.
MOST_WHOLE = 1400


class LazyGram(NamedTuple):
    """K = (left @ right) ** degree, or its exp. The methods match those of `gram.StoredGram`."""

    left: Array
    right: Array
    degree: int
    diagonal: Array
    shape: tuple[int, int]
    memory: Array
    slot: Indices
    """Where each row is in the memory, or −1. The last entry counts the rows held."""

    def block(self, rows: Indices | None = None) -> Array:
        return fast(lazy_block)(self, np.arange(self.shape[0]) if rows is None else rows)

    def times(self, rows: Indices, c: Array) -> Array:
        return fast(lazy_times)(self, rows, c)

    def subset(self, rows: Indices) -> "LazyGram":
        return fast(lazy_subset)(self, rows)


def unfilled(left: Array, right: Array, degree: int, diagonal: Array) -> LazyGram:
    """Return the gram with no row computed yet. If it is large, only its subsets can be read."""
    n = len(left)
    slot = np.full(n + 1, -1)
    slot[n] = 0
    memory = np.empty((n if n <= MOST_WHOLE else 0, n))
    return LazyGram(left, right, degree, diagonal, (n, n), memory, slot)


def filled(K: Array, diagonal: Array) -> LazyGram:
    """Return the gram of a matrix that is all there, so that one compiled version serves both."""
    nothing = np.empty((0, 0))
    return LazyGram(nothing, nothing, 1, diagonal, K.shape, K, np.arange(len(K) + 1))


def lazy_subset(gram: LazyGram, rows: Indices) -> LazyGram:
    """Return the gram of these rows, which may repeat."""
    if not gram.left.size:
        return filled(lazy_block(gram, rows), gram.diagonal[rows])
    columns = np.arange(len(gram.right))
    left, right = gather(gram.left, rows, columns), gather(gram.right, columns, rows)
    return unfilled(left, right, gram.degree, gram.diagonal[rows])


def slot_of(gram: LazyGram, i: int) -> int:
    """Return where row i is held, computing it first if it is not."""
    if gram.slot[i] < 0:
        # Compiled code does not check its indices.
        assert gram.slot[-1] < len(gram.memory)
        gram.slot[i] = gram.slot[-1]
        gram.slot[-1] += 1
        row = gram.memory[gram.slot[i]]
        products = combine_rows(gram.right, np.arange(len(gram.right)), gram.left[i])
        if gram.degree == EXPONENTIAL:
            exp_loop(products)
        for j in range(len(row)):
            row[j] = products[j]
        for _ in range(gram.degree - 1):
            for j in range(len(row)):
                row[j] *= products[j]
    return gram.slot[i]


def slots_of(gram: LazyGram, rows: Indices) -> Indices:
    slots = np.empty(len(rows), np.intp)
    for k in range(len(rows)):
        slots[k] = slot_of(gram, rows[k])
    return slots


def lazy_block(gram: LazyGram, rows: Indices) -> Array:
    return gather(gram.memory, slots_of(gram, rows), rows)


def lazy_times(gram: LazyGram, rows: Indices, c: Array) -> Array:
    return combine_rows(gram.memory, slots_of(gram, rows), c)
