"""Mends the labels, bullets, dots and Roman numerals that OCR has misread, keeping the length of the text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from swodes.text.structure import Span
from swodes.text.vocabulary import TERMS, key_of

_LABEL = re.compile(r"^([A-Z][A-Za-z01 ]{2,24})[:;](?= |$)", re.MULTILINE)
_BULLET = re.compile(r"^[¢«°©®](?= [A-Z])", re.MULTILINE)
_NUMERAL = re.compile(r"(?<=[A-Za-z] )(?:IIl|IlI|Il)\b|(?<=[a-z] )Ill(?= [A-Z]|$)", re.MULTILINE)
# A dash before a figure may be a minus or a range, and one that opens a line may be a bullet.
_DOT = re.compile(r"(?:(?<=\S )[-·](?=\s)|(?<=D\+[12])-)(?=\s?[^\W\d_])(?!\s?[Il]D)")
_DASHED_LIST = re.compile(rf"(?:{_DOT.pattern}(?:(?!{_DOT.pattern}|\n\n)[^:]){{1,70}}+){{3,}}")
_RATED_ITEM = re.compile(r"[-·]\s?[^\W\d_]+\s[0-9]+D(?:\+[12])? ?[-·]")
# OCR takes the letters of each group for one another.
_ALIKE = ("ceo", "li1I", "nu", "hb", "tf", "O0", "ao")
_FIELD_ROLES = (
    "identity",
    "count",
    "detail",
    "weapon detail",
    "damage",
    "body",
    "device",
    "either",
    "general",
)


def with_misreadings_mended(text: str, scanned: Sequence[Span]) -> str:
    """Returns the text with `Fire Arc:` for `Fire Are;`, and so on, in the spans that were scanned."""
    pieces, at = list[str](), 0
    for start, end in scanned:
        mended = _LABEL.sub(lambda label: _label_meant(label[1]) or label[0], text[start:end])
        mended = _NUMERAL.sub(lambda numeral: "I" * len(numeral[0]), _BULLET.sub("•", mended))
        pieces += (text[at:start], _DASHED_LIST.sub(_with_dots, mended))
        at = end
    return "".join((*pieces, text[at:]))


def _with_dots(items: re.Match[str]) -> str:
    """Returns a stat block on one line with the raised dots between its parts that OCR read as dashes."""
    if not _RATED_ITEM.search(items[0]):
        return items[0]
    return "·" + _DOT.sub("·", items[0][1:])


@lru_cache(maxsize=4096)
def _label_meant(words: str) -> str:
    """Returns the label and colon that the words at the start of a line stand for, or an empty string."""
    for spelling in (words,) if key_of(words) else _one_letter_away(words):
        term = TERMS.get(spelling.lower())
        if term and term.role in _FIELD_ROLES and term.language == "en":
            return f"{spelling}:"
    return ""


def _one_letter_away(words: str) -> Iterator[str]:
    """Yields the words with each letter in turn changed to those that look like it.

    A short word is left alone, since one letter makes it another real word.
    """
    for at, letter in enumerate(words if len(words) > 5 else ""):
        for group in _ALIKE:
            if letter in group:
                yield from (words[:at] + other + words[at + 1 :] for other in group if other != letter)
