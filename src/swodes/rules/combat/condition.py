"""The condition of a person or vehicle, and what a hit or a round does to it."""

from dataclasses import dataclass, replace

from swodes.rules.character import Character, Vehicle
from swodes.rules.combat import vehicles, wounds
from swodes.rules.combat.vehicles import Damage
from swodes.rules.combat.wounds import Wounds
from swodes.rules.powers import is_lightsaber_combat

ORDINARY_LEVEL = 2  # 2D: an untrained person

UNHURT, UNDAMAGED = Wounds(), Damage()

STUNNED, IONISED = "Stunned", "Ionised"  # the effects that a hit gives

_THIS_ROUND_AND_NEXT = 2


@dataclass(frozen=True, slots=True)
class Effect:
    """Dice that join every roll but resistance, for some rounds, the present one included."""

    label: str
    dice: int
    rounds: int


@dataclass(frozen=True, slots=True)
class KeptPower:
    """A Force power that is kept up. Each of its skills counts as an action every round."""

    name: str
    actions: int
    paid: bool = False  # its rolls were made this round, and have been counted as actions already
    secret: bool = False  # the players did not see it go up


@dataclass(frozen=True)
class Condition:
    wounds: Wounds = UNHURT
    damage: Damage = UNDAMAGED
    effects: tuple[Effect, ...] = ()
    note: str = ""  # the GM's
    powers: tuple[KeptPower, ...] = ()
    shields_lowered: bool = False
    medpacs: int = 0  # used on this patient today
    botched_medpac: int = 0  # which of them, counting from 1, missed so badly that no more can help today

    @property
    def harmed(self) -> bool:
        return bool(self.effects) or self.wounds != UNHURT or self.damage != UNDAMAGED

    @property
    def upkeep(self) -> int:
        """How many actions the kept-up powers add to this round."""
        return sum(power.actions for power in self.powers if not power.paid)


UNHARMED = Condition()


@dataclass(frozen=True)
class Combatant:
    sheet: Character | Vehicle
    condition: Condition = UNHARMED
    force_point: bool = False
    crew_level: int | None = None  # of a vehicle's own crew, in place of the skills on its sheet

    @property
    def vehicle(self) -> Vehicle:
        """Returns the sheet of one that is known to be a vehicle."""
        assert isinstance(self.sheet, Vehicle)
        return self.sheet

    @property
    def shields(self) -> int:
        """Returns what its shields add to its hull now. Lowered ones add nothing."""
        if not isinstance(self.sheet, Vehicle) or self.condition.shields_lowered:
            return 0
        return vehicles.shields_left(self.sheet, self.condition.damage)

    @property
    def out(self) -> str | None:
        """The state that keeps it from acting, or None."""
        return "destroyed" if self.condition.damage.state == "destroyed" else self.condition.wounds.out

    @property
    def lightsaber_combat(self) -> bool:
        return any(is_lightsaber_combat(power.name) for power in self.condition.powers)

    @property
    def gone(self) -> bool:
        """Whether it is dead or destroyed."""
        return self.out in ("killed", "destroyed")

    @property
    def scale(self) -> str:
        if isinstance(self.sheet, Vehicle):
            return vehicles.scale_of(self.sheet)
        return vehicles.scale_named(self.sheet.scale) or "character"


def after_result(target: Combatant, result: str) -> Condition:
    """The target's condition after a hit or first aid. A stun or worse drops its kept-up powers."""
    sheet, condition = target.sheet, target.condition
    if isinstance(sheet, Vehicle):
        result = "ionised" if result == "shields_hit" and not target.shields else result
        effect = IONISED if vehicles.ionises(sheet, condition.damage, result) else None
        condition = replace(condition, damage=vehicles.after_hit(sheet, condition.damage, result))
    elif result in wounds.FIRST_AID_RESULTS:
        return with_wounds(condition, wounds.after_first_aid(condition.wounds, result))
    else:
        effect = STUNNED if result == "stunned" else None
        strength = sheet.statistics.get("strength", ORDINARY_LEVEL)
        condition = replace(condition, wounds=wounds.after_hit(condition.wounds, result, strength))
        if result != "none":
            condition = replace(condition, powers=())
    if effect:
        return replace(condition, effects=(*condition.effects, Effect(effect, -1, _THIS_ROUND_AND_NEXT)))
    return condition


def with_wounds(condition: Condition, hurt: Wounds) -> Condition:
    """Set the wounds. Cleared stuns lose their penalty, and any new harm drops the kept-up powers."""
    kept = tuple(effect for effect in condition.effects if hurt.stuns or effect.label != STUNNED)
    powers = () if hurt.worse_than(condition.wounds) else condition.powers
    return replace(condition, wounds=hurt, effects=kept, powers=powers)


def with_upkeep_due(condition: Condition) -> Condition:
    """The condition with every kept-up power costing its actions again."""
    return replace(condition, powers=tuple(replace(power, paid=False) for power in condition.powers))


def after_round(condition: Condition) -> Condition:
    hurt = condition.wounds
    return replace(
        with_upkeep_due(condition),
        wounds=replace(hurt, rounds_dying=hurt.rounds_dying + hurt.dying),
        effects=tuple(replace(one, rounds=one.rounds - 1) for one in condition.effects if one.rounds > 1),
    )
