"""DOCX, ODT and XLSX: XML parts in a zip file, patched so that all else stays as it was."""

from swodes.documents.document import Document
from swodes.documents.office.opendocument import OpenDocumentText
from swodes.documents.office.package import Package, local_name
from swodes.documents.office.word import WordDocument
from swodes.documents.office.workbook import Workbook
from swodes.documents.unsupported import unsupported_package


def open_office(data: bytes) -> Document:
    package = Package(data)
    mimetype = package.read("mimetype")[:200].decode("latin-1") if "mimetype" in package else ""
    if "opendocument.text" in mimetype:
        return OpenDocumentText(package)
    related = (part for _, kind, part in package.relations("") if kind == "officeDocument")
    usual = (part for part in ("word/document.xml", "xl/workbook.xml") if part in package)
    main = next(related, None) or next(usual, "")
    if main.endswith(".xml"):
        root = local_name(package.xml(main))
        if root == "document":
            return WordDocument(package, main)
        if root == "workbook":
            return Workbook(package, main)
    raise unsupported_package(package.names, mimetype)
