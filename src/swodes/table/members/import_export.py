"""Characters in and out of a campaign: pasted text, their TOML files, and paper."""

import io
import re
import zipfile
from collections.abc import Iterable

from swodes.books.cast import cast_data
from swodes.files.character import from_toml, to_toml, updated_toml
from swodes.rules.errors import SwodesError
from swodes.table.books.commands import member_of
from swodes.table.core.member import Member


def read_members(text: str) -> list[Member]:
    """The members in a swodes file, in D6 stat blocks or in a Foundry record."""
    if re.search(r"(?mi)^[ \t]*(?:name|version|kind)[ \t]*=|^\[statistics\]", text):
        return [Member.of(from_toml(text), toml=text)]
    members = [member_of(lifted) for lifted in cast_data(text.encode(errors="replace"), "The text").members]
    if not members:
        raise SwodesError("No character was found there. Give a swodes .toml file or a D6 stat block.")
    return members


def export_member(member: Member) -> bytes:
    return (updated_toml(member.toml, member.sheet) if member.toml else to_toml(member.sheet)).encode()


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
