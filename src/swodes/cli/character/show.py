"""`swodes character show` and `check`."""

import textwrap
from pathlib import Path

import click

from swodes.cli.character.common import file_argument, rules_option, say, unspent
from swodes.cli.rolling import house_rules, print_json
from swodes.files.character import read_member
from swodes.files.character_data import kind_of, to_report
from swodes.printing import wording
from swodes.printing.cards import card_of
from swodes.rules.audit import audit
from swodes.rules.character import STATISTICS, CastMember, Character
from swodes.rules.checks import titled
from swodes.rules.errors import prefix_errors

_WIDTH = 79


@click.command()
@file_argument
@click.option("--ledger", is_flag=True, help="List every award and purchase too.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@rules_option
def show(file: Path, ledger: bool, as_json: bool, rules_file: str | None) -> None:
    """Show a character, a vehicle or a species.

    \b
    Example:
      swodes character show mara.toml --ledger
    """
    member, rules = read_member(file), house_rules(rules_file)
    with prefix_errors(file):
        found = audit(member, rules) if isinstance(member, Character) else None
    budget = found.budget if found else None
    if as_json:
        left = (
            {"statistic_points": budget.points_left, "skill_levels": budget.levels_left} if budget else None
        )
        print_json(to_report(member) | {"unspent": left})
    elif isinstance(member, Character):
        story = _entries([("", line) for line in member.story.splitlines()])
        say(*character_lines(member), *story, *unspent(budget), *(_ledgers(member) if ledger else ()))
    else:
        say(*_card_lines(member))
    if found and found.problems and not as_json:
        say(f"This breaks a rule. See which with: swodes character check {file}", err=True)


@click.command()
@file_argument
@rules_option
def check(file: Path, rules_file: str | None) -> None:
    """Check a file that was edited by hand.

    The levels must follow from the creation budget and the ledger, and the ledger must add up to the
    skill points. A converted character is held to no budget.

    \b
    Example:
      swodes character check mara.toml
    """
    member, rules = read_member(file), house_rules(rules_file)
    if not isinstance(member, Character):
        say(f"{file}: the {kind_of(member)} {member.name} is in order.")
        return
    with prefix_errors(file):
        found = audit(member, rules)
    notes = [*found.notes, *unspent(found.budget)]
    if found.budget is None:
        notes.append("A converted character is held to no creation budget.")
    if not found.problems:
        say(f"{file}: {member.name} is in order.", *notes)
        return
    say(*(f"{file}: {problem}" for problem in found.problems), *notes, err=True)
    if found.budget and found.budget.breaches and not (member.creation and member.creation.overridden):
        say("House rules need --rules FILE. The GM may put overridden = true under [creation].", err=True)
    raise SystemExit(1)


def character_lines(character: Character) -> list[str]:
    description = wording.description(character)
    lines = [f"{character.name} ({description})" if description else character.name]
    for statistic in (*STATISTICS, None):
        listed = [
            f"{wording.skill_name(skill)} {skill.level}"
            for skill in wording.skills_under(character, statistic)
        ]
        if statistic and statistic in character.statistics:
            lines += _beside(f"  {titled(statistic):<11}{character.statistics[statistic]:>3}  ", listed)
        elif listed:
            lines += _beside(f"  {'Other skills':<16}", listed)
    parts = (wording.weapons, wording.armour, wording.gear, wording.abilities, wording.powers)
    entries = [entry for part in parts for entry in part(character)]
    if character.suggested_skills:
        entries.insert(0, ("Suggested skills", ", ".join(character.suggested_skills)))
    lines += _entries([*entries, *(("", line) for line in character.notes.splitlines())])
    points = (
        character.starting_skill_levels and f"Starting skill levels {character.starting_skill_levels}",
        f"Skill points {character.skill_points}",
        f"Force Points {character.force_points}",
        f"Dark Side Points {character.dark_side_points}",
        character.credits and f"Credits {character.credits:,}",
    )
    return [*lines, wording.joined(*points, character.move and f"Move {character.move}")]


def _beside(head: str, items: list[str]) -> list[str]:
    """The items after the head, wrapped so that none is parted from its level."""
    lines = [head]
    for rank, item in enumerate(items, 1):
        if len(lines[-1]) > len(head) and len(lines[-1]) + len(item) >= _WIDTH:
            lines.append(" " * len(head))
        lines[-1] += item + (", " if rank < len(items) else "")
    return [line.rstrip() for line in lines]


def _entries(entries: list[tuple[str, str]]) -> list[str]:
    texts = (wording.joined(label, text, between=": ") for label, text in entries)
    return [line for text in texts for line in textwrap.wrap(text, _WIDTH, subsequent_indent="  ")]


def _card_lines(member: CastMember) -> list[str]:
    card = card_of(member)
    scores = wording.joined(*(f"{titled(label)} {score}" for label, score in card.scores))
    entries = [("", card.description), ("", scores), *(entry for group in card.groups for entry in group)]
    return [card.name, *_entries([*entries, *(("", line) for line in card.notes.splitlines())])]


def _ledgers(character: Character) -> list[str]:
    points = _ledger("Points", [(entry.points, entry.reason) for entry in character.ledger])
    money = _ledger("Credits", [(entry.credits, entry.reason) for entry in character.credit_ledger])
    return points + money or ["The ledger is empty."]


def _ledger(unit: str, entries: list[tuple[int, str]]) -> list[str]:
    lines, balance = ["", f"{unit}  Balance"], 0
    for change, reason in entries:
        balance += change
        lines.append(f"{change:>+{len(unit)}}  {balance:>7}  {reason}")
    return lines if entries else []
