"""Who gets in, and what a request must pass."""

import errno
import mimetypes

import pytest

from swodes.rules.errors import SwodesError
from swodes.table.core.seat import Seat
from swodes.web import listener
from swodes.web.addresses import lan_addresses
from swodes.web.routes.books import pages
from tests.table.party import character


def test_the_gms_link_opens_the_table_and_a_wrong_one_does_not(live):
    visitor = live.client()
    assert len(live.gm_secret) >= 32
    assert visitor.get("/gm/guess").status_code == visitor.get("/gm/é").status_code == 403
    cookie = visitor.get(live.table.gm_link).headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=lax" in cookie
    assert visitor.get("/campaign").status_code == 200


def test_a_replaced_link_locks_out_whoever_had_the_old_one(live, gm):
    old, other = live.table.gm_link, live.client(live.gm_secret)
    gm.post("/campaign/secret")
    assert other.get("/campaign").headers["location"] == "/join"
    assert other.get(old).status_code == 403


@pytest.mark.parametrize(
    "host", ["table.example", "table.example:{port}", "127.0.0.1", "127.0.0.1.example:{port}"]
)
def test_another_host_name_is_refused(live, gm, host):
    del gm.headers["Origin"]
    assert gm.get("/", headers={"Host": host.format(port=live.port)}).status_code == 403
    assert gm.get("/", headers={"Host": f"localhost:{live.port}"}).status_code == 200


@pytest.mark.parametrize("origin", ["http://table.example", "null", "http://127.0.0.1:1", None])
def test_an_action_from_another_origin_is_refused(live, gm, origin):
    del gm.headers["Origin"]
    answer = gm.post("/scene", data={"stress": 1}, headers={"Origin": origin} if origin else {})
    assert (answer.status_code, live.campaign.state.stress) == (403, False)


@pytest.mark.parametrize("path", ["/", "/static/die.svg", "/nowhere"])
def test_every_answer_carries_a_strict_policy(gm, path):
    headers = gm.get(path).headers
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_scripts_keep_their_type_whatever_the_system_calls_them(gm, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")  # as on many Windows computers
    assert gm.get("/static/live.js").headers["content-type"].startswith("text/javascript")


def test_forms_and_uploads_are_limited(live, gm, monkeypatch):
    assert gm.post("/cast/import", data={"text": "x" * 1_100_000}).status_code == 413
    monkeypatch.setattr(pages, "MOST_PDF", 1000)
    for body in (b"x" * 1001, iter([b"x" * 600] * 2)):  # with a length declared, and without
        answer = gm.post("/books?name=big.txt", content=body)
        assert (answer.status_code, "past the limit" in answer.text) == (413, True)
    assert not live.table.book_service.arriving


def test_joining_is_limited_and_a_repeated_knock_is_one_seat(live):
    statuses = []
    for number in range(11):
        visitor = live.client()
        visitor.get("/join")
        statuses.append(visitor.post("/join", data={"name": f"Kit {number}"}).status_code)
        visitor.post("/join", data={"name": f"Kit {number}"})
    assert statuses == [204] * 10 + [429]
    assert len(live.campaign.state.all(Seat)) == 10


@pytest.mark.parametrize("name", ["", "gm", "x" * 41, "a\x1bb"])
def test_a_bad_name_is_refused(live, name):
    visitor = live.client()
    visitor.get("/join")
    assert visitor.post("/join", data={"name": name}).status_code == 400


def test_a_removed_player_is_cut_off_at_once(live, gm):
    secret = live.seat("Pat", live.add(character()))
    (seat,) = live.campaign.state.all(Seat)
    with live.listening(secret) as stream:
        gm.post(f"/players/{seat}/remove")
        assert stream.until("gone") == [("seat", "gone")]
    assert live.client(secret).post("/roll", data={"level": 3}).status_code == 403


def test_a_stream_that_reconnects_is_sent_what_it_missed(live, gm):
    ash = live.add(character())
    secret = live.seat("Pat", ash)
    gm.post("/roll", data={"level": 4321, "faces": 0})
    gm.post("/calls", data={"skill": "search", "member": ash})
    with live.listening(secret) as stream:
        greeting = dict(stream.greeting)
    assert "4321" in greeting["log"]
    assert "Roll for Ash Verrow" in greeting["notices"]


def test_a_port_that_is_held_on_every_address_is_in_use_where_the_system_would_share_it(monkeypatch):
    def bound(address, port):
        assert address == "0.0.0.0"
        raise OSError(errno.EADDRINUSE, "in use")

    monkeypatch.setattr(listener, "_PORTS_OVERLAP", True)
    monkeypatch.setattr(listener, "_bound", bound)
    with pytest.raises(SwodesError, match="8410 is in use"):
        listener.listen(8410)


def test_phones_are_given_the_home_networks_address():
    interfaces = [
        ("lo", "127.0.0.1"),
        ("docker0", "172.17.0.1"),
        ("VirtualBox Host-Only Adapter", "192.168.56.1"),
        ("eth1", "169.254.3.4"),
        ("eth0", "10.0.0.7"),
        ("wlan0", "192.168.1.20"),
    ]
    assert lan_addresses(interfaces) == ("192.168.1.20", "10.0.0.7", "192.168.56.1", "172.17.0.1")


@pytest.mark.parametrize("real", ["Broadcom 802.11ac Network Adapter", "en0", "wlp3s0", "Realtek PCIe GbE"])
@pytest.mark.parametrize(
    "virtual", ["br0", "br-3f2a", "bridge100", "utun4", "TAP-Windows Adapter V9", "WireGuard Tunnel"]
)
def test_a_real_adapter_comes_before_a_virtual_one_whatever_the_system_calls_them(real, virtual):
    assert lan_addresses([(virtual, "192.168.0.1"), (real, "10.0.0.7")])[0] == "10.0.0.7"
