"""Every learner, scheme, planner, renderer and command on small and large maps of many kinds."""

import itertools
import sys
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from unittest import mock

from harness import FULL, command, on_all_cores, timed

import gridkit
from gridkit.plugin import HEADINGS, nudge
from gridkit.training.job import Job
from gridkit.training.session import Session

SIZES = 5, 100, 1000
STEPS = 100_000
TRAINING_STEPS = 10**8 if FULL else 2 * 10**7
# Those that update one entry of a table at a time. The longest to count come first.
LEARNERS = "sarsa-lambda dyna-q prioritized-sweeping mc-basic mc-exploring-starts mc-incremental"
LEARNERS += " mc-off-policy nstep-sarsa sarsa expected-sarsa double-qlearning"
SCHEMES = "sparse", "potential", "count-bonus"


def kinds(size):
    def made(kind, **options):
        return gridkit.generate(kind, size, size, seed=11, **options)

    wind = [column % 2 for column in range(size - 1)] + [0]
    yield "random", made("random"), {}
    yield "random, slip", made("random", slip=0.2), {}
    yield "maze, slip", made("maze", slip=0.2), {}
    yield "corridor", "S" + "." * (size * size - 2) + "G", {}
    yield "rooms, slip, gamma 1", made("rooms", slip=0.2), {"gamma": 1}
    yield "free steps, slip, gamma 1", made("rooms", slip=0.2), {"gamma": 1, "rewards.step": 0}
    yield "wind, nine actions", made("random", walls=0.1), {"wind": wind, "actions": list(HEADINGS)}
    gusty = {"wind": wind, "gusts": True, "actions": list(HEADINGS)}
    yield "gusts, slip, nine actions", made("random", walls=0.1, slip=0.1), gusty


def row(label, numbers):
    print(f"  {label:<42}" + "".join(f"{number:9.2f}" for number in numbers), flush=True)


def count_updates(job):
    """Table updates in the run, counted by interpreting it; a step that makes none counts once."""
    calls = itertools.count()

    def counting(*arguments):
        next(calls)
        nudge(*arguments)

    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            if name.startswith("gridkit_builtin.learners") and hasattr(module, "nudge"):
                stack.enter_context(mock.patch.object(module, "nudge", counting))
        session = Session(job, 0)
        session.run()
    return max(next(calls), session.steps)


@cache
def field(size):
    return gridkit.parse(gridkit.generate("random", size, size, seed=11))


def jobs(algo, reward, engine):
    return [Job(field(size), algo, {"steps": STEPS}, reward, engine) for size in SIZES]


def prepare(algo, reward):
    """The updates at each size. It also leaves the compiled loop in the cache."""
    Session(jobs(algo, reward, "compiled")[0], 0).run(steps=1)
    if algo == "qlearning":
        return [STEPS] * len(SIZES)
    return list(map(count_updates, jobs(algo, reward, "interpreted")))


def update_seconds(entry, updates):
    runs = ([timed(Session(job, 0).run)[0] for _ in range(5)] for job in jobs(*entry, "compiled"))
    return [min(seconds) / count for seconds, count in zip(runs, updates, strict=True)]


def learners():
    print("Time per table update, as a multiple of Q-learning's (target 4)", SIZES)
    entries = [("qlearning", None), *((algo, None) for algo in LEARNERS.split())]
    entries += [("qlearning", reward) for reward in SCHEMES]
    base, *others = map(update_seconds, entries, list(on_all_cores(prepare, entries)))
    row("qlearning, in ns", [seconds * 1e9 for seconds in base])
    for (algo, reward), costs in zip(entries[1:], others, strict=True):
        row(reward or algo, [cost / unit for cost, unit in zip(costs, base, strict=True)])


def solving():
    print(
        f"Seconds to load and solve {SIZES}; and last, to train {TRAINING_STEPS:,} steps and grade"
    )
    for cases in zip(*map(kinds, SIZES), strict=True):
        gridkit.run(gridkit.parse(*cases[1][1:]), steps=10**6)  # compiling is timed elsewhere
        solved = [timed(lambda c=case: gridkit.solve(gridkit.parse(*c[1:]))) for case in cases]
        training, result = timed(lambda s=solved: gridkit.run(s[-1][1].world, steps=TRAINING_STEPS))
        row(cases[0][0], [seconds for seconds, _ in solved] + [training, timed(result.view)[0]])


def commands():
    print("Seconds for whole commands, on a slippery random map", SIZES)
    lines = ["show", "solve", "solve -o a.png", "solve -o a.html", "solve -o a.csv", "evaluate"]
    lines += [f"solve --method {m}-iteration" for m in ("value", "policy", "truncated-policy")]
    lines += ["evaluate --method td0 --steps 1e7", "run --steps 1e7", "run --steps 1e8"]
    lines += ["run --steps 1e7 --reward potential", "run --steps 1e7 -o a.npz"]
    lines += ["compare --algo qlearning,sarsa --seeds 4 --steps 1e6"]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{size}.grid") for size in SIZES]
        for size, path in zip(SIZES, paths, strict=True):
            path.write_text(gridkit.generate("random", size, size, seed=11, slip=0.2))
        for line in lines:
            name, *options = line.split()
            command(name, paths[1], *options)
            # The books' methods need thousands of whole sweeps there, which takes minutes.
            usable = paths[:2] if "iteration" in line else paths
            row(line, [command(name, path, *options)[0] for path in usable])


def main():
    solving()
    commands()
    learners()
