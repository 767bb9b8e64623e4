"""The plugin that a file offers, loaded as often as a fresh one is needed."""

import time
from collections.abc import Callable
from pathlib import Path

from gridkit.base.errors import InputError
from gridkit.contracts.kinds import KINDS, Plugin
from gridkit.jit.fingerprint import fingerprint
from gridkit.registry.installed import OFFERS_NOTHING, installed, load_apart, load_file
from gridkit.registry.soundness import sound
from gridkit.testing.trial import CheckFailed

Reload = Callable[[], Plugin] | None

SLOW_SECONDS = 0.2
"""A file that takes longer to load, as by running a demonstration, is loaded only if it must be."""


class PluginFile:
    def __init__(self, path: Path, kind: type[Plugin] | None, name: str | None) -> None:
        """`kind` and `name` say which plugin is meant, if there are several."""
        self.path, self.kind, self.name = path, kind, name
        self._unchanged = ""
        self.plugin = self._load()

    def reload(self) -> Plugin:
        if not self._unchanged or self._unchanged != fingerprint(self.plugin):
            began = time.process_time()
            self.plugin = self._load()
            slow = time.process_time() - began > SLOW_SECONDS
            self._unchanged = fingerprint(self.plugin) if slow else ""
        return self.plugin

    def _load(self) -> Plugin:
        try:
            provider = load_apart(self.path)
        except InputError as error:
            raise CheckFailed(f"The file {error.problem}. {error.fix}".strip()) from None
        if provider.error not in ("", OFFERS_NOTHING):
            raise CheckFailed(_in_plain_words(provider.error))
        offers = [offer for offer in provider.offers if isinstance(offer, self.kind or Plugin)]
        named = [offer for offer in offers if self.name in (None, offer.name)]
        if len(named) == 1:
            return named[0]
        noun = KINDS[self.kind].noun if self.kind else "plugin"
        names = ", ".join(offer.name for offer in offers)
        if named:
            raise CheckFailed(f"The file offers {len(named)} {noun}s ({names}). Offer only one.")
        if offers:
            raise CheckFailed(f"The file offers no {noun} called {self.name}, only {names}.")
        hook = KINDS[self.kind].hook if self.kind else "gridkit_learners"
        raise CheckFailed(
            f"The file offers no {noun}. Return it in a list from a function called {hook}, "
            "with @hookimpl on the line above."
        )


def _in_plain_words(error: str) -> str:
    guard = "Put code that is not a definition under: if __name__ == '__main__':"
    if error.startswith("EOFError"):
        return f"The file waits for input as it loads: {error}. {guard}"
    if error.startswith("it exits"):
        return f"The file cannot be loaded: {error}. {guard}"
    return f"The file cannot be loaded: {error}"


def is_python_file(name: str) -> bool:
    """A plugin's own name never has a dot."""
    return name.lower().endswith(".py")


def file_of(plugin: Plugin) -> Path | None:
    """The file that this plugin was loaded from, if it is not packaged."""
    for provider in installed().likely_providers(plugin.name):
        if isinstance(provider.source, Path) and any(each is plugin for each in provider.offers):
            return provider.source
    return None


def find(plugin: str | Plugin) -> Plugin:
    """By its name, or as the one that a trusted file offers."""
    if not isinstance(plugin, str):
        return sound(plugin)
    if not is_python_file(plugin):
        return installed().find_any(plugin)
    provider = load_file(plugin)
    if len(provider.offers) != 1:
        problem = provider.error or f"it offers {len(provider.offers)} plugins"
        raise InputError(f"{plugin} cannot be the reference: {problem}")
    return provider.offers[0]


def reloader(plugin: Plugin) -> Reload:
    path = file_of(plugin)
    return PluginFile(path, type(plugin), plugin.name).reload if path else None
