"""The fields that name a part of a book: `span` for its text, or `page` and `region` for a PDF's picture."""

import re

from swodes.rules.errors import SwodesError
from swodes.web.request_context import RequestContext

_FRACTION = r"([01](?:\.[0-9]{1,20})?)"


def read_span(context: RequestContext) -> tuple[int, int]:
    span = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", context.text("span"))
    if not span:
        raise SwodesError("Choose a passage first.")
    return int(span[1]), int(span[2])


async def render_part(context: RequestContext) -> bytes:
    """A JPEG of the chosen region of a PDF's page, or of the chosen picture in any other book."""
    service, book = context.table.book_service, context.text("book")
    if picture := context.text("picture"):
        return await service.picture(book, picture)
    region = re.fullmatch(",".join([_FRACTION] * 4), context.text("region"))
    if not region:
        raise SwodesError("Drag over the part of the page to show.")
    left, top, width, height = map(float, region.groups())
    return await service.region(book, context.number("page") or 1, (left, top, width, height))
