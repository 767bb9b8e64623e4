import logging
import os

import numpy as np
import pytest

import gridkit
from gridkit.experiments import workers
from gridkit.plugin import Learner
from gridkit.registry.installed import load_file

SMALL = {"steps": 200, "engine": "interpreted"}


def test_workers_change_nothing_whatever_the_learners_source(folder, write_plugin):
    def halfway(agent, step):
        agent.q[step.state, step.action] += (step.reward - agent.q[step.state, step.action]) / 2

    gridkit.register(Learner("scripted", after_step=halfway))
    load_file(write_plugin(folder / "mine.py"))
    algos = ["sarsa:reward=potential", "mine", "scripted"]
    one, two = (gridkit.compare("icy.grid", algos, seeds=25, jobs=n, **SMALL) for n in (1, 2))
    assert one.runs == two.runs
    np.testing.assert_equal(one.view().charts, two.view().charts)


def test_the_last_bit_depends_on_neither_workers_nor_batches():
    """A start in every cell, and enough states for a linear algebra library to use threads."""
    world = gridkit.parse("/".join(["." * 12] * 12 + ["." * 11 + "G"]), slip=0.2)
    alone = [
        gridkit.run(world, seed=k, preset="book", **SMALL).verdict.policy_value for k in range(6)
    ]
    for jobs in 1, 2:
        table = gridkit.compare(world, "qlearning", seeds=6, checkpoints=5, jobs=jobs, **SMALL)
        assert [run.policy_value for run in table.runs["qlearning"]] == alone


def test_an_environment_travels_to_workers():
    one, two = (
        gridkit.compare("gym:Blackjack-v1", "sarsa", seeds=4, episodes=9, jobs=n) for n in (1, 2)
    )
    np.testing.assert_equal(one.runs, two.runs)


def test_workers_take_up_an_edited_file_and_never_run_another_version(folder, write_plugin):
    def runs(jobs):
        return gridkit.compare("icy.grid", "mine", seeds=6, jobs=jobs, **SMALL).runs

    load_file(write_plugin(folder / "mine.py"))
    before = runs(2)
    load_file(write_plugin(folder / "mine.py", scale=-1))
    assert runs(2) == runs(1) != before
    load_file(write_plugin(folder / "mine.py", scale=0.5))
    write_plugin(folder / "mine.py", scale=0.25)
    with pytest.raises(gridkit.GridkitError, match="'mine' is different on a worker"):
        runs(2)


@pytest.mark.filterwarnings("error")
def test_a_failure_on_a_worker_is_one_clear_error():
    broken = Learner("broken", after_step=lambda agent, step: 1 / 0)
    with pytest.raises(gridkit.GridkitError, match="ZeroDivisionError"):
        gridkit.compare("maze", broken, seeds=50, jobs=2, **SMALL)


def test_a_note_from_many_runs_is_said_once(caplog):
    def memory(task, options):
        logging.getLogger("gridkit").warning("note: from a worker")
        return 0

    chatty = Learner("chatty", after_step=lambda agent, step: None, memory=memory)
    gridkit.compare("maze", chatty, seeds=10, jobs=2, **SMALL)
    assert caplog.messages == ["note: from a worker"]


def test_work_that_looked_small_moves_to_workers(folder, monkeypatch):
    def memory(task, options):
        (folder / f"pid-{os.getpid()}").touch()
        return 0

    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    learner = Learner("slow", after_step=lambda agent, step: None, memory=memory)
    table = gridkit.compare("maze", learner, seeds=9, **SMALL)
    assert [run.seed for run in table.runs["slow"]] == list(range(9))
    assert {f"pid-{os.getpid()}"} < {path.name for path in folder.glob("pid-*")}


def test_a_run_that_kills_its_worker_loses_no_other(folder, no_figure):
    def fragile(agent, step):
        if step.alpha == 0.5:
            os._exit(9)

    keys = {"maps": ["maze"], "seeds": 1, "steps": 20, "alpha": [0.1, 0.5, 0.6, 0.7, 0.8, 0.9]}
    keys["algos"] = [Learner("fragile", after_step=fragile)]
    done = gridkit.sweep(keys, "out", jobs=2, engine="interpreted")
    assert [row["steps"] for row in done.rows()] == [20, None, 20, 20, 20, 20]
    assert "crashed" in done.failures[0][1].error


def test_long_compiled_runs_share_threads_and_change_nothing(monkeypatch):
    def runs(jobs):
        return gridkit.compare("maze", "qlearning,sarsa", seeds=8, steps=400_000, jobs=jobs).runs

    monkeypatch.delattr(workers, "on_processes")
    assert runs(2) == runs(1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_slip_that_only_python_notices_fails_a_long_comparison_too(jobs):
    def forgetful(agent, step):
        if step.ended:
            target = step.reward
        agent.q[step.state, step.action] = target

    learner = Learner("forgetful", after_step=forgetful)
    with pytest.raises(gridkit.GridkitError, match="UnboundLocalError"):
        gridkit.compare("maze", learner, seeds=2, steps=10**6, jobs=jobs)


def test_a_metric_from_a_file_travels_with_its_options(cli, folder):
    cli("new", "plugin", "tally", "--kind", "metric")
    load_file(folder / "tally/gridkit_tally.py")
    asked = {"seeds": 4, "metrics": "tally:least=2", **SMALL}
    one, two = (gridkit.compare("maze", "sarsa", jobs=n, **asked).runs for n in (1, 2))
    assert one == two and one["sarsa"][0].metrics["tally:least=2"] > 0
