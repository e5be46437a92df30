"""A code's sentence as symbols: each word as its class or its label's role, as `cues` describes."""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from swodes.reading.context import CodeContext
from swodes.reading.cues import CHANGES, SKIPPED, SMALL_WORDS, WORD_CLASSES
from swodes.reading.words import CODE_ROLES, last_part, pattern, term_before, word_set
from swodes.text.vocabulary import TERMS, Term

_ROLE_SYMBOLS = {"statistic": "STAT", "other statistic": "STAT", "budget": "POOL"}
_KEY_SYMBOLS = {"physical": "TYPE", "energy": "TYPE", "skills": "GENERALS", "skill dice": "POOL"} | {
    key: key.upper() for key in ("strength", "shields", "scale", "cover", "hazard")
}
_CLASS_OF = {word: name for name, words in WORD_CLASSES.items() for word in words.split()}
DEVICES = frozenset(("DEVICE", "SHIELDS", "ARMOUR", "COVER", "BONUS", "PENALTY"))
TOPICS = DEVICES | {"STAT", "STRENGTH", "SKILL", "EITHER", "GENERAL", "GENERALS", "DAMAGE", "BODY", "ALL"}
_MAY_HAVE_A_CAPITAL = TOPICS | word_set("UNIT COUNT POOL TYPE WEAPON WEAPONS SIZE FOLK PLAIN TABLE ROLL w ws")
# A line that opens a sentence, though the line above has no full stop.
_NEW_SENTENCE = r"\n[\s*'#>-]*(?=(?:The[sy]?e?|An?y?|I[ftn]|He|She|This|When|Each|Roll|For|On|At)\b)"
# A suffix, where to cut the word, and what to add, to get its stem.
_ENDINGS = (
    *(("s", -1, ""), ("es", -2, ""), ("ed", -1, ""), ("ed", -2, ""), ("ed", -3, "")),
    *(("ing", -3, ""), ("ing", -3, "e"), ("ing", -4, "")),
)
_JOINERS = (",", "and", "or", "to")


class Sentence(NamedTuple):
    """The symbols on both sides of a code."""

    before: list[str]
    after: list[str]  # which goes a little past the sentence's end
    wider: list[str]  # all that is near, in other sentences too
    earlier_topic: str  # the last statistic, skill or device named before it, in any sentence

    def nearest(self, wanted: frozenset[str]) -> str:
        return next((symbol for symbol in reversed(last_part(self.before, ";")) if symbol in wanted), "")


def sentence_of(context: CodeContext) -> Sentence:
    """Returns the symbols of the sentence that holds a code."""
    before, after = _symbols(context.words.before), symbols_after(context)
    topic = next((symbol for symbol in reversed(before) if symbol in TOPICS), "")
    own_before = last_part(_own_before(context, before), ".•")
    own_after = [] if _opens_next_cell(context, after) else _after_list(_before_next_field(after))
    return Sentence(own_before[-24:], own_after[:14], [*before, *after], topic)


def _own_before(context: CodeContext, before: list[str]) -> list[str]:
    """Returns the symbols before a code, less those of a heading, field or sentence on a line above."""
    words = context.words
    if words.opens_line and not context.has_colon and _opens_sentence(context):
        return []
    if ":" in words.line[1:5]:  # a field of its own
        return _symbols(words.line)
    if "\n" in words.before:
        breaks = list(pattern(_NEW_SENTENCE).finditer(context.text, words.run.starts[0], context.group.start))
        if breaks:
            return _symbols(words.before[bisect_left(words.run.starts, breaks[-1].end()) :])
    return before


def _before_next_field(after: list[str]) -> list[str]:
    for at in range(1, len(after) - 1) if ":" in after else ():
        if after[at : at + 2] == [":", "#"] and after[at - 1].isupper():
            return after[: at - 1]
    return after


def _after_list(after: list[str]) -> list[str]:
    """Returns the symbols after the last code of "3D, 4D or 5D damage", which speak for all."""
    end = 0
    while after[end + 1 : end + 2] == ["#"] and after[end] in _JOINERS:
        end += 2
    is_list = end and after[end - 2] in ("and", "or") and after[end : end + 1] != ["."]
    return after[end:] if is_list else after


def symbols_after(context: CodeContext) -> list[str]:
    """Returns the symbols after the code and any number that is added to it, as in "2D + 10 minutes"."""
    adds = context.words.following == "#" and pattern(r" ?[-+−–] ?[0-9]").match(
        context.text, context.group.end
    )
    return _symbols(context.words.after[bool(adds) :])


def change_in(words: list[str]) -> int:
    """Returns 1 or -1 if the words speak of a gain or a loss, else 0."""
    return next((CHANGES[symbol] for symbol in _symbols(words) if symbol in CHANGES), 0)


def _opens_sentence(context: CodeContext) -> bool:
    """Returns whether the line above is a heading or a table's row, and so no part of its sentence."""
    line = context.words.line
    return len(line) < 5 and not SMALL_WORDS.intersection(line) and not _CLASS_OF.keys() & line[-1:]


def _opens_next_cell(context: CodeContext, after: list[str]) -> bool:
    """Returns whether a capital follows that is no label or unit, as in a table that has lost its lines."""
    is_capital = pattern(r"\s+[A-Z][a-z]").match(context.text, context.group.end)
    return bool(is_capital and after and after[0] not in _MAY_HAVE_A_CAPITAL)


def _symbols(words: list[str]) -> list[str]:
    words = [word for word in words if word != "\n"]
    symbols, endings = list(map(_symbol, words)), _phrase_endings()
    for end in [at + 2 for at, pair in enumerate(pairwise(words)) if pair in endings]:
        found = term_before(words, end)
        if found and end - found[1] > 1:
            symbols[found[1] : end] = [*[""] * (end - found[1] - 1), _term_symbol(found[0], words[end - 1])]
        elif words[end - 1] in ("points", "point"):
            symbols[end - 2 : end] = ["", "COUNT"]
    return list(filter(None, symbols))


@lru_cache(maxsize=16384)
def _symbol(word: str) -> str:
    if word in SKIPPED:
        return ""
    if word in SMALL_WORDS or word in _CLASS_OF or not word.isalpha():
        return _CLASS_OF.get(word, word)
    term = TERMS.get(word) or TERMS.get(word.removesuffix("s"))
    if term and term.role in CODE_ROLES and (not term.everyday or term.key == "hull"):
        return _term_symbol(term, word)
    return _class_of_stem(word)


def _class_of_stem(word: str) -> str:
    if not word.endswith(("s", "ed", "ing")):
        return "w"
    for suffix, cut, ending in _ENDINGS:
        if word.endswith(suffix) and len(stem := word[:cut] + ending) > 2 and stem in _CLASS_OF:
            return _CLASS_OF[stem]
    return "ws" if word.endswith("s") and not word.endswith(("ss", "us", "is")) else "w"


@cache
def _phrase_endings() -> frozenset[tuple[str, ...]]:
    """Returns the last two words of each label that has several."""
    return frozenset(tuple(spelling.split()[-2:]) for spelling in TERMS if " " in spelling)


def _term_symbol(term: Term, word: str) -> str:
    symbol = _KEY_SYMBOLS.get(term.key) or _ROLE_SYMBOLS.get(term.role) or term.role.upper()
    return f"{symbol}S" if symbol in ("WEAPON", "GENERAL") and word.endswith("s") else symbol
