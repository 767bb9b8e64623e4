import io
import os
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

import gridkit
from gridkit.contracts.view import Chart, Series, Table, View
from gridkit.mdp.world import HEADINGS
from gridkit.results.rendering import render
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._drawing import lettering
from gridkit_builtin.renderers._drawing.sheet import Sheet
from gridkit_builtin.renderers.figure import Options

# Matplotlib warns when it draws a box in place of a character.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

UNIT = {"gamma": 0.9, "rewards.step": 0, "tiles.G.reward": 1}


def drawn(view, **options):
    figure = Sheet(view, Options(**options)).fill(Figure(dpi=100))
    FigureCanvasAgg(figure).draw()
    return figure


def axes_of(figure, title):
    return next(axes for axes in figure.axes if axes.get_title("left").startswith(title))


def pixel(axes, row, column):
    image = np.asarray(axes.figure.canvas.buffer_rgba())
    x, y = axes.transData.transform((column, row))
    return f"#{image[int(len(image) - y), int(x), :3].tobytes().hex()}"


def words(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def assert_nothing_is_cut_off(figure):
    used, sheet = figure.get_tightbbox(), figure.bbox_inches
    assert (used.min >= 0).all() and (used.max <= sheet.max).all()


def open_field(rows, columns):
    cells = "S" + "." * (rows * columns - 2) + "G"
    return gridkit.parse("\n".join(cells[k : k + columns] for k in range(0, len(cells), columns)))


def test_the_extension_picks_the_format(cli, tmp_path):
    files = [tmp_path / name for name in ("a.PNG", "a.svg", "a.pdf")]
    assert cli("solve", "--text", "S G", *(f"--output={file}" for file in files)).status == 0
    assert Image.open(files[0]).format == "PNG"
    assert ElementTree.parse(files[1]).getroot().tag.endswith("svg")
    assert files[2].read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("name", ["a.svg", "a.pdf"])
def test_the_same_figure_is_the_same_file(name, tmp_path):
    world = gridkit.parse("S G")
    assert world.render(path=tmp_path / name) == world.render(path=tmp_path / name)


def test_values_and_tiles_are_in_their_cells():
    figure = drawn(gridkit.solve(gridkit.parse("S . . / # X G", UNIT)).view())
    notes = {text.get_position(): text.get_text() for text in axes_of(figure, "Values").texts}
    assert notes == {(0, 0): "0.81", (1, 0): "0.90", (2, 0): "1.00"}
    policy = axes_of(figure, "Policy")
    for role, row, column in ("start", 0, 0), ("wall", 1, 0), ("trap", 1, 1), ("goal", 1, 2):
        assert pixel(policy, row + 0.4, column + 0.4) == palette.ROLES[role]
    assert policy.lines[0].get_xydata().tolist() == [[0, 0], [1, 0], [2, 0], [2, 1]]


def test_arrows_point_the_way_they_go():
    names = sorted(HEADINGS, key=HEADINGS.get)
    world = gridkit.parse(". . . / . . . / . . .", actions=names)
    policy = world.layout.cell_of  # every arrow points away from the centre
    axes = axes_of(drawn(View("", world=world, policy=policy)), "Policy")
    image = np.asarray(axes.figure.canvas.buffer_rgba())[::-1, :, 0]
    for row, column in np.ndindex(3, 3):
        x, y = axes.transData.transform((column, row)).round().astype(int)
        ys, xs = np.nonzero(image[y - 25 : y + 25, x - 25 : x + 25] < 100)
        heavier_end = np.array([24.5 - ys.mean(), xs.mean() - 24.5])
        assert (np.sign(heavier_end) * (abs(heavier_end) > 1)).tolist() == [row - 1, column - 1]


def test_wrong_and_unvisited_cells_are_visible():
    view, flags = gridkit.solve(gridkit.parse("S . . G")).view(), np.eye(4, dtype=bool)
    figure = drawn(view._replace(wrong=flags[1], unvisited=flags[2]))
    policy = axes_of(figure, "Policy")
    assert pixel(policy, 0.4, 1.4) == palette.WRONG and pixel(policy, 0.4, 2.4) == palette.UNVISITED
    assert pixel(policy, 0.17, 2.17) == palette.UNVISITED
    assert len(axes_of(figure, "Values").texts) == 2
    assert {"wrong action", "?  never visited"} <= set(words(figure))


def test_declared_colours_labels_and_wind_are_shown():
    tiles = "[tiles.m]\ncolor = 'teal'\nlabel = '_mud'\n[tiles.n]\ncolor = 'nosuchcolour'"
    figure = drawn(gridkit.parse(f"map = 'S m n G'\nwind = [0, 2, -1, 0]\n{tiles}").view())
    assert pixel(figure.axes[0], 0.4, 1.4) == "#008080"
    assert {"m  _mud", "1\n↑2", "2\n↓1"} <= set(words(figure))


@pytest.mark.parametrize("shape", [(1, 2), (1, 70), (1, 2000), (200, 1), (320, 320)])
def test_any_shape_fits_on_a_sheet_with_its_landmarks(shape):
    world = open_field(*shape)
    states = np.arange(world.states)
    wrong = states == world.layout.state_at[shape[0] // 2, (shape[1] - 1) // 2]
    figure = drawn(View("", world=world, values=states / 7, policy=states % 4, wrong=wrong))
    assert max(figure.get_size_inches()) < 15 and len(figure.findobj(Text)) < 1000
    assert_nothing_is_cut_off(figure)
    figure.legends[0].remove()
    figure.canvas.draw()
    image = np.asarray(figure.canvas.buffer_rgba())[..., :3]
    for color in palette.WRONG, palette.ROLES["goal"]:
        assert (image == palette.channels(color)).all(axis=2).sum() >= 9


def test_unbounded_values_are_drawn_as_such():
    figure = drawn(gridkit.solve(gridkit.parse("S G # .", gamma=1)).view())
    assert [text.get_text() for text in axes_of(figure, "Values").texts] == ["100", "-∞"]


def test_a_study_has_bands_named_ticks_one_legend_and_a_table():
    x = np.arange(3.0)
    lines = [Series("a", x, x, x - 1, x + 1), Series("b", x, np.array([np.nan, 1, np.inf]))]
    chart = Chart("A long title " * 6, "alpha", "gap", lines, ["0.1", "0.5", "visits"])
    table = Table(["algo", "value"], [["a", str(k)] for k in range(65)])
    figure = drawn(View("Study", ["fact " * 60], ["so " * 90], charts=[chart] * 2, table=table))
    axes = figure.axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0.1", "0.5", "visits"]
    assert axes.get_ylim()[0] <= -1 and axes.get_ylim()[1] >= 3
    assert len(figure.legends) == 1 and {"59", "and 5 more"} <= set(words(figure))
    assert_nothing_is_cut_off(figure)


def test_a_world_without_cells_gets_a_chart_of_values():
    solution = gridkit.solve("gym:Taxi-v4")
    line = axes_of(drawn(solution.view()), "Values").lines[0]
    assert line.get_ydata().tolist() == sorted(solution.values[0])


def test_a_slight_rise_is_labelled_in_full():
    line = Series("", np.arange(2.0), np.array([9_999_960.0, 9_999_990.0]))
    figure = drawn(View("", charts=[Chart("Return", "", "return", [line])]))
    assert "9999980" in [label.get_text() for label in figure.axes[0].get_yticklabels()]
    assert_nothing_is_cut_off(figure)


def test_each_leg_is_drawn_on_the_map_as_it_then_stands():
    figure = drawn(gridkit.solve("key-door").view(), panels="policy")
    before, after = figure.axes
    assert (pixel(before, 1.4, 3.4), pixel(after, 1.4, 3.4)) == (palette.SHUT, palette.OPEN)
    assert before.lines[0].get_xydata().tolist() == [[0, 0], [0, 1], [0, 2]]
    assert {"Steps 1-2: no key", "Steps 3-11: has key"} <= set(words(figure))
    assert_nothing_is_cut_off(figure)


def test_arrows_grow_with_their_chance_and_nothing_is_called_values():
    chances = np.tile([0, 0.64, 0.2, 0.16], (2, 1))
    view = View("", world=gridkit.parse("S G"), policy=np.array([1, -1]), probabilities=chances)
    figure = Sheet(view, Options()).fill(Figure())
    right, down, left = (stamps.get_sizes()[0] for stamps in figure.axes[0].collections[-3:])
    assert (right / left, down / left) == pytest.approx((4, 1.25))
    assert "Values" not in words(figure)


def test_users_text_stays_text(tmp_path):
    hostile = "$x^$ <script>--> \\frac \x1b"
    line = Series(hostile, np.arange(2.0), np.arange(2.0))
    chart = Chart(hostile, hostile, hostile, [line, line], [hostile] * 2)
    world = gridkit.parse("map = 'S $ G'\n[tiles.'$']\nlabel = '$x^$'")
    view = gridkit.solve(world).view()._replace(title=hostile, facts=[hostile], verdict=[hostile])
    view = view._replace(charts=[chart], table=Table([hostile], [[hostile]]))
    assert "$x^$ <script>--> \\frac \\x1b" in words(drawn(view))
    root = ElementTree.fromstring(render(view, None, tmp_path / "a.svg", {}))
    assert not [element for element in root.iter() if element.tag.endswith("script")]


@pytest.mark.parametrize("has_bold", [True, False])
def test_a_cjk_title_uses_a_font_installed_after_matplotlib_first_ran(
    has_bold, caplog, monkeypatch
):
    fonts = [path for path in font_manager.findSystemFonts() if has_bold or "Bold" not in path]
    if not any("CJK" in path for path in fonts):
        pytest.skip("no CJK font is installed")
    manager = font_manager.fontManager
    monkeypatch.setattr(manager, "ttflist", [f for f in manager.ttflist if "DejaVu" in f.name])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: fonts)
    monkeypatch.setattr(lettering, "_find_fonts", lettering._find_fonts.__wrapped__)
    assert "迷宫" in words(drawn(gridkit.parse("S G", title="迷宫").view()))
    assert not caplog.records


def test_without_a_cjk_font_there_is_one_note_and_still_a_figure(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    monkeypatch.setattr(lettering, "_find_fonts", lettering._find_fonts.__wrapped__)
    done = cli("solve", "--text", "S G", "--set", "title=迷宫", "-o", tmp_path / "a.png")
    assert done.status == 0 and done.err.count("note:") == 1 and "Noto Sans CJK" in done.err
    assert Image.open(tmp_path / "a.png").width > 500


def test_a_gui_back_end_without_a_display(tmp_path):
    script = """
import sys, matplotlib, gridkit
world = gridkit.parse("S G")
world.render(path=sys.argv[1])
assert matplotlib.get_backend() == "TkAgg" and "matplotlib.pyplot" not in sys.modules
if sys.platform == "linux":
    try:
        world.render("matplotlib")
    except gridkit.InputError as error:
        assert "-o" in error.fix
    else:
        sys.exit("a window was claimed")
"""
    env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | {"MPLBACKEND": "TkAgg"}
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.png"], env=env, check=True)
    assert Image.open(tmp_path / "a.png").format == "PNG"


def test_no_display_says_to_write_a_file(cli):
    matplotlib.use("agg")
    done = cli("show", "maze", "--render", "matplotlib")
    assert done.status == 2 and "-o figure.png" in done.err


def test_drawing_changes_neither_the_result_nor_matplotlibs_settings(tmp_path):
    result = gridkit.run("maze", episodes=30)
    learned, settings = result.learned.copy(), dict.copy(matplotlib.rcParams)
    result.render(path=tmp_path / "a.png", dpi=40)
    assert (result.learned == learned).all() and dict.copy(matplotlib.rcParams) == settings


def test_a_gif_goes_from_unvisited_to_learned(tmp_path):
    result = gridkit.run(gridkit.parse("S . . G"), episodes=12)
    gif = Image.open(io.BytesIO(result.render(path=tmp_path / "a.gif", dpi=50)))
    grey = []
    for frame in 0, gif.n_frames - 1:
        gif.seek(frame)
        difference = np.asarray(gif.convert("RGB"), int) - palette.channels(palette.UNVISITED)
        grey.append((abs(difference).max(axis=2) < 8).sum())
    assert gif.n_frames > 5 and grey[0] > grey[1] + 6 * 25**2


def test_a_gif_of_a_solution_is_a_still(cli, tmp_path):
    done = cli("solve", "--text", "S G", "-o", tmp_path / "a.gif")
    assert "still picture" in done.err and Image.open(tmp_path / "a.gif").n_frames == 1


@pytest.mark.parametrize(("option", "fix"), [("panels=charts", "policy"), ("colormap=x", "magma")])
def test_a_wrong_option_is_explained(cli, tmp_path, option, fix):
    done = cli("solve", "--text", "S G", "-o", tmp_path / "a.png", "-p", option)
    assert done.status == 2 and fix in done.err and not list(tmp_path.iterdir())
