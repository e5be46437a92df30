"""Builds a species from its block's fields."""

import re

from swodes.entries.abilities import Abilities
from swodes.entries.builder import BlockBuilder
from swodes.entries.excerpt import CODE
from swodes.entries.fields import StatBlock
from swodes.entries.labels import Field
from swodes.entries.lifted import Lifted
from swodes.rules.character import STATISTICS, Species

_RANGE = re.compile(rf"\(?({CODE})(?: ?(?:[/–—-]|to|bis|a)? ?({CODE}))?")


def lift_species(builder: BlockBuilder, block: StatBlock, name: str) -> Lifted:
    ranges: dict[str, tuple[int, int]] = {}
    abilities = Abilities(builder)
    total, move, section = None, "", ""
    builder.note_aside(block.name)
    for field in block.fields:
        section = section if field.key in ("", "other") else field.key
        if section == "abilities":
            abilities.read(field)
        elif section in ("notes", "story", "lead") or field.key in ("detail", "type", "scale"):
            builder.note(field.whole, continues=not field.key)
        elif field.key in STATISTICS and field.key not in ranges:
            if span := _range(builder, field):
                ranges[field.key] = span
        elif field.key == "total" and total is None and (code := re.match("¤++", field.text.shape)):
            total = builder.points(field.text) if field.text.codes[0].finding.kind == "budget" else None
            builder.unread(field.whole if total is None else field.text[code.end() :])
        elif field.key == "move" and not move:
            move = builder.keep(field.text).strip(" .,;")
        elif field.key not in ("name", "species"):
            builder.unread(field.whole)
    missing = [name for name in STATISTICS if name not in ranges] + ["statistic total"] * (total is None)
    ranges = {name: ranges[name] for name in STATISTICS if name in ranges}
    return builder.lifted(
        block, Species(name, ranges, total, abilities.abilities(), move, builder.notes), tuple(missing)
    )


def _range(builder: BlockBuilder, field: Field) -> tuple[int, int] | None:
    codes, label = _RANGE.match(field.text.shape), field.key.capitalize()
    builder.unread(field.text[codes.end() :] if codes else field.whole)
    if not codes:
        return None
    low, high = (builder.number(field.text.group(codes, at), label, "level") for at in (1, codes.lastindex))
    if low is None or high is None:
        return None
    if low > high:
        builder.doubt(label, "Its least is printed above its most, so they were swapped.")
    return min(low, high), max(low, high)
