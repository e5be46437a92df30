"""A book's lines with their labels and titles, and the listing that a run of them makes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from swodes.entries.catalogue.book_text import BookText, Listing, Part
from swodes.entries.catalogue.powers import DIFFICULTY
from swodes.rules.character import STATISTICS
from swodes.rules.skills import FORCE_SKILLS
from swodes.text.structure import Block
from swodes.text.titles import is_title
from swodes.text.vocabulary import key_of, keys_with

OPENING_KEYS = frozenset(("name", "model", "type"))
PRICE_KEYS = frozenset(("cost", "availability"))
LONG_KEYS = frozenset(("game notes", "notes", "description", "effect", "warning"))
POWER_KEYS = keys_with("power detail") - LONG_KEYS
ENTRY_KEYS = frozenset(
    {*OPENING_KEYS, *PRICE_KEYS, *LONG_KEYS, *POWER_KEYS, *keys_with("weapon detail", "damage", "armour")}
    | {
        "scale",
        "skill",
        "fire control",
        "crew",
        "cover",
        "hull",
        "weight",
        "size",
        "length",
        "move",
        "source",
    }
) - {"hazard", "worn armour"}
_VEHICLE_KEYS = ("craft", "maneuverability", "passengers", "hyperdrive", "nav computer", "consumables")

# A title may open with an ornament, which a paste from a PDF can turn into a letter.
_LINE = re.compile(r"(?!(?<=\n)[nsu] [A-Z])[^\s\ue000-\uf8ff■▪►◆●][^\n]*")
_COLON = re.compile(r"(?: ?\([^()]{1,30}\))?:(?!//)")
_LAST_WORDS = re.compile(r"(?:[^\W\d_][\w/'’]*+\.?[ \xa0]*+){1,4}\Z")
_WORD_START = re.compile(r"(?<!\S)\S")
_BARE_ROLL = re.compile(
    rf"(?i)(control|sense|alter)(?: +(?:difficulty|roll))?(?: *[—–-] *| +)(?={DIFFICULTY})"
)
_GIVES_DIFFICULTY = re.compile(rf"(?i) *{DIFFICULTY}")
_RATING = re.compile(r"([A-Z][A-Za-zé]{2,12}|All stats)(?: are)?\W{1,3}[0-9]{1,2}[DW]")
_TITLE_ASIDE = re.compile(r" ?\(.{0,40}\)$|:$")
_LONGEST_LEAD = 90


class Label(NamedTuple):
    words: str
    key: str
    start: int
    end: int


class Line(NamedTuple):
    """Its offsets, and its labels', are in the book's passage."""

    start: int
    end: int
    text: str
    block: Block
    opens: bool  # it is the first of its block
    bold: str  # the bold words that open it
    labels: list[Label]

    @property
    def keys(self) -> set[str]:
        return {label.key for label in self.labels}

    @property
    def lead(self) -> str:
        """What comes before its first label."""
        return self.text[: self.labels[0].start - self.start].strip() if self.labels else self.text

    @property
    def first_key(self) -> str:
        """The key of the label that opens it, if one does."""
        return self.labels[0].key if self.labels and self.labels[0].start == self.start else ""

    @property
    def title(self) -> str:
        """Its words, if it reads as a title."""
        if self.block.kind == "heading":
            return self.text
        if self.bold and re.fullmatch(r":?\s*(?:\(.*\))?", self.text[len(self.bold) :]):
            return "" if self.first_key in ENTRY_KEYS else self.bold
        return self.text if self.block.kind != "item" and is_title(_TITLE_ASIDE.sub("", self.text)) else ""

    @property
    def is_rated(self) -> bool:
        """Whether it gives a character's statistic, or what only a vehicle has."""
        for label in self.labels:
            if label.key in _VEHICLE_KEYS or (label.key == "hull" and label.words.lower() != "body"):
                return True
        rating = _RATING.match(self.text)
        return bool(rating and key_of(rating[1]) in (*STATISTICS, "all"))


def lines_of(book: BookText) -> Iterator[Line]:
    passage, structure = book.passage, book.structure
    for block in structure.blocks:
        # A cell or a value may hold a whole entry, lines and all.
        if block.kind in ("cell", "field") and structure.text.find("\n", block.start, block.end) < 0:
            continue
        found = _LINE.finditer(passage.text, passage.offset(block.start), passage.offset(block.end))
        for number, line in enumerate(found):
            text, start = line[0].rstrip(), line.start()
            bold = book.bold_lead(start, text[:_LONGEST_LEAD]) if structure.bold else ""
            yield Line(start, start + len(text), text, block, not number, bold, _labels(text, bold, start))


def _labels(text: str, bold: str, at: int) -> list[Label]:
    """A known label counts anywhere if it has a capital or follows a comma. Any other must open its line."""
    labels = []
    if roll := _BARE_ROLL.match(text):
        labels.append(Label(roll[1], f"{roll[1].lower()} difficulty", at, at + roll.end()))
    elif bold and bold != text and key_of(bold) in ENTRY_KEYS and ":" not in text[: len(bold) + 2]:
        labels.append(Label(bold.rstrip("."), key_of(bold), at, at + len(bold)))
    for colon in _COLON.finditer(text, labels[0].end - at if labels else 0) if ":" in text else ():
        floor = max(colon.start() - 40, labels[-1].end - at if labels else 0)
        if not (words := _LAST_WORDS.search(text, floor, colon.start())):
            continue
        for start in (words.start() + word.start() for word in _WORD_START.finditer(words[0])):
            label = " ".join(text[start : colon.start()].split())
            key = key_of(label)
            if key in FORCE_SKILLS and _GIVES_DIFFICULTY.match(text, colon.end()):
                key += " difficulty"
            parted = label[0].isupper() or text[max(start - 3, 0) : start].rstrip()[-1:] in ",;(|·"
            if (parted and (key in ENTRY_KEYS or key in _VEHICLE_KEYS)) or (not start and ". " not in label):
                labels.append(Label(label, key, at + start, at + colon.end()))
                break
    return labels


def listing_of(book: BookText, lines: list[Line]) -> Listing:
    """The nameless listing of some lines. Inside a long part, few labels start a new one."""
    origin, parts, keys = book.passage.origin, list[Part](), set[str]()
    for line in lines:
        at = line.start
        for label in line.labels:
            is_new = label.key not in keys and label.key in (*PRICE_KEYS, *POWER_KEYS, "effect", "warning")
            opens_line = label.start == line.start and label.key in ENTRY_KEYS
            if parts and parts[-1].key in LONG_KEYS and not (is_new or opens_line):
                continue
            _extend(book, parts, at, label.start, opens=line.opens and at == line.start)
            at = label.end
            parts.append(Part(label.words, label.key, origin(at - 1) + 1, origin(at - 1) + 1))
            keys.add(label.key)
        _extend(book, parts, at, line.end, opens=line.opens and at == line.start)
    start, end = book.span(lines[0].start, lines[-1].end)
    return Listing(
        "", start, end, [part for part in parts if part.start < part.end], book.heading_before(start)[0]
    )


def _extend(book: BookText, parts: list[Part], start: int, end: int, *, opens: bool) -> None:
    """Add a stretch of the passage to the last part. A new paragraph or bullet is a part with no label."""
    stretch = book.passage.text[start:end]
    words = stretch.strip().rstrip("·|;,•").rstrip()
    if not words or not parts:
        return
    start += len(stretch) - len(stretch.lstrip())
    (first, last), part = book.span(start, start + len(words)), parts[-1]
    if part.start == part.end:
        parts[-1] = part._replace(start=first, end=last)
    elif opens and not words[0].islower() and (len(words) > 50 or part.key in LONG_KEYS):
        parts.append(Part("", part.key if part.key in LONG_KEYS else "notes", first, last))
    else:
        parts[-1] = part._replace(end=last)
