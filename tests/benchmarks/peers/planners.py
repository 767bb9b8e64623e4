"""Modified policy iteration to 1e-6 by QuantEcon or mdpsolver: building from arrays, then solving.

Both start pessimistic. mdpsolver sweeps in place, with the states nearest the goal first.
"""

import sys
import time

import numpy as np


def quantecon(successor, reward, chance, states, gamma, goal_distance, sweeps, worst):
    from quantecon.markov import DiscreteDP
    from scipy import sparse

    live, ends = len(successor), states - len(successor)
    actions, slots = np.nonzero(chance)
    entries = np.r_[np.tile(chance[actions, slots], live), np.ones(ends)]
    columns = np.r_[successor[:, slots].ravel(), np.arange(live, states)]
    rows = np.r_[np.arange(0, 12 * live, 3), 12 * live + np.arange(ends + 1)]
    problem = DiscreteDP(
        np.r_[(reward @ chance.T).ravel(), np.zeros(ends)],
        sparse.csr_array((entries, columns, rows), shape=(4 * live + ends, states)),
        gamma,
        np.r_[np.repeat(np.arange(live), 4), np.arange(live, states)],
        np.r_[np.tile(np.arange(4), live), np.zeros(ends, int)],
    )
    start = np.r_[np.full(live, worst), np.zeros(ends)]
    return problem.solve("mpi", start, epsilon=2e-6, max_iter=10**5, k=sweeps).v


def mdpsolver(successor, reward, chance, states, gamma, goal_distance, sweeps, worst):
    import mdpsolver

    live, ends = len(successor), states - len(successor)
    order = np.argsort(np.where(goal_distance < 0, live, goal_distance), kind="stable")
    place = np.r_[np.argsort(order) + ends, np.arange(ends)]
    actions, slots = np.nonzero(chance)
    columns = place[successor[order][:, slots]].reshape(live, 4, 3)
    chances = np.tile(chance[actions, slots].reshape(4, 3), (live, 1, 1))
    for a, b in (0, 1), (0, 2), (1, 2):  # its in-place update needs each next state listed once
        same = (columns[..., a] == columns[..., b]) & (chances[..., a] > 0)
        chances[..., a] += chances[..., b] * same
        chances[..., b] *= ~same
        columns[..., b] = np.where(same, 0, columns[..., b])
    model = mdpsolver.model()
    model.mdp(
        discount=gamma,
        rewards=[[0.0] * 4] * ends + (reward[order] @ chance.T).tolist(),
        tranMatProbs=[[[1.0]] * 4] * ends + chances.tolist(),
        tranMatColumns=[[[end]] * 4 for end in range(ends)] + columns.tolist(),
    )
    start = [0.0] * ends + [worst] * live
    model.solve(tolerance=1e-6, update="gs", parIterLim=sweeps, initValueVector=start)
    return np.array(model.getValueVector())[place]


def main():
    import gc

    gc.disable()  # collecting among millions of small lists would only slow mdpsolver's input
    world = np.load(sys.argv[1])
    tables = [world[name] for name in ("successor", "reward", "chance")]
    solver, sweeps = globals()[sys.argv[3]], int(sys.argv[4])
    tiny = np.array([[1, 0, 0, 0]], np.int32), np.full((1, 4), -1.0), tables[2]
    solver(*tiny, 2, 0.9, np.ones(1, int), sweeps, -100.0)  # importing and compiling are not timed
    known = int(world["states"]), float(world["gamma"]), world["goal_distance"]
    began = time.perf_counter()
    values = solver(*tables, *known, sweeps, float(sys.argv[5]))
    np.savez(sys.argv[2], seconds=time.perf_counter() - began, values=values)


main()
