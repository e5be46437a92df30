"""Chooses which of a book's labels open the fields of entries, and gives each its key."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from swodes.entries.entry import Field
from swodes.entries.excerpt import CODE, LEVEL, Rating
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import (
    DAMAGE_TERMS,
    DIFFICULTY,
    KIT_KEYS,
    POWER_TERMS,
    RATED_KEYS,
    SECTION_KEYS,
    field_key,
)
from swodes.rules.character import STATISTICS
from swodes.rules.skills import FORCE_SKILLS
from swodes.text.labels import Label, label_before
from swodes.text.vocabulary import key_of, term_of

# These open a field of an item or a power, and are plain words in a stat block.
_LISTING_TERMS = frozenset((*POWER_TERMS, *DAMAGE_TERMS, "effect", "warning", "physical", "energy"))
_COUNTED = ("points", "skill points", "force points", "dark side points")
_BEFORE_A_NUMBER = ("move", "size", "space", "atmosphere", *_COUNTED)
_WITH_AN_ASIDE = ("powers", "abilities", "force skills")  # as in "Force Powers (those known):"
_AFTER_A_NAME = ("type", "craft", "total", "arc", "fire control")
_ENDS_A_NAME = ("attack", "attacks", "armor", "armour", "weapon")  # as in "Sonic Attack:"
_LINKS = ("except", "and", "with", "but", "stats", "attributes", "sauf", "außer", "excepto", "salvo")
_EVERYDAY_RATINGS = ("man", "body", "maneuver", "handling")

_LONGER_LABEL = re.compile(r"(?:[A-Z][\w/-]* ){1,3}")
_GIVES_DIFFICULTY = re.compile(rf"(?i)\s*{DIFFICULTY}")
_CODE_ALONE = re.compile(rf"[ :]*\n?{CODE}(?! [a-z])")
_CODES_FIRST = re.compile(rf"#(?<!#.)#*+ [A-Z][A-Za-z]{{2,9}}(?:[,;\s]{{1,3}}{LEVEL} \w+){{2,5}}")
_CODE_THEN_WORD = re.compile(rf"({LEVEL}) (\w+)")
_ALL_AFTER = re.compile(
    r"#(?<=[:.,;] #)#*+(?= (?:in|for) (everything(?: else)?|all (?:other )?(?:stats|attributes)))"
)
_SENSITIVE = re.compile(r"(?i)this\s+character\s+is\s+force.sensitive\b\.?|force.sensitive\?(?!:)")
_COUNTS = re.compile(r"([CFDS](?<!\w.)S?P(?: ?/ ?(?:CP|SP|FP|DSP)){1,2}) ?:?")
_CAPITALS = re.compile(r"\n([A-Z][A-Z ]{3,27}?):? (?:(?=[A-Z][a-z]+:)|(?=[^\s#±]{1,5} *\n)())")
_BARE_ROLL = re.compile(rf"(?i)(control|sense|alter)(?: (?:difficulty|roll))?(?: ?[—–-] ?| )(?={DIFFICULTY})")
_ROLLS_IN_BRACKETS = re.compile(r"\(((?i:control|sense|alter)\b(?![\s:+]*[#±])[^\n]{0,400})\)\W*?(?=\n)")


class FieldLabel(NamedTuple):
    """Where a field starts. `end` is where its value starts, or where it ends if its `field` is given.

    `key` and `term` are as a field's. The key is "other" if only an item or a power has such a field.
    """

    start: int
    end: int
    key: str
    words: str
    term: str = ""
    field: Field | None = None
    is_lone: bool = False  # it has a line to itself and no colon, so it may be a heading or a title

    @property
    def is_table_row(self) -> bool:
        """Whether it is a row in a table of things, which only a stat block can own."""
        return bool(self.field and self.key in KIT_KEYS and not self.words)


def find_field_labels(book: RatedText) -> list[FieldLabel]:
    """Returns the labels of all the book's running text, in order."""
    printed = (_field_label(book, label) for label in book.shown.labels() if label.term)
    ratings = (*_rated_labels(book), *_labels_after_codes(book))
    return in_order((*ratings, *_phrases(book), *filter(None, printed), *_rolls(book)))


def within(labels: Sequence[FieldLabel], start: int, end: int) -> list[FieldLabel]:
    low, high = (bisect_left(labels, at, key=attrgetter("start")) for at in (start, end))
    return [label for label in labels[low:high] if label.end <= end]


def in_order(labels: Iterable[FieldLabel]) -> list[FieldLabel]:
    """Returns the labels sorted, less any that overlap an earlier one. In a tie the first given stays."""
    kept: list[FieldLabel] = []
    for label in sorted(labels, key=attrgetter("start")):
        if not kept or label.start >= kept[-1].end:
            kept.append(label)
        elif label.end > kept[-1].end and label.key == "skills":  # "2D Technical", then "Skills:"
            kept.append(FieldLabel(kept[-1].end, label.end, "skills", "Skills", "skills"))
    return kept


def label_of(field: Field, start: int, end: int) -> FieldLabel:
    """Returns a label that stands for a whole field between two offsets."""
    return FieldLabel(start, end, field.key, field.label, field.term, field._replace(start=start, end=end))


def _field_label(book: RatedText, label: Label) -> FieldLabel | None:
    """Returns the field that one of the text's labels opens, or None if it is only words."""
    if book.shape[label.start].isspace() or book.text[label.start - 1] == "_":  # it is a record's key
        return None
    key, term = field_key(label.words), label.key
    if term in FORCE_SKILLS and _GIVES_DIFFICULTY.match(book.shape, label.value_start):
        term += " difficulty"
    key = key or ("other" if term in _LISTING_TERMS else "")
    if not key or key in (*STATISTICS, "all", "foreign") or not _is_marked(book, label, key):
        return None
    words = book.shown.words(label.start, label.end)
    is_lone = label.sign != "colon" and book.shape[label.end : label.end + 8].lstrip(" ").startswith("\n")
    return FieldLabel(label.start, label.value_start, key, words, term, is_lone=is_lone)


def _is_marked(book: RatedText, label: Label, key: str) -> bool:
    """Returns whether the sign that marks a label is enough for one with this key."""
    if label.sign == "colon":
        return _allows_aside(book, label, key) and _stands_alone(book, label.start, label.words)
    if label.sign == "alone":
        return key in SECTION_KEYS
    if label.opens_line and book.shown.bold_end(label.start) >= label.end:
        return key not in RATED_KEYS and not book.shape[label.value_start].islower()
    return label.sign == "number" and _is_counted(book, label)


def _allows_aside(book: RatedText, label: Label, key: str) -> bool:
    """Returns whether a label has no brackets before its colon, or is of a kind that may."""
    if "(" not in book.shape[label.end : label.value_start]:
        return True
    return key in _WITH_AN_ASIDE or (label.opens_line and key in ("other", "damage", "detail"))


def _is_counted(book: RatedText, label: Label) -> bool:
    """Returns whether it is such as "Move 10", and not "they move 10 meters" or "DSP-5"."""
    if label.key not in _BEFORE_A_NUMBER or book.shape[label.value_start] in "([-":
        return False
    has_capital = label.words[0].isupper() and label.words.lower() not in ("points", "point")
    return has_capital or not label.follows_word


def _stands_alone(book: RatedText, start: int, words: str) -> bool:
    """Returns whether a label is not the last word of a sentence, or of a longer one like "Natural Armor"."""
    if not _word_before(book.shape, start):
        return True
    term = term_of(words)
    if words[0].islower() or words.lower() in _ENDS_A_NAME or (term and term.everyday):
        return False
    lead = book.shape[max(book.line_start(start), start - 60) : start].lstrip(" •")
    is_box = lead.isupper() and field_key(lead) in SECTION_KEYS  # as in "EQUIPMENT Credits:"
    return field_key(words) in _AFTER_A_NAME or is_box or not _LONGER_LABEL.fullmatch(lead)


def _word_before(shape: str, at: int) -> str:
    """Returns the word just before an offset, if only a space parts them."""
    before = shape[max(0, at - 16) : at]
    return before.split()[-1] if before[-1:] == " " and before[-2:-1].isalpha() else ""


def _rated_labels(book: RatedText) -> Iterator[FieldLabel]:
    """Yields the labels that govern a statistic or a ship's rating, as the reader found them."""
    for rating in book.ratings:
        finding = rating.finding
        if finding.kind == "budget":
            yield from _total_label(book, rating)
        elif finding.label and (key := field_key(finding.key)) in RATED_KEYS:
            first, last = book.shown.span(*finding.label)
            value_start = rating.start - (book.shape[rating.start - 1] in "([")
            label = FieldLabel(first, value_start, key, " ".join(book.text[first:last].split()), finding.key)
            if first < last <= rating.start and label.words and _is_rating(book, label, rating):
                yield label


def _total_label(book: RatedText, rating: Rating) -> Iterator[FieldLabel]:
    label = label_before(book.text, rating.start) if book.shape[rating.start] == "¤" else None
    if label and field_key(label.words) == "total":
        yield FieldLabel(label.start, rating.start, "total", label.words, "total")


def _is_rating(book: RatedText, label: FieldLabel, rating: Rating) -> bool:
    shape, sign = book.shape, book.shape[rating.start]
    word, between = _word_before(shape, label.start), shape[label.start + len(label.words) : label.end]
    if label.key == "all":
        return sign == "#"
    if sign == "¤" or any(map(str.isalpha, between)):
        return False
    if label.key in (*STATISTICS, "foreign"):
        return sign == "#" and _is_statistic(label, word)
    if ":" in between:
        return _stands_alone(book, label.start, label.words)
    if label.key == "shields":  # "starship shields 4D" is a skill
        return sign == "±" and word in ("", "and")
    return not (word and label.words.lower() in _EVERYDAY_RATINGS)


def _is_statistic(label: FieldLabel, word_before: str) -> bool:
    """Returns whether it is no end of a skill, as in "computer tech 4D", or of "has Strength 4D"."""
    is_set_off = not word_before or word_before.lower() in _LINKS
    return is_set_off or label.words.isupper() or label.key == "dexterity"


def _labels_after_codes(book: RatedText) -> Iterator[FieldLabel]:
    """Yields the statistics of "3D Dexterity, 2D Knowledge", and the level of "2D in everything"."""
    for run in _CODES_FIRST.finditer(book.shape):
        pairs = list(_CODE_THEN_WORD.finditer(book.shape, *run.span()))
        before = label_before(book.text, run.start())
        is_usual_order = (before and before.key in STATISTICS) or _CODE_ALONE.match(book.shape, run.end())
        if not is_usual_order and all(key_of(pair[2]) in STATISTICS for pair in pairs):
            for pair in pairs:
                yield label_of(Field(key_of(pair[2]), pair[2], book.whole.group(pair, 1)), *pair.span())
    for said in _ALL_AFTER.finditer(book.shape):
        yield label_of(Field("all", said[1], book.whole.group(said, 0)), said.start(), said.end(1))


def _phrases(book: RatedText) -> Iterator[FieldLabel]:
    """Yields the labels that have a form of their own, such as `CP/FP:`."""
    shape = book.shape
    for near in _near(shape, ("ensitive", "ENSITIVE"), _SENSITIVE):
        yield FieldLabel(*near.span(), "force sensitive", near[0], "force sensitive")
    for near in _near(shape, ("P/", "P /"), _COUNTS):
        yield FieldLabel(*near.span(), "counts", near[1], "counts")
    # A form's box may share a line with the next, and a statistic's code may be beyond reading.
    for line in _CAPITALS.finditer(shape):
        key = field_key(line[1])
        if key in (SECTION_KEYS if line[2] is None else STATISTICS):
            yield FieldLabel(line.start(1), line.end(), key, book.text[slice(*line.span(1))], key_of(line[1]))


def _rolls(book: RatedText) -> Iterator[FieldLabel]:
    """Yields the labels of a power's rolls in `Control — Easy` and in `Calm (Control, Easy)`."""
    openings = [f"\n{word}" for skill in FORCE_SKILLS for word in (skill.title(), skill.upper())]
    for roll in _near(book.shape, openings, _BARE_ROLL):
        if book.shape[roll.start() - 1] == "\n":
            yield FieldLabel(*roll.span(), "other", roll[1], f"{roll[1].lower()} difficulty")
    for rolls in _ROLLS_IN_BRACKETS.finditer(book.shape):
        field = Field("other", "Force Skills", book.whole.group(rolls))
        yield label_of(field, *rolls.span())._replace(term="rolls")


def _near(shape: str, signs: Sequence[str], pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Yields the pattern's matches that hold one of the signs, which is quicker than scanning for it."""
    for sign in signs:
        at = -1
        while (at := shape.find(sign, at + 1)) >= 0:
            matches = pattern.finditer(shape, max(0, at - 40), at + 40)
            yield from (found for found in matches if found.start() <= at + 1 <= found.end())
