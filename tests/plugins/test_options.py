from pathlib import Path

import pytest

SOURCE = """
from __future__ import annotations
from typing import Annotated, Literal, NamedTuple
from gridkit.plugin import Agent, Learner, Step, hookimpl, option

class Options(NamedTuple):
    size: Annotated[float, option("how much", ge=0, le=10)] = 1
    times: Annotated[int, option("how often", gt=0)] = 1
    negate: bool = False
    shape: Annotated[Literal["plain", "square"], option("what to do with it")] = "plain"
    word: str = ""

def update(agent: Agent, step: Step) -> None:
    o = agent.options
    value = o.size * o.size if o.shape == "square" else o.size
    agent.q[step.state, step.action] = (-value if o.negate else value) * o.times + len(o.word)

@hookimpl
def gridkit_learners() -> list[Learner]:
    return [Learner("typed", "", update, options=Options)]
"""


@pytest.fixture
def run(cli):
    Path("typed.py").write_text(SOURCE)
    command = "run", "--text", "S G", "--steps", 50, "--json", "--plugin", "typed.py"
    return lambda *more: cli(*command, "--algo", "typed", "--epsilon", 1, *more)


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
def test_each_type_reaches_the_rule(run, engine):
    assert run("--engine", engine).json["values"][0][0] == 1
    given = "size=3", "times=1e2", "negate=true", "shape=square", "word=héllo"
    assert run("--engine", engine, *(f"-p{text}" for text in given)).json["values"][0][0] == -895


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("size=11", "size must be a number from 0 to 10"),
        ("size=nan", "size must be a number from 0 to 10"),
        ("times=1.5", "times must be a whole number"),
        ("negate=maybe", "negate must be true or false"),
        ("shape=sqare", "Did you mean 'square'?"),
        ("sise=1", "Did you mean 'size'?"),
    ],
)
def test_a_wrong_value_is_refused(run, given, complaint):
    done = run("-p", given)
    assert done.status == 2 and "typed" in done.err and complaint in done.err


def test_help_comes_from_the_same_declaration(cli, install):
    install("typed", SOURCE)
    text = " ".join(cli("list", "typed").out.split())
    assert "size=1 how much (a number from 0 to 10)" in text
    assert "shape=plain what to do with it (one of plain, square)" in text
