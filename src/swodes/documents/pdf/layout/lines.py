"""Pieces on one baseline, and the lines of text that reading order is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun

Row = list[TextRun]  # on one baseline, from left to right


@dataclass(slots=True)
class Line:
    cells: list[Row]  # one, unless it is a table's
    indent: int = 0  # in spaces
    parted: bool = False  # from the line before, as a paragraph is
    table: object = None  # the same for all the lines of one table

    @property
    def runs(self) -> list[TextRun]:
        return [run for cell in self.cells for run in cell]


def rows_of(runs: Iterable[TextRun]) -> list[Row]:
    """The runs grouped by baseline, from the top down."""
    rows: list[Row] = []
    lead = None
    for run in sorted(runs, key=lambda run: -run.base):
        if lead is None or lead.base - run.base > th.ROW_SPREAD * min(lead.size, run.size) + th.ROW_SLACK:
            rows.append([])
            lead = run
        elif run.size > th.RAISED_MARK_RATIO * lead.size:  # the lead was a raised mark
            lead = run
        rows[-1].append(run)
    for row in rows:
        row.sort(key=lambda run: run.left)
    return rows


def is_drawn_next(run: TextRun, after: TextRun) -> bool:
    """Returns whether the second run was drawn straight after the first."""
    # All the letters of a word that OCR has mended have the number of its first glyph.
    last = max(run.glyphs[-1], run.glyphs[0] + len(run.text) - 1) if run.scanned else run.glyphs[-1]
    return run.glyphs[-1] < after.glyphs[0] <= last + th.JUSTIFIED_GLYPH_STEP


def is_stretched(row: Row, left: float, right: float) -> bool:
    """Returns whether a row's spaces were all widened alike, so that it fills its column."""
    size = row[0].size
    gaps = [(after.left - run.right) / size for run, after in pairwise(row)]
    # A space that is too narrow to part two runs is no gap, so a row of whole phrases has narrow spaces too.
    narrowest = min(gaps) if len(gaps) > 1 else th.SPACE_WIDTH
    return (
        row[0].left - left < th.DEEPEST_INDENT * size
        and right - row[-1].right < th.STRETCHED_SLACK * size
        and max(gaps) < min(narrowest + th.STRETCHED_SLACK, th.STRETCHED_GAP)
    )


def mark_justified(row: Row) -> None:
    """Mark single words at equal distances, drawn in turn, as a loose line and not a table's row."""
    stretches, usual = [[row[0]]], 0.0
    for run, after in pairwise(row):
        gap = after.left - run.right
        if not is_drawn_next(run, after) or gap > th.JUSTIFIED_GAP * run.size:
            stretches.append([after])
        elif len(stretches[-1]) == 1 or abs(gap - usual) < th.JUSTIFIED_GAP_SPREAD * run.size:
            stretches[-1].append(after)
        else:
            stretches.append([run, after])
        usual = gap
    for stretch in stretches:
        words = [run.text.strip("(),.:;") for run in stretch]
        lower, spelt = sum(map(str.islower, words)), sum(map(str.isalpha, words))
        # Headers are all words with capitals, and a row of figures has few words.
        mixed = spelt >= 2 and any(word[:1].isdigit() for word in words)
        if (
            len(stretch) >= th.JUSTIFIED_WORDS
            and sum(" " in word for word in words) <= 1
            and (lower >= 2 or mixed)
        ):
            for run in stretch[1:]:
                run.justified = True


def joined(rows: Iterable[Row]) -> list[TextRun]:
    return [run for row in rows for run in row]


def words_of(row: Row) -> str:
    return " ".join(run.text for run in row)


def body_size(runs: Iterable[TextRun]) -> float:
    """The size in which most of the letters are set."""
    letters: dict[float, int] = {}
    for run in runs:
        size = round(run.size, 1)
        letters[size] = letters.get(size, 0) + len(run.text)
    return max(letters, key=letters.__getitem__, default=10.0)


def drop(above: Row, below: Row) -> float:
    """The distance from one baseline to the next, in ems of the smaller type."""
    return (above[0].base - below[0].base) / min(above[0].size, below[0].size)


def paragraph_drop(rows: Sequence[Row]) -> float:
    """The least drop that parts paragraphs, given these rows' own line spacing."""
    drops = sorted(drop(above, below) for above, below in pairwise(rows))
    usual = drops[len(drops) // 4] if drops else 0
    return max(th.LINE_DROP, th.PARAGRAPH_RATIO * min(usual, th.LOOSEST_DROP))


def plain_lines(rows: Sequence[Row]) -> list[Line]:
    """The lines of one column."""
    if not rows:
        return []
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    wide, em = paragraph_drop(rows), body_size(joined(rows))
    lines = []
    for at, row in enumerate(rows):
        inset = (row[0].left - left) / row[0].size
        least = th.SCANNED_INDENT if row[0].scanned else th.SMALLEST_INDENT
        indent = round(2 * inset) if least < inset < th.DEEPEST_INDENT else 0  # any deeper is centred
        lines.append(Line([row], indent, parted=at > 0 and _drop_in_body(rows[at - 1], row, em) > wide))
        make_room(row, right + th.COLUMN_OVERHANG * row[-1].size)
    return lines


def _drop_in_body(above: Row, below: Row, em: float) -> float:
    """Returns `drop`, but allows for OCR's giving too small a size to a line with no tall letters."""
    if below[0].scanned and min(above[0].size, below[0].size) < th.SHORT_LETTERS_SIZE * em:
        return (above[0].base - below[0].base) / em
    return drop(above, below)


def make_room(row: Row, edge: float) -> None:
    """Set how far right each run may grow."""
    for run, after in pairwise(row):
        run.limit = max(run.right, after.left - th.SPACE_WIDTH * run.size)
    row[-1].limit = max(row[-1].right, edge)


def had_room(above: Line, below: Line) -> bool:
    """Returns whether a line had room for the next one's first word, and so was ended on purpose."""
    if not (above.runs and below.runs):
        return True
    last, first = above.runs[-1], below.runs[0]
    word = first.rights[len(first.text.partition(" ")[0]) - 1] - first.lefts[0]
    return last.limit - last.right > word + th.SPARE_ROOM * last.size


def by_angle(runs: Sequence[TextRun]) -> list[list[TextRun]]:
    """The runs that read the same way, the main text first."""
    groups: dict[int, list[TextRun]] = {}
    for run in runs:
        groups.setdefault(run.angle, []).append(run)
    return sorted(groups.values(), key=lambda group: -sum(len(run.text) for run in group))
