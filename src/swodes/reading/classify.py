"""Deciding each code's kind: certain where a sign, label or header governs it, and otherwise weighed."""

import re
from collections.abc import Callable, Iterator, Sequence

from swodes.reading import labels
from swodes.reading.code_groups import CodeGroup, code_groups
from swodes.reading.codes import CodeMatch, find_codes, with_cells_fenced
from swodes.reading.context import NO_COLUMNS, PROSE_WORDS, SIGN, CodeContext, Decision, Reading, by_term
from swodes.reading.evidence import Vote, counts_units, weigh
from swodes.reading.false_matches import is_false_match
from swodes.reading.headers import by_column, by_headers, by_words_above, heads_roll_table
from swodes.reading.words import (
    REACH,
    Label,
    label_before,
    pattern,
    phrase,
    span_of,
    words_around,
)
from swodes.text.structure import Block, Span, Structure, covers

RATE = "This is a rate. Add up the dice first, then convert the total."
SHARE = "Dice to share out have no single number in SWODES. A die is about 3.5 levels."

_VEHICLE_KEYS = ("hull", "maneuverability", "fire control", "passive", "scan", "focus")
_VEHICLE_REACH = 400
_LABEL_REACH = 40
_PART_OF = frozenset(("of", "plus", "and", "+", "with", "to"))
_LABEL_WEIGHTS = {"colon": 7.0, "tight": 6.5, "linked": 7.0, "loose": 3.0}

_PLAINLY_SIGNED = re.compile(
    r"\s+(?:bonus|penalty|to|damage|physical|energy|against|when|protection|on|in|for|if|from)\b"
)
_MAY_BE_RATE = re.compile(r"\b(?:per|each|e?very)\b|/|\xad")
# A skill or weapon that the vocabulary lacks.
_NAMED = r"[\w,:;] (?!Easy|Moderate|Difficult|Heroic)[A-Z][a-z]+ \(?\Z"
_AFTER_A_NUMBER = r"(?<![\w+/-])[0-9]+(?:\+| \+ )\Z"
_RATE_AFTER = (
    r"(?:[a-z']+ ){0,4}(?:for (?:every|each|very)\b|per\b(?! [:=]| #(?! (?:of|in|[a-z]+s)\b)))"
    r"|(?:damage )?/ (?:(?:# )?met|level)"
)
# The same damage each round is no rate: nothing is added up.
_REPEATED = (
    r"(?:[a-z']+ ){0,4}(?:for (?:every|each)|per) (?:\S+ )?"
    r"(?:sec|min|hour|day|week|round|turn|hit|shot|attack|bite)"
)
_RATE_BEFORE = r"\b(?:for very|per|every|each)(?: full| additional| extra)?\Z"


class Classifier:
    """Reads a book's codes in order, remembering the last one and whether a vehicle is being described."""

    def __init__(self, book: Structure, has_fix: Callable[[CodeMatch], bool] = lambda match: False) -> None:
        self.book, self.text, self.has_fix = book, book.text, has_fix
        self.last: Reading | None = None
        self.vehicle_until = -1

    def readings(self, within: Sequence[Span] | None = None) -> Iterator[Reading]:
        """Every code's reading, or only those in some spans."""
        fenced = with_cells_fenced(self.book)
        found = find_codes(fenced, self.book.scanned)
        if within is not None:
            found = [match for match in found if covers(within, match.start)]
        for group in code_groups(fenced, found):
            for match, decision, dash in zip(
                group.codes, self._decisions(group), group.range_starts, strict=False
            ):
                self.last = Reading(match, decision, dash)
                if decision.is_skill:
                    self.vehicle_until = -1
                elif decision.key in _VEHICLE_KEYS or decision.cue == "sensor range":
                    self.vehicle_until = match.end + _VEHICLE_REACH
                yield self.last

    def context(self, group: CodeGroup, cell: Block | None = None) -> CodeContext:
        # A sign settles the kind, so there is no need to read far back.
        reach = _LABEL_REACH if group.signed else REACH
        words = words_around(self.text, group.start, group.end, cell and (cell.start, cell.end), reach)
        label = label_before(words.before)
        if label and label.tie == "tight" and self.book.bold and not label.opens_item:
            start = span_of(self.text, words, label)[0]
            if covers(self.book.bold, start) and not covers(self.book.bold, start - 2):
                label = label._replace(opens_item=True)  # bold type sets it off, as a comma would
        context = CodeContext(
            self.text, group, words, label, cell, self.last, group.start < self.vehicle_until
        )
        if label and labels.is_idiom(context, label):
            context.label = None
        return context

    def _decisions(self, group: CodeGroup) -> list[Decision]:
        """One for each code of the group, or none where it is no dice code at all."""
        block = self.book.block_at(group.codes[0].start)
        cell = block if block and block.kind in ("cell", "field") else None
        if not cell and (
            decision := labels.plain_field(self.text, group, self.last) or self._plain_bonus(group)
        ):
            return [decision] * len(group.codes)
        context = self.context(group, cell)
        is_false = is_false_match(context, block, in_scan=covers(self.book.scanned, group.start))
        if is_false and not any(map(self.has_fix, group.codes)):  # a saved correction outlives our rules
            return []
        if not group.signed and (terms := labels.paired_terms(context.words, len(group.codes))):
            return [by_term(term, on_vehicle=True) for term in terms]
        is_cut_off = cell and not context.words.after and context.words.previous in ("for", "in")
        is_bare = cell and context.fills_cell and not cell.is_header and not by_headers(cell.headers, False)
        if is_cut_off or (is_bare and not group.signed):
            context = self.context(group)  # the grid may be only a layout, so read on past its lines
        decision = _certain(context) or weigh(context, list(_votes(context)))
        return [_with_doubts(decision, context)] * len(group.codes)

    def _plain_bonus(self, group: CodeGroup) -> Decision | None:
        """The decision for the likes of "+1D to dodge", which need no more reading."""
        first, text = group.codes[0], self.text
        if not first.sign or first.sides or first.needs_label or group.doubt:
            return None
        after_number = text[max(0, group.start - 2) : group.start].rstrip()[-1:].isdigit()
        plain = _PLAINLY_SIGNED.match(text, group.end) and not _MAY_BE_RATE.search(
            text, group.end, group.end + 70
        )
        return Decision("bonus", SIGN) if plain and not after_number else None


def _certain(context: CodeContext) -> Decision | None:
    words, label, first = context.words, context.label, context.first
    if first.sides not in (0, 6):
        return Decision("amount", "another die")
    if context.group.signed:
        return _by_sign(context)
    if context.group.is_ladder:
        return Decision("level", "ladder of codes")
    if label and label.term.key == "total" and label.tie != "linked" and words.previous != "(":
        heads_column = (
            words.opens_line and words.ends_line and words.following == "#" and not context.has_colon
        )
        return None if label.term.everyday or heads_column else _by_label(context, label)
    if decision := labels.sensor_range(context):
        return decision
    is_bare = context.fills_cell and "x" not in words.after
    headed = by_headers(context.cell.headers, context.on_vehicle) if context.cell and is_bare else None
    if headed and not headed.inferred:
        return headed
    is_loose = not context.cell and "#" in (words.previous, words.following) and not context.has_colon
    if is_loose and not _heads_table(context) and (decision := by_column(context.text, context.group.start)):
        return decision
    if label and labels.governs(context, label):
        return _by_label(context, label)
    return None


def _heads_table(context: CodeContext) -> bool:
    opens_row = context.words.opens_line or context.words.line == ["|"]
    return opens_row and len(context.group.codes) == 1 and heads_roll_table(context.text, context.first)


def _by_sign(context: CodeContext) -> Decision:
    words, first, label = context.words, context.first, context.label
    closed = label is not None and words.ends_item
    if not closed and (amount := counts_units(context)):
        return amount
    if words.previous == "#" and first.sides:
        return Decision("amount", "six-sided dice")
    after_number = words.previous == "#" and not context.group.doubt
    if after_number and pattern(_AFTER_A_NUMBER).search(context.text, max(0, first.start - 9), first.start):
        doubt = "It is added to a plain number, so it may be a random number or a bonus."
        if "difficult" in phrase(words.before):
            return Decision("bonus", "added to a number", doubt, inferred=True)
        return Decision("amount", "added to a number", doubt, inferred=True)
    if first.sign_at + 1 < first.start and first.sign == "+" and context.dice > 3 and not label:
        return Decision("bonus", SIGN, "So many dice after a loose plus may be a level in a sum.")
    if label and label.tie in ("colon", "tight"):
        return Decision("bonus", SIGN, term=label.term, label=span_of(context.text, words, label))
    headed = context.cell and context.fills_cell and by_headers(context.cell.headers, context.on_vehicle)
    return Decision("bonus", SIGN, term=headed.term if headed else None)


def _by_label(context: CodeContext, label: Label) -> Decision:
    cell = context.cell
    if label.term.role == "either" and cell and cell.headers:
        decision = by_headers((label.term.key, *cell.headers), context.on_vehicle)
    else:
        decision = None
    decision = decision or labels.by_label(context, label)
    is_direct = label.tie != "linked" or label.term.role == "all"
    if decision.term is label.term or decision.key == label.term.key:
        return decision._replace(label=span_of(context.text, context.words, label) if is_direct else None)
    return decision


def _votes(context: CodeContext) -> Iterator[Vote]:
    """The votes of all that is not a turn of phrase."""
    words, label, cell = context.words, context.label, context.cell
    if label:
        term, weight = label.term, _LABEL_WEIGHTS[label.tie]
        is_firm = label.tie != "loose" and not (term.everyday or term.key in labels.LOOSE_KEYS)
        if term.role in ("weapon", "general") or not is_firm:
            weight = min(weight, 5 if label.opens_item else 4)
        decision = _by_label(context, label)
        lead = words.before[max(0, label.first - 3) : label.first]
        if label.tie == "linked" and "of" not in words.before[label.last :] and not _PART_OF.isdisjoint(lead):
            is_firm, weight = False, 3.0  # "skill plus maneuverability is", "the Strength of the cover is"
        if words.previous == "," and not words.ends_item:
            weight = 0.5  # it probably belongs to the item before
        if term.key == "total":
            decision, weight = Decision("budget", "skill dice"), 11
        if not (term.everyday and term.role == "budget"):
            yield Vote(decision._replace(inferred=not is_firm), weight)
    if cell and (headed := by_headers(cell.headers, context.on_vehicle)):
        is_first = not any(map(str.isalpha, words.before))
        weight = (8 if is_first else 3.5) - 3 * headed.inferred
        if headed.key == "total":
            headed = Decision("budget", "skill dice")
        yield Vote(headed._replace(inferred=headed.inferred or not is_first), weight)
    if listed := labels.in_skill_list(context):
        yield Vote(listed._replace(inferred=not words.ends_item), 9 if words.ends_item else 4)
    start = context.group.start
    is_row = not label and not cell and PROSE_WORDS.isdisjoint((*words.before[-5:], *words.after[:2]))
    if is_row and (above := by_words_above(context.text, start)):
        yield Vote(above, 5)
    elif not label and pattern(_NAMED).search(context.text, max(0, start - 30), start):
        yield Vote(Decision("level", "named", inferred=True), 2.5 if context.dice < 3 else 5)
    if not label and not cell:
        if labels.is_scale(context):
            yield Vote(Decision("bonus", "scale"), 14)
        if PROSE_WORDS.isdisjoint(words.line) and (column := by_column(context.text, start)):
            yield Vote(column._replace(inferred=True), 7)
    field = None if label and label.tie == "colon" else labels.field_term(words)
    if field and field.role in ("damage", "body", "device", "armour", "statistic", "weapon"):
        yield Vote(
            by_term(field, cue="field")._replace(inferred=True), 3 if field.key in labels.LOOSE_KEYS else 4.5
        )
    if _heads_table(context) and not context.has_colon:
        yield Vote(Decision("amount", "head of a table"), 12)
    if context.first.sides:
        yield Vote(Decision("amount", "six-sided dice", inferred=True), 7)


def _with_doubts(decision: Decision, context: CodeContext) -> Decision:
    """Shares, worked sums, rates and the rows of a broken table are doubtful whatever the evidence."""
    words, group = context.words, context.group
    if decision.kind == "amount":
        return decision
    if group.doubt:
        return decision._replace(doubt=group.doubt)
    after = f"{phrase(words.after)} "
    if pattern(_RATE_AFTER).match(after) and not (
        decision.kind == "level" and pattern(_REPEATED).match(after)
    ):
        return decision._replace(doubt=RATE)
    if not context.label and not group.signed and pattern(_RATE_BEFORE).search(phrase(words.before[-4:])):
        if decision.kind == "budget" or decision.cue == "a skill" or context.dice > 3:
            return decision._replace(doubt=RATE)
        return Decision("bonus", "rate", RATE, 1, inferred=True)
    if decision.kind == "budget" and decision.key != "total":
        return decision._replace(doubt=SHARE)
    alone = words.opens_line and words.ends_line and words.following == "#" and not context.has_colon
    if alone and not (context.cell or decision.doubt or group.signed or decision.cue.startswith("column")):
        return decision._replace(doubt=NO_COLUMNS)
    return decision
