"""A condition in a few words, with what it costs in SWODES numbers."""

from dataclasses import replace

from swodes.rules.character import Vehicle
from swodes.rules.combat.condition import IONISED, STUNNED, UNHARMED, Combatant, Condition, Effect
from swodes.rules.combat.damage import result_name
from swodes.rules.combat.losses import damaged_parts, is_hull
from swodes.rules.combat.vehicles import Damage
from swodes.rules.terms import penalty, total


def condition_labels(combatant: Combatant, actions: int = 1) -> list[str]:
    """Returns the labels, gravest first, with what they cost.

    Penalties do not add up (-4 and -4 make -7), so where there are several they get one total.
    """
    if combatant.condition is UNHARMED and actions == 1:  # as most of a large fight are
        return []
    if combatant.gone:
        return outward_labels(combatant)
    condition = combatant.condition
    cost = 0 if combatant.out else total(penalty(condition, actions))
    actions += condition.upkeep
    causes = bool(condition.wounds.penalty_dice) + sum(bool(effect.dice) for effect in condition.effects)
    sole = f" {cost:+}" if cost and causes + (actions > 1) == 1 else ""
    words = _states(condition, sole) + [f"{power.name} kept up" for power in condition.powers]
    if actions > 1 and not combatant.out:
        words.append(f"{actions} actions{sole}")
    if cost and not sole:
        words.append(f"{cost:+} to rolls")
    return words + _stuns(condition) + _losses(combatant)


def outward(combatant: Combatant) -> Combatant:
    """Returns it as an onlooker knows it: with no Force Point, secret power, added effect or inner loss."""
    condition = combatant.condition
    seen = replace(
        condition,
        effects=tuple(effect for effect in condition.effects if effect.label in (STUNNED, IONISED)),
        powers=tuple(power for power in condition.powers if not power.secret),
        damage=replace(condition.damage, systems_out=(), other_losses=()),
        shields_lowered=False,
    )
    return replace(combatant, condition=seen, force_point=False)


def outward_labels(combatant: Combatant) -> list[str]:
    """Returns the labels of what an onlooker can tell, with no number of a roll."""
    if combatant.gone:
        return ["Destroyed" if isinstance(combatant.sheet, Vehicle) else "Killed"]
    condition = outward(combatant).condition
    powers = [f"{power.name} kept up" for power in condition.powers]
    return _states(condition, "") + powers + _stuns(condition) + _outward_losses(condition.damage)


def _states(condition: Condition, cost: str) -> list[str]:
    """Returns the wounds, the damage and the timed effects. `cost` follows whichever of them has one."""
    hurt, words = condition.wounds, []
    if hurt.state != "healthy":
        ending = cost if hurt.penalty_dice else ", stable" if hurt.stable else ""
        words.append(result_name(hurt.state).capitalize() + ending)
    if hurt.knocked_out:
        words.append("Knocked out")
    if condition.damage.state != "undamaged":
        words.append(result_name(condition.damage.state).capitalize())
    for label in dict.fromkeys(effect.label for effect in condition.effects):
        words.append(_effect_words([effect for effect in condition.effects if effect.label == label], cost))
    return words


def _effect_words(alike: list[Effect], cost: str) -> str:
    """Returns one label for all the effects of one name, such as "Stunned ×3, up to 2 rounds"."""
    rounds = {effect.rounds for effect in alike}
    lasts = "this round" if rounds == {1} else f"{'up to ' if len(rounds) > 1 else ''}{max(rounds)} rounds"
    count = f" ×{len(alike)}" if alike[1:] else ""
    return f"{alike[0].label}{count}{cost if any(effect.dice for effect in alike) else ''}, {lasts}"


def _stuns(condition: Condition) -> list[str]:
    stuns = condition.wounds.stuns
    return ["1 stun" if stuns == 1 else f"{stuns} stuns"] if stuns else []


def _losses(combatant: Combatant) -> list[str]:
    """Returns what a vehicle has lost besides its hull, with the figures that are left."""
    if not isinstance(combatant.sheet, Vehicle):
        return []
    parts = damaged_parts(combatant.sheet, combatant.condition.damage)
    lowered = ["Shields lowered"] if combatant.condition.shields_lowered else []
    return [part.state for part in parts if not is_hull(part.key)] + lowered


def _outward_losses(damage: Damage) -> list[str]:
    seen = {
        "Shields hit": damage.shield_dice_lost,
        "Maneuverability lowered": damage.maneuver_dice_lost,
        "Slowed": damage.speed_lost,
    }
    return [words for words, lost in seen.items() if lost] + [f"{name} out" for name in damage.weapons_out]
