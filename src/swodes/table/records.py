"""What a campaign holds. Each record is a frozen dataclass, stored as JSON under its kind and an id."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol

from swodes.rules.character import CastMember, Character, Species, Vehicle
from swodes.rules.rolls import Outcome


class Record(Protocol):
    KIND: ClassVar[str]


@dataclass(frozen=True)
class Seat:
    """Whoever is acting or looking. `key` is the hash of the secret in a player's cookie."""

    KIND: ClassVar[str] = "seat"
    id: str
    name: str
    admitted: bool = False
    members: tuple[str, ...] = ()  # the characters and vehicles that this player runs
    key: str = ""

    @property
    def gm(self) -> bool:
        return self.id == "gm"

    def runs(self, member_id: str) -> bool:
        return self.gm or (self.admitted and member_id in self.members)


GM = Seat("gm", "GM", admitted=True)


@dataclass(frozen=True)
class Scene:
    KIND: ClassVar[str] = "scene"
    stress: bool = False


@dataclass(frozen=True)
class Rules:
    KIND: ClassVar[str] = "rules"
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Member:
    """One of the party or the cast. It holds exactly one of a character, a vehicle and a species."""

    KIND: ClassVar[str] = "member"
    character: Character | None = None
    vehicle: Vehicle | None = None
    species: Species | None = None
    party: bool = False
    hidden: bool = False  # the players do not know of it, so its rolls are secret
    book: str = ""
    block: str = ""  # names its stat block in that book, so that a correction there reaches it
    page: int | None = None
    problems: tuple[str, ...] = ()  # what the GM has still to check
    toml: str = ""  # the file it was imported from, kept for its comments

    @classmethod
    def of(cls, sheet: CastMember, **rest: Any) -> "Member":
        rest[type(sheet).__name__.lower()] = sheet
        return cls(**rest)

    @property
    def sheet(self) -> CastMember:
        sheet = self.character or self.vehicle or self.species
        assert sheet
        return sheet

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def kind(self) -> Literal["character", "vehicle", "species"]:
        return "character" if self.character else "vehicle" if self.vehicle else "species"


@dataclass(frozen=True)
class ForcePoint:
    """Kept under a character's id for as long as their Force Point lasts."""

    KIND: ClassVar[str] = "force"


@dataclass(frozen=True)
class Call:
    """The GM has asked these characters for a roll."""

    KIND: ClassVar[str] = "call"
    skill: str
    waiting: tuple[str, ...]
    stress: bool
    difficulty: int | None = None
    secret_difficulty: bool = False


@dataclass(frozen=True)
class Throw:
    """One roll as it fell. The total is the die plus the terms, the first of which is the level."""

    who: str
    label: str
    faces: tuple[int, ...]
    die: int
    terms: tuple[tuple[str, int], ...]
    total: int
    stress: bool = False
    real: bool = False
    difficulty: int | None = None
    outcome: Outcome | None = None
    beats: str | None = None  # the hardest named difficulty
    secret_difficulty: bool = False  # players are shown neither it nor the outcome
    secret: bool = False  # players are not shown this throw, even in an open entry
    sides: int = 10
    working: str = ""  # the sum of a random amount, which may multiply
    member: str = ""  # who may spend skill points on it
    spends: int = 0
    spend_limit: int = 0

    @property
    def margin(self) -> int | None:
        return None if self.difficulty is None else self.total - self.difficulty


@dataclass(frozen=True)
class Entry:
    """A line of the shared log."""

    KIND: ClassVar[str] = "log"
    text: str = ""
    throws: tuple[Throw, ...] = ()
    secret: bool = False
    gm_text: str = ""  # shown to the GM alone
    verdict: Literal["win", "tie", "lose"] | None = None  # of an opposed roll, for its first throw
    opposes: str = ""  # the entry from which a contest's first throw was copied
    contests: tuple[str, ...] = ()  # the entries that have copied this one's throw
    in_fight: bool = False  # it tells of a deed, which is where the roll counts

    @property
    def of_a_level(self) -> bool:
        """Whether it is one roll of a bare level, typed or clicked, which may be dealt as damage."""
        return [throw.label for throw in self.throws] == ["Roll"] and self.throws[0].terms[0][0] == "Level"


@dataclass(frozen=True)
class Book:
    """An uploaded book. `file` names its bytes in the campaign; `fixes` are the GM's corrections."""

    KIND: ClassVar[str] = "book"
    name: str
    file: str
    fixes: Mapping[str, str] = field(default_factory=dict)
    password: str | None = None
    encoding: str | None = None
