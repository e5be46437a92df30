"""Every PDF has the display face, and a sheet or a card may have a portrait."""

import io

import pikepdf
import pypdfium2
import pytest
from PIL import Image

from swodes.printing import pages
from swodes.printing.item_cards import item_cards
from swodes.printing.pack import Pack, print_pack
from swodes.rules.character import STATISTICS, Character, Gear, Vehicle
from swodes.rules.house import HouseRules

ILA = Character("Ila", dict.fromkeys(STATISTICS, 5), credits=125_000)
BARGE = Vehicle("Barge", hull=9)
WITH_PORTRAIT = {
    "sheet": lambda jpeg: pages.sheet(ILA, portrait=jpeg),
    "vehicle": lambda jpeg: pages.vehicle_sheet(BARGE, portrait=jpeg),
    "cards": lambda jpeg: pages.cards([BARGE, ILA], portraits=[None, jpeg]),
    "pack": lambda jpeg: print_pack(Pack("Reef", [], [], False, [ILA], HouseRules(), [jpeg])),
}


def jpeg_of(width, height):
    Image.new("RGB", (width, height), "teal").save(saved := io.BytesIO(), "JPEG")
    return saved.getvalue()


def pages_and_pictures(printed):
    document = pypdfium2.PdfDocument(printed.pdf)
    pictures = [one for page in document for one in page.get_objects() if isinstance(one, pypdfium2.PdfImage)]
    return len(document), len(pictures)


@pytest.mark.parametrize("shape", [(30, 400), (900, 200)])
@pytest.mark.parametrize("kind", WITH_PORTRAIT)
def test_a_portrait_of_any_shape_adds_one_picture_and_no_page(kind, shape):
    count, pictures = pages_and_pictures(WITH_PORTRAIT[kind](None))
    assert pictures == 0
    assert pages_and_pictures(WITH_PORTRAIT[kind](jpeg_of(*shape))) == (count, 1)


@pytest.mark.parametrize("damaged", [b"no picture", jpeg_of(400, 400)[:700]])
def test_a_damaged_portrait_is_left_out_with_a_warning(damaged):
    printed = pages.sheet(ILA, portrait=damaged)
    assert printed.warnings == ("The portrait of Ila could not be read, and was left out.",)
    assert pages_and_pictures(printed) == (1, 0)


@pytest.mark.parametrize(
    "print_it",
    [
        lambda: pages.sheet(None),
        lambda: pages.vehicle_sheet(BARGE),
        lambda: pages.cards([ILA]),
        lambda: pages.reference(HouseRules()),
        lambda: item_cards([(Gear("Rope"), ())]),
    ],
)
def test_the_display_face_is_embedded(print_it):
    with pikepdf.open(io.BytesIO(print_it().pdf)) as pdf:
        assert any("Oxanium" in str(font.BaseFont) for font in pdf.pages[0].Resources.Font.values())


def test_a_name_that_the_display_face_lacks_prints_in_another():
    printed = pages.cards([Character("Иван Ωμέγα Nguyễn", {})])
    assert "Иван Ωμέγα Nguyễn" in pypdfium2.PdfDocument(printed.pdf)[0].get_textpage().get_text_range()
    assert printed.warnings == ()
