"""Names say what a thing is, so none is used for two things."""

import ast
from collections import Counter
from pathlib import Path

import twinsudoku

SOURCES = list(Path(twinsudoku.__file__).parent.rglob("*.py"))


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for source in SOURCES
        for node in ast.parse(source.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert "Board" in names
    assert [name for name, times in names.items() if times > 1] == []


def test_no_two_modules_share_a_name():
    """A command's module is named after the command."""
    names = Counter(s.stem for s in SOURCES if s.parent.name != "cli" and s.stem != "__init__")
    assert "board" in names
    assert [name for name, times in names.items() if times > 1] == []
