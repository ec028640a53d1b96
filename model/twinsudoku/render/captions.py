"""Rules in words: what each kind of drawing means, and the rules that have no drawing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from twinsudoku.board import Board, Rule
from twinsudoku.grid import cell_name
from twinsudoku.render.escaping import plain
from twinsudoku.render.marks import GREATER
from twinsudoku.rules import regions

_KEY = {
    "diagonals": "No digit repeats on a marked diagonal.",
    "distinct": "No digit repeats in a dashed cage.",
    "white": "Digits at a white dot differ by 1{unless}.",
    "black": "Digits at a black dot are in a ratio of 2{unless}.",
    "x": "Digits at an X sum to 10.",
    "v": "Digits at a V sum to 5.",
    GREATER: "A sign points at the smaller digit.",
    "thermo": "Digits rise from a thermometer's bulb.",
    "slowthermo": "Digits rise or stay level from a hollow thermometer's bulb.",
    "whisper": "Neighbours on a thin line (whisper) differ by at least {half}{unless}.",
    "renban": "A wide line (renban) holds a run of distinct digits, in any order.",
    "palindrome": "A dashed line (palindrome) reads the same from either end.",
    "clone": "Hatched cells are clones.",
    "maximum": "A cell with outward arrows is greater than the neighbours beyond them.",
    "minimum": "A cell with inward arrows is less than the neighbours beyond them.",
    "odd": "A cell with a circle is odd.",
    "even": "A cell with a square is even.",
    "only": "A cell with small digits holds one of them.",
}
_EVERYWHERE = {
    "disjoint": "Cells at the same place in their boxes differ.",
    "antiknight": "Anti-knight: cells a knight's move apart differ.",
    "antiking": "Anti-king: cells a king's move apart differ.",
    "nonconsecutive": "Edge neighbours with no dot between them are not consecutive.",
    "negative kropki": "Edge neighbours with no dot between them fit neither dot.",
    "negative black": "Edge neighbours with no dot between them do not fit a black dot.",
    "negative xv": "Edge neighbours with no X or V between them sum to neither 10 nor 5.",
}
_LAYOUTS = ("boxes", "regions")
_ON_CELLS = {
    "distinct": "No digit repeats in",
    "white": "Digits differ by {value} in",
    "black": "Digits are in a ratio of {value} in",
    "x": "Digits sum to 10 in",
    "v": "Digits sum to 5 in",
    "thermo": "Digits rise along",
    "slowthermo": "Digits rise or stay level along",
    "whisper": "Successive digits differ by at least {value} along",
    "renban": "Distinct digits form a run in",
    "palindrome": "Digits read the same from either end along",
}


def captions(
    board: Board, drawn: Iterable[tuple[str, Rule]], stated: Iterable[Rule]
) -> Iterator[tuple[str | None, str]]:
    """Yield paragraphs, each after the kind of drawing that it explains, if any."""
    numbered: dict[str, bool] = defaultdict(bool)
    for kind, rule in drawn:
        numbered["diagonals" if kind == "diagonal" else kind] |= bool(rule.words)
    for kind, meaning in _KEY.items():
        if kind in numbered:
            unless = ", or the number shown" if numbered[kind] else ""
            yield kind, meaning.format(half=_half(board), unless=unless)

    paragraphs: dict[str, list[str]] = defaultdict(list)
    for rule in stated:
        opening, item = _wording(board, rule)
        paragraphs[opening] += [item] if item else []
    for opening, items in paragraphs.items():
        if opening:
            yield None, f"{opening} {'; '.join(items)}." if items else opening

    symbols = board.alphabet[1 : board.size + 1]
    if not "123456789".startswith(symbols) and any(r.name not in _LAYOUTS for r in board.rules):
        yield None, f"In the rules, the symbols {symbols} count as 1 to {board.size}."


def _wording(board: Board, rule: Rule) -> tuple[str, str]:
    """Return an opening, which similar rules share, and what follows it for this rule."""
    names = [cell_name(cell, board.size) for cell in rule.cells]
    cells, words = " ".join(names), " ".join(rule.words)
    if sentence := _EVERYWHERE.get(f"{rule.name} {words}".strip()):
        return sentence, ""
    if rule.name in _ON_CELLS:
        default = {"white": 1, "black": 2}.get(rule.name, _half(board))
        return _ON_CELLS[rule.name].format(value=words or default), cells
    match rule.name:
        case "boxes" | "regions":
            return _layout(board), ""
        case "clone":
            half = len(names) // 2
            return "Clones:", ", ".join(map("{} = {}".format, names[:half], names[half:]))
        case "only":
            return "Candidates:", f"{cells} is one of {words}"
        case "allow":
            return "Allowed pairs:", f"{cells} hold one of {words}"
        case "forbid":
            return "Forbidden pairs:", f"{cells} hold none of {words}"
        case "across":
            return "Between the two solutions:", _across(cells, rule.words)
    return "Other rules:", plain(" ".join([rule.name, *names, *rule.words]))


def _layout(board: Board) -> str:
    """The walls show the regions, but not where there are none."""
    housed = {cell for region in regions(board.size, board.rules) for cell in region}
    if not housed:
        return "There are no boxes."
    loose = [cell_name(cell, board.size) for cell in range(board.size**2) if cell not in housed]
    return f"These cells lie in no region: {' '.join(loose)}." if loose else ""


def _across(cells: str, words: tuple[str, ...]) -> str:
    kind, *pairs = words if cells else words[1:]
    if kind in ("same", "differ"):
        return f"{cells or 'all cells'} must {'agree' if kind == 'same' else 'differ'}"
    amount = "one" if kind == "allow" else "none"
    where = f"where {cells or 'any cells'} differ"
    return f"{where}, the first and the second hold {amount} of {' '.join(pairs)}"


def _half(board: Board) -> int:
    return (board.size + 1) // 2
