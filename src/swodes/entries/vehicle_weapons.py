"""Gathers a vehicle's weapons, each of which may run over many fields."""

import re
from collections.abc import Iterator

from swodes.entries.builder import BlockBuilder
from swodes.entries.equipment import NOTHING, split_item
from swodes.entries.excerpt import CODE, Excerpt
from swodes.entries.labels import Field
from swodes.entries.weapons import is_weapon_name, read_weapon
from swodes.rules.character import Weapon
from swodes.text.vocabulary import key_of

# After the last value of one weapon, on the same line, comes the name of the next.
_NEXT_NAME = re.compile(rf"(?:.*{CODE}(?: ?\([^()]*\))?|[^.]*\.)([ .,;•|]+)((?:[0-9]+x? )?[A-Za-z].{{2,80}})")


class VehicleWeapons:
    def __init__(self, builder: BlockBuilder) -> None:
        self.builder = builder
        self.suspect = ""  # why the weapons from here on may be another craft's
        self._weapons: list[tuple[str, list[Field]]] = []

    def __bool__(self) -> bool:
        return bool(self._weapons)

    def has(self, label: str) -> bool:
        """Whether the last weapon has a part with this label. One from brackets has none."""
        return any(part.label.lower() == label.lower() for part in self._weapons[-1][1])

    def may_begin(self, line: Field) -> bool:
        """Whether a line with a code is a weapon, as against a remark on the last."""
        return bool(line.mark) or "(" in line.text.shape or not self or self.has("")

    def begin(self, name: Excerpt, *parts: Field) -> None:
        words = self.builder.keep(name).removeprefix("and ").strip(" ,;")
        self._weapons.append((words, list(parts)))
        if self.suspect:
            self.builder.doubt(words or "a weapon", self.suspect)

    def read_list(self, field: Field, *, more: bool = False) -> None:
        """Weapons with their figures in brackets; or the name of one, if it has parts or `more` follows."""
        if field.parts or (more and field.text and not field.text.has_finding):
            self.begin(field.text, *field.parts)
            return
        for item in field.text.items():
            name, description = split_item(item)
            # A range, or a word such as the last of "Proton torpedoes, forward", goes with the last weapon.
            later = item.offset > field.text.offset and item.shape.islower() and not item.has_finding
            detail = later or re.match(r"[0-9].*/", name.shape)
            if self and (not name or (detail and not is_weapon_name(name.shape))):
                self._weapons[-1][1].append(Field("", "", item))
            elif item.has_finding:
                self.begin(name, Field("", "", description))
            elif not NOTHING.fullmatch(item.shape):
                self.begin(item)

    def read_part(self, field: Field, *, more: bool) -> None:
        text, tail = field.text, field.text[-300:]
        following = _NEXT_NAME.fullmatch(tail.shape) if more and field.key == "damage" else None
        if following and following[2][0].islower() and not following[1].strip():
            following = None
        self._weapons[-1][1].append(field._replace(text=text[: -len(following[2])] if following else text))
        if following:
            self.begin(tail.group(following, 2))

    def weapons(self) -> Iterator[tuple[Weapon, bool]]:
        """Each weapon, and whether the book says nothing of its damage."""
        for rank, (name, parts) in enumerate(self._weapons):
            keys = [key_of(part.label) for part in parts]
            # A remark on fire control, in the notes under the weapons, is not one more of them.
            if rank and keys == ["fire control"] and parts[0].at >= 0 and not is_weapon_name(name):
                self.builder.unread(f"{name} " + parts[0].whole)
            elif name or parts:
                weapon = read_weapon(self.builder, name, parts, mounted=True)
                said = "damage" in keys or any("damage" in part.text.shape.lower() for part in parts)
                yield weapon, weapon.damage is None and weapon.stun is None and not said
