"""Stray ink together with the layer's words that touch it, and sharing out a reading of them as a whole.

A layer that drops print often stops inside a word, so the edge of stray ink is no place to cut.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from swodes.documents.ocr.second_reading.spelling import gist, has_sound_code
from swodes.documents.ocr.second_reading.stray_ink import Stray, TextFrame
from swodes.documents.pdf.extract.mends import AddedLine, InkWord
from swodes.reading.rereadings import Certainty

_SAME_INK = 0.25  # ems between the sides of two readings of one word
_WIDEST_GAP = 2  # ems between two strays of one line; faint letters may lie there

WordKey = tuple[int, int]  # the numbers of a layer's line and of a word in it
Sides = tuple[float, float]


class Stretch(NamedTuple):
    """A part of one printed line that is read whole."""

    stray: Stray  # the widest that it holds
    left: float
    right: float
    boxes: Mapping[WordKey, Sides]  # of the layer's words in it


def joined_stretches(stretches: Iterable[Stretch], frame: TextFrame) -> list[Stretch]:
    """Returns the stretches with any that share a word, or that meet on one line, made into one."""
    found: list[Stretch] = []
    for each in sorted(stretches, key=lambda each: each.left):
        at = next((at for at, earlier in enumerate(found) if _meet(earlier, each, frame)), None)
        if at is None:
            found.append(each)
        else:
            earlier = found[at]
            stray = max(earlier.stray, each.stray, key=lambda one: one.right - one.left)
            right = max(earlier.right, each.right)
            found[at] = Stretch(stray, earlier.left, right, {**earlier.boxes, **each.boxes})
    return sorted(found, key=lambda each: -each.stray.base)


def _meet(one: Stretch, other: Stretch, frame: TextFrame) -> bool:
    rise = other.stray.base - one.stray.base - frame.slope * (other.stray.left - one.stray.left)
    is_touching = abs(rise) < frame.size / 3 and other.left < one.right + _WIDEST_GAP * frame.size
    return is_touching or bool(one.boxes.keys() & other.boxes.keys())


def shared_out(
    line: AddedLine, boxes: Mapping[WordKey, Sides], known: Mapping[WordKey, InkWord]
) -> tuple[dict[WordKey, InkWord], list[AddedLine]]:
    """Returns what a stretch's reading makes of the layer's words in it, and the print that the layer lacks.

    `known` is how each of those words was read by itself.
    """
    mended: dict[WordKey, InkWord] = {}
    added = []
    owners = [_owners(word, line.words, boxes) for word in line.words]
    for keys, group in groupby(zip(owners, line.words, strict=True), key=lambda pair: pair[0]):
        words = [word for _, word in group]
        if not keys:
            base = line.base + line.slope * (words[0].left - line.words[0].left)
            added.append(replace(line, words=words, base=base))
            continue
        # The word that has a code keeps the place, since the code's id hangs on it.
        first, *rest = sorted(keys, key=lambda key: not has_sound_code(known[key].text))
        if first in mended:
            words.insert(0, mended[first])
        mended[first] = _better(known[first], _as_one(words), _SAME_INK * line.size)
        if mended[first] is not known[first]:
            mended |= {key: replace(known[key], text="", other="") for key in rest}
    return mended, added


def _owners(word: InkWord, words: Sequence[InkWord], boxes: Mapping[WordKey, Sides]) -> list[WordKey]:
    """Returns the layer's words that lie on this word more than on any other, or else that cover it."""
    nearest = [key for key, box in boxes.items() if word is max(words, key=lambda each: _shared(each, box))]
    covering = [key for key, box in boxes.items() if _shared(word, box) > (word.right - word.left) / 2]
    return [key for key in nearest if _shared(word, boxes[key]) >= 0] or covering[:1]


def _shared(word: InkWord, box: Sides) -> float:
    return min(word.right, box[1]) - max(word.left, box[0])


def _as_one(words: Sequence[InkWord]) -> InkWord:
    text, other = " ".join(word.text for word in words), " ".join(word.other for word in words)
    return InkWord(text, other, min(word.certainty for word in words), words[0].left, words[-1].right)


def _better(alone: InkWord, whole: InkWord, slack: float) -> InkWord:
    """Returns the reading of a word by itself, unless its line shows that this missed a code or some ink."""
    if gist(alone.text) == gist(whole.text):
        return replace(whole, text=alone.text) if whole.certainty > alone.certainty else alone
    has_more_ink = whole.left < alone.left - slack or whole.right > alone.right + slack
    if not has_sound_code(alone.text):
        return whole if has_more_ink or has_sound_code(whole.text) else alone
    if not has_sound_code(whole.text):
        return alone
    if has_more_ink and gist(alone.text) in gist(whole.text):
        return whole
    if has_more_ink:
        return replace(whole, other=alone.text, certainty=Certainty.UNSURE)
    return replace(alone, other=whole.text, certainty=Certainty.UNSURE)
