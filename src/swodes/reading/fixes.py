"""The user's corrections: a kind, a code or a number, both as `KIND:CODE`, or `ignore`."""

import re
from dataclasses import dataclass, replace

from swodes.reading.context import Decision, Reading
from swodes.reading.findings import KINDS, Kind
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import check_range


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
    """Changes a code's reading to what the user has said it is."""
    match, decision = reading.match, reading.decision
    kind = _fixed_kind(decision, fix, finding)
    if fix.code:
        match.code = replace(fix.code, negative=False)
    if match.code or fix.number is not None or kind == "amount":
        match.damage, match.is_guess = "", False
    # A signed code may still be a relative skill, unless the user has said what it is.
    is_by_sign = decision.basis == "sign" and not fix.kind and kind == decision.kind
    reading.decision = decision._replace(
        kind=kind, doubt=None, inferred=False, basis="sign" if is_by_sign else ""
    )
    reading.fixed, reading.ignored = True, fix.ignore
    reading.number, reading.unsigned = fix.number, fix.unsigned
    reading.retyped, reading.negated = bool(fix.code), bool(fix.code and fix.code.negative)


def _fixed_kind(decision: Decision, fix: Fix, finding: str) -> Kind:
    if fix.kind == "points":
        raise SwodesError(f"{finding} is a dice code, not a number of Character Points.")
    if fix.code and fix.code.negative:
        if fix.kind == "level":
            raise SwodesError(f"The fix for {finding} is a penalty, so it cannot be a level.")
        return "bonus"
    if fix.kind:
        return fix.kind
    has_no_number = decision.kind == "amount" or (decision.kind == "budget" and decision.key != "total")
    return "level" if has_no_number and fix.number is not None else decision.kind
