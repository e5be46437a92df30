"""Tells a line that ended for lack of room from one that was ended on purpose, as a stat block's are."""

import re
from typing import NamedTuple

_WIDTHS = range(30, 200)  # characters in the longest line of a paragraph that may be wrapped
_SHORTEST_WRAPPED = 20  # characters in a narrow column
_LONG_FIELD = 60  # a longer line may have been wrapped even though it opens with a label
_FULL = 0.8  # of the width

_OPENS_WITH_LABEL = re.compile(r"\W{0,3}(?:[A-Z(][^:.,;\n]{0,32}:(?!//)|[a-z_]+:\s|[A-Z]{3,} ?[0-9])")
_OPENS_WITH_BULLET = re.compile(r"•|[-*+–] ")
_CLOSES_BRACKET = re.compile(r"[^():]*\)")
_ENDS_IN_CODE = re.compile(r"[0-9]D(?:\+[0-9])?\W{0,3}\Z")
_OPENS_WITH_RATING = re.compile(r"[^.,;]{1,45} \+?[0-9]+D")
_CANNOT_OPEN_LINE = re.compile(r"\(|except |\+?[0-9]+D(?:\+[0-9])?(?:[,;.)]|\Z| [a-z(])")
_UNFINISHED = re.compile(r"(?:[,/&]|\b(?:of|to|the|and|or|a|an|for|with|in|at|by|on|except))\Z")


class LineEnd(NamedTuple):
    """A line break inside a block."""

    above: str
    below: str
    length: int  # of the line above as it was typed, which may hold markup or half a word
    spaces: int  # typed at the end of the line above
    is_full: bool | None  # whether the next word would not have fitted, which only a page shows


def is_wrapped(end: LineEnd, width: int) -> bool:
    """Returns whether the line below carries on the line above. `width` is the block's longest line."""
    above, below = end.above, end.below
    if not above or not below or _OPENS_WITH_BULLET.match(below):
        return False
    if below.isupper() and above.endswith(".") and not above.isupper():  # a title
        return False
    if end.is_full and above.count("(") > above.count(")") and _CLOSES_BRACKET.match(below):
        return True
    if _OPENS_WITH_LABEL.match(below):
        return above.endswith(",") and below[0].islower()
    return bool(_UNFINISHED.search(above[-8:])) or _lacks_room(end, width)


def _lacks_room(end: LineEnd, width: int) -> bool:
    above, below = end.above, end.below
    if end.is_full and _CANNOT_OPEN_LINE.match(below):
        return _is_full(end, width)
    if _ENDS_IN_CODE.search(above[-12:]):
        return below[0].islower() and _is_full(end, width) and not _OPENS_WITH_RATING.match(below)
    if below[0].islower():
        return end.length >= min(_SHORTEST_WRAPPED, width / 2) and width >= _SHORTEST_WRAPPED
    is_field = _OPENS_WITH_LABEL.match(above) and end.length < _LONG_FIELD and end.spaces != 1
    return _is_full(end, width) and (not is_field or above.count("(") > above.count(")"))


def _is_full(end: LineEnd, width: int) -> bool:
    if end.is_full is not None:
        return end.is_full and end.length >= _SHORTEST_WRAPPED
    if end.spaces == 1 and end.length >= max(_SHORTEST_WRAPPED, width / 2):
        return True  # a full line of text that was copied from a PDF ends in a space
    return width in _WIDTHS and end.length + len(end.below.partition(" ")[0]) >= _FULL * width
