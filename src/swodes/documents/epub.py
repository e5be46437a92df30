"""EPUB: web pages in a zip file, each patched as any web page is."""

import posixpath
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby
from urllib.parse import unquote

from swodes.documents.decoding import check_size, decode
from swodes.documents.document import Document
from swodes.documents.office.package import Package
from swodes.documents.source_map import check_pieces
from swodes.documents.webpage import WebPage, class_rules
from swodes.documents.zip_file import DAMAGED
from swodes.reading.findings import Edit, Finding, Place
from swodes.reading.places import Lines
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.text.structure import Block, Span, Structure

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


class Ebook(Document):
    suffix = ".epub"

    def __init__(self, package: Package) -> None:
        self._package = package
        self._parts = _chapters(package)
        check_size(sum(map(package.size, self._parts)))
        self._pages: list[WebPage] = []
        sheets = (package.read(name) for name in package.names if name.endswith(".css"))
        classes, pieces = class_rules(b"".join(sheets).decode("latin-1")), 0
        for part in self._parts:
            with prefix_errors(" ".join(part.split())):
                self._pages.append(WebPage(decode(package.read(part)), classes=classes))
            check_pieces(pieces := pieces + len(self._pages[-1].map.origins))
        self._starts = [0, *accumulate(len(page.text) + 1 for page in self._pages)]
        super().__init__("".join(f"{page.text}\n" for page in self._pages))
        self._lines = Lines(self.text)

    @cached_property
    def structure(self) -> Structure:
        blocks: list[Block] = []
        bold: list[Span] = []
        italic: list[Span] = []
        tables = 0
        for part, page, at in zip(self._parts, self._pages, self._starts, strict=False):
            own = page.structure
            for block in own.blocks:
                picture = block.picture and _resolved(part, block.picture)
                moved = block._replace(start=block.start + at, end=block.end + at, picture=picture)
                blocks.append(moved._replace(table=block.table + tables) if block.kind == "cell" else moved)
            tables += max((block.table for block in own.blocks), default=0) + 1
            bold += ((start + at, end + at) for start, end in own.bold)
            italic += ((start + at, end + at) for start, end in own.italic)
        return Structure(self.text, blocks, bold, italic)

    @cached_property
    def stated_title(self) -> str:
        return self._package.title_in(_listing(self._package))

    def picture(self, name: str) -> bytes | None:
        return self._package.picture(name)

    def place(self, offset: int) -> Place:
        """An e-book has no fixed pages, so the line is that of `-o book.txt`."""
        index = self._chapter_at(offset)
        key = self._pages[index].place(offset - self._starts[index]).key
        return Place(f"{self._parts[index]}:{key}", self._lines.place(offset).line)

    def write(self, findings: Sequence[Finding]) -> bytes:
        changed = {}
        edits = ((finding, edit) for finding in findings for edit in finding.edits)
        for index, group in groupby(edits, key=lambda pair: self._chapter_at(pair[1].start)):
            at = self._starts[index]
            own = [
                replace(found, edits=(Edit(start - at, end - at, new),)) for found, (start, end, new) in group
            ]
            changed[self._parts[index]] = self._pages[index].write(own)
        return self._package.replaced(changed)

    def _chapter_at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), len(self._pages)) - 1


def _listing(package: Package) -> str:
    """Returns the name of the part that describes the book."""
    root = package.xml(CONTAINER).find(".//{*}rootfile")
    return "" if root is None else root.get("full-path", "")


def _chapters(package: Package) -> list[str]:
    """The book's pages, in reading order."""
    listing = _listing(package)
    contents = package.xml(listing)
    pages = {
        item.get("id"): _resolved(listing, item.get("href", ""))
        for item in contents.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "")
    }
    spine = (pages.get(item.get("idref")) for item in contents.iterfind("{*}spine/{*}itemref"))
    parts = list({part.lower(): part for part in spine if part}.values())
    if not parts or not all(part in package for part in parts):
        raise SwodesError(DAMAGED)
    locked = package.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in package else ()
    if {unquote(each.get("URI", "")) for each in locked}.intersection(parts):  # fonts alone often are
        raise SwodesError("is locked by its seller's copy protection. Use a copy that has none.")
    return parts


def _resolved(part: str, link: str) -> str:
    """The name of the part that a link in another part leads to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(link))).lstrip("/")
