"""What the lanes show, and that the command which they give has the same numbers."""

import shlex
import time

import numpy as np
import pytest

import gridkit
from gridkit.contracts.view import Replay
from gridkit.studio.lanes.choosing import catalog
from gridkit.studio.lanes.repeating import CHECKED
from gridkit.studio.lessons import bundled_text
from gridkit.studio.updates import web_drawing

ROOM = 'gamma = 0.9\nmap = "S . # . / . . # . / . . . G"'
EVERY_RULE = [name for kind, named in catalog().items() if kind != "rewards" for name in named]


@pytest.fixture
def exported(cli, tmp_path, monkeypatch):
    """Run a tab's command as a user would, and return its JSON and the remark."""
    monkeypatch.chdir(tmp_path)

    def run(tab):
        share = tab.ask("share", lane=0)["share"]
        if share["file"]:
            (tmp_path / share["file"]["name"]).write_text(share["file"]["text"], "utf-8")
        return cli(*shlex.split(share["command"])[1:], "--json").json, share["remark"]

    return run


def assert_same_tables(tab, answer):
    ours = tab.table("q")
    theirs = [[cell or [0] * 4 for cell in row] for row in answer["q"]]
    assert np.array_equal(ours, np.array(theirs)[: len(ours), : ours.shape[1]])
    assert tab.boards[0]["figures"]["steps"] == f"{answer['steps']:,}"
    assert tab.worker.desk.lanes[0].run.regret == pytest.approx(answer["regret"])


def test_an_update_is_shown_with_its_numbers(new_tab):
    text = 'gamma = 0.5\nactions = ["right"]\nmap = "S . G"'
    options = {"alpha": "0.5", "initial_q": "4"}
    tab = new_tab(text, *({"algo": algo, "options": options} for algo in ("qlearning", "sarsa")))
    tab.ask("step", unit="step")
    greedy, on_policy = (board["equation"] for board in tab.boards)
    assert greedy["updates"] == [["Q[(0, 0), right]", "4 + 0.5 × [−1 + 0.5 × 4 − 4]", "2.5"]]
    assert "r + γ max Q(s′, ·)" in greedy["rule"] and "r + γ Q(s′, a′)" in on_policy["rule"]
    assert tab.boards[0]["walk"]["cells"].tolist() == [0, 1]

    tab = new_tab(text, {"algo": "mc-every-visit", "options": {"alpha": "0.5"}})
    assert "until the episode ends" in tab.ask("step", unit="step")["lanes"][0]["equation"]["note"]
    equation = tab.ask("step", unit="episode")["lanes"][0]["equation"]
    assert [update[1:] for update in equation["updates"]] == [
        ["0 + 0.5 × [100 − 0]", "50"],
        ["0 + 0.5 × [49 − 0]", "24.5"],
    ]


def test_values_that_tie_do_not_make_a_rule_look_like_q_learning(new_tab):
    tab = new_tab(ROOM, "expected-sarsa", "double-qlearning")
    tab.ask("step", unit="step")
    assert all("[target − " in board["equation"]["rule"] for board in tab.boards)
    assert tab.boards[0]["equation"]["move"].startswith("At (0, 0)")
    tab.ask("write", text=f"number_from = 1\n{ROOM}")
    assert tab.boards[0]["equation"]["move"].startswith("At (1, 1)")


def test_a_schedule_is_shown_whole_until_its_last_level_is_in_force(new_tab):
    def alpha():
        return next(c["value"] for c in tab.shown["controls"][0]["options"] if c["name"] == "alpha")

    tab = new_tab(ROOM, {"algo": "qlearning", "options": {"alpha": "piecewise:0.5:10:0.1"}})
    assert alpha() == "piecewise:0.5:10:0.1"
    tab.train(10)
    assert alpha() == "0.1"


@pytest.mark.parametrize(
    ("text", "begins", "ends", "reward", "via"),
    [
        ('wind = [1, 0, 0]\nmap = ". . G / S C ."', (1, 0), (0, 1), -1, -1),
        ('wind = [0, 1, 0, 0]\nmap = ". . C G / S . . ."', (1, 1), (1, 0), -100, 2),
        ('map = "S . . G"\n[[phases]]\nafter = 5\nmap = "S . C G"', (0, 1), (0, 0), -100, 2),
    ],
    ids=["blown over", "blown in", "floor until now"],
)
def test_a_fall_is_drawn_where_it_happened(text, begins, ends, reward, via):
    world = gridkit.parse(f'tiles.C = {{ reward = -100, send_to = "S" }}\n{text}')
    world = world.changes[0].world if world.changes else world
    states = np.array([world.layout.state_at[cell] for cell in (begins, ends)])
    assert web_drawing().walk(world, Replay(0, states, 1, reward))["via"] == [via]


def test_a_fall_goes_by_way_of_the_cliff_and_shaping_leaves_no_residue(new_tab):
    tab = new_tab(bundled_text("cliff"))
    while "−100" not in tab.ask("step", unit="step")["lanes"][0]["equation"]["move"]:
        pass
    walk = tab.boards[0]["walk"]
    assert walk["cells"][-1] == 36 and 37 <= walk["via"][-1] <= 46

    tab = new_tab(ROOM, {"algo": "qlearning", "reward": "potential", "options": {"alpha": "1"}})
    tab.train(500)
    sizes = np.abs(tab.table("q"))
    assert not tab.boards[0]["comparable"] and not ((sizes > 0) & (sizes < 1e-12)).any()


def test_speeds_are_kept_and_a_pause_leaves_nothing_to_do(new_tab, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    for speed, seconds in (1, 5), (30, 2), (1000, 1):
        tab = new_tab(ROOM)
        worker, now[0] = tab.worker, now[0] + 1
        tab.ask("pace", speed=speed)
        tab.ask("play", playing=True)
        end = now[0] + seconds
        while (wake := now[0] + worker.wait) < end:
            now[0] = wake
            worker.turn()
        assert worker.desk.lanes[0].steps == pytest.approx(speed * seconds, rel=0.05)
        tab.ask("play", playing=False)
        assert worker.wait is None


def test_the_grade_follows_an_edit_before_any_step_is_taken(new_tab):
    tab = new_tab(
        'gamma = 1\nmap = "S . G / . . ."',
        {"algo": "qlearning", "options": {"alpha": "1", "epsilon": "1"}},
    )
    tab.train(600)
    before, board = tab.table("q"), tab.boards[0]
    assert (board["tone"], board["figures"]["gap"], board["figures"]["wrong cells"]) == (
        "right",
        "0",
        "0",
    )
    tab.paint("trap", (0, 1))
    assert np.array_equal(tab.table("q")[1], before[1])
    assert (board["tone"], board["figures"]["gap"], board["figures"]["steps"]) == (
        "wrong",
        "197",
        "600",
    )
    assert tab.table("wrong")[0, 0]
    tab.paint("floor", (0, 1))
    assert np.array_equal(tab.table("q"), before)
    assert "[[phases]]" not in tab.ask("share", lane=0)["share"]["file"]["text"]


@pytest.mark.parametrize(
    "lane",
    [
        {"algo": "sarsa"},
        {"algo": "mc-incremental"},
        {"algo": "dyna-q", "reward": "count-bonus", "options": {"planning_steps": "2"}},
    ],
    ids=lambda lane: lane["algo"],
)
def test_the_command_gives_the_same_numbers_after_every_kind_of_edit(new_tab, exported, lane):
    tab = new_tab(ROOM, lane, seed=3)
    for change in (
        lambda: tab.paint("wall", (1, 1)),
        lambda: tab.set_option(epsilon="0.4"),
        lambda: tab.paint("floor", (0, 2), (1, 1)),
        lambda: tab.ask("rule", key="slip", value="0.2"),
        lambda: tab.ask("resize", rows=4, columns=5),
        lambda: tab.ask("fence", edges=[(0, 0, "right")], built=True),
        lambda: (
            tab.paint("key", (3, 0)),
            tab.paint("door", (2, 2)),
            tab.set_option(epsilon="0.3"),
        ),
        lambda: tab.ask("fence", edges=[(0, 0, "right")], built=False),
        lambda: tab.ask("rule", key="slip", value=""),
        lambda: tab.ask("resize", rows=4, columns=4),
    ):
        tab.train(61)
        known = tab.table("q")[0, 0]
        change()
        assert np.array_equal(tab.table("q")[0, 0], known)
        visits = tab.table("visits")[:3, :2]
        tab.ask("step", unit="step")
        tab.ask("look", mode=0)
        assert 0 <= (tab.table("visits")[:3, :2] - visits).min() <= 2
    answer, remark = exported(tab)
    assert remark == CHECKED and len(answer["phases"]) == 10
    assert_same_tables(tab, answer)


def test_a_maps_own_phases_and_edits_go_together(new_tab, exported):
    tab = new_tab(bundled_text("blocking-maze").replace("1000", "300"), "sarsa")
    for row in 0, 1:
        tab.train(200)
        tab.paint("mud", (row, 3))
    tab.train(50)
    answer, _ = exported(tab)
    assert [phase["steps"] for phase in answer["phases"][:3]] == [201, 99, 101]
    assert_same_tables(tab, answer)


def test_a_tuned_run_ends_with_its_budget_and_a_bundled_map_goes_by_its_name(new_tab, exported):
    tab = new_tab("S G", {"algo": "qlearning", "options": {"preset": "tuned", "steps": "500"}})
    tab.ask("open", kind="bundled", name="cliff")
    tab.train(1000)
    assert "budget of 500 steps" in tab.boards[0]["lines"][-1]
    assert (
        tab.ask("share", lane=0)["share"]["command"]
        == "gridkit run cliff --algo qlearning --preset tuned --steps 500 --seed 0"
    )
    assert_same_tables(tab, exported(tab)[0])


@pytest.mark.parametrize("options", [{}, {"steps": "30"}], ids=["goes on", "has ended"])
def test_the_command_is_for_the_maps_that_the_run_has_met(new_tab, exported, options):
    text = 'title = "Mine"\nstart = [0, 0]\nmap = ". . G / . . ."'
    tab = new_tab(text, {"algo": "qlearning", "options": options})
    tab.train(30)
    tab.paint("start", (1, 0))
    answer, remark = exported(tab)
    assert remark == CHECKED and 'title = "Mine"' in tab.shown["share"]["file"]["text"]
    assert_same_tables(tab, answer)


def test_a_planner_goes_on_when_a_later_phase_adds_states(new_tab):
    tab = new_tab(text := 'gamma = 1\nmap = "# S . G"', "value-iteration")
    tab.train(1)
    tab.ask("write", text=f'{text}\n[[phases]]\nafter = 5\nmap = ". S . G"')
    tab.ask("step", unit="step")
    assert tab.table("values").tolist() == [[0, 99, 100, 0]]


def test_where_no_command_gives_the_numbers_it_says_so(new_tab, exported):
    tab = new_tab(ROOM)
    tab.train(50)
    tab.set_option(alpha="visits")
    share = tab.ask("share", lane=0)["share"]
    assert not share["command"] and "alpha was changed" in share["remark"]

    tab = new_tab(ROOM, {"algo": "sarsa", "options": {"random_starts": "0.5"}})
    tab.train(500)
    tab.paint("floor", (0, 2))
    assert "not these very numbers" in exported(tab)[1]


def test_estimators_and_planners_have_their_commands(new_tab, exported):
    tab = new_tab(bundled_text("random-walk"), "td0")
    tab.train(100)
    assert tab.exact[0, 1:6] == pytest.approx(np.arange(1, 6) / 6)
    answer, remark = exported(tab)
    assert remark == CHECKED and answer["values"] == tab.table("values").tolist()

    tab = new_tab('gamma = 1\nmap = "S . . . G"', "value-iteration")
    tab.train(2)
    assert tab.table("values").tolist() == exported(tab)[0]["values"] == [[-2, -2, 99, 100, 0]]
    tab.paint("mud", (0, 2))
    tab.ask("step", unit="step")
    assert tab.table("values").tolist() == [[-3, 94, 99, 100, 0]]


@pytest.mark.parametrize("algo", EVERY_RULE)
def test_every_installed_rule_runs_through_an_edit(new_tab, algo):
    tab = new_tab('map = "S # . / . . G"', algo)
    tab.train(30)
    tab.paint("floor", (0, 1))
    tab.ask("step", unit="step")
    assert tab.boards[0]["error"] is None and tab.boards[0]["lines"]


def test_controls_come_from_the_options_and_a_bad_value_loses_nothing(new_tab):
    tab = new_tab(ROOM, {"algo": "sarsa-lambda", "reward": "count-bonus"}, "qlearning")
    controls = {control["name"]: control for control in tab.shown["controls"][0]["options"]}
    assert controls["lambda"]["range"] == [0, 1] and controls["preset"]["choices"] == [
        "book",
        "tuned",
    ]
    assert any(name.startswith("reward.") for name in controls)
    tab.train(40)
    assert "alpha must be" in tab.set_option(alpha="7", refused=True)
    assert "lambda" in tab.set_option(**{"lambda": "7"}, refused=True)
    tab.ask("choose", lanes=tab.shown["setup"]["lanes"][1:], seed=0)
    assert [(lane.setup.algo, lane.steps) for lane in tab.worker.desk.lanes] == [("qlearning", 40)]


@pytest.mark.parametrize("repeatable", [True, False])
def test_the_files_hold_the_run_that_is_shown(new_tab, tmp_path, repeatable):
    tab = new_tab(ROOM, "dyna-q")
    tab.train(100)
    tab.paint("floor", (0, 2))
    if not repeatable:
        tab.set_option(alpha="visits")
    file = tab.ask("download", lane=0, extension=".npz")["file"]
    (tmp_path / file["name"]).write_bytes(file["content"].tobytes())
    assert np.array_equal(
        np.nan_to_num(gridkit.load_result(tmp_path / file["name"]).q), tab.table("q")
    )
    assert (
        b"dyna-q</h1>"
        in tab.ask("download", lane=0, extension=".html")["file"]["content"].tobytes()
    )


def test_a_saved_rule_is_loaded_again_and_a_broken_one_shows_its_error(new_tab, tmp_path):
    rule, helper = tmp_path / "mine.py", tmp_path / "mine_helper.py"
    source = """from gridkit.plugin import *
import mine_helper
def update(agent, step):
    agent.q[step.state, step.action] = mine_helper.VALUE {}
@hookimpl
def gridkit_learners():
    return [Learner("mine", after_step=update)]
"""
    helper.write_text("VALUE = 5")
    rule.write_text(source.format(""))
    tab = new_tab(ROOM, "mine", "sarsa", plugins=[rule])
    tab.train(9)
    assert tab.table("q").max() == 5
    assert tab.ask("share", lane=0)["share"]["command"].endswith(
        shlex.join(["--plugin", str(rule)])
    )
    helper.write_text("VALUE = 66")
    tab.ask("reload")
    tab.ask("step", unit="step")
    assert (tab.table("q").max(), tab.boards[1]["figures"]["steps"]) == (66, "10")
    rule.write_text(source.format("/ 0"))
    tab.ask("reload")
    tab.ask("step", unit="step")
    assert (
        "ZeroDivisionError" in tab.boards[0]["error"]["problem"]
        and "line 4" in tab.boards[0]["error"]["problem"]
    )
    rule.write_text(source.format("("))
    assert "SyntaxError" in tab.ask("reload")["broken"][0]
    assert tab.text == ROOM
