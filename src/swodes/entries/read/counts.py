"""Reads what a character has a number of: points of each kind, and credits."""

import re

from swodes.entries.entry import Field
from swodes.entries.excerpt import Excerpt
from swodes.entries.read.account import Account
from swodes.entries.read.belongings import Belongings
from swodes.text.vocabulary import key_of

_COUNT = re.compile(r"\s*([0-9]{1,4})\b(?![-–/])[ ,;.•·|]*")
_POINTS = re.compile(r"¤++(?![-–]¤)")
_COUNT_FIRST = re.compile(
    r"(?i)(?:\A|(?<=[,;.] ))([0-9]{1,3}|¤++) ((?:force|dark side|character) points?)(?:[,;.] ?|\Z)"
)
_ANSWER = re.compile(r"(?i)\s*(?:(no?|false|non|nein|0)|yes|y|true|oui|ja|si|x|1)\b")


class Counts:
    """Gathers the counts by their fields' keys. Credits go to the `belongings`."""

    def __init__(self, account: Account, belongings: Belongings) -> None:
        self.account, self.belongings = account, belongings
        self._counts: dict[str, int] = {}

    def of(self, key: str) -> int:
        return self._counts.get(key, 0)

    def read(self, field: Field) -> Excerpt:
        """Takes a field such as `Force Points: 1`, and returns what follows the count."""
        key, text = field.key, field.value
        if key == "force sensitive":
            answer = _ANSWER.match(text.shape)
            self._counts[key] = not answer[1] if answer else field.label.lower().startswith("this")
            return text[answer.end() :] if answer else text
        if key == "credits":
            return self._read_credits(field)
        end = None if key in self._counts else self._take_count(key, text)
        if end is None and text.strip(" -–—."):
            self.account.leave(field.whole)
        return Excerpt() if end is None else text[end:]

    def take_from_list(self, text: Excerpt) -> Excerpt:
        """Takes the "1 Force Point, 4 Character Points" of a list, and returns the list without them."""
        for said in reversed(list(_COUNT_FIRST.finditer(text.shape))) if "oint" in text.shape else ():
            key, number = key_of(said[2]), text.group(said, 1)
            if key not in self._counts and (key == "points") == bool(number.ratings):
                self._counts[key] = (self.account.points(number) or 0) if number.ratings else int(said[1])
                text = text[: said.start()] + text[said.end() :]
        return text

    def _read_credits(self, field: Field) -> Excerpt:
        sum_ = field.value.strip(" .,;•·|")
        if not self.belongings.read_credits(sum_, labelled=True) and sum_.strip(" -–—"):
            self.account.note(field.whole)
        return Excerpt()

    def _take_count(self, key: str, text: Excerpt) -> int | None:
        """Takes the number that opens the text, and returns where it ends if there is one."""
        points, count = _POINTS.match(text.shape), _COUNT.match(text.shape)
        if key == "points" and points and text.ratings[0].finding.kind == "points":
            self._counts[key] = max(0, self.account.points(text.group(points)) or 0)
            return points.end()
        if count and (key != "points" or count[1] == "0"):
            self._counts[key] = int(count[1])
            return count.end()
        return None
