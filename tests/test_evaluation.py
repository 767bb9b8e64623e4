import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkit
from gridkit import InputError
from worlds import unit

ARROWS = "> > > . / ^ # ^ . / ^ > ^ <"


@pytest.mark.parametrize(
    "text",
    ["→ → → +1\r\n↑ # ↑ -1\r\n↑ → ↑ ←", ">>>G/^#^X/^>^<", "＞,＞,＞,.\n＾,#,＾,.\n＾,＞,＾,＜\n"],
)
def test_arrows_from_a_file_however_typed(cli, tmp_path, text):
    (tmp_path / "policy.txt").write_bytes(text.encode("utf-8-sig"))
    found = cli("evaluate", "standard-grid", "--policy", tmp_path / "policy.txt", "--json").json
    assert (
        found["values"]
        == cli("evaluate", "standard-grid", "--policy", ARROWS, "--json").json["values"]
    )
    assert found["start_value"] == pytest.approx(0.9**4)


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        ("> >", "the policy is 1x2, but the map is 3x4"),
        (ARROWS.replace("<", "o"), r"column 27: cell \(2, 3\) needs one of this map's actions"),
        ("polcy.txt", "cannot be read"),
        ([[0.5] * 4] * 9, "sum to 1"),
    ],
)
def test_a_wrong_policy_is_explained(policy, words):
    with pytest.raises(InputError, match=words):
        gridkit.evaluate("standard-grid", policy)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("^>v<o.#/ ,\n+1↑Ｖ\x1bxy", max_size=10))
def test_any_text_is_a_policy_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        assert 0 <= gridkit.evaluate(unit("S . G"), text).start_value <= 0.9


def test_the_epsilon_greedy_version_by_hand():
    # Right is taken with chance 0.85; anything else stays put.
    found = gridkit.evaluate(unit("S G"), "> G", epsilon=0.2)
    assert found.start_value == pytest.approx(0.85 / (1 - 0.15 * 0.9))


def test_a_saved_run_is_a_policy(cli, tmp_path):
    result = gridkit.run("maze", episodes=30)
    result.save(tmp_path / "run.npz")
    command = "evaluate", "maze", "--policy", tmp_path / "run.npz", "--json"
    reordered = cli(*command, "--set", "actions=left,right,up,down").json
    assert reordered["start_value"] == pytest.approx(result.verdict.policy_value)
    assert cli("evaluate", "cliff", "--policy", tmp_path / "run.npz").status == 2


def test_a_policy_that_never_ends():
    assert "goal is not reached" in str(gridkit.evaluate(unit("S . G"), "< < G"))
    with pytest.raises(InputError, match="unbounded"):
        gridkit.evaluate(gridkit.parse("S . G", gamma=1), "< < G")
    elsewhere = gridkit.evaluate(gridkit.parse(". S G", gamma=1), "< > G")
    assert elsewhere.values.tolist() == [[-np.inf, 100, 0]]


def test_a_long_random_walk_by_formula():
    # A fair walk k steps from one end of n takes k (n - k) steps to leave.
    world = gridkit.load("corners", map="G" + "." * 299 + "G", actions=["left", "right"])
    k = np.arange(301)
    found = gridkit.evaluate(world)
    assert np.abs(found.values[0] + k * (300 - k)).max() <= found.error_bound < 1e-5


@pytest.mark.parametrize("method", ["mc-first-visit", "mc-every-visit", "td0"])
def test_estimators_approach_the_exact_values(method):
    found = gridkit.evaluate("random-walk", "uniform", method, steps=20_000, engine="interpreted")
    errors = found.values[0, 1:6] - np.arange(1, 6) / 6
    assert found.rms_error == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert 0 < found.rms_error < 0.03


def test_estimators_cover_cells_that_the_start_never_leads_to():
    found = gridkit.evaluate("standard-grid", ARROWS, "mc-first-visit", episodes=100)
    assert (found.estimate.starts, found.max_error < 1e-12) == ("anywhere", True)


def test_cuts_that_skew_an_estimate_are_named():
    found = gridkit.evaluate("cliff", "uniform", "mc-first-visit", episodes=10)
    assert "of episodes were cut at 370 steps" in " ".join(found.view().verdict)


def test_a_solutions_own_policy_is_a_policy():
    best = gridkit.solve("russell-norvig")
    assert gridkit.evaluate(best.world, best.policy).start_value == pytest.approx(best.start_value)


def test_a_schedule_is_no_epsilon_for_a_policy():
    with pytest.raises(gridkit.InputError, match="epsilon must be a number, not 'linear:1:0'"):
        gridkit.evaluate("maze", epsilon="linear:1:0")
