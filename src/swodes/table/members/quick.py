"""A quick NPC: one made from a name and a level, or from one typed line, while the players wait."""

import re
from dataclasses import dataclass, replace

from swodes.books.cast import cast_data
from swodes.books.convert import convert_text
from swodes.entries.results import Lifted
from swodes.rules.character import Character, Weapon
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.notation import parse_level
from swodes.table.books.commands import member_of
from swodes.table.core.member import Member
from swodes.table.core.state import Action
from swodes.table.fight import rounds
from swodes.table.members.commands import copy_member, import_members
from swodes.table.members.sheet_fields import LONGEST_NAME

_NAME_THEN_MORE = re.compile(r"(?s)([^,;:\n]*)[,;:\n]?\s*(.*)")
_LEVEL_LAST = re.compile(r"(?i)(.*\S)\s+(?:level\s+)?(-?[0-9]{1,2}|[0-9]{1,2}D(?:\+[12])?)")
_USUAL_MOVE = "10"
_HOW = "Give a level, such as 6, or type a line such as: Guard 6, dodge 9, blaster rifle (13)."


@dataclass(frozen=True)
class QuickNpc:
    member: Member
    count: int  # as its line gives it


def read_quick_npc(line: str, level: str = "", damage: str = "") -> QuickNpc:
    """Returns the NPC of a typed stat block, or of a name with one level for all its statistics.

    Skills and weapons may follow the name. One that is given no weapon gets a blaster with that `damage`.
    """
    if not line.strip():
        raise SwodesError("Give the NPC a name.")
    if typed := _lifted(line):
        return QuickNpc(member_of(typed), typed.count)
    name, more = _name_and_more(line)
    if not level.strip():
        if not (ending := _LEVEL_LAST.fullmatch(name)):
            raise SwodesError(f"{quoted(name)} needs a level. {_HOW}")
        name, level = ending.groups()
    return QuickNpc(_from_level(name, level, more, damage), 1)


def add_quick_npc(
    act: Action, npc: QuickNpc, count: int | None, *, fights: bool, encounter_id: str = ""
) -> str:
    """Adds so many of the NPC to the cast, or else to a fight: that encounter, or the one that is on."""
    count = npc.count if count is None else count
    (member_id,) = import_members(act, [npc.member], party=False)
    if encounter_id:
        rounds.add_fighters(act, encounter_id, member_id, count)
    elif fights:
        rounds.start_or_join(act, member_id, count)
    elif count != 1:
        copy_member(act, member_id, count)
        act.delete(Member, member_id)
    act.label = f"Added {f'{count} × ' if count > 1 else ''}{npc.member.name}"
    return f"{act.label}."


def _lifted(text: str) -> Lifted | None:
    """Returns the one character or vehicle in a text, if it has any."""
    found = cast_data(text.encode(errors="replace"), "The line").members
    if found[1:] or (found and member_of(found[0]).is_pattern):
        raise SwodesError("That is not one character or vehicle. To add several, or a template, use Import.")
    return found[0] if found else None


def _name_and_more(line: str) -> tuple[str, str]:
    parts = _NAME_THEN_MORE.fullmatch(line.strip())
    assert parts
    name = " ".join(parts[1].split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise SwodesError(f"Start with a name of at most {LONGEST_NAME} letters. {_HOW}")
    return name, parts[2]


def _from_level(name: str, level: str, more: str, damage: str) -> Member:
    """Returns the member that the same words would give in a book's short stat block."""
    stated = f"Someone. All stats are {parse_level(level).level}"
    lifted = _lifted(f"{stated} except: {_in_swodes(more)}" if more else f"{stated}.")
    if not lifted or not isinstance(lifted.member, Character):
        raise SwodesError(f"{quoted(more or level)} could not be read. {_HOW}")
    character = replace(lifted.member, name=name, move=lifted.member.move or _USUAL_MOVE)
    if damage.strip() and not character.weapons:
        blaster = Weapon("Blaster", parse_level(damage).level, skill="blaster")
        character = replace(character, weapons=(blaster,))
    return member_of(replace(lifted, member=character))


def _in_swodes(words: str) -> str:
    """Returns skills and weapons with any dice codes converted, since the level before them is a number."""
    opening = "All stats are 2D except: "
    return convert_text(opening + words).text.partition(": ")[2]
