"""A table behind a real TLS proxy, as strangers and players find it."""

import contextlib
import json
import re
import socket

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.flood import flooding
from swodes.rules.errors import SwodesError
from swodes.table.core.seat import Seat
from swodes.web import limits, listener
from swodes.web.addresses import parse_public_url
from swodes.web.routes import ROUTES
from swodes.web.routing import Who
from tests.table.party import character
from tests.web.test_secrets import SECRET, Planted


@pytest.fixture
def planted(online, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 10**6)  # a refusal must come from the route, not from haste
    planted = Planted(online.live)
    planted.plant_quietly()
    planted.plant_in_the_open()
    return planted


def everything(live):
    addresses = vars(live.table.addresses).copy()
    return live.call(live.campaign.snapshot), dict(live.campaign.store.settings), addresses


def holds_a_secret(live, text):
    keys = (live.campaign.store.settings[name] for name in ("secret", "invitation", "link_key"))
    return SECRET.search(text) or any(key in text for key in keys)


def ask(client, route, path, fields):
    return client.request(
        route.method, path, params=fields | {"once": 1, "on": 1}, headers={"Accept": "text/html"}
    )


def test_no_route_gives_an_uninvited_visitor_anything_even_with_the_gms_secret(online, planted):
    live, before = online.live, everything(online.live)
    for client in (online.client(), online.client("x" * 32), online.client(live.gm_secret)):
        for route in ROUTES:
            answer = ask(client, route, *next(planted.requests(route)))
            is_way_in = route.method == "GET" and route.path in ("/join", "/events")
            assert is_way_in or answer.status_code == 403 or answer.headers.get("location") == "/join", (
                route.path
            )
            assert not holds_a_secret(live, f"{answer.text} {answer.headers}"), route.path
            assert not re.search("Ash Verrow|Pat", answer.text), route.path
            assert "set-cookie" not in answer.headers
    assert everything(live) == before


def test_no_route_gives_a_player_a_secret_or_the_gms_powers(online, planted):
    live, player = online.live, online.client(planted.secret)
    before = everything(live)
    for route in (route for route in ROUTES if route.who is Who.GM):
        answer = ask(player, route, *next(planted.requests(route)))
        assert (answer.status_code, bool(holds_a_secret(live, answer.text))) == (403, False), route.path
    assert everything(live) == before
    others = {key: member for key, member in before[0]["member"].items() if key != planted.own}
    for route in (route for route in ROUTES if route.who is not Who.GM):
        for path, fields in planted.requests(route):
            answer = ask(player, route, path, fields)
            assert answer.status_code < 500, path
            assert not holds_a_secret(live, f"{answer.text} {answer.headers}"), path
    after = everything(live)
    assert ({key: after[0]["member"][key] for key in others}, after[1:]) == (others, before[1:])


def test_the_socket_tells_each_only_what_is_theirs_and_takes_no_action(online, planted):
    live = online.live
    for secret in ("", live.gm_secret):
        with online.socket(secret) as stranger:
            assert list(stranger) == ['{"seat":"gone"}']
    with online.socket(planted.secret) as player:
        assert not holds_a_secret(live, player.recv(60))
        planted.post("/roll", level=8462, faces=3, secret=1)
        planted.post("/roll", level=4321, faces=3)
        update = player.recv(60)
        assert ([*json.loads(update)], ">4324<" in update, ">8465<" in update) == (["log"], True, False)
        before = everything(live)
        player.send('{"url": "/undo"}')
        with pytest.raises(ConnectionClosed):
            player.recv(60)
    assert everything(live) == before


@pytest.mark.parametrize("origin", [None, "null", "https://table.example", "http://localhost"])
def test_a_socket_from_another_site_is_refused(online, origin):
    with pytest.raises(InvalidStatus, match="403"):
        online.socket(online.live.seat("Pat"), origin=origin)


def test_joining_needs_the_invitation_and_then_the_gms_consent(online):
    live, visitor = online.live, online.client()
    gm, invitation = live.client(live.gm_secret), live.table.join_links[0]
    assert "By invitation only" in visitor.get("/join?invitation=guess").text
    cookies = visitor.get(invitation).headers.get_list("set-cookie")
    assert [("Secure" in cookie, "HttpOnly" in cookie) for cookie in cookies] == [(True, True)] * 2
    late = online.client()
    late.get(invitation)
    visitor.post("/join", data={"name": "Pat"}).raise_for_status()
    assert visitor.post("/roll", data={"level": 3}).status_code == 403
    gm.post("/players/invitation")
    assert late.post("/join", data={"name": "Kit"}).status_code == 403
    (seat,) = live.campaign.state.all(Seat)
    gm.post(f"/players/{seat}/admit")
    assert "Welcome, Pat" in visitor.get("/").text


def test_nothing_is_trusted_for_coming_from_loopback(online):
    live = online.live
    behind_proxy, path = f"http://127.0.0.1:{live.port}", f"/gm/{live.gm_secret}"
    assert "only on the computer" in online.client().get(path).text
    with httpx.Client(trust_env=False, verify=False, cookies={live.table.cookie: live.gm_secret}) as client:
        for host in (behind_proxy, live.url):  # as a proxy that rewrites the name, or only passes bytes on
            answer = client.get(f"{behind_proxy}/campaign", headers={"Host": host.removeprefix("http://")})
            assert answer.status_code in (303, 403)
        assert client.get(f"{live.url}/campaign", headers={"X-Forwarded-For": "203.0.113.5"}).is_redirect
        assert client.get(behind_proxy + path).headers["location"] == live.table.gm_link
    assert "By invitation only" in live.client().get("/join").text


def test_the_gm_may_allow_their_link_anywhere_and_take_that_back(online):
    live, away = online.live, online.client()
    gm = live.client(live.gm_secret)
    gm.post("/players/gm-anywhere", data={"on": 1})
    assert live.table.gm_links_elsewhere[0] in gm.get("/campaign").text
    assert "Secure" in away.get(live.table.gm_links_elsewhere[0]).headers["set-cookie"]
    assert away.get("/campaign").status_code == 200
    assert away.post("/players/lan", data={"on": 0}).status_code == 403
    with online.socket(live.gm_secret) as open_socket:
        open_socket.recv(60)
        gm.post("/players/gm-anywhere", data={"on": 0})
        assert list(open_socket) == ['{"seat":"gone"}']
    assert away.get("/campaign").is_redirect


def test_bodies_are_limited_by_who_sends_them(online):
    assert online.client().post("/join", data={"name": "x" * 5000}).status_code == 413
    assert online.client().post("/books?name=a.txt", content=b"x" * 5000).status_code == 403


def test_a_flood_does_not_stop_the_game_or_keep_out_the_invited(online, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 40)
    monkeypatch.setattr(listener, "MOST_CONNECTIONS", 40)
    live = online.live
    ash = live.add(character())
    pat, rude = live.seat("Pat", ash), live.seat("Kit")
    player, newcomer = online.client(pat), online.client()
    with online.socket(pat) as updates, contextlib.ExitStack() as stack:
        updates.recv(60)
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", live.port))) for _ in range(100)]
        cookies = ["", f"{live.table.cookie}={rude}"]
        with flooding(live.port, online.url.removeprefix("https://"), cookies, connections=8) as flood:
            flood.refused.wait(60)
            for level in range(1000, 1010):
                player.post(
                    "/roll", data={"member": ash, "skill": "dodge", "modifier": level}
                ).raise_for_status()
                assert f"+{level}" in updates.recv(60)
            assert "Ask to join" in newcomer.get(live.table.join_links[0]).text
        assert flood.statuses[429]
        assert idle[0].recv(1) == b""


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Table.Example/", "https://table.example"),
        ("https://a.b:443", "https://a.b"),
        ("https://a:8", "https://a:8"),
    ],
)
def test_the_public_address_is_read_as_a_browser_writes_it(typed, origin):
    assert parse_public_url(typed) == origin


@pytest.mark.parametrize("typed", ["", "table.example", "http://a.b", "https://a.b/game", "https://me@a.b"])
def test_a_public_address_that_could_not_work_is_refused(typed):
    with pytest.raises(SwodesError, match="Give https://"):
        parse_public_url(typed)
