"""Two people's edits of one text."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes.table.core.line_merge import merge_lines

LINES = st.sampled_from(["- medpac", "- rope", "Session", " ", "x"])
TEXTS = st.lists(LINES, max_size=8)


def lines(text):
    return text.split("\n") if text else []


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("S1|- medpac", "S1|- medpac|S2|- medpac", "S1|- medpac|Wanted", "S1|- medpac|Wanted|S2|- medpac"),
        ("S1", "S1|S2|- medpac", "S1|- medpac", "S1|- medpac|S2|- medpac"),
        ("a|b", "a|mine", "a|theirs", "a|theirs|mine"),
        ("a|x|b|x", "a|x|b", "c|a|x|b|x", "c|a|x|b"),
        ("a|b", "a", "a|b changed", "a|b changed"),
        ("a", "a||b", "a||c", "a||c||b"),
        ("", "mine", "theirs", "theirs|mine"),
    ],
)
def test_both_edits_are_made(base, mine, theirs, merged):
    assert merge_lines(*(text.replace("|", "\n") for text in (base, mine, theirs))) == merged.replace(
        "|", "\n"
    )


@st.composite
def edits(draw, base, who, *, cuts):
    """An edited text, and the lines added: under each new heading, some that the text may hold already."""
    edited, added = [], []
    for at in range(len(base) + 1):
        if draw(st.booleans()):
            run = [f"{who} {at}", *draw(st.lists(LINES, max_size=3))]
            edited, added = edited + run, added + run
        if not (cuts and draw(st.booleans())):
            edited += base[at : at + 1]
    return "\n".join(edited), Counter(added)


@settings(max_examples=300)
@given(TEXTS, st.data(), st.booleans())
def test_no_line_that_either_person_added_is_lost(base, data, cuts):
    (mine, my_lines), (theirs, their_lines) = (data.draw(edits(base, who, cuts=cuts)) for who in "AB")
    merged = Counter(lines(merge_lines("\n".join(base), mine, theirs)))
    # Cutting a line and typing it again may look just like leaving it, so with cuts only gains count.
    gained = (Counter(lines(mine)) - Counter(base)) + (Counter(lines(theirs)) - Counter(base))
    assert mine == theirs or merged >= (gained if cuts else Counter(base) + my_lines + their_lines)


@given(TEXTS, TEXTS)
def test_an_edit_alone_or_made_twice_stands_as_it_is(base, edited):
    was, now = "\n".join(base), "\n".join(edited)
    assert merge_lines(was, now, was) == merge_lines(was, was, now) == merge_lines(was, now, now) == now
