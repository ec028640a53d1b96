"""Rules that a setter defines: what they mean, what is refused, and where they travel."""

import json
import pickle
import random
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import pytest

import brute
from rules.examples import board_with
from twinsudoku import Board, InputError, Settings, read_boards, solutions, solve, verify
from twinsudoku.formats import board_text, parse_board
from twinsudoku.formats.fpuzzles_out import fpuzzles_json
from twinsudoku.rules import compile_rules
from twinsudoku.rules.depiction import Depiction
from twinsudoku.rules.formula import evaluate, parse_test
from twinsudoku.rules.truth_table import truth_table
from twinsudoku.runs.jobs import board_key

SENTENCE = 'Digits "rise", {x} $1 & $2 <b>#1</b>: don\'t [rules] \N{OWL}'
NUMBER = "(a * 83521 + b * 4913 + c * 289 + d * 17 + e)"
SCRAMBLED = f"({NUMBER} * {NUMBER} % 1000003 % 7919)"
RULES = [
    f'define near(a, b) line "{SENTENCE}": abs(a - b) < 3',
    'define big(a, b, c) cage "Two outweigh the third.": a + b > c',
    'define low(a) dot "Low!": a < 4',
    "near r1c1 r1c2 r2c3",
    "big r3c1 r3c2 r4c1",
    "low r4c4",
]


def read(*lines, size=4, notify=pytest.fail):
    (board,) = read_boards("\n".join(["." * size**2, "[rules]", *lines]), notify=notify)
    return board


def random_test(rng, depth):
    if not depth:
        return rng.choice("aabbcc0123")
    form = rng.choice(
        [
            "{} + {}",
            "{} - {}",
            "{} * {}",
            "{} // {}",
            "{} % {}",
            "-{}",
            "+{}",
            "not {}",
            "{} and {}",
            "{} or {} or {}",
            "{} == {}",
            "{} != {}",
            "{} < {} <= {}",
            "{} > {} >= {}",
            "{} in ({}, {})",
            "{} < {} not in [{}]",
            "abs({})",
            "min({}, {})",
            "max({}, {}, {})",
        ]
    )
    return f"({form.format(*(random_test(rng, rng.randrange(depth)) for _ in range(3)))})"


def test_both_evaluators_agree_with_python_on_values_and_on_dividing_by_zero():
    rng, variables, outcomes = random.Random(1), ("a", "b", "c"), set()
    cases = [dict(zip(variables, each, strict=True)) for each in product((1, 2, 3, 4), repeat=3)]
    for test in (random_test(rng, 4) for _ in range(600)):
        try:
            tree = parse_test(test, variables)
        except InputError as error:
            assert "always true" in str(error)
            continue
        try:
            code = compile(test, "test", "eval")
            expected = [eval(code, {}, case) for case in cases]
        except ZeroDivisionError:
            outcomes.add("zero")
            with pytest.raises(InputError, match="divides by zero"):
                truth_table(test, variables, 4)
        else:
            outcomes.add(all(expected))
            assert [evaluate(tree, case) for case in cases] == expected, test
            assert [*truth_table(test, variables, 4).flat] == [*map(bool, expected)], test
    assert outcomes == {"zero", True, False}


@pytest.mark.parametrize(
    ("head", "test", "cells", "runs"),
    [
        ("(a) dot", "a % 2", "r2c2", [[5]]),
        ("(a) line", "a > 1", "r1c1-r1c3", [[0], [1], [2]]),
        ("(a, b) line", "a < b + 2", "r2c2 r1c2 r1c1", [[5, 1], [1, 0]]),
        ("(a, b) dot", "a != b and 2 % (a - b) == 0", "r1c1 r3c3", [[0, 10]]),
        ("(a, b, c) line", "a + b > 2 * c - 2", "r1c1-r1c4", [[0, 1, 2], [1, 2, 3]]),
        ("(a, b, c) line", "a + c > b + 1", "r1c1 r2c3 r1c1", [[0, 6, 0]]),
        ("(a, b, c, d) line", "a + c > b + d", "r1c1 r2c3 r1c1 r4c4", [[0, 6, 0, 15]]),
        ("(a, b, c, d, e, f) cage", "a * b + c == d * e - f", "r1c2:r3c3", [[1, 2, 5, 6, 9, 10]]),
    ],
)
def test_the_counter_and_the_judge_find_the_grids_that_pass_the_test(head, test, cells, runs):
    board = read(f'define own{head} "S.": {test}', f"own {cells}")
    expected = {
        grid
        for grid in brute.solutions(Board(4, "." * 16))
        if all(
            eval(test, dict(zip("abcdef", (int(grid[c]) for c in r), strict=False))) for r in runs
        )
    }
    assert 0 < len(expected) < 288
    assert set(solutions(board)) == set(brute.solutions(board)) == expected


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("(a) dot \"S\": __import__('os').getpid() > a", "__import__"),
        ('(a) dot "S": a < 9 ** 9 ** 9 ** 9', "'**' is not allowed"),
        ('(a) dot "S": a / 2 == 1', "'/' is not allowed"),
        ('(a) dot "S": a.real > 1', "'a.real' is not allowed"),
        ('(a) dot "S": a > 1.5', "'1.5' is not allowed"),
        ('(a) dot "S": a is 1', "'a is 1' is not allowed"),
        ('(a) dot "S": a = 1', "cannot be read at '= 1'"),
        ('(a) dot "S": a < z', "'z' is none of the variables"),
        ('(a) dot "S": min(a) > 1', "two or more"),
        ('(a) dot "S": a == 1 or 2', "always true"),
        ('(a, b) dot "S": a > 1 or 4 // (a + 1 - b)', "divides by zero when a = 1, b = 2"),
        (f'(a) dot "S": {"-" * 1900}a', "50 operations"),
        (f'(a) dot "S": {"a + " * 51}a', "50 operations"),
        (f'(a) dot "S": {" * ".join("a" * 17)} > 0', "10^18"),
        (f'(a) dot "S": a < {"9" * 30}', "10^18"),
        (f'(a) dot "S": a in ({"1, " * 700})', "test is over the limit of 2,000"),
        (f'(a, b, c, d, e) cage "S": a in ({"1, " * 100})', "steps, over the limit"),
        ('(a, b, c, d, e, f) cage "S": a < b', "16,777,216 cases"),
        (f'(a, b, c, d, e) cage "S": {SCRAMBLED} * {SCRAMBLED} % 997 % 2', "100,000 parts"),
        ('(a, b, c, d, e, f, g) cage "S": a < b', "1 to 6 variables"),
        ('(a, a) dot "S": a < 2', "a is named twice"),
        ('(min) dot "S": 1', "cannot be a variable"),
        ('(a) blob "S": a < 2', "'blob' is no look"),
        ('(a) mauve dot "S": a < 2', "'mauve dot' is no look"),
        ('(a) dot "": a < 2', "sentence is empty"),
        ('(a) dot "\x1b[2J": a < 2', "control character"),
        ('(a) dot "caf\N{REPLACEMENT CHARACTER}": a < 2', "UTF-8"),
        ("(a) dot: a < 2", "such as: define"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_definition_is_refused_on_its_line(rest, cause):
    with pytest.raises(InputError) as error:
        read("own r1c1", f"define own{rest}", size=16)
    assert error.value.line == 4
    assert cause in error.value.cause


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("near r1c1", "near needs 2 or more cells, not 1"),
        ("big r1c1-r1c4", "big needs 3 cells, not 4"),
        ("big r1c1 r1c2 r1c1", "r1c1 twice"),
        ("low r1c1 3", "takes cells like r1c2, not '3'"),
        ("neer r1c1 r1c2", "did you mean near"),
        ('define low(a) dot "Low!": a < 3', "low is defined twice"),
        ('define thermo(a) dot "S": a < 3', "thermo is built in"),
    ],
)
def test_a_bad_use_or_name_is_refused_on_its_line(line, cause):
    with pytest.raises(InputError, match=f"line 9: .*{cause}"):
        read(*RULES, line)


def test_definitions_are_limited_and_must_be_under_rules_and_used():
    with pytest.raises(InputError, match="line 23: over the limit of 20 definitions"):
        read(*(f'define own{n}(a) dot "S": a < 3' for n in range(21)))
    with pytest.raises(InputError, match=r"line 1: .* goes under a \[rules\] line"):
        list(read_boards(f"{RULES[2]}\n{'.' * 16}"))
    notices = []
    assert read(RULES[2], notify=notices.append).rules == ()
    assert notices == ["text, line 3: low is defined, but no line gives it cells"]


@pytest.mark.parametrize(
    "line",
    [
        'DEFINE Low (A)  DOT "Say "low": #1, {x}." : A < 4  # was "high": a > 4',
        'define low(a) orange dot \u201cSay "low": #1, {x}.\u201d:a < 4',
        "define low(a) dot 'Say \"low\": #1, {x}.': a < 4",
        r'define low(a) dot "Say \"low\": #1, {x}.": a < 4',
        '"define low(a) dot ""Say ""low"": #1, {x}."": a < 4",,,',
    ],
)
def test_a_definition_is_read_as_people_type_and_save_it(line):
    assert board_text(read(line, "LOW R1C1")).splitlines()[2:] == [
        'define low(a) dot "Say "low": #1, {x}.": a < 4',
        "low r1c1",
    ]


def test_two_meanings_of_one_name_are_never_confused():
    low, high = (read(f'define own(a) dot "S": a {sign} 2', "own r1c1") for sign in "<>")
    assert low != high and board_key(low) != board_key(high)
    assert compile_rules(4, low.rules) != compile_rules(4, high.rules)
    with pytest.raises(InputError, match="own is defined twice"):
        compile_rules(4, low.rules + high.rules)


def test_a_board_survives_python_text_a_pickle_and_a_link():
    board = read(*RULES)
    assert board_text(board).splitlines()[2:] == RULES
    assert board_with(*RULES, size=4) == board_with(*board.rules[:2], RULES[2], "low r4c4", size=4)
    assert board_with(*board.rules, "low r1c4", size=4) == read(*RULES, "low r1c4")
    assert parse_board(board_text(board)) == pickle.loads(pickle.dumps(board)) == board
    assert list(read_boards(fpuzzles_json(board), notify=pytest.fail)) == [board]
    written = json.loads(fpuzzles_json(board))
    assert [len(written[key]) for key in ("line", "cage", "circle")] == [1, 1, 1]


def test_a_rule_keeps_its_colour_when_an_earlier_one_goes():
    board = read(*RULES, 'define odd2(a) dot "Purple is odd.": a % 2', "odd2 r2c2")
    alone = replace(board, rules=board.rules[-1:])
    assert "odd2(a) purple dot" in board_text(alone)
    assert parse_board(board_text(alone)) == alone


@pytest.mark.parametrize(
    ("heads", "uses", "openings"),
    [
        (["p(a, b) line"], ["p r1c1 r1c2"], ["Orange line, read from its bulb"]),
        (["p(a, c, b) line"], ["p r1c1-r1c3"], ["Orange line, read from its bulb"]),
        (
            ["p(a, b, c) line"],
            ["p r1c1 r1c2 r3c3"],
            ["Orange line at r1c1 r1c2 r3c3, in that order"],
        ),
        (["p(c, a, d) line"], ["p r1c1-r1c3"], ["Orange line"]),
        (["p(a, b) cage"], ["p r1c1 r1c2"], ["Orange cage marked p, in reading order"]),
        (
            ["p(a, b) dot"],
            ["p r1c1 r1c2", "p r2c2 r2c1"],
            ["Orange dot at r1c1 r1c2, in that order"],
        ),
        (
            ["p(a) dot", "q(a) dot"],
            ["p r1c1", "q r2c2"],
            ["Orange dot marked P", "Purple dot marked Q"],
        ),
        (
            ["p(a) dot", "pp(a) dot"],
            ["p r1c1", "pp r2c2"],
            ["Orange dot at r1c1", "Purple dot at r2c2"],
        ),
        (
            ["p(a) line", "q(a) orange line"],
            ["p r1c1 r1c2", "q r2c1 r2c2"],
            ["Orange line at r1c1 r1c2", "Orange line at r2c1 r2c2"],
        ),
        (["p(a) blue line"], ["p r1c1 r1c2", "slowthermo r3c1-r3c3"], ["Blue line at r1c1 r1c2"]),
    ],
)
def test_the_key_tells_rules_apart_and_gives_the_order_of_cells(heads, uses, openings):
    lines = [
        f'define {head} "S.": a < {"b" if "b," in head or "b)" in head else 3}' for head in heads
    ]
    captions = Depiction(4, read(*lines, *uses).rules).captions
    assert [
        each.sentence.split(": S.")[0] for each in captions if ": S." in each.sentence
    ] == openings


def test_the_key_keeps_built_in_rules_off_a_cage_of_ones_own():
    for extra in ([], ["cage 3 r1c3 r1c4"]):
        captions = Depiction(4, read(*RULES, *extra).rules).captions
        assert any("do not count it as a cage" in each.sentence for each in captions) == bool(extra)


def test_a_definition_goes_with_its_last_use():
    lines = [f'define is{n}(a) dot "S.": a == {n}' for n in range(1, 5)]
    lines += ['define any(a) dot "Any.": a > 0', "any r2c1"]
    lines += [f"is{n} r{cell // 4 + 1}c{cell % 4 + 1}" for cell, n in enumerate("12343412")]
    lines += ["is2 r3c1", "is4 r4c1"]
    result = solve(board_with(*lines, size=4), Settings(clues="rules", seed=1))
    assert not verify(result).faults
    names = [line.replace("(", " ").split() for line in result.puzzle_rules]
    defined = {words[1] for words in names if words[0] == "define"}
    assert defined == {words[0] for words in names} - {"define"}
    assert defined and "any" not in defined


def test_verify_rejects_a_result_whose_definition_was_changed():
    result = solve(read(*RULES), Settings(seed=1))
    rules = tuple(line.replace("a < 4", "a < 5") for line in result.puzzle_rules)
    assert "lacks the rule low" in " ".join(verify(replace(result, puzzle_rules=rules)).faults)


def test_the_sentence_reaches_every_output_as_text(run, write, tmp_path):
    path, picture = write("." * 16, "[rules]", *RULES), tmp_path / "a.svg"
    shown = run("solve", path, "--seed", 1, "--picture", picture).out
    assert f"near: {SENTENCE}" in shown and " clues; minimal" in shown
    assert ElementTree.parse(picture).getroot().tag.endswith("svg")
    assert RULES[0] in run("analyse", path).out
    saved = write(run("solve", path, "--seed", 1, "--json").out, name="a.jsonl")
    assert RULES[0] in run("convert", saved, "--to", "grid").out
    first = run("convert", saved, "--to", "fpuzzles").out
    assert SENTENCE in json.loads(first)["ruleset"] and "Find both" in first
    again = run("convert", write(first, name="a.json"), "--to", "fpuzzles")
    assert (again.out, again.err) == (first, "")
