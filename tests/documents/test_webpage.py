import pytest

from swodes.books.cast import cast_data
from swodes.books.convert import read_book
from tests.documents.samples import convert


def test_only_text_changes():
    untouched = (
        "<!DOCTYPE html><style>.a{content:'Hull: 4D'}</style><SCRIPT>if (a<b) s='<p>Hull: 4D'</SCRIPT >"
        '<!-- <p>Hull: 4D --><img alt="a > Hull: 4D" src=4D.png>\r\n'
    )
    assert convert(f"{untouched}<P>Hull: 4D", "a.html") == f"{untouched}<P>Hull: 9"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<b>Hull:</b>&nbsp;<i>4</i>D+<u>2</u>.", "<b>Hull:</b>&nbsp;<i>11</i><u></u>."),
        ("Hull:\n      4D&#43;2 &amp; more", "Hull:\n      11 &amp; more"),
        ("&minus;<b>1D</b> to dodge", "&minus;<b>4</b> to dodge"),
        ("<b>Character\n Points:</b> 5", "<b>Skill\n Points:</b> 15"),
        ("Hull: 4D+1<sup>2</sup>", "Hull: 10<sup>2</sup>"),
        ("<dl><dt>Shields</dt>\n<dd>2D</dd></dl>", "<dl><dt>Shields</dt>\n<dd>+7</dd></dl>"),
        ("<pre>Hull: 4D\r\nShields: 2D</pre>", "<pre>Hull: 9\r\nShields: +7</pre>"),
        ("1 < 2, Hull: 4D <a href='", "1 < 2, Hull: 9 <a href='"),
    ],
)
def test_codes_in_markup(before, after):
    assert convert(f"<p>{before}", "a.html", bare_numbers=True) == f"<p>{after}"


def test_show_original_spells_what_the_encoding_lacks():
    result = convert(b"<p>caf\xe9: &minus;1D to dodge", "a.html", show_original=True)
    assert result == b"<p>caf\xe9: &minus;4 [&#8722;1D] to dodge"


def test_headers_give_the_context_through_merged_and_unclosed_cells():
    page = """<table><tr><td>Layout<td><table><caption>Ships</caption>
      <tr><th colspan=4>The fleet
      <tr><th colspan="2">Name<th><p>Shields</p><th>Hull
      <tr><td rowspan=2>Tern<td>I<td>{}<td>{}
      <tr><td>II<td> <p>{}</p> <td>{}</table></table>"""
    assert convert(page.format(*["2D"] * 4), "a.html") == page.format("+7", "2", "+7", "2")


def test_findings_point_into_the_file():
    page = "<html>\n<p>a &amp; b\n<b>Hull:</b> 4D&#43;2</p>"
    (found,) = read_book(page.encode(), "a.html").report().findings
    assert (found.line, page[found.start : found.end]) == (3, "4D&#43;2")


@pytest.mark.parametrize(
    ("encoding", "given"), [("utf-8", None), ("cp1252", None), ("mac-roman", "mac-roman")]
)
def test_a_page_is_read_by_its_bytes_or_the_given_encoding_whatever_it_declares(encoding, given):
    page = "<meta charset=shift_jis><p>Café –1D to dodge</p>"
    assert convert(page.encode(encoding), "a.html", encoding=given) == page.replace("1D", "4").encode(
        encoding
    )


def test_a_note_mark_is_no_part_of_a_name_or_a_value():
    page = """<h2>Toll Guard<sup>1</sup></h2><p>DEXTERITY 3D<sup>2</sup>, dodge<sup>3</sup> 4D<br>STRENGTH 2D
      <br>Move: 10<sup>4</sup><br>Equipment: Rope<sup>5</sup>, 2 m<sup>2</sup> of net</p>"""
    (lifted,) = cast_data(page.encode(), "a.html").members
    guard = lifted.member
    assert (guard.name, guard.skills[0].name, guard.move, lifted.unread) == ("Toll Guard", "dodge", "10", ())
    assert [gear.name for gear in guard.gear] == ["Rope", "2 m^2 of net"]
