"""Holding the arguments of a public function to the kinds that its annotations name.

Only the kind is checked here, such as a number or a path. Each function checks its own ranges.
"""

import inspect
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, wraps
from itertools import islice
from numbers import Number
from os import PathLike
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from gridkit.base.errors import InputError, suggest
from gridkit.base.wording import quoted

Given = ParamSpec("Given")
Answer = TypeVar("Answer")

MAX_DIGITS = 1000
"""Python itself refuses to print a number that is a few times as long."""
TOO_LONG = 10**MAX_DIGITS
ITEMS_SEARCHED = 1000
NOUNS: dict[Any, str] = {
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    str: "text",
    PathLike: "a path",
    Mapping: "a dict",
    Callable: "a function",
    np.ndarray: "an array",
}


def checks_arguments(function: Callable[Given, Answer]) -> Callable[Given, Answer]:
    @cache
    def declared() -> tuple[list[str], dict[str, Any]]:
        return inspect.getfullargspec(function).args, get_type_hints(function)

    @wraps(function)
    def checking(*arguments: Given.args, **keywords: Given.kwargs) -> Answer:
        names, kinds = declared()
        for name, value in *zip(names, arguments, strict=False), *keywords.items():
            check_argument(name, value, kinds.get(name, Any))
        return function(*arguments, **keywords)

    return checking


def check_argument(name: str, value: Any, kind: Any) -> None:
    if any(isinstance(part, int) and abs(part) >= TOO_LONG for part in _parts(value)):
        raise InputError(f"{name} has a number that is past the limit of {MAX_DIGITS:,} digits")
    kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if any(_is_a(value, one) for one in kinds):
        return
    *others, last = dict.fromkeys(_noun(one) for one in kinds if one is not NoneType)
    choices = [choice for one in kinds if get_origin(one) is Literal for choice in get_args(one)]
    fix = suggest(value, choices) if choices and isinstance(value, str) else ""
    wanted = f"{', '.join(others)} or {last}" if others else last
    problem = f"{name} must be {wanted}, not {quoted(value)}"
    raise InputError(problem, fix if fix.startswith("Did") else "")


def _parts(value: Any) -> Iterator[Any]:
    """The value, and the first of the items inside it."""
    waiting, room = deque([value]), ITEMS_SEARCHED
    while waiting:
        yield (part := waiting.popleft())
        if isinstance(part, dict | list | tuple | set):
            items = list(islice(part.items() if isinstance(part, dict) else part, room))
            waiting += items
            room -= len(items)


def _is_a(value: Any, kind: Any) -> bool:
    origin = get_origin(kind) or kind
    if kind is Any:
        return True
    if origin is Literal:
        return isinstance(value, str) and value in get_args(kind)
    is_array = isinstance(value, np.ndarray)
    if origin in (int, float, bool):
        single = isinstance(value, np.generic) or (is_array and not value.ndim)
        plain = value.item() if single else value
        return isinstance(plain, Number) and not isinstance(plain, complex)
    if _is_list(origin):
        listed = isinstance(value, Iterable) and not isinstance(value, bytes)
        return value.ndim == 1 if is_array else listed
    return isinstance(value, origin)


def _is_list(origin: Any) -> bool:
    """A list, a range and an array all do where one of them is asked for."""
    return isinstance(origin, type) and issubclass(list, origin)


def _noun(kind: Any) -> str:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return "one of " + ", ".join(get_args(kind))
    return "a list" if _is_list(origin) else NOUNS.get(origin) or f"a {origin.__name__}"
