"""Keeps account of one block: each number taken, each doubt, and all that was not understood."""

from typing import Literal

from swodes.entries.fields import Block
from swodes.entries.lifted import Doubt, Lifted
from swodes.entries.marked import TOKEN, Marked
from swodes.rules.character import CastMember
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError


class Tally:
    def __init__(self, marked: Marked, block: Block) -> None:
        self.marked, self.block = marked, block
        self._kept: set[str] = set()  # the tokens that were taken, or are in some text of the member's
        self.name = self.shown(block.name)[:200].rstrip(" ,;|") or f"Unnamed {block.family}"
        self._labels: dict[str, str] = {}
        self._doubts: list[Doubt] = [Doubt("the name", "", block.name_doubt)] if block.name_doubt else []
        self._unread: list[str] = []
        self._notes: list[str] = []

    def shown(self, text: str) -> str:
        if not text.isascii():
            self._kept.update(TOKEN.findall(text))
        return self.marked.shown(text)

    def points(self, token: str) -> int | None:
        """A number of skill points, or a statistic total."""
        self._kept.add(token)
        return self.marked.finding(token).value

    def number(self, token: str, label: str, kind: Literal["level", "bonus"]) -> int | None:
        """The finding's value. Where the reader took it for the other kind, the label wins, with a doubt."""
        finding = self.marked.finding(token)
        self._labels[token] = label
        self._kept.add(token)
        if finding.value is None or finding.kind == kind:
            return finding.value
        try:
            # A relative skill's code is a sum, which holds only if it is a skill.
            code = DiceCode.parse(finding.original if finding.original[0] == "+" else finding.code)
            value = code.level if kind == "level" else code.bonus
        except SwodesError:
            self.unread(f"{label} {token}")
            return None
        reason = f"The converted book has it as a {finding.kind}, but here it was taken as a {kind}."
        self._doubts.append(Doubt(label, finding.original, reason, finding.id))
        return value

    def source(self, token: str) -> str:
        return self.marked.finding(token).code

    def doubt(self, label: str, reason: str) -> None:
        self._doubts.append(Doubt(label, "", reason))

    def unread(self, text: str) -> None:
        text = self.shown(text).strip(" ,;•|")
        if any(map(str.isalnum, text)):
            self._unread.append(text)

    def note(self, text: str, *, continues: bool = False) -> None:
        if text := self.shown(text):
            self._notes.append(f" {text}" if continues else f"\n{text}")

    @property
    def notes(self) -> str:
        return "".join(self._notes).strip()

    def lifted(self, member: CastMember, missing: tuple[str, ...]) -> Lifted:
        findings, doubts = [], []
        for field in self.block.fields:
            if field.text.isascii():
                continue
            tokens = TOKEN.findall(field.text)
            # The last defence against losing a number: one that was neither taken nor kept is reported.
            if not self._kept.issuperset(tokens):
                self.unread(field.whole)
            for token in tokens:
                findings.append(finding := self.marked.finding(token))
                if finding.doubt:
                    at = field.text.index(token)
                    before = f"{field.label} {field.text[max(0, at - 60) : at]}{token}"
                    label = self._labels.get(token) or f'"{" ".join(self.shown(before).split()[-6:])}"'
                    doubts.append(Doubt(label, self.shown(finding.original), finding.doubt, finding.id))
        doubted = {doubt.id for doubt in doubts}
        doubts += (doubt for doubt in self._doubts if doubt.id not in doubted)
        first = min(findings, key=lambda finding: finding.start, default=None)
        return Lifted(
            member,
            line=first.line if first else None,
            page=first.page if first else None,
            start=first.start if first else 0,
            end=max((finding.end for finding in findings), default=0),
            doubts=tuple(dict.fromkeys(doubts)),
            missing=missing if self.block.name else ("name", *missing),
            unread=tuple(self._unread),
        ).noted()
