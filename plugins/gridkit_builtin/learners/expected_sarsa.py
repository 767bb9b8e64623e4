"""Expected SARSA (Sutton and Barto, section 6.6)."""

from gridkit.plugin import Agent, Learner, Step, expected_value, hookimpl, nudge, on_policy_defaults


def update(agent: Agent, step: Step) -> None:
    target = step.reward + step.discount * expected_value(agent, step.next_state)
    nudge(agent.q, (step.state, step.action), target, step.alpha)


@hookimpl
def gridkit_learners() -> list[Learner]:
    summary = "SARSA, averaged over the next action"
    return [Learner("expected-sarsa", summary, after_step=update, defaults=on_policy_defaults)]
