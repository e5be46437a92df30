"""Reads one weapon, armour, piece of gear or sensor from a line that the user typed."""

import re
from dataclasses import replace

from swodes.entries.entry import Entry, Field, Title, unlabelled
from swodes.entries.excerpt import Excerpt
from swodes.entries.rated_text import RatedText
from swodes.entries.read.account import Account
from swodes.entries.read.armour import read_armour
from swodes.entries.read.belongings import read_thing, split_item
from swodes.entries.read.quantity import take_quantity
from swodes.entries.read.vehicle import read_sensors
from swodes.entries.read.weapon import STRENGTH_PLUS, read_weapon
from swodes.reading.numbers.reader import with_numbers
from swodes.reading.reader import read
from swodes.rules.character import Armour, Item, Sensor, Weapon
from swodes.rules.errors import SwodesError, quoted
from swodes.text.shown import shown_text
from swodes.text.structure import Block, Structure

# A line that opens like this is a weapon's figures, with no name.
_FIGURES_ALONE = re.compile(
    r"(?i)(?:(?:damage|stun|max|at most)(?:imum)?[ :.]*)?-?[0-9/-]+(?: stun| damage)?(?:[,;)]| \(|\Z)"
)


def split_quantity(line: str) -> tuple[str, int]:
    """Returns the line for one item, and how many the line says, as in `3 grenades (5D)` or `medpac (3)`."""
    _, typed = _read_under("Equipment", line)
    name, description = split_item(typed)
    one, description, count = take_quantity(name.text, description)
    if (one, count) == (name.text, 1):
        return line, 1
    return f"{one} ({description.text})" if description else one, count


def parse_item(line: str) -> Item:
    """Returns the thing in a line of equipment, such as `Macrobinoculars (+1D to search)`."""
    account, name, parts = _name_and_parts("Equipment", line)
    return replace(read_thing(account, name, parts, "equipment"), name=name)


def parse_weapon(line: str, *, mounted: bool = False) -> Weapon:
    """Returns the weapon in `Vibro-ax (STR+3D, max 7D)`. Given its figures alone, it has no name."""
    account, name, parts = _name_and_parts("Weapons", line)
    weapon = replace(read_weapon(account, name, parts, mounted=mounted), name=name)
    if weapon.damage is None and weapon.stun is None and _has_figures(weapon.notes):
        raise SwodesError(f"{quoted(line)} gives no damage. Write it as 9, STR+4 or 13 stun.")
    return weapon


def parse_armour(line: str) -> Armour:
    """Returns the armour in `Blast vest (+1D physical, +1 energy)`. Figures alone give it no name."""
    account, name, parts = _name_and_parts("Armour", line)
    armour = read_armour(account, name, parts)
    said = parts[0].value.converted() if parts else ""
    if (not armour and _has_figures(said)) or any(not doubt.id for doubt in account.doubts()):
        raise SwodesError(
            f"{quoted(line)} does not say what it protects against. Write +1D physical, +1 energy."
        )
    return replace(armour or Armour("", notes=said), name=name)


def parse_sensor(line: str) -> Sensor:
    """Returns the sensor in `Passive: 10/0D`, or in a mode alone."""
    sensors, _ = read_sensors(*_read_under("Sensors", line))
    if not sensors and _has_figures(line):
        raise SwodesError(f"{quoted(line)} is not a sensor. Write it as Scan: 50/1D.")
    return sensors[0] if sensors else Sensor(line.strip().lower(), "", 0)


def _has_figures(text: str) -> bool:
    return any(map(str.isdigit, text))


def _name_and_parts(label: str, line: str) -> tuple[Account, str, list[Field]]:
    is_damage = label == "Weapons" and _FIGURES_ALONE.match(line.strip())
    account, typed = _read_under("Damage" if is_damage else label, line)
    is_figures = is_damage or STRENGTH_PLUS.match(typed.shape)
    name, description = (Excerpt(), typed) if is_figures else split_item(typed)
    return account, account.keep(name), [unlabelled(description)] if description else []


def _read_under(label: str, line: str) -> tuple[Account, Excerpt]:
    """Returns the line with its ratings, read as it would be under this label in a stat block."""
    text = f"{label}: {' '.join(line.split())}"
    structure = Structure(text, [Block("paragraph", 0, len(text))])
    findings = with_numbers(structure, read(text), is_on_sheet=True)
    for finding in findings:
        if finding.value is None and finding.kind in ("level", "bonus"):
            raise SwodesError(f"{quoted(finding.original)} is not a dice code. Write one like 4D or 4D+2.")
    book = RatedText(shown_text(structure), findings)
    span = (len(label) + 1, len(book.text))
    return Account(Entry("item", Title(), (), [span]), book.whole), book.line(*span)
