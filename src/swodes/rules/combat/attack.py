"""One attack, worked out before any die is rolled: its rolls, its difficulty and its odds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from swodes.rules import weapons
from swodes.rules.character import Vehicle, Weapon
from swodes.rules.checks import titled
from swodes.rules.combat.condition import Combatant
from swodes.rules.combat.damage import STUN_RESULTS, UNSHIELDED_RESULTS, VEHICLE_RESULTS, WOUNDS, result_odds
from swodes.rules.combat.vehicles import scale_bonus
from swodes.rules.dice import DiceCode
from swodes.rules.difficulty import parse_difficulty
from swodes.rules.effort import USUAL_EFFORT, Effort
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.odds import die_at_least
from swodes.rules.purposes import AttackRoll, DamageRoll, ResistanceRoll, Situation, Term, Terms
from swodes.rules.terms import effort_terms, scale_term, terms, total, unless_zero, weapon_scale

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
    effort: Effort = USUAL_EFFORT


@dataclass(frozen=True)
class Defence:
    label: str
    total: int
    full: bool = False
    secret: bool = False  # the players did not see it rolled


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
        return terms(target, ResistanceRoll(self.damage_type, self.resist_scale))

    def results(self, target: Combatant) -> tuple[str, ...]:
        if isinstance(target.sheet, Vehicle):
            return VEHICLE_RESULTS if target.shields else UNSHIELDED_RESULTS
        return STUN_RESULTS if self.stun else WOUNDS


@dataclass(frozen=True)
class Chances:
    hit: Fraction
    results: Mapping[str, Fraction]  # of a hit

    def at_least(self, step: int) -> Fraction:
        """The chance to hit and do this step of harm or worse: 2 is a wound, 3 puts a person out."""
        return self.hit * sum(list(self.results.values())[min(step, len(self.results) - 1) :])


def plan(
    attacker: Combatant,
    attack: AttackRoll,
    target: Combatant,
    situation: Situation,
    rules: HouseRules,
    aim: Aim = Aim(),
    *,
    cover_dice: int = 0,
    namesake: Weapon | None = None,
) -> Plan:
    """Plans an attack. `namesake` is the weapon as a book lists it, which may give its difficulty."""
    weapon, close = attack.weapon, not attack.mounted and weapons.is_close(attack.weapon)
    damage = DamageRoll(weapon, attack.mounted, aim.stun, aim.zone, aim.control, aim.damage)
    if damage.stuns:
        _require_stunnable(target)
    situation, scale = (
        replace(situation, target_scale=target.scale),
        weapon_scale(attacker, attack, situation),
    )
    aimed = replace(situation, modifiers=unless_zero("Modifier", aim.modifier) + effort_terms(aim.effort))
    return Plan(
        attack=terms(attacker, replace(attack, added=aim.added), aimed),
        base=(_base_difficulty(aim, rules, weapons.close_difficulty(weapon, namesake) if close else ""),),
        damage=terms(attacker, damage, situation),
        close=close,
        stun=damage.stuns,
        damage_type=weapon.damage_type,
        cover=0 if close else DiceCode(cover_dice).bonus,
        dodge_scale=scale_bonus(target.scale, scale),
        resist_scale=scale_bonus(scale, target.scale),
    )


def plan_harm(damage: Terms, scale: str, target: Combatant, damage_type: str, *, stun: bool) -> Plan:
    """Plans damage that needs no attack. `scale` is that of its weapon; with none, it is at the target's."""
    if stun:
        _require_stunnable(target)
    scale = scale or target.scale
    return Plan(
        attack=(),
        base=(),
        damage=damage + scale_term(target.scale, scale),
        stun=stun,
        damage_type=damage_type,
        resist_scale=scale_bonus(scale, target.scale),
    )


def _require_stunnable(target: Combatant) -> None:
    if isinstance(target.sheet, Vehicle):
        raise SwodesError("Stun damage does nothing to a vehicle.")


def chances(
    planned: Plan, target: Combatant, rules: HouseRules, *, stress: bool, defences: Iterable[Defence] = ()
) -> Chances:
    return Chances(
        die_at_least(total(planned.difficulty(defences)) - total(planned.attack), stress),
        _odds_of_a_hit(
            total(planned.damage) - total(planned.resistance(target)),
            rules.stressed_damage,
            planned.results(target),
            tuple(rules.damage_margins.items()),
        ),
    )


@lru_cache(maxsize=512)
def _odds_of_a_hit(
    lead: int, stress: bool, results: tuple[str, ...], margins: tuple[tuple[str, int], ...]
) -> Mapping[str, Fraction]:
    """Returns the chance of each result when damage is `lead` above resistance. Exact fractions are slow."""
    return result_odds(lead, 0, stress=stress, results=results, margins=dict(margins))


def require_range(name: str) -> None:
    if name not in weapons.RANGES:
        raise SwodesError(f"{quoted(name)} is not a range. Choose one of: {', '.join(weapons.RANGES)}.")


def _base_difficulty(aim: Aim, rules: HouseRules, close: str) -> Term:
    """Returns the difficulty with no defence. `close` is that of close combat, and is empty for a shot."""
    if aim.difficulty is not None:
        return Term("Set by the GM", aim.difficulty)
    if close:
        label = "Close combat" if close.isdecimal() else f"Close combat, {close}"
        return Term(label, parse_difficulty(close, rules.difficulties))
    require_range(aim.range)
    return Term(f"{titled(aim.range)} range", rules.difficulties[weapons.RANGES[aim.range]])
