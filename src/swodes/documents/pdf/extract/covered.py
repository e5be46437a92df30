"""Text that a page paints over, as under a pasted correction."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.art import Art
from swodes.documents.pdf.extract.glyphs import address_of
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.source import viewport_of

if TYPE_CHECKING:
    from PIL.Image import Image


class _Covered(NamedTuple):
    """Some characters of a run that lie under a filled shape."""

    run: TextRun
    start: int
    end: int


def without_covered(
    runs: list[TextRun], page: pdfium.PdfPage, text: pdfium.PdfTextPage, art: Art
) -> list[TextRun]:
    """Returns the runs less the characters that a later shape hides."""
    suspects = list(_under_shapes(runs, text, art)) if art.shapes else []
    if not suspects:
        return runs
    hidden: dict[TextRun, set[int]] = {}
    for run, start, end in _unseen(suspects, page, text):
        hidden.setdefault(run, set()).update(range(start, end))
    return [part for run in runs for part in (_rest(run, hidden[run]) if run in hidden else [run])]


def _under_shapes(runs: Sequence[TextRun], text: pdfium.PdfTextPage, art: Art) -> Iterator[_Covered]:
    upright = sorted((run for run in runs if not run.angle and not run.scanned), key=attrgetter("base"))
    bases = [run.base for run in upright]
    order = {address_of(item): number for number, item in enumerate(art.texts)}
    for box, texts_before in art.shapes:
        for run in upright[bisect_left(bases, box.bottom) : bisect_left(bases, box.top)]:
            if (
                run.right < box.left
                or run.left > box.right
                or run.base + th.CAPITAL_HEIGHT * run.size > box.top
            ):
                continue
            start, end = bisect_left(run.rights, box.left), bisect_left(run.lefts, box.right)
            inside = [
                at
                for at in range(start, end)
                if 2 * box.left < run.lefts[at] + run.rights[at] < 2 * box.right
            ]
            if inside and order.get(address_of(_object(text, run, inside[0])), texts_before) < texts_before:
                yield _Covered(run, inside[0], inside[-1] + 1)


def _object(text: pdfium.PdfTextPage, run: TextRun, at: int) -> Any:
    return raw.FPDFText_GetTextObject(text.raw, run.glyphs[at])


def _unseen(suspects: list[_Covered], page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> list[_Covered]:
    """Returns those that the page looks the same without. A shape may be hollow, clipped or a tint."""
    objects = [_object(text, run, at) for run, start, end in suspects for at in range(start, end)]
    whole = _picture(page)
    for item in objects:
        raw.FPDFPageObj_SetIsActive(item, False)
    without = _picture(page)
    for item in objects:
        raw.FPDFPageObj_SetIsActive(item, True)
    to_picture = viewport_of(page).to_picture(*whole.size)

    def is_unseen(run: TextRun, start: int, end: int) -> bool:
        inset = th.COVER_EDGE * run.size
        ink = Box(run.lefts[start] + inset, run.base, run.rights[end - 1] - inset, run.base + run.size / 2)
        return whole.crop(ink.moved(to_picture)).tobytes() == without.crop(ink.moved(to_picture)).tobytes()

    return [suspect for suspect in suspects if is_unseen(*suspect)]


def _picture(page: pdfium.PdfPage) -> "Image":
    scale = th.COVER_CHECK_PIXELS / max(page.get_size())
    picture: Image = page.render(scale=scale, draw_annots=False, may_draw_forms=False).to_pil()
    return picture


def _rest(run: TextRun, hidden: set[int]) -> Iterator[TextRun]:
    """Yields the stretches of a run that still show."""
    for is_hidden, group in groupby(range(len(run.text)), key=hidden.__contains__):
        shown = [] if is_hidden else [at for at in group if run.text[at] != " "]
        if shown:
            yield run.part(shown[0], shown[-1] + 1)
