import numpy as np
import pytest

import gridkit
from worlds import outcomes, unit


def test_cells_are_row_then_column():
    values = gridkit.solve(unit("S . . / # # G")).values
    assert values[1, 2] == 0
    assert values[0, 0] == pytest.approx(0.81)
    assert np.isnan(values[1, :2]).all()


def test_slip_beside_a_wall_is_the_same_when_transposed():
    assert outcomes(unit("S # / . G", slip=0.2), (0, 0), "right") == {
        ((0, 0), 0): 0.9,
        ((1, 0), 0): 0.1,
    }
    assert outcomes(unit("S . / # G", slip=0.2), (0, 0), "down") == {
        ((0, 0), 0): 0.9,
        ((0, 1), 0): 0.1,
    }


OPEN = ". . . / . S . / . . ."


@pytest.mark.parametrize(
    ("keys", "action", "expected"),
    [
        ({"slip_to": "others"}, "up", {(0, 1): 0.7, (1, 2): 0.1, (2, 1): 0.1, (1, 0): 0.1}),
        ({"slip_to": "stay"}, "up", {(0, 1): 0.7, (1, 1): 0.3}),
        ({"actions": ["up-right"]}, "up-right", {(0, 2): 0.7, (0, 0): 0.15, (2, 2): 0.15}),
        ({"actions": ["up", "stay"]}, "stay", {(1, 1): 1}),
        ({"actions": ["up", "stay"], "slip_to": "others"}, "up", {(0, 1): 1}),
    ],
)
def test_where_slips_go(keys, action, expected):
    found = outcomes(unit(OPEN, slip=0.3, **keys), (1, 1), action)
    assert {cell: chance for (cell, _), chance in found.items()} == expected


def test_wind_is_that_of_the_column_left_and_stops_before_a_wall():
    world = unit(". # . / . . . / . . . / S . .", wind=[5, 0, 1])
    assert outcomes(world, (3, 0), "right") == {((1, 1), 0): 1}
    assert outcomes(world, (3, 0), "down") == {((0, 0), 0): 1}
    assert outcomes(world, (3, 1), "right") == {((3, 2), 0): 1}
    assert outcomes(world, (1, 2), "left") == {((1, 2), 0): 1}


def test_gusts_vary_only_windy_columns():
    world = unit(". . / . . / S .", wind=[1, 0], gusts=True)
    assert list(outcomes(world, (2, 0), "right").values()) == [pytest.approx(1 / 3)] * 3
    assert outcomes(world, (2, 1), "left") == {((2, 0), 0): 1}


def test_a_bump_is_paid_only_when_a_move_is_blocked():
    keys = {"rewards.bump": -3, "tiles.S.reward": 2}
    world = unit("S #", keys, actions=["right", "up", "stay"])
    paid = [next(iter(outcomes(world, (0, 0), action)))[1] for action in world.actions]
    assert paid == [-3, -3, 2]


def test_a_cliff_sends_back_without_ending():
    world = gridkit.load("cliff")
    assert outcomes(world, (3, 0), "right") == {((3, 0), -100): 1}
    assert world.layout.state_at[3, 1] == -1


def test_exits_and_jumps_ignore_slip():
    tiles = {"tiles.E.exit": 4, "tiles.J.jump": {"to": "S", "reward": 2}}
    world = unit("S J E", tiles, slip=0.5)
    assert outcomes(world, (0, 2), "left") == {(None, 4): 1}
    assert outcomes(world, (0, 1), "right") == {((0, 0), 2): 1}


def test_starts_are_even_and_default_to_everywhere():
    assert gridkit.solve(unit("S . S G")).start_value == pytest.approx((0.81 + 1) / 2)
    assert gridkit.solve(unit(". . . G")).start_value == pytest.approx((0.81 + 0.9 + 1) / 3)
