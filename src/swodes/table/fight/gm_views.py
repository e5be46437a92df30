"""The GM's pages around a fight: the prepared encounters, one encounter, and one fighter."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from swodes.library.records import Book
from swodes.rules.character import Vehicle
from swodes.rules.combat import vehicles, wounds
from swodes.rules.ships import STATIONS, stations_of
from swodes.table.chases.records import Chase
from swodes.table.core.member import Member
from swodes.table.core.seat import GM
from swodes.table.core.state import State
from swodes.table.fight import encounters, rolling, roster
from swodes.table.fight.forecast import Danger, danger
from swodes.table.fight.records import Encounter, Fight, Health
from swodes.table.fight.roster import FighterState
from swodes.table.fight.squads import squad_ids
from swodes.table.fight.view import FighterRow, Squad, by_squad, row_of
from swodes.table.gear.view import has_loot
from swodes.table.ships.view import DamageView, damage_view
from swodes.text.vocabulary import fold

_MOST_DICE_LOST = 30


@dataclass(frozen=True)
class SceneView:
    """What the GM sets once for a whole encounter."""

    id: str
    encounter: Encounter
    chase: Chase | None
    running: bool


@dataclass(frozen=True)
class PreparedEncounter:
    name: str
    scene: SceneView
    foes: Mapping[str, int]  # how many of each
    absent: list[str]  # the party's characters who are not in it


@dataclass(frozen=True)
class Overview:
    running: str  # the id of the encounter that is being played
    prepared: Mapping[str, PreparedEncounter]  # empty during a fight
    loot: Mapping[str, str]  # fighter id -> member id, for each beaten NPC with something to take
    scene: SceneView | None = None  # of the running fight
    medpacs_used: bool = False  # today, on one of the party


@dataclass(frozen=True)
class Candidate:
    """A member that can be added to an encounter."""

    id: str
    label: str
    party: bool


@dataclass(frozen=True)
class StationChoice:
    vehicle: str  # its fighter's id
    station: str
    label: str


@dataclass(frozen=True)
class EncounterView:
    id: str
    name: str
    running: bool
    scene: SceneView
    fighters: Mapping[str, FighterState]
    squads: list[Squad]
    mounts: list[Candidate]  # the cast's vehicles
    stations: list[StationChoice]
    absent_ships: Mapping[str, str]  # the names of the party's vehicles that are not in it, by member
    candidates: list[Candidate]
    danger: Danger


@dataclass(frozen=True)
class FighterView:
    fighter: FighterState
    row: FighterRow
    prepared: bool  # its encounter has not started
    stations: list[StationChoice]
    damage: DamageView | None
    states: tuple[str, ...]
    shield_steps: list[int]  # what is left with each die lost
    maneuverability_steps: list[int]
    real_dice: bool


def overview(state: State) -> Overview:
    if fight := state.get(Fight):
        loot = {
            one.id: one.record.member
            for one in state.derived(roster.current_fighters)
            if one.combatant.out and not one.party and has_loot(state, one.record.member, one.id)
        }
        return Overview(fight.encounter, {}, loot, _scene(state, fight.encounter))
    prepared = {}
    for encounter_id, encounter in state.all(Encounter).items():
        fighters = roster.in_encounter(state, encounter_id)
        foes = Counter(one.combatant.sheet.name for one in fighters if one.record.side == "foes")
        there = {one.record.member for one in fighters}
        absent = [one.name for key, one in state.party.items() if one.character and key not in there]
        prepared[encounter_id] = PreparedEncounter(encounter.name, _scene(state, encounter_id), foes, absent)
    treated = any(one.condition.medpacs for key, one in state.all(Health).items() if key in state.party)
    return Overview("", prepared, {}, medpacs_used=treated)


def _scene(state: State, encounter_id: str) -> SceneView:
    encounter, running = encounters.encounter(state, encounter_id), encounters.is_running(state, encounter_id)
    return SceneView(encounter_id, encounter, state.get(Chase, encounter_id), running)


def encounter_view(state: State, encounter_id: str, query: str = "") -> EncounterView | None:
    """`query` narrows the candidates to those whose name, type or book has each of its words."""
    encounter = state.get(Encounter, encounter_id)
    if encounter is None:
        return None
    fighters = roster.in_encounter(state, encounter_id)
    there = {fighter.record.member for fighter in fighters}
    squads, everyone = squad_ids(fighters), _candidates(state, there, "")
    return EncounterView(
        id=encounter_id,
        name=encounter.name,
        running=encounters.is_running(state, encounter_id),
        scene=_scene(state, encounter_id),
        fighters={fighter.id: fighter for fighter in fighters},
        squads=by_squad(row_of(state, one, gm=True, squad=squads[one.id]) for one in fighters),
        mounts=[one for one in everyone if state.member(one.id).vehicle and not one.party],
        stations=_station_choices(fighters),
        absent_ships={key: one.name for key, one in state.party.items() if one.vehicle and key not in there},
        candidates=_candidates(state, there, query) if query else everyone,
        danger=danger(state, encounter_id),
    )


def fighter_view(state: State, fighter_id: str) -> FighterView | None:
    fighter = roster.find(state, fighter_id)
    if fighter is None:
        return None
    encounter_id = fighter.record.encounter
    return FighterView(
        fighter,
        row_of(state, fighter, gm=True),
        bool(encounter_id) and not encounters.is_running(state, encounter_id),
        _station_choices(roster.in_encounter(state, encounter_id)),
        damage_view(state, GM, fighter) if fighter.is_vehicle else None,
        vehicles.STATES if fighter.is_vehicle else wounds.STATES,
        _steps(fighter, vehicles.shields_left),
        _steps(fighter, vehicles.maneuverability_left),
        rolling.uses_real_dice(state, fighter),
    )


def _station_choices(fighters: list[FighterState]) -> list[StationChoice]:
    """Returns each vehicle's stations: those for which it has work, and any other at which someone sits."""
    taken = {(one.record.aboard, one.record.station) for one in fighters}
    return [
        StationChoice(one.id, station, f"{title} of {one.name}")
        for one in fighters
        if one.is_vehicle
        for station, title in STATIONS.items()
        if station in stations_of(one.combatant.vehicle) or (one.id, station) in taken
    ]


def _candidates(state: State, there: set[str], query: str) -> list[Candidate]:
    members, books, words = state.all(Member), state.all(Book), fold(query).split()
    names, found = Counter(member.name for member in members.values()), []
    for member_id, member in members.items():
        sheet = member.character or member.vehicle
        book = books[member.book].title if member.book in books else ""
        if sheet and not (member.party and member_id in there):
            text = fold(f"{sheet.name} {sheet.type} {book}") if words else ""
            if all(word in text for word in words):
                label = f"{sheet.name} ({book})" if book and names[sheet.name] > 1 else sheet.name
                found.append(Candidate(member_id, label, member.party))
    return sorted(found, key=lambda candidate: candidate.label.lower())


def _steps(fighter: FighterState, left: Callable[[Vehicle, vehicles.Damage], int]) -> list[int]:
    sheet = fighter.combatant.sheet
    if not isinstance(sheet, Vehicle):
        return []
    losses = (vehicles.Damage(shield_dice_lost=n, maneuver_dice_lost=n) for n in range(_MOST_DICE_LOST))
    return list(dict.fromkeys(left(sheet, loss) for loss in losses))
