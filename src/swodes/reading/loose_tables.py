"""Tables that have lost their lines, as tables do when they are copied from a PDF."""

import re
from typing import NamedTuple

from swodes.reading.codes import Printed
from swodes.reading.context import clean
from swodes.reading.headers import is_label
from swodes.reading.vocabulary import WEAK_LABELS, Label, labels_in

_DIGIT = re.compile(r"[0-9]")
_CODE = re.compile(r"[0-9][Dd](?![a-z])(?![+0-9]*/[0-9]+[Dd])")  # "5D/4D" counts once
_ROLL_ROWS = re.compile(
    r"[^\n0-9.,]{0,30}\n\s{0,9}(?:[^0-9\n.]{1,40}\n\s{0,9}){0,4}"
    r"(?:\| *)?([0-9])(?:[-–][0-9]+)?(?![\w/+,]|\.[0-9])"
)
_MOST_ROWS = 40


class Column(NamedTuple):
    label: Label
    sure: bool


def heads_roll_table(text: str, printed: Printed) -> bool:
    """Whether the code is the heading of a column of results that starts near its lowest roll."""
    rows = _ROLL_ROWS.match(text, printed.end)
    return bool(
        rows and printed.code and not printed.code.pips and 0 < int(rows[1]) <= printed.code.dice <= 3
    )


def loose_header(text: str, offset: int) -> Column | None:
    """The label over a code, where its row has one code for each label of a header line above."""
    floor = max(0, offset - 2000)
    start = text.rfind("\n", floor, offset) + 1
    row = text[start : start + 200].partition("\n")[0]
    if not start or not _is_row(row):
        return None
    above = [line for line in text[floor:start].split("\n")[-_MOST_ROWS:] if line.strip()]
    while above and (_DIGIT.search(above[-1]) or not any(map(str.isalpha, above[-1]))):
        if not _is_row(above.pop()):
            return None
    if not above or not _is_row(above[-1]) or above[-1].rstrip().endswith("."):
        return None
    header = above.pop()
    if above and len(labels_in(clean(f"{above[-1]} {header}"))) == 1 and is_label(f"{above[-1]} {header}"):
        header = f"{above.pop()} {header}"  # "Fire" over "Control"
    labels = [label for label in labels_in(clean(header)) if _heads_codes(label)]
    index = len(_CODE.findall(text, start, offset))
    if (
        len(labels) != len(_CODE.findall(row))
        or index >= len(labels)
        or len(header.split()) > 4 * len(labels) + 3
    ):
        return None
    # Labels stacked one to a line may be a header row, read downwards.
    return Column(labels[index], sure=len(labels) > 1 or not (above and is_label(above[-1])))


def _is_row(line: str) -> bool:
    return len(line) < 160 and ":" not in line and ", " not in line and ". " not in line.rstrip()


def _heads_codes(label: Label) -> bool:
    weak = label.name in WEAK_LABELS and label.name != "per"
    return not weak and label.role not in ("weapon", "general") and label.name != "scale"
