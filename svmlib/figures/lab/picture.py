"""The lab's panels, readouts and words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from svmlib.arrays import Array, Indices
from svmlib.datasets import Dataset
from svmlib.figures.drawing import limits
from svmlib.figures.lab.fitting import Classifier, Recipe, Regressor, Result
from svmlib.figures.lab.sources import Problem
from svmlib.figures.marks import class_style
from svmlib.figures.scene import Limits, Panel, Scene, class_numbers
from svmlib.figures.text import number

MOST_DRAWN = 2_000


@dataclass(frozen=True)
class View:
    """How to draw: the features on the axes, fixed limits if any, and the input that drags."""

    axes: Sequence[int]
    window: Sequence[Limits] | None = None
    drag: str | None = None


def _shown(name: str) -> str:
    """Return a name that fits on an axis, without the control characters that SVG forbids."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    return text if len(text) <= 36 else f"{text[:24]}…{text[-11:]}"


@lru_cache(maxsize=1)
def _drawn_rows(count: int) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(count)[:MOST_DRAWN])


class _Picture:
    """Draws one problem, with its fit if there is one."""

    def __init__(self, problem: Problem, result: Result | None, view: View) -> None:
        self.problem, self.result, self.view = problem, result, view
        self.X, self.y = problem.data
        self.rows = _drawn_rows(len(self.y))
        self.names = [_shown(problem.data.feature_names[axis]) for axis in view.axes]
        self.size = 4.5 if len(self.y) <= 150 else 3.2 if len(self.y) <= 600 else 2.2

    def panel(self, at: Array, labels: Sequence[str], title: str = "") -> Panel:
        xlim, ylim = self.view.window or limits(at, pad=0.06)
        return Panel(xlim, ylim, labels[0], labels[1], title=title, height=0.9)

    def add_points(self, panel: Panel, at: Array) -> Panel:
        classes = tuple(map(_shown, self.problem.data.class_names))
        if self.result:
            support = sorted({*self.result.model.support.tolist()} & {*self.rows.tolist()})
            panel.rings(
                at[support], size=1.8 * self.size, opacity=0.8 if len(support) < 150 else 0.35
            )
        points = Dataset(at[self.rows], self.y[self.rows], class_names=classes)
        panel.points(points, size=self.size, drag=self.view.drag)
        return panel

    def on_slice(self, function: Callable[[Array], Array]) -> Callable[[Array], Array]:
        """Return `function` of the drawn features alone, with the others at their means."""

        def of_drawn(drawn: Array) -> Array:
            rows = np.tile(self.X.mean(axis=0), (len(drawn), 1))
            rows[:, self.view.axes] = drawn
            return function(rows)

        return of_drawn

    @property
    def slice_title(self) -> str:
        features = self.X.shape[1]
        return f"A slice: {len(self.names)} of {features} features" * (features > len(self.names))

    def plane(self) -> Panel:
        """Classes over two features. A lone feature is drawn against the row's number."""
        at, labels, count = self.X[:, self.view.axes], self.names, len(self.names)
        if count == 1:
            at, labels = np.column_stack([at, np.arange(len(at)) + 1]), [*labels, "row"]
        panel = self.panel(at, labels, self.slice_title)
        if self.result and isinstance(model := self.result.model, Classifier):
            if self.X.shape[1] == 2 and list(self.view.axes) == [0, 1]:
                leads = model.leads_on_grid(*panel.grid(70))
            else:
                leads = panel.scores(lambda grid: self.on_slice(model.leads)(grid[:, :count]), 70)
            for lead, k in zip(np.moveaxis(leads, 2, 0), model.classes, strict=True):
                color = class_style(k)[0]
                # The tiny lead of a class that wins on votes alone still counts as a win.
                panel.band(lead, low=-1e-12, color=color, fill=0.07)
                panel.band(lead, low=1, color=color, fill=0.07)
                panel.contour(lead, [-1e-12], width=1.6, legend="boundary")
                panel.contour(lead, [1], width=1.2, dash="dashed", legend="margins")
        return self.add_points(panel, at)

    def margins(self, model: Classifier) -> Panel:
        """Each row's true place relative to the margin, which a slice cannot show."""
        classes = class_numbers(self.problem.data)
        own = np.searchsorted(model.classes, classes)
        lead = model.leads(self.X)[np.arange(len(own)), own]
        scatter = np.random.default_rng(0).uniform(-0.35, 0.35, len(own))
        at = np.column_stack([lead, scatter - own])
        xlim = limits(np.vstack([at, [[-1, 0], [1, 0]]]), pad=0.05)[0]
        label = "y·f(x)" if len(model.classes) == 2 else "score against the closest rival"
        ylim, title = (0.5 - len(model.classes), 0.5), "Each row, using all features"
        panel = Panel(xlim, ylim, label, title=title, yticks=(), height=0.9)
        panel.vline(0, color="ink", width=1.6)
        panel.vline(1, color="ink", width=1.2, dash="dashed")
        return self.add_points(panel, at)

    def curve(self) -> Panel:
        """The target over one feature."""
        at = np.column_stack([self.X[:, self.view.axes], self.y])
        panel = self.panel(at, [*self.names, _shown(self.problem.label)], self.slice_title)
        self.add_points(panel, at)
        if self.result and isinstance(model := self.result.model, Regressor):
            xs = np.linspace(*panel.xlim, 200)
            _draw_tube(panel, xs, self.on_slice(model.predict)(xs[:, None]), model.tube)
        return panel

    def predictions(self, model: Regressor, predicted: Array) -> Panel:
        """Each row's true place relative to the tube, which a slice cannot show."""
        at = np.column_stack([predicted, self.y])
        labels = ["prediction", _shown(self.problem.label)]
        panel = self.add_points(self.panel(at, labels, "Each row, using all features"), at)
        _draw_tube(panel, np.array(panel.xlim), np.array(panel.xlim), model.tube)
        return panel

    def panels(self) -> list[Panel]:
        first = self.curve() if self.problem.is_regression else self.plane()
        if not (self.result and self.slice_title):
            return [replace(first, title="")]
        model = self.result.model
        if isinstance(model, Regressor):
            return [first, self.predictions(model, self.result.predicted)]
        return [first, self.margins(model)]

    def caption(self) -> str:
        """Say how the picture differs from what was fitted."""
        words = ""
        if self.slice_title:
            words += f" The slice draws {' and '.join(map(repr, self.names))}."
        if self.slice_title and self.result:
            words += (
                " It cuts the model with the other features at their means, so a point can seem "
                "to lie on the wrong side. The second panel shows where each row really lies."
            )
        if len(self.y) > MOST_DRAWN:
            words += f" The picture shows {MOST_DRAWN:,} of the rows, chosen at random."
        return words


def _draw_tube(panel: Panel, xs: Array, fitted: Array, reach: float) -> None:
    upper, lower = (np.column_stack([xs, fitted + side * reach]) for side in (1, -1))
    panel.polygon(np.vstack([upper, lower[::-1]]), fill=0.14)
    panel.curve(xs, fitted, legend="fit")
    for edge in (upper, lower):
        panel.line(edge, width=1.2, dash="dashed", legend="edge of the ε-tube")


def score_text(score: float, regression: bool) -> str:
    """Return a score as the lab and its exported script both print it."""
    if np.isnan(score):
        return "undefined"
    return f"{score:.3f}" if regression else f"{score:.1%}"


def _readouts(problem: Problem, result: Result) -> dict[str, float | str]:
    regression, certificate = problem.is_regression, result.certificate
    measure, held_out = "R²" if regression else "accuracy", "too few points"
    if result.fold_count:
        held_out = score_text(result.held_out_score, regression)
    readouts: dict[str, float | str] = {
        f"training {measure}": score_text(result.training_score, regression),
        f"cross-validated {measure}": held_out,
    }
    if not regression:
        largest = np.unique(problem.data.y, return_counts=True)[1].max()
        readouts["largest class"] = score_text(largest / len(problem.data.y), regression)
    # Below these sizes the gap and the violation are rounding error, whose digits only flicker.
    return readouts | {
        "support vectors": f"{len(result.model.support):,} of {len(problem.data.y):,}",
        "objective": certificate.primal,
        "dual": certificate.dual,
        "duality gap": certificate.gap if abs(certificate.relative_gap) > 1e-9 else 0.0,
        "KKT violation": certificate.kkt_violation if certificate.kkt_violation > 1e-9 else 0.0,
    }


def scene(problem: Problem, recipe: Recipe, result: Result | None, view: View, why: str) -> Scene:
    """Return the lab's frame. Without a `result`, `why` says what stands in its way."""
    picture = _Picture(problem, result, view)
    rows, features = problem.data.X.shape
    data = f"{rows:,} point{'s' * (rows != 1)} with {features} feature{'s' * (features != 1)}"
    message = "\n".join([*(result.warnings if result else [why]), *problem.notes])
    if result is None:
        return Scene(picture.panels(), f"{data}, and no fit.{picture.caption()}", {}, message)
    readouts = _readouts(problem, result)
    training, held_out = list(readouts.items())[:2]
    description = (
        f"Fitted {data}, {'after' if recipe.standardise else 'without'} standardising, by the "
        f"{recipe.kernel} kernel at C = {number(recipe.C)}. The {training[0]} is {training[1]}."
    )
    if result.fold_count:
        description += f" On the held-out rows of {result.fold_count} folds it is {held_out[1]}."
    return Scene(picture.panels(), description + picture.caption(), readouts, message)


def blank(why: str) -> Scene:
    """Return the frame for a choice of columns that gives nothing to draw."""
    panel = Panel((0, 1), (0, 1), axes=False, height=0.25)
    panel.text((0.5, 0.5), "Nothing to draw yet", color="grey")
    return Scene([panel], "There are no points to draw.", message=why)
