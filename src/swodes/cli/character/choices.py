"""Reading a player's choices, from options or from the dialogue."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from swodes.cli.character.common import say
from swodes.files.character import read_member
from swodes.files.character_data import kind_of
from swodes.files.safe import read_whole
from swodes.rules.character import CastMember, Character, Species
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MOST_PDF

_MOST_NAMED = 20
_NONE_FOUND = {
    "species": "species with ranges such as 2D/4D. Give base scores instead.",
    "template": "template: a starting character whose skills are listed with no dice.",
}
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
    if book is None and not _names_a_file(text):
        return text
    return cast(Species, _find("species", text, book))


def find_template(text: str, book: Path | None = None) -> Character:
    """A template from its file, or by its name from a book."""
    text = text.strip()
    if book is None and not _names_a_file(text):
        raise SwodesError(
            f"Say where the template {quoted(text)} is, with --book FILE. Or give its .toml file."
        )
    return cast(Character, _find("template", text, book))


def _names_a_file(text: str) -> bool:
    return os.path.isfile(text) or bool(re.search(r"\.[A-Za-z]{2,4}$", text))  # noqa: PTH113 - it never raises


def _kind(member: CastMember) -> str:
    return "template" if isinstance(member, Character) and member.template else kind_of(member)


def _find(kind: str, text: str, book: Path | None) -> CastMember:
    if book is not None:
        return _from_book(kind, book, text)
    if not text.lower().endswith(".toml"):
        return _from_book(kind, Path(text), "")
    member = read_member(Path(text))
    if _kind(member) != kind:
        mend = (
            " To use it as one, put template = true at its top."
            if kind == "template" and isinstance(member, Character)
            else ""
        )
        raise SwodesError(f"{text}: is a {_kind(member)}, not a {kind}.{mend}")
    return member


def _from_book(kind: str, book: Path, name: str) -> CastMember:
    from swodes.books.cast import cast_data

    every = [
        one for one in cast_data(read_whole(book, MOST_PDF), str(book)).members if _kind(one.member) == kind
    ]
    if not every:
        raise SwodesError(f"{book}: has no {_NONE_FOUND[kind]}")
    found = [one for one in every if one.member.name.casefold() == name.casefold()]
    found = found or [one for one in every if name.casefold() in one.member.name.casefold()]
    if len(found) != 1:
        names = [one.member.name for one in found or every]
        listed = ", ".join(names[:_MOST_NAMED]) + (
            f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
        )
        if len(names) > len(set(names)) == 1:
            raise SwodesError(f"{book}: has {names[0]} more than once. Use one's file from `swodes cast -o`.")
        plural = kind.removesuffix("s") + "s"
        raise SwodesError(f"{book}: choose one of its {plural} with --{kind} NAME --book FILE: {listed}.")
    member, problems = found[0].member, found[0].problems
    for problem in problems:
        say(f"Warning: {member.name}: {problem}", err=True)
    return member
