"""The words of one block as HTML, with the numbers, checks and names in them that can be tapped."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from swodes.entries.layout import Layout
from swodes.reading.runs import Run
from swodes.table.books.checks import PartyCheck
from swodes.table.books.mentions import Mention
from swodes.table.books.page import BookPage, Number
from swodes.text.structure import Span, covers
from swodes.web.rendering import render

_NOTHING = Markup()


class Marks(NamedTuple):
    target: Span | None = None  # what the page scrolls to
    words: Sequence[Span] = ()
    passage: Span | None = None

    def within(self, page: Span) -> "Marks":
        return self._replace(words=[span for span in self.words if span[1] > page[0] and span[0] < page[1]])


class InlineWriter:
    """Writes the runs of a page. They must have been cut at `cuts`."""

    def __init__(self, path: str, page: BookPage, marks: Marks, layout: Layout, note_id: str = "") -> None:
        """`path` is the address of the book or the note that the runs are from."""
        self._page, self._marks, self._layout = page, marks, layout
        self._source = {"path": path, "note_id": note_id}
        links: list[tuple[Span, PartyCheck | Mention]] = [
            *(((one.check.start, one.check.end), one) for one in page.checks),
            *(((one.start, one.end), one) for one in page.mentions),
        ]
        self._links = {offset: link for span, link in links for offset in range(*span)}
        spans = (*(span for span, _ in links), *marks.words, *page.rolled_rows)
        self.cuts = [edge for span in spans for edge in span] + layout.cuts_in(page.span)

    def write(self, runs: Iterable[Run]) -> Markup:
        groups = [(use, list(used)) for use, used in groupby(runs, key=self._use_of)]
        parts = []
        for at, (use, used) in enumerate(groups):
            words = _NOTHING.join(map(self._run, used))
            if isinstance(use, Number):
                words = render("books/number.html", number=use, words=words, **self._source)
                if use.value:  # a line may break beside a button, where it would not beside a word
                    following = groups[at + 1][1] if groups[at + 1 :] and not groups[at + 1][0] else []
                    words = Markup('<span class="unbroken">{}{}</span>').format(
                        words, self._take_stop(following)
                    )
            elif isinstance(use, PartyCheck):
                words = render("books/check.html", one=use, words=words, **self._source)
            elif use:
                words = Markup(
                    '<a class="name" id="name-{0}" href="/cast/{1}" data-sheet="{1}">{2}</a>'
                ).format(used[0].start, use.member, words)
            parts.append(words)
        return _NOTHING.join(parts)

    def _take_stop(self, runs: list[Run]) -> Markup:
        """Takes the punctuation off the start of the runs, and returns it."""
        if not runs or not (length := len(runs[0].text) - len(runs[0].text.lstrip(",.;:)"))):
            return _NOTHING
        stop, runs[0] = (
            runs[0]._replace(text=runs[0].text[:length]),
            runs[0]._replace(text=runs[0].text[length:]),
        )
        return self._run(stop)

    def _use_of(self, run: Run) -> Number | PartyCheck | Mention | None:
        return self._page.numbers.get(run.finding.id) if run.finding else self._links.get(run.start)

    def _run(self, run: Run) -> Markup:
        html = escape(run.text).replace("\n", Markup("<br>\n"))
        html = Markup("<b>{}</b>").format(html) if run.bold else html
        html = Markup("<i>{}</i>").format(html) if run.italic else html
        if covers(self._layout.names, run.start):
            html = Markup('<span class="stat named">{}</span>').format(html)
        elif covers(self._layout.labels, run.start):
            html = Markup('<span class="stat">{}</span>').format(html)
        words, target = self._marks.words, self._marks.target
        if covers(words, run.start) or covers(words, run.end - 1):
            is_target = target and run.start < target[1] and target[0] < run.end
            html = Markup('<mark class="current">{}</mark>' if is_target else "<mark>{}</mark>").format(html)
        return html
