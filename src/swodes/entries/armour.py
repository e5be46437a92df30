"""Reads armour from its description: what it adds against each kind of damage, and what it costs."""

import re
from collections.abc import Iterator

from swodes.entries.marked import BONUS, INDEX
from swodes.entries.tally import Tally
from swodes.rules.character import Armour

MODIFIER = re.compile(rf"{BONUS}{INDEX}|(?<!\w)(?<![0-9]{2}/)[-+−–][0-9]{{1,2}}\b")
PHYSICAL = re.compile(r"\b(?i:phys|ph\b)|(?<![^ /])P\b")
_ENERGY = re.compile(r"\b(?i:en(?:ergy|erg|g)?\b|(?:against|vs\.?) blaster)|(?<![^ /])E\b")
_DEXTERITY = re.compile(r"(?i)\bdex")
_BOTH = re.compile(
    r"(?i)(?:resist\w*|against|vs\.?|from) (?:all |any )?(?:damage|attacks)|\b(?:armou?r|protection|soak)\b"
    r"|\b(?:all|both|str|strength)\W*\Z|damage (?:purposes|resistance)"
)
_SAYS_NO_MORE = re.compile(rf"(?i){BONUS}{INDEX}|phys\w*|energy|eng|dex\w*|related|skills?|and|to|vs|[\W0-9]")
_RATED = ("", "bonus", "str bonus", "strength bonus", "protection")
_MOST_MODIFIERS = 8


def read_armour(tally: Tally, name: str, description: str) -> Armour | None:
    """Nothing, if the description gives no protection."""
    name = tally.shown(name) or "Armour"
    values: dict[str, int] = {}
    sources = []
    unexplained = False
    for modifier, kind, words in _ratings(description):
        if not kind:
            unexplained = unexplained or len(words.strip(" ,;/)")) < 5
        elif kind not in values:
            value = bonus_of(tally, modifier, f"{name} ({kind})")
            lost = kind == "dexterity" and re.search(r"(?i)penalty|reduc|los[es]", words)
            values[kind] = -abs(value) if lost else value
            sources.append(f"{tally.source(modifier) if modifier[0] == BONUS else modifier} {kind}")
    if not values.keys() - {"dexterity"}:
        return None
    if len(values.keys() - {"dexterity"}) == 1 and unexplained:
        tally.doubt(name, "One of its bonuses does not say which kind of damage it is for.")
    physical, energy, dexterity = (values.get(kind, 0) for kind in ("physical", "energy", "dexterity"))
    notes = tally.shown(description) if dexterity > 0 or _SAYS_NO_MORE.sub("", description) else ""
    return Armour(name, physical, energy, min(dexterity, 0), notes, ", ".join(sources))


def bonus_of(tally: Tally, modifier: str, label: str) -> int:
    """Bare pips, such as the +1 of "+1 energy", are the same in both systems."""
    if modifier[0] == BONUS:
        return tally.number(modifier, label, "bonus") or 0
    return int(re.sub("[−–]", "-", modifier))


def _ratings(description: str) -> Iterator[tuple[str, str, str]]:
    """Each modifier, what it applies to if that is known, and the words that said so."""
    modifiers = list(MODIFIER.finditer(description))[:_MOST_MODIFIERS]
    starts, ends = [0, *(m.end() for m in modifiers)], [*(m.start() for m in modifiers), len(description)]
    gaps = [description[start:end] for start, end in zip(starts, ends, strict=True)]
    # "physical +1D, energy +1" puts the words first; "+1D physical, +1 energy" puts them after.
    words_first = re.search(r"(?i)(?:physical|energy)[ :]*\Z", gaps[0])
    for index, modifier in enumerate(modifiers):
        before = re.split(r"[.;,]", gaps[index])[-1]
        after = re.split(r"(?<!vs)\.|[;(]|, (?!energy|and energy)", gaps[index + 1])[0]
        words = gaps[index] if words_first else after
        bare = not any(map(str.isalpha, words))
        kinds = [kind for kind, said in (("physical", PHYSICAL), ("energy", _ENERGY)) if said.search(words)]
        if kinds:
            pass
        elif _DEXTERITY.search(before if bare else words):
            kinds = ["dexterity"]
        elif bare and index < 2 and gaps[1].strip() == "/":
            kinds = ["energy" if index else "physical"]
        elif not index and (_BOTH.search(words) or (bare and before.strip(" :").lower() in _RATED)):
            kinds = ["physical", "energy"]
        yield from ((modifier[0], kind, before + words) for kind in kinds or [""])
