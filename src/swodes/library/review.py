"""Reviewing a book: which finding is in hand, its neighbours, and the page's lines beside their originals."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swodes.entries.results import Lifted
from swodes.library.converted_book import ConvertedBook
from swodes.reading.findings import Finding


class Piece(NamedTuple):
    original: str
    converted: str
    finding: Finding | None = None


def under_review(converted: ConvertedBook, block: Lifted | None) -> Sequence[Finding]:
    """All the book's findings, or those of one stat block."""
    return converted.starting_in((block.start, block.end)) if block else converted.findings


def doubts_among(findings: Sequence[Finding], block: Lifted | None = None) -> list[Finding]:
    """A stat block may doubt a code that the reader was sure of."""
    doubted = {doubt.id for doubt in block.doubts} if block else set()
    return [finding for finding in findings if finding.doubt or finding.id in doubted]


def neighbours(findings: Sequence[Finding], at: int) -> tuple[Finding | None, Finding | None]:
    """The one before the offset and the one after, going round at the ends."""
    others = [finding for finding in findings if finding.start > at]
    others += [finding for finding in findings if finding.start < at]
    return (others[-1], others[0]) if others else (None, None)


def next_in_hand(finding_id: str, doubts_before: Sequence[Finding], doubts: Sequence[Finding]) -> str:
    """The finding to show after a correction: the next doubt if it settled one, else the same finding."""
    settled = next((finding for finding in doubts_before if finding.id == finding_id), None)
    if settled and all(finding.id != finding_id for finding in doubts):
        return (neighbours(doubts, settled.start)[1] or settled).id
    return finding_id


def side_by_side(converted: ConvertedBook, page: int) -> list[list[Piece]]:
    """The page's lines that are not empty."""
    rows: list[list[Piece]] = [[]]
    for piece in _pieces(converted, page):
        if piece.finding:
            rows[-1].append(piece)
        else:
            first, *others = (Piece(line, line) for line in re.split(r"\r\n?|\n", piece.original))
            rows[-1].append(first)
            rows += [[line] for line in others]
    return [row for row in rows if any(piece.original.strip() for piece in row)]


def _pieces(converted: ConvertedBook, page: int) -> Iterator[Piece]:
    (at, end), text = converted.pages[page - 1], converted.text
    earlier = converted.starting_in(converted.pages[page - 2])[-1:] if page > 1 else ()
    findings = converted.starting_in((at, end))
    at = max([at, *(finding.end for finding in earlier)])  # one that runs over belongs to its first page
    for finding in findings:
        yield Piece(text[at : finding.start], text[at : finding.start])
        yield Piece(finding.original, finding.replacement, finding)
        at = finding.end
    yield Piece(text[at:end], text[at:end])
