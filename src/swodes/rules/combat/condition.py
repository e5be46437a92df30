"""A person or vehicle as it stands in a fight, and what a hit or a round does to it."""

from dataclasses import dataclass, replace

from swodes.rules.character import Character, Vehicle
from swodes.rules.combat import vehicles, wounds
from swodes.rules.combat.vehicles import Damage
from swodes.rules.combat.wounds import Wounds

ORDINARY_LEVEL = 2  # 2D: an untrained person

UNHURT, UNDAMAGED = Wounds(), Damage()

_THIS_ROUND_AND_NEXT = 2


@dataclass(frozen=True, slots=True)
class Effect:
    """Dice that join every roll but resistance, for some rounds, the present one included."""

    label: str
    dice: int
    rounds: int


@dataclass(frozen=True)
class Condition:
    wounds: Wounds = UNHURT
    damage: Damage = UNDAMAGED
    effects: tuple[Effect, ...] = ()
    note: str = ""  # what the GM read from the base game's own tables


@dataclass(frozen=True)
class Combatant:
    sheet: Character | Vehicle
    condition: Condition = Condition()
    force_point: bool = False
    lightsaber_combat: bool = False
    crew_level: int | None = None  # of a vehicle's own crew, in place of the skills on its sheet

    @property
    def out(self) -> str | None:
        """What keeps it from acting, if anything does."""
        return "destroyed" if self.condition.damage.state == "destroyed" else self.condition.wounds.out

    @property
    def gone(self) -> bool:
        return self.out in ("killed", "destroyed")

    @property
    def scale(self) -> str:
        if named := vehicles.scale_named(self.sheet.scale):
            return named
        return vehicles.likely_scale(self.sheet) if isinstance(self.sheet, Vehicle) else "character"


def after_result(target: Combatant, result: str) -> Condition:
    sheet, condition = target.sheet, target.condition
    if isinstance(sheet, Vehicle):
        effect = "Ionised" if vehicles.ionises(sheet, condition.damage, result) else None
        condition = replace(condition, damage=vehicles.after_hit(sheet, condition.damage, result))
    elif result in wounds.FIRST_AID_RESULTS:
        return with_wounds(condition, wounds.after_first_aid(condition.wounds, result))
    else:
        effect = "Stunned" if result == "stunned" else None
        strength = sheet.statistics.get("strength", ORDINARY_LEVEL)
        condition = replace(condition, wounds=wounds.after_hit(condition.wounds, result, strength))
    if effect:
        return replace(condition, effects=(*condition.effects, Effect(effect, -1, _THIS_ROUND_AND_NEXT)))
    return condition


def with_wounds(condition: Condition, hurt: Wounds) -> Condition:
    """Stuns that are cleared take their penalty with them."""
    kept = tuple(effect for effect in condition.effects if hurt.stuns or effect.label != "Stunned")
    return replace(condition, wounds=hurt, effects=kept)


def after_round(condition: Condition) -> Condition:
    hurt = condition.wounds
    return replace(
        condition,
        wounds=replace(hurt, rounds_dying=hurt.rounds_dying + hurt.dying),
        effects=tuple(replace(one, rounds=one.rounds - 1) for one in condition.effects if one.rounds > 1),
    )
