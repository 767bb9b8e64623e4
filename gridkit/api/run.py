"""`gridkit.run`: train one learner, and grade it."""

from collections.abc import Mapping
from typing import Any

from gridkit.api.recording import Recorder, action_values
from gridkit.api.round_recording import RoundRecorder, follow
from gridkit.api.warm_start import warm_start
from gridkit.base.arguments import checks_arguments
from gridkit.base.files import PathLike
from gridkit.base.progress import stage
from gridkit.contracts.kinds import Learner, RewardScheme
from gridkit.grading.diagnosis import diagnose
from gridkit.grading.meter import Meter
from gridkit.grading.metric_specs import Metrics, read_metrics
from gridkit.grading.remedies import Command
from gridkit.grading.reshaping import changed_states
from gridkit.mdp.world import World
from gridkit.planning.exact import exact_optimum, note_if_unreachable
from gridkit.registry.installed import installed
from gridkit.results.result import Result
from gridkit.training.engine import Engine
from gridkit.training.job import Job
from gridkit.training.learned import learned_by
from gridkit.training.session import Session
from gridkit.training.settings import Preset
from gridkit.training.trace import Trace
from gridkit.training.tracing import record_trace
from gridkit.worlds.loading import load


@stage("running")
@checks_arguments
def run(
    world: World | Any,
    algo: str | Learner = "qlearning",
    *,
    seed: int = 0,
    episodes: int | None = None,
    steps: int | None = None,
    gamma: float | None = None,
    alpha: float | str | None = None,
    epsilon: float | str | None = None,
    preset: Preset | None = None,
    reward: str | RewardScheme | None = None,
    options: Mapping[str, Any] | None = None,
    metrics: Metrics = None,
    start_from: Result | PathLike | None = None,
    policy: Any = None,
    trace: int = 0,
    engine: Engine = "auto",
    **more_options: Any,
) -> Result:
    """Train a learner on a world, and grade what it learned.

    `preset` is `tuned` by default, or `book` once alpha, epsilon or initial_q is set.
    Options of the learner or the reward scheme go in `options`, or as further keywords.
    `start_from` is an earlier result or a saved run, whose tables and memory it goes on from.
    `policy` is the first one, for a learner that works in rounds, such as `mc-basic`.
    """
    world = load(world).with_gamma(gamma)
    shared = {"episodes": episodes, "steps": steps, "alpha": alpha, "epsilon": epsilon}
    shared["preset"] = preset
    given = {**shared, **(options or {}), **more_options}
    algo = installed().find_learner(algo, predicts=False)
    specs = read_metrics(metrics)
    job = Job.trusted(world, algo, given, reward, engine, metrics=[s.for_training() for s in specs])
    session = Session(job, seed)
    origin = "" if start_from is None else warm_start(session, start_from)
    if policy is not None:
        origin = "; ".join(filter(None, [origin, follow(session, policy)]))
    for each in job, *job.phase_jobs:
        if each.world.model:
            note_if_unreachable(each.world)
            exact_optimum(each.world)  # a world with no finite answer is refused before training
    recorder = (RoundRecorder if job.learner.rounds else Recorder)(session, Meter(session, specs))
    with session.watched():
        traced = record_trace(session, trace)
        recorder.train()
    result = _result(job, recorder, traced, origin)
    if not result.world.model or result.grade.from_start:
        return result
    task = job.task._replace(max_steps=result.world.max_steps, by_hand=False, initial_q=0.0)
    earlier = result.phase_ends[-1].steps if result.phase_ends else 0
    return result.with_diagnosis(
        diagnose(result, Command(job.learner, job.scheme, task, given, earlier))
    )


def _result(job: Job, recorder: Recorder, traced: Trace, origin: str) -> Result:
    session, meter, learned = recorder.session, recorder.meter, learned_by(recorder.session)
    whole, agent, learner = job.world, session.agent, job.learner
    shaped = job.reshaped_reward if session.phase == 0 else None
    return Result(
        world=whole.phases[session.phase].world if whole.changes else whole,
        whole_world=whole if whole.changes else None,
        settings=job.settings,
        seed=session.seed,
        steps=session.steps,
        episodes=session.episodes,
        interrupted=session.interrupted,
        settled=session.finished,
        learned=action_values(session, learned),
        learned_values=learned.v,
        probabilities=learned.probabilities,
        table=agent.q if learner.policy or learner.values else None,
        visits=agent.visits,
        memory=agent.memory if learner.memory else None,
        history=session.history(),
        regret=meter.regret,
        total_reward=meter.total_reward,
        metrics=meter.readings(),
        frames=recorder.frames,
        replays=recorder.replays,
        phase_ends=recorder.phase_ends,
        trace=traced,
        warm_start=origin,
        reshaped=None if shaped is None else changed_states(whole, shaped),
    )
