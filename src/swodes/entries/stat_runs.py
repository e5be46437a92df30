"""Groups rated labels into runs: a character's statistics, a species' ranges or a vehicle's ratings."""

import re
from collections.abc import Iterator, Sequence

from swodes.entries.excerpt import ANY_FINDING, LEVEL
from swodes.entries.fields import Family
from swodes.entries.labels import Label, field_key
from swodes.entries.names import is_generic, is_title
from swodes.entries.source import Source
from swodes.rules.character import STATISTICS
from swodes.rules.skills import usual_skill
from swodes.text.vocabulary import key_of

RANGE = re.compile(rf"\s*\(?({LEVEL}) ?(?:[/–—-]|to|bis|a)? ?({LEVEL})")
_VEHICLE = ("craft", "maneuverability", "hull", "shields")
_OURS_ALONE = ("strength", "mechanical", "technical")  # no game with other statistics has these
_LONGEST_SKILL_LIST = 350  # with no code in it, as in a template
_LONGEST_VEHICLE_GAP = 1500
_OPENER = re.compile(r"\b(?:Type|Model|Name|Craft) ?:")
_MOVE = re.compile(r"\bMove:? [0-9]")
_NEW_VEHICLE = re.compile(r"\b(?:Type|Model|Name|Damage) ?:|(?i:fire control)")
_CREW = re.compile(r"(?i)crew\s+skills?\b[^:\n]*:?[^:\n]*\Z")
_VALUE = re.compile(r"\s*[(\[]?[#±¤]*")


class StatRun:
    """`end` is after the code of its last label."""

    def __init__(self, family: Family, first: Label) -> None:
        self.family, self.start, self.end = family, first.start, first.end
        self.labels: list[Label] = []
        self.keys: set[str] = set()


def stat_runs(source: Source, labels: Sequence[Label]) -> Iterator[StatRun]:
    run = None
    for label, family in _rated(source, labels):
        if not (run and _joins(source, run, label, family)):
            if run:
                yield run
            run = StatRun(family, label)
        value = None if label.field else _VALUE.match(source.shape, label.end)
        run.end = value.end() if value and value[0].strip() else label.end
        run.labels.append(label)
        run.keys.add(key_of(label.words) if label.key == "foreign" else label.key)
        run.family = family if family in ("species", "foreign") and run.family != "foreign" else run.family
    if run:
        yield run


def _rated(source: Source, labels: Sequence[Label]) -> Iterator[tuple[Label, Family]]:
    for at, label in enumerate(labels):
        value = label.field.text.shape if label.field else source.shape[label.end : label.end + 24]
        if label.key == "craft" or (label.key == "total" and value.lstrip()[:1] == "¤"):
            yield label, "vehicle" if label.key == "craft" else "species"
        elif not (value.lstrip(" \n([")[:1] in ("#", "±") or (label.words.isupper() and not label.field)):
            continue
        elif label.key in _VEHICLE:
            yield label, "vehicle"
        elif label.key == "foreign":  # one alone is a custom skill
            near = (one for one in labels[max(0, at - 3) : at + 4] if abs(one.start - label.start) < 400)
            if len({key_of(one.words) for one in near if one.key == "foreign"}) > 1:
                yield label, "foreign"
        elif label.key in STATISTICS:
            yield label, "species" if RANGE.match(value) else "character"
        elif label.key == "all" and not _CREW.search(source.shape[max(0, label.start - 80) : label.start]):
            yield label, "character"


def _joins(source: Source, run: StatRun, label: Label, family: Family) -> bool:
    if (family == "vehicle") != (run.family == "vehicle") or label.key == "craft" or len(run.labels) > 9:
        return False
    if label.start - run.end > 10 * _LONGEST_VEHICLE_GAP or source.rule_after(run.end) <= label.start:
        return False
    gap, key = source.shape[run.end : label.start], key_of(label.words) if family == "foreign" else label.key
    if not all(field_key(title) or is_generic(title) for title in source.titles_in(run.end, label.start)):
        return False
    if key in run.keys and not (key == "all" and len(gap) < 30 and _another_all(run, label)):
        return False
    if family == "vehicle":
        return len(gap) <= _LONGEST_VEHICLE_GAP and not (run.keys != {"craft"} and _NEW_VEHICLE.search(gap))
    if family == "foreign" and not run.keys.isdisjoint((*_OURS_ALONE, "all")):
        return False
    ours = key in (*_OURS_ALONE, "all") or (key == "dexterity" and len(run.keys) > 3)
    if run.family == "foreign" and ours:
        return False
    if key == "total" and run.family == "character":
        return False
    if ")" in gap.partition("(")[0] and source.shape[run.start - 1] == "(":  # that block was in brackets
        return False
    if key in ("all", "dexterity") and _MOVE.search(gap) and not label.words.lower().startswith("all other"):
        return False
    stretches = ANY_FINDING.split(gap)
    if max(map(len, stretches)) > _LONGEST_SKILL_LIST or _OPENER.search(gap):
        return False
    return not _names_another(stretches[-1], "all" in run.keys or key in ("all", "dexterity"))


def _another_all(run: StatRun, label: Label) -> bool:
    """As in "all attributes 2D, all skills 4D"."""
    said = [known.words.lower() for known in (label, *run.labels) if known.key == "all"]
    return all(("skills" in words) != ("skills" in said[0]) for words in said[1:])


def _names_another(before: str, may_open: bool) -> bool:
    """Whether the text before a statistic ends with a name. Without `may_open`, it needs clearer signs."""
    *above, line = before.rstrip(" ").split("\n")
    name = line.rpartition(". ")[2].strip(" •")
    words = name.rstrip(":.(—– ")
    if (above or ". " in line) and (words != name or may_open) and _is_name(words, strict=words == name):
        return True
    title = next((line.strip() for line in reversed(above[1:]) if line.strip()), "")
    return may_open and _is_name(title, strict=False)


def _is_name(words: str, *, strict: bool) -> bool:
    known = field_key(words) or usual_skill(words) or is_generic(words)
    return is_title(words, strict=strict) and not known
