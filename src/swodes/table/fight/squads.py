"""Which fighters are listed together as one squad, with the vehicles that they ride."""

from collections import Counter
from collections.abc import Sequence

from swodes.table.core.state import State
from swodes.table.fight import roster
from swodes.table.fight.roster import FighterState


def squad_ids(fighters: Sequence[FighterState]) -> dict[str, str]:
    """Returns the id of each fighter's squad, which is that of its first member.

    Vehicles belong to the squad that pilots them, unless it has only one.
    """
    pilots = {one.record.aboard: one for one in fighters if one.record.pilot}
    first, found = dict[object, str](), {}
    for one in fighters:
        if one.id not in pilots:
            found[one.id] = first.setdefault((one.squad, one.record.initiative), one.id)
    ridden = Counter(found[pilot.id] for pilot in pilots.values())
    for vehicle_id, pilot in pilots.items():
        found[vehicle_id] = found[pilot.id] if ridden[found[pilot.id]] > 1 else vehicle_id
    return found


def squad_of(state: State, fighter: FighterState) -> list[FighterState]:
    """Returns all of the fighter's squad, with their vehicles."""
    everyone = roster.in_encounter(state, fighter.record.encounter)
    ids = squad_ids(everyone)
    return [one for one in everyone if ids[one.id] == ids.get(fighter.id)] or [fighter]


def squad_name(members: Sequence[FighterState]) -> str:
    """Returns the name of one fighter, or of several of a stat block with their number."""
    return f"{members[0].combatant.sheet.name} ×{len(members)}" if members[1:] else members[0].name
