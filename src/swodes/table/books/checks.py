"""The checks that a book prints, the party's chances at each, and calling for one."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from swodes.library.records import BookCheck
from swodes.rules.difficulty import parse_difficulty
from swodes.rules.errors import OutOfDate
from swodes.table.books.records import BookSummary
from swodes.table.core.state import Action, State
from swodes.table.rolls.commands import call_for_roll
from swodes.table.rolls.odds import party_chances
from swodes.table.rolls.options import RollOptions

LONG_SHOT = Fraction(1, 10)  # below this, a check is as good as out of reach


class Chance(NamedTuple):
    member: str
    name: str
    fraction: Fraction | None  # None where she cannot roll at all


class PartyCheck(NamedTuple):
    check: BookCheck
    target: int  # the difficulty as a number, by the house rules
    chances: list[Chance]  # each character's best

    @property
    def best(self) -> Fraction:
        return max((one.fraction or Fraction(0) for one in self.chances), default=Fraction(0))

    @property
    def nobody_can(self) -> bool:
        return bool(self.chances) and self.best == 0

    @property
    def is_long_shot(self) -> bool:
        return 0 < self.best < LONG_SHOT

    @property
    def label(self) -> str:
        """Such as "Moderate sneak", or "sneak against 15"."""
        skill, difficulty = " or ".join((self.check.skill, *self.check.alternatives)), self.check.difficulty
        return (
            f"{difficulty.title()} {skill}"
            if isinstance(difficulty, str)
            else f"{skill} against {difficulty}"
        )


def checks_of(state: State, book_id: str) -> tuple[BookCheck, ...]:
    summary = state.get(BookSummary, book_id)
    return summary.checks if summary else ()


def party_check(state: State, check: BookCheck) -> PartyCheck:
    target = parse_difficulty(str(check.difficulty), state.rules.difficulties)
    each = (state.derived(_chances, skill, str(target)) for skill in (check.skill, *check.alternatives))
    best = [
        max(own, key=lambda one: -1 if one.fraction is None else one.fraction)
        for own in zip(*each, strict=True)
    ]
    return PartyCheck(check, target, best)


def preparation(state: State, book_id: str) -> list[tuple[str, list[PartyCheck]]]:
    """The book's checks against the party, under their headings."""
    sections = groupby(checks_of(state, book_id), key=lambda check: check.heading)
    return [(heading, [party_check(state, check) for check in checks]) for heading, checks in sections]


def call_for_check(
    act: Action, book_id: str, start: int, member_ids: Sequence[str], options: RollOptions
) -> None:
    """Asks these characters, or else all, for the check. Of several skills, each is asked for her best."""
    call_for_printed(act, checks_of(act, book_id), start, member_ids, options, "book")


def call_for_printed(
    act: Action,
    checks: Sequence[BookCheck],
    start: int,
    member_ids: Sequence[str],
    options: RollOptions,
    holder: str,
) -> None:
    """Calls for the check that starts at an offset. `holder` says whether a book or a note has them."""
    check = next((check for check in checks if check.start == start), None)
    if not check:
        raise OutOfDate(f"The {holder} no longer has that check.")
    options = replace(options, difficulty=parse_difficulty(str(check.difficulty), act.rules.difficulties))
    call_for_roll(act, (check.skill, *check.alternatives), member_ids, options)


def _chances(state: State, skill: str, target: str) -> list[Chance]:
    characters = [member_id for member_id, member in state.party.items() if member.character]
    chances = party_chances(state, skill, int(target))
    return [Chance(member_id, *own) for member_id, own in zip(characters, chances, strict=True)]
