"""Sorts a character's belongings into weapons, armour, gear and credits."""

import re
from collections.abc import Iterator, Sequence

from swodes.entries.builder import BlockBuilder, dice_of
from swodes.entries.excerpt import ANY_FINDING, BONUS, CODE, LEVEL, Excerpt, join
from swodes.entries.labels import Field
from swodes.entries.skills import skill_named
from swodes.entries.weapons import DEALS, STRENGTH, STRENGTH_PLUS, any_spelling, is_weapon_name, read_weapon
from swodes.rules.character import MOST_CREDITS, Armour, Gear, Item, Weapon
from swodes.rules.skills import usual_statistic
from swodes.text.vocabulary import key_of

NOTHING = re.compile(r"(?i)(?:none|no|nil|n/a|null|0|aucune?|keine?|ningun[oa]?|[-–—]|)(?:\s*\(.*\))?[ .,;]*")
ARMOUR = re.compile(
    r"(?i)armou?r|armure|rustung|panzer|armadura"
    r"|\b(?:vest|helmet|hide|shell|carapace|scales|plating|exoskeleton|skin|shield(?:s|ing)?)\b"
)
MODIFIER = re.compile(rf"{BONUS}|(?<![\w#])(?<![0-9]{{2}}/)[-+−–][0-9]{{1,2}}\b")
_PHYSICAL = re.compile(rf"\b(?i:phys|ph\b|{any_spelling('physical')})|(?<![^ /])P\b")
_ENERGY = re.compile(
    rf"\b(?i:en(?:erg|g)?\b(?! [a-z])|{any_spelling('energy')}|(?:against|vs\.?) blaster)|(?<![^ /])E\b"
)
_DEXTERITY = re.compile(rf"(?i)\bdex|\b{any_spelling('dexterity')}\b(?<!\bdes)")
_BOTH = re.compile(
    r"(?i)(?:resist\w*|against|vs\.?|from) (?:all |any )?(?:damage|attacks)|\b(?:armou?r|protection|soak)\b"
    r"|\b(?:all|both|str|strength|resist)\W*\Z|damage (?:purposes|resistance)|for defen[cs]e"
)
_SAYS_NO_MORE = re.compile(
    r"(?i)phys\w*|energy|eng|dex\w*|related|skills?|and|to|vs|against|attacks|pips?|[^\w#¤]|[0-9]"
)
_RATED = ("", "bonus", "str bonus", "strength bonus", "protection", "armor", "armour", "value", "rating")
# Names that are a weapon's even with no damage given.
_ARMS = re.compile(
    r"(?i)\b(?:blaster|pistol|rifle|carbine|bowcaster|lightsab(?:er|re)|grenade|thermal detonator"
    r"|vibro[ -]?\w+)s?\Z"
)
_ONLY_DAMAGE = re.compile(rf"(?i){LEVEL} ?(?:[,;/]|\Z|stun)|{STRENGTH_PLUS.pattern[4:]}|.*damage")
_NEXT_ITEM = re.compile(r"(?<=\)) (?:and |& )?(?=[^()]{3,60}\()")
_ROLLS = re.compile(r"(?i)\b(?:bonus|to|on|all|skills?|rolls?|checks?)\b")
_NAME_ENDS = re.compile(rf"(?i)\(|\[|: | [–—-] |{CODE}|\b(?:damage|{STRENGTH} ?[+±])|(?<!\w)\+[0-9]")
_DESCRIBES = re.compile(
    rf"(?i){MODIFIER.pattern}|{LEVEL}|[0-9-]+/[0-9]+/|(?:damage|ranges?|ammo|max|maximum)\b"
)
_KIND_OF = re.compile(r"(?i)(?:[a-z]+(?:ed|ing|ic|al)|heavy|light|large|small|long|short|old|custom)(?= ?\()")
_CONDITION = re.compile(r"(?i)\b(?:when|if|while|in|at|after|against|than|with|for|only|beyond|over)\b")
_AMOUNT = r"([0-9]{1,3}(?:[,. ][0-9]{3})+|[0-9]{1,12})"
_MONEY = r"(?:cr|cred(?:it[oe]?)?s?)\b"
_CREDITS = re.compile(rf"(?i){_AMOUNT} ?(?:imperial |republic )?{_MONEY}\.?(?: standard| in cash| cash)?")
_DEBT = re.compile(rf"(?i)(?=.*\b{_MONEY}).*\b(?:debts?|owe[sd]?|owing|loan)\b")
_LONGEST_ITEM, _MOST_MODIFIERS = 2000, 8


class Belongings:
    def __init__(self, builder: BlockBuilder) -> None:
        self.builder = builder
        self.weapons: list[Weapon] = []
        self.armour: list[Armour] = []
        self.gear: list[Gear] = []
        self.credits = 0

    def read(self, field: Field, section: str) -> None:
        """`section` is the label that they are listed under: equipment, weapons or armour."""
        items: list[Excerpt] = []
        for item in field.text.items():
            one_line = field.mark == "item" and not field.key and "(" not in item.shape
            if (
                items
                and len(items[-1]) < _LONGEST_ITEM
                and (one_line or _goes_on(items[-1].shape, item.shape))
            ):
                items[-1] += ", " + item
            else:
                items.append(item)
        items = [one for item in items for one in item.split(_NEXT_ITEM)]
        for item in items[:-1] if field.parts else items:
            self.add(item, (), section)
        if field.parts:
            self.add(items[-1] if items else Excerpt(), field.parts, section)

    def read_credits(self, text: Excerpt, *, labelled: bool = False) -> bool:
        """Whether the text is a sum of money, which is taken, or a debt, which is noted."""
        found = _CREDITS.fullmatch(text.shape) or (re.fullmatch(_AMOUNT, text.shape) if labelled else None)
        if found:
            self.credits = min(MOST_CREDITS, self.credits + int(re.sub(r"\D", "", found[1])))
        elif debt := _DEBT.match(text.shape):
            self.builder.note("Debt: " + text)
        return bool(found or debt)

    def add(self, item: Excerpt, parts: Sequence[Field], section: str) -> None:
        name, description = split_item(item[4:] if item.shape.startswith("and ") else item)
        if not parts and (NOTHING.fullmatch(item.shape) or not any(map(str.isalnum, item.text))):
            self.builder.note(f"{section.capitalize()}: " + item if "(" in item.shape else Excerpt())
        elif len(item) > _LONGEST_ITEM or (section == "weapons" and len(name.text.split()) > 8):
            self.builder.unread(item)
        elif parts or not self.read_credits(item):
            described = [Field("", "", description)] if description else []
            found = read_item(self.builder, self.builder.keep(name), [*described, *parts], section)
            if isinstance(found, Weapon):
                self.weapons.append(found)
            elif isinstance(found, Armour):
                self.armour.append(found)
            else:
                self.gear.append(found)


def read_item(builder: BlockBuilder, name: str, parts: Sequence[Field], section: str) -> Item:
    """A weapon, armour or gear, by its section, its name and what its parts say."""
    keys = {key_of(part.label) for part in parts if part.text.shape.strip("-–— ")}
    said = " ".join(part.text.shape for part in parts if not part.label or "damage" in key_of(part.label))
    deals = "#" in said or STRENGTH_PLUS.search(said)
    harms = (
        is_weapon_name(name)
        or keys & {"damage", "stun damage"}
        or _ONLY_DAMAGE.match(said)
        or DEALS.search(said)
    )
    worn = ARMOUR.search(name) or _PHYSICAL.search(said) or keys & {"physical", "energy", "armour"}
    unsorted = section == "equipment"
    if (section == "armour" or (unsorted and worn)) and (armour := read_armour(builder, name, parts)):
        return armour
    armed = (deals and harms) or (not ANY_FINDING.search(said) and _ARMS.search(name))
    if section == "weapons" or (armed and section != "gear"):
        return read_weapon(builder, name, parts)
    notes = builder.keep(join("; ", (part.whole for part in parts)))
    if section == "armour":
        return Armour(name or "Armour", notes=notes)
    gear = _gear(builder, name or notes, parts, notes if name else "")
    if unsorted and not gear.bonus and " to " not in said:
        if MODIFIER.match(said) and ARMOUR.search(name):
            builder.doubt(gear.name, "It may be armour, but does not say what it protects against.")
        elif "±" in said and is_weapon_name(name):
            builder.doubt(gear.name, "It may be a weapon, but its damage is not clear.")
    return gear


def split_item(item: Excerpt) -> tuple[Excerpt, Excerpt]:
    """An item's name, and its description without the brackets."""
    shape, ends = item.shape, _NAME_ENDS.search(item.shape)
    if not ends:
        return item.strip(" )"), Excerpt()
    # "DL-9 (modified) blaster (5D)": the name runs to the brackets that hold the codes.
    code, at = ANY_FINDING.search(shape), ends.start()
    if code and shape[at] == "(" and 0 < shape.find(")", at) < code.start():
        following = _NAME_ENDS.search(shape, shape.rfind(")", 0, code.start()))
        if following and "," not in shape[at : following.start()].rpartition(")")[2]:
            at = following.start()
    description = item[at:].strip(" :–—")
    if re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]", description.shape):
        description = description[1:-1]
    return item[:at].strip(" ,;"), description[2:] if description.shape.startswith("- ") else description


def read_armour(builder: BlockBuilder, name: str, parts: Sequence[Field]) -> Armour | None:
    """None if nothing in its parts gives protection."""
    name, values, sources, notes, unexplained = name or "Armour", dict[str, int](), [], [], False
    for part in sorted(parts, key=lambda part: not _kinds(part.label)):
        ratings = list(_ratings(part))
        for modifier, kind, words in ratings:
            unexplained = unexplained or (not kind and len(words.strip(" ,;/)")) < 5)
            if kind and kind not in values:
                value = _bonus(builder, modifier, f"{name} ({kind})")
                lost = kind == "dexterity" and re.search(r"(?i)penalty|reduc|los[es]", words)
                values[kind] = -abs(value) if lost else value
                sources.append(f"{dice_of(modifier) if modifier.codes else modifier.text} {kind}")
        kinds = {kind for _, kind, _ in ratings} or {""}
        if "" in kinds or _SAYS_NO_MORE.sub("", part.text.shape) or values.get("dexterity", 0) > 0:
            notes.append(part.whole)
    if not values.keys() - {"dexterity"}:
        return None
    if len(values.keys() - {"dexterity"}) == 1 and unexplained:
        builder.doubt(name, "One of its bonuses does not say which kind of damage it is for.")
    physical, energy, dexterity = (values.get(kind, 0) for kind in ("physical", "energy", "dexterity"))
    said = builder.keep(join("; ", notes))
    return Armour(name, physical, energy, min(dexterity, 0), said, ", ".join(sources))


def _goes_on(last: str, item: str) -> bool:
    """Whether an item describes the last, as in "+1D physical, +1 energy" and "knife, serrated (STR+2)"."""
    kind = _KIND_OF.match(item)
    return bool(_DESCRIBES.match(item) or (kind and "(" not in last and not is_weapon_name(kind[0])))


def _kinds(words: str) -> list[str]:
    kinds = [kind for kind, said in (("physical", _PHYSICAL), ("energy", _ENERGY)) if said.search(words)]
    return kinds or ["dexterity"] * bool(_DEXTERITY.search(words))


def _ratings(part: Field) -> Iterator[tuple[Excerpt, str, str]]:
    """Each modifier, what it applies to if that is known, and the words that said so."""
    shape = part.text.shape
    if (kinds := _kinds(part.label)) and (alone := re.fullmatch(rf"{CODE}|[-+−–]?[0-9]{{1,2}}", shape)):
        yield from ((part.text.group(alone), kind, part.label) for kind in kinds)
        return
    modifiers = list(MODIFIER.finditer(shape))[:_MOST_MODIFIERS]
    starts, ends = [0, *(m.end() for m in modifiers)], [*(m.start() for m in modifiers), len(shape)]
    gaps = [shape[start:end] for start, end in zip(starts, ends, strict=True)]
    # "physical +1D, energy +1" puts the words first; "+1D physical, +1 energy" puts them after.
    words_first = re.search(r"(?i)(?:physical|energy)[ :]*\Z", gaps[0])
    for index, modifier in enumerate(modifiers):
        before = re.split(r"[.;,]", gaps[index])[-1]
        after = re.split(r"(?<!vs)\.|[;(]|, (?!energy|and energy)", gaps[index + 1])[0]
        words = gaps[index] if words_first else after
        bare = not any(map(str.isalpha, words))
        kinds = _kinds(words) or ["dexterity"] * bool(bare and _DEXTERITY.search(before))
        rated = bare and (before or part.label).strip(" :").lower() in _RATED
        if not kinds and bare and index < 2 and gaps[1].strip() == "/":
            kinds = ["energy" if index else "physical"]
        elif not kinds and not index and (rated or _BOTH.search(words)):
            kinds = ["physical", "energy"]
        yield from ((part.text.group(modifier), kind, before + words) for kind in kinds or [""])


def _bonus(builder: BlockBuilder, modifier: Excerpt, label: str) -> int:
    """Bare pips, such as the +1 of "+1 energy", are the same in both systems."""
    if modifier.codes:
        return builder.number(modifier, label, "bonus") or 0
    return int(re.sub("[−–]", "-", modifier.text))


def _gear(builder: BlockBuilder, name: str, parts: Sequence[Field], notes: str) -> Gear:
    """A bonus that depends on something stays in the notes, or it would join every roll."""
    for item in (item for part in parts for item in part.text.items()):
        if not (modifier := MODIFIER.match(item.shape)):
            continue
        words = _ROLLS.sub("", item.shape[modifier.end() :])
        each = [words] if skill_named(words) else re.split(r"/| and | or ", words)
        skills = [skill_named(word) or usual_statistic(word) or "" for word in each]
        if all(skills) and not _CONDITION.search(words):
            return Gear(name, _bonus(builder, item.group(modifier), name), tuple(skills), notes)
    return Gear(name, notes=notes)
