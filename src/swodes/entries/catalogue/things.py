"""Reads a weapon, armour or piece of gear from its listing: its kind, its price, and then its figures."""

import re
from dataclasses import replace
from decimal import Decimal

from swodes.entries.catalogue.book_text import BookText, Listing, Part, label_words, plain_number
from swodes.entries.items import Section, lift_item
from swodes.entries.lifted import Doubt
from swodes.entries.source import Source
from swodes.rules.character import MOST_CREDITS, Armour, Item, Weapon
from swodes.rules.skills import SKILLS, canonical

DAMAGE_KEYS = ("damage", "stun damage", "ion damage")
PROTECTION_KEYS = ("armour", "physical", "energy")
_PROSE_KEYS = ("game notes", "notes", "description", "effect", "")
_NEEDLESS = re.compile(r"(?i)^(?:game notes|notes|description|effect): |; Scale: Character(?=;|$)")
_RATING_KEYS = ("", "bonus", "attribute", "value")  # of the one figure in a list of armour

_AMOUNT = re.compile(
    r"(?<![\w+.,])(?P<whole>[0-9]{1,3}(?:(?P<mark>[,.'’ \xa0\u202f])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,3})"
    r"(?![0-9])|[0-9]{1,13})(?:[.,](?P<fraction>[0-9]{1,2}))?(?![0-9])"
    r" ?(?P<unit>k\b|thousand|million|mil\b|billion|M\b)?"
)
_UNITS = {"k": 10**3, "thousand": 10**3, "mil": 10**6, "million": 10**6, "M": 10**6, "billion": 10**9}
_PLAIN_PRICE = re.compile(r"(?i)[0-9,.'’ \xa0\u202f]+(?:cr\.?|credits?|creds?)?\.?")
_NO_PRICE = re.compile(
    r"(?i)\W*$|(?:not|n/?a|none|null|no|unknown|unavailable|priceless|varies|variable|restricted|special)\b"
)
_NOT_CREDITS = re.compile(r"(?i)%|D\b|D[x+ ]|x |(?:character|skill|force) point|cp\b")
_FIGURE = re.compile(r"(?i)[0-9lIO] ?[DW](?![a-z])|\bSTR\b|strength|^\+?[1-9][0-9]?$")
_HITS = re.compile(
    r"(?i)(?:STR|strength) ?\+ ?[0-9]|[0-9]D(?:\+[0-9])?(?:/[0-9]D\S*)* (?:\w+ )?(?:damage|stun)"
    r"|damage:? ~?[0-9]+D"
)
_PROTECTS = re.compile(
    r"(?i)\+ ?[0-9](?:D(?:\+[0-9])?| pips?)?[^.;+]{0,45}?\b(?:physical|energy)\b"
    r"(?! (?:cell|source|signature|field|scan|emission))"
    r"|\b(?:physical|energy)\W{1,3}\+[0-9]"
)
_ARMOUR_NAME = re.compile(
    r"(?i)\b(?:armou?r(?:ed)?|powersuit|breastplate|chain ?mail)\b(?![- ](?:repair|pierc|kit|accessor))"
)
_WEAPON_NAME = re.compile(
    r"(?i)\b(?:weapon|blaster|pistol|rifle|carbine|cannon|launcher|grenade|detonator|mine|explosive|sword|knife"
    r"|blade|vibro-?\w+|lightsab\w+|bow|bowcaster|slugthrower|axe?|pike|spear|club|baton|melee|ranged)s?\W*$"
)
_WEAPON_SKILLS = {*SKILLS["dexterity"], "brawling", "starship gunnery"} - {"dodge", "running", "pick pocket"}


def read_thing(book: BookText, source: Source, listing: Listing) -> tuple[Item, list[Doubt]]:
    section = _section(book, listing)
    bands = listing.having("range") if section == "weapons" and len(listing.having("range")) > 1 else []
    read = [part for part in listing.parts if part.key not in ("cost", "quantity") and part not in bands]
    read.sort(key=lambda part: part.key not in _PROSE_KEYS)  # so that its notes open with what it does
    parts = [(_label(book, part, section), part.start, part.end) for part in read]
    item, lifted_doubts = lift_item(source, listing.name, parts, section)
    if bands and isinstance(item, Weapon):
        item = replace(item, ranges="/".join(map(book.value, bands)))
    notes = [_NEEDLESS.sub("", item.notes)]
    doubts = list(lifted_doubts)
    if prices := listing.having("cost"):
        printed = plain_number(book.value(prices[0]))
        cost, reason = parse_cost(printed)
        doubts += [Doubt("cost", printed[:60], reason)] if reason else []
        said = (f"{_label(book, part, section)}: {book.converted(part.start, part.end)}" for part in prices)
        notes += [] if len(prices) == 1 and _PLAIN_PRICE.fullmatch(printed) else said
        item = replace(item, cost=cost)
    item = replace(item, notes="; ".join(filter(None, notes)).replace(".; ", ". "))
    if not lifted_doubts and (unread := _unread(item)):
        printed = " ".join(map(book.value, listing.having(*DAMAGE_KEYS, *PROTECTION_KEYS)))
        doubts.append(Doubt(unread, printed[:60], f"No {unread} could be read."))
    return item, doubts


def parse_cost(printed: str) -> tuple[int | None, str]:
    """The first price, in credits, and the reason to doubt it, if there is one."""
    if printed.lower().startswith("free"):
        return 0, ""
    found = None if _NO_PRICE.match(printed) else _AMOUNT.search(printed)
    if not found or _NOT_CREDITS.match(printed, found.end()):
        return None, "" if _NO_PRICE.match(printed) else "It is no price in credits."
    whole = re.sub(r"\D", "", found["whole"])
    exact = Decimal(f"{whole}.{found['fraction'] or 0}") * _UNITS.get(found["unit"], 1)
    if exact > MOST_CREDITS:
        return None, "It is too large to be a price."
    if re.match(r" ?(?:[-–—]|to) ?[0-9]", printed[found.end() :]):
        return int(exact), "The book gives a range, and this is its lower end."
    if re.match(r"[,.]?[OlI]+\b|[,.][0-9OlI]|[OlI][0-9]", printed[found.end() :]):
        return None, "The number looks misprinted."
    return round(exact), "" if exact == round(exact) else "It was rounded to whole credits."


def _section(book: BookText, listing: Listing) -> Section:
    def said(*keys: str) -> str:
        return " ".join(map(book.value, listing.having(*keys)))

    kinds = [listing.name, *map(book.value, listing.having("type"))]
    is_armour = any(map(_ARMOUR_NAME.search, kinds))
    protects = bool(_PROTECTS.search(" ".join(f"{part.label} {book.value(part)}" for part in listing.parts)))
    protects = protects or bool(re.search("[1-9]", said(*PROTECTION_KEYS)))
    if is_armour and protects:
        return "armour"
    if any(_FIGURE.search(book.value(part)) for part in listing.having(*DAMAGE_KEYS)):
        return "weapons"
    if protects or is_armour:
        return "armour"
    skill = canonical(re.split(r"[:(/,]", said("skill"))[0])
    named = any(map(_WEAPON_NAME.search, kinds))
    if skill in _WEAPON_SKILLS and (named or listing.having(*DAMAGE_KEYS)):
        return "weapons"
    figures = said(*_PROSE_KEYS)
    if (_HITS.search(figures) and (named or not listing.having("type", "model", "game notes"))) or (
        re.match(r"[0-9]+D", said("")) and (named or _WEAPON_NAME.search(listing.section))
    ):
        return "weapons"
    is_rated = any(_is_rating(book, part) for part in listing.parts)
    return "armour" if is_rated and re.search(r"(?i)(?:^|/ )\W*armou?rs?\W*$", listing.section) else "gear"


def _is_rating(book: BookText, part: Part) -> bool:
    return part.key in _RATING_KEYS and bool(re.match(r"\+[0-9]|[0-9]+D", book.value(part)))


def _label(book: BookText, part: Part, section: Section) -> str:
    if part.key in (*DAMAGE_KEYS, *PROTECTION_KEYS, "skill", "range") and "(" not in part.label:
        return part.key.title()
    if section == "armour" and part.label and _is_rating(book, part):
        return "Armor"
    return label_words(part.label)


def _unread(item: Item) -> str:
    """The figure that an item of its kind should have, if it has none."""
    if isinstance(item, Weapon) and item.damage is None and item.stun is None:
        return "damage"
    return "protection" if isinstance(item, Armour) and not (item.physical or item.energy) else ""
