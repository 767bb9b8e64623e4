"""With no flags, on seeded random maps. tests/benchmarks/learning.py runs many more."""

import pytest

import gridkit
from worlds import open_room, random_map

MAIN = "qlearning", "mc-basic", "mc-incremental"
OTHERS = "mc-exploring-starts", "mc-off-policy", "sarsa", "expected-sarsa", "nstep-sarsa"
OTHERS += "sarsa-lambda", "double-qlearning", "dyna-q", "prioritized-sweeping"


def verdicts(algo, worlds):
    return [gridkit.run(world, algo, seed=seed).verdict for seed, world in enumerate(worlds)]


@pytest.mark.parametrize("algo", MAIN)
def test_the_first_maps_are_solved(cli, tmp_path, algo):
    (tmp_path / "map.grid").write_text("S . . X / . G")
    for source in tmp_path / "map.grid", "maze":
        assert cli("run", source, "--algo", algo, "--json").json["verdict"]["optimal_from_start"]


@pytest.mark.parametrize(
    "world",
    [lambda seed: random_map(30, seed), lambda seed: gridkit.parse(open_room(30 - seed, 30))],
    ids=["random", "open"],
)
def test_qlearning_on_deterministic_maps(world):
    found = verdicts("qlearning", map(world, range(20)))
    assert sum(verdict.optimal_from_start for verdict in found) >= 19


@pytest.mark.parametrize(
    "world",
    [lambda seed: random_map(8, seed, 0.2), lambda _: "frozenlake-8x8"],
    ids=["random", "lake"],
)
def test_qlearning_on_slippery_maps(world):
    for verdict in verdicts("qlearning", map(world, range(4))):
        assert verdict.policy_value == pytest.approx(verdict.optimal_value, rel=0.02)


def test_mc_basic_is_optimal_everywhere():
    found = verdicts("mc-basic", [random_map(15, seed) for seed in range(20)])
    assert all(verdict.optimal_everywhere for verdict in found)


def test_mc_incremental_reaches_the_goal():
    found = verdicts("mc-incremental", [random_map(10, seed) for seed in range(8)])
    assert all(verdict.reaches_goal for verdict in found)


@pytest.mark.parametrize("algo", OTHERS)
def test_every_learner_on_small_maps(algo):
    found = verdicts(algo, [random_map(6, seed) for seed in range(20)])
    assert sum(verdict.optimal_from_start for verdict in found) >= 18


def test_cuts_do_not_bias_monte_carlo_in_a_continuing_task():
    result = gridkit.run("zhao-3x3", "mc-incremental")
    assert result.verdict.optimal_everywhere
    assert result.values[2, 2] == pytest.approx(10, abs=0.1)
