"""Reads a price in credits."""

import re
from decimal import Decimal

from swodes.rules.character import MOST_CREDITS

_AMOUNT = re.compile(
    r"(?<![\w+.,])(?P<whole>[0-9]{1,3}(?:(?P<mark>[,.'’ ])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,3})"
    r"(?![0-9])|[0-9]{1,13})(?:[.,](?P<fraction>[0-9]{1,2}))?(?![0-9])"
    r" ?(?P<unit>k\b|thousand|million|mil\b|billion|M\b)?"
)
_UNITS = {"k": 10**3, "thousand": 10**3, "mil": 10**6, "million": 10**6, "M": 10**6, "billion": 10**9}
_NO_PRICE = re.compile(
    r"(?i)\W*$|(?:not|n/?a|none|null|no|unknown|unavailable|priceless|varies|variable|restricted|special)\b"
)
_OTHER_UNIT = re.compile(r"(?i)%|D\b|D[x+ ]|x |(?:character|skill|force) point|cp\b")
_UPPER_END = re.compile(r" ?(?:[-–—]|to) ?[0-9]")
_MISPRINT = re.compile(r"[,.]?[OlI]+\b|[,.][0-9OlI]|[OlI][0-9]")


def parse_cost(printed: str) -> tuple[int | None, str]:
    """Returns the first price in a text, in credits, and any reason to doubt it."""
    if printed.lower().startswith("free"):
        return 0, ""
    if says_no_price(printed):
        return None, ""
    found = None if printed.startswith("#") else _AMOUNT.search(printed)  # "#DIV/0!" is a spreadsheet's error
    if not found or _OTHER_UNIT.match(printed, found.end()):
        return None, "It is no price in credits."
    whole = "".join(filter(str.isdigit, found["whole"]))
    return _judged(Decimal(f"{whole}.{found['fraction'] or 0}") * _UNITS.get(found["unit"], 1), found)


def says_no_price(printed: str) -> bool:
    """Returns whether the text is such as "Not available for sale"."""
    return bool(_NO_PRICE.match(printed))


def _judged(exact: Decimal, found: re.Match[str]) -> tuple[int | None, str]:
    if exact > MOST_CREDITS:
        return None, "It is too large to be a price."
    if _UPPER_END.match(found.string, found.end()):
        return int(exact), "The book gives a range, and this is its lower end."
    if _MISPRINT.match(found.string, found.end()):
        return None, "The number looks misprinted."
    return round(exact), "" if exact == round(exact) else "It was rounded to whole credits."
