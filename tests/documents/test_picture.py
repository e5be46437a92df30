"""Pictures as books."""

import io
import random
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from swodes import SwodesError
from swodes.documents import picture
from swodes.documents.picture import is_picture, open_picture, picture_as_pdf
from tests.documents.pdf.making import SHIP, changed, column, make, with_pdfium

HEIC = Path(__file__).with_name("test_picture.heic").read_bytes()  # of `page()`


def page():
    return with_pdfium(make(SHIP), scale=1.5).crop((30, 90, 330, 220))


def saved(image, kind, **options):
    target = io.BytesIO()
    image.save(target, kind, **options)
    return target.getvalue()


def turned_jpeg():
    """As a phone keeps it: on its side, with a note of that and of its maker."""
    notes = Image.Exif()
    notes[0x0112], notes[0x010F] = 6, "Holocam"
    return saved(page().rotate(90, expand=True), "JPEG", exif=notes, quality=95, comment="Holocam")


def see_through():
    image = Image.new("RGBA", page().size)
    image.putalpha(page().convert("L").point(lambda level: 255 - level))
    return saved(image, "PNG")


KINDS = {
    "PNG": lambda: saved(page(), "PNG"),
    "palette": lambda: saved(page().quantize(16), "PNG"),
    "16 bits": lambda: saved(page().convert("I").point(lambda level: level * 257).convert("I;16"), "PNG"),
    "see-through": see_through,
    "turned JPEG": turned_jpeg,
    "CMYK": lambda: saved(page().convert("CMYK"), "JPEG", quality=95),
    "HEIC": lambda: HEIC,
}


@pytest.mark.parametrize("kind", KINDS)
def test_however_it_was_saved_it_makes_the_same_page(kind):
    data = KINDS[kind]()
    result = picture_as_pdf(data)
    assert is_picture(data)
    assert changed(with_pdfium(picture_as_pdf(KINDS["PNG"]())), with_pdfium(result), by=60) is None
    assert b"Holocam" not in result


def test_it_is_read_by_ocr_and_comes_back_as_a_pdf():
    document = open_picture(HEIC)
    assert document.text.splitlines() == SHIP
    assert document.suffix == ".pdf"
    assert "comes back as a PDF" in document.warnings[0]


def photographed(picture):
    """As a phone takes it: tilted, from one side, and on a dark table."""
    sheet = ImageOps.expand(picture.rotate(-6, 3, expand=True, fillcolor="sienna"), 60, "sienna")
    return sheet.transform(sheet.size, Image.Transform.PERSPECTIVE, (1.1, 0, 0, 0.04, 1, 0, 0.0002, 0), 3)


@pytest.mark.parametrize("taken", [photographed, lambda picture: picture.rotate(90, expand=True)])
def test_it_is_straightened_before_its_lines_are_ordered(taken):
    block = ["Gate Guard", "DEXTERITY 3D", "Blaster 4D+2, dodge 4D, melee combat 3D+2", *SHIP]
    drawn = make(lambda canvas: column(canvas, block, font="Courier"))
    data = saved(taken(with_pdfium(drawn, scale=2).crop((40, 100, 640, 380))), "JPEG")
    assert open_picture(data).text.splitlines() == block


def test_one_without_text_is_refused():
    with pytest.raises(SwodesError, match="no text in this picture"):
        open_picture(saved(Image.linear_gradient("L"), "PNG"))


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_the_limit_on_pixels_is_checked_before_they_are_unpacked(side):
    data = bytearray(KINDS["PNG"]())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(SwodesError, match="limit of 120 megapixels"):
        picture_as_pdf(bytes(data))


def test_the_limit_on_size(monkeypatch):
    monkeypatch.setattr(picture, "MOST_PICTURE", 100)
    with pytest.raises(SwodesError, match="past the limit"):
        picture_as_pdf(HEIC)


@pytest.mark.parametrize("kind", ["PNG", "turned JPEG", "HEIC"])
def test_a_damaged_one_gets_a_clear_error(kind):
    original, rng = KINDS[kind](), random.Random(1)
    with pytest.raises(SwodesError, match="damaged or cut short"):
        picture_as_pdf(original[: len(original) // 2])
    for _ in range(15):
        data = bytearray(original)
        data[rng.randrange(12, 500)] = rng.randrange(256)
        try:
            assert picture_as_pdf(bytes(data)).startswith(b"%PDF")
        except SwodesError as error:
            assert "picture" in str(error)
