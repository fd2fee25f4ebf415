"""Level curves and bands of a grid of scores, as outlines in which a row of NaN lifts the pen."""

from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import ArrayLike

from svmlib.arrays import Array

_GAP = np.full((1, 2), np.nan)
_OPTIONS: dict[str, Any] = {
    "corner_mask": True,
    "line_type": LineType.ChunkCombinedNan,
    "fill_type": FillType.ChunkCombinedOffset,
    "quad_as_tri": False,
    "z_interp": ZInterp.Linear,
}


def _joined(parts: list[Array]) -> Array:
    return np.concatenate([_GAP, *[piece for part in parts for piece in (part, _GAP)]])


class Contours:
    """Traces scores that have a row for each y. It leaves out those that are not finite."""

    def __init__(self, xs: Array, ys: Array, scores: Array) -> None:
        grid = np.empty((3, *scores.shape))
        grid[0], grid[1], grid[2] = xs, ys[:, None], scores
        finite = np.isfinite(grid[2])
        mask: Any = None if finite.all() else ~finite
        # `contour_generator` makes the same object, but its masked arrays cost more than tracing.
        self._tracer: Any = SerialContourGenerator(grid[0], grid[1], grid[2], mask, **_OPTIONS)

    def lines(self, levels: ArrayLike) -> Array:
        """Return the curves on which the score equals each level."""
        found = self._tracer.multi_lines(np.asarray(levels, dtype=float).ravel())
        return _joined([line for ((line,),) in found if line is not None])

    def band(self, low: float, high: float) -> Array:
        """Return the outline of the region where low < score ≤ high."""
        (points,), (offsets,) = self._tracer.filled(low, high)
        loops = [] if points is None else pairwise(offsets.tolist())
        return _joined([points[start:end] for start, end in loops])
