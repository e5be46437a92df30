"""ODS and XLS."""

import random

import pytest
from xlrd.compdoc import CompDoc

from swodes import SwodesError
from swodes.books.convert import read_book
from tests.documents.samples import SHIPS, convert, ods, part, sheet_of, text_of, warnings_of, xls
from tests.documents.test_opening import mutated


def cell(text="", attributes=""):
    return f"<table:table-cell {attributes}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


def sheet(*rows):
    listed = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    unused = f'<table:table-row table:number-rows-repeated="1048000">{cell()}</table:table-row>'
    return ods(f'<table:table table:name="Ships">{listed}{unused}</table:table>')


HEADER = cell("Name") + cell("Hull") + cell("Shields") + cell("Character Points")
TWICE = 'table:number-columns-repeated="2"'


def test_a_repeated_cell_is_read_under_each_header():
    book = sheet(HEADER, cell("Tern") + cell("2D", TWICE) + cell("", 'table:number-columns-repeated="16000"'))
    assert "Tern\t2\t+7\n" in text_of(convert(book, "a.ods"))
    read = read_book(book, "a.ods")
    assert [read.document.where(found) for found in read.findings][-2:] == ["Ships!B2", "Ships!C2"]


def test_a_number_stays_a_number_after_empty_cells():
    number = cell("5", 'office:value-type="float" office:value="5"')
    content = part(convert(sheet(HEADER, cell("Tern") + cell("", TWICE) + number), "a.ods"), "content.xml")
    last = content.findall(".//{*}table-row")[1][-1]
    assert (last.values(), last[0].text) == (["float", "15"], "15")


def test_a_formula_is_left_and_named():
    book = sheet(HEADER, cell("Tern") + cell("4D", 'table:formula="of:=X1"') + cell("2D"))
    assert "Ships!B2" in warnings_of(book, "a.ods")[0]
    assert b"4D" in b"".join(text.encode() for text in part(convert(book, "a.ods"), "content.xml").itertext())


def test_a_repeat_cannot_fill_the_memory():
    with pytest.raises(SwodesError, match="past the limit"):
        text_of(sheet(cell("4D", 'table:number-columns-repeated="99999999"')))


def test_an_xls_file_comes_back_as_xlsx_and_says_so():
    book = read_book(xls([*SHIPS, ["=1+1", "3D", "1D", 2]]), "a.xls")
    result = sheet_of(book.written())
    assert [cell.value for cell in result[4]] == ["=1+1", "6", "+4", 6]
    assert result["A4"].data_type == "s"
    assert book.suffix == ".xlsx" and "comes back as .xlsx" in book.report().warnings[0]


@pytest.mark.parametrize("limit", ["MOST_XLS", "MOST_CELLS"])
def test_the_limits_on_xls(limit, monkeypatch):
    monkeypatch.setattr(f"swodes.documents.office.old_workbook.{limit}", 5)
    with pytest.raises(SwodesError, match="past the limit"):
        text_of(xls(SHIPS))


def test_a_damaged_xls_file_gives_a_result_or_a_clear_error():
    rng, sound, errors = random.Random(1), xls(SHIPS), set()
    for _ in range(60):
        try:
            convert(mutated(sound, rng), "a.xls")
        except SwodesError as error:
            errors.add(str(error))
    assert any("damaged" in error for error in errors)


def test_an_xls_file_whose_small_sectors_form_a_loop_is_refused(monkeypatch):
    class Looped(CompDoc):
        def __init__(self, *given, **options):
            super().__init__(*given, **options)
            self.SSAT, self.min_size_std_stream = [1, 0], 10**6

    monkeypatch.setattr("swodes.documents.office.old_workbook.CompDoc", Looped)
    with pytest.raises(SwodesError, match="damaged"):
        text_of(xls(SHIPS))
