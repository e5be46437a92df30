"""Helpers, preparing and rushing: what changes a roll according to how the work is done."""

from dataclasses import dataclass

from swodes.rules.dice import LEVEL_OFFSET, PIPS_PER_DIE, DiceCode, round_half_up
from swodes.rules.errors import SwodesError

MOST_DOUBLINGS, MOST_TOGETHER = 3, 100
RUSHING = "Rushing"  # the label of its term


@dataclass(frozen=True)
class Effort:
    together: int = 1  # how many work on it, the roller included
    doublings: int = 0  # of the time that it takes
    rushed: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.together <= MOST_TOGETHER:
            raise SwodesError(f"From 1 to {MOST_TOGETHER} can work together, counting the one who rolls.")
        if not 0 <= self.doublings <= MOST_DOUBLINGS:
            raise SwodesError(f"Preparing can double the time up to {MOST_DOUBLINGS} times.")
        if self.rushed and self.doublings:
            raise SwodesError("A roll cannot be both prepared and rushed.")

    @property
    def dice(self) -> DiceCode:
        """Returns what helpers and preparing add: a pip for each worker, and a die for each doubling."""
        workers = self.together if self.together > 1 else 0
        return DiceCode.from_pips(workers + PIPS_PER_DIE * self.doublings)

    @property
    def label(self) -> str:
        causes = [f"working together ({self.together})"] if self.together > 1 else []
        return ", ".join(causes + (["preparing"] if self.doublings else [])).capitalize()


USUAL_EFFORT = Effort()


def rushed_level(level: int) -> int:
    """Returns the level of half as many dice."""
    return round_half_up(level - LEVEL_OFFSET, 2)
