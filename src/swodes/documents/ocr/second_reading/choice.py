"""Settling between the layer's word and what the ink was read as, and saying how certain that is."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from math import prod
from typing import NamedTuple

from swodes.documents.ocr.recogniser import Letters
from swodes.documents.ocr.second_reading.punctuation import punctuated
from swodes.documents.ocr.second_reading.spelling import (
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


class _Rival(NamedTuple):
    """A number that the ink was read as, and that the layer does not have."""

    text: str
    is_twice: bool  # both readings of the ink have it
    is_clear: bool  # and all of its figures are clear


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
    text = punctuated(with_figures(core) if is_code else core, layer, reading)
    return Choice(text, text, certainty)


def choose_number(layer: str, quick: Letters, close: Letters, *, own_layer: bool) -> Choice:
    """Settles a word that some reading takes for a code or a figure, and that `quick` did not confirm.

    A layer that is swodes' own comes from the same model, so its agreement proves less.
    """
    rivals = [each for each in (close, quick) if is_number(each.text) and gist(each.text) != gist(layer)]
    if not rivals:
        return _unopposed(layer, quick, close, own_layer=own_layer)
    best = min(rivals, key=lambda each: not differs_in_one_place(layer, each.text))
    text = punctuated(with_figures(parts_of(best.text).core), layer, best)
    is_clear = all(each.weakest_figure()[0] >= _CLEAR_FIGURE for each in rivals)
    rival = _Rival(text, gist(quick.text) == gist(close.text), is_clear)
    if is_number(layer):
        return _between_numbers(layer, rival, quick, close, own_layer=own_layer)
    is_near = differs_in_one_place(layer, text)
    if gist(close.text) == gist(layer) and not (is_near and may_be_code(layer)):
        return agreed(layer, close)
    if len(rivals) > 1 and not rival.is_twice:
        other = (quick if best is close else close).text.strip()
        return Choice(text, other, _likely_if(is_near and not differs_in_one_place(layer, other)))
    return Choice(text, layer, Certainty.CLEAR if rival.is_twice and is_clear else _likely_if(is_clear))


def _between_numbers(layer: str, rival: _Rival, quick: Letters, close: Letters, *, own_layer: bool) -> Choice:
    """Settles between two words that are both spelt as numbers, by how well each fits the ink."""
    if has_bracket_as_letter(layer, rival.text):
        return Choice(layer, rival.text, _likely_if(not rival.is_twice))
    odds = [_odds(each, rival.text, layer) for each in (close, quick)]
    if gist(close.text) == gist(layer) and odds[0] < 1 / _GOOD_ODDS:
        return Choice(layer, rival.text, Certainty.LIKELY)
    is_backed = gist(layer) in (gist(close.text), gist(quick.text))
    if prod(odds) <= (_PLAIN_ODDS if is_backed else 1):
        return Choice(layer, rival.text, Certainty.UNSURE)
    if own_layer or not rival.is_twice:
        return Choice(rival.text, layer, Certainty.UNSURE)
    is_plain = min(odds) > _PLAIN_ODDS and rival.is_clear
    return Choice(rival.text, layer, Certainty.CLEAR if is_plain else _likely_if(min(odds) > _GOOD_ODDS))


def _unopposed(layer: str, quick: Letters, close: Letters, *, own_layer: bool) -> Choice:
    """Returns the layer's number, for which no reading gives another."""
    backers = [each for each in (close, quick) if gist(each.text) == gist(layer)]
    if not backers:
        fits = _odds(close, layer, close.text) > 1 / _GOOD_ODDS
        return Choice(layer, layer if fits else close.text.strip(), _likely_if(fits))
    clearness, runner_up = max(each.weakest_figure() for each in backers)
    if clearness >= _CLEAR_FIGURE:
        return agreed(layer, backers[0])
    choice = agreed(layer, backers[0], _likely_if(clearness >= _LIKELY_FIGURE or not own_layer))
    return choice._replace(other=runner_up.strip()) if choice.certainty is Certainty.UNSURE else choice


def as_label(layer: str, labels: Sequence[str], reading: Letters) -> Choice | None:
    """Returns the one of these words of labels that the layer's word is, if the ink allows any of them."""
    label = max(labels, key=lambda each: _odds(reading, each, reading.text), default=None)
    if label is None or _odds(reading, label, reading.text) < 1 / _WORD_ODDS:
        return None
    return Choice(punctuated(label, layer, reading), layer, Certainty.LIKELY)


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
    text = punctuated(parts_of(reading.text).core, layer, reading) if is_better else layer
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


def _likely_if(is_likely: bool) -> Certainty:
    return Certainty.LIKELY if is_likely else Certainty.UNSURE


def _odds(reading: Letters, word: str, other: str) -> float:
    """Returns how many times better one word fits the ink than another, whatever their punctuation."""

    def chance(text: str) -> float:
        marks = {(parts.opening, parts.closing) for parts in map(parts_of, (text, reading.text))}
        return _TINY + max(reading.chance_of(lookalikes(one + gist(text) + two)) for one, two in marks)

    return chance(word) / chance(other)
