"""The cause that a verdict names, and what following its advice does."""

from typing import NamedTuple

import numpy as np
import pytest

import gridkit
from benchmarks.advice import followed
from gridkit.plugin import Cause, Defaults, Learner, best_value, nudge

INTERPRETED = {"engine": "interpreted"}
CAUSES = "own exploring", "optimism", "constant step", "explores too little", "too short"


def update(agent, step):
    target = step.reward + step.discount * best_value(agent.q, step.next_state)
    nudge(agent.q, (step.state, step.action), target, step.alpha)


@pytest.mark.parametrize(
    ("command", "cause", "flag"),
    [
        ("cliff --algo sarsa --alpha 0.5 --epsilon 0.1 --episodes 500", CAUSES[0], "--epsilon"),
        (
            "cliff --algo expected-sarsa --alpha 1 --epsilon 0.1 --steps 9000",
            CAUSES[0],
            "--epsilon",
        ),
        ("maze -p initial_q=5000 --steps 1500", CAUSES[1], "-p"),
        ("russell-norvig --alpha 1 --epsilon 0.5 --steps 3000", CAUSES[2], "--alpha"),
        ("maze --alpha 1 --epsilon 0 -p initial_q=-200 --steps 3000", CAUSES[3], "--epsilon"),
        ("maze --set max_steps=4 --steps 500", CAUSES[4], "--set"),
        ("maze --gamma 0.01 --steps 20", "another problem", "--gamma"),
        ("maze --set max_steps=40 --steps 120", "budget is too small", "--steps"),
        ("maze --episodes 3", "budget is too small", "--steps"),
    ],
)
def test_the_cause_is_named(cli, command, cause, flag):
    verdict = cli("run", *command.split(), "--engine", "interpreted", "--json").json["verdict"]
    words = " ".join(verdict["lines"])
    assert cause in words and flag in verdict["advice"]
    assert f"Try {' '.join(verdict['advice'])}" in verdict["lines"][-1]
    for exclusive in "own exploring", "too short":
        assert (exclusive in words) == (cause == exclusive)


@pytest.mark.parametrize(
    "poor",
    [
        "--episodes 1",
        "--alpha 0.001 --steps 9",
        "--set max_steps=2 --steps 50",
        "-p temperature=500 --steps 9",
        "--algo mc-basic --steps 9",
        "--algo mc-basic -p episode_length=1 -p rounds=1 --episodes 90",
    ],
)
def test_advice_leads_to_the_optimum(cli, poor):
    command = ["run", "--text", "S . X / . . . / X . G", *poor.split(), "--json"]
    command += ["--engine", "interpreted"]
    advice = cli(*command).json["verdict"]["advice"]
    after = cli(*followed(command, advice)).json["verdict"]
    assert advice and after["optimal_from_start"] and after["advice"] == []


def test_advice_ends_for_a_learner_that_cannot_learn():
    def backwards(agent, step):
        agent.q[step.state, step.action] = -step.reward

    learner = Learner("backwards", after_step=backwards, defaults=lambda *_: Defaults(40))
    given, budgets = {"steps": 5, "alpha": 0.7}, []
    for _ in range(3):
        result = gridkit.run(gridkit.parse("S . G"), learner, **given, **INTERPRETED)
        given |= result.diagnosis.changes
        budgets.append(result.steps)
    assert budgets == [5, 40, 400] and result.verdict.advice == []
    assert "ample training" in str(result.verdict)


def test_short_returns_are_lengthened_just_enough(cli):
    command = "run", "zhao-5x5-strict", "--algo", "mc-basic", "-p", "episode_length=14", "--json"
    command += "--engine", "interpreted"
    verdict = cli(*command).json["verdict"]
    assert verdict["advice"] == ["-p", "episode_length=15"]
    assert "mean over 25 cells" in verdict["lines"][0] and "too short" in verdict["lines"][2]
    assert cli(*command, *verdict["advice"]).json["verdict"]["optimal_everywhere"]


def test_mc_basic_neither_explores_nor_settles_when_it_runs_out_of_rounds(cli):
    out = cli("run", "maze", "--algo", "mc-basic", "-p", "rounds=1", "--trace", 200).out
    assert "ran out of rounds" in out and "settled" not in out and "(explored)" not in out


def test_mc_basic_takes_only_actions_that_are_allowed():
    def step(state, action):
        (place,) = state
        return [(1.0, (min(place + 1, 2),), action, place == 2)] if action > place % 2 else []

    world = gridkit.from_function(step, (0,), 3, gamma=0.5)
    result = gridkit.run(world, "mc-basic", **INTERPRETED)
    assert result.learned[:3, 1:].tolist() == [[2.5, 3.5], [-np.inf, 3], [1, 2]]
    assert not result.visits[:, 0].any() and result.settled


def test_a_scheme_that_pays_for_another_policy_gets_the_blame():
    world = gridkit.parse("G S . . +500")
    verdict = gridkit.run(world, reward="sparse", **INTERPRETED).verdict
    assert "scheme pays for another policy" in str(verdict) and verdict.advice == []


@pytest.mark.parametrize("way", range(4))
def test_an_empty_table_is_never_optimal(way):
    world = gridkit.parse(["G / S", "S G", "S / G", "G S"][way])
    learner = Learner("by-heart", after_step=lambda agent, step: None, act=lambda *_: way)
    verdict = gridkit.run(world, learner, steps=20, **INTERPRETED).verdict
    assert not verdict.optimal_from_start and verdict.advice == []
    assert "nothing was learned in the table" in verdict.lines[0]


def test_a_learners_own_advice_keeps_the_preset_and_outlives_its_plugin(tmp_path):
    def explain(run):
        return [Cause(f"The goal is {run.steps_to_goal} away.", {"alpha": 0.25})]

    learner = Learner("mine", "", update, explain=explain, defaults=lambda *_: Defaults(9))
    result = gridkit.run("maze", learner, **INTERPRETED)
    assert result.verdict.advice == ["--preset", "tuned", "--alpha", "0.25"]
    assert "The goal is 8 away." in result.verdict.lines
    result.save(tmp_path / "run.npz")
    assert gridkit.load_result(tmp_path / "run.npz").verdict == result.verdict


class Caution(NamedTuple):
    caution: float = 0.0


def cautious_update(agent, step):
    ahead, caution = agent.q[step.next_state], agent.options.caution
    target = step.reward + step.discount * ((1 - caution) * ahead.max() + caution * ahead.min())
    nudge(agent.q, (step.state, step.action), target, step.alpha)


def test_a_learners_own_option_is_named_first():
    learner = Learner("cautious", after_step=cautious_update, options=Caution)
    world = gridkit.parse(". . . / . . . / S X G", gamma=1)
    verdict = gridkit.run(world, learner, caution=0.9, **INTERPRETED).verdict
    assert verdict.lines[2] == "Its own option may be the cause: caution is 0.9, and usually 0."
    assert list(verdict.advice) == ["-p", "caution=0"]
