"""What goes on a character sheet."""

from typing import Any

from swodes.printing import wording
from swodes.rules import skills
from swodes.rules.character import STATISTICS, Character, Skill
from swodes.rules.checks import titled
from swodes.rules.creation import starting_force_points
from swodes.rules.house import HouseRules
from swodes.rules.templates import suggested_skills
from swodes.rules.weapons import skill_of

_COLUMNS = (("dexterity", "knowledge"), ("mechanical", "perception"), ("strength", "technical", None))
_LINES = 34  # in a column, shared by its panels
_PAGE_LINES = 48  # for skills, weapons and gear together
_LINE_LETTERS = 60
_STORY_LETTERS = 150  # on a line of the story, which is as wide as the page
_HEADING_LINES = 3  # the room that a third panel's heading takes

_Row = dict[str, Any]


def sheet_data(character: Character | None, rules: HouseRules) -> dict[str, object]:
    who = character or Character("", {})
    points = (who.skill_points, who.force_points, who.dark_side_points)
    if who.template:  # what its player starts with
        force_points = max(who.force_points, starting_force_points(who.force_sensitive))
        points = (rules.starting_skill_points, force_points, who.dark_side_points)
    gear, notes = wording.armour(who) + wording.gear(who), wording.powers(who) + wording.abilities(who)
    notes += [("", line) for line in who.notes.splitlines() if line.strip()]
    story = [_paragraph(line) for line in who.story.splitlines() if line.strip()]
    columns = _columns(who, unraised=True)
    below = max(4, len(who.weapons)) + max(_lines(gear), _lines(notes)) + _lines(story, _STORY_LETTERS)
    # The unraised skills give way, to keep to one page. A template lists its suggested skills instead.
    if _height(columns[0]) + below + _HEADING_LINES * bool(story) > _PAGE_LINES or who.suggested_skills:
        columns = _columns(who, unraised=False)
    return {
        "name": "" if who.template else who.name,
        "title": who.name or "Character sheet",
        "species": who.species,
        "type": wording.joined(
            who.name if who.template else who.type,
            who.scale not in ("", "character") and f"{who.scale} scale",
        ),
        "move": who.move,
        "sensitive": who.force_sensitive,
        "points": [str(number) if character else "" for number in points],
        "credits": f"{who.credits:,}" if who.credits or who.credit_ledger else "",
        "columns": columns,
        "weapons": [
            (
                wording.item_name(weapon),
                skill_of(weapon) if who.template else wording.attack(who, weapon),
                wording.damage(weapon, who),
                wording.weapon_details(weapon),
            )
            for weapon in who.weapons
        ],
        "gear": gear,
        "notes": notes,
        "has_powers": bool(who.powers),
        "story": story,
        "difficulties": [(name, str(number)) for name, number in rules.difficulties.items()],
    }


def _paragraph(line: str) -> tuple[str, str]:
    """Its label, such as Background, and its text."""
    label, colon, text = line.partition(": ")
    return (label, text) if colon and len(label.split()) <= 4 else ("", line)


def _lines(entries: list[tuple[str, str]], letters: int = _LINE_LETTERS) -> int:
    return sum(1 + len(label + text) // letters for label, text in entries)


def _height(panels: list[_Row]) -> int:
    return sum(len(panel["rows"]) for panel in panels) + _HEADING_LINES * (len(panels) - 2)


def _columns(character: Character, *, unraised: bool) -> list[list[_Row]]:
    columns = [[_panel(character, statistic, unraised) for statistic in column] for column in _COLUMNS]
    # Lines to write on make the columns end together.
    tallest = max(_LINES if unraised else 0, *(_height(panels) + len(panels) for panels in columns))
    for panels in columns:
        for turn in range(min(tallest - _height(panels), _LINES)):
            panels[-1 - turn % len(panels)]["rows"].append(_row(""))
    return columns


def _panel(character: Character, statistic: str | None, unraised: bool) -> _Row:
    """A statistic with its skills. Under None come those that have no statistic."""
    own = wording.skills_under(character, statistic)
    raised = {name for skill in character.skills for name in skills.covered(skill.name)}
    usual = [name for name in skills.SKILLS.get(statistic or "", ()) if unraised and name not in raised]
    suggested = suggested_skills(character).values() if character.suggested_skills else ()
    usual += [one.name for one in suggested if one.statistic == statistic and one not in character.skills]
    named: list[tuple[str, Skill | None]] = [(name, None) for name in usual]
    named += [(skills.canonical(skill.name), skill) for skill in own]
    rows, above = [], ""
    for name, skill in sorted(named, key=lambda pair: pair[0].split(": ")):
        parent, _, speciality = name.partition(": ")
        indented = bool(speciality) and parent == above
        label = speciality if indented else wording.skill_name(skill) if skill else name
        rows.append(_row(label, str(skill.level) if skill else "", indented))
        above = above if speciality else name
    level = character.statistics.get(statistic or "")
    return {
        "title": titled(statistic) if statistic in STATISTICS else "Force and advanced",
        "level": None if statistic is None else "" if level is None else str(level),
        "rows": rows,
    }


def _row(name: str, level: str = "", indented: bool = False) -> _Row:
    return {"name": name, "level": level, "indented": indented}
