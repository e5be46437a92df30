"""What the campaign's history says of a book's cast: how it was lifted, and who has been changed since."""

import json
from collections.abc import Iterator

from swodes.library.records import Book
from swodes.table.books.commands import members_of
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.core.campaign import Campaign
from swodes.table.core.member import Member
from swodes.table.core.state import Change
from swodes.table.core.storage.serialisation import from_plain
from swodes.table.core.storage.store import Event


def lifted_members(campaign: Campaign, book_id: str) -> dict[str, Member]:
    """Returns each member that the book has given, as it was then. The GM may have removed it since."""
    made = _members_made(campaign, _own_events(campaign, book_id))
    return {change.id: from_plain(Member, change.after) for change in made}


def unedited_members(campaign: Campaign, book_id: str) -> set[str]:
    """Returns the book's members that nothing but the book itself has changed."""
    own = _own_events(campaign, book_id)
    others = campaign.store.events(
        "status = 'done' AND number NOT IN (SELECT value FROM json_each(?)) AND instr(body, ?)",
        json.dumps([event.number for event in own]),
        f'"book":"{book_id}"',
    )
    edited = {change.id for event in others for change in event.changes}
    made = {change.id for change in _members_made(campaign, own)}
    return (made & members_of(campaign.state, book_id).keys()) - edited


def untouched_members(campaign: Campaign, book_id: str) -> list[str]:
    """Returns the unedited members to which no encounter, wound, note or other record refers."""
    apart = (Member.KIND, Catalogue.KIND, BookSummary.KIND)
    others = json.dumps(
        {kind: records for kind, records in campaign.state.plain.items() if kind not in apart}
    )
    return sorted(member_id for member_id in unedited_members(campaign, book_id) if member_id not in others)


def _own_events(campaign: Campaign, book_id: str) -> list[Event]:
    keys = (f'["{kind.KIND}","{book_id}"' for kind in (Book, BookSummary))
    return campaign.store.events("status != 'undone' AND (instr(body, ?) OR instr(body, ?))", *keys)


def _members_made(campaign: Campaign, events: list[Event]) -> Iterator[Change]:
    for event in events:
        # Once space has been given back every change looks like a first one, so go by when the id was made.
        earlier = campaign.store.events("number < ?", event.number, most=1)
        last_id = f"{earlier[0].stamp:014x}" if earlier else ""
        yield from (
            one for one in event.changes if one.kind == Member.KIND and one.after and one.id > last_id
        )
