"""Spread work over the cores. NumPy and compiled code let go of the interpreter's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor
from contextvars import ContextVar
from threading import Event
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool(NamedTuple):
    """Threads, and how many there are."""

    executor: Executor
    size: int


# The estimators set this. It stays empty in the browser and inside the pool's own threads.
pool: ContextVar[Pool | None] = ContextVar("pool", default=None)
_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


def workers(tasks: int) -> int:
    """Return how many of so many tasks `parallel_map` runs at once."""
    threads = pool.get()
    # With few tasks, it is better to leave the threads to the work inside each.
    return threads.size if threads and 2 * tasks > threads.size and tasks > 1 else 1


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Return ``[work(item) for item in items]``, using the pool if there is one."""
    threads = pool.get()
    if threads is None or workers(len(items)) == 1:
        return [work(item) for item in items]
    abandoned = Event()

    def watched(item: Item) -> Result:
        _abandoned.set(abandoned)
        return work(item)

    try:
        return list(threads.executor.map(watched, items))
    finally:
        abandoned.set()


def stop_if_abandoned() -> None:
    """Raise in a pool's thread whose caller has left, as it does on Ctrl-C."""
    if (abandoned := _abandoned.get()) and abandoned.is_set():
        raise CancelledError
