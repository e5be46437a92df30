"""All that one seat may see, put together from each feature's view. A player's pages are made from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from swodes.rules.character import Skill, Species
from swodes.rules.combat.condition import Combatant
from swodes.rules.house import HouseRules
from swodes.table.aftermath.view import TreatmentView, treatments_view
from swodes.table.core.member import Member
from swodes.table.core.moments import current_moment
from swodes.table.core.seat import Seat
from swodes.table.core.settings import Secrecy
from swodes.table.core.state import Forbidden, State
from swodes.table.core.undo import UndoneEdit
from swodes.table.countdowns.view import CountdownView, countdowns_view
from swodes.table.fight import member_status
from swodes.table.fight.records import ForcePoint
from swodes.table.fight.view import FightView, fight_cue, fight_view
from swodes.table.journal.view import JournalView, journal_view
from swodes.table.members.portraits import portrait_addresses
from swodes.table.members.view import SheetNotices, sheet_notices
from swodes.table.powers.view import PowersView, powers_view
from swodes.table.rolls.records import Call
from swodes.table.rolls.sheet import Standing, standing_of
from swodes.table.rolls.skills import answers
from swodes.table.rolls.view import WaitingView, calls_for, waiting_rolls
from swodes.table.ships.view import ShipsView, ships_view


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
    members: Mapping[
        str, Member
    ]  # the whole sheets that this seat may read: its own, and the party's vehicles
    calls: Mapping[str, Call]
    badges: Mapping[str, tuple[str, ...]]  # the condition of the party, and of those sheets
    force_points: Mapping[str, str]  # the names of those who have one in play
    species: Mapping[str, Species]  # those that a new character may be
    moment: str = ""  # which a page sends back with each action
    waiting_rolls: tuple[WaitingView, ...] = ()
    standings: Mapping[str, Standing] = field(default_factory=dict)  # of those who are not at rest
    copies: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # for the GM; see `member_status`
    fight: FightView | None = None
    fight_cue: str = ""
    secrecy: Secrecy = field(default_factory=Secrecy)
    undone_edits: Mapping[str, UndoneEdit] = field(default_factory=dict)
    powers: PowersView = field(default_factory=PowersView)
    journal: JournalView = field(default_factory=JournalView)
    sheet_notices: SheetNotices = field(default_factory=SheetNotices)
    ships: ShipsView = field(default_factory=ShipsView)
    countdowns: tuple[CountdownView, ...] = ()
    treatments: Mapping[str, TreatmentView] = field(default_factory=dict)  # by patient
    portraits: Mapping[str, str] = field(default_factory=dict)  # their addresses, by member

    @property
    def characters(self) -> dict[str, Member]:
        return {member_id: member for member_id, member in self.members.items() if member.character}

    def portrait(self, member_id: str) -> str:
        """Returns the address of a member's portrait, or nothing if it has none that this seat may see."""
        return self.portraits.get(member_id, "")

    def standing(self, member_id: str) -> Standing | None:
        """Returns a member with all that bears on its rolls now, or None for a species."""
        member = self.member(member_id)
        sheet = member.character or member.vehicle
        return self.standings.get(member_id) or (
            Standing(Combatant(sheet), party=member.party) if sheet else None
        )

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
            member_id: _as_a_player_sees(member, own=seat.runs(member_id))
            for member_id, member in party.items()
            if seat.runs(member_id) or member.vehicle
        }
    marked = member_status.marked_members(state)
    badges = {key: member_status.badges(marked[key]) if key in marked else () for key in {**party, **members}}
    forces = {
        member_id: members[member_id].name for member_id in state.all(ForcePoint) if member_id in members
    }
    species = {
        member_id: member.species if seat.gm else replace(member.species, notes="")
        for member_id, member in state.cast.items()
        if member.species and (seat.gm or not member.hidden)
    }
    fight = fight_view(state, seat)
    return View(
        seat=seat,
        stress=state.stress,
        rules=state.rules,
        party=summaries,
        members=members,
        calls=calls_for(state, seat),
        badges=badges,
        force_points=forces,
        species=species,
        moment=current_moment(state).mark,
        waiting_rolls=waiting_rolls(state, seat),
        standings={key: standing_of(state, one) for key, one in marked.items() if key in members},
        copies=member_status.copies(state) if seat.gm else {},
        fight=fight,
        fight_cue=fight_cue(fight, seat),
        secrecy=state.secrecy if seat.gm else Secrecy(),
        undone_edits={key: edit for key, edit in state.all(UndoneEdit).items() if edit.seat == seat.id},
        powers=powers_view(state, seat),
        journal=journal_view(state, seat),
        sheet_notices=sheet_notices(state, seat),
        ships=ships_view(state, seat),
        countdowns=countdowns_view(state, seat),
        treatments=treatments_view(state, seat),
        portraits=portrait_addresses(state, seat),
    )


def _as_a_player_sees(member: Member, *, own: bool) -> Member:
    """Returns the member without its place in the GM's books. Only her own has its file and its doubts."""
    problems = member.problems if own and not member.book else ()
    return replace(member, book="", block="", page=None, problems=problems, toml=member.toml if own else "")
