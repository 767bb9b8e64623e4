"""Q-learning on a deterministic map, by three libraries and by the usual numpy loop.

All step the lightest environment that will serve, so that the time is the learner's own.
"""

import sys
import time

import numpy as np

world = np.load(sys.argv[1])
name, alpha, epsilon, steps = sys.argv[3], float(sys.argv[4]), float(sys.argv[5]), int(sys.argv[6])
states, gamma = int(world["states"]), float(world["gamma"])
np.random.seed(0)


class Environment:
    successor, reward = world["successor"].tolist(), world["reward"].tolist()
    start, steps = int(world["start"]), 0

    def reset(self, seed=None):
        self.state = self.start
        return self.state, {}

    def step(self, action):
        self.steps += 1
        reward, self.state = self.reward[self.state][action], self.successor[self.state][action]
        return self.state, reward, self.state >= len(self.reward), False, {}


def numpy_loop(env):
    def train():
        q, (state, _) = np.zeros((states, 4)), env.reset()
        for _ in range(steps):
            action = np.random.randint(4) if np.random.rand() < epsilon else np.argmax(q[state])
            ahead, reward, ended, _, _ = env.step(action)
            q[state, action] += alpha * (reward + gamma * np.max(q[ahead]) - q[state, action])
            state = env.reset()[0] if ended else ahead
        return q

    return train


def table_rl(env):
    from table_rl import explorers, learners, step_size_schedulers

    explorer = explorers.ConstantEpsilonGreedy(epsilon, 4)
    agent = learners.QLearning(
        states, 4, step_size_schedulers.ConstantStepSize(alpha), explorer, gamma
    )

    def train():
        state, _ = env.reset()
        for _ in range(steps):
            state, reward, ended, _, _ = env.step(agent.act(state, True))
            agent.observe(state, reward, ended, False, True)
            state = env.reset()[0] if ended else state
        return agent.q

    return train


def bettermdptools(env):
    from bettermdptools.algorithms.rl import RL

    rates = {"init_alpha": alpha, "min_alpha": alpha, "init_epsilon": epsilon}
    rates |= {"min_epsilon": epsilon, "n_episodes": steps // 9, "gamma": gamma}
    return lambda: RL(env).q_learning(states, 4, **rates)[0]


def mushroom_rl(env):
    from mushroom_rl.algorithms.value import QLearning
    from mushroom_rl.core import Core, MDPInfo
    from mushroom_rl.policy import EpsGreedy
    from mushroom_rl.utils.parameters import Parameter
    from mushroom_rl.utils.spaces import Discrete

    class Adapter:
        info = MDPInfo(Discrete(states), Discrete(4), gamma, np.inf)

        def reset(self, state=None):
            return np.array([env.reset()[0]])

        def step(self, action):
            state, reward, ended, _, info = env.step(action[0])
            return np.array([state]), reward, ended, info

        def stop(self):
            pass

    agent = QLearning(Adapter.info, EpsGreedy(Parameter(epsilon)), Parameter(alpha))

    def train():
        Core(agent, Adapter()).learn(n_steps=steps, n_steps_per_fit=1, quiet=True)
        return agent.Q.table

    return train


environment = Environment()
train = globals()[name](environment)
began = time.perf_counter()
q = train()
np.savez(sys.argv[2], seconds=time.perf_counter() - began, steps=environment.steps, q=[q])
