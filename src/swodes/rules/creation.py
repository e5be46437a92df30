"""Building a character (rule 8), and measuring one against its budget."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from swodes.rules import skills
from swodes.rules.advancement import UNLEARNED, award, skill_to_raise, with_skill
from swodes.rules.character import STATISTICS, Character, Creation, Skill, Species
from swodes.rules.checks import find_skill, titled
from swodes.rules.credits import add_credits
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.limits import check_range
from swodes.rules.templates import free_levels, suggested_skills

HUMAN_BASE = 2
STATISTIC_POINTS = 21
STATISTIC_CAP = 7


@dataclass(frozen=True)
class Plan:
    """A player's choices. Names may be spelt in any usual way."""

    name: str
    base: Mapping[str, int] = field(default_factory=dict)  # where it is not a human's 2
    added: Mapping[str, int] = field(default_factory=dict)  # points added to each statistic
    skills: Mapping[str, int] = field(default_factory=dict)  # free levels placed in each skill
    species: Species | str = ""  # one lifted from a book, or only a name
    type: str = ""
    force_sensitive: bool = False
    template: Character | None = None  # gives the statistics, in place of a species and added points

    @property
    def has_own_base(self) -> bool:
        """Whether it starts from base scores that no book or rule gave."""
        return any(score != HUMAN_BASE for score in self.base.values())


@dataclass(frozen=True)
class Budget:
    points: int
    points_spent: int
    most_added: Mapping[str, int]  # the points that each statistic may take
    levels: int
    levels_spent: int
    breaches: tuple[str, ...]  # each rule that is broken, with its numbers

    @property
    def points_left(self) -> int:
        return self.points - self.points_spent

    @property
    def levels_left(self) -> int:
        return self.levels - self.levels_spent


def create(plan: Plan, rules: HouseRules, *, override: bool = False) -> Character:
    """Build the character. Points may be left unspent, but only the GM's override allows overspending."""
    if not plan.name.strip():
        raise SwodesError("A character needs a name.")
    character, budget = draft(plan, rules)
    if not budget.breaches:
        return character
    if not override:
        raise SwodesError(" ".join(budget.breaches))
    return replace(character, creation=replace(_creation(plan), overridden=True))


def draft(plan: Plan, rules: HouseRules) -> tuple[Character, Budget]:
    """The character so far and its budget, overspent or not. Only a wrong name or number is refused."""
    creation, placed = _creation(plan), set[str]()
    character = (
        _from_template(plan, plan.template, creation) if plan.template else _from_species(plan, creation)
    )
    # A specialisation starts at its skill, so the skills are placed first.
    for name, levels in sorted(plan.skills.items(), key=lambda pair: ":" in pair[0]):
        skill = skill_to_raise(character, name)
        if skill.name in placed:
            raise SwodesError(f"The skill {skill.name} is given twice. Give it once.")
        if check_range(levels, f"number of levels in {skill.name}"):
            character = with_skill(character, skill, skill.level + levels)
            placed.add(skill.name)
    character = award(character, rules.starting_skill_points, "Starting skill points")
    return character, measure(character, creation, rules)


def _from_template(plan: Plan, template: Character, creation: Creation) -> Character:
    sensitive = plan.force_sensitive or template.force_sensitive
    character = replace(
        template,
        name=plan.name.strip(),
        statistics=_statistics(plan, creation),
        type=plan.type.strip() or template.type or template.name,
        skill_points=0,
        force_points=max(template.force_points, starting_force_points(sensitive)),
        force_sensitive=sensitive,
        move=_first_move(template.move),
        ledger=(),
        creation=creation,
        credits=0,
        credit_ledger=(),
        template=False,
        suggested_skills=(),
        starting_skill_levels=None,
    )
    return add_credits(character, template.credits, "Starting credits") if template.credits > 0 else character


def _from_species(plan: Plan, creation: Creation) -> Character:
    species = plan.species if isinstance(plan.species, Species) else Species(plan.species.strip(), {})
    human = not species.name and set(creation.base.values()) == {HUMAN_BASE}
    return Character(
        plan.name.strip(),
        _statistics(plan, creation),
        type=plan.type.strip(),
        species="Human" if human else species.name,
        abilities=species.abilities,
        force_points=starting_force_points(plan.force_sensitive),
        force_sensitive=plan.force_sensitive,
        move=_first_move(species.move),
        creation=creation,
    )


def _statistics(plan: Plan, creation: Creation) -> dict[str, int]:
    added = _by_statistic(plan.added)
    return {name: check_range(creation.base[name] + added.get(name, 0), "level") for name in STATISTICS}


def measure(character: Character, creation: Creation, rules: HouseRules) -> Budget:
    """The budget of a character that has bought nothing yet."""
    breaches, added, most = [], {}, {}
    for name in STATISTICS:
        base = creation.base.get(name, HUMAN_BASE)
        level = character.statistics.get(name, base)
        added[name], most[name] = level - base, creation.maximums.get(name, base + STATISTIC_CAP) - base
        if level < base:
            breaches.append(f"{titled(name)} is {level}, below its base of {base}.")
        elif added[name] > most[name] and name in creation.maximums:
            breaches.append(
                f"{titled(name)} is {level}, but the species' range is {base} to {base + most[name]}."
            )
        elif added[name] > most[name]:
            breaches.append(
                f"{titled(name)} takes {added[name]} points, but at most {most[name]} go to one statistic."
            )
    spent = sum(added.values())
    if spent > creation.points:
        breaches.append(
            f"The statistics take {spent} points, but there are {creation.points} to add: "
            f"{spent - creation.points} too many."
        )
    placed = 0
    for skill in character.skills:
        given = creation.given.get(skill.name)
        levels = _levels_placed(character, skill) if given is None else skill.level - given
        placed += max(0, levels)
        breaches += _skill_breach(skill, levels, rules, learned=given is not None)
    free = free_levels(creation.skill_levels, rules)
    if placed > free:
        breaches.append(
            f"The starting skills take {placed} free levels, but there are {free}: {placed - free} too many."
        )
    return Budget(creation.points, spent, most, free, placed, tuple(breaches))


def starting_force_points(force_sensitive: bool) -> int:
    return 2 if force_sensitive else 1


def statistic_named(name: str) -> str:
    if statistic := skills.usual_statistic(name):
        return statistic
    near = skills.nearest(name)
    hint = f"Did you mean {near}?" if near in STATISTICS else "Use dex, kno, mec, per, str or tec."
    raise SwodesError(f"{quoted(name)} is not a statistic. {hint}")


def _first_move(move: str) -> str:
    """The foot of a range such as 10/12."""
    least, _, most = (part.strip() for part in move.partition("/"))
    return least if least.isdigit() and most.isdigit() else move or "10"


def _levels_placed(character: Character, skill: Skill) -> int:
    above = find_skill(character, skill.parent) if skill.kind == "specialisation" and skill.parent else None
    if above:
        return skill.level - above.level
    if skill.kind in ("advanced", "force"):
        return skill.level - UNLEARNED
    return skill.level - character.statistics.get(skill.statistic or "", UNLEARNED)


def _skill_breach(skill: Skill, levels: int, rules: HouseRules, *, learned: bool) -> list[str]:
    name = titled(skill.name)
    if skill.kind in ("advanced", "force") and not learned:
        cost = rules.learn_force_cost if skill.kind == "force" else rules.learn_advanced_cost
        return [
            f"{name} has no statistic under it: it is learned for {cost} skill points, not with free levels."
        ]
    if levels < 0:
        return [f"{name} is {skill.level}, below the {skill.level - levels} at which it starts."]
    if levels > rules.starting_skill_cap:
        return [f"{name} takes {levels} free levels, but at most {rules.starting_skill_cap} go to one skill."]
    return []


def _by_statistic(numbers: Mapping[str, int]) -> dict[str, int]:
    found = {}
    for name, number in numbers.items():
        if (statistic := statistic_named(name)) in found:
            raise SwodesError(f"{titled(statistic)} is given twice. Give it once.")
        found[statistic] = check_range(number, f"number for {statistic}")
    return found


def _template_creation(plan: Plan, template: Character) -> Creation:
    if plan.base or plan.species:
        raise SwodesError(
            f"{template.name} has statistics of its own. Give a template or a species, not both."
        )
    if missing := [titled(name) for name in STATISTICS if name not in template.statistics]:
        raise SwodesError(
            f"The template {template.name} has no {' or '.join(missing)}. Add that to it first."
        )
    # A Force skill that it lists with no dice can be begun with free levels.
    listed = (skill for skill in suggested_skills(template).values() if skill.kind == "force")
    return Creation(
        base=dict(template.statistics),
        points=0,
        given={skill.name: skill.level for skill in (*template.skills, *listed)},
        skill_levels=template.starting_skill_levels,
    )


def _creation(plan: Plan) -> Creation:
    if plan.template:
        return _template_creation(plan, plan.template)
    base = dict.fromkeys(STATISTICS, HUMAN_BASE) | _by_statistic(plan.base)
    species = plan.species
    if not isinstance(species, Species):
        return Creation(base, STATISTIC_POINTS)
    if plan.base:
        raise SwodesError(f"{species.name} has ranges of its own. Give base scores or a species, not both.")
    for name in STATISTICS:
        if name not in species.ranges:
            raise SwodesError(f"The species {species.name} has no range for {titled(name)}. Add it.")
        least, most = species.ranges[name]
        if least > most:
            raise SwodesError(
                f"The species {species.name} has {titled(name)} from {least} down to {most}. Mend it."
            )
        base[name] = least
    floor = sum(base.values())
    total = floor if species.statistic_total is None else max(species.statistic_total, floor)
    return Creation(
        base, total + STATISTIC_POINTS - floor, {name: species.ranges[name][1] for name in STATISTICS}
    )
