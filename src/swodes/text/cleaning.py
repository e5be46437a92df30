"""The steps that take markup, odd characters, spare spaces and splits in words out of a book's text."""

import re
from collections.abc import Callable
from unicodedata import combining, normalize

from swodes.text.offsets import GONE, OffsetMap
from swodes.text.structure import Structure
from swodes.text.vocabulary import TERMS, fold, label_words

SOFT_HYPHEN = "\xad"
INVISIBLE = "\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"

_ORDINARY = bytes(range(32, 127)) + b"\n\t"
_LINE_BREAKS = "\r\v\f\x85\u2028\u2029"
_BULLETS = "■▪●◦‣►□"
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"
_BREAK_TAG = re.compile(r"<(?:br|/p|/li|/div|/tr|/h[1-6])\b", re.IGNORECASE)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_CELL_TAG = re.compile(r"</t[dh]\b", re.IGNORECASE)
_FEW_REPLACEMENTS = 20

# Each pattern opens with a fixed character, which scans many times quicker than a class of characters.
_SOFT_SPLIT = r"\xad(?:(?<=[^\W\d_].)(?:\0*+\n\0*+(?=[^\W\d_])|[\0\n]++(?=[a-z])|[ \0]++(?=[a-z]{2})))?"
_SOFT_RANGE = r"\xad(?<=[0-9].)(?=[\0\n]*+[0-9])"
_HARD_SPLIT = re.compile(r"-(?<=[^\W_]-)\0*+\n(\0*+\n)?\0*+(?=[^\W_])")
_EMPTY_LINE_IN_SENTENCE = re.compile(r"\n\n(?=[a-z])(?:(?<=[a-z,]\n\n)|(?<=[a-z,]\0\n\n))")
_LAST_LETTERS = re.compile(r"[^\W\d_]*\Z")
_LETTERS = re.compile(r"[^\W\d_]*")
_OPENS_FIELD = re.compile(r"[A-Z][\w ]{0,24}:")
_LONGEST_WORD = 20
_NEARBY = 20_000  # characters, within which another spelling of a word is looked for
# A hyphen beside one of these is the word's own.
_FIRST_PARTS = frozenset(("self", "non", "anti", "well", "half", "high", "low", "short", "two", "three"))
_LAST_PARTS = frozenset(("class", "like", "sensitive", "based", "scale", "range", "wing", "linked", "series"))


def without_markup(book: Structure, offsets: OffsetMap) -> str:
    """Returns the book's text with no markup, ligatures or invisible characters, but spaced as typed."""
    text = _blank_markup(book)
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub(_blank, text)
    if "\r" in text:
        text = text.replace("\r\n", f"{GONE}\n")
    rare = rare_characters(text)
    if any(map(combining, rare)):
        text = _compose_accents(text, "".join(filter(combining, rare)))
    text = offsets.remove_gone(replace_characters(text, rare, _plain_character))
    return text if rare.isdisjoint(_LIGATURES) else _expand_ligatures(text, offsets)


def without_spare_spacing(text: str, book: Structure, offsets: OffsetMap) -> str:
    """Returns the text with single spaces, none at either end of a line, and split words made whole.

    `text` and `offsets` are as `without_markup` left them.
    """
    marked = _blank_spaces(text)
    marked = _HARD_SPLIT.sub(_HyphenJoiner(text, book, offsets).join, marked)
    if SOFT_HYPHEN in marked:
        marked = re.sub(_SOFT_SPLIT, _blank, re.sub(_SOFT_RANGE, "-", marked))
    if book.guessed:  # text that was copied from a PDF has empty lines in mid-sentence
        marked = _EMPTY_LINE_IN_SENTENCE.sub(f"\n{GONE}", marked)
    return offsets.remove_gone(marked)


def shown_stretch(book: Structure, start: int, end: int) -> str:
    """Returns the shown text of a short stretch, for a book whose structure is still being found."""
    part = book.part(start, end)
    text = part.text.strip()
    if not part.markup and text.isprintable() and text.isascii() and "  " not in text:
        return text
    offsets = OffsetMap()
    return without_spare_spacing(without_markup(part, offsets), part, offsets).strip()


def rare_characters(text: str) -> set[str]:
    """Returns each character of the text that is not printable ASCII, a tab or a line break."""
    # Deleting bytes is many times quicker than searching a whole book for a class of characters.
    rest = text.encode(errors="surrogatepass").translate(None, _ORDINARY)
    return set(rest.decode(errors="surrogatepass"))


def replace_characters(text: str, characters: set[str], replace: Callable[[str], str]) -> str:
    """Returns the text with each of these characters changed to the one that `replace` gives for it."""
    changed = {old: new for old in sorted(characters) if (new := replace(old)) != old}
    if len(changed) > _FEW_REPLACEMENTS:
        return text.translate(str.maketrans(changed))
    for old, new in changed.items():
        text = text.replace(old, new)
    return text


def _blank(found: re.Match[str]) -> str:
    return GONE * len(found[0])


def _blank_markup(book: Structure) -> str:
    pieces, at = list[str](), 0
    for start, end in book.markup:
        pieces += (book.text[at:start], _character_of(book.text[start:end]).ljust(end - start, GONE))
        at = end
    return "".join((*pieces, book.text[at:])) if pieces else book.text


def _character_of(markup: str) -> str:
    """Returns the character that an entity, a `<br>`, a cell's end or a page's wrap stands for, if any."""
    if markup == "\n":
        return " "
    if markup[0] == "&":
        import html

        return html.unescape(markup)[:1]
    if markup[0] != "<":
        return ""
    return "\n" if _BREAK_TAG.match(markup) else "\t" if _CELL_TAG.match(markup) else ""


def _plain_character(character: str) -> str:
    # In text that was copied from a PDF, the private-use characters are a symbol font's bullets.
    if character in _BULLETS or "\ue000" <= character <= "\uf8ff":
        return "•"
    if character in _LINE_BREAKS:
        return "\n"
    if character in INVISIBLE or character == GONE:
        return GONE
    if character in "‐‑":
        return "-"
    return character if character.isprintable() or character in (SOFT_HYPHEN, "\u200d") else " "


def _compose_accents(text: str, accents: str) -> str:
    def compose(letter: re.Match[str]) -> str:
        composed = normalize("NFC", letter[0])
        return composed.ljust(len(letter[0]), GONE) if len(composed) < len(letter[0]) else letter[0]

    return re.sub(rf"[^\W\d_][{accents}]+", compose, text)


def _expand_ligatures(text: str, offsets: OffsetMap) -> str:
    ligatures = re.finditer(f"[{_LIGATURES}]", text)
    offsets.note_insertions([found.start() for found in ligatures for _ in fold(found[0])[1:]])
    return replace_characters(text, set(_LIGATURES), fold)


def _blank_spaces(text: str) -> str:
    """Marks as gone every space but the last of its run, and every space at either end of a line."""
    text = f"\n{text}\n".replace("  ", f"{GONE} ")
    text = text.replace(f" {GONE}", GONE * 2).replace("  ", f"{GONE} ").replace(" \n", f"{GONE}\n")
    return re.sub(r"\n\0*+ ", lambda indent: indent[0][:-1] + GONE, text)[1:-1]


class _HyphenJoiner:
    """Joins the halves of a word that a hyphen splits at the end of a line."""

    def __init__(self, text: str, book: Structure, offsets: OffsetMap) -> None:
        self._text, self._book, self._offsets = text, book, offsets
        self._has_soft_hyphens = f"{SOFT_HYPHEN}\n" in text

    def join(self, split: re.Match[str]) -> str:
        """Returns what takes the place of a hyphen and the line break after it."""
        text, (start, end) = self._text, split.span()
        if _OPENS_FIELD.match(text, end) and not text[start - 1 : start].isupper():
            return split[0]
        if not self._is_one_paragraph(start, end, has_empty_line=bool(split[1])):
            return split[0]
        first = _LAST_LETTERS.search(text, max(0, start - _LONGEST_WORD), start)
        last = _LETTERS.match(text, end, end + _LONGEST_WORD)
        is_split = first and last and first[0] and last[0] and self._is_split(first[0], last[0], start)
        return ("" if is_split else "-").ljust(end - start, GONE)

    def _is_one_paragraph(self, start: int, end: int, *, has_empty_line: bool) -> bool:
        if self._book.guessed:
            return not has_empty_line or self._text[end].islower()
        above, below = (self._book.block_at(self._offsets.origin(at)) for at in (start, end))
        if above is below:
            return True
        are_paragraphs = above and below and above.kind == below.kind == "paragraph"
        return bool(are_paragraphs) and self._text[end].islower()

    def _is_split(self, first: str, last: str, at: int) -> bool:
        """Returns whether the hyphen between these letters is the typesetter's, and not the word's own."""
        if not (last[0].islower() or (len(first) > 1 and (first + last).isupper())):
            return False
        if fold(f"{first} {last}") in TERMS:
            return False
        if fold(first + last) in label_words():
            return True
        low, high = max(0, at - _NEARBY), at + _NEARBY
        if self._has_soft_hyphens or self._text.find(f"{first[1:]}-{last}", low, high) >= 0:
            return False
        if len(first) == 1 or first.lower() in _FIRST_PARTS or last.lower() in _LAST_PARTS:
            return self._text.find(first + last, low, high) >= 0
        return True
