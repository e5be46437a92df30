"""Tells Foundry VTT records and packs from other JSON, and lifts their actors."""

from typing import Any

from swodes.books.foundry_actor import PEOPLE, SKILLS, VEHICLES, Actor, at, system_of, text_at
from swodes.entries.lifted import Cast
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MB, MOST_TEXT


def is_foundry(data: bytes) -> bool:
    """Whether the file is a Foundry record or pack, which `cast` reads and `convert` cannot."""
    return any(map(_is_record, _records(data)[0]))


def cast_foundry(data: bytes) -> Cast:
    if len(data) > MOST_TEXT:
        raise SwodesError(f"is past the limit of {MOST_TEXT // MB} MB of text. Split it into smaller packs.")
    records, warnings = _records(data)
    # A pack is a log: a later line with the same id replaces or deletes the earlier one.
    latest = {text_at(record, "_id") or index: record for index, record in enumerate(records)}
    members, others = [], []
    for record in latest.values():
        if _is_record(record) and record["type"] in (*PEOPLE, *VEHICLES):
            members.append(Actor(record).lifted())
        elif not at(record, "$$deleted"):
            others.append(quoted(text_at(record, "name") or "a record with no name"))
    if others:
        warnings.append(f"Not lifted, as only characters and vehicles are: {', '.join(others)}.")
    return Cast(tuple(members), tuple(warnings))


def _records(data: bytes) -> tuple[list[Any], list[str]]:
    """One record, a list of them, or one on each line; and a warning for each line that is damaged."""
    if data[:400].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] not in (b"{", b"["):
        return [], []
    import json

    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        text = data.decode("cp1252", "replace")
    if '"system"' not in text and '"data"' not in text:
        return [], []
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


def _is_record(record: object) -> bool:
    """Other JSON may have a name, a type and data too, so look for the system's own fields."""
    if not (text_at(record, "name") and text_at(record, "type")):
        return False
    system = system_of(record)
    return (
        isinstance(at(system, "attributes.agi"), dict)
        or at(system, "toughness.score") is not None
        or at(system, "equipped.value") is not None
        or (text_at(record, "type") in SKILLS and "attribute" in system and "base" in system)
    )
