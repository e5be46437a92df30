"""Numbers of Character Points, which are tripled and renamed (rule 12)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from swodes.reading.context import PADDING
from swodes.reading.findings import Cell, Edit

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
_NUMBERS = {word: number for number, word in enumerate(_WORDS.split())} | {
    "a": 1,
    "single": 1,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
}

_GAP = rf"{PADDING}{{0,12}}"
_HYPHEN = r"(?:[\xad-]\s{0,4})?"
_FIGURE = r"[0-9]{1,4}(?![^\W_]|[.,][0-9]|\s?[DdW]\b)"
_COUNT = rf"(?:{_FIGURE}|(?:{'|'.join(word for word in _NUMBERS if word != 'a')})\b)"
_SPAN = rf"(?P<low>{_COUNT})(?:(?:\ ?[-–—]\ ?|\s(?:to|or|and)\s)(?P<high>{_COUNT}))?"
_EXTRA = r"(?:(?:extra|additional|bonus|more|further|free|whole|unspent|full|of\ (?:his|her|their|its|your))\s{1,4}){0,2}"

# Each search starts from one plain letter, which is many times quicker than ignoring case throughout.
_POINT = re.compile(r"[Pp](?i:oints?|ts\b\.?|unkte)(?![^\W_])|P(?<=CP)(?<!\wCP)s?(?![\w-])")
_OWNER = re.compile(
    rf"(?<![^\W_])(?:(?P<character>char{_HYPHEN}ac{_HYPHEN}ter|charakter|char\.?)|skill)(?:[\s_-]|&nbsp;){{0,6}}\Z",
    re.I,
)
_AFTER = re.compile(
    rf"(?P<pair>(?:\ ?/\ ?[A-Za-z\ ]{{2,16}}){{0,2}}){_GAP}(?P<colon>[:=|]|(?:of|is)\b)?{_GAP}(?:varies[,;]?\s*)?\(?(?:(?:typically|usually|about|up\ to)\s+)?\+?{_SPAN}",
    re.I,
)
_BEFORE = re.compile(
    rf"(?<![\w.,/])(?<![0-9]\ \[)(?:{_SPAN}|(?P<article>an?)(?=\s))(?:\ \([0-9]+\))?{_GAP}{_EXTRA}{_GAP}\Z",
    re.I,
)
_FIELD_BEFORE = re.compile(rf"(?:points?|move|[FD]S?P|credits|size){_GAP}:?{_GAP}\Z", re.I)
_PAIR_BEFORE = re.compile(r"(?:[A-Za-z]{2,3}|Force Points)\ ?/\ ?\Z")
_PAIR_SKIP = re.compile(rf"\ ?/\ ?{_SPAN}", re.I)
_CELL = re.compile(rf"{_GAP}{_SPAN}{_GAP}", re.I)
_HEADER = re.compile(r"[\W_]*(?:char(?:acter|\.)?[\s_-]*(?:points?|pts)|cps?)[\W_]*", re.I)
_WHOLE_CELL = re.compile(r"[ *_'\":]*(?:[\t|\r\n<!]|\Z)")


@dataclass(slots=True)
class Points:
    numbers: list[tuple[int, int, int]]  # each one's start, end and value
    renames: list[Edit]
    first_edition: bool = False

    @property
    def span(self) -> tuple[int, int]:
        parts = [*self.numbers, *self.renames]
        return min(part[0] for part in parts), max(part[1] for part in parts)


def in_case_of(printed: str, word: str) -> str:
    if printed.isupper():
        return word.upper()
    return word.capitalize() if printed[:1].isupper() else word


def printed_points(text: str, cells: Sequence[Cell]) -> list[Points]:
    headed = [cell for cell in cells if any(_HEADER.fullmatch(header[:40]) for header in cell.headers[:2])]
    found = [
        Points(_numbers(match), [])
        for cell in headed
        if (match := _CELL.fullmatch(text, cell.start, cell.end))
    ]
    in_cells = {points.span[0]: points for points in found}
    for points in _mentions(text):
        if points.numbers:
            in_cells[points.numbers[0][0]] = points
        elif found and not points.first_edition and _is_header(text, *points.span):
            in_cells[points.span[0]] = points
    return sorted(in_cells.values(), key=lambda points: points.span)


def _is_header(text: str, start: int, end: int) -> bool:
    lead = text[max(0, start - 8) : start].rstrip(" *_'\"")
    tail = re.compile(r"[\s_-]*(?:points?|pts\.?)|s?", re.I).match(text, end)
    return (not lead or lead[-1] in "\t|\r\n>!\ufeff") and bool(tail and _WHOLE_CELL.match(text, tail.end()))


def _mentions(text: str) -> Iterator[Points]:
    for point in _POINT.finditer(text):
        start, end = point.span()
        if point[0] in ("P", "Ps"):
            start -= 1
            points = Points([], [Edit(start, start + 2, "SP")])
        elif owner := _OWNER.search(text, max(0, start - 24), start):
            start = owner.start()
            points = Points([], [], first_edition=not owner["character"])
            if owner["character"]:
                points.renames.append(Edit(*owner.span("character"), in_case_of(owner["character"], "skill")))
        else:
            continue
        _add_number(text, points, start, end)
        if points.numbers and points.renames and point[0].lower() == "point":
            points.renames.append(Edit(*point.span(), point[0] + ("S" if point[0].isupper() else "s")))
        if points.numbers or points.renames:
            yield points


def _add_number(text: str, points: Points, start: int, end: int) -> None:
    after = _AFTER.match(text, end, end + 160)
    if (
        after
        and not after["colon"]
        and (
            "\n" in after[0]
            or not after["low"].isdigit()
            or "(" in after[0]
            and not text.startswith(")", after.end())
        )
    ):
        after = None
    if after and after["colon"] == "|" and "\n" in after[0]:
        after = None
    floor = max(0, start - 70)
    before = _BEFORE.search(text, floor, start)
    if before and (
        _FIELD_BEFORE.search(text, floor, before.start())
        or "\t" in before[0]
        or re.match(rf"{_GAP}:", text[end : end + 30])
        and after
    ):
        before = None
    if before and before["article"]:
        if (
            re.match(
                r"\s+(?:award|cost|total|pool|limit|reward|bonus|value|expenditure)", text[end : end + 16]
            )
            or text[end - 1] in "sS"
        ):
            return
        extra = text[before.end("article") : start].strip()
        at = before.start() + len(text[before.start() : start].rstrip())
        # "an extra Character Point" keeps its words: "an extra 3 Skill Points".
        points.numbers = [(at, start, 1) if extra and at < start else (*before.span("article"), 1)]
    elif before and not ("\n" in before[0] and re.match(rf"{_GAP}:", text[end : end + 30])):
        points.numbers = _numbers(before)
    elif after:
        if _PAIR_BEFORE.search(text, floor, start):  # "FP/CP: 1/5"
            after = _PAIR_SKIP.match(text, after.end())
        points.numbers = _numbers(after) if after else []


def _numbers(match: re.Match[str]) -> list[tuple[int, int, int]]:
    return [
        (
            *match.span(end),
            int(match[end]) if match[end].isdigit() else _NUMBERS.get(match[end].casefold(), 0),
        )
        for end in ("low", "high")
        if match[end]
    ]
