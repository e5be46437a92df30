"""A book's one list of entries, and the cast and the catalogue that are drawn from it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from swodes.entries.checks import find_checks
from swodes.entries.entry import Entry
from swodes.entries.find import find_entries
from swodes.entries.find.labels import find_field_labels
from swodes.entries.find.listings import whole_text_entry
from swodes.entries.rated_text import RatedText
from swodes.entries.read.account import Account
from swodes.entries.read.character import read_character
from swodes.entries.read.item import read_item
from swodes.entries.read.power import read_power
from swodes.entries.read.species import read_species
from swodes.entries.read.vehicle import read_vehicle
from swodes.entries.results import Cast, Catalogue, CatalogueEntry, Lifted
from swodes.reading.findings import Finding, Place
from swodes.rules.character import CastMember
from swodes.text.shown import shown_text
from swodes.text.structure import Span, Structure, joined

_MEMBER_READERS: dict[str, Callable[[Entry, Account], CastMember]] = {
    "character": read_character,
    "vehicle": read_vehicle,
    "species": read_species,
}
_LONGEST_NAME, _QUOTED = 200, 60


def described_power(name: str, structure: Structure, findings: Sequence[Finding]) -> CatalogueEntry:
    """Returns the Force power that a text describes, where the text holds nothing else."""
    book = RatedText(shown_text(structure), findings)
    entry = whole_text_entry(book, find_field_labels(book), name)
    account = Account(entry, book.whole)
    return CatalogueEntry(item=read_power(entry, account), doubts=account.doubts())


class Contents:
    """The entries of one book. `title` is the name of its file, which may say what it lists."""

    def __init__(self, structure: Structure, findings: Sequence[Finding], title: str = "") -> None:
        self._findings = findings
        self._book = RatedText(shown_text(structure), findings)
        self.entries, self._strays = find_entries(self._book, title)

    def cast(self) -> Cast:
        """Returns every character, vehicle and species, in the book's order."""
        members = [entry for entry in self.entries if entry.kind in _MEMBER_READERS]
        namesakes = Counter(name for name, _ in {(entry.title.name, entry.title.aside) for entry in members})
        lifted = (self._lifted(entry, namesakes[entry.title.name] > 1) for entry in members)
        return Cast(tuple(lifted), (*self._foreign_warnings(), *self._stray_warnings()))

    def catalogue(self, place: Callable[[int], Place]) -> Catalogue:
        """Returns every item, power and check. `place` gives the page and line of an offset in the book."""
        listed = [entry for entry in self.entries if entry.kind in ("item", "power")]
        items = tuple(self._listed(entry, place) for entry in listed if entry.title.name)
        warnings = (self._nameless_warning(entry, place) for entry in listed if not entry.title.name)
        checks = find_checks(
            self._book.shown, self._findings, joined([(one.start, one.end) for one in items])
        )
        placed = (replace(check, page=(at := place(check.start)).page, line=at.line) for check in checks)
        return Catalogue(items, tuple(placed), tuple(warnings))

    def _origins(self, entry: Entry) -> Span:
        return self._book.shown.origin_span(entry.start, entry.end)

    def _lifted(self, entry: Entry, has_namesake: bool) -> Lifted:
        """Returns the entry's member. Where others have its name, that keeps the aside from its title."""
        title, account = entry.title, Account(entry, self._book.whole)
        name = f"{title.name} ({title.aside})" if has_namesake and title.aside else title.name
        name = name[:_LONGEST_NAME].rstrip(" ,;|") or f"Unnamed {entry.kind}"
        member = replace(_MEMBER_READERS[entry.kind](entry, account), name=name)
        first, (start, end) = account.first_rating(), self._origins(entry)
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

    def _listed(self, entry: Entry, place: Callable[[int], Place]) -> CatalogueEntry:
        account, (start, end) = Account(entry, self._book.whole), self._origins(entry)
        item = read_power(entry, account) if entry.kind == "power" else read_item(entry, account)
        at = place(start)
        return CatalogueEntry(
            item=item, start=start, end=end, page=at.page, line=at.line, doubts=account.doubts()
        )

    def _nameless_warning(self, entry: Entry, place: Callable[[int], Place]) -> str:
        at = place(self._origins(entry)[0])
        where = f"Page {at.page}: " if at.page else f"Line {at.line}: " if at.line else ""
        words = self._book.whole[entry.start : min(entry.end, entry.start + 200)].words()[:_QUOTED]
        return f'{where}"{words}..." has no name, and was not listed.'

    def _foreign_warnings(self) -> Iterator[str]:
        names = [
            f"{entry.title.name[:_QUOTED] or 'one with no name'} ({self._place_from(entry.start)})"
            for entry in self.entries
            if entry.kind == "foreign"
        ]
        if names:
            yield f"Not lifted, as the statistics of other D6 games are unsupported: {', '.join(names)}."

    def _stray_warnings(self) -> Iterator[str]:
        whole = self._book.whole
        for start, end in self._strays:
            if whole[start:end].is_rated:
                words = whole[start : min(end, start + 200)].converted()[:_QUOTED]
                place = self._place_from(start).capitalize()
                yield f'{place}: "{words}..." is in no stat block, and was not lifted.'

    def _place_from(self, start: int) -> str:
        """Returns the page or line of the first rating from an offset onwards, in words."""
        finding = next((one.finding for one in self._book.whole[start : start + 10_000].ratings), None)
        if finding and finding.page:
            return f"page {finding.page}"
        return f"line {finding.line}" if finding and finding.line else "in the book"
