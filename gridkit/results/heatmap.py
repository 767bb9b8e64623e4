"""`gridkit.heatmap`: any number for each state, drawn on the map."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gridkit.base.arguments import checks_arguments
from gridkit.base.arrays import Floats
from gridkit.base.display import Viewable
from gridkit.base.errors import InputError
from gridkit.contracts.view import View
from gridkit.mdp.world import World
from gridkit.worlds.loading import load


@dataclass(frozen=True, eq=False)
class Heatmap(Viewable):
    world: World
    state_values: Floats
    label: str

    def view(self) -> View:
        world, values = self.world, self.state_values
        title = f"{world.title or world.name}: {self.label}"
        return View(title, [world.describe()], world=world, values=values, values_label=self.label)

    def to_dict(self) -> dict[str, Any]:
        values = self.world.on_grid(self.state_values).tolist()
        return {"map": self.world.name, "label": self.label, "values": values}


@checks_arguments
def heatmap(world: World | Any, by_state: Any, label: str = "Values") -> Heatmap:
    """Something to print, plot or render. The terminal states may be left out of `by_state`."""
    world = load(world)
    try:
        values = np.array(by_state, float)
    except (OverflowError, TypeError, ValueError):
        values = np.zeros(0)
    if values.shape not in ((world.live,), (world.states,)):
        fix = f"Give {world.live} numbers, or {world.states} with the terminal states."
        raise InputError(f"a heatmap needs one number for each state of {world.name}", fix)
    return Heatmap(world, np.pad(values, (0, world.states - len(values))), label)
