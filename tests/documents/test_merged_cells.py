"""A merged cell is one block that covers the same places in every format."""

import io

import pytest
import xlwt

from swodes.documents.detect import open_document
from tests.documents import samples
from tests.layouts import formats
from tests.layouts.tabulating import Cell

ABOVE, LEFT = Cell("", covered="from above"), Cell("", covered="from the left")
ROWS = [
    [Cell("Ship"), Cell("Hull"), Cell("Maneuverability"), Cell("Shields")],
    [Cell("Tern"), Cell("4D", down=3), Cell("1D"), Cell("2D", down=2)],
    [Cell("Skua"), ABOVE, Cell("3D"), ABOVE],
    [Cell("Auk"), ABOVE, Cell("0D", across=2), LEFT],
]


def xls_table(rows):
    workbook, output = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Ships")
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            if not cell.covered:
                sheet.write_merge(top, top + cell.down - 1, left, left + cell.across - 1, cell.text)
    workbook.save(output)
    return output.getvalue()


def cells_of(data):
    book = open_document(data, "book").structure
    return [
        (book.text[cell.start : cell.end], cell.column_header, cell.rows, cell.columns)
        for cell in book.blocks
    ]


@pytest.mark.parametrize(
    "write",
    [
        *(getattr(formats, f"{name}_table") for name in ("html", "docx", "odt", "ods", "rtf", "xlsx")),
        xls_table,
    ],
)
def test_a_cell_covers_its_rows_and_columns(write):
    assert [cell for cell in cells_of(write(ROWS)) if cell[0][0].isdigit()] == [
        ("4D", "Hull", 3, 1),
        ("1D", "Maneuverability", 1, 1),
        ("2D", "Shields", 2, 1),
        ("3D", "Maneuverability", 1, 1),
        ("0D", "Maneuverability", 1, 2),
    ]


def test_rtf_rows_of_slightly_different_widths_keep_their_columns():
    row = r"\trowd\cellx{}\cellx{}\cellx3000\intbl {}\cell {}\cell {}\cell\row "
    table = row.format(1000, 2000, "Ship", "Hull", "Shields") + row.format(1900, 2500, "Tern", "4D", "2D")
    assert cells_of(samples.rtf(table))[-2:] == [("4D", "Hull", 1, 1), ("2D", "Shields", 1, 1)]
