"""Finds where a stat block ends and the book's prose goes on."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from swodes.entries.fields import Block, Field
from swodes.entries.marked import BONUS, BULLET, HEADING, LEVEL, RULE, TOKEN
from swodes.entries.names import is_title
from swodes.entries.skills import lists_skills
from swodes.entries.vocabulary import KIT_KEYS, OPENERS, PROSE_WORDS, SKILL_KEYS, WEAPON_KEYS
from swodes.rules.character import STATISTICS

_LONGEST_INTERRUPTION = 1500
_LONGEST_REMARK = 250
_PARAGRAPHS = ("abilities", "notes")
_UNDER_A_WEAPON = WEAPON_KEYS | {"crew", "skill", "scale"}
_CHAPTER = re.compile(r"(?i)(?:episode|chapter|part|scene|act|encounter) \w+\Z")
_FIGURE = re.compile(f"[0-9{LEVEL}{BONUS}]")
_ASIDE = re.compile(r"\([^()]*\)")


class Trimmed(NamedTuple):
    fields: list[Field]
    end: int | None  # None where the block runs to the end of the text
    certain: bool  # more text could not change it


def trimmed(stream: Iterator[Field], core_end: int, vehicle: bool) -> Trimmed:
    """Prose does not end a block at once: in PDF text another column may have broken into it."""
    kept: list[Field] = []
    prose: list[Field] = []
    seen: set[str] = set()
    section = ""
    field = next(stream, None)
    while field:
        following = next(stream, None)
        beyond = field.at > core_end
        if beyond and _ends_block(field, following, section, seen):
            return _ended(kept, prose, field.at, certain=following is not None)
        if field.key not in ("", "other") and not (prose and beyond and not _resumes(field, seen, vehicle)):
            if prose:
                kept += _interruption(prose, field, section, vehicle)
            kept.append(field)
            prose, section = [], field.key
            seen.update((field.key, field.label.lower()))
        elif prose or _is_prose(field, following, section, kept):
            prose.append(field)
            if beyond and field.at + len(field.text) - prose[0].at > _LONGEST_INTERRUPTION:
                return _ended(kept, prose, field.at, certain=True)
        else:
            kept.append(field)
        field = following
    return _ended(kept, prose, None, certain=False)


def with_remarks_as_notes(block: Block) -> Block:
    """Sentences with no figures, after the last field, are the book going on and need no checking."""
    fields = list(block.fields)
    for at in reversed(range(len(fields))):
        field = fields[at]
        if field.key != "prose" or field.label or _FIGURE.search(field.text):
            break
        fields[at] = field._replace(key="notes")
    return block._replace(fields=fields)


def _ended(kept: list[Field], prose: list[Field], end: int | None, *, certain: bool) -> Trimmed:
    """A remark of a line or two, straight after the last field, is part of the block."""
    remark = list(takewhile(lambda field: not field.after_blank, prose))
    if sum(len(field.text) for field in remark) <= _LONGEST_REMARK:
        kept, prose = [*kept, *map(_as_prose, remark)], prose[len(remark) :]
    return Trimmed(kept, prose[0].at if prose else end, certain)


def _interruption(prose: list[Field], resumed: Field, section: str, vehicle: bool) -> list[Field]:
    if vehicle and resumed.key in WEAPON_KEYS and len(prose[-1].text) < 80:  # the last line is its name
        return [*map(_as_prose, prose[:-1]), prose[-1]]
    return prose if section in _PARAGRAPHS and not vehicle else list(map(_as_prose, prose))


def _as_prose(field: Field) -> Field:
    return field._replace(key="prose")


def _ends_block(field: Field, following: Field | None, section: str, seen: set[str]) -> bool:
    if field.key not in ("", "other"):
        return field.key == "model" or (field.key in OPENERS and field.key in seen)
    if field.mark == RULE or (field.label and _CHAPTER.match(field.label)):
        return True
    if following and following.key in _UNDER_A_WEAPON and "hull" in seen:
        return False
    if field.key == "other":
        if section in (*SKILL_KEYS, "abilities") and (section == "abilities" or LEVEL in field.text):
            return False
        # "Thug: blaster 4D, dodge 4D" is someone else, and "Aboard: The Hold" is a title.
        return lists_skills(field.text) or (
            not field.mark and is_title(field.text) and _is_sentence(following)
        )
    if field.mark == HEADING:
        return True
    if not is_title(field.text, strict=True) or (field.mark == BULLET and not field.text.isupper()):
        return False
    if following and not following.key and not following.mark and len(following.text) > 80:
        return True
    if field.text.isupper() or _is_sentence(following):
        return section not in KIT_KEYS or field.after_blank
    return field.after_blank and not following


def _resumes(field: Field, seen: set[str], vehicle: bool) -> bool:
    if vehicle and field.key in WEAPON_KEYS:
        return field.key == "arc" and "notes" not in seen
    return field.label.lower() not in seen and field.key not in (*STATISTICS, "all", "points", *WEAPON_KEYS)


def _is_prose(field: Field, following: Field | None, section: str, kept: list[Field]) -> bool:
    if field.mark == BULLET and (not field.after_blank or section in (*KIT_KEYS, *SKILL_KEYS, *_PARAGRAPHS)):
        return False
    if following and following.key in _UNDER_A_WEAPON and len(field.text) < 120:
        return False
    if section == "type" and following and following.key in STATISTICS and len(field.text) < 60:
        return False
    if kept and not kept[-1].text and kept[-1].key == section:  # the first line under its label
        return False
    # Word files, web pages and most PDFs have no blank line between a block and the next paragraph.
    if section not in _PARAGRAPHS and _is_sentence(field):
        return True
    if section in SKILL_KEYS and LEVEL in field.whole[:70]:
        return field.after_blank and max(map(len, TOKEN.split(field.text))) > 80
    if field.key == "other":
        return field.after_blank and section not in ("abilities", "damage") and not TOKEN.search(field.text)
    return field.after_blank


def _is_sentence(field: Field | None) -> bool:
    """As against a list of skills or belongings."""
    if not field or field.key or field.mark:
        return False
    words = _ASIDE.sub("", field.text[:300]).lower().split()
    if len(words) < 5 or lists_skills(field.text):
        return False
    return sum(word in PROSE_WORDS for word in words) > (0 if field.text[-1] in '.!?"”' else 1)
