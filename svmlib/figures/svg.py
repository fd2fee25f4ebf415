"""How to draw: a scene as SVG text, with its axes and legend.

Each line of the text is one child of the root, and tabs part a group's children, so the ES module
touches only the elements that change.
"""

from collections.abc import Callable, Hashable
from itertools import groupby
from typing import Any, TypeAlias

from svmlib.figures import svg_marks
from svmlib.figures.layout import TICK_SIZE, WIDE, Box, arrange, tick_room, x_ticks, y_ticks
from svmlib.figures.marks import Arrow, Markers, Path
from svmlib.figures.scene import Scene
from svmlib.figures.svg_marks import color, escape, group, words
from svmlib.figures.text import text_width

LEGEND_SIZE = 12.5
Swatch: TypeAlias = tuple[str, str, float]


class Memory:
    """The parts of the last frame, each under all that decided it. In a drag, most recur."""

    def __init__(self) -> None:
        self._last: dict[Hashable, Any] = {}
        self._next: dict[Hashable, Any] = {}

    def recall(self, key: Hashable, draw: Callable[..., Any], *arguments: Any) -> Any:
        """Return the last frame's part under `key`, or else ``draw(*arguments)``."""
        part = self._next[key] = self._last.get(key) or draw(*arguments)
        return part

    def arrange(self, scene: Scene, width: float) -> tuple[list[Box], float]:
        """Return the scene's layout, which a drag needs again once the scene is drawn."""
        return self.recall((scene, width), arrange, scene, width)

    def turn(self) -> None:
        """End a frame, and forget what it did not use."""
        self._last, self._next = self._next, {}


def _rectangle(box: Box) -> str:
    return f'x="{box.left:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'


def _axes(box: Box, x_labels: dict[float, str], labels: dict[float, str]) -> list[str]:
    panel, (left, top, right, bottom) = box.panel, box.edges()
    middle = (left + right) / 2
    names = words(middle, top - 9, panel.title, 'font-weight="600"') if panel.title else ""
    if not panel.axes:
        return [f'<g text-anchor="middle" fill="currentColor">{names}</g>']
    notches, across, up = "", "", ""
    for at, text in x_labels.items():
        x, _ = box.pixel(at, panel.ylim[0])
        notches += f"M{x:.1f} {bottom:.1f}v4"
        across += words(x, bottom + 17, text)
    for at, text in labels.items():
        _, y = box.pixel(panel.xlim[0], at)
        notches += f"M{left:.1f} {y:.1f}h-4"
        up += words(left - 7, y + 4, text)
    names += words(middle, bottom + 35, panel.xlabel)
    upright = 'transform="rotate(-90)"'
    names += words(-(top + bottom) / 2, left - tick_room(labels) - 11, panel.ylabel, upright)
    numbers = f'{color("grey")} font-size="{TICK_SIZE:g}" fill="currentColor"'
    return [
        f'<g {color("faint")} fill="none" stroke="currentColor">'
        f'<rect {_rectangle(box)}/><path d="{notches}"/></g>',
        f'<g {numbers} text-anchor="middle">{across}</g>',
        f'<g {numbers} text-anchor="end">{up}</g>',
        f'<g text-anchor="middle" fill="currentColor">{names}</g>',
    ]


def _backdrop(box: Box, index: int) -> str:
    """Return the invisible sheet that takes presses on the panel itself."""
    role = ""
    if box.panel.area:
        label = escape(box.panel.area[0])
        role = f'data-handle="{index}:area:0" role="button" aria-label="{label}"'
    elif box.panel.press:
        role = f'data-press="{index}:{escape(box.panel.press)}:0"'
    return f'<rect data-panel="{index}" {role} {_rectangle(box)} fill="transparent"/>'


def _panel(box: Box, index: int, key: str, memory: Memory) -> list[str]:
    panel, clip, place = box.panel, f"{key}-{index}", (index, box.geometry)
    ticks = x_ticks(panel, box.width), y_ticks(panel, box.height)
    names = panel.title, panel.xlabel, panel.ylabel, panel.axes, *[(*t.items(),) for t in ticks]
    lines = [
        *memory.recall((place, names), _axes, box, *ticks),
        f'<clipPath id="{clip}"><rect {_rectangle(box)}/></clipPath>',
        _backdrop(box, index),
    ]
    # Only lines and fills are cut at the frame: a point on the edge stays whole.
    for cut, marks in groupby(panel.marks, lambda mark: isinstance(mark, (Path, Arrow))):
        drawn = [
            memory.recall((place, svg_marks.look(mark)), svg_marks.draw, mark, box, index)
            for mark in marks
        ]
        lines += [group(f'clip-path="url(#{clip})"', drawn)] if cut else drawn
    return [line or "<g/>" for line in lines]


def _swatch(mark: Path | Markers) -> Swatch:
    """Return how a mark looks in the legend: its paint, its shape and a marker's radius."""
    if isinstance(mark, Markers):
        return svg_marks.marker_paint(mark), mark.shape, 6.5 if mark.hollow else 4.5
    paint = svg_marks.path_paint(mark.color, mark.width, mark.dash, mark.opacity, mark.fill)
    return paint, "m60-60h120v120h-120z" if mark.fill else "m10 0h170", 0.0


def _legend(entries: tuple[tuple[str, Swatch], ...], width: float, top: float) -> tuple[str, float]:
    """Return the legend, in centred rows, and its height."""
    rows: list[list[tuple[str, Swatch, float]]] = []
    for text, swatch in entries:
        room = 36 + text_width(text, LEGEND_SIZE)
        if not rows or sum(entry[2] for entry in rows[-1]) + room > width:
            rows.append([])
        rows[-1].append((text, swatch, room))
    body = ""
    for line, row in enumerate(rows):
        x, y = max(0.0, width - sum(entry[2] for entry in row)) / 2, top + 11 + 20 * line
        for text, (paint, shape, radius), room in row:
            line_or_fill = f"M{10 * x:.0f} {10 * y:.0f}{shape}"
            outline = svg_marks.symbol(shape, x + 12, y, radius) if radius else line_or_fill
            body += f'<path {paint} d="{outline}"/>' + words(x + 24, y + 4.3, text)
            x += room
    return f'<g font-size="{LEGEND_SIZE}" fill="currentColor">{body}</g>', 20.0 * len(rows) + 3


def render(
    scene: Scene, width: float = WIDE, key: str = "svm", memory: Memory | None = None
) -> str:
    """Return the scene as one SVG, `width` pixels wide. `key` keeps its ids apart on a page.

    Passing the same `memory` for each frame saves time, and changes nothing else.
    """
    memory = memory or Memory()
    boxes, height = memory.arrange(scene, width)
    entries = tuple((text, _swatch(mark)) for text, mark in scene.legend().items())
    legend, below = memory.recall((entries, width, height), _legend, entries, width, height)
    root = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height + below:.0f}" '
        f'role="group" aria-label="{escape(scene.description)}" {color("ink")} font-size="13" '
        'font-family="system-ui, sans-serif" stroke-linejoin="round">'
    )
    panels = [line for index, box in enumerate(boxes) for line in _panel(box, index, key, memory)]
    memory.turn()
    return "\n".join([root, *panels, legend, "</svg>"])
