from dataclasses import replace

import pytest

import gridkit
from gridkit import InputError
from gridkit.worlds.maps.library import bundled_maps, named_legends
from gridkit.worlds.maps.rebuilding import same_tables

OCTILE = "type octile\nheight 4\nwidth 5\nmap\n.....\n.TT..\n...@.\n.....\n"
CASES = {
    "cs188": ("_ _ 10\n_ # -10\nS _ _", {}, 5.78796),
    "frozenlake": ('LAKE = ["SFFF", "FHFH", "FFFG"]', {}, 0.779769),
    "mushroomrl": ("S..*\n.#..\n...G", {}, 0.620834),
    "simple-rl": ("--w-g\na-w--\n-----", {}, 0.99**6),
    "rlberry": ("IO # OO\nOO O Or", {}, 0.9**5),
    "x-walls": ("XXXXXX\nXS.X.X\nX....X\nX.X.GX\nXXXXXX", {"slip": 0.2}, 52.9908),
    "zero-one": ("S10\n00G", {}, -1 - 0.9 + 81),
    "movingai": (OCTILE, {"start": [0, 0], "goal": [3, 4]}, -5 - 2**0.5),
    "sokoban": ("; 1\n#######\n#@ $ .#\n#######\n", {}, -0.3 + 1 + 10),
    "pacman": ("%%%%%%\n%P % %\n%    %\n% %%.%\n%%%%%%\n", {}, -5 + 10 + 500),
    "sheet": ("S\t\t\t#\n\t\t\t\n\t\tG\tX\n", {}, 70.19),
}


@pytest.mark.parametrize("name", named_legends())
def test_a_legend_brings_its_rules_and_is_named_by_the_refusal(cli, name):
    text, keys, value = CASES[name]
    sets = [f"--set={key}={v}" for key, v in keys.items()]
    solved = cli("solve", "-", "--legend", name, "--json", *sets, stdin=text).json
    assert solved["start_value"] == pytest.approx(value, rel=2e-6)
    world = gridkit.parse(text, legend=name)
    assert (world.title, world.description) == ("", "")
    assert f"--legend {name}" in cli("solve", "-", stdin=text).err


def test_a_map_and_then_the_overrides_win_over_a_legend_of_ones_own(tmp_path):
    legend = 'extends = "maze"\ntitle = "Mine"\ngamma = 0.5\nslip = 0.3\ntiles.w.wall = true'
    (tmp_path / "mine.toml").write_text(legend)
    (tmp_path / "a.grid").write_text('legend = "mine.toml"\ngamma = 0.6\nmap = "S w G"')
    world = gridkit.load(tmp_path / "a.grid", slip=0)
    assert (world.gamma, world.model.deterministic, world.live, world.title) == (0.6, True, 1, "")
    assert gridkit.parse("S w G", legend=tmp_path / "mine.toml").gamma == 0.5
    (tmp_path / "mine.toml").unlink()
    assert gridkit.load(world, slip=0.1).live == 1


def test_a_wrong_legend_is_explained(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'cs188'"):
        gridkit.parse("S G", legend="cs-188")
    (tmp_path / "mine.toml").write_text("gamma = 0.5\nslip = 7")
    with pytest.raises(InputError, match=r"mine\.toml, line 2"):
        gridkit.parse("S G", legend=tmp_path / "mine.toml")


def test_a_legend_builds_on_another_and_is_found_by_name_and_extension(cli, tmp_path, monkeypatch):
    legend = 'legend = "pacman"\nrewards.done = 50\nformat.extensions = [".pac"]'
    (tmp_path / "mine.toml").write_text(legend)
    (tmp_path / "a.PAC").write_text("%P .%")
    monkeypatch.setenv("GRIDKIT_LEGENDS", str(tmp_path))
    assert gridkit.solve(tmp_path / "a.PAC").start_value == pytest.approx(58)
    assert "--legend mine or --legend pacman" in cli("show", "--text", "%P .%").err
    (tmp_path / "mine.toml").write_text('legend = "mine"')
    with pytest.raises(InputError, match="16 deep"):
        gridkit.parse("S G", legend="mine")


def converted(world):
    text = gridkit.to_grid(world)
    twin = gridkit.parse(text)
    assert same_tables(twin, world)
    for key in "gamma", "max_steps", "title", "description":
        assert getattr(twin, key) == getattr(world, key)
    assert not {"legend", "extends", "format"} & {line.split(" ")[0] for line in text.split("\n")}
    return text


@pytest.mark.parametrize("name", named_legends())
def test_another_tools_map_converts_to_the_same_world(cli, tmp_path, name):
    text, keys, _ = CASES[name]
    sets = [f"--set={key}={v}" for key, v in keys.items()]
    done = cli("show", "-", "--legend", name, *sets, "-o", tmp_path / "a.grid", stdin=text)
    assert done.status == 0
    written = (tmp_path / "a.grid").read_text(encoding="utf-8")
    assert written == converted(gridkit.parse(text, keys, legend=name))


@pytest.mark.parametrize("name", bundled_maps())
def test_a_bundled_map_converts_to_the_same_world(name):
    converted(gridkit.load(name))


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("S\\G", {"tiles.\\.wall": True, "title": 'a "b"\n\x1b\x7f'}),
        ("S🧱G/s.+1", {"tiles.🧱.wall": True, "tiles.s.start": True}),
        ("S . G", {"tiles.G.reward": None, "fences": ". _ .", "slip": 0.25}),
        ("S01G", {"numbers": "floor", "tiles.0": {}, "tiles.1.label": "one"}),
        ("S D G", {"tiles.D.needs": "key", "tiles.k.sets": "key"}),
        ("#@$.#\n\n#.$@#", {"legend": "sokoban", "phases": [{"after": 5, "level": 1}]}),
    ],
)
def test_an_unusual_map_converts_to_the_same_world(text, keys):
    converted(gridkit.parse(text, keys))


def test_a_converted_map_is_easy_to_read():
    assert gridkit.to_grid(["%%%%%", "%P .%"], legend="pacman") == (
        'gamma = 1\ndone = "collected"\n\nmap = """\n# # # # #\n# S . F #\n"""\n\n'
        "[rewards]\nstep = -1\ndone = 500\n\n"
        '[tiles]\nF = { label = "food", reward = 9, once = true }\n'
    )


def test_only_what_a_map_makes_is_converted(cli, tmp_path):
    world = gridkit.load("maze")
    assert "gamma = 0.5" in converted(replace(world, gamma=0.5))
    with pytest.raises(InputError, match="no longer what its map makes"):
        gridkit.to_grid(replace(world, model=gridkit.load(world, slip=0.5).model))
    assert "is not a map" in cli("show", "riverswim", "-o", tmp_path / "a.grid").err
    (tmp_path / "a.grid").write_text("S G")
    assert cli("show", tmp_path / "a.grid", "-o", tmp_path / "a.grid").status == 2
    assert (tmp_path / "a.grid").read_text() == "S G"


@pytest.mark.parametrize(
    "text",
    [
        "#####\n#@$.# ; push it right\n#####",
        "##### ; 1\n#@$.#;a | b / c\n#####\t; top; bottom",
        "#;#;#;#;#\n#;@;$;.;#\n#;#;#;#;#",
    ],
)
def test_a_comment_may_follow_a_row(text):
    world = gridkit.parse(text, legend="sokoban")
    assert world.layout.shape == (3, 5)
    assert gridkit.solve(world).start_value == pytest.approx(-0.1 + 1 + 10)
