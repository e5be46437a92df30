"""Keeps account of one entry while it is read: each number taken, each doubt, and all that was left."""

from typing import Literal

from swodes.entries.entry import Entry
from swodes.entries.excerpt import Excerpt, Rating
from swodes.entries.results import Doubt
from swodes.reading.findings import Finding
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError

_NEARBY = 60  # characters quoted on each side of a rating


class Account:
    """Every rating in the entry must be taken as a number, or kept in some text, or reported."""

    def __init__(self, entry: Entry, book: Excerpt) -> None:
        self.entry = entry
        self.missing: list[str] = []
        self._stretches = [book[start:end] for start, end in sorted(entry.spans)]
        self._kept: set[int] = set()  # where the findings start that were taken or are in some text
        self._labels: dict[int, str] = {}
        self._doubts: list[Doubt] = []
        self._lifted: set[str] = set()  # the ids of the findings whose doubts do not concern the entry
        self._unread: list[str] = []
        self._notes: list[str] = []

    def keep(self, text: Excerpt) -> str:
        """Returns the text, converted, for the entry to hold."""
        self._kept.update(rating.finding.start for rating in text.ratings)
        return text.converted()

    def points(self, rating: Excerpt) -> int | None:
        """Returns a number of skill points, or a statistic total."""
        self.keep(rating)
        return rating.ratings[0].finding.value

    def number(self, rating: Excerpt, label: str, kind: Literal["level", "bonus"]) -> int | None:
        """Returns the rating's value. If the reader took it for the other kind, `kind` wins with a doubt."""
        finding = rating.ratings[0].finding
        self._labels[finding.start] = label
        self._kept.add(finding.start)
        if finding.value is None or finding.kind == kind:
            return finding.value
        try:
            # A relative skill's code is a sum, which holds only if it is a skill.
            dice = DiceCode.parse(finding.original if finding.original[0] == "+" else finding.code)
            value = dice.level if kind == "level" else dice.bonus
        except SwodesError:
            self.leave(f"{label} " + rating)
            return None
        reason = f"The converted book has it as a {finding.kind}, but here it was taken as a {kind}."
        self._doubts.append(Doubt(label, finding.original, reason, finding.id))
        return value

    def doubt(self, label: str, reason: str, printed: str = "") -> None:
        self._doubts.append(Doubt(label, printed[:_NEARBY], reason))

    def lift_doubt(self, finding: Finding) -> None:
        self._lifted.add(finding.id)

    def leave(self, text: Excerpt) -> None:
        """Reports text that fits no field."""
        words = self.keep(text).strip(" ,;•|")
        if any(map(str.isalnum, words)):
            self._unread.append(words)

    def note(self, text: Excerpt, *, continues: bool = False) -> None:
        if words := self.keep(text):
            self._notes.append(f" {words}" if continues else f"\n{words}")

    def note_aside(self) -> None:
        title = self.entry.title
        if title.aside:
            self.note(Excerpt(f"Listed as {title.name} ({title.aside})."))

    @property
    def notes(self) -> str:
        return "".join(self._notes).strip()

    def first_rating(self) -> Rating | None:
        return next((rating for stretch in self._stretches for rating in stretch.ratings), None)

    def doubts(self) -> tuple[Doubt, ...]:
        """Returns the doubts of the entry's findings, those about its name and extent, and then the rest."""
        by_id = {
            rating.finding.id: self._doubt_of(stretch, rating)
            for stretch in self._stretches
            for rating in stretch.ratings
            if rating.finding.doubt and rating.finding.id not in self._lifted
        }
        own = (doubt for doubt in self._doubts if doubt.id not in by_id)
        return tuple(dict.fromkeys((*by_id.values(), *self.entry.doubts, *own)))

    def unread(self) -> tuple[str, ...]:
        """Returns the text that was left, and the words around any rating that nothing took."""
        for stretch in self._stretches:
            for rating in stretch.ratings:
                if rating.finding.start not in self._kept:
                    self.leave(_around(stretch, rating, after=_NEARBY))
        return tuple(self._unread)

    def _doubt_of(self, stretch: Excerpt, rating: Rating) -> Doubt:
        finding = rating.finding
        words = _around(stretch, rating, after=0).converted().split()
        label = self._labels.get(finding.start) or f'"{" ".join(words[-6:])}"'
        return Doubt(label, " ".join(finding.original.split()), finding.doubt or "", finding.id)


def _around(stretch: Excerpt, rating: Rating, *, after: int) -> Excerpt:
    """Returns the whole words of a rating's line that are near it."""
    shape, first, last = stretch.shape, max(0, rating.start - stretch.offset), rating.end - stretch.offset
    low, high = max(0, first - _NEARBY), last + after
    start = shape.rfind("\n", low, first) + 1 or (low and shape.find(" ", low, first) + 1) or low
    end = (shape[:high] + "\n" * (high >= len(shape))).find("\n", last)
    return stretch[start : end if end >= 0 else max(shape.rfind(" ", last, high), last)]
