"""Steps that many figures share."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib.arrays import Array
from svmlib.datasets import Dataset
from svmlib.errors import NotSeparableError
from svmlib.figures.scene import Limits, Panel
from svmlib.figures.state import State
from svmlib.training import Fit, train_classifier


def refit(
    state: State, data: Dataset, *, key: Hashable = "fit", **settings: Any
) -> tuple[Fit | None, str]:
    """Train a classifier, starting from the last fit under `key`.

    `settings` go to `train_classifier`. Returns the fit, or None if there is none, and
    what to tell the reader (usually nothing).
    """
    X, y = data
    if len(set(y.tolist())) < 2:
        return None, "A boundary needs points of both classes. Add some, or reset."
    start = state.memo.get(key)
    if start is not None and len(start) != len(y):
        start = None
    try:
        fit = train_classifier(X, y, start=start, **settings)
    except NotSeparableError:
        return None, "The classes overlap: no boundary separates them, so there is no hard margin."
    state.memo[key] = fit.c
    return fit, str(fit.warning or "")


def draw_fit(panel: Panel, data: Dataset, fit: Fit | None, **points: Any) -> None:
    """Draw a fit's regions, boundary, margins and ringed support vectors, then the points.

    The remaining arguments go to `Panel.points`.
    """
    if fit is not None:
        panel.boundary(fit.model)
        panel.rings(data.X[fit.support], size=float(np.max(points.get("size", 4.5))) * 1.9)
    panel.points(data, **points)


def fit_readouts(fit: Fit | None) -> dict[str, float | str]:
    """Return the margin's width, the number of support vectors, the objective and the gap."""
    names = ("margin width", "support vectors", "objective", "duality gap")
    if fit is None:
        return dict.fromkeys(names, "none")
    # Below this the gap is rounding error, whose digits would only flicker.
    gap = fit.certificate.gap if fit.certificate.relative_gap > 1e-9 else 0.0
    values = fit.model.width, len(fit.support), fit.certificate.primal, gap
    return dict(zip(names, values, strict=True))


def limits(X: Array, *, pad: float = 0.1, shape: float | None = None) -> tuple[Limits, Limits]:
    """Return x and y limits around the rows of X, widened to height / width = `shape` if given."""
    low, high = (X.min(axis=0), X.max(axis=0)) if len(X) else (-np.ones(2), np.ones(2))
    centre = (low + high) / 2
    half = np.where(high > low, (high - low) * (0.5 + pad), np.maximum(1.0, 0.1 * np.abs(centre)))
    if shape is not None:
        half = np.maximum(half, [half[1] / shape, half[0] * shape])
    (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
    return (left, right), (bottom, top)


def convex_hull(points: Array) -> Array:
    """Return the corners of the smallest convex polygon around the points, anticlockwise."""
    ordered = sorted(set(map(tuple, points.tolist())))

    def chain(run: list[tuple[float, ...]]) -> list[tuple[float, ...]]:
        kept: list[tuple[float, ...]] = []
        for x, y in run:
            while len(kept) > 1:
                (ax, ay), (bx, by) = kept[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                kept.pop()
            kept.append((x, y))
        return kept[:-1]

    return np.array(chain(ordered) + chain(ordered[::-1]) or ordered).reshape(-1, 2)


def project(points: ArrayLike, azimuth: float, elevation: float) -> tuple[Array, Array]:
    """View rows (x, y, z) from a direction given in degrees, with z upright.

    Returns their places on the page, and their nearness: paint in rising order of that.
    """
    a, e = np.radians([azimuth, elevation])
    right = [np.cos(a), np.sin(a), 0.0]
    up = [-np.sin(a) * np.sin(e), np.cos(a) * np.sin(e), np.cos(e)]
    near = [np.sin(a) * np.cos(e), -np.cos(a) * np.cos(e), np.sin(e)]
    seen = np.asarray(points, dtype=float) @ np.array([right, up, near]).T
    return seen[..., :2], seen[..., 2]
