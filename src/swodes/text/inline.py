"""Bold, italic and other markup inside the lines of Markdown, wiki text and forum posts."""

import re
from collections.abc import Iterable

from swodes.text.structure import Span, Structure, joined, outermost

_TAGS = (
    "a|b|i|u|s|p|br|em|strong|span|div|li|ul|ol|font|small|big|center|nowiki|sub|sup|img|code|pre|hr|h[1-6]"
    "|blockquote|details|summary|gallery|ref|table|thead|tbody|tr|td|th"
)
_TAG = re.compile(rf"<(/?)({_TAGS})\b[^<>]{{0,300}}>(?:(?<=r>|/>)\r?\n)?|<!--.{{0,5000}}?-->", re.I | re.S)
_FORUM_TAG = re.compile(
    r"\[(/?)([biu]|size|color|font|list|center|quote|code|spoiler|url)(?:=[^\[\]]{0,200})?\](?!\()", re.I
)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|nbsp|amp|lt|gt|quot|shy|[mn]dash|minus|times);")
# In each, a group is what stays to be read, and all the rest is markup.
_MARKDOWN_SYNTAX = (
    re.compile(r"!\[[^\[\]]{0,200}\]\([^()\n]{0,2000}\)()"),
    re.compile(r"\[([^\[\]]{1,200})\]\((?![0-9]+[Dd])[^()\s]{1,500}(?: \"[^\"\n]{0,200}\")?\)"),
    re.compile(r"`([^`\n]{1,500})`"),
    re.compile(r"~~([^~\n]{1,500})~~"),
    re.compile(r"\\([!-/:-@\[-`{-~]|(?=\r?\n))"),
)
_WIKI_SYNTAX = (
    re.compile(r"\[\[(?i:file|image|category):(?:[^\[\]]|\[\[[^\[\]]{0,200}\]\]){0,500}\]\]()"),
    re.compile(r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]]{0,200})\]\]"),
    re.compile(r"\[https?:[^\s\[\]]{0,300} ([^\[\]]{0,200})\]"),
    re.compile(r"__(?:NO|FORCE)?TOC__()"),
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
        """HTML's tags and entities, and the square tags of forums."""
        self.markup += map(re.Match.span, _ENTITY.finditer(self.text))
        styles = {"b": self.bold, "strong": self.bold, "i": self.italic, "em": self.italic}
        for pattern in (_TAG, _FORUM_TAG) if "[/" in self.text else (_TAG,):
            opened: dict[str, int] = {}
            for tag in pattern.finditer(self.text):
                self.markup.append(tag.span())
                name = (tag[2] or "").lower()
                if not tag[1]:
                    opened[name] = tag.end()
                elif name in styles and name in opened:
                    styles[name].append((opened.pop(name), tag.start()))

    def add_markdown(self) -> None:
        self._add_syntax(_MARKDOWN_SYNTAX)
        text = self.text
        opened: list[Span] = []
        for run in _EMPHASIS.finditer(text) if "*" in text or "_" in text else ():
            start, end = run.span()
            sign, before, after = text[start], text[start - 1 : start] or " ", text[end : end + 1] or " "
            if sign == "\n":
                opened.clear()
            if sign == "\n" or before == "\\" or end - start > 3 or before + after == "[]":
                continue
            # People type "**Type: **Guard", which Markdown itself would not close.
            closes = not before.isspace() or (end - start == 2 and text[start - 2 : start] == ": ")
            closes = closes and not (sign == "_" and after.isalnum())
            while closes and start < end and opened and text[opened[-1][0]] == sign:
                first, last = opened.pop()
                size = min(last - first, end - start, 2)
                (self.bold if size == 2 else self.italic).append((last, start))
                self.markup += ((last - size, last), (start, start + size))
                opened += [(first, last - size)] if last - first > size else []
                start += size
            if start == run.start() and not after.isspace() and not before.isalnum():
                opened = [*opened[-_MOST_OPEN:], (start, end)]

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

    def _add_syntax(self, patterns: Iterable[re.Pattern[str]]) -> None:
        for pattern in patterns:
            for found in pattern.finditer(self.text):
                self.markup += ((found.start(), found.start(1)), (found.end(1), found.end()))
