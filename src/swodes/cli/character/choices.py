"""Reading a player's choices, from options or from the dialogue."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from swodes.cli.character.common import say
from swodes.files.character import read_member
from swodes.files.character_data import kind_of
from swodes.files.safe import read_whole
from swodes.rules.character import Species
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MOST_PDF

_PAIR = re.compile(r"([^=]*[^=\s])(?:\s*=\s*|\s+)([-+]?[0-9]{1,20})")


def parse_numbers(texts: Iterable[str], example: str) -> dict[str, int]:
    """`blaster=7, first aid 3` as names and numbers."""
    numbers = {}
    for part in filter(None, map(str.strip, ",".join(texts).split(","))):
        pair = _PAIR.fullmatch(part)
        if not pair:
            raise SwodesError(f"{quoted(part)} is not a name and a whole number. Write it like: {example}")
        if pair[1] in numbers:
            raise SwodesError(f"{quoted(pair[1])} is given twice. Give it once.")
        numbers[pair[1]] = int(pair[2])
    return numbers


def find_species(text: str, book: Path | None = None) -> Species | str:
    """A species from its file or from a book; failing that, the text is only its name."""
    text = text.strip()
    if book is not None:
        return _from_book(book, text)
    if text.lower().endswith(".toml"):
        member = read_member(Path(text))
        if not isinstance(member, Species):
            raise SwodesError(f"{text}: is a {kind_of(member)}, not a species.")
        return member
    if os.path.isfile(text) or re.search(r"\.[A-Za-z]{2,4}$", text):  # noqa: PTH113 - it never raises
        return _from_book(Path(text), "")
    return text


def _from_book(book: Path, name: str) -> Species:
    from swodes.books.cast import cast_data

    cast = cast_data(read_whole(book, MOST_PDF), str(book))
    every = [
        (lifted.member, lifted.problems) for lifted in cast.members if isinstance(lifted.member, Species)
    ]
    if not every:
        raise SwodesError(f"{book}: has no species with ranges such as 2D/4D. Give base scores instead.")
    found = [pair for pair in every if pair[0].name.casefold() == name.casefold()]
    found = found or [pair for pair in every if name.casefold() in pair[0].name.casefold()]
    if len(found) != 1:
        names = [species.name for species, _ in found or every]
        listed = ", ".join(names[:20]) + (f" and {len(names) - 20} more" if len(names) > 20 else "")
        if len(names) > len(set(names)) == 1:
            raise SwodesError(f"{book}: has {names[0]} more than once. Use one's file from `swodes cast -o`.")
        raise SwodesError(f"{book}: choose one of its species with --species NAME --book FILE: {listed}.")
    species, problems = found[0]
    for problem in problems:
        say(f"Warning: {species.name}: {problem}", err=True)
    return species
