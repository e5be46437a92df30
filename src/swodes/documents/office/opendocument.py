"""ODT: the body, tables, frames, notes, comments, headers and footers."""

import re

from swodes.documents.grid import Grid
from swodes.documents.office.flow import MOST_INDENT, FlowDocument, Slot
from swodes.documents.office.package import Element, Package, attribute, local_name, whole_number
from swodes.documents.office.styles import Style, heading_depth, resolve_styles
from swodes.documents.unsupported import LOCKED
from swodes.rules.errors import SwodesError
from swodes.text.structure import Block

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_MANIFEST = "META-INF/manifest.xml"
_MOST_SPACES = 200
_INDENTS_PER_UNIT = {"cm": 2.0, "mm": 0.2, "in": 5.1, "pt": 0.07}


def refuse_locked(package: Package) -> None:
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise SwodesError(LOCKED)


def merged_size(cell: Element) -> tuple[int, int]:
    """Returns how many rows and columns a cell covers."""
    rows, columns = (attribute(cell, f"number-{way}-spanned") for way in ("rows", "columns"))
    return whole_number(rows, 1), whole_number(columns, 1)


class OpenDocumentText(FlowDocument):
    suffix = ".odt"
    METADATA = "meta.xml"
    PARAGRAPHS = ("p", "h")
    TABLE, ROW, CELLS = "table", "table-row", ("table-cell", "covered-table-cell")
    SKIPPED = ("tracked-changes", "automatic-styles", "styles", "note-citation", "ruby-text", "number")

    def __init__(self, package: Package) -> None:
        refuse_locked(package)
        parts = ["content.xml", *(["styles.xml"] if "styles.xml" in package else [])]
        self._raised: set[str] = set()
        self._indents: dict[str, int] = {}
        styles: dict[str, Style] = {}
        for style in (style for part in reversed(parts) for style in package.xml(part).iter("{*}style")):
            name = attribute(style, "name")
            styles[name] = _style(style)
            if re.match("super|[1-9]", attribute(style.find("{*}text-properties"), "text-position")):
                self._raised.add(name)
            margin = attribute(style.find("{*}paragraph-properties"), "margin-left")
            if size := re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]+)?)(cm|mm|in|pt)", margin):
                self._indents[name] = int(float(size[1]) * _INDENTS_PER_UNIT[size[2]])
        self._styles = resolve_styles(styles)
        self._numbered = {
            (attribute(level.getparent(), "name"), whole_number(attribute(level, "level")))
            for part in parts
            for level in package.xml(part).iter(f"{_TEXT}list-level-style-number")
        }
        super().__init__(package, parts)
        if any(name.endswith("/content.xml") for name in package.names):
            self.warn("It has another document embedded in it, which was not converted.")

    def paragraph(self, element: Element) -> Block:
        lists, name = list(element.iterancestors(f"{_TEXT}list")), attribute(element, "style-name")
        start, style = self.map.length, self._styles.get(name, Style())
        self.map.gap("  " * min(max(len(lists) - 1, 0) or self._indents.get(name, 0), MOST_INDENT))
        self._inline(element, style)
        if local_name(element) == "h":
            style = style._replace(heading=whole_number(attribute(element, "outline-level"), 1))
        depth = len(lists) if element.getprevious() is None else 0
        numbered = bool(lists) and (attribute(lists[-1], "style-name"), depth) in self._numbered
        return self.paragraph_block(start, style, depth, numbered=numbered)

    def _inline(self, parent: Element, style: Style) -> None:
        if (parent.text or "")[:1].isdigit() and attribute(parent, "style-name") in self._raised:
            self.map.gap("^")  # or a note's number would join the code before it
        self._text(parent.text, Slot(parent), style)
        for element in parent:
            name = local_name(element)
            if name == "s":
                self.map.run(" " * min(whole_number(attribute(element, "c"), 1), _MOST_SPACES), Slot(element))
            elif name == "tab":
                self.map.run("\t", Slot(element))
            elif name == "line-break":
                self.map.gap("\n")
            elif name == "note" or not str(element.tag).startswith(_TEXT):
                self.asides.append(element)
            elif name not in self.SKIPPED:
                self._inline(element, self._styles.get(attribute(element, "style-name"), style).over(style))
            self._text(element.tail, Slot(element, after=True), style)

    def _text(self, text: str | None, slot: Slot, style: Style) -> None:
        """Adds text. A run of white space in the XML is one space on the page."""
        self.add_run(re.sub(r"[ \t\r\n]+", " ", text or ""), slot, style)

    def open_cell(self, grid: Grid, cell: Element) -> None:
        grid.cell(whole_number(attribute(cell, "number-columns-repeated"), 1))
        grid.merge(*merged_size(cell))

    def put(self, element: Element, after: bool, text: str) -> None:
        if after:
            element.tail = text
            return
        if local_name(element) in ("s", "tab"):
            element.tag = f"{_TEXT}span"
            element.attrib.clear()
        element.text = text
        # A number cell shows its stored value, not its text.
        cell = next(element.iterancestors("{*}table-cell", "{*}annotation"), None)
        for key in list(cell.keys()) if cell is not None else ():
            if cell is not None and key.endswith(("}value", "}value-type", "}string-value")):
                del cell.attrib[key]


def _style(element: Element) -> Style:
    name, text = attribute(element, "name").replace("_20_", " "), element.find("{*}text-properties")
    weight, slant = attribute(text, "font-weight"), attribute(text, "font-style")
    return Style(
        parent=attribute(element, "parent-style-name"),
        bold=weight == "bold" or whole_number(weight) >= 600 if weight else None,
        italic=slant != "normal" if slant else None,
        heading=heading_depth(name) or whole_number(attribute(element, "default-outline-level")) or None,
        quoted=name.startswith("Quot") or None,
    )
