"""The problems that the speed benchmark times. A seed changes every generated one."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import MinMaxScaler, scale

Data = tuple[Any, Any]
_KERNELS = ["rbf", "rbf", "rbf", "poly", "linear"]
FOLDER = os.environ.get("SVMLIB_DATA")


@dataclass(frozen=True)
class Case:
    name: str
    load: Callable[[], Data]
    parameters: dict[str, Any] = field(default_factory=dict)
    estimator: str = "SVC"


def clusters(
    n: int, d: int, seed: int, classes: int = 2, separation: float = 1.0, noise: float = 0.02
) -> Data:
    """Return standardised clusters. More separation and less noise mean fewer support vectors."""
    X, y = datasets.make_classification(
        n,
        d,
        n_informative=min(d, 20),
        n_redundant=0,
        n_classes=classes,
        class_sep=separation,
        flip_y=noise,
        random_state=seed,
    )
    return scale(X), y


def moons(n: int, seed: int) -> Data:
    return datasets.make_moons(n, noise=0.25, random_state=seed)


def friedman(n: int, d: int, seed: int) -> Data:
    X, y = datasets.make_friedman1(n, d, noise=1, random_state=seed)
    return scale(X), scale(y)


def documents(n: int, terms: int, seed: int) -> Data:
    """Return TF-IDF rows of 100 words each, drawn by Zipf's law, with a topic to find."""
    rng = np.random.default_rng(seed)
    words = (terms ** rng.random((n, 100))).astype(np.int32) - 1
    counts = sparse.csr_matrix(
        (np.ones(words.size), words.ravel(), np.arange(n + 1) * 100), (n, terms)
    )
    counts.sum_duplicates()
    X = TfidfTransformer().fit_transform(counts)
    topic = X @ rng.normal(size=terms)
    return X, topic > np.median(topic)


def real(name: str, standardise: bool = False) -> Data:
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return scale(X) if standardise else X, y


def _libsvm(name: str, rows: int | None = None) -> Data:
    X, y = datasets.load_svmlight_file(f"{FOLDER}/{name}")
    return MinMaxScaler((-1, 1)).fit_transform(X[:rows].toarray()), y[:rows]


def _abalone() -> Data:
    table = np.loadtxt(f"{FOLDER}/abalone.csv", delimiter=",", usecols=range(1, 9))
    return scale(table[:, :-1]), table[:, -1]


def large(seed: int) -> list[Case]:
    """Kernel fits of 2,000 rows and up."""
    made = partial(partial, clusters, seed=seed)
    public = [
        Case("svmguide1, 3,089 × 4", partial(_libsvm, "svmguide1"), {"C": 2, "gamma": 2}),
        Case("adult, 10,000 × 123", partial(_libsvm, "a1a.t.gz", 10_000)),
        Case("abalone, 4,177 × 7, SVR", _abalone, {"C": 10}, "SVR"),
    ]
    return [
        *(public if FOLDER else []),
        Case("moons, 2,000 × 2", partial(moons, 2000, seed)),
        Case("moons, 20,000 × 2", partial(moons, 20_000, seed)),
        Case("2,000 × 50", made(2000, 50)),
        Case("5,000 × 20", made(5000, 20)),
        Case("5,000 × 20, C = 0.01", made(5000, 20), {"C": 0.01}),
        Case("5,000 × 20, C = 100", made(5000, 20), {"C": 100}),
        Case("5,000 × 20, linear", made(5000, 20), {"kernel": "linear"}),
        Case("5,000 × 20, cubic", made(5000, 20), {"kernel": "poly", "coef0": 1}),
        Case("5,000 × 20, sigmoid", made(5000, 20), {"kernel": "sigmoid", "gamma": 0.01}),
        Case("5,000 × 100", made(5000, 100)),
        Case("5,000 × 784", made(5000, 784)),
        Case("5,000 × 50, 5 classes", made(5000, 50, classes=5)),
        Case("4,000 × 784, 10 classes", made(4000, 784, classes=10, separation=3)),
        Case("10,000 × 20, few support vectors", made(10_000, 20, separation=3, noise=0)),
        Case(
            "6,000 × 10, 10 classes, few support vectors",
            made(6000, 10, classes=10, separation=4, noise=0),
        ),
        Case("5,000 × 10, SVR", partial(friedman, 5000, 10, seed), {}, "SVR"),
        Case("20,000 × 20", made(20_000, 20)),
        Case("20,000 × 100", made(20_000, 100, separation=2)),
        Case("50,000 × 20", made(50_000, 20, separation=1.5)),
    ]


def small(seed: int) -> list[Case]:
    """Fits of under 2,000 rows."""
    made = partial(partial, clusters, seed=seed)
    return [
        Case("iris, 150 × 4, 3 classes", partial(real, "iris")),
        Case("wine, 178 × 13, 3 classes", partial(real, "wine", True)),
        Case("200 × 10, 10 classes", made(200, 10, classes=10)),
        Case("500 × 64, 10 classes", made(500, 64, classes=10, separation=3)),
        Case("moons, 200 × 2", partial(moons, 200, seed)),
        Case("moons, 200 × 2, linear", partial(moons, 200, seed), {"kernel": "linear"}),
        Case("200 × 20, cubic", made(200, 20), {"kernel": "poly"}),
        Case("diabetes, 442 × 10, SVR", partial(real, "diabetes", True), {"C": 10}, "SVR"),
        Case("500 × 20", made(500, 20)),
        Case("breast cancer, 569 × 30", partial(real, "breast_cancer", True)),
        Case("breast cancer, linear", partial(real, "breast_cancer", True), {"kernel": "linear"}),
        Case(
            "400 × 5, linear, separable", made(400, 5, separation=4, noise=0), {"kernel": "linear"}
        ),
        Case(
            "1,800 × 8, linear, separable",
            made(1800, 8, separation=4, noise=0),
            {"kernel": "linear"},
        ),
        Case("550 × 5, few support vectors", made(550, 5, separation=4, noise=0)),
        Case("moons, 650 × 2", partial(moons, 650, seed), {"C": 10}),
        Case("moons, 1,000 × 2", partial(moons, 1000, seed)),
        Case("1,000 × 100", made(1000, 100)),
        Case("1,500 × 10, few support vectors", made(1500, 10, separation=3, noise=0)),
        Case("digits, 1,797 × 64, 10 classes", partial(real, "digits")),
        Case("digits, linear", partial(real, "digits"), {"kernel": "linear"}),
        Case("digits, cubic", partial(real, "digits"), {"kernel": "poly"}),
        Case("iris, linear", partial(real, "iris"), {"kernel": "linear"}),
        Case("iris, LinearSVC", partial(real, "iris", True), {"loss": "hinge"}, "LinearSVC"),
        Case(
            "breast cancer, LinearSVC",
            partial(real, "breast_cancer", True),
            {"loss": "hinge"},
            "LinearSVC",
        ),
        Case("1,500 × 20, LinearSVC", made(1500, 20), {"loss": "hinge"}, "LinearSVC"),
        Case("digits, LinearSVC", partial(real, "digits", True), {"loss": "hinge"}, "LinearSVC"),
        Case("300 × 5, one class", made(300, 5), {"nu": 0.1}, "OneClassSVM"),
        Case("1,500 × 5, one class", made(1500, 5), {"nu": 0.05}, "OneClassSVM"),
        Case("200 × 5, SVR", partial(friedman, 200, 5, seed), {}, "SVR"),
    ]


def assorted(seed: int, fewest: int, most: int, count: int) -> list[Case]:
    """Problems whose rows, columns, classes, kernel, C and overlap are all drawn at random."""
    rng, drawn = np.random.default_rng([seed, fewest]), []
    for _ in range(count):
        n, d = int(fewest * (most / fewest) ** rng.random()), int(rng.choice([5, 10, 20, 50, 300]))
        k, kernel = int(rng.choice([0, 2, 2, 2, 3, 5, 10])), str(rng.choice(_KERNELS))
        # With a large C, LIBSVM takes minutes over a linear kernel.
        C = float(rng.choice([0.1, 1] if kernel == "linear" else [0.1, 1, 1, 10, 100]))
        apart, own_seed = float(rng.choice([0.7, 1.5, 4])), int(rng.integers(2**31))
        if k:
            task, load = f"{k} classes {apart} apart", partial(clusters, n, d, own_seed, k, apart)
        else:
            task, load = "SVR", partial(friedman, n, d, own_seed)
        name = f"{n:,} × {d}, {task}, {kernel}, C = {C:g}"
        drawn.append(Case(name, load, {"kernel": kernel, "C": C}, "SVC" if k else "SVR"))
    return drawn


def stiff(seed: int) -> list[Case]:
    """Unscaled data, or C of 1e4 and up, on at most 600 rows."""
    linear = {"kernel": "linear"}
    return [
        Case("unscaled breast cancer, linear", partial(real, "breast_cancer"), linear),
        Case("unscaled wine, linear", partial(real, "wine"), linear),
        Case("unscaled breast cancer, C = 1e6", partial(real, "breast_cancer"), {"C": 1e6}),
        Case("moons, 200, C = 1e6", partial(moons, 200, seed), {"C": 1e6}),
        Case("moons, 600, C = 1e4", partial(moons, 600, seed), {"C": 1e4}),
        Case(
            "moons, 300, cubic, C = 1e4",
            partial(moons, 300, seed),
            {"kernel": "poly", "coef0": 1, "C": 1e4},
        ),
        Case("400 × 10, linear, C = 1e4", partial(clusters, 400, 10, seed), linear | {"C": 1e4}),
        Case("500 × 20, C = 1e4", partial(clusters, 500, 20, seed), {"C": 1e4}),
    ]


def linear(seed: int) -> list[Case]:
    """LinearSVC on tall, wide and sparse data."""
    loaders = {
        "100,000 × 100": partial(clusters, 100_000, 100, seed),
        "10,000 × 784": partial(clusters, 10_000, 784, seed),
        "1,000 × 5,000": partial(clusters, 1000, 5000, seed),
        "sparse 500 × 30,000": partial(documents, 500, 30_000, seed),
        "sparse 20,000 × 100,000": partial(documents, 20_000, 100_000, seed),
    }
    return [Case(name, load, {"loss": "hinge"}, "LinearSVC") for name, load in loaders.items()]


def predictions(seed: int) -> list[Case]:
    """Models fitted on 3,000 rows, to score 10,000 others."""
    made = partial(partial, clusters, 13_000, seed=seed)
    return [
        Case("2 columns", partial(moons, 13_000, seed)),
        Case("20 columns", made(20)),
        Case("20 columns, linear", made(20), {"kernel": "linear"}),
        Case("20 columns, cubic", made(20), {"kernel": "poly"}),
        Case("20 columns, sigmoid", made(20), {"kernel": "sigmoid"}),
        Case("64 columns, 10 classes", made(64, classes=10)),
        Case("784 columns", made(784)),
        Case("10 columns, SVR", partial(friedman, 13_000, 10, seed), {}, "SVR"),
    ]
