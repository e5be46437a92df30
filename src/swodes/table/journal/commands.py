"""Commands on notes, bookmarks, the journal and handouts."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.library.records import Book
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.table.books.checks import call_for_printed
from swodes.table.core.campaign import Campaign
from swodes.table.core.line_merge import merge_lines
from swodes.table.core.log import Entry
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, players_too
from swodes.table.core.storage.stored_files import in_parts
from swodes.table.journal.live_notes import checks_in_note
from swodes.table.journal.records import Handout, HandoutsRead, Note
from swodes.table.rolls.options import RollOptions

MOST_CHARACTERS = 50_000
MOST_TITLE = 120
EVERYONE = "everyone"  # in place of a seat's id


def add_note(act: Action, note: Note) -> str:
    if note.member:
        act.member(note.member)
    if note.passage and not act.get(Book, note.passage.book):
        raise OutOfDate("That book is no longer in the campaign.")
    if not (note.text or note.passage):
        raise SwodesError("Write something first.")
    act.label = f"Added {_describe(note)}"
    return act.add(_check_note(note))


def edit_note(act: Action, note_id: str, text: str, was: str, shared: bool) -> None:
    """Changes a note. `was` is the text that the edit began from, so lines written since are kept."""
    note = act.get(Note, note_id)
    if not note:
        raise OutOfDate("That note has been removed. Undo its removal, then save again.")
    if not (text or note.passage):
        raise SwodesError("The note would be empty. Remove it instead.")
    act.label = f"Changed {_describe(note)}"
    act.put(note_id, _check_note(replace(note, text=merge_lines(was, text, note.text), shared=shared)))


def remove_note(act: Action, note_id: str) -> None:
    if note := act.get(Note, note_id):
        act.label = f"Removed {_describe(note)}"
        act.delete(Note, note_id)


def call_from_note(
    act: Action, note_id: str, start: int, member_ids: Sequence[str], options: RollOptions
) -> None:
    """Asks these characters, or else all, for a check that a note holds."""
    note = act.get(Note, note_id)
    call_for_printed(act, checks_in_note(note) if note else (), start, member_ids, options, "note")


async def store_picture(campaign: Campaign, jpeg: bytes) -> str:
    """Stores a handout's picture, and returns its name."""
    await campaign.store.files.add(file := campaign.new_id(), in_parts(jpeg))
    return file


def add_handout(act: Action, handout: Handout, seat_ids: Sequence[str], *, later: bool = False) -> str:
    """Makes a handout for these seats, and returns its id. It is shown at once unless it is for `later`."""
    if not (handout.text or handout.picture):
        raise SwodesError("There is nothing to show: write something, or choose a picture.")
    _check_length(handout.text)
    handout = replace(handout, title=" ".join(handout.title.split())[:MOST_TITLE])
    handout_id = act.add(_addressed(act, handout, seat_ids))
    act.label = f"Prepared a handout: {handout.name}"
    if not later:
        show_handout(act, handout_id, seat_ids)
    return handout_id


def show_handout(act: Action, handout_id: str, seat_ids: Sequence[str]) -> None:
    """Shows it to just these seats. Whoever had it and is left out loses it."""
    handout = _handout(act, handout_id)
    if not seat_ids:
        raise SwodesError("Tick who is to be shown it.")
    act.label = f"Showed a handout: {handout.name}"
    addressed = _addressed(act, handout, seat_ids)
    if addressed.everyone:
        _take_off_screen(act)
    act.put(handout_id, replace(addressed, shown=True, on_screen=addressed.everyone))
    if addressed.everyone and not (handout.shown and handout.everyone):
        # The line has no title, which would outlast taking the handout back.
        act.record(Entry("The GM shows everyone a handout.", handout=handout_id))


def clear_screen(act: Action) -> None:
    """Takes the handout off the shared screen. The players keep it."""
    act.label = "Took the handout off the shared screen"
    _take_off_screen(act)


def _take_off_screen(act: Action) -> None:
    for handout_id, handout in list(act.all(Handout).items()):
        if handout.on_screen:
            act.put(handout_id, replace(handout, on_screen=False))


def take_back_handout(act: Action, handout_id: str) -> None:
    """Hides it from every player. It stays meant for the same ones."""
    handout = _handout(act, handout_id)
    act.label = f"Took back a handout: {handout.name}"
    act.put(handout_id, replace(handout, shown=False, on_screen=False))


def remove_handout(act: Action, handout_id: str) -> None:
    if handout := act.get(Handout, handout_id):
        act.label = f"Removed a handout: {handout.name}"
        act.delete(Handout, handout_id)


@players_too
def mark_handouts_read(act: Action) -> None:
    shown = (handout_id for handout_id, handout in act.all(Handout).items() if handout.is_shown_to(act.seat))
    act.put(act.seat.id, HandoutsRead(tuple(shown)))
    act.undoable = False


def _handout(act: Action, handout_id: str) -> Handout:
    if handout := act.get(Handout, handout_id):
        return handout
    raise OutOfDate("That handout has been removed.")


def _addressed(act: Action, handout: Handout, seat_ids: Sequence[str]) -> Handout:
    """Returns the handout with those seats as its audience."""
    players = [seat_id for seat_id, seat in act.all(Seat).items() if seat.admitted]
    if set(seat_ids) - {EVERYONE, *players}:
        raise OutOfDate("One of those players has left the table.")
    everyone = set(seat_ids) == {EVERYONE}  # beside a named player, the narrower choice holds
    return replace(handout, everyone=everyone, seats=tuple(one for one in players if one in seat_ids))


def _check_note(note: Note) -> Note:
    _check_length(note.text)
    if note.shared and not note.in_journal:
        raise SwodesError("A note on a passage or a member is private. Only the journal can be shared.")
    return note


def _check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise SwodesError(f"That is past the limit of {MOST_CHARACTERS:,} characters. Split it in two.")


def _describe(note: Note) -> str:
    return "an entry of the journal" if note.in_journal else "a note" if note.text else "a bookmark"
