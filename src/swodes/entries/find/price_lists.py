"""Finds the items that take one line each: in a price list, or in a table that has lost its columns."""

import re
from collections.abc import Iterator, Sequence

from swodes.entries.entry import Entry, Field, labelled, unlabelled
from swodes.entries.excerpt import ANY_CODE, Excerpt
from swodes.entries.find.listings import ITEM_TERMS
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import DIFFICULTY, LISTS_THINGS
from swodes.entries.titles import SMALL_WORDS, item_title
from swodes.text.headers import header_key
from swodes.text.shown import Line
from swodes.text.structure import Block
from swodes.text.titles import is_title
from swodes.text.vocabulary import key_of

_NAME = re.compile(r"([A-Z0-9][^\n:(—–]{1,50}?)(?: *[(:—–] *|, +| - | *\.{3,} *| +(?=[#±]|STR|[0-9,]+ ?cr))")
_PRICE = re.compile(
    r"(?i)(?<![\w,.+–-])(?:cost:? |price:? )?([≈~]?[0-9][0-9,.]{0,12} ?(?:credits?|creds?|cr)\b)"
)
_SENTENCE = re.compile(r"(?:\b[a-z]+ ){3}|\bpoints\b")
_NO_ITEM = re.compile(
    r"(?i)(?:reward|bounty|fine|total|pay\w*|if|for|in|on|example|note|the|she|he|they|it|you|tip|success|failure)\b"
)
_FIGURES = re.compile(r"(?i)damage|\bSTR\b|physical|energy|stun|^\W*[#±]")
_HEADER_WORD = re.compile(r"(?i)fire rate|\S+")
_FIGURE = r"(?:STR ?\+? ?)?(?:[#±]+|[-+] ?[0-9]{1,2}|(?<=\+)[0-9]|0)"
# This is what a cell under each header looks like. Nothing else shows where one ends in a bare row.
_CELLS = {
    "cost": r"[0-9][0-9,.]*(?: ?(?:cr\.?|credits))?",
    "damage": rf"(?=[#±]|STR){_FIGURE}(?:/{_FIGURE})*(?: \(?stun\)?| \(max[^)]*\))?",
    "range": r"[0-9]+(?:[-–][0-9]+)?(?:/[0-9,]+){1,3}(?: ?m)?",
    "availability": r"[1-4](?:, ?[FRX](?: or [FRX])?)?|[FRX]",
    "difficulty": rf"(?i:{DIFFICULTY})",
    **dict.fromkeys(("ammo", "fire rate", "weight"), r"[0-9][0-9./]*(?: ?kg)?"),
    **dict.fromkeys(("physical", "energy", "dexterity"), _FIGURE),
}
# A stretch with none of these lists no prices and has no row of headers.
_SIGN = re.compile(
    r"[0-9] ?[cC][rR]| (?:[Cc]ost|COST|[Pp]rice|PRICE|Damage|DAMAGE|Physical|PHYSICAL)\b[^\n:.,]{0,50}\n"
)
_LONGEST_LEAD = 90


def listed_items(book: RatedText, start: int, end: int, before: Entry | None) -> Iterator[Entry]:
    """Yields the items in a stretch that holds no other entry. `before` is the one that it follows."""
    lines = _lines_worth_reading(book, start, end)
    at = 0
    while at < len(lines):
        found = _loose_table(book, lines, at) or _listed_line(book, lines, at)
        if not found and before and not book.shape[before.end : lines[at].start].strip():
            found = _unpriced_item(book, lines[at:], before)
        yield from found
        before = found[-1] if found else before
        at += 1
        while found and at < len(lines) and lines[at].start < found[-1].end:
            at += 1


def _lines_worth_reading(book: RatedText, start: int, end: int) -> list[Line]:
    """Returns the lines of the blocks that may list items, so that pages of prose cost little."""
    signs = {book.shown.block_at(found.start()) for found in _SIGN.finditer(book.shape, start, end)}
    lines: list[Line] = []
    has_figures = False
    for block in book.shown.blocks_in(start, end):
        has_figures = block in signs or (has_figures and book.shape[block.end - 1] in "0123456789#±-")
        may_list = has_figures or _is_under_list_heading(book, block, block.start)
        if may_list and block.kind not in ("cell", "field"):
            lines += book.shown.lines(max(start, block.start), min(end, block.end))
    return lines


def _bold_lead(book: RatedText, line: Line) -> str:
    end = min(book.shown.bold_end(line.start), line.end, line.start + _LONGEST_LEAD)
    return book.text[line.start : end].strip()


def _named(book: RatedText, line: Line) -> tuple[str, int] | None:
    """Returns the name that opens a line, and the offset of the rest."""
    name = _bold_lead(book, line)
    rest = line.start + len(name)
    if not name and (found := _NAME.match(book.shape, line.start, line.end)):
        name, rest = book.text[line.start : found.end(1)], found.end()
    is_label = key_of(name) in (*ITEM_TERMS, "equipment", "credits", "weapons")
    return None if not name or is_label or len(name.split()) > 6 or _NO_ITEM.match(name) else (name, rest)


def _price(book: RatedText, line: Line) -> re.Match[str] | None:
    """Returns the price that stands among a line's figures, and not in one of its sentences."""
    named = _named(book, line) if "cr" in book.shape[line.start : line.end].lower() else None
    price = _PRICE.search(book.shape, named[1], line.end) if named else None
    is_unfinished = book.shape[line.start : line.end].rpartition(" ")[2] in SMALL_WORDS
    if not named or not price or is_unfinished or _PRICE.search(named[0]):
        return None
    before = book.shape[named[1] : price.start()]
    is_last = line.end - price.end() < 3 and before.rstrip()[-1:] in "(.,;—–"
    return price if is_last or not (_SENTENCE.search(before) or len(before) > 80) else None


def _listed_line(book: RatedText, lines: Sequence[Line], at: int) -> list[Entry]:
    """Returns the item of `Hold-out blaster (3D), 275 credits`, if a neighbour or a heading agrees."""
    line = lines[at]
    price, is_listed = _price(book, line), _is_under_list_heading(book, line.block, line.start)
    named = _named(book, line) if is_listed or (price and _has_priced_neighbour(book, lines, at)) else None
    fields = _line_fields(book, line, named, price) if named else []
    if not named or not fields:
        return []
    return [
        Entry("item", item_title(named[0]), fields, [(line.start, line.end)], book.section_at(line.start))
    ]


def _is_under_list_heading(book: RatedText, block: Block, start: int) -> bool:
    """Returns whether a line is a bullet or opens in bold, under a heading such as "Gear"."""
    is_marked = block.kind == "item" or book.shown.bold_end(start) > start
    return is_marked and bool(LISTS_THINGS.search(book.section_at(start)))


def _line_fields(
    book: RatedText, line: Line, named: tuple[str, int], price: re.Match[str] | None
) -> list[Field]:
    """Returns the fields after an item's name. Without a price, it must have damage or protection."""
    name, start = named
    if not price:
        is_item = is_title(name.title()) and _gives_figures(book, start, line.end)
        return [unlabelled(_trimmed(book, start, line.end))] if is_item else []
    before, after = _trimmed(book, start, price.start()), _trimmed(book, price.end(), line.end)
    fields = (unlabelled(before), labelled("Cost", book.whole.group(price)), unlabelled(after))
    return [field for field in fields if field.value]


def _has_priced_neighbour(book: RatedText, lines: Sequence[Line], at: int) -> bool:
    line, neighbours = lines[at], (*lines[max(at - 1, 0) : at], *lines[at + 1 : at + 2])
    gaps = ((one, book.shape[min(one.end, line.end) : max(one.start, line.start)]) for one in neighbours)
    return any(_price(book, one) for one, gap in gaps if not gap.strip())


def _gives_figures(book: RatedText, start: int, end: int) -> bool:
    """Returns whether the rest of a line soon gives damage or protection."""
    soon = book.shape[start : min(start + 100, end)]
    return bool(ANY_CODE.search(soon) and _FIGURES.search(soon)) and "aneuverab" not in book.shape[start:end]


def _trimmed(book: RatedText, start: int, end: int) -> Excerpt:
    """Returns some text without the punctuation, or the half of a bracket, that parted it from the rest."""
    text = book.whole[start:end].strip(" ,;:(—–.").without_prefix("- ")
    text = text[:-2] if text.shape.endswith(" -") else text
    text = text[len(text) - len(text.shape.lstrip(") ,;.")) :]
    return text[:-1] if text.shape.endswith(")") and text.shape.count(")") > text.shape.count("(") else text


def _unpriced_item(book: RatedText, lines: Sequence[Line], before: Entry) -> list[Entry]:
    """Returns an item with no fields, if its bold title is set like that of the item before it."""
    line, name = lines[0], _bold_lead(book, lines[0])
    if not (is_title(name) and _named(book, line) and _is_set_like(book, line, before)):
        return []
    rest = book.shape[line.start + len(name) : line.end].strip(" :")
    if rest and not (rest[0] == "(" and rest[-1] == ")"):
        start, end = line.start + len(name), line.end
    else:
        start, end = line.end, _end_of_bullets(book, lines)
    about = book.line(start, end).strip(" :—–-")
    fields = [Field("notes", "Description", about)]
    return [Entry("item", item_title(name), fields, [(line.start, end)], before.section)] if about else []


def _is_set_like(book: RatedText, line: Line, item: Entry) -> bool:
    block = book.shown.block_at(item.start)
    if item.kind != "item" or not block or (block.kind, block.depth) != (line.block.kind, line.block.depth):
        return False
    return book.shown.bold_end(item.start) > item.start and bool(LISTS_THINGS.search(item.section))


def _end_of_bullets(book: RatedText, lines: Sequence[Line]) -> int:
    end = lines[0].end
    for line in lines[1:]:
        is_title_line = book.shown.bold_end(line.start) >= line.end
        if line.block.kind != "item" or is_title_line or book.shape[end : line.start].strip():
            break
        end = line.end
    return end


def _loose_table(book: RatedText, lines: Sequence[Line], at: int) -> list[Entry]:
    """Returns the rows under a line such as `Weapon Damage Range Cost`, as a paste from a PDF leaves them."""
    line = lines[at]
    if line.end - line.start > 80 or not _SIGN.search(book.shape, line.start, line.end + 1):
        return []
    first, *headers = _HEADER_WORD.findall(book.text, line.start, line.end)
    if not headers or not all(header_key(header) in _CELLS for header in headers):
        return []
    if header_key(first) != "name" and not LISTS_THINGS.search(first):
        return []
    return list(_loose_rows(book, lines[at + 1 :], first, headers))


def _loose_rows(book: RatedText, lines: Sequence[Line], section: str, headers: list[str]) -> Iterator[Entry]:
    cells = "".join(rf" +(?:({_CELLS[header_key(header)]})|[-–—]+|N/A)" for header in headers)
    row = re.compile(rf"([A-Z][^:]{{1,50}}?){cells}")
    for line in lines:
        found = row.fullmatch(book.shape, line.start, line.end) if line.end - line.start <= 200 else None
        if not found:
            return
        fields = [
            labelled(header, book.whole.group(found, at)) for at, header in enumerate(headers, 2) if found[at]
        ]
        yield Entry(
            "item", item_title(book.whole.group(found, 1).text), fields, [(line.start, line.end)], section
        )
