"""A solved policy earns the solved value, by arithmetic that shares nothing with the solver."""

from decimal import Decimal, localcontext

import numpy as np
import pytest

import gridkit
from gridkit.grading.grade import grade, greedy_policy
from gridkit.mdp.model import Model
from gridkit.mdp.world import World
from gridkit.planning import chains, hidden, improvement, methods
from gridkit.planning.chains import policy_values
from gridkit.planning.exact import exact_optimum
from gridkit.planning.problem import Problem, one_hot
from worlds import METHODS, unit


def true_values(world, policy):
    """Each state is substituted into the others' equations, with 250 digits."""
    model = world.model
    with localcontext(prec=250):
        rows = []
        for state, action in enumerate(policy):
            chances = list(map(Decimal, model.probability[0, action]))
            row = {"pay": Decimal(0)}
            for slot in np.flatnonzero(chances):
                chance, ahead = chances[slot] / sum(chances), int(model.successor[state, slot])
                row["pay"] += chance * Decimal(model.reward[state, slot])
                if ahead < model.live:
                    row[ahead] = row.get(ahead, 0) + Decimal(world.gamma) * chance
            rows.append(row)
        for state, row in enumerate(rows):
            leaving = 1 - row.pop(state, 0)
            if leaving < Decimal("1e-200"):
                assert row["pay"] == 0, "a loop with rewards"
                leaving = 1
            row.update({key: term / leaving for key, term in row.items()})
            for later in rows[state + 1 :]:
                if weight := later.pop(state, 0):
                    later.update({k: later.get(k, 0) + weight * term for k, term in row.items()})
        values = {"pay": 1}
        for state in reversed(range(model.live)):
            values[state] = sum(term * values[key] for key, term in rows[state].items())
        return np.array([float(values[state]) for state in range(model.live)])


def awkward_map(seed):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(60, 200), rng.integers(1, 3)) if seed % 5 == 0 else rng.integers(3, 13, 2)
    walls, traps = (0, 0) if seed % 5 == 0 else rng.choice([0, 0.05, 0.15], 2)
    cells = rng.choice(list(".#X~"), shape, p=[0.98 - walls - traps, walls, traps, 0.02])
    cells[0, 0], cells[-1, -1] = "S", "G"
    keys = {
        "gamma": rng.choice([0, 0.5, 0.9, 0.99, 0.999999, 1 - 1e-10, 1, 1, 1, 1, 1]),
        "slip": rng.choice([0, 0.01, 0.01, 0.05, 0.2, 2 / 3]),
        "rewards.step": rng.choice([0, 0, 0, -1e-9, -1]),
        "rewards.bump": rng.choice([0, 0, -5]),
        "tiles.G.reward": rng.choice([1, 100]),
        "tiles.X.reward": rng.choice([0, -1]),
        "tiles.~.reward": rng.choice([0, -2]),
    }
    keys = {key: float(value) for key, value in keys.items()}
    slip_to = str(rng.choice(["sides", "sides", "others", "stay"]))
    return gridkit.parse("\n".join(map(" ".join, cells)), keys, slip_to=slip_to)


def check_earns(world, method):
    solution = gridkit.solve(world, method)
    earned = true_values(world, solution.optimum.policy)
    assert np.abs(earned - solution.state_values[: world.live]).max() <= solution.error_bound
    assert grade(world, solution.optimum.policy).everywhere
    return solution


@pytest.fixture
def as_if_large(monkeypatch):
    for module, name in (
        (methods, "DENSE_STATES"),
        (methods, "BRIEF_STATES"),
        (chains, "BRIEF_STATES"),
        (improvement, "BRIEF_STATES"),
    ):
        monkeypatch.setattr(module, name, 0)


def is_bounded(world):
    return world.gamma < 1 or (world.model.goal_distance >= 0).all()


@pytest.mark.parametrize("seed", [s for s in range(40) if is_bounded(awkward_map(s))])
def test_the_policy_earns_the_value(seed):
    world = awkward_map(seed)
    method = METHODS[seed % 4] if world.gamma < 0.99 else METHODS[seed % 2 * 2]
    check_earns(world, method)


@pytest.mark.parametrize("seed", [s for s in range(40, 56) if is_bounded(awkward_map(s))])
def test_the_large_maps_method_earns_the_value(as_if_large, seed):
    check_earns(awkward_map(seed), "fast")


def test_rounding_is_not_chased_where_every_way_ends_in_a_trap(monkeypatch):
    rounds = []
    monkeypatch.setattr(improvement.progress, "report", rounds.append)
    keys = {"rewards.step": 0, "gamma": 1, "slip": 0.2, "slip_to": "others"}
    world = gridkit.parse(gridkit.generate("maze", 31, 31, 1, traps=0.05), keys)
    check_earns(world, "fast")
    assert 0 < len(rounds) <= 5


@pytest.mark.parametrize("method", METHODS)
def test_free_steps_with_a_rare_slip(method):
    picture = "S....#/.....X/...X../..X.X./....../.....G"
    world = unit(picture, {"tiles.X.reward": 0}, gamma=1, slip=0.01, slip_to="sides")
    solution = check_earns(world, method)
    assert solution.start_value == pytest.approx(1, abs=1e-12)
    assert solution.error_bound <= 1e-6


@pytest.mark.parametrize("length", [20, 150])
def test_a_policy_that_takes_ages_is_still_valued_exactly(length):
    picture = "X" + "." * length + "S" + "." * length + "G"
    world = unit(picture, {"tiles.X.reward": -3}, gamma=1, slip=0.3, slip_to="others")
    inward = np.where(np.arange(world.live) < length, *map(world.actions.index, ("right", "left")))
    weights = one_hot(inward, 4).astype(float)
    values = chains.solve_chain(Problem.plain(world.model, 1), weights).values
    assert values[: world.live] == pytest.approx(true_values(world, inward), abs=1e-11)


@pytest.mark.parametrize("method", METHODS[:3])
@pytest.mark.parametrize(("floor", "slip"), [("..", 0), ("..", 0.2), ("~.", 0)])
def test_a_hidden_goal_is_reached_and_a_loop_is_not_optimal(method, floor, slip):
    keys = {"rewards.bump": -5, "tiles.~.reward": -2, "gamma": 0.9, "slip": slip}
    world = gridkit.parse("S" + floor * 200 + "G", keys)
    assert gridkit.solve(world, method).route.outcome == "goal"
    policies = np.full((2, world.live), world.actions.index("right"))
    policies[1, 20] = world.actions.index("left")
    graded = grade(world, policies)
    assert graded.everywhere[0]
    assert not graded.from_start[1]
    assert np.flatnonzero(graded.wrong[1]).tolist() == [20]


def gambler():
    """Sutton and Barto's example 4.3. State k is a capital of k + 1, and action k stakes k + 1."""
    capital, stake = np.arange(1, 100)[:, None], np.arange(1, 51)
    allowed = stake <= np.minimum(capital, 100 - capital)
    after = np.hstack([capital + stake, capital - stake]).clip(0, 100)
    chances = np.hstack([0.4 * np.eye(50), 0.6 * np.eye(50)]) * allowed[:, :, None]
    won, successor = after == 100, ((after - 1) % 101).astype(np.int32)
    model = Model(101, successor, won * 1.0, won, chances, np.array([49]), np.ones(1), allowed)
    return World("gambler", tuple(map(str, stake)), 1.0, 1000, 99, model)


@pytest.mark.parametrize("method", METHODS)
def test_the_gambler_stakes_only_what_is_allowed(method):
    world = gambler()
    solution, allowed = gridkit.solve(world, method), world.model.allowed
    assert solution.state_values[[24, 49, 74]] == pytest.approx([0.16, 0.4, 0.64], abs=1e-12)
    assert np.isneginf(solution.state_q[:99][~allowed]).all()
    assert not solution.optimum.best[~allowed].any()
    assert allowed[np.arange(99), solution.optimum.policy].all()
    learned = greedy_policy(world, solution.state_q, np.ones((101, 50), int))
    assert grade(world, learned).everywhere
    assert not grade(world, np.full(99, 49)).everywhere


@pytest.mark.parametrize("gamma", [0.9, 1])
@pytest.mark.parametrize("dense_states", [0, 99])
def test_an_unavailable_action_is_not_a_free_way_out(monkeypatch, gamma, dense_states):
    monkeypatch.setattr(methods, "DENSE_STATES", dense_states)
    chances, allowed = np.array([[[0.0], [1.0]]] * 2), np.array([[False, True]] * 2)
    successor, reward = np.array([[1], [2]], np.int32), -np.ones((2, 1))
    model = Model(3, successor, reward, reward > 0, chances, np.array([0]), np.ones(1), allowed)
    solution = gridkit.solve(World("toll", ("skip", "pay"), gamma, 10, 2, model))
    assert solution.start_value == pytest.approx(-1 - gamma)
    assert solution.optimum.policy.tolist() == [1, 1]


def test_policy_iteration_does_not_leave_the_walking_to_slips():
    world = unit("S/" + "./" * 130 + "G", gamma=1, slip=0.01, slip_to="others")
    policy = check_earns(world, "policy-iteration").optimum.policy
    assert (policy == world.actions.index("down")).all()


@pytest.mark.parametrize("patience", [0, hidden.PATIENCE])
def test_the_best_policys_arrival_is_the_same_by_sweeps_or_without(patience, monkeypatch):
    world = gridkit.parse(gridkit.generate("random", 14, 14, seed=3, slip=0.2))
    optimum = exact_optimum(world)
    measure = hidden.arrival(optimum.problem)
    exact = policy_values(measure, optimum.policy)
    monkeypatch.setattr(hidden, "BRIEF_STATES", 0)
    monkeypatch.setattr(hidden, "PATIENCE", patience)
    if patience:
        monkeypatch.delattr(hidden, "policy_values")
    assert exact.max() > 0.5
    assert hidden.best_arrival(measure, optimum.policy) == pytest.approx(exact, abs=1e-8)
