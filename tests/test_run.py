"""What `gridkit.run` gives beyond a greedy table: policies, memory, metrics, phases."""

from typing import NamedTuple

import numpy as np
import pytest

import gridkit
from gridkit.plugin import Learner

SLOW = {"engine": "interpreted"}
ROW = gridkit.parse("S G", actions=["right", "left"])
CHANGING = gridkit.parse(
    'map = "G . S . X"\nactions = ["right", "left"]\n[[phases]]\nafter = 400\nmap = "X . S . G"'
)


def idle(agent, step):
    pass


def saved(result, tmp_path):
    result.save(tmp_path / "run.npz")
    again = gridkit.load_result(tmp_path / "run.npz")
    assert again.to_json().startswith(result.to_json()[:-1])  # it also has its versions
    return again


def test_a_declared_policy_is_what_is_graded(tmp_path):
    learner = Learner("coin", "", idle, policy=lambda agent: [[0.75, 0.25]])
    result = gridkit.run(ROW, learner, **SLOW)
    # v = 0.75 * 100 + 0.25 * (-1 + 0.9 v)
    assert result.verdict.policy_value == pytest.approx(74.75 / 0.775)
    assert "still gives others a chance" in str(result)
    view = saved(result, tmp_path).view()
    assert view.values is None and view.q is None
    assert (
        view.probabilities[0].tolist() == view.frames[-1].probabilities[0].tolist() == [0.75, 0.25]
    )


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ({"policy": lambda agent: [[0.5, 0.2]]}, r"do not add up to 1 at \(0, 0\)"),
        ({"policy": lambda agent: [0.5, 0.5]}, "in the shape"),
        ({"values": lambda agent: [1.0]}, "name no action"),
    ],
)
def test_a_wrong_declaration_is_the_plugins_slip(declared, words):
    with pytest.raises(gridkit.PluginError, match=words):
        gridkit.run(ROW, Learner("wrong", "", idle, **declared), steps=5)


def test_declared_values_are_followed_and_may_diverge(tmp_path):
    def learner(row):
        return Learner("weights", "", idle, values=lambda agent: [row])

    assert gridkit.run(ROW, learner([2, 1]), steps=5).verdict.optimal_from_start
    result = saved(gridkit.run(ROW, learner([-np.inf, np.inf]), steps=5), tmp_path)
    assert result.diverged and "diverged" in str(result)


def test_regret_and_total_reward_by_hand(tmp_path):
    result = gridkit.run(ROW, steps=100, epsilon=1, metrics=["regret", "total-reward"], **SLOW)
    right, left = result.visits[0]
    assert result.total_reward == 100 * right - left
    assert result.regret == pytest.approx(left * (100 - 89))
    curve = saved(result, tmp_path).metrics["regret"]
    assert curve.y[-1] == result.regret and (np.diff(curve.y) >= 0).all()


def test_each_phase_has_its_verdict_and_reward(tmp_path):
    result = saved(gridkit.run(CHANGING, steps=1200, alpha=1, epsilon=0.5, **SLOW), tmp_path)
    assert result.policy[0][2] == ["right"]
    assert [(p.verdict.optimal_from_start, p.steps) for p in result.phases] == [
        (True, 400),
        (True, 800),
    ]
    shorter = gridkit.run(CHANGING, steps=400, alpha=1, epsilon=0.5, **SLOW)
    assert shorter.policy[0][2] == ["left"] and "ended before phase 1" in str(shorter)
    assert result.phases[0].total_reward == shorter.total_reward
    assert sum(phase.total_reward for phase in result.phases) == result.total_reward
    assert result.view().charts[0].marks == [(400, "phase 1 begins")]
    assert [gridkit.solve(CHANGING, phase=k).policy[0][2] for k in (0, 1)] == [["left"], ["right"]]


class Nested(NamedTuple):
    count: np.ndarray
    rest: tuple


def counting(agent, step):
    agent.memory.count[0] += 1
    agent.q[0, 0] = agent.memory.count[0]


def test_memory_comes_back_and_a_run_goes_on_from_it(tmp_path):
    learner = Learner(
        "counter", "", counting, memory=lambda *_: Nested(np.zeros(1), (2, np.eye(2)))
    )
    first = saved(gridkit.run(ROW, learner, steps=30), tmp_path)
    assert (first.memory.count[0], first.memory.rest[0]) == (30, 2)
    second = gridkit.run(ROW, learner, steps=12, start_from=tmp_path / "run.npz")
    assert (second.memory.count[0], second.visits.sum(), second.steps) == (42, 42, 12)
    assert second.regret == pytest.approx(11 * (second.visits - first.visits)[0, 1])
    with pytest.raises(gridkit.InputError, match="phases"):
        gridkit.run(gridkit.parse("S . G", actions=["right", "left"]), learner, start_from=first)


def test_a_table_goes_on_by_cell_on_a_changed_map(cli, tmp_path):
    before = gridkit.run(gridkit.parse("S . . / # . G"), **SLOW)
    before.save(tmp_path / "run.npz")
    flags = "--steps", 1, "--alpha", 1e-9, "--from", tmp_path / "run.npz", "--json"
    answer = cli("run", "--text", "S # . / . . G", *flags).json
    assert answer["warm_start"].startswith("3 of 4 states go on from a run of qlearning")
    after = answer["q"]
    assert after[1][1] == before.q[1, 1].tolist() and after[0][2] == before.q[0, 2].tolist()
    assert after[1][0] == [0] * 4


@pytest.mark.parametrize("source", [3, np.zeros(4), gridkit.solve(ROW)])
def test_only_a_run_can_be_gone_on_from(source):
    with pytest.raises(gridkit.InputError, match="start_from must be a Result, text or a path"):
        gridkit.run(ROW, steps=1, start_from=source)


def test_any_array_is_drawn_on_the_map():
    assert "7.5" in str(gridkit.heatmap(gridkit.parse("S . G"), [7.5, 1], "Occupancy"))
    with pytest.raises(gridkit.InputError, match="Give 2 numbers"):
        gridkit.heatmap(gridkit.parse("S . G"), [1])
