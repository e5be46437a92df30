"""The map between a book's own offsets, which are called origins, and those of its shown text."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate, count
from operator import add

# Cleaning keeps the length of the text, and puts this in place of each character that is to be removed.
GONE = "\0"


class _Removal:
    """Some characters taken out of a text."""

    def __init__(self, kept: list[str]) -> None:
        self._places = list(accumulate(map(len, kept[:-1])))  # where each would stand in the result

    @cached_property
    def _old_places(self) -> list[int]:
        return list(map(add, self._places, count()))

    def forward(self, offset: int) -> int:
        return offset - bisect_left(self._old_places, offset)

    def back(self, offset: int) -> int:
        return offset + bisect_right(self._places, offset)


class _Insertion:
    """Some characters put into a text, each after the one that it comes from."""

    def __init__(self, sources: list[int]) -> None:
        self._sources = sources
        self._new_places = list(map(add, sources, count(1)))

    def forward(self, offset: int) -> int:
        return offset + bisect_left(self._sources, offset)

    def back(self, offset: int) -> int:
        return offset - bisect_right(self._new_places, offset)


class OffsetMap:
    """Follows a text through the steps that change its length."""

    def __init__(self) -> None:
        self._steps: list[_Removal | _Insertion] = []

    def remove_gone(self, text: str) -> str:
        """Returns the text without its `GONE` characters, and notes where they stood."""
        if GONE not in text:
            return text
        kept = text.split(GONE)
        self._steps.append(_Removal(kept))
        return "".join(kept)

    def note_insertions(self, sources: list[int]) -> None:
        """Notes that one more character follows each of these offsets, which are in order."""
        self._steps.append(_Insertion(sources))

    def offset(self, origin: int) -> int:
        """Returns the offset of the book's character at `origin`, or of the next one that is shown."""
        for step in self._steps:
            origin = step.forward(origin)
        return origin

    def origin(self, offset: int) -> int:
        """Returns the offset in the book of the shown character at `offset`."""
        for step in reversed(self._steps):
            offset = step.back(offset)
        return offset
