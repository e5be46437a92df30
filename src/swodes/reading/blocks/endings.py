"""Finds where a stat block ends and the book's prose goes on."""

from collections.abc import Iterator

from swodes.reading.blocks.fields import Field
from swodes.reading.blocks.marked import BULLET, HEADING, LEVEL, RULE, TOKEN
from swodes.reading.blocks.names import is_title
from swodes.reading.blocks.skills import lists_skills
from swodes.reading.blocks.vocabulary import OPENERS, WEAPON_KEYS
from swodes.rules.character import STATISTICS

_LONGEST_INTERRUPTION = 1500
_KIT = ("equipment", "weapons", "armour")
_LISTS = (*_KIT, "abilities", "skills", "notes")
_UNDER_A_WEAPON = WEAPON_KEYS | {"crew", "skill", "scale"}


def trimmed(stream: Iterator[Field], core_end: int, vehicle: bool) -> tuple[list[Field], int | None, bool]:
    """The block's fields, where it ends (if before the text does), and whether that end is certain.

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
            return kept, (prose[0] if prose else field).at, following is not None
        if labelled and (not prose or field.at <= core_end or _resumes(field, seen, vehicle)):
            if prose and vehicle and field.key in WEAPON_KEYS and len(prose[-1].text) < 80:
                kept += [*(line._replace(key="prose") for line in prose[:-1]), prose[-1]]
            elif section in ("abilities", "notes") and not vehicle:  # these run to several paragraphs
                kept += prose
            else:
                kept += (line._replace(key="prose") for line in prose)
            kept.append(field)
            prose, section = [], field.key
            seen |= {field.key, field.label.lower()}
        elif prose or _is_prose(field, following, section, kept):
            prose.append(field)
            if field.at > core_end and field.at + len(field.text) - prose[0].at > _LONGEST_INTERRUPTION:
                return kept, prose[0].at, True
        else:
            kept.append(field)
        field = following
    return kept, prose[0].at if prose else None, False


def _ends_block(field: Field, following: Field | None, section: str, seen: set[str]) -> bool:
    if field.mark == RULE or field.key == "model" or (field.key in OPENERS and field.key in seen):
        return True
    if field.key == "other":  # "Thug: blaster 4D, dodge 4D" is someone else
        return section not in (*STATISTICS, "skills", "abilities", "force skills") and lists_skills(
            field.text
        )
    if field.key or (following and following.key in _UNDER_A_WEAPON and "hull" in seen):
        return False
    if field.mark == HEADING:
        return True
    if not is_title(field.text, strict=True) or (field.mark == BULLET and not field.text.isupper()):
        return False
    if following and following.key == "" and not following.mark and len(following.text) > 80:
        return True
    return (field.after_blank and not following) or (field.text.isupper() and section not in _KIT)


def _resumes(field: Field, seen: set[str], vehicle: bool) -> bool:
    if vehicle and field.key in WEAPON_KEYS:
        return field.key == "arc" and "notes" not in seen
    return field.label.lower() not in seen and field.key not in (*STATISTICS, "all", "points", *WEAPON_KEYS)


def _is_prose(field: Field, following: Field | None, section: str, kept: list[Field]) -> bool:
    if field.mark == BULLET and not (field.after_blank and section not in (*_LISTS, *STATISTICS)):
        return False
    if following and following.key in _UNDER_A_WEAPON and len(field.text) < 120:
        return False
    if section == "type" and following and following.key in STATISTICS and len(field.text) < 60:
        return False
    if kept and not kept[-1].text and kept[-1].key == section:  # the first line under its label
        return False
    if section in (*STATISTICS, "all", "skills") and LEVEL in field.whole[:70] and field.text[-1:] != "?":
        return field.after_blank and max(map(len, TOKEN.split(field.text))) > 80
    if field.key == "other":
        return field.after_blank and section not in ("abilities", "damage") and not TOKEN.search(field.text)
    return field.after_blank or (len(field.text) > 300 and section not in _LISTS)
