"""A book's text as a page. The text is only ever escaped: none of its own markup reaches the browser."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup, escape

from swodes.reading.findings import Finding
from swodes.rules.amounts import Amount
from swodes.rules.errors import SwodesError
from swodes.table.book_service.jobs import Reading
from swodes.web.rendering import render

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FACTOR = r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?![.,]?[0-9]|[Dd]\b)"
_TIMES_AFTER = re.compile(rf"\)?(?: ?[x×*] ?| times ){_FACTOR}(?: ?\+ ?{_FACTOR})?")
_TIMES_BEFORE = re.compile(rf"(?<![.,0-9]){_FACTOR} ?[x×] ?\(?$")
_BEFORE, _AFTER = 40, 30  # how much of its line a roll quotes
_SHORT_LINE = 60
_MOST_FOUND = 40
# Two noncharacters, which no book should hold, mark each finding's place while the text is laid out.
_MARKS = dict.fromkeys((0xFDD0, 0xFDD1))
_PLACE = re.compile("\ufdd0([0-9]+)\ufdd1")


class Use(NamedTuple):
    """What a click on a finding does. `value` is a level, a signed bonus, or an amount as printed."""

    kind: str
    value: str
    note: str
    doubt: str | None


class Piece(NamedTuple):
    original: str
    converted: str
    finding: Finding | None = None


def use_of(text: str, finding: Finding) -> Use | None:
    if finding.cue == "ignored":
        return None
    before = text[max(0, finding.start - _BEFORE) : finding.start].rpartition("\n")[2]
    after = text[finding.end : finding.end + _AFTER].partition("\n")[0]
    lead = before.partition(" ")[2] if len(before) == _BEFORE else before  # no half words
    tail = after.rpartition(" ")[0] if len(after) == _AFTER else after
    note = " ".join(f"…{lead}{finding.replacement}{tail}…".replace("*", "").split())
    if finding.kind == "amount":
        amount = _amount(before, finding.code or finding.original, after)
        return Use("amount", amount, note, finding.doubt) if amount else None
    if finding.value is None or finding.kind not in ("level", "bonus"):
        return None
    value = f"{finding.value:+}" if finding.kind == "bonus" else str(finding.value)
    return Use(finding.kind, value, note, finding.doubt)


def _amount(before: str, code: str, after: str) -> str:
    """The code with whatever multiplies it."""
    times = _TIMES_AFTER.match(after) or _TIMES_BEFORE.search(before)
    numbers = " + ".join(filter(None, times.groups())) if times else "1"
    try:
        return str(Amount.parse(f"({code}) x {numbers}"))
    except SwodesError:
        return ""


def converted_page(reading: Reading, page: int) -> Markup:
    pieces, shown = [], list[str]()
    for piece in _pieces(reading, page):
        use = use_of(reading.text, piece.finding) if piece.finding else None
        if piece.finding and (use or piece.finding.doubt):
            pieces.append(f"\ufdd0{len(shown)}\ufdd1")
            shown.append(render("parts/use.html", use=use, finding=piece.finding, words=piece.converted))
        else:
            pieces.append(piece.converted.translate(_MARKS))
    text = re.sub(r"\r\n?", "\n", "".join(pieces))
    html = _markdown().render(_with_breaks(text)) if reading.markdown else _plain(text)
    return Markup(_PLACE.sub(lambda place: shown[int(place[1])], html))


def side_by_side(reading: Reading, page: int) -> list[list[Piece]]:
    """The page's lines that are not empty."""
    rows: list[list[Piece]] = [[]]
    for piece in _pieces(reading, page):
        if piece.finding:
            rows[-1].append(piece)
        else:
            first, *others = (Piece(line, line) for line in re.split(r"\r\n?|\n", piece.original))
            rows[-1].append(first)
            rows += [[line] for line in others]
    return [row for row in rows if any(piece.original.strip() for piece in row)]


def searched(reading: Reading, words: str) -> list[tuple[int, str]]:
    """The first few places that hold the words, as a page and a snippet."""
    pattern = r"\s+".join(map(re.escape, words[:80].split()))
    places = islice(re.finditer(pattern, reading.text, re.IGNORECASE), _MOST_FOUND if pattern else 0)
    return [
        (reading.page_of(at.start()), " ".join(reading.text[max(0, at.start() - 40) : at.end() + 50].split()))
        for at in places
    ]


def _pieces(reading: Reading, page: int) -> Iterator[Piece]:
    (at, end), text = reading.pages[page - 1], reading.text
    earlier: Sequence[Finding] = reading.on_page(page - 1)[-1:] if page > 1 else ()
    at = max([at, *(finding.end for finding in earlier)])  # one that runs over belongs to its first page
    for finding in reading.on_page(page):
        yield Piece(text[at : finding.start], text[at : finding.start])
        yield Piece(finding.original, finding.replacement, finding)
        at = finding.end
    yield Piece(text[at:end], text[at:end])


def _plain(text: str) -> str:
    """Lines as they are, and runs of lines with tabs as tables."""
    blocks = []
    for tabbed, lines in groupby(text.split("\n"), key=lambda line: "\t" in line.lstrip()):
        if tabbed:
            cells = ("</td><td>".join(map(escape, line.split("\t"))) for line in lines)
            blocks.append(f"<table>{''.join(f'<tr><td>{row}</td></tr>' for row in cells)}</table>")
        else:
            blocks += [f'<p class="line">{escape(line)}</p>' for line in lines]
    return "".join(blocks)


def _with_breaks(text: str) -> str:
    """Stat blocks keep their lines, while a paragraph that was only wrapped flows."""
    lines = text.split("\n")
    return "\n".join(
        f"{line}  "
        if line and (len(line) < _SHORT_LINE or re.match(r"[*\w ]{2,24}:|[A-Z]{3}", after))
        else line
        for line, after in zip(lines, [*lines[1:], ""], strict=True)
    )


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.common.utils import escapeHtml

    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # Nothing of the book may stand in an attribute, or lead to another site.
    markdown.disable(["autolink", "reference"])
    for name, html in {
        "link_open": "",
        "link_close": "",
        "image": "",
        "th_open": "<th>",
        "td_open": "<td>",
    }.items():
        markdown.add_render_rule(name, lambda *_, html=html: html)
    markdown.add_render_rule(
        "fence", lambda _, tokens, at, *__: f"<pre>{escapeHtml(tokens[at].content)}</pre>"
    )
    return markdown
