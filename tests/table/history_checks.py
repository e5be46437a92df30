"""Checks that hold for the history of any campaign, whichever version made it."""

from swodes.table.core.seat import GM
from swodes.table.core.storage.serialisation import from_plain, to_plain
from tests.table.sample_campaign import KINDS


def assert_in_todays_shape(campaign):
    """Every state of every record, in the events too, is written just as today's swodes would write it."""
    assert campaign.snapshot() == campaign.replayed()
    for event in campaign.store.events():
        for kind, _, before, after in event.changes:
            for plain in (one for one in (before, after) if one is not None):
                assert to_plain(from_plain(KINDS[kind], plain)) == plain, event.label


def assert_undoes_and_redoes(campaign):
    """Undoes every action, one by one and then all at once, and redoes them. Returns the first state."""
    standing = [event.number for event in campaign.history(most=-1) if event.status == "done"]
    states = []
    for _ in standing:
        states.append(campaign.snapshot())
        campaign.undo(GM, None)
    start = campaign.snapshot()
    assert _access(start) == _access(states[0])
    for number, state in zip(reversed(standing), reversed(states), strict=True):
        campaign.redo(GM, None, number)
        assert campaign.snapshot() == state
    campaign.undo(GM, None, standing[-1])
    assert campaign.snapshot() == start == campaign.replayed()
    return start


def _access(snapshot):
    return [(seat["id"], seat["key"], seat.get("admitted")) for seat in snapshot["seat"].values()]
