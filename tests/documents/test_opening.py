"""What holds for every format: telling it by content, converting twice, limits and damage."""

import io
import random
import zipfile

import pytest

from swodes import SwodesError
from swodes.books.convert import read_book
from swodes.documents.detect import open_document
from swodes.documents.text import TextDocument
from swodes.rules.limits import MOST_TEXT
from tests.documents.samples import EACH_FORMAT, convert, docx, odt, paragraph, unzipped, xlsx, zipped
from tests.text.order import check_order

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
each_format = pytest.mark.parametrize("name", EACH_FORMAT)


@each_format
@pytest.mark.parametrize("wrong", ["book", "BOOK.TXT", "book.pdf", "book.docx"])
def test_a_wrong_name_changes_nothing(name, wrong):
    assert convert(EACH_FORMAT[name], wrong) == convert(EACH_FORMAT[name], name) != EACH_FORMAT[name]


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.json", "a.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "DEXTERITY 3D\nBlaster 4D, dodge 4D, grenade 3D+1\nKNOWLEDGE 2D\nSurvival 3D, value 3D\n",
        "{{Infobox|hull=4D}}\n",
        "[[Tern]] has a hull of 4D.\n",
        "A PDF begins with %PDF-1.7. Hull: 4D\n",
        "<b>Hull:</b> 4D\n",
    ],
)
def test_prose_is_not_taken_for_another_format(text, name):
    assert isinstance(open_document(text.encode(), name), TextDocument)


@each_format
@pytest.mark.parametrize("show_original", [False, True])
def test_converting_twice_changes_nothing(name, show_original):
    once = convert(EACH_FORMAT[name], name, show_original=show_original)
    assert convert(once, name, show_original=show_original) == convert(once, name) == once


@each_format
def test_a_fix_works_by_id(name):
    book = read_book(EACH_FORMAT[name], name)
    assert len({found.id for found in book.findings}) == len(book.findings)
    hull = next(found for found in book.findings if found.original == "4D")
    assert (
        "+18" in read_book(convert(EACH_FORMAT[name], name, fixes={hull.id: "bonus:5D"}), name).document.text
    )


@each_format
def test_a_document_can_be_written_again_with_other_findings(name):
    book = read_book(EACH_FORMAT[name], name)
    first = book.written()
    assert book.document.write([]) == EACH_FORMAT[name]
    assert book.document.write(book.findings[-1:]) != first == book.written()


@pytest.mark.parametrize(
    ("data", "mend"),
    [
        (OLD_OFFICE + "WordDocument".encode("utf-16-le"), r"\.doc\).*save it as \.docx"),
        (OLD_OFFICE + "Workbook\0".encode("utf-16-le"), "damaged"),
        (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        (rb"{\rtf1 Hull: 4D", "cut short"),
        (b"GIF89a", "Save it as PNG"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "damaged"),
        (zipped({"mimetype": "application/epub+zip"}), "damaged"),
        (zipped({"notes.txt": "Hull: 4D"}), "Unpack it"),
        (
            zipped(unzipped(odt("")) | {"META-INF/manifest.xml": "<encryption-data/>"}),
            "locked with a password",
        ),
        (docx(paragraph("Hull: 4D"))[:-30], "damaged or cut short"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_says_what_to_do(data, mend):
    with pytest.raises(SwodesError, match=f"^book: .*{mend}"):
        convert(data, "book")


@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: b"[" * depth + b"]" * depth,
        lambda depth: b"- a: " + b"[" * (depth - 2) + b"]" * (depth - 2),
        lambda depth: b"<html>" + b"<div>" * depth,
        lambda depth: docx("<w:sdt>" * (depth - 2) + "</w:sdt>" * (depth - 2)),
        lambda depth: odt(f"<text:p>{'<text:span>' * (depth - 4)}{'</text:span>' * (depth - 4)}</text:p>"),
        lambda depth: b"{\\rtf1" + b"{" * (depth - 1) + b"}" * depth,
    ],
    ids=["json", "yaml", "html", "docx", "odt", "rtf"],
)
def test_the_limit_on_nesting(nested):
    assert convert(nested(200), "a.yaml") == nested(200)
    for depth in (201, 20_000):
        with pytest.raises(SwodesError, match="nesting 200 deep"):
            convert(nested(depth), "a.yaml")


def test_the_limit_on_text():
    with pytest.raises(SwodesError, match="limit of 50 MB of text"):
        convert(b"a" * (MOST_TEXT + 1), "a.txt")


@pytest.mark.parametrize("name", list(EACH_FORMAT)[1:])
def test_the_limit_on_pieces(name, monkeypatch):
    monkeypatch.setattr("swodes.documents.source_map.MOST_PIECES", 10)
    with pytest.raises(SwodesError, match="limit of 10 pieces"):
        convert(EACH_FORMAT[name], name)


def test_a_shared_string_cannot_multiply_past_the_limit(monkeypatch):
    monkeypatch.setattr("swodes.documents.decoding.MOST_TEXT", 1_000_000)
    with pytest.raises(SwodesError, match="limit of 1 MB of text"):
        convert(xlsx([["a" * 30_000] * 40]), "a.xlsx")


@pytest.mark.parametrize(
    ("size", "cause"), [(600_000_000, "500 MB unpacked"), (300_000_000, "200 MB of XML"), (9, "damaged")]
)
def test_a_zip_is_held_to_the_sizes_that_it_declares(size, cause):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<document>{' ' * 100_000}</document>")
        archive.filelist[0].file_size = size
    with pytest.raises(SwodesError, match=cause):
        convert(output.getvalue(), "a.docx")


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "note").write_text("Hull: 4D")
    parts = unzipped(docx(paragraph("&note;")))
    doctype = f'<!DOCTYPE d [<!ENTITY note SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    parts["word/document.xml"] = doctype.encode() + parts["word/document.xml"]
    with pytest.raises(SwodesError, match="damaged"):
        convert(zipped(parts), "a.docx")


def mutated(data, rng):
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        new = rng.choice(
            [b"", rng.randbytes(1), bytes([rng.choice(b"\"'<>&\\\n:,[]{}0D-+ *|")]), data[other : other + 30]]
        )
        data = (
            data[:at] if rng.random() < 0.05 else data[:at] + new + data[at + rng.choice([0, 1, len(new)]) :]
        )
    return data


def damaged(data, rng):
    """A zip's checksums stop most damage at the door, so its parts are damaged from inside too."""
    if not data.startswith(b"PK") or rng.random() < 0.3:
        return mutated(data, rng)
    parts = unzipped(data)
    name = rng.choice([name for name in parts if not name.startswith(("docProps", "xl/theme", "xl/styles"))])
    if rng.random() < 0.05:
        del parts[name]
        return zipped(parts)
    return zipped(parts | {name: mutated(parts[name], rng)})


@each_format
def test_damage_gives_a_result_or_a_clear_error(name):
    rng, refused = random.Random(name), 0
    for _ in range(200):
        try:
            book = read_book(damaged(EACH_FORMAT[name], rng), name, show_original=rng.random() < 0.5)
            result = book.written()
            book.report()
            check_order(book.document.structure)
        except SwodesError as error:
            assert str(error).startswith(f"{name}: ")
            assert "\n" not in str(error)
            refused += 1
        else:
            open_document(result, name)  # what was valid is still valid
    assert refused < 200


@pytest.mark.parametrize("name", ["a.pdf", "a.DOCX", "a.odt", "a.xlsx", "a.rtf", "a.xls", "a.epub", "a.zip"])
def test_a_book_with_no_bytes_is_an_error(name):
    with pytest.raises(SwodesError, match="is empty"):
        open_document(b"", name)
