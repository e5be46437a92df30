"""One name and one seat for each player, and the links and cookies that open a seat."""

import pytest

from swodes.table.core.seat import Seat
from swodes.web.request_context import RequestContext
from swodes.web.routes import ROUTES
from tests.table.party import character
from tests.web.live import LiveTable


def knock(client, name):
    client.get("/join")
    return client.post("/join", data={"name": name})


@pytest.mark.parametrize("name", ["Zoé", " zoé ", "ZOE\u0301", "Ｚoé"])
def test_two_players_cannot_share_a_name(live, name):
    live.seat("Zoé")
    assert "ask the GM for your own link" in knock(live.client(), name).text
    assert len(live.campaign.state.all(Seat)) == 1


@pytest.mark.parametrize(("same_phone", "name"), [(True, "Pat"), (True, "Patty"), (False, "pat")])
def test_a_removal_cannot_be_undone_and_the_player_may_ask_again(live, gm, same_phone, name):
    phone = live.client()
    knock(phone, "Pat")
    (seat,) = live.campaign.state.all(Seat)
    gm.post(f"/players/{seat}/remove")
    knock(phone if same_phone else live.client(), name).raise_for_status()
    assert "nothing to undo" in gm.post("/undo?alone=1").text
    assert [seat.name for seat in live.campaign.state.all(Seat).values()] == [name]


def test_a_players_own_link_seats_any_browser_until_it_is_replaced(live, gm):
    phone, laptop = live.client(live.seat("Pat", live.add(character()))), live.client()
    live.seat("Kit")
    pat, kit = live.campaign.state.all(Seat).values()
    link = live.table.player_link(pat)
    assert link in phone.get("/").text
    assert live.table.player_link(kit) not in phone.get("/").text
    assert laptop.get(link.replace(pat.id, kit.id)).status_code == 403
    assert "private window" in gm.get(link).text
    assert "Ash Verrow" in laptop.get(link, follow_redirects=True).text
    gm.post(f"/players/{pat.id}/link").raise_for_status()
    assert [client.get("/").is_redirect for client in (phone, laptop)] == [True, True]
    assert laptop.get(link).status_code == 403
    assert laptop.get(live.table.player_link(live.campaign.state.get(Seat, pat.id))).is_redirect
    assert laptop.get("/").status_code == 200


def test_a_players_link_is_not_the_gms_and_the_gms_is_not_a_players(live):
    live.seat("Pat")
    secret = live.table.player_link(*live.campaign.state.all(Seat).values()).partition("seat=")[2]
    assert live.client().get(f"/gm/{secret}").status_code == 403
    assert live.client().get(f"/join?seat={live.gm_secret}").status_code == 403


def test_a_cookie_from_the_first_release_or_from_before_a_move_keeps_its_seat(live, tmp_path):
    secret = live.seat("Pat")
    names = [f"swodes-{live.campaign.store.settings['id']}", live.table.cookie]
    live.stop()
    live.path = live.path.rename(tmp_path / "Moved.swodes")
    live.start()
    for name in names:
        assert "Welcome, Pat" in live.client().get("/", headers={"Cookie": f"{name}={secret}"}).text


def test_opening_a_backup_leaves_the_gm_signed_in_to_the_live_game(live, tmp_path):
    browser = live.client()
    browser.get(live.table.gm_link)
    (tmp_path / "Copy.swodes").write_bytes(browser.get("/campaign/backup").content)
    browser.post("/campaign/secret")
    backup = LiveTable(tmp_path / "Copy.swodes")
    try:
        del browser.headers["Origin"]
        page = browser.get(backup.table.gm_link, follow_redirects=True).text
        assert "It is a copy of Test" in page
        assert "It is a copy" not in browser.get("/campaign").raise_for_status().text
    finally:
        backup.stop()


@pytest.mark.parametrize("reach", [RequestContext.state.fget, RequestContext.table.fget])
def test_a_players_route_cannot_reach_the_whole_campaign(live, gm, monkeypatch, reach):
    (route,) = (route for route in ROUTES if (route.method, route.path) == ("GET", "/rules"))
    monkeypatch.setattr(route, "_handler", lambda context: reach(context) and "reached")
    assert gm.get("/rules").text == "reached"
    assert live.client(live.seat("Pat")).get("/rules").status_code == 403


@pytest.mark.parametrize(
    ("admitted", "action", "told"),
    [
        (False, "remove", "did not let you in"),
        (True, "remove", "removed you"),
        (True, "link", "replaced your link"),
    ],
)
def test_a_player_who_is_turned_away_is_told_why(live, gm, admitted, action, told):
    phone = live.client()
    assert "turned-away" not in phone.get("/join").text
    phone.post("/join", data={"name": "Pat"}).raise_for_status()
    (seat,) = live.campaign.state.all(Seat).values()
    own_link = live.table.player_link(seat)
    if admitted:
        gm.post(f"/players/{seat.id}/admit").raise_for_status()
    gm.post(f"/players/{seat.id}/{action}").raise_for_status()
    answers = phone.get("/join"), phone.post("/roll", data={"level": 3}), live.client().get(own_link)
    assert [told in answer.text for answer in answers] == [True] * 3
    assert "turned-away" not in live.client().get("/join").text
