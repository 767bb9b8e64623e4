import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import gridkit

ID = "gridkit.gym:gridkit/Grid-v0"


@pytest.mark.parametrize("text", ["S . G", "S . E / . X .", "S C G / . . ."])
def test_it_matches_gymnasiums_own_vector_of_single_environments(text):
    tiles = {"E": {"exit": 2}, "C": {"reward": -9, "send_to": "S"}}
    world = gridkit.parse(text, tiles=tiles, max_steps=6)
    native, synced = (
        gymnasium.make_vec(ID, 8, mode, map=world) for mode in ("vector_entry_point", "sync")
    )
    assert (native.reset(seed=0)[0] == synced.reset(seed=0)[0]).all()
    for actions in np.random.default_rng(0).integers(4, size=(100, 8)):
        (*ours, our_info), (*theirs, their_info) = native.step(actions), synced.step(actions)
        for got, expected in zip(ours, theirs, strict=True):
            np.testing.assert_array_equal(got, expected, strict=True)
        for key in their_info:
            np.testing.assert_array_equal(our_info[key], their_info[key])


@pytest.mark.parametrize("name", ["frozenlake", "gym:FrozenLake-v1"])
def test_steps_follow_gymnasiums_table(name):
    envs = gymnasium.make_vec(ID, 4000, map=name)
    seen, expected = np.zeros((2, 16, 4, 16))
    for state, row in gymnasium.make("FrozenLake-v1").unwrapped.P.items():
        for action, outcomes in row.items():
            for chance, after, _, _ in outcomes:
                expected[state, action, after] += chance
    states, over = envs.reset(seed=0)[0], np.zeros(4000, bool)
    for actions in np.random.default_rng(1).integers(4, size=(100, 4000)):
        after, _, ended, cut, _ = envs.step(actions)
        np.add.at(seen, (states[~over], actions[~over], after[~over]), 1)
        assert not after[over].any()
        states, over = after, ended | cut
    expected *= seen.sum(axis=2, keepdims=True)
    assert (abs(seen - expected) <= 5 * np.sqrt(expected)).all()
    assert seen[14, :, 15].sum() > 0


def test_the_seed_fixes_starts_and_slips():
    def walk(seed):
        envs = gymnasium.make_vec(ID, 32, map=gridkit.parse(". . . / . . G", slip=0.5))
        first = envs.reset(seed=seed)[0]
        return np.array([first] + [envs.step([1] * 32)[0] for _ in range(5)]).tolist()

    assert walk(3) == walk(3) != walk(4)


def test_a_wrapper_a_time_limit_a_partial_reset_and_rendering():
    settings = {"map": gridkit.parse("S . G"), "max_episode_steps": 2, "render_mode": "ansi"}
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, 2, **settings))
    envs.reset(seed=0)
    envs.step([1, 3])
    _, _, ended, cut, info = envs.step([1, 1])
    assert (ended.tolist(), cut.tolist()) == ([True, False], [False, True])
    assert info["episode"]["r"].tolist() == [99, -2]
    assert envs.render() == ("S . @\n", "S @ G\n")
    assert envs.reset(options={"reset_mask": np.array([True, False])})[0].tolist() == [0, 1]


@pytest.mark.parametrize("actions", [[0, 4], [-1, 0], [0], [0.0, 1.0], 1])
def test_bad_actions_are_refused(actions):
    envs = gymnasium.make_vec(ID, 2)
    with pytest.raises(gridkit.InputError, match="reset"):
        envs.step([0, 0])
    envs.reset()
    with pytest.raises(gridkit.InputError, match="whole number"):
        envs.step(actions)
