"""Newton's linear system, solved in one of two spaces.

With the free variables F known, the optimum satisfies linear equations. Each space holds the
current w and answers with a `Move` to their solution, in which the variables of F are tied to
`wanted` by springs of stiffness 1/σ and the others take their wanted values outright.
"""

from typing import NamedTuple

import numpy as np

from svmlib.arrays import (
    Array,
    Indices,
    Rows,
    bordered,
    inner_products,
    is_sparse,
    largest,
    solve_symmetric,
    sum_by,
)
from svmlib.compiler import fast, is_loaded
from svmlib.gram import Gram, block, product
from svmlib.lazy_gram import LazyGram
from svmlib.problems import DualProblem
from svmlib.solvers.budget import EXACT_ROWS

# Past this many columns, forming and factoring a d × d matrix costs more than iterating.
MOST_COLUMNS = 1200
# Past this many variables, NumPy spends its time on arithmetic and compiling gains little.
MOST_COMPILED = 10_000


class Move(NamedTuple):
    """A change of w and b, with what a line search needs to know of it."""

    w: Array
    b: float
    scores: Array
    """The change of w·x for each variable."""
    along: float
    """w·Δw."""
    squared: float
    """‖Δw‖²."""


class KernelSpace(NamedTuple):
    """Holds w = Σ cᵢ φ(xᵢ) by its coefficients, and solves one equation for each free variable."""

    problem: DualProblem
    gram: Gram
    w: Array
    most_free: int
    natural_sigma: float
    most_sigma: float

    def scores(self, c: Array) -> Array:
        return kernel_scores(self, c)

    def move(self, free: Indices, wanted: Array, sigma: float) -> Move:
        return fast(kernel_move, isinstance(self.gram, LazyGram))(self, free, wanted, sigma)


def kernel_space(problem: DualProblem, gram: Gram, c: Array, most_free: int) -> KernelSpace:
    """Return the space with w at c."""
    natural_sigma = 1 / (largest(gram.diagonal) or 1.0)
    # Rounding gives K small negative eigenvalues, which 1/σ has to outweigh.
    most_sigma = 2e14 / len(c) ** 0.5 * natural_sigma
    return KernelSpace(problem, gram, c.copy(), most_free, natural_sigma, most_sigma)


def kernel_scores(space: KernelSpace, c: Array) -> Array:
    """Return Kc, with an entry for each variable."""
    rows = space.problem.rows
    return product(space.gram, sum_by(rows, c))[rows]


def kernel_move(space: KernelSpace, free: Indices, wanted: Array, sigma: float) -> Move:
    """Return the move of the coefficients."""
    m = len(free)
    change = wanted - space.w
    pull = change[free] / sigma
    change[free] = 0.0
    scores = kernel_scores(space, change) if np.count_nonzero(change) else np.zeros(len(change))
    missing = space.problem.total - space.w.sum() - change.sum()
    b = -missing / sigma
    if m:
        rows = space.problem.rows[free]
        # The last equation keeps Σc. Scaling it to K's size keeps the pivoting sound.
        size = largest(space.gram.diagonal[rows]) + 1 / sigma
        system = bordered(block(space.gram, rows), size)
        diagonal = system.ravel()[:: m + 2]
        diagonal += 1 / sigma
        diagonal[m] = 0.0
        solution = solve_symmetric(system, np.append(pull - scores[free], size * missing))
        free_change = np.zeros(len(change))
        free_change[free], b = solution[:m], size * solution[m]
        scores += kernel_scores(space, free_change)
        change += free_change
    return Move(change, b, scores, float(space.w @ scores), max(float(change @ scores), 0.0))


class WeightSpace:
    """Holds w itself, for the linear kernel, and solves one equation for each feature.

    This is cheap for many rows, and w keeps its digits even where Σ cᵢxᵢ cancels badly.
    """

    most_free = most_sigma = np.inf

    def __init__(self, problem: DualProblem, X: Rows, w: Array, gram: Gram) -> None:
        self.small = not is_sparse(X) and len(problem.p) <= MOST_COMPILED and len(w) < 100
        self.problem, self.X, self.w = (
            problem,
            np.require(X, None, ["C", "W"]) if self.small else X,
            w,
        )
        self.c, self.implied = np.zeros(X.shape[0]), np.zeros(len(w))
        self.natural_sigma = 1 / (largest(gram.diagonal) or 1.0)

    def scores(self, w: Array) -> Array:
        return (self.X @ w)[self.problem.rows]

    def drift(self, c: Array) -> float:
        """Return ½‖w − Σ cᵢxᵢ‖², which is the rest of the duality gap."""
        difference = self.w - self.problem.by_row(c) @ self.X
        return float(difference @ difference) / 2

    def move(self, free: Indices, wanted: Array, sigma: float) -> Move:
        c = wanted if len(wanted) == len(self.c) else self.problem.by_row(wanted)
        # Late steps change few coefficients, so update Σ cᵢxᵢ instead of reading all of X.
        if len(c) > 2000 and 8 * len(rows := (c != self.c).nonzero()[0]) < len(c):
            self.implied = self.implied + (c[rows] - self.c[rows]) @ self.X[rows]
        else:
            self.implied = c @ self.X
        self.c = c
        move = fast(weight_move, self.small)
        return move(self.problem, self.X, self.w, self.implied, free, wanted, sigma)


def weight_move(
    problem: DualProblem,
    X: Rows,
    w: Array,
    implied: Array,
    free: Indices,
    wanted: Array,
    sigma: float,
) -> Move:
    """Return the move of w, given that `implied` is Σ wantedᵢ xᵢ."""
    change, excess = implied - w, wanted.sum() - problem.total
    b = excess / sigma
    if len(free):
        part = X[problem.rows[free]]
        # Measuring the free rows from their mean takes b out of the equations.
        mean = np.full(len(free), 1 / len(free)) @ part
        change = solve_springs(part, mean, sigma, change - excess * mean)
        b = b / len(free) - mean @ change
    return Move(change, b, (X @ change)[problem.rows], float(w @ change), float(change @ change))


def solve_springs(X: Rows, mean: Array, sigma: float, target: Array) -> Array:
    """Solve (I + σ ZᵀZ) v = target, where Z = X − mean. X may be overwritten."""
    if len(mean) > MOST_COLUMNS:
        return _solve_iteratively(X, mean, sigma, target)
    if is_sparse(X):
        scatter = inner_products(X.T, X.T) - X.shape[0] * np.outer(mean, mean)
        return solve_scaled(np.ascontiguousarray(scatter), sigma, target)
    return solve_dense(X, mean, sigma, target)


def solve_dense(X: Array, mean: Array, sigma: float, target: Array) -> Array:
    X -= mean
    return solve_scaled(X.T @ X, sigma, target)


def solve_scaled(system: Array, sigma: float, target: Array) -> Array:
    """Solve (I + σ system) v = target, overwriting the system."""
    diagonal = system.ravel()[:: len(system) + 1]
    diagonal += np.abs(diagonal) * (1 + 1e-14) - diagonal + 1 / sigma
    # A unit diagonal makes the solution's accuracy independent of the features' units.
    unit = 1 / np.sqrt(diagonal)
    return unit * solve_symmetric(unit.reshape(-1, 1) * system * unit, unit * target / sigma)


def _solve_iteratively(X: Rows, mean: Array, sigma: float, target: Array) -> Array:
    """Solve the same system roughly, by conjugate gradients. SciPy's is not in the browser."""
    squares = X.power(2).sum(axis=0) if is_sparse(X) else np.einsum("ij,ij->j", X, X)
    diagonal = 1 + sigma * np.abs(squares - X.shape[0] * mean**2)
    v, residual, direction = np.zeros(len(target)), target.copy(), target / diagonal
    size = first_size = residual @ direction
    for _ in range(200):
        if size <= 1e-2 * first_size:
            break
        scores = X @ direction - mean @ direction
        image = direction + sigma * (scores @ X - scores.sum() * mean)
        t = size / (direction @ image)
        v += t * direction
        residual -= t * image
        scaled = residual / diagonal
        size, last_size = residual @ scaled, size
        direction = scaled + size / last_size * direction
    return v


Space = KernelSpace | WeightSpace


def suits_coordinates(X: Rows) -> bool:
    """Return whether coordinate descent should have the first try at w."""
    return is_sparse(X) and X.shape[1] > MOST_COLUMNS and X.shape[0] > EXACT_ROWS and is_loaded()


def suits_primal(X: Rows, n: int | None = None) -> bool:
    """Return whether Newton's method on w beats SMO, as it does for many rows of few columns.

    Pass n to ask about only so many of the rows.
    """
    n, d = X.shape[0] if n is None else n, X.shape[1]
    if is_sparse(X):
        return n > 2000
    return d <= MOST_COLUMNS and n > max(4 * d, min(10 * d, 700), 300)
