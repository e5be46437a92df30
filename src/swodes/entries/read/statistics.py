"""Reads a character's six statistics, whether each is printed or one level stands for all."""

import re

from swodes.entries.entry import Field
from swodes.entries.excerpt import CODE, Excerpt
from swodes.entries.read.account import Account
from swodes.entries.read.skills import SkillList
from swodes.entries.terms import names_skills
from swodes.rules.character import STATISTICS
from swodes.rules.dice import DiceCode

_OPENING_CODE = re.compile(rf"\s*(?:({CODE})|[(\[]({CODE})[)\]])\*?")
_ASIDE = re.compile(r" ?\([^()]*\)")
_SKILLS_IN_BRACKETS = re.compile(r" ?\([A-Za-z][^()]*#|.*\([AaSs]\)")


class Statistics:
    """Gathers the statistics. Some may be listed among the `skills`, and some skills count from them."""

    def __init__(self, account: Account, skills: SkillList) -> None:
        self.account, self.skills = account, skills
        self.dice: dict[str, str] = {}  # each one's code, which is empty if it has none or is unreadable
        self.bonuses: list[Field] = []  # the lists of skills that are given as dice above their statistics
        self._levels: dict[str, int] = {}

    def read(self, field: Field) -> Excerpt:
        """Takes a statistic's field, and returns what follows its level."""
        key, text = field.key, field.value
        if key == "all" and not field.label:  # this is what follows "2D in everything"
            return text
        found = _OPENING_CODE.match(text.shape)
        if key not in ("all", *self.dice) and text.shape in ("+1", "+2"):
            self._take_pips(key, int(text.shape))
            return Excerpt()
        if not found or key in self.dice:
            self.account.leave(field.whole)
            return Excerpt()
        if key == "all":
            self.skills.all_others.append((field.label.lower(), text.group(found)))
        else:
            self._take(key, text.group(found), key.capitalize())
        return self._after_aside(field, found.end())

    def levels(self) -> dict[str, int]:
        """Returns the statistics in their usual order. Call it once, after the last field."""
        for name, rating in self.skills.statistics.items():
            if name not in self.dice:
                self._take(name, rating, name.capitalize())
        self._fill_in()
        for field in self.bonuses:
            self.skills.read_bonuses(field.value, self.dice, self._levels)
        return {name: self._levels[name] for name in STATISTICS if name in self._levels}

    def unreadable(self) -> list[str]:
        """Returns the statistics that are printed with a code beyond reading."""
        return [name for name in self.dice if name not in self._levels]

    def _take(self, statistic: str, rating: Excerpt, label: str) -> None:
        self.dice[statistic] = rating.dice
        self.skills.statistics.setdefault(statistic, rating)
        if (level := self.account.number(rating, label, "level")) is not None:
            self._levels[statistic] = level

    def _take_pips(self, statistic: str, pips: int) -> None:
        self.dice[statistic], self._levels[statistic] = f"0D+{pips}", DiceCode(0, pips).level
        self.account.doubt(statistic.capitalize(), f"It has pips and no dice, and was read as 0D+{pips}.")

    def _after_aside(self, field: Field, start: int) -> Excerpt:
        """Notes a remark in brackets after the level, and returns the rest of the value."""
        aside = _ASIDE.match(field.value.shape, start)
        if not aside or _SKILLS_IN_BRACKETS.match(aside[0]) or names_skills(aside[0]):
            return field.value[start:]
        self.account.note(f"{field.label} " + field.value[: aside.end()])
        return field.value[aside.end() :]

    def _fill_in(self) -> None:
        """Fills the gaps. Of "all attributes 2D, all skills 4D" the first counts, in either order."""
        said = sorted(
            self.skills.all_others, key=lambda one: "skills" in one[0] and "attributes" not in one[0]
        )
        unset = [name for name in STATISTICS if name not in self.dice]
        if said and unset:
            _, rating = said.pop(0)
            for name in unset:
                self._take(name, rating, "all statistics")
        for words, rating in said:
            self.account.leave(f"{words} " + rating)
