"""Whole commands on large maps: their time against a plain `solve`, and their longest silence."""

import tempfile
from pathlib import Path

from harness import FULL, command, timed
from terminal import longest_silence

import gridkit

SIZE, LARGEST = 700, 1000
COMPARE = "compare --algo qlearning,sarsa --seeds 4 --steps 1e6"
WATCHED = (
    "solve -o a.csv -o a.html",
    "evaluate --method td0 --steps 1e7",
    "run --steps 1e7 -o a.npz -o a.png",
    COMPARE,
)
BRIEF_SECONDS = 20
"""A command that takes longer is timed only once."""


def open_room(start, goal):
    rows = [["."] * SIZE for _ in range(SIZE)]
    rows[start][0], rows[goal][-1] = "S", "G"
    return 'slip = 0.2\nmap = """\n' + "\n".join(map("".join, rows)) + '\n"""\n'


def maps():
    for kind, size in ("random", SIZE), ("random", LARGEST), ("rooms", SIZE), ("maze", SIZE):
        yield f"{kind}, {size}x{size}", gridkit.generate(kind, size, size, seed=11, slip=0.2)
    yield "open, from the top", open_room(0, -1)
    if FULL:  # an untrained policy goes up, so its value depends on most of the room, which is slow
        yield "open, from the bottom", open_room(-1, 0)


def on(path, line):
    name, *options = line.split()
    return name, path, *options


def seconds(path, line):
    """The better of two runs, since the first may compile."""
    first = command(*on(path, line))[0]
    return first if first > BRIEF_SECONDS else min(first, command(*on(path, line))[0])


def against_solving(path):
    print(f"With slip 0.2: solve; then solve -o a.csv, and {COMPARE} (targets: 3x)")
    for label, text in maps():
        path.write_text(text)
        plain, *others = (seconds(path, line) for line in ("solve", "solve -o a.csv", COMPARE))
        ratios = (f"{other:6.2f} s, {other / plain:4.1f}x" for other in others)
        print(f"  {label:<22}{plain:6.2f} s", *ratios, flush=True)


def on_the_largest(path):
    path.write_text(gridkit.generate("random", LARGEST, LARGEST, seed=11, slip=0.2))
    run = gridkit.run(path, steps=10**6)
    saving = min(timed(lambda: run.save(path.with_suffix(".npz")))[0] for _ in range(3))
    print(f"Saving a run of {LARGEST}x{LARGEST}: {saving:.2f} s")
    print("The longest silence in a terminal there (target: 2 s)")
    for line in WATCHED:
        print(f"  {longest_silence(*on(path, line)):.1f} s: {line}", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        against_solving(Path(folder, "large.grid"))
        on_the_largest(Path(folder, "large.grid"))
