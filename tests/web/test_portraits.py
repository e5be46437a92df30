"""Portraits: how they are made, who may set and see them, and what they outlast."""

import contextlib
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from swodes.library.handout_picture import PORTRAIT_SIDE, square_picture
from swodes.rules.character import Vehicle
from swodes.table.books.commands import members_of
from swodes.table.core.seat import GM, Seat
from swodes.table.features import open_campaign
from swodes.table.fight import encounters, rounds
from swodes.table.members import editing
from swodes.table.members.commands import place_member
from swodes.table.members.portraits import portrait_jpeg
from swodes.table.view import view_of
from tests.table.party import character
from tests.web.live_pages import button, link
from tests.web.test_books import pdf, upload

VILLAIN = "# Plot\n\nZed Karr. All stats are 2D except: blaster 4D. Move: 10.\n"


def picture(colour="red", size=(60, 90), **options):
    Image.new("RGB", size, colour).save(data := io.BytesIO(), "JPEG", **options)
    return data.getvalue()


def give(client, member, colour="red"):
    client.post(f"/cast/{member}/portrait", content=picture(colour)).raise_for_status()


def address(live, member):
    return live.call(lambda: view_of(live.campaign.state, GM).portrait(member))


def players_view(live):
    return live.call(lambda: view_of(live.campaign.state, *live.campaign.state.all(Seat).values()))


@pytest.fixture
def ash(live):
    return live.add(character())


@pytest.fixture
def pat(live, ash):
    return live.client(live.seat("Pat", ash))


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000), (900, 1200)])
def test_a_portrait_is_a_small_square_jpeg_with_no_metadata(size, whole):
    jpeg = square_picture(picture(size=size, comment=b"zqsecret"), whole)
    result = Image.open(io.BytesIO(jpeg))
    assert (result.format, result.size) == ("JPEG", (PORTRAIT_SIDE, PORTRAIT_SIDE))
    assert b"zqsecret" not in jpeg


def test_a_wide_picture_is_cut_for_a_character_and_kept_whole_for_a_ship(live, gm, ash):
    wide = Image.new("L", (300, 100), 255)
    wide.paste(0, (10, 10, 50, 90))
    wide.save(data := io.BytesIO(), "PNG")
    for member, has_its_end in ((ash, False), (live.add(Vehicle("Mule")), True)):
        gm.post(f"/cast/{member}/portrait", content=data.getvalue()).raise_for_status()
        result = Image.open(io.BytesIO(gm.get(address(live, member)).content))
        assert (result.convert("L").getextrema()[0] < 50) == has_its_end


def test_a_player_sets_only_her_own_and_nothing_refused_is_stored(live, pat, ash):
    for member in (live.add(character("Bo")), live.add(Vehicle("Mule")), "nobody"):
        assert pat.post(f"/cast/{member}/portrait", content=picture()).status_code == 403
        assert pat.post(f"/cast/{member}/portrait/remove").status_code == 403
    assert "not a PNG" in pat.post(f"/cast/{ash}/portrait", content=b"words").text
    assert not live.campaign.store.files.sizes
    give(pat, ash)
    assert address(live, ash) in pat.get("/").text
    pat.post(f"/cast/{ash}/portrait/remove").raise_for_status()
    assert "/portraits/" not in pat.get("/").text


def test_a_player_fetches_a_portrait_only_while_she_may_see_the_name(live, gm, pat):
    spy = live.add(character("Spy"), party_member=False)
    give(gm, spy)
    path, unknown = address(live, spy), pat.get("/portraits/0/picture")
    assert spy not in path

    def is_seen():
        answer, view = pat.get(path), players_view(live)
        printed = live.call(portrait_jpeg, live.campaign, view.seat, spy)
        assert answer.is_success == (view.portrait(spy) == path) == (path in repr(view)) == bool(printed)
        assert answer.is_success or (answer.status_code, answer.text) == (403, unknown.text)
        return answer.is_success

    assert not is_seen()
    live.do(place_member, spy, "known")
    assert is_seen()
    live.do(place_member, spy, "hidden")
    later, now = (live.do(encounters.new_encounter, name) for name in ("Later", "Now"))
    live.do(rounds.add_fighters, later, spy)
    live.do(rounds.add_fighters, now, spy, 2, hidden=True)
    live.do(rounds.start_fight, now)
    assert not is_seen()
    live.do(rounds.add_fighters, now, spy)
    assert is_seen()
    assert sorted(row.portrait for row in players_view(live).fight.rows) == ["", path]
    live.do(rounds.end_fight)
    assert not is_seen()


def test_a_portrait_is_undone_and_redone_apart_from_the_sheets_edits(live, gm, pat, ash):
    give(gm, ash)
    first = address(live, ash)
    give(pat, ash, "blue")
    second, number = address(live, ash), live.call(live.campaign.last_action).number
    live.do(editing.edit_field, ash, editing.FieldPath("move"), "12")
    assert first != second
    live.call(live.campaign.undo, GM, None, number, alone=True)
    assert (address(live, ash), pat.get(first).is_success, pat.get(second).is_success) == (first, True, False)
    live.call(live.campaign.redo, GM, None, number)
    assert (address(live, ash), live.campaign.state.character(ash).move) == (second, "12")


def test_a_portrait_outlasts_its_book_a_compaction_and_a_backup(live, gm, tmp_path):
    book = upload(live, gm, VILLAIN, "plot.md")
    (zed,) = members_of(live.campaign.state, book)
    for colour in ("red", "blue"):
        give(gm, zed, colour)
    jpeg = gm.get(address(live, zed)).content
    gm.post(f"/books/{book}/remove").raise_for_status()
    gm.post("/campaign/space").raise_for_status()
    assert list(live.campaign.store.files.sizes) == [live.campaign.state.member(zed).portrait]
    upload(live, gm, VILLAIN, "plot.md")
    (backup := tmp_path / "Copy.swodes").write_bytes(gm.get("/campaign/backup").content)
    with contextlib.closing(open_campaign(backup)) as restored:
        assert portrait_jpeg(restored, GM, zed) == jpeg


def test_the_members_of_a_page_are_offered_first(live, gm, ash):
    live.add(character("Abe <b>"), party_member=False)
    menu = gm.get("/portraits/part", params={"book": upload(live, gm, VILLAIN, "plot.md"), "page": 1}).text
    order = ["On this page", "Zed Karr", "The party", "Ash", "Everyone else", "Abe &lt;b"]
    assert sorted(order, key=menu.index) == order


def test_a_player_uploads_and_removes_her_portrait_in_edit(live, ash, open_page):
    page = open_page(live.seat("Pat", ash), f"/cast/{ash}/edit", phone=True)
    with page.expect_file_chooser() as chooser:
        button(page, "Add a portrait").tap()
    chooser.value.set_files({"name": "me.jpg", "mimeType": "image/jpeg", "buffer": picture()})
    link(page, "Done").tap()
    expect(page.locator(".sheet .portrait")).to_have_js_property("naturalWidth", PORTRAIT_SIDE)
    link(page, "Edit").tap()
    button(page, "Remove portrait").tap()
    expect(page.locator(".portrait")).to_have_count(0)


def test_the_gm_cuts_a_portrait_from_a_page(live, gm, ash, open_page):
    page = open_page(live.gm_secret, f"/books/{upload(live, gm, pdf(), 'fall.pdf')}")
    page.locator("#pick-passage").click()
    button(page, "Portrait").click()
    page.get_by_label("Whose is it?").select_option(ash)
    button(page, "Set portrait").click()
    expect(page.locator("#toast")).to_contain_text("has a new portrait")
    expect(page.locator("#portrait-dialog")).to_be_hidden()
    assert address(live, ash) in gm.get("/cast").text
