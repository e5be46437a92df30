import codecs

import pytest

from swodes import SwodesError
from swodes.books.convert import read_book
from swodes.rules.errors import EncodingNeeded
from tests.documents.samples import convert

BEFORE = "Zoë’s DEXTERITY 3D\nShields: 2D\nA –1D penalty.\n"
AFTER = "Zoë’s DEXTERITY 6\nShields: +7\nA –4 penalty.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_encoding_mark_and_line_ends_survive(mark, encoding, line_end):
    if (encoding, line_end) == ("cp1252", "\r"):
        encoding = "mac-roman"  # those line ends are the old Mac's
    before, after = (mark + text.replace("\n", line_end).encode(encoding) for text in (BEFORE, AFTER))
    book, clean = read_book(before, "a.txt"), read_book(BEFORE.encode(), "a.txt")
    assert book.written() == after
    assert [(found.id, found.line) for found in book.findings] == [
        (found.id, found.line) for found in clean.findings
    ]


def test_a_file_in_two_encodings_keeps_its_bytes():
    before = "caf\udce9 — Hull: 4D".encode(errors="surrogateescape")
    assert convert(before, "a.txt") == before.replace(b"4D", b"9")


@pytest.mark.parametrize(
    ("charset", "name"),
    [
        ("windows-1251", "Сторож"),
        ("koi8-r", "Сторож"),
        ("iso-8859-2", "Strażnik Łąki"),
        ("windows-1253", "Φρουρός"),
        ("shift_jis", "門番"),
        ("iso-8859-1", "Garde forestière"),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares(charset, name):
    page = f'<html><meta charset="{charset}"><h2>{name}</h2><p>DEXTERITY 3D</p></html>'.encode(charset)
    book = read_book(page, "a.html")
    assert book.document.text.split("\n")[0] == name
    assert book.written() == page.replace(b"3D", b"6")


def test_a_page_that_declares_latin_1_keeps_the_dashes_of_windows():
    page = '<html><meta charset="iso-8859-1"><p>A –1D penalty.</p></html>'
    assert read_book(page.encode("cp1252"), "a.html").document.text == "A –1D penalty.\n"


def test_mac_roman_is_found():
    text = "Björn Grün\nDEXTERITY 3D\nEquipment: Padded coat (+1D physical, –1D Dexterity)\n"
    assert read_book(text.encode("mac-roman"), "a.txt").document.text == text


@pytest.mark.parametrize(
    ("saved", "read_as"), [("cp1252", "mac-roman"), ("mac-roman", "cp1252"), ("utf-8", "cp1252")]
)
def test_a_minus_sign_that_is_read_in_the_wrong_encoding_is_a_doubt(saved, read_as):
    book = read_book("Fog gives –1D to search.".encode(saved), "a.txt", encoding=read_as, bare_numbers=True)
    (finding,) = book.findings
    assert (finding.value, "encoding" in finding.doubt) == (-4, True)
    assert book.written() == "Fog gives –4 to search.".encode(saved)


def test_the_encoding_is_told_from_the_whole_file():
    text = "Nothing happens here.\n" * 15_000 + "A −1D penalty.\n"
    assert read_book(text.encode(), "a.txt").document.text == text


def test_plain_ascii_is_written_back_as_utf_8():
    assert convert(b"Points de Personnage : 5", "a.txt") == "Points de Compétence : 15".encode()


@pytest.mark.parametrize("text", ["\uf0a2 VEST −1D", "≈2,500 cr, −1D", "Ловкость −1D", "😀 −1D"])
def test_a_short_text_with_an_unusual_character_is_still_utf_8(text):
    assert read_book(text.encode(), "a.txt").document.text == text


def test_a_wrong_encoding_is_a_typed_error_with_no_flag_in_it():
    with pytest.raises(EncodingNeeded, match=r"is not valid utf-8 text\.$"):
        convert(b"caf\xe9", "a.txt", encoding="utf-8")


def test_bytes_that_no_encoding_defines_survive():
    assert convert(b"\x81\x8d Hull: 4D \x9d", "a.txt") == b"\x81\x8d Hull: 9 \x9d"


def test_a_given_encoding_is_used():
    assert convert(BEFORE.encode("mac-roman"), "a.txt", encoding="mac-roman") == AFTER.encode("mac-roman")
    assert convert(b"Hull: 4D", "a.txt", encoding="utf-8-sig") == b"Hull: 9"


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (b"Hull: 4D", "klingon", "no such encoding"),
        (b"Hull: 4D", "hex", "no such encoding"),
        (b"caf\xe9", "utf-8", "not valid utf-8"),
        ("Hull: 4D".encode("utf-16")[:-1], None, "cut short"),
        (bytes(range(256)) * 4, None, "not a document"),
        (b"Hull: 4D\0\0\0\0", None, "not a document"),
    ],
)
def test_what_cannot_be_decoded_is_refused(data, encoding, cause):
    with pytest.raises(SwodesError, match=f"a.txt: .*{cause}"):
        convert(data, "a.txt", encoding=encoding)


def test_an_empty_file_stays_empty():
    assert convert(b"", "a.csv") == convert(b"", "a.json") == convert(b"", "a.yaml") == b""
