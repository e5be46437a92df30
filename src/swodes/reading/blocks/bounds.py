"""Grows each core into a whole stat block: back to its name, and on to its last field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from swodes.reading.blocks.cores import Core, cores
from swodes.reading.blocks.fields import Block, Field, split_fields
from swodes.reading.blocks.labels import Label, labels
from swodes.reading.blocks.marked import BULLET, HEADING, LEVEL, RULE, TOKEN, TOKEN_LENGTH
from swodes.reading.blocks.names import Name, is_title, name_before, name_on_line
from swodes.reading.blocks.skills import lists_skills
from swodes.reading.blocks.vocabulary import VEHICLE_KEYS, WEAPON_KEYS, key_of
from swodes.rules.character import STATISTICS

_LOOK_BACK = 2500
_LOOK_BACK_FOR_TITLE = 8000
_LONGEST_BLOCK = 20_000
_LONGEST_VALUE = 200
_LONGEST_INTERRUPTION = 1500
_OPENERS = ("type", "craft", "model", "name")
_HEAD = (
    *(
        *_OPENERS,
        "species",
        "scale",
        "move",
        "points",
        "counts",
        "force points",
        "dark side points",
        "detail",
    ),
    *("force sensitive", "force skills", "skill", "crew", "crew skill", "notes"),
)
_LISTS = ("equipment", "weapons", "armour", "abilities", "skills", "notes")
_SKILL_LINE = re.compile(rf"(?m)^[ {BULLET}]*(?:([^\n:{LEVEL}]{{2,70}}): )?[^\n:{LEVEL}]{{3,40}}{LEVEL}.*")
_STRAY_WEAPON = re.compile(r"Fire (?:Arc|Control):")


@dataclass
class _Head:
    core: Core
    start: int  # of its first label
    name: Name | None

    @property
    def claimed(self) -> int:
        return self.name.start if self.name else self.start


def find_blocks(text: str) -> tuple[list[Block], list[str]]:
    """The blocks, and the stretches outside them that look like part of one."""
    heads: list[_Head] = []
    passed: list[Core] = []
    for core in cores(text):
        floor = heads[-1].core.end + TOKEN_LENGTH if heads else 0
        if head := _head(text, core, min(floor, core.start)):
            heads.append(head)
        elif len(core.labels) > 1 or "all" in core.keys:
            passed.append(core)
    blocks, strays, at = [], [], 0
    unlifted = iter(passed)
    core_left = next(unlifted, None)
    for head, following in zip((*heads, None), (*heads[1:], None, None), strict=False):
        outside = text[at : head.claimed if head else len(text)]
        blocks += _skill_blocks(outside)
        if (weapon := _STRAY_WEAPON.search(outside)) and TOKEN.search(outside, weapon.start()):
            strays.append(outside[weapon.start() :])
        while core_left and core_left.start < (head.claimed if head else len(text)):
            if core_left.start >= at:
                strays.append(text[core_left.start : core_left.end + TOKEN_LENGTH])
            core_left = next(unlifted, None)
        if head:
            block, at = _block(text, head, following.claimed if following else len(text))
            blocks.append(block)
    return blocks, strays


def _head(text: str, core: Core, floor: int) -> _Head | None:
    """The block's opening and name, or nothing if the core is only a mention in prose."""
    weight = len(core.labels) + (core.keys == {"all"})
    if weight < 2 and not _may_stand_alone(text, core):
        return None
    base = max(floor, core.start - _LOOK_BACK)
    before = text[base : core.start]
    opening = _opening(before, core)
    start = base + opening[0].start if opening else core.start
    name = _name(text, floor, start, core)
    keys = {label.key for label in opening} | core.keys
    if not name and floor == base > 0 and not keys & set(_OPENERS):
        start, opening = core.start, []  # those fields were the end of the block before
    line = text[max(0, start - 80) : start].rpartition("\n")[2].strip(f" \t{BULLET}{HEADING}")
    named = bool(name and not name.far) or bool(keys & set(_OPENERS))
    if core.family == "vehicle":
        real = weight > 1 or ("craft" in keys and len(labels(text[core.start : core.start + 400])) > 3)
        real = real or ("hull" in keys and bool(keys & {"crew", "move"}) and "model" not in keys)
    else:
        real = named or weight > 2 or (weight > 1 and "all" not in keys and bool(name))
    if core.keys == {"all"} and re.match(rf"[^\n,;.]{{0,40}} or {LEVEL}", text[core.end : core.end + 50]):
        return None  # advice on making one up
    in_sentence = line[-1:].islower() or line[-1:] == ","
    if not real or (in_sentence and not opening and not (name and start - name.start < 400 and not name.far)):
        return None
    return _Head(core, start, name)


def _may_stand_alone(text: str, core: Core) -> bool:
    """One statistic makes a block only at the head of a list of skills."""
    if core.family == "vehicle":
        return bool(core.keys & {"craft", "hull"})
    line = text[core.end : core.end + 200].partition("\n")[0]
    return core.family == "character" and lists_skills(line[TOKEN_LENGTH:])


def _name(text: str, floor: int, start: int, core: Core) -> Name | None:
    base = max(floor, start - _LOOK_BACK_FOR_TITLE)
    name = name_before(text[base:start], vehicle=core.family == "vehicle")
    return name and name._replace(start=base + name.start)


def _opening(before: str, core: Core) -> list[Label]:
    """The labels that come between a block's name and its core."""
    opening: list[Label] = []
    end, opened = len(before), core.labels[0].key == "craft"
    for label in reversed(labels(before)):
        value = before[label.end : end]
        known = {known.key for known in opening} | core.keys
        fits = label.key in _HEAD and (label.key == "detail" or label.key not in known)
        if not fits or (opened and label.key not in ("name", "model", "species")):
            break
        if label.key in VEHICLE_KEYS | {"skill"} and core.family != "vehicle":
            break
        if label.key == "notes" and core.family != "vehicle" and "type" not in _keys_before(before, label):
            break
        if _ends_with_name(label, value, core):
            break
        opening.insert(0, label)
        end, opened = label.start, opened or (label.key in _OPENERS and core.family != "vehicle")
    return opening


def _keys_before(before: str, label: Label) -> list[str]:
    return [known.key for known in labels(before[max(0, label.start - 300) : label.start])]


def _ends_with_name(label: Label, value: str, core: Core) -> bool:
    value = value.rstrip(f" {BULLET}")
    if len(value) > _LONGEST_VALUE or HEADING in value or RULE in value:
        return True
    lines = [line.strip() for line in value.split("\n") if line.strip()]
    if label.key in _OPENERS:
        return "\n\n" in value.strip() and not lines[-1][0].islower()
    if len(lines) > 1 and (is_title(lines[-1].strip(f"{BULLET} :")) or lines[-1][-1] == "."):
        return not lines[-2].endswith((",", ":"))
    name = name_on_line(value, vehicle=core.family == "vehicle")
    worded = label.key in ("species", "scale", "skill", "force sensitive", "crew")
    return bool(name and value[: name.start].strip() and not (worded and "\n" not in value and not name.lead))


def _block(text: str, head: _Head, limit: int) -> tuple[Block, int]:
    family, name = head.core.family, head.name
    body = text[head.start : min(limit, head.core.end + _LONGEST_BLOCK)]
    if text[head.start - 1 : head.start] == "(":  # a block in brackets, in the middle of prose
        body = _to_closing_bracket(body)
    fields, length = _trimmed(split_fields(body, family), head.core.end - head.start, family == "vehicle")
    lead = [Field("lead", "", line) for line in name.lead.split("\n") if line] if name else []
    block = Block(family, name.text if name else "", lead + fields, name.doubt if name else "")
    own = {field.key: field.text for field in reversed(fields) if field.text}
    fallback = own.get("craft") or (own.get("species") if family == "species" else "") or own.get("type")
    if "name" in own or (fallback and (not name or (name.far and not _alike(name.text, fallback)))):
        block = Block(family, own.get("name") or fallback or "", fields)
    if family == "species" and not fallback and "name" not in own and (not name or name.far):
        # A wiki page names its species at the top, far from the statistics.
        page = text[max(0, head.start - _LOOK_BACK_FOR_TITLE) : head.start].rpartition("Attribute Dice")[2]
        if given := re.findall(r"\nSpecies: *([^\n:]{1,60})\n", page):
            block = Block(family, given[-1], fields)
    return block, head.start + (len(body) if length is None else length)


def _alike(title: str, description: str) -> bool:
    return bool(set(re.findall(r"\w{2,}", title.lower())) & set(re.findall(r"\w{2,}", description.lower())))


def _to_closing_bracket(body: str) -> str:
    depth = 1
    for bracket in re.finditer(r"[()]", body):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return body[: bracket.start()]
    return body


def _trimmed(stream: Iterator[Field], core_end: int, vehicle: bool) -> tuple[list[Field], int | None]:
    """The block's fields, and where it ends if that is before the text does.

    Prose does not end a block at once: in PDF text another column may have broken into it.
    """
    kept: list[Field] = []
    prose: list[Field] = []
    seen: set[str] = set()
    section = ""
    field = next(stream, None)
    while field:
        following = next(stream, None)
        labelled = field.key not in ("", "other")
        if field.at > core_end and _ends_block(field, following, section, seen):
            return kept, (prose[0] if prose else field).at
        if labelled and (not prose or field.at <= core_end or _resumes(field, seen, vehicle)):
            if prose and vehicle and field.key in WEAPON_KEYS and len(prose[-1].text) < 80:
                kept += [*(line._replace(key="prose") for line in prose[:-1]), prose[-1]]
            else:
                kept += (line._replace(key="prose") for line in prose)
            kept.append(field)
            prose, section = [], field.key
            seen |= {field.key, field.label.lower()}
        elif prose or _is_prose(field, following, section, kept):
            prose.append(field)
            if field.at > core_end and field.at + len(field.text) - prose[0].at > _LONGEST_INTERRUPTION:
                break
        else:
            kept.append(field)
        field = following
    return kept, prose[0].at if prose else None


def _ends_block(field: Field, following: Field | None, section: str, seen: set[str]) -> bool:
    if field.mark == RULE or field.key == "model" or (field.key in _OPENERS and field.key in seen):
        return True
    if field.key == "other":  # "Thug: blaster 4D, dodge 4D" is someone else
        return section not in (*STATISTICS, "skills", "abilities", "force skills") and lists_skills(
            field.text
        )
    if field.key or (
        following and following.key in WEAPON_KEYS | {"crew", "skill", "scale"} and "hull" in seen
    ):
        return False
    if field.mark == HEADING:
        return True
    if not is_title(field.text, strict=True) or (field.mark == BULLET and not field.text.isupper()):
        return False
    if following and following.key == "" and not following.mark and len(following.text) > 80:
        return True
    return (field.after_blank and not following) or (field.text.isupper() and section not in _LISTS[:3])


def _resumes(field: Field, seen: set[str], vehicle: bool) -> bool:
    if vehicle and field.key in WEAPON_KEYS:
        return field.key == "arc" and "notes" not in seen
    return field.label.lower() not in seen and field.key not in (*STATISTICS, "all", "points", *WEAPON_KEYS)


def _is_prose(field: Field, following: Field | None, section: str, kept: list[Field]) -> bool:
    if field.mark == BULLET and not (field.after_blank and section not in (*_LISTS, *STATISTICS)):
        return False
    if following and following.key in WEAPON_KEYS | {"crew", "skill", "scale"} and len(field.text) < 120:
        return False
    if kept and not kept[-1].text and kept[-1].key == section:  # the first line under its label
        return False
    if section in (*STATISTICS, "all", "skills") and LEVEL in field.whole[:70] and field.text[-1:] != "?":
        return field.after_blank and max(map(len, TOKEN.split(field.text))) > 80
    if field.key == "other":
        return field.after_blank and section not in ("abilities", "damage") and not TOKEN.search(field.text)
    return field.after_blank or (len(field.text) > 300 and section not in _LISTS)


def _skill_blocks(text: str) -> Iterator[Block]:
    """Someone who is given only a name and a line of skills."""
    for line in _SKILL_LINE.finditer(text) if LEVEL in text else ():
        skills = text[line.end(1) + 1 : line.end()] if line[1] else line[0].strip(f" {BULLET}")
        if not lists_skills(skills):
            continue
        if line[1] and key_of(line[1]) != "skills":
            title = line[1].strip() if not key_of(line[1]) and is_title(line[1].strip()) else ""
        else:
            name = name_before(text[max(0, line.start() - 200) : line.start()])
            title = name.text if name and not name.far else ""
        if title:
            yield Block("character", title, list(split_fields(f"Skills: {skills}", "character")))
