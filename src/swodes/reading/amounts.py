"""The whole of a random amount, such as `2D x 100 + 500`, of which a finding holds only the dice."""

import re

from swodes.reading.findings import Finding
from swodes.rules.amounts import Amount
from swodes.rules.errors import SwodesError

_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?![.,]?[0-9]|[Dd]\b)"
_TIMES = r"(?:\s?[x×*]\s?|\s(?:times|multiplied by)\s)"
_DIVIDED = r"(?:\s?[/÷]\s?|\sdivided by\s)"
_AFTER = re.compile(
    rf"(?:\s\+\s(?P<pips>{_NUMBER}))?\)?(?:{_DIVIDED}(?P<divisor>{_NUMBER}))?"
    rf"(?:{_TIMES}(?P<times>{_NUMBER})(?:\s?\+\s?(?P<plus>{_NUMBER}))?)?"
)
_BEFORE = re.compile(rf"(?<![.,0-9])(?:(?P<times>{_NUMBER})\s?[x×]\s?\(?|(?P<plus>{_NUMBER})\s?\+\s?)\Z")
_UNREAD_SUM = re.compile(rf"(?:{_TIMES}|{_DIVIDED})[0-9]+(?![0-9]*[Dd])")
_SIGNS = (("+", "pips"), ("/", "divisor"), (" + ", "plus"))


def printed_amount(text: str, finding: Finding) -> Amount | None:
    """Returns the finding's dice with the arithmetic around them, or None if it cannot all be followed."""
    start = finding.end - len(finding.original.lstrip("+ "))
    after = _AFTER.match(text, finding.end)
    if not after or _UNREAD_SUM.match(text, after.end()):
        return None
    before = _BEFORE.search(text, max(0, start - 20), start)
    parts = _numbers_in(before) | _numbers_in(after)
    code = finding.code or finding.original
    pips, divisor, plus = (f"{sign}{parts[name]}" if name in parts else "" for sign, name in _SIGNS)
    try:
        return Amount.parse(f"({code}{pips}){divisor} x {parts.get('times', 1)}{plus}")
    except SwodesError:
        return None


def _numbers_in(match: re.Match[str] | None) -> dict[str, str]:
    return {name: number for name, number in match.groupdict().items() if number} if match else {}
