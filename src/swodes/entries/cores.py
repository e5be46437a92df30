"""Finds the heart of each stat block: its run of statistics, or a vehicle's ratings."""

import re
from collections.abc import Iterator

from swodes.entries.fields import Family
from swodes.entries.labels import Label, is_range
from swodes.entries.marked import BULLET, HEADING, RULE, TOKEN
from swodes.entries.names import is_generic, is_title
from swodes.entries.vocabulary import key_of
from swodes.rules.character import STATISTICS
from swodes.rules.skills import usual_skill

_VEHICLE = ("craft", "maneuverability", "hull", "shields")
_LONGEST_SKILL_LIST = 350  # with no code in it, as in a template
_LONGEST_VEHICLE_GAP = 1500
_OPENER = re.compile(r"\b(?:Type|Model|Name|Craft) ?:")
_MOVE = re.compile(r"\bMove:? [0-9]")
_NEW_VEHICLE = re.compile(r"\b(?:Type|Model|Name|Damage) ?:|(?i:fire control)")
_CREW = re.compile(r"(?i)crew\s+skills?\b[^:\n]*:?[^:\n]*\Z")
_SECTION = re.compile(rf"{HEADING}([^\n]*)")


class Core:
    def __init__(self, family: Family, first: Label) -> None:
        self.family, self.labels, self.keys = family, [first], {first.key}
        self.start, self.end = first.start, first.end

    def add(self, label: Label, family: Family) -> None:
        self.labels.append(label)
        self.keys.add(label.key)
        self.end = label.end
        if family == "species":
            self.family = family


def cores(text: str, marks: list[Label]) -> Iterator[Core]:
    core = None
    for label in marks:
        family = _family(text, label)
        if not family:
            continue
        if core and _joins(text, core, label, family):
            core.add(label, family)
            continue
        if core:
            yield core
        core = Core(family, label)
    if core:
        yield core


def _family(text: str, label: Label) -> Family | None:
    if label.key in _VEHICLE:
        return "vehicle"
    if label.key == "total" or (label.key in STATISTICS and is_range(text, label)):
        return "species"
    if label.key == "all" and _CREW.search(text[max(0, label.start - 80) : label.start]):
        return None
    return "character" if label.key in (*STATISTICS, "all") else None


def _joins(text: str, core: Core, label: Label, family: Family) -> bool:
    if (family == "vehicle") != (core.family == "vehicle") or label.key == "craft" or len(core.labels) > 9:
        return False
    gap = text[core.end : label.start]
    if RULE in gap or any(not _part_of_block(section) for section in _SECTION.findall(gap)):
        return False
    if label.key in core.keys and not (label.key == "all" and len(gap) < 30 and _another_all(core, label)):
        return False
    if family == "vehicle":
        opened = core.keys != {"craft"} and _NEW_VEHICLE.search(gap)
        return len(gap) <= _LONGEST_VEHICLE_GAP and not opened
    if label.key == "total" and core.family == "character":
        return False
    if ")" in gap.partition("(")[0] and text[core.start - 1] == "(":  # that block was in brackets
        return False
    if label.key in ("all", "dexterity") and _MOVE.search(gap) and not label.words.startswith("all other"):
        return False
    stretches = TOKEN.split(gap)
    if max(map(len, stretches)) > _LONGEST_SKILL_LIST or _OPENER.search(gap):
        return False
    return not _names_another(stretches[-1], "all" in core.keys or label.key in ("all", "dexterity"))


def _another_all(core: Core, label: Label) -> bool:
    """As in "all attributes 2D, all skills 4D"."""
    return all(
        ("skills" in known.words) != ("skills" in label.words) for known in core.labels if known.key == "all"
    )


def _part_of_block(heading: str) -> bool:
    return not heading.strip() or bool(key_of(heading.strip()))


def _names_another(before: str, may_open: bool) -> bool:
    """Whether the text before a statistic ends with a name. Without `may_open`, it needs clearer signs."""
    *above, line = before.rstrip(" ").split("\n")
    name = line.rpartition(". ")[2].strip(f" {BULLET}")
    words = name.rstrip(":.(—– ")
    if (above or ". " in line) and (words != name or may_open) and _is_name(words, strict=words == name):
        return True
    title = next((line.strip() for line in reversed(above[1:]) if line.strip()), "")
    return may_open and _is_name(title, strict=False)


def _is_name(words: str, *, strict: bool) -> bool:
    return is_title(words, strict=strict) and not (key_of(words) or usual_skill(words) or is_generic(words))
