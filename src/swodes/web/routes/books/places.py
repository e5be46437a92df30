"""The place in a book that a request asks for."""

import re

from swodes.entries.results import Lifted
from swodes.library.converted_book import ConvertedBook
from swodes.rules.errors import SwodesError, quoted
from swodes.table.books.page import stat_block_of
from swodes.table.core.member import Member
from swodes.text.structure import Span
from swodes.web.request_context import RequestContext


def asked_page(context: RequestContext, converted: ConvertedBook) -> int:
    """`page`, or else the page that `member` was lifted from, or else the first."""
    member, last = context.state.get(Member, context.text("member")), len(converted.pages)
    page = context.number("page") or min((member and member.page) or 1, last)
    if not 1 <= page <= last:
        raise SwodesError(f"The book has no page {page}: its last is {last}.")
    return page


def asked_block(context: RequestContext, converted: ConvertedBook) -> Lifted | None:
    """The stat block of `member`, if the book still has it."""
    member = context.state.get(Member, context.text("member"))
    return stat_block_of(member, context.text("book"), converted) if member else None


def asked_span(context: RequestContext, name: str = "span") -> Span | None:
    """A field written `START-END`, or `START` alone for a span of no length."""
    text = context.text(name)
    if found := re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", text):
        return int(found[1]), max(int(found[1]), int(found[2] or 0))
    if text:
        raise SwodesError(f"{quoted(text)} is not a place in a book.")
    return None
