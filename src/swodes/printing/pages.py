"""Sheets, cards and the GM's reference as PDF. Text reaches the layouts as JSON, so it stays text."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from swodes.printing.cards import card_data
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
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_LONG_WORD = re.compile(r"\S{32}(?=\S)")
_MINUS = re.compile(r"(?<![^\s(/])-(?=[0-9])")
_SHOWN_MISSING = 12


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    warnings: tuple[str, ...] = ()


def sheet(character: Character | None, *, paper: str = "a4", rules: HouseRules | None = None) -> Printed:
    """Returns a character's sheet, or with None a blank one."""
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
    return print_layout("sheet", data, paper)


def vehicle_sheet(vehicle: Vehicle, damage: PresentDamage | None = None, *, paper: str = "a4") -> Printed:
    """Returns a vehicle's sheet. With no `damage` it is whole."""
    data = vehicle_sheet_data(vehicle, damage)
    rows = len(vehicle.weapons) + len(vehicle.details) + len(belongings(vehicle.hold))
    check_printable(data, rows, "weapons, details and belongings")
    return print_layout("vehicle_sheet", data, paper)


def cards(members: Iterable[CastMember], *, paper: str = "a4") -> Printed:
    listed = [card_data(member) for member in members]
    if not listed:
        raise SwodesError("There is nobody to print a card for.")
    check_printable(listed, len(listed), "cards")
    return print_layout("cards", {"cards": listed}, paper)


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


def print_layout(layout: str, data: Mapping[str, object], paper: str) -> Printed:
    """Typesets one of the files in layouts/ with that data."""
    import typst

    if paper.lower() not in PAPERS:
        raise SwodesError(f"{quoted(paper)} is not a paper size. Choose {' or '.join(PAPERS)}.")
    text = json.dumps(_typeset({**data, "paper": PAPERS[paper.lower()]}), ensure_ascii=False)
    # Only the fonts inside typst, so that a page is the same on every computer.
    pdf = typst.compile(
        _LAYOUTS / f"{layout}.typ", root=_LAYOUTS, ignore_system_fonts=True, sys_inputs={"data": text}
    )
    return Printed(pdf, _font_warnings(text))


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
            root=_LAYOUTS,
            ignore_system_fonts=True,
            sys_inputs={"data": json.dumps(unusual)},
        )
    )
    if not missing:
        return ()
    shown = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing[:_SHOWN_MISSING])
    more = f" and {len(missing) - _SHOWN_MISSING} more" if len(missing) > _SHOWN_MISSING else ""
    return (
        f"The fonts lack {shown}{more}. Each prints as an empty box: respell it, or write it in by hand.",
    )
