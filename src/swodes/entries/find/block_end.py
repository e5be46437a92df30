"""Finds where a stat block ends and the book's prose goes on."""

import re
from collections.abc import Sequence
from itertools import takewhile

from swodes.entries.entry import Field
from swodes.entries.excerpt import ANY_RATING
from swodes.entries.find.fields import split_fields, with_following
from swodes.entries.find.heads import Head
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import (
    KIT_KEYS,
    OPENERS,
    PROSE_WORDS,
    SHARED_WITH_WEAPONS,
    SKILL_KEYS,
    WEAPON_KEYS,
    field_key,
    lists_skills,
    names_skills,
)
from swodes.entries.titles import is_name, may_name
from swodes.rules.character import STATISTICS

_LONGEST_INTERRUPTION, _LONGEST_STORY, _LONGEST_REMARK = 1500, 5000, 250
_LONGEST_BLOCK = 20_000
_PARAGRAPHS = ("abilities", "powers", "notes", "story")
_LISTS = (*KIT_KEYS, *SKILL_KEYS, *_PARAGRAPHS)
_AFTER_A_RULE = (*KIT_KEYS, *_PARAGRAPHS, "skills", "force skills")  # a rule may part a sheet's sections
_UNDER_A_WEAPON = WEAPON_KEYS | SHARED_WITH_WEAPONS
_CHAPTER = re.compile(r"(?i)(?:episode|chapter|part|scene|act|encounter) \w+\Z")
_RATED_THING = re.compile(r"(?:[^\s.(]+ ){1,4}\([#±]")  # as in "32 Plasma Cannons (4D+1)"
_PRICED_LINE = re.compile(r"[^,()]{3,50}(?:\([^()]*\) ?)?[,—–] ?[0-9][0-9,]* ?(?:credits|cr)\.?")
_ASIDE = re.compile(r"\([^()]*\)")


def own_fields(book: RatedText, labels: Sequence[FieldLabel], head: Head, limit: int) -> list[Field]:
    """Returns the fields of the block with this head, which ends at `limit` if not before.

    Prose does not end a block at once, because in PDF text another column may have broken into it.
    """
    limit = min(limit, head.end + _LONGEST_BLOCK)
    if head.enclosure:
        limit = min(limit, head.enclosure[1] - (book.shape[head.enclosure[0]] == "("))
    block, rule = _Block(head.kind == "vehicle"), book.rule_after(head.end)
    for field, following in with_following(split_fields(book, labels, (head.start, limit), head.kind)):
        if field.start < head.end:
            block.add(field, following, is_sure=True)
            continue
        if field.start >= rule and (field.key not in _AFTER_A_RULE or field.key in block.seen):
            break
        if _opens_section(book, head, field, following) or block.is_ended_by(field, following):
            break
        rule = book.rule_after(field.start)
        block.add(field, following, is_sure=False)
        if block.prose and _is_left_behind(block, labels, limit):
            break
    return block.fields()


def _is_left_behind(block: "_Block", labels: Sequence[FieldLabel], limit: int) -> bool:
    """Returns whether the prose after a block is more than a remark, and no label can resume the block."""
    first, last = block.prose[0], block.prose[-1]
    reach = first.start + (_LONGEST_STORY if block.section == "story" else _LONGEST_INTERRUPTION)
    may_be_remark = not last.after_blank and last.end - first.start <= 2 * _LONGEST_REMARK
    return last.end > reach or not (may_be_remark or within(labels, last.end, min(limit, reach + 60)))


def _opens_section(book: RatedText, head: Head, field: Field, following: Field | None) -> bool:
    """Returns whether a heading such as Equipment is the book's own, and not one part of the block."""
    heading = book.shown.block_at(field.start) if field.mark == "heading" else None
    if not heading:
        return False
    title = book.shown.block_at(head.claim)
    depth = title.depth if title and title.kind == "heading" else 0
    return heading.depth < depth or (_is_priced(following) and not 0 < depth < heading.depth)


def _is_priced(field: Field | None) -> bool:
    """Returns whether it is a row of a table that has prices."""
    return bool(field and any(part.term == "cost" for part in field.parts))


def _opens_price_list(*lines: Field | None) -> bool:
    """Returns whether each line is a thing and its price. One such line may be a weapon and some money."""
    return all(line and not line.key and _PRICED_LINE.fullmatch(line.value.shape) for line in lines)


def _is_full_name(label: str) -> bool:
    """Returns whether a label is a name of several words, and has nothing to do with skills."""
    words = _ASIDE.sub("", label).strip()
    return " " in words and is_name(words) and not (names_skills(words) or "skill" in words.lower())


def is_sentence(field: Field | None) -> bool:
    """Returns whether a line is prose, as against a list of skills or belongings."""
    if not field or field.key or field.mark:
        return False
    shape = field.value.shape
    words = _ASIDE.sub("", shape[:300]).lower().split()
    if len(words) < 5 or lists_skills(shape):
        return False
    return sum(word in PROSE_WORDS for word in words) > (0 if shape[-1] in '.!?"”' else 1)


class _Block:
    """A block's fields so far, and the prose after them that may turn out to be an interruption."""

    def __init__(self, is_vehicle: bool) -> None:
        self.is_vehicle = is_vehicle
        self.kept: list[Field] = []
        self.prose: list[Field] = []
        self.seen: set[str] = set()  # keys, and labels in lower case
        self.section = ""

    def add(self, field: Field, following: Field | None, *, is_sure: bool) -> None:
        if field.key not in ("", "other") and (is_sure or not self.prose or self._resumes(field)):
            is_box = self.section == "abilities" and not self.kept[-1].value and field.key == "move"
            self.kept += (*self._interruption(field), field)
            self.prose, self.section = [], self.section if is_box else field.key
            self.seen.update((field.key, field.label.lower()))
        elif self.prose or self._is_prose(field, following):
            self.prose.append(field)
        else:
            self.kept.append(field)

    def fields(self) -> list[Field]:
        """Returns the fields. A remark of a line or two, straight after the last, is part of the block."""
        remark = list(takewhile(lambda field: not field.after_blank, self.prose))
        is_short = sum(len(field.value) for field in remark) <= _LONGEST_REMARK
        return [*self.kept, *(field._replace(key="remark") for field in remark if is_short)]

    def is_ended_by(self, field: Field, following: Field | None) -> bool:
        if _is_priced(field):
            return not self._has_open_list()
        if field.key not in ("", "other"):
            return field.key == "model" or (field.key in OPENERS and field.key in self.seen)
        return self._is_ended_by_line(field, following)

    def _is_ended_by_line(self, field: Field, following: Field | None) -> bool:
        """Returns whether a line with no known label opens something else."""
        if _CHAPTER.match(field.label) or (
            self.section not in KIT_KEYS and _opens_price_list(field, following)
        ):
            return True
        if self._names_weapon(following):
            return False
        if field.key == "other":
            return self._is_another_entry(field, following)
        if field.mark == "heading":
            return not self._is_own_heading(field.value.shape)
        return self._may_be_title(field) and self._is_title(field, following)

    def _names_weapon(self, following: Field | None) -> bool:
        """Returns whether the line before this field is the name of one of the block's weapons."""
        is_armed = not self.seen.isdisjoint(("hull", "weapons"))
        return is_armed and bool(following and following.key in _UNDER_A_WEAPON)

    def _is_own_heading(self, shape: str) -> bool:
        """Returns whether a heading is a box of a form, such as WOUND STATUS, or a skill with its level."""
        return bool(field_key(shape)) or (self.section in SKILL_KEYS and "#" in shape)

    def _has_open_list(self) -> bool:
        """Returns whether a table with prices is under the block's own label. If not, it is a price list."""
        last = self.kept[-1]
        return not self.prose and last.key in KIT_KEYS and (not last.value or _is_priced(last))

    def _is_another_entry(self, field: Field, following: Field | None) -> bool:
        """Returns whether it is someone else, as in "Thug: blaster 4D, dodge 4D", or a title with a colon."""
        shape = field.value.shape
        if self.section in ("abilities", "powers"):
            return False
        if self.section in SKILL_KEYS and "#" in shape:  # "Combat:" may only head some of its own skills
            is_finished = self.kept[-1].value.shape.endswith(".")
            return is_finished and lists_skills(shape) and _is_full_name(field.label)
        return lists_skills(shape) or (not field.mark and may_name(shape) and is_sentence(following))

    def _may_be_title(self, field: Field) -> bool:
        shape = field.value.shape
        if not is_name(shape) or (field.mark and not shape.isupper()):
            return False
        return not (field_key(shape) or (self.section in SKILL_KEYS and names_skills(shape)))

    def _is_title(self, field: Field, following: Field | None) -> bool:
        if not following:
            return field.after_blank or (field.value.shape.isupper() and self.section not in KIT_KEYS)
        if not (following.key or following.mark) and len(following.value) > 80:
            return True
        is_set_off = field.value.shape.isupper() or is_sentence(following)
        return is_set_off and (self.section not in KIT_KEYS or field.after_blank)

    def _resumes(self, field: Field) -> bool:
        """Returns whether a field after prose is one that the block still lacks."""
        if self.is_vehicle and field.key in WEAPON_KEYS:
            return field.key == "arc" and "notes" not in self.seen
        is_never_late = field.key in (*STATISTICS, "all", "points", *WEAPON_KEYS)
        return field.label.lower() not in self.seen and not is_never_late

    def _interruption(self, resumed: Field) -> list[Field]:
        """Returns the prose before a field, marked as such unless it goes on with a paragraph."""
        if self.section in _PARAGRAPHS and not self.is_vehicle:
            return self.prose
        marked = [field._replace(key="prose") for field in self.prose]
        if self.prose and self.is_vehicle and resumed.key in WEAPON_KEYS and len(self.prose[-1].value) < 80:
            marked[-1] = self.prose[-1]  # it is the weapon's name
        return marked

    def _is_prose(self, field: Field, following: Field | None) -> bool:
        if self._is_listed(field, following):
            return False
        # Word files, web pages and most PDFs have no blank line between a block and the next paragraph.
        is_thing = self.section in KIT_KEYS and _RATED_THING.match(field.value.shape)
        if self.section not in _PARAGRAPHS and not is_thing and is_sentence(field):
            return True
        if not field.after_blank:
            return False
        if self.section in SKILL_KEYS and (verdict := _is_prose_among_skills(field, following)) is not None:
            return verdict
        is_listed = self.section in ("abilities", "powers", "damage") or field.value.ratings
        return not (field.label and is_listed)

    def _is_listed(self, field: Field, following: Field | None) -> bool:
        """Returns whether a line's place shows that it is the block's, whatever it says."""
        if field.mark == "item" and (not field.after_blank or self.section in _LISTS):
            return True
        next_key, length = following.key if following else "", len(field.value)
        ends_type = self.section == "type" and next_key in STATISTICS and length < 60
        if ends_type or (next_key in _UNDER_A_WEAPON and length < 120):
            return True
        return bool(self.kept) and not self.kept[-1].value and self.kept[-1].key == self.section


def _is_prose_among_skills(field: Field, following: Field | None) -> bool | None:
    """Returns whether a line after an empty one is prose, or None if it has nothing to do with skills."""
    if "#" in field.whole.shape[:70]:
        return max(map(len, ANY_RATING.split(field.value.shape))) > 80
    is_custom = following and len(field.value) < 30 and names_skills(following.value.shape + following.label)
    return False if is_custom or names_skills(field.whole.shape) else None
