"""The GM's commands in a chase: begin or end it, roll it, and set its terrain, a gap or a collision."""

from dataclasses import replace

from swodes.rules.chases import GAPS, LOST, QUARRY, range_at, risks_collision
from swodes.rules.errors import OutOfDate, SwodesError, TooLate, quoted
from swodes.table.chases import contest, groups
from swodes.table.chases.records import Chase, ChaseRoll
from swodes.table.core.moments import of_the_moment
from swodes.table.core.state import Action
from swodes.table.fight import encounters, roster
from swodes.table.fight.harm import deal_damage
from swodes.table.fight.records import Side

_NO_CHASE = "No chase is on."


def set_quarry(act: Action, encounter_id: str, quarry: Side | None) -> None:
    """Makes an encounter a chase in which that side flees or, with no side, an ordinary fight again."""
    name, chase = encounters.encounter(act, encounter_id).name, act.get(Chase, encounter_id)
    if quarry == (chase.quarry if chase else None):
        return
    act.label = f"Made {name} a chase" if quarry else f"Ended the chase in {name}"
    running = encounters.is_running(act, encounter_id)
    if chase and running:
        _stop(act)
    if quarry is None:
        act.delete(Chase, encounter_id)
        return
    act.put(encounter_id, Chase(quarry, chase.terrain if chase else None))
    if running:
        groups.begin_chase(act)


def set_terrain(act: Action, encounter_id: str, difficulty: int | None) -> None:
    """Sets the terrain's difficulty for the rolls that are still to come."""
    chase = act.get(Chase, encounter_id)
    if chase is None:
        raise OutOfDate(_NO_CHASE)
    act.put(encounter_id, replace(chase, terrain=difficulty))
    act.label = "Changed the terrain of the chase"


@of_the_moment
def roll_chase(act: Action) -> None:
    """Rolls the round in which a chase began. Each later round is rolled as it starts."""
    if not groups.running_chase(act):
        raise OutOfDate(_NO_CHASE)
    if act.all(ChaseRoll):
        raise TooLate("The chase is rolled already for this round.")
    act.label = "Rolled the chase"
    contest.roll_round(act)
    if not act.all(ChaseRoll):
        raise SwodesError(
            "There is nothing to roll: a chase needs a quarry, and a group that still pursues it."
        )


def set_gap(act: Action, fighter_id: str, gap: str) -> None:
    """Puts the fighter's group at a gap, or with the quarry. With no gap it leaves the chase."""
    if gap not in ("", QUARRY, *GAPS):
        raise SwodesError(f"{quoted(gap)} is not a gap. Choose one of: {', '.join(GAPS)}.")
    if not groups.running_chase(act):
        raise OutOfDate(_NO_CHASE)
    group = next((one for one in groups.groups_of(act) if fighter_id in one.ids), None)
    if group is None:
        raise OutOfDate(roster.GONE)
    groups.put_gap(act, group.fighters, gap)
    act.label = f"Moved {group.name} in the chase"


@of_the_moment
def collide(act: Action, roll_id: str, level: int) -> None:
    """Deals the damage of a collision to whoever missed the terrain badly, or to their vehicle."""
    made = act.get(ChaseRoll, roll_id)
    if not made or made.collided or not (made.missed and risks_collision(made.roll.margin)):
        raise TooLate("That collision is dealt already, or its roll has changed.")
    victim = roster.travelling_with(act, roster.get(act, made.runner))[0]
    act.label = f"{victim.name} collides"
    act.put(roll_id, replace(made, collided=True))
    deal_damage(act, [victim.id], "physical", level)


def _stop(act: Action) -> None:
    """Takes everyone out of the running chase. Each is left at the range to which it had come."""
    everyone = groups.groups_of(act)
    in_sight = groups.is_in_sight(everyone)
    near = [one.gap for one in groups.pursuers_in(everyone) if not one.hidden and one.gap != LOST]
    nearest = min(near, key=GAPS.index, default="")
    for fighter in roster.current_fighters(act):
        gap = nearest if fighter.record.gap == QUARRY else fighter.record.gap
        keeps_range = gap in ("", LOST) or not (in_sight or fighter.hidden)
        roster.change(act, fighter, gap="", range=fighter.record.range if keeps_range else range_at(gap))
    for roll_id in act.all(ChaseRoll):
        act.delete(ChaseRoll, roll_id)
    act.log("The chase is over.", secret=not in_sight)
