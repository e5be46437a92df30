"""Finds the entries that take one line each: a price list, or a table that has lost its columns."""

import re
from collections.abc import Sequence

from swodes.entries.catalogue.book_text import BookText, Listing, Part, header_key
from swodes.entries.catalogue.lines import ENTRY_KEYS, Line
from swodes.entries.catalogue.names import LISTS_THINGS, tidy_name
from swodes.entries.catalogue.powers import DIFFICULTY
from swodes.text.structure import covers
from swodes.text.titles import is_title
from swodes.text.vocabulary import key_of

_NAME = re.compile(
    r"([A-Z0-9][^\n:(—–]{1,50}?)(?: *[(:—–] *|, +| - | *\.{3,} *| +(?=\+?[0-9]+D|STR|[0-9,]+ ?cr))"
)
_PRICE = re.compile(
    r"(?i)(?<![\w,.+–-])(?:cost:? |price:? )?([≈~]?[0-9][0-9,.]{0,12} ?(?:credits?|creds?|cr)\b)"
)
_SENTENCE = re.compile(r"(?:\b[a-z]+ ){3}|\bpoints\b")
_NO_ITEM = re.compile(
    r"(?i)(?:reward|bounty|fine|total|pay\w*|if|for|in|on|example|note|the|she|he|they|it|you|tip|success|failure)\b"
)
_FIGURES = re.compile(r"(?i)damage|\bSTR\b|physical|energy|stun|^\W*\+?[0-9]+D")
_CODE = r"(?:STR ?)?[-+]? ?[0-9]{1,2}(?:D(?:\+[0-9])?)?"
# What a cell under each header looks like. Nothing else shows where one ends in a row with no columns.
_CELLS = {
    "cost": r"[0-9][0-9,.]*(?: ?(?:cr\.?|credits))?",
    "damage": rf"(?=\S*(?:D|STR)|STR){_CODE}(?:/{_CODE})*(?: \(?stun\)?| \(max[^)]*\))?",
    "range": r"[0-9]+(?:[-–][0-9]+)?(?:/[0-9,]+){1,3}(?: ?m)?",
    "availability": r"[1-4](?:, ?[FRX](?: or [FRX])?)?|[FRX]",
    "difficulty": rf"(?i:{DIFFICULTY})",
    **dict.fromkeys(("ammo", "fire rate", "weight"), r"[0-9][0-9./]*(?: ?kg)?"),
    **dict.fromkeys(("physical", "energy", "dexterity"), _CODE),
}
_HEADER_WORD = re.compile(r"(?i)fire rate|\S+")


def listed_line(book: BookText, lines: Sequence[Line], index: int) -> Listing | None:
    """A line such as `Hold-out blaster (3D), 275 credits`, beside another or under a heading about gear."""
    line = lines[index]
    if not (named := _named(line)):
        return None
    name, at = named
    section = book.section_before(book.passage.origin(line.start))
    is_listed = bool(LISTS_THINGS.search(section)) and (line.block.kind == "item" or bool(line.bold))
    if price := _price(line):
        if not is_listed and not any(
            map(_price, (*lines[max(index - 1, 0) : index], *lines[index + 1 : index + 2]))
        ):
            return None
        spans = [("", at, price.start()), ("Cost", *price.span(1)), ("", price.end(), len(line.text))]
    elif is_listed and is_title(name.title()) and _is_rated(book, line, at):
        spans = [("", at, len(line.text))]
    else:
        return None
    parts = []
    for label, start, end in spans:
        if words := _balanced(line.text[start:end]):
            start = line.start + line.text.index(words, start)
            parts.append(Part(label, label.lower(), *book.span(start, start + len(words))))
    return Listing(tidy_name(name), *book.span(line.start, line.end), parts, section)


def unpriced_entry(
    book: BookText, lines: Sequence[Line], index: int, last: Listing
) -> tuple[Listing, int] | None:
    """An entry with no fields, whose bold title is set like that of the one before; and the line after it."""
    line, before = lines[index], book.structure.block_at(last.start)
    is_alike = before and (before.kind, before.depth) == (line.block.kind, line.block.depth)
    if not (is_alike and covers(book.structure.bold, last.start) and is_title(line.bold) and _named(line)):
        return None
    end = index + 1
    while line.title and end < len(lines) and lines[end].block.kind == "item" and not lines[end].title:
        end += 1
    start = lines[min(index + 1, end - 1)].start if line.title else line.start + len(line.bold)
    start = lines[end - 1].end - len(book.passage.text[start : lines[end - 1].end].lstrip(" :—–-"))
    section = book.section_before(last.start)
    if (line.title and end == index + 1) or not LISTS_THINGS.search(section):
        return None
    if any(each.keys & ENTRY_KEYS or each.is_rated for each in lines[index:end]):
        return None
    about = Part("Description", "description", *book.span(start, lines[end - 1].end))
    return Listing(tidy_name(line.bold), book.passage.origin(line.start), about.end, [about], section), end


def _named(line: Line) -> tuple[str, int] | None:
    """The name that opens a line, and where the rest starts."""
    found = None if line.bold else _NAME.match(line.text)
    name, at = (found[1], found.end()) if found else (line.bold, len(line.bold))
    is_label = key_of(name) in (*ENTRY_KEYS, "equipment", "credits", "weapons")
    return None if not name or is_label or len(name.split()) > 6 or _NO_ITEM.match(name) else (name, at)


def _price(line: Line) -> re.Match[str] | None:
    """The price that stands among a line's figures, and not in one of its sentences."""
    named = _named(line) if "cr" in line.text.lower() else None
    price = _PRICE.search(line.text, named[1]) if named else None
    if not named or not price:
        return None
    before = line.text[named[1] : price.start()]
    is_last = len(line.text) - price.end() < 3 and before.rstrip()[-1:] in "(.,;—–"
    return price if is_last or not (_SENTENCE.search(before) or len(before) > 80) else None


def _is_rated(book: BookText, line: Line, at: int) -> bool:
    """Whether the line soon gives damage or protection."""
    soon = min(line.start + at + 100, line.end)
    has_code = any(
        found.kind in ("level", "bonus") for found in book.findings_in(*book.span(line.start, soon))
    )
    return has_code and bool(_FIGURES.search(line.text[at : at + 100])) and "aneuverab" not in line.text


def _balanced(words: str) -> str:
    """Without the punctuation, or the half of a bracket, that parted it from its neighbour."""
    words = words.strip(" ,;:(—–.").removeprefix("- ").removesuffix(" -").lstrip(") ,;.")
    return words.removesuffix(")") if words.count(")") > words.count("(") else words


def loose_table(book: BookText, lines: Sequence[Line], index: int) -> list[Listing]:
    """The rows under a line such as `Weapon Damage Range Cost`, as a paste from a PDF leaves them."""
    text = lines[index].text
    if len(text) > 80 or not re.search("(?i) (?:cost|price|damage|physical)", text) or ":" in text:
        return []
    first, *headers = _HEADER_WORD.findall(text)
    keys = list(map(header_key, headers))
    if not all(key in _CELLS for key in keys) or not (
        header_key(first) == "name" or LISTS_THINGS.search(first)
    ):
        return []
    row = re.compile(r"([A-Z][^:]{1,50}?)" + "".join(rf" +(?:({_CELLS[key]})|[-–—]+|N/A)" for key in keys))
    listings = []
    for line in (lines[at] for at in range(index + 1, len(lines))):
        if len(line.text) > 200 or not (cells := row.fullmatch(line.text)):
            break
        parts = [
            Part(header, key, *book.span(line.start + cells.start(group), line.start + cells.end(group)))
            for group, (header, key) in enumerate(zip(headers, keys, strict=True), 2)
            if cells[group]
        ]
        listings.append(Listing(tidy_name(cells[1]), *book.span(line.start, line.end), parts, first))
    return listings
