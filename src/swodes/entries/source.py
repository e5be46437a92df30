"""A book as the lifter reads it: its blocks' text without markup, with the findings in place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter, itemgetter
from unicodedata import normalize

from swodes.entries.excerpt import Code, Excerpt
from swodes.reading.findings import Finding
from swodes.text.structure import Block, Span, Structure
from swodes.text.vocabulary import fold

_ORDINARY = bytes(range(32, 127)) + b"\n\t"
_LIGATURES = re.compile("[ﬀ-ﬄ]")
# Each is the text without which its pattern is not tried, the pattern, and what takes its place.
_TIDYING = (
    ("\r", re.compile(r"\r\n?"), "\n"),
    ("\xad", re.compile(r"\xad\s*"), ""),
    ("\n>", re.compile(r"\n(?:> ?)+"), "\n"),
    ("\0", re.compile("\0"), ""),
    ("__", re.compile(r"__++"), " "),
    ("....", re.compile(r"\.\.\.\.++"), " "),
    ("  ", re.compile(r"  (?<=[^ \n]  ) *"), " "),
)
_EMPTY_LINE = re.compile(r"\n[ \t\r>]*\n")
_SIGNS = {"level": "#", "bonus": "±"}
_FEW = 20
_START = attrgetter("start")


class Source:
    """Offsets are in `text`, unless they are called origins, which are the book's. Make one for each book."""

    def __init__(self, structure: Structure, findings: Sequence[Finding]) -> None:
        self.structure = structure
        self.blocks: list[Block] = []  # the book's, at their offsets here
        self.rules: list[int] = []  # where the text after each rule starts
        self._book = Structure(_replaced(structure.text, _plain), markup=structure.markup)
        self._found = [code for finding in findings for code in _codes(finding)]
        self._pieces, self._codes, self._length = list[str](), list[Code](), 0
        self._starts, self._origins = [0], [0]  # of each piece
        self._add_blocks()
        self.text = "".join((*self._pieces, "\n"))
        self.shape = _shape(self.text, self._codes)
        self.all = Excerpt(self.text, self.shape, self._codes)
        self.headings = [block for block in self.blocks if block.kind == "heading" and not structure.guessed]
        self.marks: dict[int, str] = {
            block.start: block.kind for block in self.blocks if block.kind == "item"
        }
        self.marks |= {heading.start: heading.kind for heading in self.headings}

    def offset(self, origin: int) -> int:
        first, start = self._by_origin[bisect_right(self._by_origin, origin, key=itemgetter(0)) - 1]
        following = bisect_right(self._starts, start)
        end = self._starts[following] if following < len(self._starts) else self._length
        return min(start + len(_tidy(self._book.text[first:origin])), end)

    def origin(self, offset: int) -> int:
        index = bisect_right(self._starts, offset) - 1
        first, wanted = self._origins[index], offset - self._starts[index]
        origin = first + wanted
        for _ in range(8):  # each pass makes up for what tidying took out of the last
            origin += wanted - len(_tidy(self._book.text[first:origin]))
        return min(origin, len(self._book.text))

    @cached_property
    def bold(self) -> list[Span]:
        return [(self.offset(start), self.offset(end)) for start, end in self.structure.bold]

    def bold_end(self, offset: int) -> int:
        """Where the bold run that holds the offset ends; the offset itself if it is not bold."""
        index = bisect_right(self.bold, offset, key=itemgetter(0)) - 1
        return max(offset, self.bold[index][1]) if index >= 0 else offset

    def rule_after(self, offset: int) -> int:
        index = bisect_right(self.rules, offset)
        return self.rules[index] if index < len(self.rules) else len(self.text)

    def headings_in(self, start: int, end: int) -> list[Block]:
        low, high = (bisect_left(self.headings, at, key=_START) for at in (start, end))
        return self.headings[low:high]

    def titles_in(self, start: int, end: int) -> list[str]:
        return [self.shape[heading.start : heading.end] for heading in self.headings_in(start, end)]

    def line(self, start: int, end: int) -> Excerpt:
        """The text between two offsets, on one line."""
        found = self.all[start:end]
        return Excerpt(
            found.text.replace("\n", " "), found.shape.replace("\n", " "), found.codes, start
        ).strip()

    @cached_property
    def _by_origin(self) -> list[tuple[int, int]]:
        return sorted(zip(self._origins, self._starts, strict=True))

    def _add_blocks(self) -> None:
        text, last = self._book.text, Block("rule", 0, 0)
        for block in self._in_reading_order():
            if block.kind in ("rule", "picture"):
                last = block if block.kind == "rule" else last
                continue
            broken = text.endswith("\xad", 0, last.end) and text[block.start : block.start + 1].islower()
            if not broken:
                self._add(self._separator(last, block), last.end)
            if last.kind == "rule" or (last.path and block.path and last.path[0] != block.path[0]):
                self.rules.append(self._length)
            start = self._length
            self._add_text(block.start, block.end)
            self.blocks.append(Block(block.kind, start, self._length, *block[3:]))
            last = block

    def _in_reading_order(self) -> Iterator[Block]:
        """In PDF text, a line of the next column may come between the halves of a word."""
        text, blocks = self._book.text, list(self.structure.blocks)
        for at in range(1, len(blocks) - 1) if self.structure.guessed else ():
            before, between, after = blocks[at - 1 : at + 2]
            short = text.endswith("\xad", 0, before.end) and between.end - between.start < 60
            if (
                short
                and text[after.start : after.start + 1].islower()
                and not text[between.start : between.end][:1].islower()
            ):
                blocks[at : at + 2] = after, between
        return iter(blocks)

    def _separator(self, last: Block, block: Block) -> str:
        text = self._book.text
        if block.kind == last.kind == "cell" and block.table == last.table:
            return "\n"
        gap = text[max(0, block.start - 80, min(last.end, block.start - 1)) : block.start]
        margin = gap.rpartition("\n")[2]
        indent = len(margin) - len(margin.lstrip(" \t"))
        indent = max(indent, 2 * block.depth - 2) if block.kind == "item" else indent
        wrapped = " " * (gap[:1] == " " and self.structure.guessed)  # as a full line of PDF text ends
        return (
            wrapped + ("\n\n" if _EMPTY_LINE.search(gap) or last.end > block.start else "\n") + " " * indent
        )

    def _add_text(self, start: int, end: int) -> None:
        first, last = bisect_left(self._found, (start,)), bisect_left(self._found, (end,))
        start = max(start, self._found[first - 1].end) if first else start
        if first == last and not self._book.markup:  # as most of a long text's paragraphs are
            self._add(_tidy(self._book.text[start:end]), start)
            return
        for code in (*self._found[first:last], None):
            for origin, piece in self._book.pieces(start, code.start if code else end):
                self._add(_tidy(piece), origin)
            if code:
                printed = self._book.shown(code.start, code.end)
                printed = printed if printed.isalnum() else re.sub(r"\s+", " ", _tidy(printed)) or "?"
                self._codes.append(Code(self._length, self._length + len(printed), *code[2:]))
                self._add(printed, code.start)
                start = code.end

    def _add(self, piece: str, origin: int) -> None:
        if piece[:1] == " " and self._pieces and self._pieces[-1][-1] == " " and piece[1:2] != "\n":
            piece, origin = piece[1:], origin + 1
        if piece:
            self._pieces.append(piece)
            self._starts.append(self._length)
            self._origins.append(origin)
            self._length += len(piece)


def _codes(finding: Finding) -> Iterator[Code]:
    """A number of points takes in its label, which must stay readable, so each of its edits is a code."""
    if finding.kind in ("points", "budget") and finding.edits:
        yield from (Code(start, end, finding, text) for start, end, text in finding.edits)
    elif finding.cue != "ignored" and finding.kind != "points":
        yield Code(finding.start, finding.end, finding, finding.replacement.replace("**", ""))


def _tidy(piece: str) -> str:
    for sign, pattern, replacement in _TIDYING:
        if sign in piece:
            piece = pattern.sub(replacement, piece)
    return (
        piece if piece.isascii() else _LIGATURES.sub(lambda joined: fold(joined[0]), normalize("NFC", piece))
    )


def _plain(character: str) -> str:
    """One character for an odd one. In PDF text, private-use characters are bullets."""
    if character in "■▪●◦‣►□" or "\ue000" <= character <= "\uf8ff":
        return "•"
    if character in "\v\f\u2028\u2029":
        return "\n"
    if character in "\ufeff\u200b":
        return "\0"
    return character if character.isprintable() or character in "\r\xad\u200d" else " "


def _unaccented(character: str) -> str:
    letter = fold(character) if character.isalpha() else character
    if character in "±¤" or len(letter) != 1:
        return "_" if character in "±¤" else character
    return (
        letter.upper()
        if character.isupper() and letter.isascii()
        else letter
        if letter.isascii()
        else character
    )


def _replaced(text: str, replace: Callable[[str], str]) -> str:
    # Deleting bytes is many times quicker than searching a whole book for a class of characters.
    rare = set(text.encode(errors="surrogatepass").translate(None, _ORDINARY).decode(errors="surrogatepass"))
    changed = {old: new for old in sorted(rare) if (new := replace(old)) != old}
    if len(changed) > _FEW:
        return text.translate(str.maketrans(changed))
    for old, new in changed.items():
        text = text.replace(old, new)
    return text


def _shape(text: str, codes: Sequence[Code]) -> str:
    plain = _replaced(text, _unaccented).replace("#", "_")
    pieces, at = list[str](), 0
    for start, end, finding, converted in codes:
        if finding.kind in ("level", "bonus", "amount") or not converted[:1].isalpha() or not finding.edits:
            if finding.kind == "level":  # the second code of a range may take in the dash before it
                start = min(end - 1, end - len(plain[start:end].lstrip(" -–—/")))
            pieces += (plain[at:start], _SIGNS.get(finding.kind, "¤") * (end - start))
            at = end
    return "".join((*pieces, plain[at:]))
