"""Tell a file's format by its content, and open it. Each format's module loads only when it is needed."""

import re
from pathlib import PurePath

from swodes.documents.decoding import Decoded, decode
from swodes.documents.document import Document, Progress
from swodes.documents.picture import is_picture, open_picture
from swodes.documents.text import TextDocument
from swodes.documents.unsupported import is_old_workbook, refuse_unsupported, unsupported_package
from swodes.rules.errors import SwodesError

BINARY = (".pdf", ".docx", ".odt", ".xlsx", ".xls", ".ods", ".rtf", ".epub", ".zip")
_HTML = (".html", ".htm", ".xhtml")
_MARKED_UP = (".md", ".markdown", ".wiki", ".mediawiki", ".wikitext")
_JSON = (".json", ".jsonl", ".jsonc")
_YAML = (".yaml", ".yml")
_TABLES = (".csv", ".tsv", ".tab")
_HEAD = 8192
_PAGE_START = r"(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body|meta|title)\b"
_BLOCK_TAG = r"<(?:html|body|title|p|div|h[1-6]|table|[uod]l|pre|section|article|style)[\s>]"
_JSON_START = re.compile(
    r"""(?:\s|(?://|```)[^\n]*|/\*.*?\*/)*+(?:\{\s*["}/]|(?:\[\s*)++(?:[]"{/\d-]|true|false|null|\Z))""",
    re.DOTALL,
)


def open_document(
    data: bytes,
    name: str,
    *,
    encoding: str | None = None,
    password: str | None = None,
    ocr: bool = False,
    progress: Progress | None = None,
) -> Document:
    """Opens a file of any format. Its name settles only what its content leaves open."""
    if _is_pdf(data):
        from swodes.documents.pdf import open_pdf

        return open_pdf(data, password=password, ocr=ocr, progress=progress)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _open_package(data)
    if data[:20].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        from swodes.documents.rtf import RichText

        return RichText(data)
    if is_old_workbook(data):
        from swodes.documents.office.old_workbook import open_old_workbook

        return open_old_workbook(data)
    if is_picture(data):
        return open_picture(data, progress)
    refuse_unsupported(data)
    source, suffix = decode(data, encoding), PurePath(name).suffix.lower()
    if suffix in BINARY and not source.text.strip():
        raise SwodesError("is empty, as if its download had failed. Get a fresh copy.")
    openers = (_as_html, _as_json, _as_yaml, _as_table)
    document = next(filter(None, (opener(source, suffix) for opener in openers)), None)
    return document or TextDocument(source, suffix)


def _open_package(data: bytes) -> Document:
    from swodes.documents.epub import CONTAINER, Ebook
    from swodes.documents.office.open_spreadsheet import OpenSpreadsheet
    from swodes.documents.office.opendocument import OpenDocumentText
    from swodes.documents.office.package import Package, local_name
    from swodes.documents.office.word import WordDocument
    from swodes.documents.office.workbook import Workbook

    package = Package(data)
    mimetype = package.read("mimetype")[:200].decode("latin-1") if "mimetype" in package else ""
    if "opendocument.text" in mimetype:
        return OpenDocumentText(package)
    if "opendocument.spreadsheet" in mimetype:
        return OpenSpreadsheet(package)
    if "epub" in mimetype or CONTAINER in package:
        return Ebook(package)
    related = (part for _, kind, part in package.relations("") if kind == "officeDocument")
    usual = (part for part in ("word/document.xml", "xl/workbook.xml") if part in package)
    main = next(related, None) or next(usual, "")
    root = local_name(package.xml(main)) if main.endswith(".xml") else ""
    if root == "document":
        return WordDocument(package, main)
    if root == "workbook":
        return Workbook(package, main)
    raise unsupported_package(package.names, mimetype)


def _is_pdf(data: bytes) -> bool:
    """Returns whether it is a PDF. Junk may precede the header, but a mention of one is not enough."""
    return data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data)


def _as_html(source: Decoded, suffix: str) -> Document | None:
    head = source.text[:_HEAD].lstrip()
    if suffix in _HTML:
        likely = re.search(_BLOCK_TAG + r"|<br\b|<script\b", source.text, re.IGNORECASE)
    elif not head.startswith("<"):
        return None
    else:
        likely = re.match(_PAGE_START, head, re.IGNORECASE | re.DOTALL)
        if not likely and suffix not in _MARKED_UP:  # these may open with a tag of their own
            likely = re.search(r"</\w+>\s*$", source.text[-200:]) and re.match(
                _BLOCK_TAG, head, re.IGNORECASE
            )
    if not likely:
        return None
    from swodes.documents.webpage import WebPage

    return WebPage(source)


def _as_json(source: Decoded, suffix: str) -> Document | None:
    start = _JSON_START.match(source.text, 0, _HEAD)
    if not start:
        return None
    from swodes.documents.json_file import JsonFile, NotJson

    try:
        return JsonFile(source)
    except NotJson:
        if suffix in _JSON:
            raise
        return None


def _as_yaml(source: Decoded, suffix: str) -> Document | None:
    if suffix not in _YAML:
        # Many a stat block is valid YAML too, so without the name it takes nested lower-case keys.
        lines = [
            line for line in source.text[:_HEAD].splitlines() if line.strip() and line.lstrip()[0] != "#"
        ]
        if not lines or not re.match(r"---|%YAML|(?:- )?[a-z_][\w-]*:(?!\S)", lines[0]):
            return None
        keys = [line for line in lines if re.match(r" *(?:- )?[a-z_][\w -]*:(?!\S)", line)]
        if len(keys) < 0.4 * len(lines) or not any(key[0] in " -" or "{" in key for key in keys):
            return None
    from swodes.documents.yaml_file import NotYaml, YamlFile

    try:
        document = YamlFile(source)
    except NotYaml:
        if suffix in _YAML:
            raise
        return None
    return None if document.is_prose else document


def _as_table(source: Decoded, suffix: str) -> Document | None:
    named = suffix in _TABLES
    if suffix in _MARKED_UP:
        return None
    if not named and not re.search(r'[,;][^\s\d]|[^\s\d][,;]\d|\t"', source.text[:400]):
        return None
    from swodes.documents.delimited import Delimited, separator_of

    separator = separator_of(source.text, named=named)
    return Delimited(source, separator) if separator else None
