"""Noticing a book in a language that the vocabulary lacks."""

from collections.abc import Sequence

from swodes.reading.findings import Finding
from swodes.reading.words import tokens, word_set
from swodes.text.vocabulary import term_of

UNKNOWN_LANGUAGE = (
    "It seems to be in a language that swodes cannot read, so most kinds are guesses: check every number. "
    "It reads English, and the stat-block labels of French, German and Spanish."
)

# Common in English, French, German or Spanish, and rare in the languages nearest to them.
_COMMON_WORDS = word_set(
    """the and of with for that this his her from are les des est et une pour dans sur avec und das ist mit
    ein eine von nicht los las el y"""
)
_FEWEST_CODES, _FEWEST_WORDS, _MANY_LABELS = 4, 8, 8
_SAMPLES, _AROUND = 40, 300


def is_unknown_language(text: str, findings: Sequence[Finding]) -> bool:
    """Whether most codes have no known label, and the words around them are not of a known language."""
    codes = [finding for finding in findings if finding.kind != "points" and finding.cue != "sign"]
    if len(codes) < _FEWEST_CODES or 2 * sum(bool(finding.key) for finding in codes) > len(codes):
        return False
    sample = codes[:: len(codes) // _SAMPLES + 1]
    near = {
        token for code in sample for token in tokens(text, max(0, code.start - _AROUND), code.end + _AROUND)
    }
    words = {token for token in near if token.isalpha()}
    labels = [
        term for word in words if (term := term_of(word)) and term.language == "en" and not term.everyday
    ]
    if len(labels) >= _MANY_LABELS:  # a form or a table, with no sentences
        return False
    return len(words) >= _FEWEST_WORDS and len(words & _COMMON_WORDS) < min(len(words) / 30, 6)
