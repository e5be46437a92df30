"""Builds a species from its block's fields."""

import re

from swodes.entries.abilities import Abilities
from swodes.entries.fields import Field
from swodes.entries.lifted import Lifted
from swodes.entries.marked import CODE, TOKEN, TOTAL
from swodes.entries.tally import Tally
from swodes.rules.character import STATISTICS, Species

_RANGE = re.compile(rf"\(?({CODE})(?: ?(?:[/–—-]|to)? ?({CODE}))?")


def lift_species(tally: Tally) -> Lifted:
    ranges: dict[str, tuple[int, int]] = {}
    abilities = Abilities(tally)
    total, move, section = None, "", ""
    for field in tally.block.fields:
        unlabelled = field.key in ("", "other")
        section = section if unlabelled else field.key
        if section == "abilities":
            abilities.read(field)
        elif section in ("notes", "lead") or field.key in ("detail", "type", "scale"):
            tally.note(field.whole, continues=not field.key)
        elif field.key in STATISTICS and field.key not in ranges:
            if span := _range(tally, field):
                ranges[field.key] = span
        elif field.key == "total" and total is None and (token := TOKEN.match(field.text)):
            total = tally.points(token[0]) if token[0][0] == TOTAL else None
            tally.unread(field.whole if total is None else field.text[token.end() :])
        elif field.key == "move" and not move:
            move = tally.shown(field.text).strip(" .,;")
        elif field.key not in ("name", "species"):
            tally.unread(field.whole)
    missing = [name for name in STATISTICS if name not in ranges] + ["statistic total"] * (total is None)
    ranges = {name: ranges[name] for name in STATISTICS if name in ranges}
    return tally.lifted(
        Species(tally.name, ranges, total, abilities.abilities(), move, tally.notes), tuple(missing)
    )


def _range(tally: Tally, field: Field) -> tuple[int, int] | None:
    codes = _RANGE.match(field.text)
    label = field.key.capitalize()
    tally.unread(field.text[codes.end() :] if codes else field.whole)
    if not codes:
        return None
    low, high = (tally.number(token, label, "level") for token in (codes[1], codes[2] or codes[1]))
    if low is None or high is None:
        return None
    if low > high:
        tally.doubt(label, "Its least is printed above its most, so they were swapped.")
    return min(low, high), max(low, high)
