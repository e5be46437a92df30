"""Reading a whole file: check it, extract each page, and lay the pages out in reading order."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from swodes.documents.document import Progress
from swodes.documents.ocr import recognise
from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract import layers
from swodes.documents.pdf.extract.bookmarks import Bookmark, bookmarks_of
from swodes.documents.pdf.extract.mends import apply_mends
from swodes.documents.pdf.extract.pages import ExtractedPage, check_readable, extract_objects, extract_print
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.extract.validate import check_bytes, check_objects, count_pages
from swodes.documents.pdf.layout.headers_footers import Margin, margin_of, without_headers_footers
from swodes.documents.pdf.layout.lines import Line
from swodes.documents.pdf.layout.off_baseline import move_to_their_lines
from swodes.documents.pdf.layout.sidebars import page_lines
from swodes.documents.pdf.layout.transcript import Transcript, as_converted
from swodes.documents.pdf.scanned_pages import read_ink_again
from swodes.documents.pdf.source import PageLoader, damage_as_error, damaged, open_objects, open_pages, save
from swodes.documents.pdf.stages import Stages
from swodes.documents.processes import Helpers
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB, MOST_TEXT


class Contents(NamedTuple):
    data: bytes  # with the text that OCR added, if any
    pages: list[ExtractedPage]
    transcript: Transcript
    bookmarks: list[Bookmark]


class _Draft(NamedTuple):
    """A page laid out without the running heads that its own batch shows. The whole book may show others."""

    page: ExtractedPage
    margin: Margin
    body: list[TextRun] | None  # None if it must be laid out again
    lines: list[Line]


class _Drafted(NamedTuple):
    data: bytes  # without the numbers of an earlier conversion
    drafts: list[_Draft]
    bookmarks: list[Bookmark]


def read_contents(
    data: bytes, password: str | None, progress: Progress | None, *, ocr: bool = False
) -> Contents:
    """Returns what a file says. With `ocr`, pages that have no usable text are given some first."""
    stages = Stages(progress, ocr=ocr)
    drafted = _draft(data, password, stages)
    textless, garbled = _unreadable_pages(drafted.drafts) if ocr else ([], [])
    if textless or garbled:
        data = recognise(data, password, textless, garbled, stages.first_reading())
        drafted = _draft(data, password, None)
    pages = [each.page for each in drafted.drafts]
    read_ink_again(drafted.data, password, pages, stages.second_reading())
    with damage_as_error():
        drafts = list(map(_mended, drafted.drafts))
        lines = list(map(_final_lines, drafts, _bodies(drafts)))
    return Contents(data, pages, Transcript(lines), drafted.bookmarks)


def _unreadable_pages(drafts: Sequence[_Draft]) -> tuple[list[int], list[int]]:
    """Returns the numbers of the unconverted pages that have no text, and of those whose text is garbled."""
    with damage_as_error():
        for draft, body in zip(drafts, _bodies(drafts), strict=True):
            check_readable(draft.page, body)
    pages = [draft.page for draft in drafts if draft.page.changes is None]
    return [page.number for page in pages if page.textless], [page.number for page in pages if page.garbled]


def _bodies(drafts: Sequence[_Draft]) -> list[list[TextRun]]:
    """Returns each page's runs without the running heads that the whole book shows."""
    return without_headers_footers([each.page.runs for each in drafts], [each.margin for each in drafts])


def _draft(data: bytes, password: str | None, stages: Stages | None) -> _Drafted:
    check_bytes(data)
    with open_objects(data, password) as pdf:
        count = count_pages(pdf)
        with Helpers(min(count // th.PAGES_TO_A_HELPER, th.HELPERS_BYTES // len(data))) as helpers:
            with damage_as_error():
                suspect = check_objects(pdf)
                pages = [
                    extract_objects(pdf, page, number, suspect=number in suspect)
                    for number, page in enumerate(pdf.pages, 1)
                ]
                hidden = layers.hidden_layers(pdf)
                if any(page.changes is not None for page in pages):
                    data = save(pdf, locked=False)
                elif layers.NAME in layers.all_layers(pdf):
                    raise SwodesError(
                        "This PDF was converted and then saved by a program that dropped the record of it. "
                        "Use the original."
                    )
            pdf.close()
            with closing(open_pages(data, password)) as shown, damage_as_error():
                if len(shown) != count:
                    raise damaged()
                bookmarks = bookmarks_of(shown)
            with closing(PageLoader(data, password)) as loader:
                drafts = _draft_all(helpers, _Drafter(loader, hidden), pages, stages)
    return _Drafted(data, drafts, bookmarks)


def _mended(draft: _Draft) -> _Draft:
    """Returns the draft with the second reading's words in its runs, to be laid out again."""
    page = draft.page
    if not page.mends:
        return draft
    apply_mends(page.runs, page.mends, page.number)
    return _Draft(page, margin_of(page.runs, page.viewport.crop), None, [])


@dataclass(frozen=True)
class _Drafter:
    loader: PageLoader
    hidden: set[str]

    def __call__(self, pages: Sequence[ExtractedPage]) -> list[_Draft]:
        for page in pages:
            with self.loader.page(page.number) as printed:
                extract_print(page, printed, self.hidden)
            _check_length(sum(len(run.text) for each in pages for run in each.runs))
        with damage_as_error():
            for page in pages:
                move_to_their_lines(page.runs)
            margins = [margin_of(page.runs, page.viewport.crop) for page in pages]
            bodies = without_headers_footers([page.runs for page in pages], margins)
            return [
                _Draft(page, margin, body, page_lines(body, page.panels, page.fields))
                for page, margin, body in zip(pages, margins, bodies, strict=True)
            ]


def _draft_all(
    helpers: Helpers, drafter: _Drafter, pages: Sequence[ExtractedPage], stages: Stages | None
) -> list[_Draft]:
    drafts: list[_Draft] = []
    letters = 0
    batches = [pages[at : at + th.BATCH_PAGES] for at in range(0, len(pages), th.BATCH_PAGES)]
    for batch in helpers.map(drafter, batches):
        for draft in batch:
            drafts.append(draft)
            letters += sum(len(run.text) for run in draft.page.runs)
            _check_length(letters)
            if stages:
                stages.extracted(draft.page, len(pages))
    return drafts


def _check_length(letters: int) -> None:
    if letters > MOST_TEXT:
        raise SwodesError(f"This PDF is past the limit of {MOST_TEXT // MB} MB of text. Split it.")


def _final_lines(draft: _Draft, body: list[TextRun]) -> list[Line]:
    page, lines = draft.page, draft.lines
    if body != draft.body:
        for run in page.runs:
            run.reset_layout()
        lines = page_lines(body, page.panels, page.fields)
    check_readable(page, body)
    return as_converted(lines, page.changes or ())
