"""Reads a weapon, armour or piece of gear from its entry: its kind, its figures and its price."""

import re
from collections.abc import Iterable
from dataclasses import replace

from swodes.entries.entry import Entry, Field
from swodes.entries.excerpt import CODE, LEVEL, join
from swodes.entries.read.account import Account
from swodes.entries.read.armour import MODIFIER, RESISTS
from swodes.entries.read.belongings import Section, read_thing
from swodes.entries.read.item_notes import Detail, worded_notes
from swodes.entries.read.price import parse_cost, says_no_price
from swodes.entries.read.weapon import WEAPON_SKILLS
from swodes.entries.terms import DAMAGE_TERMS, PROSE_TERMS, PROTECTION_TERMS, label_words
from swodes.rules.character import Armour, Item, Weapon
from swodes.rules.skills import canonical

_PLAIN_PRICE = re.compile(r"(?i)[0-9,.'’ ]+(?:cr\.?|credits?|creds?)?\.?")
_DAMAGE_FIGURE = re.compile(r"(?i)[#±¤]|[0-9lIO] ?[DW](?![a-z])|\bSTR\b|strength|^\+?[1-9][0-9]?$")
_HITS = re.compile(
    rf"(?i)(?:STR|strength) ?(?:±|\+ ?[0-9#±])|{CODE} (?:\w+ )?(?:damage|stun)|damage:? ~?{LEVEL}"
)
_PROTECTS = re.compile(
    r"(?i)(?:±|\+ ?[0-9#])[^.;+±]{0,45}?\b(?:physical|energy)\b"
    r"(?! (?:cell|source|signature|field|scan|emission))"
    r"|\b(?:physical|energy)\W{1,3}(?:±|\+[0-9])"
)
_ARMOUR_NAME = re.compile(
    r"(?i)\b(?:armou?r(?:ed)?|powersuit|breastplate|chain ?mail)\b(?![- ](?:repair|pierc|kit|accessor))"
)
_WEAPON_NAME = re.compile(
    r"(?i)\b(?:weapon|blaster|pistol|rifle|carbine|cannon|launcher|grenade|detonator|mine|explosive|sword|knife"
    r"|blade|vibro-?\w+|lightsab\w+|bow|bowcaster|slugthrower|axe?|pike|spear|club|baton|melee|ranged)s?\W*$"
)
_RATING_TERMS = ("", "bonus", "attribute", "value")  # the one figure in a list of armour may have these
_FIGURE_TERMS = (*DAMAGE_TERMS, *PROTECTION_TERMS, "skill", "range")


def read_item(entry: Entry, account: Account) -> Item:
    section = _section_of(entry)
    parts = _parts(entry, section)
    item = replace(read_thing(account, entry.title.name, parts, section), name=entry.title.name)
    cost, prices = _read_price(entry, account)
    notes = worded_notes(item, (part.label for part in parts), prices)
    lacking = _lacking_figure(item)
    if lacking and not any(doubt.label != "cost" and doubt not in entry.doubts for doubt in account.doubts()):
        printed = " ".join(field.value.words() for field in entry.having(*DAMAGE_TERMS, *PROTECTION_TERMS))
        account.doubt(lacking, f"No {lacking} could be read.", printed)
    return replace(item, cost=cost, notes=notes)


def _parts(entry: Entry, section: Section) -> list[Field]:
    """Returns the fields that describe the item, with prose first so that its notes say what it does."""
    parts = [field for field in entry.fields if field.term not in ("cost", "quantity")]
    bands = entry.having("range")
    if section == "weapons" and len(bands) > 1 and not any("/" in band.value.shape for band in bands):
        ranges = Field("range", "Range Bands", join("/", (band.value for band in bands)))
        parts = [*(part for part in parts if part not in bands), ranges]
    parts.sort(key=lambda part: part.term not in (*PROSE_TERMS, ""))
    return [Field(part.key, _shown_label(part, section), part.value, start=part.start) for part in parts]


def _shown_label(field: Field, section: Section) -> str:
    if field.term in _FIGURE_TERMS and "(" not in field.label and field.key != "other":
        return field.term.title()
    if section == "armour" and field.label and _is_rating(field):
        return "Armor"
    return field.label if field.is_in_lines else label_words(field.label)


def _read_price(entry: Entry, account: Account) -> tuple[int | None, list[Detail]]:
    """Returns the first price and, if they say more than that, the price fields."""
    prices = entry.having("cost")
    if not prices:
        return None, []
    printed = prices[0].value.words()
    cost, reason = parse_cost(printed)
    if reason:
        account.doubt("cost", reason, printed)
    if cost == 0 and any(says_no_price(price.value.words()) for price in prices):
        cost = None  # A record that must hold a number has 0 for what is not for sale.
    if len(prices) == 1 and _PLAIN_PRICE.fullmatch(printed):
        return cost, []
    return cost, [(label_words(price.label), account.keep(price.value)) for price in prices]


def _lacking_figure(item: Item) -> str:
    """Returns the name of the figure that an item of its kind should have, if it has none."""
    if isinstance(item, Weapon) and item.damage is None and item.stun is None:
        return "damage"
    return "protection" if isinstance(item, Armour) and not (item.physical or item.energy) else ""


def _section_of(entry: Entry) -> Section:
    """Returns whether the entry is of "weapons", "armour" or "gear", by the surest sign that it has."""
    kinds = [entry.title.name, *(field.value.words() for field in entry.having("type"))]
    is_armour, protects = any(map(_ARMOUR_NAME.search, kinds)), _protects(entry)
    if is_armour and protects:
        return "armour"
    if any(_DAMAGE_FIGURE.search(field.value.shape) for field in entry.having(*DAMAGE_TERMS)):
        return "weapons"
    if is_armour or protects:
        return "armour"
    if _is_described_as_weapon(entry, is_named=any(map(_WEAPON_NAME.search, kinds))):
        return "weapons"
    heading = entry.section.rpartition("/ ")[2].strip(" :*").lower()
    is_under_armour = heading.removesuffix("s") in ("armor", "armour")
    return "armour" if is_under_armour and any(map(_is_rating, entry.fields)) else "gear"


def _protects(entry: Entry) -> bool:
    said = " ".join(f"{field.label}: {field.value.shape}" for field in entry.fields)
    figures = " ".join(field.value.text for field in entry.having(*PROTECTION_TERMS))
    resists = "±" in said and "resist" in said and RESISTS.search(said)
    names_kind = "physical" in said.lower() or "energy" in said.lower()
    return bool((names_kind and _PROTECTS.search(said)) or resists or re.search("[1-9]", figures))


def _is_described_as_weapon(entry: Entry, *, is_named: bool) -> bool:
    skill = canonical(re.split(r"[:(/,]", _said(entry.having("skill")))[0])
    if skill in WEAPON_SKILLS and (is_named or entry.having(*DAMAGE_TERMS)):
        return True
    may_hit = is_named or not entry.having("type", "model", "game notes")
    if may_hit and _HITS.search(_said(entry.having(*PROSE_TERMS, ""))):
        return True
    return _said(entry.having(""))[:1] == "#" and bool(is_named or _WEAPON_NAME.search(entry.section))


def _said(fields: Iterable[Field]) -> str:
    return " ".join(field.value.shape for field in fields)


def _is_rating(field: Field) -> bool:
    shape = field.value.shape
    return field.term in _RATING_TERMS and bool(shape[:1] == "#" or MODIFIER.match(shape))
