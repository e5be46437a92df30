"""Reads special abilities, and the natural weapons and armour among them."""

import re
from dataclasses import replace

from swodes.entries.armour import read_armour
from swodes.entries.equipment import Belongings, split_item
from swodes.entries.fields import Field
from swodes.entries.lists import split_list
from swodes.entries.marked import BULLET, CODE, INDEX, LEVEL, cut
from swodes.entries.tally import Tally
from swodes.entries.vocabulary import ARMOUR
from swodes.entries.weapons import STRENGTH_PLUS, is_weapon_name, read_weapon
from swodes.rules.character import Ability

# An ability's name in running text: at the start, or after a sentence or a code.
_NAME = re.compile(
    rf"(?:\A|(?<=[.{BULLET}] )|(?<={CODE} )|(?<=damage ))"
    r"(?!Time )([A-Z][\w'’/-]{1,25}(?: [\w'’/-]{1,25}){0,3}): "
)
_DEALS = re.compile(rf"(?i){LEVEL}{INDEX} (?:[a-z]+ ){{0,2}}damage|damage:? (?:of )?{LEVEL}")
_STRENGTH_DEALS = re.compile(
    rf"(?i)\b(?:str|strength) ?(?:\+? ?{CODE}|[-+−–] ?[0-9]+)? (?:[a-z]+ )?damage|damage:? (?:of |is )?str"
)
_PROTECTS = re.compile(r"(?i)\b(?:physical|energy)\b|resist\w* (?:all )?damage")


class Abilities:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._read: list[tuple[str, list[str]]] = []
        self._open = False

    def read(self, field: Field) -> None:
        """The field that opens a list of abilities, or a line of the list."""
        opens = field.key == "abilities"
        if field.key == "other":
            self._read.append((field.label, []))
            self._open = True
        elif opens or field.mark:
            self._open = False
        before, *named = _NAME.split(field.text) if ": " in field.text else [field.text]
        if self._open:
            self._read[-1][1].append(before)
        elif opens and "power" in field.label.lower():
            self._read.append((field.label, [before]))
            self._open = True
        elif len(before) < 80 or ("(" in before and "." not in before.rstrip(".")):
            self._read += (
                (name, [text]) for name, text in (split_item(item) for item, _ in split_list(before))
            )
        elif before:
            self._read.append(("Special", [before]))
            self._open = True
        for name, text in zip(named[::2], named[1::2], strict=True):
            self._read.append((name, [text]))
            self._open = True

    def abilities(self) -> tuple[Ability, ...]:
        shown = self.tally.shown
        return tuple(Ability(shown(name) or "Special", shown(" ".join(text))) for name, text in self._read)

    def arm(self, belongings: Belongings) -> None:
        """Claws are a weapon and a thick hide is armour, as well as being abilities."""
        for name, lines in self._read:
            text = cut(" ".join(lines).strip(), 1000)
            attack = _STRENGTH_DEALS.search(text) or _DEALS.search(text)
            bare = STRENGTH_PLUS.match(text) or (is_weapon_name(name) and text[:1] == LEVEL)
            if (attack or bare) and not ARMOUR.search(name):
                words = text[attack.start() :] if attack else text
                weapon = read_weapon(self.tally, name, words.partition(". ")[0])
                natural = weapon.skill in ("", "melee combat") and not is_weapon_name(name)
                skill = "brawling" if natural else weapon.skill
                kind = "physical" if natural and "energy" not in words else weapon.damage_type
                belongings.weapons.append(replace(weapon, skill=skill, damage_type=kind, notes=""))
            elif _protects(name, text) and (armour := read_armour(self.tally, name, text)):
                belongings.armour.append(replace(armour, notes=""))


def _protects(name: str, text: str) -> bool:
    return bool(ARMOUR.search(name) or (_PROTECTS.search(text) and ARMOUR.search(text)))
