"""Making sure that a second conversion changes nothing.

A new number can make the words beside it look like a finding: `CP+1D` would become `CP+4`, which reads as
four Character Points. Such a code stays as printed, with a doubt.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from swodes.reading.doubt_marks import with_doubts_marked
from swodes.reading.findings import Finding, apply_edits
from swodes.reading.fixes import CORRECTED, IGNORED
from swodes.reading.words import REACH
from swodes.text.structure import Span, Structure, joined
from swodes.text.tables import with_typed_tables

UNSETTLED = "Its number would change the sense of the text beside it, so it stays as printed."
_MOST_ROUNDS = 6
_TABLE_MARK = re.compile(r"[|\t]|<t[dh]")


Read = Callable[[Structure, Sequence[Span]], list[Finding]]


def hold_back_unstable(book: Structure, findings: list[Finding], read: Read) -> list[Finding]:
    """The findings, less the edits of any that would make a second conversion change something."""
    findings = list(findings)
    chosen = {finding.end for finding in findings if finding.cue in (CORRECTED, IGNORED)}
    held: dict[int, str] = {}  # what each code that was held back would have become
    for _ in range(_MOST_ROUNDS):
        movable = [
            index for index, finding in enumerate(findings) if finding.edits and finding.cue != CORRECTED
        ]
        if not movable:
            break
        starts = [findings[index].start for index in movable]
        culprits = set()
        for start, end, replacement in _changed_either_way(book, findings, read):
            # A code that is read the same way again will be held back again.
            if end not in chosen and held.get(end) != replacement:
                after = bisect_right(starts, start)
                near = movable[max(0, after - 1) : after + 1]
                culprits.add(min((_distance(findings[index], start, end), index) for index in near)[1])
        if not culprits:
            break
        for index in culprits:
            finding = findings[index]
            held[finding.end] = finding.replacement
            findings[index] = replace(
                finding, replacement=finding.original, value=None, edits=(), doubt=UNSETTLED
            )
    return findings


def _distance(finding: Finding, start: int, end: int) -> int:
    return max(finding.start - end, start - finding.end)


def _changed_either_way(book: Structure, findings: list[Finding], read: Read) -> list[tuple[int, int, str]]:
    """Returns what a second reading would change, whether the doubts are marked or the numbers are bare."""
    marked = with_doubts_marked(book.text, findings)
    changed = _changed_again(book, findings, read)
    return changed + _changed_again(book, marked, read) if marked != findings else changed


def _changed_again(book: Structure, findings: list[Finding], read: Read) -> list[tuple[int, int, str]]:
    """The spans of the first text that a second reading would change, and to what."""
    edits = [edit for finding in findings for edit in finding.edits]
    growth = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]
    new_ends = [edit.end + grown for edit, grown in zip(edits, growth[1:], strict=True)]
    converted = Structure(apply_edits(book.text, edits))
    near_edits = joined([(end - REACH, end + 2 * REACH) for end in new_ends])
    # An edit can make a row into a header, which changes how far-off cells are read.
    if any(_TABLE_MARK.search(converted.text, max(0, start), end) for start, end in near_edits):
        converted = with_typed_tables(converted)
        near_edits = joined([*near_edits, *((cell.start, cell.end) for cell in converted.blocks)])
    again = [finding for finding in read(converted, near_edits) if finding.edits]

    def back(offset: int) -> int:
        return offset - growth[bisect_right(new_ends, offset)]

    def lost_its_block(finding: Finding) -> bool:
        """Whether it lay in a cell or heading that `converted` lacks, but a second reading will have."""
        block = book.block_at(back(finding.start))
        is_stated = block and (
            block.kind in ("cell", "field") or (block.kind == "heading" and not book.guessed)
        )
        return bool(is_stated and not converted.block_at(finding.start))

    return [
        (back(each.start), back(each.end), each.replacement) for each in again if not lost_its_block(each)
    ]
