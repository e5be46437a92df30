"""Writing a decided code as its SWODES number."""

import re
from typing import NamedTuple

from swodes.reading.context import PADDING
from swodes.reading.findings import Edit
from swodes.reading.points import Points, in_case_of
from swodes.reading.verdict import ATTRIBUTE_DICE, Reading
from swodes.reading.vocabulary import STATISTIC_NAMES
from swodes.rules.dice import LEVEL_OFFSET, SKILL_POINTS_PER_CHARACTER_POINT

_BREAK = r"(?:[\xad-]\s{0,4})?"
BUDGET_NAME = rf"(?<![^\W_])(at{_BREAK}t{_BREAK}ri{_BREAK}b{_BREAK}utes?)[\s_-]{{0,4}}(dice)"
_BUDGET_LABEL = re.compile(rf"{BUDGET_NAME}(?:{PADDING}|[:=|]){{0,30}}\Z", re.I)


class Written(NamedTuple):
    start: int
    value: int | None
    edits: list[Edit]


def write_code(text: str, reading: Reading, low: int | None, show_original: bool, floor: int) -> Written:
    """`low` is the value of the code before, which matters in a range. Nothing before `floor` is touched."""
    printed, verdict = reading.printed, reading.verdict
    start = printed.sign_at if printed.sign else printed.start
    totals = verdict.kind == "budget" and verdict.cue == ATTRIBUTE_DICE
    converts = verdict.kind in ("level", "bonus") or totals
    if reading.ignored or not converts or (printed.code is None and reading.number is None):
        return Written(start, None, [])
    size = printed.code.bonus if printed.code else 0
    edits, at = [], printed.start
    if verdict.kind != "bonus":
        value = size - LEVEL_OFFSET * (len(STATISTIC_NAMES) if totals else 1)
        value = value if reading.number is None else reading.number
        number, at = str(value), start
        # A dash that only parts a label from its code would now read as a minus sign.
        if (
            not printed.sign
            and reading.range_from < 0
            and printed.sign_at == at - 1 >= floor
            and text[at - 1] != "—"
        ):
            at = start = at - 1
        if at < printed.start and text[at - 1 : at].isalpha():
            number = f" {number}"
        if totals and (label := _BUDGET_LABEL.search(text, max(floor, start - 80), start)):
            edits, start = rename_attribute_dice(label), label.start()
    else:
        direction = -1 if printed.sign == "-" or reading.negated else 1 if printed.sign else verdict.direction
        if reading.range_from >= 0 and not printed.sign and low is not None and low < 0:
            direction = -1
        value = size * (direction or 1) if reading.number is None else reading.number
        agrees = value * direction >= 0 and direction != 0
        if agrees and (printed.sign or (verdict.direction == direction)):
            number = str(abs(value))
        else:
            number, at = f"{value:+}", start
    original = text[printed.sign_at if printed.sign else printed.start : printed.end]
    if reading.range_from >= 0 and (value < 0 or (low or 0) < 0 or number[0] == "+" or show_original):
        sign = "+" if printed.sign and at == printed.start else ""
        number, at, start = f" to {sign}{number}", reading.range_from, reading.range_from
    if show_original:
        number += f" [{''.join(original.split())}]"
    return Written(start, value, [*edits, Edit(at, printed.end, number)])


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
