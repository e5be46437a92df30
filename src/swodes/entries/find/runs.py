"""Joins rated labels into runs: a character's statistics, a species' ranges or a vehicle's ratings."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter, itemgetter

from swodes.entries.entry import EntryKind
from swodes.entries.excerpt import ANY_RATING
from swodes.entries.find.enclosures import find_enclosures
from swodes.entries.find.groups import LabelGroup, group_at
from swodes.entries.find.labels import FieldLabel
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import field_key, is_range_of_levels, names_skills
from swodes.entries.titles import is_generic, is_name, may_name
from swodes.rules.character import STATISTICS
from swodes.rules.skills import usual_skill
from swodes.text.structure import Span

_VEHICLE_RATINGS = ("maneuverability", "hull", "shields")
_RUN_KEYS = frozenset((*STATISTICS, *_VEHICLE_RATINGS, "craft", "total", "foreign", "all"))
_KINDS: dict[str, EntryKind] = {"total": "species", "foreign": "foreign"}
_OURS_ALONE = ("strength", "mechanical", "technical", "all")  # no game with other statistics has these
_LONGEST_SKILL_LIST = 350  # with no code in it, as in a template
_LONGEST_VEHICLE_GAP, _LONGEST_GAP = 1500, 15_000
_MOST_LABELS = 10
_OPENER = re.compile(r"\b(?:Type|Model|Name|Craft) ?:")
_FIELD_NAME = re.compile(r"\n+([A-Z][A-Za-z ]{2,24}):")
_MOVE = re.compile(r"\bMove:? [0-9]")
_NEW_VEHICLE = re.compile(r"\b(?:Type|Model|Name|Damage) ?:|(?i:fire control)")
_CREW = re.compile(r"(?i)crew\s+skills?\b[^:\n]*:?[^:\n]*\Z")
_VALUE = re.compile(r"\s*[(\[]?[#±¤]+")

_Rated = tuple[FieldLabel, EntryKind]


@dataclass
class StatRun:
    """The ratings that show where a stat block is. `end` is after the rating of its last label."""

    kind: EntryKind
    start: int
    end: int = 0
    enclosure: Span | None = None  # the brackets that it stands in, or its item in another's equipment
    labels: list[FieldLabel] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)


def find_runs(book: RatedText, labels: Sequence[FieldLabel], groups: Sequence[LabelGroup]) -> list[StatRun]:
    """Returns the runs in order. One that is enclosed may stand in the middle of another."""
    rated = list(_rated(book, [label for label in labels if label.key in _RUN_KEYS]))
    enclosures = find_enclosures(book, labels, [label for label, _ in rated])
    by_enclosure: dict[Span | None, list[_Rated]] = {}
    for label, kind in rated:
        index = bisect_right(enclosures, label.start, key=itemgetter(0)) - 1
        is_inside = index >= 0 and label.start < enclosures[index][1]
        by_enclosure.setdefault(enclosures[index] if is_inside else None, []).append((label, kind))
    runs = (run for span, inside in by_enclosure.items() for run in _runs(book, inside, groups, span))
    return sorted(runs, key=attrgetter("start"))


def _runs(
    book: RatedText, rated: list[_Rated], groups: Sequence[LabelGroup], enclosure: Span | None
) -> list[StatRun]:
    runs: list[StatRun] = []
    for label, kind in rated:
        if not (runs and _joins(book, groups, runs[-1], label, kind)):
            runs.append(StatRun(kind, label.start, enclosure=enclosure))
        run, value = runs[-1], None if label.field else _VALUE.match(book.shape, label.end)
        run.end = value.end() if value else label.end
        run.labels.append(label)
        run.keys.add(_key(label))
        if kind in ("species", "foreign") and run.kind != "foreign":
            run.kind = kind
    # Brackets around several blocks enclose none of them in another's list.
    return runs if len(runs) == 1 else [replace(run, enclosure=None) for run in runs]


def _key(label: FieldLabel) -> str:
    return label.term if label.key == "foreign" else label.key


def _rated(book: RatedText, labels: Sequence[FieldLabel]) -> Iterator[_Rated]:
    """Yields each label that has a rating, with the kind of entry that it is a sign of."""
    for at, label in enumerate(labels):
        if label.key == "foreign" and not _is_among_foreign(label, labels[max(0, at - 3) : at + 4]):
            continue  # one alone is a custom skill
        if kind := _kind_of(book, label):
            yield label, kind


def _is_among_foreign(label: FieldLabel, near: Sequence[FieldLabel]) -> bool:
    return len({one.term for one in near if one.key == "foreign" and abs(one.start - label.start) < 400}) > 1


def _kind_of(book: RatedText, label: FieldLabel) -> EntryKind | None:
    value = (label.field.value.shape if label.field else book.shape[label.end : label.end + 24]).lstrip()
    if not _has_rating(label, value):
        return None
    if label.key == "all" and _CREW.search(book.shape[max(0, label.start - 80) : label.start]):
        return None
    if label.key in (*STATISTICS, "all"):
        return "species" if label.key != "all" and is_range_of_levels(value) else "character"
    return _KINDS.get(label.key, "vehicle")


def _has_rating(label: FieldLabel, value: str) -> bool:
    """Returns whether a label has its rating. A Craft needs none, nor a spoilt statistic in capitals."""
    if label.key == "craft":
        return label.words in ("Craft", "CRAFT")
    if label.key == "total":
        return value[:1] == "¤"
    return value.lstrip("([")[:1] in ("#", "±") or (label.words.isupper() and not label.field)


def _joins(
    book: RatedText, groups: Sequence[LabelGroup], run: StatRun, label: FieldLabel, kind: EntryKind
) -> bool:
    if not _fits(run, label, kind):
        return False
    if _is_parted(book, run.end, label.start):
        return _is_rest_of_craft(book, run, label)
    gap, group = book.shape[run.end : label.start], group_at(groups, label.start)
    if group and group.opening != "repeat":
        if group.start <= run.labels[-1].start:
            return kind == "vehicle" or not _ends_with_run_in_name(gap, _may_open(run, label))
        if _is_another_block(group, run, kind):
            return False
    return (_goes_on_with_vehicle if kind == "vehicle" else _goes_on_with_statistics)(run, label, gap)


def _is_rest_of_craft(book: RatedText, run: StatRun, label: FieldLabel) -> bool:
    """Returns whether a craft's first rating is still its own, after a line that only looks like a heading.

    It is if that line stands between two fields, and no field is given twice.
    """
    if run.keys != {"craft"} or label.start - run.end > _LONGEST_VEHICLE_GAP:
        return False
    fields = _FIELD_NAME.findall(book.shape, run.end, label.start)
    headings = book.headings_in(run.end, label.start)
    if len(headings) != 1 or len(set(fields)) < len(fields) or book.rule_after(run.end) <= label.start:
        return False
    above = next((line for line in book.lines_above(headings[0].start, run.start) if line[0] < line[1]), None)
    is_in_field = not above or book.shape[above[1] - 1] not in ".!?"
    return is_in_field and bool(_FIELD_NAME.match(book.shape, headings[0].end))


def _goes_on_with_vehicle(run: StatRun, label: FieldLabel, gap: str) -> bool:
    """Returns whether a rating is the run's although prose or a short line comes between."""
    is_new = label.key == "craft" or (run.keys != {"craft"} and _NEW_VEHICLE.search(gap))
    return len(gap) <= _LONGEST_VEHICLE_GAP and not is_new


def _is_another_block(group: LabelGroup, run: StatRun, kind: EntryKind) -> bool:
    """Returns whether a later group of labels rates anything again, or differs in having ranges."""
    is_other_kind = {kind, run.kind} == {"character", "species"} and "total" not in run.keys
    return is_other_kind or any(label.key in run.keys - {"all"} for label in group.labels)


def _fits(run: StatRun, label: FieldLabel, kind: EntryKind) -> bool:
    """Returns whether one entry could have both the run's ratings and this one."""
    key = _key(label)
    if (kind == "vehicle") != (run.kind == "vehicle") or len(run.labels) >= _MOST_LABELS:
        return False
    if key in run.keys:
        return key == "all" and label.start - run.end < 30 and _is_another_all(run, label)
    if kind == "foreign":
        return run.keys.isdisjoint(_OURS_ALONE)
    if run.kind == "foreign":
        return key not in _OURS_ALONE and not (key == "dexterity" and len(run.keys) > 3)
    return not (key == "total" and run.kind == "character")


def _is_another_all(run: StatRun, label: FieldLabel) -> bool:
    """Returns whether it is the second half of "all attributes 2D, all skills 4D"."""
    said = [known.words.lower() for known in (label, *run.labels) if known.key == "all"]
    return all(("skills" in words) != ("skills" in said[0]) for words in said[1:])


def _is_parted(book: RatedText, start: int, end: int) -> bool:
    """Returns whether a rule, a heading or many pages come between two offsets."""
    if end - start > _LONGEST_GAP or book.rule_after(start) <= end:
        return True
    return not all(field_key(words) or is_generic(words) for words in book.heading_words(start, end))


def _may_open(run: StatRun, label: FieldLabel) -> bool:
    return "all" in run.keys or label.key in ("all", "dexterity")


def _goes_on_with_statistics(run: StatRun, label: FieldLabel, gap: str) -> bool:
    """Returns whether a statistic is the run's although prose or a short line comes between."""
    may_be_first = label.key in ("all", "dexterity") and not label.words.lower().startswith("all other")
    if may_be_first and _MOVE.search(gap):
        return False
    stretches = ANY_RATING.split(gap)
    if max(map(len, stretches)) > _LONGEST_SKILL_LIST or _OPENER.search(gap):
        return False
    may_open = _may_open(run, label)
    lines = [line.strip() for line in stretches[-1].split("\n")[1:-1] if line.strip()]
    has_title = may_open and lines and _is_new_name(lines[-1], is_parted=True)
    return not (has_title or _ends_with_run_in_name(stretches[-1], may_open))


def _ends_with_run_in_name(gap: str, may_open: bool) -> bool:
    """Returns whether a name stands before a statistic on its line. Unless `may_open`, a mark ends it."""
    above, line_break, line = gap.rstrip(" ").rpartition("\n")
    name = line.rpartition(". ")[2].strip(" •")
    words = name.rstrip(":.(—– ")
    if ". " not in line and (not line_break or (above[-1:].isalpha() and not may_open)):
        return False
    is_short = may_open or (words.count(" ") < 2 and words[:1].isalpha())
    return (words != name or may_open) and _is_new_name(words, is_parted=words != name and is_short)


def _is_new_name(words: str, *, is_parted: bool) -> bool:
    is_known = (
        field_key(words) or usual_skill(words) or is_generic(words) or ("," in words and names_skills(words))
    )
    return (may_name(words) if is_parted else is_name(words)) and not is_known
