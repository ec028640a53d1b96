"""Paints a sheet with matplotlib."""

import io
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from twinsudoku.present.fonts import SANS, SERIF, with_fonts
from twinsudoku.present.shapes import (
    POINTS_PER_CELL,
    Area,
    Disc,
    Label,
    Layer,
    Shape,
    Sheet,
    Stroke,
)

_INCHES_PER_CELL = POINTS_PER_CELL / 72
_DOTS_PER_INCH = 150
_MOST_DOTS = 16_000
"""Along one side of a PNG. Only a caption of thousands of rules comes near it."""
RIM_WIDTH = 0.03
CAPITAL_HEIGHT = 0.73
"""As a share of the font's size, in the DejaVu fonts that come with matplotlib."""

# With no date and no random ids, the same result gives the same file.
_STYLE = {"svg.hashsalt": "twinsudoku", "hatch.linewidth": 0.6, "lines.scale_dashes": False}
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE_LOCK = threading.Lock()


def paint(sheet: Sheet, file_format: str) -> bytes:
    dots = min(_DOTS_PER_INCH, _MOST_DOTS / (max(sheet.width, sheet.height) * _INCHES_PER_CELL))
    output = io.BytesIO()
    with own_style():
        metadata = _METADATA.get(file_format)
        _figure(sheet).savefig(output, format=file_format, dpi=dots, metadata=metadata)
    return output.getvalue()


def paint_pages(sheets: Iterable[Sheet], title: str, author: str) -> bytes:
    """Return one PDF, with its fonts embedded."""
    output = io.BytesIO()
    metadata = {"Title": title, "Author": author, **_METADATA["pdf"]}
    with own_style(), PdfPages(output, metadata=metadata) as pages:
        for sheet in sheets:
            pages.savefig(_figure(sheet))
    return output.getvalue()


@contextmanager
def own_style() -> Iterator[None]:
    """matplotlib's settings are global: set the caller's aside meanwhile, one thread at a time."""
    with _STYLE_LOCK, matplotlib.style.context(["default", _STYLE]):
        yield


def _figure(sheet: Sheet) -> Figure:
    inches = _INCHES_PER_CELL
    figure = Figure(figsize=(sheet.width * inches, sheet.height * inches))
    for shapes, origin, scale in sheet.parts:
        to_inches = Affine2D().scale(scale).translate(*origin)
        to_inches.translate(0, -sheet.height).scale(inches, -inches)
        transform = to_inches + figure.dpi_scale_trans
        for shape in shapes:
            artist = _artist(shape, scale * POINTS_PER_CELL)
            artist.set_transform(transform)
            artist.set_zorder(Layer.TEXT if isinstance(shape, Label) else shape.layer)
            figure.add_artist(artist)
    return figure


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
            width = RIM_WIDTH * points_per_cell if rim else 0
            return Circle(
                centre, radius, facecolor=colour or "none", edgecolor=rim, linewidth=width
            )
        case Label((x, y), text, size, colour, bold, serif, align):
            text, fallbacks = with_fonts(text)
            return Text(
                x,
                y + size * CAPITAL_HEIGHT / 2,
                text,
                color=colour,
                fontsize=size * points_per_cell,
                fontfamily=[SERIF if serif else SANS, *fallbacks],
                fontweight="bold" if bold and not fallbacks else "normal",  # they may have no bold
                horizontalalignment=align,
                verticalalignment="baseline",
                parse_math=False,
            )
