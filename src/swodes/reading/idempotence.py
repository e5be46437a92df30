"""Making sure that a second conversion changes nothing.

A new number can make the words beside it look like a finding: `CP+1D` would become `CP+4`, which reads as
four Character Points. Such a code stays as printed, with a doubt.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from operator import attrgetter

from swodes.reading.drafts import Draft, replaced
from swodes.reading.findings import Edit, apply_edits
from swodes.reading.words import REACH
from swodes.text.shown import ShownText
from swodes.text.structure import Span, Structure, joined
from swodes.text.typed_tables import with_typed_tables

UNSETTLED = "Its number would change the sense of the text beside it, so it stays as printed."
_MOST_ROUNDS = 6
_ROW_MARK = re.compile(r"[\n|]")

Read = Callable[[ShownText, Sequence[Span]], list[Draft]]


def hold_back_unstable(shown: ShownText, drafts: list[Draft], read: Read) -> None:
    """Takes the edits off each draft that would make a second conversion change something."""
    chosen = {draft.end for draft in drafts if draft.fixed}
    held: dict[int, str] = {}  # what each code that was held back would have become
    for _ in range(_MOST_ROUNDS):
        movable = [draft for draft in drafts if draft.edits and not draft.fixed]
        culprits = _culprits(movable, _changed_again(shown, drafts, read), chosen, held) if movable else []
        if not culprits:
            break
        for draft in culprits:
            held[draft.end] = replaced(shown.printed, draft.start, draft.end, draft.edits)
            draft.value, draft.edits, draft.doubt = None, [], UNSETTLED


def _culprits(
    movable: list[Draft], changes: list[tuple[int, int, str]], chosen: set[int], held: dict[int, str]
) -> list[Draft]:
    """Returns the draft that lies nearest to each change."""
    starts = [draft.start for draft in movable]
    culprits = set()
    for start, end, replacement in changes:
        # A code that is read the same way again will be held back again.
        if end not in chosen and held.get(end) != replacement:
            after = bisect_right(starts, start)
            near = range(max(0, after - 1), min(after + 1, len(movable)))
            culprits.add(min((_distance(movable[index], start, end), index) for index in near)[1])
    return [movable[index] for index in culprits]


def _distance(draft: Draft, start: int, end: int) -> int:
    return max(draft.start - end, start - draft.end)


def _changed_again(shown: ShownText, drafts: list[Draft], read: Read) -> list[tuple[int, int, str]]:
    """Returns the spans of the first text that a second reading would change, and to what."""
    edits = [edit for draft in drafts for edit in _as_read_again(draft)]
    growth = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]
    new_ends = [edit.end + grown for edit, grown in zip(edits, growth[1:], strict=True)]
    converted, near_edits = _second_text(apply_edits(_with_rows_whole(shown), edits), new_ends)
    changes = []
    for draft in read(converted, near_edits):
        start, end = (at - growth[bisect_right(new_ends, at)] for at in (draft.start, draft.end))
        # It may have lain in a cell or heading that `converted` lacks, but a second reading will have.
        if draft.edits and (converted.block_at(draft.start) or not _is_in_stated_block(shown, start)):
            changes.append((start, end, replaced(converted.printed, draft.start, draft.end, draft.edits)))
    return changes


def _as_read_again(draft: Draft) -> list[Edit]:
    """Returns a draft's edits, less the code beside a doubtful number, since a mark hides that."""
    if not draft.doubt:
        return draft.edits
    return [edit._replace(text=edit.text.partition(" [")[0]) for edit in draft.edits]


def _with_rows_whole(shown: ShownText) -> str:
    """Returns the shown text without the breaks and bars in its cells, which would split their rows."""
    text, book = shown.printed, shown.structure
    cells = [cell for cell in shown.cells if cell.kind == "cell"] if book.markup else []
    tables = [list(table) for _, table in groupby(cells, attrgetter("table"))]
    marks = (mark for table in tables for mark in _ROW_MARK.finditer(text, table[0].start, table[-1].end))
    inside = (mark.start() for mark in marks if _is_inside_cell(shown, mark.start()))
    return apply_edits(text, (Edit(at, at + 1, " ") for at in inside))


def _is_inside_cell(shown: ShownText, offset: int) -> bool:
    if shown.printed[offset] == "|":
        return shown.cell_at(offset) is not None
    return shown.structure.text.startswith(("<br", "<BR"), shown.origin(offset))


def _second_text(text: str, edit_ends: list[int]) -> tuple[ShownText, list[Span]]:
    """Returns the converted text, and the spans of it that the edits may have changed the reading of."""
    converted = Structure(text)
    near_edits = joined([(max(0, end - REACH), end + 2 * REACH) for end in edit_ends])
    # An edit can make a row into a header, which changes how far-off cells are read.
    if any(text.find(mark, *span) >= 0 for span in near_edits for mark in "|\t"):
        converted = with_typed_tables(converted)
        near_edits = joined([*near_edits, *((cell.start, cell.end) for cell in converted.blocks)])
    return ShownText(converted, is_clean=True), near_edits


def _is_in_stated_block(shown: ShownText, offset: int) -> bool:
    block = shown.block_at(offset)
    return bool(
        block and (block.kind in ("cell", "field") or (block.kind == "heading" and not shown.guessed))
    )
