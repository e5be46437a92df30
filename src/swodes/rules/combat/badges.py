"""A condition in a few words, with what it costs in SWODES numbers."""

from swodes.rules.character import Vehicle
from swodes.rules.combat.condition import Combatant
from swodes.rules.combat.damage import result_name
from swodes.rules.combat.terms import penalty, total
from swodes.rules.combat.vehicles import Damage, maneuverability_left, shields_left


def condition_labels(combatant: Combatant, actions: int = 1) -> list[str]:
    """The labels, gravest first. Penalties do not add up (-4 and -4 make -7), so several get one total."""
    hurt, damage, effects = (
        combatant.condition.wounds,
        combatant.condition.damage,
        combatant.condition.effects,
    )
    if combatant.gone:
        return ["Destroyed" if isinstance(combatant.sheet, Vehicle) else "Killed"]
    cost = 0 if combatant.out else total(penalty(combatant.condition, actions))
    actions += combatant.condition.upkeep
    causes = bool(hurt.penalty_dice) + sum(bool(effect.dice) for effect in effects) + (actions > 1)
    sole = f" {cost:+}" if cost and causes == 1 else ""
    words = []
    if hurt.state != "healthy":
        ending = sole if hurt.penalty_dice else ", stable" if hurt.stable else ""
        words.append(result_name(hurt.state).capitalize() + ending)
    if hurt.knocked_out:
        words.append("Knocked out")
    if damage.state != "undamaged":
        words.append(result_name(damage.state).capitalize())
    for effect in effects:
        lasts = "this round" if effect.rounds == 1 else f"{effect.rounds} rounds"
        words.append(f"{effect.label}{sole if effect.dice else ''}, {lasts}")
    words += [f"{power.name} kept up" for power in combatant.condition.powers]
    if actions > 1 and not combatant.out:
        words.append(f"{actions} actions{sole}")
    if cost and not sole:
        words.append(f"{cost:+} to rolls")
    if hurt.stuns:
        words.append("1 stun" if hurt.stuns == 1 else f"{hurt.stuns} stuns")
    if isinstance(combatant.sheet, Vehicle):
        if damage.shield_dice_lost:
            words.append(shields_text(combatant.sheet, damage).capitalize())
        if damage.maneuver_dice_lost:
            words.append(f"Maneuverability at {maneuverability_left(combatant.sheet, damage):+}")
    return words + [f"{weapon} out" for weapon in damage.weapons_out]


def shields_text(vehicle: Vehicle, damage: Damage) -> str:
    left = shields_left(vehicle, damage)
    return f"shields at {left:+}" if left else "no shields"
