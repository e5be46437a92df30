"""Recovery from wounds once the fighting is over: by rest, in bacta, or by droid repair."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from swodes.rules.amounts import Amount
from swodes.rules.combat.condition import Combatant, Condition
from swodes.rules.combat.wounds import STATES, Wounds, first_aid_difficulty
from swodes.rules.purposes import Situation, SkillRoll, Terms
from swodes.rules.terms import terms

Cure = Literal["rest", "bacta", "repair"]

SKILLS: Mapping[Cure, str] = {"rest": "strength", "bacta": "medicine", "repair": "droid repair"}


class Recovery(NamedTuple):
    """What it takes to recover from one state."""

    rest: str
    improves_at: int  # the least Strength total that does
    bacta: Amount

    def bacta_lasts_a_day(self, rolled: int) -> bool:
        """Returns whether a stay in bacta for which this total was rolled runs into another day."""
        return self.bacta.unit == "days" or rolled >= _HOURS_IN_A_DAY


RECOVERIES = {
    "wounded": Recovery("3 days", 7, Amount.parse("1D hours")),
    "wounded_twice": Recovery("3 days", 7, Amount.parse("1D hours")),
    "incapacitated": Recovery("2 weeks", 9, Amount.parse("4D hours")),
    "mortally_wounded": Recovery("35 days", 9, Amount.parse("1D days")),
}
REST_WORSENS_BY = 3  # a miss by this much or more: 4 against 7, and 6 against 9

_HOURS_IN_A_DAY = 24
_BACTA_DIFFICULTY = "Very Easy"


def cure_terms(cure: Cure, roller: Combatant, modifiers: Terms = ()) -> Terms:
    """Returns the terms of the roll. Nothing that lasts a round joins it, and wounds do not hinder rest."""
    condition = Condition() if cure == "rest" else Condition(wounds=roller.condition.wounds)
    return terms(Combatant(roller.sheet, condition), SkillRoll(SKILLS[cure]), Situation(modifiers=modifiers))


def cure_difficulty(cure: Cure, state: str, difficulties: Mapping[str, int]) -> int:
    """Returns the least total that helps. A droid is as hard to mend as a person is to give first aid."""
    if cure == "rest":
        return RECOVERIES[state].improves_at
    name = _BACTA_DIFFICULTY if cure == "bacta" else first_aid_difficulty(Wounds(state))
    assert name
    return difficulties[name]


def state_after(cure: Cure, state: str, margin: int) -> str:
    """Returns the patient's state after a roll with that margin. Only rest can make it worse."""
    if margin >= 0:
        return "healthy" if cure == "bacta" else STATES[STATES.index(state) - 1]
    if cure == "rest" and margin <= -REST_WORSENS_BY:
        return STATES[STATES.index(state) + 1]
    return state


def is_better(state: str, than: str) -> bool:
    return STATES.index(state) < STATES.index(than)


def wounds_after(wounds: Wounds, state: str) -> Wounds:
    """Returns the wounds once time has passed. Stuns are gone, and nobody has begun to die by the round."""
    if wounds.dying and state == wounds.state:
        return wounds
    return Wounds(state, stable=state == "mortally_wounded")
