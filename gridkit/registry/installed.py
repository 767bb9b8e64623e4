"""Every plugin on offer, and those that failed to load."""

import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import pluggy

from gridkit.base.blame import describe_failure
from gridkit.base.errors import InputError, PluginError, suggest
from gridkit.base.files import PathLike, read_text
from gridkit.contracts.kinds import KINDS, Learner, Plugin
from gridkit.registry.loose import execute
from gridkit.registry.soundness import sound

Offer = TypeVar("Offer", bound=Plugin)

HOOKS = {kind.hook: cls for cls, kind in KINDS.items()}
OFFERS_NOTHING = f"it offers nothing; mark one of {', '.join(HOOKS)} with @hookimpl"


class Provider(NamedTuple):
    """One entry point, file or script, with what it offers or why it is broken."""

    name: str
    source: EntryPoint | Path | None
    offers: tuple[Plugin, ...] = ()
    error: str = ""

    @property
    def origin(self) -> str:
        # An entry point's class cannot be tested for: the importlib_metadata backport has its own.
        if self.source is None or isinstance(self.source, Path):
            return str(self.source or "this script")
        package = self.source.dist
        return f"{package.name} {package.version}" if package else self.source.value


class Registry:
    def __init__(self) -> None:
        self._entries: list[Provider | EntryPoint] = list(entry_points(group="gridkit"))
        """An entry point gives way to its provider once it is loaded."""

    @property
    def providers(self) -> list[Provider]:
        return self._loaded(lambda _: True)

    @providers.setter
    def providers(self, providers: list[Provider]) -> None:
        self._entries = list(providers)

    def _loaded(self, wanted: Callable[[EntryPoint], bool]) -> list[Provider]:
        """Those loaded so far, and the entry points that are wanted."""
        for place in range(len(self._entries)):  # a plugin may call `register` as it loads
            if not isinstance(entry := self._entries[place], Provider) and wanted(entry):
                self._entries[place] = Provider(entry.name, entry)  # or it may ask for itself
                self._entries[place] = _load(entry.name, entry, entry.load)
        return [entry for entry in self._entries if isinstance(entry, Provider)]

    def likely_providers(self, name: str) -> list[Provider]:
        """In a package with an entry point of this name, the others need not be imported."""
        sources = (e.source if isinstance(e, Provider) else e for e in self._entries)
        homes = [s.dist for s in sources if s and not isinstance(s, Path) and s.name == name]
        return self._loaded(lambda entry: entry.name == name or entry.dist not in homes)

    def offers(self, kind: type[Offer]) -> list[tuple[Offer, Provider]]:
        return [(o, p) for p in self.providers for o in p.offers if isinstance(o, kind)]

    def find(self, kind: type[Offer], name: str | Offer) -> Offer:
        """The plugin of this name. A plugin itself may be given in place of its name."""
        found = sound(name) if isinstance(name, kind) else self.find_any(str(name), kind)
        return cast(Offer, found)

    def find_learner(self, name: str | Learner, predicts: bool) -> Learner:
        """For an unknown name, it suggests only estimators, or only the others."""
        if isinstance(name, str):
            noun = "estimator" if predicts else "learner"
            self.named(name, Learner, noun=noun, suggested=lambda one: one.predicts == predicts)
        return self.find(Learner, name)

    def find_any(self, name: str, *kinds: type) -> Plugin:
        """The one plugin of this name, among some kinds or all."""
        matches = self.named(name, *kinds)
        if len(matches) > 1:
            origins = " and by ".join(provider.origin for _, provider in matches)
            problem = f"the {_noun(kinds)} '{name}' is offered by {origins}"
            raise InputError(problem, "Uninstall or rename one of them.")
        return matches[0][0]

    def named(
        self, name: str, *kinds: type, noun: str = "", suggested: Callable[[Any], bool] = bool
    ) -> list[tuple[Plugin, Provider]]:
        """Every offer of this name. There is at least one."""
        matches = _matches(self.likely_providers(name), name, kinds)
        if matches := matches or _matches(self.providers, name, kinds):
            return matches
        offers = (o for p in self.providers for o in p.offers if isinstance(o, kinds or Plugin))
        fix = [suggest(name, {offer.name for offer in offers if suggested(offer)})]
        for other in (o for p in self.providers for o in p.offers if o.name == name):
            fix = [f"'{name}' is a {KINDS[type(other)].noun}."]
        fix += [f"The plugin '{p.name}' is broken: {p.error}" for p in self.providers if p.error]
        raise InputError(f"there is no {noun or _noun(kinds)} called '{name}'", "\n".join(fix))

    def add(self, provider: Provider) -> None:
        """Loading a file again, or running a notebook cell again, replaces what it offered."""
        same = provider.name, provider.source
        kept = [e for e in self._entries if not isinstance(e, Provider) or e[:2] != same]
        self._entries = [*kept, provider]


def _matches(
    providers: list[Provider], name: str, kinds: tuple[type, ...]
) -> list[tuple[Plugin, Provider]]:
    offers = ((offer, provider) for provider in providers for offer in provider.offers)
    return [(o, p) for o, p in offers if o.name == name and isinstance(o, kinds or Plugin)]


def _noun(kinds: tuple[type, ...]) -> str:
    return KINDS[kinds[0]].noun if len(kinds) == 1 else "plugin"


@cache
def installed() -> Registry:
    return Registry()


def register(*plugins: Plugin | object) -> None:
    """Offer plugins of any kind, or objects with hooks, from a script."""
    for plugin in plugins:
        if isinstance(plugin, Plugin):
            provider = Provider(f"{KINDS[type(plugin)].noun} {plugin.name}", None, (sound(plugin),))
        else:
            name = getattr(plugin, "__name__", type(plugin).__name__)
            provider = _load(name, None, lambda plugin=plugin: plugin)  # type: ignore[misc]
        if provider.error:
            raise PluginError(f"the plugin '{provider.name}' is broken: {provider.error}")
        installed().add(provider)


def load_file(path: PathLike) -> Provider:
    """Run a Python file and offer what its hooks return. A broken one is noted in the result."""
    installed().add(provider := load_apart(path))
    return provider


def load_apart(path: PathLike) -> Provider:
    """The same, but its names do not meet those of other plugins, nor replace an earlier load's."""
    source = read_text(path)
    file = Path(path).resolve()
    before = installed().providers
    try:
        provider = _load(file.name, file, lambda: execute(source, file))
        # What the file gives to `register` is its own offer too, and goes when it is loaded again.
        added = [p for p in installed().providers if not any(p is old for old in before)]
    finally:
        installed().providers = before
    if added and provider.error in ("", OFFERS_NOTHING):
        offers = {(type(o), o.name): o for p in (*added, provider) for o in p.offers}
        provider = Provider(file.name, file, tuple(offers.values()))
    return provider


def _load(name: str, source: EntryPoint | Path | None, load: Callable[[], Any]) -> Provider:
    """Each plugin gets its own manager, so that its failure is its own."""
    try:
        with redirect_stdout(sys.stderr):
            plugin = load()
            manager = pluggy.PluginManager("gridkit")
            manager.register(plugin)
            return Provider(name, source, _collect(manager, plugin))
    except (Exception, SystemExit) as error:
        return Provider(name, source, error=describe_failure(error))


def _collect(manager: pluggy.PluginManager, plugin: object) -> tuple[Plugin, ...]:
    offers: list[Plugin] = []
    for hook in manager.get_hookcallers(plugin) or ():
        if hook.name not in HOOKS:
            if all(each.optionalhook for each in hook.get_hookimpls()):
                continue  # it is for a later gridkit
            raise PluginError(f"'{hook.name}' is not a hook. {suggest(hook.name, HOOKS)}")
        kind = HOOKS[hook.name]
        for returned in hook() or [None]:
            many = isinstance(returned, Iterable) and not isinstance(returned, Plugin)
            for offer in returned if many else [returned]:
                if not isinstance(offer, kind):
                    raise PluginError(f"{hook.name} must return a list of {kind.__name__}")
                offers.append(sound(offer))
    for name in HOOKS.keys() & dir(plugin):
        if manager.parse_hookimpl_opts(plugin, name) is None:
            raise PluginError(f"{name} needs @hookimpl on the line above it")
    if not offers:
        raise PluginError(OFFERS_NOTHING)
    return tuple(offers)
