"""The Force Points that are still to be settled, each with the rolls that it doubled."""

from collections.abc import Iterator
from dataclasses import dataclass

from swodes.rules.spent_force_points import MOST_FORCE_POINTS
from swodes.table.aftermath.records import SpentForcePoint
from swodes.table.core.campaign import Campaign
from swodes.table.core.log import Entry

_LONGEST_ROUND = 3600 * 10**6  # in microseconds, which is what an id counts
_LOG_PAGE = 50
_MOST_USES = 4


@dataclass(frozen=True)
class PointToSettle:
    id: str
    name: str
    occasion: str
    uses: tuple[str, ...]
    held: int
    near_cap: bool  # she could not hold all that a deed may return


def points_to_settle(campaign: Campaign) -> Iterator[PointToSettle]:
    """Yields the party's, oldest first. They are for the GM alone, since secret rolls are among the uses."""
    party, points = campaign.state.party, campaign.state.all(SpentForcePoint)
    for point_id, point in points.items():
        if point.settled or point.member not in party:
            continue
        character = campaign.state.character(point.member)
        later = (key for key, other in points.items() if other.member == point.member and key > point_id)
        end = min([f"{int(point_id, 16) + _LONGEST_ROUND:014x}", *later])
        yield PointToSettle(
            id=point_id,
            name=character.name,
            occasion=point.occasion,
            uses=tuple(_uses(_entries_between(campaign, point_id, end), point.name))[:_MOST_USES],
            held=character.force_points,
            near_cap=not character.force_sensitive and character.force_points >= MOST_FORCE_POINTS - 1,
        )


def _entries_between(campaign: Campaign, start: str, end: str) -> list[Entry]:
    """Returns the log between two ids, oldest first."""
    found: list[Entry] = []
    while end > start and (page := campaign.entries(secret_too=True, before=end, most=_LOG_PAGE)):
        found += (entry for entry_id, entry in page.items() if entry_id > start)
        end = min(page)
    return found[::-1]


def _uses(entries: list[Entry], name: str) -> Iterator[str]:
    """Yields a few words for each entry in which a Force Point joined that character's roll."""
    for entry in entries:
        own = (roll for roll in entry.throws if roll.who == name)
        if roll := next((one for one in own if any("Force Point" in term for term, _ in one.terms)), None):
            outcome = f", a {roll.outcome}" if roll.outcome else ""
            yield entry.text or f"{roll.label} {roll.total}{outcome}."
