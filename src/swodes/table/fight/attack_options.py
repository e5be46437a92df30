"""What a fighter can attack and defend with, its vehicle included."""

from dataclasses import dataclass

from swodes.rules.character import Character, Weapon
from swodes.rules.combat import terms, weapons
from swodes.rules.combat.attack import Aim, Plan, plan
from swodes.rules.combat.terms import Terms
from swodes.rules.errors import SwodesError
from swodes.table.fight import roster
from swodes.table.fight.roster import FighterState
from swodes.table.state import State


@dataclass(frozen=True)
class AttackOption:
    key: str  # holds the name too, so that an edited sheet cannot swap the weapon unnoticed
    weapon: Weapon
    mounted: bool = False

    @property
    def close(self) -> bool:
        return not self.mounted and weapons.is_close(self.weapon)

    @property
    def summary(self) -> str:
        weapon = self.weapon
        if weapon.adds_strength:
            return f"Strength {weapon.damage:+}" if weapon.damage else "Strength"
        levels = weapon.blast or ([] if weapon.damage is None else [weapon.damage])
        if levels:
            return f"damage {'/'.join(map(str, levels))}"
        return "no damage given" if weapon.stun is None else f"stun {weapon.stun}"


def arms_of(state: State, figure: FighterState) -> list[AttackOption]:
    """The likeliest first: the vehicle's guns, then what shoots, what strikes and what explodes."""
    arms = []
    craft, sheet = roster.craft_of(state, figure), figure.who.sheet
    if craft and not craft.who.out:
        arms += [
            AttackOption(f"mounted {place} {weapon.name}", weapon, mounted=True)
            for place, weapon in enumerate(craft.who.sheet.weapons)
            if weapon.name not in craft.who.condition.damage.weapons_out
        ]
    if isinstance(sheet, Character):
        held = [
            AttackOption(f"held {place} {weapon.name}", weapon) for place, weapon in enumerate(sheet.weapons)
        ]
        held.sort(
            key=lambda arm: (bool(arm.weapon.blast), arm.close and not weapons.is_lightsaber(arm.weapon))
        )
        arms += [*held, AttackOption("unarmed", weapons.UNARMED)]
    return arms


def arm_of(state: State, figure: FighterState, key: str = "") -> AttackOption:
    """With no key: the one that it used last, or else its likeliest."""
    arms = {arm.key: arm for arm in arms_of(state, figure)}
    if not arms:
        raise SwodesError(f"{figure.name} has no working weapon.")
    if key and key not in arms:
        raise SwodesError(f"{figure.name} cannot use that weapon now. Choose another.")
    return arms.get(key or figure.fighter.weapon) or next(iter(arms.values()))


def usual_aim(figure: FighterState) -> Aim:
    return Aim(figure.fighter.range, figure.fighter.stun)


def plan_attack(
    state: State,
    attacker: FighterState,
    arm: AttackOption,
    target: FighterState,
    aim: Aim,
    free: bool = False,
) -> Plan:
    craft = roster.craft_of(state, attacker) if arm.mounted else None
    if target.who.gone:
        raise SwodesError(f"{target.name} is already {'destroyed' if target.vehicle else 'dead'}.")
    if target.id == attacker.id or (craft and target.id == craft.id):
        raise SwodesError(f"Choose a target other than {target.name}.")
    return plan(
        attacker.who,
        arm.weapon,
        target.who,
        state.rules,
        aim,
        mount=craft.who if craft else None,
        actions=max(attacker.turn.declared, attacker.turn.used) if free else attacker.turn.actions,
        cover_dice=target.fighter.cover_dice,
    )


def guard(state: State, figure: FighterState, parry: bool) -> tuple[FighterState, str, Terms]:
    """Whom its dodge or parry protects, the skill, and the terms. A pilot dodges for the vehicle."""
    craft, sheet, actions = roster.craft_of(state, figure), figure.who.sheet, figure.turn.actions
    if parry:
        if not isinstance(sheet, Character):
            raise SwodesError("A vehicle cannot parry.")
        ways = {skill: terms.defence_terms(figure.who, skill, actions) for skill in weapons.parries(sheet)}
        best = max(ways, key=lambda skill: terms.total(ways[skill]))
        return figure, best, ways[best]
    if craft and not craft.who.out and (figure.vehicle or figure.fighter.pilot):
        return craft, "piloting", terms.evasion_terms(figure.who, craft.who, actions)
    return figure, "dodge", terms.defence_terms(figure.who, "dodge", actions)
