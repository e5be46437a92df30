"""Writing a decided code as its SWODES number."""

import re
from typing import NamedTuple

from swodes.reading.context import Reading
from swodes.reading.findings import Edit
from swodes.reading.points import Points, in_case_of
from swodes.reading.words import PADDING, pattern
from swodes.rules.dice import LEVEL_OFFSET, SKILL_POINTS_PER_CHARACTER_POINT
from swodes.rules.skills import SKILLS

BUDGET_NAME = r"(?<![^\W_])(at-?t-?ri-?b-?utes?)[\s_-]{0,4}(dice)"
SHOWN_ORIGINAL = re.compile(r" \[[^\]]*\]\Z")  # at the end of an edit, as --show-original writes it
_BUDGET_LABEL = rf"(?i){BUDGET_NAME}(?:{PADDING}|[:=|]){{0,30}}\Z"
_DIRECTION_OF_SIGN = {"+": 1, "-": -1}
_TOTAL_NAMES = {"fr": "Total des attributs", "de": "Attributssumme", "es": "Total de atributos"}


class Written(NamedTuple):
    start: int
    value: int | None
    edits: list[Edit]


def write_code(text: str, reading: Reading, low: int | None, show_original: bool, floor: int) -> Written:
    """Returns a code's number and edits, none of which starts before `floor`.

    `low` is the value of the code before, which matters in a range.
    """
    match, kind = reading.match, reading.decision.kind
    start = match.sign_at if match.sign else match.start
    totals = kind == "budget" and reading.decision.key == "total"
    if _stays_as_printed(reading):
        return Written(start, None, [])
    if kind == "bonus":
        value, number, at = _bonus(reading, low, start)
    elif kind == "level" or totals:
        value, number, at = _level(text, reading, len(SKILLS) if totals else 1, start, floor)
    else:
        return Written(start, None, _retyped(text, reading))
    edit = Edit(at, match.end - match.or_more, number)
    edit = _as_shown(text, reading, edit, is_negative=min(value, low or 0) < 0, show_original=show_original)
    edits = [*_rename_total(text, reading, edit.start, floor), edit] if totals else [edit]
    return Written(min(start, edits[0].start), value, edits)


def _stays_as_printed(reading: Reading) -> bool:
    match = reading.match
    return reading.ignored or match.is_guess or (match.code is None and reading.number is None)


def _retyped(text: str, reading: Reading) -> list[Edit]:
    """Returns the edit that puts the user's own code in place of a misprinted amount."""
    match = reading.match
    differs = reading.retyped and str(match.code) != text[match.start : match.end]
    return [Edit(match.start, match.end, str(match.code))] if differs else []


def _as_shown(text: str, reading: Reading, edit: Edit, *, is_negative: bool, show_original: bool) -> Edit:
    """Returns a number's edit with "to" for a range's dash that would mislead, and any original after it."""
    match = reading.match
    if reading.range_from >= 0 and (is_negative or edit.text[0] == "+" or show_original):
        sign = "+" if match.sign and edit.start == match.start else ""
        edit = Edit(reading.range_from, edit.end, f" to {sign}{edit.text}")
    if not show_original:
        return edit
    original = text[match.sign_at if match.sign else match.start : edit.end]
    return edit._replace(text=f"{edit.text} [{''.join(original.split())}]")


def _level(text: str, reading: Reading, levels: int, at: int, floor: int) -> tuple[int, str, int]:
    """Returns the value of a sum of so many levels, its text, and where that text starts."""
    match = reading.match
    value = (match.code.bonus if match.code else 0) - LEVEL_OFFSET * levels
    value = value if reading.number is None else reading.number
    # A dash that only parts a label from its code would now read as a minus sign.
    if not match.sign and reading.range_from < 0 and match.sign_at == at - 1 >= floor and text[at - 1] != "—":
        at -= 1
    return value, f" {value}" if at < match.start and text[at - 1 : at].isalpha() else str(value), at


def _bonus(reading: Reading, low: int | None, start: int) -> tuple[int, str, int]:
    """Returns the value of a bonus, its text, and where that starts. A direction in words needs no sign."""
    match, direction = reading.match, _direction(reading, low)
    if reading.number is None:
        value = (match.code.bonus if match.code else 0) * (direction or 1)
    else:
        value = reading.number * ((direction or 1) if reading.unsigned else 1)
    printed = _DIRECTION_OF_SIGN.get(match.sign, reading.decision.direction)
    if direction and direction == printed and value * direction >= 0:
        return value, str(abs(value)), match.start
    return value, f"{value:+}", start


def _direction(reading: Reading, low: int | None) -> int:
    sign = reading.match.sign
    ends_negative_range = reading.range_from >= 0 and not sign and (low or 0) < 0
    if reading.negated or ends_negative_range:
        return -1
    return _DIRECTION_OF_SIGN.get(sign, reading.decision.direction)


def _rename_total(text: str, reading: Reading, at: int, floor: int) -> list[Edit]:
    term, span = reading.decision.term, reading.decision.label
    if term and span and span[0] >= floor and term.language in _TOTAL_NAMES:
        return [Edit(*span, _TOTAL_NAMES[term.language])]
    label = pattern(_BUDGET_LABEL).search(text, max(floor, at - 80), at)
    return rename_attribute_dice(label) if label else []


def rename_attribute_dice(label: re.Match[str]) -> list[Edit]:
    return [
        Edit(*label.span(1), in_case_of(label[1], "statistic")),
        Edit(*label.span(2), in_case_of(label[2], "total")),
    ]


def write_points(text: str, points: Points, show_original: bool, number: int | None = None) -> Written:
    """Returns the tripled points and their edits. `number` is the user's figure, even for a range."""
    values = [SKILL_POINTS_PER_CHARACTER_POINT * count for _, _, count in points.numbers]
    edits = [
        Edit(start, end, str(value)) for (start, end, _), value in zip(points.numbers, values, strict=True)
    ]
    if edits and number is not None:
        values, edits = [number], [Edit(edits[0].start, edits[-1].end, str(number))]
    if edits:
        original = text[edits[0].start : edits[-1].end]
        last = edits[-1]
        if original.isspace():  # "an extra Character Point" had no number to replace
            edits[-1] = last._replace(text=f"{original}{last.text} ")
        elif show_original:
            edits[-1] = last._replace(text=f"{last.text} [{' '.join(original.split())}]")
    return Written(points.span[0], values[0] if values else None, sorted(edits + points.renames))
