"""DOCX: the body, tables, text boxes, headers, footers, notes and comments."""

from lxml import etree

from swodes.documents.grid import Grid
from swodes.documents.office.flow import MOST_INDENT, FlowDocument, Slot
from swodes.documents.office.package import Element, Package, attribute, local_name, set_text, whole_number
from swodes.documents.office.styles import Style, heading_depth, resolve_styles
from swodes.text.structure import Block

_OTHER_PARTS = ("footnotes", "endnotes", "header", "footer", "comments", "diagramData", "diagramDrawing")
# Elements that stand for a character. One that an edit reaches becomes ordinary text.
_CHARACTERS = {"tab": "\t", "noBreakHyphen": "-", "softHyphen": "\xad"}
_SYMBOLS = {"F02D": "−", "F02B": "+", "F0B4": "×"}  # of the Symbol font
_TWIPS_PER_INDENT = 280


class WordDocument(FlowDocument):
    suffix = ".docx"
    METADATA = "docProps/core.xml"
    PARAGRAPHS = ("p",)
    TABLE, ROW, CELLS = "tbl", "tr", ("tc",)
    SKIPPED = ("del", "moveFrom", "pPr", "rPr", "tblPr", "trPr", "tcPr", "sdtPr", "sectPr", "rt")

    def __init__(self, package: Package, main: str) -> None:
        related = package.relations(main)
        parts = {kind: part for _, kind, part in related if part in package}
        self._styles = _styles(package.xml(parts["styles"])) if "styles" in parts else {}
        self._numbered = _numbered(package.xml(parts["numbering"])) if "numbering" in parts else set()
        self._pictures = {key: part for key, kind, part in related if kind == "image"}
        self._body = package.xml(main)
        others = (part for kind in _OTHER_PARTS for _, own, part in sorted(related) if own == kind)
        super().__init__(package, [main, *(part for part in others if part in package)])
        if any(kind in ("aFChunk", "oleObject", "package") for _, kind, _ in related):
            self.warn("It has another document embedded in it, which was not converted.")

    def paragraph(self, element: Element) -> Block:
        style, level, start = Style(), 0, self.map.length
        if (layout := element.find("{*}pPr")) is not None:
            indent = layout.find("{*}ind")
            twips = whole_number(attribute(indent, "left") or attribute(indent, "start"))
            level = whole_number(attribute(layout.find("{*}numPr/{*}ilvl"), "val"))
            self.map.gap("  " * min(level or twips // _TWIPS_PER_INDENT, MOST_INDENT))
            style = _paragraph_style(layout).over(self._named(layout.find("{*}pStyle")))
        self._inline(element, style)
        depth = 0 if style.numbering in (None, "0") else min(level, MOST_INDENT) + 1
        return self.paragraph_block(start, style, depth, numbered=(style.numbering, level) in self._numbered)

    def _named(self, reference: "Element | None") -> Style:
        return self._styles.get(attribute(reference, "val"), Style())

    def _inline(self, parent: Element, style: Style) -> None:
        for element in parent:
            name = local_name(element)
            if name == "t":
                text = element.text or ""
                if (
                    text[:1].isdigit()
                    and attribute(parent.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
                ):
                    self.map.gap("^")  # or a note's number would join the code before it
                self.add_run(text, Slot(element), style)
            elif name == "rPr":
                style = _run_style(element).over(self._named(element.find("{*}rStyle"))).over(style)
            elif name in ("blip", "imagedata"):
                part = self._pictures.get(attribute(element, "embed") or attribute(element, "id"))
                if part and element.getroottree().getroot() is self._body:
                    self.map.layout.add_picture(self.map.length, part)
            elif name in _CHARACTERS:
                self.map.run(_CHARACTERS[name], Slot(element))
            elif name == "sym":
                self.map.run(_SYMBOLS.get(attribute(element, "char").upper(), " "), Slot(element))
            elif name in ("br", "cr"):
                self.map.gap("\n")
            elif name in ("txbxContent", "p"):
                self.asides.append(element)
            elif name not in self.SKIPPED and not (name == "Fallback" and self._is_twin(element, parent)):
                self._inline(element, style)

    def _is_twin(self, fallback: Element, parent: Element) -> bool:
        """Returns whether this is Word's second copy of a text box. If so, it will change with the first."""
        choice = parent.find("{*}Choice")
        tags = [f"{{*}}{name}" for name in ("t", "sym", *_CHARACTERS)]
        firsts, seconds = ([] if one is None else list(one.iter(*tags)) for one in (choice, fallback))
        if [(one.tag, one.text) for one in firsts] != [(one.tag, one.text) for one in seconds]:
            return False
        self.twins.update(zip(firsts, seconds, strict=True))
        return True

    def open_cell(self, grid: Grid, cell: Element) -> None:
        grid.cell(whole_number(attribute(cell.find("{*}tcPr/{*}gridSpan"), "val"), 1))
        merge = cell.find("{*}tcPr/{*}vMerge")
        if merge is not None and attribute(merge, "val") != "restart":
            grid.merge_upward()

    def skipped_columns(self, row: Element) -> int:
        return whole_number(attribute(row.find("{*}trPr/{*}gridBefore"), "val"))

    def put(self, element: Element, after: bool, text: str) -> None:
        if local_name(element) != "t":
            element.tag = etree.QName(etree.QName(element).namespace, "t").text
            element.attrib.clear()
        set_text(element, text)


def _styles(root: Element) -> dict[str, Style]:
    styles = {}
    for element in root.iterfind("{*}style"):
        name = attribute(element.find("{*}name"), "val")
        named = Style(heading=heading_depth(name), quoted="quote" in name.lower() or None)
        style = named.over(_paragraph_style(element.find("{*}pPr"))).over(_run_style(element.find("{*}rPr")))
        parent = attribute(element.find("{*}basedOn"), "val")
        styles[attribute(element, "styleId")] = style._replace(parent=parent)
    return resolve_styles(styles)


def _paragraph_style(properties: "Element | None") -> Style:
    if properties is None:
        return Style()
    level = attribute(properties.find("{*}outlineLvl"), "val")  # 9 is body text
    return Style(
        heading=(whole_number(level) + 1) % 10 if level else None,
        numbering=attribute(properties.find("{*}numPr/{*}numId"), "val") or None,
    )


def _run_style(properties: "Element | None") -> Style:
    bold, italic = (
        None if switch is None else attribute(switch, "val") not in ("0", "false", "off")
        for switch in (None if properties is None else properties.find(tag) for tag in ("{*}b", "{*}i"))
    )
    return Style(bold=bold, italic=italic)


def _numbered(root: Element) -> set[tuple[str, int]]:
    """Returns the list and level of each kind of item that has a number and not a bullet."""
    levels = {
        attribute(kind, "abstractNumId"): [
            whole_number(attribute(level, "ilvl"))
            for level in kind.findall("{*}lvl")[:9]
            if attribute(level.find("{*}numFmt"), "val") not in ("bullet", "none")
        ]
        for kind in root.iterfind("{*}abstractNum")
    }
    return {
        (attribute(each, "numId"), level)
        for each in root.iterfind("{*}num")
        for level in levels.get(attribute(each.find("{*}abstractNumId"), "val"), ())
    }
