"""Members' portraits: setting one, and which of them a seat may see."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from swodes.table.core.campaign import Campaign
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Forbidden, State, players_too
from swodes.table.core.storage.errors import StorageError
from swodes.table.fight import roster
from swodes.table.journal.commands import store_picture


async def store_portrait(campaign: Campaign, seat: Seat, member_id: str, jpeg: bytes) -> str:
    """Stores a picture for a member that the seat runs, and returns the name to give `set_portrait`."""
    if not seat.runs(member_id):
        raise Forbidden("That is not your character.")
    return await store_picture(campaign, jpeg)


@players_too
def set_portrait(act: Action, member_id: str, file: str) -> str:
    """Makes a stored picture a member's portrait, or with no file removes it. Returns a message."""
    act.must_run(member_id)
    member = act.member(member_id)
    act.put(member_id, replace(member, portrait=file))
    act.label = f"{member.name} has {'a new' if file else 'no'} portrait"
    return f"{act.label}."


def portrait_addresses(state: State, seat: Seat) -> dict[str, str]:
    """Returns the address of each portrait that the seat may see, by member."""
    return {member_id: member.portrait_address for member_id, member in _portrayed(state, seat).items()}


def read_portrait(campaign: Campaign, seat: Seat, file: str) -> bytes:
    """Returns the JPEG that an address names. A hidden one and one that never was get the same words."""
    if all(member.portrait != file for member in _portrayed(campaign.state, seat).values()):
        raise Forbidden("That portrait is not being shown.")
    return campaign.store.files.read(file)


def portrait_jpeg(campaign: Campaign, seat: Seat, member_id: str) -> bytes:
    """Returns a member's portrait for printing, or no bytes if it has none that the seat may see."""
    if member := _portrayed(campaign.state, seat).get(member_id):
        with suppress(StorageError):  # a damaged picture must not stop the sheet from printing
            return campaign.store.files.read(member.portrait)
    return b""


def _portrayed(state: State, seat: Seat) -> Mapping[str, Member]:
    return state.derived(_all_portrayed if seat.gm else _portrayed_in_sight) if seat.admitted else {}


def _all_portrayed(state: State) -> dict[str, Member]:
    return {member_id: member for member_id, member in state.all(Member).items() if member.portrait}


def _portrayed_in_sight(state: State) -> dict[str, Member]:
    fighting = {one.record.member for one in state.derived(roster.current_fighters) if not one.hidden}
    return {
        member_id: member
        for member_id, member in state.derived(_all_portrayed).items()
        if member.party or not member.hidden or member_id in fighting
    }
