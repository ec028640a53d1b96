"""Whether two grids are related, and a fingerprint that tells pairs apart.

A grid is a set of triples of three *kinds*: a row, a column and a value. Any two members of a
triple fix the third. So once a symmetry is known to map two members somewhere, it is known for the
third, and a handful of choices decides all of it.
"""

import numpy as np

from twinsudoku.counter.kernels.memory import MAX_SIZE, POSITIONS, stirred
from twinsudoku.jit.decorators import Record, inline, inner

_KINDS = 3
_ROW, _COLUMN, _VALUE = range(_KINDS)
_MEMBERS = _KINDS * MAX_SIZE
"""A member's number is `kind * MAX_SIZE + index`."""
_UNMAPPED = -1
_REFINEMENTS = 4

LIKENESS = np.dtype(
    [
        ("third", np.uint8, (2, _MEMBERS, _MEMBERS)),  # for each grid
        ("band", np.int64, (_MEMBERS,)),  # members of one band must stay together
        ("image", np.int64, (_MEMBERS,)),
        ("trail", np.int64, (_MEMBERS,)),  # the mapped members, in order
        ("choice_at", np.int64, (_MEMBERS,)),  # places on the trail
        ("tally", np.int64, (POSITIONS,)),
        ("colour", np.int64, (POSITIONS,)),
        ("shade", np.int64, (_MEMBERS,)),
        ("mapped", np.int64),
        ("size", np.int64),
        ("turns", np.int64),  # 2 if transposing is a symmetry, else 1
        ("ticks", np.int64),
    ]
)


@inner
def _note_triples(likeness: Record, case: Record, grid: int, is_turned: int) -> None:
    size, third = likeness.size, likeness.third
    for cell in range(size * size):
        down, right = cell // size, cell % size
        row, column = (right, down + MAX_SIZE) if is_turned else (down, right + MAX_SIZE)
        value = case.values[grid, cell] + _VALUE * MAX_SIZE
        third[grid, row, column] = third[grid, column, row] = value
        third[grid, row, value] = third[grid, value, row] = column
        third[grid, column, value] = third[grid, value, column] = row
    likeness.ticks += 5 * size * size


@inline
def _map(likeness: Record, member: int, image: int) -> bool:
    if likeness.image[member] == _UNMAPPED:
        likeness.image[member], likeness.trail[likeness.mapped] = image, member
        likeness.mapped += 1
    is_consistent: bool = likeness.image[member] == image
    return is_consistent


@inline
def _follow(likeness: Record, place: int) -> bool:
    """Map all that follows from the trail's members from this place on. Say if they agree."""
    image, band, third = likeness.image, likeness.band, likeness.third
    while place < likeness.mapped:
        ours = likeness.trail[place]
        for earlier in range(place):
            other = likeness.trail[earlier]
            to_ours, to_other = image[ours], image[other]
            likeness.ticks += 3
            if (ours ^ other) >= MAX_SIZE:
                if not _map(likeness, third[0, ours, other], third[1, to_ours, to_other]):
                    return False
            elif to_ours == to_other or (
                (band[ours] == band[other]) != (band[to_ours] == band[to_other])
            ):
                return False
        place += 1
    return True


@inline
def _maps_onto(likeness: Record) -> bool:
    """Choose the images of the first row, the first column, the second row and so on."""
    for member in range(_MEMBERS):
        likeness.image[member] = _UNMAPPED
    likeness.mapped = depth = member = image = 0
    while likeness.mapped < _KINDS * likeness.size:
        if image % MAX_SIZE < likeness.size and image ^ member < MAX_SIZE:
            likeness.choice_at[depth] = place = likeness.mapped
            depth += 1
            _map(likeness, member, image)
            if _follow(likeness, place):
                line = 0
                while line < 2 * likeness.size and likeness.image[member] != _UNMAPPED:
                    member, line = (line & 1) * MAX_SIZE + (line >> 1), line + 1
                image = member & MAX_SIZE
                continue
        if not depth:
            return False
        depth -= 1
        member = likeness.trail[likeness.choice_at[depth]]
        image = likeness.image[member] + 1
        while likeness.mapped > likeness.choice_at[depth]:
            likeness.mapped -= 1
            likeness.image[likeness.trail[likeness.mapped]] = _UNMAPPED
    return True


@inner
def are_related(likeness: Record, case: Record) -> bool:
    _note_triples(likeness, case, 1, 0)
    for is_turned in range(likeness.turns):
        _note_triples(likeness, case, 0, is_turned)
        if _maps_onto(likeness):
            return True
    return False


@inline
def _rectangles(likeness: Record, grid: int, row: int, column: int) -> int:
    """Return how many rectangles of just two digits have a corner here."""
    third, found = likeness.third, 0
    for other in range(likeness.size):
        far = third[grid, row, third[grid, other, column]]
        found += third[grid, other, far] == third[grid, row, column]
    return found


@inner
def fingerprint(likeness: Record, case: Record) -> int:
    """Return a number that no order of the lines or the grids, and no relabelling, changes.

    Each cell gets a colour from what it shows alone, and then again and again from the colours in
    its row, in its column and under its two digits. Unlike pairs hardly ever end with equal ones.
    """
    size, colour, shade = likeness.size, likeness.colour, likeness.shade
    for grid in range(2):
        _note_triples(likeness, case, grid, 0)
    for both in range(POSITIONS):
        likeness.tally[both] = 0
    for cell in range(size * size):
        likeness.tally[case.values[0, cell] * MAX_SIZE + case.values[1, cell]] += 1
    total = 0
    for refinement in range(1 + _REFINEMENTS):
        total = 0
        for cell in range(size * size):
            row, column = cell // size, cell % size + MAX_SIZE
            ours, theirs = case.values[0, cell], case.values[1, cell]
            if refinement:
                digits = shade[ours + _VALUE * MAX_SIZE] + shade[theirs + _VALUE * MAX_SIZE]
                around = stirred(shade[row] + shade[column]) + digits
            else:
                colour[cell], around = 2 * likeness.tally[ours * MAX_SIZE + theirs], 0
                colour[cell] += ours == theirs
                for grid in range(2):
                    around += stirred(_rectangles(likeness, grid, row, column))
            colour[cell] = stirred(stirred(colour[cell]) + around)
            total += colour[cell]
        for member in range(_MEMBERS):
            shade[member] = 0
        for cell in range(size * size):
            shade[cell // size] += colour[cell]
            shade[cell % size + MAX_SIZE] += colour[cell]
            for grid in range(2):
                shade[case.values[grid, cell] + _VALUE * MAX_SIZE] += colour[cell]
        for member in range(_MEMBERS):
            shade[member] = stirred(shade[member])
    likeness.ticks += 100 * size * size
    return total
