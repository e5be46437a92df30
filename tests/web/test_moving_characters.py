"""Characters go from one campaign to another, singly or as the exported zip."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from swodes.table.core.member import Member
from swodes.table.demo import stock_demo
from swodes.table.members.import_export import export_archive, export_member
from tests.table.party import character, new_campaign

DOUBTED = Member.of(character("Zqdoubt"), party=True, book="1", problems=("Check 3D? in: the zqtraitor",))


@pytest.fixture(scope="module")
def members():
    stock_demo(campaign := new_campaign())
    return [*campaign.state.all(Member).values(), DOUBTED]


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_the_zip_brings_every_sheet_whole_with_the_cast_hidden_and_one_undo_takes_it_back(live, gm, members):
    gm.post("/cast/import/zip", content=export_archive(members)).raise_for_status()
    arrived = list(live.campaign.state.all(Member).values())
    assert [export_member(one) for one in arrived] == [export_member(one) for one in members]
    assert [(one.sheet, one.problems) for one in arrived] == [(one.sheet, one.problems) for one in members]
    assert [(one.party, one.hidden) for one in arrived] == [(one.party, not one.party) for one in members]
    gm.post("/undo").raise_for_status()
    assert not live.campaign.state.all(Member)


def test_one_file_brings_its_doubts_for_the_gm_alone(live, gm):
    gm.post("/cast/import", data={"text": export_member(DOUBTED).decode()}).raise_for_status()
    (member,) = live.campaign.state.party
    player = live.client(live.seat("Pat", member))
    for path in (f"/cast/{member}", f"/cast/{member}/export"):
        pages = [client.get(path).raise_for_status().text for client in (gm, player)]
        assert ["zqtraitor" in page for page in pages] == [True, False]
    gm.post(f"/cast/{member}/checked")
    assert "zqtraitor" not in gm.get(f"/cast/{member}/export").text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"not a zip", "old.zip: is damaged"),
        (zipped({}), "holds no characters"),
        (zipped({"party/a.toml": export_member(DOUBTED), "cast/b.toml": "name ="}), "cast/b.toml: line 1"),
        (zipped({"party/a.toml": export_member(DOUBTED), "book.pdf": "%PDF"}), "book.pdf: is no character"),
    ],
    ids=["no zip", "empty", "a bad file", "a book"],
)
def test_a_zip_that_cannot_be_read_whole_adds_nobody_and_says_why(live, gm, content, message):
    assert message in gm.post("/cast/import/zip?name=old.zip", content=content).text
    assert not live.campaign.state.all(Member)


def test_a_zip_is_chosen_on_the_import_page_whose_picker_greys_out_no_file(live, open_page):
    page = open_page(live.gm_secret, "/cast/import")
    picker = page.get_by_label("Choose a file")
    assert picker.get_attribute("accept") is None  # iOS refuses every extension that it does not know
    file = {"name": "Old characters.zip", "mimeType": "application/zip", "buffer": export_archive([DOUBTED])}
    picker.set_input_files(file)
    expect(page.locator(".roster").first).to_contain_text("Zqdoubt")
