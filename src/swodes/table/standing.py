"""Where fights meet the rest of the table: what a fight leaves on a character, and what it shows."""

from swodes.table.records import Seat
from swodes.table.state import Action, State


def standing_terms(state: State, member_id: str) -> list[tuple[str, int]]:
    """The penalties that join every ordinary roll of this character."""
    return []


def badges(state: State, member_id: str) -> list[str]:
    """A member's condition in a few words each, such as "Wounded"."""
    return []


def fight_view(state: State, seat: Seat) -> object:
    """All that this seat may see of the fight, as a value that can be compared."""
    return None


def fight_cue(state: State, seat: Seat) -> str:
    """A few words that call this seat to the fight page."""
    return ""


def forget(act: Action, member_id: str) -> None:
    """The member is leaving the campaign."""
