"""The last resort, for a code that no label, header or turn of phrase explains."""

import re
from dataclasses import replace

from swodes.reading import cues, labels
from swodes.reading.site import PROSE, Site
from swodes.reading.unlabelled import by_cue
from swodes.reading.verdict import Verdict

_NAMED = re.compile(r"\b[A-Z][a-z]+\s+\Z")  # a skill that the vocabulary lacks
_STATES_LEVEL = re.compile(
    r"(?:\b(?:is|are|was|be|has|have|had|at|as|of|to|with|for|from|than|and|or|an?|only|just"
    r"|rated|base|instance|example)|\W)\Z"
)


def _reads_as_change(site: Site) -> bool:
    """Most small codes in a sentence are bonuses. A level is stated: it "is 2D" or "has 2D"."""
    line = site.context.line
    if site.context.opens_line or _NAMED.search(site.text, max(0, site.run.start - 20), site.run.start):
        return False
    return bool(PROSE.search(line[-60:])) and not _STATES_LEVEL.search(line[-8:])


def guess(site: Site) -> Verdict:
    """The likeliest kind, with a doubt unless only a level is printed so."""
    if site.is_large:
        return Verdict("budget", "guess", "So many dice may be a total to share out, so it stays as printed.")
    cue = cues.first_cue(cues.GUESSES, site.context, small=site.is_small)
    named = None if site.has_colon else labels.subject(site.context)
    last = site.last.verdict if site.last and "." not in (site.gap() or ".") else None
    has_pips = bool(site.first.code and site.first.code.pips in (1, 2))
    if cue and cue.name == "rolled" and (has_pips or (last and last.kind != "amount")) and site.dice > 1:
        return Verdict("level", cue.name, None if has_pips and site.dice > 2 else cue.doubt)
    if cue:
        return by_cue(cue, site)
    if last and site.continues_clause():
        return replace(last, cue="guess", doubt="It is read like the code before it, but nothing says so.")
    if named and named.is_device:
        return Verdict("bonus", "guess", f"It may be a rating of the {named.name}, or a roll by itself.")
    if site.dice in (1, 2) and _reads_as_change(site):
        return Verdict("bonus", "guess", "So few dice are probably added to a roll, but nothing says so.", 1)
    if has_pips and site.dice > 2 and not (site.cell or site.has_colon or site.context.opens_line):
        return Verdict("level", "dice and pips")
    return Verdict("level", "guess", "Nothing says what this code is for.")
