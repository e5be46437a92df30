"""The command that gives a book the text which the GM has written. All that hangs on the book follows it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from swodes.entries.results import Lifted
from swodes.library.converted_book import ConvertedBook
from swodes.library.edited_text import EditedText
from swodes.library.records import Book, CatalogueItem, PlacedFix
from swodes.table.books.commands import (
    add_book,
    book_member,
    follow_block,
    member_of,
    members_of,
    name_blocks,
)
from swodes.table.books.open_book import found_records
from swodes.table.books.records import BookSummary, Catalogue, CutBlock, Leftovers
from swodes.table.books.upgrade import keep_offers
from swodes.table.core.member import Member
from swodes.table.core.state import Action, State
from swodes.table.fight.roster import current_fighters
from swodes.table.journal.records import Note
from swodes.table.members.commands import remove_member

_CUT = "An edit took this stat block out of the book. The sheet follows it again if it comes back."
_PROSE = ("notes", "story")
_MOST_CUT_ITEMS = 100


@dataclass(frozen=True)
class Edit:
    """A book as it will be, with its readings before and after. A new book had an empty text before."""

    book: Book
    before: ConvertedBook
    after: ConvertedBook
    text: EditedText
    idle_fixes: tuple[PlacedFix, ...] = ()


def edit_book(act: Action, book_id: str, edit: Edit, untouched: Collection[str] = ()) -> None:
    """Stores an edit. Of the members whose stat blocks it cuts, only the `untouched` are removed."""
    book, after = edit.book, edit.after
    if not act.get(Book, book_id):
        # One that was removed while it had a draft is known by its digests, and takes back its members.
        digests = [book.file, *(act.get(BookSummary, book_id) or BookSummary("")).digests]
        add_book(act, book, after.cast, found_records(act, book_id, book, after, digests), book_id)
        return
    earlier = _earlier_items(act, book_id, edit.text)
    summary, catalogue = found_records(act, book_id, book, after, [book.file], earlier)
    for record in (book, summary, catalogue):
        act.put(book_id, record)
    keep_offers(act, earlier, catalogue.items)
    listed = {item.id for item in catalogue.items}
    leftovers = Leftovers(
        blocks=tuple(_follow_cast(act, book_id, edit, untouched)),
        items=tuple(item for item in earlier if item.id not in listed)[:_MOST_CUT_ITEMS],
        fixes=edit.idle_fixes,
    )
    act.put(book_id, leftovers)
    _move_notes(act, book_id, edit)
    act.label = f"Edited {book.title}"


def placed_fixes(state: State, book_id: str, before: ConvertedBook, text: EditedText) -> list[PlacedFix]:
    """Returns the corrections of the numbers that an edit leaves alone, at their new places."""
    fixes = book.fixes if (book := state.get(Book, book_id)) else {}
    standing = [
        PlacedFix(one.start, one.original, fixes[one.id]) for one in before.findings if one.id in fixes
    ]
    return [
        replace(one, start=start)
        for one in (*_leftovers(state, book_id).fixes, *standing)
        if (start := text.place_of(one.start, one.printed)) is not None
    ]


def _leftovers(state: State, book_id: str) -> Leftovers:
    return state.get(Leftovers, book_id) or Leftovers()


def _earlier_items(state: State, book_id: str, text: EditedText) -> list[CatalogueItem]:
    """Returns the items that the book lists or once listed, at the places that the edit gives them."""
    items = []
    for item in (*(state.get(Catalogue, book_id) or Catalogue()).items, *_leftovers(state, book_id).items):
        start, end = text.span(item.start, item.end)
        items.append(replace(item, start=start, end=end))
    return items


def _move_notes(act: Action, book_id: str, edit: Edit) -> None:
    after = edit.after
    for note_id, note in act.all(Note).items():
        if (old := note.passage) and old.book == book_id:
            start, end = edit.text.span(old.start, old.end)
            passage = replace(old, start=start, end=end, heading=after.place_name(start), text=after.text_id)
            act.put(note_id, replace(note, passage=passage))


def _follow_cast(act: Action, book_id: str, edit: Edit, untouched: Collection[str]) -> list[CutBlock]:
    """Makes the members follow their stat blocks, and returns the cut blocks of those that stay."""
    old, new = _earlier_blocks(act, book_id, edit), name_blocks(edit.after.cast)
    successors, cut = _successors(old, new), []
    for member_id, member in members_of(act, book_id).items():
        key = member.block or member_id
        if key in successors:
            _follow(act, member_id, old[key], successors[key], new[successors[key]])
        elif key in old and member_id in untouched:
            remove_member(act, member_id)
        elif was := old.get(key):
            act.put(
                member_id, replace(member, block="", problems=tuple(dict.fromkeys((*member.problems, _CUT))))
            )
            cut.append(CutBlock(member_id, member_of(was), was.start, was.end))
    taken = set(successors.values())
    for block, lifted in new.items():
        if block not in taken:
            act.add(book_member(lifted, book_id, block))
    return cut


def _earlier_blocks(state: State, book_id: str, edit: Edit) -> dict[str, Lifted]:
    """Returns the stat blocks by their names, and those cut earlier by their members' ids, at new places."""
    blocks = name_blocks(edit.before.cast)
    for cut in _leftovers(state, book_id).blocks:
        if state.get(Member, cut.member):
            blocks[cut.member] = Lifted(cut.as_read.sheet, start=cut.start, end=cut.end)
    for key, lifted in blocks.items():
        start, end = edit.text.span(lifted.start, lifted.end)
        blocks[key] = replace(lifted, start=start, end=end)
    return blocks


def _follow(act: Action, member_id: str, was: Lifted, block: str, now: Lifted) -> None:
    member = act.member(member_id)
    problems = tuple(problem for problem in member.problems if problem != _CUT)
    if (block, problems) != (member.block, member.problems):
        act.put(member_id, replace(member, block=block, problems=problems))
    if (was.member, was.problems) == (now.member, now.problems):
        return
    follow_block(act, member_id, was, now)
    _keep_known_name(act, member_id, member.name)
    # Players can read this sheet, and the sentences around a stat block may hold a secret.
    if member.party or (member.is_pattern and not member.hidden):
        prose: dict[str, Any] = {
            name: getattr(member.sheet, name) for name in _PROSE if hasattr(member.sheet, name)
        }
        act.put_sheet(member_id, replace(act.member(member_id).sheet, **prose))


def _keep_known_name(act: Action, member_id: str, known_name: str) -> None:
    """Gives a member that players can see its earlier name again, since the new one may be a secret."""
    member = act.member(member_id)
    is_seen = not member.hidden or any(
        fighter.record.member == member_id and not fighter.hidden for fighter in current_fighters(act)
    )
    if is_seen and member.name.casefold() != known_name.casefold():
        problem = f"The book now calls it {member.name}. It keeps the name that the players know."
        act.put(member_id, replace(member, problems=(*member.problems, problem)))
        act.put_sheet(member_id, replace(member.sheet, name=known_name))


def _successors(old: Mapping[str, Lifted], new: Mapping[str, Lifted]) -> dict[str, str]:
    """Returns the new name of each earlier block that is still there."""
    matched: dict[str, str] = {}
    free = dict(new)
    for is_same in _EVIDENCE:
        for key, was in old.items():
            if key not in matched:
                alike = [block for block, now in free.items() if was.kind == now.kind and is_same(was, now)]
                if alike:
                    matched[key] = max(alike, key=lambda block: _overlap(was, new[block]))
                    del free[matched[key]]
    # The copies of one member were cut together, and come back together.
    for key, was in old.items():
        twins = (matched[other] for other in matched if old[other] == was)
        if key not in matched and (block := next(twins, None)):
            matched[key] = block
    return matched


def _overlap(was: Lifted, now: Lifted) -> int:
    return min(was.end, now.end) - max(was.start, now.start)


def _has_same_name(was: Lifted, now: Lifted) -> bool:
    return was.member.name.casefold() == now.member.name.casefold()


def _is_renamed(was: Lifted, now: Lifted) -> bool:
    """Returns whether a block is the same one under a new name, and not another written in its place."""
    if _overlap(was, now) <= 0:
        return False
    old, new = was.member, now.member
    parts = (field.name for field in fields(old) if field.name not in ("name", *_PROSE))
    changes = sum(_changes(getattr(old, part), getattr(new, part)) for part in parts)
    return changes <= 1 or not set(old.name.casefold().split()).isdisjoint(new.name.casefold().split())


def _changes(old: object, new: object) -> int:
    """Returns how many rows or statistics differ in one part of a sheet."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return _changes(tuple(old.items()), tuple(new.items()))
    if isinstance(old, tuple) and isinstance(new, tuple):
        return max(sum(row not in new for row in old), sum(row not in old for row in new))
    return int(old != new)


# What shows that two stat blocks are one, before an edit and after it. The surest is first.
_EVIDENCE: tuple[Callable[[Lifted, Lifted], bool], ...] = (
    lambda was, now: _overlap(was, now) > 0 and _has_same_name(was, now),
    lambda was, now: was.member == now.member,
    _has_same_name,
    _is_renamed,
)
