"""Where compiled functions are looked up. `solvers/compiled.py` supplies them, on the desktop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

machine_code: dict[Callable[..., Any], Callable[..., Any]] = {}


def is_loaded() -> bool:
    """Return whether `fast` gives compiled functions."""
    return bool(machine_code)


def fast(function: Function, fitting: bool = True) -> Function:
    """Return the compiled function, if the compiler is loaded and the arguments are `fitting`."""
    return cast(Function, machine_code.get(function, function)) if fitting else function
