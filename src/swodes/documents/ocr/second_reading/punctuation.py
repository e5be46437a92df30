"""Settling the punctuation round a word, between the layer's and a new reading's."""

from collections.abc import Callable

from swodes.documents.ocr.recogniser import Letters
from swodes.documents.ocr.second_reading.spelling import (
    count_brackets,
    lookalikes,
    parts_of,
)
from swodes.documents.ocr.second_reading.wanted import is_label_word

_MARK_ODDS = 30  # how many times better new marks must fit the ink


def punctuated(core: str, layer: str, reading: Letters) -> str:
    """Returns a word with the layer's punctuation, or with the reading's if that fits the ink far better."""
    old, new = parts_of(layer), parts_of(reading.text)
    opening = _best_marks(old.opening, new.opening, lambda marks: marks + new.core + new.closing, reading)
    # A new mark may be the end of the word before, unless it is a bracket that the layer took for a letter.
    is_new_bracket = bool(count_brackets(opening)) and (core != old.core or len(opening) == len(old.opening))
    if not (is_new_bracket or opening in old.opening):
        opening = old.opening
    closing = _best_marks(old.closing, new.closing, lambda marks: new.opening + new.core + marks, reading)
    if (old.closing, new.closing) == (";", ":") and is_label_word(core):
        closing = ":"
    return opening + core + closing


def _best_marks(old: str, new: str, word_with: Callable[[str], str], reading: Letters) -> str:
    """Returns the punctuation for one side of a word.

    On a poor scan the model drops brackets and stars and confuses commas and stops. There the layer stands.
    """

    def chance(marks: str) -> float:
        return reading.chance_of(lookalikes(word_with(marks)))

    if "{" in old or "}" in old:  # books do not print them
        old = max((old.translate(str.maketrans("{}", pair)) for pair in ("()", "[]")), key=chance)
    has_fewer = count_brackets(new) < count_brackets(old) or new.count("*") < old.count("*")
    is_dropped = has_fewer or old in (f"{new},", f"{new}:", f"{new};")
    if is_dropped or set(new) & set("{}") or old.replace(",", ".") == new.replace(",", "."):
        return old
    return new if chance(new) > _MARK_ODDS * chance(old) else old
