"""The library's folder, in every version of its format, and the readings that are kept of its books."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from swodes.library import readings, store
from swodes.library.readings import Readings
from swodes.library.records import Book
from swodes.library.store import Library
from swodes.rules.errors import SwodesError


@pytest.fixture
def library(tmp_path):
    return Library(shutil.copytree(Path(__file__).with_name("library-v1"), tmp_path / "Library"))


def test_every_version_has_a_sample():
    samples = {path.name for path in Path(__file__).parent.glob("library-v*")}
    assert samples == {f"library-v{version}" for version in range(1, store.VERSION + 1)}


def test_version_1_opens_whole(library):
    (entry,) = library.books()
    assert (entry.book.name, entry.corrected.fixes) == ("Stairs.txt", {"1:13": "4D"})
    assert (entry.password, entry.campaigns) == ("sesame", {"0a1b2c3d": "Friday"})
    assert library.file(entry.book.file).read_bytes().startswith(b"A fall does 3D damage")


def test_an_entry_from_a_newer_swodes_is_refused_and_left_as_it_is(library):
    (entry,), (path,) = library.books(), library.path.glob("Books/*")
    path.write_text(newer := json.dumps({"version": store.VERSION + 1}))
    with pytest.raises(SwodesError, match="newer swodes"):
        library.change(entry.book, lambda entry: entry)
    assert path.read_text() == newer


@pytest.mark.parametrize("name", ["../Books", "..", "", "a/b"])
def test_a_name_from_a_campaign_reaches_nothing_outside_the_librarys_files(library, name):
    assert library.file(name) is None
    with pytest.raises(SwodesError, match="no such book"):
        library.write_file(name, [b""])


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(library):
    def parts():
        yield b"half"
        raise OSError(28, "")

    before = {path: path.is_file() and path.read_bytes() for path in library.path.rglob("*")}
    with pytest.raises(SwodesError, match="the disk is full"):
        library.write_file(library.books()[0].book.file, parts())
    assert {path: path.is_file() and path.read_bytes() for path in library.path.rglob("*")} == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_the_library_and_the_readings_are_private(tmp_path, readings_folder):
    Library.beside(tmp_path).write_file("abc", [b"text"])
    Readings(Book("a", "abc"), None).save("value")
    for folder in (tmp_path / "Library", readings_folder / "readings"):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_locked_books_readings_are_found_only_with_its_password():
    book = Book("a.pdf", "abc")
    Readings(book, "sesame").save("text", "search")
    assert [Readings(book, word).load("search") for word in ("sesame", "wrong", None)] == ["text", None, None]


def test_trimming_keeps_the_readings_that_were_used_last(readings_folder):
    kept = Readings(Book("a.pdf", "abc"), None)
    for page in range(3):
        kept.save(bytes(1000), page)
    for path in readings_folder.glob("*/*/*"):
        os.utime(path, (1, 1))
    kept.load(1)
    readings.trim(1500)
    assert [bool(kept.load(page)) for page in range(3)] == [False, True, False]
