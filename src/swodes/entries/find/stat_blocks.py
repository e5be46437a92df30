"""Finds the heads of stat blocks, by growing each run of ratings back to its title."""

import re
from collections.abc import Sequence
from itertools import takewhile

from swodes.entries.excerpt import ANY_RATING
from swodes.entries.find.groups import LabelGroup, group_at
from swodes.entries.find.heads import Head
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.find.runs import StatRun
from swodes.entries.find.title_places import TitleHints, TitlePlace, find_title, title_on_line
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import COUNT_KEYS, OPENERS, WEAPON_KEYS, field_key, lists_skills
from swodes.entries.titles import is_generic, may_name
from swodes.rules.character import STATISTICS
from swodes.text.structure import Span

ABOUT_KEYS = (*COUNT_KEYS, "type", "species", "scale", "move", "detail", "notes", "story")

_OPENING_KEYS = (*OPENERS, *ABOUT_KEYS, "other", "force skills")
_VEHICLE_OPENING_KEYS = (*_OPENING_KEYS, "skill", "crew", "crew skill")
_OF_A_BLOCK = (*COUNT_KEYS, "abilities", "equipment", "weapons", "sensors", "move", "type", "story")
_CREATURE = {"dexterity", "perception", "strength"}
_WORDED_KEYS = ("species", "scale", "skill", "force sensitive", "crew")
_LOOK_BACK, _LOOK_BACK_FOR_FORM, _LONGEST_VALUE, _LOOK_AHEAD = 600, 2000, 200, 400
_OR_ANOTHER = re.compile(r"[^\n,;.]{0,40} or #")
_EXPLANATION = re.compile(
    r" *(?:The|This|A) [^\n:]*\b[a-z]+ [a-z]+ [a-z]+\b|[^:]{0,200}\b(?:the|and|of) [^:]*[a-z]\.\s"
)
_IN_SENTENCE = re.compile(r"[a-z]{2} [a-z]+:?\Z|[a-z],?\Z")
_NEW_PARAGRAPH = re.compile(r"[^ \n] *\n\n+[^a-z\n]")
_LAST_ITEM = re.compile(r"(?:[,;:•\n] ?)(?:and )?(?:an? |one )?([^,;:.•\n()]{2,60}?)(?::| [-–—])? ?\Z")


def is_cut_short(book: RatedText, run: StatRun) -> bool:
    """Returns whether the text ends soon after the first few statistics."""
    is_first_few = len(run.keys) < len(STATISTICS) and run.keys == set(STATISTICS[: len(run.keys)])
    return is_first_few and book.shape[run.start - 1] == "\n" and len(book.shape) - run.end < 80


class BlockFinder:
    """Finds the stat blocks in a span. In a `named` one, such as a record's value, a block needs no title."""

    def __init__(
        self,
        book: RatedText,
        labels: Sequence[FieldLabel],
        groups: Sequence[LabelGroup],
        span: Span,
        named: bool,
    ) -> None:
        self.book, self.groups, self.named = book, groups, named
        self.labels = [label for label in labels if label.key != "other" or not label.term]
        self.start, self.end = span
        self.passed: list[Span] = []  # the runs that look like part of a block, and are in none

    def heads(self, runs: Sequence[StatRun]) -> list[Head]:
        heads: list[Head] = []
        floor = None
        for run, following in zip(runs, (*runs[1:], None), strict=False):
            has_neighbour = bool(following and not self.book.headings_in(run.end, following.start))
            hints = TitleHints(
                is_vehicle=run.kind == "vehicle",
                is_creature=run.keys == _CREATURE,
                is_one_of_many=has_neighbour or (bool(heads) and self._has_bold_title(heads[-1])),
            )
            if self._is_promising(run) and (head := self._head(run, floor, hints)):
                heads.append(head)
                floor = max(floor or 0, run.end)
            elif len(run.labels) > 1 or "all" in run.keys or is_cut_short(self.book, run):
                self.passed.append((run.start, run.end))
        return heads

    def _has_bold_title(self, head: Head) -> bool:
        return bool(head.title and head.title.stated and self.book.marks.get(head.title.start) != "heading")

    def _is_promising(self, run: StatRun) -> bool:
        shape = self.book.shape
        after = shape[run.end : min(self.end, run.end + _LOOK_AHEAD)]
        if run.keys == {"craft"}:  # the rest may be in another column, unless this is a key to the labels
            own = within(self.labels, run.end, run.end + len(after.partition("Craft:")[0]))
            return len(own) > 2 and not _EXPLANATION.match(after)
        if not (run.labels[0].field or ANY_RATING.search(shape, run.start, run.end)):
            return False
        if run.keys == {"all"}:  # "all stats 2D or 3D" is advice on making someone up
            return not _OR_ANOTHER.match(after)
        has_skills = run.kind == "character" and lists_skills(after.partition("\n")[0])
        return len(run.labels) > 1 or run.keys == {"hull"} or has_skills or is_cut_short(self.book, run)

    def _head(self, run: StatRun, last_end: int | None, hints: TitleHints) -> Head | None:
        """Returns the head of the run's block, or None if the run is only prose."""
        floor = min(last_end or self.start, run.start)
        if run.enclosure:
            return self._enclosed_head(run, run.enclosure, floor, hints)
        form = self._form(floor, run)
        opening, title = (form, None) if form else self._opening_and_title(floor, run, hints)
        keys = {label.key for label in opening} | run.keys
        # With no title and no Type, the fields before the run were the end of the block before.
        is_late = (
            last_end and run.start - floor < _LOOK_BACK_FOR_FORM and not title and keys.isdisjoint(OPENERS)
        )
        start = _first_start([] if is_late else opening, run)
        head = Head(run.kind, start, self._sure_end(run), title, run, is_form=bool(form))
        return head if self._is_block(head, run, keys) else None

    def _opening_and_title(
        self, floor: int, run: StatRun, hints: TitleHints
    ) -> tuple[list[FieldLabel], TitlePlace | None]:
        """Returns the block's labels that come before its run, and the title before those."""
        opening = self._opening(floor, run)
        title = find_title(self.book, floor, _first_start(opening, run), hints)
        if earlier := self._group_opening(floor, _first_start(opening, run), title):
            return [*earlier, *opening], find_title(self.book, floor, earlier[0].start, hints)
        return opening, title

    def _enclosed_head(self, run: StatRun, enclosure: Span, floor: int, hints: TitleHints) -> Head | None:
        opening = self._opening(enclosure[0], run)
        start = _first_start(opening, run)
        before = within(self.labels, floor, enclosure[0])[-3:]
        is_carried = any(label.key == "equipment" for label in before)
        item = (
            _LAST_ITEM.search(self.book.shape, max(0, enclosure[0] - 70), enclosure[0])
            if is_carried
            else None
        )
        title = TitlePlace(*item.span(1)) if item else find_title(self.book, floor, start, hints)
        head = Head(run.kind, start, run.end, title, run)
        return head if self._is_block(head, run, {label.key for label in opening} | run.keys) else None

    def _sure_end(self, run: StatRun) -> int:
        """Returns how far the block certainly reaches, which is past its run if more labels go with it."""
        group = group_at(self.groups, run.labels[-1].start)
        later = (label for label in group.labels if label.key == "model") if group else ()
        return max([run.end, *(label.end for label in later)])

    def _is_block(self, head: Head, run: StatRun, keys: set[str]) -> bool:
        is_titled = bool(head.title and not head.title.far) or (self.named and head.start == self.start)
        if not is_titled and head.start == run.start and self._is_in_sentence(head.start):
            return False
        if run.kind == "vehicle":
            return _is_whole_vehicle(run, keys)
        return is_titled or _is_whole_without_title(run, keys, head.title)

    def _is_in_sentence(self, start: int) -> bool:
        line = self.book.shape[max(0, start - 80) : start].rpartition("\n")[2]
        return bool(_IN_SENTENCE.search(line.strip(" \t•")))

    def _group_opening(self, floor: int, start: int, title: TitlePlace | None) -> list[FieldLabel]:
        """Returns any more labels that are printed together with the block's first, and before it."""
        group = group_at(self.groups, start)
        if not group or group.opening == "repeat" or group.start < floor:
            return []
        earlier = [label for label in group.labels if label.start < start]
        is_run_in = title and title.end > self.book.line_start(start)
        # What looks like a name just before the ratings may be the end of one of the block's own values.
        if is_run_in and not self._is_titled_block(earlier, floor):
            return []
        return [] if group.labels[0].key in WEAPON_KEYS else earlier

    def _is_titled_block(self, labels: list[FieldLabel], floor: int) -> bool:
        if not any(label.key in _OF_A_BLOCK or label.words.lower() == "capsule" for label in labels):
            return False
        title = find_title(self.book, floor, labels[0].start, TitleHints())
        return bool(title and not title.far)

    def _form(self, floor: int, run: StatRun) -> list[FieldLabel]:
        """Returns all the labels from a "Name:" onwards, if nothing but opening fields follows it."""
        found = within(self.labels, max(floor, run.start - _LOOK_BACK_FOR_FORM), run.start)
        own = list(takewhile(lambda label: label.key in _VEHICLE_OPENING_KEYS, reversed(found)))
        at = next((at for at, label in enumerate(own) if label.key == "name"), None)
        if at is None:
            return []
        headings = self.book.heading_words(own[at].end, run.start)
        return own[at::-1] if all(is_generic(words) or field_key(words) for words in headings) else []

    def _opening(self, floor: int, run: StatRun) -> list[FieldLabel]:
        """Returns the labels that usually come between a block's title and its run."""
        reach = _LONGEST_VALUE if run.keys & {"craft", "total"} else _LOOK_BACK
        found = within(self.labels, max(floor, run.start - reach), run.start)
        opening: list[FieldLabel] = []
        while found and self._opens(found, opening, run):
            opening.insert(0, found.pop())
        return opening

    def _opens(self, found: list[FieldLabel], opening: list[FieldLabel], run: StatRun) -> bool:
        """Returns whether the last label of `found` belongs before those of the `opening`."""
        label, is_vehicle = found[-1], run.kind == "vehicle"
        taken = {one.key for one in opening} - {"detail", "other"}
        allowed = _VEHICLE_OPENING_KEYS if is_vehicle else _OPENING_KEYS
        if label.key not in allowed or label.key in taken | run.keys:
            return False
        is_opened = run.labels[0].key == "craft" if is_vehicle else not taken.isdisjoint(OPENERS)
        if is_opened and label.key not in ("model", "species"):
            return False
        # Notes are the end of the block before, unless a Type shows that this one has begun.
        if label.key in ("notes", "story") and not is_vehicle and all(one.key != "type" for one in found):
            return False
        return not self._ends_with_name(label, _first_start(opening, run), is_vehicle)

    def _ends_with_name(self, label: FieldLabel, end: int, is_vehicle: bool) -> bool:
        """Returns whether a label's value has a title at its end, or anything else that parts it off."""
        book, value = self.book, self.book.shape[label.end : end].rstrip(" •")
        has_heading = not all(map(is_generic, book.heading_words(label.end, end)))
        is_parted = has_heading or book.rule_after(label.end) <= end
        if is_parted or len(value) > _LONGEST_VALUE:
            return True
        lines = [line.strip() for line in value.split("\n") if line.strip() and not is_generic(line)]
        if label.key in OPENERS:
            return len(lines) > 1 and self._holds_paragraph(label, end, value)
        if len(lines) > 1 and (may_name(lines[-1].strip("• :")) or lines[-1][-1] == "."):
            return not lines[-2].endswith((",", ":"))
        return _ends_with_run_in_title(label.key, value, is_vehicle)

    def _holds_paragraph(self, label: FieldLabel, end: int, value: str) -> bool:
        group = group_at(self.groups, label.start)
        return not (group and group.end >= end) and bool(_NEW_PARAGRAPH.search(value.strip()) or group)


def _first_start(opening: list[FieldLabel], run: StatRun) -> int:
    return opening[0].start if opening else run.start


def _is_whole_vehicle(run: StatRun, keys: set[str]) -> bool:
    """Returns whether it is a vehicle, and not a gun or another item that has a body."""
    return len(run.labels) > 1 or "craft" in keys or (bool(keys & {"crew", "move"}) and "model" not in keys)


def _is_whole_without_title(run: StatRun, keys: set[str], far_title: TitlePlace | None) -> bool:
    """Returns whether a block with no title just above it has enough ratings to be more than prose."""
    has_far_title = bool(far_title and ("all" not in keys or far_title.stated))
    weight = len(run.labels) + (run.keys == {"all"}) + has_far_title
    return weight > 2 or not keys.isdisjoint(OPENERS)


def _ends_with_run_in_title(key: str, value: str, is_vehicle: bool) -> bool:
    first, last = title_on_line(value, vehicle=is_vehicle) or (0, 0)
    is_whole_value = key in _WORDED_KEYS and "\n" not in value and not value[last:].strip(" .,:;|")
    return bool(value[:first].strip()) and not is_whole_value
