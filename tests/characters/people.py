"""Characters that the tests share."""

from pathlib import Path

from swodes.files.character import read_member
from swodes.rules.advancement import award
from swodes.rules.character import Character
from swodes.rules.combat.condition import Combatant
from swodes.rules.creation import Plan, create
from swodes.rules.house import HouseRules
from swodes.rules.purposes import DamageRoll
from swodes.rules.terms import terms, total

RULES = HouseRules()
SAMPLES = Path(__file__).with_name("samples")
PILOT, TUG, ORROW = (read_member(SAMPLES / f"{kind}-1.toml") for kind in ("character", "vehicle", "species"))
TINKER = read_member(SAMPLES / "template-2.toml")


def built(points=0, rules=RULES, **choices):
    character = create(Plan("Mara", **choices), rules)
    return award(character, points) if points else character


def levels(character):
    return {skill.name: skill.level for skill in character.skills}


def damage_dealt(weapon, strength, stun=False):
    """The level of the weapon's damage in the hands of someone with that Strength."""
    return total(terms(Combatant(Character("Ana", {"strength": strength})), DamageRoll(weapon, stun=stun)))
