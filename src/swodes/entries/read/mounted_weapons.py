"""Gathers a vehicle's weapons, each of which may run over many fields."""

import re

from swodes.entries.entry import Field, unlabelled
from swodes.entries.excerpt import CODE, Excerpt
from swodes.entries.read.account import Account
from swodes.entries.read.belongings import split_item
from swodes.entries.read.weapon import read_weapon
from swodes.entries.terms import is_nothing, is_weapon_name
from swodes.rules.character import Weapon

# After the last value of one weapon, on the same line, comes the name of the next.
_NEXT_NAME = re.compile(
    rf"(?:.*{CODE}(?: ?\([^()]*\))?|[^.;]*[.;])([ .,;•|]+)((?:[0-9]+x? )?[A-Za-z].{{2,80}})"
)
_RANGE = re.compile(r"(?i)[0-9].*/|range [0-9]")
_LONGEST_NAME = 8  # words


class MountedWeapons:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.suspicion = ""  # why the weapons from here on may be another craft's
        self._weapons: list[tuple[str, list[Field]]] = []  # each one's name and parts

    def __bool__(self) -> bool:
        return bool(self._weapons)

    def has(self, label: str) -> bool:
        """Returns whether the last weapon has a part with this label. A part from brackets has none."""
        return bool(self) and any(part.label.lower() == label.lower() for part in self._weapons[-1][1])

    def may_begin(self, line: Field) -> bool:
        """Returns whether a line with a rating is a weapon, as against a remark on the last one."""
        if len(split_item(line.value.items()[0])[0].text.split()) > _LONGEST_NAME:
            return False
        return bool(line.mark) or "(" in line.value.shape or not self or self.has("")

    def begin(self, name: Excerpt, *parts: Field) -> None:
        words = self.account.keep(name).removeprefix("and ").strip(" ,;")
        self._weapons.append((words, list(parts)))
        if self.suspicion:
            self.account.doubt(words or "a weapon", self.suspicion)

    def read_list(self, field: Field, *, more: bool = False) -> None:
        """Takes weapons with their figures in brackets, or the name of one whose parts come after it."""
        text = field.value
        if field.parts or (more and text and not text.is_rated):
            self.begin(text, *field.parts)
            return
        for item in text.items():
            name, description = split_item(item)
            if self and _is_detail(item, name, is_first=item.offset <= text.offset):
                self._weapons[-1][1].append(unlabelled(item))
            elif item.is_rated:
                self.begin(name, unlabelled(description))
            elif len(name.text.split()) > _LONGEST_NAME:
                self.account.leave(item)
            elif not is_nothing(item.shape):
                self.begin(item)

    def read_part(self, field: Field, *, more: bool) -> None:
        """Takes a field of the last weapon. If `more` fields follow, it may end with the next one's name."""
        name = _next_name(field) if more else Excerpt()
        self._weapons[-1][1].append(field._replace(value=field.value[: len(field.value) - len(name)]))
        if name:
            self.read_list(unlabelled(name), more=True)

    def weapons(self) -> tuple[Weapon, ...]:
        """Returns the weapons, and reports each whose damage the book leaves out."""
        weapons = []
        for rank, (name, parts) in enumerate(self._weapons):
            if rank and _is_remark(name, parts):
                self.account.leave(f"{name} " + parts[0].whole)
            elif name or parts:
                weapons.append(self._weapon(name, parts))
        return tuple(weapons)

    def _weapon(self, name: str, parts: list[Field]) -> Weapon:
        weapon = read_weapon(self.account, name, parts, mounted=True)
        if weapon.damage is None and weapon.stun is None and not any(map(_speaks_of_damage, parts)):
            self.account.missing.append(f"{weapon.name} damage")
        return weapon


def _speaks_of_damage(part: Field) -> bool:
    """Returns whether a field gives the damage as a rating or in words, and not as what OCR left of one."""
    if part.term == "damage":
        return part.value.is_rated or bool(
            re.search(r"(?i)[^\W\d_]{3}|n/a|\bno\b|\A\s*[-–—]+\s*\Z", part.value.shape)
        )
    return "damage" in part.value.shape.lower()


def _is_detail(item: Excerpt, name: Excerpt, *, is_first: bool) -> bool:
    """Returns whether an item is a range, or a word such as the last of "Proton torpedoes, forward"."""
    is_word = not is_first and item.shape.islower() and not item.is_rated
    is_range = bool(_RANGE.match(name.shape))
    return not name or ((is_word or is_range) and not is_weapon_name(name.shape))


def _next_name(field: Field) -> Excerpt:
    tail = field.value[-300:]
    found = _NEXT_NAME.fullmatch(tail.shape)
    if not found or (found[2][0].islower() and not found[1].strip()):
        return Excerpt()
    is_sentence = found[0][: found.start(2)].rstrip().endswith((".", ";")) and is_weapon_name(found[2])
    return tail.group(found, 2) if field.key == "damage" or is_sentence else Excerpt()


def _is_remark(name: str, parts: list[Field]) -> bool:
    """Returns whether it is a remark on fire control in the notes under the weapons, and not one of them."""
    is_alone = [part.term for part in parts] == ["fire control"]
    return is_alone and parts[0].is_in_lines and not is_weapon_name(name)
