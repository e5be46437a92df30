"""Which words of a layer are worth reading again, and which of them first."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from swodes.reading.codes import find_codes
from swodes.reading.words import word_set
from swodes.text.structure import Span, joined
from swodes.text.vocabulary import LONGEST_LABEL, Term, fold, label_words, term_ending

_NO_CODE_ROLES = ("count", "identity", "section", "weapon detail", "power detail", "detail", "notes")
# What OCR leaves of a code: a D beside a figure or a sign, or pips after something short.
_CODE_LIKE = re.compile(
    r"[^\W\d_]?[\d$&§|!?][DO](?![a-z]{2})|\dD|\bD ?\+|\S{2}\+ ?[\dIl!|t]\b|\d\S\+[/!|]|[-+~–—]\w{1,2}D\b"
)
_WITHOUT_ITS_D = re.compile(r"\(?[-+~–#]\d{1,2}\)?[,.;]?|\(\d{1,2}\)[,.;]?")
_FIGURES_IN_A_LIST = re.compile(r"(?=.*\d)\(?[\dA-Z$&][\dA-Z/+]{1,11}\)?[,.;]")  # as "2042," for "2D+2,"
_PIPS_APART = re.compile(r"(?<!\S)\S{0,4}[\dIl]D?\+? \+? ?[12Il!|](?!\w)(?<=\+.)|\SD\+ [12Il!|](?!\w)")
_POINTS = re.compile(r"(?i)(?:char\w*|skill)\W{1,2}p(?:oin)?ts?\b|\bCPs?\b|attribute dice|\bpoints?:")
_POINTS_REACH = 25  # characters from those words to their number
_COLON_AFTER_WORD = re.compile(r"(?<=[^\W\d_]) ?:")
_ORDINARY_WORD = re.compile(
    r"[(\[\"“]?(?:[^\W\d_][a-zà-ÿ]*|[A-Z]{4,})(?:[-/'’][^\W\d_][a-zà-ÿ]*)*-?[)\]\"”]?[,.:;!?]?"
)
_SMALL_WORDS = word_set("a all an and are as at by for from if in is it no of on or per the to up with yes")
_SHORT_LINE = 0.8  # of the line above
_LONGEST_TITLE = 6  # words
_TITLE_REACH = 15  # lines from a title, over a paragraph about it, to its stat block


class Need(IntEnum):
    """Why a word is read again. Those after the first are read in this order, while the budget lasts."""

    NUMBER = 0  # it may be a code, or a number of Character Points
    GARBLED_LABEL = 1  # it is spelt as no word is, and has a capital or opens a line
    LABEL = 2  # it stands where a label would, and is none
    GARBLED = 3
    NAME = 4
    FIGURE = 5  # such as a Move or a cost
    UNKNOWN = 6  # any other word on such a line that is not one of the game's


class WantedWord(NamedTuple):
    need: Need
    line: int
    word: int
    is_rating: bool = False  # it follows a label that a code belongs to
    may_end_paragraph: bool = False  # and so its comma may be a full stop
    labels: tuple[str, ...] = ()  # the words of labels that it may be


def is_about_the_game(line: str) -> bool:
    """Returns whether a line may hold a code or a label."""
    if _CODE_LIKE.search(line) or _POINTS.search(line) or _codes_in(line):
        return True
    labels = (_label_ending(line[: colon.start()]) for colon in _COLON_AFTER_WORD.finditer(line))
    if any(term and not term.everyday for term in labels):
        return True
    first = _label_ending(line.partition(" ")[0])
    return first is not None and first.role == "statistic" and line.count(" ") <= 2 and not first.everyday


def may_be_code(word: str) -> bool:
    """Returns whether a word holds a code, or what OCR may have left of one."""
    return bool(_CODE_LIKE.search(word) or _codes_in(f" {word}"))


def may_lack_its_d(word: str) -> bool:
    """Returns whether a word is a figure with a sign or in brackets, as a code is that has lost its D."""
    return bool(_WITHOUT_ITS_D.fullmatch(word))


def ends_in_label(text: str) -> bool:
    """Returns whether a text ends in a label that a code belongs to, such as `Damage:`."""
    last = text.rstrip(" |").removesuffix(":")
    term = _label_ending(last) if last[-1:].isalpha() else None
    return term is not None and term.role not in (*_NO_CODE_ROLES, "general", "all") and not term.everyday


def words_of(line: str) -> list[Span]:
    """Returns the span of each word. A code that has a space in it is one word."""
    spans = [word.span() for word in re.finditer(r"\S+", line)]
    return joined([*spans, *_codes_in(line), *(code.span() for code in _PIPS_APART.finditer(line))])


def wanted_words(lines: Sequence[Sequence[str]]) -> list[WantedWord]:
    """Returns the words to read again, of a page's lines in the order drawn. The most needed come first."""
    texts = [" ".join(words) for words in lines]
    in_game = [is_about_the_game(text) for text in texts]
    titles = [_is_title(words) and any(in_game[at : at + _TITLE_REACH + 1]) for at, words in enumerate(lines)]
    wanted = []
    for at, (words, above, below) in enumerate(zip(lines, ["", *texts], [*texts[1:], ""], strict=False)):
        is_before_title = any(titles[at + 1 : at + 2]) and not in_game[at + 1]
        may_end = _may_end_paragraph(above, texts[at], below, is_before_title=is_before_title)
        is_beside = titles[at] or any(in_game[max(0, at - 1) : at + 2])
        for index, word in enumerate(words):
            before, after = " ".join([above, *words[:index], ""]), " ".join(["", *words[index + 1 :], below])
            place = _Place(before, word, after, opens_line=index == 0)
            need = place.need(in_game=in_game[at], is_title=titles[at]) if is_beside else None
            is_last = may_end and index == len(words) - 1
            if is_last and (is_beside or is_before_title) and need is not Need.NUMBER:
                need = Need.LABEL
            if need is not None:
                wanted.append(
                    WantedWord(need, at, index, ends_in_label(before), is_last, place.likely_labels())
                )
    return sorted(wanted)


def _may_end_paragraph(above: str, line: str, below: str, *, is_before_title: bool) -> bool:
    """Returns whether a line ends in a comma where a full stop is likelier, as before a name."""
    is_short = len(line) + len(below.partition(" ")[0]) < _SHORT_LINE * len(above)
    return bool(re.search(r"[a-z)],\Z", line)) and below[:1].isupper() and (is_short or is_before_title)


class _Place(NamedTuple):
    """A word with the text on each side of it."""

    before: str
    word: str
    after: str
    opens_line: bool

    def need(self, *, in_game: bool, is_title: bool) -> Need | None:
        # The model reads a table's upright rule as a 1, which only a label before it makes likely.
        if self.word in ("|", "/", "!", "[", "]") and not _is_value_due(self.before):
            return None
        if self._is_rule_of_table():
            return None
        if self._may_be_number():
            return Need.NUMBER
        if not re.search(r"[\w|]", self.word):  # a bullet or a dash
            return None
        if any(map(str.isdigit, self.word)) and not re.search(r"[^\w(),./+–-]", self.word):
            return Need.FIGURE if in_game else Need.NAME if is_title else None
        if not _ORDINARY_WORD.fullmatch(self.word):
            may_be_label = self.opens_line or self.word != self.word.lower()
            return Need.GARBLED_LABEL if may_be_label else Need.GARBLED
        if self.likely_labels() or (self.word[-1] == ";" and is_label_word(self.word)):
            return Need.GARBLED_LABEL
        if self._is_misspelt_label():
            return Need.LABEL
        if self.word.endswith(").") and self.after[1:2].islower():
            return Need.GARBLED
        if _is_known(self.word):
            return None
        return Need.NAME if is_title or self._opens_field() else Need.UNKNOWN if in_game else None

    def likely_labels(self) -> tuple[str, ...]:
        """Returns the words that differ from this by a letter and would end a label, if one is due."""
        word = self.word.rstrip(":")
        if not (word.isalpha() and self._is_before_value()) or _label_ending(self.before + word):
            return ()
        slips = (f"{word[:at]}.{word[at + 1 :]}".lower() for at in range(len(word)))
        labels = {label for slip in slips for label in _labels_by_slip().get(slip, ())}
        in_case = str.upper if word.isupper() else str.title if word[0].isupper() else str.lower
        return tuple(sorted(in_case(label) for label in labels if _label_ending(self.before + label)))

    def _is_rule_of_table(self) -> bool:
        """Returns whether it is one of several upright bars, as between a label's cell and its value's."""
        is_one_of_several = self.word == "|" and "|" in f"{self.before} {self.after}".split()
        last = self.before.rstrip()
        return is_one_of_several and not (last.endswith((":", "+")) or _ends_in_other_label(last))

    def _is_before_value(self) -> bool:
        return self.word[-1] == ":" or any(map(_CODE_LIKE.search, self.after.split(maxsplit=1)[:1]))

    def _may_be_number(self) -> bool:
        if may_be_code(self.word) or _WITHOUT_ITS_D.fullmatch(self.word):
            return True
        if re.search(r"D\+? ?\Z", self.before) and re.match(r"\+?[\dIl!|]\b", self.word):
            return True  # the pips of a code that is split over two lines
        if self.word.strip("(),.;") == "D" and _CODE_LIKE.search(self.before + self.after):
            return True  # its figure was dropped
        is_in_list = _FIGURES_IN_A_LIST.fullmatch(self.word) and _CODE_LIKE.search(self.before + self.after)
        if is_in_list and not _ends_in_other_label(self.before):
            return True
        is_word = (len(self.word) > 3 and _ORDINARY_WORD.fullmatch(self.word)) or _is_known(self.word)
        if ends_in_label(self.before) and not is_word:
            return True
        near = f"{self.before[-_POINTS_REACH:]}{self.word}{self.after[:_POINTS_REACH]}"
        is_figure = not is_word or re.match(r"(?i)p(?:oin)?ts?\b|dice\b|CPs?\b", self.word)
        return bool(is_figure and _POINTS.search(near))

    def _is_misspelt_label(self) -> bool:
        """Returns whether it is before a code or a colon and is no label, or is one that lost its colon."""
        is_label = _label_ending(self.before + self.word) is not None
        if self.word[-1] in ":;":
            return not is_label
        if is_label:
            return self.word[0].isupper() and self.word[-1] in ".,"
        return self._is_before_value() and not _is_known(self.word)

    def _opens_field(self) -> bool:
        """Returns whether a colon follows closely, as after the name that opens a short stat block."""
        return self.word[0].isupper() and bool(re.match(r"(?:,? [A-Z(][\w)-]*){0,4}:", self.after))


def _is_value_due(text: str) -> bool:
    """Returns whether a text ends in a colon or a label, or in a code that lacks its pips."""
    last = text.rstrip()
    return last.endswith((":", "D+")) or (last[-1:].isalpha() and _label_ending(last) is not None)


def _ends_in_other_label(text: str) -> bool:
    """Returns whether a text ends in a label that no code belongs to, such as `Move:`."""
    term = _label_ending(text)
    return term is not None and term.role in _NO_CODE_ROLES


def _codes_in(line: str) -> list[Span]:
    return [(code.start, code.end) for code in find_codes(line, [(0, len(line))])]


def _label_ending(text: str) -> Term | None:
    found = term_ending(re.findall(r"[^\W\d_]+", fold(text[-80:]))[-LONGEST_LABEL:])
    return found[0] if found else None


@cache
def _labels_by_slip() -> dict[str, list[str]]:
    """Returns the words of labels by their spellings with a dot for one letter."""
    found = defaultdict(list)
    for word in label_words():
        for at in range(len(word)) if len(word) > 2 else ():
            found[f"{word[:at]}.{word[at + 1 :]}"].append(word)
    return dict(found)


def is_label_word(word: str) -> bool:
    """Returns whether every part of a word, such as `climbing/jumping,`, is in some label of the game."""
    parts = re.findall(r"\w+", fold(word))
    return bool(parts) and all(part in label_words() for part in parts)


def _is_known(word: str) -> bool:
    return word.strip("(),.:;").lower() in _SMALL_WORDS or (len(word) > 2 and is_label_word(word))


def _is_title(words: Sequence[str]) -> bool:
    is_short = len(words) <= _LONGEST_TITLE and not any(word[-1] == ":" for word in words[:-1])
    capitals = sum(not word.islower() for word in words)
    return is_short and 2 * capitals >= len(words) and not words[0].islower() and words[-1][-1] not in ".,-"
