"""What a seat sees of vehicles: their crews with each one's buttons, their damage, and rolls in play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from swodes.rules import ships
from swodes.rules.combat import losses
from swodes.rules.combat.losses import Part
from swodes.table.core import dice
from swodes.table.core.pending import RollAddress, RollView, roll_view
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.fight import log_text, member_status, roster
from swodes.table.fight.attack_options import options_of
from swodes.table.fight.roster import FighterState
from swodes.table.ships import attempts, jobs, stations
from swodes.table.ships.jobs import Job
from swodes.table.ships.loss_tables import LossTables, loss_tables
from swodes.table.ships.records import Attempt


@dataclass(frozen=True)
class CrewMember:
    """One who is aboard a vehicle, or one of the party who could be."""

    id: str  # a member's, or a copy's
    fighter: str
    name: str
    station: str  # empty if she has none in this vehicle
    aboard: bool  # she may keep a station while she is elsewhere
    mine: bool
    jobs: tuple[Job, ...]
    spare_jobs: tuple[Job, ...]  # those of the empty stations, which fall to the pilot

    @property
    def title(self) -> str:
        return ships.STATIONS.get(self.station, "")


@dataclass(frozen=True)
class Repair:
    part: Part
    skill: str
    level: int | None  # where only one could do it


@dataclass(frozen=True)
class DamageView:
    """A vehicle's damage, as one who may repair it sees it."""

    vehicle: str  # its id
    name: str
    repairs: tuple[Repair, ...]
    difficulty: str
    mechanics: Mapping[str, str]  # names by id, the likeliest first; empty if nobody can roll
    # The rest is for the GM.
    losable: tuple[Part, ...] = ()
    loss_tables: LossTables | None = None
    payers: Mapping[str, str] = field(default_factory=dict)
    shields_up: bool | None = None  # None if it has none


@dataclass(frozen=True)
class ShipView:
    """One of the party's vehicles."""

    id: str
    stations: Mapping[str, str]  # those to choose from, with their titles
    crew: tuple[CrewMember, ...]
    can_be_boarded: bool  # it cannot during a fight that it is not in
    can_jump: bool

    @property
    def others(self) -> tuple[CrewMember, ...]:
        return tuple(one for one in self.crew if one.station and not one.mine)


@dataclass(frozen=True)
class AttemptView:
    id: str
    headline: str
    result: str
    difficulty: str
    shown: RollView


@dataclass(frozen=True)
class ShipsView:
    party: Mapping[str, ShipView] = field(default_factory=dict)
    damage: Mapping[str, DamageView] = field(default_factory=dict)  # by member; the GM's has the cast's too
    attempts: tuple[AttemptView, ...] = ()

    def may_jump(self, member_id: str, skill: str) -> bool:
        """Says whether this character can answer a call for the skill with a jump."""
        crew = (one for ship in self.party.values() if ship.can_jump for one in ship.crew)
        return skill == ships.JUMP_SKILL and any(one.id == member_id and one.aboard for one in crew)


@dataclass(frozen=True)
class Post:
    """What the fight's panel adds for one who is aboard a vehicle, or who is one."""

    worker: CrewMember | None
    damage: DamageView
    attacks_first: bool  # otherwise her station has other work, and her attack is folded away


def ships_view(state: State, seat: Seat) -> ShipsView:
    owned = (roster.of_member(state, key) for key, member in state.party.items() if member.vehicle)
    vehicles = {vehicle.key: vehicle for vehicle in owned if vehicle}
    marked = member_status.marked_members(state) if seat.gm else {}
    damaged = {key: one for key, one in marked.items() if one.is_vehicle and one.combatant.condition.harmed}
    return ShipsView(
        party={key: _ship_view(state, seat, vehicle) for key, vehicle in vehicles.items()},
        damage={key: damage_view(state, seat, vehicle) for key, vehicle in (vehicles | damaged).items()},
        attempts=_attempt_views(state, seat),
    )


def post_of(state: State, seat: Seat, fighter_id: str) -> Post | None:
    """Returns the post of a fighter that the seat runs, or None if it is on foot."""
    fighter = roster.present(state, fighter_id)
    vehicle = roster.vehicle_of(state, fighter) if fighter and fighter.run_by(seat) else None
    if not (fighter and vehicle):
        return None
    worker = None if fighter.is_vehicle else _crew_member(state, seat, fighter, vehicle)
    inside = roster.is_sheltered(state, fighter)
    has_gun = any(option.mounted for option in options_of(state, fighter))
    attacks_first = not inside or (
        has_gun and (seat.gm or "gunner" in roster.stations_worked(state, fighter))
    )
    return Post(worker, _damage_view(state, vehicle, [fighter]), attacks_first)


def damage_view(state: State, seat: Seat, vehicle: FighterState) -> DamageView:
    """Returns the damage of a vehicle that the seat may know, with those of its own who could repair it."""
    mechanics = [one for one in _mechanics(state, vehicle) if one.run_by(seat)]
    shown = _damage_view(state, vehicle, mechanics)
    if not seat.gm:
        return shown
    sheet, condition = vehicle.combatant.vehicle, vehicle.combatant.condition
    return replace(
        shown,
        losable=() if vehicle.combatant.gone else tuple(losses.parts_to_lose(sheet, condition.damage)),
        loss_tables=loss_tables(state, vehicle),
        payers={key: member.name for key, member in state.party.items() if member.character},
        shields_up=not condition.shields_lowered if sheet.shields else None,
    )


def _damage_view(state: State, vehicle: FighterState, mechanics: Sequence[FighterState]) -> DamageView:
    sheet, damage = vehicle.combatant.vehicle, vehicle.combatant.condition.damage
    able = [] if vehicle.combatant.gone else [one for one in mechanics if not one.cannot_act]
    repairs = tuple(
        Repair(
            part,
            losses.repair_skill(sheet, part.key),
            jobs.repair_level(state, able[0], vehicle, part.key) if len(able) == 1 else None,
        )
        for part in losses.damaged_parts(sheet, damage)
    )
    names = {one.key: "Its own crew" if one.is_vehicle else one.name for one in able}
    return DamageView(vehicle.id, vehicle.name, repairs, losses.repair_difficulty(damage), names)


def _mechanics(state: State, vehicle: FighterState) -> list[FighterState]:
    """Returns who could repair it: the party, best first, and its own crew. Its own side comes first."""
    is_prepared = vehicle.record.encounter and not roster.present(state, vehicle.id)
    if is_prepared or not vehicle.combatant.condition.harmed:
        return []
    party = _characters(state)
    party.sort(key=lambda one: -(jobs.repair_level(state, one, vehicle) or 0))
    others = [*(one for one in roster.crew_of(state, vehicle) if not one.party), vehicle]
    return party + others if roster.party_knows(state, vehicle) else others + party


def _characters(state: State) -> list[FighterState]:
    found = (roster.of_member(state, key) for key, member in state.party.items() if member.character)
    return [one for one in found if one and not one.combatant.gone]


def _ship_view(state: State, seat: Seat, ship: FighterState) -> ShipView:
    crew = tuple(_crew_member(state, seat, one, ship) for one in _characters(state))
    offered = {*ships.stations_of(ship.combatant.vehicle), *(one.station for one in crew)}
    titles = {station: title for station, title in ships.STATIONS.items() if station in offered}
    can_jump = not (ship.combatant.gone or ships.why_no_jump(ship.combatant))
    return ShipView(ship.key, titles, crew, roster.present(state, ship.id) is not None, can_jump)


def _crew_member(state: State, seat: Seat, one: FighterState, vehicle: FighterState) -> CrewMember:
    aboard, mine = one.record.aboard == vehicle.id, one.run_by(seat)
    worked = roster.stations_worked(state, one) if aboard and mine else ()
    return CrewMember(
        id=one.key,
        fighter=one.id,
        name=one.name,
        station=one.record.station if aboard else stations.kept_crew(state, vehicle.key).get(one.key, ""),
        aboard=aboard,
        mine=mine,
        jobs=jobs.jobs_at(state, one, worked[:1]) if worked else (),
        spare_jobs=jobs.jobs_at(state, one, worked[1:]) if worked[1:] else (),
    )


def _attempt_views(state: State, seat: Seat) -> tuple[AttemptView, ...]:
    """Returns those that wait for the seat's dice or points. A player's points are not the GM's to ask."""
    views = []
    for attempt_id, attempt in state.all(Attempt).items():
        pending, waits = attempts.find_roll(state, seat, attempt_id), dice.waiting(attempt.roll)
        if pending is None:
            continue
        is_players = not attempt.roll.secret and any(
            other.runs(attempt.roller) for other in state.all(Seat).values()
        )
        may_spend = not pending.why_not_spend(state.rules) and not (seat.gm and is_players)
        if waits or may_spend:
            address = RollAddress(Attempt.KIND, attempt_id)
            knows_difficulty = seat.gm or not attempt.roll.secret_difficulty
            knows_result = not waits and (seat.gm or not attempt.conceals_result)
            views.append(
                AttemptView(
                    id=attempt_id,
                    headline=attempt.headline,
                    result=attempts.result_words(attempt) if knows_result else "",
                    difficulty=log_text.difficulty_words(attempt.difficulty) if knows_difficulty else "",
                    shown=roll_view(seat, address, attempt.roll, open=True, mine=True, may_spend=may_spend),
                )
            )
    return tuple(views)
