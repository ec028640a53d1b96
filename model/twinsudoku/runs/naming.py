"""Names one file for each puzzle of a directory."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from twinsudoku.core.board import Board

_LONGEST_NAME = 150
"""In bytes. File systems allow 255, and the stem, a number and the suffix come on top."""


class BoardFiles:
    """The board `a/b.txt:2` gets `FOLDER/STEM-a-b-2.SUFFIX`, after the parts of `template`."""

    def __init__(self, template: Path, boards: Iterable[Board], puzzles: int, out: Path) -> None:
        self.template, self._puzzles = template, puzzles
        if out in template.parents:
            template.parent.mkdir(parents=True, exist_ok=True)
        self._labels: dict[str, tuple[str, int]] = {}
        """By a board's name: its label, and how many files before its own have that label."""
        used = Counter[str]()
        for board in boards:
            label = _label(board.name)
            self._labels[board.name] = label, used[label.casefold()]
            used[label.casefold()] += puzzles  # some file systems ignore letter case

    def path(self, name: str, number: int) -> Path:
        label, before = self._labels[name]
        label += f"~{before + number}" if before + number > 1 else ""
        return self.template.with_stem(f"{self.template.stem}-{label}")

    def paths(self) -> Iterable[Path]:
        return (self.path(name, n + 1) for name in self._labels for n in range(self._puzzles))


def _label(name: str) -> str:
    bare = re.sub(r"\.\w+(?=(:\d+)?$)", "", name)
    short = re.sub(r"\W+", "-", bare).encode()[-_LONGEST_NAME:].decode(errors="ignore")
    return short.strip("-") or "board"
