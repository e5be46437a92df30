"""How many there are of an item whose name says so, as "3 medpacs" and "grenade x2" do."""

import re
from dataclasses import replace
from typing import Any, TypeVar

from swodes.rules.character import Armour, Gear, Item, Weapon
from swodes.rules.weapons import is_used_up, weapon_skill_and_type

AnItem = TypeVar("AnItem", bound=Item)

NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
_NUMBERS = {word: number for number, word in enumerate(NUMBER_WORDS, 1)} | {
    **dict.fromkeys(("a pair of", "pair of", "a couple of", "a brace of"), 2),
    "half a dozen": 6,
    "a dozen": 12,
    "two dozen": 24,
}
NUMBER = rf"(?:[1-9][0-9]{{0,2}}|{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})"

_NUMBER_FIRST = re.compile(rf"(?i)({NUMBER})( ?× ?| ?x | )([^\W\d].*)")
# A capital X that touches its number is a model's, as in "Merrick X2".
_NUMBER_LAST = re.compile(r"(.*?\S)(?: ?× ?| x ?| X |(?<=s) X)([1-9][0-9]{0,2})")
_MEDPAC = re.compile(r"(?i)\bmedi?[ -]?pa(?:c|ck|k)s?\b")
# A number before one of these words measures or describes the item, and does not count it.
_MEASURE = re.compile(
    r"(?i)(?:(?:standard|square|cubic|metric) )?(?:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))"
    r"|[kcm]?m|k?g|kilo|ton|tonne|lb|pound|ft|foot|feet|inch|inche|yard|gallon|minute|hour|day|week|month|year"
    r"|hand|handed|man|person|piece|shot|round|gauge|way|barrel(?:l?ed)|series|model|type|class"
    r"|dozen|hundred|thousand|million|of|to)s?\b(?!-)"
)
_NO_COUNT = re.compile(r"(?i)\b(?:cr|creds?|credits|points?|and|or)\b")
_MULTIPLIED = re.compile(r"(?i)hyperdrive|multiplier|scope|noculars|zoom|magnif|\blens")
_BODY_PARTS = re.compile(
    r"(?i)(?:arm|leg|eye|head|hand|wing|wheel|tread|limb|appendage|manipulator|photoreceptor"
    r"|claw|tail|horn|tusk|talon|fang|tentacle|pincer|mandible)s"
)
_ALWAYS_PLURAL = re.compile(r"(?i).*(?:noculars|goggles|glasses|binders|cuffs|boots|gloves|clothes|knuckles)")
_NOUN = re.compile(r"(?i)([^\W\d]+)(?= (?:of|with|for|in|on|from)\b|\Z)")
_PLURAL_ENDINGS = (
    *(("knives", "knife"), ("staves", "staff"), ("scarves", "scarf"), ("loaves", "loaf")),
    *(("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("boxes", "box"), ("oes", "o"), ("ries", "ry")),
    *((ending, ending) for ending in ("ss", "us", "is", "lens", "gas", "canvas")),
    ("s", ""),
)


def split_count(name: str) -> tuple[str, int]:
    """Returns the name of one such item and how many the name says, or else the name itself and 1."""
    if (last := _NUMBER_LAST.fullmatch(name)) and can_be_counted(last[1]):
        return singular(last[1]), int(last[2])
    first = _NUMBER_FIRST.fullmatch(name)
    if not first or not _is_count(*first.groups()):
        return name, 1
    one = singular(first[3])
    return one[0].upper() + one[1:] if name[0].isupper() else one, number_of(first[1])


def counted(item: AnItem) -> AnItem:
    """Returns the item with any count in its name as its quantity. Its cost is then that of one.

    Files and campaigns from before there were quantities hold such names.
    """
    if item.quantity > 1:
        return item
    name, count = split_count(item.name)
    notes = item.notes
    if count == 1 and is_medpac(item) and re.fullmatch(r"[x×]?[1-9][0-9]?", notes):  # it was "medpac (3)"
        name, count, notes = singular(name), int(notes.lstrip("x×")), ""
    if (name, count) == (item.name, 1):
        return item
    return _changed(item, name=name, quantity=count, notes=notes, cost=item.cost and item.cost // count)


def with_quantity(item: AnItem, quantity: int) -> AnItem:
    return _changed(item, quantity=quantity)


def counted_name(item: Item) -> str:
    """Returns its name as a list shows it, such as "medpac ×3"."""
    return item.name if item.quantity == 1 else f"{item.name} ×{item.quantity}"


def number_of(words: str) -> int:
    """Returns the value of a match of `NUMBER`."""
    return _NUMBERS.get(words.lower()) or int(words)


def singular(name: str) -> str:
    """Returns the name of one: "flasks of oil" gives "flask of oil"."""
    noun = _NOUN.search(name)
    if not noun or _ALWAYS_PLURAL.fullmatch(noun[1]):
        return name
    word = noun[1]
    plural, one = next((pair for pair in _PLURAL_ENDINGS if word.lower().endswith(pair[0])), ("", ""))
    if plural == one:
        return name
    word = word[: -len(plural)] + "".join(
        new.upper() if old.isupper() else new for old, new in zip(word[-len(plural) :], one, strict=False)
    )
    return name[: noun.start()] + word + name[noun.end() :]


def is_plural(name: str) -> bool:
    noun = _NOUN.search(name)
    return singular(name) != name or bool(noun and _ALWAYS_PLURAL.fullmatch(noun[1]))


def can_be_counted(name: str) -> bool:
    """Returns whether a number after this name may be a count. In "scope x4" it is not."""
    return not (_MULTIPLIED.search(name) or _NO_COUNT.search(name) or _is_body_part(name))


def is_medpac(item: Item) -> bool:
    return isinstance(item, Gear) and bool(_MEDPAC.search(item.name))


def names_a_supply(name: str) -> bool:
    """Returns whether the name is that of a medpac, a grenade or the like."""
    return bool(_MEDPAC.search(name)) or is_used_up(Weapon(name))


def is_supply(item: Item) -> bool:
    """Returns whether a sheet offers to use one up: a medpac, a grenade, or gear of which it has several."""
    if isinstance(item, Weapon):
        return is_used_up(item)
    return not isinstance(item, Armour) and (is_medpac(item) or item.quantity > 1)


def _changed(item: AnItem, **values: Any) -> AnItem:
    return replace(item, **values)


def _is_count(number: str, gap: str, rest: str) -> bool:
    if _NO_COUNT.search(rest) or _is_body_part(rest):
        return False
    if gap.strip():
        return not _MULTIPLIED.search(rest)
    if "pair" in number.lower():  # a pair of boots is one thing
        return bool(weapon_skill_and_type(rest)[0]) and singular(rest) != rest
    if _MEASURE.match(rest) and not re.match(r"(?i)hand (?:grenade|lamp|comp|scanner|ax)", rest):
        return False
    # Before a singular, a number is more often a model's.
    if not is_plural(rest):
        return names_a_supply(rest) and number_of(number) <= len(NUMBER_WORDS)
    return number_of(number) > 1


def _is_body_part(name: str) -> bool:
    noun = _NOUN.search(name)
    return bool(noun and _BODY_PARTS.fullmatch(noun[1]))
