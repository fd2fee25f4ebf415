"""Hand the solvers to numba, once that is worth the wait. Their steps do not change."""

import zlib
from collections.abc import Callable
from functools import cache, wraps
from inspect import getfile
from operator import getitem
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from svmlib import arrays, certificate, compiler, exponentials, gram, lazy_gram, problems
from svmlib.lazy_gram import slot_of
from svmlib.solvers import newton, rounding, small, smo, spaces

# What Python asks for through `compiler.fast`.
_ENTRIES: list[Callable[..., Any]] = [
    lazy_gram.lazy_block,
    lazy_gram.lazy_times,
    lazy_gram.lazy_subset,
    smo.run,
    small.solve_small,
    newton.advance,
    newton.measure,
    spaces.kernel_move,
    spaces.weight_move,
]
# What those call.
_PARTS: list[Callable[..., Any]] = [
    certificate.bounds,
    certificate.duality_gap,
    certificate.intercept,
    certificate.intercept_range,
    certificate.kkt_violation,
    gram.product,
    lazy_gram.filled,
    lazy_gram.unfilled,
    lazy_gram.lazy_block,
    lazy_gram.lazy_subset,
    lazy_gram.lazy_times,
    problems.classification,
    lazy_gram.slot_of,
    lazy_gram.slots_of,
    newton.finish,
    newton.line_search,
    problems.make_feasible,
    rounding.assess,
    rounding.kernel_noise,
    rounding.snap,
    rounding.widening,
    smo.run,
    smo.take_step,
    spaces.kernel_move,
    spaces.kernel_scores,
    spaces.kernel_space,
    spaces.solve_scaled,
]


def _always(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return what numba asks of an overload: a choice of body, given the arguments' types."""
    return wraps(function)(lambda *types: function)


@cache
def load() -> None:
    """Have `compiler.fast` give compiled functions. Each compiles at its first call, or is read
    from numba's cache on disk."""
    from numba import njit
    from numba.extending import overload, register_jitable

    from svmlib.solvers import loops

    options = {"error_model": "numpy"}
    how = {"strict": False, "jit_options": options}
    twins: dict[Callable[..., Any], Callable[..., Any]] = {
        arrays.argmax: loops.argmax,
        arrays.largest: loops.largest,
        arrays.clip: loops.clip,
        arrays.bordered: loops.bordered,
        arrays.solve_symmetric: loops.solve_symmetric,
        arrays.sum_by: loops.sum_by,
        arrays.combine_rows: loops.combine_rows,
        arrays.gather: loops.gather,
        gram.block: lazy_gram.lazy_block,
        gram.times: lazy_gram.lazy_times,
        spaces.solve_springs: spaces.solve_dense,
    }
    overload(arrays.where, **how)(loops.where)
    for function, twin in twins.items():
        overload(function, **how)(_always(twin))
    for function in _PARTS:
        register_jitable(**options)(function)
    register_jitable(fastmath={"nnan", "nsz"}, **options)(smo.choose_pair)
    for function in (exponentials.split, exponentials.exp_loop):
        register_jitable(fastmath={"contract"}, **options)(function)

    # To SMO, a lazy gram looks like the matrix itself.
    def is_lazy(K: Any) -> bool:
        return getattr(K, "instance_class", None) is lazy_gram.LazyGram

    overload(getitem)(lambda K, i: (lambda K, i: K.memory[slot_of(K, i)]) if is_lazy(K) else None)
    overload(np.diag)(lambda K: (lambda K: K.diagonal) if is_lazy(K) else None)

    # numba notices edits to an entry's own file only, so its name carries the others' checksum.
    files = {
        getfile(function)
        for function in (*_PARTS, *_ENTRIES, *twins, exponentials.split, loops.where, _always)
    }
    checksum = zlib.crc32(b"".join(Path(file).read_bytes() for file in sorted(files)))

    def build(function: Callable[..., Any], **more: Any) -> Callable[..., Any]:
        named = FunctionType(function.__code__, function.__globals__)
        named.__qualname__ = f"{function.__name__}_{checksum:x}"
        return njit(cache=True, nogil=True, **options, **more)(named)

    compiler.machine_code.update(
        {function: build(function) for function in _ENTRIES}
        | {function: build(twins[function]) for function in (arrays.combine_rows, arrays.gather)}
        | {arrays.where: build(loops.where_number)}
        | {loop: build(loop, fastmath={"contract"}) for loop in exponentials.LOOPS.values()}
    )
