"""Q-learning (Watkins, 1989; Sutton and Barto, section 6.5)."""

from gridkit.plugin import Agent, Learner, Step, best_value, hookimpl, nudge


def update(agent: Agent, step: Step) -> None:
    target = step.reward + step.discount * best_value(agent.q, step.next_state)
    nudge(agent.q, (step.state, step.action), target, step.alpha)


@hookimpl
def gridkit_learners() -> list[Learner]:
    return [Learner("qlearning", "off-policy TD control", after_step=update)]
