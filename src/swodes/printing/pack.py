"""The evening's pack: an adventure's checks, its cast's cards and the GM's reference, in one PDF."""

import contextlib
import io
from collections.abc import Sequence
from dataclasses import dataclass

from swodes.printing import pages
from swodes.rules.character import CastMember
from swodes.rules.house import HouseRules


@dataclass(frozen=True)
class Pack:
    title: str
    party: Sequence[str]
    checks: Sequence[Sequence[str]]  # each is its place, its name, and a chance for each of the party
    stressed: bool  # the die that those chances are for
    cast: Sequence[CastMember]
    rules: HouseRules
    portraits: Sequence[bytes | None] = ()  # if any, a JPEG or None for each of the cast


def print_pack(pack: Pack, paper: str = "a4") -> pages.Printed:
    import pikepdf

    checks = {"title": pack.title, "party": pack.party, "checks": pack.checks, "stressed": pack.stressed}
    pages.check_printable(checks, len(pack.checks), "checks")
    parts = [
        *([pages.print_layout("pack_checks", checks, paper)] if pack.checks else []),
        *([pages.cards(pack.cast, paper=paper, portraits=pack.portraits)] if pack.cast else []),
        pages.reference(pack.rules, paper=paper),
    ]
    with contextlib.ExitStack() as stack:
        whole = stack.enter_context(pikepdf.new())
        for part in parts:
            whole.pages.extend(stack.enter_context(pikepdf.open(io.BytesIO(part.pdf))).pages)
        whole.docinfo["/Title"] = pack.title
        whole.save(saved := io.BytesIO())
    warnings = dict.fromkeys(warning for part in parts for warning in part.warnings)
    return pages.Printed(saved.getvalue(), tuple(warnings))
