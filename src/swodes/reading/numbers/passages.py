"""Finds the passages of a book that are written in SWODES.

A book with no D6 rating is SWODES throughout. In any other, a passage starts with a stat block or an item
that has plain numbers where its ratings stand, and runs to the next D6 rating.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swodes.reading.context import Decision
from swodes.reading.findings import Finding
from swodes.reading.numbers.bonuses import MOST_PIPS
from swodes.reading.numbers.meanings import NumberClassifier
from swodes.reading.numbers.plain import NumberGroup, number_groups
from swodes.rules.character import STATISTICS
from swodes.text.shown import ShownText
from swodes.text.structure import Span, between
from swodes.text.vocabulary import spellings_of

_OPENING_KEYS = ("all", "dexterity")
_DEVICE_KEYS = ("maneuverability", "shields", "fire control")
_KEYS = (*STATISTICS, *_DEVICE_KEYS, "all", "total", "hull", "damage")
_SHORTEST = 12  # characters between two D6 ratings that could hold a stat block
_LONGEST_GAP = 1500  # between two ratings of one block
_LONGEST_LIST_GAP = 80

_LAST_WORDS = {spelling.rpartition(" ")[2] for spelling in spellings_of(*_KEYS)} | {"are", "at"}
_WORD_THEN_NUMBER = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[\s:=(|.\"]{1,6}[-+−–]?[0-9]{1,3}(?![0-9]| ?[DdW])")
_ALL_AFTER = re.compile(r"[0-9] in (?:everything|all)")
_BETWEEN_BLOCKS = re.compile(r"\.\s|\b(?:Move|Type|Model|Name)\b")
_OPENS_ITEM = re.compile(r"\n\s*\n|\b(?:Type|Model) ?:")


class Passage(NamedTuple):
    """A stretch of the shown text that is written in SWODES."""

    start: int
    end: int
    is_sure: bool  # a stat block shows it, and not just the damage of an item
    is_mixed: bool = False  # its ratings run on into dice codes, so they may be codes that lost their D


class _Rating(NamedTuple):
    group: NumberGroup
    decision: Decision


def find_passages(shown: ShownText, codes: Sequence[Finding]) -> list[Passage]:
    """Returns the passages in order. `codes` are the book's D6 ratings."""
    whole = len(shown.printed)
    if not codes:
        return [Passage(0, whole, is_sure=True)]
    following = {shown.offset(code.start): code for code in codes}
    gaps = between([shown.span(code.start, code.end) for code in codes], 0, whole)
    return [
        passage
        for gap in gaps
        if gap[1] - gap[0] >= _SHORTEST and _may_hold_rating(shown, gap)
        for passage in _passages_in(shown, gap, following.get(gap[1]))
    ]


def _may_hold_rating(shown: ShownText, gap: Span) -> bool:
    """Returns whether a stretch is worth reading. This is only a short cut."""
    if shown.cells and any(block.kind in ("cell", "field") for block in shown.blocks_in(*gap)):
        return True
    words = (found[1].lower() for found in _WORD_THEN_NUMBER.finditer(shown.printed, *gap))
    return not _LAST_WORDS.isdisjoint(words) or bool(_ALL_AFTER.search(shown.printed, *gap))


def _passages_in(shown: ShownText, gap: Span, next_code: Finding | None) -> Iterator[Passage]:
    blocks = _blocks(shown, gap)
    end = gap[1]
    mixed = blocks.pop() if blocks and next_code and _runs_on(shown, blocks[-1], end, next_code) else []
    if mixed:
        end = _line_start(shown, mixed[0], gap)
    whole = [block for block in blocks if _is_stat_block(block)]
    items = [block for block in blocks if _is_item(shown, block, gap)]
    if whole or items:
        first = min((block[0] for block in (*whole, *items)), key=lambda rating: rating.group.start)
        yield Passage(_line_start(shown, first, gap), end, is_sure=bool(whole))
    if mixed and _is_stat_block(mixed):
        yield Passage(end, gap[1], is_sure=False, is_mixed=True)


def _blocks(shown: ShownText, gap: Span) -> list[list[_Rating]]:
    """Returns the ratings that mark a stat block or an item, in a list for each."""
    classifier = NumberClassifier(shown)
    blocks: list[list[_Rating]] = []
    for group in number_groups(shown.printed, gap):
        decision = classifier.decide(group)
        if decision and decision.key in _KEYS and _is_field(shown, group, decision):
            if not blocks or _opens_block(blocks[-1], _Rating(group, decision)):
                blocks.append([])
            blocks[-1].append(_Rating(group, decision))
    return blocks


def _is_field(shown: ShownText, group: NumberGroup, decision: Decision) -> bool:
    if decision.key in _DEVICE_KEYS:
        return group.first.sign == "+" and group.first.value > MOST_PIPS
    if decision.kind == "bonus" or decision.inferred:
        return False
    if decision.key in ("hull", "damage") and decision.label:
        return ":" in shown.printed[decision.label[1] : group.start]
    return bool(decision.label or decision.key in ("all", "total") or shown.cell_at(group.start))


def _opens_block(block: list[_Rating], rating: _Rating) -> bool:
    key = rating.decision.key
    is_again = key in (*_OPENING_KEYS, "hull") and key in _keys(block)
    follows_item = key == "all" and _keys(block) == {"damage"}
    return is_again or follows_item or rating.group.start - block[-1].group.end > _LONGEST_GAP


def _keys(block: list[_Rating]) -> set[str]:
    return {rating.decision.key for rating in block}


def _is_stat_block(block: list[_Rating]) -> bool:
    keys = _keys(block)
    is_vehicle = "hull" in keys and not keys.isdisjoint(_DEVICE_KEYS)
    return is_vehicle or "all" in keys or "total" in keys or len(keys.intersection(STATISTICS)) > 2


def _is_item(shown: ShownText, block: list[_Rating], gap: Span) -> bool:
    """Returns whether it has damage or a hull, and is set apart from the D6 rating before it."""
    if _keys(block).isdisjoint(("damage", "hull")):
        return False
    start = block[0].group.start
    if not gap[0] or any(one.kind in ("heading", "rule") for one in shown.blocks_in(gap[0], start)):
        return True
    return len(_OPENS_ITEM.findall(shown.printed, gap[0], start)) > 1


def _runs_on(shown: ShownText, block: list[_Rating], code_start: int, code: Finding) -> bool:
    """Returns whether a dice code goes on with a block's own ratings, as in `6 except: blaster 4D`."""
    last = block[-1].group.end
    if code.key in _OPENING_KEYS or code_start - last > _LONGEST_LIST_GAP:
        return False
    has_heading = any(one.kind == "heading" for one in shown.blocks_in(last, code_start))
    return not has_heading and not _BETWEEN_BLOCKS.search(shown.printed, last, code_start)


def _line_start(shown: ShownText, rating: _Rating, gap: Span) -> int:
    """Returns where the paragraph of a rating starts, but not on the line of the D6 rating before it."""
    start = rating.group.start
    block = shown.block_at(start)
    floor = shown.printed.find("\n", gap[0], start) + 1 if gap[0] else 0
    label = rating.decision.label
    return max(block.start if block else 0, floor) if floor or not gap[0] else label[0] if label else start
