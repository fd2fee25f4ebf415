"""The four kinds of mark that every picture is made of, and the book's palette.

Positions are in data units and sizes in pixels. `svg.py` and `svmlib.plotting` both draw these.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from svmlib.arrays import Array

# After Okabe and Ito, darkened where text needs it. The stylesheet has the dark theme's values.
COLORS = {
    "ink": "#1f2933",
    "grey": "#66707c",
    "faint": "#d3d8de",
    "paper": "#ffffff",
    "blue": "#0072b2",
    "orange": "#c95400",
    "green": "#00815e",
    "purple": "#a4468a",
    "gold": "#9a7000",
    "sky": "#2b8ea8",
}
CLASS_COLORS = ("blue", "orange", "green", "purple", "gold", "sky")
CLASS_SHAPES = ("circle", "triangle", "square", "diamond", "wedge", "plus")

Dash: TypeAlias = Literal["solid", "dashed", "dotted"]
Anchor: TypeAlias = Literal["start", "middle", "end"]
DASHES = {"solid": (), "dashed": (6.0, 4.5), "dotted": (1.5, 3.5)}


def class_style(index: int) -> tuple[str, str]:
    """Return the colour and shape of a class; 36 classes pass before a pair repeats."""
    lap, place = divmod(index, len(CLASS_COLORS))
    return CLASS_COLORS[place], CLASS_SHAPES[(place + lap) % len(CLASS_SHAPES)]


@dataclass
class Path:
    """Lines or filled outlines. A row of NaN lifts the pen."""

    points: Array
    color: str
    width: float = 0.0
    dash: Dash = "solid"
    opacity: float = 1.0
    fill: float = 0.0
    legend: str = ""


@dataclass
class Arrow:
    """A line with a head of fixed size."""

    start: Array
    end: Array
    color: str
    width: float


@dataclass
class Text:
    """A label beside a position, `offset` pixels to the right and up."""

    at: Array
    text: str
    color: str
    anchor: Anchor
    offset: tuple[float, float]
    size: float = 13.0


@dataclass
class Grip:
    """What happens when the reader takes hold of markers. A string names an input to set.

    A screen reader says the `label` and a marker's position, after its row if `numbered`.
    """

    name: str
    rows: Sequence[int]
    label: str
    drag: str | Callable[[int, float, float], object] | None = None
    click: str | Callable[[int], object] | None = None
    step: tuple[float, float] | None = None
    numbered: bool = False


@dataclass
class Markers:
    """Symbols of one shape and colour; `size` holds each one's radius."""

    points: Array
    shape: str
    color: str
    size: Array
    hollow: bool = False
    opacity: float = 1.0
    legend: str = ""
    grip: Grip | None = None


Mark: TypeAlias = Path | Arrow | Text | Markers
