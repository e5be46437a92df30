"""Settling between the layer's word and what the ink was read as, and saying how certain that is."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from math import prod
from typing import NamedTuple

from swodes.documents.ocr.recogniser import Letters
from swodes.documents.ocr.second_reading.spelling import (
    count_brackets,
    differs_in_one_place,
    gist,
    has_bracket_as_letter,
    has_sound_code,
    is_cut_short,
    is_number,
    lookalikes,
    parts_of,
    with_figures,
)
from swodes.documents.ocr.second_reading.wanted import is_label_word, may_be_code
from swodes.reading.rereadings import Certainty

# A figure's clearness is its share of the chance of all ten figures in its place.
_CLEAR_FIGURE = 0.9
_LIKELY_FIGURE = 0.7
# Odds are how many times better one spelling fits the ink than another.
_PLAIN_ODDS = 100
_GOOD_ODDS = 10
_WORD_ODDS = 30
_SURE_LETTERS = 0.9  # the mean chance of the letters of a word that may replace the layer's
_ALIKE = 0.6  # of their letters, that two readings of one word share
_TINY = 1e-30


class Choice(NamedTuple):
    text: str
    other: str
    certainty: Certainty


def confirms(layer: str, quick: Letters) -> bool:
    """Returns whether the quick reading of a word says clearly what the layer says."""
    return gist(quick.text) == gist(layer) and quick.weakest_figure()[0] >= _CLEAR_FIGURE


def agreed(layer: str, reading: Letters, certainty: Certainty = Certainty.CLEAR) -> Choice:
    """Returns the layer's word, with the punctuation that fits the ink."""
    core = parts_of(layer).core
    if not core:
        return Choice(layer, layer, certainty)
    # Alone, "ID" may be a word. It is a code if it has a sign, or if either reading has a figure.
    is_code = any(map(str.isdigit, core + reading.text)) or gist(core)[0] in "+-"
    text = _punctuated(with_figures(core) if is_code else core, layer, reading)
    return Choice(text, text, certainty)


def choose_number(layer: str, quick: Letters, close: Letters, *, own_layer: bool) -> Choice:
    """Settles a word that some reading takes for a code or a figure, and that `quick` did not confirm.

    A layer that is swodes' own comes from the same model, so its agreement proves less.
    """
    rivals = [each for each in (close, quick) if is_number(each.text) and gist(each.text) != gist(layer)]
    backers = [each for each in (close, quick) if gist(each.text) == gist(layer)]
    if not rivals:
        return _unopposed(layer, backers, close, own_layer=own_layer)
    best = min(rivals, key=lambda each: not differs_in_one_place(layer, each.text))
    rival = _punctuated(with_figures(parts_of(best.text).core), layer, best)
    is_twice = gist(quick.text) == gist(close.text)
    clearness = min(each.weakest_figure()[0] for each in rivals)
    if not is_number(layer):
        if close in backers and not (may_be_code(layer) and differs_in_one_place(layer, rival)):
            return agreed(layer, close)
        if len(rivals) > 1 and not is_twice:
            other = quick if best is close else close
            return Choice(
                rival,
                other.text.strip(),
                _grade(
                    False, differs_in_one_place(layer, rival) and not differs_in_one_place(layer, other.text)
                ),
            )
        return Choice(
            rival, layer, _grade(is_twice and clearness >= _CLEAR_FIGURE, clearness >= _CLEAR_FIGURE)
        )
    if has_bracket_as_letter(layer, best.text):
        return Choice(layer, rival, Certainty.UNSURE if is_twice else Certainty.LIKELY)
    odds = [_odds(each, rival, layer) for each in (close, quick)]
    if backers or prod(odds) < 1:
        is_backed_closely = close in backers and odds[0] < 1 / _GOOD_ODDS
        if prod(odds) > _PLAIN_ODDS and not is_backed_closely:
            return Choice(rival, layer, Certainty.UNSURE)
        return Choice(layer, rival, _grade(False, is_backed_closely))
    is_plain = is_twice and min(odds) > _PLAIN_ODDS and clearness >= _CLEAR_FIGURE
    is_good = is_twice and min(odds) > _GOOD_ODDS and not own_layer
    return Choice(rival, layer, _grade(is_plain and not own_layer, is_good))


def _unopposed(layer: str, backers: list[Letters], close: Letters, *, own_layer: bool) -> Choice:
    """Returns the layer's number, for which no reading gives another."""
    if not backers:
        fits = _odds(close, layer, close.text) > 1 / _GOOD_ODDS
        return Choice(layer, layer if fits else close.text.strip(), _grade(False, fits))
    clearness, runner_up = max(each.weakest_figure() for each in backers)
    if clearness >= _CLEAR_FIGURE:
        return agreed(layer, backers[0])
    choice = agreed(layer, backers[0], _grade(False, clearness >= _LIKELY_FIGURE or not own_layer))
    return choice._replace(other=runner_up.strip()) if choice.certainty is Certainty.UNSURE else choice


def as_label(layer: str, labels: Sequence[str], reading: Letters) -> Choice | None:
    """Returns the one of these words of labels that the layer's word is, if the ink allows any of them."""
    label = max(labels, key=lambda each: _odds(reading, each, reading.text), default=None)
    if label is None or _odds(reading, label, reading.text) < 1 / _WORD_ODDS:
        return None
    return Choice(_punctuated(label, layer, reading), layer, Certainty.LIKELY)


def choose_word(layer: str, reading: Letters, *, own_layer: bool) -> Choice:
    """Settles a word that is no number. The layer's stands unless the ink or a label says otherwise."""
    if (
        gist(reading.text) == gist(layer)
        or not gist(reading.text)
        or has_bracket_as_letter(layer, reading.text)
    ):
        return agreed(layer, reading)
    odds, is_label = _odds(reading, reading.text, layer), is_label_word(reading.text)
    if is_label == is_label_word(layer):
        has_next_letter = gist(layer) in (gist(reading.text)[1:], gist(reading.text)[:-1])
        is_trusted = not (own_layer or has_next_letter or gist(layer) == f"{gist(reading.text)}-")
        is_better = is_trusted and odds > _WORD_ODDS and reading.score >= _SURE_LETTERS
    else:
        is_better = is_label
    text = _punctuated(parts_of(reading.text).core, layer, reading) if is_better else layer
    return Choice(text, layer, Certainty.CLEAR if is_better else Certainty.LIKELY)


def without_silent_loss(layer: str, chosen: Choice, *, is_finding: bool) -> Choice:
    """Returns a choice, or the layer's word where the change is one that no doubt could tell of.

    That is so where a code would vanish, or where an unsure number will not be a finding.
    """
    if may_be_code(chosen.text) and (has_sound_code(chosen.text) or not has_sound_code(layer)):
        return chosen
    is_code_lost = has_sound_code(layer) or (
        may_be_code(layer) and not differs_in_one_place(layer, chosen.text)
    )
    if is_code_lost or (chosen.certainty is Certainty.UNSURE and not is_finding):
        return chosen if chosen.text == layer else Choice(layer, chosen.text, Certainty.UNSURE)
    return chosen


def is_same_word(layer: str, reading: Letters) -> bool:
    """Returns whether a reading is near enough to the layer's word to be of the same ink, and all of it."""
    one, other = gist(layer), gist(reading.text)
    is_alike = abs(len(one) - len(other)) <= 1 and SequenceMatcher(None, one, other).ratio() >= _ALIKE
    return is_alike and not is_cut_short(layer, reading.text)


def _grade(is_clear: bool, is_likely: bool) -> Certainty:
    return Certainty.CLEAR if is_clear else Certainty.LIKELY if is_likely else Certainty.UNSURE


def _odds(reading: Letters, word: str, other: str) -> float:
    """Returns how many times better one word fits the ink than another, whatever their punctuation."""

    def chance(text: str) -> float:
        marks = {(parts.opening, parts.closing) for parts in map(parts_of, (text, reading.text))}
        return _TINY + max(reading.chance_of(lookalikes(one + gist(text) + two)) for one, two in marks)

    return chance(word) / chance(other)


def _punctuated(core: str, layer: str, reading: Letters) -> str:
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
        return _TINY + reading.chance_of(lookalikes(word_with(marks)))

    if "{" in old or "}" in old:  # books do not print them
        old = max((old.translate(str.maketrans("{}", pair)) for pair in ("()", "[]")), key=chance)
    has_fewer = count_brackets(new) < count_brackets(old) or new.count("*") < old.count("*")
    is_dropped = has_fewer or old in (f"{new},", f"{new}:", f"{new};")
    if is_dropped or set(new) & set("{}") or old.replace(",", ".") == new.replace(",", "."):
        return old
    return new if chance(new) > _WORD_ODDS * chance(old) else old
