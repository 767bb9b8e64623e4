"""Grading a large world from the states near its start, against solving all of it."""

import numpy as np
import pytest

import gridkit
from gridkit.grading import nearby
from gridkit.grading.grade import grade
from gridkit.grading.reach import Reach
from gridkit.planning.chains import policy_values
from gridkit.planning.exact import exact_optimum


@pytest.fixture
def every_world_is_large(monkeypatch):
    monkeypatch.setattr(nearby, "LARGE_STATES", 0)
    monkeypatch.setattr(nearby, "FIRST_REGION", 8)
    monkeypatch.setattr(nearby, "BRIEF_STATES", 30)  # so that both solvers are used


@pytest.mark.parametrize(("gamma", "step"), [(0.7, -1), (0.99, -1), (0.9, 0), (1, -1)])
def test_the_states_near_the_start_give_the_value_of_the_whole(every_world_is_large, gamma, step):
    text = gridkit.generate("random", 14, 14, seed=2, traps=0.1, slip=0.2)
    world, rng = (
        gridkit.parse(text, {"gamma": gamma, "rewards.step": step}),
        np.random.default_rng(0),
    )
    optimum = exact_optimum(world)
    for share in 0, 0.02, 0.3, 1:
        drawn = rng.integers(4, size=world.live)
        policy = np.where(rng.random(world.live) < share, drawn, optimum.policy.clip(0))
        whole = policy_values(optimum.problem, policy)
        graded, start = grade(world, policy), world.table.starts[0]
        assert graded.value == pytest.approx(whole[start] + optimum.problem.offset, rel=1e-10)
        assert graded.from_start == (whole[start] >= optimum.enough[start])
        assert gamma == 1 or whole.min() >= nearby.worst_value(optimum.problem) - 1e-9


def test_an_optimal_policy_is_proven_so_from_the_states_along_its_way():
    world = gridkit.parse("/".join(["S.G" + "." * 17, *["." * 20] * 19]), slip=0.1, gamma=0.9)
    optimum = exact_optimum(world)
    states = Reach(world, 0.0, False).follow(optimum.policy, 90)
    assert states[:2].tolist() == [0, 1] and len(states) == 90
    near = nearby.Nearby(optimum)
    assert near.grade(states, optimum.policy[states]) == (pytest.approx(optimum.start_value), True)
    assert near.grade(states[:3], optimum.policy[states[:3]]) is None


def test_policies_that_wander_everywhere_share_an_elimination_and_keep_their_bits(
    every_world_is_large,
):
    world = gridkit.parse("/".join(["S" + "." * 11, *["." * 12] * 10, "." * 11 + "G"]), slip=0.3)
    optimum, rng = exact_optimum(world), np.random.default_rng(1)
    policy, states = rng.integers(4, size=world.live), np.arange(world.live)
    used = nearby.Nearby(optimum)
    for _ in range(4):
        policy[rng.integers(world.live, size=10)] = rng.integers(4, size=10)
        value = used.start_values(states, policy, 1e-12)
        assert value == pytest.approx(policy_values(optimum.problem, policy)[0], rel=1e-12)
        assert value == nearby.Nearby(optimum).start_values(states, policy, 1e-12)
    assert used._throughout._eliminator.last is not None
