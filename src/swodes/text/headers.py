"""What the header of a table's column or the key of a record means."""

import re
from functools import cache, lru_cache

from swodes.text.vocabulary import TERMS, Term, fold, plain_words, term_of

_LONGEST = 120  # characters
_ASIDE = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]|[*†#\"]")
_FILLER = re.compile(r"(?i)\b(?:code|rating|dice|die|score)\b")
# Headers are worded freely, as in "Base Cost/pip". The first of these that fits gives the key.
_KEY_WORDS = (
    ("", r"^(?:is|has) |\b(?:id|cp|xp|points?|repair|type of|per day)\b"),
    ("cost", r"\b(?:cost|price|credits|cr)\b"),
    ("damage type", r"\b(?:damage|dmg) type"),
    ("damage", r"\b(?:damage|dmg|dam)\b"),
    ("physical", r"\bphys(?:ical)?\b"),
    ("energy", r"\benergy\b"),
    ("armour", r"\b(?:protection|armou?r (?:value|bonus|rating))\b"),
    ("range", r"\branges?\b|^(?:point blank|short|med|medium|long)$"),
    ("required powers", r"^(?:required|requirements?|prereqs?)$"),
    ("skill", r"\bskills?\b"),
    ("name", r"\b(?:name|title)$|^(?:gear|tool|device|product|goods|power|force power)s?$"),
    ("type", r"^(?:category|kind|class|group)$"),
    ("description", r"^(?:desc|details?|text|summary|function|special|features)$"),
)


@lru_cache(maxsize=4096)
def header_term(header: str) -> Term | None:
    """Returns the meaning of a header that is one label, whatever its asides: `Hull code (dice)` is Hull."""
    bare = _ASIDE.sub("", header[:_LONGEST])
    return term_of(bare) or term_of(_FILLER.sub("", plain_words(bare)))


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Returns the key of a header in a list of things, however freely it is worded, or an empty string."""
    words = fold(plain_words(_ASIDE.sub("", header[:_LONGEST])))
    term = header_term(header) or _unspaced_terms().get(words.replace(" ", ""))
    key = term.key if term else ""
    if key and key not in ("credits", "powers"):
        return key
    return next((meant for meant, pattern in _KEY_WORDS if re.search(pattern, words)), key)


@cache
def _unspaced_terms() -> dict[str, Term]:
    return {spelling.replace(" ", ""): term for spelling, term in TERMS.items() if " " in spelling}
