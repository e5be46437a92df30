"""HTML. Only text changes: tags, attributes, comments, scripts and styles stay byte for byte."""

import html
import re
from collections.abc import Sequence

from swodes.documents.decoding import Decoded
from swodes.documents.grid import Grid
from swodes.documents.source_map import SourceMap, Spliced, check_nesting, check_pieces
from swodes.reading.findings import Finding, Span

# The standard library's parser gives no offsets, and takes quadratic time on some broken pages.
# As in a browser, what is never closed runs to the end of the file.
_MARKUP = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))
      | <(?P<closing>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?P<rest>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?
      | <[!?/][^>]*+>?""",
    re.DOTALL | re.VERBOSE,
)
_ENTITY = r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[a-zA-Z][a-zA-Z0-9]{1,31};|nbsp|amp|lt|gt|shy)"
_FLOWING = re.compile(rf"{_ENTITY}|(?P<space>[ \t\r\n\f]{{2,}}|[\t\r\n\f]|^ | $)")
_PREFORMATTED = re.compile(rf"{_ENTITY}|\r\n")
_NOTE_MARK = re.compile(r"(?:<[^<>]{0,300}>){0,3}\d")

_NOT_TEXT = {"script", "style", "iframe", "noembed", "xml"}
_LISTS = {"ul", "ol", "dl"}
# Those that must be closed, so that their count is the page's real depth.
_CONTAINERS = {*_LISTS, "div", "table", "blockquote", "section", "article", "aside", "details", "figure"}
_BLOCKS = {
    *_CONTAINERS,
    *("p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "hr", "pre", "title", "body", "header", "footer"),
    *("main", "nav", "address", "center", "caption", "figcaption", "summary", "form", "fieldset", "legend"),
    *("option", "textarea", "button", "text"),
}


class WebPage(Spliced):
    def __init__(self, source: Decoded) -> None:
        # An entity and the text after it are a piece each. Counting first makes the refusal quick.
        check_pieces(2 * source.text.count("&") + source.text.count("<"))
        super().__init__(source, _Page(source.text).weave)

    def write(self, findings: Sequence[Finding]) -> bytes:
        return self.spliced(self.source_edits(findings, _escaped))


def _escaped(text: str, _at: int) -> str:
    return html.escape(text, quote=False).encode("ascii", "xmlcharrefreplace").decode()


class _Page:
    """Lays a page out as lines, the way that a browser would."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.weave: SourceMap[Span] = SourceMap()
        self.grids: list[Grid] = []
        self.open = dict.fromkeys((*_CONTAINERS, "pre"), 0)
        self.space: Span | None = None  # white space that counts only if more text follows on its line
        self.breaking = False  # likewise the end of a block
        at = 0
        while markup := _MARKUP.search(source, at):
            self._text(at, markup.start())
            at = self._tag(markup) if markup["name"] else markup.end()
        self._text(at, len(source))
        while self.grids:
            self.grids.pop().close()
        self.weave.end_line()

    def _tag(self, tag: re.Match[str]) -> int:
        """Act on a tag, and say where to read on."""
        name, opening, empty = tag["name"].lower(), not tag["closing"], tag["rest"].endswith("/")
        if name in _NOT_TEXT and opening and not (empty and self.source.startswith("<?xml")):
            end = re.compile(rf"</{name}(?=[\s/>])", re.IGNORECASE).search(self.source, tag.end())
            return end.start() if end else len(self.source)
        if name in self.open and not empty:
            self.open[name] = max(self.open[name] + (1 if opening else -1), 0)
            check_nesting(sum(self.open.values()))
        if name in ("table", "tr", "td", "th"):
            self._table(name, opening, tag["rest"])
        elif name == "br":
            self.weave.gap("\n")
        elif name == "dd" and opening:  # a term and its value read as one line
            self.breaking = False
            self.weave.gap("" if self.weave.last == "\n" else " ")
        elif name in _BLOCKS:
            self.breaking = True
        elif name == "sup" and opening and _NOTE_MARK.match(self.source, tag.end()):
            self.weave.gap("^")  # or a note's number would join the code before it
        return tag.end()

    def _table(self, name: str, opening: bool, attributes: str) -> None:
        if name == "table" and opening:
            if self.grids:
                self.grids[-1].holds_table = self.grids[-1].in_cell
            self.grids.append(Grid(self.weave))
        elif not self.grids:
            self.breaking = True
            return
        elif name == "table":
            self.grids.pop().close()
        elif not opening:
            self.grids[-1].end_cell()
        elif name == "tr":
            if self.breaking and not self.grids[-1].in_cell:  # after a caption
                self.weave.end_line()
            self.grids[-1].row()
        else:
            self.grids[-1].cell(_count("colspan", attributes), _count("rowspan", attributes))
        self.space, self.breaking = None, False

    def _text(self, start: int, end: int) -> None:
        if start == end:
            return
        chunk, at = self.source[start:end], 0
        for special in (_PREFORMATTED if self.open["pre"] else _FLOWING).finditer(chunk):
            self._put(chunk[at : special.start()], (start + at, start + special.start()))
            at = special.end()
            span = (start + special.start(), start + at)
            if special.lastgroup:
                self.space = self.space or span
            else:
                self._put("\n" if special[0] == "\r\n" else html.unescape(special[0]), span)
        self._put(chunk[at:], (start + at, end))

    def _put(self, text: str, origin: Span) -> None:
        if not text:
            return
        weave = self.weave
        if not (self.grids and self.grids[-1].at_cell_start):
            if self.breaking:
                weave.end_line()
                weave.gap("  " * (sum(self.open[name] for name in _LISTS) - 1))
            elif self.space and weave.last not in " \n":
                weave.run(" ", self.space)
        self.space, self.breaking = None, False
        weave.run(text, origin)


def _count(attribute: str, attributes: str) -> int:
    found = re.search(rf"""\b{attribute}\s*=\s*["']?([0-9]{{1,5}})""", attributes, re.IGNORECASE)
    return int(found[1]) if found else 1
