"""Reads a species from its entry."""

from swodes.entries.entry import Entry, Field
from swodes.entries.excerpt import ANY_RATING
from swodes.entries.read.abilities import Abilities
from swodes.entries.read.account import Account
from swodes.entries.terms import RANGE_OF_CODES
from swodes.rules.character import STATISTICS, Species


def read_species(entry: Entry, account: Account) -> Species:
    reader, section = _SpeciesReader(account), ""
    account.note_aside()
    for field in entry.fields:
        section = section if field.key in ("", "other") else field.key
        reader.read(field, section)
    account.missing += [name for name in STATISTICS if name not in reader.ranges]
    if reader.total is None:
        account.missing.append("statistic total")
    return Species(
        name=entry.title.name,
        ranges={name: reader.ranges[name] for name in STATISTICS if name in reader.ranges},
        statistic_total=reader.total,
        abilities=reader.abilities.abilities(),
        move=reader.move,
        notes=account.notes,
    )


class _SpeciesReader:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.ranges: dict[str, tuple[int, int]] = {}
        self.abilities = Abilities(account)
        self.total: int | None = None
        self.move = ""

    def read(self, field: Field, section: str) -> None:
        """Takes a field. `section` is its key or, if it has none, that of the last field that had one."""
        if section == "abilities":
            self.abilities.read(field)
        elif section in ("notes", "story", "lead", "detail") or field.key in ("type", "scale"):
            self.account.note(field.whole, continues=not field.key)
        elif field.key in STATISTICS:
            self._read_range(field)
        elif field.key == "total":
            self._read_total(field)
        elif field.key == "move" and not self.move:
            self.move = self.account.keep(field.value).strip(" .,;")
        elif not self.ranges and field.key in ("", "other", "prose"):  # the description over its figures
            self.account.note(field.whole if field.value else field.value)
        elif field.key not in ("name", "species"):
            self.account.leave(field.whole)

    def _read_total(self, field: Field) -> None:
        found = ANY_RATING.match(field.value.shape)
        if found and self.total is None and field.value.ratings[0].finding.kind == "budget":
            self.total = self.account.points(field.value.group(found))
            self.account.leave(field.whole if self.total is None else field.value[found.end() :])
        else:
            self.account.leave(field.whole)

    def _read_range(self, field: Field) -> None:
        found, label = RANGE_OF_CODES.match(field.value.shape), field.key.capitalize()
        if not found or field.key in self.ranges:
            self.account.leave(field.whole)
            return
        self.account.leave(field.value[found.end() :])
        low = self.account.number(field.value.group(found, 1), label, "level")
        high = self.account.number(field.value.group(found), label, "level")
        if low is None or high is None:
            return
        if low > high:
            self.account.doubt(label, "Its least is printed above its most, so they were swapped.")
        self.ranges[field.key] = min(low, high), max(low, high)
