"""Reads the skill dice that a template gives in place of the usual ones."""

import re
from collections.abc import Iterable
from contextlib import suppress

from swodes.entries.entry import Field
from swodes.entries.excerpt import Excerpt
from swodes.entries.read.account import Account
from swodes.reading.classify import SHARE
from swodes.reading.findings import Finding
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError

_OF_SKILLS = re.compile(r"(?i)\bskills?\b|build dice")
# These make a number of dice a limit, a rate or an addition, and so not the whole budget.
_BEFORE_A_PART = re.compile(
    r"(?i)\b(?:than|up to|most|max\w*|every|each|per|extra|bonus|additional|another|least|spend|place|put)\b"
    r"[^.,;]{0,20}\Z|\+\Z"
)
_AFTER_A_PART = re.compile(r"(?i) (?:of |in )?(?:extra|bonus|additional|more|of (?:your|their|its|the))\b")
_FEWEST_DICE = 3


def skill_budget(fields: Iterable[Field], account: Account) -> int | None:
    """Returns the free skill levels that the fields give, or None if they give none. 17D is 60."""
    budgets = (budget_in(field.whole) for field in fields if field.key not in ("story", "total"))
    if not (budget := next(filter(None, budgets), None)):
        return None
    if budget.doubt == SHARE:
        account.lift_doubt(budget)
    return DiceCode.parse(budget.code).bonus


def budget_in(text: Excerpt) -> Finding | None:
    """Returns the dice in a text such as "You have 17D to share among your skills"."""
    if not _OF_SKILLS.search(text.shape):
        return None
    for start, end, finding, _ in text.ratings:
        before, after = text.shape[: max(0, start - text.offset)], text.shape[end - text.offset :]
        if finding.kind != "budget" or finding.key == "total":
            continue
        with suppress(SwodesError):  # a code that could not be read is reported by the reader
            code = DiceCode.parse(finding.code)
            is_part = _BEFORE_A_PART.search(before) or _AFTER_A_PART.match(after)
            if code.dice >= _FEWEST_DICE and not is_part:
                return finding
    return None
