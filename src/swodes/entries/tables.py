"""Finds stat blocks in tables: a row for each member, a column for each, or one table for one."""

import re
from collections.abc import Iterator

from swodes.entries.fields import Block, Family, Field
from swodes.entries.marked import CODE, LEVEL, RULE, TOKEN
from swodes.entries.vocabulary import VEHICLE_KEYS, WEAPON_KEYS, key_of, plain_words
from swodes.rules.character import STATISTICS
from swodes.rules.skills import usual_skill

Rows = list[list[str]]

_TABLE = re.compile(
    r"\n\{\|(?:[^\n]*\n){1,5000}?\|\}[^\n]*"  # wiki
    r"|(?:\n[^\n|]*\|[^\n]*){2,}"  # Markdown
    r"|(?:\n[^\n\t]*\t[^\n]*){2,}"
)
_ARMOUR_TABLE = re.compile(r"(?i)\W{1,4}armou?r\b")  # it may hold only bare pips
_DIVIDER = re.compile(r"[ |:\t-]*")
_ONE_CODE = re.compile(CODE)
_RANGE = re.compile(rf"{CODE} ?(?:[/–—-]|to) ?{CODE}")


def lift_tables(text: str) -> tuple[list[Block], str]:
    """The members of the tables that name them, and the text with other tables turned into lines."""
    blocks: list[Block] = []

    def take(table: re.Match[str]) -> str:
        rows = _rows(table[0]) if TOKEN.search(table[0]) or _ARMOUR_TABLE.match(table[0]) else []
        if not rows:
            return table[0]
        width = max(map(len, rows))
        columns = _transposed(rows, width) if width > 2 and width * len(rows) <= 4 * len(table[0]) else []
        if ranges := _as_ranges(rows) or _as_ranges(columns):
            return ranges
        if any(_is_header(row) for row in rows):
            return _by_rows(rows, blocks)
        if columns and _is_header(columns[0]) and _names_columns(rows[0]):
            return _by_rows(columns, blocks)
        return "\n" + "\n".join(_as_lines(rows))

    pieces, at = list[str](), 0
    for table in _tables(text):
        pieces += (text[at : table.start()], take(table))
        at = table.end()
    return blocks, "".join((*pieces, text[at:]))


def _tables(text: str) -> Iterator[re.Match[str]]:
    """Only lines with a bar or a tab are tried, as searching a whole book is slow."""
    at = 0
    lines = (line for sign in (r"\|.*", r"\t.*") for line in re.finditer(sign, text))
    for line in sorted(lines, key=re.Match.start):
        if line.start() >= at and (table := _TABLE.match(text, text.rfind("\n", 0, line.start()))):
            at = table.end()
            yield table


def _as_ranges(rows: Rows) -> str:
    """A species with a column for its least and one for its most."""
    if not rows or [cell[:3].lower() for cell in rows[0][1:]] != ["min", "max"]:
        return ""
    return "".join(f"\n{label}: {'/'.join(filter(None, codes))}" for label, *codes in rows[1:])


def field_for(header: str, value: str, family: Family) -> Field:
    """A value under a column header or a record's key."""
    key, words = _key(header), plain_words(header) if not TOKEN.search(header) else ""
    if (
        family == "character"
        and key in ("", *VEHICLE_KEYS)
        and _ONE_CODE.fullmatch(value)
        and value[0] == LEVEL
    ):
        return Field("skills", "Skills", f"{header.replace('_', ' ')} {value}")
    return Field(key or ("notes" if family == "character" else "detail"), words, value)


def family_of(values: dict[str, str]) -> Family | None:
    """What a row or record describes, from its headers that have a code under them."""
    rated = {header: value for header, value in values.items() if TOKEN.match(value)}
    keys = {_key(header): value for header, value in rated.items()}
    if "hull" in keys or {"maneuverability", "shields"} <= keys.keys():
        return "vehicle"
    statistics = [value for key, value in keys.items() if key in STATISTICS]
    if statistics and all(_RANGE.match(value) for value in statistics):
        return "species"
    skills = sum(
        bool(usual_skill(plain_words(header))) and value[0] == LEVEL for header, value in rated.items()
    )
    return "character" if len(statistics) + skills > 1 else None


def _key(header: str) -> str:
    return key_of(header) if len(header) < 40 else ""


def _rows(table: str) -> Rows:
    if table.startswith("\n{|"):
        return [cells for row in re.split(r"\n\|-[^\n]*", table) if (cells := _wiki_cells(row))]
    lines = table.split("\n")[1:]
    if all("\t" in line for line in lines):
        # Lines that are only indented with a tab are no table.
        rows = [line.split("\t") for line in lines] if any("\t" in line.strip() for line in lines) else []
    elif lines[0].startswith("|") or _DIVIDER.fullmatch(lines[1]):
        rows = [line.strip().removeprefix("|").removesuffix("|").split("|") for line in lines]
    else:
        rows = []
    return [[cell.strip() for cell in row] for row in rows if not _DIVIDER.fullmatch("".join(row))]


def _wiki_cells(row: str) -> list[str]:
    lines = (line[1:] for line in row.split("\n") if line[:1] in ("|", "!") and line[1:2] not in ("}", "+"))
    return [cell.rpartition("|")[2].strip() for line in lines for cell in re.split(r"\|\||!!", line)]


def _transposed(rows: Rows, width: int) -> Rows:
    return [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]


def _is_header(row: list[str]) -> bool:
    if any(LEVEL in cell for cell in row):
        return False
    keys = [_key(cell) for cell in row]
    skills = sum(bool(usual_skill(cell)) for cell in row if len(cell) < 40)
    rated = sum(key in STATISTICS for key in keys)
    if "hull" in keys:
        return len(set(keys) & VEHICLE_KEYS) > 1
    return rated > 1 or rated + skills > (2 if keys[0] in STATISTICS or usual_skill(row[0][:40]) else 1)


def _is_titles(row: list[str]) -> bool:
    titles = (
        r"(?i)|attributes?|stat(?:istic)?s?|skills?|dice|(?:die |dice )?codes?|values?|ratings?|field|level"
    )
    return all(re.fullmatch(titles, cell) for cell in row)


def _names_columns(top: list[str]) -> bool:
    return not TOKEN.search("".join(top)) and not _is_titles(top[1:2]) and not _is_titles(top[2:3])


def _by_rows(rows: Rows, blocks: list[Block]) -> str:
    """Lift each row that has a name. What is left is given back as lines."""
    header: list[str] = []
    left: list[str] = []
    for row in rows:
        if _is_header(row):
            header = row
            continue
        cells = [(title, cell) for title, cell in zip(header, row, strict=False) if cell.strip("-–— ")]
        family = family_of(dict(cells)) or (
            "character" if any(_key(t) in STATISTICS and c[0] == LEVEL for t, c in cells) else None
        )
        if not family:
            left.append(_as_line(row))
            continue
        names = [at for at, (title, _) in enumerate(cells) if _key(title) == "name"]
        names += (
            at
            for at, (_, cell) in enumerate(cells[:2])
            if not TOKEN.search(cell) and any(map(str.isalpha, cell))
        )
        if not names and len(rows) == 2:  # its name is above the table
            left += (f"{title}: {cell}" for title, cell in cells)
            continue
        name = cells.pop(names[0])[1] if names else ""
        fields = [*_fields(cells, family), *(Field("prose", "", cell) for cell in row[len(header) :])]
        blocks.append(Block(family, name, fields))
        left += [] if left[-1:] == [RULE] else [RULE]
    return "\n" + "\n".join(left)


def _fields(cells: list[tuple[str, str]], family: Family) -> Iterator[Field]:
    for title, cell in cells:
        field = field_for(re.sub(r" ?[0-9]+\Z", "", title), cell, family)
        yield (
            field._replace(key="detail" if family == "vehicle" else "notes") if field.key == "name" else field
        )


def _as_lines(rows: Rows) -> Iterator[str]:
    """A table that is one part of a block: its weapons, its skills, or its labels and values."""
    top = rows[0]
    titled = not TOKEN.search("".join(top))
    if titled and len(rows) == 2 and all(_key(title) in WEAPON_KEYS for title in top):
        yield from (f"{title}: {cell}" for title, cell in zip(*rows, strict=False))
        return
    kit = _key(top[0]) in ("weapons", "armour", "equipment") and len(top) > 2
    if titled and (kit or "damage" in map(_key, top[1:])):
        for name, *cells in rows[1:]:
            said = (
                f"{title}: {cell}" for title, cell in zip(top[1:], cells, strict=False) if cell.strip("-–— ")
            )
            yield f"{top[0].rstrip(':') if kit else 'Weapon'}: {name} ({'; '.join(said)})"
        return
    if titled and _key(top[0]) in ("skill", "skills") and _is_titles(top):
        yield "Skills:"
    yield from (_as_line(row) for row in rows if TOKEN.search("".join(row)) or not _is_titles(row))


def _as_line(row: list[str]) -> str:
    first, *rest = [cell for cell in row if cell] or [""]
    joint = ": " if rest and _key(first) and not first.endswith(":") else " "
    parted = (f"{cell} " if _key(cell) in STATISTICS else f"{cell}, " for cell in rest)
    return first + joint + "".join(parted).removesuffix(", ")
