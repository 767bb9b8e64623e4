"""The whole `solve` command against the better of two peers, each tuned for the map."""

import tempfile
from pathlib import Path

import numpy as np
from harness import command, peer

import gridkit

SWEEPS = {"quantecon": (1, 4, 20, 60), "mdpsolver": (4, 20, 60, 200)}


def field(size, goal):
    """20% walls, slip 0.2 and gamma 0.99."""
    cells = np.where(np.random.default_rng(size).random((size, size)) < 0.2, "#", ".")
    place = size - 1 if goal == "corner" else size // 2
    cells[:3, :3] = cells[place - 2 : place + 3, place - 2 : place + 3] = "."
    cells[0, 0], cells[place, place] = "S", "G"
    return 'gamma = 0.99\nslip = 0.2\nmap = """\n' + "\n".join(map(" ".join, cells)) + '\n"""\n'


def tuned(name, goal):
    """The peer's best number of sweeps per policy, found on a smaller map of the same kind."""
    world = gridkit.parse(field(400, goal))
    return min(SWEEPS[name], key=lambda k: peer("planners.py", world, name, k)["seconds"])


def main():
    for goal in "corner", "middle":
        sweeps = {name: tuned(name, goal) for name in SWEEPS}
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
            for name, k in sweeps.items():
                answer = peer("planners.py", solution.world, name, k)
                assert np.abs(answer["values"] - solution.state_values).max() < 1e-5, name
                theirs = answer["seconds"]
                print(f"  {name}, k = {k}: {theirs:.1f} s: {theirs / seconds:.1f}x (target 5x)")
