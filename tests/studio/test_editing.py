import numpy as np
import pytest

import gridkit
from gridkit.studio.lessons import LESSONS, bundled_text

COMMENTED = '''# My room
gamma = 0.5  # short-sighted

# The picture
map = """
S . .
. . G
"""  # two rows

[rewards]  # what steps cost
step = -1
'''


def solved(text):
    return np.nan_to_num(gridkit.solve(gridkit.parse(text)).values)


def test_painting_changes_the_text_and_the_optimum_and_keeps_every_comment(new_tab):
    tab = new_tab(COMMENTED)
    assert tab.exact[0, 0] == -1 - 0.5 + 0.25 * 100
    tab.paint("wall", (0, 1))
    assert tab.text == COMMENTED.replace("S . .", "S # .")
    tab.paint("mud", (1, 0))
    assert tab.exact[0, 0] == -5 - 0.5 + 0.25 * 100
    tab.ask("fence", edges=[(0, 2, "below")], built=True)
    tab.ask("rule", key="gamma", value="1")
    tab.ask("rule", key="mud reward", value="−7")
    tab.ask("rule", key="wind", value="0")
    tab.ask("resize", rows=3, columns=4)
    assert tab.exact[0, 0] == -7 - 1 + 100
    assert tab.exact[0, 2] == -1 - 1 + 100  # round the fence
    for comment in (
        "# My room",
        "# short-sighted",
        "# The picture",
        "# two rows",
        "# what steps cost",
    ):
        assert comment in tab.text
    assert tab.exact == pytest.approx(solved(tab.text))


def test_keys_doors_boxes_and_coins_work_as_they_are_painted(new_tab):
    tab = new_tab('gamma = 1\nmap = ". . S . . G"')
    tab.paint("key", (0, 0))
    tab.paint("door", (0, 3))
    assert tab.exact[0, 2] == -6 + 100
    assert [label for _, label in tab.shown["world"]["modes"]] == ["no key", "has key"]
    tab.paint("coin", (0, 4))
    assert tab.exact[0, 2] == -5 + 10 + 100
    tab = new_tab('gamma = 1\nmap = "S . . . / . . . G"')
    tab.paint("box", (0, 1))
    tab.paint("target", (0, 2))
    assert tab.exact[0, 0] == -1 + 100
    tab.paint("floor", (0, 1))
    assert "done" not in tab.text


def test_a_start_moves_unless_it_is_added_and_a_bare_picture_stays_bare(new_tab):
    tab = new_tab("S..\n..G\n")
    tab.paint("start", (0, 1), (0, 2))
    tab.paint("goal", (1, 0), adds=True)
    assert tab.text == "..S\nG.G\n"
    tab.ask("resize", rows=1, columns=2)
    assert tab.text == "GS\n"
    tab.ask("rule", key="slip", value=".5")
    assert gridkit.parse(tab.text).document["slip"] == 0.5


def test_painting_goes_to_the_phase_that_is_in_force(new_tab):
    tab = new_tab(bundled_text("blocking-maze"))
    tab.train(1001)
    tab.paint("trap", (0, 0))
    first, second = (
        phase.world.to_dict()["cells"][0][0] for phase in gridkit.parse(tab.text).phases
    )
    assert (first, second) == (".", "X")


def pictures(text):
    world = gridkit.parse(text)
    worlds = [phase.world for phase in world.phases] or [world]
    return ["/".join(map("".join, each.to_dict()["cells"])) for each in worlds]


PHASE = "\n[[phases]]\nafter = 5\n"


@pytest.mark.parametrize(
    ("text", "steps", "expected"),
    [
        (f'start = [0, 1]\nmap = ". . G"{PHASE}map = ". . X"', 0, ["#SG", ".SX"]),
        (f'start = [0, 1]\nmap = ". . G"{PHASE}map = ". . X"', 6, [".SG", "#SX"]),
        (f'map = ". S G ."{PHASE}goal = [0, 3]', 6, [".SG.", "#S.G"]),
        (
            f'wind = [0, 0, 1]\nmap = ".SG"{PHASE}wind = [0, 0, 0, 1]\nmap = ".S.G"',
            0,
            ["#SG#", ".S.G"],
        ),
    ],
)
def test_a_stroke_changes_one_cell_of_one_phase(new_tab, text, steps, expected):
    tab = new_tab(text)
    tab.train(steps)
    tab.paint("wall", (0, 0))
    assert pictures(tab.text) == expected


@pytest.mark.parametrize(
    ("later", "brush"),
    [
        ('tiles."~" = { reward = -3 }\nmap = "S ~ . . G"', "mud"),
        ('tiles.C = { reward = -3 }\nmap = "S c . . G"', "cliff"),
        ('tiles.K = { reward = -3 }\nmap = "S K . . G"', "door"),
    ],
)
def test_a_new_tile_takes_no_symbol_of_a_later_phase(new_tab, later, brush):
    tab = new_tab(f'gamma = 1\nmap = "S . . . G / . . . . ."{PHASE}{later}')
    before = gridkit.parse(tab.text).changes[0].world.document["tiles"]
    tab.paint(brush, (1, 1))
    after = gridkit.parse(tab.text).changes[0].world.document["tiles"]
    assert before.items() < after.items()


@pytest.mark.parametrize(("steps", "expected"), [(0, [96, 98]), (6, [98, 99])])
def test_painted_boxes_end_no_episode_under_another_picture(new_tab, steps, expected):
    tab = new_tab(f'gamma = 1\nmap = "S . . G / . . . ."{PHASE}map = "S . . G / . . . #"')

    def values():
        return [gridkit.solve(each.world).start_value for each in gridkit.parse(tab.text).phases]

    tab.train(steps)
    tab.paint("target", (0, 2))
    tab.paint("box", (0, 1))
    assert values() == expected
    tab.paint("floor", (0, 1))
    assert values() == [98, 98]


def test_a_maps_own_key_is_the_key_brush(new_tab):
    tab = new_tab('tiles.K = { sets = "key" }\nmap = "S . G"')
    tab.paint("key", (0, 1))
    assert pictures(tab.text) == ["SKG"]


def test_what_a_map_inherits_can_be_changed_and_taken_away(new_tab):
    tab = new_tab('extends = "blocking-maze"  # mine')
    tab.train(1001)
    tab.paint("trap", (0, 0))
    assert [picture[0] for picture in pictures(tab.text)] == [".", "X"] and "# mine" in tab.text

    tab = new_tab('extends = "windy"')
    tab.ask("rule", key="wind", value="")
    assert not any(gridkit.parse(tab.text).layout.wind)

    tab = new_tab(f'gamma = 0.5\nfences = ". | ."\nmap = "S . G"{PHASE}fences = "| . ."')
    tab.train(6)
    tab.ask("fence", edges=[(0, 0, "right")], built=False)
    assert tab.exact[0, 0] == -1 + 0.5 * 100


def test_dotted_keys_take_new_tiles_and_a_cleared_key_leaves_its_comment(new_tab):
    text = 'tiles.G.reward = 8\nslip = 0.5  # icy\ngamma = 0.5\nmap = "S . G"\ntiles.Z.reward = 2'
    tab = new_tab(text)
    tab.paint("mud", (0, 1))
    tab.ask("rule", key="slip", value="")
    tab.ask("fence", edges=[(0, 0, "below")], built=True)
    tab.ask("rule", key="step reward", value="-9")
    assert tab.exact[0, 0] == -5 + 0.5 * 8 and "# icy" in tab.text


def test_a_maps_own_tiles_count_for_what_they_do(new_tab):
    tab = new_tab('tiles.A.start = true\ntiles.G.jump = { to = "X", reward = 5 }\nmap = "G X . A"')
    assert "goal reward" not in tab.shown["world"]["fields"]  # it has lost its 100
    tab.ask("resize", rows=1, columns=3)
    assert pictures(tab.text) == ["GXA"]
    tab.ask("resize", rows=1, columns=4)
    tab.paint("start", (0, 3))
    assert pictures(tab.text) == ["GX.S"]

    tab.ask("open", kind="file", name="one.xsb", text="#######\n#@$. *#\n#######\n")
    tab.paint("floor", (0, 0))  # the box on a target is a box and a target
    assert tab.exact[1, 1] == pytest.approx(-0.1 + 1 + 10)

    tab = new_tab('map = "S . . . / . . . G"')
    tab.paint("target", (0, 2))
    tab.paint("box", (0, 1), (1, 1))
    tab.paint("floor", (1, 1))
    assert tab.exact[0, 0] == -1 + 100


@pytest.mark.parametrize(
    "name", ["windy", "zhao-5x5-strict", "russell-norvig", "teleports", "shortcut-maze", "deadline"]
)
def test_bundled_maps_can_be_painted_and_resized(new_tab, name):
    tab = new_tab(bundled_text(name))
    before, (rows, columns) = tab.exact, tab.shown["world"]["shape"]
    tab.paint("floor")
    assert np.array_equal(tab.exact, before)
    tab.ask("resize", rows=rows, columns=columns + 1)
    tab.paint("mud", (0, columns))
    assert gridkit.parse(tab.text).layout.shape == (rows, columns + 1)


def test_a_bad_text_is_shown_at_its_line_while_the_last_good_map_runs(new_tab):
    tab = new_tab(COMMENTED)
    tab.train(50)
    bad = COMMENTED.replace(". . G", ". ? G")
    tab.ask("write", text=bad)
    assert (tab.shown["textError"]["line"], tab.shown["typed"], tab.text) == (7, bad, COMMENTED)
    tab.ask("step", unit="step")
    assert tab.boards[0]["figures"]["steps"] == "51"
    assert "has an error" in tab.paint("wall", (0, 1), refused=True)
    tab.ask("write", text=COMMENTED)
    assert tab.shown["textError"] is None


def test_an_edit_that_would_spoil_the_map_is_refused_with_the_reason(new_tab):
    tab = new_tab(text := 'gamma = 1\nmap = "S . G"')
    assert "unbounded" in tab.paint("wall", (0, 1), refused=True)
    assert "from 0 to 1" in tab.ask("rule", key="slip", value="2", refused=True)
    assert "a number" in tab.ask("rule", key="gamma", value="0,9", refused=True)
    assert "256 x 256" in tab.ask("resize", rows=1000, columns=1000, refused=True)
    assert tab.text == text


def test_no_text_name_or_option_from_the_page_opens_a_file(new_tab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "private.grid", "cliff":
        (tmp_path / name).write_text('title = "private"\nmap = "S G"')
    tab = new_tab("S . G")
    for key in "extends", "legend":
        for name in (
            "private.grid",
            str(tmp_path / "private.grid"),
            "gym:FrozenLake-v1",
            "riverswim",
        ):
            tab.ask("write", text=f'{key} = "{name}"\nmap = "S G"')
            assert tab.shown["textError"]["line"] == 1
            tab.ask("open", kind="bundled", name=name, refused=True)
    tab.ask("write", text='extends = "cliff"')
    assert tab.shown["world"]["title"] == "Cliff walking"
    tab.ask("choose", lanes=[{"algo": "linear-td"}], seed=0)
    for option in "policy", "behaviour", "features":
        assert "in the studio" in tab.set_option(**{option: "private.grid"}, refused=True)
    assert "uniform or optimal" in tab.set_option(policy="cliff", refused=True)


@pytest.mark.parametrize(
    "text",
    [
        "S" + "." * 500_000,
        "S" + "." * 2000 + "\n" + ".\n" * 2000,
        'map = "S G"\nmax_states = 1_000_000',
        'map = "S G"\nmax_steps = 100_000_000',
        'map = "S G"\n' + "".join(f"[[phases]]\nafter = {k + 1}\n" for k in range(60)),
    ],
    ids=["long", "ragged", "states", "steps", "phases"],
)
def test_oversized_maps_are_refused(new_tab, text):
    tab = new_tab("S . G")
    tab.ask("write", text=text)
    assert "studio" in tab.shown["textError"]["problem"]
    assert tab.text == "S . G"


def test_files_open_as_people_save_them(new_tab):
    tab = new_tab("S G")
    tab.ask(
        "open", kind="file", name="my room.grid", text="\ufeff" + COMMENTED.replace("\n", "\r\n")
    )
    assert (tab.text, tab.shown["setup"]["name"]) == (COMMENTED, "my-room")
    tab.ask("open", kind="file", name="one.xsb", text="#####\n#@$.#\n#####\n")
    tab.paint("floor", (0, 0))
    assert gridkit.solve(gridkit.parse(tab.text)).route.outcome == "goal"
    tab.ask("open", kind="file", name="lake.txt", text="SFF\nFHG")
    assert (
        tab.shown["typed"] == "SFF\nFHG"
        and 'legend = "frozenlake"' in tab.shown["textError"]["fix"]
    )


def test_a_link_restores_the_map_the_settings_and_the_seed(new_tab):
    tab = new_tab(
        'title = "墙 <b>"\nmap = "S . G"',
        {"algo": "dyna-q", "options": {"alpha": "0.3"}},
        "td0",
        seed=7,
    )
    link, other = tab.ask("share", lane=0)["link"], new_tab("S G")
    other.ask(
        "open", kind="link", text=f"<http://127.0.0.1:1/{link[:30]}\n  {link[30:].rstrip('=')}>"
    )
    assert other.shown["setup"] == tab.shown["setup"]
    assert "cut short" in other.ask("open", kind="link", text=link[:-12], refused=True)


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_opens_and_steps(new_tab, name):
    tab = new_tab("S G")
    tab.ask("open", kind="lesson", name=name)
    tab.ask("step", unit="step")
    assert [(lane.steps, lane.error) for lane in tab.worker.desk.lanes] == [(1, None)] * len(
        LESSONS[name].lanes
    )
