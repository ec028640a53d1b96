"""The lines of a `[rules]` section."""

import re
from collections.abc import Iterable
from itertools import chain

from twinsudoku.base.errors import InputError
from twinsudoku.formats.source import Source, Tell, on_line
from twinsudoku.rules import (
    Rule,
    RuleError,
    compile_rules,
    define,
    definitions_in,
    layout_of,
    parse_rule,
)
from twinsudoku.rules.compiler import doubt_about
from twinsudoku.rules.definition import is_definition
from twinsudoku.rules.groups import Partition
from twinsudoku.rules.syntax import words_of

MAX_RULE_WORDS = 100_000

_HEADER = re.compile(r"\[\s*rules\s*\]", re.I)


class RuleSection:
    """A file's rules. Its boards may differ in size, and a cell's number depends on that."""

    def __init__(
        self, lines: Iterable[tuple[int, str]], tell: Tell, start: int | None = None
    ) -> None:
        self.start = start
        """The number of the `[rules]` line, if there is one."""
        self._tell = tell
        self._lines: list[tuple[int, list[str]]] = []
        self._definitions: list[tuple[int, str]] = []
        total = 0
        for number, line in lines:
            words = words_of(line)
            if words and words != ["[rules]"] and not words[0].startswith("//"):
                if is_definition(line):
                    self._definitions.append((number, line))
                else:
                    self._lines.append((number, words))
                total += len(words)
            if total > MAX_RULE_WORDS:
                raise InputError(f"over the limit of {MAX_RULE_WORDS:,} rule words", number)

    def for_size(self, size: int, own: tuple[Rule, ...] = ()) -> tuple[Rule, ...]:
        """Return the rules that a board brings itself and then these, checked together."""
        numbered, defined, defined_on = [], definitions_in(own), {}
        for number, line in self._definitions:
            with on_line(number):
                defined_on[define(line, size, defined).name] = number
        for number, words in self._lines:
            with on_line(number):
                numbered.append((parse_rule(words, size, defined), number))
        shared = tuple(rule for rule, _ in numbered)
        used = definitions_in((*own, *shared))
        for name, number in defined_on.items():
            if name not in used:
                self._tell(number, f"{name} is defined, but no line gives it cells")
        if not own and not shared:
            return ()
        try:
            # A frame may draw the very regions that a rule gives, in other words.
            said = [_regions(rule, size) for rule in shared if isinstance(rule, Partition)]
            rules = (*(rule for rule in own if _regions(rule, size) not in said), *shared)
            compile_rules(size, rules)
        except RuleError as error:
            error.line = next((number for rule, number in numbered if rule == error.rule), None)
            raise
        layout = layout_of(size, rules)
        doubts = {rule: doubt_about(rule, layout) for rule in set(shared)}
        for rule, number in numbered:
            if doubt := doubts[rule]:
                self._tell(number, doubt)
        return rules


def _regions(rule: Rule, size: int) -> object:
    return layout_of(size, (rule,)).regions if isinstance(rule, Partition) else None


def find_rules(source: Source, tell: Tell) -> RuleSection:
    """The rules come last in a file, but must be known before its first board is handed on."""
    lines = source.lines()
    for number, line in lines:
        if header := _HEADER.match(line.replace("\ufeff", " ").lstrip(' \t\xa0",;')):
            first = line.partition(header[0])[2]
            return RuleSection(chain([(number, first)], lines), tell, number)
        while lines.take_block(lambda text: "[" not in text or not _HEADER.search(text)):
            pass
    return RuleSection((), tell)
