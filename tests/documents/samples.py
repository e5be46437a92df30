"""Small files of each format, and a short way to convert them."""

# ruff: noqa: E501

import io
import zipfile

import openpyxl
import xlwt
from lxml import etree

from swodes.books.convert import read_book

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ODF = {
    "office": "office:1.0",
    "text": "text:1.0",
    "table": "table:1.0",
    "draw": "drawing:1.0",
    "style": "style:1.0",
    "fo": "xsl-fo-compatible:1.0",
}


def convert(data, name, **options):
    """Text in, text out; bytes in, bytes out."""
    if isinstance(data, str):
        return convert(data.encode(), name, **options).decode()
    return read_book(data, name, **options).written()


def warnings_of(data, name, **options):
    book = read_book(data.encode() if isinstance(data, str) else data, name, **options)
    book.written()
    return book.report().warnings


def text_of(data):
    return read_book(data, "book").document.text


def zipped(parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in parts.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return output.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def part(data, name):
    return etree.fromstring(unzipped(data)[name])


def relations(targets):
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{RELATION}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text):
    return f"<w:p>{text if text.startswith('<') else run(text)}</w:p>"


def word_table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(body, **others):
    spaces = f'xmlns:w="{WORD}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
            "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": relations({kind: f"{kind}.xml" for kind in others}),
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/media/art.bin": bytes(range(256)),
        }
        | {f"word/{kind}.xml": f"<w:{kind} {spaces}>{xml}</w:{kind}>" for kind, xml in others.items()}
    )


def odt(body, header="", styles="", kind="text"):
    spaces = " ".join(
        f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}"' for key, name in ODF.items()
    )
    body = f"<office:{kind}>{body}</office:{kind}>"
    kind = f"application/vnd.oasis.opendocument.{kind}"
    entries = {"/": kind, "content.xml": "text/xml", "styles.xml": "text/xml"}
    listed = "".join(
        f'<m:file-entry m:full-path="{path}" m:media-type="{own}"/>' for path, own in entries.items()
    )
    return zipped(
        {
            "mimetype": kind,
            "content.xml": f"<office:document-content {spaces}>"
            f"<office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body>{body}</office:body></office:document-content>",
            "styles.xml": f'<office:document-styles {spaces}><office:master-styles><style:master-page style:name="A">'
            f"<style:header><text:p>{header}</text:p></style:header>"
            "</style:master-page></office:master-styles></office:document-styles>",
            "META-INF/manifest.xml": '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
            f"{listed}</m:manifest>",
        }
    )


def odt_table(*rows):
    cells = (
        "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in row)
        for row in rows
    )
    columns = "<table:table-column/>" * len(rows[0])
    return f"<table:table>{columns}{''.join(f'<table:table-row>{row}</table:table-row>' for row in cells)}</table:table>"


def xlsx(rows, prepare=lambda sheet: None):
    workbook, output = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    prepare(workbook.active)
    workbook.save(output)
    return output.getvalue()


def ods(*tables):
    return odt("".join(tables), kind="spreadsheet")


def xls(rows):
    workbook, output = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Ships")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    workbook.save(output)
    return output.getvalue()


def rtf(body):
    fonts = r"{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset2 Symbol;}{\f2\fcharset204 Times;}}"
    return (r"{\rtf1\ansi\ansicpg1252" + fonts + r"{\stylesheet{\s2\b heading 2;}}" + body + "}").encode()


def rtf_table(*rows):
    edges = "".join(rf"\cellx{2000 * (column + 1)}" for column in range(len(rows[0])))
    cells = ("".join(rf"\pard\intbl {cell}\cell" for cell in row) for row in rows)
    return "".join(rf"\trowd{edges}{row}\row " for row in cells) + r"\pard "


def epub(*chapters, **others):
    """The chapters' files are named so that their order is not the book's."""
    names = [f"c%20{9 - number}.xhtml" for number in range(len(chapters))]
    items = "".join(
        f'<item id="{name}" href="text/{name}" media-type="application/xhtml+xml"/>' for name in names
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    pages = {
        f"OPS/text/{name.replace('%20', ' ')}": f'<?xml version="1.0"?><html><body>{chapter}</body></html>'
        for name, chapter in zip(names, chapters, strict=True)
    }
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
            "OPS/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
        }
        | pages
        | others
    )


def sheet_of(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options).active


SHIPS = [
    ["Name", "Hull", "Shields", "Character Points"],
    ["Tern", "4D", "2D", "5"],
    ["Skua", "2D", "1D+2", "1"],
]
BLOCK = "DEXTERITY 3D, dodge 4D+2"
HTML_ROWS = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in SHIPS)
EACH_FORMAT = {
    "book.md": f"{BLOCK}\n\n{''.join('| ' + ' | '.join(row) + ' |' + chr(10) for row in SHIPS)}".encode(),
    "book.html": f"<!DOCTYPE html><p class='a'>{BLOCK}&nbsp;</p><!-- c --><table>{HTML_ROWS}</table>".encode(),
    "book.csv": "".join(f'"{row[0]}",{",".join(row[1:])}\n' for row in SHIPS).encode(),
    "book.json": b'{"ships": [{"name": "T\\u00e9rn", "hull": "4D", "shields": "2D", "character_points": 5}]}',
    "book.yaml": b"ships:\n  - name: &n 'Tern'\n    hull: 4D  # old\n    more: {shields: 2D, CP: 5, pilot: *n}\n"
    b'    notes: |\n      A blaster does\n      4D damage.\n    arms: "Fire Control:\\n 2D"\n',
    "book.docx": docx(paragraph(BLOCK) + word_table(*SHIPS), header=paragraph("Hull: 3D")),
    "book.odt": odt(f"<text:p>{BLOCK}</text:p>{odt_table(*SHIPS)}", header="Hull: 3D"),
    "book.ods": ods(odt_table(*SHIPS)),
    "book.rtf": rtf(rf"{{\b {BLOCK}}} Zo\'eb\u8217\'92s\par {rtf_table(*SHIPS)}{{\footnote Hull: 3D}}"),
    "book.epub": epub(f"<p>{BLOCK}</p>", f"<table>{HTML_ROWS}</table>"),
    "book.xlsx": xlsx([*SHIPS, ["Auk", "3D", "=C2", 2]]),
}
