"""Renaming, deleting and restoring the app's campaigns, and what becomes of their players' links."""

import contextlib
import hashlib
import re
import shutil
import sqlite3
import zlib

import httpx
import pytest

from swodes.table.core.seat import Seat
from swodes.table.core.storage.backups import back_up
from swodes.table.core.storage.descriptions import backups_of, describe
from swodes.table.seats.identity import COOKIE, PORT, settle_identity
from swodes.web.addresses import Addresses
from swodes.web.home.folder import CampaignFile
from swodes.web.home.ports import own_port
from swodes.web.rendering import render
from tests.app.running import running_app
from tests.table.harm import opened, posix_only
from tests.table.sample_campaign import restore_sample


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("campaigns")


@pytest.fixture(scope="module")
def app(folder):
    with running_app(folder) as app:
        yield app


@pytest.fixture
def join(app):
    """`join(table, name)` admits a player, and gives her browser."""
    with contextlib.ExitStack() as stack:

        def join(table, name):
            phone = stack.enter_context(httpx.Client(trust_env=False, verify=False, timeout=60))
            phone.get(f"{table}/join")
            phone.post(f"{table}/join", data={"name": name}, headers={"Origin": table}).raise_for_status()
            app.post(
                re.search(r"/players/\w+/admit", app.client.get(table).text)[0], table
            ).raise_for_status()
            return phone

        yield join


def is_seated(phone, table):
    return phone.get(table).status_code == 200


def own_links(app, table):
    """Returns the path of each player's own link."""
    return list(dict.fromkeys(re.findall(r"/join\?seat=[\w.]+", app.client.get(f"{table}/players").text)))


def opens(table, path):
    return httpx.get(table + path, trust_env=False, verify=False).is_redirect


def kept_port(folder, name):
    """Returns the port that a campaign asks for. Another program may have that one just now."""
    return describe(folder / f"{name}.swodes").settings[PORT]


def last_backup(folder, name):
    return max((folder / "Backups").glob(f"{name} 2*"), key=lambda path: describe(path).last_change)


def test_a_rename_keeps_the_port_the_seats_and_the_backups_and_a_namesake_gets_none(app, folder, join):
    pat = join(table := app.open("/new", name="Friday"), "Pat")
    port, links = kept_port(folder, "Friday"), own_links(app, table)
    app.post("/rename", name="Friday", new_name="<b>Saga").raise_for_status()
    assert not (folder / "Friday.swodes").exists()
    assert "Restore -b-Saga 2" in app.page()
    table = app.open("/open", name="-b-Saga")
    assert (kept_port(folder, "-b-Saga"), own_links(app, table), is_seated(pat, table)) == (port, links, True)
    assert not is_seated(pat, app.open("/new", name="Friday"))
    assert kept_port(folder, "Friday") != port
    assert "already" in app.post("/rename", name="-b-Saga", new_name="FRIDAY").text
    assert is_seated(pat, table)
    app.post("/rename", name="Friday", new_name="FRIDAY").raise_for_status()


def test_a_deleted_campaign_comes_back_with_its_players(app, folder, join):
    pat = join(app.open("/new", name="Gone"), "Pat")
    page = app.client.get(app.url + app.post("/delete", name="Gone").headers["X-Go-To"]).text
    assert ("Gone is deleted" in page, "Open Gone" in page) == (True, False)
    app.open("/new", name="Gone")
    (deleted,) = (folder / "Deleted").glob("Gone *")
    app.post("/bring-back", name=deleted.stem).raise_for_status()
    assert is_seated(pat, app.open("/open", name="Gone 2"))


def test_a_campaign_that_another_table_has_open_is_neither_renamed_nor_deleted(app, folder):
    with opened(folder / "Busy.swodes"):
        for path in ("/rename", "/delete"):
            assert "already open" in app.post(path, name="Busy", new_name="Idle").text
    assert (folder / "Busy.swodes").exists()


@pytest.mark.parametrize("way", ["restored", "uploaded", "copied by hand"])
def test_a_restore_keeps_todays_links_and_honours_none_that_was_replaced(app, folder, join, way):
    name = way.title()
    table = app.open("/new", name=name)
    pat, kit, mo = (join(table, player) for player in ("Pat", "Kit", "Mo"))
    app.post("/roll", table, level=1111)
    download, old_links = app.client.get(f"{table}/campaign/backup").content, own_links(app, table)
    old = describe(folder / f"{name}.swodes").settings
    app.post("/close", name=name)
    backup = shutil.copy(last_backup(folder, name), folder / "Backups" / f"Kept {way}.swodes")
    table = app.open("/open", name=name)
    _, kits, mos = (link.partition("=")[2].partition(".")[0] for link in old_links)
    for path in (
        f"/players/{kits}/link",
        f"/players/{mos}/remove",
        "/players/invitation",
        "/campaign/secret",
    ):
        app.post(path, table).raise_for_status()
    app.post("/roll", table, level=2222)
    late, links = join(table, "Late"), own_links(app, table)
    later = describe(folder / f"{name}.swodes").settings

    if way == "restored":
        table = app.open("/restore", name=backup.stem, in_place=1)
    elif way == "uploaded":
        table = app.open("/upload?name=Any.swodes&in_place=true", content=download)
    else:
        app.post("/close", name=name)
        shutil.copyfile(backup, folder / f"{name}.swodes")
        table = app.open("/open", name=name)

    assert ("1111" in app.arrived.text, "2222" in app.arrived.text) == (True, False)
    assert [is_seated(phone, table) for phone in (pat, kit, mo, late)] == [True, False, False, True]
    assert own_links(app, table) == links
    assert [opens(table, link) for link in old_links] == [True, False, False]
    assert not opens(table, f"/gm/{old['secret']}")
    now = describe(folder / f"{name}.swodes").settings
    assert (now[PORT], now["id"], now["invitation"]) == (old[PORT], old["id"], later["invitation"])
    assert len(list(folder.glob(f"Deleted/{name} *"))) == (way != "copied by hand")


@pytest.mark.parametrize("old", [b"SQLite format", b"Pat"], ids=["header", "record"])
def test_a_backup_takes_a_damaged_campaigns_place_and_that_is_kept_as_it_was(app, folder, join, old):
    name = f"Hurt {len(old)}"
    pat = join(table := app.open("/new", name=name), "Pat")
    download, port = app.client.get(f"{table}/campaign/backup").content, kept_port(folder, name)
    app.post("/close", name=name)
    path = folder / f"{name}.swodes"
    path.write_bytes(damaged := path.read_bytes().replace(old, old.swapcase()))
    assert "restore a backup" in app.post("/open", name=name).text
    assert is_seated(pat, app.open("/upload?name=Download.swodes", content=download))
    assert kept_port(folder, name) == port
    assert [file.read_bytes() for file in folder.glob(f"Deleted/{name} *")] == [damaged]


@pytest.mark.parametrize("way", ["opened", "copied by hand"])
def test_a_copy_is_open_beside_its_original_and_shares_nothing_with_it(app, folder, join, way):
    name = f"Twin {way}"
    pat = join(table := app.open("/new", name=name), "Pat")
    (link,) = own_links(app, table)
    app.post("/close", name=name)
    if way == "opened":
        copy = app.open("/restore", name=(copy_name := last_backup(folder, name).stem))
    else:
        shutil.copy(folder / f"{name}.swodes", folder / f"{(copy_name := 'Second')}.swodes")
        copy = app.open("/open", name=copy_name)
    table = app.open("/open", name=name)
    assert [is_seated(pat, table), is_seated(pat, copy), opens(copy, link)] == [True, False, False]
    assert opens(copy, *own_links(app, copy))
    first, second = (describe(folder / f"{one}.swodes").settings for one in (name, copy_name))
    assert all(first[key] != second[key] for key in ("id", "secret", "invitation", PORT, COOKIE))


def test_the_home_page_says_who_can_reach_each_campaign(tmp_path):
    running = {"A": Addresses(1, 1), "B": Addresses(1, 1, lan=()), "C": Addresses(1, 1, online=True)}
    files = [CampaignFile(tmp_path / f"{name}.swodes", 0, 0) for name in "ABCD"]
    nothing = dict.fromkeys(("backups", "deleted", "errors", "originals", "just_deleted"), ())
    page = render("home/campaigns.html", campaigns=files, running=running, folder=tmp_path, **nothing)
    badges = [re.findall(r'badge \w+">(.*?)<', row) for row in page.split("<li ")[1:]]
    assert badges == [["Running"], ["Running", "Phones let in"], ["Running", "Online"], []]


def released_links(path):
    """Returns the port and the cookie's name that the release gave a campaign at this path."""
    settings = describe(path).settings
    key = settings["link_key"].encode()
    digest = hashlib.blake2s(str(path.resolve()).encode(), key=key, digest_size=4).hexdigest()
    return 8411 + zlib.crc32(path.stem.encode()) % 30, f"swodes-{settings['id']}-{digest}"


def test_released_campaigns_keep_their_ports_cookies_and_seats_even_if_one_was_a_copy(tmp_path):
    paths = [restore_sample(2, tmp_path / f"{name}.swodes") for name in ("Friday", "Friday 2")]
    ids = set()
    for path in paths:
        before = released_links(path)
        with opened(path) as campaign:
            seats = campaign.state.all(Seat)
            settle_identity(campaign)
            assert (own_port(campaign), campaign.store.settings[COOKIE]) == before
            assert campaign.state.all(Seat) == seats != {}
            ids.add(campaign.store.settings["id"])
    assert len(ids) == 2


def test_a_backup_that_the_release_opened_as_a_copy_has_its_own_backups_and_restores_its_own_links(tmp_path):
    (tmp_path / "Backups").mkdir()
    for name in ("Friday", "Friday 2026-01-05 19.00.00"):
        path = restore_sample(2, tmp_path / f"{name}.swodes")
        backup = restore_sample(2, tmp_path / "Backups" / f"{name} 2026-01-09 19.00.00.swodes")
        with opened(path) as campaign:
            settle_identity(campaign)
            own_port(campaign)
            back_up(campaign.store)
        assert {one.name for one in backups_of(describe(path))} == {name}
        assert describe(path).owns(describe(backup))
    before = describe(path).settings
    with opened(shutil.copyfile(backup, path)) as campaign:
        settle_identity(campaign)
        assert all(campaign.store.settings[key] == before[key] for key in ("id", PORT, COOKIE, "link_key"))


def test_a_released_backup_is_listed_and_restored_after_a_rename_and_loses_its_gm_link(app, folder):
    path = restore_sample(2, folder / "Released.swodes")
    (folder / "Backups").mkdir(exist_ok=True)
    backup = restore_sample(2, folder / "Backups" / "Released 2026-01-05 19.00.00.swodes")
    with contextlib.closing(sqlite3.connect(backup)) as db, db:
        db.execute("REPLACE INTO settings VALUES ('backup', '2099-01-05 19:00')")
    port, cookie = released_links(path)
    app.post("/rename", name="Released", new_name="Renamed").raise_for_status()
    assert "Restore Renamed 2026-01-05 19.00.00" in app.page()
    table = app.open("/restore", name=backup.stem, in_place=1)
    settings = describe(folder / "Renamed.swodes").settings
    assert (settings[PORT], settings[COOKIE]) == (str(port), cookie)
    assert not opens(table, f"/gm/{describe(backup).settings['secret']}")


@posix_only
def test_a_folder_and_campaigns_that_others_could_read_become_private(tmp_path):
    (tmp_path / "Backups").mkdir()
    ours = [tmp_path, tmp_path / "Backups", tmp_path / "A.swodes", tmp_path / "A.swodes-journal"]
    ours.append(tmp_path / "Backups" / "A 2026-01-05 19.00.00.swodes")
    for path in (*ours, tmp_path / "letter.txt"):
        path.touch()
        path.chmod(0o755)
    with running_app(tmp_path):
        assert {path.stat().st_mode & 0o777 for path in ours} == {0o700}
    assert (tmp_path / "letter.txt").stat().st_mode & 0o777 == 0o755


def test_backups_can_be_tried_in_turn_and_a_restore_can_be_taken_back(app, folder, join):
    pat, backups = join(app.open("/new", name="Tried"), "Pat"), []
    for note in ("first note", "second note", "mistake"):
        app.post("/notes", app.open("/open", name="Tried"), text=note).raise_for_status()
        app.post("/close", name="Tried").raise_for_status()
        backups.append(last_backup(folder, "Tried"))
    app.post("/notes", app.open("/open", name="Tried"), text="real game").raise_for_status()
    for backup in reversed(backups):
        table = app.open("/restore", name=backup.stem, in_place="1")
        app.post("/notes", table, text="looking").raise_for_status()
    assert "second note" not in app.client.get(f"{table}/journal").text
    real = min((folder / "Deleted").glob("Tried *"), key=lambda path: describe(path).last_change)
    app.post("/bring-back", name=real.stem).raise_for_status()
    table = app.open("/open", name="Tried")
    assert "real game" in app.client.get(f"{table}/journal").text
    assert is_seated(pat, table)
