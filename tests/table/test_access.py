"""Who has a seat is no part of the game's history: no undo or redo lets anyone in, or shuts anyone out."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM, Seat
from swodes.table.members import commands as members
from swodes.table.seats import commands as seats
from tests.table.party import add, character, new_campaign, seat_player


def access(campaign):
    return [replace(seat, members=()) for seat in campaign.state.all(Seat).values()]


def runs(campaign, seat):
    return campaign.state.get(Seat, seat.id).members


def change_the_table(campaign, step, pick):
    seat_ids, cast = (list(campaign.state.plain.get(kind, ())) or [""] for kind in ("seat", "member"))
    seat, member = seat_ids[pick % len(seat_ids)], cast[pick % len(cast)]
    call = {
        "join": (seats.request_seat, f"Player {pick}", seats.new_secret()),
        "admit": (seats.admit, seat, [member]),
        "link": (seats.replace_link, seat),
        "remove": (seats.remove_player, seat),
        "add": (members.add_member, character()),
        "hide": (members.place_member, member, "hidden"),
        "delete": (members.remove_member, member),
    }[step]
    with suppress(SwodesError):
        campaign.do(GM, None, *call)


STEPS = ["join", "admit", "link", "remove", "add", "hide", "delete", "undo", "undo", "undo alone"]


@settings(max_examples=80, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 9)), min_size=5, max_size=25))
def test_no_undo_or_redo_changes_access_and_access_never_bars_an_undo(steps):
    campaign = new_campaign()
    seat_player(campaign, "Pat", add(campaign, character()))
    for step, pick in steps:
        if not step.startswith("undo"):
            change_the_table(campaign, step, pick)
            continue
        history, before = campaign.history(), access(campaign)
        event = history[pick % len(history)]
        try:
            if event.status == "done":
                campaign.undo(GM, None, event.number, alone=step == "undo alone")
            else:
                campaign.redo(GM, None, event.number)
        except SwodesError as refusal:
            assert (step, event.status) != ("undo", "done") and "player" not in str(refusal)
        assert access(campaign) == before
        assert all(
            set(seat.members) <= campaign.state.party.keys() for seat in campaign.state.all(Seat).values()
        )


@pytest.mark.parametrize("shut_out", [seats.replace_link, seats.remove_player])
def test_undoing_back_past_it_leaves_a_secret_dead(shut_out):
    campaign = new_campaign()
    ash = add(campaign, character())
    pat, secret = seat_player(campaign, "Pat", ash)
    link = seats.player_link_secret(campaign, pat)
    campaign.do(GM, None, members.remove_member, ash)  # this event holds her seat with its old key
    campaign.do(GM, None, shut_out, pat.id)
    campaign.undo(GM, None)
    assert ash in campaign.state.party
    assert (seats.seat_of(campaign, secret), seats.seat_of(campaign, link)) == (None, None)


def test_a_player_loses_a_character_that_is_undone_and_has_it_again_when_it_is_redone():
    campaign = new_campaign()
    ash = add(campaign, character())
    made = campaign.last_action().number
    pat, secret = seat_player(campaign, "Pat", ash)
    campaign.undo(GM, None, made, alone=True)
    assert seats.seat_of(campaign, secret) == replace(pat, members=())
    campaign.redo(GM, None, made)
    assert runs(campaign, pat) == (ash,)
    campaign.do(GM, None, members.place_member, ash, "hidden")
    assert runs(campaign, pat) == ()
    campaign.undo(GM, None)
    assert runs(campaign, pat) == (ash,)
