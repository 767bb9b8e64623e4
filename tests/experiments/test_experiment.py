import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gridkit import InputError
from gridkit.experiments.experiment import read_experiment

HEAD = 'maps = ["maze"]\nalgos = ["sarsa"]\n'
WHOLE = """title = "All"
maps = ["maze", "icy.grid"]
algos = ["sarsa:alpha=0.3", "nstep-sarsa"]
seeds = [3, 5]
steps = 1e3
gamma = 0.8

[options]
alpha = [0.1, "linear:1:0.1"]
n = [2, 4]
reward = ["none", "potential"]
scale = [1, 2]

[set]
rewards.step = [-1, -2]
actions = ["right", "down"]
"""


def read(folder, text):
    (folder / "e.toml").write_bytes(text.encode(errors="replace"))
    return read_experiment(folder / "e.toml")


def test_each_learner_crosses_only_the_axes_that_it_has(folder):
    experiment = read(folder, WHOLE)
    assert experiment.seeds == [3, 5]
    # For each of 2 maps and 2 step rewards: 3 ways to pay, and for nstep-sarsa 2 alphas and 2 n.
    assert len(experiment.settings) == 2 * 2 * 3 * (1 + 2 * 2)
    for setting in experiment.settings:
        used, world, values = setting.setup.settings, setting.setup.world, setting.values
        assert (used.steps, world.gamma, world.actions) == (1000, 0.8, ("right", "down"))
        assert (used.alpha, used.options.get("n")) == (str(values["alpha"]), values["n"])
        assert (used.reward or "none") == values["reward"]
        assert used.reward_options.get("scale") == values["scale"]
        assert world.document["rewards"]["step"] == values["rewards.step"]


def test_a_map_is_found_beside_the_experiment(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    text = "\ufeffmaps = 'icy.grid'\r\nalgos = 'sarsa,qlearning'"
    assert [setting.setup.world.live for setting in read(folder, text).settings] == [4, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "maps is missing"),
        ('maps = ["maze"]', "algos is missing"),
        ('maps = ["maze", "mase"]\nalgos = ["sarsa"]', "(?s)line 1.*Did you mean 'maze'"),
        ('maps = ["maze"]\nalgos = ["sarsa", "sarza"]', "(?s)line 2.*Did you mean 'sarsa'"),
        ('maps = ["maze"]\nalgos = ["td0"]', "estimates a given policy"),
        (HEAD + "seed = 3", "(?s)line 3.*Did you mean 'seeds'"),
        (HEAD + "seeds = 2.5", "line 3.*must be a whole number"),
        (HEAD + "seeds = [1, 1]", "must be different"),
        (HEAD + "seeds = 1e9", "limit of 1,000,000"),
        (HEAD + "steps = 5\nepisodes = 5", "not both"),
        (HEAD + "[options]\nalpha = [0.1, 7]", "line 4.*sarsa on maze: alpha must be"),
        (HEAD + "[options]\nalpha = [1, 1.0]", "line 4.*twice"),
        (HEAD + "[options]\nalpha = []", "line 4.*must list"),
        (HEAD + "[options]\nalhpa = [0.1]", "(?s)line 4.*Did you mean 'alpha'"),
        (HEAD + "[options]\nseeds = 3", "Move 'seeds' up"),
        (HEAD + "alpha = 1\n[options]\nalpha = 0.5", "given twice"),
        (HEAD + "reward = ['none', 'potentail']", "(?s)line 3.*Did you mean 'potential'"),
        (HEAD + "[set]\nslip = [0, 1.5]", "line 4.*slip must be"),
        (HEAD + "gamma = 1\n[set]\nrewards.step = 1", "unbounded"),
        (HEAD + f"steps = {[*range(1, 200)]}\n[options]\ninitial_q = {[*range(99)]}", "10,000"),
    ],
    ids=lambda value: value[-30:],
)
def test_mistakes_are_placed_and_explained(folder, text, message):
    with pytest.raises(InputError, match=message):
        read(folder, text)


FUZZ = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
WORDS = ["maze", "sarsa", "sarsa:alpha=", "none", "potential", "visits", "", "-", ".", "\0", "up"]
KEYS = [
    *tomllib.loads(WHOLE),
    "alpha",
    "reward",
    "n",
    "checkpoints",
    "slip",
    "map",
    "tiles",
    "wind",
]
values = st.recursive(
    st.sampled_from(WORDS) | st.integers() | st.floats() | st.booleans() | st.dates() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2)
    ),
    max_leaves=4,
)


def settings_or_a_clear_error(reader):
    try:
        experiment = reader()
    except InputError as error:
        assert error.problem and str(error)
    else:
        assert experiment.settings and experiment.seeds


@FUZZ
@given(st.sampled_from(["", "options", "set"]), st.sampled_from(KEYS) | st.text(), values)
def test_fuzzed_values(table, key, value):
    keys = {"maps": ["maze"], "algos": ["nstep-sarsa"]}
    keys |= {table: {key: value}} if table else {key: value}
    settings_or_a_clear_error(lambda: read_experiment(keys))


@FUZZ
@given(st.integers(0, len(WHOLE)), st.integers(0, 12), st.text('[]"=,.\n#-01ae{} \0é', max_size=4))
def test_fuzzed_text(folder, at, cut, typed):
    text = WHOLE[:at] + typed + WHOLE[at + cut :]
    settings_or_a_clear_error(lambda: read(folder, text))
