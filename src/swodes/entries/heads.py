"""Grows a core back to its opening fields and its name, or finds that it is only prose."""

import re
from typing import NamedTuple

from swodes.entries.cores import Core
from swodes.entries.labels import Label, labels, within
from swodes.entries.marked import BULLET, HEADING, LEVEL, RULE, TOKEN, TOKEN_LENGTH
from swodes.entries.names import Name, is_generic, is_title, name_before, name_on_line
from swodes.entries.skills import lists_skills
from swodes.entries.vocabulary import COUNT_KEYS, OPENERS

LOOK_BACK_FOR_TITLE = 8000
_LOOK_BACK_FOR_FORM = 2000
_LOOK_BACK = 600
_LONGEST_VALUE = 200
_OPENING = (*OPENERS, *COUNT_KEYS, "force skills", "species", "scale", "move", "detail", "notes")
_VEHICLE_OPENING = (*_OPENING, "skill", "crew", "crew skill")
_OR_ANOTHER = re.compile(rf"[^\n,;.]{{0,40}} or {LEVEL}")
_EXPLANATION = re.compile(
    r" *(?:The|This|A) [^\n:]*\b[a-z]+ [a-z]+ [a-z]+\b|[^:]{0,200}\b(?:the|and|of) [^:]*[a-z]\.\s"
)


class Head(NamedTuple):
    core: Core
    start: int  # of its first label
    name: Name | None
    is_form: bool = False  # it opens with "Name:", as a character sheet does

    @property
    def claimed(self) -> int:
        return self.name.start if self.name else self.start


def head_of(text: str, marks: list[Label], core: Core, floor: int) -> Head | None:
    """`floor` is the end of the core before."""
    weight = len(core.labels) + (core.keys == {"all"})
    if not _is_promising(text, marks, core, weight):
        return None
    base = max(floor, core.start - _LOOK_BACK_FOR_FORM)
    if "ame:" not in text[base : core.start] and "AME:" not in text[base : core.start]:
        base = max(floor, core.start - (_LONGEST_VALUE if core.keys & {"craft", "total"} else _LOOK_BACK))
    before = text[base : core.start]
    found = labels(before, within(marks, base, core.start))
    form = _form(before, found)
    opening = form or _opening(before, found, core)
    start = base + opening[0].start if opening else core.start
    keys = {label.key for label in opening} | core.keys
    name = None if form else _name(text, floor, start, core)
    if not name and floor and core.start - floor < _LOOK_BACK_FOR_FORM and keys.isdisjoint(OPENERS):
        start, opening = core.start, []  # those fields were the end of the block before
    titled = bool(name and not name.far)
    if core.family == "vehicle":
        real = weight > 1 or "craft" in keys or (bool(keys & {"crew", "move"}) and "model" not in keys)
    else:
        real = titled or not keys.isdisjoint(OPENERS) or weight > 2
        real = real or (weight > 1 and "all" not in keys and bool(name))
    line = text[max(0, start - 80) : start].rpartition("\n")[2].strip(f" \t{BULLET}{HEADING}")
    in_sentence = bool(re.search(r"[a-z]{2} [a-z]+:?\Z|[a-z],?\Z", line)) and not (opening or titled)
    return Head(core, start, name, bool(form)) if real and not in_sentence else None


def _is_promising(text: str, marks: list[Label], core: Core, weight: int) -> bool:
    after = text[core.end : core.end + 400]
    if core.keys == {"craft"}:  # the rest may be in another column, unless this is a key to the labels
        own = after.partition("Craft:")[0]
        return len(labels(own, within(marks, core.end, core.end + len(own)))) > 2 and not _EXPLANATION.match(
            after
        )
    if not TOKEN.search(text, core.start, core.end + TOKEN_LENGTH):
        return False
    if core.keys == {"all"}:  # "all stats 2D or 3D" is advice on making someone up
        return not _OR_ANOTHER.match(after)
    if weight > 1 or core.keys == {"hull"}:
        return True
    return core.family == "character" and lists_skills(after.partition("\n")[0][TOKEN_LENGTH:])


def _name(text: str, floor: int, start: int, core: Core) -> Name | None:
    for reach in (_LOOK_BACK, LOOK_BACK_FOR_TITLE):  # the name is nearly always close
        base = max(floor, start - reach)
        name = name_before(text[base:start], vehicle=core.family == "vehicle")
        if base == floor or (name and not name.far):
            break
    return name and name._replace(start=base + name.start)


def _form(before: str, found: list[Label]) -> list[Label]:
    """All from a "Name:" onwards, if nothing but opening fields follows it."""
    for index in range(len(found) - 1, -1, -1):
        if found[index].key == "name":
            headings = re.findall(rf"{HEADING}([^\n]*)", before[found[index].end :])
            return found[index:] if all(map(is_generic, headings)) else []
        if found[index].key not in _VEHICLE_OPENING:
            break
    return []


def _opening(before: str, found: list[Label], core: Core) -> list[Label]:
    """The labels that come between a block's name and its core."""
    vehicle = core.family == "vehicle"
    opening: list[Label] = []
    end, opened, known = len(before), core.labels[0].key == "craft", set(core.keys)
    for index in range(len(found) - 1, -1, -1):
        label = found[index]
        if label.key not in (_VEHICLE_OPENING if vehicle else _OPENING) or label.key in known - {"detail"}:
            break
        if opened and label.key not in ("model", "species"):
            break
        # Notes are the end of the block before, unless a Type shows that this one has begun.
        if label.key == "notes" and not vehicle and all(other.key != "type" for other in found[:index]):
            break
        if _ends_with_name(label, before[label.end : end], core):
            break
        opening.insert(0, label)
        known.add(label.key)
        end, opened = label.start, opened or (label.key in OPENERS and not vehicle)
    return opening


def _ends_with_name(label: Label, value: str, core: Core) -> bool:
    value = value.rstrip(f" {BULLET}")
    if len(value) > _LONGEST_VALUE or HEADING in value or RULE in value:
        return True
    lines = [line.strip() for line in value.split("\n") if line.strip()]
    if label.key in OPENERS:
        return bool(re.search(r"[^ \n]\n\n+[^a-z\n]", value.strip()))  # a wrapped line ends in a space
    if len(lines) > 1 and (is_title(lines[-1].strip(f"{BULLET} :")) or lines[-1][-1] == "."):
        return not lines[-2].endswith((",", ":"))
    name = name_on_line(value, vehicle=core.family == "vehicle")
    worded = label.key in ("species", "scale", "skill", "force sensitive", "crew")
    return bool(name and value[: name.start].strip() and not (worded and "\n" not in value and not name.lead))
