"""Play online, against a stand-in that prints what cloudflared prints. No test reaches Cloudflare."""

import asyncio
import itertools
import os
import re
import select
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
import yaml

from swodes.files import programs
from swodes.web import network, tunnel
from swodes.web.routes.campaign import players
from tests.table.party import character

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in is a script")

STAMP = "2026-01-05T19:00:00Z"
ASKING = [
    f"{STAMP} INF Terms of Use (https://www.cloudflare.com/website-terms/)",
    f"{STAMP} INF Requesting new quick Tunnel on trycloudflare.com...",
]
NO_INTERNET = 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host'
CONNECTED = f"{STAMP} INF Registered tunnel connection connIndex=0 location=ams01 protocol=quic"


def box(host):
    lines = ["Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):"]
    rule = f"{STAMP} INF +{'-' * 92}+"
    return [rule, *(f"{STAMP} INF |  {line:88}  |" for line in [*lines, f"https://{host}"]), rule]


class StandIn:
    def __init__(self, folder):
        self.program, self._record = folder / "cloudflared", folder / "started"

    def prints(self, lines, *, stays=True):
        self.program.write_text(
            f"#!{sys.executable}\nimport os, sys, time\n"
            f"open({str(self._record)!r}, 'w').write('\\n'.join([str(os.getpid()), *sys.argv[1:]]))\n"
            "assert 'TUNNEL_TOKEN' not in os.environ\n"
            f"print(*{lines!r}, sep='\\n', file=sys.stderr, flush=True)\ntime.sleep({300 * stays})\n"
        )
        self.program.chmod(0o755)

    @property
    def words(self):
        return self._record.read_text().splitlines()[1:]

    @property
    def running(self):
        try:
            self.signal(0)
        except ProcessLookupError:
            return False
        return True

    def signal(self, number):
        os.kill(int(self._record.read_text().split()[0]), number)

    def client(self, host):
        """Requests arrive as cloudflared passes them on: from loopback, under the public name."""
        headers = {"Host": host, "Origin": f"https://{host}"}
        return httpx.Client(base_url=self.words[-1], headers=headers, trust_env=False, verify=False)


@pytest.fixture
def cloudflared(tmp_path, monkeypatch):
    """The table finds the stand-in once it has something to print, and never the real program."""
    stand_in = StandIn(tmp_path)
    for module in (network, players):
        monkeypatch.setattr(
            module, "find_cloudflared", lambda: stand_in.program.exists() and str(stand_in.program)
        )
    return stand_in


def players_page(gm, pattern):
    deadline = time.monotonic() + 60
    while not re.search(pattern, page := gm.get("/players").text):
        assert time.monotonic() < deadline, page
        time.sleep(0.02)
    return page


def go_online(gm, cloudflared, host):
    cloudflared.prints([*ASKING, *box(host), CONNECTED])
    gm.post("/players/online", data={"on": 1}).raise_for_status()
    return players_page(gm, f"https://{host}/join\\?invitation=")


def test_it_is_off_until_asked_and_says_how_to_get_the_program(live, gm, cloudflared):
    assert "github.com/cloudflare/cloudflared/releases" in gm.get("/players").text
    assert "not installed" in gm.post("/players/online", data={"on": 1}).text
    assert not live.table.addresses.online


def test_a_player_keeps_her_seat_when_the_address_changes(live, gm, cloudflared):
    first, second = "amber-reef-kite-song.trycloudflare.com", "dusk-fern-oak-lane.trycloudflare.com"
    live.seat("Pat", live.add(character()))
    old_link = re.search(rf"https://{first}/join\?seat=[\w.]+", go_online(gm, cloudflared, first))[0]
    assert cloudflared.words[-1] != live.url
    with cloudflared.client(first) as visitor:
        assert visitor.get(f"/gm/{live.gm_secret}").status_code == 403
        for host in (live.url, cloudflared.words[-1]):
            claimed = {"Host": host.removeprefix("http://"), "Origin": host}
            assert visitor.get(f"/gm/{live.gm_secret}", headers=claimed).status_code == 403
        gm.post("/players/online", data={"on": 0})
        assert not cloudflared.running
        with pytest.raises(httpx.TransportError):
            visitor.get("/join")
    assert "Ask to join" in live.client().get("/join").text

    assert old_link.replace(first, second) in go_online(gm, cloudflared, second)
    with cloudflared.client(second) as visitor:
        cookie = visitor.post("/join", data={"seat": old_link}).headers["set-cookie"]
        assert "Secure" in cookie
        assert "Ash Verrow" in visitor.get("/", headers={"Cookie": cookie.partition(";")[0]}).text
    live.stop()
    assert not cloudflared.running


def test_the_users_own_settings_are_kept_out_and_quic_is_not_the_only_way(gm, cloudflared, monkeypatch):
    monkeypatch.setenv("TUNNEL_TOKEN", "of another tunnel")
    go_online(gm, cloudflared, "a-b.trycloudflare.com")
    following = dict(itertools.pairwise(cloudflared.words))
    assert yaml.safe_load(Path(following["--config"]).read_text()) == {"no-autoupdate": True}
    assert following["--protocol"] == "auto"


def test_it_ends_with_a_table_that_is_killed(cloudflared, tmp_path):
    # The stand-in holds this pipe open, so reading it ends only when the stand-in does.
    os.mkfifo(pipe := tmp_path / "pipe")
    cloudflared.program.write_text(f"#!/bin/sh\nexec sleep 60 > '{pipe}'\n")
    cloudflared.program.chmod(0o755)
    script = """if True:
        import asyncio, sys
        from swodes.web.tunnel import run_tunnel
        asyncio.run(run_tunnel(sys.argv[1], "http://127.0.0.1:1", print))
    """
    with subprocess.Popen([sys.executable, "-c", script, cloudflared.program]) as table, pipe.open() as held:
        table.kill()
        assert select.select([held], [], [], 30)[0]


def test_with_no_internet_the_gm_is_told_so_in_plain_words(live, gm, cloudflared):
    cloudflared.prints([*ASKING, NO_INTERNET], stays=False)
    gm.post("/players/online", data={"on": 1})
    page = players_page(gm, "cloudflared stopped.*internet connection")
    assert "Play online" in page and "no such host" not in page
    assert "no such host" in gm.get("/campaign").text
    assert (live.table.addresses.online, live.table.addresses.public) == (False, "")


def test_an_address_that_never_connects_is_not_handed_out(cloudflared, monkeypatch, caplog):
    monkeypatch.setattr(tunnel, "START_TIMEOUT", 3)
    cloudflared.prints([*box("a-b.trycloudflare.com"), f"{STAMP} ERR Failed to dial a quic connection"])
    with pytest.raises(tunnel.SwodesError, match="did not connect"):
        asyncio.run(tunnel.run_tunnel(str(cloudflared.program), "http://127.0.0.1:1", pytest.fail))
    assert "Failed to dial" in caplog.text
    assert not cloudflared.running


def test_a_tunnel_that_dies_in_play_is_told_on_every_page(live, gm, cloudflared):
    go_online(gm, cloudflared, "a-b.trycloudflare.com")
    with live.listening(live.gm_secret) as stream:
        cloudflared.signal(9)
        assert stream.until("the table is not online", "alerts")


def test_a_program_is_found_where_homebrew_puts_it_though_the_path_lacks_that(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin")
    monkeypatch.setattr(programs.shutil, "which", lambda name, path: path)
    folders = programs.find_program("cloudflared").split(os.pathsep)
    assert [Path(folder) for folder in folders[:2]] == [Path("/usr/bin"), Path("/opt/homebrew/bin")]
