"""The migration of a campaign from version 2 to version 3."""

import re
import sqlite3
from collections.abc import Callable, Mapping
from typing import Any

from swodes.rules.character_rows import plain_rows_by_id
from swodes.table.core.state import Change
from swodes.table.core.storage.rewriting import (
    Latest,
    Plain,
    Rewrite,
    rewrite_campaign,
    stored_events,
    take_out_of_history,
)

_WEAPON_BY_PLACE = re.compile(r"(held|mounted) ([0-9]+) (.*)", re.DOTALL)
_LIGHTSABER_COMBAT = {"name": "Lightsaber combat", "actions": 2}


def to_version_3(db: sqlite3.Connection) -> None:
    """Gives every record, in the events too, the shape of version 3, and takes access out of the history."""
    rewrite_campaign(db, _make_rewrite)
    for number, changes in stored_events(db):
        if {change.kind for change in changes} - {"log"} == {"seat"}:  # an admission, a removal or a new link
            take_out_of_history(db, number)


def _member(member: Plain, latest: Latest) -> Plain:
    """Adds the table of a template's skills, which version 1 lacked, to a built character."""
    character = member.get("character", {})
    if "creation" not in character:
        return member
    creation = {**character["creation"], "given": character["creation"].get("given", {})}
    return {**member, "character": {**character, "creation": creation}}


def _fighter(fighter: Plain, latest: Latest) -> Plain:
    """Names a fighter's last weapon by its row's identity. Version 1 named it by its place and name."""
    found = _WEAPON_BY_PLACE.fullmatch(fighter.get("weapon", ""))
    if not found:
        return fighter
    mount, place, name = found[1], int(found[2]), found[3]
    carrier = latest.get(("fighter", fighter.get("aboard", "")), fighter) if mount == "mounted" else fighter
    member = latest.get(("member", carrier["member"]), {})
    weapons = (member.get("character") or member.get("vehicle") or {}).get("weapons", [])
    if place >= len(weapons) or weapons[place]["name"] != name:  # the sheet has been edited since
        place, weapons = 0, [{"name": name}]
    return {**fighter, "weapon": f"{mount} {list(plain_rows_by_id(weapons))[place]}"}


def _handout(handout: Plain, latest: Latest) -> Plain:
    """Marks a handout that has an audience as shown. Version 2 forgot the audience of any other."""
    return {**handout, "shown": True} if handout.get("everyone") or handout.get("seats") else handout


# Each returns a record of its kind in the new shape, or None to drop it. It must not alter its argument.
_RECORD_REWRITES: Mapping[str, Callable[[Plain, Latest], Plain | None]] = {
    "member": _member,
    "fighter": _fighter,
    "handout": _handout,
}


def _players_names(latest: Latest) -> set[str]:
    """Returns the names of the players and of the party, which is all that an older roll is known by."""
    party = (plain for (kind, _), plain in latest.items() if kind == "member" and plain.get("party"))
    sheets = (member.get("character") or member.get("vehicle") for member in party)
    seats = (plain for (kind, _), plain in latest.items() if kind == "seat")
    return {named["name"] for named in (*sheets, *seats) if named}


def _with_npc_rolls_marked(kind: str, plain: Plain, own_names: set[str]) -> Plain:
    """Marks each roll of an NPC or of the GM, so that players are not shown its terms."""

    def mark(roll: Plain) -> Plain:
        return roll if roll["who"] in own_names or roll.get("working") else {**roll, "npc": True}

    if kind == "log" and "throws" in plain:
        return {**plain, "throws": list(map(mark, plain["throws"]))}
    if kind == "deed":
        return {**plain, "rolls": {slot: mark(roll) for slot, roll in plain["rolls"].items()}}
    if kind == "power use":
        steps = [{**step, "roll": mark(step["roll"])} if "roll" in step else step for step in plain["steps"]]
        return {**plain, "steps": steps}
    return plain


def _make_rewrite(latest: Latest) -> Rewrite:
    lightsaber_combat, own_names = _LightsaberCombat(), _players_names(latest)

    def record(kind: str, plain: Plain | None) -> Plain | None:
        if plain is None:
            return None
        rewrite = _RECORD_REWRITES.get(kind)
        return rewrite(plain, latest) if rewrite else _with_npc_rolls_marked(kind, plain, own_names)

    return lambda changes: [
        Change(kind, record_id, record(kind, before), record(kind, after))
        for kind, record_id, before, after in lightsaber_combat.move(changes)
    ]


class _LightsaberCombat:
    """Moves lightsaber combat from a switch on the fighter to a kept-up power in the fighter's health.

    An event may change either record without the other, so this follows both from event to event.
    """

    def __init__(self) -> None:
        self._health: dict[str, Plain | None] = {}
        self._switched_on: dict[str, str] = {}  # the id of the health of each such fighter

    def move(self, changes: list[Change]) -> list[Change]:
        """Returns one event's changes, with each change of the switch made to the health instead."""
        health = {change.id: change.after for change in changes if change.kind == "health"}
        fighters = [change for change in changes if change.kind == "fighter"]
        keys = dict.fromkeys([*health, *map(_health_id, fighters)])
        before = {key: self._health_with_power(key) for key in keys}
        self._health |= health
        for change in fighters:
            self._switched_on.pop(change.id, None)
            if change.after and change.after.get("lightsaber_combat"):
                self._switched_on[change.id] = _health_id(change)
        moved = {key: Change("health", key, before[key], self._health_with_power(key)) for key in keys}
        own = [moved.pop(one.id) if one.kind == "health" else _without_switch(one) for one in changes]
        return [*own, *moved.values()]

    def _health_with_power(self, key: str) -> Plain | None:
        health = self._health.get(key)
        if key not in self._switched_on.values():
            return health
        condition = health["condition"] if health else {}
        return {"condition": {**condition, "powers": [*condition.get("powers", []), _LIGHTSABER_COMBAT]}}


def _health_id(change: Change) -> str:
    fighter = change.after or change.before
    health_id: str = change.id if fighter.get("copy") else fighter["member"]
    return health_id


def _without_switch(change: Change) -> Change:
    def strip(fighter: Any) -> Any:
        return fighter and {name: value for name, value in fighter.items() if name != "lightsaber_combat"}

    if change.kind != "fighter":
        return change
    return change._replace(before=strip(change.before), after=strip(change.after))
