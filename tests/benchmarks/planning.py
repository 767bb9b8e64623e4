"""The whole `solve` command against the better of two peers, each tuned for the map."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from harness import command, peer

import gridkit

PEERS = "quantecon", "mdpsolver"
# Sweeps per policy, and the starting value. Starting below -100 keeps far cells from all tying.
SETTINGS = list(product((2, 4, 10, 20, 60), (-100, -101, -1000)))


def field(size, goal):
    """20% walls, slip 0.2 and gamma 0.99."""
    cells = np.where(np.random.default_rng(size).random((size, size)) < 0.2, "#", ".")
    place = size - 1 if goal == "corner" else size // 2
    cells[:3, :3] = cells[place - 2 : place + 3, place - 2 : place + 3] = "."
    cells[0, 0], cells[place, place] = "S", "G"
    return 'gamma = 0.99\nslip = 0.2\nmap = """\n' + "\n".join(map(" ".join, cells)) + '\n"""\n'


def tuned(name, goal):
    """The peer's best settings, found on a smaller map of the same kind."""
    world = gridkit.parse(field(400, goal))
    return min(SETTINGS, key=lambda pair: peer("planners.py", world, name, *pair)["seconds"])


def main():
    for goal in "corner", "middle":
        settings = {name: tuned(name, goal) for name in PEERS}
        for size in 800, 1000:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "field.grid")
                path.write_text(field(size, goal))
                seconds, memory = min(command("solve", path) for _ in range(3))
                as_json = min(command("solve", path, "--json") for _ in range(2))
                solution = gridkit.solve(path)
            assert solution.error_bound <= 1e-6
            print(f"{size}x{size}, goal {goal}: {seconds:.2f} s, {memory:.0f} MB; ", end="")
            print("with --json {:.2f} s, {:.0f} MB (target 600 MB)".format(*as_json))
            for name, pair in settings.items():
                answer = peer("planners.py", solution.world, name, *pair)
                assert np.abs(answer["values"] - solution.state_values).max() < 1e-5, name
                theirs = answer["seconds"]
                print(f"  {name} {pair}: {theirs:.1f} s: {theirs / seconds:.1f}x (target 5x)")
