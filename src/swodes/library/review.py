"""Reviewing a book: which finding is in hand, its neighbours, and the page's lines beside their originals."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swodes.entries.results import Lifted
from swodes.library.converted_book import ConvertedBook
from swodes.library.jobs import Box
from swodes.reading.findings import Finding
from swodes.rules.dice import SKILL_POINTS_PER_CHARACTER_POINT, DiceCode

_CODE = re.compile(r"-?[0-9]{1,2}D(?:[+-][0-9]{1,2})?")
_COUNT = re.compile(r"[0-9]{1,3}")
_LEAVE = "ignore"  # the fix that leaves a finding as printed
_MOST_DICE, _PIPS_IN_DIE = 9, 3  # of a code that is offered in place of a number
_BESIDE, _ABOVE = 4.0, 0.5  # how far a cutting reaches past its finding, in heights of the line


class Piece(NamedTuple):
    original: str
    converted: str
    finding: Finding | None = None


class Choice(NamedTuple):
    """One reading of a scanned code or a doubtful number, with the fix that picks it."""

    reading: str
    fix: str

    @property
    def is_code(self) -> bool:
        """Whether it can be converted. Picking any other reading leaves the print as it is."""
        return self.fix != _LEAVE


class Cutting(NamedTuple):
    """A part of a page around a finding, and the finding's place in that part."""

    region: Box
    mark: Box
    size: tuple[int, int]  # in points


def choices_for(finding: Finding) -> list[Choice]:
    """Returns both readings of a finding on a scan, or none if they agree or the GM has settled it."""
    if finding.fixed or len(set(finding.readings)) < 2:
        return []
    return [Choice(reading, _fix_for(finding, reading)) for reading in finding.readings]


def codes_for(finding: Finding) -> list[Choice]:
    """Returns the dice codes that a doubtful SWODES number may really be, each with what it would become."""
    if not (finding.is_swodes and finding.doubt and finding.kind in ("level", "bonus")) or finding.code:
        return []
    printed = finding.original.removeprefix("+")
    number, codes = int(printed) if _COUNT.fullmatch(printed) else 0, []
    if 0 < number <= _MOST_DICE:  # its D was lost
        codes.append(f"{number}D")
    if 0 < number <= 10 * _MOST_DICE and number % 10 == 0:  # its D was misread
        codes.append(f"{number // 10}D")
    if _PIPS_IN_DIE <= number <= _PIPS_IN_DIE * _MOST_DICE:  # it counts pips
        dice, pips = divmod(number, _PIPS_IN_DIE)
        codes.append(f"{dice}D+{pips}" if pips else f"{dice}D")
    return [Choice(f"{code} → {_converted(finding, DiceCode.parse(code))}", code) for code in codes]


def _converted(finding: Finding, code: DiceCode) -> str:
    return str(code.level) if finding.kind == "level" else f"{code.bonus:+}"


def _fix_for(finding: Finding, reading: str) -> str:
    if finding.kind == "points":  # a number in a fix is the converted one
        return str(SKILL_POINTS_PER_CHARACTER_POINT * int(reading)) if _COUNT.fullmatch(reading) else _LEAVE
    return reading if _CODE.fullmatch(reading) else _LEAVE


def cutting_around(box: Box, page_size: tuple[float, float]) -> Cutting:
    """Returns the part of a page that holds a finding's box and a word or two on each side of it."""
    across, down = page_size
    line = max(1.0, min(box.width * across, box.height * down))  # the text may run up the page
    left, top = max(0, box.left - _BESIDE * line / across), max(0, box.top - _ABOVE * line / down)
    width = min(1, box.left + box.width + _BESIDE * line / across) - left
    height = min(1, box.top + box.height + _ABOVE * line / down) - top
    mark = Box((box.left - left) / width, (box.top - top) / height, box.width / width, box.height / height)
    return Cutting(Box(left, top, width, height), mark, (round(width * across), round(height * down)))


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
