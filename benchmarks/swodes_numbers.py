"""How well SWODES numbers are read: `python -m benchmarks.swodes_numbers BOOK...`.

Each book's entries are compared with those of its converted copy, and each sheet with its own stat block.
"""

import sys
from collections import Counter
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

from swodes.books.cast import cast_book
from swodes.books.catalogue import catalogue_book
from swodes.books.convert import read_book
from swodes.books.stat_block import copy_as_block
from swodes.rules.errors import SwodesError


def _plain(value):
    """Returns a sheet as plain values, without the codes that its numbers came from."""
    if is_dataclass(value):
        names = (field.name for field in fields(value) if not field.name.endswith("source"))
        return {name: _plain(getattr(value, name)) for name in names}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _entries(book):
    """Yields each entry, less the problems that head its notes, and whether it is marked."""
    for lifted in cast_book(book).members:
        notes = lifted.member.notes.removeprefix("\n".join(lifted.problems)).strip()
        yield (_plain(replace(lifted.member, notes=notes)), lifted.count), bool(lifted.problems)
    for listed in catalogue_book(book).items:
        yield (_plain(listed.item), 1), bool(listed.doubts)


def _compare(book, tally):
    converted = list(_entries(read_book(book.written(), book.name)))
    names = {entry[0]["name"]: is_marked for entry, is_marked in converted}
    same = [entry for entry, _ in converted]
    for entry, _ in _entries(book):
        if entry in same:
            tally["the same once converted"] += 1
        elif (name := entry[0]["name"]) not in names:
            tally["not found by that name"] += 1
        else:
            tally["different and marked" if names[name] else "different and not marked"] += 1


def _copy(book, tally):
    for lifted in cast_book(book).members:
        block = copy_as_block(lifted.member)
        tally["blocks that name a difference" if block.differences else "blocks that read back the same"] += 1


def main():
    tally = Counter()
    for path in map(Path, sys.argv[1:]):
        try:
            book = read_book(path.read_bytes(), path.name)
        except SwodesError as error:
            print(f"Left out: {error}"[:100])
            continue
        _compare(book, tally)
        _copy(book, tally)
    for words, count in sorted(tally.items()):
        print(f"{count:6} {words}")


if __name__ == "__main__":
    main()
