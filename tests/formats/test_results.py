"""Results as JSON Lines."""

import json

import pytest

from twinsudoku.base.errors import InputError
from twinsudoku.core.result import Progress, Result
from twinsudoku.formats.results import read_results, result_from_dict, result_to_dict

RESULT = Result(
    name="a.txt", board="." * 16, status="feasible", givens="both", differing=4, bound=12,
    bound_source="cpsat", minimal=True, seconds=0.5, seed=7, trace=(Progress(0.1, 4, 12),),
)  # fmt: skip


def test_a_result_survives_json_without_its_trace():
    data = json.loads(json.dumps(result_to_dict(RESULT)))
    assert next(iter(data.items())) == ("format", 3)
    assert "trace" not in data
    assert result_from_dict(data | {"added_later": 1}) == RESULT


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "newer"),
        ({"format": None}, '"format": 1'),
        ({"status": "best"}, 'status must be "optimal" or'),
        ({"differing": True}, "differing must be a whole number or null, not true"),
        ({"seconds": "1"}, "seconds must be a number"),
        ({"board": None}, "board must be text"),
    ],
)
def test_a_field_of_the_wrong_type_is_named(change, message):
    with pytest.raises(InputError, match=message):
        result_from_dict(result_to_dict(RESULT) | change)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ('{"format": 1, "na', "broken JSON"),
        ('{"format": 1}', "the result has no"),
        ("[]", "a res"),
        ('{\n  "format": 1\n}', "this JSON is indented"),
    ],
)
def test_results_are_streamed_with_their_line_numbers(tmp_path, last, message):
    path = tmp_path / "results.jsonl"
    path.write_text(f"\n{json.dumps(result_to_dict(RESULT))}\n{last}", encoding="utf-16")
    results = read_results(path)
    assert next(results) == (2, RESULT, None)
    with pytest.raises(InputError, match=f"results.jsonl, line 3: {message}"):
        next(results)
