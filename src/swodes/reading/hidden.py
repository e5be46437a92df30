"""The text that a book holds but does not show, such as its comments."""

import re

from swodes.text.offsets import GONE
from swodes.text.structure import Span, Structure

_MAY_HOLD_FINDING = re.compile(r"[0-9] ?[DdW]|(?i:point|pts|punkt|punto)|CP")
_OPENS_WORDS = re.compile(r"<!--|!\[|\[\[(?i:file|image):")


def hidden_text(book: Structure) -> Structure | None:
    """Returns the book with only that markup left that may hold a finding, at the same offsets."""
    pieces, at = list[str](), 0
    for start, end in book.markup:
        if end - start > 4 and _MAY_HOLD_FINDING.search(book.text, start, end):
            words = book.text[start:end].replace("<!--", GONE * 4).replace("-->", GONE * 3)
            pieces += (".\n\n"[: start - at].ljust(start - at, GONE), words)
            at = end
    return Structure("".join(pieces)) if pieces else None


def hidden_words(book: Structure) -> list[Span]:
    """Returns the comments and captions, which are converted, as a link's target and a tag are not."""
    return [span for span in book.markup if _OPENS_WORDS.match(book.text, span[0])]
