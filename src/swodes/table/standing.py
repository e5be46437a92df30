"""Where fights meet the rest of the table: what a fight leaves on a character, and what it shows."""

from swodes.rules.combat.condition import described
from swodes.rules.combat.terms import penalty
from swodes.table.fight import encounters, roster, view
from swodes.table.fight.records import Deed, Fighter, Health, RealDice
from swodes.table.fight.view import FightView, fight_view
from swodes.table.records import Seat
from swodes.table.state import Action, State

__all__ = ["FightView", "badges", "fight_cue", "fight_view", "forget", "standing_terms"]


def standing_terms(state: State, member_id: str) -> list[tuple[str, int]]:
    """The penalties that join every ordinary roll of this character."""
    figure = next((one for one in roster.on_stage(state) if one.key == member_id), None)
    return list(penalty(roster.condition_of(state, member_id), figure.turn.declared if figure else 1))


def badges(state: State, member_id: str) -> list[str]:
    """A member's condition in a few words each, such as "Wounded"."""
    return described(roster.condition_of(state, member_id))


def fight_cue(seen: FightView, seat: Seat) -> str:
    """A few words that call this seat to the fight page."""
    return view.cue(seen, seat)


def forget(act: Action, member_id: str) -> None:
    """The member is leaving the campaign."""
    encounters.strike(act, [one for one, fighter in act.all(Fighter).items() if fighter.member == member_id])
    for deed_id, deed in act.all(Deed).items():
        if member_id in (deed.actor, deed.target):
            act.delete(Deed, deed_id)
    act.delete(Health, member_id)
    act.delete(RealDice, member_id)
