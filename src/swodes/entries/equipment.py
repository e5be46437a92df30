"""Sorts a character's belongings into weapons, armour and gear."""

import re

from swodes.entries.armour import MODIFIER, PHYSICAL, bonus_of, read_armour
from swodes.entries.lists import split_list
from swodes.entries.marked import BONUS, CODE, INDEX, LEVEL, TOKEN
from swodes.entries.tally import Tally
from swodes.entries.vocabulary import ARMOUR, ARMS
from swodes.entries.weapons import STRENGTH_PLUS, is_weapon_name, read_weapon
from swodes.rules.character import Armour, Gear, Weapon
from swodes.rules.skills import usual_skill, usual_statistic

_NOTHING = re.compile(r"(?i)(?:none|nil|n/a|[-–—])(?:\s*\(.*\))?")
_NAME_ENDS = re.compile(rf"(?i)\(|\[|: | [–—-] |{CODE}|\b(?:damage|str ?\+|str ?{CODE})")
_CONDITION = re.compile(r"(?i)\b(?:when|if|while|in|at|after|against|than|with|for|only|beyond|over)\b")
_LONGEST_ITEM = 2000


class Belongings:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.weapons: list[Weapon] = []
        self.armour: list[Armour] = []
        self.gear: list[Gear] = []

    def read(self, text: str, section: str, *, one_item: bool = False) -> None:
        """`section` is the label that they were listed under: equipment, weapons or armour."""
        items: list[str] = []
        for item, _ in split_list(text):
            # "+1D physical, +1 energy" with no brackets goes on describing the item before.
            describes = MODIFIER.match(item) or re.match(
                rf"(?i){LEVEL}|[0-9-]+/[0-9]+/|(?:damage|ranges?|ammo)\b", item
            )
            if items and len(items[-1]) < _LONGEST_ITEM and (describes or (one_item and "(" not in item)):
                items[-1] += f", {item}"
            else:
                items.append(item)
        for item in items:
            for part in re.split(r"(?<=\)) (?:and |& )?(?=[^()]{3,60}\()", item):
                self.add(part.removeprefix("and "), section)

    def add(self, item: str, section: str) -> None:
        if _NOTHING.fullmatch(item) or not (any(map(str.isalnum, item)) or TOKEN.search(item)):
            self.tally.note(f"{section.capitalize()}: {item}" if "(" in item else "")
            return
        if len(item) > _LONGEST_ITEM or (section == "weapons" and len(split_item(item)[0].split()) > 8):
            self.tally.unread(item)
            return
        name, description = split_item(item)
        deals = LEVEL in description or STRENGTH_PLUS.search(description)
        harms = is_weapon_name(name) or section == "weapons" or _only_damage(description)
        if (section == "armour" or ARMOUR.search(name) or PHYSICAL.search(description)) and (
            armour := read_armour(self.tally, name, description)
        ):
            self.armour.append(armour)
        elif (deals and harms) or section == "weapons" or (not TOKEN.search(item) and ARMS.search(name)):
            self.weapons.append(read_weapon(self.tally, name, description))
        elif section == "armour":
            self.armour.append(
                Armour(self.tally.shown(name) or "Armour", notes=self.tally.shown(description))
            )
        else:
            self.gear.append(gear := self._gear(name or description, description if name else ""))
            if gear.bonus or " to " in item:
                return
            if MODIFIER.match(description) and ARMOUR.search(name):
                self.tally.doubt(gear.name, "It may be armour, but does not say what it protects against.")
            elif BONUS in description and is_weapon_name(name):
                self.tally.doubt(gear.name, "It may be a weapon, but its damage is not clear.")

    def _gear(self, name: str, description: str) -> Gear:
        """A bonus that depends on something stays in the notes, or it would join every roll."""
        name, notes = self.tally.shown(name), self.tally.shown(description)
        for item, _ in split_list(description):
            modifier = MODIFIER.match(item)
            words = re.sub(
                r"(?i)\b(?:bonus|to|on|all|skills?|rolls?|checks?)\b",
                "",
                item[modifier.end() :] if modifier else "",
            )
            skills = [usual_skill(words) or usual_statistic(words)]
            if not skills[0]:
                skills = [
                    usual_skill(word) or usual_statistic(word) for word in re.split(r"/| and | or ", words)
                ]
            if modifier and all(skills) and not _CONDITION.search(words):
                bonus = bonus_of(self.tally, modifier[0], name)
                return Gear(name, bonus, tuple(skill for skill in skills if skill), notes)
        return Gear(name, notes=notes)


def split_item(item: str) -> tuple[str, str]:
    """An item's name, and its description without the brackets."""
    ends = _NAME_ENDS.search(item)
    if not ends:
        return item.strip(" )"), ""
    # "DL-9 (modified) blaster (5D)": the name runs to the brackets that hold the codes.
    code = TOKEN.search(item)
    at = ends.start()
    if code and item[at] == "(" and 0 < item.find(")", at) < (last := item.rfind("(", 0, code.start())):
        at = last
    description = item[at:].strip(" :–—")
    if (
        description[:1] in ("(", "[")
        and description[-1] in ")]"
        and ") " not in description[:-1].split("(")[1 if description[0] == "(" else 0]
    ):
        description = description[1:-1]
    return item[:at].strip(), description.removeprefix("- ")


def _only_damage(description: str) -> bool:
    return bool(
        re.match(rf"{LEVEL}{INDEX} ?(?:[,;/]|\Z|stun)", description)
        or re.search(r"(?i)damage", description)
        or re.match(r"(?i)str", description)
    )
