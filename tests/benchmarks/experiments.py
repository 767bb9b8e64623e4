"""Comparisons as whole commands: time with a figure, gain from a second core, and memory."""

import os
import statistics
import time
from unittest import mock

import harness

import gridkit
from gridkit import jit
from gridkit.plugin import Metric

CLIFF = "compare cliff --algo sarsa,qlearning --alpha 0.5 --epsilon 0.1"


def command(arguments, cores=None):
    return harness.command(*arguments.split(), cores=cores)


def scaling(arguments, repeats):
    first, second = sorted(os.sched_getaffinity(0))[:2]
    pairs = [
        (command(arguments, {first})[0], command(arguments, {first, second})[0])
        for _ in range(repeats)
    ]
    one, two = map(statistics.median, zip(*pairs, strict=True))
    return f"{one:.2f} s on one core, {two:.2f} s on two: {one / two:.2f}x"


def share_outside_the_loop(world):
    """Of the CPU time of a comparison on two threads."""
    inside, run_compiled = [], jit.Kernel.run_compiled

    def timed(kernel, *arguments):
        if kernel.function.__name__ != "train":
            return run_compiled(kernel, *arguments)
        began = time.thread_time()
        run_compiled(kernel, *arguments)
        inside.append(time.thread_time() - began)

    fixed = {"steps": 2_000_000, "alpha": 0.1, "epsilon": 0.1, "jobs": 2}
    gridkit.compare(world, "qlearning", seeds=range(2000, 2064), **fixed)
    with mock.patch.object(jit.Kernel, "run_compiled", timed):
        began = time.process_time()
        gridkit.compare(world, "qlearning", seeds=1024, **fixed)
        return 1 - sum(inside) / (time.process_time() - began)


def two_step_bandit(state, action):
    """Like Sutton and Barto's Example 6.7."""
    if state == (1,):
        return [(0.5, (2,), -1.1, True), (0.5, (2,), 0.9, True)]
    return [[(1, (1,), 0, False)], [(1, (2,), 0, True)], []][min(action, 2)]


def goes_left(episode):
    return episode.actions[0] == 0


def many_short_runs(checkpoints):
    world = gridkit.from_function(two_step_bandit, (0,), list("abcdefghij"), gamma=1)
    asked = {"episodes": 300, "points": 300, "metrics": Metric("left", per_episode=goes_left)}
    asked |= {"seeds": 10_000, "checkpoints": checkpoints, "jobs": 2}
    return harness.timed(lambda: gridkit.compare(world, "qlearning,double-qlearning", **asked))[0]


def cost_of_measuring():
    rooms = gridkit.parse(gridkit.generate("rooms", 30, 30, 0))
    for name, world in ("maze", "maze"), ("30x30 rooms", rooms):
        share = share_outside_the_loop(world)
        print(f"1,024 seeds x 2e6 steps on {name}: {share:.1%} outside the loop (target: 4%)")
    for checkpoints in 20, 1:
        what = f"10,000 seeds x 2 learners x 300 episodes, {checkpoints} checkpoints"
        seconds = min(many_short_runs(checkpoints) for _ in range(2))  # the first may compile
        print(f"{what}: {seconds:.2f} s (target: 4)")


def main():
    cost_of_measuring()
    headline = f"{CLIFF} --episodes 500 --seeds 1000 -o figure.png"
    command(headline)  # warms the cache of compiled code
    seconds = statistics.median(command(headline)[0] for _ in range(3))
    print(f"1,000 seeds x 2 learners x 500 episodes, with a figure: {seconds:.2f} s (target: 5)")
    gain = scaling(headline, 3 if harness.FULL else 1)
    print(f"  that command, start-up and figure included: {gain}")
    longer = f"{CLIFF} --episodes 50000 --seeds 1000"
    print(f"1,000 seeds x 2 learners x 50,000 episodes: {scaling(longer, 1)} (target: 1.8x)")
    for jobs in 1, 2:
        small, large = (
            command(f"{CLIFF} --episodes 500 --seeds {seeds} --jobs {jobs}")[1]
            for seeds in (500, 5000)
        )
        peaks = f"{small:.0f} MB at 1,000 runs, {large:.0f} MB at 10,000"
        print(f"Peak memory of the largest process, --jobs {jobs}: {peaks} (target: flat)")
