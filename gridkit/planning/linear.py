"""The linear equations of a Markov chain: x = sides + P x."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.base.interrupts import interruptibly
from gridkit.mdp.model import Model

# A dense solve spares small jobs scipy. Beyond this, its last bits vary with the number of threads.
DENSE_STATES = 99
# A factorisation of fewer states is over before Ctrl-C could be missed.
BRIEF_STATES = 10_000


class Moves(NamedTuple):
    """The entries of P, apart from its diagonal, which is whatever chance is left."""

    rows: Ints
    columns: Ints
    chances: Floats
    leak: Floats
    """[row]: the chance of leaving these states, or of being stopped by the discount."""

    def dense(self) -> Floats:
        size = len(self.leak)
        flat = np.bincount(self.rows * size + self.columns, self.chances, size * size)
        return flat.reshape(size, size).astype(float, copy=False)

    def sparse(self) -> Any:
        from scipy import sparse

        return sparse.csc_array((self.chances, (self.rows, self.columns)), (len(self.leak),) * 2)


class Links:
    """The moves that some states can make among themselves, whatever their chances.

    Each of the states adds to the equation that `row` [state] gives it. Others have -1 there.
    """

    def __init__(self, model: Model, states: Ints, row: Ints, usable: Bools) -> None:
        self.own, self.count = row.take(states), int(row.max()) + 1
        columns = row.take(model.successor.take(states, 0))
        rows = self.own.repeat(columns.shape[1]).reshape(columns.shape)
        self.slots = np.flatnonzero((columns >= 0) & (columns != rows) & usable)
        self.exits = np.flatnonzero(columns < 0)
        self.exit_rows = rows.take(self.exits)
        self.rows, self.columns = rows.take(self.slots), columns.take(self.slots)

    def moves(self, gamma: float, chances: Floats) -> Moves:
        """`chances` has a row for each of the states, and a column for each slot."""
        leaving = np.bincount(self.exit_rows, chances.take(self.exits), self.count)
        inside = gamma * chances.take(self.slots)
        return Moves(self.rows, self.columns, inside, 1 - gamma + gamma * leaving)


def numbered(states: Ints, count: int) -> Ints:
    """[state]: its place among these states, or -1."""
    row = np.full(count, -1, np.int32)
    row[states] = np.arange(len(states), dtype=np.int32)
    return row


def shared_slots(model: Model, states: Ints) -> Bools | None:
    """The slots of all actions, if there are few enough for one ordering to serve every policy."""
    if 2 * np.count_nonzero(model.probability) <= model.probability.size:
        return None
    return np.asarray(model.possible[states] if len(model.probability) > 1 else model.possible[0])


def factorise(moves: Moves) -> Callable[[Floats], Floats] | None:
    """A function from sides to x, or None where the chance of ending has rounded to 0.

    Eliminating without pivots keeps even the tiniest values accurate.
    """
    size = len(moves.leak)
    diagonal = moves.leak + np.bincount(moves.rows, moves.chances, size)
    try:
        if size <= DENSE_STATES:
            inverse = np.linalg.inv((np.diag(diagonal) - moves.dense()).T).T
            return lambda sides: inverse @ sides
        from scipy import sparse
        from scipy.sparse.linalg import splu

        matrix = sparse.csc_array(sparse.diags_array(diagonal) - moves.sparse())

        def factors() -> Callable[[Floats], Floats]:
            # A chain is too sparse for columns to be worth grouping.
            settings = {"relax": 1, "panel_size": 1, "options": {"SymmetricMode": True}}
            lu = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, **settings)
            return lambda sides: np.asarray(lu.solve(sides))

        return factors() if size < BRIEF_STATES else interruptibly(factors)
    except (np.linalg.LinAlgError, RuntimeError):
        return None
