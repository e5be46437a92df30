"""The records of fights. Each record is small, so that an action stores little."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from swodes.rules.combat.attack import Plan
from swodes.rules.combat.condition import Condition
from swodes.rules.combat.wounds import ends_medpacs
from swodes.rules.purposes import Terms
from swodes.table.core.log import LoggedRoll

Side = Literal["party", "foes"]
Slot = Literal["roll", "damage", "resistance"]

CANCELLED = ("withdrawn", "already_dead", "already_destroyed")
# Results that change nothing, and so need no accepting.
HARMLESS = ("miss", "none", "no_help", "holds_on", "done", *CANCELLED)


@dataclass(frozen=True)
class Encounter:
    KIND: ClassVar[str] = "encounter"
    name: str
    range: str = "short"  # at which each who joins it starts
    ambushers: Side | None = None  # the side that starts it with surprise


@dataclass(frozen=True)
class Fight:
    """The encounter that is being played."""

    KIND: ClassVar[str] = "fight"
    encounter: str
    round: int = 1
    stressed_before: bool = False


@dataclass(frozen=True)
class Fighter:
    """One of the party or the cast in an encounter. A copy has wounds and points of its own."""

    KIND: ClassVar[str] = "fighter"
    encounter: str
    member: str
    joined: str = ""  # sorts by arrival
    side: Side = "foes"
    copy: bool = False
    tag: str = ""  # a number; or, while hidden, a letter, so that the players see no gap
    hidden: bool = False
    initiative: int | None = None
    cover_dice: int = 0
    aboard: str = ""  # the fighter that is its vehicle
    pilot: bool = False
    crew_level: int | None = None
    skill_points_spent: int = 0  # by a copy
    force_points_spent: int = 0
    # The last attack's choices are the next one's defaults.
    weapon: str = ""
    range: str = "short"
    stun: bool = False
    open: bool | None = None  # whether a vehicle's riders can be shot at; None: as its sheet suggests
    other_station: str = "gunner"  # where it sits, if it is aboard and not the pilot
    gap: str = ""  # its place in a chase: the quarry, or one of `rules.chases.GAPS`

    @property
    def station(self) -> str:
        """Returns where it sits, or nothing if it is on foot."""
        return "" if not self.aboard else "pilot" if self.pilot else self.other_station

    def seated(self, vehicle_id: str, station: str) -> "Fighter":
        """Returns the record at that station of that vehicle, or with no vehicle on foot."""
        pilot = bool(vehicle_id) and station == "pilot"
        other = station if vehicle_id and not pilot else Fighter.other_station
        return replace(self, aboard=vehicle_id, pilot=pilot, other_station=other, weapon="")


@dataclass(frozen=True)
class Health:
    """A condition. It is stored under a member's id, so that it outlasts the fight, or under a copy's."""

    KIND: ClassVar[str] = "health"
    condition: Condition


@dataclass(frozen=True)
class ForcePoint:
    """Kept under a character's id for as long as their Force Point lasts."""

    KIND: ClassVar[str] = "force"


@dataclass(frozen=True)
class Turn:
    """What a fighter has done this round. Whose turn it is follows from these; no marker is stored."""

    KIND: ClassVar[str] = "turn"
    declared: int = 1
    used: int = 0
    done: bool = False
    fallen: bool = False
    full_defence: bool = False
    spent: bool = False  # skill points, which rules out a Force Point
    attacks: int = 0  # free ones too, so that each attack is chosen afresh
    ambush: bool = False  # its next action comes before all others, and cannot be dodged or parried


@dataclass(frozen=True)
class FightAction:
    """Something rolled for this round. Points may change it until the GM settles it."""

    KIND: ClassVar[str] = "deed"
    kind: Literal["attack", "harm", "defence", "aid", "death", "initiative"]
    actor: str  # harm has none, so its target stands here too
    target: str
    batch: str  # shared by all that one command made
    label: str = ""  # the weapon, or the kind of defence
    rolls: Mapping[Slot, LoggedRoll] = field(default_factory=dict)
    plan: Plan | None = None
    difficulty: Terms = ()
    mounted: bool = False
    ruled_a_hit: bool = False
    stops: tuple[Literal["shots", "blows"], ...] = ()  # of a defence
    full: bool = False
    proposed: str = ""  # empty while it waits for real dice
    braced: bool = False  # the target's player will spend no more
    result: str = ""  # as the GM accepted it
    leaves: str = ""  # the target's state after it
    entry: str = ""  # its line in the log
    blast: str = ""  # shared by the victims of one throw
    secret_difficulty: bool = False  # players are shown whether it hit, and not the number
    surprise: bool = False  # it cannot be dodged or parried
    volley: str = ""  # shared by a squad's attacks, and the id of the line in the log that has their misses
    medpac: int = 0  # of first aid: which of the patient's medpacs that day it is, counting from 1

    @property
    def secret(self) -> bool:
        """Says whether the GM made it with the Secret switch on."""
        own = self.rolls.get("roll") or self.rolls.get("damage")
        return own is not None and own.secret

    @property
    def open(self) -> bool:
        return not self.result and self.proposed not in HARMLESS

    @property
    def hit(self) -> bool:
        """Whether it hit, by its dice or by the result that the GM chose before they fell."""
        ruled = self.plan is not None and self.result not in ("", *HARMLESS)
        return ruled or ("resistance" in self.rolls and self.proposed != "miss")

    @property
    def missed_in_volley(self) -> bool:
        return bool(self.volley) and self.proposed == "miss" and not self.result

    @property
    def earlier_medpacs(self) -> int:
        return max(0, self.medpac - 1)

    @property
    def botched(self) -> bool:
        """Says whether it is first aid that missed so badly that no more medpacs can help today."""
        no_help = (self.result or self.proposed) == "no_help"
        return bool(self.medpac) and no_help and ends_medpacs(self.rolls["roll"].margin or 0)

    def shared_dice(self, slot: Slot) -> str:
        """An id common to the actions that have the same dice in this slot; empty if it has its own."""
        return "" if slot == "resistance" else self.batch if self.kind == "harm" else self.blast

    def gm_rolls(self, slot: Slot) -> bool:
        """Whether that roll is the GM's and not a fighter's."""
        return self.kind == "harm" and slot == "damage"

    def roller(self, slot: Slot) -> str:
        return self.target if slot == "resistance" else self.actor
