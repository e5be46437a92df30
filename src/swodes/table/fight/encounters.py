"""Preparing an encounter: who is in it, under what name, hidden or not, and aboard what."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import count as counting

from swodes.rules.combat.attack import require_range
from swodes.rules.combat.vehicles import cover_dice
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.rules.ships import STATIONS
from swodes.table.core.feature import clean_up
from swodes.table.core.state import Action, State
from swodes.table.fight import roster
from swodes.table.fight.records import Encounter, Fight, Fighter, Side
from swodes.table.fight.roster import FighterState, change
from swodes.table.fight.squads import squad_of
from swodes.table.ships.stations import keep_station, kept_crew

MOST_FIGHTERS = 200
_LONGEST_NAME = 80


def new_encounter(act: Action, name: str = "") -> str:
    """Make an encounter that holds the party's living characters, and return its id."""
    encounter_id = act.add(Encounter(name[:_LONGEST_NAME] or f"Encounter {len(act.all(Encounter)) + 1}"))
    for member_id, member in act.party.items():
        if member.character and roster.condition_of(act, member_id).wounds.state != "killed":
            _add_fighter(act, Fighter(encounter_id, member_id, act.new_id(), "party"))
    act.label = f"Prepared {encounter(act, encounter_id).name}"
    return encounter_id


def encounter(state: State, encounter_id: str) -> Encounter:
    if found := state.get(Encounter, encounter_id):
        return found
    raise OutOfDate("That encounter is no longer in the campaign.")


def rename_encounter(act: Action, encounter_id: str, name: str) -> None:
    old = encounter(act, encounter_id)
    act.put(encounter_id, replace(old, name=name[:_LONGEST_NAME] or old.name))


def set_range(act: Action, encounter_id: str, distance: str) -> None:
    """Sets the range of everyone's next attack, and of those who join later."""
    require_range(distance)
    act.put(encounter_id, replace(encounter(act, encounter_id), range=distance))
    for fighter in roster.in_encounter(act, encounter_id):
        change(act, fighter, range=distance)
    act.label = f"Set the range to {distance}"


def set_surprise(act: Action, encounter_id: str, ambushers: Side | None) -> None:
    """Says which side, if any, is to start the fight with surprise."""
    if is_running(act, encounter_id):
        raise OutOfDate("That fight has started, so it is too late for surprise.")
    act.put(encounter_id, replace(encounter(act, encounter_id), ambushers=ambushers))
    act.label = "Changed who starts with surprise"


def delete_encounter(act: Action, encounter_id: str) -> None:
    act.label = f"Deleted {encounter(act, encounter_id).name}"
    if is_running(act, encounter_id):
        raise SwodesError("That fight is on. End it first.")
    remove_encounter(act, encounter_id)


def remove_encounter(act: Action, encounter_id: str) -> None:
    """Removes an encounter with its fighters. A member's own wounds stay."""
    act.delete(Encounter, encounter_id)
    clean_up(act)


def is_running(state: State, encounter_id: str) -> bool:
    fight = state.get(Fight)
    return fight is not None and fight.encounter == encounter_id


def add_to_encounter(act: Action, encounter_id: str, member_id: str, count: int, hidden: bool) -> list[str]:
    """Add fighters and return their ids. A lone NPC is itself and keeps its wounds; several are copies."""
    encounter(act, encounter_id)
    member, there = act.member(member_id), roster.in_encounter(act, encounter_id)
    again = any(fighter.record.member == member_id for fighter in there)
    if member.species:
        raise SwodesError(f"{member.name} is a species. Make a character of it first.")
    if member.party and (again or count != 1 or hidden):
        raise SwodesError(f"{member.name} is one of the party, so joins a fight once, and in plain sight.")
    if not 1 <= count <= MOST_FIGHTERS - len(there):
        raise SwodesError(f"Add at least 1, and no more than make {MOST_FIGHTERS} in the encounter.")
    record = Fighter(
        encounter=encounter_id,
        member=member_id,
        side="party" if member.party else "foes",
        copy=count > 1 or again,
        hidden=hidden,
        range=encounter(act, encounter_id).range,
    )
    group = (one.record for one in there if one.group == (member_id, hidden, record.side))
    record = replace(record, crew_level=next(group, record).crew_level)
    added = [_add_fighter(act, replace(record, joined=act.new_id())) for _ in range(count)]
    replace_casualties(act, added)
    number_copies(act, encounter_id, added)
    if member.party:
        _take_kept_stations(act, encounter_id, member_id)
    act.label = f"Added {f'{count} of ' if count > 1 else ''}{member.name} to the encounter"
    return added


def add_mounts(act: Action, rider_ids: list[str], vehicle_id: str) -> list[str]:
    """Adds one of the vehicle for each rider, who becomes its pilot, and returns the vehicles' ids."""
    first, label, vehicle = roster.get(act, rider_ids[0]), act.label, act.vehicle(vehicle_id)
    mounts = add_to_encounter(act, first.record.encounter, vehicle_id, len(rider_ids), first.hidden)
    for rider_id, mount_id in zip(rider_ids, mounts, strict=True):
        board(act, rider_id, mount_id, "pilot")
    act.label = f"{label}, on {vehicle.name}"
    return mounts


def replace_casualties(act: Action, fighter_ids: Iterable[str]) -> None:
    """Turn each lone NPC that an earlier fight put out into a fresh copy."""
    for fighter_id in fighter_ids:
        fighter = roster.get(act, fighter_id)
        if fighter.combatant.out and not fighter.party:
            change(act, fighter, copy=True)


def remove_fighter(act: Action, fighter_id: str, *, squad: bool = False) -> None:
    """Takes a fighter, or its whole `squad`, out of its encounter."""
    fighter = roster.get(act, fighter_id)
    for one in squad_of(act, fighter) if squad else [fighter]:
        act.delete(Fighter, one.id)
    clean_up(act)
    number_copies(act, fighter.record.encounter, [])
    act.label = f"Took {fighter.name}{_and_squad(squad)} out of the encounter"


def set_hidden(act: Action, fighter_id: str, hidden: bool, *, squad: bool = False) -> None:
    """Hides or reveals a fighter, or its whole `squad`."""
    fighter = roster.get(act, fighter_id)
    chosen = squad_of(act, fighter) if squad else [fighter]
    # A vehicle and its crew go together, or one would give the other away.
    group = {one.id: one for each in chosen for one in roster.travelling_with(act, each)}.values()
    if hidden and any(one.party for one in group):
        raise SwodesError("The party cannot be hidden from its players, nor can a vehicle that carries them.")
    changed = [one for one in group if one.hidden != hidden]
    for one in changed:
        change(act, one, hidden=hidden)
    number_copies(act, fighter.record.encounter, [one.id for one in changed])
    act.label = f"{'Hid' if hidden else 'Revealed'} {fighter.name}{_and_squad(squad)}"
    if changed and not hidden and is_running(act, fighter.record.encounter):
        if squad:
            count = sum(one.record.member == fighter.record.member for one in changed)
            act.log(f"{count} of {fighter.combatant.sheet.name} appear.")
        else:
            act.log(f"{roster.get(act, (roster.vehicle_of(act, fighter) or fighter).id).name} appears.")


def _and_squad(squad: bool) -> str:
    return " and its squad" if squad else ""


def board(act: Action, fighter_id: str, vehicle_id: str, station: str = "") -> None:
    """Put a person at a station, or with no vehicle on foot. An empty vehicle takes their side."""
    fighter = roster.get(act, fighter_id)
    act.label = f"Moved {fighter.name}"
    if vehicle_id:
        vehicle = roster.get(act, vehicle_id)
        if (
            fighter.is_vehicle
            or not vehicle.is_vehicle
            or vehicle.record.encounter != fighter.record.encounter
        ):
            raise SwodesError("Only a person can board, and only a vehicle in the same encounter.")
        if fighter.hidden != vehicle.hidden:
            raise SwodesError(
                f"Reveal {(fighter if fighter.hidden else vehicle).name} first, or hide them both."
            )
        if station not in STATIONS:
            raise SwodesError(f"{quoted(station)} is not a seat. Choose one of: {', '.join(STATIONS)}.")
        crew = roster.crew_of(act, vehicle)
        gap = vehicle.record.gap or (
            "" if crew else fighter.record.gap
        )  # all aboard share a place in a chase
        change(act, fighter, gap=gap)
        if not crew:
            change(act, vehicle, side=fighter.record.side, gap=gap)
        for other in crew:
            if other.record.pilot and station == "pilot":
                act.put(other.id, other.record.seated(vehicle_id, "passenger"))
    act.put(fighter_id, roster.require_record(act, fighter).seated(vehicle_id, station))
    if vehicle_id != fighter.record.aboard:
        change(act, fighter, cover_dice=cover_dice(vehicle.combatant.vehicle) if vehicle_id else 0)
    if is_running(act, fighter.record.encounter):
        keep_stations(act, [fighter_id])


def keep_stations(act: Action, fighter_ids: Iterable[str]) -> None:
    """Keeps for later scenes the seats that any of these have in the party's own vehicles."""
    for fighter_id in fighter_ids:
        fighter = roster.get(act, fighter_id)
        vehicle = roster.vehicle_of(act, fighter) if fighter.record.aboard else None
        if vehicle and vehicle.party and fighter.party:
            keep_station(act, vehicle.key, fighter.key, fighter.record.station)


def follow_station(act: Action, encounter_id: str, member_id: str, ship_id: str, old: str, new: str) -> None:
    """Moves a character to her new seat in an encounter, unless the GM prepared it with her elsewhere."""
    party = {one.key: one for one in roster.in_encounter(act, encounter_id) if one.party}
    if member_id not in party or ship_id not in party:
        return
    fighter, ship = party[member_id], party[ship_id]
    as_kept = (fighter.record.aboard, fighter.record.station) == (ship.id if old else "", old)
    if (as_kept or is_running(act, encounter_id)) and (new or fighter.record.aboard == ship.id):
        board(act, fighter.id, ship.id if new else "", new)


def _take_kept_stations(act: Action, encounter_id: str, newcomer: str) -> None:
    """Seats the crew of a vehicle that has just joined, or a character who has just joined her vehicle."""
    party = {one.key: one.id for one in roster.in_encounter(act, encounter_id) if one.party}
    for ship_id, ship in party.items():
        for member_id, station in kept_crew(act, ship_id).items():
            is_new = newcomer in (ship_id, member_id) and member_id in party
            if is_new and not roster.get(act, party[member_id]).record.aboard:
                board(act, party[member_id], ship, station)


def number_copies(act: Action, encounter_id: str, changed: Iterable[str]) -> None:
    """Number those in sight and letter the hidden. Once the fight is on, only the changed are renamed."""
    everyone = [fighter for fighter in roster.in_encounter(act, encounter_id) if not fighter.party]
    renamed = set(changed) if is_running(act, encounter_id) else {fighter.id for fighter in everyone}
    related: dict[tuple[str, bool], list[FighterState]] = {}
    for fighter in everyone:
        related.setdefault((fighter.combatant.sheet.name, fighter.hidden), []).append(fighter)
    for (_, hidden), alike in related.items():
        if len(alike) > 1 and not hidden and not any(fighter.record.tag == "1" for fighter in alike):
            first = next((one for one in alike if not one.record.tag and one.id not in renamed), None)
            if first:  # it was alone until now
                change(act, first, tag="1")
        taken = {fighter.record.tag or "1" for fighter in alike if fighter.id not in renamed}
        last = max((int(tag) for tag in taken if tag.isdecimal()), default=0)
        tags = (tag for tag in map(_letters if hidden else str, counting(last + 1)) if tag not in taken)
        for fighter in alike:
            if fighter.id in renamed:
                alone = len(alike) == 1 and not (hidden and fighter.record.copy)
                change(act, fighter, tag="" if alone else next(tags))


def _letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


def _add_fighter(act: Action, record: Fighter) -> str:
    # Ids in a row would show a gap where one is hidden.
    fighter_id = hashlib.sha256(record.joined.encode()).hexdigest()[:16]
    act.put(fighter_id, record)
    return fighter_id
