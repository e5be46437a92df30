"""Who is in a fight, each with their sheet, wounds and turn put together."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from swodes.rules.advancement import award
from swodes.rules.character import Character, Vehicle
from swodes.rules.combat import vehicles
from swodes.rules.combat.condition import UNHARMED, Combatant, Condition
from swodes.rules.combat.damage import result_name
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.gear import belongings, take_item
from swodes.rules.house import HouseRules
from swodes.rules.ships import stations_of
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Forbidden, State
from swodes.table.fight.records import Fight, Fighter, ForcePoint, Health, Turn
from swodes.table.gear.records import Looted
from swodes.table.ships.stations import kept_crew, latest_station

# A hidden fighter and one that never was get the same words.
GONE = "That one is no longer in the fight."

_FRESH_TURN = Turn()


@dataclass(frozen=True)
class FighterState:
    """A fighter's record, joined with its sheet, its condition and its turn."""

    id: str
    key: str  # the id under which its condition and its Force Point are stored
    name: str
    party: bool
    record: Fighter
    combatant: Combatant
    turn: Turn
    mount: str = ""  # the member whose sheet is that of the vehicle that it is aboard

    @property
    def hidden(self) -> bool:
        return self.record.hidden and not self.party

    @property
    def is_vehicle(self) -> bool:
        return isinstance(self.combatant.sheet, Vehicle)

    @property
    def points(self) -> tuple[int, int]:
        """The skill points and the Force Points that it has left."""
        sheet, record = self.combatant.sheet, self.record
        if not isinstance(sheet, Character):
            return 0, 0
        return (
            max(0, sheet.skill_points - record.skill_points_spent),
            max(0, sheet.force_points - record.force_points_spent),
        )

    @property
    def cannot_act(self) -> str:
        """Why it cannot act now; empty if it can."""
        if out := self.combatant.out:
            return f"{self.name} is {'dead' if out == 'killed' else result_name(out)} and cannot act."
        if self.turn.fallen:
            return f"{self.name} has fallen, and loses the rest of this round."
        if self.turn.full_defence:
            return f"{self.name} is in full defence, and can do nothing else this round."
        return ""

    @property
    def group(self) -> tuple[str, bool, str]:
        """Equal for all of one stat block who roll initiative together."""
        return (self.id if self.party else self.record.member, self.hidden, self.record.side)

    @property
    def squad(self) -> tuple[object, ...]:
        """Equal for all of a group who travel alike, and so are listed, attack and give chase together."""
        return (*self.group, self.mount, self.record.gap)

    @property
    def open(self) -> bool:
        """Whether it is a vehicle whose riders can be shot at."""
        sheet, ruled = self.combatant.sheet, self.record.open
        return isinstance(sheet, Vehicle) and (vehicles.is_open(sheet) if ruled is None else ruled)

    def why_not_pay(self, rules: HouseRules) -> str:
        """Returns why it cannot spend skill points on a roll, or nothing if it can."""
        if self.is_vehicle:
            return "Skill points cannot help that roll."
        if self.combatant.gone:
            return self.cannot_act
        if self.combatant.force_point and not rules.spend_with_force_point:
            return "Skill points cannot be spent in the same round as a Force Point."
        if self.points[0] < rules.spend_cost:
            return f"That costs {rules.spend_cost} skill points, and {self.name} has {self.points[0]}."
        return ""

    def pay(self, act: Action, points: int, reason: str) -> None:
        """Takes skill points from its sheet or, if it is a copy, from its own share."""
        if self.record.copy:
            change(act, self, skill_points_spent=self.record.skill_points_spent + points)
        else:
            act.put_sheet(self.key, award(act.character(self.key), -points, reason))
        if self.record.encounter:
            act.put(self.id, replace(self.turn, spent=True))

    def run_by(self, seat: Seat) -> bool:
        return seat.gm or (self.party and seat.runs(self.record.member))


def condition_of(state: State, key: str) -> Condition:
    health = state.get(Health, key)
    return health.condition if health else UNHARMED


def put_condition(act: Action, fighter: FighterState, condition: Condition) -> None:
    if condition == UNHARMED:
        act.delete(Health, fighter.key)
    else:
        act.put(fighter.key, Health(condition))


def change(act: Action, fighter: FighterState, **fields: Any) -> None:
    act.put(fighter.id, replace(require_record(act, fighter), **fields))


def require_record(act: Action, fighter: FighterState) -> Fighter:
    """Returns a fighter's stored record. Between fights the party has none."""
    record = act.get(Fighter, fighter.id)
    if record is None:
        raise SwodesError("That needs a fight. Start one first.")
    return record


def find(state: State, fighter_id: str) -> FighterState | None:
    """A fighter of any encounter; or, between fights, one of the party by its member id."""
    if record := state.get(Fighter, fighter_id):
        return _join(state, fighter_id, record)
    member = state.get(Member, fighter_id)
    return of_member(state, fighter_id) if member and member.party and not state.get(Fight) else None


def of_member(state: State, member_id: str) -> FighterState | None:
    """The member itself and no copy: its fighter if it is in the running fight, or else a stand-in.

    Between fights, a stand-in sits in the seat that it keeps.
    """
    fighter_id = originals(state).get(member_id)
    if fighter_id:
        return find(state, fighter_id)
    member = state.get(Member, member_id)
    if member is None:
        return None
    record = Fighter("", member_id, side="party", hidden=member.hidden)
    kept = None if state.get(Fight) else latest_station(state, member_id)
    return _join(state, member_id, record.seated(kept.ship, kept.station) if kept else record)


def of_key(state: State, key: str) -> FighterState | None:
    """Returns a fighter of the running fight by its own id, or any member by its."""
    return present(state, key) or of_member(state, key)


def originals(state: State) -> Mapping[str, str]:
    """Member id -> fighter id, for those in the running fight who are not copies."""
    return state.derived(_originals)


def _originals(state: State) -> dict[str, str]:
    fight = state.get(Fight)
    return {
        record.member: fighter_id
        for fighter_id, record in (state.all(Fighter) if fight else {}).items()
        if fight and record.encounter == fight.encounter and not record.copy
    }


def _join(state: State, fighter_id: str, record: Fighter) -> FighterState | None:
    member = state.get(Member, record.member)
    sheet = member and (member.character or member.vehicle)
    if not (member and sheet):
        return None
    if isinstance(sheet, Character) and (looted := state.get(Looted, fighter_id)):
        sheet = _without(sheet, looted)
    key = fighter_id if record.copy else record.member
    condition = condition_of(state, key)
    combatant = Combatant(sheet, condition, state.get(ForcePoint, key) is not None, record.crew_level)
    name, party = f"{sheet.name} {record.tag}".strip(), member.party and not record.copy
    vehicle = state.get(Fighter, record.aboard) if record.aboard else None
    turn = state.get(Turn, fighter_id) or _FRESH_TURN
    return FighterState(
        fighter_id, key, name, party, record, combatant, turn, vehicle.member if vehicle else ""
    )


def _without(character: Character, looted: Looted) -> Character:
    """Returns the sheet less what was taken from this fighter, or used up by it."""
    owned = belongings(character)
    for key, count in Counter(looted.taken).items():
        if key in owned and owned[key].quantity:
            character = take_item(character, key, min(count, owned[key].quantity))[0]
    return character


def in_encounter(state: State, encounter: str) -> list[FighterState]:
    """An encounter's fighters, in the order that they joined."""
    found = (find(state, one) for one, record in state.all(Fighter).items() if record.encounter == encounter)
    return sorted(filter(None, found), key=lambda fighter: fighter.record.joined)


def current_fighters(state: State) -> list[FighterState]:
    """The fighters of the running fight; or, between fights, the party, who may still need first aid."""
    if fight := state.get(Fight):
        return in_encounter(state, fight.encounter)
    return list(filter(None, (find(state, member_id) for member_id in state.party)))


def present_ids(state: State) -> set[str]:
    """Returns the ids of `current_fighters`, without the work of joining their records."""
    if fight := state.get(Fight):
        return {one for one, record in state.all(Fighter).items() if record.encounter == fight.encounter}
    return set(state.party)


def condition_keys(state: State) -> set[str]:
    """Returns every id under which wounds, a Force Point or a power may be stored."""
    return {*state.all(Member), *state.all(Fighter)}


def present(state: State, fighter_id: str) -> FighterState | None:
    """The fighter, if it is among `current_fighters`."""
    fighter, fight = find(state, fighter_id), state.get(Fight)
    return fighter if fighter and fighter.record.encounter == (fight.encounter if fight else "") else None


def get(state: State, fighter_id: str) -> FighterState:
    """Like `find`, but a missing fighter is an error. It checks no seat."""
    if fighter := find(state, fighter_id):
        return fighter
    raise OutOfDate(GONE)


def get_visible(act: Action, fighter_id: str) -> FighterState:
    """A current fighter that the acting seat can see."""
    fighter = present(act, fighter_id)
    if fighter is None or (fighter.hidden and not act.seat.gm):
        raise OutOfDate(GONE)
    return fighter


def get_own(act: Action, fighter_id: str) -> FighterState:
    """A current fighter that the acting seat runs."""
    fighter = present(act, fighter_id)
    if fighter and fighter.run_by(act.seat):
        return fighter
    raise OutOfDate(GONE) if act.seat.gm else Forbidden("That is not your character in this fight.")


def running_fight(state: State) -> Fight:
    if fight := state.get(Fight):
        return fight
    raise SwodesError("No fight is on.")


def vehicle_of(state: State, fighter: FighterState) -> FighterState | None:
    """The vehicle that it is aboard, or is."""
    return (
        fighter
        if fighter.is_vehicle
        else find(state, fighter.record.aboard)
        if fighter.record.aboard
        else None
    )


def is_sheltered(state: State, fighter: FighterState) -> bool:
    """Whether it is inside a closed vehicle, which takes the shots in its place."""
    vehicle = None if fighter.is_vehicle else vehicle_of(state, fighter)
    return vehicle is not None and not (vehicle.open or vehicle.combatant.out)


def crew_of(state: State, vehicle: FighterState) -> list[FighterState]:
    if not vehicle.record.encounter:
        kept = (of_member(state, member_id) for member_id in kept_crew(state, vehicle.id))
        return [one for one in kept if one and one.record.aboard == vehicle.id]
    aboard = (find(state, one) for one, record in state.all(Fighter).items() if record.aboard == vehicle.id)
    return list(filter(None, aboard))


def travelling_with(state: State, fighter: FighterState) -> list[FighterState]:
    """Returns the fighter's vehicle followed by all aboard it, or else the fighter alone."""
    vehicle = vehicle_of(state, fighter)
    return [vehicle, *crew_of(state, vehicle)] if vehicle else [fighter]


def is_empty(state: State, fighter: FighterState) -> bool:
    """Says whether it is a vehicle with nobody in it who can act. One from the cast may have its own crew."""
    if not fighter.is_vehicle:
        return False
    crew = crew_of(state, fighter)
    if any(not one.combatant.out for one in crew):
        return False
    if fighter.party or any(one.record.pilot for one in crew):
        return True
    has_own_crew = bool(fighter.combatant.vehicle.crew_skills) or fighter.record.crew_level is not None
    return fighter.record.side == "party" and not has_own_crew


def stations_worked(state: State, fighter: FighterState) -> tuple[str, ...]:
    """Returns its own station, followed for a pilot by those where nobody who is conscious sits."""
    vehicle = None if fighter.is_vehicle else vehicle_of(state, fighter)
    if vehicle is None or not fighter.record.pilot:
        return (fighter.record.station,) if vehicle else ()
    taken = {one.record.station for one in crew_of(state, vehicle) if not one.combatant.out}
    taken |= {"pilot", "passenger"}
    return ("pilot", *(one for one in stations_of(vehicle.combatant.vehicle) if one not in taken))


def party_knows(state: State, vehicle: FighterState) -> bool:
    """Says whether the players know a vehicle from within: it is theirs, or it carries one of them now."""
    if vehicle.party:
        return True
    return present(state, vehicle.id) is not None and any(one.party for one in crew_of(state, vehicle))


def pilot_of(state: State, vehicle: FighterState) -> FighterState:
    """The vehicle's pilot; or, with none named, the vehicle, which its own crew flies."""
    return next((fighter for fighter in crew_of(state, vehicle) if fighter.record.pilot), vehicle)


def turn_order(everyone: Iterable[FighterState]) -> list[FighterState]:
    """Those who take turns, by initiative. The party wins ties, and a piloted vehicle has no turn."""
    listing = list(everyone)
    piloted = {fighter.record.aboard for fighter in listing if fighter.record.pilot}
    return sorted(
        (fighter for fighter in listing if fighter.id not in piloted),
        key=lambda one: (one.record.initiative is None, -(one.record.initiative or 0), not one.party),
    )


def whose_turn(order: Iterable[FighterState]) -> FighterState | None:
    """Returns the first in `order` who has yet to act. An ambusher's first action comes before all others."""
    waiting = (fighter for fighter in order if not (fighter.turn.done or fighter.cannot_act))
    return min(waiting, key=lambda fighter: not fighter.turn.ambush, default=None)
