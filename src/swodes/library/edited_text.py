"""Where the words of a text are after an edit, which may have added, cut, changed and reordered lines."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from swodes.text.structure import Span

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_WORD = re.compile(r"\w+|[^\w\s]")
_BEFORE_WORDS = re.compile(r"[\s#>*_|-]*")  # a block starts after its Markdown marks
_FEWEST_WORDS = 2  # in a row; one word that two sentences share may be chance
_MOVED_SHARE = 0.7  # of its words, by which a passage that was both moved and changed is known again
_MOST_COMPARED = 100_000  # pairs of changed passages

_Matches = Sequence[re.Match[str]]


class _Kept(NamedTuple):
    """Characters that the edit left alone."""

    start: int
    end: int
    shift: int


class EditedText:
    def __init__(self, old: str, new: str) -> None:
        self._new = new
        old_lines, new_lines = list(_LINE.finditer(old)), list(_LINE.finditer(new))
        twins = _twin_lines([line[0] for line in old_lines], [line[0] for line in new_lines])
        pairs = [(old_lines[was], new_lines[now]) for was, now in twins.items()]
        pairs += _twin_words(old_lines, new_lines, twins)
        self._kept = sorted(_Kept(*was.span(), now.start() - was.start()) for was, now in pairs)

    def span(self, start: int, end: int) -> Span:
        """Returns where what is left of a stretch now lies. One that has gone leaves an empty span."""
        if parts := self._parts(start, max(end, start + 1)):
            first = max(start, parts[0].start) + parts[0].shift
            return first, max(first, min(end, parts[-1].end) + parts[-1].shift)
        index = bisect_right(self._kept, start, key=attrgetter("end"))
        after = self._kept[index - 1].end + self._kept[index - 1].shift if index else 0
        marks = _BEFORE_WORDS.match(self._new, after)
        place = min(marks.end() if marks else after, max(0, len(self._new.rstrip()) - 1))
        return place, place

    def place_of(self, start: int, words: str) -> int | None:
        """Returns where the words that stood at an offset now start, or None if the edit touched them."""
        parts = self._parts(start, start + 1)
        if parts and self._new.startswith(words, start + parts[0].shift):
            return start + parts[0].shift
        return None

    def _parts(self, start: int, end: int) -> list[_Kept]:
        first = bisect_right(self._kept, start, key=attrgetter("end"))
        return self._kept[first : bisect_left(self._kept, end, key=attrgetter("start"))]


def _twin_lines(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Returns the new number of each unchanged line, by Heckel's method, which follows moved lines.

    A line that each text has once is known wherever it is. Any other is known by its neighbours.
    """
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if old_counts[line] == new_counts[line] == 1}
    twins = {at: places[line] for at, line in enumerate(old) if line in places}
    twins |= {-1: -1, len(old): len(new)}
    taken = set(twins.values())
    for step, order in ((1, range(len(old))), (-1, reversed(range(len(old))))):
        for at in order:
            if at not in twins and at - step in twins:
                place = twins[at - step] + step
                if place not in taken and old[at] == new[place]:
                    twins[at] = place
                    taken.add(place)
    del twins[-1], twins[len(old)]
    return twins


class _Changed(NamedTuple):
    """Lines in a row that have no twins, with the numbers of the lines on either side."""

    before: int
    after: int
    words: _Matches
    counts: Counter[str]


def _changed_passages(lines: _Matches, unchanged: set[int]) -> Iterator[_Changed]:
    for is_unchanged, group in groupby(range(len(lines)), key=unchanged.__contains__):
        if not is_unchanged:
            numbers = list(group)
            first, last = lines[numbers[0]], lines[numbers[-1]]
            words = list(_WORD.finditer(first.string, first.start(), last.end()))
            yield _Changed(numbers[0] - 1, numbers[-1] + 1, words, Counter(word[0] for word in words))


def _twin_words(
    old_lines: _Matches, new_lines: _Matches, twins: dict[int, int]
) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Yields each word of a changed line that is still there, with its twin."""
    old = list(_changed_passages(old_lines, set(twins)))
    new = list(_changed_passages(new_lines, set(twins.values())))
    by_before, by_after = {one.before: one for one in new}, {one.after: one for one in new}
    neighbours = {**twins, -1: -1, len(old_lines): len(new_lines)}
    for was in old:
        in_place = [by_before.get(neighbours[was.before]), by_after.get(neighbours[was.after])]
        elsewhere = new if len(old) * len(new) <= _MOST_COMPARED else []
        moved = (one for one in elsewhere if _shared(was, one) >= _MOVED_SHARE * len(was.words))
        if now := max((*filter(None, in_place), *moved), key=lambda one: _shared(was, one), default=None):
            matcher = SequenceMatcher(None, [word[0] for word in was.words], [word[0] for word in now.words])
            for first, twin, size in matcher.get_matching_blocks():
                if size >= _FEWEST_WORDS:
                    yield from zip(
                        was.words[first : first + size], now.words[twin : twin + size], strict=True
                    )


def _shared(old: _Changed, new: _Changed) -> int:
    return (old.counts & new.counts).total()
