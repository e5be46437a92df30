"""What a fighter can attack and defend with, its vehicle included."""

from collections.abc import Iterable
from dataclasses import dataclass

from swodes.rules import weapons
from swodes.rules.character import Character, Weapon
from swodes.rules.character_rows import rows_by_id
from swodes.rules.combat import terms
from swodes.rules.combat.attack import Aim, Plan, plan
from swodes.rules.combat.terms import Terms
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.table.core.state import State
from swodes.table.fight import roster
from swodes.table.fight.roster import FighterState


@dataclass(frozen=True)
class AttackOption:
    """A weapon that a fighter can attack with."""

    key: str  # from its row's identity, so that it follows the weapon through edits to the sheet
    weapon: Weapon
    mounted: bool = False

    @property
    def close(self) -> bool:
        return not self.mounted and weapons.is_close(self.weapon)

    @property
    def has_stun_setting(self) -> bool:
        blade = weapons.is_lightsaber(self.weapon) and self.weapon.stun is None
        return not (self.mounted or self.weapon.stun_only or blade)

    @property
    def zones(self) -> tuple[int, ...]:
        """The damage level of each zone of its blast."""
        weapon = self.weapon
        innermost = weapon.stun if weapon.stun_only else weapon.damage
        return (innermost, *weapon.blast[1:]) if weapon.blast and innermost is not None else weapon.blast

    def summary(self, stun: bool = False) -> str:
        """Its damage in a few words, such as "damage 13" or "stun Strength +4"."""
        weapon = self.weapon
        word = "stun" if weapon.stun_only or (stun and self.has_stun_setting) else "damage"
        own_stun = word == "stun" and weapon.stun is not None
        level = weapon.stun if own_stun else weapon.damage
        if self.zones:
            return f"{word} {'/'.join(map(str, self.zones))}"
        if weapon.stun_adds_strength if own_stun else weapon.adds_strength:
            return f"{word} Strength {level:+}" if level else f"{word} Strength"
        return "no damage given" if level is None else f"{word} {level}"


def options_of(state: State, fighter: FighterState) -> list[AttackOption]:
    """The fighter's weapons, likeliest first: its vehicle's guns, then ranged, close and blast weapons."""
    options = []
    vehicle, sheet = roster.vehicle_of(state, fighter), fighter.combatant.sheet
    if vehicle and not vehicle.combatant.out:
        out = vehicle.combatant.condition.damage.weapons_out
        options += [one for one in _list(vehicle.combatant.sheet.weapons, True) if one.weapon.name not in out]
    if isinstance(sheet, Character):
        held = _list(sheet.weapons, False)
        held.sort(
            key=lambda one: (bool(one.weapon.blast), one.close and not weapons.is_lightsaber(one.weapon))
        )
        options += [*held, AttackOption("unarmed", weapons.UNARMED)]
    return options


def _list(carried: tuple[Weapon, ...], mounted: bool) -> list[AttackOption]:
    kind = "mounted" if mounted else "held"
    return [
        AttackOption(f"{kind} {row_id}", weapon, mounted) for row_id, weapon in rows_by_id(carried).items()
    ]


def find_option(options: Iterable[AttackOption], key: str) -> AttackOption | None:
    return next((option for option in options if option.key == key), None)


def option_of(state: State, fighter: FighterState, key: str = "") -> AttackOption:
    """The weapon with this key; with no key, the one that the fighter used last, or else its likeliest."""
    options = options_of(state, fighter)
    if not options:
        raise SwodesError(f"{fighter.name} has no working weapon.")
    found = find_option(options, key or fighter.record.weapon)
    if key and not found:
        raise OutOfDate(f"{fighter.name} cannot use that weapon now. Choose another.")
    return found or options[0]


def usual_aim(fighter: FighterState, option: AttackOption) -> Aim:
    """The range of the fighter's last attack, and its stun setting if that was made with this weapon."""
    record = fighter.record
    return Aim(record.range, record.stun and record.weapon == option.key)


def require_target(target: FighterState) -> None:
    if target.combatant.gone:
        raise SwodesError(f"{target.name} is already {'destroyed' if target.is_vehicle else 'dead'}.")


def plan_attack(
    state: State,
    attacker: FighterState,
    option: AttackOption,
    target: FighterState,
    aim: Aim,
    free: bool = False,
) -> Plan:
    vehicle = roster.vehicle_of(state, attacker) if option.mounted else None
    require_target(target)
    if target.id == attacker.id or (vehicle and target.id == vehicle.id):
        raise SwodesError(f"Choose a target other than {target.name}.")
    return plan(
        attacker.combatant,
        option.weapon,
        target.combatant,
        state.rules,
        aim,
        mount=vehicle.combatant if vehicle else None,
        actions=max(attacker.turn.declared, attacker.turn.used) if free else attacker.turn.actions,
        cover_dice=target.record.cover_dice,
    )


def can_deflect(fighter: FighterState) -> bool:
    """Whether its parry also stops shots."""
    sheet = fighter.combatant.sheet
    return bool(terms.lightsaber_skills(fighter.combatant, "sense")) and any(
        map(weapons.is_lightsaber, sheet.weapons)
    )


def defence_of(state: State, fighter: FighterState, parry: bool) -> tuple[FighterState, Terms]:
    """Whom its dodge or parry protects, and the terms of the roll. A pilot dodges for the vehicle."""
    vehicle, sheet, actions = roster.vehicle_of(state, fighter), fighter.combatant.sheet, fighter.turn.actions
    if parry:
        if not isinstance(sheet, Character):
            raise SwodesError("A vehicle cannot parry.")
        skills = ["lightsaber"] if can_deflect(fighter) else weapons.parries(sheet)
        return fighter, max(
            (terms.defence_terms(fighter.combatant, skill, actions) for skill in skills), key=terms.total
        )
    if vehicle and not vehicle.combatant.out and (fighter.is_vehicle or fighter.record.pilot):
        return vehicle, terms.evasion_terms(fighter.combatant, vehicle.combatant, actions)
    return fighter, terms.defence_terms(fighter.combatant, "dodge", actions)
