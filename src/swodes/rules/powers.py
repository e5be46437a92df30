"""Force powers: which ones a character has, their difficulties and their warnings."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from swodes.rules.advancement import UNLEARNED
from swodes.rules.character import Character, Power, PowerRoll
from swodes.rules.character_rows import rows_by_id
from swodes.rules.checks import find_skill
from swodes.rules.difficulty import parse_difficulty
from swodes.rules.weapons import is_lightsaber

# The one power whose effect the table works out. It needs no book.
LIGHTSABER_COMBAT = Power(
    "Lightsaber combat",
    (PowerRoll("control", "moderate"), PowerRoll("sense", "easy")),
    kept_up=True,
    description="While it is up, sense joins lightsaber attacks and parries, control joins the blade's "
    "damage, and a parry also stops shots.",
)
LIGHTSABER_COMBAT_ID = "lightsaber-combat"  # where the sheet does not list it


@lru_cache(maxsize=1024)
def power_key(name: str) -> str:
    """The name without case, spaces or punctuation, for comparing."""
    return re.sub(r"[\W_]", "", name.casefold()).replace("sabre", "saber")


def is_lightsaber_combat(name: str) -> bool:
    return power_key(name) == power_key(LIGHTSABER_COMBAT.name)


def powers_of(character: Character, in_books: Mapping[str, Power]) -> dict[str, Power]:
    """The character's powers by row identity. One that is only a name is filled in from `in_books`.

    `in_books` is keyed by `power_key`. Anyone with control, sense and a lightsaber has lightsaber combat.
    """
    powers = {row_id: _fill_in(power, in_books) for row_id, power in rows_by_id(character.powers).items()}
    if (
        any(map(is_lightsaber, character.weapons))
        and all(find_skill(character, roll.skill) for roll in LIGHTSABER_COMBAT.rolls)
        and not any(is_lightsaber_combat(power.name) for power in powers.values())
    ):
        powers[LIGHTSABER_COMBAT_ID] = LIGHTSABER_COMBAT
    return powers


def is_name_only(power: Power) -> bool:
    """Whether it gives no difficulty. A stat block may still say which skills it uses."""
    return not any(roll.text or roll.difficulty is not None for roll in power.rolls)


def missing_requirements(power: Power, known: Iterable[Power]) -> tuple[str, ...]:
    """The names of the required powers that are not among `known`."""
    keys = {power_key(other.name) for other in known}
    return tuple(name for name in power.requires if power_key(name) not in keys)


def powers_due(character: Character) -> int:
    """One power for each Force skill that it has learned, and one more for each level gained in it."""
    return sum(max(0, skill.level - UNLEARNED) for skill in character.skills if skill.kind == "force")


def too_many_powers(character: Character) -> str:
    """A sentence saying that the character knows more powers than are due, or else nothing."""
    known, due = len(character.powers), powers_due(character)
    if known <= due:
        return ""
    powers = "1 power" if known == 1 else f"{known} powers"
    return f"{character.name} knows {powers}, but has the Force skills for {due or 'none'}."


def difficulty_of(roll: PowerRoll, difficulties: Mapping[str, int]) -> int | None:
    """The roll's difficulty as a number, or None if it depends on the case."""
    return None if roll.difficulty is None else parse_difficulty(str(roll.difficulty), difficulties)


def _fill_in(power: Power, in_books: Mapping[str, Power]) -> Power:
    built_in = LIGHTSABER_COMBAT if is_lightsaber_combat(power.name) else None
    source = built_in or in_books.get(power_key(power.name))
    if source and is_name_only(power):
        return replace(
            power,
            rolls=source.rolls or power.rolls,
            kept_up=power.kept_up or source.kept_up,
            requires=power.requires or source.requires,
            dark_side=power.dark_side or source.dark_side,
            description=power.description or source.description,
        )
    return replace(power, kept_up=True) if built_in else power
