"""Calling for a check that a book prints."""

from dataclasses import replace

from swodes.rules.difficulty import parse_difficulty
from swodes.rules.errors import OutOfDate
from swodes.table.books.checks import checks_of
from swodes.table.core.state import Action
from swodes.table.rolls.commands import call_for_roll
from swodes.table.rolls.options import RollOptions


def call_for_check(act: Action, book_id: str, start: int, options: RollOptions) -> None:
    """Calls for the check. Where the book allows several skills, each character is asked for her best."""
    check = next((check for check in checks_of(act, book_id) if check.start == start), None)
    if not check:
        raise OutOfDate("The book no longer has that check.")
    options = replace(options, difficulty=parse_difficulty(str(check.difficulty), act.rules.difficulties))
    call_for_roll(act, (check.skill, *check.alternatives), (), options)
