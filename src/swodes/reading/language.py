"""Noticing a book in a language that the vocabulary lacks."""

from collections.abc import Sequence

from swodes.reading.findings import Finding
from swodes.reading.words import word_set
from swodes.text.shown import ShownText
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


def is_unknown_language(shown: ShownText, findings: Sequence[Finding]) -> bool:
    """Returns whether most codes have no known label, and the words around them are of no known language."""
    codes = [finding for finding in findings if finding.kind != "points" and not _has_sign(finding)]
    if len(codes) < _FEWEST_CODES or 2 * sum(bool(finding.key) for finding in codes) > len(codes):
        return False
    words = _words_near(shown, codes[:: len(codes) // _SAMPLES + 1])
    if sum(map(_is_english_label, words)) >= _MANY_LABELS:  # a form or a table, with no sentences
        return False
    return len(words) >= _FEWEST_WORDS and len(words & _COMMON_WORDS) < min(len(words) / 30, 6)


def _has_sign(finding: Finding) -> bool:
    return finding.kind == "bonus" and finding.original[0] in "+-−–—"


def _words_near(shown: ShownText, codes: Sequence[Finding]) -> set[str]:
    starts = (shown.offset(code.start) for code in codes)
    near = (word for start in starts for word in shown.tokens.words(max(0, start - _AROUND), start + _AROUND))
    return set(filter(str.isalpha, near))


def _is_english_label(word: str) -> bool:
    term = term_of(word)
    return bool(term and term.language == "en" and not term.everyday)
