import re
from importlib.resources import files
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from swodes import convert_text
from tests.reading.test_phrases import CASES, phrases

ADVENTURE = (files("swodes") / "demo" / "adventure.md").read_text(encoding="utf-8")
_SAMPLES = [case["given"] for case in (*CASES, *phrases())]
PIECES = sorted({piece for text in _SAMPLES for piece in re.findall(r"\w+|\W", text)})
CODES = [
    "1D",
    "2D",
    "3D+1",
    "4D",
    "+1D",
    "-2D",
    "2D6",
    "ID",
    "SD",
    "4D+",
    "5",
    "0D",
    "Character Points",
    "CP",
]

word = st.one_of(st.sampled_from(PIECES), st.sampled_from(CODES))
jumble = st.lists(st.tuples(word, st.sampled_from(["", " ", " ", " ", "\n", ", ", ": "])), max_size=14).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)
spliced = st.lists(st.one_of(st.sampled_from(_SAMPLES), jumble), max_size=4).map(" ".join)
texts = st.one_of(st.text(), st.text("0123456789DdWIlO+-–/ \n[]|\t"), jumble, spliced)


@settings(max_examples=600)
@given(texts, st.booleans())
def test_only_the_findings_change(text, show_original):
    result = convert_text(text, show_original=show_original)
    rebuilt, at = "", 0
    for finding in result.findings:
        assert at <= finding.start < finding.end
        assert text[finding.start : finding.end] == finding.original
        rebuilt += text[at : finding.start] + finding.replacement
        at = finding.end
    assert rebuilt + text[at:] == result.text
    assert len({finding.id for finding in result.findings}) == len(result.findings)


@settings(max_examples=600)
@given(texts, st.booleans(), st.booleans())
@example("-2D 1D CP", False, False)  # holding one code back changes how the next is read
def test_converting_twice_equals_converting_once(text, show_original, bare_numbers):
    options = {"show_original": show_original, "bare_numbers": bare_numbers}
    once = convert_text(text, **options).text
    assert convert_text(once, **options).text == once


@settings(max_examples=300)
@given(st.lists(st.sampled_from(_SAMPLES), min_size=1, max_size=3).map("\n".join))
@example(ADVENTURE)
def test_a_plain_field_gets_the_decision_of_the_full_reading(text):
    quick = convert_text(text).text
    with patch("swodes.reading.labels.plain_field", return_value=None):
        assert convert_text(text).text == quick
