"""The groups of a chase: who travels together, who rolls for them, and where they start."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from swodes.rules.chases import GAPS, LOST, QUARRY, Speed, speed_of
from swodes.rules.combat.vehicles import piloting_skill
from swodes.rules.errors import SwodesError
from swodes.rules.purposes import SkillRoll, Terms
from swodes.rules.terms import terms, total
from swodes.rules.weapons import RANGES
from swodes.table.chases.records import Chase
from swodes.table.core.state import Action, State
from swodes.table.fight import roster
from swodes.table.fight.attack_options import situation_of
from swodes.table.fight.records import Encounter, Fight
from swodes.table.fight.roster import FighterState
from swodes.table.fight.squads import squad_name


@dataclass(frozen=True)
class Runner:
    """One who could roll for a group."""

    fighter: FighterState
    skill: str
    terms: Terms
    speed: Speed
    on_foot: bool

    @property
    def pace(self) -> tuple[Fraction, int]:
        """Returns what sorts runners from the slowest to the fastest, and then by their skill."""
        return self.speed.space or self.speed.move or Fraction(0), total(self.terms)


@dataclass(frozen=True)
class Group:
    """A squad, a vehicle with all aboard it, or one person on foot."""

    name: str
    fighters: tuple[FighterState, ...]
    leaders: tuple[FighterState, ...]  # its pilots, or those of it who are on foot, if they can still go on

    @property
    def gap(self) -> str:
        return self.fighters[0].record.gap

    @property
    def hidden(self) -> bool:
        return self.fighters[0].hidden

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(one.id for one in self.fighters)


def running_chase(state: State) -> Chase | None:
    fight = state.get(Fight)
    return state.get(Chase, fight.encounter) if fight else None


def groups_of(state: State) -> list[Group]:
    """Returns the groups of the running fight, whether or not they are in the chase."""
    everyone = {one.id: one for one in state.derived(roster.current_fighters)}
    pilots = {one.record.aboard: one for one in everyone.values() if one.record.pilot}
    gathered: dict[object, list[FighterState]] = {}
    for fighter in everyone.values():
        carrier = everyone.get(fighter.record.aboard, fighter)
        gathered.setdefault(pilots.get(carrier.id, carrier).squad, []).append(fighter)
    return [_group(fighters, pilots) for fighters in gathered.values()]


def _group(fighters: Sequence[FighterState], pilots: dict[str, FighterState]) -> Group:
    carriers = [one for one in fighters if not one.record.aboard]
    going = [one for one in carriers if not (one.combatant.out or pilots.get(one.id, one).combatant.out)]
    # A squad goes by its riders' name, and a single vehicle by its own.
    named = [pilots.get(one.id, one) if carriers[1:] else one for one in going or carriers]
    return Group(squad_name(named), tuple(fighters), tuple(pilots.get(one.id, one) for one in going))


def quarry_in(groups: Iterable[Group]) -> list[Group]:
    return [group for group in groups if group.gap == QUARRY]


def pursuers_in(groups: Iterable[Group]) -> list[Group]:
    """Returns the pursuing groups that someone is left to lead."""
    return [group for group in groups if group.gap in GAPS and group.leaders]


def is_in_sight(groups: Iterable[Group]) -> bool:
    """Says whether the players know of the chase, which they do if they can see both of its sides."""
    visible = [group for group in groups if not group.hidden]
    return bool(quarry_in(visible) and pursuers_in(visible))


def quarry_name(quarry: Sequence[Group]) -> str:
    if quarry[2:] and all(any(one.party for one in group.fighters) for group in quarry):
        return "the party"
    return ", ".join(group.name for group in quarry)


def pursuing_runner(state: State, group: Group) -> Runner | None:
    """Returns the best of a pursuing group, who rolls for it."""
    return max(_runners(state, [group]), key=lambda runner: runner.pace, default=None)


def fleeing_runner(state: State, quarry: Sequence[Group]) -> Runner | None:
    """Returns the slowest of the quarry, who rolls for it.

    The hidden count only if all are hidden, and those on foot only if nobody has a vehicle.
    """
    runners = _runners(state, [group for group in quarry if not group.hidden] or quarry)
    return min(runners, key=lambda runner: (runner.on_foot, runner.pace), default=None)


def _runners(state: State, groups: Iterable[Group]) -> Iterator[Runner]:
    for leader in (leader for group in groups for leader in group.leaders):
        situation = replace(situation_of(state, leader), all_used=False)  # the roll takes no action
        vehicle = situation.vehicle
        skill = piloting_skill(vehicle.vehicle).partition(":")[0] if vehicle else "running"
        with suppress(SwodesError):  # a creature may have no Dexterity
            rolled = terms(leader.combatant, SkillRoll(skill), situation)
            yield Runner(leader, skill, rolled, speed_of(vehicle or leader.combatant), vehicle is None)


def begin_chase(act: Action) -> None:
    """Places everyone in the running fight, if it is a chase, and says so in the log."""
    if running_chase(act):
        join_chase(act, roster.present_ids(act))
        groups = groups_of(act)
        visible = quarry_name(quarry_in(group for group in groups if not group.hidden))
        in_sight = is_in_sight(groups)
        act.log(
            f"A chase begins. The quarry: {visible}." if in_sight else "A chase begins.", secret=not in_sight
        )


def join_chase(act: Action, fighter_ids: Iterable[str]) -> None:
    """Places fighters with the quarry or at the encounter's range. An empty vehicle is left behind."""
    chase = running_chase(act)
    if chase is None:
        return
    start = act.all(Encounter)[roster.running_fight(act).encounter].range
    for fighter_id in fighter_ids:
        carrier, *_ = together = roster.travelling_with(act, roster.get(act, fighter_id))
        usual = QUARRY if carrier.record.side == chase.quarry else start
        put_gap(act, together, carrier.record.gap or ("" if roster.is_empty(act, carrier) else usual))


def leave_stranded_behind(act: Action) -> None:
    """Makes pursuers lose the quarry if their vehicle is out, or its pilot is, while they are not."""
    everyone = groups_of(act)
    for group in (one for one in everyone if one.gap in RANGES):
        going = {one.id for leader in group.leaders for one in roster.travelling_with(act, leader)}
        for rider in group.fighters:
            if rider.record.aboard and not (rider.id in going or rider.combatant.out):
                put_gap(act, roster.travelling_with(act, rider), LOST)
                act.log(f"{rider.name} is left behind.", secret=group.hidden or not is_in_sight(everyone))


def escape(act: Action, vehicle: FighterState) -> None:
    """Makes every pursuer lose a vehicle that has jumped, if it carries all of the quarry."""
    everyone = groups_of(act) if running_chase(act) else []
    quarry = quarry_in(everyone)
    if quarry and all(vehicle.id in group.ids for group in quarry):
        for group in pursuers_in(everyone):
            put_gap(act, group.fighters, LOST)


def put_gap(act: Action, fighters: Iterable[FighterState], gap: str) -> None:
    for fighter in fighters:
        roster.change(act, fighter, gap=gap)
