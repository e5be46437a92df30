import io
import subprocess

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from swodes.books.convert import read_book
from tests.documents.samples import (
    EACH_FORMAT,
    SHIPS,
    convert,
    docx,
    odt,
    odt_table,
    paragraph,
    part,
    run,
    sheet_of,
    text_of,
    unzipped,
    warnings_of,
    word_table,
    xlsx,
    zipped,
)
from tests.programs import need

CONVERTED_SHIPS = "Name\tHull\tShields\tSkill Points\nTern\t9\t+7\t15\nSkua\t2\t+6\t3\n"


def texts(data, name="word/document.xml"):
    return [node.text or "" for node in part(data, name).iter("{*}t", "{*}delText", "{*}instrText")]


def test_a_code_split_over_runs_takes_the_look_of_its_first():
    source = docx(paragraph(run("Hull: ") + run("4", "<w:b/>") + "<w:r><w:t>D+2 or so</w:t></w:r>"))
    result = convert(source, "a.docx")
    assert texts(result) == ["Hull: ", "11", " or so"]
    assert b'<w:b/></w:rPr><w:t xml:space="preserve">11<' in unzipped(result)["word/document.xml"]
    assert b'"preserve"> or so<' in unzipped(result)["word/document.xml"]
    changed = [name for name, content in unzipped(source).items() if unzipped(result)[name] != content]
    assert changed == ["word/document.xml"]


@pytest.mark.parametrize("kind", ["header", "footer", "footnotes", "endnotes", "comments"])
def test_the_other_parts_of_a_word_file(kind):
    assert texts(convert(docx("", **{kind: paragraph("Hull: 4D")}), "a.docx"), f"word/{kind}.xml") == [
        "Hull: 9"
    ]


def test_a_text_box_is_found_once_and_changed_twice():
    box = f"<w:txbxContent>{paragraph('Shields: 2D')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<mc:AlternateContent>{both}</mc:AlternateContent>"
    book = read_book(docx(paragraph(f"{run('Hull: ')}<w:r>{both}</w:r>{run('2D')}")), "a.docx")
    assert [found.value for found in book.findings] == [2, 7]
    assert texts(book.written()) == ["Hull: ", "Shields: +7", "Shields: +7", "2"]


def test_insertions_change_but_deletions_and_field_codes_do_not():
    old = "<w:del><w:r><w:delText>3D</w:delText></w:r></w:del><w:r><w:instrText>REF 3D</w:instrText></w:r>"
    result = convert(docx(paragraph(f"{run('Hull: ')}{old}<w:ins>{run('4D')}</w:ins>")), "a.docx")
    assert texts(result) == ["Hull: ", "3D", "REF 3D", "9"]


def test_word_hyphens_and_note_numbers():
    pip = run("Hull: 4D") + "<w:r><w:noBreakHyphen/></w:r>" + run("1")
    note = run("Hull: 4D+1") + run("2", '<w:vertAlign w:val="superscript"/>')
    assert text_of(convert(docx(paragraph(pip) + paragraph(note)), "a.docx")).split() == [
        "Hull:",
        "8",
        "Hull:",
        "10^2",
    ]


@pytest.mark.parametrize(
    "source", [docx(word_table(*SHIPS)), odt(odt_table(*SHIPS)), xlsx(SHIPS)], ids=range(3)
)
def test_headers_give_the_context(source):
    assert text_of(convert(source, "a")).startswith(CONVERTED_SHIPS)


def test_odt_spans_spaces_notes_frames_and_headers():
    note = "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Shields: {}</text:p>"
    note += "</text:note-body></text:note>"
    frame = "<draw:frame><draw:text-box><text:p>Fire Control: {}</text:p></draw:text-box></draw:frame>"
    body = f"<text:p>Hull:<text:tab/>{frame}<text:span>{{}}</text:span>{{}}{note} &amp; so on</text:p>"
    result = convert(odt(body.format("1D", "4", "D<text:s/>+ 2", "2D"), header="Hull: 3D"), "a.odt")
    assert text_of(result) == "Hull:\t11 & so on\nFire Control: +4\nShields: +7\n\nHull: 6\n\n"
    assert result[30:38] == b"mimetype"
    assert b"application/vnd.oasis.opendocument.text" in result[:100]


def test_a_shared_string_serves_cells_of_different_kinds():
    def prepare(sheet):
        sheet["C4"].font = Font(bold=True)
        sheet["C4"].comment = Comment("Hull: 3D", "GM")

    rows = [
        ["The fleet"],
        [],
        ["Name", "Hull", "Shields", "Character Points", "Crew"],
        ["2D", "2D", "2D", 5, 5],
    ]
    sheet = sheet_of(convert(xlsx(rows, prepare), "a.xlsx"))
    assert [cell.value for cell in sheet[4]][1:] == ["2", "+7", 15, 5]
    assert (sheet["C4"].data_type, sheet["C4"].font.bold, sheet["C4"].comment.text) == ("s", True, "Hull: 6")


def test_show_original_in_a_workbook():
    sheet = sheet_of(convert(xlsx([SHIPS[0], ["Tern", "4D", "2D", 5]]), "a.xlsx", show_original=True))
    assert [cell.value for cell in sheet[2]] == ["Tern", "9 [4D]", "+7 [2D]", "15 [5]"]


def test_rich_text_keeps_its_runs():
    source = xlsx([[CellRichText(TextBlock(InlineFont(b=True), "Hull: 4"), "D+2 or so")]])
    value = sheet_of(convert(source, "a.xlsx"), rich_text=True)["A1"].value
    assert (value[0].text, value[0].font.b, value[1]) == ("Hull: 11", True, " or so")


def test_formulas_and_their_cached_results_survive():
    parts = unzipped(xlsx([["Name", "Hull", "Twin"], ["Tern", "4D", "=B2"]]))
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
    parts["xl/worksheets/sheet1.xml"] = sheet.replace(b'"C2"', b'"C2" t="str"').replace(b"<v/>", b"<v>4D</v>")
    result = convert(zipped(parts), "a.xlsx")
    assert [cell.value for cell in sheet_of(result)[2]] == ["Tern", "9", "=B2"]
    assert sheet_of(result, data_only=True)["C2"].value == "4D"
    assert "Sheet!C2" in warnings_of(zipped(parts), "a.xlsx")[0]


def test_an_excel_table_follows_its_renamed_header():
    rows = [*SHIPS, ["=SUM(Fleet[Character Points])"]]
    sheet = sheet_of(
        convert(xlsx(rows, lambda sheet: sheet.add_table(Table(displayName="Fleet", ref="A1:D3"))), "a")
    )
    assert sheet["D1"].value == sheet.tables["Fleet"].tableColumns[3].name == "Skill Points"
    assert sheet["A4"].value == "=SUM(Fleet[Skill Points])"


def test_a_workbook_names_the_cell():
    book = read_book(xlsx(SHIPS), "a.xlsx")
    assert book.document.where(book.findings[-1]) == "Sheet!D3"


def test_libreoffice_opens_the_results(tmp_path):
    names = ["book.docx", "book.odt", "book.xlsx"]
    for name in names:
        (tmp_path / name.replace(".", "-", 1)).with_suffix(name[4:]).write_bytes(
            convert(EACH_FORMAT[name], name)
        )
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        need("soffice", "libreoffice"),
        profile,
        "--headless",
        "--convert-to",
        "html",
        "--outdir",
        tmp_path,
    ]
    subprocess.run([*command, *tmp_path.glob("book-*")], check=True, capture_output=True, timeout=180)
    for name in names:
        page = (tmp_path / f"{name.replace('.', '-')}.html").read_bytes()
        assert CONVERTED_SHIPS in text_of(page)


@pytest.mark.parametrize(("shown", "warned"), [('0"D"', True), (r"0\D", True), ('0" Days"', False)])
def test_a_number_that_is_only_shown_as_a_code_is_reported(shown, warned):
    workbook, target = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Hull", 4])
    workbook.active["B1"].number_format = shown
    workbook.save(target)
    assert bool(read_book(target.getvalue(), "a.xlsx").document.warnings) == warned
