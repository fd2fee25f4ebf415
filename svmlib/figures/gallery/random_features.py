"""A linear SVM on enough explicit features finds the RBF boundary."""

from dataclasses import replace
from functools import cache

import numpy as np

from svmlib import datasets
from svmlib.approximations import Nystroem, RandomFeatures, nystroem, random_features
from svmlib.arrays import Array
from svmlib.figures import Button, Choice, Figure, Panel, Scene, Slider, State, Value, number
from svmlib.kernels import RBF
from svmlib.models import KernelModel, LinearModel
from svmlib.training import train_classifier

DATA = datasets.moons(100, noise=0.2, seed=1)
KERNEL, C = RBF(2.0), 3.0
FRAME = Panel((-2.1, 2.1), (-1.6, 1.6), *DATA.feature_names, equal=True, weight=1.6)
GRID = FRAME.grid(64)
SHOWN_PAIRS = np.random.default_rng(0).integers(len(DATA.y), size=(2, 150))
SEEDS, MOST_FEATURES = 1000, 500
EXACT_STYLE = {"color": "purple", "width": 3, "dash": "dotted", "legend": "exact RBF"}


@cache
def exact() -> tuple[Array, Array]:
    """Return the kernel matrix, and the kernel SVM's scores over the panel."""
    X, y = DATA
    return KERNEL(X, X), train_classifier(X, y, C, KERNEL).model.on_grid(*GRID)


def scores_on_grid(phi: RandomFeatures | Nystroem, model: LinearModel) -> Array:
    """Return w·φ(x) + b over the panel, without computing φ at each of its points."""
    if isinstance(phi, Nystroem):
        return KernelModel(KERNEL, phi.landmarks, phi.whitening @ model.w, model.b).on_grid(*GRID)
    # cos(u + v) = cos u cos v − sin u sin v splits each wave into a row part and a column part.
    u = np.outer(phi.frequencies[0], GRID[0]) + phi.phases[:, None]
    v = np.outer(GRID[1], phi.frequencies[1])
    heights = np.sqrt(2 / len(model.w)) * model.w
    return (np.cos(v) * heights) @ np.cos(u) - (np.sin(v) * heights) @ np.sin(u) + model.b


def draw_kernel(approximate: Array) -> Panel:
    panel = Panel((0, 3), (-0.75, 1.5), "distance between two points", "kernel value")
    first, second = SHOWN_PAIRS
    distances = np.linalg.norm(DATA.X[first] - DATA.X[second], axis=1)
    places = np.column_stack([distances, approximate[first, second]])
    panel.hline(0)
    panel.markers(places, color="green", size=2.6, opacity=0.8, legend="φ(x)·φ(z)")
    along = np.linspace(0, 3, 60)
    panel.curve(along, np.exp(-KERNEL.gamma * along**2), **EXACT_STYLE)
    return panel


def draw(state: State) -> Scene:
    X, y = DATA
    phi: RandomFeatures | Nystroem
    message = ""
    if state.method == "Nyström":
        phi = nystroem(KERNEL, X, state.count, state.seed)
        if state.count >= len(X):
            message = f"All {len(X)} points are landmarks, so this is the exact kernel SVM."
    else:
        # With one seed, a larger count extends a smaller, so one draw serves the whole slider.
        every = state.cached(random_features, KERNEL.gamma, 2, MOST_FEATURES, state.seed)
        phi = RandomFeatures(every.frequencies[:, : state.count], every.phases[: state.count])
    features = phi(X)
    fit = train_classifier(features, y, C, start=state.memo.get("c"))
    state.memo["c"] = fit.c
    K, exact_scores = exact()
    scores, approximate = scores_on_grid(phi, fit.model), features @ features.T

    panel = replace(FRAME, marks=[])
    panel.boundary(scores)
    panel.contour(exact_scores, [0], **EXACT_STYLE)
    panel.rings(X[fit.support], size=6)
    panel.points(DATA, size=3.2)

    error = float(np.sqrt(np.mean((approximate - K) ** 2)))
    agreement = f"{np.mean((scores > 0) == (exact_scores > 0)):.0%}"
    readouts: dict[str, float | str] = {
        "kernel error (RMS)": round(error, 6),
        "area that agrees": agreement,
        "training mistakes": int(np.sum(y * fit.model.decision_function(features) <= 0)),
        "support vectors": len(fit.support),
    }
    description = (
        f"With q = {features.shape[1]}, kernel values are off by about {number(error, 2)}, and the "
        f"linear SVM agrees with the exact RBF SVM on {agreement} of the picture."
    )
    panels = [panel, draw_kernel(approximate)]
    return Scene(panels, description, readouts, str(fit.warning or message))


FIGURE = Figure(
    title="Approximating a kernel",
    hint="Add features, and compare the solid boundary with the dotted one.",
    draw=draw,
    inputs=[
        Slider("count", "Features q", 1, MOST_FEATURES, 16, log=True, integer=True),
        Choice("method", "Method", ["random features", "Nyström"]),
        Button("redraw", "Draw again", lambda state: state.set(seed=(state.seed + 1) % SEEDS)),
        Value("seed", 0, 0, SEEDS),
    ],
)
