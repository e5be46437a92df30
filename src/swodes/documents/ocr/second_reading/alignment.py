"""Finding which letters of a new reading answer to one word of the layer."""

from collections.abc import Sequence
from difflib import Match, SequenceMatcher
from typing import NamedTuple


class Aligned(NamedTuple):
    start: int  # in the new reading
    end: int
    share: float  # of the letters around the word, that the new reading has too


def align(
    before: str, word: str, after: str, text: str, places: Sequence[float], box: tuple[float, float]
) -> Aligned:
    """Returns the word's part of `text`, whose characters stand at `places`.

    Spelling decides, and spaces are left out of it, since either reading may lose them. Where the spelling
    leaves a choice, a space does, and then the word's `box`.
    """
    before, word, after = (part.replace(" ", "") for part in (before, word, after))
    kept = [at for at, letter in enumerate(text) if letter != " "]
    if not kept:
        return Aligned(0, 0, 0)
    matcher = SequenceMatcher(None, before + word + after, text.replace(" ", ""), autojunk=False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size]

    def cut(boundary: int, column: float) -> int:
        def unlikeliness(at: int) -> tuple[bool, float]:
            one, other = kept[max(0, at - 1)], kept[min(at, len(kept) - 1)]
            is_in_word = other - one == 1 and "|" not in text[one : other + 1]
            return is_in_word, abs((places[one] + places[other]) / 2 - column)

        return min(_possible_cuts(blocks, boundary, len(kept)), key=unlikeliness)

    low, high = len(before), len(before + word)
    start, end = cut(low, box[0]), cut(high, box[1])
    start = start if before or text[kept[start - 1] + 1 :][:1] == " " else 0
    end = end if after or text[kept[end - 1] + 1 :][:1] == " " else len(kept)
    found = sum(not low <= at < high for block in blocks for at in range(block.a, block.a + block.size))
    share = found / len(before + after) if before or after else 1
    return Aligned(kept[start], kept[end - 1] + 1, share) if start < end else Aligned(0, 0, share)


def _possible_cuts(blocks: Sequence[Match], boundary: int, length: int) -> range:
    """Returns the offsets in the new reading that an offset in the layer may answer to."""
    low, high = 0, length
    for old, new, size in blocks:
        if old < boundary:
            low = new + min(size, boundary - old)
        if old + size > boundary:
            high = new + max(0, boundary - old)
            break
    return range(low, high + 1)
