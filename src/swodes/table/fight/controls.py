"""What one fighter can do now."""

from collections.abc import Mapping
from dataclasses import dataclass

from swodes.rules.character import Character
from swodes.rules.combat import terms
from swodes.rules.combat.attack import Aim
from swodes.rules.errors import SwodesError
from swodes.table.fight import attack_options, dice, results, roster
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.records import Fight, FightAction
from swodes.table.fight.roster import FighterState
from swodes.table.state import State


@dataclass(frozen=True)
class Controls:
    """What a seat needs in order to act as one fighter."""

    id: str
    name: str
    hindrance: str
    arms: tuple[AttackOption, ...]
    arm: str
    aim: Aim
    skills: tuple[str, ...]
    declared: int
    used: int
    penalty: int  # on its next action, from wounds, stuns and extra actions together
    done: bool
    defences: Mapping[str, int]  # by name, each with its level
    skill_points: int
    force_points: int
    force_point: bool
    may_force_point: bool
    lightsaber_combat: bool | None
    real_dice: bool
    medic: bool


def controls_of(state: State, figure: FighterState) -> Controls:
    sheet, held = figure.who.sheet, tuple(attack_options.arms_of(state, figure))
    skills = tuple(skill.name for skill in sheet.skills) if isinstance(sheet, Character) else ()
    return Controls(
        figure.id,
        figure.name,
        figure.hindrance,
        held,
        attack_options.arm_of(state, figure).key if held else "",
        attack_options.usual_aim(figure),
        skills,
        figure.turn.declared,
        figure.turn.used,
        terms.total(terms.penalty(figure.who.condition, figure.turn.actions)),
        figure.turn.done,
        defences_left(state, figure.id),
        *figure.points,
        figure.who.force_point,
        not results.why_no_force_point(state, figure),
        figure.who.lightsaber_combat if "sense" in skills else None,
        dice.uses_real_dice(state, figure),
        not figure.vehicle,
    )


def defences_left(state: State, figure_id: str) -> dict[str, int]:
    figure = roster.listed(state, figure_id)
    if figure.hindrance or not state.get(Fight):
        return {}
    standing = {
        (deed.target, "blows" in deed.stops) for deed in state.all(FightAction).values() if deed.stops
    }
    left = {}
    for parry in (False, True):
        try:
            guarded, _, rolled = attack_options.guard(state, figure, parry)
        except SwodesError:  # a vehicle has no parry, and a creature may have no Dexterity
            continue
        if (guarded.id, parry) not in standing:
            left["parry" if parry else "evade" if guarded.vehicle else "dodge"] = terms.total(rolled)
    return left
