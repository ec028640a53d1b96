"""Which fonts draw a text, and how wide it comes out."""

from contextlib import suppress
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

SANS, SERIF = "DejaVu Sans", "DejaVu Serif"
_STAND_IN = "\N{REPLACEMENT CHARACTER}"
_MEASURING_SIZE = 100


def with_fonts(text: str) -> tuple[str, list[str]]:
    """Find installed fonts for a title in another script, and mark what none of them has."""
    if text.isascii():
        return text, []
    fonts = {each: _font_with(each) for each in text}
    drawable = "".join(each if fonts[each] else _STAND_IN for each in text)
    return drawable, sorted({font for font in fonts.values() if font and font != SANS})


def lacking(text: str) -> str:
    """Return the letters of a text that no installed font has."""
    return "".join(each for each in dict.fromkeys(text) if not _font_with(each))


def wrapped(text: str, width: float, *, bold: bool = False) -> list[str]:
    """Break a text into lines of a width, given in multiples of the font's size."""
    lines: list[str] = []
    line, used = "", 0.0
    for word in text.split():
        needed = sum(_advance(each, bold) for each in f" {word}")
        if line and used + needed <= width:
            line, used = f"{line} {word}", used + needed
            continue
        lines += [line] if line else []
        line, used = "", 0.0
        for each in word:  # some scripts have no spaces
            if line and used + _advance(each, bold) > width:
                lines.append(line)
                line, used = "", 0.0
            line, used = line + each, used + _advance(each, bold)
    return [*lines, line] if line else lines


@lru_cache(maxsize=4096)
def _advance(character: str, bold: bool) -> float:
    drawable, fallbacks = with_fonts(character)
    weight = "bold" if bold and not fallbacks else "normal"
    font = FontProperties(family=[SANS, *fallbacks], weight=weight, size=_MEASURING_SIZE)
    # The bars take in the space on either side of its ink.
    inside, bars = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{drawable}|", "||")
    )
    return (inside - bars) / _MEASURING_SIZE


@lru_cache(maxsize=1024)
def _font_with(character: str) -> str | None:
    fonts = font_manager.fontManager.ttflist
    for font in sorted(fonts, key=lambda font: (font.name != SANS, font.name)):
        regular = (font.weight, font.style, font.stretch) == (400, "normal", "normal")
        # "Last Resort" claims every character, and draws a box for each.
        if regular and not font.name.startswith("Last Resort"):
            with suppress(OSError, RuntimeError):  # a font that has gone, or cannot be opened
                if font_manager.get_font(font.fname).get_char_index(ord(character)):
                    return font.name
    return None
