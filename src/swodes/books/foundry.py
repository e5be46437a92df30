"""Tells Foundry VTT records and packs from other JSON and YAML, and lifts their actors and items."""

import re
from typing import Any

from swodes.books.foundry_record import (
    PEOPLE,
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
from swodes.entries.results import Cast, CatalogueEntry
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MOST_NESTING, MOST_TEXT

_YAML_KEY = re.compile(rb"(?m)^(?:- |  )?(?:system|data):\s")


def is_foundry(data: bytes) -> bool:
    """Whether the file is a Foundry record or pack, which `cast` reads and `convert` cannot."""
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
        warnings.append(f"Not lifted, as only characters and vehicles are: {', '.join(others)}.")
    return Cast(tuple(members), tuple(warnings))


def foundry_items(data: bytes) -> list[CatalogueEntry]:
    """The weapons, armour, gear and Force powers that are records of their own."""
    readers = (FoundryRecord(one) for one in _latest(data)[0] if _is_record(one) and one["type"] in THINGS)
    return [CatalogueEntry(reader.thing(), doubts=tuple(reader.doubts)) for reader in readers]


def _latest(data: bytes) -> tuple[list[Any], list[str]]:
    """A pack is a log: a later line with the same id replaces or deletes the earlier one."""
    check_size(len(data))
    records, warnings = _records(data)
    latest = {text_at(record, "_id") or index: record for index, record in enumerate(records)}
    return [record for record in latest.values() if not at(record, "$$deleted")], warnings


def _records(data: bytes) -> tuple[list[Any], list[str]]:
    """The file's records, and a warning for each line that is damaged."""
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
    """One record, a list of them, or one on each line."""
    import json

    try:
        whole = json.loads(text)
        return whole if isinstance(whole, list) else [whole], []
    except (ValueError, RecursionError):
        records, warnings = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                records.append(json.loads(line))
        except (ValueError, RecursionError):
            warnings.append(f"Line {number} is damaged and was not lifted. Export the pack again.")
    return records, warnings


def _yaml_records(text: str) -> list[Any]:
    """One record, a list of them, or one in each document. Damage is left for the YAML reader to report."""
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
    return [record for one in documents if one for record in (one if isinstance(one, list) else [one])]


def _is_record(record: object) -> bool:
    """Other records may have a name, a type and data too, so look for the system's own fields."""
    system, kind = system_of(record), text_at(record, "type")
    if not (text_at(record, "name") and kind):
        return False
    return (
        isinstance(at(system, "attributes.agi"), int | str if kind == TEMPLATE else dict)
        or at(system, "toughness.score") is not None
        or at(system, "equipped.value") is not None
        or at(system, "skills.channel.value") is not None
        or (kind in SKILLS and "attribute" in system and "base" in system)
    )
