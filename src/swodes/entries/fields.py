"""A stat block as a list of fields, whatever layout it was printed in."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from swodes.entries.labels import Label, labels
from swodes.entries.marked import BULLET, CODE, HEADING, LEVEL, RULE, TOKEN
from swodes.entries.names import is_generic
from swodes.entries.vocabulary import PROSE_WORDS, VEHICLE_KEYS
from swodes.rules.character import STATISTICS

Family = Literal["character", "vehicle", "species"]


class Field(NamedTuple):
    """A label and its value. A line with no label has no key; one with an unknown label has "other"."""

    key: str
    label: str
    text: str
    at: int = 0
    indent: int = 0
    mark: str = ""  # the heading, rule or bullet that starts its line
    after_blank: bool = False

    @property
    def whole(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text


class Block(NamedTuple):
    family: Family
    name: str
    fields: list[Field]
    name_doubt: str = ""


_OWN_LABEL = re.compile(r"([^\W\d_][^:.,;\n]{0,45}):(?![0-9/])\s*(.*)", re.DOTALL)
_UNFINISHED = re.compile(r"(?:[,/&+–-]|\b(?:of|to|the|and|or|a|an|for|with|in|at|by|on|vs\.?|except:?))\Z")
_CODE_FIRST = re.compile(rf"{CODE}|\(|[0-9]+[-/]")
_LOWER_LABEL = re.compile(r"(?!except)[a-z_]+:(?: |\Z)")
_BLANK = f" \t\n{BULLET}{HEADING}"
_BRACKET = re.compile(r"[()]")
_LONGEST_ASIDE = 300
_WRAPPED = 36  # a shorter line ended because its text did
_LISTS = ("", "skills", "force skills", "abilities", "equipment", "weapons", "armour", "sensors", "shields")
_NOT_IN_ABILITIES = ("armour", "damage", "range", "weapon detail", "skill", "weapons")


def split_fields(text: str, marks: list[Label], family: Family) -> Iterator[Field]:
    start, label = 0, Label(0, 0, "", "")
    for following in (*_own_labels(text, marks, family), Label(len(text), len(text), "", "")):
        value, after_blank = text[label.end : following.start], "\n\n" in text[max(0, start - 3) : start]
        if label.key and "\n" not in (line := value.rstrip(_BLANK)):  # as most are
            yield Field(label.key, label.words, line.strip(), label.start, 0, "", after_blank)
        else:
            yield from _lines(label, value, after_blank)
        start, label = following.start, following


def _own_labels(text: str, marks: list[Label], family: Family) -> Iterator[Label]:
    """Without those inside brackets, and those that are plain words in this family of block."""
    asides = iter(_asides(text))
    aside, section = next(asides, None), ""
    for label in labels(text, marks):
        while aside and aside[1] <= label.start:
            aside = next(asides, None)
        if aside and aside[0] < label.start:
            continue
        if family == "vehicle":
            if label.key in (*STATISTICS, "all"):
                continue
        elif (
            label.key in VEHICLE_KEYS
            or (label.key == "damage" and ":" not in text[label.start : label.end])
            or (section == "abilities" and _is_ability(label))
        ):
            continue
        section = section if label.key == "force skills" else label.key
        yield label


def _is_ability(label: Label) -> bool:
    """Such as "Armor:" or "Knowledge skills:", in a list of abilities."""
    if label.key == "skills":
        return label.words.split()[0].lower() in STATISTICS
    return label.key in _NOT_IN_ABILITIES and label.words.lower() != "weapons"


def _asides(text: str) -> list[tuple[int, int]]:
    """The outermost short pairs of brackets. A bracket that is never closed hides nothing."""
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened and bracket.end() - (start := opened.pop()) <= _LONGEST_ASIDE:
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, bracket.end()))
    return pairs


def _lines(label: Label, text: str, after_blank: bool) -> Iterator[Field]:
    """The label's own field, then one for each line under it, with wrapped lines made whole."""
    first, *others = text.split("\n")
    field = Field(label.key, label.words, "", label.start, after_blank=after_blank)
    parts, last, at = [first.strip()], first.strip(), label.end + len(first) + 1
    depth, blank = first.count("(") - first.count(")"), False
    wrapped = len(label.words) + len(first) >= _WRAPPED and first.endswith(" ")
    for raw in others:
        start, at = at, at + len(raw) + 1
        line = raw.strip()
        mark = line[0] if line[:1] in (HEADING, RULE, BULLET) else ""
        line = line[len(mark) :].strip()
        if not line and mark != RULE:
            blank = blank or not mark
            continue
        if mark or field.mark in (HEADING, RULE):
            joins = False
        elif not last:  # a label's value may be on the next line
            joins = (
                field.key not in _LISTS and not _OWN_LABEL.match(line) and (not blank or line[0].isdigit())
            )
            joins = joins or bool(TOKEN.match(line))
        else:
            joins = _continues(last, line, depth > 0, blank) or (wrapped and _runs_on(last, line))
        if joins:
            parts.append(line if last[-1:] in "-/" and last[-2:-1] != " " else f" {line}")
        else:
            yield from _finished(field, parts)
            field = Field("", "", "", start, len(raw) - len(raw.lstrip()), mark, blank)
            parts, depth = [line], 0
        if "(" in line or ")" in line:
            depth += line.count("(") - line.count(")")
        last, blank = line, False
        wrapped = len(raw) >= _WRAPPED and raw.endswith(" ")
    yield from _finished(field, parts)


def _continues(last: str, line: str, in_brackets: bool, blank: bool) -> bool:
    if in_brackets and ")" in line.split("(")[0]:
        return True
    if len(last) >= _WRAPPED and last[-1].isalpha() and line[0].islower():  # as most prose is
        return True
    ends_in_code = bool(TOKEN.fullmatch(last[-3:]))
    if line[0].islower():
        return not (ends_in_code and LEVEL in line[:50]) and not (
            _LOWER_LABEL.match(line) and len(last) < _WRAPPED and last[-1] != ","
        )
    if _CODE_FIRST.match(line):
        return not (ends_in_code and line[0] == "(")
    if _OWN_LABEL.match(line):
        return False
    if _UNFINISHED.search(last[-8:]) or (last[-1] == ":" and LEVEL in line[:40]):
        return True
    # In a list, a name with a capital may fall just after the wrap.
    in_list = "," in last and last[-1].isalpha() and ("," in line[:25] or bool(TOKEN.search(line, 0, 45)))
    in_list = in_list and line.split()[0].lower() not in PROSE_WORDS
    return in_list and not blank and (len(last) >= _WRAPPED or LEVEL in last)


def _runs_on(last: str, line: str) -> bool:
    """After a full line that ends in a space, as a wrapped line of PDF text does."""
    title = line.isupper() and not TOKEN.search(line)
    return (last[-1:].isalnum() or last[-1:] == "”") and not title and not _OWN_LABEL.match(line)


def _finished(field: Field, parts: list[str]) -> Iterator[Field]:
    text = "".join(parts).strip().removesuffix(BULLET).strip()
    if (
        not field.key
        and field.mark != HEADING
        and (own := _OWN_LABEL.fullmatch(text))
        and own[1].count("(") == own[1].count(")")
    ):
        if own[2] or not is_generic(own[1]):
            yield field._replace(key="other", label=own[1].strip(), text=own[2])
    elif field.key or text or field.mark == RULE:
        yield Field(field.key, field.label, text, *field[3:])
