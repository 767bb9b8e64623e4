"""Objects in a notebook: they display themselves, draw on axes and convert to pandas."""

from pathlib import Path

import matplotlib
import nbclient
import nbformat
import pytest
from matplotlib.figure import Figure

import gridkit

TOUR = Path(__file__).parents[1] / "docs" / "tour.ipynb"
UNIT = {"gamma": 0.9, "rewards.step": 0, "tiles.G.reward": 1}


@pytest.fixture(scope="module")
def result():
    return gridkit.run("maze", episodes=30)


@pytest.mark.slow
def test_the_tour_runs_and_its_objects_display_themselves(tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(TOUR, as_version=4)
    cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    assert not any(cell.outputs for cell in cells.values())
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    shown = {name: [o.data for o in cell.outputs if "data" in o] for name, cell in cells.items()}
    for name in "world", "solution", "result", "comparison", "axes":
        assert ["image/png" in data for data in shown[name]] == [True], name
    assert "<table" in shown["frame"][0]["text/html"]
    assert not [o for cell in cells.values() for o in cell.outputs if "Traceback" in str(o)]


def test_plot_makes_a_figure_that_pyplot_can_show(result):
    matplotlib.use("agg")
    from matplotlib import pyplot

    figure = result.plot()
    assert figure is pyplot.gcf() and len(figure.axes) == 4
    pyplot.close(figure)


def test_plot_draws_on_the_callers_axes_and_no_others(result):
    figure = Figure(figsize=(7, 3))
    axes = figure.subplots(1, 4)
    assert result.plot(axes[:2]) is figure
    assert result.plot(ax=axes[2], panels="charts") is figure
    assert [a.get_title("left")[:6] for a in axes] == ["Values", "Policy", "Return", ""]
    assert figure.get_size_inches().tolist() == [7, 3] and not figure.texts
    with pytest.raises(gridkit.InputError, match="Axes"):
        result.plot(figure)


def test_plot_says_what_is_wrong_with_the_axes(result):
    figure = Figure()
    axes = figure.subplots(1, 3)
    for given, cause in ([axes[0], axes[1:]], "differ in length"), ([], "empty"), ([1], "not int"):
        with pytest.raises(gridkit.InputError, match=cause):
            result.plot(given)
    assert result.plot({"left": axes[0]}.values()) is figure


def test_a_solution_as_a_data_frame():
    frame = gridkit.solve(gridkit.parse("S . . / # # G", UNIT)).to_frame()
    assert frame[["row", "column", "tile", "action"]].values.tolist() == [
        [0, 0, "S", "right"],
        [0, 1, ".", "right"],
        [0, 2, ".", "down"],
    ]
    assert frame.value.tolist() == pytest.approx([0.81, 0.9, 1])
    assert frame.q_left.tolist() == pytest.approx([0.729, 0.729, 0.81])


def test_a_run_as_data_frames(result):
    assert result.to_frame().visits.sum() == result.steps
    steps = result.curves_frame().query("series == 'steps'")
    assert steps.x.tolist() == list(range(1, 31)) and steps.y.sum() == result.steps
    assert gridkit.solve("maze").curves_frame().empty
