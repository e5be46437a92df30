"""A template's suggested skills, and a ready way to place the starting levels among them."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from swodes.rules.advancement import skill_to_raise
from swodes.rules.character import Character, Skill
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.rules.named_vehicles import names_a_vehicle, piloting_skill_for
from swodes.rules.skills import canonical
from swodes.rules.weapons import skill_of

_USUAL_LEVELS = 4  # in one starting skill: about one die
_USUAL_SKILLS = 7  # a larger budget goes deeper into this many skills before it goes wider
_CROWDING = 1  # how much less a statistic counts for each of its skills that is already chosen
_MOST_WEAPON_SKILLS = 2
# Books list skills by alphabet. Among those of one statistic, these are rolled most, and so come first.
_STAPLES = (
    *("blaster", "dodge", "melee combat", "brawling parry"),
    *("streetwise", "alien species", "languages", "planetary systems", "survival"),
    *(
        "space transports",
        "starfighter piloting",
        "starship gunnery",
        "astrogation",
        "repulsorlift operation",
    ),
    *("search", "con", "sneak", "persuasion", "bargain"),
    *("brawling", "stamina", "climbing/jumping"),
    *("first aid", "security", "computer programming/repair"),
)


def free_levels(own: int | None, rules: HouseRules) -> int:
    """The skill levels that a new character may place, given those of its template if it has its own."""
    return rules.starting_skill_levels if own is None else own


def suggested_skills(template: Character) -> dict[str, Skill]:
    """The skills that free levels can go to, by the names that place them: its own, then those suggested."""
    found: dict[str, tuple[str, Skill]] = {}
    for name in (*(skill.name for skill in template.skills), *template.suggested_skills):
        with suppress(SwodesError):  # a name that is no skill stays on the template, for people to read
            skill = skill_to_raise(template, name)
            if skill.statistic in template.statistics or skill in template.skills or skill.kind == "force":
                found.setdefault(skill.name, (name if "(" in name else skill.name, skill))
    return dict(found.values())


def spread_levels(
    template: Character, rules: HouseRules, placed: Mapping[str, int] | None = None
) -> dict[str, int]:
    """`placed`, and the free levels left over: in the skills that it needs, then what it is best at."""
    levels = dict(placed or {})
    taken = {skill_to_raise(template, name).name for name in levels}
    left = free_levels(template.starting_skill_levels, rules) - sum(levels.values())
    ranked = [name for name, skill in _ranked(template).items() if skill.name not in taken]
    most = rules.starting_skill_cap
    each = max(1, min(max(_USUAL_LEVELS, left // _USUAL_SKILLS), most))
    chosen = ranked[: max(0, -(-left // each))]
    for turn in range(min(left, most * len(chosen))):
        name = chosen[turn % len(chosen)]
        levels[name] = levels.get(name, 0) + 1
    return levels


def _ranked(template: Character) -> dict[str, Skill]:
    offered = suggested_skills(template).items()
    waiting = {name: skill for name, skill in offered if skill.kind in ("skill", "force")}
    ranked = {name: waiting.pop(name) for name in dict.fromkeys(_needed(template, waiting))}
    waiting = dict(sorted(waiting.items(), key=lambda pair: (-pair[1].level, _staple_rank(pair[1]))))
    while waiting:
        crowd = Counter(skill.statistic for skill in ranked.values())
        worth = {name: one.level - _CROWDING * crowd[one.statistic] for name, one in waiting.items()}
        best = max(worth, key=worth.__getitem__)
        ranked[best] = waiting.pop(best)
    return ranked


def _needed(template: Character, offered: Mapping[str, Skill]) -> list[str]:
    """Returns those of the offered skills that are for its weapons, dodging, the Force and its vehicle."""
    armed = dict.fromkeys(canonical(skill_of(weapon)).partition(":")[0] for weapon in template.weapons)
    needed = [name for name in armed if name in offered][:_MOST_WEAPON_SKILLS]
    needed += ["dodge", *(name for name, skill in offered.items() if skill.kind == "force")]
    needed += (piloting_skill_for(gear) for gear in template.gear if names_a_vehicle(gear))
    return [name for name in needed if name in offered]


def _staple_rank(skill: Skill) -> int:
    return _STAPLES.index(skill.name) if skill.name in _STAPLES else len(_STAPLES)
