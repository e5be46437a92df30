"""Reads a character's Character Points, Force Points, Dark Side Points and Force sensitivity."""

import re

from swodes.entries.fields import Field
from swodes.entries.marked import BULLET, INDEX, OTHER, POINTS, TOKEN_LENGTH
from swodes.entries.tally import Tally
from swodes.entries.vocabulary import key_of

_COUNT = re.compile(rf"\s*([0-9]{{1,4}})\b(?![-–/])[ ,;.{BULLET}|]*")
_COUNT_FIRST = (
    r"(?i)(?:\A|(?<=[,;.] ))"
    rf"(?:([0-9]{{1,3}}) ((?:force|dark side) points?)|({OTHER}{INDEX})(?: points?)?)(?:[,;.] ?|\Z)"
)


class Counts:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._counts: dict[str, int] = {}

    def __getitem__(self, key: str) -> int:
        return self._counts.get(key, 0)

    def read(self, field: Field) -> list[str]:
        """Take a field such as `Force Points: 1` or `CP/FP: 5/1`, and give back what follows each count."""
        if field.key != "counts":
            return self._count(field)
        labels = field.label.split("/")
        values = field.text.split("/", len(labels) - 1)
        if len(values) < len(labels):
            self.tally.unread(field.whole)
            return []
        fields = (
            Field(key_of(label), label, value.strip()) for label, value in zip(labels, values, strict=True)
        )
        return [rest for one in fields for rest in self._count(one)]

    def taken_from(self, field: Field) -> Field:
        """A list without its "1 Force Point, 4 Character Points"."""
        if OTHER not in field.text and "oint" not in field.text:
            return field
        return field._replace(text=re.sub(_COUNT_FIRST, self._count_first, field.text))

    def _count(self, field: Field) -> list[str]:
        key, text, token = field.key, field.text, field.text[:TOKEN_LENGTH]
        if key == "force sensitive":
            answer = re.match(r"(?i)\s*(?:(no?|false)|yes|y|true)\b", text)
            self._counts[key] = not answer[1] if answer else not text[:1].isalpha()
            return [text[answer.end() :] if answer else text]
        if key not in self._counts:
            if key == "points" and text[:1] == POINTS and "-" not in self.tally.shown(token):
                self._counts[key] = max(0, self.tally.points(token) or 0)
                return [text[TOKEN_LENGTH:]]
            if key != "points" and (count := _COUNT.match(text)):
                self._counts[key] = int(count[1])
                return [text[count.end() :]]
        self.tally.unread(field.whole)
        return []

    def _count_first(self, said: re.Match[str]) -> str:
        key, count = key_of(said[2] or "cp"), int(said[1] or 0)
        if said[3]:
            finding = self.tally.marked.finding(said[3])
            if finding.kind != "points" or not re.fullmatch(r"[0-9]+ \D+", finding.replacement):
                return said[0]
            count = self.tally.points(said[3]) or 0
        return "" if self._counts.setdefault(key, count) == count else said[0]
