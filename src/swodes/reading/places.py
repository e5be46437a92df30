"""Where an offset lies in a text. Ids are made from these places, so saved corrections depend on them."""

import re
from bisect import bisect_right
from functools import cached_property

from swodes.reading.findings import Place


class Lines:
    """Places in a text, as its line and column."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer("\n", self._text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        return Place(f"{line}:{offset - self._starts[line - 1] + 1}", line)
