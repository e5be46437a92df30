"""Deciding what each code is for. This holds the order in which the kinds of evidence are heard."""

import re
from collections.abc import Iterator, Sequence

from swodes.reading import cues, labels
from swodes.reading.codes import Printed
from swodes.reading.context import REACH, around
from swodes.reading.doubts import with_doubts
from swodes.reading.findings import Cell, Span
from swodes.reading.guesses import guess
from swodes.reading.labelled import by_label
from swodes.reading.names import is_name, stands_for_code
from swodes.reading.runs import Run, runs_of
from swodes.reading.shortcuts import shortcut
from swodes.reading.site import Site
from swodes.reading.tables import CellFinder
from swodes.reading.unlabelled import by_cue, in_loose_table, without_label
from swodes.reading.verdict import ATTRIBUTE_DICE, SIGN, Reading, Verdict

_VEHICLE_LABELS = ("maneuverability", "fire control", "passive", "scan", "sensor range")
_PLUS_NUMBER = re.compile(r"(?<![\w+/-])[0-9]+(?:\+| \+ )\Z")
_VEHICLE_REACH = 400
_LABEL_REACH = 40


class Judge:
    """Reads codes in order, remembering only the last one and whether a vehicle is being described."""

    def __init__(self, text: str, cells: Sequence[Cell], scanned: Sequence[Span]) -> None:
        self.text = text
        self.cells = CellFinder(cells)
        self.scanned = CellFinder([Cell(start, end, ()) for start, end in scanned])
        self.last: Reading | None = None
        self.vehicle_until = -1

    def readings(self, codes: list[Printed]) -> Iterator[Reading]:
        for run in runs_of(self.text, codes):
            for code, verdict, dash in zip(run.codes, self._verdicts(run), run.range_starts, strict=False):
                self.last = Reading(code, verdict, dash)
                if verdict.role == "body" or verdict.label in _VEHICLE_LABELS:
                    self.vehicle_until = code.end + _VEHICLE_REACH
                elif verdict.role in ("statistic", "skill"):
                    self.vehicle_until = -1
                yield self.last

    def _verdicts(self, run: Run) -> list[Verdict]:
        """One for each code of the run, or none where it is no dice code at all."""
        cell = self.cells.at(run.codes[0].start)
        if not cell and (verdict := shortcut(self.text, run, self.last)):
            return [verdict] * len(run.codes)
        site = self._site(run, cell)
        is_odd = all(code.needs_label for code in run.codes)
        if (is_odd and not stands_for_code(site, in_scan=bool(self.scanned.at(run.start)))) or is_name(site):
            return []
        if not run.signed and (pairs := labels.paired_labels(site.context, len(run.codes))):
            return [labels.by_role(label, on_vehicle=True) for label in pairs]
        verdict = _decide(site)
        if verdict is None and cell:  # the grid may be only a layout, so read on past its lines
            site = self._site(run, None)
            verdict = _decide(site)
        return [with_doubts(verdict or guess(site), site)] * len(run.codes)

    def _site(self, run: Run, cell: Cell | None) -> Site:
        floor, ceiling = cell[:2] if cell else (0, None)
        # A sign settles the kind, so there is no need to read far back.
        context = around(self.text, run.start, run.end, floor, ceiling, _LABEL_REACH if run.signed else REACH)
        label = labels.label_before(context)
        return Site(self.text, run, context, label, cell, self.last, run.start < self.vehicle_until)


def _after_number(site: Site) -> Verdict | None:
    """A code added to a plain number, as in "10+1D"."""
    if site.first.sides:
        return Verdict("amount", "six-sided dice")
    if site.run.in_sum or not _PLUS_NUMBER.search(site.text, max(0, site.first.start - 9), site.first.start):
        return None
    doubt = "It is added to a plain number, so it may be a random number or a bonus."
    return Verdict("bonus" if "difficult" in site.context.before else "amount", "added to a number", doubt)


def _decide(site: Site) -> Verdict | None:
    context, label, sides = site.context, site.label, site.first.sides
    if sides not in (0, 6):
        return Verdict("amount", "another die")
    # After "Hull: 4D," or "Hull: 4D" and a new line, the words belong to something else.
    closed = label is not None and (context.ends_field or context.after[0] in ",;.")
    if not closed and (cue := cues.first_cue(cues.AMOUNTS, context)):
        return by_cue(cue, site)
    if site.run.signed:
        if context.before.endswith("#") and (verdict := _after_number(site)):
            return verdict
        return Verdict("bonus", SIGN, label=label.name if label else "")
    if labels.follows_attribute_dice(context):
        return Verdict("budget", ATTRIBUTE_DICE)
    if verdict := labels.sensor_range(context, site.on_vehicle) or in_loose_table(site):
        return verdict
    if not closed and cues.TO_STRENGTH.fits(context):
        return by_cue(cues.TO_STRENGTH, site)
    cue = None if closed else cues.first_cue(cues.OVERRIDES, context)
    if cue and (cue.meaning == "level" or not (label and site.has_colon)):
        return by_cue(cue, site)
    if label and (closed or site.has_colon or label.role != "general"):
        return by_label(site, label)
    return without_label(site)
