"""Tells Foundry VTT records and packs from other JSON and YAML, and lifts their actors and items."""

import re
from contextlib import suppress
from typing import Any

from swodes.books.foundry_record import (
    PEOPLE,
    POWER,
    SKILLS,
    TEMPLATE,
    THINGS,
    VEHICLES,
    FoundryRecord,
    at,
    system_of,
    text_at,
)
from swodes.documents.decoding import check_size, decode
from swodes.documents.source_map import listed
from swodes.entries.results import Cast, Catalogue, CatalogueEntry
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MOST_NESTING, MOST_TEXT

_YAML_KEY = re.compile(rb"(?m)^(?:- |  |    )?(?:system|data):\s")
_GAME = "game system"  # the key under which a record is given the name of its compendium's system
_FOLDER = "#[CF_tempEntity]"  # the name of a record that stands for a folder in an older compendium
# Fields that only the OpenD6 system's records have.
_OWN_FIELDS = ("toughness.score", "equipped.value", "skills.channel.value", "damage.score", "pr")


def is_foundry(data: bytes) -> bool:
    """Returns whether the file is a Foundry record or pack, which `cast` reads and `convert` cannot."""
    return len(data) <= MOST_TEXT and any(map(_is_record, _records(data)[0]))


def cast_foundry(data: bytes) -> Cast:
    records, warnings = _latest(data)
    members, others = [], []
    for record in records:
        if _is_record(record) and record["type"] in (*PEOPLE, *VEHICLES):
            members.append(FoundryRecord(record).lifted())
        else:
            others.append(quoted(text_at(record, "name") or "a record with no name"))
    if others:
        warnings.append(f"Not lifted, as only characters and vehicles are: {listed(others)}.")
    return Cast(tuple(members), tuple(warnings))


def catalogue_foundry(data: bytes) -> Catalogue:
    """Returns the weapons, armour, gear and Force powers that are records of their own."""
    records, warnings = _latest(data)
    readers = (
        FoundryRecord(one) for one in records if text_at(one, "type") in THINGS and text_at(one, "name")
    )
    items = (CatalogueEntry(reader.thing(), doubts=tuple(reader.doubts)) for reader in readers)
    return Catalogue(tuple(items), warnings=tuple(warnings))


def _latest(data: bytes) -> tuple[list[Any], list[str]]:
    """Returns the records that stand, and warnings. A later line with the same id replaces or deletes one."""
    check_size(len(data))
    records, warnings = _records(data)
    latest = {text_at(record, "_id") or index: record for index, record in enumerate(records)}
    kept = (one for one in latest.values() if not at(one, "$$deleted") and at(one, "name") != _FOLDER)
    return list(kept), warnings


def _records(data: bytes) -> tuple[list[Any], list[str]]:
    """Returns the file's records, and a warning for each line that is damaged."""
    head = data[:20_000].replace(b"\0", b"")
    is_json = head.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")[:1] in (b"{", b"[")
    if not (is_json or (_YAML_KEY.search(head) and not data.startswith((b"%PDF", b"PK")))):
        return [], []
    try:
        text = decode(data).text
    except SwodesError:  # whoever opens it as a book says why
        return [], []
    if not is_json:
        return _yaml_records(text), []
    return _json_records(text) if '"system"' in text or '"data"' in text else ([], [])


def _json_records(text: str) -> tuple[list[Any], list[str]]:
    """Returns the records of one JSON value, or of a pack, in which each record starts a line."""
    import json

    try:
        return _unwrapped(json.loads(text)), []
    except (ValueError, RecursionError):
        records, warnings, line = [], [], 1
    for part in re.split(r"\n(?= ?\{)", text):
        rest = part.strip()
        with suppress(ValueError, RecursionError):
            record, end = json.JSONDecoder().raw_decode(rest)
            records.append(record)
            rest = rest[end:].lstrip()
        if rest:
            number = line + part.count("\n", 0, part.rindex(rest))
            warnings.append(f"Line {number} is damaged and was not lifted. Export the pack again.")
        line += part.count("\n") + 1
    return records, warnings


def _unwrapped(value: object) -> list[Any]:
    """Returns the records that a value holds: itself, those of a list, or those of a compendium's export."""
    if isinstance(value, list):
        return value
    if not text_at(value, "package") or not isinstance(items := at(value, "items"), list):
        return [value]
    system = text_at(value, "metadata.system") or text_at(value, "source.system")
    return [item | {_GAME: system} if isinstance(item, dict) else item for item in items]


def _yaml_records(text: str) -> list[Any]:
    """Returns the records of each document. Damage is left for the YAML reader to report."""
    import yaml

    loader, depth = getattr(yaml, "CSafeLoader", yaml.SafeLoader), 0
    try:
        for event in yaml.parse(text, loader):  # libyaml's loader overflows its stack on deep nesting
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MOST_NESTING:
                return []
        documents = list(yaml.load_all(text, loader))
    except (yaml.YAMLError, ValueError, RecursionError):
        return []
    return [record for one in documents if one for record in _unwrapped(one)]


def _is_record(record: object) -> bool:
    """Returns whether it has one of the system's own fields. Other records have names and types too."""
    system, kind = system_of(record), text_at(record, "type")
    if not (text_at(record, "name") and kind):
        return False
    return (
        isinstance(at(system, "attributes.agi"), int | str if kind == TEMPLATE else dict)
        or any(at(system, path) is not None for path in _OWN_FIELDS)
        or (kind == POWER and "description" in system)
        or text_at(system, "label").startswith("OD6S.")
        or text_at(record, _GAME) == "od6s"
        or (kind in SKILLS and "attribute" in system and "base" in system)
    )
