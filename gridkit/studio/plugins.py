"""The files given with `--plugin`, loaded again whenever one of them or a helper is saved."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from gridkit.base.errors import GridkitError, plain
from gridkit.contracts.kinds import Learner
from gridkit.contracts.planner import Planner
from gridkit.registry.installed import installed, load_file
from gridkit.studio.setups import MAX_LANES, LaneSetup, Setup


def stamps(files: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    found = {}
    for file in files:
        with suppress(OSError):  # an editor may be halfway through replacing it
            found[file] = (status := file.stat()).st_mtime_ns, status.st_size
    return found


class PluginFiles:
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self.errors: dict[str, str] = {}
        self.offered: dict[str, str] = {}
        """Each plugin's name, and the file that it came from when that last loaded."""
        self._seen: dict[Path, tuple[int, int]] | None = None

    @property
    def stale(self) -> bool:
        if self._seen is None or self.errors:  # the fault may be in a helper that never loaded
            return bool(self.paths)
        return stamps(self._seen) != self._seen

    def featured(self, setup: Setup) -> Setup:
        """A first screen on which the user's own rule stands beside the usual one."""
        own = [o for p in installed().providers if isinstance(p.source, Path) for o in p.offers]
        rules = [offer for offer in own if isinstance(offer, Learner | Planner)]
        if not rules or any(map(self.needed_by, setup.lanes)):
            return setup
        usual = "td0" if getattr(rules[0], "predicts", False) else "qlearning"
        usual = "value-iteration" if isinstance(rules[0], Planner) else usual
        names = [*(rule.name for rule in rules), usual][:MAX_LANES]
        return replace(setup, lanes=list(map(LaneSetup, names)), lesson="")

    def needed_by(self, lane: LaneSetup) -> list[str]:
        return sorted(
            {path for name, path in self.offered.items() if name in (lane.algo, lane.reward)}
        )

    def load(self) -> None:
        self.errors, self._seen = {}, stamps(Path(path).resolve() for path in self.paths)
        for path in self.paths:
            before = dict(sys.modules)
            try:
                provider = load_file(path)
                error = provider.error
                self.offered |= {offer.name: path for offer in provider.offers}
            except GridkitError as unread:
                error = unread.problem
            if error:
                self.errors[path] = plain(f"{Path(path).name} is broken: {error}")
            loaded = (m for name, m in list(sys.modules.items()) if m is not before.get(name))
            files = (Path(file) for m in loaded if (file := getattr(m, "__file__", None)))
            self._seen |= stamps(f for f in files if f.parent == Path(path).resolve().parent)
