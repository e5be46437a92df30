"""The records that bear on every roll: the scene, the house rules, secrecy and real dice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar


@dataclass(frozen=True)
class Scene:
    KIND: ClassVar[str] = "scene"
    stress: bool = False


@dataclass(frozen=True)
class Secrecy:
    """What the GM is keeping secret for now. It is stored, so that it holds in every window."""

    KIND: ClassVar[str] = "secrecy"
    rolls: bool = False
    difficulties: bool = False


@dataclass(frozen=True)
class Rules:
    KIND: ClassVar[str] = "rules"
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class RealDice:
    """Makes rolls wait for real dice. It is stored under a party member's id, or the GM's for every NPC."""

    KIND: ClassVar[str] = "real dice"
