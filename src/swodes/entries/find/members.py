"""Makes the entry of a stat block from its head: its fields, its name and its extent."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from swodes.entries.entry import Entry, Field, Title, unlabelled
from swodes.entries.excerpt import ANY_RATING, LEVEL, Excerpt, unclosed_brackets
from swodes.entries.find.fields import split_fields
from swodes.entries.find.heads import Head
from swodes.entries.find.labels import FieldLabel
from swodes.entries.find.stat_blocks import ABOUT_KEYS, is_cut_short
from swodes.entries.find.title_places import TitleHints, TitlePlace, find_title
from swodes.entries.rated_text import RatedText
from swodes.entries.results import Doubt
from swodes.entries.terms import field_key, lists_skills
from swodes.entries.titles import (
    is_generic,
    is_name,
    may_name,
    member_title,
    shared_words,
)

_PAGE_REACH, _USUAL_BLOCK = 20_000, 2_000
_BETWEEN_FIELDS = " ·|-–—"
_TWO_TITLES = "Two titles stand together here, so it may be {}."
_NO_TITLE = "The block has no title, so its Type was used."
_CUT_SHORT = Doubt("the end", "", "The text stops in the middle of the block.")
_TWO_LEVELS = re.compile(rf"#{LEVEL}[^\n#]++#.*")
_SKILL_LINE = re.compile(r"[ •]*(?:([^\n:#]{2,70}): )?([^\n:#]{3,40}#.*)")
_SPECIES_FIELD = re.compile(r"^Species: *([^\n:]{1,60})$", re.MULTILINE)


class _Naming(NamedTuple):
    title: Title
    doubt: str = ""
    place: TitlePlace | None = None  # where the name is printed, if that is as a title


def member_entry(
    book: RatedText, labels: Sequence[FieldLabel], head: Head, fields: list[Field], before: Head | None
) -> Entry:
    """Returns the entry of a block with these fields. `before` is the head of the entry before it."""
    title, doubt, place = _naming(book, head, fields, before)
    end = max([head.end, *(field.end for field in fields)])
    doubts = [Doubt("the name", "", doubt)] if doubt else []
    if _is_cut_short(book, head, fields, end):
        doubts.append(_CUT_SHORT)
    lead = _lead(book, labels, place.end, head) if place and not place.spare else ()
    span = (place.start if place else head.start, end)
    return Entry(kind=head.kind, title=title, fields=[*lead, *fields], spans=[span], doubts=tuple(doubts))


def skill_only_entries(
    book: RatedText, labels: Sequence[FieldLabel], start: int, end: int
) -> Iterator[Entry]:
    """Yields each character in a stretch who is given only a name and a line of skills."""
    for levels in _TWO_LEVELS.finditer(book.shape, start, end):
        first = book.line_start(levels.start())
        line = _SKILL_LINE.match(book.shape, first, end) if first >= start else None
        if line and lists_skills(line[2]) and (place := _title_of_skills(book, line, start)):
            fields = list(split_fields(book, labels, line.span(2), "character", "skills"))
            yield Entry("character", _title_at(book, place), fields, [(place.start, line.end())])
            start = line.end()


def _title_of_skills(book: RatedText, line: re.Match[str], floor: int) -> TitlePlace | None:
    if line[1] and field_key(line[1]) != "skills":
        return TitlePlace(*line.span(1)) if not field_key(line[1]) and may_name(line[1].strip()) else None
    place = find_title(book, max(floor, line.start() - 200), line.start(), TitleHints())
    return place if place and not place.far else None


def _is_cut_short(book: RatedText, head: Head, fields: list[Field], end: int) -> bool:
    last = fields[-1].value.shape if fields and end > len(book.shape) - 5 else ""
    is_mid_bracket = unclosed_brackets(last) and ANY_RATING.search(last)
    return bool(is_mid_bracket or (head.run and is_cut_short(book, head.run)))


def _lead(book: RatedText, labels: Sequence[FieldLabel], start: int, head: Head) -> Iterator[Field]:
    """Yields what stands between a block's title and its first label."""
    if "\n" in book.shape[start : head.start].lstrip(" ")[:2]:
        for field in split_fields(book, labels, (start, head.start), head.kind):
            yield field if field.key in ABOUT_KEYS else Field("lead", "", field.whole)
        return
    text = book.line(start, head.start).strip(" .:,;—–|-•")
    text = text[:-1].strip() if text.shape.endswith("(") else text
    if text and not is_generic(text.shape):
        yield Field("lead", "", text)


def _title_at(book: RatedText, place: TitlePlace | None) -> Title:
    return member_title(book.text[place.start : place.end]) if place else Title()


def _naming(book: RatedText, head: Head, fields: list[Field], before: Head | None) -> _Naming:
    """Names a block by its Name field, the title over it, what it says of itself or a title further up."""
    own = _first_values(fields)
    near = head.title if head.title and not head.title.far else None
    if "name" in own and not near:
        return _Naming(Title(own["name"].converted()))
    species, type_ = "", own.get("type", Excerpt()).converted().rstrip(_BETWEEN_FIELDS)
    if head.kind == "species":
        species = own.get("species", Excerpt()).converted()
        if name := _species_of_page(book, head, before):
            return _Naming(Title(species or name))
    return _by_near_title(book, near, before) or _by_far_title(book, head, _craft(fields) or species, type_)


def _first_values(fields: list[Field]) -> dict[str, Excerpt]:
    return {field.key: field.value for field in reversed(fields) if field.value}


def _by_near_title(book: RatedText, place: TitlePlace | None, before: Head | None) -> _Naming | None:
    """Names a block by the title just over it, or by the second of two over the block before it."""
    if place:
        return _Naming(_title_at(book, place), place.spare and _TWO_TITLES.format(place.spare), place)
    if before and before.title and before.title.spare:
        return _Naming(
            member_title(before.title.spare), _TWO_TITLES.format(_title_at(book, before.title).name)
        )
    return None


def _by_far_title(book: RatedText, head: Head, described: str, type_: str) -> _Naming:
    """Chooses between a title further up and what the block says: its craft or species, or its type."""
    place, title, said = head.title, _title_at(book, head.title), described or type_
    if shared_words(title.printed, said):
        return _Naming(title, "", place)
    if place and (not said or _outranks_fields(book, place, head.start, is_described=bool(described))):
        return _Naming(title, place.doubt, place)
    return _Naming(Title(said), _NO_TITLE if type_ and not (described or head.is_form) else "")


def _outranks_fields(book: RatedText, place: TitlePlace, end: int, *, is_described: bool) -> bool:
    """Returns whether a far title is a better name than a Type or, if the prose repeats it, than a Craft."""
    name, prose = _title_at(book, place).name.removeprefix("The "), book.text[place.end : end]
    if not place.stated:  # Plain text and scans show a heading only by its capitals.
        return not is_described and name.isupper() and name in prose.upper()
    return name in prose or not is_described


def _craft(fields: list[Field]) -> str:
    """Returns the Craft field, with the lines that it runs over."""
    craft, *others = [*dropwhile(lambda field: field.key != "craft", fields), unlabelled(Excerpt())]
    wrapped = takewhile(lambda field: not (field.key or field.after_blank or field.mark), others)
    return " ".join(field.value.converted() for field in (craft, *wrapped)).strip()


def _species_of_page(book: RatedText, head: Head, before: Head | None) -> str:
    """Returns the species that a wiki page names at its top, as the title over its ranges may be anything."""
    start = max(before.end if before and before.kind == "species" else 0, head.start - _PAGE_REACH)
    page, title = book.shape[start : head.start + _USUAL_BLOCK], _title_at(book, head.title).name
    if head.title and (book.shown.guessed or page.lower().count(title.lower()[:-1]) > 2):
        return title if head.title.far and not book.shown.guessed else ""
    if named := _SPECIES_FIELD.findall(book.text, start, head.start):
        return str(named[-1]).strip()
    return "" if before else _most_named(book, page, start, head.claim)


def _most_named(book: RatedText, page: str, start: int, end: int) -> str:
    """Returns a name that has a line to itself near the top of a page, and that the page often repeats."""
    top = islice(book.shown.lines(start, end), 30)
    lines = (book.shape[line.start : line.end] for line in top if line.block.kind != "cell")
    return next((line for line in lines if is_name(line) and page.count(line[:-1]) > 3), "")
