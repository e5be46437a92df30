"""The zip file around an office document, read within the limits."""

import copy
import io
import posixpath
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from swodes.documents.source_map import check_nesting
from swodes.documents.zip_file import DAMAGED, ZipReader, unzipping
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB, MOST_NESTING

Element: TypeAlias = "etree._Element"

# A parsed tag or attribute takes about 200 bytes, so these keep the trees to about 1 GB.
MOST_MARKUP = 5_000_000
MOST_XML = 200 * MB
MOST_PICTURE = 50 * MB

_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MOST_NESTING + 1)})")


def local_name(element: Element) -> str:
    """A tag without its namespace, which differs between strict and transitional office files."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: "Element | None", name: str) -> str:
    if element is not None:
        for key, value in element.items():
            if key.rpartition("}")[2] == name:
                return value
    return ""


def whole_number(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else default


class Package:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._trees: dict[str, Element] = {}
        self._markup = self._xml_size = 0
        self._zip = ZipReader(data)
        self.names = [member.filename for member in self._zip.members]
        self._members = {member.filename.lower().replace("\\", "/"): member for member in self._zip.members}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members

    def read(self, part: str) -> bytes:
        if not (member := self._members.get(part.lower())):
            raise SwodesError(DAMAGED)
        self._xml_size += member.file_size
        if self._xml_size > MOST_XML:
            raise SwodesError(
                f"is past the limit of {MOST_XML // MB} MB of XML. Split it into smaller files."
            )
        return self._zip.read(member)

    def size(self, part: str) -> int:
        return self._members[part.lower()].file_size

    def picture(self, part: str) -> bytes | None:
        member = self._members.get(part.lower())
        return self._zip.read(member) if member and member.file_size <= MOST_PICTURE else None

    def xml(self, part: str) -> Element:
        if part not in self._trees:
            data = self.read(part)
            self._markup += data.count(b"<") + data.count(b'="') + data.count(b"='")
            if self._markup > MOST_MARKUP:
                raise SwodesError(
                    f"is past the limit of {MOST_MARKUP:,} tags and attributes. Split it into smaller files."
                )
            parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True)
            try:
                root = etree.fromstring(data, parser)
            except etree.XMLSyntaxError as error:
                check_nesting(MOST_NESTING + ("depth" in str(error)))
                raise SwodesError(DAMAGED) from error
            check_nesting(MOST_NESTING + bool(_TOO_DEEP(root)))
            if next(root.iter(etree.Entity), None) is not None:  # no office program writes them
                raise SwodesError(DAMAGED)
            self._trees[part] = root
        return self._trees[part]

    def relations(self, part: str) -> list[tuple[str, str, str]]:
        """The id, kind and name of each part that this one refers to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return [
            (
                relation.get("Id", ""),
                relation.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(relation.get("Target", "")))).lstrip(
                    "/"
                ),
            )
            for relation in (self.xml(listing).iter("{*}Relationship") if listing in self else ())
            if relation.get("TargetMode") != "External"
        ]

    def title_in(self, part: str) -> str:
        """Returns the title that a part of metadata gives, or "" if the part is missing or damaged."""
        try:
            return self.xml(part).findtext(".//{http://purl.org/dc/elements/1.1/}title", "")
        except SwodesError:
            return ""

    def written(self, draft: "Draft") -> bytes:
        """The file with the draft's parts."""
        trees = {
            part: draft.copies[root].getroottree()
            for part, root in self._trees.items()
            if root in draft.copies
        }
        return self.replaced(
            {
                part: etree.tostring(
                    tree, encoding="UTF-8", xml_declaration=True, standalone=tree.docinfo.standalone or None
                )
                for part, tree in trees.items()
            }
        )

    def replaced(self, parts: Mapping[str, bytes]) -> bytes:
        """The file with these parts changed. Members keep their order and compression."""
        if not parts:
            return self._data
        changed = {self._members[part.lower()]: data for part, data in parts.items()}
        output = io.BytesIO()
        with unzipping(), zipfile.ZipFile(output, "w") as result:
            for member in self._members.values():
                entry = copy.copy(member)
                entry.extra = b""  # it may hold the old sizes
                content = io.BytesIO(changed[member]) if member in changed else self._zip.open(member)
                with content, result.open(entry, "w") as target:
                    shutil.copyfileobj(content, target)
        return output.getvalue()


class Draft:
    """Copies of the parts being changed, so that a document can be written again with other findings."""

    def __init__(self, wanted: Iterable[Element]) -> None:
        self.copies: dict[Element, Element] = {}
        elements = set(wanted)
        for root in {element.getroottree().getroot() for element in elements}:
            twin = self.copies[root] = copy.deepcopy(root.getroottree()).getroot()
            self.copies.update(
                pair for pair in zip(root.iter(), twin.iter(), strict=True) if pair[0] in elements
            )


def set_text(element: Element, text: str) -> None:
    """Set an element's text, marked so that Word and Excel keep the spaces at its ends."""
    element.text = text
    if text != text.strip() and "drawingml" not in str(element.tag):
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
