"""What the reader gives back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

from swodes.text.shown import ShownText
from swodes.text.structure import Span

Kind = Literal["level", "bonus", "points", "budget", "amount"]
KINDS: tuple[Kind, ...] = ("level", "bonus", "points", "budget", "amount")


class Edit(NamedTuple):
    """Put `text` in place of the characters from `start` to `end`. Never an empty span."""

    start: int
    end: int
    text: str


class Place(NamedTuple):
    """Where an offset lies in the user's file. `key` must not depend on how well the file was read."""

    key: str
    line: int | None = None
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """One dice code, or one number of Character Points, and what it becomes."""

    id: str
    start: int
    end: int
    line: int | None
    page: int | None
    original: str
    replacement: str
    kind: Kind
    value: int | None
    cue: str
    doubt: str | None
    # Internal. The smallest changes that turn `original` into `replacement`, in order: a label and its
    # number are two edits, so that the markup, runs or lines between them are left alone.
    edits: tuple[Edit, ...] = ()
    # Internal. The code as it was understood, such as "10D+1" for "lOD+l"; empty where there is none.
    code: str = ""
    # Its kind comes from the sentence, and not from a sign, a label or a header that governs it.
    inferred: bool = False
    # Internal. The vocabulary's key for the label or header that governs it; empty where none is known.
    key: str = ""
    # Internal. Where that label stands, if it is in the text before the code.
    label: Span | None = None
    # Internal. The user has overruled it, and if it is ignored too, has chosen to leave it as printed.
    fixed: bool = False
    ignored: bool = False
    # On a scan that was read twice, what each reading made of the code, the chosen one first.
    readings: tuple[str, ...] = ()
    # Internal. It is printed as a SWODES number, so it has edits only if the user has corrected it.
    is_swodes: bool = False
    # Internal. Such a number in a sentence of D6 text. It can be rolled, but no sheet takes it.
    among_codes: bool = False


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Returns the text with the edits made. They come in order and do not overlap."""
    pieces: list[str] = []
    at = 0
    for edit in edits:
        pieces += (text[at : edit.start], edit.text)
        at = edit.end
    pieces.append(text[at:])
    return "".join(pieces)


def converted_text(text: str, findings: Iterable[Finding]) -> str:
    return apply_edits(text, (edit for finding in findings for edit in finding.edits))


def findings_in(findings: Sequence[Finding], span: Span) -> Sequence[Finding]:
    """Returns the findings that lie between two of the book's own offsets, wholly or in part."""
    first = bisect_right(findings, span[0], key=attrgetter("end"))
    return findings[first : bisect_left(findings, span[1], key=attrgetter("start"))]


def converted_span(shown: ShownText, findings: Sequence[Finding], start: int, end: int) -> str:
    """Returns `shown.text[start:end]` with the edits that start in it made."""
    edits = []
    for finding in findings_in(findings, shown.origin_span(start, end)):
        for edit in finding.edits:
            first, last = shown.span(edit.start, edit.end)
            if start <= first < min(last, end):  # an edit inside a comment is not shown
                edits.append(Edit(first - start, last - start, edit.text))
    return apply_edits(shown.text_in(start, end), edits)
