"""The records of rolls that have been asked for and are not yet made."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Call:
    """The GM has asked these characters for a roll."""

    KIND: ClassVar[str] = "call"
    skill: str
    waiting: tuple[str, ...]
    stress: bool
    difficulty: int | None = None
    secret_difficulty: bool = False
    modifier: int = 0
    follows_scene: bool = False  # `stress` is then only how the scene stood at the call
