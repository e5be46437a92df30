"""Rows that open with results, such as "1-2" or "10+", before anything shows that they are rolled on."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from swodes.text.structure import Span

_NUMBER = r"[0-9]{1,2}"
_OR_LESS = r" (?:or|and) (?:less|lower|fewer|under|below)"
_OR_MORE = r" ?\+(?![0-9])| (?:or|and) (?:more|higher|greater|better|over|above|up)"
_RESULT = (
    rf"(?:(?:[≤≥]|[<>]=?|[Uu]p to) ?{_NUMBER}"
    rf"|{_NUMBER}(?: ?(?:[-‐‑–—−]|to) ?{_NUMBER}|(?i:{_OR_LESS}|{_OR_MORE}))?)"
)
RESULTS = rf"{_RESULT}(?:(?:, ?| or ){_RESULT})*"

_ONLY_RESULTS = re.compile(rf"({RESULTS})[.:)]?")


class Band(NamedTuple):
    """The results from `low` to `high`. An open end, as in "10+", is None."""

    low: int | None
    high: int | None

    def covers(self, result: int) -> bool:
        return (self.low is None or self.low <= result) and (self.high is None or result <= self.high)


class Words(NamedTuple):
    """Some of a row's words, with their column's header if the row has several columns of them."""

    start: int
    end: int
    label: str = ""


class ListedRow(NamedTuple):
    bands: tuple[Band, ...]
    start: int
    end: int
    words: tuple[Words, ...]


class Listing(NamedTuple):
    """Rows that may be a rollable table. All offsets are in the shown text."""

    rows: Sequence[ListedRow]
    start: int  # with its headers
    header: str = ""  # over its results
    header_span: Span | None = None
    subject: str = ""  # the header over its words
    caption: str = ""
    is_list: bool = False  # its rows are lines or items, and no cells

    @property
    def end(self) -> int:
        return max(row.end for row in self.rows)

    @property
    def bands(self) -> list[Band]:
        """Its results from the lowest to the highest."""
        return sorted((band for row in self.rows for band in row.bands), key=lambda band: band.low or 0)

    @property
    def has_ranges(self) -> bool:
        return any(band.low != band.high for band in self.bands)

    @property
    def is_plain_list(self) -> bool:
        """Whether it is numbered as any list might be."""
        return self.is_list and not self.has_ranges


def read_bands(words: str) -> tuple[Band, ...]:
    """Returns the results that these words name, or nothing if they say anything else."""
    found = _ONLY_RESULTS.fullmatch(words)
    if not found:
        return ()
    bands: list[Band] = []
    for band in map(_read_band, re.findall(_RESULT, found[1])):
        if band.low is not None and band.high is not None and band.low > band.high:
            return ()
        if bands and band.low is not None and bands[-1].high == band.low - 1:
            band = Band(bands.pop().low, band.high)
        bands.append(band)
    return tuple(bands)


def _read_band(words: str) -> Band:
    numbers = [int(number) for number in re.findall(_NUMBER, words)]
    first = numbers[0]
    if re.search(rf"(?i)≤|<=|up to|{_OR_LESS}", words):
        return Band(None, first)
    if re.search(rf"(?i)≥|>=|{_OR_MORE}", words):
        return Band(first, None)
    if words[0] in "<>":
        return Band(None, first - 1) if words[0] == "<" else Band(first + 1, None)
    return Band(first, numbers[-1])


def comes_after(earlier: Sequence[Band], later: Sequence[Band]) -> bool:
    """Returns whether all the later results are higher than the earlier ones."""
    high, low = earlier[-1].high, later[0].low
    return high is not None and low is not None and high < low
