"""Sudoku Maker documents for a 4x4: cells are 0 to 15, and the margin makes a 6x6."""

BOXES = {"type": 1, "regions": [0, 0, 1, 1] * 2 + [2, 2, 3, 3] * 2}
LINE = [0, 1, 6]


def document(*constraints, version="1.5.0", **fields):
    puzzle = {"size": 4, "cells": [{} for _ in range(16)], "constraints": [*constraints, BOXES]}
    return {"formatVersion": version, "puzzle": puzzle | fields}


def clue(kind, **fields):
    return {"type": kind, "clues": [fields]}


def masks(*sets):
    return [sum(1 << digit for digit in each) for each in sets]


ON_LINES = {400: "renban", 402: "palindrome", 403: "between", 404: "regionsum"}
ON_LINES |= {405: "sequence", 407: "lockout", 409: "doublearrow"}
ON_CELLS = {100: "even", 101: "odd", 102: "maximum", 103: "minimum", 305: "distinct"}
ON_CELLS |= {306: "circles", 600: "rowindex", 601: "columnindex"}
SWITCHES = {10: "diagonal down", 11: "diagonal up", 12: "antiking", 13: "antiknight"}
SWITCHES |= {14: "disjoint", 15: "nonconsecutive"}
SWITCHES |= dict.fromkeys((0, 2003, 4000, 4001), "")

READINGS = [
    *(({"type": kind}, line) for kind, line in SWITCHES.items()),
    *(({"type": k, "lines": [LINE]}, f"{name} r1c1 r1c2 r2c3") for k, name in ON_LINES.items()),
    *(({"type": k, "cells": LINE}, f"{name} r1c1 r1c2 r2c3") for k, name in ON_CELLS.items()),
    (
        {"type": 1, "regions": [0, 0, 0, 1, 0, 1, 1, 1] + [-1] * 8},
        "regions aaab abbb .... ....; "
        "distinct r1c1 r1c2 r2c1 r2c2; distinct r1c3 r1c4 r2c3 r2c4; "
        "distinct r3c1 r3c2 r4c1 r4c2; distinct r3c3 r3c4 r4c3 r4c4",
    ),
    ({"type": 16, "groups": masks((1, 2), (3, 4))}, "squares 1/2 3/4"),
    ({"type": 13, "solverIgnored": True}, "antiknight"),
    ({"type": 406, "lines": [LINE], "groups": []}, ""),
    (clue(200, edge=9, value=2), "white r2c1 r2c2 2"),
    (clue(201, edge=15), "black r2c4 r3c4"),
    (clue(202, edge=4, value=5), "v r1c1 r2c1"),
    (clue(202, edge=1, value=10), "x r1c1 r1c2"),
    (clue(202, edge=1, value=7), ""),
    ({"type": 202, "negative": [5]}, "negative xv"),  # no two of its digits make 10
    (clue(200, edge=2), "white r1c2 r1c3"),
    ({"type": 201, "negative": [2]}, "negative black"),
    ({"type": 300, "thermometers": [LINE, [3]]}, "thermo r1c1 r1c2 r2c3"),
    ({"type": 300, "thermometers": [LINE], "slow": True}, "slowthermo r1c1 r1c2 r2c3"),
    ({"type": 301, "cages": [{"cells": [0, 1], "value": 5}]}, "cage 5 r1c1 r1c2"),
    ({"type": 301, "cages": [{"cells": [0, 1], "value": 0}]}, "distinct r1c1 r1c2"),
    ({"type": 302, "groups": [[0, 6, 13], [2]]}, "equal r1c1 r2c3 r4c2"),
    (clue(303, corner=7, digits=[1, 1]), "quadruple r1c2 1 1"),
    (clue(303, corner=1, digits=[3]), "contains r1c1 r1c2 3"),
    ({"type": 304, "cages": [{"cells": [0, 1], "value": "0413"}]}, "looksay 0413 r1c1 r1c2"),
    ({"type": 400, "lines": [[0, 1], [2, 1]]}, "renban r1c1 r1c2 r1c3"),
    ({"type": 400, "lines": [[0, 1, 2], [1, 5]]}, "renban r1c1 r1c2 r1c3 r2c2"),
    ({"type": 401, "lines": [[0, 1]], "minDifference": 2}, "whisper r1c1 r1c2"),
    ({"type": 401, "lines": [[0, 1]]}, "whisper r1c1 r1c2 4"),
    ({"type": 404, "lines": [[1, 2, 6, 5, 1]]}, "regionsum r2c2 r1c2 r1c3 r2c3"),
    ({"type": 404, "lines": [[1, 2, 6, 5]]}, "regionsum r1c2 r1c3 r2c3 r2c2"),
    (
        {"type": 404, "lines": [[1, 2, 6, 5]], "singleRegionTotals": True},
        "equalsums r1c2 r2c2 = r1c3 r2c3",
    ),
    ({"type": 404, "lines": [[4, 5, 6], [5, 9]]}, "equalsums r2c1 r2c2 = r2c3 = r3c2"),
    ({"type": 406, "lines": [LINE], "groups": masks([4], [1], (2, 3))}, "entropic r1c1 r1c2 r2c3"),
    ({"type": 406, "lines": [LINE], "groups": masks((1, 4), [2], [3])}, "modular r1c1 r1c2 r2c3"),
    (
        {"type": 406, "lines": [[0, 1]], "groups": masks((1, 3), (2, 4))},
        "setline r1c1 r1c2 1/3 2/4",
    ),
    (
        {"type": 408, "bulbsWithArrows": [{"bulbCells": [1, 0], "arrows": [[1, 6], [0, 4]]}]},
        "arrow r1c1 r1c2 = r2c3; arrow r1c1 r1c2 = r2c1",
    ),
    (clue(500, outerCell=2, diagonal=-1, value=5), "sum 5 r1c3 r2c4"),
    (clue(500, outerCell=3, diagonal=1, value=5), "sum 5 r1c2 r2c1"),
    (clue(500, outerCell=33, diagonal=-1, value=5), "sum 5 r4c2 r3c1"),
    (clue(501, outerCell=12, value=0), "sandwich 0 row 2"),
    (clue(501, outerCell=12), ""),
    (clue(502, outerCell=11, value=6), "xsum 6 right 1"),
    (clue(502, outerCell=18, diagonal=1, value=3), "diagonalxsum 3 r2c1 r1c2"),
    (clue(503, outerCell=34, value=2), "skyscraper 2 bottom 4"),
    (clue(504, outerCell=1, value=3), "room 3 top 1"),
]
"""A constraint, and the lines that it stands for."""
