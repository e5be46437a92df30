"""One library for all campaigns: a book is stored, read and corrected once, and is never lost."""

import contextlib
import hashlib
import json
import re
import shutil
import sqlite3
from pathlib import Path

import pytest

from swodes.library.records import Book
from swodes.library.store import Library
from swodes.library.worker import Worker
from swodes.rules.errors import SwodesError
from swodes.table.books.intake import Intake
from swodes.table.core.state import Change
from swodes.table.core.storage.rows import with_checksum, write_record
from swodes.table.gear.commands import open_sections
from swodes.table.journal.evenings import find_adventure
from swodes.table.journal.records import Note
from tests.documents.pdf.making import GUARD, SHIP, make
from tests.documents.pdf.test_scans import scan
from tests.documents.samples import zipped
from tests.table.sample_campaign import restore_dump
from tests.web.live import LiveTable
from tests.web.test_books import BOOK, CROWD, finding_ids, pdf, restart, upload, wait

FILE = hashlib.sha256(BOOK.encode()).hexdigest()


@pytest.fixture
def library(tmp_path):
    return Library.beside(tmp_path)


@pytest.fixture
def table(tmp_path, library):
    """`table(name)` opens a campaign on the library, and returns it with the GM's client."""
    with contextlib.ExitStack() as stack:

        def open_table(name, library=library):
            live = LiveTable(tmp_path / f"{name}.swodes", library=library)
            stack.callback(live.stop)
            live.settle()
            return live, live.client(live.gm_secret)

        yield open_table


@pytest.fixture(params=["in the library", "in the campaign"])
def either(request, table, library):
    """A campaign of the app's, or one of `swodes play`."""
    return table("First", library if request.param == "in the library" else None)


def tick(live, gm, key=FILE):
    gm.post("/library/use", data={"key": key}).raise_for_status()
    live.settle()
    return max(live.campaign.state.all(Book))


def correct(live, gm, book, code, fix):
    gm.post(f"/books/{book}/fix", data={"at": finding_ids(live, book)[code], "fix": fix}).raise_for_status()
    live.settle()


def guard(live):
    """Returns the Dexterity and Strength of the book's one member, once the table has caught up."""
    live.settle()
    (member,) = live.campaign.state.cast.values()
    return member.character.statistics["dexterity"], member.character.statistics["strength"]


def noted_words(live, book):
    text = wait(live, live.table.book_service.converted(book)).text
    passages = (note.passage for note in live.campaign.state.all(Note).values())
    return [text[passage.start : passage.end].splitlines()[0] for passage in passages if passage.book == book]


def note_on(live, gm, book, words):
    """Bookmarks the paragraph that opens with these words."""
    structure = wait(live, live.table.book_service.converted(book)).structure
    block = next(block for block in structure.blocks if structure.text.startswith(words, block.start))
    gm.post("/notes", data={"book": book, "span": f"{block.start}-{block.end}"}).raise_for_status()
    live.settle()


def stored_files(live):
    with live.campaign.store.transaction() as sql:
        return {file for (file,) in sql.execute("SELECT file FROM parts")}


def test_a_second_campaign_takes_a_book_with_its_corrections_and_without_reading_it(table, monkeypatch):
    first, gm = table("First")
    book = upload(first, gm, BOOK, "flats.md")
    correct(first, gm, book, "2D+2", "3D+2")
    note_on(first, gm, book, "Gate Guard")
    monkeypatch.setattr(Worker, "_start", pytest.fail)
    second, other = table("Second")
    assert re.search(rf'1 to choose from.*value="{FILE}" >Salt Flats', other.get("/books").text, re.DOTALL)
    book = tick(second, other)
    assert guard(second) == (6, 8)
    assert "to choose from" not in other.get("/books").text
    assert "Gate Guard" in other.get(f"/books/{book}").text
    assert "Salt Flats" in other.get("/search?q=wall").text
    assert other.get(f"/library/{FILE}/original").text == BOOK
    assert not second.campaign.state.all(Note)
    assert stored_files(first) == stored_files(second) == set()


def test_a_correction_reaches_open_and_closed_campaigns_and_undo_takes_back_only_its_own(table):
    (first, gm), (second, other), (third, last) = map(table, ("First", "Second", "Third"))
    book, same = upload(first, gm, BOOK, "flats.md"), tick(second, other)
    tick(third, last)
    third.stop()
    correct(first, gm, book, "2D+2", "3D+2")
    assert guard(second) == (6, 8)
    at = next(one.id for one in wait(second, second.table.book_service.converted(same)).findings[3:])
    other.post(f"/books/{same}/fix", data={"at": at, "fix": "4D"}).raise_for_status()
    assert guard(first) == guard(second) == (9, 8)
    gm.post("/undo").raise_for_status()
    third.start()
    assert guard(first) == guard(second) == guard(third) == (9, 4)
    assert third.campaign.last_action().label == "Added the book Salt Flats"


@pytest.mark.parametrize("saved_again", [BOOK.encode(), BOOK.replace("\n", "\r\n").encode("utf-16")])
def test_a_book_that_is_removed_and_added_again_keeps_corrections_and_notes(either, saved_again):
    live, gm = either
    book = upload(live, gm, BOOK, "flats.md")
    correct(live, gm, book, "2D+2", "3D+2")
    note_on(live, gm, book, "Gate Guard")
    gm.post(f"/books/{book}/remove", data={"cast": "on"}).raise_for_status()
    gm.post(f"/library/{FILE}/delete" if live.library else "/campaign/space").raise_for_status()
    assert FILE not in stored_files(live) | {path.name for path in live.path.parent.rglob("*")}
    assert upload(live, gm, saved_again, "again.md") == book
    assert (guard(live), noted_words(live, book)) == ((6, 8), ["Gate Guard"])


def test_a_book_that_is_added_again_offers_nothing_to_the_players(either):
    live, gm = either
    text = "Brine carbine\nDamage: 5D\nCost: 900\n"
    book = upload(live, gm, text, "guns.txt")
    player = live.client(live.seat("Pat"))
    live.do(open_sections, {book: ("weapon",)})
    assert "Brine" in player.get("/search?q=carbine").text
    gm.post(f"/books/{book}/remove").raise_for_status()
    upload(live, gm, text, "guns.txt")
    assert "Brine" not in player.get("/search?q=carbine").text


def test_a_downloaded_backup_opens_alone_with_its_books_but_has_no_password(table, tmp_path):
    live, gm = table("First")
    book = upload(live, gm, BOOK, "flats.md")
    correct(live, gm, book, "2D+2", "3D+2")
    locked = upload(live, gm, pdf(encrypt="open sesame"), "locked.pdf", password="open sesame")
    for name in ("Alone", "Restored"):
        (tmp_path / f"{name}.swodes").write_bytes(backup := gm.get("/campaign/backup").content)
    assert b"open sesame" not in backup
    alone, other = table("Alone", library=None)
    assert "STRENGTH 8" in other.get(f"/books/{book}/download").text
    assert f"/books/{locked}/unlock" in other.get("/books").text
    other.post(f"/books/{locked}/unlock", data={"password": "open sesame"}).raise_for_status()
    alone.settle()
    restored, last = table("Restored")
    for client in (other, last):
        assert "Its password" not in client.get("/books").text
        assert 'value="13"' in client.get(f"/books/{locked}?page=2").text
    assert stored_files(restored) == set()


def test_a_campaign_that_lost_its_library_names_its_books_and_takes_them_back(table, library):
    live, gm = table("First")
    book = upload(live, gm, BOOK, "flats.md")
    upload(live, gm, "A fall does 3D damage.", "falls.txt")
    correct(live, gm, book, "2D+2", "3D+2")
    note_on(live, gm, book, "Gate Guard")
    shutil.rmtree(library.path)
    gm = restart(live)
    assert guard(live) == (6, 8)
    assert "Missing or damaged: flats.md, falls.txt." in gm.get("/").text
    assert "flats.md is missing" in gm.get(f"/books/{book}").text
    upload(live, gm, BOOK, "found.md")
    upload(live, gm, "A fall does\r\n3D damage.", "falls again.txt")
    page = gm.get("/books").text
    assert ("Missing" in page, page.count("is back"), len(live.campaign.state.all(Book))) == (False, 2, 2)
    assert noted_words(live, book) == ["Gate Guard"]
    second, other = table("Second")
    tick(second, other)
    assert guard(second) == (6, 8)


def test_a_damaged_book_is_noticed_and_can_be_replaced(either):
    live, gm = either
    book = upload(live, gm, BOOK, "flats.md")
    live.stop()
    path = live.library.file(FILE) if live.library else live.path
    path.write_bytes(path.read_bytes().replace(b"STRENGTH 2D+2\nMove", b"STRENGTH 7D+2\nMove"))
    live.start()
    live.settle()
    gm = live.client(live.gm_secret)
    assert "flats.md is damaged" in gm.get("/books").text
    assert [gm.get(f"/books/{book}/{what}").status_code for what in ("download", "original")] == [400, 400]
    upload(live, gm, BOOK, "flats.md")
    assert "damaged" not in gm.get("/books").text
    assert "STRENGTH 4" in gm.get(f"/books/{book}/download").text


def test_a_damaged_entry_is_written_again_from_the_campaign(table, library):
    live, gm = table("First")
    correct(live, gm, upload(live, gm, BOOK, "flats.md"), "2D+2", "3D+2")
    (entry,) = library.path.glob("Books/*.json")
    entry.write_text(entry.read_text().replace("3D+2", "8D+2"))
    restart(live)
    assert guard(live) == (6, 8)
    assert list(library.entry(FILE).corrected.fixes.values()) == ["3D+2"]


def test_a_book_is_not_read_again_after_a_restart_and_its_pages_are_the_same(either, monkeypatch):
    live, gm = either
    book = upload(live, gm, pdf(), "falls.pdf")
    paths = (f"/books/{book}/picture?page=2", f"/books/{book}?page=2", "/search?q=fall")

    def look(gm):
        picture, *pages = (gm.get(path).raise_for_status() for path in paths)
        return [picture.content, *(re.search("<main.*</main>", page.text, re.DOTALL)[0] for page in pages)]

    before = look(gm)
    live.settle()

    def refuse(self):
        raise SwodesError("No worker may start.")

    monkeypatch.setattr(Worker, "_start", refuse)
    gm = restart(live)
    live.settle()
    assert look(gm) == before


def test_damaged_readings_are_made_again(either, readings_folder):
    live, gm = either
    book = upload(live, gm, pdf(), "falls.pdf")
    for path in readings_folder.glob("*/*/*"):
        path.write_bytes(path.read_bytes()[:-9])
    gm = restart(live)
    live.settle()
    assert 'value="13"' in gm.get(f"/books/{book}?page=2").text


def test_books_that_were_dropped_before_the_table_closed_are_read_when_it_opens(either, monkeypatch):
    live, gm = either
    with monkeypatch.context() as patch:
        patch.setattr(Intake, "_start", lambda *_: None)
        upload(live, gm, zipped({"flats.md": BOOK, "map.png": b"art"}), "set.zip")
        upload(live, gm, pdf(encrypt="sesame"), "locked.pdf", password="sesame")
        upload(live, gm, pdf()[:200], "cut.pdf")
    assert not live.campaign.state.all(Book)
    for _ in range(2):
        gm = restart(live)
        live.settle()
        held = live.campaign.state.all(Book).values()
        assert sorted(book.name for book in held) == ["flats.md", "locked.pdf"]
        page = gm.get("/books").text
        assert re.search(r"notice bad[^>]*>\s*<p>cut\.pdf", page)
        assert "Left out of set.zip: map.png" in page
    in_library = {path.name for path in live.path.parent.glob("Library/Files/*")}
    assert stored_files(live) | in_library == {book.file for book in held}


def test_a_folder_and_a_zip_of_the_same_files_give_the_same_books_and_name_the_rest(table):
    live, gm = table("First")
    files = {"a/flats.md": BOOK, "crowd.txt": CROWD, "a/map.png": "art", "run.exe": "", ".DS_Store": ""}
    picked = gm.post("/books/folder", data={"name": "set", "path": list(files)}).json()
    upload(live, gm, zipped(files), "set.zip")
    assert sorted(Path(path).name for path in picked) == ["crowd.txt", "flats.md"]
    assert sorted(book.name for book in live.campaign.state.all(Book).values()) == ["crowd.txt", "flats.md"]
    assert re.findall(r"Left out of [^:]*: (.*?)\. ", gm.get("/books").text) == ["a/map.png, run.exe"] * 2


def test_deleting_a_book_names_the_campaigns_that_use_it_and_they_are_told(table):
    (first, gm), (_, other) = table("First"), table("Second")
    upload(first, gm, BOOK, "flats.md")
    assert gm.post(f"/library/{FILE}/delete").status_code == 400
    assert "It is used by First." in other.get(f"/library/{FILE}/delete").text
    other.post(f"/library/{FILE}/delete").raise_for_status()
    assert "Missing or damaged: flats.md" in gm.get("/").text


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_campaign_moves_in_whole(table, library, tmp_path, version):
    dump = Path(__file__).parents[1] / "table" / "places" / f"campaign-v{version}.sql"
    with contextlib.closing(sqlite3.connect(restore_dump(dump, tmp_path / "Old.swodes"))) as db:
        files = {data for (data,) in db.execute("SELECT data FROM parts")}
    old, gm = table("Old")
    held = old.campaign.state.all(Book)
    assert {gm.get(f"/books/{book}/original").content for book in held} == files
    assert stored_files(old) == set()
    second, other = table("Second")
    other.post("/library/use?all=1").raise_for_status()
    second.settle()
    by_name = [
        sorted(live.campaign.state.all(Book).values(), key=lambda book: book.name) for live in (old, second)
    ]
    assert by_name[0] == by_name[1]
    assert any(book.fixes for book in held.values())


def test_with_no_room_in_the_library_a_campaign_keeps_its_books(table, library, monkeypatch):
    live, gm = table("First", library=None)
    book = upload(live, gm, BOOK, "flats.md")

    def refuse(*_):
        raise SwodesError("The library: cannot be written: the disk is full.")

    monkeypatch.setattr(Library, "write_file", refuse)
    live.library = library
    assert restart(live).get(f"/books/{book}/original").text == BOOK
    assert stored_files(live) == {FILE}


def pages_of_notes(live, gm, book):
    """Returns the page that each note's link opens, having checked that the note is shown there."""
    live.settle()
    pages = []
    for note in live.campaign.state.all(Note).values():
        shown = gm.get(f"/books/{book}?span={note.passage.start}-{note.passage.end}").text
        assert note.text in shown
        pages.append(int(re.search(r'data-page="(\d+)"', shown)[1]))
    return pages


def test_ocr_runs_once_for_all_campaigns_and_leaves_notes_and_corrections_in_place(table):
    live, gm = table("First")
    data = make(scan(GUARD), ["A fall does 5D damage."], scan(SHIP), ["The end."])
    book = upload(live, gm, data, "scan.pdf")
    second, other = table("Second")
    same = tick(second, other, hashlib.sha256(data).hexdigest())
    correct(live, gm, book, "5D", "6D")
    for page in range(1, 5):
        span = re.search(r'data-span="([\d-]+)"', gm.get(f"/books/{book}?page={page}").text)[1]
        gm.post("/notes", data={"book": book, "span": span, "text": f"Noted {page}"}).raise_for_status()
    assert pages_of_notes(live, gm, book) == [1, 2, 3, 4]
    gm.post("/place", data={"book": book, "span": span}).raise_for_status()
    gm.post(f"/books/{book}/ocr").raise_for_status()
    assert pages_of_notes(live, gm, book) == [1, 2, 3, 4]
    assert 'data-page="4"' in gm.get(f"/books/{book}?span={find_adventure(live.campaign).start}").text
    assert gm.get(f"/books/{book}/original").content == data
    other.post(f"/books/{same}/ocr").raise_for_status()
    second.settle()
    assert second.campaign.state.get(Book, same) == live.campaign.state.get(Book, book)
    assert len(list(live.library.path.glob("Books/*"))) == 2
    for client, key in ((gm, book), (other, same)):
        assert 'name="level" value="16"' in client.get(f"/books/{key}?page=2").text
        assert 'name="level" value="9"' in client.get(f"/books/{key}?page=3").text
    gm.post("/undo").raise_for_status()
    assert pages_of_notes(live, gm, book) == [1, 2, 3, 4]


def set_strength(live, gm, fix):
    (book,) = live.campaign.state.all(Book)
    at = wait(live, live.table.book_service.converted(book)).findings[-1].id
    gm.post(f"/books/{book}/fix", data={"at": at, "fix": fix}).raise_for_status()
    live.settle()


def test_a_campaign_that_is_behind_cannot_put_its_older_correction_into_a_new_library(table, library):
    (first, gm), (second, other) = table("First"), table("Second")
    upload(first, gm, BOOK, "flats.md")
    set_strength(first, gm, "5D")
    tick(second, other)
    second.stop()
    set_strength(first, gm, "7D")
    first.stop()
    shutil.rmtree(library.path / "Books")
    for live in (second, first):
        live.start()
        live.settle()
    assert guard(first) == guard(second) == (6, 20)


def test_undo_leaves_a_later_correction_from_another_campaign_and_the_log_says_so(table):
    (first, gm), (second, other) = table("First"), table("Second")
    upload(first, gm, BOOK, "flats.md")
    tick(second, other)
    for live, client, fix in ((first, gm, "5D"), (first, gm, "7D"), (second, other, "8D")):
        set_strength(live, client, fix)
    for _ in range(2):
        first.settle()
        gm.post("/undo").raise_for_status()
        assert guard(first) == guard(second) == (6, 23)
    assert "corrected in another campaign, which changes Gate Guard" in gm.get("/log").text
    assert "another campaign" not in first.client(first.seat("Pat")).get("/log").text
    other.post("/undo").raise_for_status()
    assert guard(second) == guard(first) == (6, 20)


def test_a_backup_is_not_downloaded_without_its_books_unless_the_gm_says_so(table, library):
    live, gm = table("First")
    upload(live, gm, BOOK, "flats.md")
    library.delete_file(FILE)
    assert "will lack these books, which are missing or damaged: flats.md" in gm.get("/campaign/backup").text
    assert gm.get("/campaign/backup?anyway=1").content.startswith(b"SQLite")


def test_an_empty_file_is_refused(either):
    live, gm = either
    assert upload(live, gm, b"", "empty.txt") is None
    assert "empty.txt is empty" in gm.get("/books").text


def test_a_book_that_a_release_removed_gets_its_notes_back(table, tmp_path):
    dump = Path(__file__).parents[1] / "table" / "places" / "campaign-v2.sql"
    with contextlib.closing(sqlite3.connect(restore_dump(dump, tmp_path / "Old.swodes"))) as db, db:
        book, body = db.execute("SELECT id, body FROM records WHERE kind = 'book'").fetchone()
        removal = Change("book", book, json.loads(body), None)
        write_record(db, removal)
        event = with_checksum(["GM", "Removed the book", [removal], None])
        db.execute(
            "INSERT INTO events SELECT max(number) + 1, max(stamp), NULL, 'done', ?, ? FROM events", event
        )
    old, gm = table("Old")
    gm.post("/library/use?all=1").raise_for_status()
    old.settle()
    assert old.campaign.state.get(Book, book).fixes == json.loads(body)["fixes"]
