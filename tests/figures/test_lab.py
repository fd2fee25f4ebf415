"""The lab fits what it says, scores it honestly, and exports a script that repeats it."""

import base64
import csv
import io
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn import svm
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmlib import datasets, figures
from svmlib.figures.lab import choices, sources
from svmlib.figures.session import Session
from svmlib.selection import folds


class Lab:
    """Works the lab through the events that its controls send."""

    def __init__(self, **settings):
        self.session = Session(figures.load("lab"))
        self.send(type="redraw").set(**settings)

    def send(self, **event):
        self.frame = self.session.respond([event])
        self.readouts, self.message = dict(self.frame["readouts"]), self.frame["message"]
        return self

    def set(self, **settings):
        for name, value in settings.items():
            self.send(type="set", name=name, value=value)
            assert "error" not in self.frame, self.frame["error"]
        return self

    def load(self, text):
        content = base64.b64encode(text.encode()).decode()
        return self.send(type="control", name="file", value={"name": "a.csv", "content": content})

    def export(self, name):
        download = self.send(type="control", name=name).frame["download"]
        return download["name"], base64.b64decode(download["content"])

    def tap(self, tool, handle="0:area:0", **at):
        return self.send(type="tap", handle=handle, tool=tool, **at)

    @property
    def problem(self):
        return choices.problem(self.session.state)

    @property
    def model(self):
        return choices.result(self.session.state, self.problem).model

    def run_script(self, folder, monkeypatch):
        monkeypatch.chdir(folder)
        for name, content in map(self.export, ["rows", "script"]):
            (folder / name).write_bytes(content)
        return runpy.run_path("lab_fit.py")


def table(rows, header="a,b,label"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.mark.parametrize("source", sources.BOOK)
def test_each_data_set_opens_with_a_fit_that_beats_a_guess(source):
    readouts = Lab(source=source).readouts
    if "cross-validated R²" in readouts:
        assert float(readouts["cross-validated R²"]) > 0.4
    else:
        assert float(readouts["cross-validated accuracy"].rstrip("%")) > 85


def test_scores_and_boundary_agree_with_scikit_learn():
    lab = Lab(source="Breast cancer", C=10.0, gamma=0.05)
    X, y = datasets.breast_cancer()
    peer = make_pipeline(StandardScaler(), svm.SVC(C=10, gamma=0.05, tol=1e-8))
    held_out = cross_val_predict(peer, X, y, cv=folds(lab.problem.targets))
    assert lab.readouts["cross-validated accuracy"] == f"{np.mean(held_out == y):.1%}"
    benign = lab.problem.data.class_names.index("benign")
    expected = peer.fit(X, y).decision_function(X)
    assert lab.model.leads(X)[:, benign] == pytest.approx(expected, abs=1e-4)
    assert "with 30 features" in lab.frame["description"]
    assert "'mean radius' and 'mean area'" in lab.set(up="mean area").frame["description"]


def test_random_labels_score_well_in_training_and_badly_held_out():
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.normal(size=(200, 2)).round(2), np.arange(200) % 2])
    lab = Lab().load(table(rows)).set(gamma=1000.0, C=100.0)
    assert lab.readouts["training accuracy"] == "100.0%"
    assert float(lab.readouts["cross-validated accuracy"].rstrip("%")) < 62


def test_the_regions_drawn_for_many_classes_are_the_predictions():
    lab = Lab(source="Wine", features=["ash", "magnesium"], kernel="linear")
    grid = np.random.default_rng(0).uniform([1, 60], [4, 170], (5000, 2))
    assert np.array_equal(lab.model.leads(grid).argmax(axis=1), lab.model.predict(grid))


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "RBF"])
def test_the_quick_grid_holds_the_leads_of_its_points(kernel):
    model = Lab(source="Wine", features=["ash", "magnesium"], kernel=kernel).model
    xs, ys = np.linspace(1, 4, 7), np.linspace(60, 170, 5)
    expected = [model.leads(np.column_stack([xs, np.full(7, y)])) for y in ys]
    assert model.leads_on_grid(xs, ys) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("source", ["Two moons", "A noisy wave"])
@pytest.mark.parametrize("kernel", ["linear", "RBF", "sigmoid"])
def test_earlier_fits_leave_no_trace_in_the_numbers(source, kernel):
    session = Lab(source=source, kernel=kernel, C=100.0).session
    session.respond([{"type": "set", "name": "C", "value": 2.0}])
    warm = session.respond([{"type": "drag", "handle": "0:points:3", "to": [300, 200]}])
    assert warm["readouts"] == session.respond([{"type": "refresh"}])["readouts"]


def test_a_held_out_row_on_the_boundary_falls_as_in_a_fresh_fit():
    settings = {"source": "Iris: two species by sepal", "kernel": "polynomial", "degree": 1}
    lab = Lab(**settings, coef0=0.0)
    for C in (1.3, 100.0, 0.01, 1000.0, 2.0, 1e4):
        warm = lab.set(C=C).readouts["cross-validated accuracy"]
        assert warm == lab.send(type="refresh").readouts["cross-validated accuracy"]


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "polynomial", "degree": 4, "coef0": 0.5},
        {"source": "Mouse study (synthetic)", "kernel": "linear", "C": np.inf},
        {"source": "Palmer penguins", "standardise": False, "C": 30.0},
        {"source": "Iris: all three species", "features": ["petal width (cm)"]},
        {"source": "A noisy wave", "standardise": False, "epsilon": 0.25},
        {"source": "Diabetes", "kernel": "linear"},
    ],
    ids=str,
)
def test_the_exported_script_repeats_the_fit(settings, tmp_path, monkeypatch, capsys):
    lab = Lab(**settings)
    X, scores = lab.problem.data.X, list(lab.readouts.values())[:2]
    script = lab.run_script(tmp_path, monkeypatch)
    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()] == scores
    elsewhere = X + np.random.default_rng(0).normal(size=X.shape) * X.std(axis=0)
    assert script["model"].predict(elsewhere) == pytest.approx(lab.model.predict(elsewhere))


def test_the_script_repeats_a_sigmoid_fit_too(tmp_path, monkeypatch, capsys):
    lab = Lab(kernel="sigmoid")
    assert "not positive semi-definite" in lab.message
    with pytest.warns(UserWarning, match="not positive semi-definite"):
        lab.run_script(tmp_path, monkeypatch)
    assert capsys.readouterr().out.split()[1::2] == list(lab.readouts.values())[:2]


def test_names_stay_text_in_the_picture_the_points_and_the_script(tmp_path, monkeypatch):
    names = ["<b>a</b> & \x1b", "=1+1", '"""); 1/0 #']
    labels = ["@x\n1/0", "</text>'\\"]
    text = io.StringIO()
    csv.writer(text).writerows([names, *([i, i % 3, labels[i // 4]] for i in range(8))])
    lab = Lab().load(text.getvalue())
    words = list(ElementTree.fromstring(lab.export("picture")[1]).itertext())
    assert {"<b>a</b> &  ", "=1+1", labels[1]} <= set(words)
    script = lab.run_script(tmp_path, monkeypatch)
    assert script["header"][1] == "'=1+1"
    assert script["classes"] == [labels[1], "'" + labels[0]]
    assert script["y"].tolist() == [1] * 4 + [0] * 4


def test_drawing_relabelling_and_deleting():
    lab = Lab(source=choices.DRAWING, kernel="linear")
    assert "no points yet" in lab.message
    assert "two classes" in lab.tap("add 0", to=[200, 100]).message
    assert lab.tap("add 2", to=[500, 100]).readouts["cross-validated accuracy"] == "too few points"
    assert lab.model.predict(np.array([[-5.0, 0], [5.0, 0]])).tolist() == [0, 2]
    lab.tap("relabel", "0:points:0")
    assert lab.model.predict(np.array([[-5.0, 0]])).tolist() == [1]
    lab.set(source="Wine").set(source=choices.DRAWING)
    assert lab.tap("delete", "0:points:0").problem.data.y.tolist() == [2]


def test_dragging_a_regression_point_changes_its_target_and_the_export():
    lab = Lab(source="A noisy wave")
    before = lab.problem.data.y[0]
    lab.send(type="drag", handle="0:points:0", to=[100, 20])
    moved = lab.problem.data.y[0]
    assert moved > before + 1
    assert lab.export("rows")[1].decode().splitlines()[1].endswith(f",{moved}")


def test_changing_the_task_finds_a_label_that_suits_it():
    lab = Lab(task="regression")
    assert (lab.problem.label, lab.problem.data.feature_names) == ("x₂", ("x₁",))
    assert lab.set(task="classification").readouts == Lab().readouts


def test_fitting_only_what_is_drawn_makes_the_points_editable():
    lab = Lab(source="Wine", across="proline", up="hue").send(type="control", name="drawn")
    assert lab.problem.data.feature_names == ("hue", "proline")
    assert len(lab.tap("delete", "0:points:0").problem.data.y) == 177
    assert lab.send(type="control", name="all").problem.data.X.shape == (178, 13)


def test_a_files_gaps_text_and_faults_are_reported():
    rows = [[i, "x", "" if i == 3 else i % 4, "1O" if i == 5 else i, i // 6] for i in range(12)]
    lab = Lab().load(table(rows, "a,site,b,typo,label"))
    assert lab.problem.data.feature_names == ("a", "b")
    for words in ["1 column of text: 'site'", "(1 in 'b'): line 5", "Line 7, column 'typo'"]:
        assert words in lab.message


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": []}, "Tick at least one feature"),
        ({"source": "A noisy wave", "task": "classification"}, "at most 20 classes"),
        ({"features": ["ash", "hue"], "kernel": "linear", "C": np.inf}, "not separable"),
    ],
)
def test_a_choice_that_cannot_be_fitted_says_why(settings, message):
    assert message in Lab(source="Wine").set(**settings).message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table([[1, 2, 0]] * 50_001), "more than 50,000 rows"),
        (table([range(1001)], ",".join(f"x{i}" for i in range(1001))), "more than 1,000 columns"),
        ('a,b\n1,"p\n2,q', "Line 2 opens a quote"),
    ],
    ids=["rows", "columns", "quote"],
)
def test_a_refused_file_leaves_the_readers_work(text, message):
    lab = Lab().tap("delete", "0:points:0").load(text)
    assert message in lab.message
    assert len(lab.problem.data.y) == 79


def test_a_large_table_waits_for_fit_reports_progress_and_can_be_stopped():
    lab = Lab().load(table(np.column_stack([*datasets.moons(1100)]).round(2)))
    assert "press Fit" in lab.message
    reports = []

    def stop_in_a_fold(fraction, text):
        reports.append(text)
        if fraction > 0:
            raise KeyboardInterrupt

    lab.session.state.progress = stop_in_a_fold
    assert "Stopped" in lab.send(type="control", name="fit").message
    assert (reports[0], reports[-1]) == ("Fitting 1,100 rows", "Fold 1 of 5")
    lab.session.state.progress = lambda fraction, text: None
    assert "training accuracy" in lab.send(type="control", name="fit").readouts
    assert "press Fit" in lab.set(C=2.0).message


def test_numbers_too_large_to_square_are_named():
    assert "'a' has numbers beyond" in Lab().load(table([[1e200, 1, "p"], [0, 2, "q"]])).message


def test_a_link_in_the_first_format_still_opens():
    link = (
        "1.eNpVkNtuwyAMht_Ft6MRkKbdctuH2KQsmryEtKgEEId1VdV3n2l26LgB7M_2__sC0eUwKGjhWVsFDAbntRqhndBE"
        "xeCk7ehO0HbdSlZys64b_ntqRqGnbd30rFsJym6bu6xkotqI9b9Q3zMw-K4MzRuySfoDA82cFKYcVKQxgGZwB2coes"
        "hFjw_OFGVUiUNwkaA7Jnv6_iAMEsZjaW0wRj3pAZN2luJHFextqHfmbN2ssRTvoBW84gz2OM8ILa_qmsGo9kHRQuqy"
        "CzVxggqjfNSGmhElGMSEdsQw6khkCpk25Z22idRd4IV8kNzzcn2be7M4Lw4_X7Pkj4IELC9ZvN0k_zGUkEIW5kFAf7"
        "1-Afrgfmc"
    )
    settings = {"features": ["alcohol", "hue", "proline"], "kernel": "polynomial", "C": 10.0}
    expected = Lab(source="Wine", **settings, up="proline").frame
    assert Lab().send(type="open", link=link).frame["svg"] == expected["svg"]


def test_a_link_carries_editable_points_but_no_other_column_of_a_file():
    rows = [[i, i % 3, "private", i // 5] for i in range(10)]
    lab = Lab().load(table(rows, "a,b,name,label")).set(C=5.0)
    opened = Lab().send(type="open", link=lab.send(type="share").frame["link"])
    assert opened.readouts == lab.readouts
    assert "private" not in str(lab.frame["state"])
    wide = Lab().load(table([[i, i % 3, i % 2, i // 5] for i in range(10)], "a,b,c,label"))
    opened = Lab().send(type="open", link=wide.send(type="share").frame["link"])
    assert "not the file" in opened.message
