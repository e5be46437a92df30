"""A converted text, Markdown or wiki book, set as a PDF from its structure."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import IntFlag
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

from swodes.documents.pdf.write.patches import inferred_code
from swodes.printing.pages import Printed, print_layout
from swodes.reading.findings import Edit, Finding
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB
from swodes.text.structure import Block, Span, Structure, covers

MOST_BOOK = 3 * MB  # of text; typst holds every page in memory

_CONTENTS_HEADINGS, _CONTENTS_LETTERS = 4, 8000  # a book with fewer of either has no contents
_CONTENTS_ENTRIES = 200  # deeper headings are listed only while they stay within this
_MOST_COLUMNS = 24
_LEAD_IN = 200  # characters; a shorter paragraph stays on the page of what it introduces
_KEY_GAP = 40  # characters from a field's key to its value
_WRAPPED_LINE = 35  # characters; a shorter line was ended on purpose
_FULL_LINE = 65  # a longer one may have been wrapped even if it opens with a label
_SPACES = re.compile(r"[ \t]{2,}|\t")
_EMOJI = re.compile("[\U0001f300-\U0001faff]")
# The private-use letters are a symbol font's, in text that was copied from a PDF.
_STAND_INS = dict.fromkeys(range(0xF020, 0xF100), "•") | {0x2705: "✓", 0x274C: "✗", 0xFE0F: "", 0: ""}
_LINE_BREAK = re.compile(r"(?:(?<![^\S\n])[^\S\n]++)?\n\s*")
_LABEL = re.compile(r"[^\s:.,][^:.,\n]{0,32}:|[A-Z]{4,} ?\d")
_ITEM_NUMBER = re.compile(r"(\d{1,4})[.)][ \t*_]*\Z")
_ORIGINAL = re.compile(r" \[[^\]]*\]\Z")  # as an edit shows it
_WORD = re.compile(r"[^\W\d_]+")


class _Style(IntFlag):
    """The layout knows these by their numbers."""

    BOLD = 1
    ITALIC = 2
    NUMBER = 4
    ORIGINAL = 8
    DOUBT = 16


_Text = list[tuple[str, int]]


def text_book(structure: Structure, findings: Sequence[Finding], *, title: str, paper: str = "a4") -> Printed:
    """`title` is used unless the book opens with a heading that stands above all the others."""
    if len(structure.text) > MOST_BOOK:
        raise SwodesError(
            f"This text is past the limit of {MOST_BOOK // MB} MB for a PDF. Split it into parts."
        )
    setter, blocks = _Setter(structure, findings), list(structure.blocks)
    heading: _Text = [(title, 0)]
    depths = [block.depth for block in blocks if block.kind == "heading"]
    if blocks and blocks[0].kind == "heading" and depths[0] < min(depths[1:], default=99):
        heading, depths = setter.text_of(blocks.pop(0)), depths[1:]
    levels = {depth: level for level, depth in enumerate(sorted(set(depths)), 1)}
    listed = [sum(levels[depth] <= level for depth in depths) for level in (1, 2, 3)]
    has_contents = len(depths) >= _CONTENTS_HEADINGS and len(structure.text) >= _CONTENTS_LETTERS
    data = {
        "title": heading,
        "name": "".join(text for text, _ in heading),
        "contents": max(1, bisect_right(listed, _CONTENTS_ENTRIES)) if has_contents else 0,
        # A guessed heading is often only a short line, so it is set smaller unless it is a chapter's.
        "smaller": int(structure.guessed and 1 not in levels),
        "converted": any(finding.edits for finding in findings),
        "doubts": any(finding.doubt for finding in findings),
        "blocks": _spaced(list(setter.blocks(blocks, levels))),
    }
    printed = print_layout("text_book", data, paper)
    if _EMOJI.search(structure.text):
        return Printed(printed.pdf, (*printed.warnings, "Emoji are left out, since the fonts lack them."))
    return printed


def _spaced(blocks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The blocks, marked where one `leads` into the next and where the next follows it `close`."""
    for block, following in pairwise([*blocks, {"kind": None}]):
        parts = block.get("text", ())
        words = "".join(text for text, _ in parts)
        lists, is_item = following["kind"] == "item", block["kind"] == "item"
        bold = [bool(style & _Style.BOLD) for _, style in parts]
        if is_item:  # a bold item may be the title of the lines under it, as a weapon's name is
            block["leads"] = following["kind"] == "paragraph" and len(words) < _FULL_LINE and bold[0]
        elif "\n" in words:
            block["leads"] = lists and (words.endswith(":") or bold[-1])
        else:
            block["leads"] = len(words) < _LEAD_IN and (lists or all(bold))
        block["close"] = block["leads"] or (is_item and lists)
    return blocks


class _Setter:
    """Turns blocks into the layout's data, with the findings' edits made."""

    def __init__(self, book: Structure, findings: Sequence[Finding]) -> None:
        self._book = book
        self._edits = [(edit, finding) for finding in findings for edit in finding.edits]
        self._doubts = [(finding.start, finding.end) for finding in findings if finding.doubt]
        spans: Sequence[Span] = (*book.bold, *book.italic, *self._doubts)
        self._cuts = sorted({offset for span in spans for offset in span})

    def blocks(self, blocks: Sequence[Block], levels: dict[int, int]) -> Iterator[dict[str, object]]:
        counts: dict[int, int] = {}  # of the numbered items so far, at each depth
        for table, group in groupby(blocks, key=lambda block: block.table if block.kind == "cell" else None):
            if table is not None:
                yield self._table(list(group))
                continue
            for block in group:
                counts = {
                    depth: n for depth, n in counts.items() if block.kind == "item" and depth <= block.depth
                }
                text = self.text_of(block)
                if block.kind == "rule":
                    yield {"kind": "rule"}
                elif not any(words.strip() for words, _ in text):
                    continue
                elif block.kind == "heading":
                    yield {"kind": "heading", "text": text, "level": levels[block.depth]}
                elif block.kind == "item":
                    marker = self._marker(block, counts)
                    yield {"kind": "item", "text": text, "depth": min(block.depth, 6), "marker": marker}
                elif block.kind == "field" and block.headers:
                    yield {"kind": "field", "text": [(f"{self._key(block)}: ", _Style.BOLD), *text]}
                else:
                    kind = "preformatted" if block.preformatted else "quote" if block.quoted else block.kind
                    yield {"kind": kind, "text": text}

    def _key(self, field: Block) -> str:
        """A key may be converted too, as Character Points is."""
        key = field.headers[0]
        start = self._book.text.rfind(key, max(0, field.start - len(key) - _KEY_GAP), field.start)
        if start < 0:
            return key
        return "".join(words for words, _ in self.text_of(Block("field", start, start + len(key))))

    def _marker(self, item: Block, counts: dict[int, int]) -> str:
        """A list keeps its own numbers, unless they repeat, as Markdown allows."""
        if not item.numbered:
            return "•" if item.depth % 2 else "–"
        printed = _ITEM_NUMBER.search(self._book.text, max(0, item.start - 12), item.start)
        following = counts.get(item.depth, 0) + 1
        counts[item.depth] = max(following, int(printed[1])) if printed else following
        return f"{counts[item.depth]}."

    def _table(self, cells: Sequence[Block]) -> dict[str, object]:
        used = sorted({cell.column for cell in cells if not cell.is_title}) or [0]
        rows = [list(row) for _, row in groupby(cells, key=lambda cell: cell.row)]
        if len(used) > _MOST_COLUMNS:  # no page is wide enough, so each row becomes a line
            lines = [
                [part for cell in row for part in (*self.text_of(cell), (" | ", 0))][:-1] for row in rows
            ]
            return {"kind": "paragraph", "text": [part for line in lines for part in (*line, ("\n", 0))][:-1]}
        laid = []
        for row in rows:
            places = [0 if cell.is_title else bisect_left(used, cell.column) for cell in row]
            parts: list[tuple[_Text, int]] = [([], 1)] * places[0]
            for cell, (start, limit) in zip(row, pairwise([*places, len(used)]), strict=True):
                end = limit if cell.is_title else min(limit, bisect_left(used, cell.column + cell.columns))
                parts += [(self.text_of(cell), max(1, end - start))] + [([], 1)] * (
                    limit - max(end, start + 1)
                )
            laid.append({"header": row[0].is_header, "title": row[0].is_title, "cells": parts})
        return {"kind": "table", "columns": len(used), "rows": laid}

    def text_of(self, block: Block) -> _Text:
        """A block's words in their styles. Lines that were only wrapped are joined."""
        parts = list(self._styled(block))
        whole = "".join(text for text, _ in parts).replace("\r", "\0")
        letters = list(whole)
        if not block.preformatted:
            self._reflow(whole.replace("\0", " "), letters)
        text: _Text = []
        at = 0
        for style, group in groupby(parts, key=itemgetter(1)):
            length = sum(len(words) for words, _ in group)
            words = _EMOJI.sub("", "".join(letters[at : at + length]).translate(_STAND_INS))
            text.append((words.expandtabs(4) if block.preformatted else _SPACES.sub(" ", words), style))
            at += length
        if text and not block.preformatted:
            text[0] = (text[0][0].lstrip(), text[0][1])
        return [part for part in text if part[0]]

    def _styled(self, block: Block) -> Iterator[tuple[str, int]]:
        at = block.start
        first = bisect_left(self._edits, at, key=lambda pair: pair[0].end - 1)
        last = bisect_left(self._edits, block.end, key=lambda pair: pair[0].start)
        for edit, finding in self._edits[first:last]:
            if covers(self._book.markup, edit.start):
                continue
            yield from self._unchanged(at, edit.start)
            if edit.start >= block.start or self._book.block_at(edit.start) is None:
                yield from self._changed(edit, finding)
            at = edit.end
        yield from self._unchanged(at, block.end)

    def _unchanged(self, start: int, end: int) -> Iterator[tuple[str, int]]:
        cuts = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]
        for low, high in pairwise([start, *cuts, end]) if start < end else ():
            yield self._book.shown(low, high), self._style_at(low)

    def _changed(self, edit: Edit, finding: Finding) -> Iterator[tuple[str, int]]:
        style = self._style_at(edit.end - 1)
        shown = _ORIGINAL.search(edit.text)
        words = edit.text[: shown.start()] if shown else edit.text
        yield words, style | _Style.NUMBER * words[-1:].isdigit()
        if shown:
            yield shown[0].replace(" ", "\xa0", 1), _Style.ORIGINAL
        elif code := inferred_code(self._book.text, edit, finding):
            yield f"\xa0[{code}]", _Style.ORIGINAL

    def _style_at(self, offset: int) -> int:
        kinds = (
            (_Style.BOLD, self._book.bold),
            (_Style.ITALIC, self._book.italic),
            (_Style.DOUBT, self._doubts),
        )
        return sum(style for style, spans in kinds if covers(spans, offset))

    def _reflow(self, text: str, letters: list[str]) -> None:
        """Change each line break among the `letters` of `text` to one break, a space or nothing."""
        breaks = list(_LINE_BREAK.finditer(text))
        lines = _LINE_BREAK.split(text)
        longest = max(map(len, lines))
        for found, (above, below) in zip(breaks, pairwise(lines), strict=True):
            start, end = found.span()
            letters[start:end] = [""] * (end - start)
            if above[-2:-1].isalpha() and above[-1] in "-\xad" and below[:1].islower():
                # The hyphen stays unless the book spells the word without one elsewhere.
                word = _WORD.findall(above)[-1] + _WORD.findall(below)[0]
                if above[-1] == "\xad" or word.lower() in self._words:
                    letters[start - 1] = ""
            else:
                letters[start] = " " if _is_wrapped(above, below, longest) else "\n"

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self._book.text.lower()))


def _is_wrapped(above: str, below: str, longest: int) -> bool:
    """Whether a line ended only for lack of room. A stat block's lines must stay apart."""
    if len(above) < _WRAPPED_LINE or _LABEL.match(below):
        return above.endswith(",") and below[:1].islower()
    full = len(above) + len(below.partition(" ")[0]) >= 0.85 * longest
    prose = not _LABEL.match(above) or (len(above) >= _FULL_LINE and above[-1].isalpha())
    return below[:1].islower() or above.endswith(",") or (full and longest < 2 * _FULL_LINE and prose)
