"""Each kind of mark as SVG.

The light theme's colours are attributes, so a saved picture needs no stylesheet. Each also has
a class, through which the stylesheet swaps in the dark theme's.

Most marks are a few numbers, for which plain floats are several times quicker than NumPy.
"""

import html
from collections.abc import Hashable, Iterable
from functools import lru_cache

import numpy as np

from svmlib.arrays import Array
from svmlib.figures.layout import Box
from svmlib.figures.marks import COLORS, DASHES, Arrow, Dash, Mark, Markers, Path, Text
from svmlib.figures.text import text_width

# Outlines of about the area of the unit circle, with y pointing down.
_ARM = [(0.42, -0.42), (1.15, -0.42), (1.15, 0.42)]
_CORNERS = {
    "triangle": [(0, -1.35), (1.2, 0.8), (-1.2, 0.8)],
    "wedge": [(0, 1.35), (1.2, -0.8), (-1.2, -0.8)],
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "plus": [((z := complex(*p) * 1j**k).real, z.imag) for k in range(4) for p in _ARM],
}
_CORNERS["cross"] = [(0.71 * (x - y), 0.71 * (x + y)) for x, y in _CORNERS["plus"]]
_FAR = 1e6  # Browsers drop a path whose coordinates are much larger.
_PEN_UP = 99_999_999  # Stands for NaN among whole numbers.
_ARRAYS = {Path: ["points"], Markers: ["points", "size"], Arrow: ["start", "end"], Text: ["at"]}
_CONTROL_CHARACTERS = dict.fromkeys(range(32), " ")


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    """Return text that is safe in XML, on one line."""
    return html.escape(text).translate(_CONTROL_CHARACTERS)


def color(name: str, extra: str = "") -> str:
    """Return the attributes that set an element's current colour."""
    return f'class="svm-{name}{extra}" color="{COLORS[name]}"'


def words(x: float, y: float, text: str, attributes: str = "") -> str:
    """Return a text element."""
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(text)}</text>'


def group(attributes: str, children: Iterable[str]) -> str:
    """Return a group, with tabs around its children, by which the ES module tells them apart."""
    return "\t".join([f"<g {attributes}>", *filter(None, children), "</g>"])


@lru_cache(maxsize=1024)
def path_paint(hue: str, width: float, dash: Dash, opacity: float, fill: float) -> str:
    """Return the attributes of a path whose coordinates are tenths of a pixel."""
    paint = f'fill="currentColor" fill-opacity="{fill:.3g}"' if fill else 'fill="none"'
    if width:
        paint += f' stroke="currentColor" stroke-width="{10 * width:g}"'
        paint += f' stroke-opacity="{opacity:.3g}"'
        if dashes := DASHES[dash]:
            paint += f' stroke-dasharray="{10 * dashes[0]:g} {10 * dashes[1]:g}"'
    return f'transform="scale(.1)" {color(hue)} {paint}'


def _outline(pixels: Array) -> str:
    """Format whole tenths of a pixel, in one call: the most costly step of a frame."""
    tenths = np.rint(10 * np.minimum(np.maximum(pixels, -_FAR), _FAR))
    tenths[np.isnan(tenths[:, 0] + tenths[:, 1])] = _PEN_UP
    text = "%d " * tenths.size % tuple(tenths.astype(np.int32).ravel().tolist())
    return "".join(["M" + run for run in text.split(f"{_PEN_UP} {_PEN_UP} ") if run])


def _path(mark: Path, box: Box) -> str:
    if not (outline := _outline(box.pixels(mark.points))):
        return ""
    paint = path_paint(mark.color, mark.width, mark.dash, mark.opacity, mark.fill)
    named = f' data-mark="{escape(mark.legend)}"' if mark.legend else ""
    return f'<path{named} {paint} d="{outline}"/>'


def _arrow(mark: Arrow, box: Box) -> str:
    start, end = (complex(*box.pixel(*place.tolist())) for place in (mark.start, mark.end))
    length = abs(end - start)
    if not 0.5 < length < _FAR:
        return ""
    head = (end - start) / length * min(length, 5 + 2.5 * mark.width)
    corners = start, end - 0.9 * head, end, end - head * (1 + 0.42j), end - head * (1 - 0.42j)
    tail, neck, tip, left, right = (f"{10 * z.real:.0f} {10 * z.imag:.0f}" for z in corners)
    return (
        f'<path {path_paint(mark.color, mark.width, "solid", 1, 0)} d="M{tail} {neck}"/>\t'
        f'<path {path_paint(mark.color, 0, "solid", 1, 1)} d="M{tip} {left} {right}"/>'
    )


@lru_cache(maxsize=512)
def _symbol(shape: str, r: float) -> str:
    if shape in ("circle", "knob"):
        return f"m{-r:g} 0a{r:g} {r:g} 0 1 0 {2 * r:g} 0a{r:g} {r:g} 0 1 0 {-2 * r:g} 0z"
    steps = np.diff(r * np.array([(0, 0), *_CORNERS[shape]]), axis=0)
    return "m" + " ".join(f"{value:.2f}" for value in steps.ravel()) + "z"


@lru_cache(maxsize=8192)  # During a drag, all markers but one stay where they were.
def symbol(shape: str, x: float, y: float, radius: float) -> str:
    """Return a marker's outline. It starts at the centre, where the ES module looks for it."""
    return f"M{x:.1f} {y:.1f}{_symbol(shape, radius)}"


def marker_paint(mark: Markers) -> str:
    """Return the attributes that the markers share."""
    if mark.hollow:
        paint = f'{color(mark.color)} fill="none" stroke="currentColor" stroke-width="1.4"'
    elif mark.shape == "knob":
        paint = f'{color(mark.color)} fill="currentColor" stroke="currentColor"'
        paint += ' stroke-width="11" stroke-opacity=".25"'
    else:
        paint = f'{color(mark.color, " svm-halo")} fill="currentColor" stroke="#fff"'
        paint += ' stroke-width=".8"'
    return paint + (f' opacity="{mark.opacity:.3g}"' if mark.opacity < 1 else "")


@lru_cache(maxsize=8192)
def _grip(key: str, row: int, label: str, numbered: bool, x: float, y: float, outline: str) -> str:
    name = f"Point {row}, " * numbered + f"{escape(label)}, at {x:.3g}, {y:.3g}"
    return f'<path {key}:{row}" role="button" aria-label="{name}" d="{outline}"/>'


def _markers(mark: Markers, box: Box, panel: int) -> str:
    # Small panels get smaller markers, or they would be all ink.
    shrink = 1.0 if mark.shape == "knob" else min(1.0, 0.62 + box.width / 1400)
    radii = np.rint(10 * shrink * mark.size) / 10
    left, top, right, bottom = box.edges(margin=0.5)
    places = zip(*box.pixels(mark.points).T.tolist(), radii.tolist(), strict=True)
    outlines = [
        symbol(mark.shape, x, y, radius) if left <= x <= right and top <= y <= bottom else ""
        for x, y, radius in places
    ]
    if not (grip := mark.grip):
        return f'<path {marker_paint(mark)} d="{"".join(outlines)}"/>' if any(outlines) else ""
    key = f'data-{"handle" if grip.drag else "pick"}="{panel}:{escape(grip.name)}'
    body = [
        _grip(key, row, grip.label, grip.numbered, x, y, outline)
        for row, x, y, outline in zip(grip.rows, *mark.points.T.tolist(), outlines, strict=True)
        if outline
    ]
    return group(marker_paint(mark), body)


def _label(mark: Text, box: Box) -> str:
    x, y = box.pixel(*mark.at.tolist())
    left, top, right, bottom = box.edges()
    if not (left - 12 < x < right + 12 and top - 12 < y < bottom + 12):
        return ""
    width = text_width(mark.text, mark.size)
    before = {"start": 0.0, "middle": width / 2, "end": width}[mark.anchor]
    x = max(min(x + mark.offset[0], right - width + before), left + before + 3)
    y = max(min(y - mark.offset[1] + 0.35 * mark.size, bottom - 4), top + mark.size)
    style = f'text-anchor="{mark.anchor}" font-size="{mark.size:g}" fill="currentColor"'
    halo = 'stroke="#fff" stroke-width="3" stroke-opacity=".85" paint-order="stroke"'
    return words(x, y, mark.text, f"{color(mark.color, ' svm-halo')} {style} {halo}")


def look(mark: Mark) -> Hashable:
    """Return a value that is equal for two marks only if `draw` gives them the same text."""
    fields = vars(mark).copy()
    for name in _ARRAYS[type(mark)]:
        fields[name] = fields[name].tobytes()
    if grip := fields.get("grip"):
        fields["grip"] = grip.name, grip.label, grip.numbered, bool(grip.drag), *grip.rows
    return tuple(fields.values())


def draw(mark: Mark, box: Box, panel: int) -> str:
    """Return a mark of the panel with that number, or nothing if none of it shows."""
    match mark:
        case Path():
            return _path(mark, box)
        case Arrow():
            return _arrow(mark, box)
        case Text():
            return _label(mark, box)
        case Markers():
            return _markers(mark, box, panel)
