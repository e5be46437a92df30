"""The one place that decides what a seat may see. Whatever a player is sent is made from a `View`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from swodes.rules.character import Skill, Species
from swodes.rules.house import HouseRules
from swodes.table.core.campaign import Campaign
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.settings import Secrecy
from swodes.table.core.state import Forbidden, State
from swodes.table.core.undo import UndoneEdit
from swodes.table.fight import member_status
from swodes.table.fight.records import ForcePoint
from swodes.table.fight.view import FightView, fight_cue, fight_view
from swodes.table.journal.view import JournalView, journal_view
from swodes.table.members.view import SheetNotices, sheet_notices
from swodes.table.powers.view import PowersView, powers_view
from swodes.table.rolls.commands import answers
from swodes.table.rolls.records import Call


@dataclass(frozen=True)
class MemberSummary:
    """What everyone at the table knows of one of the party."""

    name: str
    kind: str
    players: tuple[str, ...]


@dataclass(frozen=True)
class View:
    """A player's page is refreshed only when their view differs, so a secret action shows no sign."""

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
    secrecy: Secrecy = field(default_factory=Secrecy)
    undone_edits: Mapping[str, UndoneEdit] = field(default_factory=dict)
    powers: PowersView = field(default_factory=PowersView)
    journal: JournalView = field(default_factory=JournalView)
    sheet_notices: SheetNotices = field(default_factory=SheetNotices)

    def specialisations(self, member_id: str, call: Call) -> list[Skill]:
        """The character's specialisations that may answer the call in place of its skill."""
        character = self.members[member_id].character
        own = (skill for skill in character.skills if skill.kind == "specialisation") if character else ()
        return [skill for skill in own if skill.name != call.skill and answers(skill.name, call.skill)]

    def member(self, member_id: str) -> Member:
        if member_id not in self.members:
            gone = "That character is no longer in the campaign."
            raise Forbidden(gone if self.seat.gm else "That is not your character.")
        return self.members[member_id]


def view_of(state: State, seat: Seat) -> View:
    if not seat.admitted:
        return View(seat, False, HouseRules(), {}, {}, {}, {}, {}, {})
    seats, party = state.all(Seat).values(), state.party
    summaries = {
        member_id: MemberSummary(
            member.name,
            member.kind,
            tuple(other.name for other in seats if other.runs(member_id)),
        )
        for member_id, member in party.items()
    }
    if seat.gm:
        members = state.all(Member)
    else:
        members = {
            member_id: replace(
                member, book="", block="", page=None, problems=() if member.book else member.problems
            )
            for member_id, member in party.items()
            if seat.runs(member_id)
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
    return View(
        seat,
        state.stress,
        state.rules,
        summaries,
        members,
        _calls_for(state, seat),
        badges,
        forces,
        species,
        fight,
        cue,
        (state.get(Secrecy) if seat.gm else None) or Secrecy(),
        {key: edit for key, edit in state.all(UndoneEdit).items() if edit.seat == seat.id},
        powers_view(state, seat),
        journal_view(state, seat),
        sheet_notices(state, seat),
    )


def _calls_for(state: State, seat: Seat) -> dict[str, Call]:
    calls = {}
    for call_id, call in state.all(Call).items():
        if waiting := tuple(filter(seat.runs, call.waiting)):
            difficulty = None if call.secret_difficulty and not seat.gm else call.difficulty
            stress = state.stress if call.follows_scene else call.stress
            calls[call_id] = replace(call, waiting=waiting, difficulty=difficulty, stress=stress)
    return calls


def log_of(campaign: Campaign, seat: Seat, *, before: str = "", most: int = 20) -> dict[str, Entry]:
    """Newest first. It is the same for every admitted player."""
    if not seat.admitted:
        return {}
    entries = campaign.entries(secret_too=seat.gm, before=before, most=most)
    if seat.gm:
        return entries
    return {entry_id: _public_entry(entry) for entry_id, entry in entries.items() if not entry.secret}


def _public_entry(entry: Entry) -> Entry:
    throws = tuple(_public_roll(throw) for throw in entry.throws if not throw.secret)
    return Entry(
        entry.text,
        throws,
        verdict=entry.verdict if len(throws) == len(entry.throws) else None,
        milestone=entry.milestone,
    )


def _public_roll(throw: LoggedRoll) -> LoggedRoll:
    # Success or failure would tell which side of the total a secret difficulty lies on.
    return replace(throw, difficulty=None, outcome=None) if throw.secret_difficulty else throw
