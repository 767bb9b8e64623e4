"""Grading the policies of many runs: each distinct one once, and many of them together."""

from hashlib import blake2b
from weakref import WeakKeyDictionary

import numpy as np

from gridkit.base.arrays import Floats, Ints
from gridkit.grading.grade import grade, greedy_policy
from gridkit.grading.mixed import grade_mixed
from gridkit.grading.nearby import LARGE_STATES, Nearby, regions
from gridkit.grading.reach import IN_DOUBT, Reach
from gridkit.mdp.world import World
from gridkit.planning.exact import exact_optimum
from gridkit.planning.problem import one_hot
from gridkit.training.learned import learned_by
from gridkit.training.session import Session

GRADED_TOGETHER = 30_000
"""States in all. A larger group would not fit the processor's cache."""
REMEMBERED, LONGEST_KEY = 20_000, 1024

Mark = tuple[float, bool, bool]
"""The value from the start, and whether the policy is optimal from there, and everywhere."""
Ticket = tuple[bool, bytes]

_remembered: WeakKeyDictionary[World, dict[Ticket, Mark]] = WeakKeyDictionary()


class Grader:
    """Takes policies in one world for a ticket each. After `finish`, `marks` has every ticket.

    A ticket decides its mark to the last bit, so it does not matter which run was graded first.
    """

    def __init__(self, world: World, initial_q: float) -> None:
        self.world, self.optimum = world, exact_optimum(world)
        if world not in _remembered or len(_remembered[world]) > REMEMBERED:
            _remembered[world] = {}
        self.marks = _remembered[world]
        large = world.live > LARGE_STATES
        by_rewards = world.table.deterministic and not (large or self.optimum.arrival)
        self._reach, self._nearby = Reach(world, initial_q, by_rewards), Nearby(self.optimum)
        self._everywhere = np.arange(world.live, dtype=np.int64)
        self._action_type = np.min_scalar_type(len(world.actions))
        self._waiting: dict[Ticket, Ints] = {}
        self._sufficed: dict[int, int] = {}
        """By seed, the region that settled the last checkpoint. The next needs about as much."""

    def take(self, session: Session, whole: bool) -> Ticket:
        """Unless it is taken `whole`, a policy is graded only from the start."""
        learner, agent, reach = session.job.learner, session.agent, self._reach
        q, found, live = agent.q, IN_DOUBT, self.world.live
        if learner.policy or learner.values:
            learned = learned_by(session)
            if learned.probabilities is not None:
                return self._take_mixed(learned.probabilities)
            assert learned.q is not None
            q = learned.q
        elif whole:
            found = reach.walk(q, agent.visits, self._everywhere, live)
            if found != IN_DOUBT:
                return self._take_whole(reach.actions.copy())
        else:
            ticket = self._take_start(session, q)
            if ticket:
                return ticket
        policy = greedy_policy(self.world, q, agent.visits, session.job.settings)
        if whole:
            return self._take_whole(policy)
        return self._take_start(session, self._table_for(policy)) or self._take_whole(policy)

    def _table_for(self, policy: Ints) -> Floats:
        """One that leaves no doubt."""
        return np.where(one_hot(policy, len(self.world.actions)), np.inf, 0.0)

    def _take_whole(self, policy: Ints) -> Ticket:
        return self._wait((True, _short(policy.astype(self._action_type).tobytes())), policy)

    def _take_start(self, session: Session, q: Floats) -> Ticket | None:
        reach, visits = self._reach, session.agent.visits
        for limit in regions(
            len(reach.starts), self.world.live, self._sufficed.get(session.seed, 0)
        ):
            self._sufficed[session.seed] = limit
            if (found := reach.walk(q, visits, reach.starts, limit)) == IN_DOUBT:
                return None
            ticket, states = (False, _short(reach.trail[:found].tobytes())), reach.order[:found]
            if ticket in self.marks:
                return ticket
            if graded := self._nearby.grade(states, reach.actions[states]):
                self.marks[ticket] = *graded, False
                return ticket
            if found < limit:
                break
        if (found := reach.walk(q, visits, reach.starts, self.world.live)) == IN_DOUBT:
            return None
        ticket = False, _short(reach.trail[:found].tobytes())
        if ticket in self.marks or ticket in self._waiting:
            return ticket
        policy, states = np.maximum(self.optimum.policy, 0), reach.order[:found]
        policy[states] = reach.actions[states]
        return self._wait(ticket, policy)

    def _take_mixed(self, probabilities: Floats) -> Ticket:
        ticket = True, b"mixed" + _short(probabilities.tobytes())
        if ticket not in self.marks:
            value, from_start, everywhere = grade_mixed(self.world, probabilities)[:3]
            self.marks[ticket] = float(value), bool(from_start), bool(everywhere)
        return ticket

    def _wait(self, ticket: Ticket, policy: Ints) -> Ticket:
        if ticket not in self.marks:
            self._waiting[ticket] = policy
            if len(self._waiting) * self.world.live > GRADED_TOGETHER:
                self.finish()
        return ticket

    def finish(self) -> None:
        if self._waiting:
            policies = np.array(list(self._waiting.values()))
            columns = grade(self.world, policies, self._nearby, blames=False)[:3]
            marks = zip(*(column.tolist() for column in columns), strict=True)
            self.marks.update(zip(self._waiting, marks, strict=True))
            self._waiting.clear()


def _short(key: bytes) -> bytes:
    return key if len(key) <= LONGEST_KEY else blake2b(key, digest_size=20).digest()
