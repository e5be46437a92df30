"""Reading the ink of a book's pages again, on every core."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from swodes.documents.ocr.recogniser import Recogniser, shared_recogniser
from swodes.documents.ocr.second_reading.layer_lines import layer_lines
from swodes.documents.ocr.second_reading.line_ink import PagePicture
from swodes.documents.ocr.second_reading.line_reader import (
    CountingReader,
)
from swodes.documents.ocr.second_reading.page_reader import PageReader
from swodes.documents.ocr.second_reading.wanted import (
    is_about_the_game,
)
from swodes.documents.ocr.threads import map_in_threads
from swodes.documents.pdf.extract.mends import Mends
from swodes.documents.pdf.extract.pages import ExtractedPage
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.layout.lines import body_size
from swodes.documents.pdf.source import PageLoader
from swodes.documents.processes import cores

_EM = 28  # pixels to the size that the layer states for most of its text
_SMALLEST_EM = 8
_MOST_PIXELS = 12_000_000
_MOST_THREADS = 8


class PageResult(NamedTuple):
    mends: Mends
    has_unread: bool
    is_whole: bool  # no line that may hold a code was left out


def read_pages(data: bytes, password: str | None, pages: Sequence[ExtractedPage]) -> Iterator[PageResult]:
    """Yields the result for each page in turn. No page's depends on the others, or on the number of cores."""
    read_page = partial(_read_page, recogniser=shared_recogniser())
    with closing(PageLoader(data, password)) as loader:
        shown = ((page, _picture_of(loader, page)) for page in pages)
        yield from map_in_threads(read_page, shown, min(cores(), _MOST_THREADS))


def _picture_of(loader: PageLoader, page: ExtractedPage) -> PagePicture:
    size = max(1, body_size(_sound_runs(page)))
    with loader.page(page.number) as printed:
        scale = min(_EM / size, math.sqrt(_MOST_PIXELS / page.viewport.crop.area))
        bitmap = printed.render(scale=scale, grayscale=True, draw_annots=False, may_draw_forms=False)
        picture = bitmap.to_pil().copy()  # the bitmap must be freed in PDFium's own thread
    return PagePicture(picture, page.viewport.to_picture(*picture.size))


def _sound_runs(page: ExtractedPage) -> list[TextRun]:
    """Returns the scanned runs that could lie on their ink. A damaged layer has some larger than the page."""
    longest = math.hypot(*page.viewport.size)
    return [
        run
        for run in page.runs
        if run.scanned
        and max(run.rights) - min(run.lefts) <= longest
        and run.size < longest / 4
        and abs(run.slope) < 1
    ]


def _read_page(shown: tuple[ExtractedPage, PagePicture], recogniser: Recogniser) -> PageResult:
    page, picture = shown
    runs = _sound_runs(page)
    if not runs or body_size(runs) * picture.scale < _SMALLEST_EM:
        return PageResult(Mends([], []), has_unread=False, is_whole=False)
    mends, has_unread = PageReader(page, picture, layer_lines(runs), CountingReader(recogniser)).read()
    left_out = (run for run in page.runs if run.scanned and run not in runs)
    return PageResult(mends, has_unread, is_whole=not any(is_about_the_game(run.text) for run in left_out))
