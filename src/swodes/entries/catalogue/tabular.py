"""Finds entries in tables, spreadsheets and records."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from swodes.entries.catalogue.book_text import BookText, Listing, Part, header_key
from swodes.entries.catalogue.names import LISTS_THINGS, is_name, tidy_name
from swodes.entries.catalogue.powers import ROLL_KEYS
from swodes.entries.catalogue.things import DAMAGE_KEYS, PROTECTION_KEYS, parse_cost
from swodes.entries.lifted import Doubt
from swodes.rules.character import STATISTICS
from swodes.rules.skills import FORCE_SKILLS
from swodes.text.records import Record, record_tree
from swodes.text.structure import Block
from swodes.text.vocabulary import plain_words

Row = Sequence[Block]

_NAME_KEYS = ("name", "weapons", "ranged weapon", "hand weapon", "explosive", "armour", "equipment", "model")
_SHIP_KEYS = {"maneuverability", "hyperdrive", "craft", "passengers"}
_LISTS_POWERS = re.compile(r"(?i)powers(?![a-z])|force.?power|^power(?: name)?\b(?! [a-z])")
_LISTS_OTHERS = re.compile(
    r"(?i)skill|attribute|advantage|perk|species|level|rank|\broll|difficulty|wound|result|dice|service|crime|class$"
)
_TELLING = {"cost", "type", "model", "availability", "skill", "range", "effect", *DAMAGE_KEYS, *ROLL_KEYS}
_NESTING = {
    *DAMAGE_KEYS,
    "cost",
    "armour",
    "difficulty",
    "required powers",
    "attribute",
    "skills",
    "notes",
    "effect",
}
_NO_VALUE = re.compile(r"(?i)[-–—~]*|null|n/a|none")
_BOOKKEEPING = re.compile(r"(?i)_?(?:id|key|slug|uuid|img|image|icon|url|sort)|(?:is|has)(?-i:[ A-Z]).*")


def table_listings(book: BookText, title: str) -> Iterator[Listing]:
    """`title` is the file's name, which may be all that says what a spreadsheet lists."""
    floor = 0
    for rows in book.structure.tables():
        heading, start = book.heading_before(rows[0][0].start, floor)
        floor = rows[-1][-1].end
        if _is_sideways(book, rows):
            yield from _by_columns(book, rows, heading, start)
        else:
            yield from _by_rows(book, rows, book.heading_before(rows[0][0].start)[0] or title)


def _words(book: BookText, cell: Block) -> str:
    return book.words(cell.start, cell.end)


def _is_sideways(book: BookText, rows: Sequence[Row]) -> bool:
    """Whether the labels run down the first column, and not along the top."""
    keys = [header_key(_words(book, row[0])) for row in rows[:40] if len(row) > 1]
    return len(_TELLING.intersection(keys)) > 1 and 3 * sum(map(bool, keys)) >= len(keys)


def _by_columns(book: BookText, rows: Sequence[Row], heading: str, start: int) -> Iterator[Listing]:
    top = rows[0]
    titled = top[0].is_title
    names_columns = not titled and (
        top[0].column > 0 or header_key(_words(book, top[0])) in ("", "attribute")
    )
    columns: dict[int, list[Part]] = {}
    for label, *cells in rows[titled or names_columns :]:
        for cell in cells:
            columns.setdefault(cell.column, []).extend(_parts(book, _words(book, label), cell))
    names = {cell.column: _words(book, cell) for cell in top} if names_columns else {}
    for column, parts in columns.items():
        listing = Listing("", min(start, top[0].start), rows[-1][-1].end, parts, heading)
        named = listing.having("name", "weapons")
        own = names.get(column, "")
        own = own if len(columns) > 1 or not heading else ""
        printed = book.value(named[0]) if named else _words(book, top[0]) if titled else own or heading
        listing.name = tidy_name(printed or " ".join(map(book.value, listing.having("model"))))
        listing.parts = [part for part in parts if part not in named]
        if _is_entry({part.key for part in parts}, book.section_before(start + 1)):
            yield _with_roll_keys(listing)


def _by_rows(book: BookText, rows: Sequence[Row], heading: str) -> Iterator[Listing]:
    group, header = "", list[Block]()
    for is_data, run in groupby(rows, key=lambda row: not (row[0].is_header or row[0].is_title)):
        if is_data:
            yield from _rows_under(book, header, list(run), group or heading, heading)
            continue
        for row in run:
            if row[0].is_header:
                header = list(row)
            else:
                group = _words(book, row[0])


def _rows_under(
    book: BookText, header: Row, rows: list[Row], section: str, heading: str
) -> Iterator[Listing]:
    titles = {cell.column: _words(book, cell) for cell in header}
    titles |= {cell.column: cell.column_header for cell in rows[0] if cell.column_header}
    keys = {column: header_key(title) for column, title in sorted(titles.items())}
    column = _name_column(book, keys, rows[0])
    title = titles.get(column, "")
    if keys.get(column) not in (*_NAME_KEYS, "", None, "type") or _LISTS_OTHERS.search(title):
        return
    rest = {key for at, key in keys.items() if at != column}
    is_named = keys.get(column) in _NAME_KEYS
    section = title if keys.get(column) in _NAME_KEYS[1:-1] or _LISTS_POWERS.search(title) else section
    if not _is_entry(rest, f"{title} / {section} / {heading}", is_named=is_named):
        return
    listings = [_row(book, row, column, section) for row in rows]
    prices = [parse_cost(book.value(part))[0] for each in listings for part in each.having("cost")]
    if is_named or len(rest & {*DAMAGE_KEYS, *PROTECTION_KEYS}) or 2 * prices.count(None) < len(prices):
        yield from (
            listing for listing in listings if not re.fullmatch(r"(?i)(?:sub)?totals?|sum", listing.name)
        )


def _name_column(book: BookText, keys: dict[int, str], row: Row) -> int:
    """The one that its header names, or else the first that holds words."""
    for wanted in _NAME_KEYS:
        for column, key in keys.items():
            if key == wanted and (key == "name" or column < 2):
                return column
    worded = (cell for cell in row if is_name(_words(book, cell)) and not _is_bookkeeping(cell.column_header))
    return next((cell.column for cell in worded), 0)


def _row(book: BookText, row: Row, name_column: int, section: str) -> Listing:
    listing = Listing("", row[0].start, row[-1].end, [], section)
    for cell in row:
        if cell.column != name_column:
            listing.parts += _parts(book, cell.column_header, cell)
        elif is_name(words := _words(book, cell)):
            listing.name = tidy_name(words)
    if row[-1].column > name_column and not row[-1].column_header:
        listing.doubts.append(Doubt("row", _words(book, row[-1])[:60], "This cell is under no header."))
    return _with_roll_keys(listing)


def _parts(book: BookText, label: str, value: Block) -> list[Part]:
    if _is_bookkeeping(label) or _NO_VALUE.fullmatch(_words(book, value)):
        return []
    return [Part(label, header_key(label), value.start, value.end)]


def _is_bookkeeping(label: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(plain_words(label).strip("* ")))


def _with_roll_keys(listing: Listing) -> Listing:
    """In a list of powers, a column called Control is that skill's difficulty."""
    listing.parts = [
        part._replace(key=f"{part.key} difficulty") if part.key in FORCE_SKILLS else part
        for part in listing.parts
    ]
    is_listed = bool(_LISTS_POWERS.search(listing.section)) and not listing.having("cost", *DAMAGE_KEYS)
    listing.is_power = is_listed or bool(listing.having(*ROLL_KEYS, "required powers", "kept up"))
    return listing


def _is_member(keys: set[str]) -> bool:
    """A priced item may have a fire arc, or change a statistic or two."""
    if "cost" in keys:
        return (
            len(keys.intersection(STATISTICS)) > 3 or bool(keys & _SHIP_KEYS) or {"hull", "shields"} <= keys
        )
    is_rated = len(keys.intersection(STATISTICS)) > (2 if keys.intersection(PROTECTION_KEYS) else 1)
    return is_rated or bool(keys & {*_SHIP_KEYS, "arc", "points", "species"}) or {"hull", "shields"} <= keys


def _is_entry(keys: set[str], section: str, *, is_named: bool = True) -> bool:
    """Whether fields with these keys, under this heading or key, describe an item or a power."""
    if _is_member(keys):
        return False
    if keys & {*ROLL_KEYS, "required powers", "kept up"}:
        return True
    if _LISTS_POWERS.search(section) and keys & {*FORCE_SKILLS, "difficulty"}:
        return True
    if keys & {"cost", "availability"} or {"physical", "energy"} <= keys:
        return True
    listed = bool(LISTS_THINGS.search(section))
    if keys & {*DAMAGE_KEYS, *PROTECTION_KEYS}:
        return bool(keys & {"range", "skill", "ammo"}) or (
            is_named and (listed or not keys & {"move", "skills"})
        )
    described = bool(keys & {"description", "notes", "game notes", "effect", "value"})
    return is_named and (described and (listed or bool(keys & {"quantity", "weight"})))


def record_listings(book: BookText, title: str) -> Iterator[Listing]:
    """A character's or a ship's own weapons are left to the cast."""
    stack = [(record, title) for record in reversed(record_tree(book.structure).children)]
    while stack:
        record, section = stack.pop()
        own = record.key if isinstance(record.key, str) else ""
        fields = _fields(book, record)
        keys, direct = {part.key for part in fields}, _keys(record)
        if _is_member(keys) or (
            "name" in direct
            and (
                _is_member(direct)
                or {"skills", "equipment"} <= direct
                or ("attribute" in direct and not keys & {"cost", "damage"})
            )
        ):
            continue
        if _is_entry(keys, section, is_named=bool(own or "name" in keys)) and not _holds_entries(record):
            yield _record(book, record, fields, own, section)
        else:
            inner = plain_words(own) if LISTS_THINGS.search(own) or _LISTS_POWERS.search(own) else section
            stack += ((child, inner) for child in reversed(record.children) if child.children)


def _keys(record: Record) -> set[str]:
    return {header_key(child.key) for child in record.children if isinstance(child.key, str)}


def _holds_entries(record: Record) -> bool:
    """Whether it is a list or a shop, whatever fields of its own it has."""
    inside = (each for child in record.children for each in (child, *child.children))
    return any(len(_keys(each) & {"name", "cost", "damage", "range", *ROLL_KEYS}) > 1 for each in inside)


def _fields(book: BookText, record: Record) -> list[Part]:
    """A mapping's own values, and those of the small mappings and lists inside it."""
    parts: list[Part] = []
    for child in record.children:
        if not isinstance(child.key, str):
            continue
        key = header_key(child.key)
        if child.value:
            parts += _parts(book, child.key, child.value)
        elif key == "range" and all(each.value for each in child.children):
            parts += (Part(child.key, key, each.start, each.end) for each in child.children)
        elif key in _NESTING or plain_words(child.key).lower() in ("stats", "data", "system", "difficulties"):
            for each in child.children:
                inner = each.key if isinstance(each.key, str) else ""
                outer_holds = key in (*DAMAGE_KEYS, "cost", "required powers") or not inner
                if each.value:
                    parts += _parts(book, child.key if outer_holds else inner, each.value)
    return parts


def _record(book: BookText, record: Record, fields: list[Part], own: str, section: str) -> Listing:
    listing = Listing("", record.start, record.end, fields, section)
    named = listing.having("name")[:1] or ([] if own else listing.having(*_NAME_KEYS[1:3], "model")[:1])
    listing.parts = [part for part in fields if part not in named]
    listing.name = tidy_name(book.value(named[0]) if named else own.replace("_", " "))
    return _with_roll_keys(listing)
