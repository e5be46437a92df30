"""What goes in the evening's pack for one book."""

from swodes.printing.pack import Pack
from swodes.rules.percent import percent
from swodes.table.books.checks import preparation
from swodes.table.books.commands import book_of
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import GM
from swodes.table.members.portraits import portrait_jpeg


def gather_pack(campaign: Campaign, book_id: str) -> Pack:
    state = campaign.state
    checks = [
        [
            heading,
            check.label,
            *("–" if chance is None else percent(chance) for _, _, chance in check.chances),
        ]
        for heading, section in preparation(state, book_id)
        for check in section
    ]
    party = [member.name for member in state.party.values() if member.character]
    cast = {member_id: member.sheet for member_id, member in state.cast.items() if member.book == book_id}
    return Pack(
        title=book_of(state, book_id).title,
        party=party,
        checks=checks,
        stressed=state.stress,
        cast=list(cast.values()),
        rules=state.rules,
        portraits=[portrait_jpeg(campaign, GM, member_id) for member_id in cast],
    )
