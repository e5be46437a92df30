"""Who is in a fight, each with their sheet, wounds and turn put together."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from swodes.rules.character import Character, Vehicle
from swodes.rules.combat.condition import Combatant, Condition
from swodes.rules.combat.damage import result_name
from swodes.rules.errors import SwodesError
from swodes.table.fight.records import Fight, Fighter, Health, Turn
from swodes.table.records.members import Member
from swodes.table.records.rolls import ForcePoint
from swodes.table.records.seats import Seat
from swodes.table.state import Action, Forbidden, State

# A hidden fighter and one that never was get the same words.
GONE = "That one is no longer in the fight."

_WELL, _FRESH_TURN = Condition(), Turn()


@dataclass(frozen=True)
class FighterState:
    id: str
    key: str  # the id of its wounds and its Force Point
    name: str
    party: bool
    fighter: Fighter
    who: Combatant
    turn: Turn

    @property
    def hidden(self) -> bool:
        return self.fighter.hidden and not self.party

    @property
    def vehicle(self) -> bool:
        return isinstance(self.who.sheet, Vehicle)

    @property
    def points(self) -> tuple[int, int]:
        """The skill points and the Force Points that it has left."""
        sheet, fighter = self.who.sheet, self.fighter
        if not isinstance(sheet, Character):
            return 0, 0
        return (
            max(0, sheet.skill_points - fighter.skill_points_spent),
            max(0, sheet.force_points - fighter.force_points_spent),
        )

    @property
    def hindrance(self) -> str:
        """Why it cannot act now, if it cannot."""
        if out := self.who.out:
            return f"{self.name} is {'dead' if out == 'killed' else result_name(out)} and cannot act."
        if self.turn.fallen:
            return f"{self.name} has fallen, and loses the rest of this round."
        if self.turn.full_defence:
            return f"{self.name} is in full defence, and can do nothing else this round."
        return ""

    def run_by(self, seat: Seat) -> bool:
        return seat.gm or (self.party and seat.runs(self.fighter.member))


def condition_of(state: State, key: str) -> Condition:
    health = state.get(Health, key)
    return health.condition if health else _WELL


def put_condition(act: Action, key: str, condition: Condition) -> None:
    if condition == _WELL:
        act.delete(Health, key)
    else:
        act.put(key, Health(condition))


def change(act: Action, figure: FighterState, **fields: Any) -> None:
    """Change a fighter's own record. Between fights the party has none."""
    fighter = act.get(Fighter, figure.id)
    if fighter is None:
        raise SwodesError("That needs a fight. Start one first.")
    act.put(figure.id, replace(fighter, **fields))


def find(state: State, figure_id: str) -> FighterState | None:
    """A fighter of any encounter; or, between fights, one of the party by its own id."""
    fighter = state.get(Fighter, figure_id)
    member = state.get(Member, fighter.member if fighter else figure_id)
    sheet = member and (member.character or member.vehicle)
    if not (member and sheet and (fighter or (member.party and not state.get(Fight)))):
        return None
    fighter = fighter or Fighter("", figure_id, side="party")
    key = figure_id if fighter.copy else fighter.member
    force_point = state.get(ForcePoint, key) is not None
    who = Combatant(
        sheet, condition_of(state, key), force_point, fighter.lightsaber_combat, fighter.crew_level
    )
    name, party = f"{sheet.name} {fighter.tag}".strip(), member.party and not fighter.copy
    return FighterState(figure_id, key, name, party, fighter, who, state.get(Turn, figure_id) or _FRESH_TURN)


def figures(state: State, encounter: str) -> list[FighterState]:
    """In the order that they joined."""
    found = (
        find(state, one) for one, fighter in state.all(Fighter).items() if fighter.encounter == encounter
    )
    return sorted(filter(None, found), key=lambda figure: figure.fighter.joined)


def on_stage(state: State) -> list[FighterState]:
    """Those in the fight; or, between fights, the party, who may still need first aid."""
    if fight := state.get(Fight):
        return figures(state, fight.encounter)
    return list(filter(None, (find(state, member_id) for member_id in state.party)))


def present(state: State, figure_id: str) -> FighterState | None:
    figure, fight = find(state, figure_id), state.get(Fight)
    return figure if figure and figure.fighter.encounter == (fight.encounter if fight else "") else None


def listed(state: State, figure_id: str) -> FighterState:
    """For the GM, who may also change an encounter that is only prepared."""
    if figure := find(state, figure_id):
        return figure
    raise SwodesError(GONE)


def seen(act: Action, figure_id: str) -> FighterState:
    figure = present(act, figure_id)
    if figure is None or (figure.hidden and not act.seat.gm):
        raise SwodesError(GONE)
    return figure


def own(act: Action, figure_id: str) -> FighterState:
    figure = present(act, figure_id)
    if figure and figure.run_by(act.seat):
        return figure
    raise SwodesError(GONE) if act.seat.gm else Forbidden("That is not your character in this fight.")


def the_fight(state: State) -> Fight:
    if fight := state.get(Fight):
        return fight
    raise SwodesError("No fight is on.")


def craft_of(state: State, figure: FighterState) -> FighterState | None:
    """The vehicle that it is aboard, or is."""
    return figure if figure.vehicle else find(state, figure.fighter.aboard) if figure.fighter.aboard else None


def crew_of(state: State, craft: FighterState) -> list[FighterState]:
    aboard = (find(state, one) for one, fighter in state.all(Fighter).items() if fighter.aboard == craft.id)
    return list(filter(None, aboard))


def pilot_of(state: State, craft: FighterState) -> FighterState:
    """With nobody named, a vehicle's own crew flies it."""
    return next((figure for figure in crew_of(state, craft) if figure.fighter.pilot), craft)


def takes_turns(everyone: Iterable[FighterState]) -> list[FighterState]:
    """In order of initiative. A vehicle with a pilot acts through those aboard; the party wins ties."""
    listing = list(everyone)
    piloted = {figure.fighter.aboard for figure in listing if figure.fighter.pilot}
    return sorted(
        (figure for figure in listing if figure.id not in piloted),
        key=lambda one: (one.fighter.initiative is None, -(one.fighter.initiative or 0), not one.party),
    )


def whose_turn(order: Iterable[FighterState]) -> FighterState | None:
    """Given only those that a seat can see, this passes over the hidden without a trace."""
    return next((figure for figure in order if not (figure.turn.done or figure.hindrance)), None)
