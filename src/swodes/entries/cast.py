"""Draws a book's cast from its entries."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from swodes.entries.contents import Contents
from swodes.entries.entry import Entry
from swodes.entries.read.account import Account
from swodes.entries.read.character import read_character
from swodes.entries.read.species import read_species
from swodes.entries.read.vehicle import read_vehicle
from swodes.entries.results import Cast, Lifted
from swodes.rules.character import CastMember

_READERS: dict[str, Callable[[Entry, Account], CastMember]] = {
    "character": read_character,
    "vehicle": read_vehicle,
    "species": read_species,
}
_LONGEST_NAME, _LONGEST_QUOTED_NAME = 200, 60


def cast_of(contents: Contents) -> Cast:
    """Returns every character, vehicle and species, in the book's order."""
    members = contents.of_kinds(*_READERS)
    namesakes = Counter(name for name, _ in {(entry.title.name, entry.title.aside) for entry in members})
    lifted = (_lifted(contents, entry, namesakes[entry.title.name] > 1) for entry in members)
    return Cast(tuple(lifted), (*_foreign_warnings(contents), *_stray_warnings(contents)))


def _lifted(contents: Contents, entry: Entry, has_namesake: bool) -> Lifted:
    """Returns the entry's member. Where others have its name, the name keeps the aside from its title."""
    title, account = entry.title, Account(entry, contents.book.whole)
    name = f"{title.name} ({title.aside})" if has_namesake and title.aside else title.name
    name = name[:_LONGEST_NAME].rstrip(" ,;|") or f"Unnamed {entry.kind}"
    member = replace(_READERS[entry.kind](entry, account), name=name)
    first, (start, end) = account.first_rating(), contents.origins(entry)
    return Lifted(
        member=member,
        line=first.finding.line if first else None,
        page=first.finding.page if first else None,
        start=start,
        end=end,
        doubts=account.doubts(),
        missing=tuple(account.missing if title.name else ("name", *account.missing)),
        unread=account.unread(),
        count=title.number,
        printed_name=title.printed or name,
    ).noted()


def _foreign_warnings(contents: Contents) -> Iterator[str]:
    names = [
        f"{entry.title.name[:_LONGEST_QUOTED_NAME] or 'one with no name'} ({_place(contents, entry.start)})"
        for entry in contents.of_kinds("foreign")
    ]
    if names:
        yield f"Not lifted, as the statistics of other D6 games are unsupported: {', '.join(names)}."


def _stray_warnings(contents: Contents) -> Iterator[str]:
    for start, end in contents.strays:
        if contents.book.whole[start:end].is_rated:
            place, words = _place(contents, start).capitalize(), contents.opening_words(start, end)
            yield f'{place}: "{words}..." is in no stat block, and was not lifted.'


def _place(contents: Contents, start: int) -> str:
    """Returns the page or line of the first rating from an offset onwards, in words."""
    finding = next((one.finding for one in contents.book.whole[start : start + 10_000].ratings), None)
    if finding and finding.page:
        return f"page {finding.page}"
    return f"line {finding.line}" if finding and finding.line else "in the book"
