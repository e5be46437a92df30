"""Sorts a character's belongings into weapons, armour and gear."""

import re

from swodes.reading.blocks.lists import split_list
from swodes.reading.blocks.marked import BONUS, CODE, INDEX, LEVEL, TOKEN
from swodes.reading.blocks.tally import Tally
from swodes.reading.blocks.vocabulary import ARMOUR, ARMS
from swodes.reading.blocks.weapons import STRENGTH_PLUS, is_weapon_name, read_weapon
from swodes.rules.character import Armour, Gear, Weapon
from swodes.rules.skills import usual_skill, usual_statistic

_NOTHING = re.compile(r"(?i)(?:none|nil|n/a|[-–—])(?:\s*\(.*\))?")
_NAME_ENDS = re.compile(rf"(?i)\(|\[|: | [–—-] |{CODE}|\b(?:damage|str ?\+|str ?{CODE})")
_MODIFIER = re.compile(rf"{BONUS}{INDEX}|(?<![\w/])[-+−–][0-9]{{1,2}}\b")
_PHYSICAL, _ENERGY = re.compile(r"(?i)\bphys"), re.compile(r"(?i)\ben(?:ergy|g)\b|\bblasters?\b")
_DEXTERITY = re.compile(r"(?i)\bdex")
_RESISTS = re.compile(r"(?i)\b(?:damage|attacks?|armou?r|protection|all|both|soak)\b")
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
            describes = _MODIFIER.match(item) or re.match(rf"(?i){LEVEL}|(?:damage|ranges?|ammo)\b", item)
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
        if len(item) > _LONGEST_ITEM:
            self.tally.unread(item)
            return
        name, description = split_item(item)
        deals = LEVEL in description or STRENGTH_PLUS.search(description)
        harms = is_weapon_name(name) or section == "weapons" or _only_damage(description)
        if (section == "armour" or ARMOUR.search(name) or _PHYSICAL.search(description)) and (
            armour := read_armour(self.tally, name, description, natural=False)
        ):
            self.armour.append(armour)
        elif (deals and harms) or section == "weapons" or (not TOKEN.search(item) and ARMS.search(name)):
            self.weapons.append(read_weapon(self.tally, name, description))
        elif section == "armour":
            self.armour.append(
                Armour(self.tally.shown(name) or "Armour", notes=self.tally.shown(description))
            )
        else:
            self.gear.append(self._gear(name or description, description if name else ""))

    def _gear(self, name: str, description: str) -> Gear:
        """A bonus that depends on something stays in the notes, or it would join every roll."""
        name, notes = self.tally.shown(name), self.tally.shown(description)
        for item, _ in split_list(description):
            modifier = _MODIFIER.match(item)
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
                bonus = _bonus(self.tally, modifier[0], name)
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


def _bonus(tally: Tally, modifier: str, label: str) -> int:
    if modifier[0] == BONUS:
        return tally.number(modifier, label, "bonus") or 0
    return int(re.sub("[−–]", "-", modifier))


def read_armour(tally: Tally, name: str, description: str, *, natural: bool) -> Armour | None:
    """Nothing, if the description gives no protection. `natural` armour must say what it resists."""
    name = tally.shown(name) or "Armour"
    modifiers = list(_MODIFIER.finditer(description))[:8]
    if not modifiers:
        return None
    # "physical +1D, energy +1" puts the words first; "+1D physical, +1 energy" puts them after.
    first = description[: modifiers[0].start()]
    words_first = bool(re.search(r"(?i)(?:physical|energy)[ :]*\Z", first))
    edges = [0, *(m.end() for m in modifiers)] if words_first else [*(m.start() for m in modifiers), None]
    values: dict[str, int] = {}
    sources = []
    for index, modifier in enumerate(modifiers):
        words = description[edges[index] : edges[index + 1]]
        clause = words if words_first else re.split(r"[.;(]|, (?!energy|and energy)", words)[0]
        before = re.split(r"[.;,]", description[: modifier.start()])[-1]
        kinds = [kind for kind, said in (("physical", _PHYSICAL), ("energy", _ENERGY)) if said.search(clause)]
        bare = not any(map(str.isalpha, clause))
        if not kinds and (_DEXTERITY.search(clause) or (bare and _DEXTERITY.search(before))):
            kinds = ["dexterity"]
        elif (
            not kinds
            and bare
            and len(modifiers) == 2
            and "/" in description[modifiers[0].end() : modifiers[1].start()]
        ):
            kinds = ["energy" if index else "physical"]
        elif (not kinds and not index and (_RESISTS.search(clause) or (bare and not first.strip()))) or (not kinds and not index and not natural and re.search(r"(?i)\bstr", clause)):
            kinds = ["physical", "energy"]
        for kind in kinds:
            if kind not in values:
                values[kind] = _bonus(tally, modifier[0], f"{name} ({kind})")
                sources.append(
                    f"{tally.source(modifier[0]) if modifier[0][0] == BONUS else modifier[0]} {kind}"
                )
                if kind == "dexterity" and re.search(r"(?i)penalty|reduc|los[es]", before + clause):
                    values[kind] = -abs(values[kind])
    if not values.keys() - {"dexterity"}:
        return None
    plain = not re.sub(
        rf"(?i){_MODIFIER.pattern}|phys\w*|energy|eng|dex\w*|related|skills?|rolls?|and|to|vs|\W",
        "",
        description,
    )
    notes = "" if natural or (plain and values.get("dexterity", 0) <= 0) else tally.shown(description)
    physical, energy, dexterity = (values.get(kind, 0) for kind in ("physical", "energy", "dexterity"))
    return Armour(name, physical, energy, min(dexterity, 0), notes, ", ".join(sources))
