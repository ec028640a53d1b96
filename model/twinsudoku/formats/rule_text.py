"""The lines of a `[rules]` section."""

from collections.abc import Callable, Iterable

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.formats.source import on_line
from twinsudoku.rules import KINDS, Rule, RuleError, compile_rules, layout_of, parse_rule
from twinsudoku.rules.compiler import doubt_about
from twinsudoku.rules.contents import Only
from twinsudoku.rules.syntax import is_cell, words_of

MAX_RULE_WORDS = 100_000


def rule_names() -> list[str]:
    return list(KINDS)


def only_rule(cell: int, digits: Iterable[int]) -> Rule:
    return Only((cell,), tuple(sorted(digits)))


def looks_like_rule(line: str) -> bool:
    """Tell a rule, even a misspelt one that names cells, from a title such as `Thermo by me`."""
    name, *words = words_of(line) or [""]
    if name == "regions":  # any words would do as labels, so go by their number
        return len("".join(words)) in [size * size for size in SIZES]
    if any(map(is_cell, words)):
        return name in KINDS or (name.isalpha() and all(map(is_cell, words)))
    if name not in KINDS or (KINDS[name].names_cells() and not words):
        return False
    try:
        parse_rule([name, *words], SIZES[-1])
    except InputError:
        return False
    return True


class RuleSection:
    """A file's rules. Its boards may differ in size, and a cell's number depends on that."""

    def __init__(self, lines: Iterable[tuple[int, str]], notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._lines: list[tuple[int, list[str]]] = []
        total = 0
        for number, line in lines:
            words = words_of(line)
            if words and words != ["[rules]"] and not words[0].startswith("//"):
                self._lines.append((number, words))
                total += len(words)
            if total > MAX_RULE_WORDS:
                raise InputError(f"line {number}: over the limit of {MAX_RULE_WORDS:,} rule words")

    def for_size(self, size: int, beside: tuple[Rule, ...] = ()) -> tuple[Rule, ...]:
        """Return the rules that a board brings itself and then these, checked together."""
        numbered = []
        for number, words in self._lines:
            with on_line(number):
                numbered.append((parse_rule(words, size), number))
        rules = (*beside, *(rule for rule, _ in numbered))
        if not rules:
            return ()
        try:
            compile_rules(size, rules)
        except RuleError as error:
            lines = [f"line {number}: " for rule, number in numbered if rule == error.rule]
            raise InputError("".join(lines[:1]) + str(error)) from None
        layout = layout_of(size, rules)
        doubts = {rule: doubt_about(rule, layout) for rule in dict(numbered)}
        for rule, number in numbered:
            if doubt := doubts[rule]:
                self._notify(f"line {number}: {doubt}")
        return rules
