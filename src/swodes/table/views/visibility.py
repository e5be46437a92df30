"""The one place that decides what a seat may see. Whatever a player is sent is made from a `View`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from swodes.rules.character import Species
from swodes.rules.house import HouseRules
from swodes.table.campaign import Campaign
from swodes.table.fight import member_status
from swodes.table.fight.view import FightView, fight_cue, fight_view
from swodes.table.records.members import Member
from swodes.table.records.rolls import Call, Entry, ForcePoint, LoggedRoll
from swodes.table.records.seats import Seat
from swodes.table.state import Forbidden, State


@dataclass(frozen=True)
class MemberSummary:
    """What everyone at the table knows of one of the party."""

    name: str
    kind: str
    players: tuple[str, ...]


@dataclass(frozen=True)
class View:
    """A player's page is refreshed only when their view differs, so a secret action causes no stir."""

    seat: Seat
    stress: bool
    rules: HouseRules
    party: Mapping[str, MemberSummary]
    members: Mapping[str, Member]  # the whole sheets that this seat may read
    calls: Mapping[str, Call]
    badges: Mapping[str, tuple[str, ...]]  # the condition of the party, and of those sheets
    force_points: Mapping[str, str]  # the names of those who have one in play
    species: Mapping[str, Species]  # those that a new character may be
    fight: FightView | None = None
    fight_cue: str = ""

    def member(self, member_id: str) -> Member:
        if member_id not in self.members:
            gone = "That character is no longer in the campaign."
            raise Forbidden(gone if self.seat.gm else "That is not your character.")
        return self.members[member_id]


def view_of(state: State, seat: Seat) -> View:
    if not seat.admitted:
        return View(seat, False, HouseRules(), {}, {}, {}, {}, {}, {})
    seats, party = state.all(Seat).values(), state.party
    glances = {
        member_id: MemberSummary(
            member.name,
            member.kind,
            tuple(other.name for other in seats if other.runs(member_id)),
        )
        for member_id, member in party.items()
    }
    if seat.gm:
        members, calls = state.all(Member), state.all(Call)
    else:
        members = {
            member_id: replace(
                member, book="", block="", page=None, problems=() if member.book else member.problems
            )
            for member_id, member in party.items()
            if seat.runs(member_id)
        }
        calls = {
            call_id: replace(
                call, waiting=own, difficulty=None if call.secret_difficulty else call.difficulty
            )
            for call_id, call in state.all(Call).items()
            if (own := tuple(member_id for member_id in call.waiting if member_id in members))
        }
    badges = {member_id: tuple(member_status.badges(state, member_id)) for member_id in {**party, **members}}
    forces = {
        member_id: members[member_id].name for member_id in state.all(ForcePoint) if member_id in members
    }
    species = {
        member_id: member.species if seat.gm else replace(member.species, notes="")
        for member_id, member in state.cast.items()
        if member.species and (seat.gm or not member.hidden)
    }
    fight = fight_view(state, seat)
    cue = fight_cue(fight, seat)
    return View(seat, state.stress, state.rules, glances, members, calls, badges, forces, species, fight, cue)


def log_of(campaign: Campaign, seat: Seat, *, before: str = "", most: int = 20) -> dict[str, Entry]:
    """Newest first. It is the same for every admitted player."""
    if not seat.admitted:
        return {}
    entries = campaign.entries(secret_too=seat.gm, before=before, most=most)
    if seat.gm:
        return entries
    return {entry_id: _open_entry(entry) for entry_id, entry in entries.items() if not entry.secret}


def _open_entry(entry: Entry) -> Entry:
    throws = tuple(_open_throw(throw) for throw in entry.throws if not throw.secret)
    return Entry(entry.text, throws, verdict=entry.verdict if len(throws) == len(entry.throws) else None)


def _open_throw(throw: LoggedRoll) -> LoggedRoll:
    # Success or failure would tell which side of the total a secret difficulty lies on.
    return replace(throw, difficulty=None, outcome=None) if throw.secret_difficulty else throw
