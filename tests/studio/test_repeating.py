"""The shared command gives the run's numbers, whatever the phases and the rule's globals."""

import pytest

from gridkit.studio.lanes.repeating import CHECKED

RULE = """import sys
import numpy as np
from gridkit.plugin import *
calls, seen = 0, []
def update(agent, step):
    global calls
    calls += 1
    agent.memory[0] += 1
    seen.append(np.random.rand())
    print("step", calls, len(seen), agent.memory[0])
    print("aside", file=sys.stderr)
    target = step.reward + agent.gamma * agent.q[step.next_state].max()
    nudge(agent.q, (step.state, step.action), target, seen[-1] / calls)
@hookimpl
def gridkit_learners():
    return [Learner("mine", after_step=update, memory=lambda task, options: np.zeros(1, int))]
"""


def phases(first, *later):
    return f'map = "{first}"\n' + "".join(
        f'[[phases]]\n{when}\nmap = "{picture}"\n' for when, picture in later
    )


def share(tab):
    return tab.ask("share", lane=0)["share"]


@pytest.fixture
def rule(tmp_path):
    (path := tmp_path / "mine.py").write_text(RULE)
    return path


def test_naming_a_rules_equation_leaves_its_globals_and_its_prints_alone(new_tab, rule, capsys):
    tab = new_tab("S . . . . G", "mine", plugins=[rule])
    for _ in range(2):
        tab.ask("step", unit="step")
    assert "r + γ max Q(s′, ·)" in tab.boards[0]["equation"]["rule"]
    assert tuple(capsys.readouterr()) == ("step 1 1 1\nstep 2 2 2\n", "aside\n" * 2)


def test_no_other_run_shares_a_rules_globals(new_tab, rule):
    tab = new_tab("S . G / # . .", "mine", "mine", plugins=[rule])
    for change in (
        lambda: None,  # the other panel
        lambda: None,  # the check of the command
        lambda: tab.paint("floor", (1, 0)),  # the run is made again, with room for a new state
        lambda: tab.ask("restart"),
    ):
        change()
        tab.train(10)
        assert share(tab)["remark"] == CHECKED


@pytest.mark.parametrize("more", [5, 200], ids=["before they are due", "after"])
def test_an_edit_may_come_later_than_a_phase_that_waits_its_turn(new_tab, more):
    later = ("after_episodes = 4", "S X G / . . ."), ("after = 3", "S # G / . . .")
    tab = new_tab("max_steps = 20\n" + phases("S . G / . . .", *later))
    tab.train(4)
    tab.paint("mud", (1, 1))
    tab.train(more)
    assert share(tab)["remark"] == CHECKED


@pytest.mark.parametrize(
    ("later", "written"),
    [
        ([("after = 9", "S G .")], phases("S X G", ("after = 9", "S G ."))),
        ([("after = 9", "S G .")], phases("S . G", ("after_episodes = 1", "S G ."))),
        ([("after = 9", "S G .")], phases("S G .")),
        ([("after_episodes = 99", "S X G"), ("after = 9", "S G .")], phases("S G .")),
    ],
    ids=["a past picture", "a past moment", "no past", "a phase that was waiting"],
)
def test_rewriting_the_phases_does_not_rewrite_the_run(new_tab, later, written):
    tab = new_tab(phases("S . G", *later))
    tab.train(40)
    tab.ask("write", text=written)
    tab.train(10)
    assert share(tab)["remark"] == CHECKED
    assert tab.worker.desk.lanes[0].run.session.job.world.to_dict()["cells"] == [["S", "G", "."]]


def test_the_charts_mark_the_steps_at_which_the_map_did_change(new_tab):
    later = ("after_episodes = 3", "S . . X"), ("after = 2", "S . . G")
    tab = new_tab('actions = ["right"]\n' + phases("S . G .", *later))
    tab.train(12)
    tab.paint("mud", (0, 1))
    tab.train(1)
    assert [at for at, _ in tab.worker.desk.lanes[0].charts()[-1].marks] == [6, 12]
