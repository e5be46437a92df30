"""A finding while it is still at its offsets in the shown text, and its move to the book's own."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import blake2s

from swodes.reading.context import Decision
from swodes.reading.findings import Edit, Finding, Place
from swodes.reading.rereadings import Rereadings
from swodes.text.cleaning import INVISIBLE
from swodes.text.shown import ShownText
from swodes.text.structure import Span


@dataclass(slots=True)
class Draft:
    """A finding by its offsets in the shown text."""

    start: int
    end: int
    id_span: Span  # what its id is made from
    decision: Decision
    value: int | None
    edits: list[Edit]
    doubt: str | None = None
    code: str = ""
    fixed: bool = False
    ignored: bool = False
    readings: tuple[str, ...] = ()

    @property
    def cue(self) -> str:
        return "ignored" if self.ignored else "corrected" if self.fixed else self.decision.cue


def replaced(text: str, start: int, end: int, edits: list[Edit]) -> str:
    """Returns the text between two offsets with the edits made."""
    result = text[start:end]
    for edit in reversed(edits):
        result = f"{result[: edit.start - start]}{edit.text}{result[edit.end - start :]}"
    return result


class Placer:
    """Moves drafts to the book's own offsets, and gives them their ids."""

    def __init__(self, shown: ShownText, place: Callable[[int], Place], rereadings: Rereadings) -> None:
        self._shown, self._place, self._rereadings = shown, place, rereadings
        self._text, self._markup = shown.structure.text, shown.structure.markup

    def id_of(self, span: Span, *, is_code: bool) -> str:
        """Returns the id of what lies in a span of the shown text."""
        return self._identify(self._shown.origin_span(*span), span, is_code)[0]

    def finding(self, draft: Draft) -> Finding:
        decision, origin_span = draft.decision, self._shown.origin_span
        span = (draft.start, draft.end)
        start, end = origin_span(*span)
        named = (start, end) if draft.id_span == span else origin_span(*draft.id_span)
        name, place = self._identify(named, draft.id_span, decision.kind != "points")
        if end - start == draft.end - draft.start:  # as in most, nothing inside it is hidden
            shift = start - draft.start
            edits = [Edit(edit.start + shift, edit.end + shift, edit.text) for edit in draft.edits]
        else:
            edits = [part for edit in draft.edits for part in self._around_markup(edit)]
        return Finding(
            id=name,
            start=start,
            end=end,
            line=place.line,
            page=place.page,
            original=self._text[start:end],
            replacement=replaced(self._text, start, end, edits),
            kind=decision.kind,
            value=draft.value,
            cue=draft.cue,
            doubt=draft.doubt,
            edits=tuple(edits),
            code=draft.code,
            inferred=decision.inferred,
            key=decision.key,
            label=decision.label and origin_span(*decision.label),
            fixed=draft.fixed,
            ignored=draft.ignored,
            readings=draft.readings,
        )

    def _identify(self, origins: Span, span: Span, is_code: bool) -> tuple[str, Place]:
        """Returns the id and place of a finding. Saved corrections hang on the id, so it never changes."""
        start, end = origins
        if is_code and end - start > span[1] - span[0]:
            end = self._first_break(start, end)
        place = self._place(start)
        key, printed = self._rereadings.in_layer((start, end), is_code=is_code)
        seed = f"{key or place.key} {printed}".encode(errors="replace")
        return blake2s(seed, digest_size=5).hexdigest(), place

    def _first_break(self, start: int, end: int) -> int:
        """Returns where markup or an invisible character first breaks a code, whose id stops there."""
        invisible = (at for at in range(start, end) if self._text[at] in INVISIBLE)
        stop = min((*(first for first, _ in self._markup_in(start, end)), *invisible), default=end)
        return start + len(self._text[start:stop].rstrip(" ").removesuffix(" +"))

    def _markup_in(self, start: int, end: int) -> list[Span]:
        """Returns the markup between two origins, apart from entities, which are characters of the text."""
        inside = self._markup[bisect_left(self._markup, (start,)) : bisect_left(self._markup, (end,))]
        return [span for span in inside if self._text[span[0]] != "&"]

    def _around_markup(self, edit: Edit) -> Iterator[Edit]:
        """Yields the edit in parts that leave alone any markup inside it, as in `**4D**+2`."""
        start, end = self._shown.origin_span(edit.start, edit.end)
        text = edit.text
        if self._markup_in(start, end) == [(start, end)]:  # it replaces only a <br>
            yield Edit(start, end, text)
        for first, last in (*self._markup_in(start, end), (end, end)):
            if start < first:
                yield Edit(start, first, text)
                text = ""
            start = last
