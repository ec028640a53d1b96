"""The rules that each type of Sudoku Maker constraint stands for."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief
from twinsudoku.formats.maker.edges import DIFFERENCES, NONCONSECUTIVE, RATIOS, SUMS, marks
from twinsudoku.formats.maker.networks import networks
from twinsudoku.formats.maker.parts import REGIONS, MakerPart
from twinsudoku.rules import Rule, contents, groups, indexers, lines, outside, pairs, sums
from twinsudoku.rules.layout import connected_parts

Reader = Callable[[MakerPart], Iterable[Rule]]

_MAXIMUM, _SANDWICH = 102, 501


def _always(rule: Rule) -> Reader:
    return lambda _: [rule]


def _on_cells(kind: Callable[[tuple[int, ...]], Rule]) -> Reader:
    return lambda part: [kind(cells)] if (cells := part.cells()) else []


def _on_lines(kind: type[lines.LineRule], key: str = "lines") -> Reader:
    return lambda part: (rule for line in part.lines(key) for rule in kind.of(line))


def _regions(part: MakerPart) -> Iterator[Rule]:
    """Those that the board's own regions do not cover."""
    for region in part.regions():
        if region not in part.puzzle.layout.regions:
            yield from groups.Distinct.of(region)


def _disjoint(part: MakerPart) -> Iterator[Rule]:
    puzzle = part.puzzle
    if puzzle.regions and puzzle.regions == puzzle.layout.regions:
        yield groups.Disjoint()
        return
    for cells in zip_longest(*puzzle.regions):
        yield from groups.Distinct.of(tuple(cell for cell in cells if cell is not None))


def _fortress(part: MakerPart) -> Iterator[Rule]:
    """Maker spares a neighbour only if the same constraint marks it, and we spare any marked."""
    is_maximum, ours = part.kind == _MAXIMUM, part.cells()
    yield from _on_cells(pairs.Maximum if is_maximum else pairs.Minimum)(part)
    others = {cell for each in part.puzzle.parts_of(part.kind) for cell in each.cells()} - {*ours}
    for cell in ours:
        for other in others.intersection(part.puzzle.layout.neighbours(cell)):
            yield lines.Thermo((other, cell) if is_maximum else (cell, other))


def _thermometers(part: MakerPart) -> Iterable[Rule]:
    kind = lines.SlowThermo if part.fields.get("slow") else lines.Thermo
    return _on_lines(kind, "thermometers")(part)


def _cages(part: MakerPart) -> Iterator[Rule]:
    for cage in part.each("cages"):
        yield from sums.Cage.of(cage.number("value", 0), cage.cells())


def _clones(part: MakerPart) -> Iterator[Rule]:
    for group in part.lines("groups"):
        if len(cells := tuple(dict.fromkeys(group))) > 1:
            yield pairs.Equal(cells)


def _quadruples(part: MakerPart) -> Iterator[Rule]:
    layout = part.puzzle.layout
    for clue in part.each("clues"):
        yield from contents.Contains.of(layout, layout.around(clue.corner()), clue.digits("digits"))


def _look_and_say(part: MakerPart) -> Iterator[Rule]:
    for cage in part.each("cages"):
        clue = str(cage.fields.get("value") or "")
        if not re.fullmatch("([0-9]{2}){0,16}", clue):
            raise InputError(f"{brief(clue)} is not pairs of a count and a digit")
        if clue and cage.cells():
            yield contents.LookAndSay(clue, cage.cells())


def _renbans(part: MakerPart) -> Iterator[Rule]:
    for network in networks(part.lines()):
        yield from lines.Renban.of(next(network.walks(), network.cells))


def _whispers(part: MakerPart) -> Iterator[Rule]:
    gap, size = part.number("minDifference", 5), part.puzzle.size
    for line in part.lines() if gap else ():
        yield from lines.Whisper.with_gap(line, min(gap, size), size)


def _region_sums(part: MakerPart) -> Iterator[Rule]:
    """Use our line where some walk along the network cuts it as Maker does."""
    puzzle = part.puzzle
    outside_all = set(range(puzzle.size**2)).difference(*puzzle.regions)
    regions = [*map(set, puzzle.regions), outside_all]
    for network in networks(part.lines()):
        pieces = [tuple(c for c in network.cells if c in region) for region in regions]
        if not part.fields.get("singleRegionTotals"):
            pieces = [p for cells in pieces for p in connected_parts(cells, network.neighbours)]
        wanted = sorted(sorted(piece) for piece in pieces if piece)
        for line in map(sums.RegionSum, network.walks()):
            if sorted(map(sorted, line.segments(puzzle.layout))) == wanted:
                yield line
                break
        else:
            if len(wanted) > 1:
                yield sums.EqualSums(tuple(map(tuple, wanted)))


def _set_lines(part: MakerPart) -> Iterator[Rule]:
    sets, layout = part.digit_sets(), part.puzzle.layout
    for line in part.lines():
        if sets and len(line) > 1:
            named = (kind(line) for kind in (lines.Entropic, lines.Modular))
            same = (r for r in named if sorted(map(tuple, r.digit_sets(layout))) == sorted(sets))
            yield next(same, lines.SetLine(line, sets))


def _arrows(part: MakerPart) -> Iterator[Rule]:
    for arrow in part.each("bulbsWithArrows"):
        yield from sums.Arrow.of(tuple(sorted(arrow.cells("bulbCells"))), arrow.lines("arrows"))


def _valued(part: MakerPart) -> Iterator[tuple[MakerPart, int]]:
    for clue in part.each("clues"):
        if clue.fields.get("value") not in (None, ""):
            value = clue.number("value")
            if value or part.kind == _SANDWICH or not part.puzzle.zero_is_blank:
                yield clue, value


def _diagonal(clue: MakerPart) -> tuple[int, ...]:
    slope, place = clue.number("diagonal", span=range(-1, 2)), clue.outer_place()
    ray = clue.puzzle.layout.ray
    cells = ray(place, (-slope, 1)) or ray(place, (slope, -1))
    if not slope or not cells:
        raise InputError("a diagonal clue does not point into the grid")
    return cells


def _little_killers(part: MakerPart) -> Iterator[Rule]:
    return (sums.Addition(total, _diagonal(clue)) for clue, total in _valued(part))


def _outside(kind: type[outside.OutsideClue]) -> Reader:
    def read(part: MakerPart) -> Iterator[Rule]:
        for clue, value in _valued(part):
            if not clue.fields.get("diagonal"):
                yield kind.at(clue.outer_place(), value, part.puzzle.size)
            elif kind is outside.XSum:
                yield outside.DiagonalXSum(value, _diagonal(clue))
            else:
                raise InputError(f"a {kind.name} clue cannot run along a diagonal")

    return read


READERS: dict[int, Reader] = {
    REGIONS: _regions,
    10: _always(groups.Diagonal("down")),
    11: _always(groups.Diagonal("up")),
    12: _always(groups.AntiKing()),
    13: _always(groups.AntiKnight()),
    14: _disjoint,
    NONCONSECUTIVE: marks,
    16: lambda part: [contents.Squares(sets)] if (sets := part.digit_sets()) else [],
    100: _on_cells(contents.Even),
    101: _on_cells(contents.Odd),
    _MAXIMUM: _fortress,
    103: _fortress,
    DIFFERENCES: marks,
    RATIOS: marks,
    SUMS: marks,
    300: _thermometers,
    301: _cages,
    302: _clones,
    303: _quadruples,
    304: _look_and_say,
    305: lambda part: groups.Distinct.of(part.cells()),
    306: _on_cells(contents.CountingCircles),
    400: _renbans,
    401: _whispers,
    402: _on_lines(lines.Palindrome),
    403: _on_lines(lines.Between),
    404: _region_sums,
    405: _on_lines(sums.Progression),
    406: _set_lines,
    407: _on_lines(lines.Lockout),
    408: _arrows,
    409: _on_lines(sums.DoubleArrow),
    500: _little_killers,
    _SANDWICH: _outside(outside.Sandwich),
    502: _outside(outside.XSum),
    503: _outside(outside.Skyscraper),
    504: _outside(outside.NumberedRoom),
    600: _on_cells(indexers.RowIndex),
    601: _on_cells(indexers.ColumnIndex),
}
"""By the number of the type. The negative rules on edges come afterwards, from `edges`."""
