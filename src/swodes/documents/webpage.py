"""HTML. Only text changes: tags, attributes, comments, scripts and styles stay byte for byte."""

import base64
import html
import re
from collections import ChainMap
from collections.abc import Sequence

from swodes.documents.decoding import Decoded
from swodes.documents.grid import Grid
from swodes.documents.source_map import SourceMap, SplicedDocument, check_nesting, check_pieces
from swodes.reading.findings import Finding
from swodes.rules.limits import MOST_NESTING
from swodes.text.structure import Block, Span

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
_PICTURE = re.compile(r"""\b(?:src|href)\s*=\s*["']?(data:image/[\w+]+;base64,)?([^"'\s>]+)""", re.IGNORECASE)
_BASE64 = re.compile(r"[A-Za-z0-9+/]+")
_CLASS = re.compile(r"""\bclass\s*=\s*["']?([\w -]+)""", re.IGNORECASE)
_CLASS_RULE = re.compile(r"\.([\w-]{1,60})\s{0,9}\{([^{}]{0,2000})\}")
_WEIGHT = re.compile(r"font-weight\s*:\s*(?:(bold|[6-9]00)|normal|[1-5]00)", re.IGNORECASE)
_SLANT = re.compile(r"font-style\s*:\s*(?:(italic|oblique)|normal)", re.IGNORECASE)

_BOLD, _ITALIC = ("b", "strong", "dt"), ("i", "em", "cite")
_MOST_STYLES = 20
_NOT_TEXT = {"script", "style", "iframe", "noembed", "xml"}
_HEADINGS = {"title": 1, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
_LISTS = {"ul", "ol", "dl"}
# Those that must be closed, so that their count is the page's real depth.
_CONTAINERS = {*_LISTS, "div", "table", "blockquote", "section", "article", "aside", "details", "figure"}
_BLOCKS = {
    *_CONTAINERS,
    *("p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "hr", "pre", "title", "body", "header", "footer"),
    *("main", "nav", "address", "center", "caption", "figcaption", "summary", "form", "fieldset", "legend"),
    *("option", "textarea", "button", "text"),
}


class WebPage(SplicedDocument):
    def __init__(self, source: Decoded, *, classes: dict[str, str] | None = None) -> None:
        """`classes` are the rules of its style sheets, where the files that the page names came with it."""
        # An entity and the text after it are a piece each. Counting first makes the refusal quick.
        check_pieces(2 * source.text.count("&") + source.text.count("<"))
        super().__init__(source, _Page(source.text, classes).map)

    def picture(self, name: str) -> bytes | None:
        """Only a picture that is written into the page itself. Its name is where its data begins."""
        data = _BASE64.match(self.source.text, int(name)) if name.isdecimal() else None
        return base64.b64decode(data[0] + "==") if data and len(data[0]) % 4 != 1 else None

    def write(self, findings: Sequence[Finding]) -> bytes:
        return self.spliced(self.source_edits(findings, _escaped))


def class_rules(style_sheet: str) -> dict[str, str]:
    """The declarations of each class that a style sheet names."""
    return dict(_CLASS_RULE.findall(style_sheet))


def _escaped(text: str, _at: int) -> str:
    return html.escape(text, quote=False).encode("ascii", "xmlcharrefreplace").decode()


class _Page:
    """Lays a page out as lines, the way that a browser would."""

    def __init__(self, source: str, classes: dict[str, str] | None) -> None:
        self.source, self.has_files = source, classes is not None
        self.map: SourceMap[Span] = SourceMap()
        self.grids: list[Grid] = []
        self.open = dict.fromkeys((*_CONTAINERS, "pre"), 0)
        self.space: Span | None = None  # white space that counts only if more text follows on its line
        self.breaking = False  # likewise the end of a block
        self.block: Block | None = None  # the one that text is being added to
        self.heading = 0
        self.opens_item = False
        self.numbered: list[bool] = []  # of each open list
        self.styles = [("", False, False)]  # each open inline tag, and whether it is bold and italic
        self.classes = ChainMap[str, str]({}, classes or {})  # the page's own rules come first
        at = 0
        while markup := _MARKUP.search(source, at):
            self._text(at, markup.start())
            at = self._tag(markup) if markup["name"] else markup.end()
        self._text(at, len(source))
        self._end_block()
        while self.grids:
            self.grids.pop().close()
        self.map.end_line()

    def _tag(self, tag: re.Match[str]) -> int:
        """Act on a tag, and say where to read on."""
        name, opening, empty = tag["name"].lower(), not tag["closing"], tag["rest"].endswith("/")
        if name in _NOT_TEXT and opening and not (empty and self.source.startswith("<?xml")):
            end = re.compile(rf"</{name}(?=[\s/>])", re.IGNORECASE).search(self.source, tag.end())
            stop = end.start() if end else len(self.source)
            if name == "style":
                self.classes.update(class_rules(self.source[tag.end() : stop]))
            return stop
        self._note_structure(name, tag)
        if name in self.open and not empty:
            self.open[name] = max(self.open[name] + (1 if opening else -1), 0)
            check_nesting(sum(self.open.values()))
        if name in ("table", "tr", "td", "th"):
            self._table(name, opening, tag["rest"])
        elif name == "br":
            self.map.gap("\n")
        elif name == "dd" and opening:  # a term and its value read as one line
            self.breaking = False
            self.map.gap("" if self.map.last == "\n" else " ")
        elif name in _BLOCKS:
            self.breaking = True
        elif name == "sup" and opening and _NOTE_MARK.match(self.source, tag.end()):
            self.map.gap("^")  # or a note's number would join the code before it
        return tag.end()

    def _note_structure(self, name: str, tag: re.Match[str]) -> None:
        opening, layout = not tag["closing"], self.map.layout
        if name in (*_BOLD, *_ITALIC, "span", "font"):
            self._note_style(name, opening, tag["rest"])
        elif name in _LISTS:
            self.numbered = [*self.numbered[:MOST_NESTING], name == "ol"] if opening else self.numbered[:-1]
        elif name == "li":
            self.opens_item = opening
        elif name == "hr":
            self._end_block()
            layout.blocks.append(Block("rule", self.map.length, self.map.length))
        elif name in ("img", "image") and (picture := _PICTURE.search(self.source, *tag.span())):
            if picture[1] or self.has_files:
                layout.add_picture(self.map.length, str(picture.start(2)) if picture[1] else picture[2])
        elif name in _HEADINGS:
            self.heading = _HEADINGS[name] if opening else 0
        elif name == "p":
            self.heading = 0

    def _note_style(self, name: str, opening: bool, attributes: str) -> None:
        if not opening:
            names = [own for own, _, _ in self.styles]
            if name in names:
                del self.styles[len(names) - 1 - names[::-1].index(name) :]
        elif len(self.styles) < _MOST_STYLES and not attributes.endswith("/"):
            _, bold, italic = self.styles[-1]
            named = _CLASS.search(attributes) if self.classes else None
            rules = attributes + "".join(
                self.classes.get(each, "") for each in (named[1].split() if named else ())
            )
            weight, slant = _WEIGHT.search(rules), _SLANT.search(rules)
            bold = bool(weight[1]) if weight else bold or name in _BOLD
            self.styles.append((name, bold, bool(slant[1]) if slant else italic or name in _ITALIC))

    def _start_block(self) -> None:
        self._end_block()
        at = self.map.length
        if self.heading:
            self.block = Block("heading", at, at, depth=self.heading)
        elif self.opens_item:
            self.block = Block(
                "item", at, at, depth=len(self.numbered) or 1, numbered=any(self.numbered[-1:])
            )
        else:
            quoted, preformatted = bool(self.open["blockquote"]), bool(self.open["pre"])
            self.block = Block("paragraph", at, at, quoted=quoted, preformatted=preformatted)
        self.opens_item = False

    def _end_block(self) -> None:
        if self.block:
            self.map.layout.blocks.append(self.block._replace(end=self.map.length))
        self.block = None

    def _table(self, name: str, opening: bool, attributes: str) -> None:
        self._end_block()
        if name == "table" and opening:
            if self.grids:
                self.grids[-1].holds_table = self.grids[-1].in_cell
            self.grids.append(Grid(self.map))
        elif not self.grids:
            self.breaking = True
            return
        elif name == "table":
            self.grids.pop().close()
        elif not opening:
            self.grids[-1].end_cell()
        elif name == "tr":
            if self.breaking and not self.grids[-1].in_cell:  # after a caption
                self.map.end_line()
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
        text_map = self.map
        if not (self.grids and self.grids[-1].at_cell_start):
            if self.breaking:
                text_map.end_line()
                text_map.gap("  " * (sum(self.open[name] for name in _LISTS) - 1))
            elif self.space and text_map.last not in " \n":
                text_map.run(" ", self.space)
        if self.breaking or not self.block:
            self._start_block()
        self.space, self.breaking = None, False
        start, (_, bold, italic) = text_map.length, self.styles[-1]
        text_map.run(text, origin)
        text_map.layout.add_style(start, text_map.length, bold=bold, italic=italic)


def _count(attribute: str, attributes: str) -> int:
    found = re.search(rf"""\b{attribute}\s*=\s*["']?([0-9]{{1,5}})""", attributes, re.IGNORECASE)
    return int(found[1]) if found else 1
