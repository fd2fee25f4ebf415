"""Where panels go at a given width, and how their data units become pixels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmlib.arrays import Array
from svmlib.figures.scene import Limits, Panel, Scene, Ticks
from svmlib.figures.text import number, text_width

WIDE, NARROW = 720, 340
STACK_BELOW = 560
TALLEST_PANEL = 380
TICK_SIZE = 12.0
_TINY = 1e-300  # Stands for zero and below on a log axis.


def _warp(value: float, log: bool) -> float:
    return math.log10(max(value, _TINY)) if log else value


@dataclass
class Box:
    """A panel's plotting area, in pixels from the drawing's top left corner."""

    panel: Panel
    left: float
    top: float
    width: float
    height: float

    def __post_init__(self) -> None:
        panel = self.panel
        x0, x1 = (_warp(float(x), panel.xlog) for x in panel.xlim)
        y0, y1 = (_warp(float(y), panel.ylog) for y in panel.ylim)
        self._logs = panel.xlog, panel.ylog
        # A position's pixel is shift + scale × the position, or its logarithm.
        self._scale = self.width / (x1 - x0), -self.height / (y1 - y0)
        self._shift = self.left - x0 * self._scale[0], self.top - y1 * self._scale[1]
        self.scale: Array = np.array(self._scale)
        self.shift: Array = np.array(self._shift)
        # Boxes of equal geometry draw a mark alike.
        self.geometry = (*self.edges(), x0, x1, y0, y1, *self._logs)

    def edges(self, margin: float = 0.0) -> tuple[float, float, float, float]:
        """Return the left, top, right and bottom, each moved outward by `margin`."""
        right, bottom = self.left + self.width, self.top + self.height
        return self.left - margin, self.top - margin, right + margin, bottom + margin

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """Convert one position to a pixel."""
        return (
            self._shift[0] + self._scale[0] * _warp(x, self._logs[0]),
            self._shift[1] + self._scale[1] * _warp(y, self._logs[1]),
        )

    def pixels(self, points: Array) -> Array:
        """Convert an array of positions to pixels."""
        if any(self._logs):
            points = np.where(self._logs, np.log10(np.maximum(points, _TINY)), points)
        return self.shift + self.scale * points

    def position(self, pixel: Array) -> tuple[float, float]:
        """Convert a pixel to the nearest position in the panel, without meaningless digits."""
        edges = self.edges()
        warped = (np.minimum(np.maximum(pixel, edges[:2]), edges[2:]) - self.shift) / self.scale
        x, y = (
            10.0**value if log else round(value, 2 + math.ceil(math.log10(abs(scale))))
            for value, scale, log in zip(warped.tolist(), self._scale, self._logs, strict=True)
        )
        return x, y


def round_step(least: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(m * power for m in (1, 2, 5, 10) if m * power >= least * (1 - 1e-9))


def ticks(limits: Limits, log: bool, given: Ticks, most: float) -> dict[float, str]:
    """Return the labels of an axis by position: those given, or at most about `most`."""
    low, high = sorted(limits)
    if given is not None:
        labels = given if isinstance(given, Mapping) else {at: number(at) for at in given}
        return {at: label for at, label in labels.items() if low <= at <= high}
    return _round_ticks(float(low), float(high), log, most)


@lru_cache(maxsize=256)
def _round_ticks(low: float, high: float, log: bool, most: float) -> dict[float, str]:
    if log:
        low, high = math.log10(low), math.log10(high)
    least = (high - low) / max(most, 2.5)
    step = math.ceil(least) if log else round_step(least)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    places = [k * step for k in range(first, last + 1)]
    if log:
        return {10.0**at: number(10.0**at) for at in places}
    digits = max(3, math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1)
    return {at: number(at, digits) for at in places}


def y_ticks(panel: Panel, height: float) -> dict[float, str]:
    """Return the labels of the upright axis of a panel that is `height` pixels tall."""
    return ticks(panel.ylim, panel.ylog, panel.yticks, height / 36)


def x_ticks(panel: Panel, width: float) -> dict[float, str]:
    """Return the labels of the level axis of a panel that is `width` pixels wide."""
    return ticks(panel.xlim, panel.xlog, panel.xticks, width / 50)


def tick_room(labels: dict[float, str]) -> float:
    """Return the labels' width: at least four characters, so a panel stays put as limits change."""
    return text_width(max(labels.values(), key=len).rjust(4), TICK_SIZE) if labels else 0.0


def _padding(panel: Panel) -> tuple[float, float, float, float]:
    """Return the room for labels to the left, right, top and bottom of a panel."""
    top = 26.0 if panel.title else 8.0
    if not panel.axes:
        return 4.0, 4.0, top, 6.0
    left = tick_room(y_ticks(panel, TALLEST_PANEL)) + (24 if panel.ylabel else 7)
    return left, 12.0, top, 42.0 if panel.xlabel else 24.0


def _own_height(panel: Panel, width: float) -> float | None:
    if panel.equal:
        return min(width * panel.shape, TALLEST_PANEL)
    return None if panel.height is None else min(width * panel.height, TALLEST_PANEL)


def arrange(scene: Scene, width: float) -> tuple[list[Box], float]:
    """Return a box for each panel, and the height that they fill together."""
    count = len(scene.panels)
    columns = scene.columns or (2 if count == 4 else min(count, 3))
    if width < STACK_BELOW:
        columns = scene.narrow_columns
    boxes, top = [], 0.0
    for first in range(0, count, columns):
        row = scene.panels[first : first + columns]
        pads = [_padding(panel) for panel in row]
        room = width - sum(pad[0] + pad[1] for pad in pads)
        widths = [room * panel.weight / sum(other.weight for other in row) for panel in row]
        heights = [_own_height(panel, w) for panel, w in zip(row, widths, strict=True)]
        tallest = max(filter(None, heights), default=min(0.8 * max(widths), 300.0))
        top += max(pad[2] for pad in pads)
        left = 0.0
        for panel, pad, cell, own in zip(row, pads, widths, heights, strict=True):
            height = own or tallest
            used = height / panel.shape if panel.equal else cell
            boxes.append(Box(panel, left + pad[0] + (cell - used) / 2, top, used, height))
            left += pad[0] + cell + pad[1]
        top += tallest + max(pad[3] for pad in pads)
    return boxes, top
