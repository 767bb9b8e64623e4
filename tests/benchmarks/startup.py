"""A short command against importing numpy, and what the first large run spends compiling."""

import statistics
import sys
import tempfile
from pathlib import Path

from harness import command, process

import gridkit


def main():
    pairs = [
        (
            command("run", "maze", "--episodes", 200)[0],
            process([sys.executable, "-c", "import numpy.random"])[0],
        )
        for _ in range(30)
    ]
    ours, floor = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"200 episodes on maze: {ours * 1e3:.0f} ms; numpy.random: {floor * 1e3:.0f} ms: ", end=""
    )
    print(f"{ours / floor:.2f}x (target 2.5x)")
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "300x300.grid")
        large.write_text(gridkit.generate("random", 300, 300, slip=0.2))
        for number, source in enumerate(["frozenlake-8x8", large]):
            cache = {"NUMBA_CACHE_DIR": f"{folder}/{number}"}
            first, again = (command("run", source, "--steps", 10**7, **cache)[0] for _ in range(2))
            print(f"First run on {Path(source).stem}: {first - again:.1f} s compiling (target 3)")
