"""The `define` line, which gives a setter's own rule its name, look, sentence and test."""

import keyword
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief
from twinsudoku.rules.base import KINDS
from twinsudoku.rules.formula import FUNCTIONS, parse_test
from twinsudoku.rules.syntax import KEEP, words_of

DEFINE = "define"
MOST_DEFINITIONS = 20
LOOKS = ("line", "cage", "dot")
COLOURS = {
    "orange": "#f79b33",
    "purple": "#b56ee0",
    "olive": "#a3ad3c",
    "yellow": "#ebcd00",
    "blue": "#6f96f5",
    "red": "#f0635a",
}
"""In the order in which they are given out. Only the last two are also those of built-in lines."""

_MOST_VARIABLES = 6
_LONGEST = {"name": 30, "sentence": 500, "test": 2000}
_LONGEST_LINE = 10_000
_QUOTE = "[\"'\u2018-\u201f\xab\xbb]"
# The sentence may hold quotes, colons and `#`. It ends where only a test and a comment are left.
_LINE = re.compile(
    r"\W*define\s+(?P<name>[^\s(]+)\s*\((?P<variables>[^()]*)\)(?P<look>[\w\s]*)"
    rf"{_QUOTE}(?P<sentence>.*?){_QUOTE}\s*+:\s*+(?P<test>(?:(?!{_QUOTE}\s*:)[^#])++)(?:#.*)?",
    re.IGNORECASE | re.DOTALL,
)
_SPREADSHEET_CELL = re.compile(r'[\s,;]*"(.*)"[\s,;]*')
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_EXAMPLE = 'define less(a, b) line "Digits rise along an orange line.": a < b'


class Definition(NamedTuple):
    name: str
    variables: tuple[str, ...]
    colour: str
    look: str
    sentence: str
    test: str

    def __str__(self) -> str:
        head = f"{self.name}({', '.join(self.variables)}) {self.colour}".strip()
        return f'{DEFINE} {head} {self.look} "{self.sentence}": {self.test}'


def is_definition(line: str) -> bool:
    return words_of(line)[:1] == [DEFINE]


def parse_definition(line: str, known: Mapping[str, Definition]) -> Definition:
    """`known` has the board's earlier definitions, by name."""
    fields = _fields(line)
    name, test = fields["name"].lower(), " ".join(fields["test"].lower().split()).rstrip(",; ")
    variables = tuple(fields["variables"].lower().replace(",", " ").split())
    *colours, look = fields["look"].lower().split() or [""]
    if not re.fullmatch("[a-z][a-z0-9_-]*", name):
        raise InputError(f"{brief(name)} is no name for a rule; use a to z, and then also digits")
    if name in KINDS or name in (DEFINE, KEEP):
        raise InputError(f"{name} is built in; give your rule another name")
    if look not in LOOKS or (colours and " ".join(colours) not in COLOURS):
        raise InputError(
            f"{brief(fields['look'].strip())} is no look; write line, cage or dot, "
            f"alone or after one of {', '.join(COLOURS)}"
        )
    _check_variables(variables)
    parse_test(test, variables)
    usual = known[name].colour if name in known else _next_colour(look, known.values())
    colour = colours[0] if colours else usual
    definition = Definition(name, variables, colour, look, _sentence(fields["sentence"]), test)
    if known.get(name, definition) != definition:
        raise defined_twice(name)
    if len({*known, name}) > MOST_DEFINITIONS:
        raise InputError(f"over the limit of {MOST_DEFINITIONS} definitions")
    return definition


def defined_twice(name: str) -> InputError:
    return InputError(f"{name} is defined twice, in different ways")


def definition_lines(definitions: Iterable[Definition]) -> Iterator[str]:
    """Name a colour only where reading the lines would give another."""
    ordered = sorted(dict.fromkeys(definitions), key=lambda each: [*COLOURS].index(each.colour))
    for place, each in enumerate(ordered):
        is_usual = each.colour == _next_colour(each.look, ordered[:place])
        yield str(each._replace(colour="") if is_usual else each)


def _next_colour(look: str, earlier: Iterable[Definition]) -> str:
    """Return the first of the colours that this look has least often."""
    return min(COLOURS, key=[each.colour for each in earlier if each.look == look].count)


def _fields(line: str) -> dict[str, str]:
    if len(line) > _LONGEST_LINE:
        raise InputError(f"this definition is over the limit of {_LONGEST_LINE:,} characters")
    if "\N{REPLACEMENT CHARACTER}" in line:
        raise InputError("this definition has a letter that cannot be read; save the file as UTF-8")
    if cell := _SPREADSHEET_CELL.fullmatch(line):
        line = cell[1].replace('""', '"')
    if not (match := _LINE.fullmatch(line)):
        raise InputError(f"a definition is one line, such as: {_EXAMPLE}")
    for part, longest in _LONGEST.items():
        if len(match[part].strip()) > longest:
            raise InputError(f"the {part} is over the limit of {longest:,} characters")
    return match.groupdict()


def _check_variables(variables: tuple[str, ...]) -> None:
    if not 1 <= len(variables) <= _MOST_VARIABLES:
        raise InputError(f"a definition has 1 to {_MOST_VARIABLES} variables, not {len(variables)}")
    for each in variables:
        is_taken = keyword.iskeyword(each) or each in FUNCTIONS
        if is_taken or not re.fullmatch("[a-z][a-z0-9_]{0,29}", each):
            raise InputError(f"{brief(each)} cannot be a variable; use a letter, such as a")
        if variables.count(each) > 1:
            raise InputError(f"the variable {each} is named twice")


def _sentence(typed: str) -> str:
    sentence = re.sub(r'\\+"', '"', typed).replace("\t", " ").strip()
    if control := _CONTROL.search(sentence):
        raise InputError(f"the sentence holds the control character {control[0]!a}")
    if not sentence:
        raise InputError("the sentence is empty; it is all that a player learns of the rule")
    return sentence
