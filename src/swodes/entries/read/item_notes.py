"""Words what is left of an item's fields as sentences for a player."""

import re
from collections.abc import Callable, Iterable, Iterator

from swodes.entries.terms import PROSE_TERMS
from swodes.rules.character import Armour, Gear, Item, Weapon
from swodes.text.vocabulary import key_of

Detail = tuple[str, str]  # a label, which may be empty, and its value

_RARITY = {"1": "common", "2": "sold in large cities and ports", "3": "specialised", "4": "rare"}
_LEGALITY = {"F": "needs a permit", "R": "restricted", "X": "illegal"}
# All that the sentences here may add to the book's own words.
_PHRASING = (
    "availability or used with holds shot shots fires once twice every times round rounds "
    "weighs crew of listed at credits for"
)
ADDED_WORDS = frozenset(" ".join([_PHRASING, *_RARITY.values(), *_LEGALITY.values()]).split())

_PLACES = {"type": -1, "model": 1}  # the type comes first, and the model last
_PROSE_LABELS = ("function", "mechanics", "special", "features")
_KIND_WORDS = {Weapon: "weapon", Armour: "armor armour", Gear: "gear equipment item"}
_PLAIN_WORDS = "typical standard"
_AVAILABILITY = re.compile(r"([1-4])?[, ]*((?:[FRX](?:,? or |, ?|/)?)*)")
_PRICE_OF_EXTRA = re.compile(r"[0-9,]+(?: credits)? \(([a-z ]+): ([0-9,]+)(?: credits)?\)")
_DEXTERITY_GAIN = re.compile(r"(?i)\+[0-9]+ (?:\w+ ){0,2}dex|dex\w*\W+\+")  # no figure of armour holds one
_CLAUSE_END = re.compile(r"(?<=[.;]) ")
_ENDED = re.compile(r"[.!?…][)\"”’]?\Z")


def worded_notes(item: Item, labels: Iterable[str], prices: Iterable[Detail]) -> str:
    """Returns the item's notes as sentences: what it is, what it does, and then its details.

    Its notes are as the readers left them, with each field under one of the `labels`.
    """
    details = [(label, value) for label, value in _split(item.notes, labels) if value.strip("-–— ")]
    details.sort(key=lambda detail: _PLACES.get(_term(detail[0]), 0))
    said = [_worded(item, label, value) for label, value in details]
    said += [_price(label, value) for label, value in prices]
    return " ".join(dict.fromkeys(_sentence(words) for words in said if words))


def _split(notes: str, labels: Iterable[str]) -> Iterator[Detail]:
    known = "|".join(re.escape(label) for label in labels if label)
    opening, *rest = re.split(rf"(?:^|; )({known}): ", notes) if known else [notes]
    yield "", opening
    yield from zip(rest[::2], rest[1::2], strict=True)


def _term(label: str) -> str:
    return key_of(label) or label.lower()


def _worded(item: Item, label: str, value: str) -> str:
    """Returns one field in words, or nothing if the item's name or figures already say it."""
    term, value = _term(label), value.strip(" ;,").replace(".; ", ". ")
    if value.lower() in ("true", "yes") and label:
        return _label(label)
    if not label or term in PROSE_TERMS or (label.lower() in _PROSE_LABELS and len(_words(value)) > 1):
        return _without_bonus(item, value)
    if _is_shown_already(item, term, value):
        return ""
    wording = _WORDINGS.get(term)
    return (wording and wording(value)) or f"{_label(label)}: {value}"


def _is_shown_already(item: Item, term: str, value: str) -> bool:
    if term in ("type", "model"):
        skill = item.skill if isinstance(item, Weapon) else ""
        return _words(value) <= _words(f"{item.name} {skill} {_KIND_WORDS[type(item)]} {_PLAIN_WORDS}")
    if term == "skill" and isinstance(item, Gear):
        return value.lower() in item.skills
    return (term, value.lower()) == ("scale", "character")


def _without_bonus(item: Item, prose: str) -> str:
    """Returns the prose without any clause that only repeats the bonuses of armour or gear."""
    if isinstance(item, Armour) and not _DEXTERITY_GAIN.search(prose):
        return re.sub(r"\A\(([^()]+)\)\Z", r"\1", item.beyond_figures(prose))
    if not (isinstance(item, Gear) and item.bonus):
        return prose
    bonus = f"{item.bonus:+} to {' and '.join(item.skills)}"
    clauses = _CLAUSE_END.split(prose)
    return " ".join(one for one in clauses if one.lower().replace("−", "-").rstrip(".;") != bonus)


def _type(value: str) -> str:
    return value if re.search(r"[^\W\d]{3}", value) else ""


def _skill(value: str) -> str:
    return "" if re.search("[0-9]", value) else f"Used with {value.lower()}"


def _ammo(value: str) -> str:
    return f"Holds {value} shot{'s' * (value != '1')}" if re.fullmatch("[1-9][0-9,]*", value) else ""


def _fire_rate(value: str) -> str:
    if slow := re.fullmatch("1/([2-9])", value):
        return f"Fires once every {slow[1]} rounds"
    if re.fullmatch("[1-9]", value):
        times = {"1": "once", "2": "twice"}.get(value, f"{value} times")
        return f"Fires {times} a round"
    return ""


def _availability(value: str) -> str:
    """Returns what a code such as "2, R" means. The code stays, since the rules refer to it."""
    code = _AVAILABILITY.fullmatch(value.rstrip("."))
    if not code:
        return ""
    legality = " or ".join(_LEGALITY[letter] for letter in code[2] if letter in _LEGALITY)
    meaning = "; ".join(filter(None, (_RARITY.get(code[1]), legality)))
    return meaning and f"{meaning} (availability {code[0]})"


def _before_number(words: str) -> Callable[[str], str]:
    return lambda value: f"{words} {value}" if value[:1].isdigit() else ""


_WORDINGS: dict[str, Callable[[str], str]] = {
    "type": _type,
    "skill": _skill,
    "ammo": _ammo,
    "fire rate": _fire_rate,
    "availability": _availability,
    "weight": _before_number("Weighs"),
    "crew": _before_number("Crew of"),
    "blast radius": _before_number("Blast radius"),
}


def _price(label: str, value: str) -> str:
    """Returns what a price says beyond its first number."""
    if label.lower() in ("cost", "price"):
        if extra := _PRICE_OF_EXTRA.fullmatch(value):
            return f"{extra[2]} credits for {extra[1]}"
        if value[:1].isdigit():
            return f"Listed at {value}"
        if re.search(r"(?i)\bfor sale\b", value):
            return value
    return f"{_label(label)}: {value}" if value.strip("-–— ") else ""


def _label(label: str) -> str:
    """Returns a label in sentence case. An abbreviation keeps its capitals."""
    lowered = " ".join(word.lower() if word.istitle() and word[1:] else word for word in label.split())
    return lowered[:1].upper() + lowered[1:]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _sentence(words: str) -> str:
    words = words.rstrip(" ;,:")
    return words[:1].upper() + words[1:] + ("" if _ENDED.search(words) else ".")
