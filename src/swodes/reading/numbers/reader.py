"""Adds the SWODES numbers of a book to its dice codes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from swodes.reading.context import Decision
from swodes.reading.doubt_marks import kept_code, with_originals_hidden
from swodes.reading.drafts import Draft, Placer
from swodes.reading.findings import Edit, Finding, Place, findings_in
from swodes.reading.fixes import Fix, parse_fix
from swodes.reading.numbers import doubts
from swodes.reading.numbers.meanings import NumberClassifier
from swodes.reading.numbers.passages import Passage, find_passages
from swodes.reading.numbers.plain import NumberGroup, PlainNumber, number_groups
from swodes.reading.places import Lines
from swodes.reading.rereadings import Rereadings
from swodes.rules.dice import DiceCode
from swodes.text.shown import ShownText, shown_text
from swodes.text.structure import Span, Structure, between

_OTHER_GAME = re.compile(r"\b(?:Int|INT|Wis|WIS|Cha|CHA|Intelligence|Wisdom|Charisma):? [0-9]")
_OTHER_GAME_REACH = 60
_PLAIN_FORM = re.compile(r"[0-9](?:\s[a-z]+){0,2}\s(?:damage|stun|cover|to|on)\b")
_FORM_REACH = 12  # characters from the start of a group of numbers to its last digit
_SENTENCE_END = re.compile(r"\.\s|\n\n")
_SENTENCE_REACH = 200


def with_numbers(
    book: Structure,
    codes: Sequence[Finding],
    *,
    place: Callable[[int], Place] | None = None,
    fixes: Mapping[str, str] | None = None,
    is_on_sheet: bool = False,
) -> list[Finding]:
    """Returns the findings that `read` gave for a book, and its SWODES numbers, all in order.

    In a line that `is_on_sheet`, plain numbers count whatever dice codes stand beside them.
    """
    shown = shown_text(with_originals_hidden(book))
    placer = Placer(shown, place or Lines(book.text).place, Rereadings(book.text, ()))
    numbers = _NumberReader(shown, codes, placer).findings(is_on_sheet=is_on_sheet)
    if fixes:
        numbers = [
            _corrected(one, parse_fix(one.id, fixes[one.id])) if one.id in fixes else one for one in numbers
        ]
    kept = (code for code in codes if not findings_in(numbers, (code.start, code.end)))
    return sorted((*kept, *numbers), key=attrgetter("start"))


def _is_d6_rating(finding: Finding) -> bool:
    is_rating = finding.kind in ("level", "bonus") and finding.value is not None
    return is_rating and bool(finding.code) and not finding.is_swodes


def _is_only_suspected(finding: Finding) -> bool:
    """Returns whether a finding is a plain number that might be D6, as `Strength 20` might."""
    return finding.original.isdigit() and not finding.edits and not finding.fixed


class _NumberReader:
    def __init__(self, shown: ShownText, codes: Sequence[Finding], placer: Placer) -> None:
        self.shown, self.text, self.placer = shown, shown.printed, placer
        self.codes = codes
        # A code in a comment is not shown, and says nothing of the text around it.
        shown_codes = (code for code in codes if shown.offset(code.start) < shown.offset(code.end))
        self.ratings = list(filter(_is_d6_rating, shown_codes))
        self.firm_codes = [code for code in codes if not _is_only_suspected(code)]

    def findings(self, *, is_on_sheet: bool) -> list[Finding]:
        passages = find_passages(self.shown, () if is_on_sheet else self.ratings)
        found = [one for passage in passages for one in self._in_passage(passage)]
        found = doubts.with_doubts(self.shown, found, has_block=any(one.is_sure for one in passages))
        for span in between([(passage.start, passage.end) for passage in passages], 0, len(self.text)):
            found += self._in_sentences(span)
        return sorted(found, key=attrgetter("start"))

    def _in_passage(self, passage: Passage) -> Iterator[Finding]:
        classifier = NumberClassifier(self.shown)
        taken = self.firm_codes if passage.is_sure else self.codes
        for group in self._free_groups((passage.start, passage.end), taken):
            decision, kept = classifier.decide(group), self._by_kept_code(group)
            if kept and (not decision or decision.kind != kept.kind):
                decision = kept
            if decision and not self._is_of_other_game(group, decision):
                found = self._findings_of(group, decision)
                yield from map(doubts.as_near_miss, found) if passage.is_mixed else found

    def _in_sentences(self, span: Span) -> Iterator[Finding]:
        """Yields the plain forms in a stretch of D6 text. A level does not count beside a dice code."""
        classifier = NumberClassifier(self.shown)
        for form in _PLAIN_FORM.finditer(self.text, *span):
            near = max(span[0], form.start() - _FORM_REACH), form.end()
            for group in self._free_groups(near, self.codes):
                decision = classifier.decide_in_sentence(group) if group.end == form.start() + 1 else None
                if decision and (group.first.sign or not self._has_code_in_sentence(group)):
                    yield from (replace(one, among_codes=True) for one in self._findings_of(group, decision))

    def _has_code_in_sentence(self, group: NumberGroup) -> bool:
        before = _SENTENCE_END.split(self.text[max(0, group.start - _SENTENCE_REACH) : group.start])[-1]
        after = _SENTENCE_END.split(self.text[group.end : group.end + _SENTENCE_REACH])[0]
        sentence = self.shown.origin_span(group.start - len(before), group.end + len(after))
        return bool(findings_in(self.ratings, sentence))

    def _free_groups(self, span: Span, taken: Sequence[Finding]) -> Iterator[NumberGroup]:
        """Yields the numbers of a stretch that are no part of another finding."""
        for group in number_groups(self.text, span):
            if not findings_in(taken, self.shown.origin_span(group.start, group.end)):
                yield group

    def _is_of_other_game(self, group: NumberGroup, decision: Decision) -> bool:
        """Returns whether it is one of the scores of a d20 game, which has Strength and Dexterity too."""
        near = max(0, group.start - _OTHER_GAME_REACH), group.end + _OTHER_GAME_REACH
        return decision.is_skill and bool(_OTHER_GAME.search(self.text, *near))

    def _kept_code(self, number: PlainNumber) -> tuple[DiceCode | None, str]:
        return kept_code(self.shown.structure.text, self.shown.origin_span(number.start, number.end)[1])

    def _by_kept_code(self, group: NumberGroup) -> Decision | None:
        """Returns the kind of a number that a conversion wrote with its code beside it."""
        number = group.numbers[-1]
        code, _ = self._kept_code(number)
        if code and not code.negative and code.level == number.value:
            return Decision("level", "its original")
        return Decision("bonus", "its original") if code and abs(code.bonus) == abs(number.value) else None

    def _findings_of(self, group: NumberGroup, decision: Decision) -> Iterator[Finding]:
        for number in group.numbers[: 1 if decision.kind == "points" else None]:
            span, (code, doubted) = (number.start, number.end), self._kept_code(number)
            doubt = doubts.WAS_DOUBTFUL.format(doubted) if doubted else decision.doubt
            draft = Draft(*span, span, decision, number.value, [], doubt, code=str(code or ""))
            yield replace(self.placer.finding(draft), is_swodes=True)


def _corrected(finding: Finding, fix: Fix) -> Finding:
    """Returns a number as the user has said it is. Given a dice code, it is converted as one."""
    fixed = replace(finding, fixed=True, doubt=None, inferred=False, among_codes=False, cue="corrected")
    if fix.ignore or fix.kind == "amount":
        return replace(fixed, ignored=True, value=None, cue="ignored")
    kind = "bonus" if fix.code and fix.code.negative else fix.kind or finding.kind
    printed = int(re.sub(r"[^-0-9]", "", re.sub("[−–]", "-", finding.original)))
    value = printed if fix.number is None else fix.number
    if fix.code:
        value = fix.code.level if kind == "level" else fix.code.bonus
    if value == printed:
        return replace(fixed, kind=kind, value=value)
    words = f"{value:+}" if kind == "bonus" else str(value)
    edit = Edit(finding.start, finding.end, words)
    return replace(fixed, kind=kind, value=value, replacement=words, edits=(edit,))
