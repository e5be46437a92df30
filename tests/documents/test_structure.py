"""Every format states the same structure for the same book."""

# ruff: noqa: E501

import base64

import pytest

from swodes.documents.detect import open_document
from swodes.text.records import record_tree
from tests.documents.samples import (
    EACH_FORMAT,
    RELATION,
    docx,
    epub,
    odt,
    paragraph,
    relations,
    rtf,
    run,
    unzipped,
    word_table,
    xlsx,
    zipped,
)
from tests.text.order import check_order, outline, styled, table_rows

PICTURE = bytes(range(256))
HTML = '<h2>Dock</h2><p>A <span class="k">bold</span> <i>guard</i></p><img src="{}"/><ol><li>one</li></ol>'


def word():
    drawing = f'<w:r><w:drawing><blip xmlns:r="{RELATION}" r:embed="image"/></w:drawing></w:r>'
    parts = unzipped(
        docx(
            paragraph(f'<w:pPr><w:pStyle w:val="Mine"/></w:pPr>{run("Dock")}')
            + paragraph(
                run("A ")
                + run("bold", "<w:b/>")
                + run(" ", '<w:b w:val="0"/>')
                + run("guard", "<w:i/>")
                + drawing
            )
            + paragraph(f'<w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr>{run("one")}'),
            styles='<w:style w:styleId="U2"><w:name w:val="heading 2"/></w:style>'
            '<w:style w:styleId="Mine"><w:basedOn w:val="U2"/></w:style>',
            numbering='<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl>'
            '</w:abstractNum><w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>',
        )
    )
    related = {"styles": "styles.xml", "numbering": "numbering.xml", "image": "media/art.bin"}
    return zipped(parts | {"word/_rels/document.xml.rels": relations(related)})


def open_document_text():
    book = odt(
        '<text:h text:outline-level="2">Dock</text:h><text:p>A <text:span text:style-name="B">bold</text:span> '
        '<text:span text:style-name="I">guard</text:span><draw:frame><draw:image href="art.png"/></draw:frame></text:p>'
        '<text:list text:style-name="L"><text:list-item><text:p>one</text:p></text:list-item></text:list>',
        styles='<style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style>'
        '<style:style style:name="I"><style:text-properties fo:font-style="italic"/></style:style>'
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1"/></text:list-style>',
    )
    return zipped(unzipped(book) | {"art.png": PICTURE})


BOOKS = {
    "docx": word(),
    "odt": open_document_text(),
    "html": (
        "<html><style>.k {font-weight: 700}</style>"
        + HTML.format(f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}")
    ).encode(),
    "epub": epub(HTML.format("../art.png"), **{"OPS/art.png": PICTURE, "a.css": ".k {font-weight: bold}"}),
    "rtf": rtf(
        rf"\pard\s2 Dock\par\pard A {{\b bold}} \i guard\i0{{\pict\pngblip\picw1 {PICTURE.hex()}}}\par"
        r"{\listtext 1.\tab}one\par"
    ),
}


@pytest.mark.parametrize("name", BOOKS)
def test_headings_styles_lists_and_pictures(name):
    document = open_document(BOOKS[name], "book")
    book = document.structure
    check_order(book)
    assert outline(book) == ["heading2 Dock", "paragraph A bold guard", "picture", "item1# one"]
    assert (styled(book, book.bold), styled(book, book.italic)) == (["bold"], ["guard"])
    assert document.picture(book.blocks[2].picture) == PICTURE
    assert document.picture("../elsewhere") is None


@pytest.mark.parametrize("name", [name for name in EACH_FORMAT if not name.endswith(("json", "yaml"))])
def test_a_cell_has_its_headers(name):
    header, tern, *_ = table_rows(open_document(EACH_FORMAT[name], name).structure)[0]
    assert all(cell.is_header for cell in header)
    assert (tern[2].headers, tern[2].column_header, tern[2].row, tern[2].column) == (
        ("Shields", "Tern"),
        "Shields",
        1,
        2,
    )


@pytest.mark.parametrize("name", ["book.json", "book.yaml"])
def test_a_field_has_its_path(name):
    book = open_document(EACH_FORMAT[name], name).structure
    hull = next(record for record in record_tree(book).walk() if record.key == "hull")
    assert (hull.value.path, book.text[hull.start : hull.end]) == ((0, "ships", 0, "hull"), "4D")


def test_title_empty_and_group_rows_keep_a_sheets_headers():
    rows = [["Our fleet"], [], ["Name", "Hull", "Shields"], ["Weapons"], [], ["Tern", "4D", "2D"]]
    (table,) = table_rows(open_document(xlsx(rows), "a.xlsx").structure)
    assert [row[0].is_title for row in table] == [True, False, True, False]
    assert table[-1][2].headers == ("Shields", "Tern")


def test_a_box_around_paragraphs_is_no_table_and_a_bold_line_is_a_heading():
    box = word_table(["x"]).replace(
        paragraph("x"), paragraph(run("Dock Guard", "<w:b/>")) + paragraph("Dodge 4D")
    )
    assert outline(open_document(docx(box), "a").structure) == ["heading2 Dock Guard", "paragraph Dodge 4D"]
