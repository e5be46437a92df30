"""Decides each code's kind: certain where a sign, label or header governs it, and otherwise weighed."""

import re
from collections.abc import Callable, Iterator, Sequence

from swodes.reading import labels
from swodes.reading.code_groups import CodeGroup, code_groups
from swodes.reading.codes import CodeMatch, find_codes, with_cells_fenced
from swodes.reading.context import BY_SIGN, NO_COLUMNS, PROSE_WORDS, CodeContext, Decision, Reading, by_term
from swodes.reading.evidence import Vote, counts_units, weigh
from swodes.reading.false_matches import is_false_match
from swodes.reading.findings import Kind
from swodes.reading.headers import by_column, by_headers, by_words_above, heads_roll_table, is_label
from swodes.reading.words import REACH, CodeLabel, code_label, pattern, phrase, words_around
from swodes.text.shown import ShownText
from swodes.text.structure import Block, Span, covers

RATE = "This is a rate. Add up the dice first, then convert the total."
SHARE = "Dice to share out have no single number in SWODES. A die is about 3.5 levels."

_VEHICLE_KEYS = ("hull", "maneuverability", "fire control", "passive", "scan", "focus")
_VEHICLE_REACH = 400
_LABEL_REACH = 40
_PART_OF = frozenset(("of", "plus", "and", "+", "with", "to"))
_LABEL_WEIGHTS = {"colon": 7.0, "tight": 6.5, "linked": 7.0, "loose": 3.0}

_FIELD_ROLES = ("damage", "body", "device", "armour", "statistic", "weapon")

_PLAINLY_SIGNED = re.compile(
    r"\s+(?:bonus|penalty|to|damage|physical|energy|against|when|protection|on|in|for|if|from)\b"
)
_MAY_BE_RATE = re.compile(r"\b(?:per|each|e?very)\b|/")
_BARE_CODE = r"[0-9]+ ?[DdW](?: ?\+ ?[0-9])?"
_ROW_REACH = 400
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

    def __init__(self, shown: ShownText, has_fix: Callable[[CodeMatch], bool] = lambda match: False) -> None:
        self.shown, self.text, self.has_fix = shown, shown.printed, has_fix
        self.last: Reading | None = None
        self.vehicle_until = -1

    def groups(self, within: Sequence[Span] | None = None) -> Iterator[CodeGroup]:
        """Returns every group of codes, or only those in some spans."""
        fenced = with_cells_fenced(self.shown)
        found = find_codes(fenced, self.shown.scanned)
        if within is not None:
            found = [match for match in found if covers(within, match.start)]
        return code_groups(self.shown, fenced, found)

    def readings(self, within: Sequence[Span] | None = None) -> Iterator[Reading]:
        """Yields every code's reading, or only those in some spans."""
        for group in self.groups(within):
            decisions = self._decisions(group)
            for match, decision, dash in zip(group.codes, decisions, group.range_starts, strict=False):
                reading = Reading(match, decision, dash)
                self.remember(reading)
                yield reading

    def remember(self, reading: Reading) -> None:
        """Makes a reading the last one, which bears on the next."""
        self.last, decision = reading, reading.decision
        if decision.is_skill:
            self.vehicle_until = -1
        elif decision.key in _VEHICLE_KEYS or decision.basis == "sensor range":
            self.vehicle_until = reading.match.end + _VEHICLE_REACH

    def context(self, group: CodeGroup, cell: Block | None = None) -> CodeContext:
        # A sign settles the kind, so there is no need to read far back.
        reach = _LABEL_REACH if group.signed else REACH
        words = words_around(self.shown, group.start, group.end, cell and (cell.start, cell.end), reach)
        label = code_label(self.text, words.run)
        if label and label.tie == "tight" and self._opens_bold(label.span[0]):
            label = label._replace(opens_item=True)  # bold type sets it off, as a comma would
        on_vehicle = group.start < self.vehicle_until
        context = CodeContext(self.shown, group, words, label, cell, self.last, on_vehicle)
        if label and labels.is_idiom(context, label):
            context.label = None
        return context

    def _opens_bold(self, offset: int) -> bool:
        return covers(self.shown.bold, offset) and not covers(self.shown.bold, offset - 2)

    def _decisions(self, group: CodeGroup) -> list[Decision]:
        """Returns one decision for each code of the group, or none where it is no dice code at all."""
        cell = self.shown.cell_at(group.codes[0].start)
        if not cell and (
            plain := labels.plain_field(self.text, group, self.last) or self._plain_bonus(group)
        ):
            return [plain] * len(group.codes)
        context = self.context(group, cell)
        is_false = is_false_match(context, in_scan=covers(self.shown.scanned, group.start))
        if is_false and not any(map(self.has_fix, group.codes)):  # a saved correction outlives our rules
            return []
        return self._full_decisions(context)

    def _full_decisions(self, context: CodeContext) -> list[Decision]:
        group = context.group
        if not group.signed and (terms := labels.paired_terms(context.words, len(group.codes))):
            return [by_term(term, on_vehicle=True) for term in terms]
        if context.cell and _says_too_little(context, context.cell):
            context = self.context(group)  # the grid may be only a layout, so read on past its lines
        decision = _certain(context) or weigh(context, list(_votes(context)))
        return [_with_doubts(decision, context)] * len(group.codes)

    def _plain_bonus(self, group: CodeGroup) -> Decision | None:
        """Returns the decision for the likes of "+1D to dodge", which need no more reading."""
        first, text = group.codes[0], self.text
        if not first.sign or first.sides or first.needs_label or group.doubt:
            return None
        after_number = text[max(0, group.start - 2) : group.start].rstrip()[-1:].isdigit()
        if after_number or not _PLAINLY_SIGNED.match(text, group.end):
            return None
        return None if _MAY_BE_RATE.search(text, group.end, group.end + 70) else BY_SIGN


def _says_too_little(context: CodeContext, cell: Block) -> bool:
    """Returns whether a cell breaks off in mid-sentence, or holds a bare code that no header explains."""
    if not context.words.after and context.words.previous in ("for", "in"):
        return True
    is_bare = context.fills_cell and not cell.is_header and not context.group.signed
    return is_bare and not by_headers(cell.headers, False)


def _certain(context: CodeContext) -> Decision | None:
    """Returns the decision where a sign, label or header leaves no doubt of it."""
    label = context.label
    if context.first.sides not in (0, 6):
        return Decision("amount", "another die")
    if context.group.signed:
        return _by_sign(context)
    if context.group.is_ladder:
        return Decision("level", "ladder of codes")
    if label and label.term.key == "total" and label.tie != "linked" and context.words.previous != "(":
        return None if label.term.everyday or context.words.heads_numbers else _by_label(context, label)
    return _by_place(context)


def _by_place(context: CodeContext) -> Decision | None:
    """Returns the decision of a range, header or label that the code is placed right beside or under."""
    if decision := labels.sensor_range(context) or _by_firm_header(context) or _by_loose_column(context):
        return decision
    label = context.label
    return _by_label(context, label) if label and labels.governs(context, label) else None


def _by_cell_headers(context: CodeContext) -> Decision | None:
    return by_headers(context.cell.headers, context.on_vehicle) if context.cell else None


def _by_firm_header(context: CodeContext) -> Decision | None:
    headed = _by_cell_headers(context) if context.fills_cell and "x" not in context.words.after else None
    return headed if headed and not headed.inferred else None


def _by_loose_column(context: CodeContext) -> Decision | None:
    """Returns the decision for a code among other numbers, in a table that has lost its lines."""
    words = context.words
    if context.cell or context.has_colon or "#" not in (words.previous, words.following):
        return None
    return None if _heads_table(context) else by_column(context.text, context.group.start)


def _heads_table(context: CodeContext) -> bool:
    opens_row = context.words.opens_line or context.words.line == ["|"]
    return opens_row and len(context.group.codes) == 1 and heads_roll_table(context.text, context.first)


def _by_sign(context: CodeContext) -> Decision:
    first, label = context.first, context.label
    is_closed = label is not None and context.words.ends_item
    if decision := (None if is_closed else counts_units(context)) or _added_to_number(context):
        return decision
    if label:
        is_direct = label.tie in ("colon", "tight")
        return BY_SIGN._replace(term=label.term, label=label.span) if is_direct else _signed_cell(context)
    if first.sign_at + 1 < first.start and first.sign == "+" and context.dice > 3:
        return BY_SIGN._replace(doubt="So many dice after a loose plus may be a level in a sum.")
    return _signed_cell(context)


def _signed_cell(context: CodeContext) -> Decision:
    headed = _by_cell_headers(context) if context.fills_cell else None
    return BY_SIGN._replace(term=headed.term) if headed else BY_SIGN


def _added_to_number(context: CodeContext) -> Decision | None:
    """Returns the decision for the code of "10 + 2D"."""
    first = context.first
    if context.words.previous != "#":
        return None
    if first.sides:
        return Decision("amount", "six-sided dice")
    is_added = pattern(_AFTER_A_NUMBER).search(context.text, max(0, first.start - 9), first.start)
    if context.group.doubt or not is_added:
        return None
    doubt = "It is added to a plain number, so it may be a random number or a bonus."
    kind: Kind = "bonus" if "difficult" in phrase(context.words.before) else "amount"
    return Decision(kind, "added to a number", doubt, inferred=True)


def _by_label(context: CodeContext, label: CodeLabel) -> Decision:
    cell = context.cell
    if label.term.role == "either" and cell and cell.headers:
        decision = by_headers((label.term.key, *cell.headers), context.on_vehicle)
    else:
        decision = None
    decision = decision or labels.by_label(context, label)
    is_direct = label.tie != "linked" or label.term.role == "all"
    if decision.term is label.term or decision.key == label.term.key:
        return decision._replace(label=label.span if is_direct else None)
    return decision


def _votes(context: CodeContext) -> Iterator[Vote]:
    """Yields the votes of all that is not a turn of phrase."""
    words, label = context.words, context.label
    if label and not (label.term.everyday and label.term.role == "budget"):
        yield _label_vote(context, label)
    if headed := _by_cell_headers(context):
        yield _header_vote(context, headed)
    if listed := labels.in_skill_list(context):
        yield Vote(listed._replace(inferred=not words.ends_item), 9 if words.ends_item else 4)
    if not label:
        yield from _unlabelled_votes(context)
    yield from _field_votes(context)
    yield from _amount_votes(context)


def _label_vote(context: CodeContext, label: CodeLabel) -> Vote:
    words, term, weight = context.words, label.term, _LABEL_WEIGHTS[label.tie]
    is_firm = label.tie != "loose" and not labels.is_loose(term)
    if term.role in ("weapon", "general") or not is_firm:
        weight = min(weight, 5 if label.opens_item else 4)
    if _is_part_of_subject(words.before, label):
        is_firm, weight = False, 3.0
    if term.key == "total":
        return Vote(Decision("budget", "skill dice", inferred=not is_firm), 11)
    if words.previous == "," and not words.ends_item:
        weight = 0.5  # it probably belongs to the item before
    return Vote(_by_label(context, label)._replace(inferred=not is_firm), weight)


def _is_part_of_subject(before: list[str], label: CodeLabel) -> bool:
    """Returns whether it is such as "skill plus maneuverability is" or "the Strength of the cover is"."""
    lead = before[max(0, label.first - 3) : label.first]
    return label.tie == "linked" and "of" not in before[label.last :] and not _PART_OF.isdisjoint(lead)


def _header_vote(context: CodeContext, headed: Decision) -> Vote:
    is_first = not any(map(str.isalpha, context.words.before))
    weight = (8 if is_first else 3.5) - 3 * headed.inferred
    if headed.key == "total":
        headed = Decision("budget", "skill dice")
    return Vote(headed._replace(inferred=headed.inferred or not is_first), weight)


def _unlabelled_votes(context: CodeContext) -> Iterator[Vote]:
    words, start = context.words, context.group.start
    is_row = not context.cell and PROSE_WORDS.isdisjoint((*words.before[-5:], *words.after[:2]))
    if is_row and (above := by_words_above(context.shown, start)):
        yield Vote(above, 5)
    elif pattern(_NAMED).search(context.text, max(0, start - 30), start):
        yield Vote(Decision("level", "named", inferred=True), 2.5 if context.dice < 3 else 5)
    if context.cell:
        return
    if labels.is_scale(context):
        yield Vote(Decision("bonus", "scale"), 14)
    if PROSE_WORDS.isdisjoint(words.line) and (column := by_column(context.text, start)):
        yield Vote(column._replace(inferred=True), 7)


def _field_votes(context: CodeContext) -> Iterator[Vote]:
    """Yields the vote of the field that the code is somewhere inside."""
    field = None if context.label and context.label.tie == "colon" else labels.field_term(context.words)
    if field and field.role in _FIELD_ROLES:
        weight = 3 if field.key in labels.LOOSE_KEYS else 4.5
        yield Vote(by_term(field, cue="field")._replace(inferred=True), weight)


def _amount_votes(context: CodeContext) -> Iterator[Vote]:
    if _heads_table(context) and not context.has_colon:
        yield Vote(Decision("amount", "head of a table"), 12)
    if context.first.sides:
        yield Vote(Decision("amount", "six-sided dice", inferred=True), 7)


def _with_doubts(decision: Decision, context: CodeContext) -> Decision:
    """Returns the decision with a doubt if it is a share, a worked sum, a rate or in a broken table."""
    if decision.kind == "amount":
        return decision
    if context.group.doubt:
        return decision._replace(doubt=context.group.doubt)
    if rate := _as_rate(decision, context):
        return rate
    if decision.kind == "budget" and decision.key != "total":
        return decision._replace(doubt=SHARE)
    is_unplaced = _may_head_column(decision, context) or _is_one_of_a_weapons_codes(decision, context)
    return decision._replace(doubt=NO_COLUMNS) if is_unplaced else decision


def _is_one_of_a_weapons_codes(decision: Decision, context: CodeContext) -> bool:
    """Returns whether only a weapon's name explains a code, though its row has another."""
    cell, shown = context.cell, context.shown
    if not (cell and context.fills_cell and decision.kind == "level" and decision.term):
        return False
    if decision.term.role != "weapon" or cell.kind != "cell" or is_label(cell.column_header):
        return False
    near = shown.blocks_in(cell.start - _ROW_REACH, cell.end + _ROW_REACH)
    others = (one for one in near if (one.table, one.row) == (cell.table, cell.row) and one != cell)
    return any(one.kind == "cell" and _is_bare_code(shown, one) for one in others)


def _is_bare_code(shown: ShownText, cell: Block) -> bool:
    return pattern(_BARE_CODE).fullmatch(shown.printed, cell.start, cell.end) is not None


def _may_head_column(decision: Decision, context: CodeContext) -> bool:
    is_explained = context.cell or decision.doubt or context.group.signed or decision.basis == "column"
    return not is_explained and context.words.heads_numbers


def _as_rate(decision: Decision, context: CodeContext) -> Decision | None:
    """Returns the decision for either code of "1D for every 2D"."""
    after = f"{phrase(context.words.after)} "
    if pattern(_RATE_AFTER).match(after) and not _is_repeated(decision, after):
        return decision._replace(doubt=RATE)
    if context.label or context.group.signed:
        return None
    if not pattern(_RATE_BEFORE).search(phrase(context.words.before[-4:])):
        return None
    if decision.kind == "budget" or decision.basis == "skill phrase" or context.dice > 3:
        return decision._replace(doubt=RATE)
    return Decision("bonus", "rate", RATE, 1, inferred=True)


def _is_repeated(decision: Decision, after: str) -> bool:
    return decision.kind == "level" and bool(pattern(_REPEATED).match(after))
