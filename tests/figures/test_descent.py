import numpy as np
import pytest
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from svmlib.figures import load
from svmlib.figures.gallery import descent
from svmlib.figures.gallery._optimising import RULES, best_intercept
from svmlib.figures.gallery.descent import landscape
from svmlib.figures.session import Session

DATA, OPTIMUM, _ = landscape()


def scene(**settings):
    return Session(load("descent"), settings).scene


def test_the_contours_use_the_best_intercept():
    W = np.random.default_rng(0).normal(scale=3, size=(5, 2))
    for w, b in zip(W, best_intercept(W, DATA), strict=True):
        scores = DATA.X @ w
        losses = np.maximum(0, 1 - DATA.y * (scores + np.linspace(-9, 9, 2001)[:, None]))
        assert hinge_loss(DATA.y, scores + b) <= losses.mean(axis=1).min() + 1e-12


def walk(*settings):
    return np.array([*descent.walk(*settings)])


def test_stepping_back_and_forth_shows_the_same_walk():
    session = Session(load("descent"), {"batch": "10"})
    for step in (60, 3, 100):
        session.respond([{"type": "set", "name": "step", "value": step}])
        assert session.scene.readouts == scene(batch="10", step=step).readouts


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_nears_the_weights_of_libsvm(rule):
    peer = SVC(kernel="linear", tol=1e-8).fit(*DATA)
    *w, b = walk(DATA, rule, 0.5, "all 100", np.zeros(2))[-1]
    assert w == pytest.approx(peer.coef_[0], abs=0.15)
    objective = 0.5 * np.dot(w, w) + 100 * hinge_loss(DATA.y, DATA.X @ w + b)
    readouts = scene(rule=rule, rate=0.5, step=100).readouts
    assert readouts["above the optimum by"] == pytest.approx(objective - 10.49344, abs=1e-6)


def test_a_small_rate_stops_short_and_a_large_one_leaves_the_picture():
    assert scene(rate=0.05, step=100).readouts["above the optimum by"] > 10
    assert "outside the picture" in scene(rate=10, step=1).message
    assert scene(rate=10, step=100).message == ""


def test_pegasos_leaves_even_the_optimum_but_jumps_further_from_zero():
    best = OPTIMUM.model.w
    near, far = (walk(DATA, "Pegasos", 1, "all 100", start)[1, :2] for start in (best, 0 * best))
    assert 0.2 < np.linalg.norm(near - best) < np.linalg.norm(far - best)


def test_pegasos_gains_next_to_nothing_from_a_start_on_the_optimum():
    best = OPTIMUM.model.w
    near, far = (walk(DATA, "Pegasos", 1, "all 100", start) for start in (best, 0 * best))
    pulling = DATA.y * (DATA.X @ near[1, :2] + near[1, 2]) < 1
    assert pulling.tolist() == (DATA.y < 0).tolist()
    assert "outside the picture" in scene(rule="Pegasos", start=best.tolist(), step=2).message
    assert near[-1] == pytest.approx(far[-1], abs=0.05)
