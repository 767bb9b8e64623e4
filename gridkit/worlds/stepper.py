"""A user's step function as the listing calls it, and the words for what is wrong with one."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from gridkit.base.arrays import Ints
from gridkit.base.blame import describe_failure
from gridkit.jit.returns import returning_like
from gridkit.mdp.search import Expand, Outcomes

INDICES_ARE_TRUSTED = True
LARGEST_COORDINATE = 2**31 - 1
LARGEST_REWARD = 1e100
ROUNDING = 1e-6
"""How far from 1 the chances may add up."""

Step = Callable[[Any, int], Sequence[Any]]
Success = Callable[[Any], Any]


def make_expand(step: Step, success: Success | None, length: int | None) -> Expand:
    """`length` is that of a state, or None if a state is a bare number."""
    read, write = _number_access() if length is None else _tuple_access(length)
    succeeds = success or _never
    step = returning_like(step, (0.0, 0.0 if length is None else (0.0,) * length, 0.0, False, 0.0))

    def expand(actions: int, words: Ints, outcomes: Outcomes) -> int:
        state, count, last = read(words), 0, len(words) - 1
        for action in range(actions):
            listed = step(state, action)
            first, total = count, 0.0
            for outcome in listed:
                whole = tuple(outcome) + (0.0,)  # noqa: RUF005 (numba cannot unpack with *)
                chance, reward, noise = whole[0], whole[2], whole[4]
                sound = abs(reward) <= LARGEST_REWARD and 0 <= noise <= LARGEST_REWARD
                if not (sound and chance >= 0 and len(outcome) <= 5):
                    return -1
                if chance > 0:
                    if count == len(outcomes.reward):
                        return count + 1
                    if not write(whole[1], outcomes.state[count]):
                        return -1
                    outcomes.state[count, last] = 1 if whole[3] else 0
                    outcomes.reward[count], outcomes.noise[count] = reward, noise
                    outcomes.action[count], outcomes.chance[count] = action, chance
                    outcomes.success[count] = bool(succeeds(read(outcomes.state[count])))
                    count, total = count + 1, total + chance
            if len(listed) and abs(total - 1) > ROUNDING:
                return -1
            for k in range(first, count):
                outcomes.chance[k] /= total
        return count if count else -1

    return expand


def _never(state: Any) -> bool:
    return False


def _put(number: Any, words: Ints, place: int) -> bool:
    if not -LARGEST_COORDINATE <= number <= LARGEST_COORDINATE or number != int(number):
        return False
    words[place] = int(number)
    return True


def _number_access() -> tuple[Any, Any]:
    return (lambda words: words[0].item() + 0), (lambda state, words: _put(state, words, 0))


def _tuple_access(length: int) -> tuple[Any, Any]:
    """Compiled code must know each place in a tuple beforehand, so there is a function for each."""

    def longer(read: Any, write: Any, place: int) -> tuple[Any, Any]:
        return (
            lambda words: read(words) + (words[place].item() + 0,),  # noqa: RUF005
            lambda state, words: write(state, words) and _put(state[place], words, place),
        )

    access = (lambda words: ()), (lambda state, words: len(state) == length)
    for place in range(length):
        access = longer(*access, place)
    return access


def find_fault(step: Step, success: Success | None, state: Any, actions: Sequence[str]) -> str:
    """Why the listing could not go on from this state, if plain Python can tell."""
    allows_any = False
    for action, name in enumerate(actions):
        try:
            listed = step(state, action)
            problem = _fault(listed, state, success)
        except Exception as error:
            problem = f"it failed: {describe_failure(error)}"
        if problem:
            return f"in state {state}, with action '{name}', {problem}"
        allows_any |= len(listed) > 0
    ending = "The step that leads there should end the episode"
    return "" if allows_any else f"in state {state}, no action is allowed. {ending}"


def _fault(listed: Any, state: Any, success: Success | None) -> str:
    form = "a list of (chance, next state, reward, ended)"
    rows = listed if isinstance(listed, list | tuple) else [None]
    if not all(isinstance(row, list | tuple) and len(row) in (4, 5) for row in rows):
        return f"it returns {repr(listed)[:80]}, not {form}"
    for chance, after, reward, _, *noise in listed:
        if not (isinstance(chance, Real) and float(chance) >= 0):
            return f"a chance is {chance!r}"
        if not (isinstance(reward, Real) and abs(float(reward)) <= LARGEST_REWARD):
            return f"a reward is {reward!r}"
        if not all(isinstance(sd, Real) and 0 <= float(sd) <= LARGEST_REWARD for sd in noise):
            return f"the noise is {noise[0]!r}"
        if chance and (problem := state_fault(after, state)):
            return f"the next state {problem}"
        if chance and success:
            success(after)
    total = sum(row[0] for row in listed)
    return (
        f"the chances add up to {total:.9g}, not 1" if listed and abs(total - 1) > ROUNDING else ""
    )


def _is_whole(number: Any) -> bool:
    try:
        return hasattr(number, "real") and bool(number % 1 == 0)
    except (TypeError, ValueError):  # a complex number, or an array
        return False


def state_fault(state: Any, like: Any) -> str:
    numbers, form = [state], "a whole number"
    if isinstance(like, tuple):
        form = f"a tuple of {len(like)} whole numbers" if len(like) > 1 else "like (0,)"
        numbers = list(state) if isinstance(state, tuple | list) else []
    whole = all(_is_whole(number) for number in numbers)
    if not whole or len(numbers) != (len(like) if isinstance(like, tuple) else 1):
        return f"is {repr(state)[:80]}, not {form}"
    if max(map(abs, numbers)) > LARGEST_COORDINATE:
        return f"is {state}, past the limit of {LARGEST_COORDINATE:,}. Does it grow without bound?"
    return ""
