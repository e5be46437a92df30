"""Finds where a stat block ends and the book's prose goes on."""

import re
from collections.abc import Iterator
from itertools import takewhile

from swodes.entries.excerpt import ANY_FINDING
from swodes.entries.labels import KIT_KEYS, OPENERS, SKILL_KEYS, WEAPON_KEYS, Field, field_key
from swodes.entries.names import PROSE_WORDS, is_title
from swodes.entries.skills import lists_skills, names_skills
from swodes.entries.source import Source
from swodes.entries.stat_runs import StatRun
from swodes.rules.character import STATISTICS

_LONGEST_INTERRUPTION, _LONGEST_STORY, _LONGEST_REMARK = 1500, 5000, 250
_PARAGRAPHS = ("abilities", "powers", "notes", "story")
_UNDER_A_WEAPON = WEAPON_KEYS | {"crew", "skill", "scale"}
_CHAPTER = re.compile(r"(?i)(?:episode|chapter|part|scene|act|encounter) \w+\Z")
_ASIDE = re.compile(r"\([^()]*\)")


def own_fields(source: Source, stream: Iterator[Field], run: StatRun) -> tuple[list[Field], bool]:
    """The fields that belong to the block, and whether more text could not change that.

    Prose does not end a block at once: in PDF text another column may have broken into it.
    """
    kept, prose, seen = list[Field](), list[Field](), set[str]()
    section, vehicle = "", run.family == "vehicle"
    rule, field = source.rule_after(run.end), next(stream, None)
    while field:
        following, beyond = next(stream, None), field.at >= run.end
        if field.at >= rule:  # a rule may also part the sections of one sheet
            if field.key not in (*KIT_KEYS, *_PARAGRAPHS, "skills", "force skills") or field.key in seen:
                return _ended(kept, prose), True
            rule = source.rule_after(field.at)
        if beyond and _ends_block(field, following, section, seen):
            return _ended(kept, prose), following is not None
        if field.key not in ("", "other") and not (prose and beyond and not _resumes(field, seen, vehicle)):
            boxed = section == "abilities" and not kept[-1].text and field.key == "move"  # as on a form
            kept += (*_interruption(prose, field, section, vehicle), field)
            prose, section = [], section if boxed else field.key
            seen.update((field.key, field.label.lower()))
        elif prose or _is_prose(field, following, section, kept):
            prose.append(field)
            longest = _LONGEST_STORY if section == "story" else _LONGEST_INTERRUPTION
            if beyond and field.end - prose[0].at > longest:
                return _ended(kept, prose), True
        else:
            kept.append(field)
        field = following
    return _ended(kept, prose), False


def _ended(kept: list[Field], prose: list[Field]) -> list[Field]:
    """A remark of a line or two, straight after the last field, is part of the block."""
    remark = list(takewhile(lambda field: not field.after_blank, prose))
    short = sum(len(field.text) for field in remark) <= _LONGEST_REMARK
    return [*kept, *(field._replace(key="remark") for field in remark if short)]


def _interruption(prose: list[Field], resumed: Field, section: str, vehicle: bool) -> list[Field]:
    if section in _PARAGRAPHS and not vehicle:
        return prose
    named = bool(prose) and vehicle and resumed.key in WEAPON_KEYS and len(prose[-1].text) < 80
    return [field if named and field is prose[-1] else field._replace(key="prose") for field in prose]


def _ends_block(field: Field, following: Field | None, section: str, seen: set[str]) -> bool:
    text = field.text.shape
    if field.key not in ("", "other"):
        return field.key in ("model", "roster") or (field.key in OPENERS and field.key in seen)
    if field.label and _CHAPTER.match(field.label):
        return True
    if following and following.key in _UNDER_A_WEAPON and not seen.isdisjoint(("hull", "weapons")):
        return False
    if field.key == "other":
        if section in ("abilities", "powers") or (section in SKILL_KEYS and "#" in text):
            return False
        # "Thug: blaster 4D, dodge 4D" is someone else, and "Aboard: The Hold" is a title.
        return lists_skills(text) or (not field.mark and is_title(text) and _is_sentence(following))
    if field.mark == "heading":
        return not (section in SKILL_KEYS and "#" in text)
    if not is_title(text, strict=True) or (field.mark and not text.isupper()):
        return False
    if field_key(text) or (section in SKILL_KEYS and names_skills(text)):  # such as "WOUND STATUS"
        return False
    if following and not following.key and not following.mark and len(following.text) > 80:
        return True
    if text.isupper() or _is_sentence(following):
        return section not in KIT_KEYS or field.after_blank
    return field.after_blank and not following


def _resumes(field: Field, seen: set[str], vehicle: bool) -> bool:
    if vehicle and field.key in WEAPON_KEYS:
        return field.key == "arc" and "notes" not in seen
    return field.label.lower() not in seen and field.key not in (*STATISTICS, "all", "points", *WEAPON_KEYS)


def _is_prose(field: Field, following: Field | None, section: str, kept: list[Field]) -> bool:
    if field.mark == "item" and (not field.after_blank or section in (*KIT_KEYS, *SKILL_KEYS, *_PARAGRAPHS)):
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
    if section in SKILL_KEYS and "#" in field.whole.shape[:70]:
        return field.after_blank and max(map(len, ANY_FINDING.split(field.text.shape))) > 80
    custom = following and len(field.text) < 30 and names_skills(following.text.shape + following.label)
    if section in SKILL_KEYS and (custom or names_skills(field.whole.shape)):
        return False
    if field.key == "other":
        return field.after_blank and not (section in ("abilities", "powers", "damage") or field.text.codes)
    return field.after_blank


def _is_sentence(field: Field | None) -> bool:
    """Whether it is prose, as against a list of skills or belongings."""
    if not field or field.key or field.mark:
        return False
    words = _ASIDE.sub("", field.text.shape[:300]).lower().split()
    if len(words) < 5 or lists_skills(field.text.shape):
        return False
    return sum(word in PROSE_WORDS for word in words) > (0 if field.text.shape[-1] in '.!?"”' else 1)
