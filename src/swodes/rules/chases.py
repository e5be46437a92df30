"""The rules of a chase: the gaps, who is faster, and which way a round moves a gap."""

import re
from fractions import Fraction
from typing import NamedTuple

from swodes.rules.character import Character
from swodes.rules.combat.condition import Combatant
from swodes.rules.weapons import RANGES

QUARRY, CAUGHT, LOST = "quarry", "caught", "lost"
GAPS = (CAUGHT, *RANGES, LOST)  # from the nearest to the farthest

_FASTER, _TWICE_AS_FAST = 4, 7
_WORST_HARMLESS_MISS = -10  # as a margin
_USUAL_MOVE = Fraction(10)
_MOVE_PER_KMH = Fraction(7, 20)  # the books give Move 70 as 200 km/h
_FIGURE = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,6})\s*(k[mp])?", re.IGNORECASE)


class Speed(NamedTuple):
    """How fast something goes in space and elsewhere. Either is None if its sheet does not say."""

    space: Fraction | None
    move: Fraction | None


def speed_of(who: Combatant) -> Speed:
    """Returns a character's Move, or a vehicle's Space and Move. Each step of speed lost halves them."""
    if isinstance(who.sheet, Character):
        move = _figure(who.sheet.move)
        return Speed(None, _USUAL_MOVE if move is None else move)
    details = {label.lower(): text for label, text in who.sheet.details.items()}
    printed = (details.get("space", ""), details.get("move") or details.get("atmosphere", ""))
    slowed = 2**who.condition.damage.speed_lost
    return Speed(*(None if figure is None else figure / slowed for figure in map(_figure, printed)))


def speed_edge(pursuer: Speed, quarry: Speed) -> int | None:
    """Returns what speed adds for the pursuer or, if negative, for the quarry. None means unknown."""
    for own, other in zip(pursuer, quarry, strict=True):
        if own is not None and other is not None:
            if own == other:
                return 0
            bonus = _TWICE_AS_FAST if max(own, other) >= 2 * min(own, other) else _FASTER
            return bonus if own > other else -bonus
    return None


def gap_after(gap: str, lead: int, *, pursuer_missed: bool, quarry_missed: bool) -> str:
    """Returns the gap after a round in which the pursuer's total, with speed, was `lead` above the quarry's.

    Whoever missed the terrain's difficulty loses. If both did, neither gains.
    """
    if pursuer_missed or quarry_missed:
        lead = quarry_missed - pursuer_missed
    step = 0 if lead == 0 else -1 if lead > 0 else 1
    return GAPS[GAPS.index(gap) + step]


def risks_collision(margin: int | None) -> bool:
    """Says whether a roll missed the terrain's difficulty badly enough for a collision."""
    return margin is not None and margin < _WORST_HARMLESS_MISS


def gap_between(one: str, other: str) -> str:
    """Returns the gap between two places in a chase if just one is the quarry's, and otherwise nothing."""
    if (one == QUARRY) == (other == QUARRY):
        return ""
    return other if one == QUARRY else one


def range_at(gap: str) -> str:
    """Returns the range of attacks across a gap that is not lost."""
    return "point-blank" if gap == CAUGHT else gap


def _figure(text: str) -> Fraction | None:
    found = _FIGURE.search(text)
    if not found:
        return None
    figure = Fraction(found[1].replace(",", ""))
    return figure * _MOVE_PER_KMH if found[2] else figure
