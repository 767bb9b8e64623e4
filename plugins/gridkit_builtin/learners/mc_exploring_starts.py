"""Monte Carlo with exploring starts (Zhao, section 5.3; Sutton and Barto, section 5.3).

Each episode starts with a random state and action, and is greedy from there.
"""

from gridkit.plugin import Agent, Defaults, Learner, Task, budget, hookimpl, random_below
from gridkit_builtin.learners._returns import VisitOptions, new_tally
from gridkit_builtin.learners.mc_incremental import update


def start(agent: Agent) -> tuple[int, int]:
    return random_below(agent, agent.live), random_below(agent, agent.q.shape[1])


def defaults(task: Task, options: VisitOptions) -> Defaults:
    if task.deterministic:
        return Defaults(budget(max(1e5, 500 * task.pairs * task.distance)), 0.1, 0.0)
    return Defaults(budget(max(4e6, 100_000 * task.pairs)), "visits:0.2", 0.0)


@hookimpl
def gridkit_learners() -> list[Learner]:
    return [
        Learner(
            "mc-exploring-starts",
            "greedy Monte Carlo control from random starts",
            after_episode=update,
            start=start,
            options=VisitOptions,
            memory=new_tally,
            defaults=defaults,
        )
    ]
