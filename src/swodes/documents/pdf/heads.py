"""Running heads, feet and page numbers, which would cut into a block that crosses a page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from swodes.documents.pdf.geometry import Box, turn
from swodes.documents.pdf.lines import body_size, drop, rows_of
from swodes.documents.pdf.pieces import Piece
from swodes.documents.pdf.sidebars import by_angle

_MARGIN = 0.14  # of the page's height
_FOLIO = re.compile(r"(?:page\s)?[-–—\s]*(?:\d{1,4}|[ivx]{1,6})(?:\s?(?:/|of)\s?\d+)?[-–—\s]*", re.IGNORECASE)
# Whatever might be converted stays, however often it is printed.
_RULES = re.compile(r"\d\s?D(?![a-z])|\dd\b|Points\b|:\s*[+-]?\d+$")
_DIGITS = re.compile(r"\d+")


def without_heads(pages: Sequence[list[Piece]], crops: Sequence[Box]) -> list[list[Piece]]:
    margins = [list(_in_margins(pieces, crop)) for pieces, crop in zip(pages, crops, strict=True)]
    counts = Counter(key for margin in margins for key in {key for _, key in margin})
    often = 2 if len(pages) < 6 else 3
    kept = []
    for pieces, margin in zip(pages, margins, strict=True):
        heads = {
            piece
            for piece, (words, height) in margin
            if sum(counts[words, height + step] for step in (-1, 0, 1)) >= often
            or _FOLIO.fullmatch(piece.text)
        }
        kept.append([piece for piece in pieces if piece not in heads])
    return kept


def _in_margins(pieces: Sequence[Piece], crop: Box) -> Iterator[tuple[Piece, tuple[str, int]]]:
    """The pieces that stand apart at the top or foot, each with what it must share with other pages'."""
    for group in by_angle(pieces):
        page, rows, body = crop.moved(turn(-group[0].angle)), rows_of(group), body_size(group)
        for inward, edge in ((rows, page.top), (rows[::-1], page.bottom)):
            outer = [row for row in inward[:3] if abs(row[0].base - edge) < _MARGIN * page.height]
            while outer and len(outer) < len(inward) and abs(drop(outer[-1], inward[len(outer)])) < 1.7:
                outer.pop()
            for row in outer:
                if any(piece.widget is not None or _RULES.search(piece.text) for piece in row):
                    break
                for piece in row:
                    # Large numbered lines are headings, such as Episode 2.
                    words = piece.text if piece.size > 1.15 * body else _DIGITS.sub("", piece.text).strip()
                    yield piece, (words, round((piece.base - edge) / 6))
