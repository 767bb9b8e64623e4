"""What `World.where` and `World.on_grid` say to a wrong argument."""

import numpy as np
import pytest

import gridkit

WORLD = gridkit.parse("S . G / . # .")


@pytest.mark.parametrize("state", [-1, 5, 0.5, None, "S", (0, 1), np.arange(2)])
def test_where_takes_only_a_state(state):
    with pytest.raises(gridkit.InputError, match=r"^state "):
        WORLD.where(state)


def test_where_takes_any_kind_of_whole_number():
    assert {WORLD.where(state) for state in (4, np.uint8(4), 4.0)} == {"(0, 2)"}


@pytest.mark.parametrize("shape", [(), 0, 4, 6, (2, 3)])
def test_on_grid_needs_a_row_for_each_state(shape):
    with pytest.raises(gridkit.InputError, match="each of 5 states, but its shape is"):
        WORLD.on_grid(np.zeros(shape))


def test_on_grid_needs_no_row_for_an_ending_that_has_no_cell():
    world = gridkit.parse('tiles.E = { exit = 1 }\nmap = "S E"')
    assert world.on_grid(np.arange(world.live)).tolist() == [[0, 1]]


def test_on_grid_needs_an_empty_that_suits_the_array():
    names = np.array(list("abcde"))
    with pytest.raises(gridkit.InputError, match="empty is nan"):
        WORLD.on_grid(names)
    assert WORLD.on_grid(names, "#")[1].tolist() == ["c", "#", "d"]
