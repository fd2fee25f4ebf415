"""Hand the solvers to numba, once that is worth the wait. Their steps do not change.

Compiled code can call no method, and can call only the functions that are listed here.
"""

import logging
import os
import zlib
from functools import cache, wraps
from inspect import getfile
from operator import getitem
from pathlib import Path
from types import FunctionType
from typing import Any, TypeAlias

import numpy as np

from svmlib import arrays, certificate, compiler, exponentials, gram, lazy_gram, problems
from svmlib.lazy_gram import LazyGram, slot_of
from svmlib.solvers import coordinate, newton, rounding, small, smo, spaces

# mypy finds no common type for functions of different signatures.
Function: TypeAlias = Any

# What Python asks for through `compiler.fast`.
_ENTRIES: list[Function] = [
    coordinate.sweep,
    lazy_gram.lazy_block,
    lazy_gram.lazy_subset,
    lazy_gram.lazy_times,
    newton.advance,
    newton.measure,
    small.solve_each,
    smo.run,
    spaces.kernel_move,
    spaces.weight_move,
]
# What those call, beside each other.
_PARTS: list[Function] = [
    certificate.bounds,
    certificate.duality_gap,
    certificate.intercept,
    certificate.intercept_range,
    certificate.kkt_violation,
    exponentials.exp_loop,
    exponentials.split,
    gram.product,
    lazy_gram.filled,
    lazy_gram.slot_of,
    lazy_gram.slots_of,
    lazy_gram.unfilled,
    newton.finish,
    newton.line_search,
    problems.classification,
    problems.make_feasible,
    rounding.assess,
    rounding.kernel_noise,
    rounding.snap,
    rounding.widening,
    small.solve_small,
    smo.choose_pair,
    smo.take_step,
    spaces.kernel_scores,
    spaces.kernel_space,
    spaces.solve_scaled,
]
# Liberties that let a function use quicker instructions.
_FAST_MATH: dict[Function, set[str]] = {
    smo.choose_pair: {"nnan", "nsz"},
    **{loop: {"contract"} for loop in (exponentials.split, *exponentials.LOOPS.values())},
}


@cache
def load() -> None:
    """Have `compiler.fast` give compiled functions, each built or read from disk at first use."""
    if os.environ.get("SVMLIB_COMPILE") == "0":
        return
    import numba

    from svmlib.solvers import loops

    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return
    twins: dict[Function, Function] = loops.TWINS | {
        gram.block: lazy_gram.lazy_block,
        gram.times: lazy_gram.lazy_times,
        spaces.solve_springs: spaces.solve_dense,
    }
    _teach(twins, loops.where)
    entries: dict[Function, Function] = {
        function: function for function in (*_ENTRIES, *exponentials.LOOPS.values())
    } | {
        arrays.combine_rows: loops.combine_rows,
        arrays.gather: loops.gather,
        arrays.where: loops.where_number,
    }
    # numba notices edits to an entry's own file only, so its name carries the others' checksum.
    files = {getfile(function) for function in (*_ENTRIES, *_PARTS, *twins, loops.where, _teach)}
    checksum = zlib.crc32(b"".join(Path(file).read_bytes() for file in sorted(files)))
    built = {}
    for function, body in entries.items():
        named = FunctionType(body.__code__, body.__globals__)
        named.__qualname__ = f"{body.__name__}_{checksum:x}"
        try:
            built[function] = numba.njit(cache=True, nogil=True, **_options(body))(named)
        except RuntimeError:
            # No folder can hold the machine code, and compiling in every process would not pay.
            return
    _announce(built[small.solve_each])
    compiler.machine_code.update(built)


def _options(function: Function) -> Any:
    return {"error_model": "numpy", "fastmath": _FAST_MATH.get(function, False)}


def _teach(twins: dict[Function, Function], choose_where: Function) -> None:
    """Tell numba how compiled code calls each function: as it stands, or by its twin."""
    from numba.extending import overload, register_jitable

    def always(twin: Function) -> Function:
        return wraps(twin)(lambda *types: twin)

    def is_lazy(K: Any) -> bool:
        return getattr(K, "instance_class", None) is LazyGram

    for function in (*_ENTRIES, *_PARTS):
        register_jitable(**_options(function))(function)
    for function, twin in twins.items():
        overload(function, strict=False, jit_options=_options(twin))(always(twin))
    overload(arrays.where, strict=False, jit_options=_options(arrays.where))(choose_where)
    # To SMO, a lazy gram looks like the matrix itself.
    overload(getitem)(lambda K, i: (lambda K, i: K.memory[slot_of(K, i)]) if is_lazy(K) else None)
    overload(np.diag)(lambda K: (lambda K: K.diagonal) if is_lazy(K) else None)


def _announce(entry: Any) -> None:
    """Explain the pause if this entry, the slowest to compile, is not on disk."""
    from numba.core import event

    class Notice(event.Listener):
        def on_start(self, happening: Any) -> None:
            if happening.data["dispatcher"] is entry:
                logging.getLogger("svmlib").warning(
                    "svmlib is compiling a solver. That takes about half a minute, and only once."
                )

        def on_end(self, happening: Any) -> None:
            pass

    event.register("numba:compile", Notice())
