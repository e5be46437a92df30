"""A character laid out for the page: each statistic with its skills, raised and not."""

from typing import NamedTuple

from swodes.rules import skills
from swodes.rules.character import STATISTICS, Character
from swodes.rules.checks import check, find_skill


class Line(NamedTuple):
    name: str
    level: int
    modifier: int  # from gear, armour and advanced skills


class Group(NamedTuple):
    """The last group may have no statistic: it holds the Force and advanced skills."""

    statistic: Line | None
    raised: list[Line]
    unraised: list[Line]


def groups_of(character: Character) -> list[Group]:
    def line(name: str) -> Line:
        found = check(character, name)
        return Line(name, found.level, found.modifier)

    names = {skill.name: skill.statistic for skill in sorted(character.skills, key=lambda skill: skill.name)}
    groups = [
        Group(
            line(statistic),
            [line(name) for name, under in names.items() if under == statistic],
            [line(name) for name in skills.SKILLS[statistic] if not find_skill(character, name)],
        )
        for statistic in STATISTICS
        if statistic in character.statistics
    ]
    others = [line(name) for name, under in names.items() if under not in character.statistics]
    return [*groups, Group(None, others, [])] if others else groups


def skill_names() -> list[str]:
    return sorted([*STATISTICS, *skills.STATISTIC_OF, *skills.FORCE_SKILLS, *skills.ADVANCED_SKILLS])
