"""What a fit is asked to reach, and what it may spend."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from svmlib.threads import stop_if_abandoned

# Fits of up to this many rows are exact to rounding.
EXACT_ROWS = 600

# Called now and then with the steps so far and the KKT violation. It may raise to cancel.
Progress: TypeAlias = Callable[[int, float], None]


@dataclass(frozen=True)
class Settings:
    """The options that all dual fits share."""

    tol: float = 1e-3
    """The largest relative duality gap, and the largest KKT violation in units of the scores."""
    max_steps: int | None = None
    cache_bytes: float = 200 * 2**20
    progress: Progress | None = None
    patience: float = 0.5
    """A factor on SMO's steps before Newton's method takes over. Compiled SMO deserves 1."""
    exact: bool | None = None
    """Whether to finish exact to rounding. By default, small problems do."""
    many: bool = False
    """Whether the fit is one of many small ones, which repay compiling `small.py`."""
    steps_taken: int = 0
    """The steps of SMO that went into the start, and count against the budgets."""

    @property
    def reachable_tol(self) -> float:
        """`tol`, unless that would be lost in the widening that keeps points off their margins."""
        return max(float(self.tol), 1e-9)


def smo_budget(settings: Settings, n: int, equations: int) -> int:
    """Return the SMO steps on n variables that take about as long as Newton's method would."""
    # Microseconds for a step of each, as measured when compiled. Newton's method takes about 20,
    # and handing over after a third of that time was quickest on average.
    newton = 80 + equations**3 / 25_000 + equations * n / 2000
    smo = 0.3 + n / 400
    return n + min(int(7 * settings.patience * newton / smo), 60 * n)


class Meter:
    """Counts a fit's steps against its budget, and reports progress."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.steps = settings.steps_taken

    @property
    def left(self) -> int:
        """The steps that may still be taken."""
        limit = self.settings.max_steps
        return 2**62 if limit is None else max(limit - self.steps, 0)

    def count(self, steps: int, violation: float) -> None:
        """Record some steps, taken when the KKT violation was as given."""
        stop_if_abandoned()
        self.steps += steps
        if self.settings.progress is not None:
            self.settings.progress(self.steps, violation)
