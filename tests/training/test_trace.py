import pytest

import gridkit
from gridkit.plugin import Learner, nudge
from worlds import unit

CORRIDOR = unit("S . G", {"rewards.step": -1}, actions=["right"], gamma=0.5)


def test_a_step_is_shown_with_its_numbers():
    trace = gridkit.run(CORRIDOR, episodes=9, alpha=0.5, trace=3).trace
    assert trace.lines(CORRIDOR)[-2:] == [
        "step 3, episode 2: (0, 0) right (greedy) -> (0, 1), reward -1",
        "  update 3: Q[(0, 0), right]  old -0.5  target -0.75  error -0.25  alpha 0.5  new -0.625",
    ]


def test_a_plugin_that_writes_to_its_table_needs_no_extra_code():
    def rule(agent, step):
        row = agent.q[step.state]
        target = step.reward + step.discount * max(agent.q[step.next_state])
        row[step.action] += step.alpha * (target - row[step.action])

    ours, theirs = (
        gridkit.run("maze", algo, steps=200, alpha=0.5, trace=100).trace.updates
        for algo in ("qlearning", Learner("theirs", after_step=rule))
    )
    assert len(theirs) == 100
    assert [pytest.approx(tuple(update)) for update in ours] == theirs


def test_monte_carlo_shows_the_episode_and_its_returns():
    trace = gridkit.run(CORRIDOR, "mc-incremental", episodes=3, alpha=1, trace=2).trace
    (event,) = trace.events
    assert event.returns == [-0.5, 1]
    assert [update.target for update in event.updates] == [1, -0.5]
    assert trace.lines(CORRIDOR)[0] == "episode 1 ended after 2 steps"


@pytest.mark.parametrize("algo", ["qlearning", "sarsa"])
def test_exploring_is_told_from_greed(algo):
    def share_greedy(epsilon):
        events = gridkit.run("cliff", algo, steps=600, epsilon=epsilon, trace=600).trace.events
        return sum(event.moves[0].greedy for event in events) / 600

    assert share_greedy(0) == 1
    assert share_greedy(1) < 0.7


@pytest.mark.parametrize("algo", ["dyna-q", "sarsa-lambda", "double-qlearning", "mc-basic"])
def test_tracing_and_drawing_change_nothing(cli, tmp_path, algo):
    command = "run", "maze", "--algo", algo, "--steps", 500, "--json"
    watched = cli(*command, "--trace", 30, "-o", tmp_path / "run.txt").json
    assert watched["q"] == cli(*command).json["q"]
    assert sum(len(event["updates"]) for event in watched["trace"]) >= 4


def test_a_negative_index_is_shown_as_the_state_that_it_means():
    def rule(agent, step):
        nudge(agent.q, (step.state - len(agent.q), step.action), step.reward, step.alpha)

    trace = gridkit.run(CORRIDOR, Learner("wraps", after_step=rule), episodes=1, trace=1).trace
    assert "Q[(0, 0), right]" in trace.lines(CORRIDOR)[-1]
