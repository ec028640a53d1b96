"""The lines of a `[rules]` section."""

import re
from collections.abc import Callable, Iterable

from twinsudoku.board import Rule
from twinsudoku.errors import InputError
from twinsudoku.formats.source import on_line
from twinsudoku.grid import SIZES, cell_name
from twinsudoku.rules import RuleError, compile_rules
from twinsudoku.rules.catalogue import DEFINITIONS

MAX_RULE_WORDS = 100_000

_CELL = re.compile(r"r([0-9]{1,4})c([0-9]{1,4})")
_WORD = re.compile(r'[^\s,;"]+')  # a spreadsheet adds the delimiters and the quotes


def rule_names() -> list[str]:
    return list(DEFINITIONS)


def only_rule(cell: int, digits: Iterable[int]) -> Rule:
    return Rule("only", (cell,), tuple(map(str, sorted(digits))))


def rule_words(line: str) -> list[str]:
    return _WORD.findall(line.partition("#")[0].lower())


def rule_line(rule: Rule, size: int) -> str:
    return " ".join([rule.name, *(cell_name(cell, size) for cell in rule.cells), *rule.words])


def parse_cell(word: str, size: int) -> int | None:
    """Return the cell that a word such as `r1c2` names, or `None` for any other word."""
    match = _CELL.fullmatch(word.lower())
    if not match:
        return None
    row, column = int(match[1]), int(match[2])
    if not (1 <= row <= size and 1 <= column <= size):
        raise InputError(f"{word} is outside the {size}x{size} board")
    return (row - 1) * size + column - 1


def looks_like_rule(line: str) -> bool:
    """Tell a rule, even a misspelt one that names cells, from a title such as `Thermo by me`."""
    name, *words = rule_words(line) or [""]
    cells = [word for word in words if _CELL.fullmatch(word)]
    others = tuple(word for word in words if word not in cells)
    if name == "regions":  # any words would do as labels, so go by their number
        return len("".join(words)) in [size * size for size in SIZES]
    if name in DEFINITIONS:
        return bool(cells) or DEFINITIONS[name].fits(Rule(name, (), others))
    return bool(cells) and name.isalpha() and not others


class RuleSection:
    """A file's rules. Its boards may differ in size, and a cell's number depends on that."""

    def __init__(self, lines: Iterable[tuple[int, str]], notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._lines: list[tuple[int, list[str]]] = []
        total = 0
        for number, line in lines:
            words = rule_words(line)
            if words and words != ["[rules]"] and not words[0].startswith("//"):
                self._lines.append((number, words))
                total += len(words)
            if total > MAX_RULE_WORDS:
                raise InputError(f"line {number}: over the limit of {MAX_RULE_WORDS:,} rule words")

    def for_size(self, size: int, beside: tuple[Rule, ...] = ()) -> tuple[Rule, ...]:
        """Return the rules that a board brings itself and then these, checked together."""
        numbered = [(_parse_rule(number, words, size), number) for number, words in self._lines]
        rules = (*beside, *(rule for rule, _ in numbered))
        if not rules:
            return ()
        try:
            compile_rules(size, rules)
        except RuleError as error:
            lines = [f"line {number}: " for rule, number in numbered if rule == error.rule]
            raise InputError("".join(lines[:1]) + str(error)) from None
        for rule, number in numbered:
            if DEFINITIONS[rule.name].all_differ and len(rule.cells) > size:
                self._notify(
                    f"line {number}: no grid obeys this {rule.name}: it has over {size} cells"
                )
        return rules


def _parse_rule(number: int, words: list[str], size: int) -> Rule:
    name, *rest = words
    with on_line(number):
        cells = [None if name == "regions" else parse_cell(word, size) for word in rest]
    return Rule(
        name,
        tuple(cell for cell in cells if cell is not None),
        tuple(word for word, cell in zip(rest, cells, strict=True) if cell is None),
    )
