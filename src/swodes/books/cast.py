"""Lift the cast of a file: bytes -> text with places -> findings -> stat blocks."""

import re
from dataclasses import replace

from swodes.books.convert import Book, Fixes, naming, read_book, refuse_unmatched
from swodes.books.foundry import cast_foundry, is_foundry
from swodes.documents.document import Progress
from swodes.reading.blocks import Cast, lift
from swodes.rules.errors import SwodesError

_NUMBER = r"[\s:*'\"|]{1,6}[-+]?[0-9]{1,2}(?![0-9]| ?[DdWw]\b|[DdWw])"
# A rating that is a plain number, with another close behind it.
_CONVERTED = re.compile(
    rf"(?:DEX(?:TERITY)?|[Dd]ex(?:terity)?){_NUMBER}.{{0,400}}?\b(?i:kno|knowledge|per|perception|str|strength){_NUMBER}"
    rf"|[Mm]aneuverability{_NUMBER}.{{0,200}}?\b(?i:hull|body strength){_NUMBER}"
    rf"|All (?:stats are|attributes){_NUMBER}|Statistic Total{_NUMBER}",
    re.DOTALL,
)
_CONVERTED_TABLE = re.compile(
    r"(?i)\b(?:dex|dexterity|hull)\b ?[\t|][^\n]{0,300}\n.{0,600}?[\t|] ?-?[0-9]{1,2}\b", re.DOTALL
)


def cast_data(
    data: bytes,
    name: str,
    *,
    fixes: Fixes | None = None,
    encoding: str | None = None,
    password: str | None = None,
    ocr: bool = False,
    progress: Progress | None = None,
) -> Cast:
    """The cast of a file of any format that `convert` reads, or of a Foundry record or pack."""
    if is_foundry(data):
        with naming(name):
            refuse_unmatched(fixes, ())
            return cast_foundry(data)
    book = read_book(
        data, name, fixes=fixes, encoding=encoding, password=password, ocr=ocr, progress=progress
    )
    with naming(name):
        refuse_unmatched(fixes, book.findings)
    return cast_book(book)


def cast_book(book: Book) -> Cast:
    """The cast of a book that is already read."""
    document = book.document
    cast = Cast() if document.converted else lift(document.text, book.findings, cells=document.cells)
    converted = document.converted or _CONVERTED.search(document.text)
    if not cast.members and (converted or (not book.findings and _CONVERTED_TABLE.search(document.text))):
        raise SwodesError(
            f"{book.name}: is already converted, and a cast is lifted from dice codes. Use the original."
        )
    partly = ["Some stat blocks are already converted, and were not lifted. Use the original for those."]
    return replace(cast, warnings=(*document.warnings, *cast.warnings, *(partly if converted else ())))
