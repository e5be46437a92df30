"""Cuts running text into stat blocks."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from swodes.entries.cores import Core, cores
from swodes.entries.endings import trimmed
from swodes.entries.fields import Block, Field, split_fields
from swodes.entries.heads import LOOK_BACK_FOR_TITLE, Head, head_of
from swodes.entries.labels import Label, landmarks, within
from swodes.entries.marked import BULLET, INDEX, LEVEL, TOKEN, TOKEN_LENGTH, cut
from swodes.entries.names import is_title, name_before
from swodes.entries.skills import lists_skills
from swodes.entries.vocabulary import key_of
from swodes.rules.character import STATISTICS

_LONGEST_BLOCK = 20_000
_USUAL_BLOCK = 2_000
_LONGEST_SHEET = 6_000
_SKILL_LINE = re.compile(rf"\n[ {BULLET}]*(?:([^\n:{LEVEL}]{{2,70}}): )?[^\n:{LEVEL}]{{3,40}}{LEVEL}.*")
_PROSE = re.compile(r"\n[A-Z][^:\n]{0,40}\n[^:]{300}")  # a title, then text with no labels
_TWO_LEVELS = re.compile(rf"{LEVEL}[^\n{LEVEL}]*{LEVEL}.*")
_MANY_LEVELS = re.compile(rf"{LEVEL}{INDEX}(?:[^{LEVEL}]{{1,40}}{LEVEL}{INDEX}){{3,}}")
_STRAY_WEAPON = re.compile(r"Fire (?:Arc|Control):")
_TWO_TITLES = "Two titles stand together here, so it may be {}."


def find_blocks(text: str) -> tuple[list[Block], list[str]]:
    """The blocks, and the stretches outside them that look like part of one."""
    heads: list[Head] = []
    passed = deque[Core]()
    marks = landmarks(text)
    for core in cores(text, marks):
        floor = heads[-1].core.end + TOKEN_LENGTH if heads else 0
        if head := head_of(text, marks, core, min(floor, core.start)):
            heads.append(head)
        elif (len(core.labels) > 1 or "all" in core.keys) and TOKEN.search(
            text, core.start, core.end + TOKEN_LENGTH
        ):
            passed.append(core)
    blocks: list[Block] = []
    strays: list[str] = []
    claims = [*(head.claimed for head in heads), len(text)]
    at = 0
    for index, claimed in enumerate(claims):
        outside = text[at:claimed]
        blocks += _skill_blocks(f"\n{outside}")
        if weapon := _STRAY_WEAPON.search(outside):
            strays.append(outside[weapon.start() : weapon.start() + 300])
        known = len(strays)
        while passed and passed[0].start < claimed:
            if (core := passed.popleft()).start >= at:
                strays.append(text[core.start : core.end + TOKEN_LENGTH])
        if len(strays) == known:
            strays += _unknown_layouts(outside)
        if index < len(heads):
            fields, at = _fields(text, marks, heads[index], claims[index + 1], alone=len(heads) == 1)
            blocks.append(_block(text, heads[index], fields, heads[index - 1] if index else None))
    return blocks, strays


def _fields(text: str, marks: list[Label], head: Head, limit: int, *, alone: bool) -> tuple[list[Field], int]:
    """A block's fields, and where it ends."""
    family = head.core.family

    def fields_of(part: str) -> Iterator[Field]:
        return split_fields(part, within(marks, head.start, head.start + len(part)), family)

    core_end = head.core.end - head.start
    body = cut(text[head.start : limit], core_end + _LONGEST_BLOCK)
    if text[head.start - 1 : head.start] == "(":  # a block in brackets, in the middle of prose
        body = _to_closing_bracket(body)
    if alone and head.is_form and len(text) < _LONGEST_SHEET:  # one player's sheet: all of it belongs
        return list(fields_of(body)), limit
    # Most blocks are short and are followed by pages of prose, so try without those first.
    prose = _PROSE.search(body, core_end, core_end + _USUAL_BLOCK)
    for length_tried in (*([prose.end()] if prose else []), core_end + _USUAL_BLOCK, len(body)):
        part = cut(body, length_tried)
        fields, length, certain = trimmed(fields_of(part), core_end, family == "vehicle")
        if certain or len(part) == len(body):
            break
    return fields, head.start + (len(body) if length is None else length)


def _block(text: str, head: Head, fields: list[Field], before: Head | None) -> Block:
    """Named by its Name field, the title over it, what else it says of itself, or a title further up."""
    family, name = head.core.family, head.name
    own = {field.key: field.text for field in reversed(fields) if field.text}
    if "name" in own and (not name or name.far):
        return Block(family, own["name"], fields)
    fields = [field._replace(key="detail") if field.key == "name" else field for field in fields]
    lead = [Field("lead", "", line) for line in name.lead.split("\n") if line] if name else []
    if name and not name.far:
        return Block(family, name.text, lead + fields, _TWO_TITLES.format(name.spare) if name.spare else "")
    if before and before.name and before.name.spare:
        return Block(family, before.name.spare, fields, _TWO_TITLES.format(before.name.text))
    described = _craft(fields) if "craft" in own or family == "vehicle" else ""
    if family == "species" and not described:
        described = own.get("species") or _page_species(text, head)
    if name and not (described or "type" in own):
        return Block(family, name.text, lead + fields, name.doubt)
    if name and _alike(name.text, described or own["type"]):
        return Block(family, name.text, lead + fields)
    if not described and "type" in own:
        return Block(family, own["type"], fields, "The block has no title, so its Type was used.")
    return Block(family, described or "", fields)


def _craft(fields: list[Field]) -> str:
    """The Craft field, with the lines that it runs over."""
    craft, *others = [*dropwhile(lambda field: field.key != "craft", fields), Field("", "", "")]
    wrapped = takewhile(lambda field: not (field.key or field.after_blank or field.mark), others)
    return " ".join(field.text for field in (craft, *wrapped)).strip()


def _page_species(text: str, head: Head) -> str:
    """A wiki page names its species at the top, far from the statistics."""
    page = text[max(0, head.start - LOOK_BACK_FOR_TITLE) : head.start].rpartition("Attribute Dice")[2]
    named = re.findall(r"\nSpecies: *([^\n:]{1,60})\n", page) if "Species:" in page else []
    return str(named[-1]) if named else ""


def _alike(title: str, description: str) -> bool:
    return bool(set(re.findall(r"\w{2,}", title.lower())) & set(re.findall(r"\w{2,}", description.lower())))


def _to_closing_bracket(body: str) -> str:
    depth = 1
    for bracket in re.finditer(r"[()]", body):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return body[: bracket.start()]
    return body


def _unknown_layouts(text: str) -> Iterator[str]:
    """Many levels close together, among the names of several statistics, are somebody's block."""
    for run in _MANY_LEVELS.finditer(text):
        before = re.search(r"[ -~]*\Z", text[max(0, run.start() - 20) : run.start()])
        stretch = (before[0] if before else "") + run[0]
        if len({key_of(word) for word in re.findall(r"[^\W\d_]+", stretch)} & set(STATISTICS)) > 2:
            yield stretch


def _skill_blocks(text: str) -> Iterator[Block]:
    """Someone who is given only a name and a line of skills."""
    for levels in _TWO_LEVELS.finditer(text):
        if not (line := _SKILL_LINE.match(text, text.rfind("\n", 0, levels.start()))):
            continue
        skills = text[line.end(1) + 1 : line.end()] if line[1] else line[0].strip(f"\n {BULLET}")
        if not lists_skills(skills):
            continue
        if line[1] and key_of(line[1]) != "skills":
            title = line[1].strip() if not key_of(line[1]) and is_title(line[1].strip()) else ""
        else:
            name = name_before(text[max(0, line.start() - 200) : line.start() + 1])
            title = name.text if name and not name.far else ""
        if title:
            listed = f"Skills: {skills}"
            yield Block("character", title, list(split_fields(listed, landmarks(listed), "character")))
