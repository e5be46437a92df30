"""What goes in the evening's pack for one book."""

from swodes.printing.pack import Pack
from swodes.rules.percent import percent
from swodes.table.books.checks import preparation
from swodes.table.books.commands import book_of
from swodes.table.core.state import State


def gather_pack(state: State, book_id: str) -> Pack:
    checks = [
        [
            heading,
            check.label,
            *("–" if chance is None else percent(chance) for _, _, chance in check.chances),
        ]
        for heading, section in preparation(state, book_id)
        for check in section
    ]
    party = [member.name for member in state.party.values() if member.character]
    cast = [member.sheet for member in state.cast.values() if member.book == book_id]
    return Pack(book_of(state, book_id).title, party, checks, state.stress, cast, state.rules)
