import io
import re
import subprocess
import sys

import numpy as np
import pytest
from wcwidth import wcswidth

import gridkit
from gridkit.contracts.view import Chart, Series, Table, View
from gridkit.results.rendering import render
from gridkit.worlds.maps import library

UNIT = {"gamma": 0.9, "rewards.step": 0, "tiles.G.reward": 1}
ESCAPES = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture(autouse=True)
def ordinary_environment(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("NO_COLOR", raising=False)


def on_terminal(view, encoding="utf-8", **options):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", Terminal(io.BytesIO(), encoding))
        return render(view, "ascii", None, options)


def text(view, **options):
    return render(view, "ascii", None, options)


def panel(report, title):
    """A panel's cells, without its row and column numbers. The panel is last on its lines."""
    lines = report.splitlines()
    top = next(k for k, line in enumerate(lines) if title in line)
    rows = [line[lines[top].index(title) :] for line in lines[top + 2 :]]
    rows = [row for row in rows if not re.fullmatch(r"[- ]*-[- ]*", row)]  # fences
    return [row.split()[1:] for k, row in enumerate(rows) if row.split()[:1] == [str(k)]]


def open_field(rows, columns):
    cells = "S" + "." * (rows * columns - 2) + "G"
    return gridkit.parse("\n".join(cells[k : k + columns] for k in range(0, len(cells), columns)))


def test_rows_and_columns_are_not_swapped():
    report = text(gridkit.solve(gridkit.parse("S . . / # # G", UNIT)).view())
    assert report.splitlines()[4:8] == [
        "Map and path   Policy     Values",
        "  0 1 2          0 1 2         0    1    2",
        "0 S * *        0 > > v    0 0.81 0.90 1.00",
        "1 # # G        1 # # G    1    #    #    G",
    ]
    assert report.splitlines()[-1] == "The path reaches the goal in 3 steps."


@pytest.mark.parametrize("name", sorted(library.bundled_maps()))
def test_every_bundled_map_fits_80_columns_and_shows_its_values(name):
    solution = gridkit.solve(name)
    shown = ESCAPES.sub("", on_terminal(solution.view()))
    assert max(map(wcswidth, shown.splitlines())) <= 80
    world, layout = solution.world, solution.world.layout
    for mode in range(min(layout.modes, 3)):
        bare = solution.view()._replace(path=())
        printed = panel(text(bare, decimals=2, width=400, mode=mode).replace("|", " "), "Values")
        for (row, column), state in np.ndenumerate(layout.mode(mode).state_at):
            if 0 <= state < world.live:
                value = solution.state_values[state]
                assert float(printed[row][column]) == pytest.approx(value, abs=0.0051)


def test_a_pipe_gets_ascii_without_escapes(cli):
    out = cli("run", "maze", "--episodes", 20).out
    assert out.isascii() and "\x1b" not in out
    assert "Return per episode" in out and "v" in out.split("Policy")[1]


def test_a_terminal_gets_arrows_and_colour_unless_told_not_to(monkeypatch):
    view = gridkit.solve("maze").view()
    colored = on_terminal(view)
    assert "\x1b[" in colored and "↓" in colored
    monkeypatch.setenv("NO_COLOR", "1")
    uncolored = on_terminal(view)
    assert "\x1b" not in uncolored
    assert [s.rstrip() for s in ESCAPES.sub("", colored).splitlines()] == uncolored.splitlines()


def test_a_cp1252_console_gets_what_it_can_encode():
    world = gridkit.parse('title = "Café 迷宫"\nmap = "S 墙 / . G"\n[tiles."墙"]\nwall = true')
    report = on_terminal(gridkit.run(world, episodes=20).view(), "cp1252", color=False)
    assert report.startswith("Café ??") and report[4:].isascii()
    assert "0 S #" in report and "1 > G" in report


def test_a_text_file_and_str_have_no_escapes_even_on_a_terminal(tmp_path, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    solution = gridkit.solve("maze")
    solution.render(path=tmp_path / "out.txt")
    written = (tmp_path / "out.txt").read_text()
    assert written.isascii() and "\x1b" not in written + str(solution)
    assert written.endswith("8 steps.\n")


@pytest.mark.parametrize("wall", ["墙", "🧱", "⬜️"])
def test_wide_characters_stay_aligned(wall):
    source = f'map = "S {wall} . / . . . / {wall} {wall} G"\n[tiles."{wall}"]\nwall = true'
    lines = text(gridkit.solve(gridkit.parse(source)).view()).splitlines()[6:9]
    assert wall[0] in lines[0]
    assert len(set(map(wcswidth, lines))) == 1


def test_users_text_stays_text():
    hostile = "[red]<script>$x^$ =1+1 \x1b[2J"
    line = Series(hostile, np.arange(2.0), np.arange(2.0))
    chart = Chart(hostile, hostile, hostile, [line, line], [hostile] * 2)
    view = View(hostile, [hostile], [hostile], charts=[chart], table=Table([hostile], [[hostile]]))
    report = on_terminal(view, color=False)
    assert "\x1b" not in report and report.startswith("[red]<script>$x^$ =1+1 \\x1b[2J\n")


def test_wrong_and_unvisited_cells_are_marked():
    view = gridkit.solve(gridkit.parse("S . . G")).view()
    flags = np.eye(4, dtype=bool)
    report = text(view._replace(wrong=flags[1], unvisited=flags[2]))
    assert "0 > >!? G" in report and panel(report, "Values")[0][2] == "?"
    assert "! wrong action" in report and "? never visited" in report


def test_ties_diagonals_exits_and_wind():
    assert ">v" in text(gridkit.solve(gridkit.parse("S . / . G")).view(), ties=True)
    diagonal = gridkit.solve(gridkit.parse("S . / . G", actions=["up", "down-right"])).view()
    assert "3 down-right" in text(diagonal) and "↘" in text(diagonal, unicode=True)
    assert "0 > > > W" in text(gridkit.solve("russell-norvig").view())
    assert "wind 0 0 0 1 1 1 2 2 1 0" in text(gridkit.load("windy").view())


def test_a_corridor_is_folded():
    report = text(gridkit.solve(open_field(1, 100)).view())
    assert report.count(">") == 99 and "too large" not in report
    assert max(map(len, report.splitlines())) <= 80


@pytest.mark.parametrize("shape", [(300, 300), (1, 3000), (3000, 1)])
def test_a_large_map_is_summarised_without_a_table_of_cells(shape):
    world = open_field(*shape)
    view = View("large", world=world, values=np.linspace(0, 1, world.states), path=[0, 1])
    world.layout.__dict__.pop("state_at", None)
    report = ESCAPES.sub("", on_terminal(view))
    assert "too large" in report and "│S" in report and "G│" in report
    assert len(report.splitlines()) < 30 and max(map(len, report.splitlines())) <= 80
    assert "state_at" not in vars(world.layout)


def test_a_world_without_cells_lists_its_states():
    report = text(gridkit.solve("gym:Taxi-v4").view())
    assert re.search(r"\b16 +20\.0 +dropoff", report) and "of 500 states" in report


def test_a_world_without_a_model_lists_what_was_visited():
    report = text(gridkit.run("gym:Blackjack-v1", steps=50).view())
    assert "visited states, out of 704" in report and "No exact verdict" in report


def test_a_chart_puts_its_lines_where_the_numbers_are():
    x = np.arange(3.0)
    rising, flat = Series("up", x, x), Series("flat", x, 0 * x, low=0 * x, high=0 * x + 1)
    chart = Chart("Both", "alpha", "y", [rising, flat], ["low", "middle", "high"])
    lines = text(View("study", charts=[chart])).splitlines()
    top, *middle, bottom = lines[3:13]
    assert top.startswith("2 +") and top.index("*") > 50 and "o" not in top
    assert bottom.startswith("0 +") and bottom.count("o") > 40 and "." in middle[-1]
    assert lines[14].split() == ["low", "middle", "high"] and lines[-1] == "** up   oo flat"


def test_lines_that_coincide_both_show():
    lines = [Series(label, np.arange(2.0), np.ones(2)) for label in "ab"]
    assert "*o*o" in text(View("", charts=[Chart("", "", "", lines)]))


@pytest.mark.parametrize("unicode", [False, True])
@pytest.mark.parametrize("y", [[], [np.nan], [5], [np.nan, 5, -np.inf], [5, 5], [1e-300, 1e300]])
def test_awkward_charts(y, unicode):
    y = np.array(y, float)
    chart = Chart("", "", "", [Series("", np.arange(len(y), dtype=float), y, y, y)])
    report = text(View("", charts=[chart]), unicode=unicode)
    assert bool(re.search("[*⠁-⣿]", report)) == np.isfinite(y).any()


def test_a_wide_table_is_split_only_for_a_terminal():
    table = Table(["name", *"abc"], [["迷宫", *["1" * 30] * 3], ["x", *"123"]])
    whole = text(View("t", table=table)).splitlines()[2:]
    assert len(whole) == 4 and len(set(map(wcswidth, whole))) == 1
    split = on_terminal(View("t", table=table), color=False)
    assert split.count("迷宫") == 2 and max(map(wcswidth, split.splitlines())) <= 80


def test_drawing_imports_nothing_heavy():
    script = (
        "import sys, gridkit\n"
        "gridkit.run('maze', episodes=20).render(color=True, unicode=True)\n"
        "assert not {'wcwidth', 'rich', 'matplotlib', 'PIL', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_uniform_policy_shows_all_its_actions():
    assert "^>v<" in text(gridkit.evaluate("corners", "uniform").view())


def test_the_path_hides_only_the_usual_floor():
    assert "S ~ * G" in str(gridkit.solve("short-corridor"))
    grass = gridkit.parse("S w w . G", tiles={"w": {"label": "grass"}})
    assert "S * * * G" in str(gridkit.solve(grass))


def test_a_chart_does_not_magnify_the_last_digits():
    def drawn(wobble):
        line = Series("", np.arange(3.0), 194 + np.array([0, wobble, 0]))
        return text(View("", charts=[Chart("", "", "", [line])]))

    assert drawn(1e-7) == drawn(0) != drawn(0.1)
    assert "194.0001 " in drawn(1e-4)  # a real rise is drawn, however slight
