"""Writing an adventure at the table, and the numbers and checks in the GM's notes."""

import html
import re
import shutil
import uuid

import pytest

from swodes.library.records import Book
from swodes.library.store import Library
from swodes.table.books.catalogue import catalogue
from swodes.table.books.commands import pin_table
from swodes.table.books.view import pinned_tables, rollable_tables
from swodes.table.core.member import Member
from swodes.table.core.state import ONLY
from swodes.table.fight.encounters import new_encounter
from swodes.table.fight.records import Fighter
from swodes.table.fight.rounds import add_fighters, start_or_join
from swodes.table.gear.records import Shop
from swodes.table.gear.view import is_open, price_of, shop_of
from swodes.table.journal.evenings import find_place
from swodes.table.journal.records import Note
from swodes.table.members.commands import place_member
from swodes.table.rolls.records import Call
from swodes.web.routes.books.write import EXAMPLES, PLAIN_EXAMPLES
from tests.table.party import character
from tests.web.live import LiveTable
from tests.web.test_books import finding_ids, named, pdf, restart, upload, wait

GUARD = "**Gate Guard.** All stats are 6 except: blaster 9, search 13. Move: 10. Blaster pistol (9)."
CLERK = "**Tally Clerk.** All stats are 2D except: con 4D. Move: 10."
MAP = "The old map simply says 5D."
KNIFE = "### Salt Knife\n\nType: Melee weapon\nSkill: Melee combat\nCost: 40\nDamage: STR+4"
PARTS = [
    "# Salt Flats",
    "## The gate",
    GUARD,
    "## The office",
    CLERK,
    "## The yard",
    MAP,
    EXAMPLES[2].text,
    KNIFE,
]
TEXT = "\n\n".join(PARTS) + "\n"


@pytest.fixture
def live(tmp_path):
    table = LiveTable(tmp_path / "Test.swodes", library=Library.beside(tmp_path))
    yield table
    table.stop()


def new_book(gm):
    return gm.get("/books/new").headers["location"].split("/")[2]


def text_of(gm, book):
    return gm.post(f"/books/{book}/draft").raise_for_status().json()["text"]


def save(gm, book, text, base=None, save_id=None):
    base = text_of(gm, book) or "" if base is None else base
    change = {"id": save_id or str(uuid.uuid4()), "base": base, "text": text}
    return gm.post(f"/books/{book}/draft", json=change).raise_for_status().json()["text"]


def write(live, gm, text, book=None):
    book = book or new_book(gm)
    save(gm, book, text)
    gm.post(f"/books/{book}/finish").raise_for_status()
    live.settle()
    return book


def prose(page):
    words = re.search(r'<article class="prose"[^>]*>(.*?)</article>', page, re.DOTALL)[1]
    return re.sub(r"unsaved-\d+|\b[0-9a-f]{14}\b", "ID", re.sub(r">\s+<", "><", words.strip()))


def cast_names(live):
    return sorted(member.name for member in live.campaign.state.cast.values())


def test_the_examples_read_cleanly_and_the_preview_is_the_read_page(live, gm):
    live.add(character())
    book = new_book(gm)
    save(gm, book, "\n\n".join(["# The *Hatch*", *(example.text for example in EXAMPLES)]))
    preview = gm.get(f"/books/{book}/write/part").text
    gm.post(f"/books/{book}/finish").raise_for_status()
    assert prose(preview) == prose(gm.get(f"/books/{book}").text)
    converted = wait(live, live.table.book_service.converted(book))
    assert (converted.doubts, converted.warnings) == ([], ())
    assert [(one.member.name, one.problems) for one in converted.cast.members] == [("Customs officer", ())]
    assert (len(converted.checks), len(converted.tables), "<blockquote>" in preview) == (1, 1, True)
    assert all(example.selected in example.text for example in EXAMPLES)
    assert live.campaign.state.get(Book, book).name == "The Hatch.md"


def test_the_examples_leave_a_plain_text_plain(live, gm):
    book = upload(live, gm, text := "THE GATE\n\nThe salt goes on for ever.", "Pasted text.txt")
    examples = re.findall(r'data-example="([^"]*)"', gm.get(f"/books/{book}/write").text)
    assert list(map(html.unescape, examples)) == [example.text for example in PLAIN_EXAMPLES]
    write(live, gm, "\n\n".join([text, *map(html.unescape, examples)]), book)
    converted = wait(live, live.table.book_service.converted(book))
    assert [heading.title for heading in converted.headings] == ["THE GATE"]
    assert (cast_names(live), len(converted.checks), len(converted.tables)) == (["Customs officer"], 1, 1)


def test_an_automatic_backup_has_what_was_written(live, gm, tmp_path):
    book = write(live, gm, TEXT)
    gm = restart(live)
    save(gm, book, TEXT + "More.")
    live.stop()
    backup = max((tmp_path / "Backups").glob("*.swodes"), key=lambda path: path.stat().st_mtime_ns)
    shutil.copy(backup, live.path)
    live.start()
    gm = live.client(live.gm_secret)
    assert (gm.get(f"/books/{book}/original").text, text_of(gm, book)) == (TEXT, TEXT + "More.")


def test_typing_changes_nothing_but_the_draft_which_outlasts_the_table(live, gm):
    book, before = new_book(gm), live.call(live.campaign.snapshot)
    for length in range(20, len(TEXT), 40):
        save(gm, book, TEXT[:length])
        gm.get(f"/books/{book}/write/part?span={length}").raise_for_status()
    save(gm, book, TEXT)
    assert (live.call(live.campaign.snapshot), live.campaign.store.files.sizes) == (before, {})
    gm = restart(live)
    assert "<h2>Salt Flats</h2>" in gm.get("/books").text
    assert TEXT in html.unescape(gm.get(f"/books/{book}/write").text)
    gm.post(f"/books/{book}/finish").raise_for_status()
    gm.post("/notes", data={"book": book, "span": "0-5"}).raise_for_status()
    gm = restart(live)
    assert cast_names(live) == ["Gate Guard", "Tally Clerk"]
    assert (len(live.call(live.campaign.history)), list(live.library.path.glob("*/*"))) == (2, [])
    assert gm.get(f"/books/{book}/original").text == TEXT
    assert "con 9" in gm.get(f"/books/{book}/download").text
    assert gm.get(f"/books/{book}/print").content.startswith(b"%PDF")


def test_two_windows_keep_both_their_lines_and_a_save_that_is_sent_again_counts_once(live, gm):
    book = new_book(gm)
    base = save(gm, book, "One\nTwo\nThree")
    save(gm, book, "One!\nTwo\nThree", base, "first")
    assert save(gm, book, "One\nTwo\nThree\nFour", base) == "One!\nTwo\nThree\nFour"
    save(gm, book, "One!!\nTwo\nThree", "One!\nTwo\nThree")
    assert save(gm, book, "One!\nTwo\nThree", base, "first") == "One!!\nTwo\nThree\nFour"
    assert save(gm, book, "One?\nTwo\nThree", base) == "One!!\nOne?\nTwo\nThree\nFour"


def test_a_draft_follows_the_undoing_of_an_earlier_edit_and_a_blank_one_leaves_the_book(live, gm):
    book = write(live, gm, "One\nTwo\nThree")
    write(live, gm, "Zero\nOne\nTwo\nThree", book)
    save(gm, book, "Zero\nOne\nTwo\nThree\nFour")
    gm.post("/undo").raise_for_status()
    assert text_of(gm, book) == "One\nTwo\nThree\nFour"
    write(live, gm, " ", book)
    assert text_of(gm, book) == "One\nTwo\nThree"


def test_an_edit_keeps_all_that_hangs_on_what_it_did_not_touch_and_is_undone_whole(live, gm):
    book, state = (
        upload(live, gm, TEXT.replace("\n", "\r\n").encode("utf-16"), "flats.md"),
        live.campaign.state,
    )
    guard, (knife,), (table,) = named(live, "Gate Guard"), catalogue(state), rollable_tables(state)
    live.do(add_fighters, live.do(new_encounter, "Gate"), guard, 2)
    live.do(place_member, guard, "known")
    live.do(pin_table, table, True)
    live.do(lambda act: act.put(ONLY, Shop({book: ("weapon",)}, prices={knife: 7})))
    gm.post(
        f"/books/{book}/fix", data={"at": finding_ids(live, book)["5D"], "fix": "bonus"}
    ).raise_for_status()
    at = TEXT.replace("\n", "\r\n").index(MAP)
    for path in ("/notes", "/place"):
        gm.post(path, data={"book": book, "span": f"{at}-{at + len(MAP)}"}).raise_for_status()
    live.settle()
    before, shared = live.call(live.campaign.snapshot), live.library.entries()[0]

    secret = KNIFE.replace("Salt Knife", "Traitor's Blade").replace("40", "90")
    moved = [PARTS[0], "A new opening.", secret, *PARTS[5:], *PARTS[3:5], *PARTS[1:3]]
    write(live, gm, text := "\n\n".join(moved), book)
    after = live.call(live.campaign.snapshot)
    assert all(after[kind.KIND] == before[kind.KIND] for kind in (Member, Fighter))
    (note,) = state.all(Note).values()
    assert [text[one.start : one.end] for one in (note.passage, find_place(live.campaign))] == [MAP, MAP]
    assert "simply says +18" in gm.get(f"/books/{book}/download").text
    assert [one.id for one in pinned_tables(state)] == [table]
    shop = shop_of(state)
    offers = {one.name: (is_open(shop, one), price_of(shop, one)) for one in catalogue(state).values()}
    assert offers == {"Salt Knife": (True, 7), "Traitor's Blade": (False, 90)}
    (entry,) = live.library.entries()
    assert (entry.book, entry.corrections, entry.campaigns) == (shared.book, shared.corrections, {})

    gm.post("/undo").raise_for_status()
    live.settle()
    assert (live.call(live.campaign.snapshot), find_place(live.campaign).start) == (before, at)
    assert live.library.entries() == [shared]


def test_a_member_follows_its_block_through_renaming_cutting_and_mending(live, gm):
    book, state = write(live, gm, TEXT), live.campaign.state
    guard = named(live, "Gate Guard")
    live.do(add_fighters, live.do(new_encounter, "Gate"), guard)
    gm.post(f"/books/{book}/fix", data={"at": finding_ids(live, book)["13"], "fix": "16"}).raise_for_status()
    renamed = TEXT.replace("Gate Guard", "Sergeant Oll").replace("blaster 9", "blaster 11")
    write(live, gm, renamed, book)
    sheet = state.character(guard)
    assert (sheet.name, [skill.level for skill in sheet.skills]) == ("Sergeant Oll", [11, 16])

    write(live, gm, renamed.replace("All stats are 6 except: blaster 11,", "Al").replace(CLERK, ""), book)
    assert cast_names(live) == ["Sergeant Oll"]
    write(live, gm, renamed, book)
    assert cast_names(live) == ["Sergeant Oll", "Tally Clerk"]
    assert (state.character(guard), state.member(guard).problems) == (sheet, ())

    other = "**Masked Spy.** All stats are 9 except: sneak 13. Move: 10. Knife (STR+4)."
    write(live, gm, TEXT.replace(GUARD, other), book)
    assert (state.character(guard), state.member(named(live, "Masked Spy")).hidden) == (sheet, True)
    assert [fighter.member for fighter in state.all(Fighter).values()] == [guard]


@pytest.mark.parametrize("seen", ["known", "fighting"])
@pytest.mark.parametrize("changes", ["blaster 9, search 13", "blaster 11, con 13"])
def test_a_new_name_for_a_block_does_not_reach_the_players(live, gm, seen, changes):
    book, player = write(live, gm, TEXT), live.client(live.seat("Pat", live.add(character())))
    guard = named(live, "Gate Guard")
    if seen == "known":
        live.do(place_member, guard, "known")
    live.do(start_or_join, guard, 1)
    write(live, gm, TEXT.replace("Gate Guard", "Zqspy").replace("blaster 9, search 13", changes), book)
    assert "Gate Guard" in (page := player.get("/fight").text)
    assert "Zqspy" not in page
    assert live.campaign.state.member(guard).problems


def test_a_name_that_several_blocks_have_opens_the_one_under_its_heading_or_none(live, gm):
    tower = ["## The tower", "A Gate Guard sleeps.", GUARD.replace("blaster 9", "blaster 16")]
    book = write(live, gm, "\n\n".join([*PARTS, *tower, "## The road", "A Gate Guard follows."]))
    linked = re.findall(r'data-sheet="(\w+)">(?:<[^>]+>)*Gate Guard', gm.get(f"/books/{book}").text)
    assert [live.campaign.state.character(one).skills[0].level for one in linked] == [9, 16, 16]


def test_the_preview_says_what_a_block_failed_to_read(live, gm):
    save(gm, book := new_book(gm), TEXT.replace("search 13", "search 1 3"))
    assert "Not understood" in gm.get(f"/books/{book}/write/part").text


def test_a_note_on_a_cut_passage_goes_to_what_followed_it(live, gm):
    book, at = write(live, gm, TEXT), TEXT.index(CLERK)
    gm.post("/notes", data={"book": book, "span": f"{at}-{at + len(CLERK)}"}).raise_for_status()
    write(live, gm, TEXT.replace(f"## The office\n\n{CLERK}\n\n", ""), book)
    (note,) = live.campaign.state.all(Note).values()
    assert note.passage.heading == "The yard"


def test_redo_is_offered_straight_after_an_undo_and_brings_the_writing_back(live, gm):
    book = write(live, gm, TEXT)
    gm.post("/undo", data={"alone": 1}).raise_for_status()
    page = gm.get(f"/books/{book}", headers={"Accept": "text/html"}).text
    number = re.search(r'value="(\d+)" title="Redo', page)[1]
    gm.post("/redo", data={"number": number}).raise_for_status()
    assert text_of(gm, book) == TEXT
    assert 'title="Redo' not in gm.get("/").text


def test_a_note_made_after_an_edit_keeps_its_passage_when_the_edit_is_undone(live, gm):
    book = write(live, gm, TEXT)
    write(live, gm, longer := f"A foreword.\n\n{TEXT}", book)
    edit, at = live.call(live.campaign.last_action).number, longer.index(MAP)
    gm.post("/notes", data={"book": book, "span": f"{at}-{at + len(MAP)}"}).raise_for_status()
    gm.post("/undo", data={"number": edit, "alone": 1}).raise_for_status()
    live.settle()
    (note,) = live.campaign.state.all(Note).values()
    assert TEXT[note.passage.start : note.passage.end] == MAP


def test_sentences_written_beside_a_party_members_block_do_not_reach_her_player(live, gm):
    book = write(live, gm, TEXT)
    guard = named(live, "Gate Guard")
    live.do(place_member, guard, "party")
    player = live.client(live.seat("Pat", guard))
    changed = GUARD.replace("blaster 9", "blaster 11") + "\nNotes: She is the zqtraitor."
    write(live, gm, TEXT.replace(GUARD, changed), book)
    assert live.campaign.state.character(guard).skills[0].level == 11
    assert "zqtraitor" not in player.get(f"/cast/{guard}").text


def test_what_cannot_be_written_is_refused_and_text_stays_text(live, gm):
    printed = upload(live, gm, pdf(), "scan.pdf")
    for path in (f"/books/{printed}/write", f"/books/{printed}/print", "/books/nothing/write"):
        assert gm.get(path).status_code == 400
    for body in ("[", "[1]", '{"id": "a", "base": "", "text": 3}'):
        assert gm.post(f"/books/{new_book(gm)}/draft", content=body).status_code == 400
    book = write(live, gm, page := "<html><p>A fall does 13 damage.</p></textarea><script>alert(1)</script>")
    gm = restart(live)
    assert text_of(gm, book) == page
    assert all(
        "<script>alert" not in gm.get(f"/books/{book}{to}").text for to in ("", "/write", "/write/part")
    )


def test_review_offers_codes_for_a_doubtful_number_and_a_kept_code_gives_a_new_kind_its_value(live, gm):
    book = write(live, gm, "Guard. All stats are 6 except: blaster 4D.")
    page = gm.get(f"/books/{book}/review").text
    assert "2 numbers found" in page
    assert re.findall(r"It means (\S+ → \d+)", page) == ["6D → 16", "2D → 2"]
    book = write(live, gm, "It is rated 6 [3D?].")
    last = wait(live, live.table.book_service.converted(book)).findings[-1]
    gm.post(f"/books/{book}/fix", data={"at": last.id, "fix": "bonus"}).raise_for_status()
    assert wait(live, live.table.book_service.converted(book)).findings[-1].value == 11


def test_a_notes_numbers_roll_and_its_checks_call_for_the_gm_alone(live, gm):
    player = live.client(live.seat("Pat", live.add(character())))
    text = "A **Moderate** sneak roll, or take 13 damage.\n\nA fall does 4D damage."
    text += " [It does 5D damage](/a/3D) <b>"
    gm.post("/notes", data={"text": text, "shared": 1}).raise_for_status()
    page = re.search(r'<div class="written">(.*?)</div>', gm.get("/journal").text, re.DOTALL)[1]
    assert re.findall(r'name="level" value="(\d+)"', page) == ["13", "9"]
    assert '<a href="/a/3D">It does 5D damage</a> &lt;b&gt;' in page
    assert page.count("<strong>") == page.count("</strong>")
    gm.post(re.search(r'formaction="(/notes/\w+/calls[^"]*)"', page)[1]).raise_for_status()
    assert [call.skill for call in live.campaign.state.all(Call).values()] == ["sneak"]
    plain = re.search(r'<div class="written">(.*?)</div>', player.get("/journal").text, re.DOTALL)[1]
    assert ("<button" in plain, "does 4D damage" in plain) == (False, True)
