"""Carries what a book now says of a stat block into a sheet that the GM may have edited since."""

from typing import Any

from swodes.rules.character import CastMember
from swodes.table.core.merge import Versions, merge
from swodes.table.core.storage.serialisation import from_plain, to_plain

_KEPT = "Check {}: the book was corrected there, but the sheet had its own value, which was kept."


def merge_correction(own: CastMember, was: CastMember, now: CastMember) -> tuple[CastMember, list[str]]:
    """Returns `own` with the changes from `was` to `now`, and a warning wherever it keeps its own value."""
    warnings: list[str] = []

    def keep_own(clash: Versions) -> Any:
        if clash.now != clash.new:
            field, *within = clash.path
            warnings.append(_KEPT.format(field.replace("_", " ") + (f" ({within[0]})" if within else "")))
        return clash.now

    merged = merge(Versions(old=to_plain(was), new=to_plain(now), now=to_plain(own)), keep_own)
    return from_plain(type(own), merged), list(dict.fromkeys(warnings))
