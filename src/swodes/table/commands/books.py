"""Commands on books: adding one with its cast, correcting it and removing it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from swodes.entries.lifted import Cast, Lifted
from swodes.reading.findings import KINDS
from swodes.rules.character import CastMember
from swodes.rules.errors import SwodesError
from swodes.table.records.books import Book
from swodes.table.records.members import Member
from swodes.table.state import Action, State

_CLASH = object()
_GONE = "A correction took this stat block out of the book, so this sheet no longer follows it."


def book_of(state: State, book_id: str) -> Book:
    if book := state.get(Book, book_id):
        return book
    raise SwodesError("That book is no longer in the campaign.")


def add_book(act: Action, book: Book, cast: Cast) -> str:
    book_id = act.add(book)
    for block, lifted in _blocks(cast).items():
        act.add(_member(lifted, book_id, block))
    act.label = f"Added the book {book.name}"
    return book_id


def correct_book(act: Action, book_id: str, fixes: Mapping[str, str], before: Cast, after: Cast) -> None:
    """The cast follows the correction, and keeps what the GM has edited since it was lifted."""
    book = book_of(act, book_id)
    act.put(book_id, replace(book, fixes=fixes))
    act.label = f"Corrected {book.name}"
    old, new = _blocks(before), _blocks(after)
    renamed = _successors(old, new)
    lifted = {one: member for one, member in act.all(Member).items() if member.book == book_id}
    for member_id, member in lifted.items():
        was, block = old.get(member.block), renamed.get(member.block)
        if was and block:
            act.put(member_id, replace(member, block=block))
            if was != new[block]:
                _follow(act, member_id, was, new[block])
        elif was:
            act.put(member_id, replace(member, block="", problems=(*member.problems, _GONE)))
    for block in sorted(new.keys() - renamed.values(), key=lambda name: new[name].start):
        act.add(_member(new[block], book_id, block))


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
    return was.kind == now.kind and now.start < was.end and was.start < now.end


def _follow(act: Action, member_id: str, was: Lifted, now: Lifted) -> None:
    member = act.member(member_id)
    sheet, clashes = _followed(member.sheet, _sheet(was), _sheet(now))
    earlier = (problem for problem in member.problems if problem not in was.problems)
    act.put(member_id, replace(member, problems=tuple(dict.fromkeys((*now.problems, *earlier, *clashes)))))
    act.put_sheet(member_id, sheet)


def joined_fix(earlier: str, fix: str) -> str:
    """A kind chosen after a code keeps that code, and a code typed after a kind keeps that kind."""
    kind, _, value = earlier.rpartition(":") if earlier not in KINDS else (earlier, "", "")
    if fix in KINDS and "d" in value.lower():
        return f"{fix}:{value}"
    if kind and fix[:1].isdigit():
        return f"{kind}:{fix}"
    return fix


def remove_book(act: Action, book_id: str) -> None:
    """Its cast stays: a fight or the party may be using them."""
    act.label = f"Removed the book {book_of(act, book_id).name}"
    act.delete(Book, book_id)


def _blocks(cast: Cast) -> dict[str, Lifted]:
    blocks, seen = {}, Counter[str]()
    for lifted in cast.members:
        name = _title(lifted)
        seen[name] += 1
        blocks[f"{name} {seen[name]}"] = lifted
    return blocks


def _title(lifted: Lifted) -> str:
    return f"{lifted.kind} {lifted.member.name}"


def member_of(lifted: Lifted) -> Member:
    return Member.of(_sheet(lifted), page=lifted.page, problems=lifted.problems)


def _member(lifted: Lifted, book_id: str, block: str) -> Member:
    # Hidden at first, so that a stray tap cannot tell the players a name from the adventure.
    return replace(member_of(lifted), hidden=True, book=book_id, block=block)


def _sheet(lifted: Lifted) -> CastMember:
    """Without the problems that head its notes: the table shows those apart."""
    notes = lifted.member.notes.removeprefix("\n".join(lifted.problems)).lstrip("\n")
    return replace(lifted.member, notes=notes)


def _followed(own: CastMember, was: CastMember, now: CastMember) -> tuple[CastMember, list[str]]:
    names = [field.name for field in fields(own)]
    merged = {name: _merged(*(getattr(sheet, name) for sheet in (own, was, now))) for name in names}
    clashes = [
        f"Check {name.replace('_', ' ')}: the book was corrected there after your own edit, which was kept."
        for name in names
        if merged[name] is _CLASH
    ]
    return replace(own, **{name: value for name, value in merged.items() if value is not _CLASH}), clashes


def _merged(own: Any, was: Any, now: Any) -> Any:
    if was == now or own == now:
        return own
    if own == was:
        return now
    if isinstance(own, Mapping) and own.keys() == was.keys() == now.keys():
        table = {key: _merged(own[key], was[key], now[key]) for key in own}
        return _CLASH if _CLASH in table.values() else table
    if isinstance(own, tuple) and len(own) == len(was) == len(now):
        items = tuple(map(_merged, own, was, now))
        return _CLASH if _CLASH in items else items
    return _CLASH
