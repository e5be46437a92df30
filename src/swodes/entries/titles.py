"""Tells which words could name an entry, and takes the name out of a title."""

import re
from functools import lru_cache

from swodes.entries.entry import Title
from swodes.entries.excerpt import ANY_RATING
from swodes.rules.quantities import NUMBER_WORDS
from swodes.text.titles import may_be_title

SMALL_WORDS = frozenset(
    "of the and a an in on for with to at de du des la le del der von van class or".split()  # noqa: SIM905
)
NUMBERS = NUMBER_WORDS[1:]  # "one" counts no group
SENTENCE_END = re.compile(
    r"(?=[.!?])(?<!\b[A-Z])(?<!\b(?:Lt|Dr|Mr|Ms|St|Mk|Jr|Sr|No|Co))"
    r"(?<!\b(?:Sgt|Cpl|Col|Gen|Adm|Mrs|Cdr|Pvt|Maj|Cpt|Inc))(?<!\b(?:Capt|Cmdr|Prof))[.!?][\"”]?\s+"
)

_GENERIC = re.compile(
    r"(?i)(?:(?:game|rpg|d6|weg|base|npc|character|ship|vehicle|species|combat|core|full|star wars) )*"
    r"(?:stats?|statistics|stat ?block|attributes(?: (?:and|&) skills)?|profile|spec(?:ification)?s"
    r"|typical|sheet|attributes? (?:min\w*(?:/| and )max\w*|ranges?|limits)|caracteristi\w+|att?ribut[oe]?s?"
    r"|spielwerte|werte)(?: \(.*\))? ?:?"
)
_DASH = re.compile(r" (?:[—–|·]|--?) (?![^()]*\))|—(?![^()]*\))")
_NUMBERING = re.compile(
    r"\A(?:(?:[A-Z]{0,3}[0-9]{1,2}[A-Za-z]?|[A-Z])(?:\.[0-9]{1,2}[a-z]?)+[.):]?|[0-9]{1,3}[A-Za-z]?[.):]"
    r"|[A-Z][0-9]{1,2}[.)]|[A-Z]\)|[IVX]{2,5}\.|[#_][0-9]{1,3}[.:]?|[0-9]{1,2}(?= [—–-] )"
    r"|(?i:npc|pc|character|villain|enemy|creature|appendix|handout)"
    r"(?: [#_]?[0-9A-Z]{1,2})?(?::|(?= [—–-] )))(?: +[—–-])? +(?=\S)"
)
_COUNT_FIRST = re.compile(
    rf"(?i)(?:([0-9]{{1,3}}) ?[x×]|([0-9]{{1,3}}|{'|'.join(NUMBERS)})(?=.*(?:s|men)\Z)) (?=\D)"
)
_COUNT_LAST = re.compile(r" ?\((?:[x×] ?)?([0-9]{1,3})(?: ?[x×]| total| of them)?\)| [x×] ?([0-9]{1,3})\Z")
_LAST_ASIDE = re.compile(r" \(([^()]*(?:\([^()]*\)[^()]*)*)\)\Z")
_PAGE_OR_REMARK = re.compile(r"\s*\((?:(?:pp?\.|page\b|see\b)[^()]*|[^()]{25,})\)$")
_MODEL_CODE = re.compile(r"[A-Z]{1,3}-[0-9]")
_ITS_STATS = re.compile(r"(?i)['’]s (?:stats|statistics)(?: are)?\Z")
_BRACKETS = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_LONGEST_TITLE, _LONGEST_NAME = 300, 70


@lru_cache(maxsize=4096)
def may_name(line: str) -> bool:
    """Returns whether a line could name an entry where a name is expected, even in sentence case."""
    if not line or line[0].islower() or ANY_RATING.search(line):
        return False
    # Any rating is masked, so what still looks like a code is part of a name, as in "8D Smelter".
    name, words = _head(line), _unnumbered(line).replace("D ", "d ")
    is_whole = name.count("(") == name.count(")") and not SENTENCE_END.search(_BRACKETS.sub("", name))
    return len(name) <= _LONGEST_NAME and is_whole and has_capital(name) and may_be_title(words)


@lru_cache(maxsize=4096)
def is_name(line: str) -> bool:
    """Returns whether a line reads as a name wherever it stands, with a capital on each main word."""
    if not may_name(line) or line[-1] == ".":
        return False
    words = _BRACKETS.sub("", _head(line)).split()
    return all(has_capital(word) or word in SMALL_WORDS or word in "&/-" for word in words)


def is_generic(title: str) -> bool:
    """Returns whether a title names nobody, as "Game Statistics" does."""
    return len(title) < 60 and bool(_GENERIC.fullmatch(title.strip(" *\n\t")))


def has_capital(word: str) -> bool:
    first = word.lstrip("\"“”'‘’(«×")[:1]
    return first.isalnum() and not first.islower()


def shared_words(one: str, other: str) -> set[str]:
    """Returns the words of two letters or more that are in both texts, in lower case."""
    return {word for word in set(_WORD.findall(one.lower())) & set(_WORD.findall(other.lower())) if word[1:]}


def number_in(word: str) -> int | None:
    """Returns the value of a number that is written in figures or as one word."""
    word = word.lower()
    return NUMBERS.index(word) + 2 if word in NUMBERS else int(word) if word.isdecimal() else None


def member_title(printed: str) -> Title:
    """Returns a member's title with its name parted from its numbering, asides and count."""
    text = re.sub(r"\A[^\w#\"“'‘(«]+", "", " ".join(printed.replace("•", " ").split()))
    text = text.rstrip(" :#*")[:_LONGEST_TITLE]
    whole = re.sub(r"\A[0-9]{1,2}\. ", "", _DASH.split(text)[0]).strip().removesuffix(".")
    text = _ITS_STATS.sub("", _unnumbered(text))
    if count := _COUNT_LAST.search(text):
        text = text[: count.start()] + text[count.end() :]
    name, asides = _without_asides(text)
    if not count and (count := _COUNT_FIRST.match(name)):
        name = name[count.end() :]
    number = number_in(count[1] or count[2]) if count else 1
    return Title(name=name.strip(" ,;|"), aside=", ".join(asides), number=number or 1, printed=whole)


def item_title(printed: str, spelt_in: str = "") -> Title:
    """Returns the title of an item or power, without its numbering or page.

    A name in capitals takes the case that its words have in `spelt_in`.
    """
    text = " ".join(printed.replace("•", " ").split()).lstrip("*-– ")
    name = _PAGE_OR_REMARK.sub("", _unnumbered(text)).strip(" :;,.–—-*†")
    if name.isupper():
        known = {word.upper(): word for word in _WORD.findall(spelt_in) if not word.islower()}
        name = _WORD.sub(lambda word: known.get(word[0]) or _recased(word), name)
    return Title(name)


def _unnumbered(line: str) -> str:
    return _NUMBERING.sub("", line)


def _head(line: str) -> str:
    """Returns the part of a title before any dash, without its numbering or count."""
    return _COUNT_LAST.sub("", _DASH.split(_unnumbered(line))[0])


def _without_asides(text: str) -> tuple[str, list[str]]:
    name, *asides = _DASH.split(text, maxsplit=1)
    name = name.strip().removesuffix(".")
    while aside := _LAST_ASIDE.search(name):
        name, asides = name[: aside.start()], [aside[1], *asides]
    return name, asides


def _recased(found: re.Match[str]) -> str:
    word = found[0]
    if _MODEL_CODE.match(found.string, found.start()):
        return word
    if found.start() and word.lower() in SMALL_WORDS - {"a", "class", "de", "la", "le"}:
        return word.lower()
    is_initials = set(word).isdisjoint("AEIOUY") or set(word) <= set("IVX") or word == "ID"
    return word if is_initials or any(map(str.isdigit, word)) else word.capitalize()
