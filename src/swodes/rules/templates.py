"""A template's suggested skills, and a ready way to place the starting levels among them."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from swodes.rules.advancement import skill_to_raise
from swodes.rules.character import Character, Skill
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.rules.weapons import skill_of

_USUAL_LEVELS = 4  # in one starting skill: about one die
_CROWDING = 3  # how much less a statistic counts for each of its skills that is already chosen


def suggested_skills(template: Character) -> dict[str, Skill]:
    """The skills that free levels can go to, by the names that place them: its own, then those suggested."""
    found: dict[str, tuple[str, Skill]] = {}
    for name in (*(skill.name for skill in template.skills), *template.suggested_skills):
        with suppress(SwodesError):  # a name that is no skill stays on the template, for people to read
            skill = skill_to_raise(template, name)
            if skill.statistic in template.statistics or skill in template.skills:
                found.setdefault(skill.name, (name if "(" in name else skill.name, skill))
    return dict(found.values())


def spread_levels(
    template: Character, rules: HouseRules, placed: Mapping[str, int] | None = None
) -> dict[str, int]:
    """`placed`, and the free levels left over: in its weapons' skills, dodge, then what it is best at."""
    levels = dict(placed or {})
    taken = {skill_to_raise(template, name).name for name in levels}
    left = rules.starting_skill_levels - sum(levels.values())
    ranked = [name for name, skill in _ranked(template).items() if skill.name not in taken]
    most = rules.starting_skill_cap
    chosen = ranked[: max(0, -(-left // max(1, min(_USUAL_LEVELS, most))))]
    for turn in range(min(left, most * len(chosen))):
        name = chosen[turn % len(chosen)]
        levels[name] = levels.get(name, 0) + 1
    return levels


def _ranked(template: Character) -> dict[str, Skill]:
    waiting = {name: skill for name, skill in suggested_skills(template).items() if skill.kind == "skill"}
    needed = [*(skill_of(weapon) for weapon in template.weapons), "dodge"]
    ranked = {name: waiting.pop(name) for name in dict.fromkeys(needed) if name in waiting}
    while waiting:
        crowd = Counter(skill.statistic for skill in ranked.values())
        worth = {name: one.level - _CROWDING * crowd[one.statistic] for name, one in waiting.items()}
        best = max(worth, key=worth.__getitem__)
        ranked[best] = waiting.pop(best)
    return ranked
