"""The names of catalogue entries, and of the headings that list them."""

import re

_NUMBERING = re.compile(
    r"^(?:[•▪■●*\-–]\s*|[0-9]{1,3}[A-Z]?(?:\.[0-9]{1,3})*[.)]\s+|[0-9]+(?:\.[0-9]+)+\s+(?=[A-Z]))+"
)
_PAGE_OR_REMARK = re.compile(r"\s*\((?:(?:pp?\.|page\b|see\b)[^()]*|[^()]{25,})\)$")
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f]")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
LISTS_THINGS = re.compile(
    r"(?i)(?<![a-z])(?:gear|equipment|weapon(?:s|ry)?|armou?r[sy]?|items?|tools?|goods|inventory|explosives?"
    r"|grenades?|prices?|shop|for sale|catalog(?:ue)?)(?![a-z])"
)
_SMALL_WORDS = ("of", "and", "the", "in", "on", "for", "with", "to", "or")


def tidy_name(printed: str, spelt_in: str = "") -> str:
    """Without its numbering or page. One in capitals takes the case that its words have in `spelt_in`."""
    name = _PAGE_OR_REMARK.sub("", _NUMBERING.sub("", " ".join(_CONTROLS.sub("", printed).split()))).strip(
        " :;,.–—-*†"
    )
    if not name.isupper():
        return name
    known = {word.upper(): word for word in _WORD.findall(spelt_in) if not word.islower()}
    return _WORD.sub(lambda word: known.get(word[0]) or _cased(word[0], first=not word.start()), name)


def _cased(word: str, *, first: bool) -> str:
    if word.lower() in _SMALL_WORDS and not first:
        return word.lower()
    is_code = any(map(str.isdigit, word)) or not re.search("[AEIOUY]", word) or re.fullmatch("[IVX]+", word)
    return word if is_code or word == "ID" else word.capitalize()


def shared_words(one: str, other: str) -> int:
    return len(set(_WORD.findall(one.lower())) & set(_WORD.findall(other.lower())))


def is_name(words: str) -> bool:
    """Whether a cell or a value could name an entry, and is not a number, a code or a sentence."""
    return len(words) <= 100 and bool(re.search(r"[^\W\d_]{2}|[A-Z]-?[0-9]{2}", words))
