"""ODT: the body, tables, frames, notes, comments, headers and footers."""

import re

from swodes.documents.office.flow import MOST_INDENT, Flow, Slot
from swodes.documents.office.package import Element, Package, attribute, local_name, whole_number
from swodes.documents.unsupported import LOCKED
from swodes.rules.errors import SwodesError

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_MANIFEST = "META-INF/manifest.xml"
_MOST_SPACES = 200
_INDENTS_PER_UNIT = {"cm": 2.0, "mm": 0.2, "in": 5.1, "pt": 0.07}


class OpenDocumentText(Flow):
    suffix = ".odt"
    PARAGRAPHS = ("p", "h")
    TABLE, ROW, CELLS = "table", "table-row", ("table-cell", "covered-table-cell")
    SKIPPED = ("tracked-changes", "automatic-styles", "styles", "note-citation", "ruby-text", "number")

    def __init__(self, package: Package) -> None:
        if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
            raise SwodesError(LOCKED)
        parts = ["content.xml", *(["styles.xml"] if "styles.xml" in package else [])]
        self._raised: set[str] = set()
        self._indents: dict[str, int] = {}
        for style in (style for part in reversed(parts) for style in package.xml(part).iter("{*}style")):
            name = attribute(style, "name")
            if re.match("super|[1-9]", attribute(style.find("{*}text-properties"), "text-position")):
                self._raised.add(name)
            margin = attribute(style.find("{*}paragraph-properties"), "margin-left")
            if size := re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]+)?)(cm|mm|in|pt)", margin):
                self._indents[name] = int(float(size[1]) * _INDENTS_PER_UNIT[size[2]])
        super().__init__(package, parts)
        if any(name.endswith("/content.xml") for name in package.names):
            self.warn("It has another document embedded in it, which was not converted.")

    def paragraph(self, element: Element) -> None:
        level = max(sum(1 for _ in element.iterancestors(f"{_TEXT}list")) - 1, 0)
        self.weave.gap(
            "  " * min(level or self._indents.get(attribute(element, "style-name"), 0), MOST_INDENT)
        )
        self._inline(element)

    def _inline(self, parent: Element) -> None:
        if (parent.text or "")[:1].isdigit() and attribute(parent, "style-name") in self._raised:
            self.weave.gap("^")  # or a note's number would join the code before it
        self._text(parent.text, Slot(parent))
        for element in parent:
            name = local_name(element)
            if name == "s":
                self.weave.run(
                    " " * min(whole_number(attribute(element, "c"), 1), _MOST_SPACES), Slot(element)
                )
            elif name == "tab":
                self.weave.run("\t", Slot(element))
            elif name == "line-break":
                self.weave.gap("\n")
            elif name == "note" or not str(element.tag).startswith(_TEXT):
                self.asides.append(element)
            elif name not in self.SKIPPED:
                self._inline(element)
            self._text(element.tail, Slot(element, after=True))

    def _text(self, text: str | None, slot: Slot) -> None:
        """White space in the XML is one space on the page."""
        self.weave.run(re.sub(r"[ \t\r\n]+", " ", text or ""), slot)

    def columns(self, cell: Element) -> int:
        """The columns that a merged cell covers have elements of their own."""
        return whole_number(attribute(cell, "number-columns-repeated"), 1)

    def put(self, element: Element, after: bool, text: str) -> None:
        if after:
            element.tail = text
            return
        if local_name(element) in ("s", "tab"):
            element.tag = f"{_TEXT}span"
            element.attrib.clear()
        element.text = text
        # A number cell shows its stored value, not its text.
        cell = next(element.iterancestors("{*}table-cell"), None)
        for key in list(cell.keys()) if cell is not None else ():
            if cell is not None and key.endswith(("}value", "}value-type", "}string-value")):
                del cell.attrib[key]
