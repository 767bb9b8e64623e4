"""A picture is read as it was meant, or refused with flags that each give one reading."""

import re
import shlex
import zipfile

import numpy as np
import pytest

import gridkit
from gridkit import InputError
from gridkit.base.tomltext import parse_assignment

ROLES = {"floor": ".", "wall": "#", "start": "S", "goal": "G", "trap": "X", "special": "*"}


def roles(world):
    letters = np.array([ROLES[tile.role] for tile in world.layout.tiles])
    return "/".join(map("".join, letters[world.layout.tile_index]))


def advised(error):
    """The overrides of each line of advice, read as the command line would read them."""
    for flags in re.findall(r"--(?:set|legend) .*", error.fix):
        words = shlex.split(flags)
        yield dict(
            ("legend", word) if flag == "--legend" else parse_assignment(word, flag)
            for flag, word in zip(words[::2], words[1::2], strict=True)
        )


SIMPLE = {"tiles.a.start": True, "tiles.-": {}}
DOUBTS = [
    ("S\t\t#\n\t\t\n\t\tG", {}, ["S.#/.../..G", "S##/###/##G", "S#/G#"]),
    ("S,,G", {}, ["S.G", "S#G", "SG"]),
    ("S;.;.\n.;G;", {}, ["S../.G.", "S../.G#", "S../.G#"]),
    ('"S","","G"', {}, ["S.G", "S#G", "SG"]),
    ("S\t\n\tG", {}, ["S./.G", "S#/#G", "S/G"]),
    ("a-g", SIMPLE | {"tiles.g.reward": 1}, ["S.G", "S.G", "S.*"]),
    ("s . G", {"tiles.s.label": "home"}, ["S.G", "..G"]),
    ("S x G", {"tiles.x.reward": -5}, ["SXG", "S*G"]),
    ("xoG", {"tiles.o": {}}, ["S.G", "X.G"]),
    ("S s G", {}, ["S.G", "SSG"]),
    ("S g G", {}, ["S.G", "SGG"]),
    ("XXXX/XSGX/XXXX", {}, ["####/#SG#/####", "XXXX/XSGX/XXXX"]),
    ("XXX/S.G/XXX", {}, ["###/S.G/###", "XXX/S.G/XXX"]),
    ("So #/o oG", {"tiles.o": {}}, ["S..#/...G", "S.#/..G"]),
    ("-1,-1,+20\nS,-5,-1", {}, ["**G/S**", "XXG/SXX"]),
    ("-1 -1 / -1 +5", {}, ["**/*G", None]),
    ("S . -1 +9", {}, ["S.*G", "S.XG"]),
    ("S . 10", {}, ["S.G"]),
    ("S . G", {"tiles.g.terminal": False}, ["S.G"]),
]


@pytest.mark.parametrize(("text", "keys", "readings"), DOUBTS)
def test_each_flag_of_a_refusal_gives_its_reading(text, keys, readings):
    with pytest.raises(InputError) as caught:
        gridkit.parse(text, keys)
    flags = list(advised(caught.value))
    assert len(flags) == len(readings)
    kept = keys if "Write" not in caught.value.fix else {}
    for flag, reading in zip(flags, readings, strict=True):
        if reading:
            world = gridkit.parse(text, kept | flag)
            assert roles(world) == reading
            assert roles(gridkit.load(world, slip=0.1)) == reading


@pytest.mark.parametrize(
    ("text", "keys", "reading"),
    [
        ("-1 S +1", {}, "XSG"),
        ("s x g", {}, "SXG"),
        ("S . +1 / -9 -9 -9 / -9 -9 -9", {}, "S.G/XXX/XXX"),
        ('map = "XXXX/XSGX/XXXX"', {}, "XXXX/XSGX/XXXX"),
        ("S g G", {"tiles.g.reward": -3}, "S*G"),
        ("\t\t\n\tS\tG\t\n\t.\t#\t\n\t\t", {}, "SG/.#"),
        ("\tS . G\n\t. . #", {}, "S.G/..#"),
        ('"S",".","#"\n".",".","G"', {}, "S.#/..G"),
        ('"S.#",\n"..G",', {}, "S.#/..G"),
        ('# mine\nMAP = [\n  "S.#",  # top\n  "..G",\n]\n', {}, "S.#/..G"),
        ("[['S' '.' '#']\n ['.' '.' 'G']]", {}, "S.#/..G"),
        ("array([[b'S', b'G']], dtype='|S1')", {}, "SG"),
        ("[[0. 1.]\n [0. 0.]]", {"legend": "zero-one"}, ".#/.."),
        ("maze = np.array([[0, 1],\n  [0, 0]])", {"legend": "zero-one"}, ".#/.."),
        ("[[' ', ' ', +1], ['S', '#', -1]]", {"legend": "cs188"}, "..G/S#X"),
        ("S 0 2.5 / 10 -1 .", {"numbers": "floor", "tiles.10.terminal": True}, "S**/G*."),
        ('map = ["S.", "~G"]\ntiles."~".wall = true', {}, "S./#G"),
        ("S 2.5E+00 1e-3 -1e-3", {"numbers": "floor"}, "S***"),
        ("S 0 1 10", {"legend": "zero-one", "numbers": "terminal"}, "S.#G"),
        ('map = """\\\nS . G\n"""', {}, "S.G"),
        ("map = '''\nS \\\n. G'''", {"tiles.\\.wall": True}, "S#/.G"),
        (np.array([list("S.#"), list("..G")]), {}, "S.#/..G"),
        (np.asarray(["S.#", "..G"], dtype="c"), {}, "S.#/..G"),
        (np.array(["S.#", "..G"]), {}, "S.#/..G"),
        (np.eye(2), {"legend": "zero-one"}, "#./.#"),
        (np.eye(2, dtype=bool), {"legend": "zero-one"}, "#./.#"),
        ([["S", -0.5], [0, 3]], {"numbers": "floor"}, "S*/**"),
    ],
)
def test_a_clear_picture_is_read_as_meant(text, keys, reading):
    assert roles(gridkit.parse(text, keys)) == reading


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        ("# my map\nS . G", {}, "a comment or a title"),
        ("S . . # the top row\n. . G", {}, "a comment after a row"),
        ("Level one\nS.G", {}, "a comment or a title"),
        ("```\nS . G\n```", {}, "Markdown"),
        ("S,NaN,G", {}, "more than one symbol"),
        ("; 1\nS.G", {}, "a comment or a title"),
        ("SO O Or\nOOO O r", {}, "not a known tile"),
        ("2,3\nS . G\n. . .", {}, "size"),
        ("2 3\nS 1 2\n3 4 5", {"numbers": "floor"}, "size"),
        ("0,1,2\nS,4,5", {"numbers": "floor"}, "column headings"),
        ("S;-0,5;+1", {"numbers": "floor"}, "decimal"),
        ("S.10", {"numbers": "floor"}, "needs its sign"),
        ('map = """\nS . \\\n. . G\n"""', {}, "between '''"),
        ('extends = "maps\\base.grid"', {}, '"maps/base.grid"'),
        ('extends = "maps\\one.grid"', {}, "single quotes"),
        ('LAKE = [\n  "SFF",\n  "FHG",\n]', {}, "--legend frozenlake"),
        ("[[0 1]\n [0 0]]", {}, "--legend zero-one"),
        ("[[0 1 ... 0]\n [0 0 ... 1]]", {"legend": "zero-one"}, "left out"),
        ("[[0 1]\n [0 0]", {"legend": "zero-one"}, "bracket"),
        (np.zeros((2, 2)), {}, "--legend zero-one"),
        (np.zeros(3), {}, "one dimension"),
        (np.zeros((2, 2, 2)), {}, "two-dimensional"),
        (7, {}, "not a picture"),
    ],
)
def test_a_refusal_gives_the_true_cause(text, keys, words):
    with pytest.raises(InputError) as caught:
        gridkit.parse(text, keys)
    assert words in str(caught.value)


def test_a_file_that_is_not_text_is_named(cli, tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    np.save(tmp_path / "a.npy", np.eye(2))
    np.savez(tmp_path / "a.npz", maze=np.eye(2))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "")
    for kind in "PNG", "NPY", "NPZ", "XLSX":
        for command in "show", "solve":
            done = cli(command, tmp_path / f"a.{kind.lower()}")
            assert (done.status, kind in done.err) == (2, True)


EXITS = "_ _ +10 / _ # -10 / S _ _"
BOOK = {"gamma": 0.9, "slip": 0.2, "rewards.step": 0, "tiles._": {}}


@pytest.mark.parametrize("extra", [{}, {"terminal": False}])
def test_an_exit_pays_once(extra):
    tiles = {f'tiles."{pay:+}"': {"exit": pay} | extra for pay in (10, -10)}
    value = gridkit.solve(gridkit.parse(EXITS, BOOK | tiles)).start_value
    assert value == pytest.approx(5.78796, abs=1e-5)
    for text in "S G", 'map = "S G"\ntiles.G.reward = 7':
        world = gridkit.parse(text, {"tiles.G": {"exit": 5} | extra})
        assert gridkit.solve(world).start_value == pytest.approx(-1 + 0.9 * 5)


def test_numbers_as_floor_pay_on_each_arrival():
    keys = {"numbers": "floor", 'tiles."+20".terminal': True}
    for twenty in "+20", "20":
        world = gridkit.parse(f"-1,-1,{twenty}\n-1,-5,-1\nS,-1,-1", keys)
        assert gridkit.solve(world).start_value == pytest.approx(-1 - 0.9 - 0.81 + 0.729 * 20)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("step=0", "rewards.step=0"),
        ("step_cost=2", "rewards.step=-2"),
        ("living_reward=-0.5", "rewards.step=-0.5"),
        ("reward.step=0", "rewards.step=0"),
        ("rewards.wall=-5", "rewards.bump=-5"),
        ("rewards.goal=1", "tiles.G.reward=1"),
        ("goal_reward=1", "tiles.G.reward=1"),
        ("rewards.trap=-1", "tiles.X.reward=-1"),
        ("G.reward=1", "tiles.G.reward=1"),
        ("tiles.G=1", "tiles.G.reward=1"),
        ("tiles.goal.reward=1", "tiles.G.reward=1"),
        ('tiles.".".slip=0.1', "slip=0.1"),
        ("rewards.gamma=0.5", "gamma=0.5"),
        ("discount=0.5", "gamma=0.5"),
        ("noise=0.2", "slip=0.2"),
    ],
)
def test_a_misplaced_key_is_given_its_place(cli, typed, meant):
    command = "show", "--text", "S . G / . X ."
    assert f"--set {meant}\n" in cli(*command, "--set", typed).err
    assert cli(*command, "--set", meant).status == 0


def test_the_hint_follows_the_map_and_the_way_that_the_key_was_given():
    with pytest.raises(InputError, match=r"\{'rewards.step': 0\}"):
        gridkit.load("maze", step=0)
    with pytest.raises(InputError, match=r"tiles\.W\.exit=5"):
        gridkit.load("russell-norvig", {"rewards.goal": 5})
    with pytest.raises(InputError, match=r"reward = 1 below a line that says \[tiles.G\]"):
        gridkit.parse('map = "S G"\n[rewards]\ngoal = 1')
    with pytest.raises(InputError, match="--alpha"):
        gridkit.load("maze", alpha=0.5)
