"""A book's title comes from its metadata, its opening heading or its file's name."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from swodes.books.convert import read_book
from swodes.library.records import Book
from tests.documents.samples import docx, epub, odt, paragraph, unzipped, zipped
from tests.web.test_book_html import convert

TITLE = '<dc:title xmlns:dc="http://purl.org/dc/elements/1.1/">The Salt Road</dc:title>'


def title_of(data, name):
    return Book(name, "", found_title=convert(data, name).title).title


def pdf_titled(title):
    made = io.BytesIO()
    canvas = Canvas(made, invariant=True)
    canvas.setTitle(title)
    canvas.drawString(72, 700, "On the salt road, a fall does 5D damage.")
    canvas.save()
    return made.getvalue()


@pytest.mark.parametrize(
    ("stated", "name", "title"),
    [
        ("The Salt Road", "final_2.pdf", "The Salt Road"),
        ("THE SALT ROAD II", "final_2.pdf", "The Salt Road II"),
        ("Quarterly Sales Report", "dune_run.pdf", "Dune Run"),  # left over from another document
        ("Beyond the Dunes", "scan0042.pdf", "Beyond the Dunes"),
        *(
            (junk, "scan1.pdf", "Scan1")
            for junk in ("untitled", "Microsoft Word - salt", "salt road.indd", "C:\\salt\\road", "Layout 1")
        ),
        *((junk, "scan1.pdf", "Scan1") for junk in ("", "40120", "XY40120", "salt_road", "salt road " * 20)),
    ],
)
def test_metadata_is_taken_only_when_it_is_credible(stated, name, title):
    assert title_of(pdf_titled(stated), name) == title


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# The *Salt* Road\n\nText.\n\n## The gate\n\nText.", "The Salt Road"),
        ("# Dune Beasts\n\nText.\n\n# Hopper\n\nText.", "Dune Beasts"),
        ("# Crawler\n\nText.\n\n# Hopper\n\nText.", "Dune Notes"),
        ("# Introduction\n\nText.", "Dune Notes"),
        ("# Chapter One\n\nText.", "Dune Notes"),
        (f"{'It begins in the middle. ' * 20}\n\n# The gate\n\nText.", "Dune Notes"),
        ("A fall does 3D damage.", "Dune Notes"),
    ],
)
def test_a_heading_is_taken_only_when_it_heads_the_whole_book(text, title):
    assert title_of(text.encode(), "dune_notes.md") == title


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("the_gate-of_salt.swodes.pdf", "The Gate of Salt"),
        ("X-wing pilots_v2.txt", "X-wing pilots v2"),
        ("d6%20npc%20list.html", "D6 NPC List"),
        ("Guards 1/2.txt", "Guards 1/2"),
        ("_.txt", "_.txt"),
    ],
)
def test_a_files_name_is_tidied(name, title):
    assert Book(name, "").title == title


@pytest.mark.parametrize(
    ("data", "part"),
    [(docx(paragraph("Hull: 3D")), "docProps/core.xml"), (odt("<text:p>Hull: 3D</text:p>"), "meta.xml")],
    ids=["docx", "odt"],
)
def test_an_office_file_states_its_title_and_damaged_metadata_does_no_harm(data, part):
    for metadata, stated in ((f"<meta>{TITLE}</meta>", "The Salt Road"), ("<meta", "")):
        book = read_book(zipped(unzipped(data) | {part: metadata}), "book")
        assert book.document.stated_title == stated


def test_an_ebook_states_its_title():
    parts = unzipped(epub("<p>Hull: 3D</p>"))
    (listing,) = (name for name in parts if name.endswith(".opf"))
    parts[listing] = parts[listing].replace(b"<manifest", f"<metadata>{TITLE}</metadata><manifest".encode())
    assert read_book(zipped(parts), "book.epub").document.stated_title == "The Salt Road"
