"""A plugin file's rules, loaded anew for each run, since they may keep things in globals."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, NamedTuple

from gridkit.base.errors import InputError
from gridkit.contracts.kinds import Learner, RewardScheme
from gridkit.registry.installed import installed, load_apart
from gridkit.testing.files import file_of


class Rules(NamedTuple):
    learner: Learner
    scheme: RewardScheme | None


@contextmanager
def silenced() -> Iterator[None]:
    """A rule's prints should be those of the run that is shown."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def fresh_rules(algo: str, reward: str | None) -> Rules:
    scheme = installed().find(RewardScheme, reward) if reward else None
    return Rules(*fresh(installed().find(Learner, algo), scheme))


def fresh(*plugins: Any) -> list[Any]:
    """As a command would find them. Those of one file share its globals."""
    files = [plugin and file_of(plugin) for plugin in plugins]
    loaded = {file: _offers(file) for file in dict.fromkeys(files) if file}
    return [
        loaded[file].get((type(plugin), plugin.name), plugin) if file else plugin
        for plugin, file in zip(plugins, files, strict=True)
    ]


def _offers(file: Path) -> dict[tuple[type, str], Any]:
    """Nothing, if the file has just been broken. Its next reload reports that."""
    with suppress(InputError), silenced():
        return {(type(offer), offer.name): offer for offer in load_apart(file).offers}
    return {}
