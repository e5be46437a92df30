"""Sorts a character's belongings into weapons, armour, gear and credits."""

import re
from collections.abc import Sequence
from dataclasses import replace

from swodes.entries.entry import Field, unlabelled
from swodes.entries.excerpt import ANY_RATING, CODE, LEVEL, Excerpt, join
from swodes.entries.read.account import Account
from swodes.entries.read.armour import ARMOUR, MODIFIER, PHYSICAL, RESISTS, read_armour, read_modifier
from swodes.entries.read.quantity import take_quantity
from swodes.entries.read.weapon import (
    DEALS,
    STRENGTH,
    STRENGTH_PLUS,
    read_second_attack,
    read_weapon,
    split_attacks,
)
from swodes.entries.terms import is_nothing, is_weapon_name, skill_named
from swodes.rules.character import MOST_CREDITS, Armour, Gear, Item, Weapon
from swodes.rules.skills import usual_statistic

# The list that a thing is printed in: "weapons", "armour", "gear", or "equipment" for things of any kind.
Section = str

# These names are a weapon's even when no damage is given.
_ARMS = re.compile(
    r"(?i)\b(?:blaster|pistol|rifle|carbine|bowcaster|lightsab(?:er|re)|grenade|thermal detonator"
    r"|vibro[ -]?\w+)s?\Z"
)
_ONLY_DAMAGE = re.compile(rf"(?i){LEVEL} ?(?:[,;/]|\Z|stun)|{STRENGTH_PLUS.pattern[4:]}|.*damage")
_NEXT_ITEM = re.compile(r"(?<=\)) (?:and |& )?(?=[^()]{3,60}\()")
_NAME_ENDS = re.compile(rf"(?i)\(|\[|: | [–—-] |{CODE}|\b(?:damage|{STRENGTH} ?[+±])|(?<!\w)\+[0-9]")
_BRACKETED = re.compile(r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]")
_DESCRIBES = re.compile(
    rf"(?i){MODIFIER.pattern}|{LEVEL}|[0-9-]+/[0-9]+/|(?:damage|ranges?|ammo|max|maximum)\b"
)
_ADJECTIVE = re.compile(
    r"(?i)(?:[a-z]+(?:ed|ing|ic|al)|heavy|light|large|small|long|short|old|custom)(?= ?\()"
)
_STOWED = re.compile(r"(?:\A|, )stowed\Z")
_MONEY = r"(?:cr|cred(?:it[oe]?)?s?)\b"
_CREDITS = re.compile(
    r"(?i)([0-9]{1,3}(?:[,. ][0-9]{3})+|[0-9]{1,12})"
    rf"( ?(?:imperial |republic )?{_MONEY}\.?(?: standard| in cash| cash)?)?"
)
_DEBT = re.compile(rf"(?i)(?=.*\b{_MONEY}).*\b(?:debts?|owe[sd]?|owing|loan)\b")
_FILLERS = frozenset(("bonus", "to", "on", "all", "skill", "skills", "roll", "rolls", "check", "checks"))
_CONDITIONS = frozenset(
    ("when", "if", "while", "in", "at", "after", "against", "than", "with", "for", "only", "beyond", "over")
)
_LONGEST_ITEM = 2000
_LONGEST_NAME = 8  # words


class Belongings:
    """Gathers what a character carries. A creature's weapons are its body unless their names say not."""

    def __init__(self, account: Account, *, is_creature: bool = False) -> None:
        self.account, self.is_creature = account, is_creature
        self.weapons: list[Weapon] = []
        self.armour: list[Armour] = []
        self.gear: list[Gear] = []
        self.credits = 0

    def read(self, field: Field, section: Section) -> None:
        """Takes each thing in a field's list. The field's parts describe the last of them."""
        items = [one for item in _whole_items(field) for one in item.split(_NEXT_ITEM)]
        described = (items.pop() if items else Excerpt()) if field.parts else None
        is_carried = field.key == "equipment"
        for item in items:
            self.add(item, (), section, is_carried=is_carried)
        if described is not None:
            self.add(described, field.parts, section, is_carried=is_carried)

    def read_credits(self, text: Excerpt, *, labelled: bool = False) -> bool:
        """Returns whether the text is a sum of money, which is taken, or a debt, which is noted."""
        found = _CREDITS.fullmatch(text.shape)
        if found and (labelled or found[2]):
            self.credits = min(MOST_CREDITS, self.credits + int("".join(filter(str.isdigit, found[1]))))
            return True
        if is_debt := bool(_DEBT.match(text.shape)):
            self.account.note("Debt: " + text)
        return is_debt

    def add(
        self, item: Excerpt, parts: Sequence[Field], section: Section, *, is_carried: bool = False
    ) -> None:
        """Takes one thing. One that `is_carried` is no part of a creature's body, unless its name says so."""
        name, description = split_item(item.without_prefix("and "))
        if not parts and is_nothing(item.shape):
            self.account.note(f"{section.capitalize()}: " + item if "(" in item.shape else Excerpt())
        elif len(item) > _LONGEST_ITEM or (section == "weapons" and len(name.text.split()) > _LONGEST_NAME):
            self.account.leave(item)
        elif parts or not self.read_credits(item):
            self._sort(self.account.keep(name), description, parts, section, is_carried)

    def _sort(
        self, name: str, description: Excerpt, parts: Sequence[Field], section: Section, is_carried: bool
    ) -> None:
        is_natural = self.is_creature and not (is_carried or is_weapon_name(name, carried=True))
        name, description, count = (name, description, 1) if is_natural else take_quantity(name, description)
        description, *stowed = description.split(_STOWED)
        first, *others = split_attacks(description)
        described = [unlabelled(first), *parts] if first else parts
        thing = read_thing(self.account, name, described, section, natural=is_natural)
        if isinstance(thing, Weapon):
            self.weapons.append(replace(thing, quantity=count))
            self.weapons += (read_second_attack(self.account, name, attack) for attack in others)
            return
        if others:
            thing = read_thing(self.account, name, [unlabelled(description), *parts], section)
        thing = replace(thing, quantity=count)
        thing = replace(thing, stowed=True) if stowed and not isinstance(thing, Weapon) else thing
        if isinstance(thing, Armour):
            self.armour.append(thing)
        elif isinstance(thing, Gear):
            self.gear.append(thing)
        else:
            self.weapons.append(thing)


def read_thing(
    account: Account, name: str, parts: Sequence[Field], section: Section, *, natural: bool = False
) -> Item:
    """Returns a weapon, armour or gear, as its section, its name and its parts show it to be."""
    may_protect = section == "armour" or (section == "equipment" and _is_worn(name, parts))
    if may_protect and (armour := read_armour(account, name, parts)):
        return armour
    if section == "weapons" or (section != "gear" and _is_weapon(name, parts)):
        return read_weapon(account, name, parts, natural=natural)
    return _read_plain_thing(account, name, parts, section)


def _read_plain_thing(account: Account, name: str, parts: Sequence[Field], section: Section) -> Armour | Gear:
    """Returns a thing that has no damage or protection that can be read."""
    notes = account.keep(join("; ", (part.whole for part in parts)))
    if section == "armour":
        return Armour(name or "Armour", notes=notes)
    gear = _read_gear(account, name, parts, notes)
    if section == "equipment" and not gear.bonus:
        _doubt_gear(account, name, _figures(parts))
    return gear


def _figures(parts: Sequence[Field]) -> str:
    """Returns the shape of a thing's description and damage."""
    return " ".join(part.value.shape for part in parts if not part.label or "damage" in part.term)


def _filled_terms(parts: Sequence[Field]) -> set[str]:
    return {part.term for part in parts if part.value.shape.strip("-–— ")}


def split_item(item: Excerpt) -> tuple[Excerpt, Excerpt]:
    """Returns an item's name, and its description without the brackets."""
    ends = _NAME_ENDS.search(item.shape)
    if not ends:
        return item.strip(" )"), Excerpt()
    at = _past_aside(item.shape, ends.start())
    description = item[at:].strip(" :–—")
    if _BRACKETED.fullmatch(description.shape):
        description = description[1:-1]
    return item[:at].strip(" ,;"), description.without_prefix("- ")


def _past_aside(shape: str, at: int) -> int:
    """Returns where the name ends in `DL-9 (modified) blaster (5D)`: at the brackets with the ratings."""
    rating = ANY_RATING.search(shape)
    if rating and shape[at] == "(" and 0 < shape.find(")", at) < rating.start():
        following = _NAME_ENDS.search(shape, shape.rfind(")", 0, rating.start()))
        if following and "," not in shape[at : following.start()].rpartition(")")[2]:
            return following.start()
    return at


def _whole_items(field: Field) -> list[Excerpt]:
    """Returns the items of a list, each with the items after it that only describe it."""
    items: list[Excerpt] = []
    is_bullet = field.mark == "item" and not field.key
    for item in field.value.items():
        may_grow = items and len(items[-1]) < _LONGEST_ITEM
        if may_grow and ((is_bullet and "(" not in item.shape) or _describes(items[-1].shape, item.shape)):
            items[-1] += ", " + item
        else:
            items.append(item)
    return items


def _describes(last: str, item: str) -> bool:
    """Returns whether an item is about the last, as in `+1D physical, +1 energy` or `knife, old (STR+2)`."""
    adjective = _ADJECTIVE.match(item)
    is_its_kind = adjective and "(" not in last and not is_weapon_name(adjective[0])
    return bool(is_its_kind or _DESCRIBES.match(item))


def _is_worn(name: str, parts: Sequence[Field]) -> bool:
    said, terms = _figures(parts), _filled_terms(parts)
    is_said = PHYSICAL.search(said) or RESISTS.search(said) or said.lower().startswith(("armor", "armour"))
    return bool(ARMOUR.search(name) or is_said or terms & {"physical", "energy", "armour"})


def _is_weapon(name: str, parts: Sequence[Field]) -> bool:
    said, terms = _figures(parts), _filled_terms(parts)
    if "#" not in said and not STRENGTH_PLUS.search(said):
        return not ANY_RATING.search(said) and bool(_ARMS.search(name))
    is_damage = terms & {"damage", "stun damage"} or _ONLY_DAMAGE.match(said) or DEALS.search(said)
    return bool(is_damage or is_weapon_name(name))


def _doubt_gear(account: Account, name: str, said: str) -> None:
    if " to " in said:
        return
    if MODIFIER.match(said) and ARMOUR.search(name):
        account.doubt(name, "It may be armour, but does not say what it protects against.")
    elif "±" in said and is_weapon_name(name):
        account.doubt(name, "It may be a weapon, but its damage is not clear.")


def _read_gear(account: Account, name: str, parts: Sequence[Field], notes: str) -> Gear:
    """Returns the gear. A bonus that depends on something stays in the notes, or it would join every roll."""
    name, notes = (name, notes) if name else (notes, "")
    rated = (part.value for part in parts if MODIFIER.search(part.value.shape))
    for item in (item for value in rated for item in value.items()):
        modifier = MODIFIER.match(item.shape)
        if modifier and (skills := _helped_skills(item.shape[modifier.end() :])):
            return Gear(name, read_modifier(account, item.group(modifier), name), skills, notes)
    return Gear(name, notes=notes)


def _helped_skills(after_bonus: str) -> tuple[str, ...]:
    """Returns the skills in `to hide and sneak`, or none if the words say anything more."""
    words = [word for word in after_bonus.lower().split() if word not in _FILLERS]
    said = " ".join(words)
    names = [said] if skill_named(said) else re.split(r"/| and | or ", said)
    skills = tuple(skill_named(name) or usual_statistic(name) or "" for name in names)
    return skills if all(skills) and _CONDITIONS.isdisjoint(words) else ()
