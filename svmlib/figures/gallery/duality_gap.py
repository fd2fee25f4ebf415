"""Any feasible multipliers trap the optimum between two numbers; the best ones pin it."""

from functools import partial

import numpy as np

from svmlib import problems
from svmlib.arrays import Array
from svmlib.datasets import Dataset
from svmlib.figures import Button, Figure, Panel, Scene, Slider, State, Value, number
from svmlib.figures.gallery._optimising import best_intercept
from svmlib.losses import dual_objective, primal_objective
from svmlib.models import LinearModel
from svmlib.training import train_classifier

DATA = Dataset(np.array([[0.0, 4], [4, 0], [2, 4], [5, 3]]), np.array([-1.0, -1, 1, 1]))
SUBSCRIPTS, COLORS = "₁₂₃₄", ("blue", "blue", "orange", "orange")
NOTCH, LARGEST_C = 0.05, 1.5
VALUES = (-0.5, 3.0)


def multipliers(state: State) -> Array:
    """Return feasible α, whatever a link or a smaller C has left in the state."""
    c = problems.make_feasible(problems.classification(DATA.y, state.C), DATA.y * state.alpha)
    return np.abs(c).round(12)


def set_multiplier(state: State, row: int, _: float, height: float) -> None:
    """Set one α, and move those of the other class so that Σαy stays zero."""
    problem, c = problems.classification(DATA.y, state.C), DATA.y * multipliers(state)
    c[row] = DATA.y[row] * np.clip(NOTCH * round(height / NOTCH), 0, state.C)
    held = DATA.y == DATA.y[row]
    lower, upper = (np.where(held, c, bound) for bound in (problem.lower, problem.upper))
    state.alpha = np.abs(problems.make_feasible(problem._replace(lower=lower, upper=upper), c))


def solve(state: State) -> None:
    state.alpha = train_classifier(DATA.X, DATA.y, state.C).alpha.round(8)


def multiplier_panel(state: State, alpha: Array) -> Panel:
    names = {float(row): f"α{subscript}" for row, subscript in enumerate(SUBSCRIPTS)}
    panel = Panel((-0.6, 3.6), (-0.1, 1.75), title="Your multipliers", xticks=names, weight=0.75)
    panel.hline(state.C, dash="dashed")
    panel.text((-0.6, state.C), "C", color="grey", anchor="start", offset=(5, 9))
    for row, (height, color) in enumerate(zip(alpha, COLORS, strict=True)):
        panel.bars([row], [height], width=0.55, color=color, fill=0.45)
        panel.text((row, height), number(height), offset=(0, 21))
        drag = partial(set_multiplier, state, row)
        panel.handle(f"alpha{row}", (row, height), names[row], drag=drag, step=(0, NOTCH))
    return panel


def bounds_panel(dual: float, primal: float) -> Panel:
    panel = Panel(VALUES, (-1, 1), "the optimum lies between D and P", yticks=(), height=0.14)
    low, high = np.clip([dual, primal], *VALUES)
    panel.bars([(low + high) / 2], [0.25], width=high - low, base=-0.25, color="gold", fill=0.35)
    panel.markers((low, 0), shape="square", color="purple", size=5)
    panel.markers((high, 0), shape="diamond", size=5)
    panel.text((low, 0), f"D = {number(dual)}", color="purple", anchor="end", offset=(0, -16))
    panel.text((high, 0), f"P = {number(primal)}", anchor="start", offset=(0, 16))
    return panel


def draw(state: State) -> Scene:
    X, y = DATA
    alpha = multipliers(state)
    w = (alpha * y) @ X
    model = LinearModel(w, float(best_intercept(w, DATA)))
    primal = primal_objective(w, model.b, X, y, state.C)
    dual = dual_objective(alpha, X @ X.T, y)
    gap = round(primal - dual, 6) + 0.0

    points = Panel((-1, 6), (-1, 5.5), title="The model they give", equal=True)
    points.boundary(model)
    points.rings(X[alpha > 0], size=10, legend="α > 0")
    points.points(DATA, size=5.5)
    for row, at in enumerate(X):
        points.text(at, str(row + 1), offset=(0, 20))

    readouts = {"primal P": primal, "dual D": dual, "gap": gap, "margin width": model.width}
    description = (
        f"The multipliers {', '.join(map(number, alpha))} trap the optimum between "
        f"{number(dual)} and {number(primal)}."
    )
    if gap == 0:
        description = f"The gap is closed: no model has an objective below {number(primal)}."
    message = "" if w.any() else "These multipliers give w = 0, so there is no boundary."
    panels = [multiplier_panel(state, alpha), points, bounds_panel(dual, primal)]
    return Scene(panels, description, readouts, message, columns=2)


FIGURE = Figure(
    title="Close the gap",
    hint="Drag the bars to raise D. The other class follows, to keep the two totals equal.",
    draw=draw,
    inputs=[
        Value("alpha", (0.3, 0.2, 0.35, 0.15), low=0, high=LARGEST_C),
        Slider("C", "C", 0.1, LARGEST_C, LARGEST_C, step=0.1),
        Button("solve", "Show the optimum", solve),
    ],
)
