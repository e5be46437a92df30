"""What each seat can find, apart from the text of the books."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from swodes.library.records import Book, CatalogueItem
from swodes.library.search.index import SearchEntry
from swodes.printing.wording import thing_text
from swodes.rules.character import Character, Power, Vehicle
from swodes.rules.character_rows import ROW_LISTS, row_name
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.gear.view import browsable
from swodes.table.journal.records import Handout, Note
from swodes.table.members.view import Template, templates
from swodes.table.view import view_of

MEMBER_KINDS = ("character", "vehicle", "species", "template")


class Source(NamedTuple):
    """A record that a seat may see, and whether that seat may also know which book it is from."""

    id: str
    record: Book | Member | Template | CatalogueItem | Note | Handout
    with_book: bool


def visible_sources(state: State, seat: Seat) -> dict[str, Source]:
    """A player's come from her view and from the shop, so her index never holds a secret."""
    groups: list[Mapping[str, Any]] = (
        [state.all(Book), state.all(Member), state.all(Note), state.all(Handout)] if seat.gm else []
    )
    if not seat.gm:
        view = view_of(state, seat)
        groups = [view.members, templates(state, seat), view.journal.notes, view.journal.handouts]
    return {
        key: Source(key, record, seat.gm)
        for group in (*groups, browsable(state, seat))
        for key, record in group.items()
    }


def entries_of(source: Source) -> Iterator[SearchEntry]:
    key, record = source.id, source.record
    if isinstance(record, Book):
        yield SearchEntry("book", key, record.title, record.name)
    elif isinstance(record, Member):
        is_template = record.character and record.character.template
        kind = "template" if is_template else record.kind
        yield SearchEntry(
            kind, key, record.name, " · ".join(filter(None, _sheet_lines(record))), book=record.book
        )
    elif isinstance(record, Template):  # of which a player knows only what the builder shows
        yield SearchEntry("template", key, record.character.name, record.character.story)
    elif isinstance(record, CatalogueItem):
        thing = record.thing
        text = f"{thing_text(thing)} {thing.description}" if isinstance(thing, Power) else thing_text(thing)
        entry = SearchEntry(record.kind, key, record.name, text)
        yield (
            entry._replace(book=record.book, start=record.start, end=record.end)
            if source.with_book
            else entry
        )
    elif isinstance(record, Handout):
        yield SearchEntry("handout", key, record.name, record.text)
    elif passage := record.passage:
        yield SearchEntry(
            "note" if record.text else "bookmark",
            key,
            passage.heading,
            record.text,
            "",
            passage.book,
            passage.start,
            passage.end,
        )
    else:
        yield (
            SearchEntry("note", record.member, "", record.text)
            if record.member
            else SearchEntry("journal", key, "", record.text)
        )


def _sheet_lines(member: Member) -> Iterator[str]:
    sheet = member.sheet
    if isinstance(sheet, Character):
        yield " · ".join(filter(None, (sheet.type, sheet.species)))
        yield sheet.story
    elif isinstance(sheet, Vehicle):
        yield from (sheet.type, *(f"{label} {text}" for label, text in sheet.details.items()))
    for name in ROW_LISTS:
        rows = getattr(sheet, name, ())
        yield ", ".join(map(row_name, rows))
        yield from (getattr(row, words, "") for row in rows for words in ("text", "notes", "description"))
    yield sheet.notes
