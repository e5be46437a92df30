"""RTF. Only text changes: control words, groups and pictures stay byte for byte.

The libraries for RTF give its bare text, with no styles and no offsets, so its tokens are read here.
"""

import codecs
import re
from collections.abc import Sequence
from typing import NamedTuple

from swodes.documents.decoding import Decoded
from swodes.documents.office.styles import heading_depth
from swodes.documents.rtf_tables import TABLE_WORDS, RowShapes
from swodes.documents.source_map import SourceMap, SplicedDocument, check_nesting, check_pieces
from swodes.documents.zip_file import DAMAGED
from swodes.reading.findings import Edit, Finding, Place
from swodes.reading.places import Lines
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB
from swodes.text.structure import Block, Span

MOST_RTF = 200 * MB  # its pictures are spelt out in it, at two characters a byte

_TOKEN = re.compile(
    r"""(?P<text>[^\\{}\r\n]++)
      | \\(?P<word>[a-zA-Z]{1,32})(?P<number>-?[0-9]{1,10})?[ ]?
      | (?P<bytes>(?:\\'[0-9a-fA-F]{2})++)
      | (?P<brace>[{}])
      | \\(?P<symbol>\r\n|.)""",
    re.VERBOSE | re.DOTALL,
)
_IN_GROUP = re.compile(r"\\bin([0-9]{1,10}) ?|\\.|[{}]", re.DOTALL)
_ONE_CHARACTER = re.compile(r"[\r\n]*+(?:\\'[0-9a-fA-F]{2}|[^\\{}])")
_STYLE = re.compile(r"\\s([0-9]{1,5})\b[^{};]{0,2000}? ([^\\{};]{1,60});")
_FONT = re.compile(r"\\f([0-9]{1,5})\b[^{};]{0,100}?\\fcharset([0-9]{1,3})")
_PICTURE = re.compile(r"\\(?:png|jpeg)blip")
_HEX = re.compile(r"(?:[0-9a-fA-F]{2}[\r\n]*+){16,}+")
_CONTROL_WORD_END = re.compile(r"\\[a-zA-Z]+(?:-?[0-9]+)?\Z")

_CHARACTERS = {
    **{"tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "emspace": " ", "enspace": " "},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"~": "\xa0", "-": "\xad", "_": "-", "\\": "\\", "{": "{", "}": "}"},
}
_CHARSETS = {77: "mac-roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "big5", 161: "cp1253"}
_CHARSETS |= {162: "cp1254", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 238: "cp1250"}
_SYMBOL_FONT = 2
_SYMBOLS = str.maketrans("-\xb4\xb7", "−×•")
_WIDE_SYMBOLS = str.maketrans("\uf02d\uf02b\uf0b4\uf0b7", "−+×•")  # the same font's, as Unicode
# Groups that hold no text of the book. So does any other that opens with \*.
_SKIPPED = {
    *(
        "fonttbl",
        "colortbl",
        "stylesheet",
        "info",
        "pict",
        "nonshppict",
        "object",
        "fldinst",
        "shprslt",
        "sp",
    ),
    *("listtable", "listoverridetable", "listtext", "pntext", "revtbl", "xe", "tc", "nonesttables"),
}
_ASIDES = {
    "footnote",
    "annotation",
    "shptxt",
    *(part + side for part in ("header", "footer") for side in ("", "l", "r", "f")),
}
_ENTERED = {*_ASIDES, "shppict", "shpinst"}
_SWITCHES = {
    "b": "bold",
    "i": "italic",
    "super": "raised",
    "v": "hidden",
    "deleted": "hidden",
    "intbl": "in_table",
}
_TWIPS_PER_INDENT, _MOST_INDENT = 280, 8


class _Format(NamedTuple):
    """What a group inherits from the one around it."""

    bold: bool = False
    italic: bool = False
    raised: bool = False
    hidden: bool = False
    charset: int = 0
    stand_ins: int = 1  # how many characters follow each \u, for readers that lack Unicode
    heading: int = 0
    list_depth: int = 0
    indent: int = 0
    in_table: bool = False


class RichText(SplicedDocument):
    suffix = ".rtf"

    def __init__(self, data: bytes) -> None:
        if len(data) > MOST_RTF:
            raise SwodesError(f"is past the limit of {MOST_RTF // MB} MB of RTF. Save it as .docx.")
        check_pieces(data.count(b"\\") // 4)
        source = data.decode("latin-1")
        super().__init__(Decoded(source, source, "latin-1", ""), _Reader(source).map)
        self._text_lines = Lines(self.text)

    def place(self, offset: int) -> Place:
        """Returns a place whose line is that of `-o book.txt`, as no program shows the file's own."""
        return Place(super().place(offset).key, self._text_lines.place(offset).line)

    def in_source(self, finding: Finding) -> Finding:
        return finding

    def picture(self, name: str) -> bytes | None:
        """Returns a picture's bytes. Its name is where its data begins."""
        data = _HEX.match(self.source.text, int(name)) if name.isdecimal() else None
        return bytes.fromhex(data[0]) if data else None

    def write(self, findings: Sequence[Finding]) -> bytes:
        edits: list[Edit] = []
        for edit in self.source_edits(findings, _escaped):
            if edits and edits[-1].end == edit.start:
                last = edits.pop()
                edit = Edit(last.start, edit.end, last.text + edit.text)
            edits.append(edit)
        # New text must not run into a control word before it, as \b and 7 would.
        text = self.source.text
        touches = (_CONTROL_WORD_END.search(text, max(edit.start - 50, 0), edit.start) for edit in edits)
        return self.spliced(
            edit._replace(text=f" {edit.text}") if word else edit
            for edit, word in zip(edits, touches, strict=True)
        )


def _escaped(text: str, _at: int) -> str:
    def spelt(letter: re.Match[str]) -> str:
        if letter[0] in "\\{}":
            return f"\\{letter[0]}"
        units = memoryview(letter[0].encode("utf-16", "replace")[2:]).cast("h")
        return "{\\uc0" + "".join(f"\\u{unit}" for unit in units) + "}"

    return re.sub(r"[\\{}]|[^\0-\x7f]", spelt, text)


class _Reader:
    """Lays the text out as lines, and tables as lines of tabs."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.map: SourceMap[Span] = SourceMap()
        self.codec = "cp1252"
        self.charsets: dict[int, int] = {}  # by font
        self.headings: dict[int, int] = {}  # by style
        self.asides: list[int] = []  # where each note, text box, header and footer starts
        self.start: int | None = None  # of the open paragraph
        self.marker = ""  # its bullet or number
        self.rows: list[list[Span]] = []
        self.shapes = RowShapes()
        self.cell: int | None = None  # where the open one starts
        self.stack = [_Format()]
        self._group(source.index("{") + 1)
        for start in self.asides:  # which may add more
            self.map.gap("\n")
            self._group(start)

    def _group(self, at: int) -> None:
        """Reads on to the end of the group that is open at this offset."""
        self.stack = [_Format()]
        while token := _TOKEN.search(self.source, at):
            at = token.end()
            if token["brace"] == "{":
                check_nesting(len(self.stack) + 1)
                self.stack.append(self.stack[-1])
            elif token["brace"] and len(self.stack) == 1:
                self._end_paragraph()
                self._end_table()
                return
            elif token["brace"]:
                self.stack.pop()
            elif token["text"] or token["bytes"]:
                self._letters(token)
            else:
                at = self._control(token)
        raise SwodesError(DAMAGED)

    def _letters(self, token: re.Match[str]) -> None:
        charset = self.stack[-1].charset
        spelt = (
            token["text"].encode("latin-1") if token["text"] else bytes.fromhex(token[0].replace("\\'", ""))
        )
        text = spelt.decode(_CHARSETS.get(charset, self.codec), "replace")
        text = text.translate(_SYMBOLS) if charset == _SYMBOL_FONT else text
        if token["bytes"] and len(text) == len(spelt):
            for index, letter in enumerate(text):
                self._put(letter, (token.start() + 4 * index, token.start() + 4 * index + 4))
        else:
            self._put(text, token.span())

    def _control(self, token: re.Match[str]) -> int:
        """Acts on a control word or symbol, and returns where to read on."""
        word, number, at = token["word"] or token["symbol"], int(token["number"] or 1), token.end()
        if word == "*":
            following = _TOKEN.search(self.source, at)
            return at if following and following["word"] in _ENTERED else self._group_end(at)
        if word in _SKIPPED or word in _ASIDES:
            end = self._group_end(at)
            self._note_group(word, at, end)
            return end
        if word == "bin":
            return at + max(number, 0)
        if word == "u":
            for _ in range(min(self.stack[-1].stand_ins, 9)):
                at = stand_in.end() if (stand_in := _ONE_CHARACTER.match(self.source, at)) else at
            code = number % 0x10000
            self._put(
                "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code).translate(_WIDE_SYMBOLS),
                (token.start(), at),
            )
        elif word in _CHARACTERS:
            self._put(_CHARACTERS[word], token.span())
        elif word in ("par", "sect", "page", "nestrow", "\n", "\r", "\r\n"):
            self._end_paragraph()
        elif word in ("line", "nestcell"):
            self.map.gap("\n" if word == "line" else "\t")
        elif word in ("cell", "row"):
            self._end_cell() if word == "cell" else self._end_row()
        elif word in TABLE_WORDS:
            self.shapes.note(word, number)
        elif word == "ansicpg":
            self.codec = _codec(number)
        else:
            self.stack[-1] = self._formatted(word, number)
        return at

    def _formatted(self, word: str, number: int) -> _Format:
        now = self.stack[-1]
        if word in _SWITCHES:
            return now._replace(**{_SWITCHES[word]: bool(number)})
        match word:
            case "plain":
                return now._replace(bold=False, italic=False, raised=False, hidden=False, charset=0)
            case "pard":
                return now._replace(heading=0, list_depth=0, indent=0, in_table=False)
            case "nosupersub":
                return now._replace(raised=False)
            case "f":
                return now._replace(charset=self.charsets.get(number, 0))
            case "uc":
                return now._replace(stand_ins=number)
            case "s":
                return now._replace(heading=self.headings.get(number, 0))
            case "outlinelevel":
                return now._replace(heading=number + 1 if 0 <= number < 9 else 0)
            case "ilvl":
                return now._replace(list_depth=min(max(number, 0), _MOST_INDENT))
            case "li":
                return now._replace(indent=min(number // _TWIPS_PER_INDENT, _MOST_INDENT))
        return now

    def _group_end(self, at: int) -> int:
        """Returns the offset of the brace that closes the open group."""
        depth = 0
        while found := _IN_GROUP.search(self.source, at):
            at = found.end() + int(found[1] or 0)
            depth += (found[0] == "{") - (found[0] == "}")
            if depth < 0:
                return found.start()
            check_nesting(len(self.stack) + depth)
        raise SwodesError(DAMAGED)

    def _note_group(self, word: str, start: int, end: int) -> None:
        """Keeps what is needed from a group that is not read as text."""
        source = self.source
        if word in _ASIDES:
            self.map.spend(1 + (end - start) // 100)
            self.asides.append(start)
        elif word == "fonttbl":
            self.charsets = {int(font): int(charset) for font, charset in _FONT.findall(source, start, end)}
        elif word == "stylesheet":
            named = _STYLE.findall(source, start, end)
            self.headings = {int(style): heading_depth(name.strip()) or 0 for style, name in named}
        elif word in ("listtext", "pntext"):
            self.marker = "1" if re.search(r"(?:^|[ }])[0-9a-zA-Z]{1,4}[.)]", source[start:end]) else "•"
        elif word == "pict" and _PICTURE.search(source, start, end):
            after_words = max(source.rfind("}", start, end), source.rfind(" ", start, end), start)
            if data := _HEX.search(source, after_words, end):
                self.map.layout.add_picture(self.map.length, str(data.start()))

    def _put(self, text: str, origin: Span) -> None:
        now, text_map = self.stack[-1], self.map
        if now.hidden:
            return
        if self.start is None:
            self._start_paragraph()
        if now.raised and text[:1].isdigit():
            text_map.gap("^")  # or a note's number would join the code before it
        start = text_map.length
        text_map.run(text, origin)
        text_map.layout.add_style(start, text_map.length, bold=now.bold, italic=now.italic)

    def _start_paragraph(self) -> None:
        now = self.stack[-1]
        if not now.in_table:
            self._end_table()
            self.map.gap("  " * (now.list_depth if self.marker else now.indent))
        elif self.cell is None:
            self._start_cell()
        self.start = self.map.length

    def _end_paragraph(self, ending: str = "\n") -> None:
        now, end = self.stack[-1], self.map.length
        if self.start is not None:
            block = Block("paragraph", self.start, end)
            if now.heading:
                block = block._replace(kind="heading", depth=min(now.heading, 6))
            elif self.marker:
                block = block._replace(kind="item", depth=now.list_depth + 1, numbered=self.marker == "1")
            self.map.layout.blocks.append(block)
        elif not now.in_table and ending:
            self._end_table()
        self.map.gap(ending if self.cell is not None or not self.rows else "")
        self.start, self.marker = None, ""

    def _start_cell(self) -> None:
        self.rows = self.rows or [[]]
        self.map.gap("\t" if self.rows[-1] else "")
        self.cell = self.map.length

    def _end_cell(self) -> None:
        if self.cell is None:
            self._start_cell()
        self._end_paragraph("")
        self.rows[-1].append((self.cell or 0, self.map.length))
        self.cell = None

    def _end_row(self) -> None:
        if self.cell is not None:
            self._end_cell()
        if self.rows:
            self.map.gap("\n")
            self.shapes.end_row()
            self.rows.append([])

    def _end_table(self) -> None:
        if self.rows:
            self.map.end_line()
            self.map.layout.grids.append(self.shapes.end_table(self.rows))
        self.rows, self.cell = [], None


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"
