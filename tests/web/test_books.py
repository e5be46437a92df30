"""Books at the table: adding, correcting, downloading and removing them."""

import asyncio
import io
import json
import re

import pytest
from reportlab.pdfgen.canvas import Canvas

from swodes.library.records import Book
from swodes.table.books import commands
from swodes.table.books.commands import joined_fix
from swodes.table.fight.encounters import new_encounter
from swodes.table.fight.rounds import add_fighters
from swodes.table.members import commands as members
from tests.documents.samples import zipped

BOOK = """# Salt Flats

The guard carries 2D x 100 credits. The wall gives +1D cover, and a fall does 3D damage.

Gate Guard
DEXTERITY 3D
Blaster 4D
PERCEPTION 2D
STRENGTH 2D+2
Move: 10
"""
CROWD = "".join(
    f"**{name}.** All stats are 2D except: blaster 3D. Move: 10.\n\n"
    for name in ("Ana Voss", "Brek Tull", "Cal Orrin", "Dov Hale", "Esk Marn")
)
FOUNDRY = {"name": "Dune Droid", "type": "npc", "system": {"attributes": {"agi": {"base": 9}}}, "items": []}


def upload(live, gm, data, name, **options):
    """The id of the newest book, once this one has been read."""
    gm.post("/books", params={"name": name, **options}, content=data).raise_for_status()
    live.settle()
    return max(live.campaign.state.all(Book), default=None)


def pdf(lines=("Nothing here.", "A fall does 5D damage."), **options):
    made = io.BytesIO()
    canvas = Canvas(made, invariant=True, **options)
    for line in lines:
        canvas.drawString(72, 700, line)
        canvas.showPage()
    canvas.save()
    return made.getvalue()


def wait(live, steps):
    """The result of a coroutine, run in the table's thread."""
    return asyncio.run_coroutine_threadsafe(steps, live.call(asyncio.get_running_loop)).result()


def finding_ids(live, book):
    """By the codes as printed."""
    converted = wait(live, live.table.book_service.converted(book))
    return {finding.original: finding.id for finding in converted.findings}


def named(live, name):
    return next(key for key, member in live.campaign.state.cast.items() if member.name == name)


def restart(live):
    live.stop()
    live.start()
    return live.client(live.gm_secret)


def test_a_correction_reaches_the_download_and_the_cast_and_survives_a_restart(live, gm):
    book = upload(live, gm, BOOK.replace("\n", "\r\n").encode("utf-16"), "flats.md")
    (guard,) = live.campaign.state.cast
    at = finding_ids(live, book)["2D+2"]
    assert gm.post(f"/books/{book}/fix", data={"at": at, "fix": "maybe"}).status_code == 400
    gm.post(f"/books/{book}/fix", data={"at": at, "fix": "3D+2"}).raise_for_status()
    assert live.campaign.state.character(guard).statistics == {"dexterity": 6, "perception": 2, "strength": 8}
    gm = restart(live)
    assert re.search(r"7 codes found.*1 in its cast.*1 corrected", gm.get("/books").text, re.DOTALL)
    answer = gm.get(f"/books/{book}/download")
    assert "STRENGTH 8\r\n" in answer.content.decode("utf-16")
    assert "flats.swodes.md" in answer.headers["content-disposition"]
    gm.post("/undo")
    assert "STRENGTH 4\r\n" in gm.get(f"/books/{book}/download").content.decode("utf-16")
    assert live.campaign.state.character(guard).statistics["strength"] == 4


def test_the_download_marks_a_doubt_that_the_page_frames(live, gm):
    book = upload(live, gm, "The gizmo is rated 3D.", "gizmo.txt")
    assert gm.get(f"/books/{book}/download?anyway=1").text == "The gizmo is rated 6 [3D?]."
    assert "?]" not in gm.get(f"/books/{book}").text


def test_a_typed_number_keeps_its_direction_and_a_typed_amount_is_shown(live, gm):
    book = upload(live, gm, "In the fog they lose 1D from search. It lifts after 2D+10 minutes.", "fog.txt")
    ids = finding_ids(live, book)
    for code, fix in (("1D", "5"), ("2D+10", "3D")):
        gm.post(f"/books/{book}/fix", data={"at": ids[code], "fix": fix}).raise_for_status()
    page = gm.get(f"/books/{book}").text
    assert 'data-bonus="-5"' in page
    assert re.search(r'name="amount" value="3D"[^>]*>3D</button>', page)


def test_a_pdf_is_read_as_its_own_pages_and_a_locked_one_asks_for_its_password(live, gm):
    assert upload(live, gm, pdf(encrypt="open sesame"), "locked.pdf") is None
    (waiting,) = live.table.book_service.arriving
    for password in ("wrong", "open sesame"):
        page = gm.get("/books").text
        assert re.search(r"locked\.pdf.*/books/retry.*Its password", page, re.DOTALL)
        assert "--" not in re.sub("<!--.*?-->", "", page)
        gm.post("/books/retry", data={"file": waiting, "password": password})
        live.settle()
    (book,) = live.campaign.state.all(Book)
    assert "data-box" not in gm.get(f"/books/{book}?page=1").text
    assert re.search(
        r'name="level" value="13"[^>]* data-box="0\.\d+ 0\.1', gm.get(f"/books/{book}?page=2").text
    )
    assert re.search(r'data-page="2".*"hit current"', gm.get(f"/books/{book}?find=FALL").text, re.DOTALL)
    assert "data-box" in gm.get(f"/books/{book}/review").text
    pictures = {gm.get(f"/books/{book}/picture?page=2&original={side}").content for side in (0, 1)}
    assert [picture[:2] for picture in pictures] == [b"\xff\xd8"] * 2
    assert gm.get(f"/books/{book}?page=3").status_code == 400


def test_a_long_pdfs_first_pages_can_be_read_while_the_rest_follow(live, gm, monkeypatch):
    service, seen, add_book = live.table.book_service, [], commands.add_book

    def look_first(*arguments):
        seen.extend((key, upload.preview.last[1]) for key, upload in service.arriving.items())
        return add_book(*arguments)

    monkeypatch.setattr(commands, "add_book", look_first)
    book = upload(
        live, gm, pdf([f"Trap {'abcde'[page % 5]} does 5D damage." for page in range(20)]), "traps.pdf"
    )
    ((key, first),) = seen
    whole = wait(live, service.converted(book))
    assert (key, len(first.pages), first.unread_pages, len(whole.pages)) == (book, 8, 12, 20)
    assert [finding.id for finding in first.findings] == [finding.id for finding in whole.findings[:8]]
    assert 'value="13"' in gm.get(f"/books/{book}?page=20").text


def test_an_uploaded_page_is_never_served_as_markup(live, gm):
    page = b"<html><h1>&lt;u&gt;</h1><p>Hull: 3D &lt;u&gt;<script>go()</script><img src=x onerror=go()></p>"
    book = upload(live, gm, page, '<u>"ship".html')
    paths = (f"/books/{book}{part}" for part in ("", "/review", "/checks", "/remove", "?find=<u>hull"))
    for path in ("/", "/books", "/search?q=hull", "/search?q=<u>ship", *paths):
        assert not re.search(r"<script>go|onerror|<u>", gm.get(path).raise_for_status().text), path
    headers = gm.get(f"/books/{book}/download").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"].startswith("attachment")


def test_a_bad_file_is_explained_and_a_retried_upload_is_one_book(live, gm):
    upload(live, gm, pdf()[:200], "cut.pdf")
    assert re.search(r"notice bad.*cut\.pdf", gm.get("/books").text, re.DOTALL)
    gm.headers["X-Request-Id"] = "same"
    for _ in range(2):
        upload(live, gm, BOOK, "flats.md")
    assert len(live.campaign.state.all(Book)) == len(live.campaign.state.cast) == 1
    assert "already there" not in gm.get("/books").text


def test_the_same_book_is_added_once_however_it_was_saved_and_even_twice_at_once(live, gm):
    for name in ("flats.md", "copy.md"):
        gm.post("/books", params={"name": name}, content=BOOK)
    upload(live, gm, BOOK.replace("\n", "\r\n").encode("utf-16"), "saved again.md")
    assert len(live.campaign.state.all(Book)) == len(live.campaign.state.cast) == 1
    assert gm.get("/books").text.count("is already there") == 2


@pytest.mark.parametrize("compacted", [False, True])
def test_removing_a_book_can_take_its_untouched_cast_and_adding_it_again_doubles_nobody(live, gm, compacted):
    book = upload(live, gm, CROWD, "crowd.md")
    live.do(members.place_member, named(live, "Ana Voss"), "known")
    live.do(add_fighters, live.do(new_encounter, "The gate"), named(live, "Brek Tull"), 2)
    live.do(members.copy_member, named(live, "Cal Orrin"), 1)
    if compacted:
        gm.post("/campaign/space").raise_for_status()
    assert re.search(
        r"the 3 of its cast.*Ana Voss, Brek Tull, Cal Orrin 1\.",
        gm.get(f"/books/{book}/remove").text,
        re.DOTALL,
    )
    gm.post(f"/books/{book}/remove", data={"cast": "on"}).raise_for_status()
    assert [member.name for member in live.campaign.state.cast.values()] == [
        "Ana Voss",
        "Brek Tull",
        "Cal Orrin 1",
    ]
    gm.post("/undo")
    assert len(live.campaign.state.cast) == 6
    gm.post(f"/books/{book}/remove").raise_for_status()
    again = upload(live, gm, CROWD, "crowd.md")
    assert [member.book for member in live.campaign.state.cast.values()] == [again] * 6


def test_a_foundry_file_offers_no_reading_or_download_even_after_a_restart(live, gm):
    book = upload(live, gm, json.dumps(FOUNDRY), "droid.json")
    page = restart(live).get("/books").text
    assert "1 in its cast" in page
    assert f"/books/{book}/download" not in page
    assert f'href="/books/{book}"' not in page


def test_a_title_with_a_slash_is_kept_whole(live, gm):
    book = upload(live, gm, BOOK, "Guards 1/2.txt", title="Guards 1/2")
    assert ">Guards 1/2</a></h2>" in gm.get("/books").text
    assert "Guards%201-2.swodes.txt" in gm.get(f"/books/{book}/download").headers["content-disposition"]


def test_each_book_of_a_zip_is_added_and_a_bad_one_is_named(live, gm):
    upload(
        live, gm, zipped({"set/flats.md": BOOK, "set/crowd.txt": CROWD, "cut.pdf": pdf()[:200]}), "set.zip"
    )
    assert sorted(book.name for book in live.campaign.state.all(Book).values()) == ["crowd.txt", "flats.md"]
    assert [one.name for one in live.table.book_service.arriving.values() if one.arrival.is_refused] == [
        "cut.pdf"
    ]


@pytest.mark.parametrize(
    ("earlier", "fix", "joined"),
    [
        ("8D+1", "bonus", "bonus:8D+1"),
        ("bonus", "8D+1", "bonus:8D+1"),
        ("bonus:8D+1", "level", "level:8D+1"),
        ("level", "-1D", "-1D"),
        ("ignore", "level", "level"),
        ("11", "bonus", "bonus"),
        ("level:4D", "", ""),
    ],
)
def test_a_kind_and_a_code_are_set_one_after_the_other(earlier, fix, joined):
    assert joined_fix(earlier, fix) == joined


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("The barrels give +2D cover.", True),
        ("They duck behind the barrels for cover (+1D).", True),
        ("The fog increases the difficulty of every shot by +1D.", True),
        ("The cloak adds **+1D** to enemy sensor difficulties.", True),
        ("| Weather | Difficulty modifier |\n|---|---|\n| Clear | none |\n| Sleet | +2D |", True),
        ("The barrels give cover. The scope gives +1D to blaster.", False),
        ("- The barrels give cover\n- The scope gives +1D to blaster", False),
        ("Craft: Sled\nCover: 1/4\nManeuverability: 2D\nBody Strength: 2D", False),
    ],
)
def test_a_bonus_that_may_belong_to_the_difficulty_asks_which_way_it_counts(live, gm, text, asks):
    page = gm.get(f"/books/{upload(live, gm, text, 'fog.md')}").text
    assert re.findall(r'data-(bonus|either-way)="', page) == ["either-way" if asks else "bonus"]
