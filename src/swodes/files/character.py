"""The TOML file of a character, a vehicle or a species. A player's comments and layout survive a change."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from swodes.documents.decoding import decode
from swodes.files.character_data import as_character, field_name, from_dict, kind_of, to_dict
from swodes.files.safe import read_whole, write_whole
from swodes.rules import skills
from swodes.rules.character import CastMember, Character
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.rules.limits import MB

MOST_BYTES = 5 * MB

_COMMENTS = {
    "skills": "A skill that is not listed rolls at its statistic.",
    "creation": "The budget that `swodes character check` holds this character to.",
    "ledger": "Every award and purchase. The points add up to skill_points.",
    "credit_ledger": "Every payment, in and out. They add up to credits.",
}
_GEAR_HELP = """\
# To add a weapon, armour or gear, copy one of these and take away each "# ".
# [[weapons]]
# name = "Blaster pistol"
# skill = "blaster"
# damage = 9
#
# [[armour]]
# name = "Padded vest"
# physical = 4
# energy = 1
#
# [[gear]]
# name = "Tool roll"
# bonus = 4
# skills = ["droid repair"]"""


class NotToml(SwodesError):
    """The file is no text at all, so it may be a book."""


def read_member(path: Path) -> CastMember:
    data = read_whole(path, MOST_BYTES)
    with prefix_errors(path):
        return from_toml(data)


def read_character(path: Path) -> Character:
    member = read_member(path)
    with prefix_errors(path):
        return as_character(member)


def write_member(path: Path, member: CastMember, *, replace: bool = False) -> None:
    write_whole(path, to_toml(member).encode(errors="replace"), replace=replace)


def update_file(path: Path, character: Character) -> None:
    """Changes in the file only what has changed in the character."""
    data = read_whole(path, MOST_BYTES)
    with prefix_errors(path):
        if not os.access(path, os.W_OK):
            raise SwodesError("is read-only. Allow writing to it, or work on a copy.")
        text = updated_toml(data, character)
    write_whole(path, text.encode(errors="replace"), replace=True)


def from_toml(source: str | bytes) -> CastMember:
    text = _unix(_decoded(source))
    if not text.strip():
        raise SwodesError("It is empty.")
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SwodesError(_syntax_message(str(error), text)) from error
    except (ValueError, RecursionError) as error:
        raise SwodesError(
            "A value is too long or nested too deep. Check that this is a character's file."
        ) from error
    try:
        return from_dict(data)
    except ValueError as error:  # a hexadecimal number too long for Python to print
        raise SwodesError("A number is far past the limit. Check that this is a character's file.") from error


def to_toml(member: CastMember) -> str:
    data = to_dict(member)
    blocks = [[f"# A SWODES {kind_of(member)}. Edit it freely: your comments are kept."]]
    for key, value in data.items():
        comment = [f"# {_COMMENTS[key]}"] if key in _COMMENTS else []
        if isinstance(value, dict):
            blocks.append([f"[{key}]", *comment, *_lines(value)])
        elif isinstance(value, list) and isinstance(value[0], dict):
            blocks += [
                [f"[[{key}]]", *(() if rank else comment), *_lines(row)] for rank, row in enumerate(value)
            ]
        else:
            blocks[0] += _lines({key: value})
    if isinstance(member, Character) and member.creation:
        blocks.append([_GEAR_HELP])
        blocks.sort(
            key=lambda block: {"[creation]": 1, "[[ledger]]": 2, "[[credit_ledger]]": 3}.get(block[0], 0)
        )
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def updated_toml(source: str | bytes, member: CastMember) -> str:
    """Returns an existing file's text, changed to hold `member`."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    text = _decoded(source)
    before, after = to_dict(from_toml(text)), to_dict(member)
    del before["version"]  # so that today's is written, whichever the file had
    try:
        document = tomlkit.parse(_unix(text).removesuffix("\n") + "\n")
        _update(document, before, after)
        changed = tomlkit.dumps(document)
        sound = to_dict(from_toml(changed)) == to_dict(from_dict(after))
    except (TOMLKitError, ValueError, SwodesError):
        from_dict(after)  # a value past a limit has a better message of its own
        sound = False
    if not sound:
        raise SwodesError("Its layout cannot be changed safely. Give each table a [heading] of its own.")
    return changed.replace("\n", "\r\n") if "\r\n" in text else changed


def _update(table: Any, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    import tomlkit

    top = isinstance(table, tomlkit.TOMLDocument)
    # The player may have written `Dex` or `"Skill Points"`.
    spelt = {
        read(key): key for read in (skills.usual_statistic, field_name, skills.tidy, str) for key in table
    }
    for name in before.keys() - after.keys():
        old = table.get(key := spelt.get(name, name))
        if isinstance(old, tomlkit.items.String) and old.trivia.comment:
            table[key] = ""  # emptied, since its comment would go with it
        else:
            table.pop(key, None)
    for name, value in after.items():
        key, old = spelt.get(name, name), before.get(name)
        if value == old:
            continue
        current = table.get(key)
        if isinstance(value, dict) and isinstance(current, Mapping):
            _update(current, old if isinstance(old, dict) else {"level": old}, value)
        elif isinstance(value, int) and isinstance(current, Mapping):  # a skill that was written in full
            _update(current, old if isinstance(old, dict) else {}, {"level": value})
        elif isinstance(value, list) and value and isinstance(value[0], dict) and (top or key in table):
            _update_rows(table, key, old or [], value)
        elif isinstance(value, dict) and top:
            table[key] = tomlkit.parse("\n".join([f"[{name}]", *_lines(value), ""]))[name]
        else:
            _put(table, key, tomlkit.value(_value(value)))


def _put(table: Any, key: str, value: object) -> None:
    from tomlkit.items import Table

    # Comments at a table's foot belong to the next heading, so a new key goes above them.
    body = table.value.body if isinstance(table, Table) and key not in table else []
    foot = []
    while any(name for name, _ in body) and body[-1][0] is None:
        foot.append(body.pop())
    table[key] = value
    body.extend(reversed(foot))


def _update_rows(table: Any, key: str, before: list[Any], after: list[Any]) -> None:
    import tomlkit
    from tomlkit.items import AoT

    if key not in table:
        table[key] = tomlkit.aot()
    rows = table[key]
    for row, old, new in zip(rows, before, after, strict=False):
        _update(row, old, new)
    for rank in reversed(range(len(after), len(before))):
        del rows[rank]
    for new in after[len(before) :]:
        if isinstance(rows, AoT):
            row = tomlkit.table()
            _update(row, {}, new)
            row.trivia.indent = "\n"
            rows.append(row)
        else:
            rows.append(tomlkit.value(_value(new)))


def _lines(table: Mapping[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value, tall=True)}" for key, value in table.items()]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_]+", key) else _value(key)


def _value(value: Any, *, tall: bool = False) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }"
    if tall and isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"    {_value(item)},\n" for item in value) + "]"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if tall and isinstance(value, str) and "\n" in value:
        return '"""\n' + "\n".join(_value(line)[1:-1] for line in value.split("\n")) + '"""'
    # JSON spells numbers, switches and text as TOML does, but for one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _decoded(source: str | bytes) -> str:
    if isinstance(source, str):
        return source.removeprefix("\ufeff")
    if len(source) > MOST_BYTES:
        raise SwodesError(f"It is past the limit of {MOST_BYTES // MB} MB for a character's file.")
    try:
        return decode(source).text
    except SwodesError as error:
        raise NotToml("It is not a TOML file.") from error


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _syntax_message(error: str, text: str) -> str:
    cause, _, place = error.rpartition(" (at ")
    lines = text.rstrip("\n").split("\n")
    number = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", place)) else len(lines)
    line = lines[number - 1][:200]
    if "overwrite" in cause or "twice" in cause:
        mend = "It is there twice. Keep one."
    elif line.lstrip().startswith("```"):
        mend = "Remove the ``` lines that a chat program put around it."
    elif re.search(r"[^\S \t]", line.partition('"')[0]):
        mend = "It has a no-break space, as text from a web page may. Type its spaces again."
    elif re.search(r"=\s*[-+]?\d+[Dd]", line):
        mend = "Write a number, not a dice code: the level 4D+2 is 11."
    elif re.search("[“”‘’]", line):
        mend = 'Use straight quotes, as in name = "Mara".'
    else:
        mend = 'Text, and a key with a space in it, go in quotes: name = "Mara", "first aid" = 6.'
    return f"line {number} is not valid TOML ({cause[:1].lower()}{cause[1:100]}). {mend}"
