"""The records of the shop, and of what has been looted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True)
class Shop:
    """What players may browse of the books' catalogue, and at what prices. At first that is nothing."""

    KIND: ClassVar[str] = "shop"
    sections: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # each book's open kinds of item
    exceptions: Mapping[str, bool] = field(default_factory=dict)  # items that differ from their section
    prices: Mapping[str, int] = field(default_factory=dict)  # by item, in place of the book's
    resale: int = 50  # the percentage of its cost that an item sells for


@dataclass(frozen=True)
class Looted:
    """What was taken from or used up by a fighter whose sheet stayed whole. It is kept under its id."""

    KIND: ClassVar[str] = "looted"
    taken: tuple[str, ...] = ()  # keys of `rules.gear.belongings`, once for each one taken, and "credits"
