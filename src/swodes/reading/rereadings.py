"""The words of a scan whose ink was read again, and what each reading made of a code among them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from swodes.reading.codes import CodeMatch, find_codes
from swodes.reading.findings import Edit, apply_edits
from swodes.text.shown import ShownText
from swodes.text.structure import Span, Structure

_AROUND = 30  # characters on each side of a code, which decide where it ends


class Certainty(IntEnum):
    UNSURE = 0  # doubted, unless the game rules out the other reading
    LIKELY = 1  # doubted only if the game speaks against it
    CLEAR = 2  # never doubted, and never changed


class WordReadings(NamedTuple):
    """What else is known of a word, whose chosen reading is in the book's text."""

    other: str  # the reading that was not chosen; the same as the chosen one where they agree
    certainty: Certainty
    layer: str  # what the file's own text has; empty where it has nothing
    keys: tuple[str, ...]  # `Place.key` of each of those characters


class Rereading(NamedTuple):
    start: int
    end: int
    word: WordReadings


class Version(NamedTuple):
    """A stretch of the text as another reading has it."""

    text: str
    span: Span  # of what answers to the code or number that was asked about
    code: CodeMatch | None


class Rereadings:
    """A book's words that were read again, in order. Spans are in the book's own offsets."""

    def __init__(self, text: str, words: Sequence[Rereading]) -> None:
        self._text, self._words = text, words

    def within(self, span: Span) -> Sequence[Rereading]:
        """Returns those that lie in a span, wholly or in part."""
        first = bisect_right(self._words, span[0], key=attrgetter("end"))
        return self._words[first : bisect_left(self._words, span[1], first, key=attrgetter("start"))]

    def certainty(self, span: Span) -> Certainty | None:
        """Returns that of the least certain word in a span, or None if it was read only once.

        That is so where one of its figures is in no word that was read again.
        """
        words = self.within(span)
        figures = (at for at in range(*span) if self._text[at].isdigit())
        if not words or not all(any(word.start <= at < word.end for word in words) for at in figures):
            return None
        return min(each.word.certainty for each in words)

    def is_recovered(self, span: Span) -> bool:
        """Returns whether the file's own text has no code where the ink was read as one."""
        return not any(re.search(r"\dD", each.word.layer) for each in self.within(span))

    def other_reading(self, span: Span, *, is_code: bool) -> Version | None:
        """Returns a code or number as the reading that was not chosen has it, if that spells it otherwise."""
        return self._version(span, is_layer=False, is_code=is_code)

    def in_layer(self, span: Span, *, is_code: bool) -> tuple[str | None, str]:
        """Returns a code or number as the file's own text has it, which is what its id is made from.

        With it comes the key of its place, or None if it starts in a word that was not read again.
        """
        words = self.within(span)
        if not words:
            return None, self._text[slice(*span)]
        first = words[0]
        version = self._version(span, is_layer=True, is_code=is_code)
        start = self._window(span)[0] + version.span[0] if version else span[0]
        printed = version.text[slice(*version.span)] if version else self._text[slice(*span)]
        if 0 <= start - first.start < len(first.word.keys):
            return first.word.keys[start - first.start], printed
        return None, printed

    def _window(self, span: Span) -> Span:
        words = self.within(span)
        start, end = min(span[0], words[0].start), max(span[1], words[-1].end)
        return max(0, start - _AROUND), end + _AROUND

    def _layer_between(self, start: int, end: int) -> str:
        words = [each for each in self.within((start, end)) if start <= each.start and each.end <= end]
        edits = [Edit(each.start - start, each.end - start, each.word.layer) for each in words]
        return apply_edits(self._text[start:end], edits)

    def _version(self, span: Span, *, is_layer: bool, is_code: bool) -> Version | None:
        spelling = attrgetter("layer" if is_layer else "other")
        low, high = self._window(span)
        edits = [Edit(each.start - low, each.end - low, spelling(each.word)) for each in self.within(span)]
        chosen = self._text[low:high]
        text = apply_edits(chosen, edits)
        if text == chosen:
            return None
        start, end = _moved(chosen, text, (span[0] - low, span[1] - low), edits[0].start, edits[-1].end)
        if is_code:
            # What follows decides where a code ends, so the layer's code needs the layer's own words there.
            after = edits[-1].end + low
            if is_layer and after < high:
                text = text[: len(text) - len(self._text[after:high])] + self._layer_between(after, high)
            shown = ShownText(Structure(text))
            for code in find_codes(shown.printed, [(0, len(shown.printed))]):
                first, last = shown.origin_span(code.start, code.end + code.id_tail)
                if first < end and start < last:
                    return Version(text, (first, last), code)
        return Version(text, (start, end), None)


def _moved(old: str, new: str, span: Span, first_change: int, last_change: int) -> Span:
    """Returns where a span of one text lies in another, which differs from it only between two offsets."""
    growth = len(new) - len(old)
    start, end = span[0], span[1] + growth
    middles = old[first_change:last_change], new[first_change : last_change + growth]
    for action, *edges in SequenceMatcher(None, *middles, autojunk=False).get_opcodes():
        low, high, new_low, new_high = (first_change + edge for edge in edges)
        if low <= span[0] < high:
            start = new_low + (span[0] - low if action == "equal" else 0)
        if low < span[1] <= high:
            end = new_high - (high - span[1] if action == "equal" else 0)
    return start, end
