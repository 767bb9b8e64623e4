import contextlib
import json
import math
import subprocess
import sys

import numpy as np
import pytest

from gridkit import jit
from gridkit.studio.setups import Setup
from gridkit.studio.worker import Worker


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    """Compiling would cost these small runs far more than it saves."""
    monkeypatch.setattr(jit, "WORTH_COMPILING_SECONDS", math.inf)


def decoded(raw):
    """As the page reads an update."""
    length = int.from_bytes(raw[:8], "little")

    def array(table):
        if not isinstance(table.get("$array"), list):
            return table
        kind, offset, count = table["$array"]
        return np.frombuffer(raw, kind, count, 8 + length + offset)

    return json.loads(raw[8 : 8 + length], object_hook=array)


class Tab:
    """A worker in this process, with what its page would be showing."""

    def __init__(self, text, *lanes, seed=0, plugins=()):
        self.shown, self.boards, self.last = {}, [{}, {}], {}
        self.worker = Worker(self._hear, Setup("S G"), list(map(str, plugins)))
        lanes = [
            {"algo": lane} if isinstance(lane, str) else lane for lane in lanes or ["qlearning"]
        ]
        self.ask("hello", setup={"text": text, "lanes": lanes, "seed": seed})

    def _hear(self, raw):
        update = decoded(raw) if raw else {}
        self.shown |= update
        self.last |= update
        for board, news in zip(self.boards, update.get("lanes", ()), strict=False):
            board |= news

    def send(self, raw):
        self.last = {}
        self.worker.handle(raw)
        while self.worker.wait == 0 and not (self.last and self.worker.pacer.playing):
            self.worker.turn()
            self.worker.handle(b'{"type": "shown"}')
        return self.last

    def ask(self, type, refused=False, **fields):
        """With `refused`, what the refusal says."""
        refusal = self.send(json.dumps({"type": type, **fields}).encode()).get("refusal")
        assert bool(refusal) == refused, refusal
        return " ".join([refusal["problem"], refusal["fix"]]) if refused else self.last

    def train(self, steps):
        for lane in self.worker.desk.lanes:
            assert not lane.error, lane.error  # it would never get there
            goal = lane.steps + steps
            while lane.steps < goal and not lane.over:
                if lane.get_ready(goal, fast=False):
                    lane.advance(goal - lane.steps)
        self.ask("play", playing=False)

    def set_option(self, refused=False, **options):
        first, *rest = self.shown["setup"]["lanes"]
        lanes = [first | {"options": first["options"] | options}, *rest]
        return self.ask("choose", refused, lanes=lanes, seed=self.shown["setup"]["seed"])

    def paint(self, brush, *cells, **more):
        return self.ask("paint", brush=brush, cells=cells, **more)

    @property
    def text(self):
        return self.shown["setup"]["text"]

    def table(self, name, lane=0):
        """[row, column, ...]"""
        board = self.boards[lane]
        shape = board["grid"]["rows"], board["grid"]["columns"]
        table = board["moment"][name].reshape(*shape, -1)
        return table if table.shape[2] > 1 else table[..., 0]

    @property
    def exact(self):
        truth = self.shown["truth"]
        return truth["exact"]["values"].reshape(truth["grid"]["rows"], -1)


@pytest.fixture(scope="session")
def new_tab():
    return Tab


@contextlib.contextmanager
def running(*arguments):
    """The command, in a process of its own. It gives the address, and the process."""
    command = [
        sys.executable,
        "-m",
        "gridkit",
        "studio",
        "--port",
        "0",
        "--no-browser",
        *map(str, arguments),
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip(), process
        finally:
            process.terminate()
            errors = process.communicate(timeout=30)[1]
    assert "Traceback" not in errors


@pytest.fixture(scope="session")
def studio():
    return running


@pytest.fixture(scope="session")
def address():
    with running() as (address, _):
        yield address


@pytest.fixture(scope="session")
def decode():
    return decoded
