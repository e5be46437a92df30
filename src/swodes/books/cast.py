"""Lifts the cast of a file, a folder or a zip."""

import re
from dataclasses import replace
from typing import Any

from swodes.books.archive import is_archive
from swodes.books.contents import Job, contents_of, run_on_collection, run_on_file
from swodes.books.convert import Book, Fixes
from swodes.books.foundry import cast_foundry
from swodes.entries.cast import cast_of
from swodes.entries.contents import Contents
from swodes.entries.results import Cast, Lifted
from swodes.rules.character import Vehicle
from swodes.rules.errors import SwodesError

_GAP = r"[\s:*'\"|]{1,6}"
_NUMBER = rf"{_GAP}-?[0-9]{{1,2}}(?![0-9]| ?[DdWw]\b|[DdWw])"
# Ratings that are plain numbers. Each pattern opens with fixed letters, which makes it quick to search for.
_CONVERTED = (
    rf"(?s)x(?<=[Dd]ex)(?:terity)?{_NUMBER}.{{0,400}}?\b(?i:kno(?:wledge)?|per(?:ception)?){_NUMBER}",
    rf"(?s)DEX(?:TERITY)?{_NUMBER}.{{0,400}}?\b(?:KNO(?:WLEDGE)?|PER(?:CEPTION)?){_NUMBER}",
    rf"(?s)verability{_GAP}\+[0-9]{{1,2}}\b.{{0,200}}?\b(?i:hull|body strength){_NUMBER}",
    rf"All (?:stats are|attributes){_NUMBER}",
    rf"Statistic Total{_NUMBER}",
)
_CONVERTED_TABLE = re.compile(
    r"(?i)\b(?:dex|dexterity|hull)\b ?[\t|][^\n]{0,300}\n.{0,600}?[\t|] ?-?[0-9]{1,2}\b", re.DOTALL
)


def cast_data(data: bytes, name: str, *, fixes: Fixes | None = None, **reading: Any) -> Cast:
    """Returns the cast of any book, or of Foundry records. `reading` has the options of `read_book`."""
    if is_archive(data):
        return cast_collection(name, data, fixes=fixes, **reading)
    return run_on_file(Job(cast_book, cast_foundry), data, name, fixes, reading)


def cast_collection(
    name: str, data: bytes | None = None, *, fixes: Fixes | None = None, **reading: Any
) -> Cast:
    """Returns one cast of all the books in a folder or a zip. One that cannot be read gives a warning."""
    casts, errors = run_on_collection(Job(cast_book, cast_foundry), data, name, fixes, reading)
    return Cast(
        tuple(replace(one, book=book) for book, cast in casts for one in cast.members),
        (*errors, *(f"{book}: {warning}" for book, cast in casts for warning in cast.warnings)),
    )


def cast_book(book: Book, contents: Contents | None = None) -> Cast:
    """Returns the cast of a book that is already read. Give its `contents` if they are at hand."""
    document = book.document
    cast = Cast() if document.converted else cast_of(contents or contents_of(book))
    converted = document.converted or any(re.search(sign, document.text) for sign in _CONVERTED)
    if not any(map(_is_rated, cast.members)) and (
        converted or (not book.findings and _CONVERTED_TABLE.search(document.text))
    ):
        raise SwodesError(
            f"{book.name}: is already converted, and a cast is lifted from dice codes. Use the original."
        )
    partly = ["Some stat blocks are already converted, and were not lifted. Use the original for those."]
    return replace(cast, warnings=(*document.warnings, *cast.warnings, *(partly if converted else ())))


def _is_rated(lifted: Lifted) -> bool:
    """Returns whether it had dice. A ship's labels are found even when its numbers are converted."""
    return not isinstance(lifted.member, Vehicle) or lifted.member.hull is not None
