"""Play Star Wars D6 with one ten-sided die.

The names in `__all__` are public. Every subpackage is internal and may change in any release.
"""

from typing import TYPE_CHECKING

from swodes.rules.dice import bonus, level, skill_points
from swodes.rules.errors import SwodesError
from swodes.rules.odds import chance, contest
from swodes.rules.rolls import roll

__all__ = [
    "SwodesError",
    "bonus",
    "chance",
    "contest",
    "convert_file",
    "convert_text",
    "level",
    "roll",
    "skill_points",
]

if TYPE_CHECKING:
    from swodes.books.convert import convert_file, convert_text
else:

    def __getattr__(name: str) -> object:
        # The reader loads on first use, so that a roll does not wait for it.
        if name in ("convert_file", "convert_text"):
            from swodes.books import convert

            return getattr(convert, name)
        raise AttributeError(f"module 'swodes' has no attribute {name!r}")
