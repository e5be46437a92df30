"""Words are found again after an edit."""

import random

import pytest

from swodes.library.edited_text import EditedText


def blocks(count):
    return [
        f"Guard {n}\nDEXTERITY 6\nBlaster 9\nMove: 10\nHe is the keeper of door {n}." for n in range(count)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_untouched_blocks_are_found_whole_however_the_rest_is_shuffled_cut_and_added_to(seed):
    rng, old = random.Random(seed), blocks(12)
    kept = rng.sample(old, 8)
    new = [*kept, *blocks(16)[12:]]
    rng.shuffle(new)
    before, after = "\r\n\r\n".join(old), "\n\n\n".join(new)
    edited = EditedText(before, after)
    for block in kept:
        start = before.index(block)
        assert after[slice(*edited.span(start, start + len(block)))] == block
        assert edited.place_of(start + block.index("9\nMove"), "9") == after.index(block) + block.index(
            "9\nMove"
        )


def test_a_paragraph_is_followed_when_it_is_moved_and_changed_at_once():
    old = "One.\n\nThe old map is said to show 5D of trouble ahead.\n\nTwo.\n\nThree."
    new = "One.\n\nTwo.\n\nThree.\n\nThe torn map is said to show 5D of trouble ahead."
    assert EditedText(old, new).place_of(old.index("5D"), "5D") == new.index("5D")


def test_a_number_in_another_sentence_is_not_the_same_number():
    old, new = "One.\n\nA fall does 5D damage.", "One.\n\nWait 5D hours."
    assert EditedText(old, new).place_of(old.index("5D"), "5D") is None


def test_what_is_cut_leaves_a_place_at_what_followed_it():
    assert EditedText("One.\n\nTwo.\n\nThree.", "One.\n\nThree.").span(6, 10) == (6, 6)
    assert EditedText("One.\n\nTwo.", "One.\n").span(6, 10) == (3, 3)
    assert EditedText("One.", "").span(0, 4) == (0, 0)
