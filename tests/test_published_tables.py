"""Tables from textbooks and other tools. Each entry names its source and how it was obtained."""

import json
from pathlib import Path

import numpy as np
import pytest

TABLES = json.loads((Path(__file__).parent / "data/published_tables.json").read_text())


def test_all_tables_are_present():
    assert len(TABLES) == 49


@pytest.mark.parametrize("table", TABLES, ids=lambda table: f"{table['map']}-{table['ask']}")
def test_table(cli, table):
    command = [table["ask"], table["map"], "--json"]
    if table["ask"] == "mc-basic":
        command[0] = "run"
        command += ["--algo", "mc-basic", "-p", f"episode_length={table['episode_length']}"]
    for key in table.keys() & {"gamma", "sweeps", "policy"}:
        command += [f"--{key}", table[key]]
    answer = cli(*command).json
    row, column = table.get("q_at", (None, None))
    found = np.array(answer["values"] if row is None else answer["q"][row][column], float)
    expected = np.array(table["expect"], float)
    checked = ~np.isnan(expected)
    assert np.abs(found - expected)[checked].max() <= table["tolerance"] + 1e-12
