import pytest
from striprtf.striprtf import rtf_to_text

from swodes import SwodesError
from tests.documents.samples import EACH_FORMAT, convert, rtf, text_of


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (r"Hull: {\b 4}{\i D+2}\par", r"Hull: {\b 11}{\i }\par"),
        ("Hull: 4\r\nD", "Hull: 9\r\n"),
        (r"Shields: \b0 2D", r"Shields: \b0 +7"),
        (r"Hull: \b\'34D", r"Hull: \b 9"),
        (r"Hull: 4D{\super 1}", r"Hull: 9{\super 1}"),
        (r"A \u8722?1D penalty", r"A \u8722?4 penalty"),
        (r"A {\f1 -}1D penalty", r"A {\f1 -}4 penalty"),
        (
            r"{\header Hull: 4D}{\shp{\*\shpinst{\shptxt Hull: 3D}}}",
            r"{\header Hull: 9}{\shp{\*\shpinst{\shptxt Hull: 6}}}",
        ),
        (
            r"{\field{\*\fldinst Hull: 4D}{\fldrslt Hull: 4D}}",
            r"{\field{\*\fldinst Hull: 4D}{\fldrslt Hull: 9}}",
        ),
        (
            r"{\pict\bin9 }Hull: 4D}{\deleted Hull: 4D}Hull: 4D",
            r"{\pict\bin9 }Hull: 4D}{\deleted Hull: 4D}Hull: 9",
        ),
    ],
)
def test_only_the_code_changes(before, after):
    assert convert(rtf(before), "a.rtf") == rtf(after)


def test_letters_are_read_in_their_fonts_own_code_page():
    assert text_of(rtf(r"Zo\'eb {\f2\'c4\'e0} \uc2\u955\'3f\'3f \{x\}")).strip() == "Zoë Да λ {x}"


def test_another_reader_sees_the_converted_text():
    assert "DEXTERITY 6, dodge 11" in rtf_to_text(convert(EACH_FORMAT["book.rtf"], "a.rtf").decode())


def test_the_limit_is_checked_first(monkeypatch):
    monkeypatch.setattr("swodes.documents.rtf.MOST_RTF", 10)
    with pytest.raises(SwodesError, match="past the limit"):
        convert(rtf("{"), "a.rtf")
