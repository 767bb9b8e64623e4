"""Inputs far larger or deeper than a random search makes."""

import pytest

import gridkit
from gridkit import InputError

MAP = 'map = "S a G"\n'
DEEP = ("{" + "otherwise." * 150 + "otherwise=") * 20 + "{}" + "}" * 20
FILES = {
    "more than 100 deep": f"tiles.a = {DEEP}",
    "limit of 1,000 flags": f"tiles.a.sets = {[f'f{k}' for k in range(1500)]}",
    "is not a known key": "x" * 10**5 + " = 1",
    "appears 0 times": f"tiles.a.send_to = '{'x' * 10**5}'",
    "level must be": "level = " + "9" * 4000,
}


@pytest.mark.parametrize("words", FILES)
def test_an_extreme_file_gets_a_short_message(words):
    with pytest.raises(InputError, match=words) as caught:
        gridkit.parse(MAP + FILES[words])
    assert len(str(caught.value)) < 2000


@pytest.mark.parametrize(
    "value", ["0.5\nslip=0.2", "1\n" + "a." * 30_000 + "a=1", DEEP], ids=["two", "dots", "deep"]
)
def test_a_set_holds_one_value_of_sane_depth(cli, value):
    assert cli("show", "maze", "--set", f"gamma={value}").status == 2


def test_python_values_of_the_wrong_kind():
    assert gridkit.parse("S1G", tiles={1: {"wall": True}}).live == 1
    for keys in {1: 2}, {"start": (0, [1])}:
        with pytest.raises(InputError):
            gridkit.parse("S G", keys)


@pytest.mark.parametrize("value", [10**5000, [10**5000], "a", {1: 2}], ids=range(4))
def test_a_number_of_the_wrong_size_or_kind_is_named(value):
    world = gridkit.parse("S G")
    for function, names in (
        (gridkit.solve, ["gamma", "epsilon", "phase"]),
        (gridkit.run, ["gamma", "alpha", "steps"]),
        (gridkit.load, ["gamma", "horizon", "number_from"]),
    ):
        for name in names:
            with pytest.raises(InputError, match=name):
                function(world, **{name: value})


def test_a_name_that_is_not_text_is_an_unknown_name():
    with pytest.raises(InputError, match="no option '1'"):
        gridkit.run("maze", options={1: 2})
    with pytest.raises(InputError, match="no option '1'"):
        gridkit.load("gambler", {1: 2})
    with pytest.raises(
        InputError, match="engine must be one of auto, interpreted, compiled, not 1"
    ):
        gridkit.run("maze", engine=1)
