"""Q-learning in JAX, tuned: table lookups, float32, bits drawn in blocks, first-index ties.

Compiling is not timed, and the best of several loop shapes is reported.
"""

import os
import sys
import time

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"

import jax
import jax.numpy as jnp
import numpy as np

world = np.load(sys.argv[1])
alpha, epsilon = map(float, sys.argv[3:5])
steps, seeds = map(int, sys.argv[5:7])
successor, reward = jnp.array(world["successor"]), jnp.array(world["reward"], jnp.float32)
thresholds = jnp.array(world["chance"].cumsum(axis=1)[:, :-1] * 2**18, jnp.uint32)
deterministic = (world["chance"] == np.eye(4)).all()
start, gamma = int(world["start"]), float(world["gamma"])


def step(carry, bits):
    q, state = carry
    explore = (bits & 0xFFF) < round(epsilon * 4096)
    action = jnp.where(explore, ((bits >> 12) & 3).astype(jnp.int32), jnp.argmax(q[state]))
    slot = action if deterministic else jnp.sum((bits >> 14) >= thresholds[action])
    ahead = successor[state, slot]
    error = reward[state, slot] + gamma * q[ahead].max() - q[state, action]
    q = q.at[state, action].add(alpha * error)
    return (q, jnp.where(ahead >= len(successor), start, ahead)), None


def trainer(block, unroll, total):
    def run_block(carry, key):
        bits = jax.random.bits(key, (block,), jnp.uint32)
        return jax.lax.scan(step, carry, bits, unroll=unroll)[0], None

    def train(key):
        first = jnp.zeros((int(world["states"]), 4)), jnp.int32(start)
        return jax.lax.scan(run_block, first, jax.random.split(key, total // block))[0][0]

    return jax.jit(train) if seeds == 1 else jax.pmap(jax.vmap(train))


def measure(block, unroll, total, seed=0):
    keys = jax.random.key(seed)
    keys = keys if seeds == 1 else jax.random.split(keys, seeds).reshape(2, -1)
    train = trainer(block, unroll, total).lower(keys).compile()
    began = time.perf_counter()
    q = train(keys).block_until_ready()
    return time.perf_counter() - began, np.asarray(q)


blocks = (5000, 50_000) if seeds == 1 else (100, 500)
shapes = [(block, unroll) for block in blocks for unroll in (1, 2)]
best = min(shapes, key=lambda shape: measure(*shape, steps // 20)[0])
# Each try has its own seed, so that the check of its answer does not rest on one run's luck.
seconds, q = zip(*(measure(*best, steps, seed) for seed in range(3)), strict=True)
np.savez(
    sys.argv[2], seconds=min(seconds), steps=steps * seeds, q=np.reshape(q, (3 * seeds, -1, 4))
)
