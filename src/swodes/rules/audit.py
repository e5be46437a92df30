"""Checking a character that may have been edited by hand: undo the ledger, then measure what is left."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from swodes.rules import skills
from swodes.rules.advancement import Raisable, step_cost, unexplained, with_skill, with_statistic
from swodes.rules.character import STATISTICS, Character, LedgerEntry
from swodes.rules.checks import check, find_skill, titled, usual
from swodes.rules.creation import Budget, measure
from swodes.rules.credits import unexplained_credits
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.powers import too_many_powers


@dataclass(frozen=True)
class Audit:
    problems: tuple[str, ...]  # against the rules
    notes: tuple[str, ...]  # allowed, but worth a GM's glance
    budget: Budget | None  # None for a converted character


def audit(character: Character, rules: HouseRules) -> Audit:
    problems, notes = list(_unknown_names(character)), list[str]()
    if not character.name.strip():
        problems.append("name is empty.")
    if (gap := unexplained(character)) and (character.ledger or character.creation):
        balance = character.skill_points
        problems.append(f"skill_points is {balance}, but the ledger adds up to {balance - gap}.")
    if character.credit_ledger and (gap := unexplained_credits(character)):
        notes.append(f"credits is {character.credits}, but its ledger adds up to {character.credits - gap}.")
    if character.skill_points < 0:
        notes.append(f"{character.name} owes {-character.skill_points} skill points.")
    notes += [f"Ledger: {row.reason}, {row.points:+}." for row in character.ledger if "by hand" in row.reason]
    start = character
    for entry in reversed(character.ledger):
        if entry.raised and entry.to is not None:
            start = _undo_purchase(start, entry, entry.to, rules, problems, notes)
    if character.creation is None:
        return Audit(tuple(problems), tuple(notes), None)
    if warning := too_many_powers(character):
        notes.append(warning)
    problems += [f"statistics.{name} is missing." for name in STATISTICS if name not in character.statistics]
    budget = measure(start, character.creation, rules)
    if character.creation.overridden:
        notes += [f"The GM's override: {breach}" for breach in budget.breaches]
    else:
        problems += [f"At creation: {breach}" for breach in budget.breaches]
    return Audit(tuple(problems), tuple(notes), budget)


def _undo_purchase(
    character: Character,
    entry: LedgerEntry,
    to: int,
    rules: HouseRules,
    problems: list[str],
    notes: list[str],
) -> Character:
    """The character before this purchase."""
    name, skill = entry.raised, find_skill(character, entry.raised)
    level = skill.level if skill else character.statistics.get(name)
    if level is None:
        problems.append(f"The ledger raised {name} to {to}, but the character does not have it.")
        return character
    if level != to:
        way = "higher" if level > to else "lower"
        problems.append(
            f"{titled(name)} is {abs(level - to)} {way} than the ledger explains: it was raised to {to}."
        )
    if entry.was is None:
        return replace(character, skills=tuple(own for own in character.skills if own != skill))
    kind: Raisable = skill.kind if skill else "statistic"
    cost = sum(step_cost(kind, reached, rules) for reached in range(entry.was + 1, to + 1))
    if cost != -entry.points:  # a gift, or other house rules at the time
        notes.append(f"Ledger: {entry.reason} for {-entry.points}, where these rules charge {cost}.")
    return with_skill(character, skill, entry.was) if skill else with_statistic(character, name, entry.was)


def _unknown_names(character: Character) -> Iterator[str]:
    """A mistyped name here would leave a bonus out of every roll."""
    uses = [(weapon.name, weapon.skill) for weapon in character.weapons if weapon.skill]
    uses += [(gear.name, name) for gear in character.gear for name in gear.skills]
    uses += [(skill.name, name) for skill in character.skills for name in skill.prerequisites]
    for owner, name in uses:
        try:
            if usual(name) is None and skills.usual_statistic(name) is None:
                check(character, name)
        except SwodesError:
            hint = skills.suggestion(name, (skill.name for skill in character.skills))
            yield f"{titled(owner)} names {quoted(name)}, which is not a skill.{hint}"
    for gear in character.gear:
        if gear.bonus and not gear.skills:
            yield f"{titled(gear.name)} has a bonus, but no skills for it to join."
