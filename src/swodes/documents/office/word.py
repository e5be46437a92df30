"""DOCX: the body, tables, text boxes, headers, footers, notes and comments."""

from lxml import etree

from swodes.documents.office.flow import MOST_INDENT, Flow, Slot
from swodes.documents.office.package import Element, Package, attribute, local_name, set_text, whole_number

_OTHER_PARTS = ("footnotes", "endnotes", "header", "footer", "comments", "diagramData", "diagramDrawing")
# Elements that stand for a character. One that an edit reaches becomes ordinary text.
_CHARACTERS = {"tab": "\t", "noBreakHyphen": "-", "softHyphen": "\xad"}
_SYMBOLS = {"F02D": "−", "F02B": "+", "F0B4": "×"}  # of the Symbol font
_TWIPS_PER_INDENT = 280


class WordDocument(Flow):
    suffix = ".docx"
    PARAGRAPHS = ("p",)
    TABLE, ROW, CELLS = "tbl", "tr", ("tc",)
    SKIPPED = ("del", "moveFrom", "pPr", "rPr", "tblPr", "trPr", "tcPr", "sdtPr", "sectPr", "rt")

    def __init__(self, package: Package, main: str) -> None:
        related = package.relations(main)
        others = (part for kind in _OTHER_PARTS for _, own, part in sorted(related) if own == kind)
        super().__init__(package, [main, *(part for part in others if part in package)])
        if any(kind in ("aFChunk", "oleObject", "package") for _, kind, _ in related):
            self.warn("It has another document embedded in it, which was not converted.")

    def paragraph(self, element: Element) -> None:
        if (layout := element.find("{*}pPr")) is not None:
            indent = layout.find("{*}ind")
            twips = whole_number(attribute(indent, "left") or attribute(indent, "start"))
            level = whole_number(attribute(layout.find("{*}numPr/{*}ilvl"), "val"))
            self.weave.gap("  " * min(level or twips // _TWIPS_PER_INDENT, MOST_INDENT))
        self._inline(element)

    def _inline(self, parent: Element) -> None:
        for element in parent:
            name = local_name(element)
            if name == "t":
                text = element.text or ""
                if (
                    text[:1].isdigit()
                    and attribute(parent.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
                ):
                    self.weave.gap("^")  # or a note's number would join the code before it
                self.weave.run(text, Slot(element))
            elif name in _CHARACTERS:
                self.weave.run(_CHARACTERS[name], Slot(element))
            elif name == "sym":
                self.weave.run(_SYMBOLS.get(attribute(element, "char").upper(), " "), Slot(element))
            elif name in ("br", "cr"):
                self.weave.gap("\n")
            elif name in ("txbxContent", "p"):
                self.asides.append(element)
            elif name not in self.SKIPPED and not (name == "Fallback" and self._is_twin(element, parent)):
                self._inline(element)

    def _is_twin(self, fallback: Element, parent: Element) -> bool:
        """Word stores a text box twice. Its codes are found once, and changed in both."""
        choice = parent.find("{*}Choice")
        tags = [f"{{*}}{name}" for name in ("t", "sym", *_CHARACTERS)]
        firsts, seconds = ([] if one is None else list(one.iter(*tags)) for one in (choice, fallback))
        if [(one.tag, one.text) for one in firsts] != [(one.tag, one.text) for one in seconds]:
            return False
        self.twins.update(zip(firsts, seconds, strict=True))
        return True

    def columns(self, cell: Element) -> int:
        return whole_number(attribute(cell.find("{*}tcPr/{*}gridSpan"), "val"), 1)

    def skipped_columns(self, row: Element) -> int:
        return whole_number(attribute(row.find("{*}trPr/{*}gridBefore"), "val"))

    def put(self, element: Element, after: bool, text: str) -> None:
        if local_name(element) != "t":
            element.tag = etree.QName(etree.QName(element).namespace, "t").text
            element.attrib.clear()
        set_text(element, text)
