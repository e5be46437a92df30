"""What one fighter can do now."""

from collections.abc import Mapping
from dataclasses import dataclass

from swodes.rules.character import Character
from swodes.rules.errors import SwodesError
from swodes.rules.terms import penalty, total
from swodes.table.core.state import State
from swodes.table.fight import actions, attack_options, force_points, rolling, roster
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.records import Fight
from swodes.table.fight.roster import FighterState
from swodes.table.powers.view import PowerList, fighter_powers

_USUAL_ACTIONS = 5


@dataclass(frozen=True)
class Controls:
    """What a seat needs in order to act as one fighter."""

    id: str
    name: str
    attack_id: str  # differs for each fighter and each attack, so that no unsent choice outlives its own
    cannot_act: str
    options: tuple[AttackOption, ...]
    skills: tuple[str, ...]
    powers: PowerList | None
    declared: int
    used: int
    attacks: int
    penalty: int  # on its next action, from wounds, stuns, extra actions and kept-up powers together
    done: bool
    defences: Mapping[str, int]  # by name, each with its level
    skill_points: int
    force_points: int
    may_force_point: bool
    real_dice: bool

    @property
    def declarable(self) -> range:
        """The numbers of actions to offer."""
        return range(1, min(max(_USUAL_ACTIONS, self.declared + 1), actions.MOST_ACTIONS) + 1)

    @property
    def last_action(self) -> bool:
        """Whether its next action ends its turn."""
        return self.used + 1 >= self.declared


def controls_of(state: State, fighter: FighterState) -> Controls:
    combatant, turn, fight = fighter.combatant, fighter.turn, state.get(Fight)
    sheet, situation = combatant.sheet, attack_options.situation_of(state, fighter)
    round_number = fight.round if fight else 0
    return Controls(
        id=fighter.id,
        name=fighter.name,
        attack_id=f"{fighter.id}-{round_number}-{turn.attacks}-{combatant.lightsaber_combat:d}-{fighter.record.range}",
        cannot_act=fighter.cannot_act,
        options=tuple(attack_options.options_of(state, fighter)),
        skills=tuple(skill.name for skill in sheet.skills) if isinstance(sheet, Character) else (),
        powers=fighter_powers(state, fighter),
        declared=turn.declared,
        used=turn.used,
        attacks=turn.attacks,
        penalty=total(penalty(combatant.condition, situation.next_action)),
        done=turn.done,
        defences=_usual_defences(state, fighter),
        skill_points=fighter.points[0],
        force_points=fighter.points[1],
        may_force_point=not force_points.why_no_force_point(state, fighter),
        real_dice=rolling.uses_real_dice(state, fighter),
    )


def _usual_defences(state: State, fighter: FighterState) -> dict[str, int]:
    """Returns the defences to offer unasked. One inside a closed vehicle dodges only a shot at herself."""
    left = defences_left(state, fighter.id)
    if roster.is_sheltered(state, fighter):
        left.pop("dodge", None)
    return left


def defences_left(state: State, fighter_id: str) -> dict[str, int]:
    """The level of each defence that the fighter can still make this round, by its name."""
    fighter = roster.get(state, fighter_id)
    if fighter.cannot_act or not state.get(Fight):
        return {}
    left = {}
    for parry in (False,) if roster.is_sheltered(state, fighter) else (False, True):
        try:
            defended, rolled = attack_options.defence_of(state, fighter, parry)
        except SwodesError:  # a vehicle has no parry, and a creature may have no Dexterity
            continue
        if not actions.has_defence(state, defended, parry):
            left["parry" if parry else "evade" if defended.is_vehicle else "dodge"] = total(rolled)
    return left
