"""Doubts the plain numbers that may not be SWODES numbers at all: pips, or codes that have lost their D."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from swodes.reading.findings import Finding
from swodes.reading.numbers.bonuses import DEVICE_KEYS
from swodes.rules.character import STATISTICS
from swodes.text.shown import ShownText

MAY_BE_PIPS = "Nothing shows that these are SWODES numbers. Some programs store 4D as 12 pips."
MAY_BE_CODE = "The rest of the book is in dice codes, so this may be a code that has lost its D."
MAY_BE_ZERO = "The statistics all end in 0, so each D may have been read as a zero. Give the code or number."
AMONG_CODES = "It stands among dice codes, so it may have lost its D. Give its code or its number."
WAS_DOUBTFUL = "It was doubtful when the book was converted. The original has {}."

# Each entry has one of these, so a doubt on them marks it without a doubt on every number.
_LEADING_KEYS = ("all", "dexterity", "strength", "hull", "damage")
_NAMES_SWODES = re.compile("SWODES", re.IGNORECASE)
_BLOCK = 400  # characters


def with_doubts(shown: ShownText, numbers: Sequence[Finding], *, has_block: bool) -> list[Finding]:
    """Returns the numbers with their doubts. `has_block` says that some passage is surely SWODES."""
    may_be_pips, round_ones = (
        _is_data(shown) and not _shows_swodes(shown, numbers),
        set(_round_statistics(numbers)),
    )
    doubted = []
    for number in numbers:
        doubt = None
        if number.key in _LEADING_KEYS and not number.inferred:
            doubt = MAY_BE_PIPS if may_be_pips and _fills_cell(shown, number) else None
            doubt = doubt if has_block else MAY_BE_CODE
        if number.start in round_ones:
            doubted.append(as_near_miss(number, MAY_BE_ZERO))
        else:
            doubted.append(replace(number, doubt=number.doubt or doubt) if doubt else number)
    return doubted


def as_near_miss(number: Finding, doubt: str = AMONG_CODES) -> Finding:
    """Returns the number with no value, until the user says what it is."""
    return replace(number, value=None, doubt=doubt)


def _round_statistics(numbers: Sequence[Finding]) -> Iterator[int]:
    """Yields the starts of statistics such as those of `DEX 30 KNO 20 MEC 20`, in a badly read scan."""
    statistics = [one for one in numbers if one.key in STATISTICS]
    for at, statistic in enumerate(statistics):
        near = [
            one for one in statistics[max(0, at - 5) : at + 6] if abs(one.start - statistic.start) < _BLOCK
        ]
        values = [one.value or 1 for one in near]
        is_round = all(value % 10 == 0 for value in values) and max(values) > 10
        if is_round and len({one.key for one in near}) > 2:
            yield statistic.start


def _is_data(shown: ShownText) -> bool:
    """Returns whether a book is only records or tables, as a program's own file is."""
    return bool(shown.cells) and not any(block.kind in ("paragraph", "item") for block in shown.blocks)


def _fills_cell(shown: ShownText, number: Finding) -> bool:
    cell = shown.cell_at(shown.offset(number.start))
    return bool(cell and not any(map(str.isalpha, shown.printed[cell.start : cell.end])))


def _shows_swodes(shown: ShownText, numbers: Sequence[Finding]) -> bool:
    """Returns whether a book has anything that a file of D6 pips would not."""
    return any(_is_swodes_alone(shown, one) for one in numbers) or bool(_NAMES_SWODES.search(shown.printed))


def _is_swodes_alone(shown: ShownText, number: Finding) -> bool:
    if number.kind in ("points", "budget") or number.code:
        return True
    if number.kind == "bonus":
        return number.key in DEVICE_KEYS and number.original.startswith("+")
    return (number.value or 0) < 0 or (number.key == "all" and not _fills_cell(shown, number))
