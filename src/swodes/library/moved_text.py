"""Where a stretch of a book lies after a better reading of its file has changed its text.

What is kept of the earlier text is the passages that search uses, each with its offsets. They are matched
to today's by their letters, and in a PDF they stay on their pages.
"""

import re
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher
from typing import NamedTuple

from swodes.library.converted_book import BLANK_PAGES, ConvertedBook
from swodes.library.search.book_text import unpack_passages
from swodes.text.structure import Span

_LETTER = re.compile(r"[^\W\d_Dd]")  # a passage holds numbers where the text holds the D of a code
_PAGE = re.compile(r"(?:^|, )page (\d+)$")  # ends the name of a passage's place in a PDF
_REACH = 20_000  # characters; a passage that has no twin is looked for within this distance


class _Passage(NamedTuple):
    start: int
    end: int
    letters: str
    text: str  # converted, with a line for each block
    page: int  # of a PDF, and otherwise 0


class MovedText:
    def __init__(self, earlier_search_text: bytes, book: ConvertedBook) -> None:
        self._book, self._text, self._is_pdf = book, book.text, bool(book.sizes)
        self._old, self._new = (
            _passages(each, self._is_pdf) for each in (earlier_search_text, book.search_text)
        )
        self._starts = [block.start for block in book.structure.blocks]
        self._ends = [block.end for block in book.structure.blocks]
        self._twins = _twins(self._old, self._new)

    def span(self, start: int, end: int) -> Span:
        """Returns today's offsets of what lay between these offsets."""
        book = self._book
        if start > BLANK_PAGES:
            return book.place_of(book.page_of(start))
        if not self._old:
            return start, end
        low, high = page = self._page_of(next((one for one in self._old if start < one.end), self._old[-1]))
        if low > BLANK_PAGES or not self._new:
            return page
        first = self._moved(start, start, self._starts)
        last = max(first, self._moved(end, max(start, end - 1), self._ends))
        first, last = self._found_by_words(start, end, (first, last)) or (first, last)
        first = max(low, min(first, high - 1))
        return first, max(first, last)

    def _page_of(self, passage: _Passage) -> Span:
        """Returns the stretch of today's text that an earlier passage cannot have left."""
        is_on_page = 0 < passage.page <= len(self._book.pages)
        return self._book.place_of(passage.page) if is_on_page else (0, len(self._text) + 1)

    def _found_by_words(self, start: int, end: int, expected: Span) -> Span | None:
        """Returns where a part of a passage lies, if it is not where it is expected.

        Only a PDF's words may stand in another order today, as the lines of a wrapped cell do.
        """
        index = self._index_at(start)
        old = self._old[index]
        is_unchanged = index in self._twins and self._new[self._twins[index]].text.split() == old.text.split()
        if is_unchanged or not self._is_pdf or not old.start <= start < end <= old.end:
            return None
        wanted, there = _letters(_lines_between(old, start, end)), _letters(self._text[slice(*expected)])
        if there == wanted:
            return None
        reach = old.end - old.start
        return self._found(wanted, (max(0, expected[0] - reach), expected[1] + reach), expected[0])

    def _index_at(self, offset: int) -> int:
        return max(bisect_right(self._old, offset, key=lambda passage: passage.start) - 1, 0)

    def _moved(self, offset: int, inside: int, edges: list[int]) -> int:
        """Returns an offset's new value. It goes with the passage at `inside`, and lands on an edge."""
        index = self._index_at(inside)
        old, (start, end) = self._old[index], self._today(index)
        from_start, from_end = start + offset - old.start, end + offset - old.end
        if from_start == from_end or offset > old.end:
            return from_end
        scaled = start + (offset - old.start) * (end - start) // max(old.end - old.start, 1)
        exact = [at for at in (from_start, from_end) if start <= at <= end and _nearest(edges, at) == at]
        return max(0, min(exact, key=lambda at: abs(at - scaled), default=_nearest(edges, scaled)))

    def _today(self, index: int) -> Span:
        """Returns where an earlier passage lies today."""
        if index in self._twins:
            twin = self._new[self._twins[index]]
            return twin.start, twin.end
        old = self._old[index]
        before = max((at for at in self._twins if at < index), default=None)
        after = min((at for at in self._twins if at > index), default=None)
        low = 0 if before is None else self._new[self._twins[before]].end
        high = len(self._text) if after is None else self._new[self._twins[after]].start
        shift = 0 if before is None else low - self._old[before].end
        later = self._new[-1].end - self._old[-1].end if after is None else high - self._old[after].start
        if old.page and (before is None or self._old[before].page != old.page):
            shift = self._page_of(old)[0] - next(one.start for one in self._old if one.page == old.page)
        shifted, page = (old.start + shift, old.end + shift), self._page_of(old)
        if shift == later:
            return shifted
        within = max(low, page[0], shifted[0] - _REACH), min(high, page[1], shifted[1] + _REACH)
        return self._found(old.letters, within, shifted[0]) or shifted

    def _found(self, wanted: str, within: Span, expected: int) -> Span | None:
        """Returns the stretch whose letters are most like those wanted. Of several, the nearest holds."""
        places = [letter.start() for letter in _LETTER.finditer(self._text, *within)]
        letters = "".join(self._text[at] for at in places)
        match = SequenceMatcher(None, wanted, letters, autojunk=False).find_longest_match()
        if not match.size:
            return None
        repeats = re.finditer(letters[match.b : match.b + match.size], letters)
        firsts = (max(repeat.start() - match.a, 0) for repeat in repeats)
        first = min(firsts, key=lambda at: abs(places[at] - expected))
        last = min(first + len(wanted), len(places)) - 1
        start = self._starts[max(bisect_right(self._starts, places[first]) - 1, 0)]
        return start, self._ends[bisect_right(self._ends[:-1], places[last])]


def _letters(text: str) -> str:
    return "".join(_LETTER.findall(text))


def _passages(search_text: bytes, is_pdf: bool) -> list[_Passage]:
    passages = []
    for entry in unpack_passages("", search_text):
        text, page = entry.title + entry.text, _PAGE.search(entry.place) if is_pdf else None
        passages.append(_Passage(entry.start, entry.end, _letters(text), text, int(page[1]) if page else 0))
    return passages


def _lines_between(passage: _Passage, start: int, end: int) -> str:
    """Returns the lines that lay between two offsets. Converting changed their lengths a little."""
    scale = len(passage.text) / (passage.end - passage.start)
    low, high = ((offset - passage.start) * scale for offset in (start, end))
    lines = re.finditer(".+", passage.text)
    return "".join(line[0] for line in lines if low <= (line.start() + line.end()) / 2 <= high)


def _twins(old: list[_Passage], new: list[_Passage]) -> dict[int, int]:
    """Returns the number of today's passage for each earlier one that has the same letters."""
    old_keys, new_keys = ([(one.page, one.letters) for one in each] for each in (old, new))
    matcher = SequenceMatcher(None, old_keys, new_keys)
    return {a + step: b + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}


def _nearest(edges: list[int], offset: int) -> int:
    index = bisect_left(edges, offset)
    return min(edges[max(index - 1, 0) : index + 1], key=lambda edge: abs(edge - offset), default=offset)
