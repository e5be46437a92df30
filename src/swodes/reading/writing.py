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
_BUDGET_LABEL = rf"(?i){BUDGET_NAME}(?:{PADDING}|[:=|]){{0,30}}\Z"
_TOTAL_NAMES = {"fr": "Total des attributs", "de": "Attributssumme", "es": "Total de atributos"}


class Written(NamedTuple):
    start: int
    value: int | None
    edits: list[Edit]


def write_code(text: str, reading: Reading, low: int | None, show_original: bool, floor: int) -> Written:
    """`low` is the value of the code before, which matters in a range. Nothing before `floor` is touched."""
    match, decision = reading.match, reading.decision
    start = match.sign_at if match.sign else match.start
    totals = decision.kind == "budget" and decision.key == "total"
    if reading.ignored or match.is_guess or (match.code is None and reading.number is None):
        return Written(start, None, [])
    if decision.kind not in ("level", "bonus") and not totals:
        retyped = reading.retyped and str(match.code) != text[match.start : match.end]
        return Written(start, None, [Edit(match.start, match.end, str(match.code))] if retyped else [])
    if decision.kind == "bonus":
        value, number, at = _bonus(reading, low, start)
    else:
        value, number, at = _level(text, reading, len(SKILLS) if totals else 1, start, floor)
    end = match.end - match.or_more
    original = text[start:end]
    if reading.range_from >= 0 and (value < 0 or (low or 0) < 0 or number[0] == "+" or show_original):
        sign = "+" if match.sign and at == match.start else ""
        number, at = f" to {sign}{number}", reading.range_from
    if show_original:
        number += f" [{''.join(original.split())}]"
    edits = [*(_rename_total(text, reading, at, floor) if totals else ()), Edit(at, end, number)]
    return Written(min(start, edits[0].start), value, edits)


def _level(text: str, reading: Reading, levels: int, at: int, floor: int) -> tuple[int, str, int]:
    """The value of a sum of so many levels, its text, and where that text starts."""
    match = reading.match
    value = (match.code.bonus if match.code else 0) - LEVEL_OFFSET * levels
    value = value if reading.number is None else reading.number
    # A dash that only parts a label from its code would now read as a minus sign.
    if not match.sign and reading.range_from < 0 and match.sign_at == at - 1 >= floor and text[at - 1] != "—":
        at -= 1
    return value, f" {value}" if at < match.start and text[at - 1 : at].isalpha() else str(value), at


def _bonus(reading: Reading, low: int | None, start: int) -> tuple[int, str, int]:
    """The value of a bonus, its text, and where that text starts. A direction in words needs no sign."""
    match, said = reading.match, reading.decision.direction
    direction = -1 if match.sign == "-" or reading.negated else 1 if match.sign else said
    if reading.range_from >= 0 and not match.sign and low is not None and low < 0:
        direction = -1
    if reading.number is None:
        value = (match.code.bonus if match.code else 0) * (direction or 1)
    else:
        value = reading.number * ((direction or 1) if reading.unsigned else 1)
    if (
        direction
        and value * direction >= 0
        and (match.sign == "-+"[direction > 0] or (not match.sign and said == direction))
    ):
        return value, str(abs(value)), match.start
    return value, f"{value:+}", start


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
    """`number` is the user's own figure, which stands for a range too."""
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
