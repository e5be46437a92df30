"""Finds the plain numbers of a shown text that could be SWODES numbers, by their spelling alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from swodes.reading.code_groups import CodeGroup
from swodes.reading.codes import CodeMatch
from swodes.text.structure import Span

# A whole number of at most three digits, which is no part of a word, a decimal, a time or a dice code.
_NUMBER = re.compile(
    r"[0-9](?<![0-9].)(?<![0-9][.,:].)(?<![0-9]E[-+].)(?!(?<=0)[0-9])[0-9]{0,2}+"
    r"(?![0-9%°]|[.,:][0-9]| ?[DdW](?![^\W\d_])|(?![A-Z][a-z]{2}|DEX|KNO|MEC|PER|STR|TEC|damage)[^\W\d_])"
)
_SIGN = re.compile(r"(?:\+[ \n]?|(?<![0-9])(?<![0-9] )[-−–]|−)\Z")
# What makes a number part of a name or a multiplier, as in "DL-44", "Q2" and "x2". "STR-4" is no name.
_NAME_BEFORE = re.compile(r"(?:[^\W\d_]-|\b[^\W\d_]{1,3})(?<!(?i:str|dex))(?<!(?i:str|dex)-)\Z|[#$_×]\Z")
_JOIN = re.compile(r" ?/ ?| to |[-–]")


class PlainNumber(NamedTuple):
    start: int  # of its sign, if it has one
    end: int
    value: int
    sign: str  # "+", "-" or none


class NumberGroup(NamedTuple):
    """Numbers that are read together: the bands of `13/9/6`, or the ends of `-1 to 9`."""

    numbers: list[PlainNumber]

    @property
    def start(self) -> int:
        return self.numbers[0].start

    @property
    def end(self) -> int:
        return self.numbers[-1].end

    @property
    def first(self) -> PlainNumber:
        return self.numbers[0]

    def as_codes(self) -> CodeGroup:
        """Returns the group in the form in which the reader weighs the words around dice codes."""
        codes = [CodeMatch(number.start, number.end, None) for number in self.numbers]
        return CodeGroup(codes, [-1] * len(codes), self.start)


def number_groups(text: str, span: Span) -> Iterator[NumberGroup]:
    """Yields the numbers between two offsets, in groups."""
    group: list[PlainNumber] = []
    for number in _numbers(text, span):
        if group and not _joins(text, group[-1], number):
            yield NumberGroup(group)
            group = []
        group.append(number)
    if group:
        yield NumberGroup(group)


def _numbers(text: str, span: Span) -> Iterator[PlainNumber]:
    for digits in _NUMBER.finditer(text, *span):
        start, end = digits.span()
        sign = _SIGN.search(text, max(span[0], start - 2), start)
        if sign and sign[0][0] == "+":
            yield PlainNumber(sign.start(), end, int(digits[0]), "+")
        elif _NAME_BEFORE.search(text, max(0, start - 5), start):
            continue
        elif sign:
            yield PlainNumber(sign.start(), end, -int(digits[0]), "-")
        else:
            yield PlainNumber(start, end, int(digits[0]), "")


def _joins(text: str, last: PlainNumber, number: PlainNumber) -> bool:
    """Returns whether two numbers are read together. A sensor's range and its bonus are not."""
    if not _JOIN.fullmatch(text, last.end, number.start):
        return False
    return number.sign != "+" or bool(last.sign)
