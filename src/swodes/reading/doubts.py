"""Forms that are doubtful whatever their kind: worked sums, rates, and the rows of a broken table."""

from dataclasses import replace

from swodes.reading import cues
from swodes.reading.site import Site
from swodes.reading.unlabelled import NO_COLUMNS
from swodes.reading.verdict import Verdict

RATE = "This is a rate. Add up the dice first, then convert the total."
SUM = "This is part of a sum worked in dice. The converted numbers may not add up the same way."


def with_doubts(verdict: Verdict, site: Site) -> Verdict:
    context, run = site.context, site.run
    if verdict.kind == "amount":
        return verdict
    if run.in_sum or run.doubt:
        return replace(verdict, doubt=run.doubt or SUM)
    # The same damage each round is no rate: nothing is added up.
    if cues.RATE_AFTER.fits(context) and not (verdict.kind == "level" and cues.REPEATED.fits(context)):
        return replace(verdict, doubt=RATE)
    if not site.label and not run.signed and cues.RATE_BEFORE.fits(context):
        if verdict.kind == "budget" or verdict.label or not site.is_small:
            return replace(verdict, doubt=RATE)
        return Verdict("bonus", "rate", RATE, direction=1)
    alone = context.opens_line and context.ends_line and not site.cell and not site.has_colon
    if (
        alone
        and context.after.startswith("#")
        and not (verdict.doubt or run.signed or verdict.cue.startswith("column"))
    ):
        return replace(verdict, doubt=NO_COLUMNS)
    return verdict
