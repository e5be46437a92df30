"""The one reader: a book's structure in, findings out."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import blake2s
from typing import Literal

from swodes.reading.classify import Classifier
from swodes.reading.codes import CodeMatch
from swodes.reading.context import Decision, Reading
from swodes.reading.findings import Finding, Place
from swodes.reading.fixes import CORRECTED, IGNORED, Fix, apply_fix, parse_fix
from swodes.reading.idempotence import hold_back_unstable
from swodes.reading.places import Lines
from swodes.reading.points import UNREAD, find_points
from swodes.reading.relative import RelativeSkills
from swodes.reading.words import pattern
from swodes.reading.writing import BUDGET_NAME, Written, rename_attribute_dice, write_code, write_points
from swodes.rules.errors import SwodesError
from swodes.text.parse import structure_of
from swodes.text.structure import Span, Structure, covers
from swodes.text.vocabulary import TERMS

FIRST_EDITION = "The first edition calls Character Points skill points. If these are, triple them."

# Which numbers keep their code beside them: none, all, or those whose kind was inferred.
ShowOriginal = bool | Literal["inferred"]


def read(
    book: Structure | str,
    *,
    place: Callable[[int], Place] | None = None,
    fixes: Mapping[str, str] | None = None,
    show_original: ShowOriginal = False,
) -> list[Finding]:
    """Every finding in the book, in order. A fix whose id matches nothing is the caller's to report."""
    book = structure_of(book) if isinstance(book, str) else book
    parsed = {finding: parse_fix(finding, fix) for finding, fix in (fixes or {}).items()}
    findings = _Reader(book, place or Lines(book.text).place, parsed, show_original).findings()
    return hold_back_unstable(book, findings, _read_again)


def _read_again(book: Structure, within: Sequence[Span]) -> list[Finding]:
    return _Reader(book, lambda offset: Place(""), {}, False).findings(within)


def _merged(codes: list[Finding], others: list[Finding]) -> list[Finding]:
    """All in order. Where two claim the same characters, the dice code has them."""
    taken = [(code.start, code.end) for code in codes] if others else []
    merged, end = list(codes), 0
    for finding in sorted(others, key=lambda finding: finding.start):
        following = bisect_right(taken, (finding.start,))
        runs_on = following < len(codes) and codes[following].start < finding.end
        if finding.start >= end and not covers(taken, finding.start) and not runs_on:
            merged.append(finding)
            end = finding.end
    return sorted(merged, key=lambda finding: finding.start)


def _doubt(reading: Reading) -> str | None:
    match, decision = reading.match, reading.decision
    if reading.ignored:
        return None
    if match.damage and match.code:
        return f"It was read as {match.code}: {match.damage}."
    if match.damage:
        return f"It looks like a dice code, but {match.damage}. It stays until you give the code."
    if match.code and match.code.pips > 3 and decision.kind in ("level", "bonus") and not reading.fixed:
        return decision.doubt or "A code rarely has so many pips."
    return decision.doubt


def _understood(reading: Reading) -> str:
    code = reading.match.code
    negative = reading.decision.kind == "bonus" and (reading.match.sign == "-" or reading.negated)
    return f"{'-' if negative else ''}{code}" if code else ""


class _Reader:
    def __init__(
        self, book: Structure, place: Callable[[int], Place], fixes: Mapping[str, Fix], show: ShowOriginal
    ) -> None:
        self.book, self.text, self.place, self.fixes, self.show = book, book.text, place, fixes, show

    def findings(self, within: Sequence[Span] | None = None) -> list[Finding]:
        codes = list(self._codes(within))
        holds_d6 = any(finding.kind == "level" and finding.edits for finding in codes)
        return _merged(codes, [*self._points(holds_d6), *self._budget_headers(codes)])

    def _codes(self, within: Sequence[Span] | None) -> Iterator[Finding]:
        relative = RelativeSkills(self.text)
        last_value, floor = None, 0
        for reading in Classifier(self.book, self._has_fix).readings(within):
            match = reading.match
            name, place = self._identify(match.start, match.end)
            if name in self.fixes:
                apply_fix(reading, self.fixes[name], name)
            relative.follow(reading)
            decision, doubt = reading.decision, _doubt(reading)
            show = self.show is True or (self.show == "inferred" and decision.inferred)
            written = write_code(self.text, reading, last_value, show, floor)
            if reading.fixed:
                decision = decision._replace(cue=IGNORED if reading.ignored else CORRECTED)
            yield self._finding(name, place, written, match.end, decision, doubt, _understood(reading))
            last_value, floor = written.value, match.end

    def _points(self, holds_d6: bool) -> Iterator[Finding]:
        for points in find_points(self.book):
            start, end = points.span
            name, place = self._identify(start, end)
            fix = self.fixes.get(name)
            if fix and (fix.code or fix.kind not in (None, "points", "amount")):
                raise SwodesError(f"{name} is a number of points. Its fix is a number, points or ignore.")
            written, cue, doubt = Written(start, None, []), "Character Points", points.doubt
            if fix and (fix.ignore or fix.kind == "amount"):
                cue, doubt = IGNORED, None
            elif points.doubt == UNREAD and not (fix and fix.number is not None):
                pass
            elif fix or not points.first_edition:
                written = write_points(self.text, points, self.show is True, fix.number if fix else None)
                cue, doubt = (CORRECTED, None) if fix else (cue, doubt)
            elif holds_d6:
                cue, doubt = "skill points", FIRST_EDITION
            else:
                continue
            decision = Decision("points", cue, term=TERMS["character points"], label=points.label)
            yield self._finding(name, place, written, end, decision, doubt)

    def _budget_headers(self, codes: list[Finding]) -> Iterator[Finding]:
        """The header over a column of Attribute Dice, which is renamed with them."""
        if not any(code.kind == "budget" and len(code.edits) == 1 and not code.label for code in codes):
            return
        for label in pattern(rf"(?i){BUDGET_NAME}(?=[ *_'\"]*(?:[\t|\r\n<]|\Z))").finditer(self.text):
            name, place = self._identify(*label.span())
            edits = [] if name in self.fixes else rename_attribute_dice(label)
            decision = Decision("budget", "attribute dice" if edits else IGNORED)
            yield self._finding(name, place, Written(label.start(), None, edits), label.end(), decision)

    def _has_fix(self, match: CodeMatch) -> bool:
        return bool(self.fixes) and self._identify(match.start, match.end)[0] in self.fixes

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
        decision: Decision,
        doubt: str | None = None,
        code: str = "",
    ) -> Finding:
        start = written.start
        original = replacement = self.text[start:end]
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
            decision.kind,
            written.value,
            decision.cue,
            doubt,
            tuple(written.edits),
            code,
            decision.inferred,
            decision.key,
            decision.label,
            decision.cue in (CORRECTED, IGNORED),
            decision.cue == IGNORED,
        )
