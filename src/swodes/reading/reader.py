"""The one reader: a book's structure in, findings out."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Literal, TypeVar

from swodes.reading.classify import Classifier
from swodes.reading.codes import CodeMatch
from swodes.reading.context import Decision, Reading
from swodes.reading.doubt_marks import with_marks_hidden
from swodes.reading.drafts import Draft, Placer
from swodes.reading.findings import Finding, Place
from swodes.reading.fixes import Fix, apply_fix, parse_fix
from swodes.reading.hidden import hidden_text, hidden_words
from swodes.reading.idempotence import hold_back_unstable
from swodes.reading.places import Lines
from swodes.reading.points import UNREAD, Points, find_points
from swodes.reading.relative import RelativeSkills
from swodes.reading.rereadings import Rereading, Rereadings
from swodes.reading.scan_doubts import ScanJudge
from swodes.reading.words import pattern
from swodes.reading.writing import BUDGET_NAME, rename_attribute_dice, write_code, write_points
from swodes.rules.errors import SwodesError
from swodes.text.parse import structure_of
from swodes.text.shown import ShownText, shown_text
from swodes.text.structure import Span, Structure, covers
from swodes.text.vocabulary import TERMS

FIRST_EDITION = "The first edition calls Character Points skill points. If these are, triple them."

# Which numbers keep their code beside them: none, all, or those whose kind was inferred.
ShowOriginal = bool | Literal["inferred"]
_Found = TypeVar("_Found", Draft, Finding)
_START = attrgetter("start")


def read(
    book: Structure | str,
    *,
    place: Callable[[int], Place] | None = None,
    fixes: Mapping[str, str] | None = None,
    show_original: ShowOriginal = False,
    rereadings: Sequence[Rereading] = (),
) -> list[Finding]:
    """Returns every finding in order. A fix whose id matches nothing is the caller's to report."""
    book = structure_of(book) if isinstance(book, str) else book
    parsed = {finding: parse_fix(finding, fix) for finding, fix in (fixes or {}).items()}
    place = place or Lines(book.text).place
    shown = shown_text(with_marks_hidden(book))
    findings = _Reader(shown, place, parsed, show_original, rereadings).findings()
    if hidden := hidden_text(book):
        words = hidden_words(book)
        unshown = _Reader(ShownText(with_marks_hidden(hidden)), place, parsed, show_original).findings()
        return _merged(findings, [each for each in unshown if each.fixed or covers(words, each.start)])
    return findings


def _read_again(shown: ShownText, within: Sequence[Span]) -> list[Draft]:
    return _Reader(shown, lambda offset: Place(""), {}, False).drafts(within)


def _merged(codes: list[_Found], others: list[_Found]) -> list[_Found]:
    """Returns all in order. Where two claim the same characters, the one from the first list has them."""
    if not others:
        return codes
    taken = [(code.start, code.end) for code in codes]
    merged, end = list(codes), 0
    for other in sorted(others, key=_START):
        following = bisect_right(taken, (other.start,))
        runs_on = following < len(codes) and codes[following].start < other.end
        if other.start >= end and not covers(taken, other.start) and not runs_on:
            merged.append(other)
            end = other.end
    return sorted(merged, key=_START)


def _doubt(reading: Reading) -> str | None:
    match, decision = reading.match, reading.decision
    if reading.ignored:
        return None
    if match.damage:
        return _damage_doubt(match)
    if match.code and match.code.pips > 3 and decision.kind in ("level", "bonus") and not reading.fixed:
        return decision.doubt or "A code rarely has so many pips."
    return decision.doubt


def _both(doubt: str | None, another: str | None) -> str | None:
    return f"{doubt} {another}" if doubt and another else doubt or another


def _damage_doubt(match: CodeMatch) -> str:
    if not match.code:
        return f"It looks like a dice code, but {match.damage}. It stays until you give the code."
    if match.is_guess:
        return f"It may be {match.code}, if {match.damage}. It stays until you give the code."
    return f"It was read as {match.code}: {match.damage}."


def _understood(reading: Reading) -> str:
    code = reading.match.code
    negative = reading.decision.kind == "bonus" and (reading.match.sign == "-" or reading.negated)
    return f"{'-' if negative else ''}{code}" if code else ""


def _id_span(match: CodeMatch) -> Span:
    return match.start, match.end + match.id_tail


class _Reader:
    def __init__(
        self,
        shown: ShownText,
        place: Callable[[int], Place],
        fixes: Mapping[str, Fix],
        show: ShowOriginal,
        rereadings: Sequence[Rereading] = (),
    ) -> None:
        self.shown, self.text, self.fixes, self.show = shown, shown.printed, fixes, show
        read_again = Rereadings(shown.structure.text, rereadings)
        self.placer, self.judge = Placer(shown, place, read_again), ScanJudge(shown, read_again)

    def findings(self) -> list[Finding]:
        drafts = self.drafts()
        hold_back_unstable(self.shown, drafts, _read_again)
        return list(map(self.placer.finding, drafts))

    def drafts(self, within: Sequence[Span] | None = None) -> list[Draft]:
        codes = list(self._codes(within))
        holds_d6 = any(code.decision.kind == "level" and code.edits for code in codes)
        points = (self._points(points, holds_d6) for points in find_points(self.shown))
        others = [*filter(None, points), *self._budget_headers(codes)]
        for draft in others:
            draft.readings, doubt, _ = self.judge.weigh_points(draft.id_span)
            draft.doubt = draft.doubt if draft.fixed else _both(doubt, draft.doubt)
        return _merged(codes, others)

    def _codes(self, within: Sequence[Span] | None) -> Iterator[Draft]:
        relative = RelativeSkills(self.shown)
        last_value, floor = None, 0
        classifier = Classifier(self.shown, lambda match: bool(self._fixed_id(_id_span(match))))
        for reading in classifier.readings(within):
            match = reading.match
            id_span = _id_span(match)
            weighed = self.judge.weigh_code(reading)
            if self.fixes and (name := self._fixed_id(id_span)):
                apply_fix(reading, self.fixes[name], name)
            relative.follow(reading)
            show = self.show is True or (self.show == "inferred" and reading.decision.inferred)
            written = write_code(self.text, reading, last_value, show, floor)
            draft = Draft(
                start=written.start,
                end=match.end,
                id_span=id_span,
                decision=reading.decision,
                value=written.value,
                edits=written.edits,
                doubt=_doubt(reading) if reading.fixed else _both(weighed.doubt, _doubt(reading)),
                code=_understood(reading),
                fixed=reading.fixed,
                ignored=reading.ignored,
                readings=weighed.readings,
            )
            self.judge.follow(reading, draft, weighed)
            yield draft
            last_value, floor = written.value, match.end

    def _points(self, points: Points, holds_d6: bool) -> Draft | None:
        decision = Decision("points", "Character Points", term=TERMS["character points"], label=points.label)
        draft = Draft(*points.span, points.span, decision, None, [], points.doubt)
        if name := self._fixed_id(points.span, is_code=False):
            self._fix_points(draft, points, name)
        elif points.first_edition:
            draft.decision, draft.doubt = decision._replace(cue="skill points"), FIRST_EDITION
            return draft if holds_d6 else None
        elif points.doubt != UNREAD:
            _, draft.value, draft.edits = write_points(self.text, points, self.show is True)
        return draft

    def _fix_points(self, draft: Draft, points: Points, name: str) -> None:
        fix = self.fixes[name]
        if fix.code or fix.kind not in (None, "points", "amount"):
            raise SwodesError(f"{name} is a number of points. Its fix is a number, points or ignore.")
        if fix.ignore or fix.kind == "amount":
            draft.fixed, draft.ignored, draft.doubt = True, True, None
        elif points.doubt != UNREAD or fix.number is not None:
            _, draft.value, draft.edits = write_points(self.text, points, self.show is True, fix.number)
            draft.fixed, draft.doubt = True, None

    def _budget_headers(self, codes: list[Draft]) -> Iterator[Draft]:
        """Yields the header over a column of Attribute Dice, which is renamed with them."""
        totals = (code for code in codes if code.decision.kind == "budget")
        if not any(len(code.edits) == 1 and not code.decision.label for code in totals):
            return
        for label in pattern(rf"(?i){BUDGET_NAME}(?=[ *_'\"]*(?:[\t|\n<]|\Z))").finditer(self.text):
            ignored = bool(self._fixed_id(label.span()))
            edits = [] if ignored else rename_attribute_dice(label)
            decision = Decision("budget", "attribute dice")
            yield Draft(*label.span(), label.span(), decision, None, edits, fixed=ignored, ignored=ignored)

    def _fixed_id(self, span: Span, *, is_code: bool = True) -> str:
        """Returns the id of what lies in the span if the user has a fix for it, or else an empty string."""
        name = self.placer.id_of(span, is_code=is_code) if self.fixes else ""
        return name if name in self.fixes else ""
