"""Writes passages and tables as files of each format."""

import csv
import io
import json
from html import escape
from typing import NamedTuple

import yaml
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from tests.documents import samples
from tests.layouts.typesetting import DECOY, text_of

ADDRESS = f"https://example.org/rules/Shields_{DECOY}"
MARKDOWN = {"bold": "**{}**", "italic": "*{}*", "link": f"[{{}}]({ADDRESS})", "comment": "<!-- {} -->"}
WIKI = {"bold": "'''{}'''", "italic": "''{}''", "link": "[[Rules of play|{}]]", "comment": "<!-- {} -->"}
HTML = {
    "bold": "<b>{}</b>",
    "italic": "<i>{}</i>",
    "link": f'<a href="{ADDRESS}">{{}}</a>',
    "comment": "<!-- {} -->",
}
RTF = {
    "bold": r"{{\b {}}}",
    "italic": r"{{\i {}}}",
    "link": r'{{\field{{\*\fldinst HYPERLINK "' + ADDRESS + r'"}}{{\fldrslt {}}}}}',
    "comment": r"{{\*\bkmkstart note}}{{\*\bkmkend note}}",
}
WORD = {
    "": samples.run("{}"),
    "bold": samples.run("{}", "<w:b/>"),
    "italic": samples.run("{}", "<w:i/>"),
    "link": f'<w:hyperlink w:anchor="rules">{samples.run("{}")}</w:hyperlink>',
    "comment": '<w:del w:id="1" w:author="GM"><w:r><w:delText>{}</w:delText></w:r></w:del>',
}
ODF = {
    "bold": '<text:span text:style-name="B">{}</text:span>',
    "italic": "<text:span>{}</text:span>",
    "link": "<text:a>{}</text:a>",
    "comment": '<text:bookmark text:name="note"/>',
}
ODF_BOLD = (
    '<style:style style:name="B" style:family="text">'
    '<style:text-properties fo:font-weight="bold"/></style:style>'
)


def _styled(line, styles):
    return "".join(styles.get(run.style, "{}").format(run.text) for run in line)


def _written(passages, styles, *, title, line, after=""):
    """Writes each title and each line into its pattern."""
    parts = []
    for passage in passages:
        parts += [title.format(passage.title)] if passage.title else []
        parts += [line.format(_styled(runs, styles)) for runs in passage.lines]
        parts.append(after)
    return "".join(parts)


def text(passages, gap="\n"):
    return "".join(
        "".join(f"{line}\n" for line in (passage.title, *map(text_of, passage.lines)) if line) + gap
        for passage in passages
    ).encode()


def markdown(passages):
    return _written(passages, MARKDOWN, title="## {}\n\n", line="{}\n", after="\n").encode()


def markdown_with_bold_titles(passages):
    return _written(passages, MARKDOWN, title="**{}**  \n", line="{}  \n", after="\n").encode()


def markdown_lists(passages):
    return _written(passages, MARKDOWN, title="### {}\n\n", line="- {}\n", after="\n").encode()


def windows_text(passages):
    return text(passages).decode().replace("\n", "\r\n").encode("utf-16")


def markdown_forms(entries):
    """Writes each entry as a heading over a table of two columns, with a row for each field."""
    forms = []
    for entry in entries:
        rows = [("Field", "Value"), *((field.label, field.value) for field in entry.fields)]
        table = markdown_table([[Cell(label), Cell(value)] for label, value in rows]).decode()
        forms.append(f"## {entry.name}\n\n{table}")
    return "\n".join(forms).encode()


def wiki(passages):
    return _written(passages, WIKI, title="== {} ==\n", line="{}<br />\n", after="\n").encode()


def _html_body(passages):
    return _written(passages, HTML, title="<h2>{}</h2>\n", line="<p>{}</p>\n")


def html(passages):
    return f'<!DOCTYPE html><meta charset="utf-8"><body>{_html_body(passages)}</body>'.encode()


def html_with_line_breaks(passages):
    body = _written(passages, HTML, title="<b>{}</b><br>\n", line="{}<br>\n", after="<br>\n")
    return f'<!DOCTYPE html><meta charset="utf-8"><body>{body}</body>'.encode()


def epub(passages):
    return samples.epub(*(_html_body([passage]) for passage in passages))


def docx(passages):
    title = f'<w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr>{samples.run("{}")}</w:p>'
    heading = '<w:style w:type="paragraph" w:styleId="Heading2"><w:name w:val="heading 2"/></w:style>'
    return samples.docx(_written(passages, WORD, title=title, line="<w:p>{}</w:p>"), styles=heading)


def odt(passages):
    title = '<text:h text:outline-level="2">{}</text:h>'
    return samples.odt(_written(passages, ODF, title=title, line="<text:p>{}</text:p>"), styles=ODF_BOLD)


def rtf(passages):
    body = _written(passages, RTF, title=r"\pard\s2 {{\b {}}}\par ", line=r"\pard {}\par ")
    return samples.rtf(body.replace("\xa0", r"\~"))


def pdf(passages, columns, *, across=False):
    """Flows lines, which must be wrapped to fit, through the columns of numbered pages.

    With `across`, each page is drawn row by row, so the file does not hold its lines in reading order.
    """
    lines = []
    for passage in passages:
        lines += [(passage.title, "Helvetica-Bold", 11)] if passage.title else []
        lines += [(text_of(line), "Helvetica", 9) for line in passage.lines]
        lines.append(("", "Helvetica", 9))
    target, depth = io.BytesIO(), 48
    canvas = Canvas(target, pagesize=(595, 720), invariant=True)
    for page, first in enumerate(range(0, len(lines), depth * columns), start=1):
        numbered = list(enumerate(lines[first : first + depth * columns]))
        if across:
            numbered.sort(key=lambda pair: pair[0] % depth)
        for number, (line, font, size) in numbered:
            column, row = divmod(number, depth)
            canvas.setFont(font, size)
            canvas.drawString(50 + 260 * column, 660 - 12 * row, line)
        canvas.setFont("Helvetica", 8)
        canvas.drawCentredString(297, 30, str(page))
        canvas.showPage()
    canvas.save()
    return target.getvalue()


def _record(entry):
    return {"name": entry.name} | {field.label: field.value for field in entry.fields}


def json_records(entries):
    return json.dumps([_record(entry) for entry in entries], indent=1).encode()


def yaml_records(entries):
    return yaml.safe_dump([_record(entry) for entry in entries], sort_keys=False).encode()


class Cell(NamedTuple):
    """A table's cell. `down` and `across` are how far it spans. One that is `covered` lies under another."""

    text: str
    down: int = 1
    across: int = 1
    covered: str = ""  # "from above" or "from the left"


def _texts(rows):
    return [["" if cell.covered else cell.text for cell in row] for row in rows]


def markdown_table(rows):
    lines = [f"| {' | '.join(row)} |\n" for row in _texts(rows)]
    return "".join([lines[0], "|" + "---|" * len(rows[0]) + "\n", *lines[1:]]).encode()


def csv_table(rows, delimiter=","):
    target = io.StringIO()
    csv.writer(target, delimiter=delimiter).writerows(_texts(rows))
    return target.getvalue().encode()


def tsv_table(rows):
    return csv_table(rows, "\t")


def xls_table(rows):
    return samples.xls(_texts(rows))


def pdf_table(rows):
    target, texts = io.BytesIO(), _texts(rows)
    canvas, left = Canvas(target, pagesize=(1100, 400), invariant=True), 40
    for column in zip(*texts, strict=True):
        for number, cell in enumerate(column):
            canvas.setFont("Helvetica" if number else "Helvetica-Bold", 9)
            canvas.drawString(left, 340 - 14 * number, cell)
        left += 18 + max(stringWidth(cell, "Helvetica-Bold", 9) for cell in column)
    canvas.save()
    return target.getvalue()


def _spans(cell):
    return f'rowspan="{cell.down}" ' * (cell.down > 1) + f'colspan="{cell.across}" ' * (cell.across > 1)


def html_table(rows):
    cells = (
        "".join(f"<td {_spans(cell)}>{escape(cell.text)}</td>" for cell in row if not cell.covered)
        for row in rows
    )
    return f"<!DOCTYPE html><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>".encode()


def wiki_table(rows):
    lines = ["{|"]
    for row in rows:
        lines.append("|-")
        lines += [
            f"| {_spans(cell)}{'| ' * bool(_spans(cell))}{cell.text}" for cell in row if not cell.covered
        ]
    return "\n".join([*lines, "|}\n"]).encode()


def _word_cell(cell):
    if cell.covered == "from the left":
        return ""
    merge = "<w:vMerge/>" if cell.covered else '<w:vMerge w:val="restart"/>' * (cell.down > 1)
    span = f'<w:gridSpan w:val="{cell.across}"/>' * (cell.across > 1)
    return (
        f"<w:tc><w:tcPr>{span}{merge}</w:tcPr>{samples.paragraph('' if cell.covered else cell.text)}</w:tc>"
    )


def docx_table(rows):
    return samples.docx(f"<w:tbl>{''.join(_row('w:tr', _word_cell, row) for row in rows)}</w:tbl>")


def _row(tag, write_cell, row):
    return f"<{tag}>{''.join(map(write_cell, row))}</{tag}>"


def _odf_cell(cell):
    if cell.covered:
        return "<table:covered-table-cell/>"
    spans = f'table:number-rows-spanned="{cell.down}" table:number-columns-spanned="{cell.across}"'
    return f"<table:table-cell {spans}><text:p>{cell.text}</text:p></table:table-cell>"


def _odf_table(rows):
    body = "".join(_row("table:table-row", _odf_cell, row) for row in rows)
    return f"<table:table>{'<table:table-column/>' * len(rows[0])}{body}</table:table>"


def odt_table(rows):
    return samples.odt(_odf_table(rows))


def ods_table(rows):
    return samples.ods(_odf_table(rows))


def rtf_table(rows):
    body = ""
    for row in rows:
        cells = [(column, cell) for column, cell in enumerate(row) if cell.covered != "from the left"]
        body += r"\trowd"
        for column, cell in cells:
            merge = r"\clvmrg" if cell.covered else r"\clvmgf" * (cell.down > 1)
            body += rf"{merge}\cellx{1000 * (column + cell.across)}"
        body += (
            "".join(rf"\pard\intbl {'' if cell.covered else cell.text}\cell" for _, cell in cells) + r"\row "
        )
    return samples.rtf(body + r"\pard ")


def xlsx_table(rows):
    def merge(sheet):
        for top, row in enumerate(rows, start=1):
            for left, cell in enumerate(row, start=1):
                if cell.down > 1 or cell.across > 1:
                    sheet.merge_cells(None, top, left, top + cell.down - 1, left + cell.across - 1)

    return samples.xlsx([[text or None for text in row] for row in _texts(rows)], merge)
