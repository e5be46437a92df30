"""Cards for weapons, armour, gear and Force powers."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from swodes.printing import wording
from swodes.printing.cards import Card
from swodes.printing.pages import Printed, check_printable, print_layout
from swodes.printing.wording import Pairs, filled, joined
from swodes.rules.character import Armour, Gear, Item, Power, Weapon
from swodes.rules.checks import titled
from swodes.rules.errors import SwodesError


def item_cards(things: Iterable[tuple[Item | Power, Sequence[str]]], *, paper: str = "a4") -> Printed:
    """Returns a card for each item or power, with the problems that the GM should check."""
    cards = [asdict(item_card(thing, problems)) for thing, problems in things]
    if not cards:
        raise SwodesError("There is nothing to print a card for.")
    check_printable(cards, len(cards), "cards")
    return print_layout("item_cards", {"cards": cards}, paper)


def item_card(thing: Item | Power, problems: Sequence[str] = ()) -> Card:
    checks = [("", problem) for problem in problems]
    if isinstance(thing, Power):
        return _power(thing, checks)
    scores, lines = _weapon(thing) if isinstance(thing, Weapon) else _worn_or_carried(thing)
    scores += [] if thing.cost is None else [("credits", f"{thing.cost:,}")]
    return Card(thing.name, type(thing).__name__, scores, [filled(lines), checks], thing.notes)


def _weapon(weapon: Weapon) -> tuple[Pairs, Pairs]:
    damage = wording.damage(weapon).replace("Strength ", "STR").split(", ")
    fire_control = joined(
        weapon.fire_control is not None and f"{weapon.fire_control:+}",
        weapon.fire_control_level is not None and f"fires at {weapon.fire_control_level}",
    )
    return [("stun" if weapon.stun_only else "damage", damage[0] or "–")], [
        ("Damage", joined(*damage) if len(damage) > 1 else ""),
        ("Skill", wording.attack(None, weapon)),
        ("Range", weapon.ranges),
        ("Fire control", fire_control),
        ("Scale", weapon.scale if weapon.scale != "character" else ""),
    ]


def _worn_or_carried(item: Armour | Gear) -> tuple[Pairs, Pairs]:
    if isinstance(item, Gear):
        return [("bonus", f"{item.bonus:+}")] * bool(item.bonus), [("Joins", joined(*item.skills))]
    penalty = [("dexterity", f"{item.dexterity:+}")] * bool(item.dexterity)
    return [("physical", f"{item.physical:+}"), ("energy", f"{item.energy:+}"), *penalty], []


def _power(power: Power, checks: Pairs) -> Card:
    scores = [
        (roll.skill, titled(str("varies" if roll.difficulty is None else roll.difficulty)))
        for roll in power.rolls
    ]
    worded = (roll for roll in power.rolls if roll.text.lower().rstrip(".") != str(roll.difficulty))
    lines = [(titled(roll.skill), roll.text) for roll in worded]
    lines += [
        ("Requires", joined(*power.requires)),
        ("Dark side", power.dark_side * (power.dark_side not in power.description)),
    ]
    kind = joined(
        "Force power", power.kept_up and "may be kept up", power.dark_side and "dark side", between=" · "
    )
    return Card(power.name, kind, scores, [filled(lines), checks], power.description)
