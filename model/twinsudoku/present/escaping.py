"""Keeps text from a user's file from acting as anything but text."""

import re

_LONGEST_HEADING = 300
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def plain(text: str) -> str:
    """Return the text with line breaks, escape codes and other control characters spelt out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def printable(heading: str) -> str:
    """Return a heading for a picture, where any space will do, and joiners shape letters."""
    text = " ".join(heading.split())
    return _spelt_out(text[:_LONGEST_HEADING] + "..." * (len(text) > _LONGEST_HEADING))


def printable_lines(text: str) -> list[str]:
    """As `printable`, for a text that is kept whole, with its line breaks."""
    return [_spelt_out(" ".join(line.split())) for line in text.splitlines() if line.strip()]


def _spelt_out(text: str) -> str:
    return re.sub(f"[^{_JOINERS}]+", lambda run: plain(run[0]), text)
