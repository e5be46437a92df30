"""XLS. No library can patch one, so its values are copied into an XLSX file, which is converted instead."""

import io
from typing import Any

import openpyxl
import xlrd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.child import INVALID_TITLE_REGEX
from openpyxl.worksheet.cell_range import CellRange
from xlrd.compdoc import CompDoc

from swodes.documents.office.package import Package
from swodes.documents.office.workbook import Workbook
from swodes.documents.unsupported import LOCKED
from swodes.documents.zip_file import DAMAGED
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB

MOST_XLS = 20 * MB
MOST_CELLS = 500_000
_AS_XLSX = (
    "An .xls file cannot be changed in place, so it comes back as .xlsx, with its values but without its "
    "formulas, colours or pictures. To keep those, save it as .xlsx first."
)


def open_old_workbook(data: bytes) -> Workbook:
    if len(data) > MOST_XLS:
        raise SwodesError(f"is past the limit of {MOST_XLS // MB} MB for an .xls file. Save it as .xlsx.")
    try:
        copy = _as_xlsx(data)
    except (SwodesError, MemoryError):
        raise
    except Exception as error:  # xlrd raises every kind of error for a damaged file
        raise SwodesError(LOCKED if "encrypted" in str(error) else DAMAGED) from error
    workbook = Workbook(Package(copy), "xl/workbook.xml")
    workbook.warn(_AS_XLSX)
    return workbook


def _refuse_loops(data: bytes) -> None:
    """Refuses a small stream whose chain of sectors is a loop, from which xlrd never returns."""
    container: Any = CompDoc(data, logfile=io.StringIO())
    chain = container.SSAT
    for stream in filter(None, (container._dir_search([name]) for name in ("Workbook", "Book"))):
        sector, steps = stream.first_SID, 0
        while stream.tot_size < container.min_size_std_stream and sector >= 0:
            sector, steps = chain[sector], steps + 1
            if steps > len(chain):
                raise SwodesError(DAMAGED)


def _as_xlsx(data: bytes) -> bytes:
    _refuse_loops(data)
    old = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )
    new, count = openpyxl.Workbook(), 0
    new.remove(new.worksheets[0])
    new.epoch = CALENDAR_MAC_1904 if old.datemode else new.epoch
    for index in range(old.nsheets):
        sheet = old.sheet_by_index(index)
        count += sum(map(sheet.row_len, range(sheet.nrows)))
        if count > MOST_CELLS:
            raise SwodesError(
                f"is past the limit of {MOST_CELLS:,} cells for an .xls file. Save it as .xlsx."
            )
        title = INVALID_TITLE_REGEX.sub(" ", ILLEGAL_CHARACTERS_RE.sub(" ", sheet.name))[:31]
        _copy_sheet(old, sheet, new.create_sheet(title))
    output = io.BytesIO()
    new.save(output)
    return output.getvalue()


def _copy_sheet(book: Any, old: Any, new: Any) -> None:
    bold = Font(bold=True)
    for row in range(old.nrows):
        for column, cell in enumerate(old.row(row)):
            if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK, xlrd.XL_CELL_ERROR):
                continue
            copy, style = new.cell(row + 1, column + 1), book.xf_list[cell.xf_index]
            if cell.ctype == xlrd.XL_CELL_TEXT:
                copy.value = ILLEGAL_CHARACTERS_RE.sub(" ", cell.value)
                copy.data_type = "s"  # text that begins with = stays text
            else:
                copy.value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
                copy.number_format = book.format_map[style.format_key].format_str or "General"
            if book.font_list[style.font_index].bold:
                copy.font = bold
    new.merged_cells.ranges = {
        CellRange(min_row=top + 1, max_row=bottom, min_col=left + 1, max_col=right)
        for top, bottom, left, right in old.merged_cells
    }
    for column, info in old.colinfo_map.items():
        new.column_dimensions[get_column_letter(column + 1)].width = info.width / 256
    for (row, column), note in old.cell_note_map.items():
        new.cell(row + 1, column + 1).comment = Comment(ILLEGAL_CHARACTERS_RE.sub(" ", note.text), "")
