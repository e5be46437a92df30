import pytest

from swodes import SwodesError
from tests.documents.samples import convert, epub, text_of, unzipped


def test_chapters_are_read_in_the_books_order_and_patched_in_place():
    before = epub("<p>Hull: 4D</p>", "<p>Plain</p>", "<p>Shields: <b>2</b>D</p>", cover=b"\x89PNG")
    after = epub("<p>Hull: 9</p>", "<p>Plain</p>", "<p>Shields: <b>+7</b></p>", cover=b"\x89PNG")
    assert text_of(before).split() == ["Hull:", "4D", "Plain", "Shields:", "2D"]
    assert list(unzipped(convert(before, "a.epub")).items()) == list(unzipped(after).items())


def test_copy_protection_is_named_but_a_locked_font_does_no_harm():
    def locking(part):
        return epub(
            "<p>Hull: 4D</p>", **{"META-INF/encryption.xml": f'<e><CipherReference URI="{part}"/></e>'}
        )

    assert text_of(locking("OPS/font.otf")).strip() == "Hull: 4D"
    with pytest.raises(SwodesError, match="copy protection"):
        text_of(locking("OPS/text/c%209.xhtml"))


def test_the_limit_on_text_counts_every_chapter(monkeypatch):
    monkeypatch.setattr("swodes.documents.decoding.MOST_TEXT", 1000)
    with pytest.raises(SwodesError, match="past the limit"):
        text_of(epub("a" * 600, "a" * 600))
