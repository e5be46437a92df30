"""Reads what armour protects against, and what it costs its wearer in Dexterity."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swodes.entries.entry import Field
from swodes.entries.excerpt import BONUS, CODE, Excerpt, join
from swodes.entries.read.account import Account
from swodes.entries.terms import any_spelling
from swodes.rules.character import Armour

ARMOUR = re.compile(
    r"(?i)armou?r|armure|rustung|panzer|armadura"
    r"|\b(?:vest|helmet|hide|shell|carapace|scales|plating|exoskeleton|skin|shield(?:s|ing)?)\b"
)
MODIFIER = re.compile(rf"{BONUS}|(?<![\w#])(?<![0-9]{{2}}/)[-+−–][0-9]{{1,2}}\b")
RESISTS = re.compile(r"(?i)(?:resist\w*|against|vs\.?|from) (?:(?:all|any) (?:\w+ of )?)?(?:damage|attacks)")
PHYSICAL = re.compile(rf"\b(?i:phys|ph\b|{any_spelling('physical')})|(?<![^ /])P\b")

_ENERGY = re.compile(
    rf"\b(?i:en(?:erg|g)?\b(?! [a-z])|{any_spelling('energy')}|(?:against|vs\.?) blaster)|(?<![^ /])E\b"
)
_DEXTERITY = re.compile(rf"(?i)\bdex|\b{any_spelling('dexterity')}\b(?<!\bdes)")
_BOTH_KINDS = re.compile(
    rf"{RESISTS.pattern}|\b(?:armou?r|protection|soak)\b|\b(?:all|both|str|strength|resist)\W*\Z"
    r"|damage (?:purposes|resistance)|for defen[cs]e"
)
_SAYS_NO_MORE = re.compile(
    r"(?i)(?:phys\w*|energy|eng|dex\w*|related|skills?|and|to|vs|against|attacks|pips?|armou?r value"
    r"|[^\w#¤]|[0-9])*+"
)
_ONE_FIGURE = re.compile(rf"{CODE}|[-+−–]?[0-9]{{1,2}}")
_CLAUSE_END = re.compile(r"(?<!vs)\.|[;(]|, (?!energy|and energy)")
_RATING_LABELS = frozenset(
    (
        "",
        "bonus",
        "str bonus",
        "strength bonus",
        "protection",
        "value",
        "rating",
        "armor",
        "armour",
        "armor value",
        "armour value",
        "av",
    )
)
_LOSS_WORDS = ("penalty", "reduc", "lose", "loss")
_BOTH = ("physical", "energy")
_MOST_MODIFIERS = 8


class _Modifier(NamedTuple):
    figure: Excerpt
    kind: str  # "physical", "energy" or "dexterity"; empty if nothing says
    words: str  # those around it


def read_armour(account: Account, name: str, parts: Sequence[Field]) -> Armour | None:
    """Returns the armour that the parts describe, or None if nothing in them gives protection."""
    name = name or "Armour"
    labelled_first = sorted(parts, key=lambda part: not _kinds(part.label))
    found = [(part, list(_modifiers(part))) for part in labelled_first]
    every = [modifier for _, modifiers in found for modifier in modifiers]
    taken = _first_of_each_kind(every)
    protections = taken.keys() - {"dexterity"}
    if not protections:
        return None
    if len(protections) == 1 and any(map(_is_unexplained, every)):
        account.doubt(name, "One of its bonuses does not say which kind of damage it is for.")
    values = {kind: _signed(account, name, modifier) for kind, modifier in taken.items()}
    gains = values.get("dexterity", 0) > 0  # Armour holds only a penalty, so a gain stays in the notes.
    notes = [part.whole for part, modifiers in found if gains or _says_more(part, modifiers)]
    return Armour(
        name=name,
        physical=values.get("physical", 0),
        energy=values.get("energy", 0),
        dexterity=min(values.get("dexterity", 0), 0),
        notes=account.keep(join("; ", notes)),
        source=_source(list(taken.values())),
    )


def read_modifier(account: Account, figure: Excerpt, label: str) -> int:
    """Returns the value of a bonus. Bare pips, such as the +1 of "+1 energy", need no converting."""
    if figure.ratings:
        return account.number(figure, label, "bonus") or 0
    return int(figure.text.replace("−", "-").replace("–", "-").replace(" ", ""))


def _first_of_each_kind(modifiers: list[_Modifier]) -> dict[str, _Modifier]:
    taken: dict[str, _Modifier] = {}
    for modifier in modifiers:
        if modifier.kind:
            taken.setdefault(modifier.kind, modifier)
    return taken


def _is_unexplained(modifier: _Modifier) -> bool:
    return not modifier.kind and len(modifier.words.strip(" ,;/)")) < 5


def _says_more(part: Field, modifiers: list[_Modifier]) -> bool:
    is_explained = modifiers and all(modifier.kind for modifier in modifiers)
    return not (is_explained and _SAYS_NO_MORE.fullmatch(part.value.shape))


def _signed(account: Account, name: str, modifier: _Modifier) -> int:
    value = read_modifier(account, modifier.figure, f"{name} ({modifier.kind})")
    is_loss = modifier.kind == "dexterity" and any(word in modifier.words.lower() for word in _LOSS_WORDS)
    return -abs(value) if is_loss else value


def _source(modifiers: list[_Modifier]) -> str:
    """Returns the modifiers as D6 printed them, or nothing if they are printed in SWODES."""
    figures = [one.figure.dice if one.figure.ratings else one.figure.text for one in modifiers]
    named = (f"{figure} {one.kind}" for figure, one in zip(figures, modifiers, strict=True))
    return ", ".join(named) if all(figures) else ""


def _kinds(words: str) -> list[str]:
    kinds = [kind for kind, pattern in zip(_BOTH, (PHYSICAL, _ENERGY), strict=True) if pattern.search(words)]
    return kinds or (["dexterity"] if _DEXTERITY.search(words) else [])


def _modifiers(part: Field) -> Iterator[_Modifier]:
    """Yields each modifier in a field, once for each thing that it applies to."""
    shape = part.value.shape
    if (kinds := _kinds(part.label)) and _ONE_FIGURE.fullmatch(shape):
        yield from (_Modifier(part.value, kind, part.label) for kind in kinds)
        return
    figures = list(MODIFIER.finditer(shape))[:_MOST_MODIFIERS]
    gaps = MODIFIER.split(shape, _MOST_MODIFIERS)
    # "physical +1D, energy +1" puts the words first, and "+1D physical, +1 energy" puts them after.
    words_first = gaps[0].rstrip(" :").lower().endswith(_BOTH)
    for index, figure in enumerate(figures):
        before = re.split("[.;,]", gaps[index])[-1]
        words = gaps[index] if words_first else _CLAUSE_END.split(gaps[index + 1])[0]
        applied = _kinds(words) or _implied_kinds(index, before or part.label, words, gaps[1].strip() == "/")
        yield from (_Modifier(part.value.group(figure), kind, before + words) for kind in applied)


def _implied_kinds(index: int, before: str, after: str, is_pair: bool) -> Sequence[str]:
    """Returns what a modifier applies to when the words after it name no kind. A pair is `+1D/+2`."""
    if any(map(str.isalpha, after)):
        return _BOTH if not index and _BOTH_KINDS.search(after) else [""]
    if _DEXTERITY.search(before):
        return ["dexterity"]
    if is_pair and index < 2:
        return [_BOTH[index]]
    return _BOTH if not index and before.strip(" :").lower() in _RATING_LABELS else [""]
