"""Splits running text into fields, wherever its lines happen to break."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from swodes.entries.excerpt import CODE, FINDING, Excerpt, join
from swodes.entries.labels import COUNT_KEYS, KIT_KEYS, VEHICLE_KEYS, WEAPON_KEYS, Field, Label, all_labels
from swodes.entries.names import PROSE_WORDS, Name, is_generic
from swodes.entries.source import Source
from swodes.rules.character import STATISTICS
from swodes.text.structure import Span
from swodes.text.vocabulary import TERMS

Family = Literal["character", "vehicle", "species", "foreign"]  # "foreign" is another D6 game's


class StatBlock(NamedTuple):
    family: Family
    name: Name
    fields: list[Field]
    extent: Sequence[Span]  # every finding in it must be accounted for
    cut_short: bool = False


_OWN_LABEL = re.compile(r"((?:Control, )?[^\W\d_][^:.,;\n#±¤]{0,45}):(?![0-9/])\s*")
_UNFINISHED = re.compile(r"(?:[,/&+–-]|\b(?:of|to|the|and|or|a|an|for|with|in|at|by|on|vs\.?|except:?))\Z")
_CODE_FIRST = re.compile(rf"{CODE}|\(|[0-9]+[-/]")
_LOWER_LABEL = re.compile(r"(?!except)[a-z_]+:(?: |\Z)")
_BULLET = re.compile(r"(?:[•>]|\[\*\]|[-+–*] |[-*](?=[A-Za-z])) *")
_HALVES = re.compile(r"\b([A-Za-z]+)-\n([a-z]+)")
_NO_TEXT, _SPACE = Excerpt(), Excerpt(" ")
_BRACKET = re.compile(r"[()]")
_LONGEST_ASIDE = 300
_WRAPPED = 36  # a shorter line ended because its text did
_LISTS = ("", "skills", "force skills", "abilities", "powers", *KIT_KEYS, "sensors", "shields")
_NOT_IN_ABILITIES = ("armour", "damage", "range", "weapon detail", "skill", "weapons")


def split_fields(
    source: Source, known: Sequence[Label], span: Span, family: Family, opening: Label | None = None
) -> Iterator[Field]:
    """`opening` is a label that stands before the span, such as a record's key."""
    start, end = span
    label = opening or Label(start, start, "", "")
    found = all_labels(source, known, start, end)
    if label.key == "abilities":  # the record has keys of its own for the rest
        found = [one for one in found if one.key in ("equipment", "powers", *COUNT_KEYS)]
    labels = _own_labels(source, found, span, family, label.key)
    for following in (*labels, Label(end, end, "", "")):
        if label.field:
            yield label.field
            label = Label(label.end, label.end, label.key if label.key == "all" else "", "")
        yield from _lines(source, label, following.start)
        label = following


def _own_labels(
    source: Source, labels: list[Label], span: Span, family: Family, section: str
) -> Iterator[Label]:
    """Without those inside brackets, and those that are plain words in this family of block."""
    asides = iter(_asides(source.shape, *span))
    aside = next(asides, None)
    for label in labels:
        while aside and aside[1] <= label.start:
            aside = next(asides, None)
        if aside and aside[0] < label.start:
            continue
        if label.field:
            pass
        elif family == "vehicle":
            if label.key in (*STATISTICS, "all", "foreign"):
                continue
        elif (
            label.key in (*VEHICLE_KEYS, "skill bonuses")
            or (label.key == "foreign" and family != "foreign")
            or (label.key == "damage" and ":" not in source.shape[label.start : label.end])
            or (section == "abilities" and _is_ability(source.shape, label))
        ):
            continue
        section = section if label.key == "force skills" else label.key
        yield label


def _is_ability(shape: str, label: Label) -> bool:
    """Such as "Armor:", "Knowledge skills:" or "Silent Movement:", in a list of abilities."""
    if label.key == "skills":
        return label.words.split()[0].lower() in STATISTICS
    if re.search(r"\b[A-Z][a-z]+ \Z", shape[max(0, label.start - 20) : label.start]):
        return label.key not in STATISTICS
    if label.key == "detail":
        return shape[label.end : label.end + 2] == " ±"
    return label.key in _NOT_IN_ABILITIES and label.words.lower() != "weapons"


def _asides(shape: str, start: int, end: int) -> list[Span]:
    """The outermost short pairs of brackets. A bracket that is never closed hides nothing."""
    opened: list[int] = []
    pairs: list[Span] = []
    for bracket in _BRACKET.finditer(shape, start, end):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened and bracket.end() - (first := opened.pop()) <= _LONGEST_ASIDE:
            while pairs and pairs[-1][0] > first:
                pairs.pop()
            pairs.append((first, bracket.end()))
    return pairs


def _lines(source: Source, label: Label, end: int) -> Iterator[Field]:
    """The label's own field, then one for each line under it, with wrapped lines made whole."""
    shape, at = source.shape, label.end
    before = shape[max(0, label.start - 8) : label.start].rstrip(" •")
    mark, after_blank = source.marks.get(label.start, ""), before.endswith("\n\n")
    field = Field(label.key, label.words, _NO_TEXT, (), label.start, label.end, 0, mark, after_blank)
    if label.key and "\n" not in (line := shape[at:end].rstrip(" \n•")):  # as most values are
        text = source.all[at : at + len(line)].strip()
        yield Field(label.key, label.words, text, (), label.start, at + len(line), 0, mark, after_blank)
        return
    spans: list[Span] = []
    last, depth, nested, blank, wrapped = "", 0, 0, False, False
    for number, raw in enumerate(shape[at:end].split("\n")):
        line, indent = raw.strip(), len(raw) - len(raw.lstrip())
        start, at = at + indent, at + len(raw) + 1
        mark = source.marks.get(start, "") if number or not label.key else ""
        if (number or not label.key) and (bullet := _BULLET.match(line)):
            line, start, mark = line[bullet.end() :], start + bullet.end(), mark or "item"
        if not line:
            blank = blank or bool(number and not mark)
            continue
        nested = nested if last else indent if number and mark and field.key in WEAPON_KEYS else 0
        listed = bool(nested) and indent == nested and field.key in WEAPON_KEYS  # the values under "Damage:"
        if number and not listed and (mark or not _joins(field, last, line, depth > 0, blank, wrapped)):
            yield from _finished(source, field, spans)
            field, spans, depth = Field("", "", _NO_TEXT, (), start, start, indent, mark, blank), [], 0
        spans.append((start, start + len(line)))
        depth += line.count("(") - line.count(")")
        last, blank = line, False
        wrapped = len(raw) + (0 if number else len(label.words)) >= _WRAPPED and raw.endswith(" ")
    yield from _finished(source, field, spans)


def _joins(field: Field, last: str, line: str, in_brackets: bool, blank: bool, wrapped: bool) -> bool:
    """Whether a line goes on with the `last` line of the field."""
    if not last:  # a label's value may be on the next line
        single = field.key not in _LISTS and not _OWN_LABEL.match(line) and (not blank or line[0].isdigit())
        return single or (bool(field.key) and line[0] in "#±¤")
    ends_in_code = last[-1] in "#±¤"
    if field.mark == "heading":
        return False
    if in_brackets and ")" in line.split("(")[0]:
        return True
    if line[0].islower():
        if ends_in_code:
            return not (blank or "#" in line[:50]) or (wrapped and not blank and not _OWN_LABEL.match(line))
        return not (_LOWER_LABEL.match(line) and len(last) < _WRAPPED and last[-1] != ",")
    if _CODE_FIRST.match(line):
        return not (ends_in_code and line[0] == "(")
    if _OWN_LABEL.match(line):
        return False
    if _UNFINISHED.search(last[-8:]) or (last[-1] == ":" and "#" in line[:40]):
        return True
    if wrapped and (last[-1].isalnum() or last[-1] == "”") and not (line.isupper() and "#" not in line):
        return True  # a full line of PDF text ends in a space
    # In a list, a name with a capital may fall just after the wrap.
    in_list = "," in last and last[-1].isalpha() and ("," in line[:25] or bool(re.search(FINDING, line[:45])))
    in_list = in_list and line.split()[0].lower() not in PROSE_WORDS
    return in_list and not blank and (len(last) >= _WRAPPED or "#" in last)


def _finished(source: Source, field: Field, spans: list[Span]) -> Iterator[Field]:
    parts: list[Excerpt] = []
    for start, end in spans:
        last = parts[-1].shape if parts else ""
        if not last.endswith(("-", "/")) or last[-2:-1] == " ":
            parts += [_SPACE] * bool(parts)
        elif halves := _HALVES.search(f"{last[-20:]}\n{source.shape[start : start + 20]}".lower()):
            one_word = "".join(halves.groups()) in TERMS and " ".join(halves.groups()) not in TERMS
            parts[-1] = parts[-1][:-1] if one_word else parts[-1]
        parts.append(source.all[start:end])
    text = (parts[0] if len(parts) == 1 else join("", parts)).strip(" •")
    field = Field(
        field.key, field.label, text, (), field.at, spans[-1][1] if spans else field.end, *field[6:]
    )
    own = not field.key and field.mark != "heading" and _OWN_LABEL.match(text.shape)
    if own and own[1].count("(") == own[1].count(")"):
        if own.end() < len(text) or not is_generic(own[1]):
            yield field._replace(key="other", label=text.text[: own.end(1)].strip(), text=text[own.end() :])
    elif field.key or (text and not is_generic(text.shape)):
        yield field
