"""Sheets, cards and the GM's reference as PDF. Text reaches the layouts as JSON, so it stays text."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from swodes.printing.cards import card_data
from swodes.printing.portraits import portrait_svg
from swodes.printing.reference import reference_data
from swodes.printing.sheet import sheet_data
from swodes.printing.vehicle_sheet import PresentDamage, vehicle_sheet_data
from swodes.rules.character import CastMember, Character, Vehicle
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.gear import belongings
from swodes.rules.house import HouseRules
from swodes.rules.limits import MB

PAPERS = {"a4": "a4", "letter": "us-letter"}
MOST_PRINTED = 2_000  # cards, or lines of a sheet or a table
MOST_PRINTED_TEXT = 1_500_000

_LAYOUTS = Path(__file__).with_name("layouts")
# Only our own font and those inside typst, so that a page is the same on every computer.
_SOURCES: dict[str, Any] = {
    "root": _LAYOUTS,
    "font_paths": [_LAYOUTS.with_name("fonts")],
    "ignore_system_fonts": True,
}
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_LONG_WORD = re.compile(r"\S{32}(?=\S)")
_MINUS = re.compile(r"(?<![^\s(/])-(?=[0-9])")
_SHOWN_MISSING = 12


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    warnings: tuple[str, ...] = ()


def sheet(
    character: Character | None,
    *,
    paper: str = "a4",
    rules: HouseRules | None = None,
    portrait: bytes | None = None,
) -> Printed:
    """Returns a character's sheet, or with None a blank one. `portrait` is a JPEG."""
    data = sheet_data(character, rules or HouseRules())
    if character:
        lists = (
            character.skills,
            character.weapons,
            character.armour,
            character.gear,
            character.abilities,
            character.powers,
        )
        check_printable(data, sum(map(len, lists)), "skills and belongings")
    return print_layout("sheet", data, paper, [(character, portrait)] if character and portrait else ())


def vehicle_sheet(
    vehicle: Vehicle, damage: PresentDamage | None = None, *, paper: str = "a4", portrait: bytes | None = None
) -> Printed:
    """Returns a vehicle's sheet. With no `damage` it is whole. `portrait` is a JPEG."""
    data = vehicle_sheet_data(vehicle, damage)
    rows = len(vehicle.weapons) + len(vehicle.details) + len(belongings(vehicle.hold))
    check_printable(data, rows, "weapons, details and belongings")
    return print_layout("vehicle_sheet", data, paper, [(vehicle, portrait)] if portrait else ())


def cards(
    members: Iterable[CastMember], *, paper: str = "a4", portraits: Sequence[bytes | None] = ()
) -> Printed:
    """Returns a card for each member. `portraits`, if given, has a JPEG or None for each in turn."""
    members = list(members)
    listed = [card_data(member) for member in members]
    if not listed:
        raise SwodesError("There is nobody to print a card for.")
    check_printable(listed, len(listed), "cards")
    return print_layout(
        "cards", {"cards": listed}, paper, list(zip(members, portraits, strict=bool(portraits)))
    )


def reference(rules: HouseRules, *, paper: str = "a4") -> Printed:
    return print_layout("reference", reference_data(rules), paper)


def check_printable(data: object, count: int, things: str) -> None:
    """Refuses more than typst can set. It holds every page in memory, and aborts when that runs out."""
    if count > MOST_PRINTED:
        raise SwodesError(
            f"{count:,} {things} are past the limit of {MOST_PRINTED:,} for one PDF. Print fewer at a time."
        )
    if len(json.dumps(data, ensure_ascii=False)) > MOST_PRINTED_TEXT:
        raise SwodesError(
            f"These {things} are past the limit of {MOST_PRINTED_TEXT / MB} MB of text for one PDF. "
            "Print fewer at a time."
        )


def print_layout(
    layout: str,
    data: Mapping[str, object],
    paper: str,
    portraits: Sequence[tuple[CastMember, bytes | None]] = (),
) -> Printed:
    """Typesets one of the files in layouts/ with that data."""
    import typst

    if paper.lower() not in PAPERS:
        raise SwodesError(f"{quoted(paper)} is not a paper size. Choose {' or '.join(PAPERS)}.")
    text = json.dumps(_typeset({**data, "paper": PAPERS[paper.lower()]}), ensure_ascii=False)
    pictures = [portrait_svg(jpeg, member) if jpeg else None for member, jpeg in portraits]
    unreadable = (
        f"The portrait of {member.name} could not be read, and was left out."
        for (member, jpeg), picture in zip(portraits, pictures, strict=True)
        if jpeg and not picture
    )
    inputs = {"data": text, "portraits": json.dumps(pictures)}
    pdf = typst.compile(_LAYOUTS / f"{layout}.typ", sys_inputs=inputs, **_SOURCES)
    return Printed(pdf, (*_font_warnings(text), *unreadable))


def _typeset(value: object) -> object:
    if isinstance(value, str):
        text = unicodedata.normalize("NFC", value.encode(errors="replace").decode())
        # A word too long for its box needs somewhere to break.
        return _LONG_WORD.sub("\\g<0>\u200b", _MINUS.sub("−", _CONTROLS.sub(" ", text)))
    if isinstance(value, Mapping):
        return {key: _typeset(item) for key, item in value.items()}
    return [_typeset(item) for item in value] if isinstance(value, list | tuple) else value


def _font_warnings(text: str) -> tuple[str, ...]:
    import typst

    unusual = [
        letter for letter in dict.fromkeys(text) if letter > "\u017f" and letter not in "−–—‘’“”\u200b"
    ]
    if not unusual:
        return ()
    missing = json.loads(
        typst.query(
            _LAYOUTS / "missing.typ",
            "<missing>",
            field="value",
            one=True,
            sys_inputs={"data": json.dumps(unusual)},
            **_SOURCES,
        )
    )
    if not missing:
        return ()
    shown = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing[:_SHOWN_MISSING])
    more = f" and {len(missing) - _SHOWN_MISSING} more" if len(missing) > _SHOWN_MISSING else ""
    return (
        f"The fonts lack {shown}{more}. Each prints as an empty box: respell it, or write it in by hand.",
    )
