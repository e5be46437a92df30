"""What a seat sees of the rolls outside a fight: the log, the calls, and those that wait for its dice."""

from dataclasses import replace
from typing import NamedTuple

from swodes.table.core.campaign import Campaign
from swodes.table.core.log import Entry
from swodes.table.core.pending import RollAddress, RollView, roll_view
from swodes.table.core.seat import GM, Seat
from swodes.table.core.settings import RealDice
from swodes.table.core.state import State
from swodes.table.fight import member_status, roster
from swodes.table.rolls.records import Call, WaitingRoll
from swodes.table.rolls.sheet import Standing, standing_of


def calls_for(state: State, seat: Seat) -> dict[str, Call]:
    """Returns the calls that wait for any of the seat's characters."""
    calls = {}
    for call_id, call in state.all(Call).items():
        if waiting := tuple(filter(seat.runs, call.waiting)):
            difficulty = None if call.secret_difficulty and not seat.gm else call.difficulty
            stress = state.stress if call.follows_scene else call.stress
            calls[call_id] = replace(call, waiting=waiting, difficulty=difficulty, stress=stress)
    return calls


class WaitingView(NamedTuple):
    shown: RollView
    own: bool  # otherwise it is a player's, which the GM may finish for her
    switch: str  # the id under which real dice are switched on for it; empty if its first die was typed


def waiting_rolls(state: State, seat: Seat) -> tuple[WaitingView, ...]:
    """Returns the rolls that wait for this seat's real dice, oldest first. The GM is shown all."""
    views = []
    for roll_id, waiting in state.all(WaitingRoll).items():
        if seat.gm or waiting.is_shown_to(seat):
            roll = waiting.roll
            shown = roll_view(seat, RollAddress(WaitingRoll.KIND, roll_id), roll, open=True, mine=True)
            owner = GM.id if roll.npc or roll.secret else roll.member
            views.append(
                WaitingView(shown, waiting.is_shown_to(seat), owner if state.get(RealDice, owner) else "")
            )
    return tuple(views)


class CopySheet(NamedTuple):
    """One numbered copy in the running fight, for its sheet."""

    id: str
    name: str
    hidden: bool
    badges: tuple[str, ...]
    standing: Standing


def copy_sheet(state: State, member_id: str, fighter_id: str) -> CopySheet | None:
    """Returns that copy of the member, or None if the fight has none. It is for the GM alone."""
    copy = roster.present(state, fighter_id)
    if not (copy and copy.record.copy and copy.record.member == member_id):
        return None
    return CopySheet(copy.id, copy.name, copy.hidden, member_status.badges(copy), standing_of(state, copy))


def log_of(campaign: Campaign, seat: Seat, *, before: str = "", most: int = 20) -> dict[str, Entry]:
    """Returns the log, newest first. It is the same for every admitted player."""
    if not seat.admitted:
        return {}
    entries = campaign.entries(secret_too=seat.gm, before=before, most=most)
    if seat.gm:
        return entries
    return {entry_id: _public_entry(entry) for entry_id, entry in entries.items() if not entry.secret}


def _public_entry(entry: Entry) -> Entry:
    throws = tuple(throw.as_players_see() for throw in entry.throws if not throw.secret)
    return Entry(
        entry.text,
        throws,
        verdict=entry.verdict if len(throws) == len(entry.throws) else None,
        in_fight=entry.in_fight,
        milestone=entry.milestone,
        handout=entry.handout,
    )
