"""Keeps account of one block: each number taken, each doubt, and all that was not understood."""

from collections.abc import Iterator, Sequence
from typing import Literal

from swodes.entries.excerpt import Code, Excerpt
from swodes.entries.fields import StatBlock
from swodes.entries.lifted import Doubt, Lifted
from swodes.entries.names import Name
from swodes.entries.source import Source
from swodes.rules.character import CastMember
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError
from swodes.text.structure import Span


class BlockBuilder:
    def __init__(self, source: Source, extent: Sequence[Span]) -> None:
        self.source, self.extent = source, extent
        self._kept: set[int] = set()  # where the findings start that were taken, or are in some text
        self._labels: dict[int, str] = {}
        self._doubts: list[Doubt] = []
        self._unread: list[str] = []
        self._notes: list[str] = []

    def keep(self, text: Excerpt) -> str:
        """The text, converted, for the member to hold."""
        self._kept.update(code.finding.start for code in text.codes)
        return text.converted()

    def points(self, code: Excerpt) -> int | None:
        """A number of skill points, or a statistic total."""
        self.keep(code)
        return code.codes[0].finding.value

    def number(self, code: Excerpt, label: str, kind: Literal["level", "bonus"]) -> int | None:
        """The finding's value. Where the reader took it for the other kind, the label wins, with a doubt."""
        finding = code.codes[0].finding
        self._labels[finding.start] = label
        self._kept.add(finding.start)
        if finding.value is None or finding.kind == kind:
            return finding.value
        try:
            # A relative skill's code is a sum, which holds only if it is a skill.
            dice = DiceCode.parse(finding.original if finding.original[0] == "+" else finding.code)
            value = dice.level if kind == "level" else dice.bonus
        except SwodesError:
            self.unread(f"{label} " + code)
            return None
        reason = f"The converted book has it as a {finding.kind}, but here it was taken as a {kind}."
        self._doubts.append(Doubt(label, finding.original, reason, finding.id))
        return value

    def doubt(self, label: str, reason: str) -> None:
        self._doubts.append(Doubt(label, "", reason))

    def unread(self, text: Excerpt) -> None:
        if any(map(str.isalnum, words := self.keep(text).strip(" ,;•|"))):
            self._unread.append(words)

    def note(self, text: Excerpt, *, continues: bool = False) -> None:
        if words := self.keep(text):
            self._notes.append(f" {words}" if continues else f"\n{words}")

    def note_aside(self, name: Name) -> None:
        self.note(Excerpt(name.aside and f"Listed as {name.text} ({name.aside})."))

    @property
    def notes(self) -> str:
        return "".join(self._notes).strip()

    def doubts(self) -> tuple[Doubt, ...]:
        """The reader's doubts in the block, then the lifter's."""
        doubts = []
        for code in self._codes():
            if (finding := code.finding).doubt:
                words = self._around(code, after=0).converted().split()
                label = self._labels.get(finding.start) or f'"{" ".join(words[-6:])}"'
                doubts.append(Doubt(label, " ".join(finding.original.split()), finding.doubt, finding.id))
        by_id = {doubt.id: doubt for doubt in doubts}
        return tuple(dict.fromkeys((*by_id.values(), *(one for one in self._doubts if one.id not in by_id))))

    def lifted(self, block: StatBlock, member: CastMember, missing: tuple[str, ...]) -> Lifted:
        codes = list(self._codes())
        for code in codes:  # the last defence against losing a number
            if code.finding.start not in self._kept:
                self.unread(self._around(code, after=60))
        if block.name.doubt:
            self._doubts.insert(0, Doubt("the name", "", block.name.doubt))
        if block.cut_short:
            self.doubt("the end", "The text stops in the middle of the block.")
        first = codes[0].finding if codes else None
        return Lifted(
            member,
            line=first.line if first else None,
            page=first.page if first else None,
            start=self.source.origin(min(self.extent)[0]),
            end=self.source.origin(max(self.extent)[1] - 1) + 1,
            doubts=self.doubts(),
            missing=missing if block.name.text else ("name", *missing),
            unread=tuple(self._unread),
            count=block.name.number,
            printed_name=block.name.printed or member.name,
        ).noted()

    def _codes(self) -> Iterator[Code]:
        return (code for start, end in sorted(self.extent) for code in self.source.all[start:end].codes)

    def _around(self, code: Code, *, after: int) -> Excerpt:
        """The part of its line that is near a code."""
        shape, low, high = self.source.shape, max(0, code.start - 60), code.end + after
        start = shape.rfind("\n", low, code.start) + 1 or shape.find(" ", low, code.start) + 1 or low
        end = (
            max(shape.rfind(" ", code.end, high), code.end)
            if (end := shape.find("\n", code.end, high)) < 0
            else end
        )
        return self.source.all[start:end]


def dice_of(code: Excerpt) -> str:
    """The D6 code that a number came from."""
    return code.codes[0].finding.code
