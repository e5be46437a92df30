"""A note of the GM's as HTML: its Markdown, with the numbers and checks in it written as a book's are."""

import re
from itertools import takewhile

from markupsafe import Markup

from swodes.reading.runs import show_blocks
from swodes.table.journal.view import LiveNote
from swodes.text.structure import Span, outermost
from swodes.web.rendering import render_markdown
from swodes.web.routes.books.inline_html import InlineWriter, Marks

# Markdown leaves these private characters alone, so they show where each live stretch has got to.
_OPEN, _WORDS, _CLOSE = "\ue000", "\ue001", "\ue002"
_MARK = re.compile(f"{_OPEN}[0-9]+{_WORDS}|{_CLOSE}")
_STRETCH = f"{_OPEN}(?P<number>[0-9]+){_WORDS}(?P<words>[^{_CLOSE}]*){_CLOSE}"
_STRETCH_OR_LINK = re.compile(f"<a .*?</a>|{_STRETCH}", re.DOTALL)
_STYLE_TAG = re.compile(r"</?(?:strong|em|s|code)>")
_ADDRESS = re.compile(r"\]\([^)\s]*|<\w+:[^>\s]*>")


def note_html(note_id: str, note: LiveNote) -> Markup:
    text = note.converted.text
    spans = [] if re.search(f"[{_OPEN}-{_CLOSE}]", text) else _live_spans(note)
    for number, (start, end) in reversed(list(enumerate(spans))):
        text = f"{text[:start]}{_OPEN}{number}{_WORDS}{text[start:end]}{_CLOSE}{text[end:]}"
    writer = InlineWriter(f"/notes/{note_id}", note.page, Marks(), note.converted.layout, note_id)

    def write(found: re.Match[str]) -> str:
        if not found["number"]:  # a link holds no button
            return found[0]
        converted, span = note.converted, spans[int(found["number"])]
        blocks = show_blocks(converted.structure, converted.findings, span, writer.cuts)
        live = writer.write(run for block in blocks for run in block.runs)
        # The writer has styled these words, but a style may have begun before them or go on after them.
        tags = _STYLE_TAG.findall(found["words"])
        closing = list(takewhile(lambda tag: tag.startswith("</"), tags))
        return "".join([*closing, live, *tags[len(closing) :]])

    html = render_markdown(text)
    return Markup(_MARK.sub("", _STRETCH_OR_LINK.sub(write, str(html)))) if spans else html


def _live_spans(note: LiveNote) -> list[Span]:
    """Returns the places of the numbers and checks, apart from any in a link's address or across cells."""
    converted, page = note
    numbers = [(one.finding.start, one.finding.end) for one in page.numbers.values()]
    checks = [(one.check.start, one.check.end) for one in page.checks]
    addresses = [found.span() for found in _ADDRESS.finditer(converted.text)]
    return [
        (start, end)
        for start, end in outermost([*numbers, *checks])
        if (block := converted.structure.block_at(start))
        and end <= block.end
        and not any(low < end and start < high for low, high in addresses)
    ]
