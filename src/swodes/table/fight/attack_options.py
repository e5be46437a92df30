"""What a fighter can attack and defend with, its vehicle included."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from swodes.rules import chases, weapons
from swodes.rules.character import Character, Sensor, Weapon
from swodes.rules.character_rows import rows_by_id
from swodes.rules.combat.attack import Aim, Plan, plan
from swodes.rules.combat.losses import SENSORS
from swodes.rules.combat.vehicles import piloting_skill, usual_sensor
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.purposes import AttackRoll, Situation, SkillRoll, Terms
from swodes.rules.quantities import counted, counted_name
from swodes.rules.terms import adds_force_skill, terms, total
from swodes.table.books.catalogue import find_namesake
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
    def name(self) -> str:
        """Returns its name, with how many are left if each attack uses one up."""
        return counted_name(counted(self.weapon)) if self.supply else self.weapon.name

    @property
    def supply(self) -> str:
        """Returns its key among its owner's belongings if an attack uses one up, and otherwise nothing."""
        is_used_up = not self.mounted and weapons.is_used_up(self.weapon)
        return f"weapons.{self.key.partition(' ')[2]}" if is_used_up else ""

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
        # A ship's bomb or torpedo has one target, unless its book gives it zones.
        return weapons.blast_zones(self.weapon) if self.weapon.blast or not self.mounted else ()


def options_of(state: State, fighter: FighterState) -> list[AttackOption]:
    """The fighter's weapons, likeliest first: its vehicle's guns, then ranged, close and blast weapons."""
    options = []
    vehicle, sheet = roster.vehicle_of(state, fighter), fighter.combatant.sheet
    if vehicle and not vehicle.combatant.out:
        out = vehicle.combatant.condition.damage.weapons_out
        options += [
            one for one in weapon_options(vehicle.combatant.sheet.weapons, True) if one.weapon.name not in out
        ]
    if isinstance(sheet, Character):
        held = weapon_options(sheet.weapons, False)
        held.sort(key=lambda one: (bool(one.zones), one.close and not weapons.is_lightsaber(one.weapon)))
        options += [*held, AttackOption("unarmed", weapons.UNARMED)]
    return options


def weapon_options(carried: tuple[Weapon, ...], mounted: bool) -> list[AttackOption]:
    """Returns an option for each of a sheet's weapons, in the sheet's order."""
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


def situation_of(state: State, fighter: FighterState) -> Situation:
    """Returns what bears on the fighter's next roll, wherever that roll is made."""
    turn, vehicle = fighter.turn, roster.vehicle_of(state, fighter)
    on_foot = Situation(actions=turn.declared, all_used=turn.used >= turn.declared)
    if vehicle is None or vehicle.combatant.out:
        return on_foot
    guns = [option for option in options_of(state, fighter) if option.mounted]
    guns.sort(key=lambda option: option.key != fighter.record.weapon)
    return replace(
        on_foot,
        vehicle=vehicle.combatant,
        piloting=fighter.is_vehicle or fighter.record.pilot,
        guns=tuple(option.weapon for option in guns),
        sensor=sensor_worked(state, fighter, vehicle),
    )


def sensor_worked(state: State, fighter: FighterState, vehicle: FighterState) -> Sensor | None:
    """Returns the vehicle's usual sensor, if it works and the fighter is the one who works it."""
    sensor = usual_sensor(vehicle.combatant.vehicle)
    if sensor is None or SENSORS in vehicle.combatant.condition.damage.systems_out:
        return None
    return sensor if "sensors" in roster.stations_worked(state, fighter) else None


def plan_attack(
    state: State,
    attacker: FighterState,
    option: AttackOption,
    target: FighterState,
    aim: Aim,
    free: bool = False,
) -> Plan:
    require_target(target)
    if target.id == attacker.id or (option.mounted and target.id == attacker.record.aboard):
        raise SwodesError(f"Choose a target other than {target.name}.")
    situation = situation_of(state, attacker)
    return plan(
        attacker.combatant,
        AttackRoll(option.weapon, option.mounted),
        target.combatant,
        replace(situation, all_used=False) if free else situation,
        state.rules,
        _across_gap(attacker, option, target, aim),
        cover_dice=target.record.cover_dice,
        namesake=find_namesake(state, option.weapon) if option.close else None,
    )


def gap_to(attacker: FighterState, target: FighterState) -> str:
    """Returns the gap between the two if one is chasing the other, and otherwise nothing."""
    return chases.gap_between(attacker.record.gap, target.record.gap)


def _across_gap(attacker: FighterState, option: AttackOption, target: FighterState, aim: Aim) -> Aim:
    """Returns the aim at the range that a chase sets. A difficulty from the GM overrules the gap."""
    gap = gap_to(attacker, target)
    if not gap or aim.difficulty is not None:
        return aim
    if gap == chases.LOST:
        raise SwodesError(f"{target.name} is out of range: the chase between them is lost.")
    if option.close and chases.range_at(gap) != "point-blank":
        raise SwodesError(f"{target.name} is at {gap} range, which is too far for close combat.")
    return replace(aim, range=chases.range_at(gap))


def can_deflect(fighter: FighterState) -> bool:
    """Says whether its parry also stops shots."""
    combatant = fighter.combatant
    return adds_force_skill(combatant, "sense") and any(map(weapons.is_lightsaber, combatant.sheet.weapons))


def defence_of(state: State, fighter: FighterState, parry: bool) -> tuple[FighterState, Terms]:
    """Returns whom its dodge or parry protects, and the terms of the roll. A pilot dodges for the vehicle."""
    defended, sheet, situation = fighter, fighter.combatant.sheet, situation_of(state, fighter)
    if parry and not isinstance(sheet, Character):
        raise SwodesError("A vehicle cannot parry.")
    if parry and isinstance(sheet, Character):
        skills = ["lightsaber"] if can_deflect(fighter) else weapons.parries(sheet)
    elif situation.vehicle and situation.piloting:
        defended = roster.vehicle_of(state, fighter) or fighter
        skills = [piloting_skill(situation.vehicle.vehicle).partition(":")[0]]
    else:
        skills = ["dodge"]
    return defended, max((terms(fighter.combatant, SkillRoll(name), situation) for name in skills), key=total)
