"""The one reader: text in, findings out."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2s

from swodes.reading.codes import printed_codes
from swodes.reading.findings import Cell, Edit, Finding, Kind, Place, Span
from swodes.reading.fixes import CUE, Fix, apply_fix, parse_fix
from swodes.reading.judge import Judge
from swodes.reading.places import Lines
from swodes.reading.points import UNREAD, printed_points
from swodes.reading.relative import RelativeSkills
from swodes.reading.settling import settled
from swodes.reading.tables import CellFinder, typed_cells
from swodes.reading.verdict import Reading
from swodes.reading.writing import BUDGET_NAME, Written, rename_attribute_dice, write_code, write_points
from swodes.rules.errors import SwodesError
from swodes.text.structure import Structure
from swodes.text.vocabulary import key_of

FIRST_EDITION = "The first edition calls Character Points skill points. If these are, triple them."


def read(
    book: Structure | str,
    *,
    cells: Sequence[Cell] = (),
    scanned: Sequence[Span] = (),
    place: Callable[[int], Place] | None = None,
    fixes: Mapping[str, str] | None = None,
    show_original: bool = False,
) -> list[Finding]:
    """Every finding in the text, in order. A fix whose id matches nothing is the caller's to report."""
    text = book if isinstance(book, str) else book.text
    if not isinstance(book, str):
        cells = [Cell(b.start, b.end, b.headers) for b in book.blocks if b.kind in ("cell", "field")]
        scanned = book.scanned
    parsed = {finding: parse_fix(finding, fix) for finding, fix in (fixes or {}).items()}
    findings = _Reader(text, place or Lines(text).place, parsed, show_original).findings(cells, scanned)
    return settled(text, findings, cells, lambda once: _Reader(once, _nowhere, {}, False).findings((), ()))


def _nowhere(offset: int) -> Place:
    return Place("")


def _merged(codes: list[Finding], others: list[Finding]) -> list[Finding]:
    """All in order. Where two claim the same characters, the dice code has them."""
    taken = CellFinder([Cell(finding.start, finding.end, ()) for finding in codes])
    merged = list(codes)
    end = 0
    for finding in sorted(others, key=lambda finding: finding.start):
        following = bisect_right(taken.starts, finding.start)
        runs_on = following < len(codes) and codes[following].start < finding.end
        if finding.start >= end and not taken.at(finding.start) and not runs_on:
            merged.append(finding)
            end = finding.end
    return sorted(merged, key=lambda finding: finding.start)


def _doubt(reading: Reading) -> str | None:
    printed, verdict = reading.printed, reading.verdict
    if reading.ignored:
        return None
    if printed.damage and printed.code:
        return f"It was read as {printed.code}: {printed.damage}."
    if printed.damage:
        return f"It looks like a dice code, but {printed.damage}. It stays until you give the code."
    if printed.code and printed.code.pips > 3 and verdict.kind in ("level", "bonus") and not reading.fixed:
        return verdict.doubt or "A code rarely has so many pips."
    return verdict.doubt


def _understood(reading: Reading) -> str:
    code = reading.printed.code
    negative = reading.verdict.kind == "bonus" and (reading.printed.sign == "-" or reading.negated)
    return f"{'-' if negative else ''}{code}" if code else ""


class _Reader:
    def __init__(
        self, text: str, place: Callable[[int], Place], fixes: Mapping[str, Fix], show_original: bool
    ) -> None:
        self.text, self.place, self.fixes, self.show_original = text, place, fixes, show_original

    def findings(self, cells: Sequence[Cell], scanned: Sequence[Span]) -> list[Finding]:
        given = CellFinder(cells)
        typed = [
            cell for cell in typed_cells(self.text) if not (given.at(cell.start) or given.at(cell.end - 1))
        ]
        cells = sorted([*cells, *typed])
        codes = list(self.codes(cells, scanned))
        holds_d6 = any(finding.kind == "level" and finding.edits for finding in codes)
        return _merged(codes, [*self.points(cells, holds_d6), *self.budget_headers(codes)])

    def codes(self, cells: Sequence[Cell], scanned: Sequence[Span]) -> Iterator[Finding]:
        relative = RelativeSkills(self.text)
        last_value, floor = None, 0
        for reading in Judge(self.text, cells, scanned).readings(printed_codes(self.text, scanned)):
            printed = reading.printed
            name, place = self._identify(printed.start, printed.end)
            if name in self.fixes:
                apply_fix(reading, self.fixes[name], name)
            relative.see(reading)
            written = write_code(self.text, reading, last_value, self.show_original, floor)
            cue = "ignored" if reading.ignored else CUE if reading.fixed else reading.verdict.cue
            kind, doubt = reading.verdict.kind, _doubt(reading)
            found = self._finding(name, place, written, printed.end, kind, cue, doubt, _understood(reading))
            words = "attribute dice" if cue == "attribute dice" else reading.verdict.label
            at = self.text[max(0, printed.start - 50) : printed.start].lower().rfind(words) if words else -1
            at += max(0, printed.start - 50) if at >= 0 else 0
            yield replace(
                found,
                inferred=not (words or printed.sign or reading.fixed or reading.verdict.role),
                key=key_of(words),
                label=(at, at + len(words)) if at >= 0 else None,
            )
            last_value, floor = written.value, printed.end

    def points(self, cells: Sequence[Cell], holds_d6: bool) -> Iterator[Finding]:
        for points in printed_points(self.text, cells):
            start, end = points.span
            name, place = self._identify(start, end)
            fix = self.fixes.get(name)
            if fix and (fix.code or fix.kind not in (None, "points", "amount")):
                raise SwodesError(f"{name} is a number of points. Its fix is a number, points or ignore.")
            kept = Written(start, None, [])
            if fix and (fix.ignore or fix.kind == "amount"):
                yield self._finding(name, place, kept, end, "points", "ignored")
            elif points.doubt == UNREAD and not (fix and fix.number is not None):
                yield self._finding(name, place, kept, end, "points", "Character Points", UNREAD)
            elif fix or not points.first_edition:
                written = write_points(self.text, points, self.show_original, fix.number if fix else None)
                cue, doubt = (CUE, None) if fix else ("Character Points", points.doubt)
                yield self._finding(name, place, written, end, "points", cue, doubt)
            elif holds_d6:
                yield self._finding(name, place, kept, end, "points", "skill points", FIRST_EDITION)

    def budget_headers(self, codes: list[Finding]) -> Iterator[Finding]:
        """The header over a column of Attribute Dice, which is renamed with them."""
        if not any(code.kind == "budget" and len(code.edits) == 1 for code in codes):
            return
        for label in re.finditer(rf"{BUDGET_NAME}(?=[ *_'\"]*(?:[\t|\r\n<]|\Z))", self.text, re.I):
            name, place = self._identify(*label.span())
            edits: list[Edit] = [] if name in self.fixes else rename_attribute_dice(label)
            cue = "attribute dice" if edits else "ignored"
            yield self._finding(name, place, Written(label.start(), None, edits), label.end(), "budget", cue)

    def _identify(self, start: int, end: int) -> tuple[str, Place]:
        place = self.place(start)
        seed = f"{place.key} {self.text[start:end]}".encode(errors="replace")
        return blake2s(seed, digest_size=5).hexdigest(), place

    def _finding(
        self,
        name: str,
        place: Place,
        written: Written,
        end: int,
        kind: Kind,
        cue: str,
        doubt: str | None = None,
        code: str = "",
    ) -> Finding:
        start = written.start
        original = self.text[start:end]
        replacement = original
        for edit in reversed(written.edits):
            replacement = f"{replacement[: edit.start - start]}{edit.text}{replacement[edit.end - start :]}"
        return Finding(
            name,
            start,
            end,
            place.line,
            place.page,
            original,
            replacement,
            kind,
            written.value,
            cue,
            doubt,
            tuple(written.edits),
            code,
            key="points" if kind == "points" else "",
        )
