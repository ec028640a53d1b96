"""Replays a walkthrough, and asks CP-SAT whether each step follows from what it cites alone."""

from itertools import combinations

from ortools.sat.python import cp_model

from twinsudoku.base.grid import SYMBOLS
from twinsudoku.rules import layout_of
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.distinctness import groups_in_sight
from twinsudoku.rules.primitives import Automaton, Domain, Group, Link, Sum, cells_of, members
from twinsudoku.rules.syntax import parse_cell


class Judge:
    def __init__(self, board):
        self.board, size = board, board.size
        layout = layout_of(size, board.rules)
        kinds = {"row": layout.houses[:size], "column": layout.houses[size:], "box": layout.regions}
        self.cited = {
            f"{kind} {number}": [Group(cells)]
            for kind, houses in kinds.items()
            for number, cells in enumerate(houses[:size], 1)
        }
        groups = list(layout.houses)
        for rule in board.rules:
            self.cited[rule.line(size)] = (alone := compile_alone(rule, layout)).items
            groups += groups_in_sight(alone)
        self.peers = [{p for g in groups if c in g for p in g} - {c} for c in range(size**2)]

    def finishes(self, steps, grids):
        """Assert that every step is sound, and return whether they fill each grid."""
        marks = [set(range(1, self.board.size + 1)) for _ in self.board.givens]
        placed = set()
        for cell, symbol in enumerate(self.board.givens):
            if symbol != ".":
                self.place(marks, placed, cell, SYMBOLS.index(symbol))
        for step in (step for step in steps if not step.branch):
            self.take(marks, placed, step, grids)
        if not steps or not steps[-1].branch:
            return len(placed) == len(marks)
        filled = []
        for branch in (1, 2):
            fork, *rest = (step for step in steps if step.branch == branch)
            ((cell, digit),) = self.digits(fork.places)
            assert marks[cell] == {SYMBOLS.index(grid[cell]) for grid in grids}
            (grid,) = (grid for grid in grids if grid[cell] == SYMBOLS[digit])
            ours, done = list(map(set, marks)), set(placed)
            self.place(ours, done, cell, digit)
            for step in rest:
                self.take(ours, done, step, [grid])
            filled += [grid] * (len(done) == len(ours))
        return sorted(filled) == sorted(grids)

    def digits(self, words):
        pairs = (word.split("=") for word in words)
        return [(parse_cell(cell, self.board.size), int(digit)) for cell, digit in pairs]

    def place(self, marks, placed, cell, digit):
        marks[cell] = {digit}
        placed.add(cell)
        for peer in self.peers[cell]:
            marks[peer].discard(digit)

    def take(self, marks, placed, step, grids):
        places, strikes = self.digits(step.places), self.digits(step.strikes)
        assert places or strikes, step
        assert all(digit in marks[cell] and cell not in placed for cell, digit in places + strikes)
        assert all(grid[c] == SYMBOLS[d] for grid in grids for c, d in places), step
        assert all(grid[c] != SYMBOLS[d] for grid in grids for c, d in strikes), step
        assert len(step.uses) <= 14 and len(step.cells) <= 30 and "(13)" not in step.text, step
        gone = strikes + [(cell, other) for cell, d in places for other in marks[cell] - {d}]
        assert not gone or self.follows(marks, step, gone), step
        for cell, digit in strikes:
            marks[cell].discard(digit)
        for cell, digit in places:
            self.place(marks, placed, cell, digit)

    def follows(self, marks, step, gone):
        items = [item for use in step.uses for item in self.cited[use]]
        if step.technique == "hidden single":  # most steps are, and they need no solver
            ((cell, digit),) = self.digits(step.places)
            houses = (item.cells for item in items if len(item.cells) == self.board.size)
            return any([c for c in house if digit in marks[c]] == [cell] for house in houses)
        cells = {cell for item in items for cell in cells_of(item)} | {cell for cell, _ in gone}
        cells |= {parse_cell(name, self.board.size) for name in step.cells}
        model = cp_model.CpModel()
        domains = {cell: cp_model.Domain.from_values(sorted(marks[cell])) for cell in cells}
        digit = {cell: model.new_int_var_from_domain(domains[cell], "") for cell in cells}
        for a, b in combinations(cells, 2):
            if b in self.peers[a]:
                model.add(digit[a] != digit[b])
        for item in items:
            self.add(model, [digit[cell] for cell in cells_of(item)], item)
        holds = [model.new_bool_var("") for _ in gone]
        for (cell, value), literal in zip(gone, holds, strict=True):
            model.add(digit[cell] == value).only_enforce_if(literal)
        model.add_bool_or(holds)
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        return solver.solve(model) == cp_model.INFEASIBLE

    def add(self, model, digits, item):
        match item:
            case Domain(_, allowed):
                model.add_allowed_assignments(digits, [[v + 1] for v in members(allowed)])
            case Group():
                model.add_all_different(digits)
                if len(digits) == (size := self.board.size):
                    model.add(sum(digits) == size * (size + 1) // 2)
            case Link(_, _, table):
                pairs = [(a + 1, b + 1) for a, row in enumerate(table) for b in members(row)]
                model.add_allowed_assignments(digits, pairs)
            case Sum(_, weights, total):
                model.add(cp_model.LinearExpr.weighted_sum(digits, weights) == total)
            case Automaton(_, layers):
                count = len(layers) + 1
                arcs = [
                    (arc.source * count + at, value + 1, arc.target * count + at + 1)
                    for at, layer in enumerate(layers)
                    for arc in layer
                    for value in members(arc.digits)
                ]
                model.add_automaton(digits, 0, [len(layers)], arcs)
