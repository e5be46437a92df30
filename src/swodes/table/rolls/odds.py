"""The chances that the odds page draws, with the D6 game's beside them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from swodes.rules import d6
from swodes.rules.dice import LEVEL_OFFSET, DiceCode
from swodes.rules.effort import USUAL_EFFORT, Effort
from swodes.rules.errors import SwodesError
from swodes.rules.notation import Score, looks_like_level, parse_level
from swodes.rules.odds import chance
from swodes.rules.purposes import Term, Terms
from swodes.rules.terms import effort_terms, total, with_modifiers
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.rolls.skills import best_skill, require_conscious

_MOST_D6_DICE = 40  # no table throws more, and the sum grows slow
_SPAN = 35


class Chances(NamedTuple):
    calm: Fraction
    stressed: Fraction
    d6: Fraction | None
    wild: Fraction | None


@dataclass(frozen=True)
class Odds:
    title: str
    level: int
    modifier: int
    code: DiceCode | None  # the dice that a D6 player would pick up
    flat: int  # and the plain number that joins them

    def against(self, difficulty: int) -> Chances:
        calm, stressed = (
            chance(self.level, difficulty, stress=stress, modifier=self.modifier) for stress in (False, True)
        )
        plain, wild = (
            d6.chance(self.code, difficulty, wild=wild, modifier=self.flat) if self.code else None
            for wild in (False, True)
        )
        return Chances(calm, stressed, plain, wild)


def find_odds(
    state: State, seat: Seat, asked: str, modifier: Score, effort: Effort = USUAL_EFFORT
) -> tuple[list[Odds], list[str]]:
    """The odds of a typed level, or of the seat's characters in a skill; and why any has none."""
    if looks_like_level(asked):
        typed = parse_level(asked)
        in_d6 = typed if typed.code else _in_dice(typed.level, ())
        level = (Term("Level", typed.level),)
        return [_make_odds(f"Level {typed.level}", level, in_d6, modifier, effort)], []
    shown, problems = [], []
    for member_id, member in state.party.items():
        if member.character and seat.runs(member_id):
            try:
                require_conscious(state, member_id)
                rolled = best_skill(state, member_id, [asked])[1]
            except SwodesError as error:
                problems.append(str(error))
                continue
            in_d6 = _in_dice(rolled[0].value, [value for _, value in rolled[1:]])
            title = f"{member.name}: {rolled[0].label} {rolled[0].value}"
            shown.append(_make_odds(title, rolled, in_d6, modifier, effort))
    return shown, problems if shown or problems else ["There is no character to ask about. Give a level."]


def party_chances(state: State, skill: str, difficulty: int) -> list[tuple[str, Fraction | None]]:
    """Each character's chance as the scene and their wounds stand. None where they cannot roll the skill."""
    chances: list[tuple[str, Fraction | None]] = []
    for member_id, member in state.party.items():
        if member.character:
            try:
                require_conscious(state, member_id)
                score = total(best_skill(state, member_id, [skill])[1])
                chances.append((member.name, chance(score, difficulty, stress=state.stress)))
            except SwodesError:
                chances.append((member.name, None))
    return chances


def _in_dice(level: int, bonuses: Sequence[int]) -> Score:
    """The dice codes that convert to a level and its bonuses."""
    return Score(tuple(map(DiceCode.from_bonus, (level + LEVEL_OFFSET, *bonuses))))


def _make_odds(title: str, rolled: Terms, in_d6: Score, modifier: Score, effort: Effort) -> Odds:
    """Returns the odds of a roll with its modifier and effort. A rushed one has no dice to compare with."""
    level, *joining = with_modifiers(rolled, effort_terms(effort))
    in_d6 += modifier + Score((effort.dice,) if effort.dice.bonus else ())
    code = None if effort.rushed else d6.handful(*in_d6.codes)
    return Odds(
        title,
        level.value,
        total(joining) + modifier.bonus,
        code if code and code.dice <= _MOST_D6_DICE else None,
        in_d6.flat,
    )


def charted_difficulties(odds: Iterable[Odds]) -> range:
    """One scale for all the charts, so that they can be compared."""
    best = max((each.level + each.modifier for each in odds), default=0)
    first = 5 * max(0, min(best - 16, 9_960) // 5)
    return range(first, first + _SPAN + 1)
