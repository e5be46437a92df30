"""What a sheet offers to roll, each with the number that it would roll now."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from swodes.rules import skills, weapons
from swodes.rules.character import STATISTICS, Character, Sensor, Vehicle, Weapon
from swodes.rules.checks import find_skill, titled
from swodes.rules.combat import vehicles
from swodes.rules.combat.condition import Combatant
from swodes.rules.errors import SwodesError
from swodes.rules.purposes import AttackRoll, DamageRoll, Purpose, ResistanceRoll, Situation, SkillRoll, Terms
from swodes.rules.terms import AT_REST, terms, total
from swodes.table.core.state import State
from swodes.table.fight import attack_options, roster
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.roster import FighterState


class SheetRoll(NamedTuple):
    """One number on a sheet. A tap sends its key, and the table works the number out afresh."""

    key: str
    words: str  # beside it on the sheet
    label: str  # in the log
    purpose: Purpose
    terms: Terms

    @property
    def level(self) -> int:
        return self.terms[0].value

    @property
    def modifier(self) -> int:
        return total(self.terms[1:])

    @property
    def total(self) -> int:
        return total(self.terms)


class SkillGroup(NamedTuple):
    """A statistic with its skills. The last group may have none: it holds the Force and advanced skills."""

    statistic: SheetRoll | None
    raised: list[SheetRoll]
    unraised: list[SheetRoll]


class WeaponRow(NamedTuple):
    weapon: Weapon
    out: bool
    rolls: list[SheetRoll]
    counts_fire_control: bool  # a roll has it already, so it is not offered as a bonus to add again


@dataclass(frozen=True)
class Standing:
    """A character or a vehicle as it stands: all that its sheet needs in order to show true numbers."""

    who: Combatant
    situation: Situation = AT_REST
    party: bool = False
    piloted: bool = False  # a vehicle with someone in the pilot's seat
    aboard: tuple[str, ...] = ()  # the names of all who are aboard a vehicle
    counted_sensor: Sensor | None = (
        None  # the mode whose bonus the sensors roll of someone aboard has already
    )

    def skill(self, name: str) -> SheetRoll:
        return self._roll(name, titled(name), titled(name), SkillRoll(name))

    def skill_groups(self) -> list[SkillGroup]:
        character = self.who.sheet
        assert isinstance(character, Character)
        own = {skill.name: skill.statistic for skill in sorted(character.skills, key=lambda one: one.name)}
        groups = [
            SkillGroup(
                self.skill(statistic),
                [self.skill(name) for name, under in own.items() if under == statistic],
                [self.skill(name) for name in skills.SKILLS[statistic] if not find_skill(character, name)],
            )
            for statistic in STATISTICS
            if statistic in character.statistics
        ]
        others = [self.skill(name) for name, under in own.items() if under not in character.statistics]
        return [*groups, SkillGroup(None, others, [])] if others else groups

    def weapon_rows(self) -> list[WeaponRow]:
        sheet, rows = self.who.sheet, []
        for option in attack_options.weapon_options(sheet.weapons, isinstance(sheet, Vehicle)):
            out = option.weapon.name in self.who.condition.damage.weapons_out
            rolls = [] if out else [*self._attack(option), *self._damage(option)]
            own_crew = any(isinstance(roll.purpose, AttackRoll) for roll in rolls)
            rows.append(
                WeaponRow(option.weapon, out, rolls, bool(self.aboard) or (own_crew and not self.party))
            )
        return rows

    def resistances(self) -> list[SheetRoll]:
        """Returns one roll for each kind of damage, or a single one where both are alike."""
        physical, energy = (
            list(self._possible(f"resist {kind}", kind, f"Resist {kind}", ResistanceRoll(kind)))
            for kind in ("physical", "energy")
        )
        if [roll.terms for roll in physical] == [roll.terms for roll in energy]:
            return [roll._replace(key="resist", words="", label="Resist") for roll in energy]
        return physical + energy

    def piloting_rolls(self) -> list[SheetRoll]:
        """Returns the rolls to fly and to evade, if this is a person in a pilot's seat."""
        vehicle = self._boarded
        if vehicle is None or not self.situation.piloting:
            return []
        flying = SkillRoll(vehicles.piloting_skill(vehicle.vehicle).partition(":")[0])
        return [
            *self._possible("fly", "fly", "Fly", flying),
            *self._possible("evade", "evade", "Evade", flying),
        ]

    def gun_rolls(self) -> list[SheetRoll]:
        """Returns the attack and the damage of each working weapon of the vehicle that a person is aboard."""
        vehicle, rolls = self._boarded, list[SheetRoll]()
        for option in attack_options.weapon_options(vehicle.sheet.weapons, True) if vehicle else ():
            if option.weapon in self.situation.guns:
                label, attack = f"Fire {option.weapon.name}", AttackRoll(option.weapon, mounted=True)
                rolls += [*self._possible(f"fire {option.key}", "fire", label, attack), *self._damage(option)]
        return rolls

    def find(self, key: str) -> SheetRoll | None:
        """Returns the roll of a weapon, a resistance or a seat that has this key, if it is offered now."""
        offered = [roll for row in self.weapon_rows() for roll in row.rolls]
        offered += [*self.resistances(), *self.piloting_rolls(), *self.gun_rolls()]
        return next((roll for roll in offered if roll.key == key), None)

    @property
    def maneuverability(self) -> int:
        return vehicles.maneuverability_left(self.who.vehicle, self.who.condition.damage)

    @property
    def shields(self) -> int:
        return self.who.shields

    @property
    def counts_maneuverability(self) -> bool:
        """Says whether its pilot's roll has it already, so that it is not offered as a bonus to add again."""
        return self.piloted or (not self.party and self._has_crew(vehicles.piloting_skill(self.who.vehicle)))

    def is_replaced(self, skill: str) -> bool:
        """Says whether someone aboard does what the vehicle's own crew would do with this skill."""
        if not self.aboard:
            return False
        vehicle, scale = self.who.vehicle, self.who.scale
        taken = [weapons.skill_of(weapon, scale) for weapon in vehicle.weapons]
        taken += [vehicles.piloting_skill(vehicle)] if self.piloted else []
        return any(skills.is_same_skill(skill, other) for other in taken)

    @property
    def _boarded(self) -> Combatant | None:
        return self.situation.vehicle if isinstance(self.who.sheet, Character) else None

    def _has_crew(self, skill: str) -> bool:
        return self.who.crew_level is not None or vehicles.crew_skill(self.who.vehicle, skill) is not None

    def _attack(self, option: AttackOption) -> Iterator[SheetRoll]:
        weapon = option.weapon
        automatic = weapon.fire_control_level is not None
        own_crew = option.mounted and (automatic or self._has_crew(weapons.skill_of(weapon, self.who.scale)))
        if not option.mounted or (own_crew and not self.aboard):
            label = f"{titled(weapon.name)}, attack"
            yield from self._possible(
                f"attack {option.key}", "attack", label, AttackRoll(weapon, option.mounted)
            )

    def _damage(self, option: AttackOption) -> Iterator[SheetRoll]:
        weapon, usual = option.weapon, DamageRoll(option.weapon, option.mounted)
        words = "stun" if weapon.stun_only else "damage"
        label = f"{titled(weapon.name)}, {words}"
        for zone in range(len(option.zones) or 1):
            key = f"damage {option.key} {zone}"
            yield from self._possible(key, "" if zone else words, label, replace(usual, zone=zone))
        if weapon.stun is not None and option.has_stun_setting:
            label = f"{titled(weapon.name)}, stun"
            yield from self._possible(f"stun {option.key}", "stun", label, replace(usual, stun=True))

    def _possible(self, key: str, words: str, label: str, purpose: Purpose) -> Iterator[SheetRoll]:
        with suppress(SwodesError):  # a net has no damage, and a creature may have no Dexterity
            yield self._roll(key, words, label, purpose)

    def _roll(self, key: str, words: str, label: str, purpose: Purpose) -> SheetRoll:
        return SheetRoll(
            key, words, label, purpose, terms(self.who, purpose, situation_on_sheet(purpose, self.situation))
        )


def situation_on_sheet(purpose: Purpose, situation: Situation) -> Situation:
    """Returns the situation of a sheet's roll. Damage is no action: it belongs to the attack just made."""
    return replace(situation, all_used=False) if isinstance(purpose, DamageRoll) else situation


def standing_of(state: State, fighter: FighterState) -> Standing:
    situation = attack_options.situation_of(state, fighter)
    crew = roster.crew_of(state, fighter) if fighter.is_vehicle else []
    sensors = (attack_options.sensor_worked(state, one, fighter) for one in crew)
    return Standing(
        who=fighter.combatant,
        situation=replace(situation, vehicle=situation.vehicle and _without_note(situation.vehicle)),
        party=fighter.party,
        piloted=any(one.record.pilot for one in crew),
        aboard=tuple(one.name for one in crew),
        counted_sensor=next(filter(None, sensors), None),
    )


def _without_note(vehicle: Combatant) -> Combatant:
    """Returns the vehicle without the GM's note, which a player's page must not stir at."""
    return replace(vehicle, condition=replace(vehicle.condition, note=""))


def skill_names() -> list[str]:
    return sorted([*STATISTICS, *skills.STATISTIC_OF, *skills.FORCE_SKILLS, *skills.ADVANCED_SKILLS])
