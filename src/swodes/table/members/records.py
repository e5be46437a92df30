"""The record of something that a player has taken off a sheet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Removed:
    """A row or a text that a player has removed. Players have no Undo, so it is kept for her to put back."""

    KIND: ClassVar[str] = "removed"
    member: str
    name: str
    path: str  # the row's list, or the text's field
    row_id: str = ""
    row: Mapping[str, Any] | None = None  # as a campaign stores it
    text: str = ""  # all that the field held
    left: str = ""  # what the player left in it
