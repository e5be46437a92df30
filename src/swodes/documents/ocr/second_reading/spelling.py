"""How the words that OCR gives are compared: without their punctuation, and with lookalikes as figures."""

import re
from operator import ne
from typing import NamedTuple

_WORD = re.compile(r"""([\s(\[{"'‘“•*,.:;]*)(.*?)([\s)\]}"'’”,.:;*]*)""", re.DOTALL)
_ALIKE = str.maketrans("−–—’‘“”,", "---''\"\".")
# A letter that can only be a figure, since it stands where a code has one.
_ONE = re.compile(r"(?<![^\W\d_])[Il|](?=[\dO]?D(?![^\W\d_]))|(?<=D\+)[Il|!](?!\w)|(?<=\d)[Il](?=D\b)")
_ZERO = re.compile(r"(?<![^\W\d_])O(?=D(?![^\W\d_]))")
_RUN_ON_CODE = re.compile(r"(?<![^\W\d])\dD(?:\+[12])?(?=[a-z]{2})")
_STOP_AFTER_FIGURE = re.compile(r"(\dD?|[)\]])\.\Z")
_BETWEEN_PARTS = re.compile(r"[/(),;:.+%~-]")
_SOUND_PART = re.compile(r"x?\d+(?:x|[a-z]{1,6})?|\d{1,2}[Dd]6?(?:x\d+)?|[^\W\d_]*[a-z]|[A-Z]{3,}|")


class Parts(NamedTuple):
    """A word with the punctuation on each side of it."""

    opening: str
    core: str
    closing: str


def parts_of(word: str) -> Parts:
    found = _WORD.fullmatch(word.replace("D+]", "D+|"))  # there a bracket is no punctuation, but a 1
    assert found, "the pattern matches any text"
    return Parts(found[1].replace(" ", ""), found[2], found[3].replace(" ", ""))


def with_figures(core: str) -> str:
    """Returns a word with figures for the letters that stand for them in a code, as in `ID+l`."""
    return _ZERO.sub("0", _ONE.sub("1", core))


def gist(word: str) -> str:
    """Returns what two readings of a word share if they agree."""
    return with_figures(parts_of(word).core.replace(" ", "").translate(_ALIKE))


def is_number(word: str) -> bool:
    """Returns whether a word is spelt as a code or a figure may be, such as `(4D+2),` or `1-3/12/25`."""
    core = gist(word)
    parts = _BETWEEN_PARTS.split(core)
    return any(map(str.isdigit, core)) and core[-1] != "+" and all(map(_SOUND_PART.fullmatch, parts))


def is_cut_short(word: str, other: str) -> bool:
    """Returns whether another reading of a word may be of only a part of its ink."""
    one, two = gist(word), gist(other)
    is_end_of_it = one != two and (one.startswith(two) or one.endswith(two))
    return is_end_of_it or (has_sound_code(word) and not (has_sound_code(two) and is_number(other)))


def has_sound_code(word: str) -> bool:
    return count_codes(word) > 0


def count_codes(text: str) -> int:
    return len(re.findall(r"\dD(?![A-Z])", text))


def differs_in_one_place(word: str, other: str) -> bool:
    one, two = gist(word), gist(other)
    return len(one) == len(two) and sum(map(ne, one, two)) <= 1


def tidied(word: str, *, is_in_sentence: bool = False) -> str:
    """Returns a word with what a poor scan loses: the space after a code, and the tail of a comma."""
    word = _RUN_ON_CODE.sub(r"\g<0> ", word)
    return _STOP_AFTER_FIGURE.sub(r"\1,", word) if is_in_sentence else word


def count_brackets(text: str) -> int:
    return sum(letter in "()[]{}" for letter in text)


def has_bracket_as_letter(word: str, other: str) -> bool:
    """Returns whether another reading of a word differs only in having an upright letter for its bracket."""
    opening, _, closing = parts_of(word)
    before, after = (f"[1Il|J]{{0,{count_brackets(marks)}}}" for marks in (opening, closing))
    return gist(word) != gist(other) and bool(
        re.fullmatch(before + re.escape(gist(word)) + after, gist(other))
    )


def lookalikes(word: str) -> list[str]:
    """Returns, for each character of a word, those that it cannot be told from."""
    alike = {"1": "1Il|", "0": "0O", "-": "-–—", "'": "'’‘", ".": ".,"}
    return [alike.get(letter, letter) for letter in word.translate(_ALIKE)]
