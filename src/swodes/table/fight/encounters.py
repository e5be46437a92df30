"""Preparing an encounter: who is in it, under what name, hidden or not, and aboard what."""

import hashlib
from collections.abc import Iterable
from itertools import count as counting

from swodes.rules.errors import SwodesError
from swodes.table.fight import roster
from swodes.table.fight.records import Encounter, Fight, FightAction, Fighter, Health, Turn
from swodes.table.fight.roster import FighterState, change
from swodes.table.records.rolls import ForcePoint
from swodes.table.state import Action, State

MOST_FIGHTERS = 200
_LONGEST_NAME = 80


def new_encounter(act: Action, name: str = "") -> str:
    """It begins with the party's characters."""
    encounter_id = act.add(Encounter(name[:_LONGEST_NAME] or f"Encounter {len(act.all(Encounter)) + 1}"))
    for member_id, member in act.party.items():
        if member.character and roster.condition_of(act, member_id).wounds.state != "killed":
            _enlist(act, Fighter(encounter_id, member_id, act.new_id(), "party"))
    act.label = f"Prepared {encounter(act, encounter_id).name}"
    return encounter_id


def encounter(state: State, encounter_id: str) -> Encounter:
    if found := state.get(Encounter, encounter_id):
        return found
    raise SwodesError("That encounter is no longer in the campaign.")


def rename_encounter(act: Action, encounter_id: str, name: str) -> None:
    old = encounter(act, encounter_id)
    act.put(encounter_id, Encounter(name[:_LONGEST_NAME] or old.name))


def delete_encounter(act: Action, encounter_id: str) -> None:
    act.label = f"Deleted {encounter(act, encounter_id).name}"
    if is_running(act, encounter_id):
        raise SwodesError("That fight is on. End it first.")
    disband(act, encounter_id)


def disband(act: Action, encounter_id: str) -> None:
    strike(act, [one for one, fighter in act.all(Fighter).items() if fighter.encounter == encounter_id])
    act.delete(Encounter, encounter_id)


def is_running(state: State, encounter_id: str) -> bool:
    fight = state.get(Fight)
    return fight is not None and fight.encounter == encounter_id


def enlist(act: Action, encounter_id: str, member_id: str, count: int, hidden: bool) -> list[str]:
    """A lone NPC is itself, and keeps its wounds from fight to fight. Several are copies."""
    encounter(act, encounter_id)
    member, there = act.member(member_id), roster.figures(act, encounter_id)
    again = any(figure.fighter.member == member_id for figure in there)
    if member.species:
        raise SwodesError(f"{member.name} is a species. Make a character of it first.")
    if member.party and (again or count != 1 or hidden):
        raise SwodesError(f"{member.name} is one of the party, so joins a fight once, and in plain sight.")
    if not 1 <= count <= MOST_FIGHTERS - len(there):
        raise SwodesError(f"Add at least 1, and no more than make {MOST_FIGHTERS} in the encounter.")
    copy = count > 1 or again
    added = [
        _enlist(
            act,
            Fighter(
                encounter_id,
                member_id,
                act.new_id(),
                "party" if member.party else "foes",
                copy,
                hidden=hidden,
            ),
        )
        for _ in range(count)
    ]
    replace_the_fallen(act, added)
    name_copies(act, encounter_id, added)
    act.label = f"Added {f'{count} of ' if count > 1 else ''}{member.name} to the encounter"
    return added


def replace_the_fallen(act: Action, fighter_ids: Iterable[str]) -> None:
    """A lone NPC who was put out of an earlier fight is taken to mean another of its kind."""
    for fighter_id in fighter_ids:
        figure = roster.listed(act, fighter_id)
        if figure.who.out and not figure.party:
            change(act, figure, copy=True)


def remove_fighter(act: Action, fighter_id: str) -> None:
    figure = roster.listed(act, fighter_id)
    strike(act, [fighter_id])
    name_copies(act, figure.fighter.encounter, [])
    act.label = f"Took {figure.name} out of the encounter"


def strike(act: Action, fighter_ids: Iterable[str]) -> None:
    """Remove fighters and all that hangs on them. A member's own wounds stay."""
    gone = set(fighter_ids)
    for fighter_id in gone:
        for kind in (Fighter, Turn, Health, ForcePoint):
            act.delete(kind, fighter_id)
    for deed_id, deed in act.all(FightAction).items():
        if gone & {deed.actor, deed.target}:
            act.delete(FightAction, deed_id)
    for fighter_id, fighter in act.all(Fighter).items():
        if fighter.aboard in gone and (figure := roster.find(act, fighter_id)):
            change(act, figure, aboard="", pilot=False, weapon="")


def set_hidden(act: Action, fighter_id: str, hidden: bool) -> None:
    """A vehicle and those aboard hide and show together: either would give the other away."""
    figure = roster.listed(act, fighter_id)
    craft = roster.craft_of(act, figure)
    group = [craft, *roster.crew_of(act, craft)] if craft else [figure]
    if hidden and any(one.party for one in group):
        raise SwodesError("The party cannot be hidden from its players, nor can a vehicle that carries them.")
    changed = [one for one in group if one.hidden != hidden]
    for one in changed:
        change(act, one, hidden=hidden)
    name_copies(act, figure.fighter.encounter, [one.id for one in changed])
    act.label = f"{'Hid' if hidden else 'Revealed'} {figure.name}"
    if changed and not hidden and is_running(act, figure.fighter.encounter):
        act.log(f"{roster.listed(act, (craft or figure).id).name} appears.")


def board(act: Action, fighter_id: str, craft_id: str, pilot: bool) -> None:
    """With no vehicle, it steps off. An empty one changes sides, and an old pilot goes to the guns."""
    figure = roster.listed(act, fighter_id)
    act.label = f"Moved {figure.name}"
    if craft_id:
        craft = roster.listed(act, craft_id)
        if figure.vehicle or not craft.vehicle or craft.fighter.encounter != figure.fighter.encounter:
            raise SwodesError("Only a person can board, and only a vehicle in the same encounter.")
        if figure.hidden != craft.hidden:
            raise SwodesError(f"Reveal {(figure if figure.hidden else craft).name} first, or hide them both.")
        crew = roster.crew_of(act, craft)
        if not crew:
            change(act, craft, side=figure.fighter.side)
        for other in crew if pilot else ():
            change(act, other, pilot=False)
    change(act, figure, aboard=craft_id, pilot=pilot and bool(craft_id), weapon="")


def name_copies(act: Action, encounter_id: str, changed: Iterable[str]) -> None:
    """Number those in sight and letter the hidden. Once the fight is on, only the changed are renamed."""
    everyone = [figure for figure in roster.figures(act, encounter_id) if not figure.party]
    renamed = set(changed) if is_running(act, encounter_id) else {figure.id for figure in everyone}
    kin: dict[tuple[str, bool], list[FighterState]] = {}
    for figure in everyone:
        kin.setdefault((figure.who.sheet.name, figure.hidden), []).append(figure)
    for (_, hidden), alike in kin.items():
        taken = {figure.fighter.tag or "1" for figure in alike if figure.id not in renamed}
        last = max((int(tag) for tag in taken if tag.isdecimal()), default=0)
        tags = (tag for tag in map(_letters if hidden else str, counting(last + 1)) if tag not in taken)
        for figure in alike:
            if figure.id in renamed:
                alone = len(alike) == 1 and not (hidden and figure.fighter.copy)
                change(act, figure, tag="" if alone else next(tags))


def _letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


def _enlist(act: Action, fighter: Fighter) -> str:
    # Ids in a row would show a gap where one is hidden.
    fighter_id = hashlib.sha256(fighter.joined.encode()).hexdigest()[:16]
    act.put(fighter_id, fighter)
    return fighter_id
