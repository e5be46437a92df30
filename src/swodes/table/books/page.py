"""What can be used on a page of a book: its numbers, checks, members' names, stat blocks and tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from swodes.entries.results import Lifted
from swodes.library.converted_book import ConvertedBook
from swodes.library.records import Book
from swodes.reading.amounts import printed_amount
from swodes.reading.findings import KINDS, Finding, converted_span, findings_in
from swodes.table.books.checks import PartyCheck, checks_of, party_check
from swodes.table.books.commands import members_of, name_blocks
from swodes.table.books.mentions import Mention, Namesakes, find_mentions
from swodes.table.books.view import RollableTable, tables_of
from swodes.table.core.member import Member
from swodes.table.core.state import State
from swodes.text.shown import shown_text
from swodes.text.structure import Span, covers, joined

_NEXT_KIND = {"level": "bonus", "bonus": "amount", "amount": "level", "budget": "level"}
_BEFORE, _AFTER = 40, 30  # how much of its line a roll quotes
_OF_DIFFICULTY = re.compile(r"(?i)\b(?:cover(?:ed)?|conceal\w*|difficult[yiéa]\w*|couvert)\b")
# A blank line is none, since one may lie between a table's header and its rows.
_SENTENCE_END = re.compile(r"[.!?][*_)\"”]*\s|\n\s*[-*•] ")
_LONGEST_SENTENCE = 300
_ROW_TO_HEADER = 900  # how far above a table's row its header may be


class Number(NamedTuple):
    """A finding, and what a tap on it does."""

    finding: Finding
    value: str  # a level, a signed bonus or an amount as printed; empty where there is nothing to roll
    note: str  # the words around it, for the GM's log
    other_kind: str  # what a tap on its original makes it; empty where its kind is certain
    table: RollableTable | None = None  # which a tap rolls on, if it is that table's dice
    may_hinder: bool = False  # a bonus that may belong to the difficulty, so a tap asks which way it counts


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
    tables: list[RollableTable]  # those with a row on it

    @property
    def rolled_rows(self) -> list[Span]:
        """The places of the rows that the last rolls on its tables gave."""
        return sorted((table.rolled.start, table.rolled.end) for table in self.tables if table.rolled)

    @property
    def spans(self) -> list[Span]:
        """The places of its checks, mentions and stat blocks, and of its tables' rows."""
        checks = (one.check for one in self.checks)
        rows = (row for table in self.tables for row in table.printed.rows)
        return [
            (one.start, one.end) for group in (checks, self.mentions, self.stat_blocks, rows) for one in group
        ]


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
    whole_cast = list(lifted_cast(state, book_id, converted))
    cast = [one for one in whole_cast if one[2].start < end and start < one[2].end]
    meant = map(Namesakes(converted, whole_cast).as_meant, find_mentions(state, book_id, converted, span))
    blocks = joined([(lifted.start, lifted.end) for _, _, lifted in cast])
    mentions = [
        mention
        for mention in filter(None, meant)
        if not any(covers(taken, offset) for offset in range(mention.start, mention.end))
        # In a stat block, "Craft: X-wing" does not speak of another book's X-wing.
        and not (state.member(mention.member).book != book_id and covers(blocks, mention.start))
    ]
    stat_blocks = [
        StatBlock(lifted.start, lifted.end, member_id, member.name, lifted.count)
        for member_id, member, lifted in cast
        if start <= lifted.start and can_fight(member)
    ]
    tables = tables_of(state, book_id)
    by_dice = _tables_by_dice(tables)
    numbers = {
        finding.id: number_of(converted, finding, book.fixes.get(finding.id, ""))._replace(
            table=by_dice.get(finding.start) if finding.kind == "amount" else None
        )
        for finding in findings
    }
    here = [table for table in tables if table.printed.start < end and start < table.printed.end]
    return BookPage(span, numbers, checks, mentions, stat_blocks, here)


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
    other_kind = (
        _NEXT_KIND.get(finding.kind, "") if is_open and finding.code and not finding.is_swodes else ""
    )
    value, note = _value(converted.text, finding), _words_around(converted, finding)
    return Number(finding, value, note, other_kind, may_hinder=_may_hinder(converted.text, finding))


def _may_hinder(text: str, finding: Finding) -> bool:
    """Says whether a bonus's sentence, or the table that it is in, speaks of cover or of a difficulty."""
    if finding.kind != "bonus" or not finding.value or finding.key not in ("", "cover"):
        return False
    before = _SENTENCE_END.split(text[max(0, finding.start - _ROW_TO_HEADER) : finding.start])[-1]
    after = _SENTENCE_END.split(text[finding.end : finding.end + _LONGEST_SENTENCE])[0]
    return bool(_OF_DIFFICULTY.search(f"{before} {after}"))


def _tables_by_dice(tables: Sequence[RollableTable]) -> dict[int, RollableTable]:
    """Returns the tables by where their dice are printed. Dice that serve two tables roll on the first."""
    return {start: table for table in reversed(tables) for start in table.printed.dice_at}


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
