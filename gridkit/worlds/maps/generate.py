"""Seeded maps that can always be solved: mazes, rooms and random fields."""

from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.random import Generator

from gridkit.base.arguments import checks_arguments
from gridkit.base.arrays import Bools, Ints
from gridkit.base.errors import InputError
from gridkit.base.validation import checked
from gridkit.worlds.maps.keys import Fraction
from gridkit.worlds.maps.rows import MAX_CELLS, MAX_ROWS

# The settings that each kind takes, with their defaults.
KINDS: dict[str, dict[str, Any]] = {
    "maze": {"loops": 0.0, "traps": 0.0},
    "rooms": {"room_size": 5, "loops": 0.5, "traps": 0.0},
    "random": {"walls": 0.2, "traps": 0.05},
}

Positive = Annotated[int, Meta(ge=1)]


class Recipe(Struct):
    kind: Literal["maze", "rooms", "random"]
    rows: Annotated[int, Meta(ge=1, le=MAX_ROWS)]
    columns: Positive
    seed: Annotated[int, Meta(ge=0)]
    slip: Fraction
    walls: Fraction = 0.0
    traps: Fraction = 0.0
    loops: Fraction = 0.0
    room_size: Positive = 1


@checks_arguments
def generate(
    kind: str,
    rows: int,
    columns: int,
    seed: int = 0,
    *,
    walls: float | None = None,
    traps: float | None = None,
    loops: float | None = None,
    room_size: int | None = None,
    slip: float = 0.0,
) -> str:
    """The text of a map with a trap-free route from S, top left, to G, bottom right.

    `walls` and `traps` are each open cell's chance of becoming one, and `loops` is the chance
    of each door that the map could do without.
    """
    basics = {"kind": kind, "rows": rows, "columns": columns, "seed": seed, "slip": slip}
    settings = {"walls": walls, "traps": traps, "loops": loops, "room_size": room_size}
    recipe = _recipe(basics, {name: v for name, v in settings.items() if v is not None})
    rng = np.random.default_rng(recipe.seed)
    shape = recipe.rows, recipe.columns
    if kind == "maze":
        built = _maze(shape, recipe.loops, rng)
    elif kind == "rooms":
        # A small map gets smaller rooms, so that it still has several.
        size = room_size or min(recipe.room_size, max(1, (max(shape) - 1) // 2))
        built = _rooms(shape, int(size), recipe.loops, rng)
    else:
        built = np.zeros(shape, bool)
    draws = rng.random(shape)
    obstacles = (draws < recipe.walls + recipe.traps) & ~built
    _clear_a_route(obstacles, built, rng)
    cells = np.full(shape, b".")
    cells[obstacles] = b"X"
    cells[built | (obstacles & (draws < recipe.walls))] = b"#"
    cells[0, 0], cells[-1, -1] = b"S", b"G"
    return _text(recipe, cells)


def _recipe(basics: dict[str, Any], given: dict[str, Any]) -> Recipe:
    kind = str(basics["kind"])
    recipe: Recipe = checked(basics | KINDS.get(kind, {}) | given, Recipe)
    for name in sorted(given.keys() - KINDS[kind].keys()):
        takers = " or ".join(other for other in KINDS if name in KINDS[other])
        raise InputError(f"{name} does not apply to the kind '{kind}'", f"It is for {takers}.")
    if not 2 <= recipe.rows * recipe.columns <= MAX_CELLS:
        size = f"{recipe.rows}x{recipe.columns}"
        raise InputError(f"a map has from 2 to {MAX_CELLS:,} cells (2048x2048), not {size}")
    if recipe.walls + recipe.traps > 1:
        shares = f"walls ({recipe.walls:g}) and traps ({recipe.traps:g})"
        raise InputError(f"{shares} add up to more than 1", "Lower one of them.")
    return recipe


def _maze(shape: tuple[int, int], loops: float, rng: Generator) -> Bools:
    """Rooms of one cell. They need odd sides, so an even side gets one wall of double width."""
    rows, columns = (side - (side > 2 and side % 2 == 0) for side in shape)
    wall = _rooms((rows, columns), 1, loops, rng)
    for axis, side in enumerate(shape):
        if wall.shape[axis] < side:
            line = 2 * rng.integers(wall.shape[axis] // 2) + 1
            wall = np.insert(wall, line, wall.take(line, axis), axis)
    return wall


def _rooms(shape: tuple[int, int], size: int, loops: float, rng: Generator) -> Bools:
    """A lattice of rooms, with doors along a random spanning tree and some more for loops."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    across, down = (_wall_lines(side, size) for side in shape)
    wall = np.zeros(shape, bool)
    wall[across[1:-1]] = wall[:, down[1:-1]] = True
    rooms = len(across) - 1, len(down) - 1
    first, second = _neighbours(rooms)
    rank = rng.permutation(len(first)) + 1
    graph = coo_array((rank, (first, second)), shape=(rooms[0] * rooms[1],) * 2)
    opened = np.isin(rank, minimum_spanning_tree(graph).data.astype(int))
    opened |= rng.random(len(rank)) < loops
    row, column = np.divmod(first[opened], rooms[1])
    beside = second[opened] // rooms[1] == row
    door_row = np.where(beside, rng.integers(across[row] + 1, across[row + 1]), across[row + 1])
    door_column = np.where(
        beside, down[column + 1], rng.integers(down[column] + 1, down[column + 1])
    )
    wall[door_row, door_column] = False
    return wall


def _wall_lines(side: int, room_size: int) -> Ints:
    """Evenly spread walls along one side, counting those just outside the map."""
    rooms = max(1, min(round((side + 1) / (room_size + 1)), (side + 1) // 2))
    return np.arange(rooms + 1) * (side + 1) // rooms - 1


def _neighbours(shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Each pair of places on a grid that are side by side, or one above the other."""
    place = np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)
    return np.append(place[:, :-1], place[:-1]), np.append(place[:, 1:], place[1:])


def _clear_a_route(obstacles: Bools, built: Bools, rng: Generator) -> None:
    """Remove the fewest obstacles that let the corners meet. Built walls stay."""
    from scipy.ndimage import label
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import dijkstra

    obstacles[0, 0] = obstacles[-1, -1] = False
    regions, _ = label(~(obstacles | built))
    if regions[0, 0] == regions[-1, -1]:
        return
    first, second = _neighbours(built.shape)
    usable = ~(built.take(first) | built.take(second))
    first, second = first[usable], second[usable]
    # The small random part leaves no ties for scipy to break in its own way.
    cost = obstacles.ravel() + (1 + rng.random(built.size)) / (4 * built.size)
    graph = coo_array((cost[first] + cost[second], (first, second)), shape=(built.size,) * 2)
    _, previous = dijkstra(graph, directed=False, indices=0, return_predecessors=True)
    cell = built.size - 1
    while cell:
        obstacles.flat[cell] = False
        cell = previous[cell]


def _text(recipe: Recipe, cells: np.ndarray) -> str:
    spaced = np.full((recipe.rows, 2 * recipe.columns), b" ")
    spaced[:, ::2], spaced[:, -1] = cells, b"\n"
    title = f"{recipe.kind.capitalize()} {recipe.rows}x{recipe.columns}, seed {recipe.seed}"
    slip = f"slip = {recipe.slip}\n" if recipe.slip else ""
    return f'title = "{title}"\n{slip}\nmap = """\n{spaced.tobytes().decode()}"""\n'
