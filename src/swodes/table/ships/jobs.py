"""The buttons that each station gives to whoever sits there, each with the number that it would roll."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from swodes.rules import ships, weapons
from swodes.rules.character import Character
from swodes.rules.checks import find_skill, usual
from swodes.rules.combat import losses
from swodes.rules.errors import SwodesError
from swodes.rules.purposes import AttackRoll, SkillRoll
from swodes.table.core.state import State
from swodes.table.fight import roster
from swodes.table.fight.controls import defences_left
from swodes.table.fight.roster import FighterState
from swodes.table.rolls.sheet import Standing, standing_of

# "skill" and "roll" are rolls from her sheet. "defend" and "attack" are a fight's. A "notice" is no button.
JobKind = Literal["skill", "roll", "defend", "attack", "raise", "lower", "jump", "haste", "repair", "notice"]


@dataclass(frozen=True)
class Job:
    kind: JobKind
    words: str
    level: int | None = None  # None where nothing is rolled
    key: str = ""  # the skill, the sheet's roll, or the damaged part


def jobs_at(state: State, worker: FighterState, stations: Iterable[str]) -> tuple[Job, ...]:
    """Returns what she can do now at these stations of the vehicle that she is aboard."""
    vehicle = roster.vehicle_of(state, worker)
    if vehicle is None or vehicle.combatant.gone or worker.cannot_act:
        return ()
    standing, found = standing_of(state, worker), list[Job]()
    for station in stations:
        with suppress(SwodesError):  # a creature may have no Mechanical
            found += _JOBS[station](state, worker, vehicle, standing)
    return tuple(found)


def repair_skill(mechanic: FighterState, vehicle: FighterState, key: str = "") -> str:
    """Returns the skill that she rolls to repair a part, or her specialisation in that vehicle."""
    sheet = vehicle.combatant.vehicle
    names = f"{sheet.name} {sheet.type} {sheet.skill.partition(':')[2]} {key}"
    return weapons.specialised(mechanic.combatant.sheet, losses.repair_skill(sheet, key), names)


def repair_level(state: State, mechanic: FighterState, vehicle: FighterState, key: str = "") -> int | None:
    """Returns what she would add to the die to repair a part, or None if she cannot try."""
    with suppress(SwodesError):
        return standing_of(state, mechanic).skill(repair_skill(mechanic, vehicle, key)).total
    return None


def _pilot(state: State, worker: FighterState, vehicle: FighterState, standing: Standing) -> Iterator[Job]:
    if not (rolls := standing.piloting_rolls()):
        return
    fly, evade = rolls
    assert isinstance(fly.purpose, SkillRoll) and isinstance(worker.combatant.sheet, Character)
    skill = fly.purpose.name
    # As a skill it answers a call too. One that nobody has heard of is rolled with Mechanical, by its key.
    if usual(skill) or find_skill(worker.combatant.sheet, skill):
        yield Job("skill", "Fly", fly.total, skill)
    else:
        yield Job("roll", "Fly", fly.total, fly.key)
    if not worker.record.encounter:
        yield Job("roll", "Evade", evade.total, evade.key)
    elif "evade" in defences_left(state, worker.id):
        yield Job("defend", "Evade", evade.total)


def _gunner(state: State, worker: FighterState, vehicle: FighterState, standing: Standing) -> Iterator[Job]:
    rolls = standing.gun_rolls()
    if not rolls:
        yield Job("notice", "No weapon works.")
        yield from _passenger(state, worker, vehicle, standing)
    elif worker.record.encounter:
        yield Job("attack", "Fire")
    else:
        several = sum(isinstance(roll.purpose, AttackRoll) for roll in rolls) > 1
        for roll in rolls:
            words = "Fire" if isinstance(roll.purpose, AttackRoll) else "Damage"
            if roll.words:  # the outer zones of a blast have none, and are on the vehicle's sheet
                yield Job("roll", roll.label if several else words, roll.total, roll.key)


def _shields(state: State, worker: FighterState, vehicle: FighterState, standing: Standing) -> Iterator[Job]:
    if not vehicle.combatant.condition.shields_lowered:
        yield (
            Job("lower", "Lower shields") if vehicle.combatant.shields else Job("notice", "No shields work.")
        )
    elif state.rules.shields_roll:
        yield Job(
            "raise", "Raise shields", standing.skill(ships.shields_skill(vehicle.combatant.vehicle)).total
        )
    else:
        yield Job("raise", "Raise shields")


def _sensors(state: State, worker: FighterState, vehicle: FighterState, standing: Standing) -> Iterator[Job]:
    if losses.SENSORS in vehicle.combatant.condition.damage.systems_out:
        yield Job("notice", "The sensors are out.")
    else:
        yield Job("skill", "Scan", standing.skill("sensors").total, "sensors")


def _navigator(
    state: State, worker: FighterState, vehicle: FighterState, standing: Standing
) -> Iterator[Job]:
    if refusal := ships.why_no_jump(vehicle.combatant):
        yield Job("notice", refusal)
    else:
        yield Job("jump", "Jump", standing.skill(ships.JUMP_SKILL).total)
        yield Job("haste", "Jump in haste")


def _passenger(
    state: State, worker: FighterState, vehicle: FighterState, standing: Standing
) -> Iterator[Job]:
    for part in losses.damaged_parts(vehicle.combatant.vehicle, vehicle.combatant.condition.damage):
        level = standing.skill(repair_skill(worker, vehicle, part.key)).total
        yield Job("repair", f"Repair: {part.name}", level, part.key)


_JOBS = {
    "pilot": _pilot,
    "gunner": _gunner,
    "shields": _shields,
    "sensors": _sensors,
    "navigator": _navigator,
    "passenger": _passenger,
}
