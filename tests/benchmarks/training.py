"""Q-learning's speed against its peers, and what a plugin or a reward scheme costs."""

import re
import tempfile
from pathlib import Path

import numba
import numpy as np
from harness import HERE, command, peer, timed

import gridkit
from gridkit.grading.grade import grade
from gridkit.registry.installed import load_file

STEPS = 100_000_000
# Settings under which first-index ties learn too, so that both sides can be held to the answer.
RATES = {"maze": {"alpha": 0.1, "epsilon": 0.1}, "frozenlake-8x8": {"alpha": 0.01, "epsilon": 0.5}}


def check(world, values, who):
    best = gridkit.solve(world).start_value
    assert np.median(values) >= best - 0.05 * abs(best), f"{who} got {values}, not {best}"


def ours(world, algo="qlearning", **more):
    """Steps per second of a whole `gridkit.run`, graded, at its best of three."""
    settings = {"steps": STEPS, **RATES[world.name], **more}
    runs = [timed(lambda: gridkit.run(world, algo, **settings).verdict) for _ in range(3)]
    check(world, runs[0][1].policy_value, algo)
    return STEPS / min(seconds for seconds, _ in runs)


def rate(world, answer, who):
    check(world, grade(world, np.argmax(answer["q"], axis=2)[:, : world.live]).value, who)
    return answer["steps"] / answer["seconds"]


@numba.njit(error_model="numpy")
def flat_loop(q, successor, reward, thresholds, slippery, gamma, alpha, epsilon, steps):
    """The practical limit: four actions, first-index ties, and no history, counts or checks."""
    u = np.uint64
    state, rng = u(0), u(1)
    for _ in range(steps):
        rng += u(0x9E3779B97F4A7C15)
        bits = (rng ^ (rng >> u(30))) * u(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> u(27))) * u(0x94D049BB133111EB)
        here = state * u(4)
        action = (bits >> u(40)) & u(3)
        if (bits >> u(44)) >= epsilon * 2**20:
            action = u(0)
            for other in u(1), u(2), u(3):
                action = other if q[here + other] > q[here + action] else action
        slot = action
        if slippery:
            chance, row = (bits & u(0xFFFFFF)) * 2.0**-24, action * u(4)
            slot = u(chance >= thresholds[row]) + u(chance >= thresholds[row + u(1)])
            slot += u(chance >= thresholds[row + u(2)])
        state = u(successor[here + slot])
        there = state * u(4)
        best = max(max(q[there], q[there + u(1)]), max(q[there + u(2)], q[there + u(3)]))
        q[here + action] += alpha * (reward[here + slot] + gamma * best - q[here + action])
        if there >= len(successor):
            state = u(0)


def flat(world):
    model, q = world.model, np.zeros(world.states * 4)
    tables = model.successor.ravel(), model.reward.ravel(), model.probability.cumsum(2).ravel()
    arguments = q, *tables, not model.deterministic, world.gamma, *RATES[world.name].values()
    flat_loop(*arguments, 0)
    seconds, _ = timed(lambda: flat_loop(*arguments, STEPS))
    return rate(world, {"q": q.reshape(1, -1, 4), "steps": STEPS, "seconds": seconds}, "flat")


def flags(rates):
    return [word for key, value in rates.items() for word in (f"--{key}", value)]


def one_run(world):
    api = ours(world)
    long_run = "run", world.name, "--steps", 10 * STEPS, *flags(RATES[world.name])
    whole = 10 * STEPS / command(*long_run)[0]
    answer = peer("jax_qlearning.py", world, *RATES[world.name].values(), STEPS // 5, 1)
    jax, limit = rate(world, answer, "JAX"), flat(world)
    print(f"{world.name}, M updates/s: API {api / 1e6:.0f}, command {whole / 1e6:.0f}, ", end="")
    print(f"JAX {jax / 1e6:.0f}, flat numba loop {limit / 1e6:.0f}")
    print(f"  {api / jax:.2f}x and {whole / jax:.2f}x JAX (target 2.5x); {api / limit:.0%} of flat")


def at_the_books_rates(world):
    """Speed alone. On the lake, these rates leave both sides short of the optimum."""
    rates = RATES["maze"]
    seconds = min(timed(lambda: gridkit.run(world, steps=STEPS, **rates).verdict)[0] for _ in "123")
    answer = peer("jax_qlearning.py", world, *rates.values(), STEPS // 5, 1)
    api, jax = STEPS / seconds, answer["steps"] / answer["seconds"]
    print(f"{world.name} at {rates}, M updates/s: API {api / 1e6:.0f}, ", end="")
    print(f"JAX {jax / 1e6:.0f}: {api / jax:.2f}x (target 2.5x)")


def many_seeds(source, rates, seeds=1024, steps=2_000_000):
    world = gridkit.load(source)
    settings = {"seeds": seeds, "steps": steps, "jobs": 2, **rates}
    tries = [timed(lambda: gridkit.compare(world, ["qlearning"], **settings)) for _ in range(3)]
    seconds, comparison = min(tries, key=lambda pair: pair[0])  # as JAX gets its best of three
    whole = command("compare", source, "--algo", "qlearning", *flags(settings))[0]
    check(world, [run["policy_value"] for run in comparison.to_dict()["runs"]], "compare")
    answer = peer("jax_qlearning.py", world, *rates.values(), steps, seeds)
    api, whole, jax = seeds * steps / seconds, seeds * steps / whole, rate(world, answer, "JAX")
    print(f"{world.name}, {seeds:,} seeds, M updates/s: API {api / 1e6:.0f}, ", end="")
    print(f"command {whole / 1e6:.0f}, JAX {jax / 1e6:.0f}: {api / jax:.2f}x (target 2x)")


def main():
    maze, lake = map(gridkit.load, RATES)
    for world in maze, lake:
        one_run(world)
    at_the_books_rates(lake)
    many_seeds("maze", RATES["maze"])  # on the lake, first-index ties learn nothing so soon
    with tempfile.TemporaryDirectory() as folder:
        rooms = Path(folder, "30x30.grid")
        rooms.write_text(gridkit.generate("rooms", 30, 30, seed=1))
        many_seeds(rooms, {"alpha": 0.5, "epsilon": 0.1})
    built_in = ours(maze)
    for name in "numpy_loop", "table_rl", "bettermdptools", "mushroom_rl":
        answer = peer("python_qlearning.py", maze, name, *RATES["maze"].values(), 200_000)
        theirs = rate(maze, answer, name)
        print(f"{name}: {theirs / 1e6:.3f} M updates/s: {built_in / theirs:.0f}x (target 300x)")
    tutorial = (HERE.parents[1] / "docs/plugin-tutorial.md").read_text()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "my_q.py").write_text(re.search(r'(?s)"my_q.py"\n(.*?)```', tutorial)[1])
        load_file(Path(folder, "my_q.py"))
        for world in maze, lake:
            plain, mine, shaped = ours(world), ours(world, "my-q"), ours(world, reward="potential")
            print(f"{world.name}: the tutorial's learner takes {plain / mine - 1:+.0%} ", end="")
            print(f"(target 10%), potential {plain / shaped - 1:+.0%} (target 25%)")
