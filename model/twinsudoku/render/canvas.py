"""Paints a sheet with matplotlib."""

import io
import threading
from contextlib import suppress
from functools import lru_cache

import matplotlib.style
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from twinsudoku.render.shapes import Area, Disc, Label, Layer, Shape, Sheet, Stroke

_POINTS_PER_CELL = 30
_POINTS_PER_INCH = 72
_DOTS_PER_INCH = 150
_MOST_DOTS = 16_000
"""Along one side of a PNG. Only a caption of thousands of rules comes near it."""
_RIM_WIDTH = 0.03
_CAPITAL_HEIGHT = 0.73
"""As a share of the font's size, in the DejaVu fonts that come with matplotlib."""
_SANS, _SERIF = "DejaVu Sans", "DejaVu Serif"

# With no date and no random ids, the same result gives the same file.
_STYLE = {"svg.hashsalt": "twinsudoku", "hatch.linewidth": 0.6, "lines.scale_dashes": False}
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE_LOCK = threading.Lock()


def paint(sheet: Sheet, file_format: str) -> bytes:
    inches = _POINTS_PER_CELL / _POINTS_PER_INCH
    dots = min(_DOTS_PER_INCH, _MOST_DOTS / (max(sheet.width, sheet.height) * inches))
    output = io.BytesIO()
    # matplotlib's settings are global: set the caller's aside meanwhile, one thread at a time.
    with _STYLE_LOCK, matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(sheet.width * inches, sheet.height * inches))
        for shapes, origin, scale in sheet.parts:
            to_inches = Affine2D().scale(scale).translate(*origin)
            to_inches.translate(0, -sheet.height).scale(inches, -inches)
            transform = to_inches + figure.dpi_scale_trans
            for shape in shapes:
                artist = _artist(shape, scale * _POINTS_PER_CELL)
                artist.set_transform(transform)
                artist.set_zorder(Layer.TEXT if isinstance(shape, Label) else shape.layer)
                figure.add_artist(artist)
        figure.savefig(output, format=file_format, dpi=dots, metadata=_METADATA.get(file_format))
    return output.getvalue()


def _artist(shape: Shape, points_per_cell: float) -> Artist:
    match shape:
        case Stroke(points, width, colour, _, dashes):
            xs, ys = zip(*points, strict=True)
            line = Line2D(xs, ys, linewidth=width * points_per_cell, color=colour)
            line.set(solid_capstyle="round", solid_joinstyle="round", dash_joinstyle="round")
            if dashes:
                line.set_dashes([length * points_per_cell for length in dashes])
            return line
        case Area(points, colour, _, hatched):
            if hatched:
                return Polygon(points, fill=False, edgecolor=colour, linewidth=0, hatch="////")
            return Polygon(points, facecolor=colour, linewidth=0)
        case Disc(centre, radius, colour, _, rim):
            width = _RIM_WIDTH * points_per_cell if rim else 0
            return Circle(
                centre, radius, facecolor=colour or "none", edgecolor=rim, linewidth=width
            )
        case Label((x, y), text, size, colour, bold, serif, align):
            text, fallbacks = _with_fonts(text)
            return Text(
                x,
                y + size * _CAPITAL_HEIGHT / 2,
                text,
                color=colour,
                fontsize=size * points_per_cell,
                fontfamily=[_SERIF if serif else _SANS, *fallbacks],
                fontweight="bold" if bold and not fallbacks else "normal",  # they may have no bold
                horizontalalignment=align,
                verticalalignment="baseline",
                parse_math=False,
            )


def _with_fonts(text: str) -> tuple[str, list[str]]:
    """Find installed fonts for a title in another script, and mark what none of them has."""
    if text.isascii():
        return text, []
    fonts = {each: _font_with(each) for each in text}
    drawable = "".join(each if fonts[each] else "\N{REPLACEMENT CHARACTER}" for each in text)
    return drawable, sorted({font for font in fonts.values() if font and font != _SANS})


@lru_cache(maxsize=1024)
def _font_with(character: str) -> str | None:
    fonts = font_manager.fontManager.ttflist
    for font in sorted(fonts, key=lambda font: (font.name != _SANS, font.name)):
        regular = (font.weight, font.style, font.stretch) == (400, "normal", "normal")
        # "Last Resort" claims every character, and draws a box for each.
        if regular and not font.name.startswith("Last Resort"):
            with suppress(OSError, RuntimeError):  # a font that has gone, or cannot be opened
                if font_manager.get_font(font.fname).get_char_index(ord(character)):
                    return font.name
    return None
