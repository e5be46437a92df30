"""What becomes of a spent Force Point after the adventure."""

from dataclasses import replace
from typing import NamedTuple

from swodes.rules.character import Character

MOST_FORCE_POINTS = 5  # for one who is not Force-sensitive


class Deed(NamedTuple):
    """How a Force Point was used, as the GM judges it."""

    words: str
    returns: int
    dark: bool = False  # it earns a Dark Side Point


DEEDS = {
    "heroic": Deed("heroic", returns=1),
    "dramatic": Deed("heroic at the dramatic moment", returns=2),
    "unheroic": Deed("unheroic", returns=0),
    "evil": Deed("evil", returns=0, dark=True),
}


def with_points_returned(character: Character, deed: Deed) -> Character:
    """Returns the character with what the deed gives back. The cap never takes points that she holds."""
    points = character.force_points + deed.returns
    if not character.force_sensitive:
        points = max(character.force_points, min(points, MOST_FORCE_POINTS))
    return replace(character, force_points=points)
