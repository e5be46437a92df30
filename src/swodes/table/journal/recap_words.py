"""Lists and counts as they are said aloud."""

import re
from collections.abc import Iterable

_MOST_LISTED = 6
_COUNTED = re.compile(r"(?P<count>[0-9]+) × (?P<name>.+)|(?P<squad>.+) ×(?P<size>[0-9]+)")
_PLAIN_NAME = re.compile(r"(?!.* (?:of|the|with) )[^(),]*[a-z]")
_PLURALS = (
    ("(?<=[^aeiou])y", "ies"),
    ("(?<![Hh]u)man", "men"),
    ("(?:(?<=[cs]h)|(?<=x)|(?<=ss))", "es"),
    ("(?<=[is])", ""),
    ("", "s"),
)


def listed(names: Iterable[str]) -> str:
    """Returns each name once, as in "Ash, Bo and 3 Thugs". The end of a long list is only counted."""
    said = [_spoken(name) for name in dict.fromkeys(names)]
    if len(said) > _MOST_LISTED:
        said[_MOST_LISTED - 1 :] = [f"{len(said) - _MOST_LISTED + 1} more"]
    return " and ".join(filter(None, (", ".join(said[:-1]), *said[-1:])))


def _spoken(name: str) -> str:
    """Returns "3 × Thug" and "Thug ×3" as "3 Thugs". A name with no plain plural stays as it is."""
    counted = _COUNTED.fullmatch(name)
    noun = (counted["name"] or counted["squad"]) if counted else ""
    if not (counted and _PLAIN_NAME.fullmatch(noun)):
        return name
    end, plural = next((end, plural) for end, plural in _PLURALS if re.search(f"{end}$", noun))
    return f"{counted['count'] or counted['size']} {re.sub(f'{end}$', plural, noun, count=1)}"
