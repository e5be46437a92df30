"""Cuts running text into fields. A value ends where the next label starts, or at a new line of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, islice, pairwise, tee, zip_longest
from typing import NamedTuple

from swodes.entries.entry import EntryKind, Field
from swodes.entries.excerpt import ANY_RATING, CODE, Excerpt, join, unclosed_brackets
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import (
    COUNT_KEYS,
    KIT_KEYS,
    LONG_TERMS,
    POWER_TERMS,
    PROSE_WORDS,
    RATED_KEYS,
    VEHICLE_KEYS,
    WEAPON_KEYS,
    is_weapon_name,
    skill_named,
)
from swodes.entries.titles import is_generic
from swodes.rules.character import STATISTICS
from swodes.text.structure import Span

_OWN_LABEL = re.compile(r"((?:Control, )?[^\W\d_][^:.,;\n#±¤]{0,45}):(?![0-9/])\s*")
# A line that ends with the first word of a sentence was wrapped, as in "... damage. Thick", above "Hide:".
_FIRST_WORD = re.compile(r"(?:(?:[a-z]{3}|[0-9#±)])[.;]|Weapons:|Abilities:) [A-Z][a-z]+\Z")
_LOWER_LABEL = re.compile(r"(?!except)[a-z_]+:(?: |\Z)")
_UNFINISHED = re.compile(r"(?:[,/&+–-]|\b(?:of|to|the|and|or|a|an|for|with|in|at|by|on|vs\.?|except:?))\Z")
_FIGURES_FIRST = re.compile(rf"{CODE}|\(|[0-9]+[-/]")
_BULLET = re.compile(r"(?:[•>]|\[\*\]|[-+–*] |[-*](?=[A-Za-z])) *")
_BREAK = re.compile(r"\n")
# A break between two words in lower case is always a wrap, and most of a long text's breaks are such.
_BREAK_OUTSIDE_SENTENCE = re.compile(r"\n(?:(?<![a-z,]\n)|(?![a-z]++[ ,.;\n]))")
_FULL_LINE = 36  # a shorter line ended because its text did
_LISTS = ("", "skills", "force skills", "abilities", "powers", *KIT_KEYS, "sensors", "shields")
_NOT_IN_ABILITIES = ("armour", "damage", "range", "weapon detail", "skill", "weapons")
_ENDS_PROSE = frozenset((*POWER_TERMS, "cost", "availability", "effect", "warning"))


class _ValueLine(NamedTuple):
    """A printed line between two labels, without its bullet, and with any that plainly go on with it."""

    start: int
    shape: str
    mark: str = ""
    after_blank: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.shape)


def split_fields(
    book: RatedText, labels: Sequence[FieldLabel], span: Span, kind: EntryKind, opening: str = ""
) -> Iterator[Field]:
    """Yields the fields in a span. `opening` is the key of a label before it, such as a record's key."""
    start, end = span
    found = [label for label in within(labels, start, end) if not _is_in_aside(book, label, start)]
    own = (
        _listing_labels(book, found)
        if kind in ("item", "power")
        else _block_labels(book, found, kind, opening)
    )
    first, last = FieldLabel(start, start, opening, ""), FieldLabel(end, end, "", "")
    for label, following in pairwise((first, *own, last)):
        if label.field:
            yield label.field
            label = FieldLabel(label.end, label.end, "all" if label.key == "all" else "", "")
        value = book.shape[label.end : following.start].rstrip(" •\n")
        if label.key and "\n" not in value:  # Most values are on their label's line.
            end = label.end + len(value)
            yield _field_at(book, label, book.whole[label.end : end].strip(" •"), end)
        elif value:
            fields = _fields_under(book, label, following.start)
            yield from fields if kind == "power" else filterfalse(_is_caption, fields)


def _field_at(book: RatedText, label: FieldLabel, value: Excerpt, end: int) -> Field:
    mark, after_blank = book.marks.get(label.start, ""), book.follows_blank(label.start)
    return Field(label.key, label.words, value, (), label.start, end, 0, mark, after_blank)


def with_following(fields: Iterable[Field]) -> Iterator[tuple[Field, Field | None]]:
    """Yields each field with the one after it, which is None for the last."""
    own, ahead = tee(fields)
    return zip_longest(own, islice(ahead, 1, None))


def _is_caption(field: Field) -> bool:
    """Returns whether it is only a line such as "Game Statistics"."""
    if field.key == "other":
        return not field.value and is_generic(field.label)
    return not field.key and is_generic(field.value.shape)


def _is_in_aside(book: RatedText, label: FieldLabel, start: int) -> bool:
    brackets = book.brackets_around(label.start)
    return bool(brackets and brackets[0] >= start)


def _listing_labels(book: RatedText, labels: list[FieldLabel]) -> Iterator[FieldLabel]:
    """Yields the labels of an item or a power. Inside its prose, few start a new field in mid-line."""
    seen, last = set[str](), ""
    for label in labels:
        opens_line = book.shape[label.start - 1] == "\n"
        is_new = label.term not in seen and label.term in _ENDS_PROSE
        if not _is_bare(book, label) and (last not in LONG_TERMS or opens_line or is_new):
            seen.add(last := label.term)
            yield label


def _is_bare(book: RatedText, label: FieldLabel) -> bool:
    """Returns whether a label has no colon, and may be a word in an item's prose or a table's header."""
    is_bold = book.shown.bold_end(label.start) > label.start
    if label.field or is_bold or ":" in book.shape[label.start : label.end]:
        return False
    return label.is_lone or label.key in RATED_KEYS


def _block_labels(
    book: RatedText, labels: list[FieldLabel], kind: EntryKind, section: str
) -> Iterator[FieldLabel]:
    """Yields the labels of a stat block, less those that are plain words in one of this kind."""
    if section == "abilities":  # a record has keys of its own for the rest
        labels = [label for label in labels if label.key in ("equipment", "powers", *COUNT_KEYS)]
    for label in labels:
        if label.term == "rolls" or not (label.field or _is_own(book, label, kind, section)):
            continue
        section = section if label.key == "force skills" else label.key
        yield label


def _is_own(book: RatedText, label: FieldLabel, kind: EntryKind, section: str) -> bool:
    if label.key == "other":
        return not label.term  # only a table gives such a label
    if kind == "vehicle":
        return label.key not in (*STATISTICS, "all", "foreign")
    if label.key in (*VEHICLE_KEYS, "skill bonuses") or (label.key == "foreign" and kind != "foreign"):
        return False
    if label.key == "damage" and ":" not in book.shape[label.start : label.end]:
        return False
    return not (section == "abilities" and _names_ability(book.shape, label))


def _names_ability(shape: str, label: FieldLabel) -> bool:
    """Returns whether it is such as "Armor:", "Knowledge skills:" or "Silent Movement:" among abilities."""
    if label.key == "skills":
        return label.words.split()[0].lower() in STATISTICS
    if re.search(r"\b[A-Z][a-z]+ \Z", shape[max(0, label.start - 20) : label.start]):
        return label.key not in STATISTICS
    if label.key == "detail":
        return shape[label.end : label.end + 1] == "±"
    return label.key in _NOT_IN_ABILITIES and label.words.lower() != "weapons"


def _fields_under(book: RatedText, label: FieldLabel, end: int) -> Iterator[Field]:
    """Yields the label's own field, and then one for each line under it that does not go on with it."""
    field = _field_at(book, label, Excerpt(), label.end)
    lines: list[_ValueLine] = []
    for line in _value_lines(book, label, end):
        is_beside_label = label.key and "\n" not in book.shape[label.end : line.start]
        if not is_beside_label and not _goes_on(book, field, lines, line):
            yield from _finished(book, field, lines)
            indent = book.indent(line.start)
            field = Field("", "", Excerpt(), (), line.start, line.end, indent, line.mark, line.after_blank)
            lines = []
        lines.append(line)
    yield from _finished(book, field, lines)


def _value_lines(book: RatedText, label: FieldLabel, end: int) -> Iterator[_ValueLine]:
    at, after_blank = label.end, not label.key and book.follows_blank(label.end)
    line_break = _BREAK_OUTSIDE_SENTENCE if book.shown.guessed else _BREAK
    for number, raw in enumerate(line_break.split(book.shape[at:end])):
        shape = raw.strip()
        line = _ValueLine(at + raw.find(shape), shape, "", after_blank)
        at += len(raw) + 1
        line = _without_bullet(book, line) if shape and (number or not label.key) else line
        if line.shape.strip("•"):
            yield line
        after_blank = not shape and (after_blank or number > 0)


def _without_bullet(book: RatedText, line: _ValueLine) -> _ValueLine:
    bullet = None if line.shape[0].isalnum() else _BULLET.match(line.shape)
    if bullet:
        mark = book.marks.get(line.start, "item")
        return _ValueLine(line.start + bullet.end(), line.shape[bullet.end() :], mark, line.after_blank)
    return line._replace(mark=book.marks[line.start]) if line.start in book.marks else line


def _goes_on(book: RatedText, field: Field, lines: list[_ValueLine], line: _ValueLine) -> bool:
    """Returns whether a line belongs to the field whose value is these lines so far."""
    if line.mark:
        return _is_listed_value(book, field, lines, line)
    if not lines:
        return _is_value_below(field, line)
    if field.mark == "heading":
        return False
    last = lines[-1]
    if ")" in line.shape.partition("(")[0] and unclosed_brackets(" ".join(one.shape for one in lines[-8:])):
        return True
    if line.shape[0].islower():
        return _goes_on_in_lower_case(book, last, line)
    if _FIGURES_FIRST.match(line.shape):
        return not (last.shape[-1] in "#±¤" and line.shape[0] == "(")
    return _goes_on_with_capital(book, field, last, line)


def _is_listed_value(book: RatedText, field: Field, lines: list[_ValueLine], line: _ValueLine) -> bool:
    """Returns whether a bullet is one of the values that are listed under a label such as `Damage:`."""
    if field.key not in WEAPON_KEYS or (lines and not lines[0].mark):
        return False
    indent = book.indent(line.start)
    return indent > 0 and indent == book.indent((lines or [line])[0].start)


def _is_value_below(field: Field, line: _ValueLine) -> bool:
    """Returns whether the line under a label that has no value beside it is its value."""
    if field.key and line.shape[0] in "#±¤":
        return True
    is_near = not line.after_blank or line.shape[0].isdigit()
    return field.key not in _LISTS and is_near and not _OWN_LABEL.match(line.shape)


def _goes_on_in_lower_case(book: RatedText, last: _ValueLine, line: _ValueLine) -> bool:
    if last.shape[-1] not in "#±¤":
        return not (_LOWER_LABEL.match(line.shape) and len(last.shape) < _FULL_LINE and last.shape[-1] != ",")
    is_set_apart = _OWN_LABEL.match(line.shape) or not book.is_wrapped(last.end)
    is_another_skill = "#" in line.shape[:50] and is_set_apart
    return not (line.after_blank or is_another_skill)


def _goes_on_with_capital(book: RatedText, field: Field, last: _ValueLine, line: _ValueLine) -> bool:
    if not line.after_blank and _FIRST_WORD.search(book.shape[max(0, last.end - 40) : last.end]):
        return True
    if _OWN_LABEL.match(line.shape):
        return False
    if _UNFINISHED.search(last.shape[-8:]):
        return not (last.shape[-2:] in (" -", " –") and skill_named(last.shape[:-2]))  # an untrained skill
    if last.shape[-1] == ":":
        return "#" in line.shape[:40]
    if line.after_blank:
        return _is_wrapped_over_blank(book, last, line)
    return _is_wrapped(book, field, last, line)


def _is_wrapped(book: RatedText, field: Field, last: _ValueLine, line: _ValueLine) -> bool:
    if field.key in (*WEAPON_KEYS, "skill") and is_weapon_name(line.shape):
        return False
    if _ends_in_word(last) and book.is_wrapped(last.end):
        return not _is_shouted(line)
    return _is_one_list(last.shape, line.shape)


def _ends_in_word(line: _ValueLine) -> bool:
    return line.shape[-1].isalnum() or line.shape[-1] == "”"


def _is_shouted(line: _ValueLine) -> bool:
    return line.shape.isupper() and "#" not in line.shape


def _is_wrapped_over_blank(book: RatedText, last: _ValueLine, line: _ValueLine) -> bool:
    """Returns whether a full line of PDF text goes on after an empty one. A stray space is not enough."""
    if not _ends_in_word(last) or last.shape.endswith("credits") or _is_shouted(line):
        return False
    is_full = last.end - book.line_start(last.end) >= _FULL_LINE and book.ends_in_space(last.end)
    return is_full and line.shape.split()[0].lower() not in PROSE_WORDS


def _is_one_list(above: str, below: str) -> bool:
    """Returns whether a list was wrapped just before a word with a capital."""
    if "," not in above or not above[-1].isalpha() or below.split()[0].lower() in PROSE_WORDS:
        return False
    is_full = len(above) >= _FULL_LINE or "#" in above
    return is_full and bool("," in below[:25] or ANY_RATING.search(below, 0, 45))


def _finished(book: RatedText, field: Field, lines: list[_ValueLine]) -> Iterator[Field]:
    """Yields the field with its value, and with the label that opens it if the vocabulary lacks that."""
    value = _joined(book, lines)
    field = field._replace(value=value, end=lines[-1].end if lines else field.end)
    own = None if field.key or field.mark == "heading" else _OWN_LABEL.match(value.shape)
    if own and own[1].count("(") == own[1].count(")"):
        yield field._replace(key="other", label=value.text[: own.end(1)].strip(), value=value[own.end() :])
    elif field.key or value:
        yield field


def _joined(book: RatedText, lines: list[_ValueLine]) -> Excerpt:
    if len(lines) == 1:
        return book.line(lines[0].start, lines[0].end).strip(" •")
    parts: list[Excerpt | str] = []
    for line in lines:
        is_mid_word = line.shape.endswith(("-", "/")) and line.shape[-2:-1] != " "
        parts += (book.line(line.start, line.end), "" if is_mid_word else " ")
    return join("", parts).strip(" •")
