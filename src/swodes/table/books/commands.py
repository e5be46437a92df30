"""Commands on books: adding one with its cast, correcting it, removing it, and rolling on its tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from swodes.entries.results import Cast, Lifted
from swodes.library.records import Book
from swodes.library.titles import LONGEST_TITLE
from swodes.reading.findings import KINDS
from swodes.rules.character import CastMember
from swodes.rules.errors import OutOfDate, SwodesError, TooLate
from swodes.table.books.merge import merge_correction
from swodes.table.books.records import BookSummary, Catalogue, LastResult, Pin
from swodes.table.books.view import RollableTable, is_unshown_row, rollable_tables
from swodes.table.core.log import Entry
from swodes.table.core.member import Member
from swodes.table.core.state import ONLY, Action, State
from swodes.table.gear.view import shop_of
from swodes.table.members.commands import remove_member
from swodes.table.rolls.amounts import table_roll
from swodes.table.rolls.options import PLAIN, RollOptions

BookRecords = Sequence[BookSummary | Catalogue]  # what was found in a book, to be kept under its id

TOOK_CORRECTIONS = "Took the corrections of "  # begins the label of that event
_GONE = "A correction took this stat block out of the book, so this sheet no longer follows it."


def book_of(state: State, book_id: str) -> Book:
    if book := state.get(Book, book_id):
        return book
    raise OutOfDate("That book is no longer in the campaign.")


def books_like(state: State, digests: Iterable[str]) -> list[str]:
    """The ids of the books with any of these digests, removed ones too."""
    wanted = set(digests)
    return [book_id for book_id, summary in state.all(BookSummary).items() if wanted & set(summary.digests)]


def add_book(act: Action, book: Book, cast: Cast, found: BookRecords = (), book_id: str = "") -> str:
    """A book that was removed takes back the members that it left behind, so that none is there twice."""
    book_id = book_id or act.new_id()
    digests = [digest for record in found if isinstance(record, BookSummary) for digest in record.digests]
    removed = set(books_like(act, digests)) - act.all(Book).keys()
    _close_shop(act, book_id, found)
    for record in (book, *found):
        act.put(book_id, record)
    blocks = name_blocks(cast)
    left = {key: one for key, one in act.all(Member).items() if one.book in removed and one.block in blocks}
    for member_id, member in left.items():
        act.put(member_id, replace(member, book=book_id))
    kept = {member.block for member in left.values()}
    for block, lifted in blocks.items():
        if block not in kept:
            act.add(book_member(lifted, book_id, block))
    act.label = f"Added the book {book.title}"
    return book_id


def correct_book(
    act: Action, book_id: str, book: Book, before: Cast, after: Cast, found: BookRecords = ()
) -> None:
    """Store the book with new corrections or OCR. Its cast follows, and keeps what the GM has edited."""
    is_same_file = book.file == book_of(act, book_id).file
    act.label = f"Corrected {book.title}" if is_same_file else f"Read {book.title} with OCR"
    for record in (book, *found):
        act.put(book_id, record)
    old, new = name_blocks(before), name_blocks(after)
    renamed = _successors(old, new)
    for member_id, member in members_of(act, book_id).items():
        was, block = old.get(member.block), renamed.get(member.block)
        if was and block:
            act.put(member_id, replace(member, block=block))
            if was != new[block]:
                follow_block(act, member_id, was, new[block])
        elif was:
            act.put(member_id, replace(member, block="", problems=(*member.problems, _GONE)))
    for block in sorted(new.keys() - renamed.values(), key=lambda name: new[name].start):
        act.add(book_member(new[block], book_id, block))


def take_corrections(
    act: Action, book_id: str, book: Book, before: Cast, after: Cast, found: BookRecords = ()
) -> None:
    """Stores corrections that another campaign made, and tells the GM of each sheet that they change."""
    correct_book(act, book_id, book, before, after, found)
    act.label, act.undoable = TOOK_CORRECTIONS + book.title, False
    members = members_of(act, book_id).items()
    if names := [
        one.name for key, one in members if (was := act.before.get(Member, key)) and was.sheet != one.sheet
    ]:
        act.log(
            f"{book.title} was corrected in another campaign, which changes {', '.join(names)}.", secret=True
        )


def rename_book(act: Action, book_id: str, title: str) -> None:
    """Gives a book a title. With an empty one, the book goes back to its usual title."""
    old, title = book_of(act, book_id), " ".join(title.split())
    if len(title) > LONGEST_TITLE and title != old.usual_title:
        raise SwodesError(f"A title can have {LONGEST_TITLE} letters at most. Shorten it.")
    book = replace(old, own_title="" if title == old.usual_title else title)
    act.put(book_id, book)
    act.label = f"Renamed {old.title} to {book.title}"


def remove_book(act: Action, book_id: str, member_ids: Iterable[str] = ()) -> None:
    """Remove the book and these of its members. The rest of its cast stays."""
    book = book_of(act, book_id)
    for member_id in member_ids:
        remove_member(act, member_id)
    act.delete(Book, book_id)
    act.delete(Catalogue, book_id)
    if summary := act.get(BookSummary, book_id):
        act.put(book_id, replace(summary, removed=book))
    act.label = f"Removed the book {book.title}"


def remove_books(act: Action, member_ids: Mapping[str, Iterable[str]]) -> None:
    """Removes several books in one action, each with the members that are given under its id."""
    for book_id, own in member_ids.items():
        remove_book(act, book_id, own)
    if len(member_ids) > 1:
        act.label = f"Removed {len(member_ids)} books"


def replace_file(act: Action, book_id: str, book: Book) -> None:
    """Gives a book whose file is lost another copy of it. It is then read again, like any older reading."""
    act.label, act.undoable = f"Took back {book.title}", False
    lost = book_of(act, book_id)
    act.put(book_id, replace(book.titled_as(lost), fixes=lost.fixes))


def roll_table(act: Action, table_id: str, options: RollOptions = PLAIN) -> str:
    """Rolls on a table, and logs the row for the GM alone. Returns its words, or "" if there is none."""
    table = _table(act, table_id).printed
    roll = table_roll(act, table.dice, options)
    row = table.row_for(roll.total)
    act.label = f"Rolled {roll.total} on {table.title}"
    act.put(table_id, LastResult(roll.total))
    note = f"{table.title}. {row.gm_text}" if row and row.gm_text else table.title
    note = note if row else f"{table.title}: no row covers {roll.total}."
    act.log(row.text if row else "", roll, secret=True, gm_text=note)
    return row.text if row else ""


def show_row(act: Action, entry_id: str) -> None:
    """Shows the players a table's result. It joins their log as new, and the table's title stays secret."""
    entry = act.get(Entry, entry_id)
    if not (entry and is_unshown_row(entry)):
        raise TooLate("That result is already shown, or was undone.")
    act.label = f"Showed a result of {entry.gm_text.partition('. ')[0]}"
    act.delete(Entry, entry_id)
    act.record(replace(entry, secret=False))


def pin_table(act: Action, table_id: str, pinned: bool) -> None:
    act.label = f"{'Pinned' if pinned else 'Unpinned'} {_table(act, table_id).printed.title}"
    if pinned:
        act.put(table_id, Pin())
    else:
        act.delete(Pin, table_id)


def joined_fix(earlier: str, fix: str) -> str:
    """A kind chosen after a code keeps that code, and a code typed after a kind keeps that kind."""
    kind, _, value = earlier.rpartition(":") if earlier not in KINDS else (earlier, "", "")
    if fix in KINDS and "d" in value.lower():
        return f"{fix}:{value}"
    if kind and fix[:1].isdigit():
        return f"{kind}:{fix}"
    return fix


def members_of(state: State, book_id: str) -> dict[str, Member]:
    return {member_id: member for member_id, member in state.all(Member).items() if member.book == book_id}


def name_blocks(cast: Cast) -> dict[str, Lifted]:
    """The stat blocks under the names that `Member.block` holds, such as "character Guard 2"."""
    blocks, seen = {}, Counter[str]()
    for lifted in cast.members:
        name = _title(lifted)
        seen[name] += 1
        blocks[f"{name} {seen[name]}"] = lifted
    return blocks


def member_of(lifted: Lifted) -> Member:
    return Member.of(_sheet(lifted), page=lifted.page, problems=lifted.problems)


def book_member(lifted: Lifted, book_id: str, block: str) -> Member:
    # Hidden at first, so that a stray tap cannot tell the players a name from the adventure.
    return replace(member_of(lifted), hidden=True, book=book_id, block=block)


def _table(state: State, table_id: str) -> RollableTable:
    if table := rollable_tables(state).get(table_id):
        return table
    raise OutOfDate("That table is no longer in the campaign's books.")


def _close_shop(act: Action, book_id: str, found: BookRecords) -> None:
    """Offers nothing of a book that is added again, since it may now be read as holding more."""
    items = {item.id for record in found if isinstance(record, Catalogue) for item in record.items}
    shop = shop_of(act)
    closed = replace(
        shop,
        sections={key: kinds for key, kinds in shop.sections.items() if key != book_id},
        exceptions={key: is_open for key, is_open in shop.exceptions.items() if key not in items},
    )
    if closed != shop:
        act.put(ONLY, closed)


def _successors(old: Mapping[str, Lifted], new: Mapping[str, Lifted]) -> dict[str, str]:
    """Each old block's new name. Where namesakes have come or gone, they are told apart by their places."""
    unsure = {_title(old.get(block) or new[block]) for block in old.keys() ^ new.keys()}
    kept = {block: block for block, was in old.items() if _title(was) not in unsure}
    return kept | {
        block: name
        for block in old.keys() - kept
        for name in new.keys() - kept
        if _overlap(old[block], new[name])
    }


def _overlap(was: Lifted, now: Lifted) -> bool:
    return (was.kind, was.page) == (now.kind, now.page) and now.start < was.end and was.start < now.end


def follow_block(act: Action, member_id: str, was: Lifted, now: Lifted) -> None:
    """Makes the change from `was` to `now` in a member's sheet, and keeps what the GM has edited there."""
    member = act.member(member_id)
    sheet, clashes = merge_correction(member.sheet, _sheet(was), _sheet(now))
    earlier = (problem for problem in member.problems if problem not in was.problems)
    # A problem that the GM has marked as checked does not come back.
    standing = (one for one in now.problems if one in member.problems or one not in was.problems)
    act.put(member_id, replace(member, problems=tuple(dict.fromkeys((*standing, *earlier, *clashes)))))
    act.put_sheet(member_id, sheet)


def _title(lifted: Lifted) -> str:
    return f"{lifted.kind} {lifted.member.name}"


def _sheet(lifted: Lifted) -> CastMember:
    """The member without the problems that head its notes: the table shows those apart."""
    notes = lifted.member.notes.removeprefix("\n".join(lifted.problems)).lstrip("\n")
    return replace(lifted.member, notes=notes)
