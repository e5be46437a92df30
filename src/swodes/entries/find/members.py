"""Makes the entry of a stat block from its head: its fields, its name and its extent."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from swodes.entries.entry import Entry, Field, Title, unlabelled
from swodes.entries.excerpt import ANY_RATING, LEVEL, Excerpt, unclosed_brackets
from swodes.entries.find.block_end import own_fields
from swodes.entries.find.fields import split_fields
from swodes.entries.find.heads import Head
from swodes.entries.find.labels import FieldLabel
from swodes.entries.find.runs import StatRun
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
from swodes.text.structure import Span

_LONGEST_BLOCK, _USUAL_BLOCK = 20_000, 2_000
_TWO_TITLES = "Two titles stand together here, so it may be {}."
_NO_TITLE = "The block has no title, so its Type was used."
_CUT_SHORT = Doubt("the end", "", "The text stops in the middle of the block.")
_TWO_LEVELS = re.compile(rf"#{LEVEL}[^\n#]++#.*")
_SKILL_LINE = re.compile(r"[ •]*(?:([^\n:#]{2,70}): )?([^\n:#]{3,40}#.*)")
_SPECIES_FIELD = re.compile(r"^Species: *([^\n:]{1,60})$", re.MULTILINE)


def block_fields(
    book: RatedText, labels: Sequence[FieldLabel], head: Head, run: StatRun, limit: int
) -> list[Field]:
    """Returns the fields of a block, which ends at `limit` if not before."""
    limit = min(limit, run.end + _LONGEST_BLOCK, _inner_end(book, run.enclosure) if run.enclosure else limit)
    return own_fields(book, labels, head, limit)


def _inner_end(book: RatedText, enclosure: Span) -> int:
    return enclosure[1] - (book.shape[enclosure[0]] == "(")


def member_entry(
    book: RatedText,
    labels: Sequence[FieldLabel],
    head: Head,
    fields: list[Field],
    before: Head | None,
    floor: int,
) -> Entry:
    """Returns the entry of a block with these fields. The entry `before` it ended at `floor`."""
    title, doubt, place = _title(book, head, fields, before, floor)
    start = place.start if place else head.start
    end = max([head.run.end if head.run else head.end, *(field.end for field in fields)])
    doubts = [Doubt("the name", "", doubt)] if doubt else []
    if _is_cut_short(book, head, fields, end):
        doubts.append(_CUT_SHORT)
    lead = _lead(book, labels, place.end, head) if place and not place.spare else ()
    return Entry(head.kind, title, [*lead, *fields], [(start, end)], doubts=tuple(doubts))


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
    if (
        book.shape[start : head.start].lstrip(" ").startswith("\n")
        or book.shape[start + 1 : start + 2] == "\n"
    ):
        for field in split_fields(book, labels, (start, head.start), head.kind):
            yield field if field.key in ABOUT_KEYS else Field("lead", "", field.whole)
        return
    text = book.line(start, head.start).strip(" .:,;(—–|-•")
    if text and not is_generic(text.shape):
        yield Field("lead", "", text)


def _title_at(book: RatedText, place: TitlePlace | None) -> Title:
    return member_title(book.text[place.start : place.end]) if place else Title()


def _title(
    book: RatedText, head: Head, fields: list[Field], before: Head | None, floor: int
) -> tuple[Title, str, TitlePlace | None]:
    """Returns the block's title, any doubt about it, and its place if it is printed as a title.

    It comes from a Name field, the title over the block, what the block says of itself or a title further up.
    """
    own = {field.key: field.value.converted() for field in reversed(fields) if field.key and field.value}
    place, title = head.title, _title_at(book, head.title)
    is_near = bool(place and not place.far)
    if "name" in own and not is_near:
        return Title(own["name"]), "", None
    if head.kind == "species" and (name := _species_of_page(book, head, title.name, before, floor)):
        return Title(own.get("species") or name), "", None
    if place and is_near:
        return title, place.spare and _TWO_TITLES.format(place.spare), place
    if before and before.title and before.title.spare:
        return member_title(before.title.spare), _TWO_TITLES.format(_title_at(book, before.title).name), None
    return _far_title(
        book,
        head,
        title,
        _craft(fields) or (own.get("species", "") if head.kind == "species" else ""),
        own.get("type", ""),
    )


def _far_title(
    book: RatedText, head: Head, title: Title, described: str, type_: str
) -> tuple[Title, str, TitlePlace | None]:
    """Chooses between a title further up and what the block says: its craft or species, or its type."""
    place, said = head.title, described or type_
    if shared_words(title.printed, said):
        return title, "", place
    if place:
        is_mentioned = title.name.removeprefix("The ") in book.text[place.end : head.start]
        if not said or (place.stated and (is_mentioned or not described)):
            return title, place.doubt, place
    return Title(said), _NO_TITLE if said and not (described or head.is_form) else "", None


def _craft(fields: list[Field]) -> str:
    """Returns the Craft field, with the lines that it runs over."""
    craft, *others = [*dropwhile(lambda field: field.key != "craft", fields), unlabelled(Excerpt())]
    wrapped = takewhile(lambda field: not (field.key or field.after_blank or field.mark), others)
    return " ".join(field.value.converted() for field in (craft, *wrapped)).strip()


def _species_of_page(book: RatedText, head: Head, title: str, before: Head | None, floor: int) -> str:
    """Returns the species that a wiki page names at its top, as the title over its ranges may be anything."""
    follows_species = bool(before and before.kind == "species")
    start = max(before.end if before and follows_species else 0, head.start - _LONGEST_BLOCK)
    page, is_guessed = book.shape[start : head.start + _USUAL_BLOCK], book.shown.guessed
    if title and (is_guessed or page.lower().count(title.lower()[:-1]) > 2):
        return title if head.title and head.title.far and not is_guessed else ""
    if named := _SPECIES_FIELD.findall(book.text, start, head.start):
        return str(named[-1]).strip()
    is_own_title = head.title and not head.title.far and before and floor
    lines = [] if follows_species or is_own_title else page[: head.start - start].split("\n", 30)[:30]
    return next((line for line in map(str.strip, lines) if is_name(line) and page.count(line[:-1]) > 3), "")
