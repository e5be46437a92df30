"""Finds the rolls that a book calls for, such as "a Moderate sneak roll"."""

from collections.abc import Sequence
from operator import attrgetter

from swodes.entries.checks.rows import checks_in_rows
from swodes.entries.checks.sentences import checks_in_sentences
from swodes.entries.results import PrintedCheck
from swodes.reading.findings import Finding, findings_in
from swodes.text.shown import ShownText
from swodes.text.structure import Span


def find_checks(shown: ShownText, findings: Sequence[Finding], listed: Sequence[Span]) -> list[PrintedCheck]:
    """Returns the checks in order, without their pages and lines.

    `listed` are the origins of the catalogue's entries, whose own Skill and Difficulty fields are no checks.
    """
    found = [*checks_in_sentences(shown), *checks_in_rows(shown, listed)]
    checks: list[PrintedCheck] = []
    for check in sorted(found, key=attrgetter("start")):
        overlaps = bool(checks) and check.start < checks[-1].end
        if not overlaps and not findings_in(findings, (check.start, check.end)):
            checks.append(check)
    return checks
