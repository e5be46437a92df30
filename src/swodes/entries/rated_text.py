"""A book's shown text with its findings in place, which is what entries are found in."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from swodes.entries.excerpt import Excerpt, Rating, without_masks
from swodes.reading.findings import Finding
from swodes.text.cleaning import rare_characters, replace_characters
from swodes.text.shown import ShownText
from swodes.text.structure import Block, Span
from swodes.text.vocabulary import fold

_MASKS = {"level": "#", "bonus": "±"}
_QUOTE_MARKS = re.compile(r"\n(?:> ?)+")
# A raised figure, as every format writes one. After a unit of length or "x 10" it is a power.
_NOTE_MARK = re.compile(r"\^(?<![ 0-9]m\^)(?<![ 0-9][ck]m\^)(?<![x×] 10\^)(?<![x×]10\^)[0-9]{1,3}(?![0-9])")
_TYPED_BULLET = re.compile(r"\n[-+–*](?= [^\W\d])")
_START = attrgetter("start")
_LONGEST_ASIDE = 300


class RatedText:
    """The printed lines of a shown text, at its offsets, with only white space between its blocks.

    Each block starts a line, even a table's cell. `shape` is as an excerpt's is.
    """

    def __init__(self, shown: ShownText, findings: Sequence[Finding]) -> None:
        self.shown = shown
        self.blocks = [block for block in shown.blocks if block.kind not in ("rule", "picture")]
        self.text = _without_marks(_without_syntax(_unwrapped(shown), self.blocks))
        self.ratings = [rating for finding in findings for rating in _ratings(shown, finding)]
        self.shape = _shape(self.text, self.ratings)
        self.whole = Excerpt(self.text, self.shape, self.ratings)
        # Plain text states no headings, and a guess at one is too weak to end or name an entry.
        self.headings = [] if shown.guessed else [block for block in self.blocks if block.kind == "heading"]
        items = (block for block in self.blocks if block.kind == "item")
        self.marks: dict[int, str] = {block.start: block.kind for block in (*items, *self.headings)}
        self._rules = _rules(shown.blocks)

    def line(self, start: int, end: int) -> Excerpt:
        """Returns the text between two offsets, on one line."""
        return self.whole[start:end].on_one_line()

    def line_start(self, offset: int) -> int:
        return self.shape.rfind("\n", 0, offset) + 1

    def lines_above(self, offset: int, floor: int) -> Iterator[Span]:
        """Yields the whole lines between `floor` and the line of this offset, the nearest first."""
        end = self.line_start(offset) - 1
        while end > floor and (start := self.line_start(end)) >= floor:
            yield start, end
            end = start - 1

    def follows_blank(self, offset: int) -> bool:
        """Returns whether the text at this offset opens a line that has an empty one above it."""
        return self.shape[max(0, offset - 8) : offset].rstrip(" •").endswith("\n\n")

    def is_wrapped(self, line_end: int) -> bool:
        block = self.shown.block_at(line_end)
        return bool(block and line_end in self.shown.wraps(block))

    def ends_in_space(self, line_end: int) -> bool:
        """Returns whether a line of plain text was typed with a last space, as a PDF's full lines are."""
        after = self.shown.origin(line_end - 1) + 1
        return self.shown.guessed and self.shown.structure.text.startswith(" ", after)

    def indent(self, offset: int) -> int:
        """Returns how far the line that starts here is set in, counting two for each level of a list."""
        block = self.shown.block_at(offset) if offset in self.marks else None
        return max(self.shown.indent(offset), 2 * block.depth - 2 if block and block.kind == "item" else 0)

    def brackets_around(self, offset: int, longest: int = _LONGEST_ASIDE) -> Span | None:
        """Returns the span of the pair of brackets that this offset is inside, if they are short enough."""
        floor = max(0, offset - longest)
        start = self.shape.rfind("(", floor, offset)
        while start >= 0:
            end = self._closing(start, start + longest)
            if end > offset:
                return start, end
            start = self.shape.rfind("(", floor, start)
        return None

    def _closing(self, start: int, limit: int) -> int:
        """Returns the offset after the bracket that closes the one at `start`, or 0."""
        end = start
        while end := self.shape.find(")", end, limit) + 1:
            if self.shape.count("(", start, end) == self.shape.count(")", start, end):
                break
        return end

    def rule_after(self, offset: int) -> int:
        """Returns where the text after the next rule, or the next document of a file of records, starts."""
        index = bisect_right(self._rules, offset)
        return self._rules[index] if index < len(self._rules) else len(self.text)

    def headings_in(self, start: int, end: int) -> list[Block]:
        low, high = (bisect_left(self.headings, at, key=_START) for at in (start, end))
        return self.headings[low:high]

    def heading_words(self, start: int, end: int) -> list[str]:
        return [self.shape[heading.start : heading.end] for heading in self.headings_in(start, end)]

    def section_at(self, offset: int) -> str:
        """Returns the words of the last heading before an offset, after those of the one that it is under."""
        starts, sections = self._sections
        index = bisect_left(starts, offset)
        return sections[index - 1] if index else ""

    @cached_property
    def _sections(self) -> tuple[list[int], list[str]]:
        starts, sections = list[int](), list[str]()
        above: dict[int, str] = {}
        for heading in (block for block in self.blocks if block.kind == "heading"):
            above = {depth: words for depth, words in above.items() if depth < heading.depth}
            above[heading.depth] = self.shown.words(heading.start, min(heading.end, heading.start + 200))
            starts.append(heading.start)
            sections.append(" / ".join(list(above.values())[-2:]))
        return starts, sections


def _unwrapped(shown: ShownText) -> str:
    """Returns the printed lines, joined where both the words and the page show that one was wrapped."""
    if shown.structure.full_lines is None:
        return shown.printed
    breaks = [at for block in shown.blocks for at in shown.wraps(block) if shown.is_full(at)]
    return " ".join(
        shown.printed[start + 1 : end] for start, end in pairwise((-1, *breaks, len(shown.printed)))
    )


def _without_syntax(printed: str, blocks: Sequence[Block]) -> str:
    pieces, at = list[str](), 0
    for block in blocks:
        gap = printed[at : block.start]
        if gap not in ("", "\n", "\n\n"):
            gap = ("\n\n" if "\n\n" in gap else "\n").rjust(len(gap))
        pieces += (gap, printed[max(at, block.start) : block.end])
        at = max(at, block.end)
    return "".join(pieces) + "\n" * (len(printed) - at + 1)


def _without_marks(text: str) -> str:
    """Returns the text with one kind of bullet, and without the marks of footnotes and quoted emails."""
    text = _NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)
    text = _QUOTE_MARKS.sub(lambda marks: marks[0].rstrip("> ").rjust(len(marks[0])), f"\n{text}")
    return _TYPED_BULLET.sub("\n•", text)[1:]


def _rules(blocks: Sequence[Block]) -> list[int]:
    return [
        block.start
        for last, block in pairwise(block for block in blocks if block.kind != "picture")
        if last.kind == "rule" or (last.path and block.path and last.path[0] != block.path[0])
    ]


def _ratings(shown: ShownText, finding: Finding) -> Iterator[Rating]:
    """Yields a finding's ratings. Points have one for each edit, so that their label stays readable."""
    if finding.kind in ("points", "budget") and finding.edits:
        places = [(edit.start, edit.end, edit.text) for edit in finding.edits]
    elif finding.ignored or finding.among_codes or (finding.kind == "points" and not finding.is_swodes):
        return
    else:
        places = [(finding.start, finding.end, finding.replacement.replace("**", ""))]
    for first, last, converted in places:
        start, end = shown.span(first, last)
        if start < end:
            yield Rating(start, end, finding, converted)


def _shape(text: str, ratings: Sequence[Rating]) -> str:
    plain = without_masks(replace_characters(text, rare_characters(text), _unaccented))
    pieces, at = list[str](), 0
    for start, end, finding, converted in ratings:
        is_label = finding.kind in ("points", "budget") and finding.edits and converted[:1].isalpha()
        # The second code of a range may take in the dash before it.
        if finding.kind == "level" and not finding.is_swodes:
            start = min(end - 1, end - len(plain[start:end].lstrip(" -–—/")))
        if not is_label and start >= at:
            pieces += (plain[at:start], _MASKS.get(finding.kind, "¤") * (end - start))
            at = end
    return "".join((*pieces, plain[at:]))


def _unaccented(character: str) -> str:
    letter = fold(character)
    if not character.isalpha() or len(letter) != 1 or not letter.isascii():
        return character
    return letter.upper() if character.isupper() else letter
