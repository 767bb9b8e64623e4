"""Comparisons as whole commands: time with a figure, gain from a second core, and memory."""

import os
import statistics

import harness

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


def main():
    headline = f"{CLIFF} --episodes 500 --seeds 1000 -o figure.png"
    command(headline)  # warms the cache of compiled code
    seconds = statistics.median(command(headline)[0] for _ in range(5))
    print(f"1,000 seeds x 2 learners x 500 episodes, with a figure: {seconds:.2f} s (target: 5)")
    print(f"  that command, start-up and figure included: {scaling(headline, 3)}")
    longer = f"{CLIFF} --episodes 50000 --seeds 1000"
    print(f"1,000 seeds x 2 learners x 50,000 episodes: {scaling(longer, 1)} (target: 1.8x)")
    for jobs in 1, 2:
        small, large = (
            command(f"{CLIFF} --episodes 500 --seeds {seeds} --jobs {jobs}")[1]
            for seeds in (500, 5000)
        )
        peaks = f"{small:.0f} MB at 1,000 runs, {large:.0f} MB at 10,000"
        print(f"Peak memory of the largest process, --jobs {jobs}: {peaks} (target: flat)")
