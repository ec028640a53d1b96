"""Paints pages that have tens of thousands of shapes.

`canvas` makes an artist of each shape, at a millisecond apiece. Here like shapes are one path, and
a short label is an outline that the file holds once and stamps wherever it is wanted.
"""

import io
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import assert_never

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform

from twinsudoku.present.canvas import CAPITAL_HEIGHT, RIM_WIDTH, own_style
from twinsudoku.present.fonts import SANS, SERIF, with_fonts
from twinsudoku.present.shapes import POINTS_PER_CELL, Area, Disc, Label, Point, Sheet, Stroke

_LONGEST_STAMP = 2
"""A longer label stays text, which a reader can search and copy."""
_MEASURING_SIZE = 100
_HELVETICA_ZOOM = 1.06
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}

_Figure = Stroke | Area | Disc


def paint_many_pages(sheets: Iterable[Sheet], title: str, author: str) -> bytes:
    """As `paint_pages`, but each part of a sheet lies on top of those before it."""
    output = io.BytesIO()
    metadata = {"Title": title, "Author": author, "CreationDate": None}
    with own_style(), PdfPages(output, metadata=metadata) as pages:
        for sheet in sheets:
            inches = POINTS_PER_CELL / 72
            figure = Figure(figsize=(sheet.width * inches, sheet.height * inches))
            figure.add_artist(_Page(sheet))
            pages.savefig(figure)
    return output.getvalue()


class _Page(Artist):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet = sheet

    def draw(self, renderer: RendererBase) -> None:
        for shapes, (left, top), scale in self._sheet.parts:
            unit = scale * POINTS_PER_CELL
            x, y = left * POINTS_PER_CELL, (self._sheet.height - top) * POINTS_PER_CELL
            to_page = Affine2D.from_values(unit, 0, 0, -unit, x, y)
            figures = sorted((s for s in shapes if not isinstance(s, Label)), key=lambda s: s.layer)
            for _, alike in groupby(figures, _style):
                _draw(renderer, tuple(alike), to_page, unit)
            _write(renderer, (s for s in shapes if isinstance(s, Label)), to_page, unit)


class _Stamp(Path):
    def get_extents(self, transform: Transform | None = None, **_: object) -> Bbox:
        """A generous box will do. The exact one, round the curves, costs more than all the rest."""
        return Bbox.from_extents(-1, -1, _LONGEST_STAMP + 1, 2).transformed(transform or Affine2D())


def _style(shape: _Figure) -> tuple[object, ...]:
    match shape:
        case Stroke():
            return Stroke, shape.colour, shape.width, shape.dashes
        case Area():
            return Area, shape.colour, shape.hatched
        case Disc():
            return Disc, shape.colour, shape.rim
        case _:
            assert_never(shape)


@lru_cache(maxsize=1024)
def _path(alike: tuple[_Figure, ...]) -> Path:
    return Path.make_compound_path(
        *(Path.circle(s.centre, s.radius) if isinstance(s, Disc) else Path(s.points) for s in alike)
    )


def _draw(
    renderer: RendererBase, alike: tuple[_Figure, ...], to_page: Affine2D, unit: float
) -> None:
    match alike[0]:
        case Stroke(_, width, colour, _, dashes):
            pen, fill = _pen(renderer, colour, width * unit), None
            pen.set_capstyle("butt" if dashes else "round")
            pen.set_dashes(0, dashes and [length * unit for length in dashes])
        case Area(_, colour, _, hatched):
            pen, fill = _pen(renderer, colour), None if hatched else colour
            if hatched:
                pen.set_hatch("////")
                pen.set_hatch_color(to_rgba(colour))
        case Disc(_, _, fill, _, rim):
            pen = _pen(renderer, rim or "black", RIM_WIDTH * unit if rim else 0)
    renderer.draw_path(pen, _path(alike), to_page, to_rgba(fill) if fill else None)


def _write(renderer: RendererBase, labels: Iterable[Label], to_page: Affine2D, unit: float) -> None:
    stamps = defaultdict[tuple[str, bool, bool, float, str], list[Point]](list)
    for label in labels:
        (x, y), text, look = label.at, label.text, (label.text, label.bold, label.serif)
        x -= (shift := _ALIGNMENTS[label.align]) and shift * label.size * _width(*look)
        at = x, y + label.size * CAPITAL_HEIGHT / 2
        if len(text) > _LONGEST_STAMP:
            _print(renderer, label, to_page.transform(at).tolist(), label.size * unit)
        elif text.strip():
            stamps[*look, label.size, label.colour].append(at)
    for (text, bold, serif, size, colour), places in stamps.items():
        outline, sized = _outline(text, bold, serif), Affine2D().scale(size * unit)
        pen = _pen(renderer, colour)
        renderer.draw_markers(pen, outline, sized, Path(places), to_page, to_rgba(colour))


def _print(renderer: RendererBase, label: Label, at: Point, size: float) -> None:
    """Plain lines are set in Helvetica, which every PDF reader has, as no glyph need be loaded.

    It is narrower than the font for which the lines were broken.
    """
    text, font = _font(label.text, label.bold, label.serif, size)
    if is_plain := text.isascii() and label.align == "left":
        font.set_family("Helvetica")
        font.set_size(size * _HELVETICA_ZOOM)
        font.set_weight("bold" if label.bold else "medium")
    rcParams["pdf.use14corefonts"] = is_plain  # `own_style` puts it back
    renderer.draw_text(_pen(renderer, label.colour), at[0], at[1], text, font, 0)


def _pen(renderer: RendererBase, colour: str, width: float = 0) -> GraphicsContextBase:
    pen = renderer.new_gc()
    pen.set_foreground(colour)
    pen.set_linewidth(width)
    return pen


def _font(text: str, bold: bool, serif: bool, size: float) -> tuple[str, FontProperties]:
    text, fallbacks = with_fonts(text)
    weight = "bold" if bold and not fallbacks else "normal"  # they may have no bold
    return text, FontProperties(
        family=[SERIF if serif else SANS, *fallbacks], weight=weight, size=size
    )


@lru_cache(maxsize=1024)
def _width(text: str, bold: bool, serif: bool) -> float:
    text, font = _font(text, bold, serif, _MEASURING_SIZE)
    inside, bars = (
        text_to_path.get_text_width_height_descent(each, font, ismath=False)[0]
        for each in (f"|{text}|", "||")
    )
    return (inside - bars) / _MEASURING_SIZE


@lru_cache(maxsize=1024)
def _outline(text: str, bold: bool, serif: bool) -> Path:
    text, font = _font(text, bold, serif, 1)
    glyphs = TextPath((0, 0), text.replace("$", r"\$"), prop=font)
    return _Stamp(glyphs.vertices, glyphs.codes)
