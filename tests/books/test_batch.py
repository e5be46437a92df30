from pathlib import Path

import pytest

from swodes import SwodesError
from swodes.books.archive import Archive, is_archive
from swodes.books.batch import Source, gather, read_collection
from tests.documents.samples import EACH_FORMAT, unzipped, zipped

FILES = {"a.txt": "Hull: 4D", "sub/b.md": "x", "art.png": "x", "__MACOSX/._a.txt": "x", "in.zip": "x"}


def test_a_zip_is_read_as_a_folder(tmp_path):
    path = tmp_path / "books.zip"
    path.write_bytes(zipped(FILES))
    sources, passed = gather([str(path)], None)
    assert [source.read() for source in sources] == [b"Hull: 4D", b"x"]
    assert passed == [str(path / "art.png"), str(path / "in.zip")]
    assert sources[1].target(None) == tmp_path / "books.swodes" / "sub" / "b.md"
    assert sources[1].target(tmp_path / "out") == tmp_path / "out" / "sub" / "b.md"


def test_a_member_cannot_lead_out_of_the_folder():
    names = Archive(zipped({"../../a.txt": "1", "/etc/b.txt": "2", "C:\\c.txt": "3", "a.txt": "4"})).names
    assert sorted(names) == ["C_/c.txt", "a (3).txt", "a.txt", "etc/b.txt"]


@pytest.mark.parametrize("name", ["book.docx", "book.odt", "book.ods", "book.epub", "book.xlsx", "book.md"])
def test_a_document_is_no_archive(name):
    assert not is_archive(EACH_FORMAT[name])


def test_a_repacked_zip_keeps_its_other_files():
    archive = Archive(zipped({"a.xls": "old", "a.xlsx": "own", "art.png": "art"}))
    result = unzipped(archive.repacked({"a.xls": (".xlsx", b"new")}))
    assert result == {"a (3).xlsx": b"new", "a.xlsx": b"own", "art.png": b"art"}


@pytest.mark.parametrize(
    ("name", "suffix", "target"), [("a.xls", ".xlsx", "a.swodes.xlsx"), ("a.JPG", ".pdf", "a.swodes.pdf")]
)
def test_a_result_in_another_format_gets_that_suffix(name, suffix, target):
    assert Source(Path(name), Path(name)).target(None, suffix) == Path(target)


def test_pictures_are_books_only_where_there_are_no_others(tmp_path):
    (tmp_path / "page.jpg").touch()
    assert [source.inside.name for source in gather([str(tmp_path)], None)[0]] == ["page.jpg"]
    (tmp_path / "a.txt").touch()
    assert [source.inside.name for source in gather([str(tmp_path)], None)[0]] == ["a.txt"]


def test_a_foundry_pack_folder_gets_advice(tmp_path):
    for name in ("CURRENT", "MANIFEST-000002", "000005.ldb"):
        (tmp_path / name).touch()
    with pytest.raises(SwodesError, match="Export Data"):
        gather([str(tmp_path)], None)


def test_one_bad_book_does_not_stop_the_others():
    def job(data, name):
        if data == b"x":
            raise SwodesError(f"{name}: is bad.")
        return len(data)

    assert read_collection("z.zip", job, zipped(FILES)) == ([("z.zip/a.txt", 8)], ["z.zip/sub/b.md: is bad."])


def test_the_limit_on_books(monkeypatch):
    monkeypatch.setattr("swodes.books.archive.MOST_BOOKS", 1)
    with pytest.raises(SwodesError, match=r"z\.zip: is past the limit of 1 books"):
        read_collection("z.zip", print, zipped(FILES))
