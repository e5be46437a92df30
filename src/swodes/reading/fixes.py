"""The user's corrections: a kind, a code or a number, both as `KIND:CODE`, or `ignore`."""

import re
from dataclasses import dataclass, replace

from swodes.reading.findings import KINDS, Kind
from swodes.reading.verdict import ATTRIBUTE_DICE, SIGN, Reading
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import check_range

CUE = "corrected"


@dataclass(frozen=True)
class Fix:
    kind: Kind | None = None
    code: DiceCode | None = None
    number: int | None = None  # the SWODES number itself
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
        return Fix(kind, number=check_range(int(value), f"number for {finding}"))
    if not re.match(r"[-+−–]? ?[0-9]+ ?[DdWw]", value):
        raise SwodesError(
            f"{quoted(text)} is not a fix for {finding}. Give a kind ({', '.join(KINDS)}), "
            "a dice code such as 4D+2, a number, or ignore."
        )
    return Fix(kind, DiceCode.parse(value))


def apply_fix(reading: Reading, fix: Fix, finding: str) -> None:
    printed, verdict = reading.printed, reading.verdict
    if fix.kind == "points":
        raise SwodesError(f"{finding} is a dice code, not a number of Character Points.")
    kind = fix.kind or verdict.kind
    if (
        not fix.kind
        and kind in ("amount", "budget")
        and verdict.cue != ATTRIBUTE_DICE
        and fix.number is not None
    ):
        kind = "level"
    if fix.code:
        if fix.code.negative and fix.kind == "level":
            raise SwodesError(f"The fix for {finding} is a penalty, so it cannot be a level.")
        if fix.code.negative:
            kind = "bonus"
        reading.negated = fix.code.negative
        printed.code = replace(fix.code, negative=False)
    if printed.code or fix.number is not None or kind == "amount":
        printed.damage = ""
    reading.ignored, reading.number, reading.fixed = fix.ignore, fix.number, True
    # These two cues steer how the code is written, so they stay while its kind does.
    steers = verdict.cue in (ATTRIBUTE_DICE, SIGN) and fix.kind in (None, "budget") and kind == verdict.kind
    reading.verdict = replace(verdict, kind=kind, cue=verdict.cue if steers else CUE, doubt=None)
