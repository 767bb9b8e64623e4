"""Epsilon-greedy Monte Carlo control (Zhao, section 5.4; Sutton and Barto, section 5.4)."""

from gridkit.plugin import Agent, Episode, Learner, best_value, hookimpl
from gridkit_builtin.learners._returns import VisitOptions, average_returns, new_tally


def update(agent: Agent, episode: Episode) -> None:
    # After a cut, the table stands in for the rest of the episode. After an ending, it holds 0.
    beyond = best_value(agent.q, episode.states[episode.length])
    average_returns(agent, episode, agent.memory, beyond)


@hookimpl
def gridkit_learners() -> list[Learner]:
    name, summary = "mc-incremental", "epsilon-greedy Monte Carlo control"
    return [Learner(name, summary, after_episode=update, options=VisitOptions, memory=new_tally)]
