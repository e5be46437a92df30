"""The campaign file as the pages show it: replaced under the table, shrunk, and failing."""

import os
import random

import pytest

from swodes.library.records import Book
from swodes.web.routes import ROUTES
from tests.table.party import character


@pytest.mark.skipif(os.name != "posix", reason="Windows lets nothing replace an open file")
def test_a_replaced_file_is_told_to_the_gm_at_once_and_its_name_is_kept_from_players(live, gm):
    ash = live.add(character())
    player = live.client(live.seat("Pat", ash))
    live.path.with_name("synced").write_bytes(gm.get("/campaign/backup").content)
    with live.listening(live.gm_secret) as stream:
        live.path.with_name("synced").replace(live.path)
        assert stream.until("Test (rescued).swodes", "alerts")
    answer = player.post("/roll", data={"member": ash, "skill": "dodge"})
    assert (answer.status_code, "Tell the GM" in answer.text, "Test" in answer.text) == (507, True, False)
    assert "rescued" not in player.get("/").text


def test_an_emptied_campaign_gives_its_space_back(live, gm):
    empty = live.path.stat().st_size
    words = random.Random(1).randbytes(300_000).hex(" ", 4)
    gm.post("/books?name=long.txt", content=f"A fall does 3D damage.\n\n{words}").raise_for_status()
    live.settle()
    (book,) = live.campaign.state.all(Book)
    gm.post(f"/books/{book}/remove").raise_for_status()
    assert not live.campaign.state.all(Book)
    assert "that you removed take" in gm.get("/campaign/space").text
    assert "MB" in gm.post("/campaign/space").text
    assert live.path.stat().st_size <= empty + 8192
    assert "nothing to undo" in gm.post("/undo").text


def test_an_unexpected_error_is_shown_to_the_gm_and_not_to_a_player(live, gm, monkeypatch):
    (route,) = (route for route in ROUTES if (route.method, route.path) == ("GET", "/rules"))
    monkeypatch.setattr(route, "_handler", lambda context: {}["zqtwist"])
    answer = live.client(live.seat("Pat")).get("/rules")
    assert (answer.status_code, "zqtwist" in answer.text) == (500, False)
    assert "KeyError: &#39;zqtwist&#39;" in gm.get("/campaign").text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_chosen_for_a_text_box_reads_the_same_however_it_was_saved(gm, encoding):
    text = 'name = "Zoé Müller"\nnotes = "Owes Bo a café."\n'
    assert gm.post("/text", content=text.encode(encoding)).text == text
