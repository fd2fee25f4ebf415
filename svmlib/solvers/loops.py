"""The compiler's own versions of a few array operations. They hold no part of any algorithm.

NumPy's spelling of these is slow under numba, or takes it seconds to compile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite.binding import add_symbol
from numba import types
from numba.extending import get_cython_function_address, intrinsic

from svmlib import arrays
from svmlib.arrays import Array, Indices, Mask

# Linked by name, because machine code that holds an address cannot be cached.
add_symbol("svmlib_dgesv", get_cython_function_address("scipy.linalg.cython_lapack", "dgesv"))
_dgesv: Any = types.ExternalFunction("svmlib_dgesv", types.void(*[types.uintp] * 8))


def where_array(condition: Mask, values: Array, otherwise: Array) -> Array:
    chosen = np.empty(len(values))
    for i in range(len(values)):
        first, second = values[i], otherwise[i]
        chosen[i] = first if condition[i] else second
    return chosen


def where_number(condition: Mask, values: Array, otherwise: float) -> Array:
    chosen = np.empty(len(values))
    for i in range(len(values)):
        value = values[i]
        chosen[i] = value if condition[i] else otherwise
    return chosen


def where(condition: Any, values: Any, otherwise: Any) -> Any:
    """Return the loop for arguments of these numba types."""
    return where_array if isinstance(otherwise, types.Array) else where_number


def clip(values: Array, lower: Array, upper: Array) -> Array:
    clipped = np.empty(len(values))
    for i in range(len(values)):
        value, low, high = values[i], lower[i], upper[i]
        clipped[i] = low if value < low else high if value > high else value
    return clipped


@intrinsic
def _greater(context: Any, first: Any, second: Any) -> Any:
    """`max` of two floats, spelt so that a loop over it compiles to vector instructions."""

    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        no_nans = ("nnan", "nsz")
        return builder.select(builder.fcmp_ordered(">", *pair, flags=no_nans), *pair, flags=no_nans)

    return types.float64(types.float64, types.float64), emit


def largest(values: Array) -> float:
    top = -np.inf
    for i in range(len(values)):
        top = _greater(top, values[i])  # type: ignore[call-arg]
    return top


def argmax(values: Array) -> int:
    top, first = arrays.largest(values), np.int32(len(values) - 1)
    for i in range(len(values)):
        first = min(first, np.int32(i) if values[i] == top else np.int32(2**31 - 1))
    return int(first)


def sum_by(groups: Indices, values: Array) -> Array:
    sums, count = np.zeros(len(groups)), 0
    for i in range(len(groups)):
        sums[groups[i]] += values[i]
        count = max(count, groups[i] + 1)
    return sums[:count]


def combine_rows(K: Array, rows: Indices, c: Array) -> Array:
    total, last = np.zeros(K.shape[1]), len(rows) - 1
    # Four rows at a time, so that the total is read and written a quarter as often.
    for k in range(0, last - 2, 4):
        p, q, r, s = K[rows[k]], K[rows[k + 1]], K[rows[k + 2]], K[rows[k + 3]]
        cp, cq, cr, cs = c[k], c[k + 1], c[k + 2], c[k + 3]
        for j in range(len(total)):
            total[j] += cp * p[j] + cq * q[j] + cr * r[j] + cs * s[j]
    for k in range(len(rows) // 4 * 4, len(rows)):
        p, cp = K[rows[k]], c[k]
        for j in range(len(total)):
            total[j] += cp * p[j]
    return total


def gather(K: Array, rows: Indices, columns: Indices) -> Array:
    block = np.empty((len(rows), len(columns)), K.dtype)
    for i in range(len(rows)):
        row = K[rows[i]]
        for j in range(len(columns)):
            block[i, j] = row[np.uintp(columns[j])]
    return block


def bordered(block: Array, edge: float) -> Array:
    m = len(block)
    matrix = np.full((m + 1, m + 1), edge)
    for i in range(m):
        for j in range(m):
            matrix[i, j] = block[i, j]
    return matrix


def solve_symmetric(system: Array, target: Array) -> Array:
    # LAPACK takes its numbers by address: the size, the count of targets, and its verdict.
    numbers = np.ones(3 + len(target), np.int32)
    numbers[0] = len(target)
    size = numbers.ctypes.data
    one, verdict, pivots = size + np.uintp(4), size + np.uintp(8), size + np.uintp(12)
    _dgesv(size, one, system.ctypes.data, size, pivots, target.ctypes.data, size, verdict)
    if numbers[2]:
        raise np.linalg.LinAlgError("Singular matrix")
    return target


TWINS: dict[Callable[..., Any], Callable[..., Any]] = {
    arrays.argmax: argmax,
    arrays.bordered: bordered,
    arrays.clip: clip,
    arrays.combine_rows: combine_rows,
    arrays.gather: gather,
    arrays.largest: largest,
    arrays.solve_symmetric: solve_symmetric,
    arrays.sum_by: sum_by,
}
