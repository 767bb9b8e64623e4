"""A world far past `max_states` is refused unlisted, and one within it is never refused."""

import numpy as np
import pytest

import gridkit
from gridkit import InputError
from gridkit.mdp import listing
from gridkit.worlds.maps.counting import fewest_states
from gridkit.worlds.maps.document import document_of
from gridkit.worlds.maps.reading import read_picture

TILES = {
    "c": {"once": True},
    "B": {"box": True},
    "T": {"target": True},
    "k": {"sets": "key"},
    "D": {"needs": "key"},
    "t": {"toggles": "light"},
    "u": {"sets": "up", "clears": "light"},
}
FACTS = {"collected": "c", "placed": "B", "key": "k", "light": "t", "up": "u"}
FOOD = "\n".join(["%" * 14, "%P" + "." * 11 + "%", *["% " + "." * 11 + "%"] * 10, "%" * 14])
BOXES = "\n".join(["S" + "." * 29, *[".B." * 10, "." * 30, "." * 30] * 15])
SPOTS = "\n".join(["S" + "." * 13, ".{}" * 7, "." * 14, *[".{}" * 7, "." * 14] * 4])
COINS, LETTERS = SPOTS.format(*"c" * 34, "k"), [chr(0x4E00 + k) for k in range(35)]
FENCES = "\n".join(["." * 14] * 10 + ["|" * 14])


def bound(world):
    document = document_of(world.document, "map", {})
    start = int(world.layout.cell_of[world.model.starts[0]])
    return fewest_states(
        document.validated(), read_picture(document)[1], start, world.layout.fences
    )


def random_map(seed):
    rng = np.random.default_rng(seed)
    chances = [0.4, 0.06, 0.12, 0.1, 0.04, 0.06, 0.04, 0.04, 0.08, 0.06]
    cells = rng.choice(list(".#cBTkDXtu"), rng.integers(2, 5, 2), p=chances)
    cells.flat[rng.integers(cells.size)] = "S"
    facts = [name for name, s in FACTS.items() if s in cells]
    done = rng.choice([" and ", " or ", " and not "]).join(rng.permutation(facts)[: seed % 3])
    actions = ["up", "right", "down", "left"][: rng.integers(3, 6)]
    keys = {"tiles": TILES, "done": done or None, "actions": actions}
    if seed % 4 == 1:
        keys["fences"] = "/".join(map("".join, rng.choice(list("......|_"), cells.shape)))
    if seed % 4 == 2 and "B" not in cells:
        keys["wind"] = rng.choice([0, 0, 0, 1, -1], cells.shape[1]).tolist()
    return cells, keys


@pytest.mark.parametrize(
    "load",
    [
        lambda: gridkit.parse(FOOD, legend="pacman"),
        lambda: gridkit.parse(BOXES, tiles=TILES),
        lambda: gridkit.parse(COINS, tiles=TILES, done="key and collected"),
        lambda: gridkit.parse(COINS, tiles=TILES, wind=[0] * 13 + [1], fences=FENCES),
        lambda: gridkit.parse(SPOTS.format(*"B" * 7, *"." * 28), tiles=TILES),
        lambda: gridkit.parse(
            SPOTS.format(*LETTERS), tiles={s: {"toggles": f"f{ord(s)}"} for s in LETTERS}
        ),
        lambda: gridkit.from_function(lambda s, a: [(1, s, 0, True)], range(10**30), 1),
        lambda: gridkit.load("maze", horizon=10**8),
        lambda: gridkit.from_arrays([np.eye(2)], np.zeros((2, 1)), horizon=10**8),
        lambda: gridkit.from_function(lambda s, a: [(1, (s + 1) % 7, 0, False)], 0, 1, 1, 10**8),
    ],
    ids=[
        "food",
        "boxes",
        "coins",
        "hindered",
        "few boxes",
        "flags",
        "starts",
        "timed map",
        "timed arrays",
        "timed function",
    ],
)
def test_an_obvious_excess_is_refused_after_one_block_at_most(monkeypatch, load):
    monkeypatch.setattr(listing, "report", pytest.fail)
    with pytest.raises(InputError, match=r"more than the limit of 8,388,608 states") as caught:
        load()
    assert "--set max_states" not in caught.value.fix  # no limit would be high enough


def test_the_bound_on_a_corridor_by_hand():
    # Of three coins it takes 0, 1 or 2, and can then stand on 1, 2 or 3 cells.
    assert bound(gridkit.parse("S c c c", tiles=TILES)) == 6


@pytest.mark.parametrize("seed", range(12))
def test_the_bound_is_never_above_the_count(seed):
    cells, keys = random_map(seed)
    world = gridkit.parse(cells, keys)
    assert bound(world) <= world.states


@pytest.mark.parametrize("seed", range(12))
def test_a_timed_world_is_refused_only_past_the_limit(seed):
    rng = np.random.default_rng(seed)
    ahead = rng.integers(12, size=(12, 1 + seed % 2)).tolist()

    def states(limit):
        def step(state, action):
            return [(1, ahead[state][action], 0, ahead[state][action] == 11)]

        return gridkit.from_function(step, 0, len(ahead[0]), 1, 150, max_states=limit).states

    count = states(None)
    assert states(count) == count
    with pytest.raises(InputError, match="more than the limit"):
        states(count - 1)
