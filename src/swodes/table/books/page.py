"""What can be used on a page of a book: its numbers, checks, members' names and stat blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from swodes.entries.results import Lifted
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.reading.amounts import printed_amount
from swodes.reading.findings import KINDS, Finding, converted_span, findings_in
from swodes.table.books.checks import PartyCheck, checks_of, party_check
from swodes.table.books.commands import members_of, name_blocks
from swodes.table.books.mentions import Mention, find_mentions
from swodes.table.core.member import Member
from swodes.table.core.state import State
from swodes.text.shown import shown_text
from swodes.text.structure import Span, covers, joined

_NEXT_KIND = {"level": "bonus", "bonus": "amount", "amount": "level", "budget": "level"}
_BEFORE, _AFTER = 40, 30  # how much of its line a roll quotes


class Number(NamedTuple):
    """A finding, and what a tap on it does."""

    finding: Finding
    value: str  # a level, a signed bonus or an amount as printed; empty where there is nothing to roll
    note: str  # the words around it, for the GM's log
    other_kind: str  # what a tap on its original makes it; empty where its kind is certain


class StatBlock(NamedTuple):
    start: int
    end: int
    member: str
    name: str
    copies: int


@dataclass(frozen=True)
class BookPage:
    """No two of its numbers, checks and mentions overlap."""

    span: Span
    numbers: dict[str, Number]  # by finding
    checks: list[PartyCheck]
    mentions: list[Mention]
    stat_blocks: list[StatBlock]  # of those who can join a fight

    @property
    def spans(self) -> list[Span]:
        """The places of its checks, mentions and stat blocks."""
        checks = (one.check for one in self.checks)
        return [(one.start, one.end) for group in (checks, self.mentions, self.stat_blocks) for one in group]


def book_page(state: State, book_id: str, book: Book, converted: ConvertedBook, page: int) -> BookPage:
    span = start, end = converted.pages[page - 1]
    findings = findings_in(converted.findings, span)
    taken = [(finding.start, finding.end) for finding in findings]
    checks = []
    for check in checks_of(state, book_id):
        if start <= check.start < end:
            checks.append(party_check(state, check))
            taken.append((check.start, check.end))
    taken = joined(taken)
    cast = [
        one for one in lifted_cast(state, book_id, converted) if one[2].start < end and start < one[2].end
    ]
    blocks = joined([(lifted.start, lifted.end) for _, _, lifted in cast])
    mentions = [
        mention
        for mention in find_mentions(state, book_id, converted, span)
        if not any(covers(taken, offset) for offset in range(mention.start, mention.end))
        # In a stat block, "Craft: X-wing" does not speak of another book's X-wing.
        and not (state.member(mention.member).book != book_id and covers(blocks, mention.start))
    ]
    stat_blocks = [
        StatBlock(lifted.start, lifted.end, member_id, member.name, lifted.count)
        for member_id, member, lifted in cast
        if start <= lifted.start and can_fight(member)
    ]
    numbers = {
        finding.id: number_of(converted, finding, book.fixes.get(finding.id, "")) for finding in findings
    }
    return BookPage(span, numbers, checks, mentions, stat_blocks)


def can_fight(member: Member) -> bool:
    return not (member.party or member.species or (member.character and member.character.template))


def lifted_cast(state: State, book_id: str, converted: ConvertedBook) -> Iterator[tuple[str, Member, Lifted]]:
    """Each stat block with its member: the first, where the GM has made copies."""
    members = {member.block: (key, member) for key, member in reversed(members_of(state, book_id).items())}
    return (
        (*members[block], lifted) for block, lifted in name_blocks(converted.cast).items() if block in members
    )


def stat_block_of(member: Member, book_id: str, converted: ConvertedBook) -> Lifted | None:
    return name_blocks(converted.cast).get(member.block) if member.book == book_id else None


def number_of(converted: ConvertedBook, finding: Finding, fix: str = "") -> Number:
    if finding.ignored:
        return Number(finding, "", "", "")
    # One whose kind was changed keeps its original beside it, so that it can be changed again.
    is_open = finding.inferred or finding.doubt or fix.partition(":")[0] in KINDS
    other_kind = _NEXT_KIND.get(finding.kind, "") if is_open and finding.code else ""
    return Number(finding, _value(converted.text, finding), _words_around(converted, finding), other_kind)


def _value(text: str, finding: Finding) -> str:
    if finding.kind == "amount":
        return str(printed_amount(text, finding) or "")
    if finding.value is None or finding.kind not in ("level", "bonus"):
        return ""
    return f"{finding.value:+}" if finding.kind == "bonus" else str(finding.value)


def _words_around(converted: ConvertedBook, finding: Finding) -> str:
    """Returns the converted number among the whole words that stand near it on its line."""
    shown = shown_text(converted.structure)
    start, end = shown.span(finding.start, finding.end)
    before, after = shown.text_in(max(0, start - _BEFORE), start), shown.text_in(end, end + _AFTER)
    opens_line = "\n" in before or start <= _BEFORE
    before = before.rpartition("\n")[2] if opens_line else before.partition(" ")[2]
    closes_line = "\n" in after or len(after) < _AFTER
    after = after.partition("\n")[0] if closes_line else after.rpartition(" ")[0]
    number = converted_span(shown, [finding], start, end)
    return " ".join(f"…{before}{number}{after}…".split())
