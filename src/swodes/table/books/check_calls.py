"""Calling for a check that a book prints."""

from collections import defaultdict
from dataclasses import replace

from swodes.rules.difficulty import parse_difficulty
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.table.books.records import BookSummary
from swodes.table.core.state import Action
from swodes.table.rolls.commands import RollOptions, call_for_roll, fitting_scores


def call_for_check(act: Action, book_id: str, start: int, options: RollOptions) -> None:
    """Where the book allows several skills, each character is asked for their best."""
    summary = act.get(BookSummary, book_id)
    check = next((check for check in (summary.checks if summary else ()) if check.start == start), None)
    if not check:
        raise OutOfDate("The book no longer has that check.")
    asked: defaultdict[str, list[str]] = defaultdict(list)
    for member_id in act.party:
        if scores := fitting_scores(act, member_id, (check.skill, *check.alternatives)):
            asked[max(scores, key=scores.__getitem__)].append(member_id)
    if not asked:
        raise SwodesError(f"Nobody in the party can roll {check.skill}.")
    options = replace(options, difficulty=parse_difficulty(str(check.difficulty), act.rules.difficulties))
    for skill, member_ids in asked.items():
        call_for_roll(act, skill, member_ids, options)
