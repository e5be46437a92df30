"""Numbers of Character Points, which are tripled and renamed (rule 12)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter

from swodes.reading.findings import Edit
from swodes.reading.words import PADDING, code_label, pattern
from swodes.text.shown import ShownText
from swodes.text.structure import Block, Span
from swodes.text.vocabulary import term_of

Number = tuple[int, int, int]  # its start, its end and its value

_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
_NUMBERS = {word: number for number, word in enumerate(_WORDS.split())}
_NUMBERS |= {"single": 1, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}

UNREAD = "These are Character Points, but their number cannot be read. Give it, tripled."
MORE_NUMBERS = "Another number beside it may be Character Points too. That one is not tripled."

# Each opens with fixed letters, which scans many times quicker than one pattern that ignores case.
_LAST_WORDS = (r"points?", r"pts\.?", r"P(?:oints?|OINTS?|ts\.?)")
_CP = r"CP(?<!\wCP)s?(?!-)"
_SMALL_CP = r"cp(?<!\wcp)s?"  # only as a header, a key or a field
# A stem to look for, the name with the part to replace as a group, and what replaces it.
_OTHER_LANGUAGES = (
    (b"ersonnage", r"points?\s+de\s+(personnage)", "compétence"),
    (b"harakter", r"(charakter)-?punkte?n?", "fertigkeits"),
    (b"ersonaje", r"puntos?\s+de\s+(personaje)", "habilidad"),
)
_OWNER = r"(?i)(?<![^\W_])(?:(char-?ac-?ter|char\.?)|skill)(?:/force)?[\s_-]{0,6}\Z"

_GAP = rf"{PADDING}{{0,12}}"
_COUNT = rf"(?:[0-9]{{1,4}}(?![^\W_]|[.,]0*[1-9]|,[0-9]|\s?[DdW]\b)|(?:{'|'.join(_NUMBERS)})\b(?!-[a-z]))"
_SPAN = rf"(?P<low>{_COUNT})(?:(?: ?[-–—] ?|\s(?:to|or|and)\s)(?P<high>{_COUNT}))?"
_EXTRA = r"(?:(?:extra|additional|bonus|more|further|free|unspent|full|of (?:his|her|their|your))\s+){0,2}"
_BEFORE = rf"(?i)(?<![\w.,/-])(?<![0-9] \[)(?:{_SPAN}|(?P<article>an?)(?=\s))-?{_GAP}{_EXTRA}{_GAP}\Z"
_FIELD_NAME = (
    r"(?:(?:\s?/\s{0,3}[a-z ]{2,16}){1,2}| (?:\(CPs?\)|cost|award|awarded|earned|total)(?=[*_']*:))?"
)
_AFTER = (
    rf"(?i){_FIELD_NAME}{_GAP}(?P<colon>[:=|]|(?<= )[-–—] )?{_GAP}(?:varies[,;]?\s*)?"
    rf"(?P<bracket>\()?(?:(?:typically|usually|about|up to)\s+)?\+?{_SPAN}"
)
_FIELD_BEFORE = rf"(?i)(?:points?|move|[FD]S?P|credits|size|page|chapter|episode|step){_GAP}:?{_GAP}\Z"
_PAIR_BEFORE = r"(?:\b[A-Z]{2,3}|(?i:Force(?: Points)?))\s?/\s{0,3}\Z"
# Numbers that are there, but cannot be tripled safely.
_ODD_BEFORE = (
    r"(?i)\b(?:[a-z]+ty[ -](?:one|two|three|four|five|six|seven|eight|nine)|hundred|dozen|couple of"
    r"|[0-9]{1,3},[0-9]{3}|[a-z]+ \([0-9]+\))\s+\Z"
)
_ODD_AFTER = r"[*_']*:[ *_']*([0-9]+,[0-9]{3}|[lI][0-9O]|[0-9][lIO]|[^\D0-9]+)\b"
_MORE_BEFORE = r"(?<![\w+])[0-9]{1,2}, \Z"
_MORE_AFTER = r" ?/ ?[0-9]| \([0-9]|,? \(?or (?:[0-9]+|one|two|three)\b(?! (?i:force|dark|char|skill))"
_NOT_A_COUNT = r"\s+(?:award|cost|total|pool|limit|reward|bonus|value|expenditure)"
_PLAIN_HEADERS = ("value", "current", "max", "total", "spent", "earned")
_HEADER_ENDS = r"(?i)(?:[\s_-]*(?:points?|pts\.?)|s?)[ *_'\":]*(?:[\t|\n<!]|\Z)"


@dataclass(slots=True)
class Points:
    numbers: list[Number]
    renames: list[Edit]
    first_edition: bool = False  # they are already called skill points
    doubt: str | None = None
    label: Span | None = None  # where their name stands, if it comes before the number

    @property
    def span(self) -> tuple[int, int]:
        spans = [*(number[:2] for number in self.numbers), *(edit[:2] for edit in self.renames)]
        return min(start for start, _ in spans), max(end for _, end in spans)


def in_case_of(printed: str, word: str) -> str:
    if printed.isupper():
        return word.upper()
    return word.capitalize() if printed[:1].isupper() else word


def find_points(shown: ShownText) -> list[Points]:
    """Returns every number of points in a shown text, and every header over a column of them, in order."""
    text = shown.printed
    found = {points.span[0]: points for points in _under_headers(text, shown.cells)}
    has_column = bool(found)
    for span, points in sorted(_names(text, has_column), key=itemgetter(0)):
        _read_mention(shown, points, *span)
        if points.numbers:
            found[points.numbers[0][0]] = points
        elif has_column and points.renames and _is_header(text, *points.span):
            found[points.span[0]] = points
    return sorted(found.values(), key=attrgetter("span"))


def _under_headers(text: str, cells: Sequence[Block]) -> Iterator[Points]:
    wanted = set(filter(_names_points, {header for cell in cells for header in cell.headers}))
    for cell in cells if wanted else ():
        if _holds_points(text, cell, wanted) and (points := _in_cell(text, cell)):
            yield points


def _holds_points(text: str, cell: Block, wanted: set[str]) -> bool:
    nearest = [header for header in cell.headers if header.lower() not in _PLAIN_HEADERS]
    return bool(nearest) and (nearest[0] in wanted or _heads_row(text, cell, wanted))


def _in_cell(text: str, cell: Block) -> Points | None:
    if match := pattern(rf"(?i){_GAP}{_SPAN}(?:\.0+|\+)?{_GAP}").fullmatch(text, cell.start, cell.end):
        return Points(_numbers(match), [])
    digits = pattern(r"\d(?:[^\nDd]{0,30}\d)?(?![0-9]| ?[Dd]\b)").search(text, cell.start, cell.end)
    return Points([(*digits.span(), 0)], [], doubt=UNREAD) if digits else None


def _names_points(header: str) -> bool:
    term = term_of(header.strip(" *_'\"#()[]")) if len(header) < 40 else None
    return bool(term and term.key == "points" and not term.everyday)


def _heads_row(text: str, cell: Block, wanted: set[str]) -> bool:
    """Returns whether the points have the cell's row, as in a table with a character to a column."""
    line = text[max(0, cell.start - 400) : cell.start].rpartition("\n")[2]
    return cell.headers[-1] in wanted and cell.headers[-1] in line


def _is_header(text: str, start: int, end: int) -> bool:
    lead = text[max(0, start - 8) : start].rstrip(" *_'\"")
    return (not lead or lead[-1] in "\t|\n>!") and bool(pattern(_HEADER_ENDS).match(text, end))


def _read_mention(shown: ShownText, points: Points, start: int, end: int) -> None:
    """Gives the points whose name lies between two offsets the number beside it, if there is one."""
    text = shown.printed
    if points.renames and (odd := _odd_number(text, start, end)):
        points.numbers, points.doubt = [(*odd, 0)], UNREAD
        return
    points.numbers = _count(shown, start, end)
    if not points.numbers:
        return
    points.label = (start, end) if points.numbers[0][0] >= end else None
    if _has_more_numbers(text, points, start, end):
        points.doubt = MORE_NUMBERS
    word = text[end - 5 : end]
    if points.renames and word.lower() == "point":
        points.renames.append(Edit(end - len(word), end, word + ("S" if word.isupper() else "s")))


def _names(text: str, has_column: bool) -> Iterator[tuple[Span, Points]]:
    """Yields each name for the points, with the edits that rename it."""
    for source in (_CP, _SMALL_CP if has_column else f"{_SMALL_CP}(?=:)"):
        for name in pattern(rf"{source}(?![^\W_])").finditer(text):
            yield (
                name.span(),
                Points([], [Edit(name.start(), name.start() + 2, in_case_of(name[0][:2], "sp"))]),
            )
    for source in _LAST_WORDS:
        for tail in pattern(rf"{source}(?![^\W_])").finditer(text):
            if owner := pattern(_OWNER).search(text, max(0, tail.start() - 24), tail.start()):
                renames = [Edit(*owner.span(1), in_case_of(owner[1], "skill"))] if owner[1] else []
                yield (owner.start(), tail.end()), Points([], renames, first_edition=not renames)
    yield from _foreign_names(text)


def _foreign_names(text: str) -> Iterator[tuple[Span, Points]]:
    # Searching bytes is several times quicker than searching a text with typographic quotes in it.
    letters = text.encode("ascii", "ignore").lower()
    for stem, source, word in _OTHER_LANGUAGES:
        if stem in letters:
            for name in pattern(rf"(?i)\b{source}\b").finditer(text):
                yield name.span(), Points([], [Edit(*name.span(1), in_case_of(name[1], word))])


def _odd_number(text: str, start: int, end: int) -> Span | None:
    if after := pattern(_ODD_AFTER).match(text, end):
        return after.span(1)
    before = pattern(_ODD_BEFORE).search(text, max(0, start - 20), start)
    is_field = text[end : end + 8].lstrip(" *_'").startswith(":")
    return (before.start(), before.start() + len(before[0].rstrip())) if before and not is_field else None


def _has_more_numbers(text: str, points: Points, start: int, end: int) -> bool:
    """Returns whether it is such as "5, 10 or 15 Character Points" and "Character Points: 12/30"."""
    first, last = points.numbers[0][0], points.numbers[-1][1]
    if (
        last <= start
        and len(points.numbers) > 1
        and pattern(_MORE_BEFORE).search(text, max(0, first - 4), first)
    ):
        return True
    is_pair = "/" in text[max(0, start - 3) : last]
    return not is_pair and bool(pattern(_MORE_AFTER).match(text, max(last, end)))


def _count(shown: ShownText, start: int, end: int) -> list[Number]:
    """Returns the numbers beside a name. A field's follow it, and in a sentence they come first."""
    text = shown.printed
    after = _match_after(text, start, end)
    if after and after["colon"] != "|" and ":" in after[0]:
        return _numbers_after(text, start, after)
    return _numbers_before(shown, start, end) or (_numbers_after(text, start, after) if after else [])


def _match_after(text: str, start: int, end: int) -> re.Match[str] | None:
    after = pattern(_AFTER).match(text, end, end + 160)
    if not after or after["colon"] in (":", "="):
        return after
    if text.endswith(("to ", "at ", "from ", "near "), 0, start):  # a command post
        return None
    unclosed = after["bracket"] and not text.startswith(")", after.end())
    return None if "\n" in after[0] or not after["low"].isdigit() or unclosed else after


def _numbers_after(text: str, start: int, after: re.Match[str]) -> list[Number]:
    if not pattern(_PAIR_BEFORE).search(text, max(0, start - 20), start):
        return _numbers(after)
    second = pattern(rf"(?i) ?/ ?{_SPAN}").match(text, after.end())  # "FP/CP: 1/5"
    return _numbers(second) if second else []


def _numbers_before(shown: ShownText, start: int, end: int) -> list[Number]:
    text, floor = shown.printed, max(0, start - 70)
    before = pattern(_BEFORE).search(text, floor, start)
    if not before or "\t" in before[0] or pattern(_FIELD_BEFORE).search(text, floor, before.start()):
        return []
    if "\n" in before[0]:  # a number on the line above may have a label of its own, as in "dodge 9"
        is_field = text[end : end + 8].lstrip(" *_'").startswith(":")
        if is_field or code_label(text, shown.tokens.run(max(0, before.start() - 60), before.start())):
            return []
    return _article_as_number(text, before, start, end) if before["article"] else _numbers(before)


def _article_as_number(text: str, before: re.Match[str], start: int, end: int) -> list[Number]:
    if text[end - 1] in "sS" or pattern(_NOT_A_COUNT).match(text, end):
        return []
    # "an extra Character Point" keeps its words, and the number goes in the space after them.
    space = before.start() + len(before[0].rstrip())
    has_extra = any(map(str.isalpha, text[before.end("article") : start]))
    return [(space, start, 1) if has_extra and space < start else (*before.span("article"), 1)]


def _numbers(match: re.Match[str]) -> list[Number]:
    return [
        (*match.span(end), int(word) if word.isdigit() else _NUMBERS.get(word.casefold(), 0))
        for end in ("low", "high")
        if (word := match[end])
    ]
