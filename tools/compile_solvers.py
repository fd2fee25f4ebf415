"""Compile all of svmlib's solvers now, so that no fit has to wait for numba later."""

import logging

import numpy as np
from scipy import sparse

from svmlib import SVC, LinearSVC, datasets


def compile_solvers() -> None:
    """Fit one problem for each path through the solvers. numba keeps the code on disk."""
    logging.getLogger("svmlib").disabled = True
    X, y = datasets.moons(3000, noise=0.3)
    wide = np.tile(X, 40)
    documents = sparse.random_array((1000, 2000), density=0.01, format="csr", rng=0)
    SVC().fit(X, y)
    SVC(C=1000).fit(X, y)
    SVC(C=1e6).fit(X[:300], y[:300])
    SVC().fit(wide, np.arange(len(y)) // 2 % 2)
    SVC(kernel="sigmoid", gamma=1e-9, tol=1e-5).fit(X[:300], y[:300])
    SVC().fit(*datasets.iris_full())
    LinearSVC().fit(X, y)
    LinearSVC().fit(documents, y[:1000])


if __name__ == "__main__":
    compile_solvers()
