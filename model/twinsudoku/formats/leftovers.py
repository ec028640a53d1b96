"""What an editor's document holds besides its givens and rules."""

import re

from twinsudoku.formats.source import MAX_TITLE_LENGTH

ENTRIES = "a player's entries are not givens, and were left out"
MARKS = "pencil marks that are not given ones are a player's notes, and were left out"
PROSE = "the ruleset is prose: a rule that is stated only there is not applied"
DRAWINGS = "drawings and colours were left out: a rule that only they show is not applied"

_NORMAL_RULES = re.compile(r"\W*((normal|standard|classic) (sudoku )?rules( apply)?\W*)?", re.I)


def says_more(prose: object) -> bool:
    """Return whether rules in prose go beyond saying that the usual ones apply."""
    return not _NORMAL_RULES.fullmatch(str(prose or "")[:200])


def heading(value: object) -> str:
    text = value[:MAX_TITLE_LENGTH] if isinstance(value, str) else ""
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
