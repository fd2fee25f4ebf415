"""Scenes come out as the right SVG and the right Matplotlib picture."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import svmlib
from svmlib import datasets, plot_svm_boundary
from svmlib.figures import Panel, Scene, layout, svg
from svmlib.figures.drawing import convex_hull, project
from svmlib.training import train_classifier


def boxes(panels, width):
    return layout.arrange(Scene(panels, "words"), width)[0]


@pytest.mark.parametrize("width", [300, 720, 860])
@pytest.mark.parametrize("ylim", [(0, 1), (0, 7), (5, -40)])
def test_equal_axes_share_one_scale(width, ylim):
    box, _ = boxes([Panel((-3, 4), ylim, equal=True), Panel((0, 1), (0, 1))], width)
    assert abs(box.scale[0]) == pytest.approx(abs(box.scale[1]))


def test_panels_sit_side_by_side_until_the_screen_is_narrow():
    panels = [Panel((0, 1), (0, 1)), Panel((0, 1), (0, 1))]
    first, second = boxes(panels, 720)
    assert first.top == second.top and first.left + first.width < second.left
    first, second = boxes(panels, 340)
    assert first.left == second.left and first.top + first.height < second.top


def test_pixels_and_positions_are_inverses_on_a_log_axis():
    (box,) = boxes([Panel((1e-3, 1e3), (-2, 2), xlog=True)], 720)
    middle = np.array([box.left + box.width / 2, box.top + box.height / 2])
    assert box.pixels(np.array([1.0, 0.0])) == pytest.approx(middle)
    assert box.position(box.pixels(np.array([0.02, 1.25]))) == pytest.approx((0.02, 1.25))
    assert box.position(np.array([-99, 9999])) == pytest.approx((1e-3, -2))


def test_ticks_are_round_and_stay_distinct_far_from_zero():
    assert list(layout.ticks((-1, 1.1), False, None, 5).values()) == ["−1", "−0.5", "0", "0.5", "1"]
    assert list(layout.ticks((1e-3, 1e6), True, None, 3).values()) == ["0.001", "1", "1,000", "10⁶"]
    far = layout.ticks((1e6, 1e6 + 1), False, None, 5)
    assert len(set(far.values())) == len(far) == 6


def test_a_contour_in_the_svg_lies_on_the_true_curve():
    panel = Panel((-2, 2), (-2, 2), equal=True)
    panel.contour(panel.scores(lambda X: np.hypot(*X.T)), [1.5], legend="circle")
    root = ElementTree.fromstring(svg.render(Scene([panel], "words")))
    outline = root.find(".//*[@data-mark='circle']").get("d")
    pixels = np.array(re.findall(r"-?\d+", outline), dtype=float).reshape(-1, 2) / 10
    (box,) = boxes([panel], layout.WIDE)
    radii = [np.hypot(*box.position(pixel)) for pixel in pixels]
    assert len(radii) > 50 and radii == pytest.approx([1.5] * len(radii), abs=0.005)


def test_a_band_with_a_hole_has_the_right_area():
    panel = Panel((-2, 2), (-2, 2), equal=True)
    panel.band(panel.scores(lambda X: np.hypot(*X.T)), 1, 1.5)
    x, y = panel.marks[0].points.T
    area = np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1]) / 2
    assert area == pytest.approx(np.pi * (1.5**2 - 1), rel=0.01)


def test_contours_leave_out_scores_that_are_not_finite():
    panel = Panel((-2, 2), (-2, 2), equal=True)
    scores = panel.scores(lambda X: np.where(X[:, 0] > 0, np.hypot(*X.T), np.nan))
    panel.contour(scores, [1.5])
    x, y = panel.marks[0].points[1:-1].T
    assert x.min() > 0 and np.hypot(x, y) == pytest.approx(1.5, abs=0.005)


def test_words_stay_words():
    words = '<b a="1">&</b>'
    panel = Panel((0, 1), (0, 1), words, words, title=words, xticks={0.5: words})
    panel.text((0.5, 0.5), words)
    data = datasets.Dataset(np.eye(2), np.array([-1.0, 1]), class_names=(words, "other"))
    panel.points(data, drag=print)
    root = ElementTree.fromstring(svg.render(Scene([panel], words)))
    assert root.get("aria-label") == words
    assert [node.text for node in root.iter()].count(words) == 6


def test_convex_hull_agrees_with_qhull():
    points = np.random.default_rng(0).normal(size=(60, 2))
    expected = points[ConvexHull(points).vertices]
    assert sorted(convex_hull(points).tolist()) == sorted(expected.tolist())
    assert convex_hull(np.ones((3, 2))).tolist() == [[1, 1]]
    assert convex_hull(np.zeros((0, 2))).shape == (0, 2)


def test_a_view_from_above_is_the_plane_and_height_is_nearness():
    places, nearness = project([[1, 2, 3]], azimuth=0, elevation=90)
    assert [*places[0], *nearness] == pytest.approx([1, 2, 3])
    page, nearness = project(np.eye(3), azimuth=25, elevation=40)
    assert nearness == pytest.approx(np.cross(*page.T))


def plotted(model, X, y):
    ax = plot_svm_boundary(model, X, y, Figure().subplots())
    return ax, {artist.get_label(): artist for artist in ax.get_children()}


def vertices(line):
    return line.get_xydata()[~np.isnan(line.get_xydata()).any(axis=1)]


@pytest.mark.parametrize("estimator", [SVC, svmlib.SVC])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_plot_draws_the_models_own_levels_and_vectors(estimator, kernel):
    X, y = datasets.iris()
    model = estimator(kernel=kernel).fit(X, y)
    _, drawn = plotted(model, X, y)
    assert np.abs(model.decision_function(vertices(drawn["boundary"]))).max() < 0.01
    assert np.abs(model.decision_function(vertices(drawn["margins"]))) == pytest.approx(1, abs=0.01)
    assert np.array_equal(drawn["support vector"].get_offsets(), model.support_vectors_)


def test_plot_takes_a_pipeline_a_data_frame_and_text_labels():
    X, y = datasets.moons(60)
    frame, labels = pd.DataFrame(X * [1, 900], columns=["$a$_", "b"]), np.where(y > 0, "up", "down")
    model = make_pipeline(StandardScaler(), SVC()).fit(frame, labels)
    ax, drawn = plotted(model, frame, labels)
    ringed = sorted(drawn["support vector"].get_offsets().tolist())
    assert ringed == sorted(frame.to_numpy()[model[-1].support_].tolist())
    assert np.array_equal(drawn["up"].get_offsets(), frame[y > 0])
    assert ax.get_xlabel() == r"\$a\$_"


def test_plot_takes_a_plain_model():
    X, y = datasets.iris()
    fit = train_classifier(X, y, C=np.inf)
    _, drawn = plotted(fit.model, X, y)
    assert vertices(drawn["boundary"]) @ [120, -100] == pytest.approx(329)
    ringed = drawn["support vector"].get_offsets().tolist()
    assert all(row in ringed for row in X[fit.support].tolist()) and len(ringed) < 8


@pytest.mark.parametrize("model", [LogisticRegression(), DecisionTreeClassifier(random_state=0)])
def test_a_model_without_margins_gets_none(model):
    X, y = datasets.iris()
    _, drawn = plotted(model.fit(X, y), X, y)
    assert "boundary" in drawn and not {"margins", "support vector"} & drawn.keys()


def test_many_classes_are_shaded_as_they_are_predicted():
    X, y = datasets.iris_full()
    model = SVC(kernel="linear").fit(X[:, 2:], y)
    ax, _ = plotted(model, X[:, 2:], y)
    inside = [patch.get_path().contains_points(X[:, 2:]) for patch in ax.patches]
    assert np.mean(np.argmax(inside, axis=0) == model.predict(X[:, 2:])) > 0.98


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda X, y: (np.hstack([X, X]), y), "two features"),
        (lambda X, y: (X, y[1:]), "99 labels"),
        (lambda X, y: (X, y + 1), "does not know"),
        (lambda X, y: (X * np.nan, y), "NaN"),
    ],
)
def test_plot_names_what_is_wrong(change, cause):
    X, y = datasets.iris()
    with pytest.raises(ValueError, match=cause):
        plotted(SVC().fit(X, y), *change(X, y))
