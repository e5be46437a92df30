"""A condition in a few words, with what it costs in SWODES numbers."""

from swodes.rules.character import Vehicle
from swodes.rules.combat.condition import Combatant
from swodes.rules.combat.damage import result_name
from swodes.rules.combat.terms import penalty, total
from swodes.rules.combat.vehicles import Damage, maneuverability_left, shields_left


def condition_labels(who: Combatant, actions: int = 1) -> list[str]:
    """The gravest first. Costs do not add up one by one (-4 and -4 make -7), so several get one number."""
    hurt, damage, effects = who.condition.wounds, who.condition.damage, who.condition.effects
    if who.gone:
        return ["Destroyed" if isinstance(who.sheet, Vehicle) else "Killed"]
    cost = 0 if who.out else total(penalty(who.condition, actions))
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
    if actions > 1 and not who.out:
        words.append(f"{actions} actions{sole}")
    if cost and not sole:
        words.append(f"{cost:+} to rolls")
    if hurt.stuns:
        words.append("1 stun" if hurt.stuns == 1 else f"{hurt.stuns} stuns")
    if isinstance(who.sheet, Vehicle):
        if damage.shield_dice_lost:
            words.append(shields_text(who.sheet, damage).capitalize())
        if damage.maneuver_dice_lost:
            words.append(f"Maneuverability at {maneuverability_left(who.sheet, damage):+}")
    return words + [f"{weapon} out" for weapon in damage.weapons_out]


def shields_text(vehicle: Vehicle, damage: Damage) -> str:
    left = shields_left(vehicle, damage)
    return f"shields at {left:+}" if left else "no shields"
