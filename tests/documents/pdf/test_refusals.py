"""Locked, damaged and oversized files."""

import io
import random
import zlib
from pathlib import Path

import pikepdf
import pytest

from swodes import SwodesError, convert_file
from swodes.documents.pdf import open_pdf, render_page, unpacking
from swodes.documents.pdf.extract import validate
from swodes.rules.errors import PasswordNeeded
from tests.documents.pdf.making import GUARD, SHIP, altered, book, column, lines, make


def locked(user, revision=6):
    lock = pikepdf.Encryption(user=user, owner="owner", R=revision, aes=revision > 3, metadata=revision > 3)
    return altered(make(SHIP), lambda pdf: None, encryption=lock)


@pytest.mark.parametrize("revision", [3, 4, 6])
def test_a_locked_file_opens_with_its_password_and_stays_locked(revision):
    result = book(locked("sésame", revision), password="sésame").written()
    assert lines(result, password="sésame")[1] == "Hull: 9"
    assert render_page(result, 1, width=50, password="sésame").startswith(b"\xff\xd8")
    with pytest.raises(PasswordNeeded, match=r"book\.pdf: This PDF is locked.$"):
        book(result)


def test_a_wrong_password_is_named_as_the_cause():
    with pytest.raises(PasswordNeeded, match="That password does not open"):
        book(locked("right"), password="wrong")


@pytest.mark.parametrize("password", [None, "meant for another file"])
def test_a_file_that_only_limits_copying_needs_no_password(password):
    assert lines(book(locked(""), password=password).written())[1] == "Hull: 9"


@pytest.mark.parametrize("linearize", [False, True])
@pytest.mark.parametrize("share", [0.1, 0.6, 0.9, 0.99])
def test_a_cut_file_is_refused_and_nothing_is_written(tmp_path, share, linearize):
    data = altered(make(SHIP, GUARD), lambda pdf: None, linearize=linearize)
    (tmp_path / "cut.pdf").write_bytes(data[: int(share * len(data))])
    with pytest.raises(SwodesError, match=r"cut\.pdf.*(cut short|damaged)"):
        convert_file(tmp_path / "cut.pdf", tmp_path / "out.pdf")
    assert [path.name for path in tmp_path.iterdir()] == ["cut.pdf"]


def test_junk_around_a_file_does_no_harm():
    assert lines(book(b"\r\n" + make(SHIP) + b"\0" * 3000).written())[1] == "Hull: 9"


def spoilt(spoil):
    def change(pdf):
        contents = pdf.pages[1].Contents
        contents.write(spoil(zlib.compress(contents.read_bytes())), filter=pikepdf.Name.FlateDecode)

    return altered(
        make(SHIP, GUARD), change, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none
    )


def test_a_damaged_page_is_named_and_not_read_in_part():
    with pytest.raises(SwodesError, match="Page 2 of this PDF is damaged"):
        book(spoilt(lambda raw: raw[:30] + bytes(20) + raw[50:]))


def test_a_page_that_may_have_lost_its_end_is_reported():
    assert "damaged on page 2" in book(spoilt(lambda raw: raw[:-20])).document.warnings[0]


def test_a_page_whose_contents_are_lost_is_listed():
    data = altered(make(SHIP, GUARD), lambda pdf: setattr(pdf.pages[1], "Contents", pikepdf.Array()))
    assert "page 2" in book(data).document.warnings[0]


def test_the_limit_on_pages():
    target = io.BytesIO()
    with pikepdf.new() as pdf:
        for _ in range(2001):
            pdf.add_blank_page()
        pdf.save(target)
    with pytest.raises(SwodesError, match="2,001 pages, past the limit of 2,000"):
        book(target.getvalue())


def test_the_limit_on_size(monkeypatch):
    monkeypatch.setattr(validate, "MOST_PDF", 1000)
    with pytest.raises(SwodesError, match="past the limit"):
        open_pdf(make(SHIP))


def test_the_limit_on_nesting():
    def page(canvas):
        for depth in range(202):
            canvas.beginForm(f"form{depth}")
            canvas.doForm(f"form{depth - 1}") if depth else column(canvas, SHIP)
            canvas.endForm()
        canvas.doForm("form201")

    with pytest.raises(SwodesError, match="limit of 200 deep"):
        book(make(page))


def test_a_file_converted_by_the_first_version_is_known():
    data = Path(__file__).with_name("converted-1.pdf").read_bytes()
    assert book(data).written() == data
    assert lines(data)[:2] == ["Maneuverability: +11", "Hull: 9"]


def test_a_file_converted_by_a_newer_version_is_refused():
    def change(pdf):
        pdf.pages[0].PieceInfo.Swodes.Private.Version = 2

    with pytest.raises(SwodesError, match="newer swodes"):
        book(altered(book(make(SHIP)).written(), change))


def test_a_mutated_file_converts_or_gets_a_clear_error():
    def page(canvas):
        column(canvas, GUARD)
        canvas.rect(30, 200, 200, 140)
        canvas.acroForm.textfield(name="hull", value="Hull: 4D", x=300, y=300)

    rng, outcomes = random.Random(3), set()
    plain = make(page, SHIP, pageCompression=0)
    for original in (plain, book(plain).written()):
        for _ in range(60):
            data = bytearray(original)
            for _ in range(rng.choice((1, 3, 10))):
                data[rng.randrange(8, len(data))] = rng.choice(b"0123456789-./[]<>() R\xff")
            try:
                outcomes.add(book(bytes(data)).written()[:4])
            except SwodesError:
                outcomes.add("refused")
    assert outcomes == {b"%PDF", "refused"}


def test_progress_counts_the_pages():
    told = []
    open_pdf(make(SHIP, GUARD), progress=lambda done, whole: told.append((done, whole)))
    assert told == [(1, 2), (2, 2)]


def test_a_converted_file_that_has_lost_its_record_is_not_converted_again():
    with pytest.raises(SwodesError, match="Use the original"):
        book(altered(book(make(SHIP)).written(), lambda pdf: delattr(pdf.pages[0].obj, "PieceInfo")))


@pytest.mark.parametrize("parts", [1, 3])
def test_a_page_that_unpacks_too_far_names_the_limit(parts):
    def change(pdf):
        packed = zlib.compress(b" " * (validate.MOST_DRAWING // parts + 1), 1)
        pdf.pages[1].Contents = [pdf.make_stream(packed, Filter=pikepdf.Name.FlateDecode)] * parts

    with pytest.raises(SwodesError, match="Page 2 is past the limit of 50 MB of drawing"):
        book(altered(make(SHIP, GUARD), change))


@pytest.mark.parametrize(
    ("filters", "pack"),
    [
        (["/FlateDecode"], zlib.compress),
        (["/FlateDecode"] * 2, lambda data: zlib.compress(zlib.compress(data))),
        (["/ASCIIHexDecode", "/Fl"], lambda data: zlib.compress(data).hex().encode()),
        (["/RunLengthDecode"], lambda data: b"\x9d " * (len(data) // 100)),
    ],
)
def test_a_stream_is_measured_without_qpdf_s_help(monkeypatch, filters, pack):
    monkeypatch.setattr(unpacking, "MOST_UNPACKED", 1000)
    with pikepdf.new() as pdf:
        within, past = (
            pdf.make_stream(pack(b" " * size), Filter=list(map(pikepdf.Name, filters)))
            for size in (1000, 1100)
        )
        assert unpacking.unpack(within) == (b" " * 1000, True)
        with pytest.raises(unpacking.UnpacksTooFar):
            unpacking.unpack(past)


def test_packed_objects_are_measured_before_the_file_is_opened(monkeypatch):
    def pad(pdf):
        pdf.Root.Padding = " " * 20_000

    data = altered(make(SHIP), pad, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    assert lines(data) == SHIP
    monkeypatch.setattr(unpacking, "MOST_UNPACKED", 10_000)
    with pytest.raises(SwodesError, match="damaged"):
        book(data)


def doubling(levels):
    def page(canvas):
        for depth in range(levels):
            canvas.beginForm(f"form{depth}")
            for _ in range(2):
                canvas.doForm(f"form{depth - 1}") if depth else canvas.rect(1, 1, 2, 2)
            canvas.endForm()
        canvas.doForm(f"form{levels - 1}")
        column(canvas, SHIP)

    return make(page)


def test_forms_that_double_at_every_level_are_refused_before_they_are_drawn():
    assert lines(book(doubling(8)).written())[1] == "Hull: 9"
    with pytest.raises(SwodesError, match="limit of 50 MB of drawing"):
        book(doubling(30))


def test_numbers_are_not_drawn_on_a_page_that_now_reads_differently():
    read = book(make(SHIP))
    read.document.data = make(["Ore tug", *SHIP])
    with pytest.raises(SwodesError, match="Page 1 of this PDF is damaged"):
        read.written()
