"""`swodes app`: the home page, the user's folder, and starting twice."""

import contextlib
import os
import re
import subprocess
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
import pytest

from swodes.rules.errors import SwodesError
from swodes.table.features import open_campaign
from swodes.web.home.folder import CampaignFolder
from swodes.web.home.routes import routes
from tests.app.running import command, running_app


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("app") / "Mes données"


@pytest.fixture(scope="module")
def app(folder):
    with running_app(folder) as app:
        yield app


def test_a_new_campaign_is_played_closed_and_opened_again_at_the_same_address(app, folder):
    table = app.open("/new", name="Friday 1/2")
    app.post("/roll", table, level=4321).raise_for_status()
    assert (folder / "Friday 1-2.swodes").is_file()
    assert re.search(r"Friday 1-2 <span[^>]*>Running", app.page())
    assert f'href="{app.url}"' in app.client.get(f"{table}/campaign").text
    assert "already" in app.post("/new", name="friday 1/2").text
    app.post("/close", name="Friday 1-2").raise_for_status()
    with pytest.raises(httpx.ConnectError):
        app.client.get(table)
    again = app.open("/open", name="Friday 1-2")
    assert "4321" in app.arrived.text
    assert again == table or not 8410 < urlsplit(table).port < 8441  # unless another program had its port


def test_the_demo_and_just_converting_each_open_their_page(app):
    app.open("/demo")
    assert "Sefa Dray" in app.arrived.text
    app.open("/convert")
    assert app.arrived.url.path == "/convert"
    assert f'href="{app.url}">Back to the home page' in app.arrived.text
    assert "Open Converted books" not in app.page()


def test_a_backup_opens_beside_the_live_game_and_says_that_it_is_a_copy(app, folder):
    live = app.open("/new", name="Saga")
    app.post("/roll", live, level=1111)
    backup = app.client.get(f"{live}/campaign/backup").content
    app.post("/campaign/secret", live).raise_for_status()
    app.post("/roll", live, level=2222)
    copy = app.open("/upload?name=Saga.swodes", content=backup)
    assert "1111" in app.arrived.text
    assert "2222" not in app.arrived.text
    assert "It is a copy of Saga" in app.arrived.text
    assert (folder / "Saga 2.swodes").is_file()
    assert "2222" in app.client.get(f"{live}/log").text  # still signed in
    app.post("/campaign/restored", copy)
    assert "It is a copy" not in app.client.get(copy).text


def test_closing_makes_a_backup_which_opens_as_a_copy(app, folder):
    app.post("/roll", app.open("/new", name="Kept"), level=3333)
    app.post("/close", name="Kept")
    backup = max((folder / "Backups").glob("Kept *"))
    before = backup.read_bytes()
    assert backup.stem in app.page()
    app.post("/roll", app.open("/restore", name=backup.stem), level=4)
    assert "3333" in app.arrived.text
    assert backup.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"Blaster 4D\n" * 500])
def test_a_file_that_is_no_campaign_is_refused_by_its_name_and_not_kept(app, folder, content):
    answer = app.post("/upload?name=notes.txt", content=content)
    assert answer.text.startswith("notes.txt: is damaged, or is not a swodes campaign")
    assert not [*folder.glob("notes*"), *folder.glob(".*.tmp")]


def test_only_campaigns_in_the_folder_open_and_a_busy_one_says_why(app, folder):
    open_campaign(folder.parent / "outside.swodes").close()
    for path in ("/open", "/restore"):
        assert "no longer in the folder" in app.post(path, name="../outside").text
    with contextlib.closing(open_campaign(folder / "Busy.swodes")):
        assert "already open at another table" in app.post("/open", name="Busy").text


def test_the_home_page_is_guarded_like_the_gms_pages(app):
    app.open("/new", name="Zqplot")
    with httpx.Client(base_url=app.url, trust_env=False, verify=False) as stranger:
        for route in routes:
            method = "POST" if "POST" in route.methods else "GET"
            tries = [
                (stranger, {"Origin": app.url}),
                (app.client, {"Origin": "http://table.example"}),
                (app.client, {"Origin": app.url, "Host": "table.example"}),
                (app.client, {"Origin": app.url, "X-Forwarded-For": "203.0.113.5"}),
            ]
            for client, headers in tries:
                answer = client.request(
                    method, app.url + route.path, params={"name": "Zqplot"}, headers=headers
                )
                assert (answer.status_code, "Zqplot" in answer.text) == (403, False), route.path
    assert "Zqplot" in app.page()


def test_a_second_start_brings_up_the_running_one(app, folder, run, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    assert "already running" in run("app", "--folder", folder).output
    assert opened == [app.link]
    assert os.name != "posix" or not (folder / ".running").stat().st_mode & 0o077


def test_quit_ends_it_cleanly_and_a_kill_does_not_stop_the_next_start(tmp_path):
    with running_app(tmp_path) as app:
        app.post("/roll", app.open("/new", name="Friday"), level=4321)
    (tmp_path / ".swodes-arriving-0123456789ab.tmp").write_text("half an upload")
    (tmp_path / ".0123456789ab.tmp").write_text("another program's")
    with running_app(tmp_path) as app:
        app.open("/open", name="Friday")
        assert "4321" in app.arrived.text
        app.post("/quit").raise_for_status()
        assert (app.process.wait(60), app.process.stderr.read()) == (0, "")
    assert {path.name for path in tmp_path.iterdir()} - {".lock"} == {
        "Backups",
        "Friday.swodes",
        ".0123456789ab.tmp",
    }


def test_it_runs_with_no_terminal_at_all(tmp_path):
    script = """if True:
        import sys, webbrowser, httpx
        from swodes.cli import main

        def use(link):
            url = link.partition("/home/")[0]
            with httpx.Client(trust_env=False, verify=False, follow_redirects=True, timeout=60) as client:
                client.get(link)
                client.get(client.post(f"{url}/demo", headers={"Origin": url}).headers["X-Go-To"])
                client.post(f"{url}/quit", headers={"Origin": url})

        webbrowser.open, sys.stdout, sys.stderr, sys.stdin = use, None, None, None
        main()
    """
    python, _, _, *words = command(tmp_path)
    assert subprocess.run([python, "-c", script, *words], timeout=120).returncode == 0
    assert (tmp_path / "Demo.swodes").is_file()
    assert not (tmp_path / "errors.log").exists()


def test_a_failure_to_start_is_shown_in_the_browser(tmp_path, run, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    (tmp_path / "taken & used").write_text("a file")
    assert run("app", "--folder", tmp_path / "taken & used").exit_code == 1
    page = Path(url2pathname(urlsplit(opened[0]).path))
    assert "taken &amp; used: cannot be used" in page.read_text(encoding="utf-8")
    page.unlink()


@pytest.mark.parametrize(
    ("typed", "stem"),
    [
        (" Épisode  IV ", "Épisode IV"),
        ("../up", "-up"),
        ('a:b*c?"d"', "a-b-c--d-"),
        ("Con", "Con-"),
        ("nul.x", "nul-.x"),
        ("Conan", "Conan"),
        ("Vol. 2.", "Vol. 2"),
        ("漢" * 80, "漢" * 66),
    ],
)
def test_a_name_makes_a_file_name_that_every_system_takes(tmp_path, typed, stem):
    assert CampaignFolder(tmp_path).path_for(typed) == tmp_path / f"{stem}.swodes"


def test_a_name_of_nothing_is_refused(tmp_path):
    with pytest.raises(SwodesError, match="a name"):
        CampaignFolder(tmp_path).path_for(" .. ")
