"""What a shell offers on Tab. Each function is a click `shell_complete` callback."""

from collections.abc import Iterable
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from gridkit.contracts.kinds import (
    KINDS,
    Learner,
    Metric,
    Plugin,
    Renderer,
    RewardScheme,
    WorldMaker,
)
from gridkit.contracts.planner import Planner
from gridkit.registry.installed import installed
from gridkit.worlds.maps.library import bundled_maps

Offers = list[CompletionItem]


def complete_learners(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    """After a comma, as in `compare --algo a,b`, the last name is completed."""
    before, comma, last = typed.rpartition(",")
    return _plugins([Learner], last, before + comma)


def complete_methods(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    before, comma, last = typed.rpartition(",")
    fast = [CompletionItem("fast", help="the exact solver")] * "fast".startswith(typed)
    return fast + _plugins([Planner], last, before + comma)


def complete_reward_schemes(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    return _plugins([RewardScheme], typed)


def complete_metrics(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    return _plugins([Metric], typed)


def complete_renderers(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    return _plugins([Renderer], typed)


def complete_plugins(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    return _plugins(KINDS, typed)


def complete_files(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    return [CompletionItem(typed, type="file")]


def complete_maps(ctx: click.Context, param: click.Parameter, typed: str) -> Offers:
    """A shell takes either names or files, so files are left to it when no name fits."""
    names = [*bundled_maps(), *(world.name for world, _ in installed().offers(WorldMaker))]
    bundled = [name for name in names if name.startswith(typed)]
    if not bundled:
        return complete_files(ctx, param, typed)
    paths = Path().glob(f"{typed or '[!.]'}*")
    nearby = [f"{p}/" if p.is_dir() else str(p) for p in paths if p.is_dir() or p.suffix == ".grid"]
    return [CompletionItem(name) for name in sorted({*bundled, *nearby})]


def _plugins(kinds: Iterable[type[Plugin]], typed: str, before: str = "") -> Offers:
    offers = [offer for kind in kinds for offer, _ in installed().offers(kind)]
    return [
        CompletionItem(before + offer.name, help=offer.summary)
        for offer in offers
        if offer.name.startswith(typed)
    ]
