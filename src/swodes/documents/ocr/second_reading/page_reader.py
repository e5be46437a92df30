"""Reading the ink of whole pages again, on every core."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from statistics import median
from typing import NamedTuple

from swodes.documents.ocr.recogniser import Recogniser, shared_recogniser
from swodes.documents.ocr.second_reading import choice
from swodes.documents.ocr.second_reading.line_ink import PagePicture, type_size
from swodes.documents.ocr.second_reading.line_reader import Budget, LineReader, Sighting
from swodes.documents.ocr.second_reading.spelling import is_number
from swodes.documents.ocr.second_reading.stray_reader import StrayReader, Strays
from swodes.documents.ocr.second_reading.wanted import Need, WantedWord, wanted_words
from swodes.documents.ocr.threads import map_in_threads
from swodes.documents.pdf.extract.mends import InkWord, Mend, Mends
from swodes.documents.pdf.extract.pages import ExtractedPage
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.layout.lines import body_size, by_angle
from swodes.documents.pdf.source import PageLoader
from swodes.documents.processes import cores
from swodes.reading.rereadings import Certainty

_EM = 28  # pixels to the size that the layer states for most of its text
_MOST_PIXELS = 12_000_000
_MOST_THREADS = 8
# The width of all that the model reads of one page. Every code is read, even past this.
_BUDGET = 10_500  # pixels
_STRAY_BUDGET = 8000  # what a layer has dropped may take this much, even so
_LEGIBLE = 0.6  # the mean chance of the letters of a word that can be read
_ASCENT, _DESCENT = 0.8, 0.25  # ems


class PageResult(NamedTuple):
    mends: Mends
    has_unread: bool


def read_pages(data: bytes, password: str | None, pages: Sequence[ExtractedPage]) -> Iterator[PageResult]:
    """Yields the result for each page in turn. No page's depends on the others, or on the number of cores."""
    read_page = partial(_read_page, recogniser=shared_recogniser())
    with closing(PageLoader(data, password)) as loader:
        shown = ((page, _picture_of(loader, page)) for page in pages)
        yield from map_in_threads(read_page, shown, min(cores(), _MOST_THREADS))


def _picture_of(loader: PageLoader, page: ExtractedPage) -> PagePicture:
    size = body_size(run for run in page.runs if run.scanned)
    scale = min(_EM / size, math.sqrt(_MOST_PIXELS / page.viewport.crop.area))
    with loader.page(page.number) as printed:
        bitmap = printed.render(scale=scale, grayscale=True, draw_annots=False, may_draw_forms=False)
        picture = bitmap.to_pil().copy()  # the bitmap must be freed in PDFium's own thread
    return PagePicture(picture, page.viewport.to_picture(*picture.size))


def _read_page(shown: tuple[ExtractedPage, PagePicture], recogniser: Recogniser) -> PageResult:
    return _PageReader(*shown, Budget(recogniser, _BUDGET)).read()


class _PageReader:
    def __init__(self, page: ExtractedPage, picture: PagePicture, budget: Budget) -> None:
        self._page, self._picture, self._budget = page, picture, budget
        self._runs = [run for run in page.runs if run.scanned and run.rights[-1] > run.lefts[0]]
        self._sizes = {run: type_size(run) for run in self._runs}
        self._lines: dict[int, LineReader] = {}
        self._words: dict[tuple[int, int], InkWord] = {}
        self._has_unread = False

    def read(self) -> PageResult:
        wanted = wanted_words([run.text for run in self._runs])
        for word in wanted:
            if word.need is Need.NUMBER:
                self._read_word(word)
        strays = self._read_strays()
        for word in wanted:
            if word.need is not Need.NUMBER and self._budget.left > 0:
                self._read_word(word)
        mends = [self._mend(line, word) for line, word in sorted(self._words)]
        return PageResult(Mends(mends, strays.lines), self._has_unread or strays.has_unread)

    def _read_word(self, wanted: WantedWord) -> None:
        if wanted.line not in self._lines:
            run = self._runs[wanted.line]
            self._lines[wanted.line] = LineReader(self._picture, run, self._sizes[run], self._budget)
        chosen, seen = self._settle(self._lines[wanted.line], wanted)
        self._words[wanted.line, wanted.word] = InkWord(*chosen, seen.left, seen.right)
        if wanted.is_rating and not is_number(chosen.text) and len(chosen.text) > 1:
            self._has_unread |= seen.letters.score < _LEGIBLE

    def _settle(self, line: LineReader, wanted: WantedWord) -> tuple[choice.Choice, Sighting]:
        """Returns the choice for a word, and the reading that says best where its ink is."""
        layer, quick = line.words[wanted.word], line.alone(wanted.word)
        if choice.confirms(layer, quick.letters):
            return choice.agreed(layer, quick.letters), quick
        may_be_number = wanted.need is Need.NUMBER or is_number(layer) or is_number(quick.letters.text)
        if not may_be_number and choice.is_same_word(layer, quick.letters):
            return choice.choose_word(layer, quick.letters), quick
        close = line.among_neighbours(wanted.word)
        if close is None:
            return choice.Choice(layer, quick.letters.text.strip(), Certainty.UNSURE), quick
        if any(map(is_number, (layer, quick.letters.text, close.letters.text))):
            return choice.choose_number(
                layer, quick.letters, close.letters, own_layer=self._page.own_layer
            ), close
        return choice.choose_word(layer, close.letters), close

    def _mend(self, line: int, word: int) -> Mend:
        run, (start, end) = self._runs[line], self._lines[line].spans[word]
        return Mend(run.lefts[start], run.base_at(run.lefts[start]), end - start, self._words[line, word])

    def _read_strays(self) -> Strays:
        if not self._runs:
            return Strays([], has_unread=False)
        runs = by_angle(self._runs)[0]
        longer = sorted(runs, key=lambda run: len(run.text))[len(runs) // 2 :]
        slope, size = median(run.slope for run in longer), median(self._sizes[run] for run in longer)
        covered = [
            box for run in self._page.runs if run.angle == runs[0].angle for box in self._word_boxes(run)
        ]
        covered += [
            self._box(self._runs[line], word.left, word.right) for (line, _), word in self._words.items()
        ]
        allowance = Budget(self._budget.recogniser, _STRAY_BUDGET)
        strays = StrayReader(self._picture, runs, slope, size, allowance).read(covered)
        self._budget.left -= _STRAY_BUDGET - allowance.left
        return strays

    def _word_boxes(self, run: TextRun) -> Iterator[Box]:
        for word in re.finditer(r"\S+", run.text):
            yield self._box(run, run.lefts[word.start()], run.rights[word.end() - 1])

    def _box(self, run: TextRun, left: float, right: float) -> Box:
        size, base = self._sizes.get(run, run.size), run.base_at(left)
        return Box(min(left, right), base - _DESCENT * size, max(left, right), base + _ASCENT * size)
