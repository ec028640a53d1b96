"""`twinsudoku explain`, and its page."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from explaining.puzzles import KILLER, NEEDING, TWINS, classic
from twinsudoku import Board, InputError, Settings, explain, save_results, solve
from twinsudoku.explaining.techniques import TECHNIQUES

PAGE = (Path(__file__).parents[2] / "docs" / "explain.md").read_text(encoding="utf-8")


def test_the_page_s_example_is_what_it_prints(run, write):
    board, printed, hint = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)[:3]
    path = write(board, name="puzzle.txt")
    assert run("explain", path).out == printed
    assert run("explain", path, "--steps", 1).out == hint


def test_the_page_has_every_technique_with_its_score():
    rows = (rf"\| `{t.level}` \| {t.score} \| {t.name}\b" for t in TECHNIQUES)
    assert [row for row in rows if not re.search(row, PAGE)] == []


def test_json_has_the_fields_of_the_function(run):
    (report,) = run("explain", TWINS["basic"], "--json").results
    ours = replace(explain(classic(TWINS["basic"])), name=report["name"])
    assert report == json.loads(json.dumps(asdict(ours)))
    assert (report["solutions"], report["differing"], report["level"]) == (2, 59, "basic")


def test_a_hint_spoils_nothing_more(run):
    report = explain(classic(TWINS["tough"]))
    out = run("explain", TWINS["tough"], "--steps", 1).out
    assert report.steps[0].text in " ".join(out.split())
    assert not re.search(f"tough|Branch|{report.fork}", out)
    (hint,) = run("explain", TWINS["tough"], "--steps", 1, "--json").results
    assert (hint["fork"], hint["level"], len(hint["steps"])) == (None, "tough", 1)
    assert explain(classic(TWINS["tough"]), steps=2).steps == report.steps[:2]


def test_a_saved_result_keeps_its_fork_and_the_order_of_its_grids(run, tmp_path):
    result = solve(Board(4, "." * 16), Settings(seed=1, logic="singles"))
    cells = [cell for cell in range(16) if result.first[cell] != result.second[cell]]
    forks = set()
    for cell in cells:
        for first, second in ((result.first, result.second), (result.second, result.first)):
            fork = f"r{cell // 4 + 1}c{cell % 4 + 1}"
            saved = replace(result, fork=fork, first=first, second=second)
            save_results(saved, tmp_path / "saved.jsonl")
            (report,) = run("explain", tmp_path / "saved.jsonl", "--json").results
            if report["fork"] == fork == explain(saved).fork:
                step = next(step for step in report["steps"] if step["branch"] == 1)
                assert step["places"] == [f"{fork}={first[cell]}"]
                forks.add(fork)
    assert result.fork in forks
    assert len(forks) > 1


@pytest.mark.parametrize(
    ("board", "said"), [("." * 16, "288 solutions"), ("11" + "." * 14, "no solution")]
)
def test_any_other_count_points_to_analyse(run, write, board, said):
    ran = run("explain", write(board))
    assert ran.status == 0
    assert said in ran.out
    assert "analyse" in ran.out


def test_a_limit_is_not_taken_for_a_hard_puzzle(run):
    board = NEEDING["XY-chain"]
    whole, part = explain(classic(board)), explain(classic(board), work_limit=0.001)
    assert (part.stopped, part.level, whole.stopped) == (True, None, False)
    assert 0 < len(part.steps) < len(whole.steps)
    assert part.steps == whole.steps[: len(part.steps)]
    assert "limit was reached" in run("explain", board, "--work-limit", 0.001).out


def test_sentences_use_the_board_s_alphabet():
    (step,) = explain(Board(4, ".234341221434321", alphabet=".ABCD")).steps
    assert (step.text, step.places) == ("The only place for A in box 1 is r1c1.", ("r1c1=1",))


def test_bad_arguments_are_named(run):
    ran = run("explain", "." * 16, "--steps", 0)
    assert ran.status == 2
    assert "steps" in ran.err
    with pytest.raises(InputError, match=r"^board"):
        explain("." * 16)


def test_a_setter_s_own_rule_is_explained_in_its_sentence(run, write):
    rules = 'define up(a, b) dot "Left {0} is one less.": a + 1 == b', "up r1c1 r1c2"
    (report,) = run("explain", write("..343412..434321", "[rules]", *rules), "--json").results
    own = [step["text"] for step in report["steps"] if "up r1c1 r1c2" in step["uses"]]
    assert own
    assert all(text.endswith('The up dot says: "Left {0} is one less."') for text in own)


def test_a_sentence_gives_the_premises_that_it_needs_and_no_others():
    texts = [step.text for step in explain(KILLER).steps]
    assert texts[3].startswith("With no 9 in r2c5, r3c5 or r3c6, the 20 cage at r2c5 can only be")
    assert any(
        text.endswith("130, and cover those cells except r4c7. So r4c7 = 5.") for text in texts
    )
    chain = next(s.text for s in explain(classic(TWINS["expert"])).steps if s.level == "expert")
    assert "so it is 9. But now, by (1) and (3), r7c3 cannot be 1 or 9" in chain
