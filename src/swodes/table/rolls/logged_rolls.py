"""Making a roll for the log, and paying for one with skill points or a Force Point."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from swodes.rules.advancement import award
from swodes.rules.difficulty import hardest_beaten
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.rules.rolls import outcome_of, roll
from swodes.table.core.log import LoggedRoll
from swodes.table.core.state import Action
from swodes.table.fight.records import ForcePoint

SPENT = "Skill points"  # the label of the term that they buy


def make_logged_roll(
    act: Action,
    who: str,
    label: str,
    terms: Iterable[tuple[str, int]],
    *,
    stress: bool,
    faces: Sequence[int] | None = None,
    difficulty: int | None = None,
) -> LoggedRoll:
    """The first term is the level. `faces` are real dice."""
    listed = tuple((name, value) for name, value in terms)
    modifier = sum(value for _, value in listed[1:])
    rolled = roll(
        listed[0][1], stress=stress, modifier=modifier, difficulty=difficulty, faces=faces, rng=act.rng
    )
    real = faces is not None
    throw = LoggedRoll(who, label, rolled.faces, rolled.die, listed, rolled.total, stress, real, difficulty)
    return judged(throw, act.rules)


def judged(throw: LoggedRoll, rules: HouseRules) -> LoggedRoll:
    """With the total and the result that its die and terms now give."""
    total = throw.die + sum(value for _, value in throw.terms)
    outcome = None if throw.difficulty is None else outcome_of(total, throw.difficulty, rules.fumbles)
    return replace(throw, total=total, outcome=outcome, beats=hardest_beaten(total, rules.difficulties))


def with_spend(throw: LoggedRoll, rules: HouseRules) -> LoggedRoll:
    """One more spend of skill points. They all make one term."""
    bought = rules.spend_bonus + sum(value for label, value in throw.terms if label == SPENT)
    terms = (*(term for term in throw.terms if term[0] != SPENT), (SPENT, bought))
    return replace(throw, terms=terms, total=throw.total + rules.spend_bonus, spends=throw.spends + 1)


def pay_skill_points(act: Action, member_id: str, points: int, reason: str) -> None:
    act.put_sheet(member_id, award(act.character(member_id), -points, reason))


def use_force_point(act: Action, member_id: str) -> None:
    """Pay for one, unless one already lasts this round."""
    character = act.character(member_id)
    if act.get(ForcePoint, member_id):
        return
    if character.force_points < 1:
        raise SwodesError(f"{character.name} has no Force Point to spend.")
    act.put_sheet(member_id, replace(character, force_points=character.force_points - 1))
    act.put(member_id, ForcePoint())
