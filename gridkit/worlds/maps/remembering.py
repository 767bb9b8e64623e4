"""A map that remembers: its states are listed from its starts."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from gridkit.base.arrays import Bools, Ints
from gridkit.base.errors import InputError, Place
from gridkit.base.wording import counted
from gridkit.mdp.layout import Layout
from gridkit.mdp.listing import Listing, Rules, TooManyStates, list_states, past_limit
from gridkit.mdp.model import Model
from gridkit.mdp.states import CELL, Coordinate, StateSpace, compact, number_rows
from gridkit.mdp.world import HEADINGS
from gridkit.worlds.maps.behaviours import Repertoire, masks
from gridkit.worlds.maps.conditions import COLLECTED, PLACED
from gridkit.worlds.maps.counting import fewest_states
from gridkit.worlds.maps.document import Document
from gridkit.worlds.maps.dynamics import no_start, outcome_slots, step_reward
from gridkit.worlds.maps.fences import fenced_moves
from gridkit.worlds.maps.keys import LARGEST_MAX_STATES, MapKeys
from gridkit.worlds.maps.stepping import BITS, FLOOR, Board, expand
from gridkit.worlds.maps.tiles import Tiling, cases

MAX_ONCE_CELLS = 2000
MAX_BOXES = 200


class Remembering:
    def __init__(self, keys: MapKeys, tiling: Tiling, document: Document, fences: Ints | None):
        self.keys, self.tiling, self.document = keys, tiling, document
        self.fences = fences
        self.repertoire = Repertoire(keys, tiling, document)
        self.flags = self.repertoire.flags
        self.once = self._cells([any(c.once for _, c in cases(t)) for t in tiling.tiles])
        self.boxes = self._cells([tile.box for tile in tiling.tiles])
        self._check()
        self.words = math.ceil((len(self.flags) + len(self.once)) / BITS)
        self.board = self._board()

    def _cells(self, by_tile: list[bool]) -> Ints:
        return np.flatnonzero(np.array(by_tile)[self.tiling.grid])

    def _check(self) -> None:
        keys, place = self.keys, Place(self.document.picture().name)
        if len(self.once) > MAX_ONCE_CELLS or len(self.boxes) > MAX_BOXES:
            limit = f"the limit of {MAX_ONCE_CELLS:,} once cells or {MAX_BOXES} boxes"
            raise InputError(f"the map is past {limit}: {self._multipliers()}", place=place)
        others = {
            "wind": any(keys.wind or ()),
            "diagonal actions": any(all(HEADINGS[action]) for action in keys.actions),
            "send_to": any(case.send_to is not None for case in self.repertoire.cases),
            "jump": any(case.jump for case in self.repertoire.cases),
        }
        if len(self.boxes) and (used := [name for name, there in others.items() if there]):
            symbol = self.tiling.symbols[self.tiling.grid.flat[self.boxes[0]]]
            place = self.document.place("tiles", symbol, "box")
            raise InputError(f"a map with boxes cannot have {used[0]}", place=place)

    def _board(self) -> Board:
        keys, grid, slots = self.keys, self.tiling.grid, outcome_slots(self.keys)[0]
        bits = len(self.flags) + np.arange(len(self.once))
        once_bit = np.full(grid.size, -1, np.int32)
        once_bit[self.once] = bits
        none = np.zeros((0, 3, 3), bool)
        return Board(
            height=grid.shape[0],
            width=grid.shape[1],
            wind=np.array(keys.wind or [0] * grid.shape[1]),
            fenced=none if self.fences is None else fenced_moves(self.fences, keys.cut_corners),
            cut_corners=keys.cut_corners,
            moves=np.array([(*heading, gust) for heading, gust in slots]),
            step_reward=np.array([step_reward(keys, heading) for heading, _ in slots]),
            bump_reward=math.nan if keys.rewards.bump is None else keys.rewards.bump,
            place_reward=keys.rewards.place,
            done_reward=keys.rewards.done,
            questions=self.repertoire.questions.table(),
            first_question=self.repertoire.first_question.astype(np.int32)[grid.ravel()],
            done_question=self.repertoire.done_question,
            once_bit=once_bit,
            once_bits=masks(bits.tolist(), self.words),
            target=np.array([tile.target for tile in self.tiling.tiles])[grid.ravel()],
            tiles=self.repertoire.behaviours(self.words),
        )

    def tables(self, plain: Layout) -> tuple[Model, Layout]:
        """`plain` has what does not depend on the states."""
        keys, starts = self.keys, self._starts()
        cells, boxes = len(self._cells([not t.wall for t in self.tiling.tiles])), len(self.boxes)
        if cells ** (1 + boxes) * 2 ** (len(self.once) + len(self.flags)) > keys.max_states:
            fewest = fewest_states(keys, self.tiling, int(starts[0, 0]), self.fences)
            if fewest > keys.max_states:
                raise self._too_many(past_limit("the map", keys.max_states), cells, fewest)
        modes = 2 ** min(len(self.flags) + len(self.once), 30) * math.comb(cells, min(boxes, 4))
        expected = cells * modes * (keys.horizon or 1)
        rules = Rules(expand, self.board, len(keys.actions), outcome_slots(keys)[1], expected)
        chances = np.full(len(starts), 1 / len(starts))
        try:
            listing = list_states(rules, starts, chances, keys.horizon, keys.max_states)
        except TooManyStates as stop:
            problem = stop.problem("the map", keys.max_states)
            raise self._too_many(problem, cells, stop.fewest) from None
        cell_of = listing.words[:, 0].copy()
        layout = replace(plain, cell_of=cell_of, space=self._space(listing, cell_of))
        return listing.model, self._with_looks(layout, listing.words)

    def _too_many(self, problem: str, cells: int, fewest: int) -> InputError:
        problem += f": {counted(cells, 'cell')}, multiplied by {self._multipliers()}"
        higher = 2 * max(self.keys.max_states, fewest - 1)
        fix = f", or raise the limit: --set max_states={higher}"
        fix = "Use fewer" + (fix if higher <= LARGEST_MAX_STATES else ".")
        return InputError(problem, fix, Place(self.document.picture().name))

    def _multipliers(self) -> str:
        once = Counter(self._once_label(cell) for cell in self.once)
        parts = [
            counted(count, label if len(label) > 2 else f"'{label}' cell")
            for label, count in once.most_common(5)
        ]
        parts += [counted(len(self.flags), "flag")] * bool(self.flags)
        if boxes := len(self.boxes):
            parts.append(f"{boxes} {'boxes' if boxes > 1 else 'box'}")
        parts += [f"a horizon of {self.keys.horizon or 0:,}"] * bool(self.keys.horizon)
        return ", ".join(parts) or "nothing"

    def _once_label(self, cell: int) -> str:
        number = self.tiling.grid.flat[cell]
        return self.tiling.tiles[number].label or self.tiling.symbols[number]

    def _starts(self) -> Ints:
        """[start, word]"""
        rest = np.concatenate([np.zeros(self.words, np.int32), self.boxes])
        cells = self._cells([tile.start for tile in self.tiling.tiles])
        if not len(cells):
            acts = self._behaviours(self._facts(np.append(0, rest)[np.newaxis]), 1)[0]
            each = [self.repertoire.cases[behaviour] for behaviour in acts]
            free = [not (case.wall or case.terminal or case.send_to is not None) for case in each]
            cells = np.setdiff1d(self._cells(free), self.boxes)
        if not len(cells):
            raise no_start(self.document.picture().name)
        return np.column_stack([cells, np.tile(rest, (len(cells), 1))])

    def _bit(self, words: Ints, bit: int) -> Bools:
        return np.asarray(words[:, 1 + bit // BITS] & (1 << bit % BITS) != 0)

    def _space(self, listing: Listing, cell_of: Ints) -> StateSpace:
        width, words = self.board.width, listing.words
        about, columns = [*CELL], [compact(part) for part in np.divmod(cell_of, width)]
        columns[1][cell_of < 0] = -1
        about += [Coordinate(flag, "flag") for flag in self.flags]
        for cell in self.once.tolist():
            label, place = self._once_label(cell), divmod(cell, width)
            about.append(Coordinate(f"{label} {place}", "once", label, place))
        columns += [self._bit(words, bit).view(np.int8) for bit in range(len(about) - len(CELL))]
        for number, cells in enumerate(words.T[1 + self.words :]):
            about += [Coordinate(f"box {number} {axis.name}", "box") for axis in CELL]
            columns += map(compact, np.divmod(cells, width))
        return listing.space(about, columns)

    def _facts(self, words: Ints) -> dict[int, Bools]:
        """[state], for each fact that is asked about."""
        board, facts = self.board, {}
        for fact in np.unique(board.questions[:, 0]).tolist():
            if fact == COLLECTED:
                holds = (words[:, 1 : 1 + self.words] & board.once_bits) == board.once_bits
            elif fact == PLACED:
                holds = board.target[words[:, 1 + self.words :]]
            else:
                holds = self._bit(words, fact)[:, np.newaxis]
            facts[fact] = np.asarray(holds.all(axis=1))
        return facts

    def _behaviours(self, facts: dict[int, Bools], count: int) -> Ints:
        """[count, tile]. A question leads only to earlier ones, so one pass answers them all."""
        answers: list[Ints] = []

        def answer(question: int) -> Ints:
            return answers[question] if question >= 0 else compact(np.full(count, ~question))

        for fact, yes, no in self.board.questions.tolist():
            answers.append(np.where(facts[fact], answer(yes), answer(no)))
        return np.column_stack(list(map(answer, self.repertoire.first_question.tolist())))

    def _with_looks(self, layout: Layout, words: Ints) -> Layout:
        facts = self._facts(words)
        look_of, firsts = number_rows(list(facts.values()), len(words))
        acts = self._behaviours({fact: holds[firsts] for fact, holds in facts.items()}, len(firsts))
        floor = self.repertoire.drawn[FLOOR]
        used = [(floor[0], "target") if tile.target else floor for tile in self.tiling.tiles]
        pictured = list(zip(layout.tiles, layout.marks or [""] * len(used), strict=True))
        drawn = dict.fromkeys(pictured + self.repertoire.drawn[1:] + used * bool(len(self.once)))
        number = {entry: k for k, entry in enumerate(drawn)}
        by_behaviour = compact(np.array([number.get(entry, 0) for entry in self.repertoire.drawn]))
        looks = np.vstack([by_behaviour[acts], [number.get(entry, 0) for entry in used]])
        # Only the pictured tiles are looked up, so the added ones need no looks of their own.
        looks = np.pad(looks, ((0, 0), (0, len(drawn) - len(used))))
        tiles, marks = zip(*drawn, strict=True)
        return replace(layout, tiles=tiles, marks=marks, looks=looks, look_of=compact(look_of))
