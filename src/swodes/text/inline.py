"""Bold, italic and other markup inside the lines of Markdown, wiki text and forum posts."""

import re
from collections.abc import Iterable

from swodes.text.structure import Span, Structure, joined, outermost

_TAGS = (
    "a|b|i|u|s|p|br|em|strong|span|div|li|ul|ol|font|small|big|center|nowiki|sub|sup|img|code|pre|hr|h[1-6]"
    "|blockquote|details|summary|gallery|ref|table|thead|tbody|tr|td|th"
)
# These are compiled only when they are used, since plain text needs few of them.
_TAG = rf"(?is)<(/?)({_TAGS})\b[^<>]{{0,300}}>(?:(?<=r>|/>)\r?\n)?|<!--.{{0,5000}}?-->"
_FORUM_TAG = (
    r"(?i)\[(/?)([biu]|size|color|font|list|center|quote|code|spoiler|url)(?:=[^\[\]]{0,200})?\](?!\()"
)
_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|nbsp|amp|lt|gt|quot|shy|[mn]dash|minus|times);"
# A link's words may hold the code that a converted number keeps beside it, as in `6 [3D?]`.
_IN_LINK = r"(?:[^\[\]]|(?<=[0-9] )\[[^\[\]\n]{1,30}\])"
# In each, a group is what stays to be read, and all the rest is markup.
_MARKDOWN_SYNTAX = (
    r"!\[[^\[\]]{0,200}\]\([^()\n]{0,2000}\)()",
    rf"\[({_IN_LINK}{{1,200}})\]\((?![0-9]+[Dd])[^()\s]{{1,500}}(?: \"[^\"\n]{{0,200}}\")?\)",
    r"`([^`\n]{1,500})`",
    r"~~([^~\n]{1,500})~~",
    r"\\([!-/:-@\[-`{-~]|(?=\r?\n))",
)
_WIKI_SYNTAX = (
    r"\[\[(?i:file|image|category):(?:[^\[\]]|\[\[[^\[\]]{0,200}\]\]){0,500}\]\]()",
    rf"\[\[(?:[^\[\]|]{{0,200}}\|)?({_IN_LINK}{{0,200}})\]\]",
    rf"\[https?:[^\s\[\]]{{0,300}} ({_IN_LINK}{{0,200}})\]",
    r"__(?:NO|FORCE)?TOC__()",
)
_EMPHASIS = re.compile(r"[*_\n](?:(?<=\*)\**+|(?<=_)_*+|[ \r]*+(?=\n))")
_QUOTES = re.compile(r"'{2,5}")
_MOST_OPEN = 8


class Styles:
    """Gathers the markup of a text, one kind of syntax at a time."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.bold: list[Span] = []
        self.italic: list[Span] = []
        self.markup: list[Span] = []

    def finish(self) -> Structure:
        """Returns a structure with no blocks yet."""
        return Structure(self.text, (), joined(self.bold), joined(self.italic), outermost(self.markup))

    def add_tags(self) -> None:
        """Adds HTML's tags and entities, and the square tags of forums."""
        self.markup += map(re.Match.span, re.finditer(_ENTITY, self.text))
        styles = {"b": self.bold, "strong": self.bold, "i": self.italic, "em": self.italic}
        for sign, pattern in (("<", _TAG), ("[/", _FORUM_TAG)):
            opened: dict[str, int] = {}
            for tag in re.finditer(pattern, self.text) if sign in self.text else ():
                self.markup.append(tag.span())
                name = (tag[2] or "").lower()
                if not tag[1]:
                    opened[name] = tag.end()
                elif name in styles and name in opened:
                    styles[name].append((opened.pop(name), tag.start()))

    def add_markdown(self) -> None:
        self._add_syntax(_MARKDOWN_SYNTAX)
        opened: list[Span] = []
        for run in _EMPHASIS.finditer(self.text) if "*" in self.text or "_" in self.text else ():
            if run[0][0] == "\n":
                opened.clear()
            elif len(run[0]) <= 3:
                self._add_emphasis(opened, *run.span())

    def _add_emphasis(self, opened: list[Span], start: int, end: int) -> None:
        """Lets a run of stars or underscores close those that are open, or else open."""
        before, after = self.text[start - 1 : start] or " ", self.text[end : end + 1] or " "
        if before == "\\" or before + after == "[]":
            return
        has_closed = self._may_close(start, end, before, after) and self._close_emphasis(opened, start, end)
        if not has_closed and not after.isspace() and not before.isalnum():
            opened[:] = [*opened[-_MOST_OPEN:], (start, end)]

    def _may_close(self, start: int, end: int, before: str, after: str) -> bool:
        # People type "**Type: **Guard", which Markdown itself would not close.
        follows_words = not before.isspace() or (end - start == 2 and self.text.endswith(": ", 0, start))
        return follows_words and not (self.text[start] == "_" and after.isalnum())

    def _close_emphasis(self, opened: list[Span], start: int, end: int) -> bool:
        """Returns whether the run closed anything."""
        at = start
        while at < end and opened and self.text[opened[-1][0]] == self.text[start]:
            first, last = opened.pop()
            size = min(last - first, end - at, 2)
            (self.bold if size == 2 else self.italic).append((last, at))
            self.markup += ((last - size, last), (at, at + size))
            opened += [(first, last - size)] if last - first > size else []
            at += size
        return at > start

    def add_wiki(self) -> None:
        self._add_syntax(_WIKI_SYNTAX)
        opened: dict[int, int] = {}  # by the number of apostrophes
        line_end = -1
        for run in _QUOTES.finditer(self.text):
            if run.start() > line_end:
                self._close_quotes(opened, line_end)
                line_end = found if (found := self.text.find("\n", run.end())) >= 0 else len(self.text)
            self.markup.append((run.start() + (len(run[0]) == 4), run.end()))
            for size in {2: (2,), 5: (2, 3)}.get(len(run[0]), (3,)):
                if size in opened:
                    self._close_quotes({size: opened.pop(size)}, run.start())
                else:
                    opened[size] = run.end()
        self._close_quotes(opened, line_end)

    def _close_quotes(self, opened: dict[int, int], end: int) -> None:
        while opened:
            size, start = opened.popitem()
            (self.bold if size == 3 else self.italic).append((start, end))

    def _add_syntax(self, patterns: Iterable[str]) -> None:
        for pattern in patterns:
            for found in re.finditer(pattern, self.text):
                self.markup += ((found.start(), found.start(1)), (found.end(1), found.end()))
