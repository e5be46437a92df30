"""Awards and purchases (rule 9). Each gives a new character, whose ledger explains the balance."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from swodes.rules import skills
from swodes.rules.character import MOST_POINTS, Character, LedgerEntry, Skill, SkillKind
from swodes.rules.checks import check, find_skill, usual
from swodes.rules.dice import round_half_up
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.limits import check_range

FIRST_LEVEL = -1  # of an advanced or Force skill: 1D
UNLEARNED = FIRST_LEVEL - 1

Raisable = SkillKind | Literal["statistic"]


@dataclass(frozen=True)
class Step:
    level: int  # the level reached
    cost: int


@dataclass(frozen=True)
class Purchase:
    name: str
    kind: Raisable
    was: int | None  # None: an advanced or Force skill that is yet to be learned
    steps: tuple[Step, ...]

    @property
    def to(self) -> int:
        return self.steps[-1].level

    @property
    def cost(self) -> int:
        return sum(step.cost for step in self.steps)

    @property
    def reason(self) -> str:
        if self.was is None:
            return f"Learned {self.name} at {self.to}"
        return f"Raised {self.name} from {self.was} to {self.to}"


def step_cost(kind: Raisable, level: int, rules: HouseRules) -> int:
    """The skill points that the one step up to `level` costs."""
    if kind == "statistic":
        return max(rules.cheapest_raise, rules.statistic_cost * level)
    factor = {"specialisation": rules.specialisation_cost, "advanced": rules.advanced_cost}.get(
        kind, Fraction(1)
    )
    cost = factor * max(rules.cheapest_raise, level)
    return max(rules.cheapest_raise, round_half_up(cost.numerator, cost.denominator))


def skill_to_raise(character: Character, name: str) -> Skill:
    """The character's skill, or a new one where it would begin (`UNLEARNED` with no statistic under it).

    A new custom skill says what it is: `sabacc (perception)`, `(A) cybernetics` or `farsight (Force)`.
    """
    if own := find_skill(character, name):
        return own
    marked = re.fullmatch(r"(.*\S)\s*\(([a-z. ]+)\)", skills.tidy(name))
    under = marked and (skills.usual_statistic(marked[2]) or (marked[2] == "force" and "force"))
    bare = marked[1] if marked and under else name
    if own := find_skill(character, bare):
        return own
    wanted = skills.canonical(bare)
    parent, colon, speciality = wanted.partition(": ")
    if not parent or (colon and not speciality) or skills.usual_statistic(parent):
        raise SwodesError(f"{quoted(name)} is not a skill. Write one like blaster, or blaster: heavy pistol.")
    if colon:
        above = skill_to_raise(character, f"{parent} ({under})" if under else parent)
        if above.statistic is None and above not in character.skills:
            raise SwodesError(f"{character.name} must learn {above.name} before a specialisation of it.")
        return Skill(wanted, above.level, above.statistic, "specialisation", parent)
    if under == "force":
        return Skill(wanted, UNLEARNED, kind="force")
    known = Skill(wanted, 0, under) if under else usual(bare)
    if known is None:
        hint = skills.suggestion(bare, (skill.name for skill in character.skills))
        example = quoted(f"{wanted[:24]} (knowledge)")
        raise SwodesError(
            f"{quoted(name)} is not a usual skill.{hint} A custom one names its statistic: {example}."
        )
    level = check(character, known.statistic).level if known.statistic else UNLEARNED
    return replace(known, name=wanted, level=level)


def price(character: Character, name: str, rules: HouseRules, to: int | None = None) -> Purchase:
    """What raising a skill or statistic would cost, step by step. Without `to`, it goes up by one."""
    kind: Raisable
    if statistic := skills.usual_statistic(name):
        name, kind, level, learning = statistic, "statistic", check(character, statistic).level, False
    else:
        skill = skill_to_raise(character, name)
        name, kind, level = skill.name, skill.kind, skill.level
        learning = kind in ("advanced", "force") and skill not in character.skills
    to = check_range(level + 1 if to is None else to, "level")
    if to <= level:
        now = f"begins at {FIRST_LEVEL}" if learning else f"is already {level}"
        raise SwodesError(f"{character.name}'s {name} {now}. Give a level of {level + 1} or more.")
    steps = [Step(reached, step_cost(kind, reached, rules)) for reached in range(level + 1, to + 1)]
    if learning:
        steps[0] = Step(FIRST_LEVEL, rules.learn_force_cost if kind == "force" else rules.learn_advanced_cost)
    return Purchase(name, kind, None if learning else level, tuple(steps))


def buy(
    character: Character,
    name: str,
    rules: HouseRules,
    to: int | None = None,
    *,
    override: bool = False,
    free: bool = False,
) -> Character:
    """Make the purchase that `price` shows. The GM may allow a debt (`override`), or waive the cost."""
    purchase = price(character, name, rules, to)
    cost, reason, was = purchase.cost, purchase.reason, purchase.was
    if free:
        cost, reason = 0, f"{reason} (the GM's gift)"
    elif cost > character.skill_points:
        if not override:
            raise SwodesError(_shortfall_text(character, purchase))
        reason += " (the GM allowed the debt)"
    if purchase.kind == "statistic":
        raised = with_statistic(character, purchase.name, purchase.to)
    else:
        skill = skill_to_raise(character, name)
        raised = with_skill(character, skill, purchase.to)
        if skill.kind == "specialisation" and skill not in character.skills:
            was = None
    return _with_entry(raised, LedgerEntry(-cost, reason, purchase.name, was, purchase.to))


def award(character: Character, points: int, reason: str = "Award") -> Character:
    """Give skill points, or with a negative number spend them on a roll or take them back."""
    if points < 0 and character.skill_points + points < 0:
        raise SwodesError(f"{character.name} has {skill_points_text(character.skill_points)}, not {-points}.")
    return _with_entry(character, LedgerEntry(points, reason))


def unexplained(character: Character) -> int:
    """The part of the balance that the ledger does not explain, as after an edit by hand."""
    return character.skill_points - sum(entry.points for entry in character.ledger)


def with_statistic(character: Character, statistic: str, level: int) -> Character:
    """Set a statistic. Its skills and specialisations move with it, or if it is new rise to at least it."""
    was = character.statistics.get(statistic)

    def moved(skill: Skill) -> Skill:
        to = max(skill.level, level) if was is None else skill.level + level - was
        follows = skill.statistic == statistic and skill.kind in ("skill", "specialisation")
        return (
            replace(skill, level=check_range(to, "level"), source="")
            if follows and to != skill.level
            else skill
        )

    statistics = {**character.statistics, statistic: level}
    return replace(character, statistics=statistics, skills=tuple(map(moved, character.skills)))


def with_skill(character: Character, skill: Skill, level: int) -> Character:
    moved = replace(skill, level=check_range(level, "level"), source="")
    if skill not in character.skills:
        return replace(character, skills=(*character.skills, moved))
    return replace(character, skills=tuple(moved if own == skill else own for own in character.skills))


def skill_points_text(points: int) -> str:
    return f"{points:,} skill point{'' if abs(points) == 1 else 's'}"


def _with_entry(character: Character, entry: LedgerEntry) -> Character:
    ledger, balance = character.ledger, character.skill_points + entry.points
    if max(abs(balance), abs(entry.points)) > MOST_POINTS:
        raise SwodesError(f"That is past the limit of {skill_points_text(MOST_POINTS)}.")
    if gap := unexplained(character):
        ledger += (LedgerEntry(gap, "Balance edited by hand" if ledger else "Opening balance"),)
    return replace(character, skill_points=balance, ledger=(*ledger, entry))


def _shortfall_text(character: Character, purchase: Purchase) -> str:
    costs = [str(step.cost) for step in purchase.steps]
    shown = costs if len(costs) <= 8 else [*costs[:3], "...", costs[-1]]
    working = f" ({' + '.join(shown)})" if len(costs) > 1 else ""
    doing = purchase.reason.replace("Raised", "Raising", 1).replace("Learned", "Learning", 1)
    return (
        f"{doing} costs {skill_points_text(purchase.cost)}{working}, but {character.name} has "
        f"{character.skill_points:,}: {purchase.cost - character.skill_points:,} short."
    )
