"""What surrounds a fit on the desktop: the compiler, the cores, progress and warnings."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import count
from time import monotonic
from typing import Any

import sklearn.exceptions
from threadpoolctl import ThreadpoolController

from svmlib import errors, threads
from svmlib.solvers import compiled
from svmlib.solvers.budget import EXACT_ROWS

_fits = count()


class ConvergenceWarning(errors.ConvergenceWarning, sklearn.exceptions.ConvergenceWarning):
    """Both libraries' warning at once, so that a filter on either one catches it."""


def report(found: Iterable[Warning | None]) -> None:
    """Issue the first warning of each kind. One is enough when many pairs share a cause."""
    for warning in {type(w): w for w in reversed(list(found)) if w}.values():
        if isinstance(warning, errors.ConvergenceWarning):
            warning = ConvergenceWarning(*warning.args)
        warnings.warn(warning, stacklevel=3)


class ProgressPrinter:
    """Prints a fit's first report, and then one a second."""

    def __init__(self) -> None:
        self.due = 0.0

    def __call__(self, steps: int, violation: float) -> None:
        if monotonic() >= self.due:
            print(f"step {steps:,}: KKT violation {violation:.2g}", file=sys.stdout, flush=True)
            self.due = monotonic() + 1


def solver_settings(estimator: Any, rows: int) -> dict[str, Any]:
    """Return the estimator's options as training takes them, and compile SMO if that pays."""
    # One small fit is over long before the compiler has loaded. A second suggests many.
    if next(_fits) or rows > EXACT_ROWS:
        compiled.load()
    max_iter = getattr(estimator, "max_iter", -1)
    return {
        "tol": estimator.tol,
        "max_steps": None if max_iter == -1 else int(max_iter),
        "cache_bytes": getattr(estimator, "cache_size", 200) * 2**20,
        "progress": ProgressPrinter() if estimator.verbose else None,
        "patience": 1.0,
    }


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def all_cores(worthwhile: bool, most: int = 1024) -> Iterator[None]:
    """Give BLAS's threads to whole tiles instead, so that exp and the rest run in parallel too."""
    size = min((blas["num_threads"] for blas in _blas().info()), default=1) if worthwhile else 1
    if (size := min(size, most)) == 1:
        yield
        return
    with _blas().limit(limits=1), ThreadPoolExecutor(size - 1) as executor:
        token = threads.pool.set(threads.Pool(executor, size))
        try:
            yield
        finally:
            threads.pool.reset(token)
