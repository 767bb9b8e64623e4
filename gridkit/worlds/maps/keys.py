"""The keys of a map file. These types both validate maps and generate the JSON Schema."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from gridkit.mdp.listing import MAX_STATES

LARGEST_MAX_STATES = 10**9

KeyPath = tuple[str, ...]
"""The tables that lead to a key, and then the key."""
Action = Literal[
    "up", "right", "down", "left", "stay", "up-right", "down-right", "down-left", "up-left"
]
Reward = Annotated[float, Meta(ge=-1e12, le=1e12)]
Cell = Annotated[list[Annotated[int, Meta(ge=0)]], Meta(min_length=2, max_length=2)]
Flags = str | list[str]
Size = Annotated[float, Meta(ge=0, le=1e12)]
Fraction = Annotated[float, Meta(ge=0, le=1)]


def about(description: str) -> Meta:
    return Meta(description=description)


class Jump(Struct, forbid_unknown_fields=True):
    """Every action taken on the tile pays `reward` and lands on the tile `to`."""

    to: str
    reward: Reward = 0.0


class TileKeys(Struct, forbid_unknown_fields=True):
    """What a symbol in the picture means."""

    reward: Annotated[Reward | None, about("Paid on arriving, in place of rewards.step.")] = None
    terminal: Annotated[bool, about("Arriving ends the episode.")] = False
    wall: Annotated[bool, about("Blocks every move.")] = False
    start: Annotated[bool, about("Episodes may start here.")] = False
    goal: Annotated[bool, about("Counts as success in reports.")] = False
    send_to: Annotated[str | None, about("Arriving puts the agent on that tile.")] = None
    jump: Jump | None = None
    exit: Annotated[Reward | None, about("Any action here pays this and ends the episode.")] = None
    label: Annotated[str, about("The tile's name in figures.")] = ""
    color: Annotated[str, about("A CSS colour name, or #rrggbb.")] = ""
    noise: Annotated[Size, about("The standard deviation of Gaussian noise on the reward.")] = 0.0
    sets: Annotated[Flags, about("A flag, or a list of them, that arriving makes true.")] = []
    clears: Annotated[Flags, about("Flags that arriving makes false.")] = []
    toggles: Annotated[Flags, about("Flags that arriving flips.")] = []
    once: Annotated[bool, about("Each such cell acts once, and is floor from then on.")] = False
    when: Annotated[str | None, about("The tile acts only while this condition holds.")] = None
    otherwise: "TileKeys | None" = None
    needs: Annotated[str | None, about("The tile is a wall unless this condition holds.")] = None
    box: Annotated[bool, about("A box starts here.")] = False
    target: Annotated[bool, about("A place for a box.")] = False
    inherit: Annotated[bool, about("If false, nothing is kept of the symbol's old meaning.")] = True


class Format(Struct, forbid_unknown_fields=True):
    """How another tool writes its files. A legend usually sets this."""

    extensions: Annotated[
        list[Annotated[str, Meta(pattern=r"^\.\w+$")]], about("Such files get this legend.")
    ] = []
    header: Annotated[
        list[Annotated[str, Meta(max_length=200)]],
        Meta(max_length=100, description="Lines above the picture, with {rows} and {columns}."),
    ] = []
    comment: Annotated[str, Meta(max_length=20, description="What starts a comment.")] = ""
    levels: Annotated[bool, about("A file may hold several pictures, and notes.")] = False
    symbols: Annotated[dict[str, str], about("The tile that a character stands for.")] = {}
    refused: Annotated[dict[str, str], about("What a character is that cannot be read.")] = {}
    strict: Annotated[bool, about("Built-in symbols are errors, unless listed in tiles.")] = False
    indented: Annotated[bool, about("Spaces at the start of a row are cells too.")] = False
    pad: Annotated[str, about("The tile that fills a short row.")] = ""
    needs: Annotated[
        list[Literal["start", "goal", "box", "target", "once"]],
        about("The kinds of tile that a picture must have."),
    ] = []


class Rewards(Struct, forbid_unknown_fields=True):
    """What moves pay."""

    step: Annotated[Reward, about("Paid on arriving at a tile with no reward of its own.")] = -1.0
    bump: Annotated[Reward | None, about("Paid instead when a move is blocked.")] = None
    done: Annotated[Reward, about("Added when the map's condition `done` ends the episode.")] = (
        100.0
    )
    place: Annotated[Reward, about("Added as a box goes onto a target; undone as it leaves.")] = 0.0


class MapKeys(Struct, forbid_unknown_fields=True):
    """A gridkit map."""

    map: Annotated[str, about("The picture. Required, unless inherited.")] = ""
    title: Annotated[str, about("Shown in output.")] = ""
    description: Annotated[str, about("Shown in output.")] = ""
    number_from: Annotated[Literal[0, 1], about("What output calls the first row and column.")] = 0
    extends: Annotated[str | None, about("A bundled map or a relative path to inherit from.")] = (
        None
    )
    legend: Annotated[
        str | None, about("Another tool's symbols and rules: a legend's name, or a relative path.")
    ] = None
    level: Annotated[
        Annotated[int, Meta(ge=0, le=10**6)] | None, about("Which of a file's pictures, from 0.")
    ] = None
    numbers: Annotated[
        Literal["terminal", "exit", "floor"] | None, about("What a number cell is.")
    ] = None
    spaces: Annotated[
        Literal["floor", "nothing"] | None, about("What a space between two cells is.")
    ] = None
    blanks: Annotated[
        Literal["floor", "wall", "nothing"] | None, about("What a spreadsheet's empty cell is.")
    ] = None
    gamma: Annotated[Fraction | None, about("The discount: 0.9, or more for a far goal.")] = None
    actions: Annotated[
        list[Action], Meta(min_length=1, description="The agent's actions, in table order.")
    ] = field(default_factory=lambda: ["up", "right", "down", "left"])
    slip: Annotated[Fraction, about("The total chance of not going as intended.")] = 0.0
    slip_to: Annotated[Literal["sides", "others", "stay"], about("Where a slip goes.")] = "sides"
    wind: Annotated[
        list[Annotated[int, Meta(ge=-100, le=100)]] | None, about("Upward push, one per column.")
    ] = None
    gusts: Annotated[bool, about("A windy column pushes w-1, w or w+1, a third each.")] = False
    max_steps: Annotated[
        Annotated[int, Meta(ge=1, le=10**8)] | None, about("Cuts an episode, without ending it.")
    ] = None
    horizon: Annotated[
        Annotated[int, Meta(ge=1, le=10**8)] | None, about("Ends the episode after so many steps.")
    ] = None
    max_states: Annotated[
        int, Meta(ge=1, le=LARGEST_MAX_STATES, description="More states than this are refused.")
    ] = MAX_STATES
    done: Annotated[str | None, about("A condition that ends the episode as a success.")] = None
    fences: Annotated[
        str | None, about("A second picture: . none, | on the right, _ below, + both.")
    ] = None
    start: Annotated[Cell | None, about("[row, column], in place of the picture's start.")] = None
    goal: Annotated[Cell | None, about("[row, column], in place of the picture's goal.")] = None
    cut_corners: Annotated[bool, about("A diagonal move may pass the corner of a wall.")] = True
    diagonal_cost: Annotated[Size, about("A diagonal move pays rewards.step times this.")] = 1.0
    phases: Annotated[
        list[dict[str, Any]], Meta(max_length=1000, description="Changes to the map during a run.")
    ] = []
    format: Format = field(default_factory=Format)
    rewards: Rewards = field(default_factory=Rewards)
    tiles: Annotated[dict[str, TileKeys], about("Merged over the built-in tiles.")] = {}
