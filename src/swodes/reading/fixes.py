"""The user's corrections: a kind, a code or a number, both as `KIND:CODE`, or `ignore`."""

import re
from dataclasses import dataclass, replace

from swodes.reading.context import SIGN, Reading
from swodes.reading.findings import KINDS, Kind
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import check_range

# The cues of findings that the user has overruled.
CORRECTED, IGNORED = "corrected", "ignored"


@dataclass(frozen=True)
class Fix:
    kind: Kind | None = None
    code: DiceCode | None = None
    number: int | None = None  # the SWODES number itself
    unsigned: bool = False  # the number was typed without a sign
    ignore: bool = False


def parse_fix(finding: str, text: str) -> Fix:
    head, _, rest = (part.strip() for part in text.partition(":"))
    if text.strip().lower() == "ignore":
        return Fix(ignore=True)
    kind = next((kind for kind in KINDS if kind == head.lower()), None)
    value = rest if kind else text.strip()
    if kind and not value:
        return Fix(kind)
    if re.fullmatch(r"[-+]?[0-9]{1,9}", value):
        return Fix(kind, number=check_range(int(value), f"number for {finding}"), unsigned=value.isdigit())
    if not re.match(r"[-+−–]? ?[0-9]+ ?[DdWw]", value):
        raise SwodesError(
            f"{quoted(text)} is not a fix for {finding}. Give a kind ({', '.join(KINDS)}), "
            "a dice code such as 4D+2, a number, or ignore."
        )
    return Fix(kind, DiceCode.parse(value))


def apply_fix(reading: Reading, fix: Fix, finding: str) -> None:
    match, decision = reading.match, reading.decision
    if fix.kind == "points":
        raise SwodesError(f"{finding} is a dice code, not a number of Character Points.")
    kind = fix.kind or decision.kind
    is_total = decision.kind == "budget" and decision.key == "total"
    if not fix.kind and kind in ("amount", "budget") and not is_total and fix.number is not None:
        kind = "level"
    if fix.code:
        if fix.code.negative and fix.kind == "level":
            raise SwodesError(f"The fix for {finding} is a penalty, so it cannot be a level.")
        if fix.code.negative:
            kind = "bonus"
        match.code = replace(fix.code, negative=False)
    if match.code or fix.number is not None or kind == "amount":
        match.damage = ""
    # A signed code may still be a relative skill, unless the user has said what it is.
    cue = SIGN if decision.cue == SIGN and not fix.kind and kind == decision.kind else CORRECTED
    reading.decision = decision._replace(kind=kind, cue=cue, doubt=None, inferred=False)
    reading.fixed, reading.ignored, reading.number, reading.unsigned = (
        True,
        fix.ignore,
        fix.number,
        fix.unsigned,
    )
    reading.retyped, reading.negated = bool(fix.code), bool(fix.code and fix.code.negative)
