"""The lines of the shared log, and the rolls in them."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from swodes.rules.opposed import describe_lead
from swodes.rules.rolls import Outcome


@dataclass(frozen=True)
class LoggedRoll:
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
    damage: bool = False  # of a weapon, rolled from a sheet
    stun: bool = False  # as damage, it stuns
    scale: str = ""  # of the weapon whose damage it is
    npc: bool = False  # players are shown its total and outcome, and neither its dice nor its terms

    @property
    def margin(self) -> int | None:
        return None if self.difficulty is None else self.total - self.difficulty

    def as_players_see(self) -> "LoggedRoll":
        """Returns the roll without what is the GM's alone. A secret roll is not to be shown at all."""
        shown = self
        if self.npc:  # with the total, the dice would give the sum of the terms away
            shown = replace(shown, faces=(), die=0, terms=(), member="", spends=0, spend_limit=0)
        if self.secret_difficulty:  # the outcome would tell which side of the total it lies on
            shown = replace(shown, difficulty=None, outcome=None)
        return shown


@dataclass(frozen=True)
class Entry:
    """A line of the shared log."""

    KIND: ClassVar[str] = "log"
    text: str = ""
    throws: tuple[LoggedRoll, ...] = ()
    secret: bool = False
    gm_text: str = ""  # shown to the GM alone
    verdict: Literal["win", "tie", "lose"] | None = None  # of an opposed roll, for its first throw
    opposes: str = ""  # the entry from which a contest's first throw was copied
    contests: tuple[str, ...] = ()  # the entries that have copied this one's throw
    in_fight: bool = False  # it tells of an action in a fight, which is where the roll counts
    milestone: bool = False  # the recap tells of it; journal/recap.py knows the wordings
    handout: str = ""  # the one that it says was shown to everyone

    @property
    def of_a_level(self) -> bool:
        """Whether it is one roll of a weapon's damage or of a bare level, which may be dealt as damage."""
        if len(self.throws) != 1:
            return False
        (roll,) = self.throws
        return roll.damage or (roll.label == "Roll" and roll.terms[0][0] == "Level")

    @property
    def verdict_text(self) -> str:
        """How an opposed roll ended, such as "Ash wins by 3"."""
        if not self.verdict:
            return ""
        first, second = self.throws
        if self.verdict == "tie":
            return "A tie"
        winner = first if self.verdict == "win" else second
        return f"{winner.who} wins {describe_lead(first.total - second.total)}"
