"""Difficulty numbers and their names."""

import re
from collections.abc import Mapping

from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import check_range

# A name means the top of its band; Heroic has no top, so it means its foot.
DIFFICULTIES: Mapping[str, int] = {
    "Very Easy": 5,
    "Easy": 10,
    "Moderate": 15,
    "Difficult": 20,
    "Very Difficult": 30,
    "Heroic": 31,
}


def parse_difficulty(text: str, names: Mapping[str, int] = DIFFICULTIES) -> int:
    """A number, or a name in any letter case with spaces, hyphens or underscores."""
    if re.fullmatch(r"[-+]?[0-9]{1,20}", text.strip()):
        return check_range(int(text.strip()), "difficulty")
    wanted = re.sub(r"[\s_-]", "", text).lower()
    for name, number in names.items():
        if name.replace(" ", "").lower() == wanted:
            return number
    raise SwodesError(f"{quoted(text)} is not a difficulty. Give a number or one of: {', '.join(names)}.")


def hardest_beaten(total: int, names: Mapping[str, int] = DIFFICULTIES) -> str | None:
    return next((name for name in reversed(list(names)) if total >= names[name]), None)
