"""What the Python API says to an argument of the wrong kind."""

import inspect
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

import gridkit
from gridkit import InputError

PICTURE = ["S . G"]
SHORT = {"steps": 5, "engine": "interpreted"}
CALLS = {
    "solve": {"world": PICTURE},
    "evaluate": {"world": PICTURE, "method": "td0", **SHORT},
    "run": {"world": PICTURE, **SHORT},
    "compare": {"world": PICTURE, "algos": "sarsa", "seeds": 1, "jobs": 1, **SHORT},
    "load": {"source": PICTURE},
    "parse": {"text": PICTURE},
    "to_grid": {"source": PICTURE},
    "generate": {"kind": "maze", "rows": 3, "columns": 3},
    "from_function": {"step": lambda s, a: [(1, 1, 0, True)], "start": 0, "actions": 1},
    "from_arrays": {"transitions": [[[0, 1], [0, 1]]], "rewards": [[1], [0]], "terminal": [1]},
    "heatmap": {"world": PICTURE, "by_state": [1, 2]},
    "load_result": {},
}
WRONG = 10**5000, {"a": [10**5000]}, "a", 1j, object(), np.zeros((2, 2)), [[1], [1, 2]]


@pytest.mark.parametrize("name", CALLS)
def test_no_argument_gives_a_plain_python_error(name):
    function = getattr(gridkit, name)
    declared = inspect.signature(function).parameters.values()
    for argument in (one.name for one in declared if one.kind is not one.VAR_KEYWORD):
        for value in WRONG[2:]:
            with suppress(InputError):
                function(**CALLS[name] | {argument: value})
        for value in WRONG[:2]:
            with pytest.raises(InputError, match=f"^{argument} has a number that is past"):
                function(**CALLS[name] | {argument: value})


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: gridkit.run("maze", options="a"), "options must be a dict, not 'a'"),
        (lambda: gridkit.run("maze", 3), "algo must be text or a Learner, not 3"),
        (lambda: gridkit.run("maze", engine="compile"), "Did you mean 'compiled'"),
        (lambda: gridkit.load_result(1), "path must be text or a path, not 1"),
        (lambda: gridkit.sweep({}, None), "folder must be text or a path, not None"),
        (lambda: gridkit.solve(PICTURE).render(path=1), "path must be text or a path"),
        (lambda: gridkit.solve(PICTURE).in_mode([]), "mode must be a whole number or text"),
    ],
)
def test_the_message_names_the_argument_and_its_kind(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_any_kind_of_number_or_list_will_do():
    assert gridkit.solve(PICTURE, gamma=Fraction(1, 2), phase=np.int8(0)).start_value == 49
    table = gridkit.compare(PICTURE, ("sarsa",), seeds=np.arange(2), steps=1e1, alpha=np.float32(1))
    assert list(table.seeds) == [0, 1]


def test_an_unknown_name_is_answered_with_those_that_would_do():
    with pytest.raises(InputError, match="no estimator called 'nosuch'") as estimators:
        gridkit.evaluate(PICTURE, method="nosuch")
    with pytest.raises(InputError, match="no learner called 'nosuch'") as learners:
        gridkit.run(PICTURE, "nosuch")
    assert "td0" in estimators.value.fix and "qlearning" not in estimators.value.fix
    assert "qlearning" in learners.value.fix and "td0" not in learners.value.fix
