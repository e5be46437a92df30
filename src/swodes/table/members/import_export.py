"""Characters in and out of a campaign: pasted text, their TOML files, and paper."""

import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from swodes.books.cast import cast_data
from swodes.documents.decoding import decode
from swodes.documents.zip_file import ZipReader
from swodes.files.character import from_toml, to_toml, updated_toml
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.rules.limits import MB
from swodes.table.books.commands import member_of
from swodes.table.core.member import Member

MOST_ARCHIVE = 50 * MB

# What the GM has still to check of a sheet goes with it, as comments at the top of its file.
_TO_CHECK = "# To check: "
_UNKNOWN_BOOK = "unknown"
_CHECK_LINES = re.compile(rf"(?:{_TO_CHECK}.*\n)*")


def read_members(text: str) -> list[Member]:
    """The members in a swodes file, in stat blocks or in a Foundry record."""
    if re.search(r"(?mi)^[ \t]*(?:name|version|kind)[ \t]*=|^\[statistics\]", text):
        return [_from_file(text)]
    members = [member_of(lifted) for lifted in cast_data(text.encode(errors="replace"), "The text").members]
    if not members:
        raise SwodesError("No character was found there. Give a swodes .toml file or a stat block.")
    return members


def read_archive(packed: bytes, name: str) -> list[Member]:
    """Returns the members in a zip from `export_archive`. One file that cannot be read refuses them all."""
    with prefix_errors(name):
        archive, members = ZipReader(packed), []
        for file in archive.members:
            path = PurePosixPath(file.filename.replace("\\", "/"))
            if file.is_dir() or path.name.startswith(".") or path.name in ("Thumbs.db", "desktop.ini"):
                continue
            with prefix_errors(path):
                if path.suffix.lower() != ".toml":
                    raise SwodesError("is no character's file. Take it out, or add the zip on Books.")
                member = _from_file(decode(archive.read(file)).text)
            members.append(replace(member, party=path.parent.name == "party"))
        if not members:
            raise SwodesError("holds no characters.")
    return members


def _from_file(text: str) -> Member:
    sheet, comments = from_toml(text), _CHECK_LINES.match(text)
    assert comments
    problems = tuple(line.removeprefix(_TO_CHECK) for line in comments[0].splitlines())
    # They may quote a book, and players are not shown the problems of a member that is from one.
    book = _UNKNOWN_BOOK if problems else ""
    return Member.of(sheet, toml=text[comments.end() :], problems=problems, book=book)


def export_member(member: Member) -> bytes:
    lines = (re.sub(r"[\s\x00-\x1f\x7f]+", " ", problem) for problem in member.problems)
    comments = "".join(f"{_TO_CHECK}{line}\n" for line in lines)
    sheet = updated_toml(member.toml, member.sheet) if member.toml else to_toml(member.sheet)
    return (comments + sheet).encode(errors="replace")


def file_stem(member: Member) -> str:
    return re.sub(r"[\W_]+", "-", member.name.lower()).strip("-")[:60] or member.kind


def export_archive(members: Iterable[Member]) -> bytes:
    packed, taken = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as files:
        for member in members:
            stem, copy = f"{'party' if member.party else 'cast'}/{file_stem(member)}", 1
            name = stem
            while name in taken:
                copy += 1
                name = f"{stem}-{copy}"
            taken.add(name)
            files.writestr(f"{name}.toml", export_member(member))
    return packed.getvalue()
