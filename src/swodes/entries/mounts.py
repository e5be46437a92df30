"""Gathers a vehicle's weapons, each of which may run over many fields."""

import re
from collections.abc import Iterator

from swodes.entries.equipment import split_item
from swodes.entries.fields import Field
from swodes.entries.lists import split_list
from swodes.entries.marked import BULLET, CODE, TOKEN
from swodes.entries.tally import Tally
from swodes.entries.weapons import is_weapon_name, read_weapon
from swodes.rules.character import Weapon

NOTHING = re.compile(r"(?i)(?:none|no|nil|n/a|0|[-–—]|)[ .,;]*")
# After the last value of one weapon, on the same line, comes the name of the next.
_NEXT_NAME = re.compile(
    rf"(?:.*{CODE}(?: ?\([^()]*\))?|[^.]*\.)[ .,;{BULLET}]+((?:[0-9]+x? )?[A-Za-z].{{2,80}})"
)


class Mounts:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.suspect = ""  # why the weapons from here on may be another craft's
        self._mounts: list[tuple[str, dict[str, str]]] = []

    def __bool__(self) -> bool:
        return bool(self._mounts)

    @property
    def last(self) -> dict[str, str]:
        """The parts of the weapon that is being read, by label. Those from brackets have no label."""
        return self._mounts[-1][1]

    def begin(self, name: str) -> None:
        self._mounts.append((name.removeprefix("and ").strip(" ,;"), {}))
        if self.suspect:
            self.tally.doubt(self.tally.shown(name) or "a weapon", self.suspect)

    def read_list(self, text: str, *, more: bool = False) -> None:
        """Weapons with their figures in brackets or, if `more` follows, the name of one."""
        if more and text and not TOKEN.search(text):
            self.begin(text)
            return
        for item, _ in split_list(text):
            name, description = split_item(item)
            if self and (not name or (name[0].isdigit() and "/" in name)):
                self.last[item] = item
            elif TOKEN.search(item):
                self.begin(name)
                self.last[""] = description
            elif not NOTHING.fullmatch(item):
                self.begin(item)

    def read_part(self, field: Field, *, more: bool) -> None:
        text = field.text
        following = _NEXT_NAME.fullmatch(text[-300:]) if more and field.key == "damage" else None
        if following and following[1][0].islower() and not re.search(r"[.;,] \Z", text[: -len(following[1])]):
            following = None
        text = text[: -len(following[1])] if following else text
        self.last[field.label.lower()] = f"{field.label.replace('_', ' ')}: {text.strip(' .,;')}"
        if following:
            self.begin(following[1])

    def weapons(self) -> Iterator[tuple[Weapon, bool]]:
        """Each weapon, and whether the book says nothing of its damage."""
        for rank, (name, parts) in enumerate(self._mounts):
            description = "; ".join(parts.values())
            # A remark on fire control, in the notes under the weapons, is not one more of them.
            if rank and parts.keys() == {"fire control"} and not is_weapon_name(name):
                self.tally.unread(f"{name} {description}")
            elif name or parts:
                weapon = read_weapon(self.tally, name, description, mounted=True)
                yield weapon, weapon.damage is None and "damage" not in description.lower()
