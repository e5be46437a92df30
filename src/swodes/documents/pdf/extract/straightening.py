"""Moving a crooked scan's runs to where they would lie on a straight one, for finding their order."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun

_MOST_FAN = 12  # degrees by which lines that are parallel on the paper may differ in a photograph
_LEAST_FAN = 0.01  # between the slopes of a page's upper and lower lines; less is only OCR's roughness
_LEAST_LINES = 6  # from which such a difference is judged


def share_one_angle(runs: Sequence[TextRun]) -> None:
    """Gives the scanned runs that lie at nearly one angle that angle, so that they are ordered together."""
    letters: Counter[int] = Counter()
    scanned = [run for run in runs if run.scanned]
    for run in scanned:
        letters[run.angle] += len(run.text)
    for usual, _ in letters.most_common(1):
        for run in scanned:
            if 0 < abs((run.angle - usual + 180) % 360 - 180) <= _MOST_FAN:
                run.turn_to(usual)


def straighten(runs: Sequence[TextRun]) -> None:
    for angle in {run.angle for run in runs if run.scanned}:
        alike = [run for run in runs if run.scanned and run.angle == angle]
        longer = [run for run in alike if len(run.text) > th.SLOPE_LETTERS] or _with_slopes(alike)
        usual = median([run.slope for run in longer] or [0])
        slope_at = _slope_by_height(longer, usual)
        for run in alike:
            run.straighten(slope_at(run.base - usual * run.left), lean=usual)


def _with_slopes(runs: Sequence[TextRun]) -> list[TextRun]:
    return [run for run in runs if run.rights[-1] - run.lefts[0] > th.SLOPE_LENGTH * run.size]


def _slope_by_height(runs: Sequence[TextRun], usual: float) -> Callable[[float], float]:
    """Returns the slope of a line at each height. The lines of a page that is seen from one side fan out."""
    lines = sorted((run.base - usual * run.left, run.slope) for run in runs)
    if len(lines) < _LEAST_LINES:
        return lambda _: usual
    halves = lines[: len(lines) // 2], lines[len(lines) // 2 :]
    (low, low_slope), (high, high_slope) = (map(median, zip(*half, strict=True)) for half in halves)
    if abs(high_slope - low_slope) < _LEAST_FAN or high <= low:
        return lambda _: usual
    return lambda height: low_slope + (high_slope - low_slope) * (height - low) / (high - low)
