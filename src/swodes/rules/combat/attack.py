"""One attack, worked out before any die is rolled: its rolls, its difficulty and its odds."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from swodes.rules import weapons
from swodes.rules.character import Vehicle, Weapon
from swodes.rules.checks import Term, titled
from swodes.rules.combat import terms
from swodes.rules.combat.condition import Combatant
from swodes.rules.combat.damage import STUN_RESULTS, UNSHIELDED_RESULTS, VEHICLE_RESULTS, WOUNDS, result_odds
from swodes.rules.combat.terms import Terms, total, unless_zero
from swodes.rules.combat.vehicles import scale_bonus, scale_named, shields_left
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.odds import die_at_least

COVER = {0: "No cover", 1: "Quarter cover", 2: "Half cover", 4: "Three-quarter cover"}  # by its dice


@dataclass(frozen=True)
class Aim:
    """What is chosen for an attack, beyond its weapon and target."""

    range: str = "short"
    stun: bool = False
    zone: int = 0  # of a blast, from the innermost
    added: str = ""  # a skill that joins the attack roll
    modifier: int = 0
    difficulty: int | None = None  # in place of the range's
    damage: int | None = None  # a level, in place of the weapon's
    control: int | None = None  # the most that lightsaber combat is to add to damage


@dataclass(frozen=True)
class Defence:
    label: str
    total: int
    full: bool = False


@dataclass(frozen=True)
class Plan:
    """The terms of an attack's rolls."""

    attack: Terms
    base: Terms  # the difficulty with no defence and no cover
    damage: Terms
    close: bool = False
    stun: bool = False
    damage_type: str = "energy"
    cover: int = 0  # a bonus, as are the two below
    dodge_scale: int = 0
    resist_scale: int = 0

    def difficulty(self, defences: Iterable[Defence] = ()) -> Terms:
        """The difficulty. A defence replaces it and a full one adds to it; of two, the better counts."""
        defended = [
            (
                *(self.base if one.full else ()),
                Term(one.label, one.total),
                *unless_zero("Scale", self.dodge_scale),
            )
            for one in defences
        ]
        return max(defended, key=total, default=self.base) + unless_zero("Cover", self.cover)

    def resistance(self, target: Combatant) -> Terms:
        return terms.resistance_terms(target, self.damage_type) + unless_zero("Scale", self.resist_scale)

    def results(self, target: Combatant) -> tuple[str, ...]:
        if isinstance(target.sheet, Vehicle):
            return (
                VEHICLE_RESULTS if shields_left(target.sheet, target.condition.damage) else UNSHIELDED_RESULTS
            )
        return STUN_RESULTS if self.stun else WOUNDS


@dataclass(frozen=True)
class Chances:
    hit: Fraction
    results: dict[str, Fraction]  # of a hit

    def at_least(self, step: int) -> Fraction:
        """The chance to hit and do this step of harm or worse: 2 is a wound, 3 puts a person out."""
        return self.hit * sum(list(self.results.values())[min(step, len(self.results) - 1) :])


def plan(
    attacker: Combatant,
    weapon: Weapon,
    target: Combatant,
    rules: HouseRules,
    aim: Aim = Aim(),
    *,
    mount: Combatant | None = None,
    actions: int = 1,
    cover_dice: int = 0,
) -> Plan:
    """Plan an attack. `mount` is the vehicle whose weapon it is, and may be the attacker itself."""
    close = mount is None and weapons.is_close(weapon)
    stun = (aim.stun and mount is None) or weapon.stun_only
    if stun and isinstance(target.sheet, Vehicle):
        raise SwodesError("A weapon set to stun does nothing to a vehicle.")
    scale = scale_named(weapon.scale) or (mount or attacker).scale
    smaller, larger = scale_bonus(scale, target.scale), scale_bonus(target.scale, scale)
    attack = (
        *_attack_level(attacker, weapon, mount, aim),
        *unless_zero("Fire control", weapon.fire_control or 0),
        *unless_zero(weapon.name, weapon.bonus),
        *unless_zero("Scale", smaller),
        *terms.penalty(
            attacker.condition, actions, mount.condition if mount and mount is not attacker else None
        ),
        *unless_zero("Modifier", aim.modifier),
    )
    return Plan(
        attack,
        (_base_difficulty(weapon, close, aim, rules),),
        _damage(attacker, weapon, aim, stun, actions) + unless_zero("Scale", larger),
        close,
        stun,
        weapon.damage_type,
        cover=0 if close else DiceCode(cover_dice).bonus,
        dodge_scale=larger,
        resist_scale=smaller,
    )


def chances(
    planned: Plan, target: Combatant, rules: HouseRules, *, stress: bool, defences: Iterable[Defence] = ()
) -> Chances:
    return Chances(
        die_at_least(total(planned.difficulty(defences)) - total(planned.attack), stress),
        result_odds(
            total(planned.damage),
            total(planned.resistance(target)),
            stress=rules.stressed_damage,
            results=planned.results(target),
            margins=rules.damage_margins,
        ),
    )


def _attack_level(attacker: Combatant, weapon: Weapon, mount: Combatant | None, aim: Aim) -> Terms:
    added = [*terms.lightsaber_skills(attacker, "sense")] if weapons.is_lightsaber(weapon) else []
    added += [aim.added] if aim.added else []
    skill = weapons.specialised(
        attacker.sheet, weapons.skill_of(weapon, mount.scale if mount else None), weapon.name
    )
    own = terms.skill_terms(attacker, skill, "mechanical" if mount else "dexterity", added)
    if weapon.fire_control_level is not None and (
        attacker is mount or weapon.fire_control_level > total(own)
    ):
        return (Term("Fire control, in place of skill", weapon.fire_control_level),)
    return own


def _base_difficulty(weapon: Weapon, close: bool, aim: Aim, rules: HouseRules) -> Term:
    if aim.difficulty is not None:
        return Term("Set by the GM", aim.difficulty)
    if close:
        name = weapons.close_difficulty(weapon)
        return Term(f"Close combat, {name}", rules.difficulties[name])
    if aim.range not in weapons.RANGES:
        raise SwodesError(f"{quoted(aim.range)} is not a range. Choose one of: {', '.join(weapons.RANGES)}.")
    return Term(f"{titled(aim.range)} range", rules.difficulties[weapons.RANGES[aim.range]])


def _damage(attacker: Combatant, weapon: Weapon, aim: Aim, stun: bool, actions: int) -> Terms:
    if aim.damage is not None:
        return (Term("Set by the GM", aim.damage),)
    if aim.zone:
        if not 0 < aim.zone < len(weapon.blast):
            raise SwodesError(f"{weapon.name} has no blast zone {aim.zone + 1}.")
        return (Term(f"{weapon.name}, zone {aim.zone + 1}", weapon.blast[aim.zone]),)
    label, adds_strength = weapon.name, weapon.adds_strength
    damage = next(iter(weapon.blast), None) if weapon.damage is None else weapon.damage
    if stun and weapon.stun is not None:
        label, adds_strength, damage = f"{weapon.name}, on stun", weapon.stun_adds_strength, weapon.stun
    if adds_strength and not isinstance(attacker.sheet, Vehicle):
        dealt = terms.skill_terms(attacker, "strength") + unless_zero(label, damage or 0)
        if weapon.maximum is not None and total(dealt) > weapon.maximum:
            dealt += (Term(f"Capped at {weapon.maximum}", weapon.maximum - total(dealt)),)
    elif damage is None:
        raise SwodesError(
            f"{weapon.name} has no damage. The GM can set one for this attack, or on the sheet."
        )
    else:
        dealt = (Term(label, damage),)
    return dealt + _control(attacker, aim, actions) if weapons.is_lightsaber(weapon) else dealt


def _control(attacker: Combatant, aim: Aim, actions: int) -> Terms:
    most = terms.control_bonus(attacker, actions)
    if aim.control is not None and aim.control < most:
        return unless_zero("Part of control", max(0, aim.control))
    if not most:
        return ()
    (whole,) = terms.added_skill(attacker, "control")
    return (whole, *unless_zero(f"{actions + attacker.condition.upkeep} actions", most - whole.value))
