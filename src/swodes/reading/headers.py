"""What a cell's headers, or a value's keys, say about the code in it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from swodes.reading.context import clean
from swodes.reading.labels import by_role
from swodes.reading.verdict import ATTRIBUTE_DICE, Verdict
from swodes.reading.vocabulary import WEAK_LABELS, WORD, Label, label_of, labels_in

_FIRM = ("statistic", "damage", "body", "device", "armour")
_FILLER = ("code", "rating", "dice", "die", "score")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASIDE = re.compile(r"\([^()]*\)")
_AMOUNT = re.compile(
    r"\b(?:roll|time|duration|delay|quantity|qty|cost|price|credits|distance|number|amount|count|difficulty"
    r"|random|rounds|minutes|hours|days)\b"
)


class _Header(NamedTuple):
    words: str
    labels: list[Label]
    exact: Label | None  # where the header is one label and nothing more


@lru_cache(maxsize=4096)
def _header(raw: str) -> _Header:
    cleaned = clean(_CAMEL_HUMP.sub(" ", raw[:120]))
    words = [word for word in WORD.findall(_ASIDE.sub("", cleaned)) if word not in _FILLER]
    whole = label_of(words)
    labels = [label for label in labels_in(cleaned) if label.name not in WEAK_LABELS]
    exact = whole if whole and whole.name.count(" ") + 1 == len(words) and whole.name != "craft" else None
    return _Header(cleaned, labels, exact)


def is_label(raw: str) -> bool:
    return _header(raw).exact is not None


def by_headers(headers: Sequence[str], on_vehicle: bool) -> Verdict | None:
    """A header that is exactly a firm label outranks a name that only holds one, such as "Blaster Boat"."""
    read = [_header(header) for header in headers]
    if any("attribute dice" in header.words for header in read[:2]):
        return Verdict("budget", ATTRIBUTE_DICE)
    if read and "in lieu" in read[0].words:
        return Verdict("level", "in lieu of skill")
    among_skills = any("skill" in header.words for header in read[1:]) or any(
        header.words.strip() in ("skill", "skills") for header in read[:1]
    )
    for header in read:
        if header.exact and header.exact.role == "either":
            return _skill_or_device(header.exact, read, among_skills, on_vehicle)
        if header.exact and header.exact.role in _FIRM:
            return by_role(header.exact, cue="header")
    for header in read:
        firm = [label for label in header.labels if label.role in _FIRM or label.name == "shields"]
        if firm:
            return by_role(firm[-1], not among_skills, "header")
        if _AMOUNT.search(header.words) and not header.labels:
            return Verdict("amount", "header: an amount")
        if re.search(r"\bmax(?:imum)?\b", header.words):
            return Verdict("level", "header: maximum")
        if telling := [label for label in header.labels if label.role != "general" and label.name != "value"]:
            return by_role(telling[-1], not among_skills, "header")
    if any(label.name != "value" or among_skills for header in read for label in header.labels):
        return Verdict("level", "header: skill", role="skill")
    return None


def _skill_or_device(label: Label, read: list[_Header], among_skills: bool, on_vehicle: bool) -> Verdict:
    if among_skills:
        return by_role(label, False, "header")
    if label.name == "search":
        return by_role(label, on_vehicle or any("sensor" in header.words for header in read), "header")
    verdict = by_role(label, True, "header")
    if label.name == "shields" or on_vehicle:
        return verdict
    return Verdict("level", verdict.cue, "It may be the skill, or a ship's own sensors.", role="skill")
