"""Paints sheets with matplotlib. Each part of a sheet lies on top of those before it.

An artist for each shape would cost a millisecond apiece, and a walkthrough has tens of thousands.
So like shapes are one path, which goes straight to the renderer.
"""

import io
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from typing import assert_never, cast

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform

from twinsudoku.present.fonts import SANS, SERIF, with_fonts
from twinsudoku.present.shapes import POINTS_PER_CELL, Area, Disc, Label, Point, Sheet, Stroke

_INCHES_PER_CELL = POINTS_PER_CELL / 72
_DOTS_PER_INCH = 150
_MOST_DOTS = 16_000
"""Along one side of a PNG. Only a caption of thousands of rules comes near it."""
_RIM_WIDTH = 0.03
_CAPITAL_HEIGHT = 0.73
"""As a share of the font's size, in the DejaVu fonts that come with matplotlib."""

# With no date and no random ids, the same result gives the same file.
_STYLE = {"svg.hashsalt": "twinsudoku", "hatch.linewidth": 0.6}
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE_LOCK = threading.Lock()
_LONGEST_STAMP = 2
"""A longer label stays text, which a reader can search and copy."""
_MEASURING_SIZE = 100
_HELVETICA_ZOOM = 1.06
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}

_Figure = Stroke | Area | Disc


def paint(sheet: Sheet, file_format: str) -> bytes:
    dots = min(_DOTS_PER_INCH, _MOST_DOTS / (max(sheet.width, sheet.height) * _INCHES_PER_CELL))
    output = io.BytesIO()
    with _own_style():
        metadata = _METADATA.get(file_format)
        _figure(sheet, is_long=False).savefig(
            output, format=file_format, dpi=dots, metadata=metadata
        )
    return output.getvalue()


def paint_pages(sheets: Iterable[Sheet], title: str, author: str, is_long: bool = False) -> bytes:
    """Return one PDF, with its fonts embedded.

    If it `is_long`, a short label is an outline that the file holds once and stamps wherever it is
    wanted, and plain lines are in Helvetica, which every reader has, so that no glyph is loaded.
    """
    output = io.BytesIO()
    metadata = {"Title": title, "Author": author, **_METADATA["pdf"]}
    with _own_style(), PdfPages(output, metadata=metadata) as pages:
        for sheet in sheets:
            pages.savefig(_figure(sheet, is_long))
    return output.getvalue()


@contextmanager
def _own_style() -> Iterator[None]:
    """matplotlib's settings are global: set the caller's aside meanwhile, one thread at a time."""
    with _STYLE_LOCK, matplotlib.style.context(["default", _STYLE]):
        yield


def _figure(sheet: Sheet, is_long: bool) -> Figure:
    figure = Figure(figsize=(sheet.width * _INCHES_PER_CELL, sheet.height * _INCHES_PER_CELL))
    figure.add_artist(_Page(sheet, is_long))
    return figure


class _Page(Artist):
    def __init__(self, sheet: Sheet, is_long: bool) -> None:
        super().__init__()
        self._sheet, self._is_long = sheet, is_long

    def draw(self, renderer: RendererBase) -> None:
        cell = cast(float, renderer.points_to_pixels(POINTS_PER_CELL))
        for shapes, (left, top), scale in self._sheet.parts:
            x, y, unit = left * cell, (self._sheet.height - top) * cell, scale * POINTS_PER_CELL
            to_page = Affine2D.from_values(scale * cell, 0, 0, -scale * cell, x, y)
            figures = sorted((s for s in shapes if not isinstance(s, Label)), key=lambda s: s.layer)
            for _, alike in groupby(figures, _style):
                _draw(renderer, tuple(alike), to_page, unit)
            labels = (s for s in shapes if isinstance(s, Label) and s.text.strip())
            _write(renderer, labels, to_page, unit, self._is_long)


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
            pen = _pen(renderer, rim or "black", _RIM_WIDTH * unit if rim else 0)
    renderer.draw_path(pen, _path(alike), to_page, to_rgba(fill) if fill else None)


def _write(
    renderer: RendererBase, labels: Iterable[Label], to_page: Affine2D, unit: float, is_long: bool
) -> None:
    stamps = defaultdict[tuple[str, bool, bool, float, str], list[Point]](list)
    for label in labels:
        (x, y), text, look = label.at, label.text, (label.text, label.bold, label.serif)
        x -= (shift := _ALIGNMENTS[label.align]) and shift * label.size * _width(*look)
        at = x, y + label.size * _CAPITAL_HEIGHT / 2
        if len(text) > _LONGEST_STAMP or not is_long:
            _print(renderer, label, to_page.transform(at).tolist(), label.size * unit, is_long)
        else:
            stamps[*look, label.size, label.colour].append(at)
    for (text, bold, serif, size, colour), places in stamps.items():
        outline, sized = _outline(text, bold, serif), Affine2D().scale(size * unit)
        pen = _pen(renderer, colour)
        renderer.draw_markers(pen, outline, sized, Path(places), to_page, to_rgba(colour))


def _print(renderer: RendererBase, label: Label, at: Point, size: float, is_long: bool) -> None:
    """Helvetica is narrower than the font for which the lines were broken."""
    text, font = _font(label.text, label.bold, label.serif, size)
    if is_plain := is_long and text.isascii() and label.align == "left":
        font.set_family("Helvetica")
        font.set_size(size * _HELVETICA_ZOOM)
        font.set_weight("bold" if label.bold else "medium")
    matplotlib.rcParams["pdf.use14corefonts"] = is_plain  # `_own_style` puts it back
    y = renderer.get_canvas_width_height()[1] - at[1] if renderer.flipy() else at[1]
    renderer.draw_text(_pen(renderer, label.colour), at[0], y, text, font, 0)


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
