"""The techniques of plain sudoku, in any areas. Each returns the first move that it finds."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, compress, permutations
from operator import itemgetter

from twinsudoku.explaining.position import Move, Phrase, Position
from twinsudoku.explaining.sheet import Area, Choice, Sheet, union
from twinsudoku.rules.primitives import mask_of, members

_CHOICES_AT_ONCE = 16

_StrongLink = tuple[Area, int, int]


def hidden_single(at: Position, *, in_box: bool) -> Iterator[Move]:
    sheet = at.sheet
    first = len(sheet.cells) + (0 if in_box else len(sheet.boxes) * sheet.size)
    flags = at.singles >> first * sheet.width
    if in_box:
        flags &= (1 << len(sheet.boxes) * sheet.size * sheet.width) - 1
    if flags:
        _, scope, house = sheet.choices[first + (flags & -flags).bit_length() // sheet.width - 1]
        assert house
        last = at.marks & scope
        why = Phrase("The only place for {0:digit} in {1:name} is {0:cell}.", last, house)
        yield Move(why, scope, places=last, uses=(house.source,))


def naked_single(at: Position) -> Iterator[Move]:
    for choice in at.sheet.flagged(at.singles & -at.singles & at.sheet.everywhere << 1):
        last = at.marks & choice.scope
        why = Phrase("The only digit left for {0:cell} is {0:digit}.", last)
        yield Move(why, choice.scope, places=last, seen=last)


def _seen_from_all_places(at: Position) -> Iterator[tuple[Area, int, int, int]]:
    """Yield a house, a digit's scope and places in it, and the candidates that see them all."""
    sheet, marks, options = at.sheet, at.marks, at.options
    changed = sheet.options(at.news & sheet.blank)
    for number in compress(range(len(sheet.cells), len(options)), changed[len(sheet.cells) :]):
        places = options[number]
        if not number % _CHOICES_AT_ONCE:
            at.budget.check()
        if places & places - 1 and (strikes := sheet.seers(number, places) & marks):
            _, scope, house = sheet.choices[number]
            assert house
            yield house, scope, marks & scope, strikes


def locked_candidates(at: Position) -> Iterator[Move]:
    for house, scope, places, seers in _seen_from_all_places(at):
        for area, span in zip(at.sheet.areas, at.sheet.spans, strict=True):
            if (strikes := seers & span) and not places & ~span:
                said = "The {1:digit} of {0:name} must be in {1:any_cell}, and so in {2:name}. "
                why = Phrase(said + "So {3:gone}.", house, places, area, strikes)
                name = Phrase("pointing" if house in at.sheet.boxes else "claiming")
                yield Move(why, scope, 0, strikes, (house.source, area.source), places, name)


def common_peer(at: Position) -> Iterator[Move]:
    """With cages, jigsaws or antiknight, a cell may see all the places, each in another way."""
    for house, scope, places, seers in _seen_from_all_places(at):
        strike = seers & -seers
        joins = zip(at.sheet.areas, at.sheet.spans, strict=True)
        areas = [area for area, span in joins if span & places and span & strike]
        said = (
            "The {1:digit} of {0:name} must be in {1:any_cell}. {2:cell} sees each of those, by "
            "{3:any_name}. So {2:gone}."
        )
        uses = (house.source, *(area.source for area in areas))
        yield Move(Phrase(said, house, places, strike, areas), scope, 0, strike, uses, places)


@lru_cache(1 << 14)
def _confined(options: tuple[int, ...], count: int, size: int) -> list[tuple[tuple[int, ...], int]]:
    """Return each so many indices that have only as many options between them, and those options.

    From one step to the next most houses stay as they were, so the answers are kept.
    """
    counts = [*map(int.bit_count, options)]
    # In a whole house the other open indices are confined too, and the smaller set is found first.
    if len(options) == size and size - counts.count(1) < 2 * count:
        return []
    few = [index for index, each in enumerate(counts) if 2 <= each <= count]
    if len(few) < count:
        return []
    found: list[tuple[tuple[int, ...], int]] = [((index,), options[index]) for index in few]
    for _ in range(count - 1):
        found = [
            ((*indices, index), together)
            for indices, so_far in found
            for index in few
            if indices[-1] < index and (together := so_far | options[index]).bit_count() <= count
        ]
    return [each for each in found if each[1].bit_count() == count]


def naked_subset(at: Position, count: int) -> Iterator[Move]:
    sheet, options = at.sheet, at.options
    for area in compress(sheet.areas, map(at.news.__and__, sheet.spans)):
        for indices, digits in _confined(itemgetter(*area.cells)(options), count, sheet.size):
            basis = sheet.span(area.cells[index] for index in indices)
            subset = at.marks & basis
            if strikes := union(digits << c * sheet.width for c in area.cells) & at.marks ^ subset:
                said = "{1:cells} have only {1:digits} between them, and use those up in {0:name}."
                why = Phrase(said + " So {2:gone}.", area, subset, strikes)
                yield Move(why, basis, strikes=strikes, uses=(area.source,), seen=subset)


def hidden_subset(at: Position, count: int) -> Iterator[Move]:
    sheet, options = at.sheet, at.options
    for number, house in enumerate(sheet.houses):
        if not at.news & sheet.house_spans[number]:
            continue
        first = len(sheet.cells) + number * sheet.size
        for values, places in _confined(options[first : first + sheet.size], count, sheet.size):
            basis = union(sheet.choices[first + value].scope for value in values)
            subset = at.marks & basis
            if strikes := sheet.span(house.cells[i] for i in members(places)) & at.marks ^ subset:
                said = "The {1:digits} of {0:name} fit only in {1:cells}, and fill those cells."
                why = Phrase(said + " So {2:gone}.", house, subset, strikes)
                yield Move(why, basis, strikes=strikes, uses=(house.source,))


def _new_values(at: Position) -> list[int]:
    return [value for value in range(at.sheet.size) if at.news & at.sheet.firsts << value]


def fish(at: Position, count: int) -> Iterator[Move]:
    sheet, options, size = at.sheet, at.options, at.sheet.size
    rows = len(sheet.cells) + len(sheet.boxes) * size
    for bases, covers in permutations((rows, rows + size * size)):
        for value in _new_values(at):
            along = slice(bases + value, bases + size * size, size)
            for lines, crossed in _confined(options[along], count, size):
                ours = [sheet.choices[along][line] for line in lines]
                theirs = [sheet.choices[covers + line * size + value] for line in members(crossed)]
                body = at.marks & (basis := union(choice.scope for choice in ours))
                if strikes := at.marks & union(choice.scope for choice in theirs) ^ body:
                    said = (
                        "The {1:digit}s of {0:names} fit only in {2:names}, so those have no "
                        "{1:digit} anywhere else. So {3:gone}."
                    )
                    why = Phrase(said, _houses(ours), body, _houses(theirs), strikes)
                    uses = tuple(house.source for house in _houses(ours + theirs))
                    yield Move(why, basis, strikes=strikes, uses=uses)


def _houses(choices: list[Choice]) -> list[Area]:
    return [choice.house for choice in choices if choice.house]


def _places_of(at: Position, value: int) -> tuple[Sheet, int, tuple[int, ...]]:
    """Return what the next two functions need. A step leaves that as it was for most digits."""
    return at.sheet, value, at.options[len(at.sheet.cells) + value :: at.sheet.size]


@lru_cache(256)
def _strong_links(sheet: Sheet, value: int, options: tuple[int, ...]) -> list[_StrongLink]:
    """Return each house in which the digit has two places, with those in both orders."""
    links = []
    for house, places in zip(sheet.houses, options, strict=True):
        if places.bit_count() == 2:
            a, b = [house.cells[place] * sheet.width + value for place in members(places)]
            links += [(house, a, b), (house, b, a)]
    return links


@lru_cache(256)
def _joined_links(
    sheet: Sheet, value: int, options: tuple[int, ...]
) -> list[tuple[_StrongLink, _StrongLink]]:
    """Return the pairs of links whose second places see each other, and that share no place."""
    links = _strong_links(sheet, value, options)
    cells = [(a // sheet.width, b // sheet.width) for _, a, b in links]
    return [
        (one, other)
        for (one, (a, b)), (other, (c, d)) in combinations(zip(links, cells, strict=True), 2)
        if sheet.peers[b] >> d & 1 and len({a, b, c, d}) == 4
    ]


def turbot_fish(at: Position) -> Iterator[Move]:
    sheet, marks = at.sheet, at.marks & at.sheet.everywhere
    for value in _new_values(at):
        for (one, a, b), (other, c, d) in _joined_links(*_places_of(at, value)):
            if strikes := marks & sheet.rivals[a] & sheet.rivals[c]:
                said = (
                    "The {1:digit} of {0:name} is in {1:any_cell}, and that of {2:name} is in "
                    "{3:any_cell}. {4:cells} see each other, and cannot both be {1:digit}, so "
                    "{5:any_cell} must be. So {6:seers}."
                )
                ours, theirs = 1 << a | 1 << b, 1 << c | 1 << d
                inner, ends = 1 << b | 1 << d, 1 << a | 1 << c
                why = Phrase(said, one, ours, other, theirs, inner, ends, (strikes, ends))
                name = _name_of_turbot(at, one, other, inner)
                basis = _places(at, one, value) | _places(at, other, value)
                yield Move(why, basis, 0, strikes, (one.source, other.source), inner | ends, name)


def _places(at: Position, house: Area, value: int) -> int:
    return mask_of(cell * at.sheet.width + value for cell in house.cells)


def _name_of_turbot(at: Position, one: Area, other: Area, inner: int) -> Phrase | None:
    if one not in at.sheet.lines or other not in at.sheet.lines:
        return None
    if set(one.cells) & set(other.cells):
        return Phrase("two-string kite")
    cells = set(at.sheet.cells_of(inner))
    is_level = any(cells <= set(line.cells) for line in at.sheet.lines)
    return Phrase("skyscraper") if is_level else None


def _cells_with(at: Position, count: int) -> dict[int, int]:
    digits = at.options[: len(at.sheet.cells)]
    return dict(compress(enumerate(digits), map(count.__eq__, map(int.bit_count, digits))))


def wing(at: Position, pivot_digits: int) -> Iterator[Move]:
    """A pivot with xy, or xyz, sees one cell with xz and one with yz."""
    sheet, pairs = at.sheet, _cells_with(at, 2)
    with_two, new = mask_of(pairs), mask_of(c for c in pairs if sheet.digits(at.news, c))
    for pivot, own in _cells_with(at, pivot_digits).items():
        if not (sheet.peers[pivot] & new or sheet.digits(at.news, pivot)):
            continue
        near = [cell for cell in members(sheet.peers[pivot] & with_two) if pairs[cell] & own]
        for a, b in combinations(near, 2):
            z = pairs[a] & pairs[b]
            if z.bit_count() != 1 or own | z != pairs[a] | pairs[b]:
                continue
            middle, one, other = (at.marks & sheet.span([cell]) for cell in (pivot, a, b))
            ends = at.marks & union(z << cell * sheet.width for cell in (pivot, a, b))
            if strikes := sheet.struck_by_all(ends) & at.marks & sheet.everywhere:
                said = (
                    "{0:cell} is {0:any_digit}. If it is {1:digit}, {1:cell} is {3:digit}; if it "
                    "is {2:digit}, {2:cell} is {3:digit}. In any case, {3:any_cell} is {3:digit}. "
                    "So {4:seers}."
                )
                why = Phrase(said, middle, one & ~ends, other & ~ends, ends, (strikes, ends))
                basis = sheet.span((pivot, a, b))
                yield Move(why, basis, strikes=strikes, seen=basis)


def w_wing(at: Position) -> Iterator[Move]:
    sheet, pairs, marks = at.sheet, _cells_with(at, 2), at.marks & at.sheet.everywhere
    for a, b in [(a, b) for a, b in combinations(pairs, 2) if pairs[a] == pairs[b]]:
        ours, theirs, width = sheet.peers[a], sheet.peers[b], sheet.width
        for x, y in permutations(members(pairs[a])):
            ends = 1 << a * width + y | 1 << b * width + y
            strikes = marks & sheet.struck_by_all(ends)
            for house, c, d in _strong_links(*_places_of(at, x)) if strikes else ():
                if ours >> c // width & theirs >> d // width & 1:
                    said = (
                        "{0:cells} are each {0:any_digit}. If both were {1:digit}, they would "
                        "strike it from {1:cells}, its only places in {2:name}. So "
                        "{3:any_cell} is {3:digit}, and {4:seers}."
                    )
                    both, places = at.marks & sheet.span((a, b)), 1 << c | 1 << d
                    why = Phrase(said, both, places, house, ends, (strikes, ends))
                    basis = sheet.span((a, b)) | _places(at, house, x)
                    yield Move(why, basis, 0, strikes, (house.source,), both | places)
