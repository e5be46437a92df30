"""A book's structure as its pages show it: headings by size, weight and bookmarks, paragraphs and lists."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.bookmarks import Bookmark
from swodes.documents.pdf.extract.text_run import Emphasis
from swodes.documents.pdf.layout.lines import body_size, drop, had_room
from swodes.documents.pdf.layout.transcript import PlacedLine, Transcript
from swodes.text.labels import label_before
from swodes.text.printout import printout_structure
from swodes.text.structure import Block, Span, Structure, trimmed
from swodes.text.tables import table_cells
from swodes.text.typed_tables import with_typed_tables
from swodes.text.vocabulary import term_of

_BULLET = re.compile(r"[•▪◦●■‣♦◆►\uf0a7\uf0b7] ?(?=\S)|[-*–] (?=[^\d\s])|(?P<number>\d{1,2}[.)]) (?=[^\d\s])")
_SENTENCE_END = re.compile(r"[.!?:][)”’\"']*\Z")
_CODE = re.compile(r"(?<![\w-])\d+D(?![^\W\d])")
_UNFINISHED = re.compile(r"(?:[,:;]|[a-z][-\xad])\Z")
_LIST_MARK = re.compile(r"• ?\S+(?: [a-z(]|\Z)")
_ASIDE_END = re.compile(r"\(?[^()]{4,}\)")
_FIRST_FIGURE = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]{2}")
_NOT_LETTERS = re.compile(r"[\W_]+")
_DEEPEST_HEADING = 6


def structure_of(transcript: Transcript, bookmarks: Sequence[Bookmark]) -> Structure:
    text = transcript.text
    book = Structure(
        text,
        bold=_emphasised(transcript, Emphasis.BOLD),
        italic=_emphasised(transcript, Emphasis.ITALIC),
        scanned=transcript.scanned,
        full_lines=frozenset(_full_lines(transcript.lines)),
    )
    if printout := printout_structure(book):
        return printout
    blocks = [
        *_prose_blocks(text, transcript.lines, _Headings(book, transcript.lines, bookmarks).found),
        *(cell for number, grid in enumerate(transcript.tables) for cell in table_cells(book, grid, number)),
    ]
    return with_typed_tables(replace(book, blocks=sorted(blocks, key=attrgetter("start"))))


def _full_lines(lines: Sequence[PlacedLine]) -> Iterator[int]:
    """Yields the end of each line that has no room for the next word, and no extra space below it."""
    drops = [math.inf, *(_drop_in_column(*pair) for pair in pairwise(lines)), math.inf]
    for at, (above, below) in enumerate(pairwise(lines), 1):
        is_spaced = min(drops[at - 1], drops[at + 1]) + th.PARAGRAPH_SPACING < drops[at] < math.inf
        if not (is_spaced or had_room(above.line, below.line)):
            yield above.end


def _drop_in_column(above: PlacedLine, below: PlacedLine) -> float:
    """Returns the drop between two lines in points, or infinity if the second opens a column."""
    upper, lower = above.line.runs, below.line.runs
    distance = upper[0].base - lower[0].base if upper and lower and above.page == below.page else 0
    return distance if distance > 0 else math.inf


def _emphasised(transcript: Transcript, kind: Emphasis) -> list[Span]:
    """Returns the spans in that style. One runs on over a space, but not over the end of a line or cell."""
    spans: list[Span] = []
    flag = kind.value
    for offset, run in transcript.runs():
        for start, end in run.spans_in(flag) if run.emphasis else ():
            start, end = trimmed(transcript.text, offset + start, offset + end)
            if (
                spans
                and 0 <= start - spans[-1][1] <= 1
                and transcript.text[spans[-1][1] : start] in ("", " ")
            ):
                spans[-1] = (spans[-1][0], end)
            elif start < end:
                spans.append((start, end))
    return spans


def _letters(words: str) -> str:
    return _NOT_LETTERS.sub("", words).casefold()


def _is_part_of_block(words: str) -> bool:
    """Returns whether a line is a list's item, an aside or its end, or a field such as `Space 8`."""
    if (_LIST_MARK.match(words) and not words.isupper()) or _ASIDE_END.fullmatch(words):
        return True
    figure = _FIRST_FIGURE.search(words)
    label = label_before(words, figure.start()) if figure else None
    return bool(label and label.start == 0 and label.term and label.term.role in ("count", "detail"))


class _Headings:
    """Finds the headings. `found` maps the number of a heading's first line to its length and depth."""

    def __init__(self, book: Structure, lines: Sequence[PlacedLine], bookmarks: Sequence[Bookmark]) -> None:
        self._text, self._lines, self._bold = book.text, lines, set(book.bold)
        runs = [each.line.runs for each in lines]
        self._sizes = [round(2 * (each[0].size if len(each) == 1 else body_size(each))) / 2 for each in runs]
        # An OCR layer's sizes are its own, and may stand in a book beside real type.
        typed, scanned = (
            [run for each in runs for run in each if run.scanned is kind] for kind in (False, True)
        )
        self._least = {
            False: th.HEADING_SIZE * body_size(typed),
            True: th.SCANNED_HEADING_SIZE * body_size(scanned),
        }
        marked = dict(self._bookmarked(bookmarks))
        taken = {at for first, (count, _) in marked.items() for at in range(first, first + count)}
        others = dict(self._by_type(taken))
        depths = self._depths(marked, others)
        self.found = marked | {first: (count, depths[self._sizes[first]]) for first, count in others.items()}

    def _words(self, first: int, count: int = 1) -> str:
        return self._text[self._lines[first].start : self._lines[first + count - 1].end]

    def _is_prose(self, at: int) -> bool:
        line = self._lines[at].line
        return line.table is None and all(run.widget is None for run in line.cells[0])

    def _bookmarked(self, bookmarks: Sequence[Bookmark]) -> Iterator[tuple[int, tuple[int, int]]]:
        titles: dict[int, dict[str, int]] = {}
        for mark in bookmarks:
            titles.setdefault(mark.page, {}).setdefault(_letters(mark.title), mark.depth)
        for page, group in groupby(range(len(self._lines)), key=lambda at: self._lines[at].page):
            if page not in titles:
                continue
            # A title may also be a line of the text, so the largest line takes it.
            spelt = {
                at: _letters(self._words(at)[: th.LONGEST_HEADING + 1]) for at in group if self._is_prose(at)
            }
            taken: set[int] = set()
            for first in sorted(spelt, key=lambda at: -self._sizes[at]):
                words = ""
                for at in range(first, first + th.HEADING_ROWS):
                    if at in taken or not spelt.get(at):
                        break
                    words += spelt[at]
                    if depth := titles[page].pop(words, 0):
                        taken.update(range(first, at + 1))
                        yield first, (at + 1 - first, min(depth, _DEEPEST_HEADING))
                        break

    def _by_type(self, taken: set[int]) -> Iterator[tuple[int, int]]:
        """Yields the first line and the length of each heading that is large, or bold and alone."""
        titles = [(first, count) for first, count in self._set_off(taken) if self._is_title(first, count)]
        # Some display types print a whole book's headings in small letters.
        small = sum(self._words(first)[0].islower() for first, _ in titles)
        is_usual = small > th.SMALL_HEADINGS_SHARE * len(titles)
        return (title for title in titles if is_usual or not self._is_in_sentence(title[0]))

    def _set_off(self, taken: set[int]) -> Iterator[tuple[int, int]]:
        """Yields the first line and the length of each few large or bold lines that read as one."""
        groups: list[list[int]] = []
        for at in range(len(self._lines)):
            if (self._is_large(at) or self._is_bold(at)) and at not in taken and self._is_prose(at):
                if groups and groups[-1][-1] == at - 1 and self._reads_on(at):
                    groups[-1].append(at)
                else:
                    groups.append([at])
        for group in groups:
            if len(group) <= th.HEADING_ROWS:
                starts = [group[0], *filter(self._is_second_heading, group[1:]), group[-1] + 1]
                yield from ((first, end - first) for first, end in pairwise(starts))

    def _is_second_heading(self, at: int) -> bool:
        above, below = self._lines[at - 1].line, self._lines[at].line
        return had_room(above, below) and drop(above.runs, below.runs) > th.BROKEN_HEADING_DROP

    def _is_title(self, first: int, count: int) -> bool:
        words = self._words(first, count)
        if len(words) > th.LONGEST_HEADING or not _WORD.search(words):
            return False
        if _CODE.search(words) or _UNFINISHED.search(words) or (words[-1] == "." and words.count(" ") > 3):
            return False
        if _is_part_of_block(words):
            return False
        return self._is_large(first) or (count == 1 and self._stands_alone(first))

    def _is_in_sentence(self, at: int) -> bool:
        return at > 0 and self._words(at)[0].islower() and not _SENTENCE_END.search(self._words(at - 1))

    def _is_large(self, at: int) -> bool:
        runs = self._lines[at].line.cells[0]
        return bool(runs) and self._sizes[at] > self._least[runs[0].scanned]

    def _is_bold(self, at: int) -> bool:
        return (self._lines[at].start, self._lines[at].end) in self._bold

    def _reads_on(self, at: int) -> bool:
        above, below = self._lines[at - 1], self._lines[at]
        return (
            above.page == below.page
            and self._sizes[at - 1] == self._sizes[at]
            and 0 < drop(above.line.runs, below.line.runs) < th.LINE_DROP
            and not _CODE.search(self._words(at - 1, 2))
        )

    def _stands_alone(self, at: int) -> bool:
        """Returns whether a bold line is a title, and not a stat block's label or stressed words in a
        sentence.
        """
        words = self._words(at)
        opens = at == 0 or self._lines[at].line.parted or _SENTENCE_END.search(self._words(at - 1))
        closes = at + 1 == len(self._lines) or not self._words(at + 1)[:1].islower()
        titled = len(words) <= th.LONGEST_BOLD_HEADING and not words[0].islower() and words[-1] not in ".-"
        return bool(opens) and closes and titled and ":" not in words and term_of(words) is None

    def _depths(self, marked: dict[int, tuple[int, int]], others: dict[int, int]) -> dict[float, int]:
        """Returns each size's depth: that of its bookmarks if it mostly has them, or else the next."""
        votes: dict[float, Counter[int]] = {self._sizes[first]: Counter() for first in (*marked, *others)}
        for first, (_, depth) in marked.items():
            votes[self._sizes[first]][depth] += 1
        unmarked = Counter(self._sizes[first] for first in others)
        depths, depth, larger = {}, 0, float("inf")
        for size in sorted(votes, reverse=True):
            if votes[size].total() > unmarked[size]:
                depth, larger = votes[size].most_common(1)[0][0], size
            elif size * th.HEADING_SIZE < larger:
                depth, larger = min(depth + 1, _DEEPEST_HEADING), size
            depths[size] = depth
        return depths


def _prose_blocks(
    text: str, lines: Sequence[PlacedLine], headings: dict[int, tuple[int, int]]
) -> list[Block]:
    blocks: list[Block] = []
    ends: dict[int, int] = {}  # of the blocks that have run on, by their number
    opening: PlacedLine | None = None  # the first line of the block that is open
    skip_to = 0
    for at, placed in enumerate(lines):
        start, end = placed.start, placed.end
        if at < skip_to or start >= end:
            continue
        if placed.line.table is not None:
            opening = None
        elif at in headings:
            count, depth = headings[at]
            blocks.append(Block("heading", start, lines[at + count - 1].end, depth=depth))
            opening, skip_to = None, at + count
        elif (bullet := _BULLET.match(text, start, end)) and (
            bullet[0][0] not in "-*–0123456789"
            or opening is None
            or placed.line.parted
            or blocks[-1].kind == "item"
            or _ends_sentence(text, lines[at - 1])
        ):
            depth = 1
            if opening is not None and blocks[-1].kind == "item":
                step = placed.line.indent - opening.line.indent
                depth = max(1, blocks[-1].depth + (step > 1) - (step < -1))
            blocks.append(Block("item", bullet.end(), end, depth=depth, numbered=bool(bullet["number"])))
            opening = placed
        elif opening is None or _opens_paragraph(text, opening, lines[at - 1], placed, blocks[-1]):
            blocks.append(Block("paragraph", start, end))
            opening = placed
        else:
            ends[len(blocks) - 1] = end
    trim = ((block, trimmed(text, block.start, ends.get(at, block.end))) for at, block in enumerate(blocks))
    return [block._replace(start=start, end=end) for block, (start, end) in trim if start < end]


def _ends_sentence(text: str, line: PlacedLine) -> bool:
    return _SENTENCE_END.search(text, max(line.start, line.end - 4), line.end) is not None


def _opens_paragraph(
    text: str, opening: PlacedLine, above: PlacedLine, line: PlacedLine, block: Block
) -> bool:
    if line.line.parted:
        return True
    if not _ends_sentence(text, above) or text[line.start].islower():
        return False
    indent, before = line.line.indent, above.line.indent
    if block.kind == "item":
        hangs = indent > opening.line.indent and (above is opening or indent == before)
        return not hangs
    return indent > before or (indent == before > 0 and above is opening)
