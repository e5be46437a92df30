"""What the campaign's history says of a book's cast: how it was lifted, and who has been changed since."""

import json

from swodes.table.campaign import Campaign
from swodes.table.commands.books import members_of
from swodes.table.records.books import Book, BookSummary, Catalogue
from swodes.table.records.members import Member
from swodes.table.storage.serialisation import from_plain
from swodes.table.storage.store import Event


def lifted_members(campaign: Campaign, book_id: str) -> dict[str, Member]:
    """Each member that the book has given, as it was then. The GM may have removed it since."""
    lifted = {}
    for event in _own_events(campaign, book_id):
        # Once space has been given back every change looks like a first one, so go by when the id was made.
        earlier = campaign.store.events("number < ?", event.number, most=1)
        for change in event.changes:
            is_new = not earlier or change.id > f"{earlier[0].stamp:014x}"
            if change.kind == Member.KIND and change.after and is_new:
                lifted[change.id] = from_plain(Member, change.after)
    return lifted


def unedited_members(campaign: Campaign, book_id: str) -> set[str]:
    """The book's members that nothing but the book itself has changed."""
    own = {event.number for event in _own_events(campaign, book_id)}
    naming = campaign.store.events("status = 'done' AND instr(body, ?)", f'"book":"{book_id}"')
    edited = {change.id for event in naming if event.number not in own for change in event.changes}
    return (lifted_members(campaign, book_id).keys() & members_of(campaign.state, book_id)) - edited


def untouched_members(campaign: Campaign, book_id: str) -> list[str]:
    """The unedited members to which no encounter, wound, note or other record refers."""
    apart = (Member.KIND, Catalogue.KIND, BookSummary.KIND)
    others = json.dumps(
        {kind: records for kind, records in campaign.state.plain.items() if kind not in apart}
    )
    return sorted(member_id for member_id in unedited_members(campaign, book_id) if member_id not in others)


def _own_events(campaign: Campaign, book_id: str) -> list[Event]:
    keys = (f'["{kind.KIND}","{book_id}"' for kind in (Book, BookSummary))
    return campaign.store.events("status != 'undone' AND (instr(body, ?) OR instr(body, ?))", *keys)
