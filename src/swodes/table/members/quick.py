"""A quick NPC: one made from a name and a level, or from one typed line, while the players wait."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from swodes.books.cast import cast_data
from swodes.books.convert import convert_text
from swodes.entries.results import Lifted
from swodes.entries.terms import is_weapon_name, skill_named
from swodes.entries.titles import member_title
from swodes.rules.character import STATISTICS, Character, Weapon
from swodes.rules.checks import titled
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.notation import parse_level
from swodes.rules.quantities import names_a_supply
from swodes.rules.skills import usual_statistic
from swodes.table.books.commands import member_of
from swodes.table.core.member import Member
from swodes.table.core.state import Action
from swodes.table.fight import rounds
from swodes.table.members.commands import copy_member, import_members
from swodes.table.members.sheet_fields import LONGEST_NAME

_LEVEL = r"-?[0-9]{1,2}(?:D(?:\+[12])?)?"
_NAME_THEN_MORE = re.compile(r"(?s)([^,;:\n]*)[,;:\n]?\s*(.*)")
_NAME_THEN_LEVEL = re.compile(
    rf"(?is)([^,;:\n]*?[^\W\d_][^,;:\s]*(?: \([0-9]+\))?)"
    rf"[,;:]?\s+(?:level\s+)?({_LEVEL})(?![\w+])[,;:.]?\s*(.*)"
)
_ITEM = re.compile(r"(?:[^,;()\n]|\([^()]*\))+")
# Where no comma was typed, a level or a closing bracket ends an item. A bonus or an opening count does not.
_ITEM_WITHOUT_COMMA = re.compile(
    r"(?i)(?:[^()]|\([^()]*\))+?"
    rf"(?:(?:(?<=\S) {_LEVEL}|(?<=\)))(?= +[a-z]{{3}})(?! damage| stun| credits)|\Z)"
)
_NAME_AND_LEVEL = re.compile(rf"(?i)(.*\S) ({_LEVEL})")
_NAME_AND_BONUS = re.compile(rf"(?i)(.*\S) \+{_LEVEL}")
_ARMOUR_BONUSES = re.compile(
    rf"(?i)(?<=\w) (\+{_LEVEL} (?:physical|energy))(?:,? (?:and )?(\+{_LEVEL} \w+))?"
)
_FIRST_RATED = re.compile(rf"([^,;:\n]{{1,100}}?):? {_LEVEL}(?!\w)")
_HAS_DAMAGE = re.compile(r"(?<!s) \([0-9]")  # a number after a plural may be a count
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
    typed, parts = _lifted(line), _split(line.strip(), level.strip())
    if typed and not (parts and _lacks_statistics(typed)):
        return QuickNpc(member_of(typed), typed.count)
    if not parts:
        raise SwodesError(f"{quoted(line.strip())} needs a level. {_HOW}")
    name, level, more = parts
    title = member_title(name)
    if not 0 < len(title.name) <= LONGEST_NAME:
        raise SwodesError(f"Start with a name of at most {LONGEST_NAME} letters. {_HOW}")
    name = titled(title.name) if title.number > 1 else " ".join(name.split())
    return QuickNpc(_from_level(name, level, more, damage), title.number)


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


def _lacks_statistics(lifted: Lifted) -> bool:
    return isinstance(lifted.member, Character) and len(lifted.member.statistics) < len(STATISTICS)


def _split(line: str, level: str) -> tuple[str, str, str] | None:
    """Returns a line's name, its level unless that is given, and all that follows them."""
    line = _with_comma_after_name(line)
    if level and (parts := _NAME_THEN_MORE.fullmatch(line)):
        return parts[1], level, parts[2]
    parts = _NAME_THEN_LEVEL.fullmatch(line)
    return (parts[1], parts[2], parts[3]) if parts else None


def _with_comma_after_name(line: str) -> str:
    """Returns "Guard dodge 9" as "Guard, dodge 9", so that the skill is not taken for part of the name."""
    if not (rated := _FIRST_RATED.match(line)):
        return line
    words = rated[1].split(" ")
    # "Tech" is part of the name in "Naval Tech 6", but not where other statistics follow it.
    lists_statistics = any(map(usual_statistic, re.findall("[a-z]+", line[rated.end() :].lower())))
    for count in range(1, len(words)):
        name, rest = " ".join(words[:count]), " ".join(words[count:])
        is_statistic = usual_statistic(rest.lower()) and (lists_statistics or rest.isupper())
        if is_statistic or (rest.islower() and skill_named(rest)):
            return f"{name.rstrip('.')},{line[len(name) :]}"
    return line


def _from_level(name: str, level: str, more: str, damage: str) -> Member:
    """Returns the member that the same words would give in a book's short stat block."""
    lifted = _lifted(f"Someone. All stats are {parse_level(level).level}.\n{_as_fields(more)}")
    if not lifted or not isinstance(lifted.member, Character):
        raise SwodesError(f"{quoted(more or level)} could not be read. {_HOW}")
    character = replace(lifted.member, name=name, move=lifted.member.move or _USUAL_MOVE)
    if damage.strip() and not character.weapons:
        blaster = Weapon("Blaster", parse_level(damage).level, skill="blaster")
        character = replace(character, weapons=(blaster,))
    return member_of(replace(lifted, member=character))


def _items(words: str) -> Iterator[str]:
    """Yields each typed skill and belonging. Armour's bonuses get the brackets that a book gives them."""
    words = _ARMOUR_BONUSES.sub(lambda found: f" ({', '.join(filter(None, found.groups()))})", words)
    for between_commas in _ITEM.findall(words):
        items = (item.strip(" .") for item in _ITEM_WITHOUT_COMMA.findall(between_commas.strip()))
        yield from filter(None, items)


def _as_fields(words: str) -> str:
    """Returns typed skills and belongings as the fields of a stat block, in SWODES numbers."""
    fields: dict[str, list[str]] = {"Skills": [], "Weapons": [], "Equipment": []}
    for item in _items(words):
        rated, raised = _NAME_AND_LEVEL.fullmatch(item), _NAME_AND_BONUS.fullmatch(item)
        if rated and is_weapon_name(rated[1]) and not skill_named(rated[1].partition(":")[0]):
            fields["Weapons"].append(f"{rated[1]} ({rated[2]})")
        elif rated or (raised and skill_named(raised[1])):
            fields["Skills"].append(item)
        else:
            fields[
                "Weapons" if _HAS_DAMAGE.search(item) and not names_a_supply(item) else "Equipment"
            ].append(item)
    lines = (f"{label}: {', '.join(items)}" for label, items in fields.items() if items)
    return convert_text("\n".join(lines), bare_numbers=True).text
